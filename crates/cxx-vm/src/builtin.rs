//! Library functions that need nothing but the thread's own memory.

use crate::{Memory, Scalar, Taint, Trap, Value, format::format, parse::leading_real};

/// Declares an enum of the library's functions that have no body, with the name that each has there.
macro_rules! named_functions {
    ($(#[$doc:meta])* $name:ident { $($variant:ident $text:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $name { $($variant),* }

        impl $name {
            pub fn named(name: &str) -> Option<Self> {
                match name {
                    $($text => Some(Self::$variant),)*
                    _ => None,
                }
            }

            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $text,)*
                }
            }
        }
    };
}

named_functions! {
    /// A function that works alike in a kernel, on the host and in a constant.
    Builtin {
        Malloc "malloc", Free "free", Memmove "memmove", Memset "memset", Memcmp "memcmp", Strlen "strlen",
        Strcmp "strcmp", Snprintf "snprintf", ParseReal "__parse_real",
        Fail "__fail", Refuse "__refuse", CheckIndex "__check_index",
        Trusted "__trusted", BytesFrom "__bytes_from", SecondResult "__second_result",
        Sqrt "__sqrt", Cbrt "__cbrt", Exp "__exp", Exp2 "__exp2", Expm1 "__expm1", Log "__log", Log2 "__log2",
        Log10 "__log10", Log1p "__log1p", Sin "__sin", Cos "__cos", Tan "__tan", Asin "__asin", Acos "__acos",
        Atan "__atan", Sinh "__sinh", Cosh "__cosh", Tanh "__tanh", Asinh "__asinh", Acosh "__acosh", Atanh "__atanh",
        Erf "__erf", Erfc "__erfc", Floor "__floor", Ceil "__ceil", Round "__round", Trunc "__trunc", Rint "__rint",
        Fabs "__fabs", Pow "__pow", Fmod "__fmod", Atan2 "__atan2", Fmax "__fmax", Fmin "__fmin",
        Lgamma "__lgamma", Tgamma "__tgamma", Hypot "__hypot", Remainder "__remainder", Copysign "__copysign",
        Ldexp "__ldexp", Ilogb "__ilogb",
    }
}

impl Builtin {
    /// Whether it may run while compiling without anyone noticing.
    pub fn is_pure(self) -> bool {
        self as u8 >= Self::Sqrt as u8
    }

    /// The result, and how many bytes it went through.
    pub fn apply(self, arguments: &[Value], memory: &mut Memory) -> Result<(Value, u64), Trap> {
        let [a, b, c] = core::array::from_fn(|n| arguments.get(n).map_or(0, |value| value.bits));
        let order = |a: &[u8], b: &[u8]| (difference(a, b) as u64, a.len() as u64);
        let (bits, bytes) = match self {
            Self::Malloc => (memory.allocate(a)?, a),
            Self::Free => memory.free(a).map(|()| (0, 0))?,
            Self::Memmove => memory.copy(a, b, c).map(|()| (a, c))?,
            Self::Memset => memory.fill(a, c, b as u8, Taint::CLEAN).map(|()| (a, c))?,
            Self::Memcmp => order(memory.read(a, c)?, memory.read(b, c)?),
            Self::Strcmp => order(memory.c_string(a)?, memory.c_string(b)?),
            Self::Strlen => memory.c_string(a).map(|text| (text.len() as u64, text.len() as u64))?,
            Self::Snprintf => {
                let mut text = format(memory, &arguments[2..])?;
                let len = text.len() as u64;
                if b > 0 {
                    text.truncate(len.min(b - 1) as usize);
                    text.push(0);
                    memory.write(a, &text)?;
                }
                (len, 32 * len)
            }
            Self::ParseReal => {
                let scalar = if c == 4 { Scalar::F32 } else { Scalar::F64 };
                let text = memory.c_string(a)?;
                let (bytes, (value, len)) = (text.len() as u64, leading_real(text, scalar)?);
                memory.store(b, Scalar::U64, (len as u64).into())?;
                (value.to_bits(), bytes + 32 * len as u64)
            }
            Self::Fail => return Err(Trap::Assertion(memory.text(a)?)),
            Self::Refuse => return Err(Trap::Refused(memory.text(a)?)),
            Self::CheckIndex => (check_index(a, b)?, 0),
            Self::Trusted => (a, 0),
            // Only a thread knows it, so it is an instruction of its own.
            Self::SecondResult => return Err(Trap::Unreachable),
            Self::BytesFrom => (memory.bytes_from(a)?, 0),
            _ => (Scalar::F64.nearest(self.maths(f64::from_bits(a), f64::from_bits(b))), 0),
        };
        let taints = arguments.iter().map(|value| value.taint).filter(|_| self.is_pure());
        Ok((Value { bits, taint: taints.max().unwrap_or_default() }, bytes))
    }

    pub(crate) fn maths(self, x: f64, y: f64) -> f64 {
        match self {
            Self::Sqrt => libm::sqrt(x),
            Self::Cbrt => libm::cbrt(x),
            Self::Exp => libm::exp(x),
            Self::Exp2 => libm::exp2(x),
            Self::Expm1 => libm::expm1(x),
            Self::Log => libm::log(x),
            Self::Log2 => libm::log2(x),
            Self::Log10 => libm::log10(x),
            Self::Log1p => libm::log1p(x),
            Self::Sin => libm::sin(x),
            Self::Cos => libm::cos(x),
            Self::Tan => libm::tan(x),
            Self::Asin => libm::asin(x),
            Self::Acos => libm::acos(x),
            Self::Atan => libm::atan(x),
            Self::Sinh => libm::sinh(x),
            Self::Cosh => libm::cosh(x),
            Self::Tanh => libm::tanh(x),
            Self::Asinh => libm::asinh(x),
            Self::Acosh => libm::acosh(x),
            Self::Atanh => libm::atanh(x),
            Self::Erf => libm::erf(x),
            Self::Erfc => libm::erfc(x),
            Self::Floor => libm::floor(x),
            Self::Ceil => libm::ceil(x),
            Self::Round => libm::round(x),
            Self::Trunc => libm::trunc(x),
            Self::Rint => libm::rint(x),
            Self::Pow => libm::pow(x, y),
            Self::Fmod => libm::fmod(x, y),
            Self::Atan2 => libm::atan2(x, y),
            Self::Fmax => libm::fmax(x, y),
            Self::Fmin => libm::fmin(x, y),
            Self::Lgamma => libm::lgamma(x),
            Self::Tgamma => libm::tgamma(x),
            Self::Hypot => libm::hypot(x, y),
            Self::Remainder => libm::remainder(x, y),
            Self::Copysign => libm::copysign(x, y),
            Self::Ldexp => libm::ldexp(x, y as i32),
            Self::Ilogb => libm::ilogb(x).into(),
            _ => libm::fabs(x),
        }
    }
}

fn check_index(index: u64, bound: u64) -> Result<u64, Trap> {
    if index < bound { Ok(index) } else { Err(Trap::Index { index: index as i64, bound }) }
}

/// Between the first bytes that differ, as glibc's `memcmp` and `strcmp` give it. Past its end a text has a zero.
fn difference(a: &[u8], b: &[u8]) -> i64 {
    let same = a.iter().zip(b).take_while(|(a, b)| a == b).count();
    let next = |bytes: &[u8]| bytes.get(same).map_or(0, |byte| i64::from(*byte));
    next(a) - next(b)
}
