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
//!     let x_local = input.de_que::<i32>();
//!     let z_local = output.alloc_tensor();
//!     core.add(z_local, x_local, x_local, 8).await;
//!     output.en_que(z_local);
//!     input.free_tensor(x_local);
//!     let z_local = output.de_que();
//!     core.data_copy(z, z_local, 8).await;
//!     output.free_tensor(z_local);
//! }
//!
//! let mut device = Device::new(Chip::named("910B3").unwrap());
//! let [x, z] = ["x", "z"].map(|name| device.malloc(name, ascend_device::DType::Int32, 8));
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

// The layers, from the bottom up. A module imports only from those that are named before it in these comments.

// Numbers: units, dtype, math, ranges, layout.
mod dtype;
mod layout;
mod math;
mod ranges;
mod units;

// Vocabulary: chip, opcode, library, site, fault, launch.
mod chip;
mod fault;
mod launch;
mod library;
mod opcode;
mod site;

// State: clock, check, memory, machine.
mod check;
mod clock;
mod machine;
mod memory;

// What runs on it: isa, executor, host.
mod executor;
mod host;
#[doc(hidden)]
pub mod isa;

// Clients of the instructions: api, matmul.
mod api;
mod matmul;

pub use api::{GlobalTensor, LocalMemAllocator, LocalTensor, Scalar, TBuf, TPipe, TQue, Tensor};
pub use chip::{Arch, Chip, Feature, HardEvent, Memory, Pipe, TPosition};
pub use dtype::{DType, Element};
pub use half::{bf16, f16};
pub use host::Device;
#[doc(hidden)]
pub use host::OutsideAllocation;
#[doc(inline)]
pub use isa::{DataCopyExtParams, DataCopyPadExtParams, DataCopyParams};
pub use launch::{KernelKind, Launch, Stream};
pub use machine::Core;
#[doc(hidden)]
pub use matmul::client::{self as matmul_client, MatmulClient};
pub use matmul::{CubeFormat, Matmul, MatmulConfig, MatmulPolicy, MatmulTemplate, TCubeTiling};
pub use memory::GmAddr;
pub use units::{BLOCK_BYTES, Bytes, DataBlocks};

/// What a run leaves behind, for the tools that explain it. The shapes of these types follow the simulator's
/// insides, and may change in any release.
#[doc(hidden)]
pub mod record {
    pub use crate::check::MAX_GM_RECORDS;
    pub use crate::chip::Role;
    pub use crate::clock::{Account, Copies, Ledger, WhatIf};
    pub use crate::clock::{Bar, Cause, Estimate, Fitted, Rates, Recorder, ScalarOp, Transfer};
    pub use crate::fault::MatmulFault;
    pub use crate::fault::{
        AccessKind, BrokenRule, BufferGroup, BufferState, CacheHazard, Diagnostic, Discouraged, Fault,
        FlagFault, Gap, Limit, Origin, Overrun, Party, QueueFault, Race, Use, Wait, WorkspaceFault,
    };
    pub use crate::fault::{Breach, Harm, ScratchPlace, StackUse, VectorFault};
    pub use crate::fault::{CoreFlag, Peer, Stray, Stuck, SyncFault};
    pub use crate::fault::{CubeFault, CubeOrigin};
    pub use crate::fault::{SyncCall, SyncKind};
    pub use crate::host::Sample;
    pub use crate::machine::tape::{self, ScalarStep};
    pub use crate::machine::{BufferView, CoreSummary, Event, MAX_INSTRUCTIONS, Touch, Trace, TraceRequest};
    pub use crate::machine::{Movement, Picture};
    pub use crate::memory::{InitialBytes, MAX_LISTED_RUNS, WriteRun, Writes};
    pub use crate::opcode::Call;
    pub use crate::ranges::{ElementSet, Span};
    pub use crate::site::{Instance, Line, Name, Site};
}
