//! `Cast`: which pairs of types each chip has, and how each mode rounds.

use alloc::vec::Vec;

use strum::VariantArray;

use super::VectorCall;
use super::generation::Casts;
use super::mode::RoundMode;
use super::unit::Unit;
use crate::dtype::DType;
use crate::fault::{Fault, VectorFault};
use crate::math::{floats, from_floats, from_floats_ties_away, from_integers, integers, larger};
use crate::opcode::Op;

/// Sets of `RoundMode`s.
const NONE: u8 = 1;
const RINT: u8 = 1 << 1;
const ROUNDING: u8 = 0b11_1110;
const ODD: u8 = 1 << 6;

/// The modes in which a unit casts `from` to `to`. Where the 950's library takes more than its documents, it counts.
pub(super) fn modes(casts: Casts, from: DType, to: DType) -> u8 {
    use DType::{BFloat16, Float, Half, Int8, Int16, Int32, Int64, UInt8, UInt16, UInt32};
    let is_oldest = matches!(casts, Casts::Fewest | Casts::Few);
    match (from, to) {
        // The page of the first 910 has `int16_t` to `half`, but its header refuses that too.
        (Int16, _) | (_, Int16) | (Int32, Half) if casts == Casts::Fewest => 0,
        (Int8 | UInt8, Half) | (Half, Float) | (Int32, Int16) => NONE,
        (Half | Float, Int32) => ROUNDING,
        (Int32, Half) => NONE | ROUNDING | ODD,
        (Float, Half) if is_oldest => NONE | ODD,
        (Int16, Half) | (Int32, Float) if is_oldest => NONE,
        (Half, Int16) if is_oldest => RINT,
        (Half, Int8 | UInt8) if is_oldest => NONE | (ROUNDING & !RINT),
        _ if is_oldest => 0,
        (Int16 | BFloat16, Float) | (Int32, Int64) | (Int64, Int32) => NONE,
        (Half, Int16) | (BFloat16, Int32) | (Float, BFloat16 | Int16 | Int64 | Float) | (Int64, Float) => {
            ROUNDING
        }
        (Int16, Half) | (Half, Int8 | UInt8) | (Int32, Float) => NONE | ROUNDING,
        (Float, Half) => NONE | ROUNDING | ODD,
        _ if casts != Casts::Most => 0,
        (Half, BFloat16) | (BFloat16, Half) => ROUNDING,
        (Int8, Int16 | Int32)
        | (UInt8, UInt16 | UInt32)
        | (Int16, UInt8 | Int32 | UInt32)
        | (UInt16, UInt8 | UInt32)
        | (Int32, UInt8 | UInt16)
        | (UInt32, UInt8 | Int16 | UInt16) => NONE,
        _ => 0,
    }
}

/// Those of its [`modes`] that the chip's page of `Cast` lists too, and that a hint may therefore propose.
fn documented_modes(casts: Casts, from: DType, to: DType) -> u8 {
    use DType::{Float, Half, Int8, Int16, Int32, UInt8};
    let listed = match (from, to) {
        // It takes no notice of its mode.
        (Int32, Half) => NONE,
        (Int16, Half) | (Half, Int8 | UInt8) | (Int32, Float) if casts == Casts::Most => ROUNDING,
        _ => u8::MAX,
    };
    modes(casts, from, to) & listed
}

pub(super) fn to_whole(value: f64, mode: RoundMode) -> f64 {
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

/// Rounds to the float type `dtype`.
fn to_float(value: f64, dtype: DType, mode: RoundMode) -> f32 {
    // The bits of the fraction, and the exponent of the least normal number.
    let (fraction, least, largest) = match dtype {
        DType::Half => (10, -14, half::f16::MAX.to_f32()),
        DType::BFloat16 => (7, -126, half::bf16::MAX.to_f32()),
        _ => (23, -126, f32::MAX),
    };
    if !value.is_finite() {
        return value as f32;
    }
    let exponent = ((value.to_bits() >> 52 & 0x7ff) as i64 - 1023).max(least);
    let step = f64::from_bits(((exponent - fraction + 1023) as u64) << 52);
    let rounded = to_whole(value / step, mode) * step;
    if rounded.abs() <= f64::from(largest) {
        return rounded as f32;
    }
    let goes_inwards = match mode {
        RoundMode::Trunc | RoundMode::Odd => true,
        RoundMode::Floor => value > 0.0,
        RoundMode::Ceil => value < 0.0,
        _ => false,
    };
    if goes_inwards { largest } else { f32::INFINITY }.copysign(value as f32)
}

/// An `f64` that every narrower float rounds as it would `value`: bits that do not fit stick to the last one.
fn to_double(value: i128) -> f64 {
    let magnitude = value.unsigned_abs() as u64;
    let kept = if magnitude >> 53 == 0 {
        magnitude
    } else {
        magnitude & !0x7ff | u64::from(magnitude & 0x7ff != 0) << 11
    };
    if value < 0 { -(kept as f64) } else { kept as f64 }
}

fn saturated(value: i128, to: DType) -> i128 {
    let bits = 8 * to.size() - u64::from(to.is_signed());
    value.clamp(if to.is_signed() { -1 << bits } else { 0 }, (1 << bits) - 1)
}

/// Elements of any type, rounded to floats.
pub(super) fn to_reals(dtype: DType, bytes: &[u8]) -> Vec<f32> {
    if dtype.is_integer() {
        integers(dtype, bytes).into_iter().map(|value| value as f32).collect()
    } else {
        floats(dtype, bytes)
    }
}

/// Floats round to nearest even. Integers round by `mode`, and saturate.
pub(super) fn from_reals(dtype: DType, values: &[f32], mode: RoundMode) -> Vec<u8> {
    if !dtype.is_integer() {
        return from_floats(dtype, values);
    }
    from_integers(dtype, values.iter().map(|value| saturated(to_whole((*value).into(), mode) as i128, dtype)))
}

impl Unit<'_> {
    /// The types of an instruction that computes and then casts.
    pub fn check_narrowing(&mut self) -> Option<()> {
        use DType::{Half, Int8, Int16, UInt8};
        let &VectorCall { op, dtype, dst_dtype, .. } = self.call;
        let own: &[DType] = match dtype {
            Half if op == Op::MulCast => &[Int8, UInt8],
            Half | Int16 => &[Int8],
            _ => &[Half],
        };
        let pair = |to: &DType| [dtype.cpp_name(), to.cpp_name()].join(" → ");
        if !own.contains(&dst_dtype) {
            return self.refuse(&[&pair(&dst_dtype)], &own.iter().map(pair).collect::<Vec<_>>().join(", "));
        } else if op == Op::AddDeqRelu && self.machine.cores[self.slot].registers.deq_scale.is_none() {
            return self.refuse(&[&pair(&dst_dtype)], "SetDeqScale(half) + AddDeqRelu");
        }
        Some(())
    }

    pub fn narrow(&self, lane: fn(f32, f32) -> f32, sources: [&[u8]; 2]) -> Vec<u8> {
        let &VectorCall { op, dtype, dst_dtype, .. } = self.call;
        let scale = self.machine.cores[self.slot].registers.deq_scale.filter(|_| op == Op::AddDeqRelu);
        let [a, b] = sources.map(|bytes| to_reals(dtype, bytes));
        let results = a.into_iter().zip(b).map(|(a, b)| lane(a, b));
        let results: Vec<_> =
            results.map(|result| scale.map_or(result, |scale| larger(result * scale, 0.0))).collect();
        from_reals(dst_dtype, &results, RoundMode::Rint)
    }

    fn is_scaled(&self) -> bool {
        (self.call.dtype, self.call.dst_dtype) == (DType::Int32, DType::Half)
            && self.generation.scales_int32_to_half
    }

    pub fn check_cast(&mut self) -> Option<()> {
        let &VectorCall { dtype, dst_dtype, mode, .. } = self.call;
        let casts = self.generation.casts;
        let own = modes(casts, dtype, dst_dtype);
        let types = [dtype.cpp_name(), dst_dtype.cpp_name()].join(" → ");
        if dtype == dst_dtype && mode.rounding() == RoundMode::None {
            return self.stop(Fault::Vector(VectorFault::CastToItself(dtype)));
        } else if own == 0 {
            let others = DType::ALL.iter().filter(|to| **to != dtype && modes(casts, dtype, **to) != 0);
            let others: Vec<_> = others.map(|to| [dtype.cpp_name(), to.cpp_name()].join(" → ")).collect();
            return self.refuse(&[&types], &others.join(", "));
        }
        let has = |modes: u8, mode: RoundMode| modes >> mode as u8 & 1 == 1;
        if !has(own, mode.rounding()) {
            let listed = documented_modes(casts, dtype, dst_dtype);
            let allowed: Vec<&str> =
                RoundMode::VARIANTS.iter().filter(|mode| has(listed, **mode)).map(Into::into).collect();
            return self.refuse(&[&types, mode.rounding().into()], &allowed.join(", "));
        }
        if self.is_scaled() && self.machine.cores[self.slot].registers.deq_scale.is_none() {
            return self.refuse(&[&types], "SetDeqScale(half) + Cast, int32_t → float → half");
        }
        Some(())
    }

    /// Integers saturate, and NaN becomes 0.
    pub fn cast(&self, bytes: &[u8]) -> Vec<u8> {
        let VectorCall { dtype: from, dst_dtype: to, mode, .. } = *self.call;
        let mut mode = mode.rounding();
        let saturate = |value| saturated(value, to);
        let mut values: Vec<f64> = match (from.is_integer(), to.is_integer()) {
            (true, true) => return from_integers(to, integers(from, bytes).into_iter().map(saturate)),
            (true, false) => integers(from, bytes).into_iter().map(to_double).collect(),
            (false, false) if from != to && matches!(mode, RoundMode::None | RoundMode::Rint) => {
                return from_floats(to, &floats(from, bytes));
            }
            (false, false) if from != to && to.size() == 2 && mode == RoundMode::Round => {
                return from_floats_ties_away(to, floats(from, bytes));
            }
            (false, _) => floats(from, bytes).into_iter().map(f64::from).collect(),
        };
        if to.is_integer() {
            return from_integers(
                to,
                values.into_iter().map(|value| saturate((to_whole(value, mode) as i64).into())),
            );
        }
        if let Some(scale) = self.machine.cores[self.slot].registers.deq_scale.filter(|_| self.is_scaled()) {
            values.iter_mut().for_each(|value| *value *= f64::from(scale));
            mode = RoundMode::Rint;
        }
        let round = |value| if from == to { to_whole(value, mode) as f32 } else { to_float(value, to, mode) };
        from_floats(to, &values.into_iter().map(round).collect::<Vec<_>>())
    }
}
