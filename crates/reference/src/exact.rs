//! The instructions' functions in `f64`, and the number formats that the chip rounds their results to.
//!
//! A wrong element is computed again with these, to tell lost precision from a wrong formula.

use ascend_device::DType;
use ascend_device::isa::{Op, RoundMode};

/// What a function does to the errors of its operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    /// It gives its operand, perhaps in another type.
    Conversion,
    /// Of its two operands, or their difference.
    Sum,
    /// A product and a third operand.
    ProductSum,
    Product,
    Quotient,
    /// The larger or the smaller.
    Extreme,
    /// It jumps from one value to another.
    Step,
    Other,
}

#[derive(Clone, Copy, Debug)]
pub struct Function {
    pub family: Family,
    /// Operands that it lacks are 0.
    pub apply: fn(f64, f64, f64) -> f64,
}

const fn function(family: Family, apply: fn(f64, f64, f64) -> f64) -> Function {
    Function { family, apply }
}

const fn other(apply: fn(f64, f64, f64) -> f64) -> Function {
    function(Family::Other, apply)
}

const fn step(apply: fn(f64, f64, f64) -> f64) -> Function {
    function(Family::Step, apply)
}

/// NaN if either is.
pub fn larger(a: f64, b: f64) -> f64 {
    if a.is_nan() || a >= b { a } else { b }
}

pub fn smaller(a: f64, b: f64) -> f64 {
    -larger(-a, -b)
}

fn sigmoid(x: f64) -> f64 {
    1.0 / (1.0 + libm::exp(-x))
}

/// The tanh form, with the library's coefficients.
fn gelu(x: f64) -> f64 {
    x * sigmoid(1.595_769_121_605_730_8 * (x + 0.044_715 * x * x * x))
}

#[expect(clippy::approx_constant, reason = "the library's own coefficient")]
fn faster_gelu_v2(x: f64) -> f64 {
    let clipped = (0.7071 * x).abs().min(1.769) - 1.769;
    x * (1_f64.copysign(x + 1e-12) * (0.5 - 0.1444 * clipped * clipped) + 0.5)
}

impl Function {
    pub const SAME: Self = function(Family::Conversion, |x, _, _| x);
    pub const ADD: Self = function(Family::Sum, |a, b, _| a + b);
    pub const SUBTRACT: Self = function(Family::Sum, |a, b, _| a - b);
    pub const MULTIPLY: Self = function(Family::Product, |a, b, _| a * b);
    pub const DIVIDE: Self = function(Family::Quotient, |a, b, _| a / b);
    pub const MAX: Self = function(Family::Extreme, |a, b, _| larger(a, b));
    pub const EXP: Self = other(|x, _, _| libm::exp(x));
    pub const LOG10: Self = other(|x, _, _| libm::log10(x));
    pub const RSQRT: Self = other(|x, _, _| 1.0 / libm::sqrt(x));

    /// That of an element-wise instruction on sources of `dtype`, if it is known.
    pub fn of(op: Op, dtype: DType) -> Option<Self> {
        use Op::*;
        Some(match op {
            Duplicate | Copy | Cast => Self::SAME,
            Add | Adds => Self::ADD,
            Sub | Subs => Self::SUBTRACT,
            Mul | Muls | MulCast => Self::MULTIPLY,
            Div | Divs if dtype.is_integer() => step(|a, b, _| libm::trunc(a / b)),
            Reciprocal | Power if dtype.is_integer() => return None,
            Div | Divs => Self::DIVIDE,
            Max | Maxs | ClampMin => Self::MAX,
            Min | Mins | ClampMax => function(Family::Extreme, |a, b, _| smaller(a, b)),
            Clamp => other(|x, low, high| smaller(larger(x, low), high)),
            Axpy | LibraryAxpy | MulAddDst | Fma => function(Family::ProductSum, |a, b, c| a * b + c),
            FusedMulAdd => function(Family::ProductSum, |a, b, dst| a * dst + b),
            MulAddRelu => function(Family::ProductSum, |a, b, dst| larger(a * dst + b, 0.0)),
            AddRelu | AddReluCast => function(Family::Sum, |a, b, _| larger(a + b, 0.0)),
            SubRelu | SubReluCast => function(Family::Sum, |a, b, _| larger(a - b, 0.0)),
            AbsSub => function(Family::Sum, |a, b, _| (a - b).abs()),
            Exp | TaylorExp => Self::EXP,
            Ln | Log => other(|x, _, _| libm::log(x)),
            Log2 => other(|x, _, _| libm::log2(x)),
            Log10 => Self::LOG10,
            Sqrt => other(|x, _, _| libm::sqrt(x)),
            Rsqrt => Self::RSQRT,
            Reciprocal => other(|x, _, _| 1.0 / x),
            Abs => other(|x, _, _| x.abs()),
            Neg => other(|x, _, _| -x),
            Relu => other(|x, _, _| larger(x, 0.0)),
            LeakyRelu | Prelu => other(|x, slope, _| if x < 0.0 { x * slope } else { x }),
            Hypot => other(|a, b, _| libm::hypot(a, b)),
            Sigmoid => other(|x, _, _| sigmoid(x)),
            Tanh => other(|x, _, _| libm::tanh(x)),
            Silu => other(|x, _, _| x * sigmoid(x)),
            Swish => other(|x, beta, _| x * sigmoid(beta * x)),
            Gelu => other(|x, _, _| gelu(x)),
            FasterGelu => other(|x, _, _| x * sigmoid(1.702 * x)),
            FasterGeluV2 => other(|x, _, _| faster_gelu_v2(x)),
            GeGLU => other(|a, b, _| a * gelu(b)),
            SwiGLU => other(|a, b, beta| a * b * sigmoid(beta * b)),
            ReGlu => other(|a, b, _| a * larger(b, 0.0)),
            Erf => other(|x, _, _| libm::erf(x)),
            Erfc => other(|x, _, _| libm::erfc(x)),
            Lgamma => other(|x, _, _| libm::lgamma(x)),
            Power => other(|x, y, _| libm::pow(x, y)),
            Fmod => other(|x, y, _| libm::fmod(x, y)),
            Sin => other(|x, _, _| libm::sin(x)),
            Cos => other(|x, _, _| libm::cos(x)),
            Tan => other(|x, _, _| libm::tan(x)),
            Asin => other(|x, _, _| libm::asin(x)),
            Acos => other(|x, _, _| libm::acos(x)),
            Atan => other(|x, _, _| libm::atan(x)),
            Sinh => other(|x, _, _| libm::sinh(x)),
            Cosh => other(|x, _, _| libm::cosh(x)),
            Asinh => other(|x, _, _| libm::asinh(x)),
            Acosh => other(|x, _, _| libm::acosh(x)),
            Atanh => other(|x, _, _| libm::atanh(x)),
            Frac => other(|x, _, _| x - libm::trunc(x)),
            Ceil => step(|x, _, _| libm::ceil(x)),
            Floor => step(|x, _, _| libm::floor(x)),
            Round | Rint => step(|x, _, _| libm::rint(x)),
            Trunc => step(|x, _, _| libm::trunc(x)),
            Sign => step(|x, _, _| f64::from(i8::from(x > 0.0) - i8::from(x < 0.0))),
            ShiftLeft => other(|x, by, _| libm::ldexp(x, by.clamp(0.0, 64.0) as i32)),
            ShiftRight => step(|x, by, _| libm::floor(libm::ldexp(x, -(by.clamp(0.0, 64.0) as i32)))),
            _ => return None,
        })
    }

    /// That of an operator of scalar code, or of a function of the C library, with its number of operands.
    pub fn of_scalar(operation: &str) -> Option<(Self, usize)> {
        let (op, operands) = match operation {
            "+" => (Op::Add, 2),
            "-" => (Op::Sub, 2),
            "*" => (Op::Mul, 2),
            "/" => (Op::Div, 2),
            "fmax" => (Op::Max, 2),
            "fmin" => (Op::Min, 2),
            "pow" => (Op::Power, 2),
            "fmod" => (Op::Fmod, 2),
            "convert" => (Op::Cast, 1),
            "neg" => (Op::Neg, 1),
            "fabs" => (Op::Abs, 1),
            "sqrt" => (Op::Sqrt, 1),
            "exp" => (Op::Exp, 1),
            "log" => (Op::Ln, 1),
            "log2" => (Op::Log2, 1),
            "log10" => (Op::Log10, 1),
            "sin" => (Op::Sin, 1),
            "cos" => (Op::Cos, 1),
            "tanh" => (Op::Tanh, 1),
            "erf" => (Op::Erf, 1),
            "floor" => (Op::Floor, 1),
            "ceil" => (Op::Ceil, 1),
            "trunc" => (Op::Trunc, 1),
            "rint" => (Op::Rint, 1),
            "round" => return Some((step(|x, _, _| libm::round(x)), 1)),
            _ => return None,
        };
        Some((Self::of(op, DType::Float)?, operands))
    }
}

pub fn to_whole(value: f64, mode: RoundMode) -> f64 {
    match mode {
        RoundMode::Floor => libm::floor(value),
        RoundMode::Ceil => libm::ceil(value),
        RoundMode::Round => libm::round(value),
        RoundMode::Trunc => libm::trunc(value),
        RoundMode::Odd if libm::trunc(value) != value => {
            (2.0 * libm::floor(value.abs() / 2.0) + 1.0).copysign(value)
        }
        _ => libm::rint(value),
    }
}

/// The numbers that a type has.
#[derive(Clone, Copy, Debug)]
pub struct Format {
    pub dtype: DType,
    /// The significant bits of a float; all the bits of an integer.
    pub bits: u32,
    pub least: f64,
    pub largest: f64,
    /// Below this a float has fewer bits. It is 1 for an integer.
    pub least_normal: f64,
}

impl Format {
    pub fn of(dtype: DType) -> Self {
        let (bits, largest, least_normal) = match dtype {
            DType::Half => (11, half::f16::MAX.to_f64(), half::f16::MIN_POSITIVE.to_f64()),
            DType::BFloat16 => (8, half::bf16::MAX.to_f64(), f32::MIN_POSITIVE.into()),
            DType::Float => (24, f32::MAX.into(), f32::MIN_POSITIVE.into()),
            _ => {
                let bits = 8 * dtype.size() as u32;
                let past = libm::ldexp(1.0, (bits - u32::from(dtype.is_signed())) as i32);
                let least = if dtype.is_signed() { -past } else { 0.0 };
                return Self { dtype, bits, least, largest: past - 1.0, least_normal: 1.0 };
            }
        };
        Self { dtype, bits, least: -largest, largest, least_normal }
    }

    /// The distance between its numbers at `value`.
    pub fn step(&self, value: f64) -> f64 {
        if self.dtype.is_integer() {
            return 1.0;
        }
        let (_, exponent) = libm::frexp(value.abs().clamp(self.least_normal, self.largest));
        libm::ldexp(1.0, exponent - self.bits as i32)
    }

    /// A float overflows to infinity. An integer saturates, and NaN becomes 0.
    pub fn round(&self, value: f64, mode: RoundMode) -> f64 {
        if self.dtype.is_integer() {
            return if value.is_nan() { 0.0 } else { to_whole(value, mode).clamp(self.least, self.largest) };
        }
        let step = self.step(value);
        let rounded = if value.is_finite() { to_whole(value / step, mode) * step } else { value };
        if rounded.abs() > self.largest { f64::INFINITY.copysign(value) } else { rounded }
    }

    /// What integer arithmetic keeps of a whole number.
    pub fn wrap(&self, value: f64) -> f64 {
        let modulus = libm::ldexp(1.0, self.bits as i32);
        value - modulus * libm::floor((value - self.least) / modulus)
    }
}
