//! The order of the pipes within a core: queues, static tensors and `PipeBarrier`.

use ascend_device::record::{AccessKind, Call, Fault};
use ascend_device::{
    Bytes, DataBlocks, DataCopyParams, KernelKind, LocalMemAllocator, LocalTensor, Pipe, TPipe, TPosition,
    TQue,
};
use ascend_scenario::Code;

use crate::host::{Adder, host, queue, relay, scratch};

#[test]
fn the_static_tensor_sample_needs_both_its_inner_barriers() {
    let run = |barriers: [bool; 2]| {
        host(64).run(async move |core, gm| {
            let allocator = LocalMemAllocator::new(&core);
            let [x, y, z] = ["x", "y", "z"].map(|name| allocator.alloc(name, 64));
            core.data_copy(x, gm.x, 64).await;
            core.data_copy(y, gm.y, 64).await;
            if barriers[0] {
                core.pipe_barrier_all();
            }
            core.add(z, x, y, 64).await;
            if barriers[1] {
                core.pipe_barrier_all();
            }
            core.data_copy(gm.z, z, 64).await;
            core.pipe_barrier_all();
        })
    };
    assert_eq!(run([true, true]).is_clean().wrong_sums(), [0; 0]);
    for (barriers, pipes) in [([false, true], [Pipe::Mte2, Pipe::V]), ([true, false], [Pipe::V, Pipe::Mte3])]
    {
        assert_eq!(run(barriers).finds(&[Code::PipeRace]).race().parties.map(|party| party.pipe), pipes);
    }
}

#[test]
fn the_allocator_does_not_round() {
    let run = |count| {
        host(8).run(async move |core, gm| {
            let allocator = LocalMemAllocator::new(&core);
            allocator.alloc::<f32>("first", count);
            relay(&core, gm.z, allocator.alloc("second", 8), gm.x, 8).await;
        })
    };
    run(5).finds(&[Code::MisalignedAddress]).says(Code::MisalignedAddress, &["second", "20"]);
    assert!(run(8).is_clean().copies_x());
}

#[test]
fn static_tensors_must_fit_ub_and_race_where_they_alias() {
    let run = |address| {
        host(64).run(async move |core, gm| {
            core.data_copy(LocalTensor::at_address(&core, "first", Bytes(0), 64), gm.x, 64).await;
            core.data_copy(LocalTensor::at_address(&core, "second", Bytes(address), 64), gm.y, 64).await;
        })
    };
    assert_eq!(run(224).finds(&[Code::PipeRace]).race().bytes, 0..32);
    run(256).is_clean();
    run(196_608 - 256).finds(&[Code::ReservedUb]);
    run(196_608 - 224).finds(&[Code::CapacityExceeded]).says(Code::CapacityExceeded, &["32 B over"]);
}

#[test]
fn two_copies_on_one_pipe_need_that_pipes_barrier() {
    for pipe in [Pipe::Mte2, Pipe::Mte3] {
        let run = |barrier: Pipe| {
            host(64).run(async move |core, gm| {
                let local = LocalTensor::at_address(&core, "local", Bytes(0), 64);
                core.data_copy(local, gm.x, 64).await;
                core.pipe_barrier_all();
                for _ in 0..2 {
                    match pipe {
                        Pipe::Mte2 => core.data_copy(local, gm.x, 64).await,
                        _ => core.data_copy(gm.z, local, 64).await,
                    }
                    core.pipe_barrier(barrier);
                }
            })
        };
        assert_eq!(run(Pipe::V).finds(&[Code::PipeRace]).race().parties.map(|party| party.pipe), [pipe; 2]);
        run(pipe).is_clean();
    }
}

#[test]
fn there_is_no_barrier_for_the_scalar_pipe() {
    let outcome = host(8).run(async |core, _| core.pipe_barrier(Pipe::S));
    assert_eq!((outcome.faults(), outcome.has_stopped), (vec![Fault::ScalarBarrier], true));
}

#[test]
fn vector_instructions_follow_each_other_by_themselves() {
    let outcome = host(64).run(async |core, gm| {
        let pipe = TPipe::new(&core);
        let [a, b] = ["a", "b"].map(|name| scratch(&core, &pipe, name, 64));
        core.data_copy(a, gm.y, 64).await;
        core.pipe_barrier_all();
        core.add(a, a, a, 64).await;
        core.data_copy(b, a, 64).await;
        core.add(a, a, b, 64).await;
        core.pipe_barrier_all();
        core.data_copy(gm.z, a, 64).await;
    });
    assert_eq!(outcome.is_clean().z, [4.0; 64]);
}

#[test]
fn a_queue_orders_the_pipes_of_its_position_whatever_touches_the_buffer() {
    let run = |position: Option<TPosition>| {
        host(256).run(async move |core, gm| {
            let pipe = TPipe::new(&core);
            let queue = match position {
                Some(position) => TQue::new(&core, position, 1, "queue"),
                None => TQue::bind_in_to_out(&core, 1, "queue"),
            };
            pipe.init_buffer(&queue, 2, Bytes(128));
            for offset in (0..256).step_by(32) {
                let local = queue.alloc_tensor();
                core.data_copy(local, gm.x.at(offset), 32).await;
                queue.en_que(local);
                core.data_copy(gm.z.at(offset), queue.de_que(), 32).await;
                queue.free_tensor(local);
            }
        })
    };
    for position in [TPosition::VecIn, TPosition::VecOut] {
        let pipes = run(Some(position)).finds(&[Code::PipeRace]).race().parties.map(|party| party.pipe);
        assert_eq!(pipes, [Pipe::Mte2, Pipe::Mte3]);
    }
    assert!(run(None).is_clean().copies_x());
}

#[test]
fn freeing_before_the_last_use_races_with_the_next_tile() {
    let run = |frees_early: bool| {
        host(128).run(async move |core, gm| {
            let pipe = TPipe::new(&core);
            let input = queue(&core, &pipe, TPosition::VecIn, "input", 1, 256);
            let sum = scratch(&core, &pipe, "sum", 64);
            for offset in [0, 64] {
                let local = input.alloc_tensor();
                core.data_copy(local, gm.x.at(offset), 64).await;
                input.en_que(local);
                let local = input.de_que::<f32>();
                if frees_early {
                    input.free_tensor(local);
                }
                core.add(sum, local, local, 64).await;
                if !frees_early {
                    input.free_tensor(local);
                }
            }
        })
    };
    let parties = run(true).finds(&[Code::PipeRace, Code::TensorState]).race().parties;
    assert_eq!(
        parties.map(|party| (party.site.call, party.kind)),
        [(Call::Add, AccessKind::Read), (Call::DataCopy, AccessKind::Write)]
    );
    run(false).is_clean();
}

#[test]
fn a_race_names_the_very_copy_and_not_its_neighbour() {
    // Three copies fill adjacent bytes: of another buffer, and of another tile.
    let outcome = host(64).run(async |core, gm| {
        let pipe = TPipe::new(&core);
        let [a, b] = ["a", "b"].map(|name| scratch(&core, &pipe, name, 16));
        core.begin_tile(0);
        core.data_copy(a, gm.x, 16).await;
        core.data_copy(b, gm.x, 8).await;
        core.begin_tile(1);
        core.data_copy(b.at(8), gm.x, 8).await;
        core.add(b.at(8), b.at(8), b.at(8), 8).await;
    });
    let [copy, add] = outcome.race().parties.map(|party| party.site);
    assert_eq!((copy.tile, copy.step + 1), (Some(1), add.step));
}

#[test]
fn strided_copies_race_only_where_their_rows_meet() {
    let run = |second_column: u64| {
        host(256).run(async move |core, gm| {
            let local = LocalTensor::at_address(&core, "local", Bytes(0), 256);
            let (block_len, gap) = (DataBlocks(2), DataBlocks(2));
            let columns = DataCopyParams { block_count: 8, block_len, src_gap: gap, dst_gap: gap };
            for column in [0, second_column] {
                core.data_copy_bursts(local.at(column), gm.x.at(column), columns).await;
            }
        })
    };
    assert_eq!(run(8).finds(&[Code::PipeRace]).race().bytes, 32..64);
    run(16).is_clean();
}

#[test]
fn in_place_is_safe_while_each_core_keeps_to_its_own_elements() {
    let run = |shift: u64| {
        host(2048).on(KernelKind::Vector, 4).run(async move |core, gm| {
            let (pipe, start) = (TPipe::new(&core), 512 * u64::from(core.get_block_idx()));
            let adder = Adder::new(&core, &pipe, [256; 3]);
            for offset in (start..start + 512).step_by(64) {
                adder.add([gm.x.at(offset), gm.x.at((offset + shift) % 2048), gm.y], 0, 64).await;
            }
        })
    };
    run(0).is_clean();
    let kinds = run(512).finds(&[Code::CoreOverlap]).race().parties.map(|party| party.kind);
    assert!(kinds.contains(&AccessKind::Read) && kinds.contains(&AccessKind::Write));
}

#[test]
fn queues_do_not_order_a_read_of_what_the_core_has_just_stored() {
    let run = |waits: bool| {
        host(64).run(async move |core, gm| {
            let pipe = TPipe::new(&core);
            let adder = Adder::new(&core, &pipe, [256; 3]);
            adder.add([gm.workspace, gm.x, gm.y], 0, 64).await;
            if waits {
                core.pipe_barrier_all();
            }
            adder.add([gm.z, gm.workspace, gm.y], 0, 64).await;
        })
    };
    let faulty = run(false);
    let race = faulty.finds(&[Code::PipeRace]).race();
    assert_eq!((race.memory, race.parties.map(|party| party.pipe)), (None, [Pipe::Mte3, Pipe::Mte2]));
    assert_eq!(run(true).is_clean().z[5], 7.0);
}
