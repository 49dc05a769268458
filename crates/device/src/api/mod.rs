//! The Ascend C API that kernels call. Names are Huawei's, in Rust's spelling.

mod buffer;
mod copy;
mod core;
mod queue;
mod scalar;
mod sync;
mod tensor;
mod vector;

pub use self::buffer::{LocalMemAllocator, TBuf};
pub(crate) use self::copy::Ends;
pub use self::copy::{DataCopyExtParams, DataCopyPadExtParams, DataCopyParams};
pub use self::core::Core;
pub use self::queue::{TPipe, TPosition, TQue};
pub use self::scalar::Scalar;
pub use self::sync::HardEvent;
pub(crate) use self::sync::{Barrier, EVENT_IDS, Flags};
pub(crate) use self::tensor::{FURTHEST_ADDRESS, Place, UbAddr};
pub use self::tensor::{GlobalTensor, LocalTensor, Tensor};
