//! Numbers that remember whether they come from never-written bytes, so that a formula need not.

use alloc::{vec, vec::Vec};
use core::ops::{Add, Div, Mul, Sub};

use super::super::cast::{from_reals, to_reals};
use super::super::mode::RoundMode;
use super::super::unit::{Mark, Pack, marks};
use super::view::Element;
use crate::dtype::DType;
use crate::math::larger;

/// In a run without values every input is 0, and only the marks count.
#[derive(Clone, Copy, Debug)]
pub(super) struct Number {
    pub value: f32,
    pub mark: Mark,
}

impl From<f32> for Number {
    fn from(value: f32) -> Self {
        Self { value, mark: 0 }
    }
}

macro_rules! operators {
    ($($Trait:ident $method:ident),*) => {$(
        impl<T: Into<Self>> $Trait<T> for Number {
            type Output = Self;

            fn $method(self, other: T) -> Self {
                self.with(other.into(), f32::$method)
            }
        }
    )*};
}

operators!(Add add, Sub sub, Mul mul, Div div);

impl Number {
    pub fn map(self, function: impl Fn(f32) -> f32) -> Self {
        Self { value: function(self.value), ..self }
    }

    pub fn with(self, other: Self, function: impl Fn(f32, f32) -> f32) -> Self {
        Self { value: function(self.value, other.value), mark: self.mark.max(other.mark) }
    }

    pub fn exp(self) -> Self {
        self.map(libm::expf)
    }

    pub fn max(self, other: Self) -> Self {
        self.with(other, larger)
    }

    /// `1 / sqrt(self)`.
    pub fn inverse_root(self) -> Self {
        self.map(|value| 1.0 / libm::sqrtf(value))
    }
}

/// It is exact but for its last rounding.
pub(super) fn sum(numbers: impl Iterator<Item = Number>) -> Number {
    let add =
        |(sum, mark): (f64, Mark), number: Number| (sum + f64::from(number.value), mark.max(number.mark));
    let (sum, mark) = numbers.fold((0.0, 0), add);
    Number { value: sum as f32, mark }
}

pub(super) fn greatest(numbers: impl Iterator<Item = Number>) -> Number {
    numbers.fold(f32::NEG_INFINITY.into(), Number::max)
}

/// The elements of an input, in the order of its view.
pub(super) struct Array {
    pub element: Element,
    pub len: usize,
    pub pack: Pack,
}

impl Array {
    pub fn size(&self) -> usize {
        self.element.dtype().size() as usize
    }

    pub fn numbers(&self) -> Cycle {
        let mut values = to_reals(self.element.dtype(), &self.pack.bytes);
        values.resize(self.len, 0.0);
        let number = |(index, value)| Number { value, mark: self.pack.mark(index, self.size()) };
        Cycle(values.into_iter().enumerate().map(number).collect())
    }
}

/// At least one number, repeated without end.
pub(super) struct Cycle(Vec<Number>);

impl Cycle {
    pub fn of(value: f32) -> Self {
        Self(vec![value.into()])
    }

    pub fn at(&self, index: usize) -> Number {
        self.0.get(index).copied().unwrap_or_else(|| self.0[index % self.0.len()])
    }
}

pub(super) fn to_elements(numbers: &[Number], dtype: DType, mode: RoundMode) -> Pack {
    let values: Vec<_> = numbers.iter().map(|number| number.value).collect();
    let is_marked = numbers.iter().any(|number| number.mark != 0);
    Pack {
        bytes: from_reals(dtype, &values, mode),
        marks: marks(is_marked, numbers.len(), dtype.size() as usize, &mut |index| numbers[index].mark),
    }
}
