//! The Ascend C API that kernels in Rust call. Names are Huawei's, in Rust's spelling.
//!
//! Each call only turns its typed tensors into an instruction of `isa`, where the rules are.

mod buffer;
mod copy;
mod core;
mod queue;
mod scalar;
mod sync;
mod tensor;
mod vector;

pub use self::buffer::{LocalMemAllocator, TBuf};
pub use self::queue::{TPipe, TQue};
pub use self::scalar::Scalar;
pub use self::tensor::{GlobalTensor, LocalTensor, Tensor};
