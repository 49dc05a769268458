//! Findings: what is wrong with a run or its scenario, in words.

use alloc::{boxed::Box, string::String, vec::Vec};
use core::ops::{Deref, DerefMut};

use serde::{Deserialize, Serialize};

use crate::{Status, Text};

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
    DivisionByZero "division-by-zero" Error,
    BadAccess "bad-access" Error,
    WrongSide "wrong-side" Error,
    UseAfterFree "use-after-free" Error,
    Aborted "aborted" Error,
    Deadlock "deadlock" Error,
    UninitializedVariable "uninitialized-variable" Error,
    NotSynchronized "not-synchronized" Error,
    BlockOrder "block-order" Error,
    CopyTruncated "copy-truncated" Error,
    OutOfBounds "out-of-bounds" Error,
    CoreOverlap "core-overlap" Error,
    PipeRace "pipe-race" Error,
    UninitializedRead "uninitialized-read" Error,
    UnwrittenOutput "unwritten-output" Error,
    RandomInputs "random-inputs" Error,
    DeviceMismatch "device-mismatch" Error,
    WrongValues "wrong-values" Error,
    ExitStatus "exit-status" Error,
    PrintedFailure "printed-failure" Warning,
    UnusedFile "unused-file" Warning,
    NotFinite "not-finite" Warning,
    ReservedUb "reserved-ub" Warning,
    AllocationPadding "allocation-padding" Warning,
    BufferLeak "buffer-leak" Warning,
    TensorState "tensor-state" Warning,
    LeftoverState "leftover-state" Warning,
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

    /// Whether it is about what the run was given, which no other tiling changes.
    pub(crate) fn is_about_the_data(self) -> bool {
        matches!(
            self,
            Self::RandomInputs | Self::UnusedFile | Self::NotFinite | Self::ReadAs | Self::EmptyTensor
        )
    }

    /// The status of a run whose root cause is an error of this code.
    pub(crate) fn status(self) -> Status {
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

/// One kind of fault, with its repeats folded in. It reads as its [`FindingData`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Finding(Box<FindingData>);

/// The contents of a [`Finding`], which keeps them boxed so that it is cheap to return as an error.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct FindingData {
    /// The kind of fault.
    pub code: Code,
    /// How much it matters.
    pub severity: Severity,
    /// How often it happened; for a finding about output elements, how many there are.
    pub count: u64,
    /// The fact, in the user's own numbers.
    pub message: Text,
    /// The next step.
    pub hint: Text,
    /// Where it first happened: the core, the tile, the instruction and the bytes.
    pub place: Option<Text>,
    /// The rule that was broken.
    pub rule: Option<Text>,
    /// What a real chip does there, where that is documented.
    pub on_chip: Option<Text>,
    /// The `block_idx` on which it first happened.
    pub block: Option<u32>,
    /// The flat index of the first output element that it concerns.
    pub element: Option<u64>,
    /// A whole scenario that has been run and does not have this finding.
    pub fix: Option<String>,
    /// What `fix` changes, in a few words for a button.
    pub fix_label: Option<Text>,
    /// The tile in which it first happened.
    pub tile: Option<u32>,
    /// Where it is in the source, and then the other lines that take part in it.
    pub locations: Vec<Location>,
}

/// A stretch of one line of the source.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Location {
    /// The file's name.
    pub file: String,
    /// From 1.
    pub line: u32,
    /// From 1, in characters.
    pub column: u32,
    /// In characters.
    pub length: u32,
}

impl Finding {
    pub(crate) fn new(code: Code, message: Text, hint: Text) -> Self {
        let severity = code.severity();
        Self(Box::new(FindingData {
            code,
            severity,
            count: 1,
            message,
            hint,
            block: None,
            element: None,
            fix: None,
            fix_label: None,
            tile: None,
            locations: Vec::new(),
            place: None,
            rule: code.rule(),
            on_chip: code.on_chip(),
        }))
    }
}

impl Deref for Finding {
    type Target = FindingData;

    fn deref(&self) -> &FindingData {
        &self.0
    }
}

impl DerefMut for Finding {
    fn deref_mut(&mut self) -> &mut FindingData {
        &mut self.0
    }
}
