//! The instruction set. Each instruction is one struct: its fields are its operands, and its [`Issue`] says when it
//! is legal, what it costs and what it does.
//!
//! | Module | Instructions |
//! |---|---|
//! | `copy` | [`DataCopy`], [`DataCopyPad`], [`Nd2Nz`], [`SetAtomic`], [`DisableDmaAtomic`] |
//! | `vector` | [`VectorCall`], which runs most [`Op`]s; [`Routine`], [`Merge`], [`TransDataTo5Hd`], [`SetVectorRegister`], [`GetSpecial`] |
//! | `cube` | The Matmul object's steps, on blocks that lie row by row: [`LoadData`], [`Mmad`], [`Fixpipe`] |
//! | [`fractal`] | The cube by hand, on bytes in the chip's own order, and the copies that rearrange |
//! | `scalar` | [`GetValue`], [`SetValue`], [`CopyTiling`], [`ScalarAtomic`], [`CleanDataCache`] |
//! | `cross_core`, `words`, `mutex` | [`CrossCoreSetFlag`], [`CrossCoreWaitFlag`]; [`WordStep`]; [`Lock`], [`Unlock`] |
//! | `sync` | [`SetFlag`], [`WaitFlag`], [`PipeBarrier`], [`SyncAll`] |
//!
//! `buffers` has `TPipe` and the queues, which are bookkeeping and no instructions. `control` has what else an
//! interpreter needs of its core.
//!
//! An interpreter hands an instruction to [`Core::issue`], with a [`DType`](crate::DType) and plain-data
//! [`Address`]es. That returns at once, so the caller awaits [`Core::pause`] whenever [`Core::should_pause`] says so.
//! After a fault that stops the run it does nothing of consequence. No operand and no order of calls makes it panic.
//! The typed API and the Matmul object build the same structs.

mod buffers;
mod control;
mod copy;
mod cross_core;
mod cube;
pub mod fractal;
mod issuer;
mod matrix;
mod mutex;
mod scalar;
mod scalar_port;
mod sync;
mod vector;
mod words;

pub use self::buffers::{LocalBuffer, QueueKind};
pub use self::copy::{
    Atomic, CopyLength, DataCopy, DataCopyExtParams, DataCopyPad, DataCopyPadExtParams, DataCopyParams,
    DisableDmaAtomic, Nd2Nz, SetAtomic,
};
pub use self::cross_core::{CrossCoreSetFlag, CrossCoreWaitFlag};
pub use self::cube::{Accumulator, CubeOperand, Delivery, Fixpipe, LoadData, Mmad, OperandOrder, Start};
pub(crate) use self::cube::{Forwarded, Spoiled};
pub use self::issuer::Issuer;
pub use self::matrix::Matrix;
pub use self::mutex::{Lock, Unlock};
pub use self::scalar::{CleanDataCache, CopyTiling, GetValue, Loaded, ScalarAtomic, SetValue, Update, Via};
pub use self::scalar_port::ScalarPort;
pub use self::sync::{PipeBarrier, SetFlag, SyncAll, WaitFlag};
pub(crate) use self::vector::Add;
pub use self::vector::{
    BlockList, BrokenRule, CmpMode, Element, Extent, GetSpecial, Mask, Merge, Mode, ReduceOrder, RoundMode,
    Routine, Scratch, SelMode, SetVectorRegister, Source, Special, Stride, TransDataTo5Hd, VectorCall, View,
};
pub use self::words::WordStep;
pub use crate::library::{Options, StatedScratch, TmpSize, Usage, tmp_size};
use crate::machine::Core;
pub use crate::machine::{FlagMode, Pointed};
pub use crate::memory::{Address, PipeId, QueueStatus};
use crate::opcode::Call;
pub use crate::opcode::Op;

/// An instruction. Its methods give `None` where it ends early: after a fault that stops the run, or on a core that
/// lacks its unit.
pub trait Issue: Sized {
    /// What the kernel gets back.
    type Output: Default;

    /// Its name in findings and traces.
    fn call(&self) -> Call;

    /// Checks what Rust's types settle for a typed kernel, such as that each address leads into a tensor. The page's
    /// built-in kernels never reach it, so it costs their download nothing.
    fn admit(&mut self, _: &mut Issuer) -> Option<()> {
        Some(())
    }

    /// Checks the chip's rules, and then hands the machine its operands, its cost and its effect.
    fn execute(self, issuer: &mut Issuer) -> Option<Self::Output>;
}

impl Core {
    /// Issues an instruction whose operands may be anything.
    #[doc(hidden)]
    pub fn issue<I: Issue>(&self, mut instruction: I) -> I::Output {
        let machine = &mut *self.machine();
        let issuer = &mut Issuer::new(machine, self.slot, instruction.call());
        instruction.admit(issuer).and_then(|()| instruction.execute(issuer)).unwrap_or_default()
    }

    /// Issues one whose addresses come from typed tensors.
    pub(crate) fn issue_typed<I: Issue>(&self, instruction: I) -> I::Output {
        let machine = &mut *self.machine();
        let issuer = &mut Issuer::new(machine, self.slot, instruction.call());
        instruction.execute(issuer).unwrap_or_default()
    }
}
