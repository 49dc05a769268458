//! Every vector instruction: what it does to a lane, its types on each architecture, and its speed.
//!
//! A new element-wise instruction is one more row of the table at the end. `isa::vector` runs the rows.

use enumset::{EnumSet, EnumSetType, enum_set, enum_set_union};
use libm::{erff, expf, logf, sqrtf};
use strum::{EnumIter, EnumString, FromRepr, IntoStaticStr, VariantArray};

use crate::chip::{ADD_TYPES, ByArch};
use crate::dtype::DType;
use crate::math::functions::{digamma, faster_gelu_v2, gelu, sigmoid};
use crate::math::{larger, smaller};

/// A lane of two sources, and of a third or of the destination.
pub(crate) type Lane<T> = fn(T, T, T) -> T;

/// What an instruction does. Those without arithmetic here have their own code in `isa::vector`.
#[derive(Clone, Copy)]
pub(crate) enum Effect {
    /// Floats are computed as `f32` and rounded once; integers are computed exactly and wrap.
    Map {
        sources: usize,
        reads_dst: bool,
        float: Lane<f32>,
        integer: Lane<i128>,
    },
    /// Each bit of the result comes from the same bit of the sources.
    Bitwise {
        sources: usize,
        byte: fn(u8, u8) -> u8,
    },
    Move,
    Cast,
    CastNibbles,
    /// It computes in floats, and casts the result to a narrower type.
    Narrowing(fn(f32, f32) -> f32),
    Count,
    Compare,
    Select,
    Reduce(Fold, Scope),
    RmsNorm,
    CumSum,
    Gather,
    GatherBlocks,
    Scatter,
    SetCmpMask,
    GetCmpMask,
    GatherMask,
    Brcb,
    Transpose,
    Broadcast,
    /// The header makes it of other instructions. Only its types and its scratch are judged.
    Composite,
    /// A `Routine`, whose formula says what its operands are.
    Routine,
    /// It has a struct of its own.
    Apart,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Fold {
    Sum,
    Mean,
    Product,
    Max,
    Min,
}

/// The lanes that one result of a reduction comes from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Scope {
    All,
    Repeat,
    Block,
    Pair,
    Row,
}

#[derive(Clone, Copy)]
pub(crate) enum Speed {
    /// Cycles for each repeat of 256 bytes. For a library function it is the sum over the instructions in its header:
    /// counted for the activations and `Erf`, and rough for the rest.
    Repeat(u8),
    /// The same for a library function that casts halves to floats, and its results back.
    InFloats(u8),
    /// `ReduceSum`, which on A2 adds up its repeats inside the unit.
    Accumulating,
    /// Elements in each cycle, whatever their size.
    Rate(u8),
    /// Cycles for each repeat of halves; a repeat of floats takes one.
    Halves(u8),
}

/// Where an instruction departs from the usual.
#[derive(EnumSetType)]
pub(crate) enum Quirk {
    /// On the 950 its subnormal sources and results become zero, as they do there by default.
    FlushesSubnormals,
    /// With `half` sources, its destination can also be `float`.
    Widens,
    /// A destination that has the second source's bytes in every repeat may carry a result from one to the next.
    Accumulates,
}

#[derive(Clone, Copy)]
pub(crate) struct Row {
    pub effect: Effect,
    /// The types of its sources.
    pub types: ByArch<Types>,
    pub speed: Speed,
    pub quirks: EnumSet<Quirk>,
}

type Types = EnumSet<DType>;

const NONE: Types = EnumSet::empty();
const F16: Types = enum_set!(DType::Half);
const F: Types = enum_set!(DType::Float | DType::Half);
const BF: Types = enum_set!(DType::BFloat16);
const BOOL: Types = enum_set!(DType::Bool);
const I8: Types = enum_set!(DType::Int8);
const I16: Types = enum_set!(DType::Int16);
const I32: Types = enum_set!(DType::Int32);
const I64: Types = enum_set!(DType::Int64);
const U: Types = enum_set!(DType::UInt16 | DType::UInt32);
/// The integers of so many bits, signed or not.
const B8: Types = enum_set!(DType::Int8 | DType::UInt8);
const B16: Types = enum_set!(DType::Int16 | DType::UInt16);
const B32: Types = enum_set!(DType::Int32 | DType::UInt32);
const B64: Types = enum_set!(DType::Int64 | DType::UInt64);
const BASE: Types = enum_set_union!(F, I16, I32);
const INTEGERS: Types = enum_set_union!(B8, B16, B32, B64);
const NUMBERS: Types = enum_set_union!(F, BF, INTEGERS);

/// The same types on every chip, and `more` on the 950.
const fn all(types: Types, more: Types) -> ByArch<Types> {
    from_310p(types, more).with_910(types)
}

/// The same, but the first 910 lacks the call.
const fn from_310p(types: Types, more: Types) -> ByArch<Types> {
    ByArch { v200: types, ..from_a2(types, more) }
}

/// The 310P lacks it too.
const fn from_a2(types: Types, more: Types) -> ByArch<Types> {
    ByArch { v100: NONE, v200: NONE, a2: types, v300: types, a5: enum_set_union!(types, more) }
}

const fn only_950(types: Types) -> ByArch<Types> {
    from_a2(NONE, types)
}

impl ByArch<Types> {
    const fn with_910(self, types: Types) -> Self {
        Self { v100: types, ..self }
    }
}

const FLOATS: ByArch<Types> = all(F, NONE);
const LATER_FLOATS: ByArch<Types> = from_310p(F, NONE);
const F32: Types = enum_set!(DType::Float);
const U8: Types = enum_set!(DType::UInt8);
/// The instructions on region proposals, which later chips replace with records of 8 bytes.
const PROPOSALS: ByArch<Types> = ByArch { v100: F16, v200: F, ..only_950(NONE) };
const ONLY_A2_SIGNED: ByArch<Types> = ByArch { a2: enum_set_union!(I16, I32), ..only_950(NONE) };
const PADDED: ByArch<Types> = from_310p(enum_set_union!(F, B16, B32), NONE);
const TRUTHS: ByArch<Types> = only_950(enum_set_union!(NUMBERS, BOOL));

/// The first 910 reduces only halves.
const fn reducing(more: Types) -> ByArch<Types> {
    all(F, more).with_910(F16)
}

const FAST: Speed = Speed::Repeat(1);
const SLOW: Speed = Speed::Rate(32);
const TREE: Speed = Speed::Repeat(7);

/// For floats and integers.
const fn map(sources: usize, float: Lane<f32>, integer: Lane<i128>) -> Effect {
    Effect::Map { sources, reads_dst: false, float, integer }
}

/// For floats only.
const fn real(sources: usize, float: Lane<f32>) -> Effect {
    map(sources, float, |_, _, _| 0)
}

/// For integers only.
const fn whole(integer: Lane<i128>) -> Effect {
    map(2, |_, _, _| 0.0, integer)
}

/// With two sources, and the destination as a third.
const fn onto(float: Lane<f32>, integer: Lane<i128>) -> Effect {
    Effect::Map { sources: 2, reads_dst: true, float, integer }
}

const ADD: Effect = map(2, |a, b, _| a + b, |a, b, _| a + b);
const SUB: Effect = map(2, |a, b, _| a - b, |a, b, _| a - b);
const MUL: Effect = map(2, |a, b, _| a * b, |a, b, _| a.wrapping_mul(b));
const DIV: Effect = map(2, |a, b, _| a / b, |a, b, _| a.checked_div(b).unwrap_or(-1));
const MAX: Effect = map(2, |a, b, _| larger(a, b), |a, b, _| a.max(b));
const MIN: Effect = map(2, |a, b, _| smaller(a, b), |a, b, _| a.min(b));
const MUL_ADD: Effect = onto(|a, b, dst| a * b + dst, |a, b, dst| a.wrapping_mul(b).wrapping_add(dst));
const AND: Effect = Effect::Bitwise { sources: 2, byte: |a, b| a & b };
const OR: Effect = Effect::Bitwise { sources: 2, byte: |a, b| a | b };
const NOT: Effect = Effect::Bitwise { sources: 1, byte: |a, _| !a };
const XOR: Effect = Effect::Bitwise { sources: 2, byte: |a, b| a ^ b };

macro_rules! instructions {
    ($($(#[$doc:meta])* $op:ident: $effect:expr, $types:expr, $speed:expr $(, $quirk:ident)*;)*) => {
        /// A vector instruction, by its name in Ascend C. Unless it says otherwise it takes one or two sources in the
        /// order of its arguments, tensors or scalars, and a count or repeats.
        ///
        /// Its number is its place in [`Self::ALL`], and `from_repr` leads back from that.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, EnumIter, EnumString, FromRepr, IntoStaticStr, VariantArray)]
        pub enum Op {
            $($(#[$doc])* $op,)*
        }

        impl Op {
            pub(crate) fn row(self) -> Row {
                use {Fold::*, Effect::*, Speed::*};
                match self {
                    $(Self::$op => Row {
                        effect: $effect,
                        types: $types,
                        speed: $speed,
                        quirks: enum_set!($(Quirk::$quirk)|*),
                    },)*
                }
            }
        }
    };
}

impl Op {
    pub const ALL: &[Self] = Self::VARIANTS;

    pub fn name(self) -> &'static str {
        self.into()
    }

    /// As Ascend C spells it. Some library functions share their name with an instruction.
    pub fn api_name(self) -> &'static str {
        match self {
            Self::TaylorExp => "Exp",
            Self::LibraryAxpy => "Axpy",
            Self::RowSum => "ReduceSum",
            Self::RowMean => "ReduceMean",
            Self::RowMax => "ReduceMax",
            Self::RowMin => "ReduceMin",
            Self::RowProduct => "ReduceProd",
            Self::RowAny => "ReduceAny",
            Self::RowAll => "ReduceAll",
            Self::CastToInt4 | Self::CastFromInt4 => "Cast",
            Self::ShiftRightRounded => "ShiftRight",
            Self::CompareToRegister => "Compare",
            Self::Transpose4D | Self::ConfusionTranspose => "Transpose",
            Self::SortRuns | Self::MergeRuns | Self::MergeProposals | Self::SortValues => "Sort",
            Self::SelectWithBytesMask => "Select",
            _ => self.name(),
        }
    }

    /// Whether it is a library function, which the table has last.
    pub fn is_library(self) -> bool {
        self as usize >= Self::Sum as usize
    }
}

// Name: arithmetic, types, speed, and any quirks.
instructions! {
    Add: ADD, ADD_TYPES, FAST, Accumulates;
    Sub: SUB, ADD_TYPES, FAST, Accumulates;
    Mul: MUL, all(BASE, BF | U | B64).with_910(F | I32), FAST, Accumulates;
    Div: DIV, all(F, B16 | B32 | B64), SLOW, FlushesSubnormals;
    Max: MAX, all(BASE, NUMBERS).with_910(F | I32), FAST, Accumulates;
    Min: MIN, all(BASE, NUMBERS).with_910(F | I32), FAST, Accumulates;
    Adds: ADD, all(BASE, BF | B8 | B64).with_910(F), FAST;
    Subs: SUB, only_950(BASE | BF | B64), FAST;
    Muls: MUL, all(BASE, BF | B64).with_910(F), FAST;
    Divs: DIV, only_950(F | B64), SLOW;
    Maxs: MAX, from_310p(BASE, BF | B8 | B64), FAST;
    Mins: MIN, from_310p(BASE, BF | B8 | B64), FAST;
    Exp: real(1, |x, _, _| expf(x)), FLOATS, SLOW, FlushesSubnormals;
    Ln: real(1, |x, _, _| logf(x)), FLOATS, SLOW, FlushesSubnormals;
    Sqrt: real(1, |x, _, _| sqrtf(x)), FLOATS, SLOW, FlushesSubnormals;
    Rsqrt: real(1, |x, _, _| 1.0 / sqrtf(x)), FLOATS, FAST;
    Reciprocal: map(1, |x, _, _| 1.0 / x, |x, _, _| 1_i128.checked_div(x).unwrap_or(-1)),
        all(F, B64), FAST, FlushesSubnormals;
    Abs: map(1, |x, _, _| x.abs(), |x, _, _| x.abs()), ByArch { v300: F | I16, ..all(F, BASE | I8 | I64) }, FAST;
    Neg: map(1, |x, _, _| -x, |x, _, _| -x), only_950(BASE | I8 | I64), FAST;
    Relu: map(1, |x, _, _| larger(x, 0.0), |x, _, _| x.max(0)), all(F | I32, I64).with_910(F16), FAST;
    LeakyRelu: real(2, |x, slope, _| if x.is_sign_negative() { x * slope } else { x }), LATER_FLOATS, FAST;
    Axpy: MUL_ADD, all(F, BF | B64), FAST, Widens;
    MulAddDst: MUL_ADD, ByArch { v300: F | B16 | B32, ..from_310p(F, B64) }, Repeat(2), Widens;
    FusedMulAdd: onto(|a, b, dst| a * dst + b, |a, b, dst| a.wrapping_mul(dst).wrapping_add(b)),
        from_310p(F, BF | B64), FAST;
    MulAddRelu: onto(|a, b, dst| larger(a * dst + b, 0.0), |a, b, dst| a.saturating_mul(dst).saturating_add(b).max(0)),
        from_310p(F, B64), FAST;
    AddRelu: map(2, |a, b, _| larger(a + b, 0.0), |a, b, _| (a + b).max(0)),
        ByArch { v300: F, ..from_310p(F | I16, B64) }, FAST, Accumulates;
    SubRelu: map(2, |a, b, _| larger(a - b, 0.0), |a, b, _| (a - b).max(0)),
        ByArch { v300: F, ..from_310p(F | I16, B64) }, FAST, Accumulates;
    And: AND, all(B16, INTEGERS), FAST;
    Or: OR, all(B16, INTEGERS), FAST;
    Ands: AND, only_950(B16 | B64), FAST;
    Ors: OR, only_950(B16 | B64), FAST;
    Not: NOT, all(B16, F | INTEGERS), FAST;
    ShiftLeft: whole(|x, by, _| x << by.clamp(0, 64)), from_a2(B16 | B32, INTEGERS), FAST;
    ShiftRight: whole(|x, by, _| x >> by.clamp(0, 64)), from_a2(B16 | B32, INTEGERS), FAST;
    /// With `roundEn`: it adds the last bit that was shifted out.
    ShiftRightRounded: whole(|x, by, _| (((x << 1) >> by.clamp(0, 64)) + 1) >> 1), ONLY_A2_SIGNED, FAST;
    /// Its source is the scalar.
    Duplicate: Move, all(F | BF | B16 | B32, NUMBERS | BOOL), FAST;
    Copy: Move, from_a2(F | BF | B16 | B32, NUMBERS), FAST;
    /// Its pairs of types have a table of their own.
    Cast: Effect::Cast, all(NUMBERS | BOOL, NONE), FAST;
    /// The type of this and the next is that of their halves.
    CastToInt4: CastNibbles, ByArch { v300: NONE, ..from_a2(F16, NONE) }, FAST;
    CastFromInt4: CastNibbles, ByArch { v300: NONE, ..from_a2(F16, NONE) }, FAST;
    AddReluCast: Narrowing(|a, b| larger(a + b, 0.0)), ByArch { v300: F, ..from_310p(F | I16, NONE) }, FAST;
    SubReluCast: Narrowing(|a, b| larger(a - b, 0.0)), ByArch { v300: F, ..from_310p(F | I16, NONE) }, FAST;
    MulCast: Narrowing(|a, b| a * b), from_310p(F16, NONE), FAST;
    Prelu: real(2, |a, slope, _| if a >= 0.0 { a } else { a * slope }), only_950(F), FAST;
    AbsSub: real(2, |a, b, _| (a - b).abs()), only_950(F), FAST;
    /// From `int16_t`. From `int32_t` it is a `Cast`.
    CastDequant: Routine, ByArch { v300: NONE, ..from_310p(I16, NONE) }, FAST;
    /// It multiplies by `SetDeqScale`.
    AddDeqRelu: Narrowing(|a, b| a + b), ByArch { v300: NONE, ..from_310p(I32, NONE) }, Repeat(7);
    /// Its source is the first value.
    CreateVecIndex: Count, from_310p(BASE, I8 | I64), FAST;
    Compare: Effect::Compare, ByArch { a2: F | I32, ..all(F, NUMBERS) }, FAST;
    CompareScalar: Effect::Compare, ByArch { a2: F | I32, v300: F | B16 | B32, ..from_310p(F, NUMBERS) }, FAST;
    Compares: Effect::Compare, ByArch { a2: F | I32, v300: F | B16 | B32, ..from_310p(F, NUMBERS) }, FAST;
    /// Of one repeat. It has no destination.
    CompareToRegister: Effect::Compare, ByArch { v300: NONE, ..from_310p(F, NUMBERS) }, FAST;
    /// The tensor of this and the next is the destination.
    SetCmpMask: Effect::SetCmpMask, ByArch { v300: NONE, ..from_310p(NUMBERS | BOOL, NONE) }, FAST;
    GetCmpMask: Effect::GetCmpMask, ByArch { v300: NONE, ..from_310p(NUMBERS | BOOL, NONE) }, FAST;
    /// The third source is `selMask`. The compare register stands for a source that is left out.
    Select: Effect::Select, all(F, NUMBERS), FAST;
    /// The sources are `src`, `srcOffset` and the scalar `srcBaseAddr`.
    Gather: Effect::Gather,
        ByArch { a2: F | BF | B16 | B32, v300: F | B8 | B16 | B32, ..from_310p(F | B16 | B32, NUMBERS) }, Rate(5);
    /// The same without a base, by repeats.
    Gatherb: GatherBlocks, ByArch { v300: NUMBERS, ..from_a2(F | BF | B16 | B32, NUMBERS) }, Rate(1);
    /// The sources are `src`, `dstOffset` and the scalar `dstBaseAddr`.
    Scatter: Effect::Scatter, ByArch { v200: F | U, v300: F | B8 | B16 | B32, ..only_950(NUMBERS) }, Rate(5);
    /// The pattern is the second source if that is a tensor, and otherwise the mode. The extent is repeats, with
    /// `Mask::Lanes` if `reduceMode` is set.
    GatherMask: Effect::GatherMask, from_310p(F | BF | B16 | B32, B8), Repeat(2);
    /// The extent is repeats, of which only the destination's strides count.
    Brcb: Effect::Brcb, ByArch { a2: F | BF | B16 | B32, ..from_310p(F | B16 | B32, NUMBERS) }, FAST;
    /// Of 16 x 16 elements, whatever the extent.
    Transpose: Effect::Transpose, all(F16 | B16, NONE), FAST;
    /// The enhanced `Transpose`, between NCHW and NHWC.
    Transpose4D: Routine, ByArch { v300: NONE, ..from_310p(F | B8 | B16 | B32, BF) }, Repeat(64);
    TransDataTo5HD: Apart, all(F | B8 | B16 | B32, BF).with_910(F16 | B8 | B16), Repeat(2);
    Interleave: Routine, only_950(NUMBERS), FAST;
    DeInterleave: Routine, only_950(NUMBERS), FAST;
    Sort32: Routine, from_a2(F, NONE), Rate(2);
    /// Its speed counts records.
    MrgSort: Apart, from_a2(F, NONE), Rate(1);
    ProposalConcat: Routine, PROPOSALS, Rate(16);
    ProposalExtract: Routine, PROPOSALS, Rate(16);
    RpSort16: Routine, PROPOSALS, Rate(8);
    MrgSort4: Apart, PROPOSALS, Rate(1);
    /// The steps of `Sort`: runs of 32, and then all of them.
    SortRuns: Routine, from_a2(F, NONE), Rate(2);
    MergeRuns: Routine, from_a2(F, NONE), Rate(1);
    MergeProposals: Routine, PROPOSALS, Rate(2);
    Extract: Routine, all(F, NONE).with_910(F16), Repeat(8);
    /// The further output is the working buffer.
    ReduceSum: Reduce(Sum, Scope::All), reducing(B32 | B64), Accumulating;
    /// The same, and with `calIndex` the mode is `ReduceOrder::ValueIndex`.
    ReduceMax: Reduce(Max, Scope::All), reducing(B16 | B32 | B64), TREE;
    ReduceMin: Reduce(Min, Scope::All), reducing(B16 | B32 | B64), TREE;
    /// The destination's repeat stride is `dstRepStride`, in results. 16-bit integers add up to 32-bit ones.
    WholeReduceSum: Reduce(Sum, Scope::Repeat), reducing(B16 | B32), TREE;
    WholeReduceMax: Reduce(Max, Scope::Repeat), reducing(B16 | B32), TREE;
    WholeReduceMin: Reduce(Min, Scope::Repeat), reducing(B16 | B32), TREE;
    BlockReduceSum: Reduce(Sum, Scope::Block), reducing(NONE), Halves(7);
    BlockReduceMax: Reduce(Max, Scope::Block), reducing(NONE), Halves(7);
    BlockReduceMin: Reduce(Min, Scope::Block), reducing(NONE), Halves(7);
    PairReduceSum: Reduce(Sum, Scope::Pair), reducing(NONE), FAST;

    // The library functions, from here on. `library` has their rules.

    /// This and the next take `Extent::Rows`, and give one element for each row.
    Sum: Reduce(Sum, Scope::Row), from_310p(F, B32 | B64), TREE;
    Mean: Reduce(Mean, Scope::Row), LATER_FLOATS, TREE;
    /// The reductions by pattern do the same. `Mode::ByColumn` gives one element for each column.
    RowSum: Reduce(Sum, Scope::Row), ByArch { v300: F, ..from_a2(F32, B32 | B64) }, TREE;
    RowMean: Reduce(Mean, Scope::Row), from_a2(F32, NONE), TREE;
    RowMax: Reduce(Max, Scope::Row), from_a2(F, NUMBERS), TREE;
    RowMin: Reduce(Min, Scope::Row), from_a2(F, NUMBERS), TREE;
    RowProduct: Reduce(Product, Scope::Row), from_a2(F32, NONE), TREE;
    /// This and the next take zeros and ones.
    RowAny: Reduce(Max, Scope::Row), from_a2(F32 | U8, NONE), TREE;
    RowAll: Reduce(Min, Scope::Row), from_a2(F32 | U8, NONE), TREE;
    /// Along each row, or down each column. The further output takes the last row.
    CumSum: Effect::CumSum, LATER_FLOATS, Repeat(8);
    SoftMax: Routine, LATER_FLOATS, InFloats(24);
    LogSoftMax: Routine, LATER_FLOATS, InFloats(28);
    SimpleSoftMax: Routine, LATER_FLOATS, Repeat(8);
    SoftmaxFlash: Routine, LATER_FLOATS, Repeat(26);
    SoftmaxFlashV2: Routine, LATER_FLOATS, Repeat(12);
    SoftmaxFlashV3: Routine, from_a2(F16, NONE), Repeat(32);
    SoftmaxGrad: Routine, LATER_FLOATS, Repeat(10);
    SoftmaxGradFront: Routine, LATER_FLOATS, Repeat(6);
    LayerNorm: Routine, from_310p(F, BF), InFloats(24);
    DeepNorm: Routine, LATER_FLOATS, InFloats(28);
    GroupNorm: Routine, from_a2(F, NONE), InFloats(24);
    BatchNorm: Routine, LATER_FLOATS, InFloats(12);
    Normalize: Routine, from_310p(F, BF), Repeat(8);
    LayerNormGrad: Routine, LATER_FLOATS, InFloats(40);
    LayerNormGradBeta: Routine, LATER_FLOATS, Repeat(5);
    WelfordUpdate: Routine, from_310p(F, BF), Repeat(8);
    WelfordFinalize: Routine, from_310p(F32, NONE), Repeat(20);
    AscendQuant: Routine, all(F, BF), Repeat(4);
    AscendDequant: Routine, from_310p(I32, NONE), Repeat(4);
    AscendAntiQuant: Routine, from_310p(I8, NONE), Repeat(8);
    Quantize: Routine, only_950(F | BF), Repeat(4);
    Dequantize: Routine, only_950(I32 | F32), Repeat(4);
    AntiQuantize: Routine, only_950(I8), Repeat(8);
    Pad: Routine, PADDED, Repeat(16);
    UnPad: Routine, PADDED, Repeat(2);
    ConfusionTranspose: Routine, from_310p(F | B16 | B32, BF | B8), Repeat(4);
    TransData: Routine, from_a2(F16 | BF | B16, NONE), Repeat(4);
    TopK: Routine, from_310p(F, NUMBERS), Repeat(192);
    /// `Sort` with a `SortConfig`.
    SortValues: Routine, only_950(NUMBERS), Repeat(192);
    DropOut: Routine, from_310p(F, BF), Repeat(4);
    SelectWithBytesMask: Routine, LATER_FLOATS, Repeat(4);
    Where: Routine, TRUTHS, Repeat(2);
    Fma: Routine, only_950(F), Repeat(2);
    IsNan: Routine, only_950(F), Repeat(2);
    IsInf: Routine, only_950(F), Repeat(2);
    IsFinite: Routine, only_950(F | BF), Repeat(2);
    LogicalNot: Routine, TRUTHS, Repeat(2);
    LogicalAnd: Routine, TRUTHS, Repeat(3);
    LogicalAnds: Routine, TRUTHS, Repeat(3);
    LogicalOr: Routine, TRUTHS, Repeat(3);
    LogicalOrs: Routine, TRUTHS, Repeat(3);
    LogicalXor: Routine, TRUTHS, Repeat(3);
    SinCos: Routine, only_950(F), Repeat(48);
    PhiloxRandom: Routine, only_950(F32 | B32), Repeat(24);
    ReduceXorSum: Routine, from_310p(I16, NONE), Repeat(20);
    Hypot: real(2, |a, b, _| libm::hypotf(a, b)), only_950(F | BF), InFloats(16);
    /// Of each of its rows. The sources are `src`, one row of `gamma`, and the scalar `epsilon`.
    RmsNorm: Effect::RmsNorm, LATER_FLOATS, InFloats(10);
    /// The rows are the destination's. The source is one column, or by `Mode::ByColumn` one row.
    Broadcast: Effect::Broadcast, from_310p(F | B8, NUMBERS), Repeat(2);
    Arange: Composite, from_310p(BASE, I64), FAST;
    /// It fills GM from the stack. Its page leaves `bfloat16_t` out on A2, but its code is only a `Duplicate`.
    Fill: Composite, ByArch { v200: F | B16 | B32, ..from_a2(F | BF | B16 | B32, NUMBERS) }, FAST;
    Sigmoid: real(1, |x, _, _| sigmoid(x)), FLOATS, Repeat(7);
    Tanh: real(1, |x, _, _| libm::tanhf(x)), LATER_FLOATS, InFloats(9);
    Silu: real(1, |x, _, _| x * sigmoid(x)), LATER_FLOATS, Repeat(6);
    Swish: real(2, |x, beta, _| x * sigmoid(beta * x)), LATER_FLOATS, Repeat(6);
    Gelu: real(1, |x, _, _| gelu(x)), LATER_FLOATS, Repeat(22);
    FasterGelu: real(1, |x, _, _| x * sigmoid(1.702 * x)), LATER_FLOATS, Repeat(8);
    FasterGeluV2: real(1, |x, _, _| faster_gelu_v2(x, |x| x / x.abs())), LATER_FLOATS, Repeat(18);
    GeGLU: real(2, |a, b, _| a * gelu(b)), LATER_FLOATS, InFloats(13);
    SwiGLU: real(3, |a, b, beta| a * (b * sigmoid(beta * b))), LATER_FLOATS, InFloats(8);
    ReGlu: real(2, |a, b, _| a * larger(b, 0.0)), ByArch { v200: F, ..from_a2(F | BF, NONE) }, Repeat(3);
    Erf: real(1, |x, _, _| erff(x)), LATER_FLOATS, InFloats(35);
    Erfc: real(1, |x, _, _| libm::erfcf(x)), LATER_FLOATS, InFloats(40);
    Lgamma: real(1, |x, _, _| libm::lgammaf(x)), LATER_FLOATS, InFloats(80);
    Digamma: real(1, |x, _, _| digamma(x)), LATER_FLOATS, InFloats(80);
    /// The library's `Exp`, with terms of a Taylor series.
    TaylorExp: real(1, |x, _, _| expf(x)), LATER_FLOATS, SLOW, FlushesSubnormals;
    LibraryAxpy: MUL_ADD, LATER_FLOATS, FAST, Widens;
    Power: map(2, |x, y, _| libm::powf(x, y), |x, y, _| x.wrapping_pow(y as u32)),
        from_310p(F | I32, BF | B8 | B16 | B32), InFloats(32);
    Fmod: real(2, |x, y, _| libm::fmodf(x, y)), LATER_FLOATS, InFloats(12);
    Log: real(1, |x, _, _| logf(x)), LATER_FLOATS, SLOW;
    Log2: real(1, |x, _, _| libm::log2f(x)), LATER_FLOATS, Repeat(4);
    Log10: real(1, |x, _, _| libm::log10f(x)), LATER_FLOATS, Repeat(4);
    Sin: real(1, |x, _, _| libm::sinf(x)), LATER_FLOATS, InFloats(32);
    Cos: real(1, |x, _, _| libm::cosf(x)), LATER_FLOATS, InFloats(32);
    Tan: real(1, |x, _, _| libm::tanf(x)), LATER_FLOATS, InFloats(40);
    Asin: real(1, |x, _, _| libm::asinf(x)), LATER_FLOATS, InFloats(40);
    Acos: real(1, |x, _, _| libm::acosf(x)), LATER_FLOATS, InFloats(40);
    Atan: real(1, |x, _, _| libm::atanf(x)), LATER_FLOATS, InFloats(40);
    Sinh: real(1, |x, _, _| libm::sinhf(x)), LATER_FLOATS, InFloats(10);
    Cosh: real(1, |x, _, _| libm::coshf(x)), LATER_FLOATS, InFloats(10);
    Asinh: real(1, |x, _, _| libm::asinhf(x)), LATER_FLOATS, InFloats(16);
    Acosh: real(1, |x, _, _| libm::acoshf(x)), LATER_FLOATS, InFloats(10);
    Atanh: real(1, |x, _, _| libm::atanhf(x)), LATER_FLOATS, InFloats(10);
    Ceil: real(1, |x, _, _| libm::ceilf(x)), LATER_FLOATS, Repeat(2);
    Floor: real(1, |x, _, _| libm::floorf(x)), LATER_FLOATS, Repeat(2);
    /// Ties go to even.
    Round: real(1, |x, _, _| libm::rintf(x)), LATER_FLOATS, Repeat(2);
    Rint: real(1, |x, _, _| libm::rintf(x)), only_950(F), Repeat(2);
    Trunc: real(1, |x, _, _| libm::truncf(x)), LATER_FLOATS, Repeat(2);
    Frac: real(1, |x, _, _| x - libm::truncf(x)), LATER_FLOATS, Repeat(4);
    Sign: map(1, |x, _, _| f32::from(i8::from(x > 0.0) - i8::from(x < 0.0)), |x, _, _| x.signum()),
        from_310p(F, I64), Repeat(6);
    ClampMax: MIN, LATER_FLOATS, Repeat(3);
    ClampMin: MAX, LATER_FLOATS, Repeat(3);
    Clamp: map(3, |x, low, high| smaller(larger(x, low), high), |x, low, high| x.max(low).min(high)),
        only_950(NUMBERS), Repeat(2);
    Xor: XOR, from_310p(B16, NONE), Repeat(6);
    BitwiseAnd: AND, only_950(INTEGERS), FAST;
    BitwiseOr: OR, only_950(INTEGERS), FAST;
    BitwiseXor: XOR, only_950(INTEGERS), FAST;
    BitwiseNot: NOT, only_950(INTEGERS), FAST;
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `real` and `whole` give 0 for the other kind of type.
    #[test]
    fn every_type_of_a_row_has_its_arithmetic() {
        for op in Op::ALL {
            let Row { effect: Effect::Map { float, integer, .. }, types, .. } = op.row() else { continue };
            let types = types.v100 | types.v200 | types.a2 | types.v300 | types.a5;
            let has_floats = [0.5, 5.5].into_iter().any(|a| float(a, 2.0, 3.0) != 0.0);
            assert!(has_floats || types.is_disjoint(F | BF), "{op:?} has no arithmetic for floats");
            let has_integers = [1, 9].into_iter().any(|a| integer(a, 2, 3) != 0);
            assert!(has_integers || types.is_subset(F | BF), "{op:?} has none for integers");
        }
    }
}
