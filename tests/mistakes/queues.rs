//! The limits of `TPipe`, `TQue` and `TBuf`, and the order of their calls.

use ascend_device::record::{Call, Fault, QueueFault};
use ascend_device::{Bytes, Core, KernelKind, LocalMemAllocator, LocalTensor, TBuf, TPipe, TPosition, TQue};
use ascend_scenario::Code;

use crate::host::{Adder, Outcome, host, queue, scratch};

/// Calls on a kernel that has a VECIN queue of depth 1 with two buffers.
type Calls = fn(&Core, &TPipe, &TQue);

fn run(calls: Calls) -> Outcome {
    host(8).run(async move |core, _| {
        let pipe = TPipe::new(&core);
        calls(&core, &pipe, &queue(&core, &pipe, TPosition::VecIn, "input", 2, 32));
    })
}

#[track_caller]
fn assert_misuse(outcome: Outcome, expected: QueueFault) {
    let faults = outcome.finds(&[Code::QueueMisuse]).faults();
    assert!(matches!(&faults[..], [Fault::Queue { fault, .. }] if *fault == expected), "{faults:?}");
    assert!(outcome.has_stopped);
}

#[test]
fn the_limits_of_init_buffer() {
    let cases: [(Calls, QueueFault); 5] = [
        (
            |core, pipe, _| _ = queue(core, pipe, TPosition::VecOut, "q", 0, 32),
            QueueFault::BufferCount { count: 0 },
        ),
        (|_, pipe, input| pipe.init_buffer(input, 1, Bytes(32)), QueueFault::InitialisedTwice),
        (|core, _, _| _ = TBuf::new(core, "buffer").get::<f32>(), QueueFault::NotInitialised),
        (
            |core, _, _| _ = TQue::new(core, TPosition::VecIn, 1, "q").alloc_tensor::<f32>(),
            QueueFault::NotInitialised,
        ),
        (
            |core, pipe, _| (0..63).for_each(|_| _ = scratch::<f32>(core, pipe, "buffer", 8)),
            QueueFault::TooManyInKernel { count: 65 },
        ),
    ];
    cases.into_iter().for_each(|(calls, expected)| assert_misuse(run(calls), expected));
    run(|core, pipe, _| {
        queue(core, pipe, TPosition::VecIn, "in", 6, 32);
        queue(core, pipe, TPosition::VecOut, "out", 8, 32);
        (0..48).for_each(|_| _ = scratch::<f32>(core, pipe, "buffer", 8));
    })
    .is_clean();
}

#[test]
fn calls_out_of_order() {
    fn twice(input: &TQue, call: fn(&TQue, LocalTensor<f32>)) {
        let tensor = input.alloc_tensor();
        (0..2).for_each(|_| call(input, tensor));
    }
    let cases: [(Calls, QueueFault); 6] = [
        (|_, _, input| _ = input.de_que::<f32>(), QueueFault::Empty),
        (
            |_, _, input| (0..2).for_each(|_| input.en_que(input.alloc_tensor::<f32>())),
            QueueFault::Full { depth: 1 },
        ),
        (|_, _, input| twice(input, TQue::en_que), QueueFault::AlreadyQueued),
        (|_, _, input| twice(input, TQue::free_tensor), QueueFault::AlreadyFree),
        (
            |core, pipe, input| input.en_que(scratch::<f32>(core, pipe, "buffer", 8)),
            QueueFault::ForeignTensor,
        ),
        (
            |core, pipe, input| {
                queue(core, pipe, TPosition::VecOut, "q", 1, 32).free_tensor(input.alloc_tensor::<f32>());
            },
            QueueFault::ForeignTensor,
        ),
    ];
    cases.into_iter().for_each(|(calls, expected)| assert_misuse(run(calls), expected));
}

#[test]
fn a_tensor_may_be_queued_again_or_freed_without_being_queued() {
    run(|_, _, input| {
        input.en_que(input.alloc_tensor::<f32>());
        input.en_que(input.de_que::<f32>());
        input.free_tensor(input.de_que::<f32>());
        input.free_tensor(input.alloc_tensor::<f32>());
    })
    .is_clean();
}

#[test]
fn ub_has_one_owner_at_a_time() {
    assert_misuse(
        run(|core, _, _| _ = LocalTensor::<f32>::at_address(core, "static", Bytes(0), 8)),
        QueueFault::StaticBesidePipe,
    );
    let two_allocators = host(8).run(async |core, _| (0..2).for_each(|_| _ = LocalMemAllocator::new(&core)));
    assert_misuse(two_allocators, QueueFault::SecondOwner);
}

#[test]
fn a_tpipe_takes_over_the_ub_of_one_that_has_ended() {
    // Each phase takes most of UB, and half of the event ids of VECIN.
    let outcome = host(64 * 20).run(async |core, gm| {
        for phase in 0..20 {
            let pipe = TPipe::new(&core);
            Adder::new(&core, &pipe, [30_000; 3]).add([gm.z, gm.x, gm.y], 64 * phase, 64).await;
        }
    });
    assert_eq!(outcome.is_clean().wrong_sums(), [0; 0]);
}

#[test]
fn a_buffer_leaks_in_every_state_but_free() {
    let cases: [Calls; 3] = [
        |_, _, input| _ = input.alloc_tensor::<f32>(),
        |_, _, input| input.en_que(input.alloc_tensor::<f32>()),
        |_, _, input| {
            input.en_que(input.alloc_tensor::<f32>());
            input.de_que::<f32>();
        },
    ];
    for calls in cases {
        run(calls).finds(&[Code::BufferLeak]).says(Code::BufferLeak, &["input"]);
    }
}

#[test]
fn leaks_fold_over_cores_and_outlast_their_tpipe() {
    let outcome = host(8).on(KernelKind::Vector, 5).run(async |core, _| {
        queue(&core, &TPipe::new(&core), TPosition::VecIn, "early", 1, 32).alloc_tensor::<f32>();
        scratch::<f32>(&core, &TPipe::new(&core), "late", 8);
    });
    let leak =
        outcome.finds(&[Code::BufferLeak]).says(Code::BufferLeak, &["early"]).finding(Code::BufferLeak);
    assert_eq!((leak.count, leak.block), (5, Some(0)));
}

#[test]
fn an_overflow_is_placed_at_the_last_init_buffer() {
    let outcome = host(64).run(async |core, gm| {
        let pipe = TPipe::new(&core);
        let adder = Adder::new(&core, &pipe, [40_000; 3]);
        core.begin_tile(0);
        adder.add([gm.z, gm.x, gm.y], 0, 64).await;
    });
    let site = outcome.finds(&[Code::CapacityExceeded]).diagnostics[0].site.unwrap();
    assert_eq!((site.call, site.step, site.tile), (Call::InitBuffer, 2, None));
}
