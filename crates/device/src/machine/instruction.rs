//! One instruction: what every API call comes down to.

use crate::memory::Span;
use crate::vector::Op;
use crate::{Memory, Pipe};

/// An API call, or a step of the Matmul object.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Call {
    TPipe,
    InitBuffer,
    AllocTensor,
    EnQue,
    DeQue,
    FreeTensor,
    DataCopy,
    DataCopyPad,
    Add,
    /// Any other vector instruction, and `Add` with a mask.
    Vector(Op),
    Get,
    StaticTensor,
    GetValue,
    SetValue,
    SetFlag,
    WaitFlag,
    PipeBarrier,
    SyncAll,
    SetAtomicAdd,
    SetAtomicMax,
    SetAtomicMin,
    DisableDmaAtomic,
    SetTensorA,
    SetTensorB,
    SetBias,
    SetTail,
    SetOrgShape,
    End,
    CopyTiling,
    RegistMatmul,
    Iterate,
    GetTensorC,
    /// GM to L1.
    Nd2Nz,
    /// L1 to L0A, L0B or the bias table.
    LoadData,
    Mmad,
    Fixpipe,
    /// Arithmetic and branches between calls.
    Scalar,
    /// The end of the kernel.
    Return,
}

impl Call {
    pub fn name(self) -> &'static str {
        match self {
            Self::TPipe => "TPipe",
            Self::InitBuffer => "InitBuffer",
            Self::AllocTensor => "AllocTensor",
            Self::EnQue => "EnQue",
            Self::DeQue => "DeQue",
            Self::FreeTensor => "FreeTensor",
            Self::DataCopy => "DataCopy",
            Self::DataCopyPad => "DataCopyPad",
            Self::Add => "Add",
            Self::Vector(op) => op.name(),
            Self::Get => "Get",
            Self::StaticTensor => "LocalTensor",
            Self::GetValue => "GetValue",
            Self::SetValue => "SetValue",
            Self::SetFlag => "SetFlag",
            Self::WaitFlag => "WaitFlag",
            Self::PipeBarrier => "PipeBarrier",
            Self::SyncAll => "SyncAll",
            Self::SetAtomicAdd => "SetAtomicAdd",
            Self::SetAtomicMax => "SetAtomicMax",
            Self::SetAtomicMin => "SetAtomicMin",
            Self::Scalar => "Scalar",
            Self::DisableDmaAtomic => "DisableDmaAtomic",
            Self::SetTensorA => "SetTensorA",
            Self::SetTensorB => "SetTensorB",
            Self::SetBias => "SetBias",
            Self::SetTail => "SetTail",
            Self::SetOrgShape => "SetOrgShape",
            Self::End => "End",
            Self::CopyTiling => "CopyTiling",
            Self::RegistMatmul => "REGIST_MATMUL_OBJ",
            Self::Iterate => "Iterate",
            Self::GetTensorC => "GetTensorC",
            Self::Nd2Nz => "DataCopy (ND to NZ)",
            Self::LoadData => "LoadData",
            Self::Mmad => "Mmad",
            Self::Fixpipe => "Fixpipe",
            Self::Return => "return",
        }
    }
}

/// Where bytes live.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Space {
    /// An allocation, by its number.
    Gm(u32),
    /// A memory of the physical core `slot`.
    Local { slot: u16, memory: Memory },
}

/// The bytes that an instruction reads or writes.
#[derive(Clone, Copy, Debug)]
pub struct Operand {
    pub space: Space,
    pub span: Span,
    /// The UB buffer that the tensor came from, whose size bounds the access. Without one, the memory's does.
    pub buffer: Option<u16>,
}

impl Operand {
    pub(crate) fn local(slot: usize, memory: Memory, span: Span) -> Self {
        Self { space: Space::Local { slot: slot as u16, memory }, span, buffer: None }
    }
}

#[derive(Debug)]
pub(crate) struct Instruction<'a> {
    pub call: Call,
    pub pipe: Pipe,
    pub reads: &'a [Operand],
    pub writes: &'a [Operand],
    /// Its writes add to what GM holds.
    pub is_atomic: bool,
    /// For an Mmad or a [`Call::Vector`], its time at the unit's peak rate.
    pub peak_cycles: f64,
    /// For a [`Call::Vector`], what its sources lose by sharing banks.
    pub stall_cycles: f64,
}

impl<'a> Instruction<'a> {
    pub fn new(call: Call, pipe: Pipe, reads: &'a [Operand], writes: &'a [Operand]) -> Self {
        Self { call, pipe, reads, writes, is_atomic: false, peak_cycles: 0.0, stall_cycles: 0.0 }
    }
}
