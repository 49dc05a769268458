//! `c = a @ b + bias` with `SplitMMatmulPolicy`: the cube core computes a base block, and each of its two vector
//! cores stores half of it.

mod copy_out;
mod kernel;

use ascend_device::{
    Bytes, CubeFormat, DType, Device, Element, Launch, MatmulConfig, MatmulPolicy, TCubeTiling, bf16, f16,
};

pub use self::copy_out::CopyOut;
use self::kernel::matmul_splitm_custom;
use crate::matmul::Arguments;

/// `matmul_splitm_custom<<<…>>>(a, b, bias, c, tiling)`
pub fn launch(device: &mut Device, launch: Launch, arguments: Arguments, config: MatmulConfig) {
    fn launch_as<T: Element>(
        device: &mut Device,
        launch: Launch,
        arguments: Arguments,
        config: MatmulConfig,
    ) {
        device.launch(launch, move |core| matmul_splitm_custom::<T>(core, arguments, config));
    }
    let launch_typed = match config.input {
        DType::Half => launch_as::<f16>,
        DType::BFloat16 => launch_as::<bf16>,
        _ => launch_as::<f32>,
    };
    launch_typed(device, launch, arguments, config);
}

/// The Matmul object's template arguments: C goes to UB as float, in rows padded to 32 bytes.
pub fn config(input: DType, trans_a: bool, trans_b: bool) -> MatmulConfig {
    let mut config = MatmulConfig::new(input);
    (config.trans_a, config.trans_b) = (trans_a, trans_b);
    (config.format, config.policy) = (CubeFormat::NdAlign, MatmulPolicy::SplitM);
    config
}

/// The elements of half a base block.
pub fn half_base_size(tiling: &TCubeTiling) -> u64 {
    u64::from(tiling.base_m / 2) * u64::from(tiling.base_n)
}

/// The size of each of the kernel's two UB buffers.
pub fn buffer_size(tiling: &TCubeTiling) -> Bytes {
    Bytes(half_base_size(tiling).saturating_mul(DType::Float.size()))
}

/// Whether the kernel's own loop, N outside and M inside, meets the blocks in the order in which `Iterate` computes
/// them. If not, every block is still stored once, but some in another's place.
pub fn loop_follows_traversal(tiling: &TCubeTiling) -> bool {
    let m_iter = tiling.single_core_m.div_ceil(tiling.base_m.max(1));
    let n_iter = tiling.single_core_n.div_ceil(tiling.base_n.max(1));
    m_iter <= 1
        || n_iter <= 1
        || if tiling.iterate_order == 0 { tiling.step_n <= 1 } else { tiling.step_m >= m_iter }
}
