//! The Matmul object of a kernel that runs from source.

mod support;

use ascend_device::isa::{Address, Atomic};
use ascend_device::matmul_client::{
    Completion, Declaration, Form, Home, Iteration, Outcome, Output, Purpose,
};
use ascend_device::record::{Fault, Line, MatmulFault};
use ascend_device::{
    Bytes, Core, DType, DataCopyExtParams, Device, GmAddr, KernelKind, Launch, MatmulClient, MatmulConfig,
    TCubeTiling, f16,
};
use support::{Shorthand, device, download, faults, scratch, tiling, upload};

const M: u64 = 40;
const N: u64 = 48;
const K: u64 = 36;

fn a(row: u64, k: u64) -> f32 {
    ((row * 7 + k * 3) % 11) as f32 - 5.0
}

fn b(k: u64, column: u64) -> f32 {
    ((k * 5 + column) % 7) as f32 - 3.0
}

fn product(bias: impl Fn(u64) -> f32) -> Vec<f32> {
    (0..M * N).map(|at| (0..K).map(|k| a(at / N, k) * b(k, at % N)).sum::<f32>() + bias(at % N)).collect()
}

#[derive(Clone, Copy)]
struct Tensors {
    a: Address,
    b: Address,
    c: Address,
    workspace: Address,
}

fn whole() -> TCubeTiling {
    // With all of K in L1, an object that lost its blocks to another would go wrong.
    let mut tiling = tiling(M as u32, N as u32, K as u32);
    tiling.step_ka = 3;
    tiling.depth_a1 = 3;
    tiling.step_kb = 3;
    tiling.depth_b1 = 3;
    tiling
}

fn to(address: Address) -> Output {
    Output { to: address, atomic: None, is_sequential: false }
}

fn launch(
    device: &mut Device,
    (kind, blocks): (KernelKind, u32),
    (form, tiling): (Form, TCubeTiling),
    kernel: impl AsyncFn(&Core, &mut MatmulClient, Tensors) + Copy + 'static,
) -> GmAddr {
    let a: Address = upload(device, "a", (0..M * K).map(|at| a(at / K, at % K))).into();
    let b: Address = upload(device, "b", (0..K * N).map(|at| b(at / N, at % N))).into();
    let c = device.malloc("c", DType::Float, M * N);
    let workspace = device.malloc_bytes("workspace", 17 << 20).into();
    device.launch(Launch::new(kind, blocks), move |core| async move {
        if let Some(mut objects) = MatmulClient::regist(
            &core,
            Some(workspace),
            0,
            &[Declaration { form, tiling: Some(tiling.into()) }],
        )
        .await
        {
            objects[0].set_tensor(Purpose::A, a.into());
            objects[0].set_tensor(Purpose::B, b.into());
            kernel(&core, &mut objects[0], Tensors { a, b, c: c.into(), workspace }).await;
        }
    });
    c
}

fn plain() -> (Form, TCubeTiling) {
    (Form::new(MatmulConfig::new(DType::Float)), whole())
}

fn assert_product(device: &mut Device, c: GmAddr, expected: Vec<f32>) {
    device.synchronize_device();
    assert_eq!((download(device, c), faults(device)), (expected, vec![]));
}

#[test]
fn each_vector_core_is_a_client_with_its_own_tensors_and_tail() {
    for (chip, is_synchronous) in [("A2", true), ("950", true), ("A2", false)] {
        let mut device = device(chip);
        let c = launch(
            &mut device,
            (KernelKind::Mix1To2, 1),
            plain(),
            async move |core, matmul, Tensors { a, c, workspace, .. }| {
                let (first, rows) = [(0, 24), (24, 16)][core.get_sub_block_idx() as usize];
                let ub = scratch(core, 1024);
                let iteration = Iteration { is_asynchronous: !is_synchronous, ..Iteration::default() };
                let row_blocks = u64::div_ceil(rows, 16);
                matmul.set_tensor(Purpose::A, a.plus(first * K * 4).into());
                matmul.set_tail([rows as i32, -1, -1]);
                matmul.set_workspace(Some(workspace.plus((16 << 20) + first * N * 4)));
                for block in 0..row_blocks * 3 {
                    assert!(
                        (block > 0 && !is_synchronous) || matmul.iterate(iteration).await == Outcome::Block
                    );
                    matmul.get_tensor_c(Output { is_sequential: true, ..to(ub) }).await;
                    let row = block % row_blocks * 16;
                    let column = block / row_blocks * 16;
                    let block_count = (rows - row).min(16) as u16;
                    let params = DataCopyExtParams {
                        block_count,
                        block_len: Bytes(64),
                        src_stride: 0,
                        dst_stride: (N - 16) * 4,
                    };
                    core.copy_pad(DType::Float, c.plus(((first + row) * N + column) * 4), ub, params);
                    core.pipe_barrier_all();
                }
                assert_eq!(matmul.iterate(Iteration::default()).await, Outcome::Finished);
            },
        );
        assert_product(&mut device, c, product(|_| 0.0));
    }
}

#[test]
fn iterate_all_works_in_every_kind_of_kernel_and_a_vector_core_may_abstain() {
    let kinds = [KernelKind::Cube, KernelKind::Mix1To1, KernelKind::Mix1To2].map(|kind| ("A2", kind));
    for (chip, kind) in kinds.into_iter().chain([("310B1", KernelKind::Vector)]) {
        let mut device = device(chip);
        let c = launch(&mut device, (kind, 1), plain(), async |core, matmul, tensors| {
            core.set_line(Line::new(0, 77));
            if core.get_sub_block_idx() + 1 == core.get_task_ratio() {
                matmul.iterate_all(to(tensors.c), Completion::Synchronous).await;
            }
        });
        assert_product(&mut device, c, product(|_| 0.0));
        assert!(device.take_writes(c).runs.iter().all(|run| run.line == Line::new(0, 77)));
    }
}

#[test]
fn iterate_all_to_ub_is_complete_before_the_next_copy() {
    let mut device = device("A2");
    let c = launch(&mut device, (KernelKind::Mix1To1, 1), plain(), async |core, matmul, tensors| {
        let ub = scratch(core, M * N * 4);
        matmul.iterate_all(to(ub), Completion::Synchronous).await;
        core.copy(DType::Float, tensors.c, ub, (M * N) as u32);
    });
    assert_product(&mut device, c, product(|_| 0.0));
}

#[test]
fn split_k_adds_up_atomically_onto_what_gm_holds() {
    for is_cleared in [true, false] {
        let mut device = device("A2");
        let c = launch(
            &mut device,
            (KernelKind::Cube, 2),
            plain(),
            async |core, matmul, Tensors { a, b, c, .. }| {
                let first = 20 * u64::from(core.block_idx());
                matmul.set_tensor(Purpose::A, a.plus(first * 4).into());
                matmul.set_tensor(Purpose::B, b.plus(first * N * 4).into());
                matmul.set_tail([-1, -1, (K - first).min(20) as i32]);
                matmul
                    .iterate_all(Output { atomic: Some(Atomic::Add), ..to(c) }, Completion::Synchronous)
                    .await;
            },
        );
        if is_cleared {
            device.fill_bytes(c, 0, M * N * 4).unwrap();
            assert_product(&mut device, c, product(|_| 0.0));
        } else {
            device.synchronize_device();
            download(&mut device, c);
            assert!(matches!(faults(&mut device)[..], [Fault::Uninitialized { .. }]));
        }
    }
}

#[test]
fn a_half_bias_is_widened_and_stored_shapes_can_be_set_later() {
    let mut device = device("A2");
    let (mut form, _) = plain();
    let mut small = tiling(16, 16, 16);
    form.config.bias = DType::Half;
    small.is_bias = 1;
    let bias = device.malloc("bias", DType::Half, N);
    device.memcpy_to_device(
        bias,
        (0..N).flat_map(|at| f16::from_f32(at as f32 / 2.0).to_le_bytes()).collect::<Vec<_>>().into(),
    );
    let c = launch(&mut device, (KernelKind::Cube, 1), (form, small), async move |_, matmul, tensors| {
        matmul.end();
        matmul.set_org_shape([M, N, K, K, 0].map(|extent| extent as i32));
        matmul.set_tensor(Purpose::A, tensors.a.into());
        matmul.set_tensor(Purpose::B, tensors.b.into());
        matmul.set_tail([M, N, K].map(|extent| extent as i32));
        matmul.set_tensor(Purpose::Bias, Address::from(bias).into());
        matmul.iterate_all(to(tensors.c), Completion::Synchronous).await;
    });
    assert_product(&mut device, c, product(|column| column as f32 / 2.0));
}

#[test]
fn split_m_delivers_a_half_to_each_vector_core() {
    let mut device = device("950");
    let (mut form, tiling) = plain();
    form.inputs.iter_mut().for_each(|input| input.is_shared = true);
    form.c.home = Home::Ub;
    let c = launch(&mut device, (KernelKind::Mix1To2, 1), (form, tiling), async |core, matmul, tensors| {
        let ub = scratch(core, 512);
        matmul.iterate(Iteration::default()).await;
        matmul.get_tensor_c(Output { is_sequential: true, ..to(ub) }).await;
        core.copy(DType::Float, tensors.c.plus(u64::from(core.get_sub_block_idx()) * 8 * N * 4), ub, 16);
    });
    assert_eq!(faults(&mut device), []);
    let ours = download(&mut device, c);
    let expected = product(|_| 0.0);
    assert!([0..16, 384..400].into_iter().all(|row| ours[row.clone()] == expected[row]));
}

#[test]
fn wild_shapes_and_orders_stop_the_run() {
    let stop = |kind, case: u32| {
        let mut device = device("A2");
        launch(&mut device, (kind, 1), plain(), async move |_, matmul, tensors| {
            match case {
                0 => matmul.set_tail([-65, 16, 16]),
                1 => matmul.set_org_shape([i32::MAX; 5]),
                2 => _ = matmul.get_tensor_c(to(tensors.c)).await,
                _ => matmul.set_tensor(Purpose::A, tensors.a.plus(1 << 40).into()),
            }
            matmul.iterate_all(to(tensors.c), Completion::Synchronous).await;
        });
        faults(&mut device)
    };
    assert!(matches!(
        stop(KernelKind::Cube, 0)[..],
        [Fault::Matmul(MatmulFault::NegativeExtent { name: "singleCoreM", value: -65 })]
    ));
    assert!(matches!(stop(KernelKind::Cube, 1)[..], [Fault::NotModelled(_)]));
    assert_eq!(stop(KernelKind::Mix1To2, 2), [Fault::MatmulOrder { missing: "Iterate" }]);
    assert!(matches!(stop(KernelKind::Mix1To1, 3)[..], [Fault::OutOfBounds(_)]));
    assert!(matches!(stop(KernelKind::Vector, 3)[..], [Fault::NoSuchForm { .. }]));
}
