//! A compiled source's tensors and tiling, in the terms of the reference.

use alloc::vec::Vec;

use ascend_device::DType;
use ascend_lang::{Interface, Tensor};
use ascend_reference::{Operation, Problem, TensorSpec};

pub(crate) fn spec(tensor: &Tensor) -> TensorSpec {
    TensorSpec { name: tensor.name.clone().into(), dtype: tensor.dtype, shape: tensor.shape.clone() }
}

pub(crate) fn problem(inputs: Vec<TensorSpec>, output: TensorSpec) -> Problem {
    let input = inputs.first().unwrap_or(&output).dtype;
    Problem { input, output: output.dtype, operation: Operation::Own { inputs, output }, seed: 0 }
}

/// What the views are about when a kernel has no output.
pub(crate) fn no_tensor() -> TensorSpec {
    TensorSpec { name: "".into(), dtype: DType::Float, shape: [0].into() }
}

/// A field of a `TCubeTiling`, wherever that lies in the tiling.
pub(crate) fn cube_field(interface: &Interface, name: &str) -> Option<u64> {
    interface.tiling.iter().find(|field| field.name.rsplit('.').next() == Some(name))?.value.parse().ok()
}
