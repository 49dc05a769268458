//! `z = x + y`.

mod kernel;
mod tiling;

use ascend_device::{DType, Device, Element, GmAddr, Launch, bf16, f16};

use self::kernel::add_custom;
pub use self::tiling::{AddTiling, CopyApi, OffsetStep, Pinned, Scheme, Share};

/// `add_custom<dtype><<<…>>>(x, y, z, tiling)`
pub fn launch(device: &mut Device, launch: Launch, dtype: DType, tensors: [GmAddr; 3], tiling: AddTiling) {
    fn launch_as<T: Element>(device: &mut Device, launch: Launch, [x, y, z]: [GmAddr; 3], tiling: AddTiling) {
        device.launch(launch, move |core| add_custom::<T>(core, x, y, z, tiling));
    }
    let launch_typed = match dtype {
        DType::Half => launch_as::<f16>,
        DType::BFloat16 => launch_as::<bf16>,
        DType::Int32 => launch_as::<i32>,
        DType::Int16 => launch_as::<i16>,
        DType::Int8 => launch_as::<i8>,
        _ => launch_as::<f32>,
    };
    launch_typed(device, launch, tensors, tiling);
}
