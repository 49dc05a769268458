//! `SetFlag` and `WaitFlag`.

use ascend_device::record::{Call, Fault, FlagFault};
use ascend_device::{Bytes, Core, HardEvent, LocalTensor, Pipe};
use ascend_scenario::Code;

use crate::host::{Outcome, host};

const MTE2_V: HardEvent = HardEvent(Pipe::Mte2, Pipe::V);
const V_MTE3: HardEvent = HardEvent(Pipe::V, Pipe::Mte3);
const MTE3_MTE2: HardEvent = HardEvent(Pipe::Mte3, Pipe::Mte2);

fn pass(core: &Core, event: HardEvent) {
    core.set_flag(event, 0);
    core.wait_flag(event, 0);
}

/// Double buffering by hand. `guard` says when a buffer may be filled again.
fn ping_pong(guard: HardEvent, collects_last_flags: bool) -> Outcome {
    host(512).run(async move |core, gm| {
        (0..2).for_each(|id| core.set_flag(guard, id));
        for tile in 0..8 {
            let (id, offset) = (tile as u8 % 2, 64 * tile);
            let both = LocalTensor::at_address(&core, "both", Bytes(512 * u64::from(id)), 128);
            core.wait_flag(guard, id);
            core.data_copy(both, gm.x.at(offset), 64).await;
            core.data_copy(both.at(64), gm.y.at(offset), 64).await;
            pass(&core, MTE2_V);
            core.add(both, both, both.at(64), 64).await;
            pass(&core, V_MTE3);
            core.data_copy(gm.z.at(offset), both, 64).await;
            core.set_flag(guard, id);
        }
        if collects_last_flags {
            (0..2).for_each(|id| core.wait_flag(guard, id));
        }
    })
}

#[test]
fn a_buffer_is_free_only_when_its_last_reader_is_done() {
    assert_eq!(ping_pong(MTE3_MTE2, true).is_clean().wrong_sums(), [0; 0]);
    let faulty = ping_pong(HardEvent(Pipe::V, Pipe::Mte2), true);
    let pipes = faulty.finds(&[Code::PipeRace]).race().parties.map(|party| party.pipe);
    assert_eq!(pipes, [Pipe::Mte3, Pipe::Mte2]);
}

#[test]
fn a_flag_left_raised_is_a_warning() {
    assert_eq!(ping_pong(MTE3_MTE2, false).finds(&[Code::LeftoverState]).wrong_sums(), [0; 0]);
}

/// A copy in, `between`, and a copy out.
fn copy_through(between: fn(&Core)) -> Outcome {
    host(64).run(async move |core, gm| {
        let local = LocalTensor::at_address(&core, "local", Bytes(0), 64);
        core.data_copy(local, gm.x, 64).await;
        between(&core);
        core.data_copy(gm.z, local, 64).await;
    })
}

#[test]
fn order_passes_along_a_chain_of_flags_and_through_the_scalar_pipe() {
    copy_through(|core| [MTE2_V, V_MTE3].into_iter().for_each(|event| pass(core, event))).is_clean();
    copy_through(|core| pass(core, HardEvent(Pipe::Mte2, Pipe::S))).is_clean();
    copy_through(|core| [V_MTE3, MTE2_V].into_iter().for_each(|event| pass(core, event)))
        .finds(&[Code::PipeRace]);
    copy_through(|core| pass(core, MTE3_MTE2)).finds(&[Code::PipeRace]);
}

#[test]
fn a_flag_covers_only_what_came_before_its_set() {
    let outcome = host(64).run(async |core, gm| {
        let local = LocalTensor::at_address(&core, "local", Bytes(0), 64);
        core.set_flag(MTE2_V, 0);
        core.data_copy(local, gm.x, 64).await;
        core.wait_flag(MTE2_V, 0);
        core.add(local, local, local, 64).await;
    });
    outcome.finds(&[Code::PipeRace]);
}

#[test]
fn misuses_stop_the_run() {
    type Calls = fn(&Core);
    let cases: [(Calls, FlagFault); 6] = [
        (|core| core.set_flag(MTE2_V, 8), FlagFault::NoSuchId(8)),
        (|core| (0..2).for_each(|_| core.set_flag(MTE2_V, 0)), FlagFault::SetTwice),
        (|core| core.wait_flag(MTE2_V, 0), FlagFault::NeverSet),
        (|core| core.wait_flag(HardEvent(Pipe::V, Pipe::S), 0), FlagFault::NeverSet),
        (
            |core| {
                core.wait_flag(MTE2_V, 0);
                core.set_flag(MTE2_V, 0);
            },
            FlagFault::SetAfterItsWait,
        ),
        (
            // The set is stuck behind the very wait that it should end.
            |core| {
                core.wait_flag(MTE2_V, 0);
                pass(core, HardEvent(Pipe::V, Pipe::Mte2));
                core.set_flag(MTE2_V, 0);
            },
            FlagFault::NeverSet,
        ),
    ];
    for (calls, expected) in cases {
        let outcome = host(8).run(async move |core, _| calls(&core));
        assert!(
            matches!(outcome.faults()[..], [Fault::Flag { fault, .. }] if fault == expected),
            "{expected:?}"
        );
        assert!(outcome.has_stopped, "{expected:?}");
    }
}

#[test]
fn a_wait_that_never_ends_is_not_blamed_for_a_race() {
    copy_through(|core| core.wait_flag(HardEvent(Pipe::Mte2, Pipe::Mte3), 0)).finds(&[Code::Deadlock]);
}

#[test]
fn v_v_needs_no_pairing() {
    host(8).run(async |core, _| core.set_flag(HardEvent(Pipe::V, Pipe::V), 0)).is_clean();
    host(8).run(async |core, _| core.wait_flag(HardEvent(Pipe::V, Pipe::V), 0)).is_clean();
}

#[test]
fn an_unpaired_flag_is_placed_at_its_own_call() {
    let place =
        |calls| copy_through(calls).diagnostics.pop().and_then(|found| found.site).map(|site| site.call);
    assert_eq!(place(|core| core.wait_flag(MTE2_V, 0)), Some(Call::WaitFlag));
    assert_eq!(place(|core| core.set_flag(MTE2_V, 0)), Some(Call::SetFlag));
}
