//! Mistakes that Ascend C programmers have reported in public. The one with Matmul is in `matmul`.

use ascend_device::record::{Fault, QueueFault};
use ascend_device::{
    Bytes, DataCopyExtParams, DataCopyPadExtParams, HardEvent, KernelKind, Pipe, TPipe, TPosition, f16,
};
use ascend_scenario::Code;

use crate::host::{Adder, Gm, Host, host, queue, relay, scratch};

#[test]
fn a_buffer_sized_in_elements() {
    let run = |x_bytes| {
        host(128).run(async move |core, gm| {
            let pipe = TPipe::new(&core);
            Adder::new(&core, &pipe, [x_bytes, 512, 512]).add([gm.z, gm.x, gm.y], 0, 128).await;
        })
    };
    run(128)
        .finds(&[Code::OutOfBounds, Code::UninitializedRead])
        .says(Code::OutOfBounds, &["512 B", "128 B", "inQueueX"]);
    assert_eq!(run(512).is_clean().wrong_sums(), [0; 0]);
}

#[test]
fn a_local_tensor_sliced_at_element_one() {
    let run = |local_offset, gm_offset| {
        host(64).run(async move |core, gm| {
            let pipe = TPipe::new(&core);
            let local = scratch(&core, &pipe, "zLocal", 32);
            core.data_copy(local, gm.x.at(gm_offset), 32).await;
            core.pipe_barrier_all();
            core.data_copy(gm.z.at(gm_offset), local.at(local_offset), 8).await;
        })
    };
    assert!(
        run(1, 0).finds(&[Code::MisalignedAddress]).says(Code::MisalignedAddress, &["byte 4"]).has_stopped
    );
    for gm_offset in 0..9 {
        assert_eq!(run(8, gm_offset).is_clean().z[gm_offset as usize], (gm_offset + 8) as f64);
    }
}

#[test]
fn copies_rounded_up() {
    // The twin gives each core whole data blocks: seven of 112 elements, and one of 16.
    let run = |stride: u32, last: u32| {
        host(800).chip("310P3").on(KernelKind::Vector, 8).run_typed(async move |core, gm: Gm<f16>| {
            let (pipe, block) = (TPipe::new(&core), core.get_block_idx());
            let count = if block == 7 { last } else { 112 };
            Adder::new(&core, &pipe, [224; 3]).add([gm.z, gm.x, gm.y], (block * stride).into(), count).await;
        })
    };
    let faulty = run(100, 112);
    faulty
        .finds(&[Code::CoreOverlap, Code::AllocationPadding])
        .says(Code::CoreOverlap, &["12 elements"])
        .says(Code::AllocationPadding, &["24 B"]);
    assert_eq!(faulty.finding(Code::CoreOverlap).count, 7);
    assert_eq!((faulty.race().bytes.clone(), faulty.writes.rewritten.len()), (200..224, 7 * 12));
    assert_eq!(faulty.wrong_sums(), [0; 0]);
    assert_eq!(run(112, 16).is_clean().wrong_sums(), [0; 0]);
}

#[test]
fn rows_narrower_than_a_data_block() {
    let run = |count| {
        host(8).run(async move |core, gm| {
            let pipe = TPipe::new(&core);
            let [x, y, z] = ["x", "y", "zLocal"].map(|name| scratch(&core, &pipe, name, 16));
            let rows = DataCopyExtParams { block_count: 2, ..DataCopyExtParams::one_burst(Bytes(16)) };
            core.data_copy_pad_in(x, gm.x, rows, DataCopyPadExtParams::default()).await;
            core.data_copy_pad_in(y, gm.y, rows, DataCopyPadExtParams::default()).await;
            core.pipe_barrier_all();
            core.add(z, x, y, count).await;
            core.pipe_barrier_all();
            core.data_copy_pad_out(gm.z, z, rows).await;
        })
    };
    let faulty = run(8);
    faulty.finds(&[Code::UninitializedRead]).says(Code::UninitializedRead, &["4 ", "z[4]", "element 8"]);
    assert_eq!(faulty.wrong_sums(), [4, 5, 6, 7]);
    assert_eq!(run(16).is_clean().wrong_sums(), [0; 0]);
}

#[test]
fn free_tensor_forgotten() {
    let run = |tiles: u32, frees: bool| {
        host(256).run(async move |core, gm| {
            let pipe = TPipe::new(&core);
            let input = queue(&core, &pipe, TPosition::VecIn, "inQueueX", 2, 256);
            for tile in 0..tiles {
                core.begin_tile(tile);
                let local = input.alloc_tensor();
                core.data_copy(local, gm.x.at(64 * u64::from(tile)), 64).await;
                input.en_que(local);
                let local = input.de_que::<f32>();
                core.add(local, local, local, 64).await;
                if frees {
                    input.free_tensor(local);
                }
            }
        })
    };
    let faulty = run(4, false);
    faulty.finds(&[Code::QueueMisuse]).says(Code::QueueMisuse, &["inQueueX", "tile 0", "tile 1"]);
    assert_eq!(faulty.finding(Code::QueueMisuse).tile, Some(2));
    assert!(matches!(
        &faulty.faults()[..],
        [Fault::Queue { fault: QueueFault::NoFreeBuffer { holders }, .. }] if holders.len() == 2
    ));
    assert!(!run(2, false).finds(&[Code::BufferLeak]).says(Code::BufferLeak, &["inQueueX"]).has_stopped);
    run(4, true).is_clean();
}

#[test]
fn no_wait_between_copy_in_and_add() {
    let run = |waits: bool| {
        host(64).run(async move |core, gm| {
            let pipe = TPipe::new(&core);
            let [x, y, z] = ["xBuf", "yBuf", "zBuf"].map(|name| scratch(&core, &pipe, name, 64));
            core.data_copy(x, gm.x, 64).await;
            core.data_copy(y, gm.y, 64).await;
            if waits {
                core.set_flag(HardEvent(Pipe::Mte2, Pipe::V), 0);
                core.wait_flag(HardEvent(Pipe::Mte2, Pipe::V), 0);
            }
            core.add(z, x, y, 64).await;
            core.set_flag(HardEvent(Pipe::V, Pipe::Mte3), 0);
            core.wait_flag(HardEvent(Pipe::V, Pipe::Mte3), 0);
            core.data_copy(gm.z, z, 64).await;
        })
    };
    let faulty = run(false);
    faulty.finds(&[Code::PipeRace]).says(Code::PipeRace, &["MTE2", "DataCopy", "Add", "xBuf"]);
    assert_eq!(faulty.race().parties.map(|party| party.pipe), [Pipe::Mte2, Pipe::V]);
    assert_eq!(faulty.wrong_sums(), [0; 0]);
    assert_eq!(run(true).is_clean().wrong_sums(), [0; 0]);
}

#[test]
fn both_vector_cores_store_every_row() {
    let mix = Host { kind: KernelKind::Mix1To2, ..host(50 * 256) };
    let run = |shares_rows: bool| {
        mix.run(async move |core, gm| {
            if core.is_aic() {
                return;
            }
            let (pipe, half) = (TPipe::new(&core), u64::from(core.get_sub_block_idx()));
            let local = scratch(&core, &pipe, "row", 256);
            for row in if shares_rows { 25 * half..25 * half + 25 } else { 0..50 } {
                relay(&core, gm.z.at(row * 256), local, gm.x.at(row * 256), 256).await;
            }
        })
    };
    let faulty = run(false);
    faulty.finds(&[Code::CoreOverlap]).says(Code::CoreOverlap, &["V1", "12,800"]);
    assert_eq!((faulty.writes.rewritten.len(), faulty.writes.rewritten_in_order.len()), (12_800, 0));
    assert!(faulty.copies_x());
    assert!(run(true).is_clean().copies_x());
}
