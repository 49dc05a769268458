//! What goes in beside the source, and what the source turns out to need.

use alloc::{string::String, vec::Vec};

use ascend_device::{Chip, DType};
use ascend_runtime::{Parameter, Tensor};
use cxx_base::diagnostic::Diagnostic;

use crate::constant::Constant;

/// What the user has settled. Whatever is left out comes from the source, or has a default.
#[derive(Clone, Debug)]
pub struct Request {
    pub chip: Chip,
    /// A kernel, with any template arguments, or `main`.
    pub entry: Option<String>,
    pub num_blocks: Option<u32>,
    /// Macros, as `-DNAME=VALUE` gives them.
    pub defines: Vec<(String, String)>,
    pub tensors: Vec<TensorRequest>,
    /// Scalar arguments and attributes. A list is separated by commas.
    pub arguments: Vec<(String, String)>,
    /// Pinned tiling fields. An array is separated by commas, and a nested field is `outer.inner`.
    pub tiling: Vec<(String, String)>,
    /// Tensors that are known to be outputs, because they are verified or saved.
    pub outputs: Vec<String>,
    /// The arguments of `main`, after the program's name.
    pub argv: Vec<String>,
    /// The bytes of the small inputs that come from files, for a tiling function that reads them.
    pub values: Vec<(String, Vec<u8>)>,
    /// The formats of an operator's ports, without `FORMAT_`.
    pub formats: Vec<(String, String)>,
}

impl Request {
    pub fn new(chip: Chip) -> Self {
        Self {
            chip,
            entry: None,
            num_blocks: None,
            defines: Vec::new(),
            tensors: Vec::new(),
            arguments: Vec::new(),
            tiling: Vec::new(),
            outputs: Vec::new(),
            argv: Vec::new(),
            values: Vec::new(),
            formats: Vec::new(),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TensorRequest {
    pub name: String,
    pub dtype: DType,
    pub shape: Vec<u64>,
}

/// The form of a project: each thing that a run takes, with the value that this run has for it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Interface {
    /// What `entry` can be: the kernels, and `main` if there is one.
    pub entries: Vec<String>,
    pub entry: String,
    /// The chips that an operator registers for, as `AddConfig` names them, such as `ascend310b`.
    pub chips: Vec<String>,
    /// In the order of the kernel's parameters, without the workspace and the tiling. Empty for `main`.
    pub tensors: Vec<Tensor>,
    /// An operator's outputs whose shapes come neither from the request nor from the operator.
    pub guessed_outputs: Vec<String>,
    /// Tensors that the kernel takes for another type than the one that they were given, with that type.
    pub retyped: Vec<(String, DType)>,
    /// Tensors that the trial run had not come to when it was cut short. Only the run itself shows their direction.
    pub untouched_in_trial: Vec<String>,
    pub arguments: Vec<Parameter>,
    pub tiling: Vec<Parameter>,
    pub num_blocks: u32,
    pub tiling_key: u64,
    /// Whether a matmul's tiling came from this project's tiler, which stands in for Huawei's.
    pub uses_our_tiler: bool,
    /// What the tiling function printed.
    pub printed: String,
    /// The headers that an operator of a repository includes in vain, and the folders that they likely lie in.
    pub missing_headers: Vec<String>,
    pub missing_folders: Vec<String>,
    /// All that the source needs and we lack, once each, whether a run gets there or not.
    pub gaps: Vec<Diagnostic>,
    pub unused_defines: Vec<UnusedDefine>,
    /// If there are such defines: the names in the source that may be those of macros.
    pub macro_names: Vec<String>,
    /// The first definition of each. Those of a large project's headers are left out.
    #[doc(hidden)]
    pub constants: Vec<Constant>,
}

/// A macro of the request's that has no effect.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnusedDefine {
    pub name: String,
    /// The source defines or undefines it before any use. Otherwise the source never names it.
    pub is_replaced: bool,
}
