//! The codes of findings, in the order of cause and effect, and what each means for a run.

use serde::{Deserialize, Serialize};

use crate::Status;

/// How much a finding matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// The run fails.
    Error,
    /// The run passes, but relies on something that it should not.
    Warning,
    /// Worth knowing.
    Note,
}

macro_rules! codes {
    ($($code:ident $name:literal $severity:ident,)*) => {
        /// The kind of a finding. Causes come before their effects, so the least code of a run is its root cause.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[non_exhaustive]
        pub enum Code {
            $(#[doc = concat!("`", $name, "`")] #[serde(rename = $name)] $code),*
        }

        impl Code {
            /// Every code.
            pub const ALL: &[Self] = &[$(Self::$code),*];

            /// The code as reports spell it.
            pub fn name(self) -> &'static str {
                match self { $(Self::$code => $name),* }
            }

            /// The severity that findings of this code usually have.
            pub fn severity(self) -> Severity {
                match self { $(Self::$code => Severity::$severity),* }
            }
        }
    };
}

codes! {
    InvalidScenario "invalid-scenario" Error,
    InvalidFile "invalid-file" Error,
    CompileError "compile-error" Error,
    PathRefused "path-refused" Error,
    MissingFile "missing-file" Error,
    NotModelled "not-modelled" Error,
    OverBudget "over-budget" Error,
    UnsupportedOnChip "unsupported-on-chip" Error,
    TilingFailed "tiling-failed" Error,
    IllegalLaunch "illegal-launch" Error,
    IllegalTiling "illegal-tiling" Error,
    CapacityExceeded "capacity-exceeded" Error,
    QueueMisuse "queue-misuse" Error,
    MisalignedAddress "misaligned-address" Error,
    IllegalParameter "illegal-parameter" Error,
    ScratchTooSmall "scratch-too-small" Error,
    DivisionByZero "division-by-zero" Error,
    BadAccess "bad-access" Error,
    WrongSide "wrong-side" Error,
    UseAfterFree "use-after-free" Error,
    Aborted "aborted" Error,
    EndlessLoop "endless-loop" Error,
    Deadlock "deadlock" Error,
    UninitializedVariable "uninitialized-variable" Error,
    NotSynchronized "not-synchronized" Error,
    BlockOrder "block-order" Error,
    CopyTruncated "copy-truncated" Error,
    ScratchOverlap "scratch-overlap" Error,
    OutOfBounds "out-of-bounds" Error,
    SystemWorkspace "system-workspace" Error,
    CoreOverlap "core-overlap" Error,
    PipeRace "pipe-race" Error,
    DataCache "data-cache" Error,
    WrappedOffset "wrapped-offset" Error,
    UninitializedRead "uninitialized-read" Error,
    UnwrittenOutput "unwritten-output" Error,
    RandomInputs "random-inputs" Error,
    DeviceMismatch "device-mismatch" Error,
    WrongValues "wrong-values" Error,
    ExitStatus "exit-status" Error,
    PrintedFailure "printed-failure" Warning,
    UnusedFile "unused-file" Warning,
    InputRange "input-range" Warning,
    ForbiddenUse "forbidden-use" Warning,
    NotFinite "not-finite" Warning,
    ReservedUb "reserved-ub" Warning,
    AllocationPadding "allocation-padding" Warning,
    SurplusGroups "surplus-groups" Warning,
    SecondPipe "second-pipe" Warning,
    EventId "event-id" Warning,
    CrossCoreFlag "cross-core-flag" Warning,
    MatmulOrder "matmul-order" Warning,
    BufferLeak "buffer-leak" Warning,
    TensorState "tensor-state" Warning,
    LeftoverState "leftover-state" Warning,
    FreedEarly "freed-early" Warning,
    Sampled "sampled" Warning,
    CoarseResult "coarse-result" Note,
    ClippedResult "clipped-result" Note,
    ReadAs "read-as" Note,
    UnusedDefine "unused-define" Note,
    EmptyTensor "empty-tensor" Note,
    RewrittenOutput "rewritten-output" Note,
    IdleCores "idle-cores" Note,
    FirstGenerationChip "first-generation-chip" Note,
    ValuesSkipped "values-skipped" Note,
    NotVerified "not-verified" Note,
    StandInTiler "stand-in-tiler" Note,
    FromFiles "from-files" Note,
}

impl Code {
    /// Whether a finding of this code ends the run.
    pub fn stops_the_run(self) -> bool {
        self <= Self::Deadlock
    }

    /// The status of a run whose root cause is an error of this code.
    #[doc(hidden)]
    pub fn status(self) -> Status {
        match self {
            Self::InvalidScenario
            | Self::InvalidFile
            | Self::CompileError
            | Self::PathRefused
            | Self::MissingFile
            | Self::RandomInputs => Status::Invalid,
            Self::NotModelled => Status::Unsupported,
            Self::OverBudget => Status::OverBudget,
            _ => Status::Fail,
        }
    }
}
