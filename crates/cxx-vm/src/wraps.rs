//! Integers that wrap around in the user's code.
//!
//! That is no fault, so nothing stops for it. The result gets a mark, which is a [`Taint`] below all others, and each
//! sink that the mark reaches is noted. A report can then say what lies behind a fault on that line.

use alloc::{rc::Rc, vec::Vec};
use core::cell::RefCell;

use cxx_base::{Binary, Position, Scalar};

use crate::value::{Sink, Taint};

const MOST_PLACES: usize = Taint::UNSET.0 as usize - 1;
const MOST_USES: usize = 32;

/// The operation whose result did not fit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wrapping {
    Conversion,
    Add,
    Subtract,
    Multiply,
    Shift,
    Negate,
}

/// A result that does not fit its type.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Overflow {
    pub how: Wrapping,
    pub scalar: Scalar,
    /// A conversion or a negation has only the first.
    pub operands: [i128; 2],
    pub exact: i128,
    pub kept: i128,
}

fn number(scalar: Scalar, bits: u64) -> i128 {
    if scalar == Scalar::U64 { bits.into() } else { (bits as i64).into() }
}

impl Overflow {
    fn of(how: Wrapping, scalar: Scalar, operands: [i128; 2], exact: i128) -> Option<Self> {
        let kept = number(scalar, scalar.wrap(exact as u64));
        (kept != exact).then_some(Self { how, scalar, operands, exact, kept })
    }

    pub(crate) fn of_conversion(from: Scalar, to: Scalar, bits: u64) -> Option<Self> {
        if from.is_float() || to.is_float() || to == Scalar::Bool {
            return None;
        }
        Self::of(Wrapping::Conversion, to, [number(from, bits), 0], number(from, bits))
    }

    pub(crate) fn of_negation(scalar: Scalar, bits: u64) -> Option<Self> {
        let is_followed = matches!(scalar, Scalar::I32 | Scalar::U32);
        Self::of(Wrapping::Negate, scalar, [number(scalar, bits), 0], -number(scalar, bits))
            .filter(|_| is_followed)
    }

    /// In 64 bits only unsigned sums and differences count.
    pub(crate) fn of_binary(operator: Binary, scalar: Scalar, a: u64, b: u64) -> Option<Self> {
        use Scalar::{I32, U32, U64};
        let [x, y] = [a, b].map(|bits| number(scalar, bits));
        let (how, exact) = match (operator, scalar) {
            (Binary::Add, I32 | U32 | U64) => (Wrapping::Add, x + y),
            (Binary::Subtract, I32 | U32 | U64) => (Wrapping::Subtract, x - y),
            (Binary::Multiply, I32 | U32) => (Wrapping::Multiply, x * y),
            (Binary::ShiftLeft, I32 | U32) => (Wrapping::Shift, x << (b % 32)),
            _ => return None,
        };
        Self::of(how, scalar, [x, y], exact)
    }

    /// Whether it gives back what `earlier` has lost, as the sum in `0u - 1 + 5` does.
    fn cancels(&self, earlier: &Self) -> bool {
        matches!(self.how, Wrapping::Add | Wrapping::Subtract | Wrapping::Conversion)
            && self.exact - self.kept == earlier.kept - earlier.exact
    }
}

/// A place at which something has wrapped around.
#[derive(Clone, Debug)]
pub struct Wrapped {
    pub at: Position,
    /// The last before the first use.
    pub overflow: Overflow,
    pub is_host: bool,
    /// One for each line and kind of sink.
    pub uses: Vec<(Position, Sink)>,
}

/// What the marks of some threads stand for. A clone shares the record.
#[derive(Clone, Debug, Default)]
pub struct Wraps {
    places: Rc<RefCell<Vec<Wrapped>>>,
    is_on_device: bool,
}

impl Wraps {
    /// The same record, for a kernel's thread.
    pub fn for_device(&self) -> Self {
        Self { places: self.places.clone(), is_on_device: true }
    }

    pub fn places(&self) -> Vec<Wrapped> {
        self.places.borrow().clone()
    }

    /// Goes on from another record, so that its marks keep their meaning.
    pub fn resume(&self, places: &[Wrapped]) {
        *self.places.borrow_mut() = places.into();
    }

    /// The taint of a result that has overflowed, whose operands had `inherited`. `at` is `None` outside the user's code.
    pub(crate) fn mark(&self, overflow: Overflow, inherited: Taint, at: Option<Position>) -> Taint {
        let places = &mut *self.places.borrow_mut();
        if let Some(earlier) = index_of(inherited).and_then(|index| places.get(index)) {
            return if overflow.cancels(&earlier.overflow) { Taint::CLEAN } else { inherited };
        }
        // Such a sum is how a negative number is added to a size.
        let is_harmless = (overflow.how, overflow.scalar) == (Wrapping::Add, Scalar::U64);
        let Some(at) = at.filter(|_| inherited == Taint::CLEAN && !is_harmless) else { return inherited };
        let is_host = !self.is_on_device;
        let is_here = |place: &Wrapped| (place.at, place.overflow.how) == (at, overflow.how);
        let index = places.iter().position(is_here).unwrap_or(places.len());
        match places.get_mut(index) {
            Some(place) if place.uses.is_empty() => place.overflow = overflow,
            Some(_) => {}
            None if index < MOST_PLACES => places.push(Wrapped { at, overflow, is_host, uses: Vec::new() }),
            None => return inherited,
        }
        // The earlier place has the greater mark, so it is the one that arithmetic passes on.
        Taint((MOST_PLACES - index) as u8)
    }

    pub(crate) fn note_use(&self, mark: Taint, sink: Sink, at: Position) {
        let places = &mut *self.places.borrow_mut();
        let is_same =
            |(known, kind): &(Position, Sink)| (known.line, known.file, *kind) == (at.line, at.file, sink);
        if let Some(Wrapped { uses, .. }) = index_of(mark).and_then(|index| places.get_mut(index))
            && uses.len() < MOST_USES
            && !uses.iter().any(is_same)
        {
            uses.push((at, sink));
        }
    }
}

fn index_of(mark: Taint) -> Option<usize> {
    mark.is_wrap().then(|| MOST_PLACES - usize::from(mark.0))
}
