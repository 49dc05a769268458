//! What a kernel takes, as a form shows it.

use alloc::{string::String, vec::Vec};

use ascend_device::DType;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tensor {
    pub name: String,
    pub dtype: DType,
    pub shape: Vec<u64>,
    pub direction: Direction,
    /// The types that the operator definition allows. Empty without one.
    pub dtypes: Vec<DType>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Input,
    Output,
    /// Read and then written: the host fills it, and it need not be written whole.
    InPlace,
}

/// A scalar argument, an attribute or a tiling field.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Parameter {
    pub name: String,
    /// As C++ spells it.
    pub type_name: String,
    /// In the form that a request takes.
    pub value: String,
}
