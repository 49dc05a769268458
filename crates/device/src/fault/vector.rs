//! What goes wrong in vector instructions and library functions alone.

use core::mem::discriminant;
use core::ops::Range;

use crate::dtype::DType;
use crate::site::Name;

#[derive(Clone, Debug, PartialEq)]
pub enum VectorFault {
    /// The call breaks a rule of its page.
    Breach(Breach, Harm),
    /// `Cast` with one type on both sides, and no mode that rounds to whole numbers.
    CastToItself(DType),
    /// The chip's pages deny it the function, although it is known to work there.
    Undocumented,
    /// The first input that is outside the range of the function's page.
    InputRange { value: f32, allowed: [f64; 2] },
    /// The result is the chip's estimate of about 8 bits.
    Coarse,
    /// Its page says that it is coarse, but no values of this chip are known, so the result here is exact.
    CoarseOnChip,
    /// A subnormal source or result became 0.
    Flushed,
    /// An infinite result became the largest half, or NaN became 0.
    Saturated,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Breach {
    /// `least` is what the host's `Get…TmpSize` asks for.
    ScratchSize {
        place: ScratchPlace,
        bytes: u64,
        least: u64,
    },
    /// The scratch lies on an operand in this tensor.
    ScratchOverlap {
        place: ScratchPlace,
        tensor: Name,
    },
    /// The destination overlaps a source in this tensor, and the call allows no overlap.
    Overlap(Name),
    /// Two outputs of one call share bytes of this tensor.
    SharedOutputs(Name),
    /// Within one repeat, the destination overlaps a source in this tensor only in part.
    PartialOverlap(Name),
    /// The parameter `name` gives a length that is no multiple of 32 bytes.
    RaggedRows {
        name: &'static str,
        elements: u64,
        dtype: DType,
    },
    Parameter {
        name: &'static str,
        value: u64,
        allowed: Range<u64>,
    },
    /// The same for a parameter that a header checks.
    Stated {
        name: Name,
        value: i64,
        allowed: Range<u64>,
        multiple_of: u64,
    },
    /// A list that is merged is not in descending order.
    Unsorted,
    /// A merge has several repeats, but not of four equal lists that follow each other.
    IrregularMerge,
    /// Two lanes of `Scatter` have this byte offset.
    RepeatedOffset(u64),
}

/// What a breach does on the chip.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Harm {
    /// A fault, or wrong values.
    Certain,
    /// Huawei's code survives it, or the evidence is of another chip.
    Unproven,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ScratchPlace {
    /// `sharedTmpBuffer`.
    Buffer,
    /// The UB after the buffers of the `TPipe`, which end at `start`.
    Stack { start: u64 },
    /// The reserved part of UB, which begins at `start`.
    Reserved { start: u64 },
}

impl Harm {
    pub(crate) fn certain_if(holds: bool) -> Self {
        if holds { Self::Certain } else { Self::Unproven }
    }
}

impl VectorFault {
    pub(super) fn stops(&self) -> bool {
        matches!(
            self,
            Self::Breach(
                Breach::ScratchSize { .. } | Breach::Parameter { .. } | Breach::Stated { .. },
                Harm::Certain
            ) | Self::CastToItself(_)
        )
    }

    pub(super) fn repeats(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Breach(a, harm), Self::Breach(b, other_harm)) => {
                harm == other_harm && discriminant(a) == discriminant(b)
            }
            _ => discriminant(self) == discriminant(other),
        }
    }
}

/// The most that a library function of a run has asked of the stack.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StackUse {
    pub function: &'static str,
    pub least: u64,
    /// What the buffers had left.
    pub room: u64,
}
