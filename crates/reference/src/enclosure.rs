//! What rounding can make of a value: interval arithmetic in which each operation also adds its own rounding error.
//!
//! A kernel is free to reorder a formula, and to compute in the narrowest floating type of its tensors. Whatever it can
//! get that way is enclosed. Overflow of that type is no rounding, and is not.

use ascend_device::DType;

use crate::{Tolerances, numbers};

/// Numbers with at most this many significant bits are exact in every type, however a kernel arrives at them.
const SHORT_BITS: u32 = 7;

/// How coarsely a kernel may compute.
#[derive(Clone, Copy, Debug)]
pub struct Precision {
    /// The relative error of one operation: a whole unit in the last place, which covers every rounding mode.
    pub(crate) epsilon: f64,
    /// The same for the additions of a long sum, which no chip does in `bfloat16`.
    sum_epsilon: f64,
    /// The same for a division or a function, which may be an approximation as good as the user's `rtol`.
    function_epsilon: f64,
    /// What underflow can lose.
    tiny: f64,
    /// Integers wrap around past this.
    largest_whole: f64,
}

impl Precision {
    /// For a kernel with tensors of these types, whose results may be off by `rtol`.
    pub fn new(dtypes: &[DType], rtol: f64) -> Self {
        // Most chips convert 8-bit integers only to and from half.
        let has_half = dtypes.iter().any(|it| matches!(it, DType::Half | DType::Int8 | DType::UInt8));
        let sum_epsilon = if has_half { half::f16::EPSILON.to_f64() } else { f32::EPSILON.into() };
        let epsilon =
            if dtypes.contains(&DType::BFloat16) { half::bf16::EPSILON.to_f64() } else { sum_epsilon };
        let has_long_integers = dtypes.iter().any(|dtype| dtype.size() == 8);
        Self {
            epsilon,
            sum_epsilon,
            function_epsilon: rtol.max(2.0 * epsilon),
            // A float's subnormals may be flushed to zero.
            tiny: if has_half {
                half::f16::MIN_POSITIVE_SUBNORMAL.to_f64()
            } else {
                f32::MIN_POSITIVE.into()
            },
            largest_whole: libm::exp2(if has_long_integers { 53.0 } else { 31.0 }),
        }
    }

    /// The error of a sum of `terms` numbers in any order, as a share of the sum of their magnitudes.
    pub(crate) fn of_sum(self, terms: u64) -> f64 {
        growth(terms, self.sum_epsilon)
    }
}

/// At worst each addition errs the same way. Of many, that is vanishingly rare, and the error grows with their root
/// (Higham and Mary, "A New Approach to Probabilistic Rounding Error Analysis").
pub(crate) fn growth(terms: u64, epsilon: f64) -> f64 {
    let additions = terms.saturating_sub(1) as f64;
    (additions.min(2.0 * libm::sqrt(additions)) * epsilon).min(0.5)
}

/// An exact value, and the least and the greatest that rounding can make of it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Enclosure {
    pub value: f64,
    pub(crate) low: f64,
    pub(crate) high: f64,
    /// It is computed in integers, without rounding.
    pub(crate) is_whole: bool,
}

fn is_short(value: f64) -> bool {
    value.to_bits().trailing_zeros() >= f64::MANTISSA_DIGITS - SHORT_BITS
}

fn is_integer(value: f64) -> bool {
    libm::trunc(value) == value
}

impl Enclosure {
    pub fn exact(value: f64) -> Self {
        Self { value, low: value, high: value, is_whole: false }
    }

    pub(crate) fn whole(value: f64) -> Self {
        Self { is_whole: true, ..Self::exact(value) }
    }

    /// Nothing can be said of what a kernel gets.
    pub(crate) fn unbounded(value: f64) -> Self {
        Self { low: f64::NEG_INFINITY, high: f64::INFINITY, ..Self::exact(value) }
    }

    /// The least that holds `value` and all of `others`.
    pub(crate) fn around(value: f64, others: impl IntoIterator<Item = f64>) -> Self {
        others.into_iter().fold(Self::exact(value), |hull, other| match other.is_nan() {
            true => Self::unbounded(value),
            false => Self { low: hull.low.min(other), high: hull.high.max(other), ..hull },
        })
    }

    pub(crate) fn constant(value: f64, precision: Precision) -> Self {
        match value {
            _ if !value.is_finite() => Self::exact(value),
            _ if is_integer(value) && value.abs() <= precision.largest_whole => Self::whole(value),
            _ if is_short(value) => Self::exact(value),
            _ => Self::exact(value).rounded(precision.epsilon, precision),
        }
    }

    pub(crate) fn is_exact(self) -> bool {
        self.low == self.high
    }

    fn is_zero(self) -> bool {
        self.is_exact() && self.value == 0.0
    }

    fn is_short(self) -> bool {
        self.is_exact() && is_short(self.value)
    }

    pub(crate) fn holds(self, number: f64) -> bool {
        (self.low..=self.high).contains(&number)
    }

    pub(crate) fn magnitude(self) -> f64 {
        self.low.abs().max(self.high.abs())
    }

    /// The furthest that rounding takes it from its value.
    pub(crate) fn radius(self) -> f64 {
        if self.is_exact() { 0.0 } else { (self.value - self.low).max(self.high - self.value) }
    }

    pub(crate) fn widened(self, error: f64) -> Self {
        Self::around(self.value, [self.low - error, self.high + error])
    }

    /// With a relative error, and that of underflow. Neither changes a sign.
    fn rounded(self, epsilon: f64, precision: Precision) -> Self {
        // No kernel has more than a float's range.
        if self.magnitude() > f32::MAX.into() {
            return if self.is_exact() && self.value.is_infinite() {
                self
            } else {
                Self::unbounded(self.value)
            };
        }
        let down = |end: f64| {
            let lower = end - epsilon * end.abs() - precision.tiny;
            if end >= 0.0 { lower.max(0.0) } else { lower }
        };
        Self::around(self.value, [down(self.low), -down(-self.high)])
    }

    /// The result of integer arithmetic, if it is that.
    fn of_wholes(value: f64, operands: &[Self], precision: Precision) -> Option<Self> {
        let is_whole = operands.iter().all(|it| it.is_whole) && is_integer(value);
        is_whole.then(|| {
            if value.abs() < precision.largest_whole { Self::whole(value) } else { Self::unbounded(value) }
        })
    }

    pub(crate) fn negated(self) -> Self {
        Self { value: -self.value, low: -self.high, high: -self.low, ..self }
    }

    pub(crate) fn add(self, other: Self, precision: Precision) -> Self {
        let value = self.value + other.value;
        let sum = Self::around(value, [self.low + other.low, self.high + other.high]);
        Self::of_wholes(value, &[self, other], precision).unwrap_or_else(|| {
            let is_short = [self, other, sum].into_iter().all(Self::is_short);
            if is_short || self.is_zero() || other.is_zero() || value.is_infinite() {
                sum
            } else if self.low * other.low >= 0.0 && self.high * other.high >= 0.0 {
                sum.rounded(precision.epsilon, precision)
            } else {
                // In another order the terms are rounded before they cancel.
                sum.widened(precision.epsilon * self.magnitude().max(other.magnitude()))
            }
        })
    }

    fn corners(self, other: Self, function: impl Fn(f64, f64) -> f64) -> Self {
        let corners =
            [self.low, self.high].map(|left| [other.low, other.high].map(|right| function(left, right)));
        Self::around(function(self.value, other.value), corners.into_iter().flatten())
    }

    pub(crate) fn multiply(self, other: Self, precision: Precision) -> Self {
        let value = self.value * other.value;
        Self::of_wholes(value, &[self, other], precision).unwrap_or_else(|| {
            if self.is_zero() || other.is_zero() {
                return Self::exact(value);
            }
            let product = self.corners(other, |left, right| left * right);
            let is_short = [self, other, product].into_iter().all(Self::is_short);
            if is_short && value.abs() >= precision.tiny {
                product
            } else {
                product.rounded(precision.epsilon, precision)
            }
        })
    }

    pub(crate) fn divide(self, divisor: Self, precision: Precision) -> Self {
        let value = self.value / divisor.value;
        if self.is_zero() {
            return Self::exact(value);
        }
        if divisor.holds(0.0) {
            return Self::unbounded(value);
        }
        // A kernel may multiply by the reciprocal, which is exact only for a power of two.
        let reciprocal = 1.0 / divisor.value;
        if divisor.is_short() && is_short(reciprocal) {
            return self.multiply(Self::exact(reciprocal), precision);
        }
        self.corners(divisor, |left, right| left / right).rounded(precision.function_epsilon, precision)
    }

    /// Where a function is tried. Its poles and corners lie at zero; a wide interval may hold a whole wave.
    fn samples(self) -> impl Iterator<Item = f64> + Clone {
        let inner: u8 = if self.high - self.low > 0.25 { 7 } else { 0 };
        let inner = (1..inner).map(move |at| self.low + (self.high - self.low) * f64::from(at) / 7.0);
        let ends = [self.low, self.high].into_iter().take(if self.is_exact() { 1 } else { 2 });
        ends.chain(inner).chain(self.holds(0.0).then_some(0.0))
    }

    /// A function that one instruction computes.
    pub(crate) fn map(self, function: fn(f64) -> f64, precision: Precision) -> Self {
        let value = function(self.value);
        Self::of_wholes(value, &[self], precision).unwrap_or_else(|| {
            let image = Self::around(value, self.samples().map(function));
            // As `floor`, `abs` and `relu` do.
            let rounds_nothing =
                is_integer(value) && value.abs() < self.value.abs() + 1.0 || value.abs() == self.value.abs();
            if rounds_nothing { image } else { image.rounded(precision.function_epsilon, precision) }
        })
    }

    /// A function that is put together from several, as `tanh` is from `exp`. Its argument is scaled on the way, and
    /// terms of the size of 1 or of the argument cancel.
    pub(crate) fn map_compound(self, function: fn(f64) -> f64, precision: Precision) -> Self {
        let argument = self.rounded(2.0 * precision.epsilon, precision);
        let image = Self::around(function(self.value), argument.samples().map(function));
        let cancelled = 2.0 * precision.epsilon * self.value.abs().clamp(1.0, 8.0);
        image.rounded(2.0 * precision.function_epsilon, precision).widened(cancelled)
    }

    /// Any other function of two operands.
    pub(crate) fn combine(self, other: Self, function: fn(f64, f64) -> f64, precision: Precision) -> Self {
        let value = function(self.value, other.value);
        Self::of_wholes(value, &[self, other], precision).unwrap_or_else(|| {
            // As a comparison, `max` and `min` do.
            let only_picks = [0.0, 1.0, self.value, other.value].contains(&value);
            let left = if only_picks { self } else { self.rounded(precision.epsilon, precision) };
            let pairs =
                left.samples().flat_map(|left| other.samples().map(move |right| function(left, right)));
            let common = left.low.max(other.low);
            let tie = (left.holds(common) && other.holds(common)).then(|| function(common, common));
            let image = Self::around(value, pairs.chain(tie));
            // A power is `exp(y * log(x))`, which magnifies the error of that product.
            let magnified = 1.0 + libm::log(value.abs()).abs();
            if only_picks { image } else { image.rounded(magnified * precision.function_epsilon, precision) }
        })
    }

    pub(crate) fn select(self, then: Self, otherwise: Self) -> Self {
        let chosen = if self.value == 0.0 { otherwise } else { then };
        if self.is_exact() || !self.holds(0.0) {
            return chosen;
        }
        Self::around(chosen.value, [then.low, then.high, otherwise.low, otherwise.high])
    }

    /// As `dtype` holds it. An integer that does not fit is NaN: NumPy wraps it, where a chip saturates.
    pub(crate) fn converted(self, dtype: DType) -> Self {
        if dtype == DType::Bool {
            return self.select(Self::whole(1.0), Self::whole(0.0));
        }
        if !dtype.is_integer() {
            let ends = [self.low, self.high].map(|end| numbers::round(dtype, end));
            return Self::around(numbers::round(dtype, self.value), ends);
        }
        let (least, most) = numbers::extremes(dtype);
        match Self::around(libm::trunc(self.value), [self.low, self.high].map(libm::trunc)) {
            whole if !(least..=most).contains(&whole.value) => Self::unbounded(f64::NAN),
            whole => Self { is_whole: whole.is_exact(), ..whole },
        }
    }

    /// Whether its value is a finite one of `dtype`.
    pub fn fits(self, dtype: DType) -> bool {
        self.converted(dtype).value.is_finite()
    }

    /// Whether rounding and the tolerances together account for an output of `dtype` being `actual`.
    pub fn admits(self, actual: f64, dtype: DType, tolerances: Tolerances) -> bool {
        let stored = self.converted(dtype);
        let allowed = stored.widened(tolerances.atol + tolerances.rtol * stored.value.abs());
        allowed.holds(actual) || (self.low == f64::NEG_INFINITY && self.high == f64::INFINITY)
    }
}
