//! The Matmul object's data path.

mod support;

use ascend_device::record::Fault;
use ascend_device::{
    Bytes, CubeFormat, DType, GlobalTensor, KernelKind, Launch, Matmul, MatmulConfig, MatmulPolicy,
    TCubeTiling, TPipe, TPosition, TQue,
};
use support::{counting, device, download, faults, tiling, upload};

#[test]
fn the_binary_struct_has_the_documented_layout() {
    let mut tiling = tiling(100, 200, 300);
    tiling.step_kb = 7;
    tiling.db_l0c = 2;
    let bytes = tiling.to_bytes();
    assert_eq!(
        [1, 2, 7, 22, 27, 32].map(|index| u32::from_le_bytes(bytes.as_chunks().0[index])),
        [100, 200, 300, 1, 7, 2]
    );
    assert_eq!(TCubeTiling::from_bytes(&bytes), tiling);
}

#[test]
fn the_norm_template_reads_from_gm_what_l1_cannot_keep() {
    // 3 x 2 blocks of C, 4 blocks deep, in one strip of two columns.
    for (depth_a, depth_b, blocks_of_a, blocks_of_b) in
        [(1, 2, 3 * 2 * 4, 3 * 8), (4, 8, 3 * 4, 8), (3, 6, 3 * (1 + 2 * 3), 4 + 3 * 4)]
    {
        let mut tiling = tiling(48, 32, 64);
        tiling.step_n = 2;
        tiling.step_ka = depth_a;
        tiling.depth_a1 = depth_a;
        tiling.step_kb = depth_b / 2;
        tiling.depth_b1 = depth_b;
        let mut device = device("A2");
        let a = upload(&mut device, "a", vec![1.0; 48 * 64]);
        let b = counting(&mut device, "b", 64 * 32);
        let c = device.malloc("c", DType::Float, 48 * 32);
        device.launch(Launch::new(KernelKind::Cube, 1), move |core| async move {
            let Some(mut matmul) = Matmul::regist(&core, MatmulConfig::new(DType::Float), tiling).await
            else {
                return;
            };
            matmul.set_tensor_a(GlobalTensor::<f32>::new(a), false);
            matmul.set_tensor_b(GlobalTensor::<f32>::new(b), false);
            matmul.iterate_all(GlobalTensor::<f32>::new(c)).await;
        });
        assert_eq!(faults(&mut device), []);
        assert_eq!(device.summaries()[0].gm_bytes_read / (16 * 16 * 4), blocks_of_a + blocks_of_b);
        let column_sums = (0..48 * 32).map(|index| (32 * 63 * 32 + 64 * (index % 32)) as f32);
        assert!(download(&mut device, c).into_iter().eq(column_sums));
    }
}

/// Runs a 5 x 3 SplitM in which `c[i, j] = i`, and gives the first 32 floats of each UB.
fn split_five_rows(vector_cores_that_collect: u32) -> (Vec<Fault>, Vec<f32>) {
    let mut device = device("950");
    let a = counting(&mut device, "a", 5);
    let b = upload(&mut device, "b", [1.0; 3]);
    let halves = device.malloc("halves", DType::Float, 64);
    let mut config = MatmulConfig::new(DType::Float);
    config.format = CubeFormat::NdAlign;
    config.policy = MatmulPolicy::SplitM;
    device.launch(Launch::new(KernelKind::Mix1To2, 1), move |core| async move {
        let pipe = TPipe::new(&core);
        let Some(mut matmul) = Matmul::regist(&core, config, tiling(5, 3, 1)).await else { return };
        let queue = TQue::new(&core, TPosition::VecIn, 1, "vecin");
        pipe.init_buffer(&queue, 1, Bytes::of::<f32>(128));
        matmul.set_tensor_a(GlobalTensor::<f32>::new(a), false);
        matmul.set_tensor_b(GlobalTensor::<f32>::new(b), false);
        while matmul.iterate().await && core.get_sub_block_idx() < vector_cores_that_collect {
            let half = queue.alloc_tensor::<f32>();
            matmul.get_tensor_c(half, true).await;
            core.data_copy(GlobalTensor::new(halves).at(32 * u64::from(core.get_sub_block_idx())), half, 32)
                .await;
        }
    });
    (faults(&mut device), download(&mut device, halves))
}

#[test]
fn split_m_cuts_at_the_real_height_and_packs_rows_to_32_bytes() {
    let (_, ub) = split_five_rows(2);
    let rows: Vec<Vec<f32>> =
        ub.chunks(8).map(|row| row.iter().copied().take_while(|value| !value.is_nan()).collect()).collect();
    assert_eq!(rows, [&[0.0; 3][..], &[1.0; 3], &[2.0; 3], &[], &[3.0; 3], &[4.0; 3], &[], &[]]);
}

#[test]
fn split_m_hangs_unless_both_vector_cores_collect() {
    assert!(matches!(&split_five_rows(1).0[..], [Fault::Deadlock { waiting }] if waiting.len() == 2));
}
