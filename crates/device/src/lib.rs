//! A model of an Ascend NPU, programmed through the Ascend C API.
//!
//! The host side is [`Device`]. A kernel is an `async fn` over a [`Core`]; each of its calls becomes instructions
//! on that core's pipes, which move real bytes and are checked as they are issued. A faulty kernel gets a
//! [`Diagnostic`], never a panic: after a fault that stops the run, no `.await` returns.
//!
//! ```
//! use ascend_device::{Bytes, Chip, Core, Device, GlobalTensor, KernelKind, Launch, TPipe, TPosition, TQue};
//!
//! async fn double(core: Core, x: GlobalTensor<i32>, z: GlobalTensor<i32>) {
//!     let pipe = TPipe::new(&core);
//!     let input = TQue::new(&core, TPosition::VecIn, 1, "input");
//!     let output = TQue::new(&core, TPosition::VecOut, 1, "output");
//!     pipe.init_buffer(&input, 1, Bytes::of::<i32>(8));
//!     pipe.init_buffer(&output, 1, Bytes::of::<i32>(8));
//!
//!     let x_local = input.alloc_tensor();
//!     core.data_copy(x_local, x, 8).await;
//!     input.en_que(x_local);
//!     let (x_local, z_local) = (input.de_que::<i32>(), output.alloc_tensor());
//!     core.add(z_local, x_local, x_local, 8).await;
//!     output.en_que(z_local);
//!     input.free_tensor(x_local);
//!     let z_local = output.de_que();
//!     core.data_copy(z, z_local, 8).await;
//!     output.free_tensor(z_local);
//! }
//!
//! let mut device = Device::new(Chip::named("910B3").unwrap());
//! let (x, z) = (device.malloc("x", ascend_device::DType::Int32, 8), device.malloc("z", ascend_device::DType::Int32, 8));
//! device.memcpy_to_device(x, 21_i32.to_le_bytes().repeat(8).into());
//! let launch = Launch::new(KernelKind::Vector, 1);
//! device.launch(launch, move |core| double(core, GlobalTensor::new(x), GlobalTensor::new(z)));
//! device.synchronize_stream(launch.stream);
//! assert_eq!(*device.memcpy_to_host(z).unwrap(), 42_i32.to_le_bytes().repeat(8));
//! assert!(device.diagnostics().is_empty());
//! ```

#![no_std]

#[cfg(target_endian = "big")]
compile_error!("device memory is little-endian and is read in place");

extern crate alloc;

mod api;
mod check;
mod chip;
mod clock;
mod dtype;
mod executor;
mod fault;
mod host;
mod launch;
mod machine;
mod math;
mod matmul;
mod memory;
mod units;
#[doc(hidden)]
pub mod untyped;
mod vector;

pub use api::{
    Core, DataCopyExtParams, DataCopyPadExtParams, DataCopyParams, GlobalTensor, HardEvent,
    LocalMemAllocator, LocalTensor, Scalar, TBuf, TPipe, TPosition, TQue, Tensor,
};
pub use chip::{Arch, Chip, Feature};
pub use dtype::{DType, Element};
pub use half::{bf16, f16};
pub use host::{Device, GmAddr};
pub use launch::{KernelKind, Launch, Stream};
pub use machine::Pipe;
pub use matmul::{CubeFormat, Matmul, MatmulConfig, MatmulPolicy, MatmulTemplate, TCubeTiling};
pub use memory::Memory;
pub use units::{BLOCK_BYTES, Bytes, DataBlocks};

/// What a run leaves behind, for the tools that explain it. The shapes of these types follow the simulator's
/// insides, and may change in any release.
#[doc(hidden)]
pub mod record {
    pub use crate::check::{AccessKind, Origin, Party, Race};
    pub use crate::clock::{Bar, Cause, Estimate, Rates, Recorder, Transfer};
    pub use crate::fault::{
        Diagnostic, Fault, FlagFault, Gap, Limit, Line, Name, Overrun, QueueFault, Site, Use, Wait,
    };
    pub use crate::launch::{Instance, Role};
    pub use crate::machine::{
        BufferState, BufferView, Call, CoreSummary, Event, MAX_INSTRUCTIONS, Touch, Trace, TraceRequest,
    };
    pub use crate::matmul::BrokenRule;
    pub use crate::memory::{BufferGroup, ElementSet, Span, WriteRun, Writes};
}
