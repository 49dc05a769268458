//! Every vector instruction: its operands, its types on each architecture, its cost and what it does to a lane.

use libm::{erff, expf, logf, sqrtf};

use super::number::{larger, smaller};
use crate::{Arch, DType};

/// A lane of the two sources and of the destination.
type Lane<T> = fn(T, T, T) -> T;

#[derive(Clone, Copy)]
pub(super) enum Kind {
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
pub(super) enum Fold {
    Sum,
    Mean,
    Max,
    Min,
}

/// The lanes that one result of a reduction comes from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Scope {
    All,
    Repeat,
    Block,
    Pair,
    Row,
}

#[derive(Clone, Copy)]
pub(super) enum Cost {
    /// Cycles for each repeat of 256 bytes. For a library function it is a rough count of its instructions.
    Repeat(u8),
    /// Elements in each cycle, whatever their size.
    Rate(u8),
    /// Cycles for each repeat of halves; a repeat of floats takes one.
    Halves(u8),
}

#[derive(Clone, Copy)]
pub(super) struct Row {
    pub kind: Kind,
    /// Sets of types: on the 310P and the first 910, on A2 and A3, on the 310B, and on the 950.
    types: [u16; 4],
    pub cost: Cost,
}

impl Row {
    pub fn takes(&self, arch: Arch, dtype: DType) -> bool {
        let column = match arch {
            Arch::Dav1001 | Arch::Dav2002 => 0,
            Arch::Dav2201 => 1,
            Arch::Dav3002 => 2,
            Arch::Dav3510 => 3,
        };
        self.types[column] & one(dtype) != 0
    }
}

const fn one(dtype: DType) -> u16 {
    1 << dtype as u16
}

const F: u16 = one(DType::Float) | one(DType::Half);
const BF: u16 = one(DType::BFloat16);
const I8: u16 = one(DType::Int8);
const I16: u16 = one(DType::Int16);
const I32: u16 = one(DType::Int32);
const I64: u16 = one(DType::Int64);
const U: u16 = one(DType::UInt16) | one(DType::UInt32);
const B8: u16 = I8 | one(DType::UInt8);
const B16: u16 = I16 | one(DType::UInt16);
const B32: u16 = I32 | one(DType::UInt32);
const B64: u16 = I64 | one(DType::UInt64);
const BASE: u16 = F | I16 | I32;
const INTEGERS: u16 = B8 | B16 | B32 | B64;
const NUMBERS: u16 = F | BF | INTEGERS;

/// The same types on every chip, and `more` on the 950.
const fn all(types: u16, more: u16) -> [u16; 4] {
    [types, types, types, types | more]
}

const FLOATS: [u16; 4] = all(F, 0);
const EXTREMES: [u16; 4] = all(F, B16 | B32 | B64);
const FAST: Cost = Cost::Repeat(1);
const SLOW: Cost = Cost::Rate(32);
const TREE: Cost = Cost::Repeat(7);

const fn map(sources: usize, float: Lane<f32>, integer: Lane<i128>) -> Kind {
    Kind::Map { sources, reads_dst: false, float, integer }
}

const fn real(sources: usize, float: Lane<f32>) -> Kind {
    map(sources, float, |_, _, _| 0)
}

const fn whole(integer: Lane<i128>) -> Kind {
    map(2, |_, _, _| 0.0, integer)
}

const fn onto(float: Lane<f32>, integer: Lane<i128>) -> Kind {
    Kind::Map { sources: 2, reads_dst: true, float, integer }
}

const ADD: Kind = map(2, |a, b, _| a + b, |a, b, _| a + b);
const SUB: Kind = map(2, |a, b, _| a - b, |a, b, _| a - b);
const MUL: Kind = map(2, |a, b, _| a * b, |a, b, _| a.wrapping_mul(b));
const DIV: Kind = map(2, |a, b, _| a / b, |a, b, _| a.checked_div(b).unwrap_or(-1));
const MAX: Kind = map(2, |a, b, _| larger(a, b), |a, b, _| a.max(b));
const MIN: Kind = map(2, |a, b, _| smaller(a, b), |a, b, _| a.min(b));
const MUL_ADD: Kind = onto(|a, b, dst| a * b + dst, |a, b, dst| a.wrapping_mul(b).wrapping_add(dst));
const AND: Kind = Kind::Bitwise { sources: 2, byte: |a, b| a & b };
const OR: Kind = Kind::Bitwise { sources: 2, byte: |a, b| a | b };

fn sigmoid(x: f32) -> f32 {
    1.0 / (1.0 + expf(-x))
}

macro_rules! instructions {
    ($($(#[$doc:meta])* $op:ident: $kind:expr, $types:expr, $cost:expr;)*) => {
        /// A vector instruction, by its name in Ascend C. Unless it says otherwise it takes one or two sources in the
        /// order of its arguments, tensors or scalars, and a count or repeats.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Op {
            $($(#[$doc])* $op,)*
        }

        impl Op {
            pub const ALL: &[Self] = &[$(Self::$op),*];

            pub fn name(self) -> &'static str {
                concat!($(stringify!($op), " "),*).split(' ').nth(self as usize).unwrap_or_default()
            }

            pub fn named(name: &str) -> Option<Self> {
                match name {
                    $(stringify!($op) => Some(Self::$op),)*
                    _ => None,
                }
            }

            pub(super) fn row(self) -> Row {
                use {Cost::*, Fold::*, Kind::*};
                match self {
                    $(Self::$op => Row { kind: $kind, types: $types, cost: $cost },)*
                }
            }
        }
    };
}

instructions! {
    Add: ADD, all(BASE, NUMBERS), FAST;
    Sub: SUB, all(BASE, NUMBERS), FAST;
    Mul: MUL, all(BASE, BF | U | B64), FAST;
    Div: DIV, all(F, B16 | B32 | B64), SLOW;
    Max: MAX, all(BASE, NUMBERS), FAST;
    Min: MIN, all(BASE, NUMBERS), FAST;
    Adds: ADD, all(BASE, BF | B8 | B64), FAST;
    Subs: SUB, all(0, BASE | BF | B64), FAST;
    Muls: MUL, all(BASE, BF | B64), FAST;
    Divs: DIV, all(0, F | B64), SLOW;
    Maxs: MAX, all(BASE, BF | B8 | B64), FAST;
    Mins: MIN, all(BASE, BF | B8 | B64), FAST;
    Exp: real(1, |x, _, _| expf(x)), FLOATS, SLOW;
    Ln: real(1, |x, _, _| logf(x)), FLOATS, SLOW;
    Sqrt: real(1, |x, _, _| sqrtf(x)), FLOATS, SLOW;
    Rsqrt: real(1, |x, _, _| 1.0 / sqrtf(x)), FLOATS, FAST;
    Reciprocal: map(1, |x, _, _| 1.0 / x, |x, _, _| 1_i128.checked_div(x).unwrap_or(-1)), all(F, B64), FAST;
    Abs: map(1, |x, _, _| x.abs(), |x, _, _| x.abs()), [F, F, F | I16, BASE | I8 | I64], FAST;
    Neg: map(1, |x, _, _| -x, |x, _, _| -x), all(0, BASE | I8 | I64), FAST;
    Relu: map(1, |x, _, _| larger(x, 0.0), |x, _, _| x.max(0)), all(F | I32, I64), FAST;
    LeakyRelu: real(2, |x, slope, _| if x.is_sign_negative() { x * slope } else { x }), FLOATS, FAST;
    Axpy: MUL_ADD, all(F, BF | B64), FAST;
    MulAddDst: MUL_ADD, [F, F, F | B16 | B32, F | B64], Repeat(2);
    FusedMulAdd: onto(|a, b, dst| a * dst + b, |a, b, dst| a.wrapping_mul(dst).wrapping_add(b)), all(F, BF | B64), FAST;
    MulAddRelu: onto(|a, b, dst| larger(a * dst + b, 0.0), |_, _, _| 0), FLOATS, FAST;
    AddRelu: map(2, |a, b, _| larger(a + b, 0.0), |a, b, _| (a + b).max(0)), [F | I16, F | I16, F, F | I16 | B64], FAST;
    SubRelu: map(2, |a, b, _| larger(a - b, 0.0), |a, b, _| (a - b).max(0)), [F | I16, F | I16, F, F | I16 | B64], FAST;
    And: AND, all(B16, INTEGERS), FAST;
    Or: OR, all(B16, INTEGERS), FAST;
    Ands: AND, all(0, B16 | B64), FAST;
    Ors: OR, all(0, B16 | B64), FAST;
    Not: Bitwise { sources: 1, byte: |a, _| !a }, all(B16, F | INTEGERS), FAST;
    ShiftLeft: whole(|x, by, _| x << by.clamp(0, 64)), [0, B16 | B32, B16 | B32, INTEGERS], FAST;
    ShiftRight: whole(|x, by, _| x >> by.clamp(0, 64)), [0, B16 | B32, B16 | B32, INTEGERS], FAST;
    /// Its source is the scalar.
    Duplicate: Move, all(F | BF | B16 | B32, NUMBERS | one(DType::Bool)), FAST;
    Copy: Move, [0, F | BF | B16 | B32, F | BF | B16 | B32, NUMBERS], FAST;
    /// `mode` is the `RoundMode`. Its pairs of types have a table of their own.
    Cast: Kind::Cast, all(NUMBERS | one(DType::Bool), 0), FAST;
    /// Its source is the first value.
    CreateVecIndex: Count, all(BASE, I8 | I64), FAST;
    /// `mode` is the `CMPMODE`.
    Compare: Kind::Compare, [F, F | I32, F, NUMBERS], FAST;
    CompareScalar: Kind::Compare, [F, F | I32, F | B16 | B32, NUMBERS], FAST;
    Compares: Kind::Compare, [F, F | I32, F | B16 | B32, NUMBERS], FAST;
    /// The third source is `selMask`, and `mode` is the `SELMODE`.
    Select: Kind::Select, all(F, NUMBERS), FAST;
    /// The sources are `src`, `srcOffset` and the scalar `srcBaseAddr`.
    Gather: Kind::Gather, [F | B16 | B32, F | BF | B16 | B32, F | B8 | B16 | B32, NUMBERS], Rate(5);
    /// The pattern is the second source if that is a tensor, and otherwise `mode`. The extent is repeats, with
    /// [`Mask::Lanes`](super::Mask::Lanes) if `reduceMode` is set.
    GatherMask: Kind::GatherMask, all(F | BF | B16 | B32, B8), Repeat(2);
    /// The extent is repeats, of which only the destination's strides count.
    Brcb: Kind::Brcb, [F | B16 | B32, F | BF | B16 | B32, F | B16 | B32, NUMBERS], FAST;
    /// Of 16 x 16 elements, whatever the extent.
    Transpose: Kind::Transpose, all(one(DType::Half) | B16, 0), FAST;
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
    /// This and the next three take [`Extent::Rows`](super::Extent::Rows), and give one element for each row. With
    /// `mode` 1 they give one for each column.
    Sum: Reduce(Sum, Scope::Row), all(F, B32 | B64), TREE;
    Mean: Reduce(Mean, Scope::Row), FLOATS, TREE;
    RowMax: Reduce(Max, Scope::Row), all(F, NUMBERS), TREE;
    RowMin: Reduce(Min, Scope::Row), all(F, NUMBERS), TREE;
    /// Of each of its rows. The outputs take a block of each row's sum and maximum; with `mode` 1 those are floats.
    SoftMax: Kind::SoftMax, FLOATS, Repeat(24);
    /// The rows are the destination's. With `mode` 0 the source is one row, and with 1 one column.
    Broadcast: Kind::Broadcast, all(F | B8, NUMBERS), Repeat(2);
    Sigmoid: real(1, |x, _, _| sigmoid(x)), FLOATS, Repeat(8);
    Tanh: real(1, |x, _, _| libm::tanhf(x)), FLOATS, Repeat(10);
    Silu: real(1, |x, _, _| x * sigmoid(x)), FLOATS, Repeat(8);
    Swish: real(2, |x, beta, _| x * sigmoid(beta * x)), FLOATS, Repeat(8);
    Gelu: real(1, |x, _, _| x * sigmoid(1.595_769 * (x + 0.044_715 * x * x * x))), FLOATS, Repeat(16);
    FasterGelu: real(1, |x, _, _| x * sigmoid(1.702 * x)), FLOATS, Repeat(12);
    Erf: real(1, |x, _, _| erff(x)), FLOATS, Repeat(24);
    Power: map(2, |x, y, _| libm::powf(x, y), |x, y, _| x.wrapping_pow(y as u32)), all(F | I32, BF | B8 | B16 | B32), Repeat(32);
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
    Rint: real(1, |x, _, _| libm::rintf(x)), all(0, F), Repeat(2);
    Trunc: real(1, |x, _, _| libm::truncf(x)), FLOATS, Repeat(2);
    Frac: real(1, |x, _, _| x - libm::truncf(x)), FLOATS, Repeat(4);
    Sign: map(1, |x, _, _| f32::from(i8::from(x > 0.0) - i8::from(x < 0.0)), |x, _, _| x.signum()), all(F, I64), Repeat(6);
    ClampMax: MIN, FLOATS, Repeat(3);
    ClampMin: MAX, FLOATS, Repeat(3);
    Xor: Bitwise { sources: 2, byte: |a, b| a ^ b }, all(B16, 0), Repeat(6);
}
