//! The names of all that a kernel can ask of a core, and the table of [vector instructions](Op).
//!
//! Sites and faults name calls, so this lies below them, apart from the instructions themselves in `isa`.

pub(crate) mod mode;
mod vector;

use strum::IntoStaticStr;

pub use self::vector::Op;
pub(crate) use self::vector::{Effect, Fold, Lane, Quirk, Row, Scope, Speed};

/// An API call, or a step of the Matmul object.
#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr)]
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
    #[strum(serialize = "LocalTensor")]
    StaticTensor,
    GetValue,
    SetValue,
    /// `operator()` of a `GlobalTensor`.
    #[strum(serialize = "operator()")]
    Subscript,
    /// A load or a store through a plain pointer.
    #[strum(serialize = "*pointer")]
    Dereference,
    #[strum(serialize = "ReadGmByPassDCache")]
    UncachedRead,
    #[strum(serialize = "WriteGmByPassDCache")]
    UncachedWrite,
    DataCacheCleanAndInvalid,
    SetFlag,
    WaitFlag,
    PipeBarrier,
    SyncAll,
    CrossCoreSetFlag,
    CrossCoreWaitFlag,
    #[strum(serialize = "IBSet")]
    IbSet,
    #[strum(serialize = "IBWait")]
    IbWait,
    WaitPreBlock,
    NotifyNextBlock,
    #[strum(serialize = "GroupBarrier::Arrive")]
    GroupArrive,
    #[strum(serialize = "GroupBarrier::Wait")]
    GroupWait,
    Lock,
    Unlock,
    /// `AtomicAdd` and its kin.
    #[strum(serialize = "Atomic…")]
    ScalarAtomic,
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
    #[strum(serialize = "REGIST_MATMUL_OBJ")]
    RegistMatmul,
    Iterate,
    GetTensorC,
    IterateAll,
    WaitIterateAll,
    IterateBatch,
    SetQuantScalar,
    SetQuantVector,
    SetSparseIndex,
    SetHF32,
    /// GM to L1.
    #[strum(serialize = "DataCopy (ND to NZ)")]
    Nd2Nz,
    /// L1 to L0A, L0B or the bias table.
    LoadData,
    LoadDataWithTranspose,
    LoadDataWithSparse,
    /// In L1, L0A or L0B.
    Fill,
    #[strum(serialize = "BroadCastVecToMM")]
    BroadcastToL0c,
    Mmad,
    MmadWithSparse,
    SetFixPipeConfig,
    Fixpipe,
    /// Arithmetic and branches between calls.
    Scalar,
    /// The end of the kernel.
    #[strum(serialize = "return")]
    Return,
}

impl Call {
    /// As Ascend C spells it.
    pub fn name(self) -> &'static str {
        if let Self::Vector(op) = self { op.api_name() } else { self.into() }
    }

    /// Whether the scalar unit loads or stores one element of a tensor.
    #[inline]
    pub fn accesses_an_element(self) -> bool {
        use Call::{Dereference, GetValue, SetValue, Subscript, UncachedRead, UncachedWrite};
        matches!(self, GetValue | SetValue | Subscript | Dereference | UncachedRead | UncachedWrite)
    }
}
