//! Sets of values, and arithmetic on them. A result holds every value that the interpreter could give.

use alloc::collections::BTreeSet;

use cxx_base::{Binary, Scalar};

use crate::pointer::{advance, is_on_device, reach};
use crate::value::Value;

/// The limits of the integer types.
const LIMITS: [i64; 13] = [
    i64::MIN,
    i32::MIN as i64,
    i16::MIN as i64,
    i8::MIN as i64,
    0,
    1,
    i8::MAX as i64,
    u8::MAX as i64,
    i16::MAX as i64,
    u16::MAX as i64,
    i32::MAX as i64,
    u32::MAX as i64,
    i64::MAX,
];

/// The 64 bits of a value, read with a sign, are from `low` to `high`, and their lowest `fixed` never change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Span {
    pub low: i64,
    pub high: i64,
    fixed: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Fact {
    Within(Span),
    /// Anything but a pointer into an object that the thread has now.
    Foreign,
}

impl Span {
    const ALL: Self = Self { low: i64::MIN, high: i64::MAX, fixed: 0 };

    /// Those from `low` to `high` that end in the same `fixed` bits as `like`. `None` if there are none.
    fn new(low: i64, high: i64, like: i64, fixed: u32) -> Option<Self> {
        let step = 1_i128 << fixed.min(64);
        let low = i128::from(low) + (i128::from(like) - i128::from(low)).rem_euclid(step);
        let high = i128::from(high) - (i128::from(high) - i128::from(like)).rem_euclid(step);
        (low <= high).then_some(Self {
            low: low as i64,
            high: high as i64,
            fixed: if low == high { 64 } else { fixed },
        })
    }

    /// Whether all of these are floats from +0 to infinity, which are in the order of their bits.
    fn is_ordered_as(self, scalar: Scalar) -> bool {
        scalar == Scalar::F32 && self.low >= 0 && self.high <= f32::INFINITY.to_bits().into()
    }

    /// The pointers that the object has, if all of these point into the same.
    pub fn object(self) -> Option<(i64, i64)> {
        let (first, last) = reach(self.low as u64)?;
        (self.high <= last as i64).then_some((first as i64, last as i64))
    }
}

impl Fact {
    pub const ANY: Self = Self::Within(Span::ALL);

    pub fn known(bits: u64) -> Self {
        Self::Within(Span { low: bits as i64, high: bits as i64, fixed: 64 })
    }

    pub fn of(value: Value) -> Self {
        if value.taint.is_trusted() { Self::known(value.bits) } else { Self::ANY }
    }

    /// From `low` to `high` before they wrap around at 64 bits.
    fn between(low: i128, high: i128, like: i64, fixed: u32) -> Self {
        let (low, high) =
            i64::try_from(low).ok().zip(i64::try_from(high).ok()).unwrap_or((i64::MIN, i64::MAX));
        Span::new(low, high, like, fixed).map_or(Self::ANY, Self::Within)
    }

    pub fn span(self) -> Span {
        if let Self::Within(span) = self { span } else { Span::ALL }
    }

    /// Its only value.
    pub fn bits(self) -> Option<u64> {
        let Span { low, high, .. } = self.span();
        (low == high).then_some(low as u64)
    }

    pub fn is_foreign(self) -> bool {
        self == Self::Foreign || self.bits().is_some_and(is_on_device)
    }

    pub fn clipped(self, low: i64, high: i64) -> Option<Self> {
        let span = self.span();
        Span::new(low.max(span.low), high.min(span.high), span.low, span.fixed).map(Self::Within)
    }

    pub fn join(self, other: Self) -> Self {
        if self == other {
            return self;
        }
        let may_be_foreign = |fact: Self| fact.is_foreign() || fact.bits() == Some(0);
        if may_be_foreign(self) && may_be_foreign(other) {
            return Self::Foreign;
        }
        let a = self.span();
        let b = other.span();
        let fixed = a.fixed.min(b.fixed).min(a.low.wrapping_sub(b.low).trailing_zeros());
        Self::Within(Span { low: a.low.min(b.low), high: a.high.max(b.high), fixed })
    }

    /// A join whose ends, where they move, go on to the next of `bounds`, of a type's limits, or of their object's.
    pub fn widen(self, other: Self, bounds: Option<&BTreeSet<i64>>) -> Self {
        let old = self.span();
        let joined = self.join(other);
        let Self::Within(new) = joined else { return joined };
        if joined == self {
            return self;
        }
        let (low, high) = new.object().unwrap_or_else(|| {
            let below = bounds.and_then(|bounds| bounds.range(..=new.low).next_back());
            let above = bounds.and_then(|bounds| bounds.range(new.high..).next());
            let low = LIMITS.iter().filter(|it| **it <= new.low).chain(below).max();
            let high = LIMITS.iter().filter(|it| **it >= new.high).chain(above).min();
            (*low.unwrap_or(&i64::MIN), *high.unwrap_or(&i64::MAX))
        });
        let low = if new.low < old.low { low } else { new.low };
        let high = if new.high > old.high { high } else { new.high };
        Self::between(low.into(), high.into(), new.low, new.fixed)
    }

    /// After [`Scalar::wrap`].
    pub fn truncated(self, scalar: Scalar) -> Self {
        let width = 8 * scalar.size() as u32;
        let (low, high): (i64, i64) = match self.bits() {
            _ if width == 64 => return self,
            Some(bits) => return Self::known(scalar.wrap(bits)),
            None if scalar == Scalar::Bool => return Self::between(0, 1, 0, 0),
            None if scalar.is_signed() => (-(1 << (width - 1)), (1 << (width - 1)) - 1),
            None => (0, (1 << width) - 1),
        };
        match self.span() {
            span if low <= span.low && span.high <= high => self,
            span => Self::between(low.into(), high.into(), span.low, span.fixed.min(width)),
        }
    }

    pub fn converted(self, from: Scalar, to: Scalar) -> Self {
        match self.bits() {
            Some(bits) => Self::known(from.convert(to, bits)),
            None if from.is_float() || to.is_float() => Self::ANY.truncated(to),
            None => self.truncated(to),
        }
    }

    /// A pointer that leaves its object's reach becomes wild. That is left out, as it can only be compared or trap.
    pub fn indexed(self, index: Self, stride: u32) -> Self {
        match (self.bits(), index.bits()) {
            (Some(address), Some(index)) => {
                return Self::known(advance(address, (index as i64).saturating_mul(stride.into())));
            }
            _ if self.is_foreign() => return Self::Foreign,
            _ => {}
        }
        let own = self.span();
        let index = index.span();
        let Some((first, last)) = own.object() else { return Self::ANY };
        let moved = |address: i64, index: i64| {
            (i128::from(address) + i128::from(index) * i128::from(stride)).clamp(first.into(), last.into())
        };
        Self::between(moved(own.low, index.low), moved(own.high, index.high), 0, 0)
    }

    /// For an operator that does not compare.
    pub fn binary(operator: Binary, scalar: Scalar, left: Self, right: Self) -> Self {
        if let Some(bits) = left.bits().zip(right.bits()).and_then(|(a, b)| operator.apply(scalar, a, b)) {
            return Self::known(bits);
        }
        let a = left.span();
        let b = right.span();
        let [a_low, a_high, b_low, b_high] = [a.low, a.high, b.low, b.high].map(i128::from);
        let fixed = a.fixed.min(b.fixed);
        // The top three bits of a pointer are its kind.
        let kind_of_mask = right.bits().map(|mask| mask >> 61);
        let exact = match operator {
            // Rounding keeps the order of sums.
            Binary::Add if a.is_ordered_as(scalar) && b.is_ordered_as(scalar) => {
                let sum = |a: i64, b: i64| operator.apply_to_floats(scalar, a as u64, b as u64).into();
                Self::between(sum(a.low, b.low), sum(a.high, b.high), 0, 0)
            }
            _ if scalar.is_float() => Self::ANY,
            Binary::Or if left == Self::Foreign && kind_of_mask == Some(0) => left,
            Binary::And if left == Self::Foreign && kind_of_mask == Some(7) => left,
            Binary::Add => Self::between(a_low + b_low, a_high + b_high, a.low.wrapping_add(b.low), fixed),
            Binary::Subtract => {
                Self::between(a_low - b_high, a_high - b_low, a.low.wrapping_sub(b.low), fixed)
            }
            Binary::Multiply => {
                let corners = [a_low * b_low, a_low * b_high, a_high * b_low, a_high * b_high];
                let low = corners.into_iter().fold(i128::MAX, i128::min);
                let high = corners.into_iter().fold(i128::MIN, i128::max);
                Self::between(low, high, a.low.wrapping_mul(b.low), fixed)
            }
            Binary::Divide if a.low >= 0 && b.low > 0 => Self::between(a_low / b_high, a_high / b_low, 0, 0),
            Binary::Remainder if (a.low >= 0 || scalar == Scalar::U64) && b.low > 0 => {
                Self::between(0, b_high - 1, 0, 0)
            }
            Binary::And if b.low >= 0 => Self::between(0, b_high, 0, 0),
            Binary::Or | Binary::Xor if a.low >= 0 && b.low >= 0 => {
                Self::between(0, (1 << (64 - (a.high | b.high).leading_zeros())) - 1, 0, 0)
            }
            Binary::ShiftRight if a.low >= 0 => Self::between(0, a_high, 0, 0),
            _ => Self::ANY,
        };
        exact.truncated(scalar)
    }

    /// `None` if it could be either.
    pub fn compare(test: Binary, scalar: Scalar, left: Self, right: Self) -> Option<bool> {
        if let (Some(a), Some(b)) = (left.bits(), right.bits()) {
            return test.apply(scalar, a, b).map(|holds| holds != 0);
        }
        let a = left.span();
        let b = right.span();
        match test {
            _ if scalar.is_float() && !(a.is_ordered_as(scalar) && b.is_ordered_as(scalar)) => None,
            Binary::Equal => {
                let end_alike = a.low.wrapping_sub(b.low).trailing_zeros() >= a.fixed.min(b.fixed);
                (a.high < b.low || b.high < a.low || !end_alike).then_some(false)
            }
            Binary::NotEqual => Self::compare(Binary::Equal, scalar, left, right).map(|holds| !holds),
            Binary::Greater => Self::compare(Binary::Less, scalar, right, left),
            Binary::LessEqual => Self::compare(Binary::Less, scalar, right, left).map(|holds| !holds),
            Binary::GreaterEqual => Self::compare(Binary::Less, scalar, left, right).map(|holds| !holds),
            _ if scalar == Scalar::U64 && right.bits() == Some(0) => Some(false),
            _ if scalar == Scalar::U64 && (a.low < 0 || b.low < 0) => None,
            _ if a.high < b.low => Some(true),
            _ => (a.low >= b.high).then_some(false),
        }
    }

    /// At least those of its values for which `test` can hold against `other`.
    pub fn such_that(self, test: Binary, scalar: Scalar, other: Self) -> Self {
        let own = self.span();
        let b = other.span();
        if scalar.is_float() || self == Self::Foreign || (scalar == Scalar::U64 && (own.low < 0 || b.low < 0))
        {
            return self;
        }
        let (low, high) = match test {
            Binary::Equal => (b.low, b.high),
            Binary::NotEqual if other.bits() == Some(own.high as u64) => {
                (own.low, own.high.saturating_sub(1))
            }
            Binary::NotEqual if other.bits() == Some(own.low as u64) => (own.low.saturating_add(1), own.high),
            Binary::Less => (own.low, b.high.saturating_sub(1)),
            Binary::LessEqual => (own.low, b.high),
            Binary::Greater => (b.low.saturating_add(1), own.high),
            Binary::GreaterEqual => (b.low, own.high),
            _ => return self,
        };
        self.clipped(low, high).unwrap_or(self)
    }
}
