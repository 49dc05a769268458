//! The Ascend C API that kernels call. Names are Huawei's, in Rust's spelling.

mod copy;
mod core;
mod queue;
mod tensor;
mod vector;

pub use self::copy::{DataCopyExtParams, DataCopyPadExtParams, DataCopyParams, Route};
pub use self::core::Core;
pub use self::queue::{TPipe, TPosition, TQue};
pub(crate) use self::tensor::UbAddr;
pub use self::tensor::{GlobalTensor, LocalTensor};
