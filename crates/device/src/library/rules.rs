//! The rules under 约束说明 on each library function's page, and what its code does when one is broken.

use super::Usage;
use crate::chip::Arch;
use crate::opcode::Op;

/// What comes of a destination that is exactly a source.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum InPlace {
    Allowed,
    /// Its page forbids it, but its code has done with the source before it writes the destination.
    Survives,
    Wrong,
}

pub(crate) fn in_place(usage: &Usage) -> InPlace {
    use Op::*;
    match usage.op {
        Gelu | FasterGelu | FasterGeluV2 | SoftMax | RmsNorm | Trunc | Round | CumSum => InPlace::Allowed,
        SimpleSoftMax | SoftmaxFlash | SoftmaxFlashV2 | SoftmaxFlashV3 | SoftmaxGrad | SoftmaxGradFront => {
            InPlace::Allowed
        }
        LayerNorm | DeepNorm | GroupNorm | BatchNorm | LayerNormGrad | LayerNormGradBeta => InPlace::Allowed,
        AscendQuant | Quantize | DropOut | SelectWithBytesMask | Pad | UnPad => InPlace::Allowed,
        RpSort16 | MergeRuns | MergeProposals | ProposalExtract | Extract => InPlace::Allowed,
        // Their results outrun their sources, or land on other elements.
        Sort32 | SortRuns if usage.rows > 1 => InPlace::Wrong,
        Transpose4D | TransData | Interleave | DeInterleave | ConfusionTranspose => InPlace::Wrong,
        Broadcast if usage.columns > 1 => InPlace::Wrong,
        // The 950 loads a repeat into registers before it stores anything.
        _ if usage.is_on_950() => InPlace::Survives,
        Silu | Swish | Xor | Sign | Asin | Acos => InPlace::Wrong,
        // Halves are widened into the scratch first.
        Frac | Fmod | Power | GeGLU | SwiGLU if usage.is_float() => InPlace::Wrong,
        _ => InPlace::Survives,
    }
}

/// The least and the greatest input for which the result is valid, where the page gives them.
pub(crate) fn input_range(usage: &Usage) -> Option<[f64; 2]> {
    use Op::*;
    let within = |limit: f64| Some([-limit, limit]);
    match usage.op {
        Sin | Cos if usage.options.is_precise => None,
        Sin | Cos | Tan | Asinh => within(65504.0),
        Asin | Acos => within(1.0),
        Atanh => within(0.99),
        Acosh => Some([1.0, 65504.0]),
        op if passes_through_int32(op, usage.arch) || (op, usage.arch) == (Fmod, Arch::Dav2002) => {
            within(i32::MAX.into())
        }
        _ => None,
    }
}

/// The 310P cannot round a float in place, so it casts to `int32_t` and back.
pub(crate) fn passes_through_int32(op: Op, arch: Arch) -> bool {
    arch == Arch::Dav2002 && matches!(op, Op::Ceil | Op::Floor | Op::Round | Op::Trunc | Op::Frac)
}

/// Whether its page lists the chip. Those that are in the table of types all the same are known to work: the
/// 310P's header has the library's `Exp`, and published kernels for the 310B use the functions that its pages deny it.
pub(crate) fn is_documented(op: Op, arch: Arch) -> bool {
    match arch {
        Arch::Dav3002 => {
            use Op::*;
            matches!(
                op,
                Floor
                    | Xor
                    | Fill
                    | SoftMax
                    | SimpleSoftMax
                    | SoftmaxFlashV2
                    | SoftmaxGrad
                    | SoftmaxGradFront
            )
        }
        Arch::Dav2002 => op != Op::TaylorExp,
        _ => true,
    }
}
