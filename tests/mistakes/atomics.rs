//! `SetAtomicAdd`.

use ascend_device::record::AccessKind;
use ascend_device::{Core, KernelKind, TPipe};
use ascend_scenario::Code;

use crate::host::{Gm, Host, host, relay, scratch};

fn eight_cores(clears_z: bool) -> Host {
    Host { clears_z, ..host(64) }.on(KernelKind::Mix0To1, 8)
}

/// Adds ones to z twice, with no barrier between the two copies.
async fn add_twice(core: &Core, pipe: &TPipe, gm: Gm) {
    let ones = scratch(core, pipe, "ones", 64);
    core.data_copy(ones, gm.y, 64).await;
    core.pipe_barrier_all();
    core.set_atomic_add::<f32>();
    core.data_copy(gm.z, ones, 64).await;
    core.data_copy(gm.z, ones, 64).await;
    core.disable_dma_atomic();
}

#[test]
fn atomic_adds_neither_conflict_nor_count_as_written_twice() {
    let outcome = eight_cores(true).run(async |core, gm| add_twice(&core, &TPipe::new(&core), gm).await);
    assert_eq!(outcome.is_clean().z, [16.0; 64]);
    assert_eq!((outcome.writes.written.len(), outcome.writes.rewritten.len()), (64, 0));
}

#[test]
fn fresh_gm_is_not_zero() {
    let outcome = eight_cores(false).run(async |core, gm| add_twice(&core, &TPipe::new(&core), gm).await);
    outcome.finds(&[Code::UninitializedRead]).says(Code::UninitializedRead, &["64"]);
    assert!(outcome.z.iter().all(|sum| sum.is_nan()));
}

#[test]
fn the_core_that_initialises_the_sum_needs_a_barrier() {
    let run = |waits: bool| {
        eight_cores(false).run(async move |core, gm| {
            let pipe = TPipe::new(&core);
            if core.get_block_idx() == 0 {
                relay(&core, gm.z, scratch(&core, &pipe, "start", 64), gm.y, 64).await;
            }
            if waits {
                core.sync_all(true).await;
            }
            add_twice(&core, &pipe, gm).await;
        })
    };
    let kinds = run(false).finds(&[Code::CoreOverlap]).race().parties.map(|party| party.kind);
    assert_eq!(kinds, [AccessKind::Write, AccessKind::AtomicAdd]);
    let clean = run(true);
    assert_eq!((&clean.is_clean().z[..], clean.writes.rewritten.len()), (&[17.0; 64][..], 0));
}

#[test]
fn reading_the_sum_needs_a_barrier() {
    let run = |waits: bool| {
        eight_cores(true).run(async move |core, gm| {
            let pipe = TPipe::new(&core);
            add_twice(&core, &pipe, gm).await;
            core.pipe_barrier_all();
            if waits {
                core.sync_all(true).await;
            }
            core.data_copy(scratch(&core, &pipe, "sum", 64), gm.z, 64).await;
        })
    };
    run(false).finds(&[Code::CoreOverlap]);
    run(true).is_clean();
}

#[test]
fn the_310p_cannot_add_int32() {
    let outcome = host(8).chip("310P3").run(async |core, _| core.set_atomic_add::<i32>());
    outcome.finds(&[Code::UnsupportedOnChip]);
}
