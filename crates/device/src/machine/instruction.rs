//! One instruction: what every API call comes down to.

use crate::Memory;
use crate::memory::Span;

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
    pub reads: &'a [Operand],
    pub writes: &'a [Operand],
}
