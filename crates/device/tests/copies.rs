//! What the copy instructions leave in UB and GM.

mod support;

use ascend_device::{
    Bytes, Core, DType, DataBlocks, DataCopyExtParams, DataCopyPadExtParams, DataCopyParams, GlobalTensor,
    KernelKind, Launch, LocalTensor, TPipe, TPosition, TQue,
};
use support::{counting, device, download};

/// The 32 floats of a UB buffer after `copy_in` has read from 0, 1, 2 and so on. Poison shows as -1.
fn ub_after(copy_in: impl AsyncFn(&Core, LocalTensor<f32>, GlobalTensor<f32>) + Copy + 'static) -> Vec<i32> {
    let mut device = device("A2");
    let x = counting(&mut device, "x", 64);
    let z = device.malloc("z", DType::Float, 32);
    device.launch(Launch::new(KernelKind::Vector, 1), move |core| async move {
        let pipe = TPipe::new(&core);
        let queue = TQue::new(&core, TPosition::VecIn, 1, "queue");
        pipe.init_buffer(&queue, 1, Bytes::of::<f32>(32));
        let local = queue.alloc_tensor();
        copy_in(&core, local, GlobalTensor::new(x)).await;
        core.data_copy(GlobalTensor::new(z), local, 32).await;
    });
    device.synchronize_device();
    download(&mut device, z).into_iter().map(|value| if value.is_nan() { -1 } else { value as i32 }).collect()
}

#[test]
fn data_copy_rounds_down_and_takes_any_gm_offset() {
    let ub = ub_after(async |core, local, x| core.data_copy(local, x.at(3), 15).await);
    assert_eq!(ub[..10], [3, 4, 5, 6, 7, 8, 9, 10, -1, -1]);
}

#[test]
fn gaps_run_from_the_end_of_a_burst() {
    let params = DataCopyParams {
        block_count: 2,
        block_len: DataBlocks(1),
        src_gap: DataBlocks(2),
        dst_gap: DataBlocks(1),
    };
    let ub = ub_after(async move |core, local, x| core.data_copy_bursts(local, x, params).await);
    assert_eq!([ub[7], ub[8], ub[16], ub[23], ub[24]], [7, -1, 24, 31, -1]);
}

#[test]
fn data_copy_pad_fills_each_burst_with_its_first_element() {
    let params = DataCopyExtParams { block_count: 2, block_len: Bytes(12), src_stride: 8, dst_stride: 0 };
    let padding = DataCopyPadExtParams { is_pad: true, ..Default::default() };
    let ub =
        ub_after(async move |core, local, x| core.data_copy_pad_in(local, x.at(1), params, padding).await);
    assert_eq!(ub[..17], [1, 2, 3, 1, 1, 1, 1, 1, 6, 7, 8, 6, 6, 6, 6, 6, -1]);
}

#[test]
fn padding_that_is_asked_for_takes_the_padding_value() {
    let padding = DataCopyPadExtParams {
        is_pad: true,
        left_padding: 1,
        right_padding: 1,
        padding_bits: 99_f32.to_bits(),
    };
    let params = DataCopyExtParams::one_burst(Bytes(12));
    let ub = ub_after(async move |core, local, x| core.data_copy_pad_in(local, x, params, padding).await);
    assert_eq!(ub[..9], [99, 0, 1, 2, 99, 99, 99, 99, -1]);
}

#[test]
fn add_works_in_place_and_leaves_later_elements() {
    let ub = ub_after(async |core, local, x| {
        core.data_copy(local, x, 16).await;
        core.add(local, local, local.at(8), 3).await;
    });
    assert_eq!(ub[..5], [8, 10, 12, 3, 4]);
}

#[test]
fn a_read_past_the_allocation_is_clipped() {
    let ub = ub_after(async |core, local, x| core.data_copy(local, x.at(62), 32).await);
    assert_eq!(ub[..4], [62, 63, -1, -1]);
}
