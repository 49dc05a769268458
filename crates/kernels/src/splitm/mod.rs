//! `c = a @ b + bias` with `SplitMMatmulPolicy`: the cube core computes a base block, and each of its two vector
//! cores stores half of it.

mod copy_out;
mod kernel;

use ascend_device::{CubeFormat, DType, Device, Element, Launch, MatmulConfig, MatmulPolicy, bf16, f16};

pub use self::copy_out::CopyOut;
use self::kernel::matmul_splitm_custom;
use crate::matmul::Arguments;
pub use crate::matmul::halves::{buffer_size, half_base_size, loop_follows_traversal};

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
    config.trans_a = trans_a;
    config.trans_b = trans_b;
    config.format = CubeFormat::NdAlign;
    config.policy = MatmulPolicy::SplitM;
    config
}
