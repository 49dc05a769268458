//! Mistakes with the Matmul object. A is x, B is y and C is z.

use ascend_device::record::{Fault, Use};
use ascend_device::{Core, DType, KernelKind, Matmul, MatmulConfig, TCubeTiling, f16};
use ascend_scenario::Code;

use crate::host::{Gm, Host, host};

/// N = K = 64, and 32 rows for each core.
async fn matmul(core: &Core, m: u32) -> Matmul {
    let mut tiling = TCubeTiling::default();
    for (_, name, value) in tiling.fields_mut() {
        *value = match name {
            "usedCoreNum" => core.get_block_num(),
            "M" => m,
            "N" | "Ka" | "Kb" | "singleCoreN" | "singleCoreK" => 64,
            "singleCoreM" | "baseM" | "baseN" | "baseK" => 32,
            "isBias" | "iterateOrder" => 0,
            _ => 1,
        };
    }
    Matmul::regist(core, MatmulConfig::new(DType::Half), tiling).await.expect("a cube-only kernel")
}

fn cubes(m: u64) -> Host {
    Host { lengths: [m * 64, 64 * 64, m * 64], ..host(0) }.on(KernelKind::Cube, m.div_ceil(32) as u32)
}

#[test]
fn no_set_tail() {
    let run = |sets_tail: bool| {
        cubes(100).run_typed(async move |core, gm: Gm<f16, f32>| {
            let (mut matmul, row) = (matmul(&core, 100).await, 32 * core.get_block_idx());
            matmul.set_tensor_a(gm.x.at(u64::from(row) * 64), false);
            matmul.set_tensor_b(gm.y, false);
            if sets_tail {
                matmul.set_tail(Some(32.min(100 - row)), None, None);
            }
            matmul.iterate_all(gm.z.at(u64::from(row) * 64)).await;
        })
    };
    let product = vec![f64::from(63 * 64 / 2); 100 * 64];
    let faulty = run(false);
    faulty
        .finds(&[Code::OutOfBounds])
        .says(Code::OutOfBounds, &["3,584 B past the end of x", "7,168 B past the end of z"]);
    assert_eq!(faulty.z, product);
    assert_eq!(run(true).is_clean().z, product);
}

#[test]
fn never_written_bytes_spoil_their_row_of_a_or_their_column_of_b() {
    // The workspace stands for A or B, and the kernel writes all of it but element [2, 5].
    for (is_a, transposed, first) in
        [(true, false, 2 * 64), (true, true, 5 * 64), (false, false, 5), (false, true, 2)]
    {
        let run = |skipped: u64| {
            cubes(64).on(KernelKind::Cube, 1).run_typed(async move |core, gm: Gm<f16, f32>| {
                for index in (0..64 * 64).filter(|index| *index != skipped) {
                    core.set_value(gm.workspace, index, f16::ONE).await;
                }
                core.clean_data_cache();
                let mut matmul = matmul(&core, 64).await;
                matmul.set_tensor_a(if is_a { gm.workspace } else { gm.y }, is_a && transposed);
                matmul.set_tensor_b(if is_a { gm.y } else { gm.workspace }, !is_a && transposed);
                matmul.set_tail(Some(64), None, None);
                matmul.iterate_all(gm.z).await;
            })
        };
        let faulty = run(2 * 64 + 5);
        let output = Use::Output { tensor: "z".into(), first, count: 64 };
        assert!(matches!(&faulty.faults()[..], [Fault::Uninitialized { reaches, .. }] if *reaches == output));
        let poisoned = (0..64 * 64).filter(|index| faulty.z[*index as usize].is_nan());
        assert!(faulty.writes.tainted.runs_in(0..64 * 64).flatten().eq(poisoned));
        assert_eq!(run(u64::MAX).is_clean().z, [64.0; 64 * 64]);
    }
}

#[test]
fn two_cube_cores_store_the_same_rows() {
    let run = |stride: u64| {
        cubes(64).run_typed(async move |core, gm: Gm<f16, f32>| {
            let mut matmul = matmul(&core, 64).await;
            matmul.set_tensor_a(gm.x, false);
            matmul.set_tensor_b(gm.y, false);
            matmul.iterate_all(gm.z.at(u64::from(core.get_block_idx()) * stride * 64)).await;
        })
    };
    assert_eq!(run(31).finds(&[Code::CoreOverlap]).writes.raced.len(), 64);
    run(32).is_clean();
}
