//! `SyncAll`, in hardware and in software.

use ascend_device::record::{Fault, Wait};
use ascend_device::{Core, KernelKind, TPipe};
use ascend_scenario::Code;

use crate::host::{Gm, Host, Outcome, host, relay, scratch};

#[derive(Clone, Copy)]
enum Barrier {
    None,
    Hardware { is_aiv_only: bool },
    Software,
}

const AIV_ONLY: Barrier = Barrier::Hardware { is_aiv_only: true };
const ALL_CORES: Barrier = Barrier::Hardware { is_aiv_only: false };

/// Each vector core stores 64 elements in the workspace, and after the barrier copies its neighbour's to z.
fn exchange(host: Host, barrier: fn(&Core) -> Barrier) -> Outcome {
    let cores = u64::from(host.blocks) * if host.kind == KernelKind::Mix1To2 { 2 } else { 1 };
    Host { lengths: [64 * cores; 3], ..host }.run(async move |core, gm: Gm| {
        let (pipe, own) = (TPipe::new(&core), u64::from(core.get_block_idx()));
        let (local, counters) = (scratch(&core, &pipe, "local", 64), scratch(&core, &pipe, "counters", 512));
        relay(&core, gm.workspace.at(64 * own), local, gm.x, 64).await;
        match barrier(&core) {
            Barrier::None => {}
            Barrier::Hardware { is_aiv_only } => core.sync_all(is_aiv_only).await,
            Barrier::Software => core.sync_all_in_software(gm.zeros, counters).await,
        }
        relay(&core, gm.z.at(64 * own), local, gm.workspace.at(64 * ((own + 1) % cores)), 64).await;
    })
}

fn on(kind: KernelKind, blocks: u32) -> Host {
    host(0).on(kind, blocks)
}

#[test]
fn a_barrier_orders_the_cores() {
    assert!(exchange(on(KernelKind::Mix0To1, 8), |_| AIV_ONLY).is_clean().copies_x());
    assert!(exchange(on(KernelKind::Mix1To2, 4), |_| AIV_ONLY).is_clean().copies_x());
    assert!(exchange(on(KernelKind::Mix1To2, 4), |_| ALL_CORES).is_clean().copies_x());
    assert!(exchange(on(KernelKind::Vector, 48), |_| Barrier::Software).is_clean().copies_x());
    assert!(exchange(on(KernelKind::Mix1To2, 4), |_| Barrier::Software).is_clean().copies_x());
    assert!(exchange(on(KernelKind::Vector, 8).chip("310P3"), |_| Barrier::Software).is_clean().copies_x());
}

#[test]
fn without_one_the_cores_race_and_some_read_too_early() {
    exchange(on(KernelKind::Mix0To1, 8), |_| Barrier::None)
        .finds(&[Code::CoreOverlap, Code::UninitializedRead])
        .says(Code::CoreOverlap, &["workspace"]);
}

#[test]
fn it_hangs_unless_all_its_cores_come_to_the_same_barrier() {
    let hangs = |host, barrier, cores: usize, why: Wait| match &exchange(host, barrier).faults()[..] {
        [.., Fault::Deadlock { waiting }] => {
            assert_eq!(waiting.iter().map(|(_, wait)| *wait).collect::<Vec<_>>(), vec![why; cores]);
        }
        faults => panic!("{faults:?}"),
    };
    let all_but_one = |core: &Core| if core.get_block_idx() == 3 { Barrier::None } else { AIV_ONLY };
    let two_forms = |core: &Core| if core.get_block_idx() == 3 { Barrier::Software } else { AIV_ONLY };
    let cube_apart = |core: &Core| if core.is_aic() { ALL_CORES } else { AIV_ONLY };
    hangs(on(KernelKind::Mix0To1, 4), all_but_one as fn(&Core) -> Barrier, 3, Wait::AllCores);
    hangs(on(KernelKind::Mix0To1, 4), two_forms, 4, Wait::AllCores);
    hangs(on(KernelKind::Mix1To2, 2), cube_apart, 2, Wait::AllCores);
    hangs(on(KernelKind::Vector, 49), |_| Barrier::Software, 48, Wait::AllCores);
    hangs(on(KernelKind::Vector, 4), |_| AIV_ONLY, 4, Wait::NoBarrierHardware);
    hangs(on(KernelKind::Cube, 4), |_| ALL_CORES, 4, Wait::NoBarrierHardware);
    hangs(on(KernelKind::Mix0To1, 4), |_| ALL_CORES, 4, Wait::NoBarrierHardware);
}

#[test]
fn older_chips_lack_it() {
    exchange(on(KernelKind::Vector, 8).chip("310P3"), |_| AIV_ONLY).finds(&[Code::UnsupportedOnChip]);
    exchange(on(KernelKind::Vector, 1).chip("310B1"), |_| Barrier::Software)
        .finds(&[Code::UnsupportedOnChip]);
}

#[test]
fn the_software_barrier_needs_room_for_every_block() {
    let run = |counters: u32| {
        on(KernelKind::Vector, 4).run(async move |core, gm| {
            let pipe = TPipe::new(&core);
            core.sync_all_in_software(gm.zeros, scratch(&core, &pipe, "counters", counters)).await;
        })
    };
    run(24).finds(&[Code::OutOfBounds]).says(Code::OutOfBounds, &["128 B", "96 B"]);
    run(32).is_clean();
}

#[test]
fn the_software_barrier_needs_a_written_workspace() {
    let outcome = host(32).on(KernelKind::Vector, 4).run_typed(async |core, gm: Gm<i32>| {
        let pipe = TPipe::new(&core);
        core.sync_all_in_software(gm.workspace, scratch(&core, &pipe, "counters", 32)).await;
    });
    outcome.finds(&[Code::UninitializedRead]);
}

#[test]
fn blocks_of_different_rounds_are_not_ordered() {
    // Blocks 0 and 48 share a physical core here, but a chip may place them otherwise.
    let outcome = host(8).on(KernelKind::Vector, 49).run(async |core, gm| {
        let pipe = TPipe::new(&core);
        if core.get_block_idx() % 48 == 0 {
            relay(&core, gm.z, scratch(&core, &pipe, "local", 8), gm.x, 8).await;
        }
    });
    let parties = outcome.finds(&[Code::CoreOverlap]).race().parties;
    assert_eq!(parties.map(|party| party.site.instance.block), [0, 48]);
}
