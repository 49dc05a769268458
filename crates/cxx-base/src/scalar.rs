//! C++'s arithmetic types, exactly. A value is 64 bits: an integer is extended by its own sign, and a float is its
//! own bit pattern.

use half::{bf16, f16};

/// In the order of rank.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Scalar {
    Bool,
    /// Signed, and a type of its own beside `int8_t`.
    Char,
    I8,
    U8,
    I16,
    U16,
    I32,
    U32,
    I64,
    U64,
    F16,
    Bf16,
    F32,
    F64,
}

use Scalar::*;

impl Scalar {
    pub const ALL: [Self; 14] = [Bool, Char, I8, U8, I16, U16, I32, U32, I64, U64, F16, Bf16, F32, F64];

    #[inline(always)]
    pub fn size(self) -> usize {
        match self {
            Bool | Char | I8 | U8 => 1,
            I16 | U16 | F16 | Bf16 => 2,
            I32 | U32 | F32 => 4,
            I64 | U64 | F64 => 8,
        }
    }

    #[inline]
    pub fn is_float(self) -> bool {
        self >= F16
    }

    #[inline]
    pub fn is_signed(self) -> bool {
        matches!(self, Char | I8 | I16 | I32 | I64)
    }

    pub fn promoted(self) -> Self {
        self.max(I32)
    }

    /// The usual arithmetic conversions.
    pub fn common(self, other: Self) -> Self {
        self.max(other).promoted()
    }

    /// The value that the low bits of `bits` are in this type.
    #[inline(always)]
    pub fn wrap(self, bits: u64) -> u64 {
        match self {
            Bool => u64::from(bits as u8 != 0),
            Char | I8 => bits as i8 as u64,
            U8 => bits as u8 as u64,
            I16 => bits as i16 as u64,
            U16 | F16 | Bf16 => bits as u16 as u64,
            I32 => bits as i32 as u64,
            U32 | F32 => bits as u32 as u64,
            I64 | U64 | F64 => bits,
        }
    }

    #[inline]
    pub fn to_f64(self, bits: u64) -> f64 {
        match self {
            F16 => f16::from_bits(bits as u16).to_f32_const().into(),
            Bf16 => bf16::from_bits(bits as u16).to_f32_const().into(),
            F32 => f32::from_bits(bits as u32).into(),
            F64 => f64::from_bits(bits),
            U64 => bits as f64,
            _ => bits as i64 as f64,
        }
    }

    /// Floats round to nearest even and have one NaN. Integers round towards zero, and those of 32 bits or more
    /// saturate where C++ leaves the result open.
    #[inline]
    pub fn nearest(self, value: f64) -> u64 {
        let value = if value.is_nan() { f64::NAN } else { value };
        match self {
            Bool => (value != 0.0).into(),
            F16 => f16::from_f32_const(round_to_odd(value)).to_bits().into(),
            Bf16 => bf16::from_f32_const(round_to_odd(value)).to_bits().into(),
            F32 => (value as f32).to_bits().into(),
            F64 => value.to_bits(),
            U64 if value >= 0.0 => value as u64,
            U32 if value >= 0.0 => (value as u32).into(),
            I64 | U64 => value as i64 as u64,
            _ => self.wrap(value as i32 as u64),
        }
    }

    #[inline]
    pub fn convert(self, to: Self, bits: u64) -> u64 {
        match (self, to) {
            (I64, F32) => (bits as i64 as f32).to_bits().into(),
            (U64, F32) => (bits as f32).to_bits().into(),
            _ if self.is_float() || to.is_float() => to.nearest(self.to_f64(bits)),
            (_, Bool) => (bits != 0).into(),
            _ => to.wrap(bits),
        }
    }

    pub fn negate(self, bits: u64) -> u64 {
        if self.is_float() { bits ^ (1 << (8 * self.size() - 1)) } else { self.wrap(bits.wrapping_neg()) }
    }
}

/// Narrows so that rounding the result again gives what rounding `value` once would.
fn round_to_odd(value: f64) -> f32 {
    let near = value as f32;
    if f64::from(near) == value || !near.is_finite() {
        return near;
    }
    let towards_zero = near.to_bits() - u32::from(f64::from(near).abs() > value.abs());
    f32::from_bits(towards_zero | 1)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Binary {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    And,
    Or,
    Xor,
    ShiftLeft,
    ShiftRight,
    Equal,
    NotEqual,
    Less,
    LessEqual,
    Greater,
    GreaterEqual,
}

impl Binary {
    pub fn compares(self) -> bool {
        self >= Self::Equal
    }

    pub fn needs_integers(self) -> bool {
        (Self::Remainder..=Self::ShiftRight).contains(&self)
    }

    /// `None` for an integer division by zero. Signed overflow wraps, and a shift takes its count modulo the width.
    #[inline(always)]
    pub fn apply(self, scalar: Scalar, a: u64, b: u64) -> Option<u64> {
        if scalar.is_float() {
            Some(self.apply_to_floats(scalar, a, b))
        } else {
            self.apply_to_integers(scalar, a, b)
        }
    }

    #[inline(always)]
    pub fn apply_to_integers(self, scalar: Scalar, a: u64, b: u64) -> Option<u64> {
        // Narrower integers are extended, so only the widest unsigned type needs unsigned operations.
        let (is_wide, x, y) = (scalar == U64, a as i64, b as i64);
        let count = || b as u32 & (8 * scalar.size() as u32 - 1);
        let bits = match self {
            Self::Add => a.wrapping_add(b),
            Self::Subtract => a.wrapping_sub(b),
            Self::Multiply => a.wrapping_mul(b),
            Self::Divide | Self::Remainder if b == 0 => return None,
            Self::Divide => {
                if is_wide {
                    a / b
                } else {
                    x.wrapping_div(y) as u64
                }
            }
            Self::Remainder => {
                if is_wide {
                    a % b
                } else {
                    x.wrapping_rem(y) as u64
                }
            }
            Self::And => a & b,
            Self::Or => a | b,
            Self::Xor => a ^ b,
            Self::ShiftLeft => a << count(),
            Self::ShiftRight => {
                if is_wide {
                    a >> count()
                } else {
                    (x >> count()) as u64
                }
            }
            _ => return Some(self.holds(Some(if is_wide { a.cmp(&b) } else { x.cmp(&y) }))),
        };
        Some(scalar.wrap(bits))
    }

    /// Whether C++ leaves the result undefined because it does not fit ([expr]/4, [expr.shift]/1).
    pub fn overflows(self, scalar: Scalar, a: u64, b: u64) -> bool {
        let [x, y] = [a, b].map(|bits| i128::from(bits as i64));
        let exact = match self {
            _ if scalar.is_float() => return false,
            Self::ShiftLeft | Self::ShiftRight => return b >= 8 * scalar.size() as u64,
            Self::Add => x + y,
            Self::Subtract => x - y,
            Self::Multiply => x * y,
            Self::Divide if y != 0 => x / y,
            _ => return false,
        };
        scalar.is_signed() && exact != i128::from(scalar.wrap(exact as u64) as i64)
    }

    /// A double has more than twice the digits of any narrower float, so rounding twice is harmless here.
    pub fn apply_to_floats(self, scalar: Scalar, a: u64, b: u64) -> u64 {
        let a = scalar.to_f64(a);
        let b = scalar.to_f64(b);
        scalar.nearest(match self {
            Self::Add => a + b,
            Self::Subtract => a - b,
            Self::Multiply => a * b,
            Self::Divide => a / b,
            _ => return self.holds(a.partial_cmp(&b)),
        })
    }

    #[inline]
    fn holds(self, order: Option<core::cmp::Ordering>) -> u64 {
        u64::from(order.map_or(self == Self::NotEqual, |order| match self {
            Self::Equal => order.is_eq(),
            Self::NotEqual => order.is_ne(),
            Self::Less => order.is_lt(),
            Self::LessEqual => order.is_le(),
            Self::Greater => order.is_gt(),
            _ => order.is_ge(),
        }))
    }
}
