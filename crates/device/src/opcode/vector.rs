//! Every vector instruction: what it does to a lane, its types on each architecture, and its speed.
//!
//! A new element-wise instruction is one more row of the table at the end. `isa::vector` runs the rows.

use enumset::{EnumSet, EnumSetType, enum_set, enum_set_union};
use libm::{erff, expf, logf, sqrtf};
use strum::{EnumIter, EnumString, FromRepr, IntoStaticStr, VariantArray};

use crate::chip::ByArch;
use crate::dtype::DType;
use crate::math::{larger, smaller};

/// A lane of the two sources and of the destination.
type Lane<T> = fn(T, T, T) -> T;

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
    Count,
    Compare,
    Select,
    Reduce(Fold, Scope),
    SoftMax,
    Gather,
    GatherMask,
    Brcb,
    Transpose,
    Broadcast,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Fold {
    Sum,
    Mean,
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
    /// Cycles for each repeat of 256 bytes. For a library function it is a rough count of its instructions.
    Repeat(u8),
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
    ByArch { v200: types, a2: types, v300: types, a5: enum_set_union!(types, more) }
}

const FLOATS: ByArch<Types> = all(F, NONE);
const EXTREMES: ByArch<Types> = all(F, enum_set_union!(B16, B32, B64));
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

fn sigmoid(x: f32) -> f32 {
    1.0 / (1.0 + expf(-x))
}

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
}

// Name: arithmetic, types, speed, and any quirks.
instructions! {
    Add: ADD, all(BASE, NUMBERS), FAST;
    Sub: SUB, all(BASE, NUMBERS), FAST;
    Mul: MUL, all(BASE, BF | U | B64), FAST;
    Div: DIV, all(F, B16 | B32 | B64), SLOW, FlushesSubnormals;
    Max: MAX, all(BASE, NUMBERS), FAST;
    Min: MIN, all(BASE, NUMBERS), FAST;
    Adds: ADD, all(BASE, BF | B8 | B64), FAST;
    Subs: SUB, all(NONE, BASE | BF | B64), FAST;
    Muls: MUL, all(BASE, BF | B64), FAST;
    Divs: DIV, all(NONE, F | B64), SLOW;
    Maxs: MAX, all(BASE, BF | B8 | B64), FAST;
    Mins: MIN, all(BASE, BF | B8 | B64), FAST;
    Exp: real(1, |x, _, _| expf(x)), FLOATS, SLOW, FlushesSubnormals;
    Ln: real(1, |x, _, _| logf(x)), FLOATS, SLOW, FlushesSubnormals;
    Sqrt: real(1, |x, _, _| sqrtf(x)), FLOATS, SLOW, FlushesSubnormals;
    Rsqrt: real(1, |x, _, _| 1.0 / sqrtf(x)), FLOATS, FAST;
    Reciprocal: map(1, |x, _, _| 1.0 / x, |x, _, _| 1_i128.checked_div(x).unwrap_or(-1)),
        all(F, B64), FAST, FlushesSubnormals;
    Abs: map(1, |x, _, _| x.abs(), |x, _, _| x.abs()),
        ByArch { v200: F, a2: F, v300: F | I16, a5: BASE | I8 | I64 }, FAST;
    Neg: map(1, |x, _, _| -x, |x, _, _| -x), all(NONE, BASE | I8 | I64), FAST;
    Relu: map(1, |x, _, _| larger(x, 0.0), |x, _, _| x.max(0)), all(F | I32, I64), FAST;
    LeakyRelu: real(2, |x, slope, _| if x.is_sign_negative() { x * slope } else { x }), FLOATS, FAST;
    Axpy: MUL_ADD, all(F, BF | B64), FAST, Widens;
    MulAddDst: MUL_ADD, ByArch { v200: F, a2: F, v300: F | B16 | B32, a5: F | B64 }, Repeat(2), Widens;
    FusedMulAdd: onto(|a, b, dst| a * dst + b, |a, b, dst| a.wrapping_mul(dst).wrapping_add(b)),
        all(F, BF | B64), FAST;
    MulAddRelu: onto(|a, b, dst| larger(a * dst + b, 0.0), |_, _, _| 0), FLOATS, FAST;
    AddRelu: map(2, |a, b, _| larger(a + b, 0.0), |a, b, _| (a + b).max(0)),
        ByArch { v200: F | I16, a2: F | I16, v300: F, a5: F | I16 | B64 }, FAST;
    SubRelu: map(2, |a, b, _| larger(a - b, 0.0), |a, b, _| (a - b).max(0)),
        ByArch { v200: F | I16, a2: F | I16, v300: F, a5: F | I16 | B64 }, FAST;
    And: AND, all(B16, INTEGERS), FAST;
    Or: OR, all(B16, INTEGERS), FAST;
    Ands: AND, all(NONE, B16 | B64), FAST;
    Ors: OR, all(NONE, B16 | B64), FAST;
    Not: Bitwise { sources: 1, byte: |a, _| !a }, all(B16, F | INTEGERS), FAST;
    ShiftLeft: whole(|x, by, _| x << by.clamp(0, 64)),
        ByArch { v200: NONE, a2: B16 | B32, v300: B16 | B32, a5: INTEGERS }, FAST;
    ShiftRight: whole(|x, by, _| x >> by.clamp(0, 64)),
        ByArch { v200: NONE, a2: B16 | B32, v300: B16 | B32, a5: INTEGERS }, FAST;
    /// Its source is the scalar.
    Duplicate: Move, all(F | BF | B16 | B32, NUMBERS | BOOL), FAST;
    Copy: Move, ByArch { v200: NONE, a2: F | BF | B16 | B32, v300: F | BF | B16 | B32, a5: NUMBERS }, FAST;
    /// `mode` is the `RoundMode`. Its pairs of types have a table of their own.
    Cast: Effect::Cast, all(NUMBERS | BOOL, NONE), FAST;
    /// Its source is the first value.
    CreateVecIndex: Count, all(BASE, I8 | I64), FAST;
    /// `mode` is the `CMPMODE`.
    Compare: Effect::Compare, ByArch { v200: F, a2: F | I32, v300: F, a5: NUMBERS }, FAST;
    CompareScalar: Effect::Compare, ByArch { v200: F, a2: F | I32, v300: F | B16 | B32, a5: NUMBERS }, FAST;
    Compares: Effect::Compare, ByArch { v200: F, a2: F | I32, v300: F | B16 | B32, a5: NUMBERS }, FAST;
    /// The third source is `selMask`, and `mode` is the `SELMODE`.
    Select: Effect::Select, all(F, NUMBERS), FAST;
    /// The sources are `src`, `srcOffset` and the scalar `srcBaseAddr`.
    Gather: Effect::Gather,
        ByArch { v200: F | B16 | B32, a2: F | BF | B16 | B32, v300: F | B8 | B16 | B32, a5: NUMBERS }, Rate(5);
    /// The pattern is the second source if that is a tensor, and otherwise `mode`. The extent is repeats, with
    /// `Mask::Lanes` if `reduceMode` is set.
    GatherMask: Effect::GatherMask, all(F | BF | B16 | B32, B8), Repeat(2);
    /// The extent is repeats, of which only the destination's strides count.
    Brcb: Effect::Brcb,
        ByArch { v200: F | B16 | B32, a2: F | BF | B16 | B32, v300: F | B16 | B32, a5: NUMBERS }, FAST;
    /// Of 16 x 16 elements, whatever the extent.
    Transpose: Effect::Transpose, all(F16 | B16, NONE), FAST;
    /// The first output is the working buffer.
    ReduceSum: Reduce(Sum, Scope::All), all(F, B32 | B64), TREE;
    /// The same, and `mode` is `calIndex`.
    ReduceMax: Reduce(Max, Scope::All), EXTREMES, TREE;
    ReduceMin: Reduce(Min, Scope::All), EXTREMES, TREE;
    /// The destination's repeat stride is `dstRepStride`, in results.
    WholeReduceSum: Reduce(Sum, Scope::Repeat), all(F, B16 | B32), TREE;
    /// The same, and `mode` is the `ReduceOrder`.
    WholeReduceMax: Reduce(Max, Scope::Repeat), all(F, B16 | B32), TREE;
    WholeReduceMin: Reduce(Min, Scope::Repeat), all(F, B16 | B32), TREE;
    BlockReduceSum: Reduce(Sum, Scope::Block), FLOATS, Halves(7);
    BlockReduceMax: Reduce(Max, Scope::Block), FLOATS, Halves(7);
    BlockReduceMin: Reduce(Min, Scope::Block), FLOATS, Halves(7);
    PairReduceSum: Reduce(Sum, Scope::Pair), FLOATS, FAST;
    /// This and the next three take `Extent::Rows`, and give one element for each row. With
    /// `mode` 1 they give one for each column.
    Sum: Reduce(Sum, Scope::Row), all(F, B32 | B64), TREE;
    Mean: Reduce(Mean, Scope::Row), FLOATS, TREE;
    RowMax: Reduce(Max, Scope::Row), all(F, NUMBERS), TREE;
    RowMin: Reduce(Min, Scope::Row), all(F, NUMBERS), TREE;
    /// Of each of its rows. The outputs take a block of each row's sum and maximum; with `mode` 1 those are floats.
    SoftMax: Effect::SoftMax, FLOATS, Repeat(24);
    /// The rows are the destination's. With `mode` 0 the source is one row, and with 1 one column.
    Broadcast: Effect::Broadcast, all(F | B8, NUMBERS), Repeat(2);
    Sigmoid: real(1, |x, _, _| sigmoid(x)), FLOATS, Repeat(8);
    Tanh: real(1, |x, _, _| libm::tanhf(x)), FLOATS, Repeat(10);
    Silu: real(1, |x, _, _| x * sigmoid(x)), FLOATS, Repeat(8);
    Swish: real(2, |x, beta, _| x * sigmoid(beta * x)), FLOATS, Repeat(8);
    Gelu: real(1, |x, _, _| x * sigmoid(1.595_769 * (x + 0.044_715 * x * x * x))), FLOATS, Repeat(16);
    FasterGelu: real(1, |x, _, _| x * sigmoid(1.702 * x)), FLOATS, Repeat(12);
    Erf: real(1, |x, _, _| erff(x)), FLOATS, Repeat(24);
    Power: map(2, |x, y, _| libm::powf(x, y), |x, y, _| x.wrapping_pow(y as u32)),
        all(F | I32, BF | B8 | B16 | B32), Repeat(32);
    Fmod: real(2, |x, y, _| libm::fmodf(x, y)), FLOATS, Repeat(12);
    Log: real(1, |x, _, _| logf(x)), FLOATS, SLOW;
    Log2: real(1, |x, _, _| libm::log2f(x)), FLOATS, Repeat(4);
    Log10: real(1, |x, _, _| libm::log10f(x)), FLOATS, Repeat(4);
    Sin: real(1, |x, _, _| libm::sinf(x)), FLOATS, Repeat(32);
    Cos: real(1, |x, _, _| libm::cosf(x)), FLOATS, Repeat(32);
    Tan: real(1, |x, _, _| libm::tanf(x)), FLOATS, Repeat(40);
    Asin: real(1, |x, _, _| libm::asinf(x)), FLOATS, Repeat(40);
    Acos: real(1, |x, _, _| libm::acosf(x)), FLOATS, Repeat(40);
    Atan: real(1, |x, _, _| libm::atanf(x)), FLOATS, Repeat(40);
    Sinh: real(1, |x, _, _| libm::sinhf(x)), FLOATS, Repeat(10);
    Cosh: real(1, |x, _, _| libm::coshf(x)), FLOATS, Repeat(10);
    Asinh: real(1, |x, _, _| libm::asinhf(x)), FLOATS, Repeat(16);
    Acosh: real(1, |x, _, _| libm::acoshf(x)), FLOATS, Repeat(10);
    Atanh: real(1, |x, _, _| libm::atanhf(x)), FLOATS, Repeat(10);
    Ceil: real(1, |x, _, _| libm::ceilf(x)), FLOATS, Repeat(2);
    Floor: real(1, |x, _, _| libm::floorf(x)), FLOATS, Repeat(2);
    /// Ties go to even.
    Round: real(1, |x, _, _| libm::rintf(x)), FLOATS, Repeat(2);
    Rint: real(1, |x, _, _| libm::rintf(x)), all(NONE, F), Repeat(2);
    Trunc: real(1, |x, _, _| libm::truncf(x)), FLOATS, Repeat(2);
    Frac: real(1, |x, _, _| x - libm::truncf(x)), FLOATS, Repeat(4);
    Sign: map(1, |x, _, _| f32::from(i8::from(x > 0.0) - i8::from(x < 0.0)), |x, _, _| x.signum()),
        all(F, I64), Repeat(6);
    ClampMax: MIN, FLOATS, Repeat(3);
    ClampMin: MAX, FLOATS, Repeat(3);
    Xor: Bitwise { sources: 2, byte: |a, b| a ^ b }, all(B16, NONE), Repeat(6);
}
