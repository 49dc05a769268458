//! Picks elements by their positions: subscripts, `take`, `concatenate`, triangles and `argmax`.
//!
//! Each is element-wise arithmetic on positions, followed by a look-up, so none needs a step of its own.

use alloc::{vec, vec::Vec};

use super::build::Builder;
use super::{Binary, Error, Operation, Origin, Reduction, Stream, elements};

/// One item between the brackets of `x[…]`.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Subscript {
    At(i64),
    Slice {
        start: Option<i64>,
        stop: Option<i64>,
        step: i64,
    },
    /// `None`.
    NewAxis,
    /// `...`.
    Rest,
}

#[derive(Clone, Copy)]
pub(super) enum Triangle {
    Lower,
    Upper,
}

impl Stream {
    /// 0, 1, 2, … in this shape, the last axis fastest.
    pub fn positions(shape: Vec<u64>) -> Self {
        Self::load(Origin::Position, shape)
    }

    /// The position of each element along `axis`.
    fn positions_along(shape: &[u64], axis: usize) -> Self {
        Self::positions(vec![shape[axis]]).with_axes_after(shape.len() - axis - 1)
    }

    fn times(self, factor: u64) -> Result<Self, Error> {
        self.combine(Binary::Multiply, Self::constant(factor as f64))
    }

    fn plus(self, other: Self) -> Result<Self, Error> {
        self.combine(Binary::Add, other)
    }

    /// Keeps what is on this side of the `diagonal` of the last two axes.
    pub fn triangle(self, side: Triangle, diagonal: i64) -> Result<Self, Error> {
        let rows = self.axis(-2)?;
        let row = Self::positions_along(&self.shape, rows).plus(Self::constant(diagonal as f64))?;
        let is_kept: fn(f64, f64) -> f64 = match side {
            Triangle::Lower => |column, row| (column <= row).into(),
            Triangle::Upper => |column, row| (column >= row).into(),
        };
        let kept = Self::positions_along(&self.shape, rows + 1).combine(Binary::Other(is_kept), row)?;
        Self::join(vec![kept, self, Self::constant(0.0)], Operation::Select)
    }
}

/// A negative index counts from the end. One that is out of range, or not whole, picks no number.
fn resolved(index: f64, extent: f64) -> f64 {
    let index = if index < 0.0 { index + extent } else { index };
    if (0.0..extent).contains(&index) && libm::trunc(index) == index { index } else { f64::NAN }
}

/// The first index of a slice and how many it has, by Python's rules.
fn slice_range(start: Option<i64>, stop: Option<i64>, step: i64, extent: u64) -> (i64, u64) {
    let extent = extent as i64;
    let [lowest, highest] = if step > 0 { [0, extent] } else { [-1, extent - 1] };
    let bound = |index: i64| if index < 0 { index + extent } else { index }.clamp(lowest, highest);
    let [near, far] = if step > 0 { [lowest, highest] } else { [highest, lowest] };
    let first = start.map_or(near, bound);
    let distance = (stop.map_or(far, bound) - first) * step.signum();
    (first, (distance.max(0) as u64).div_ceil(step.unsigned_abs()))
}

impl Builder {
    /// The elements of `from` at these positions in its flat order.
    fn look_up(&mut self, from: Stream, mut positions: Stream) -> Result<Stream, Error> {
        let count = elements(&from.shape);
        positions.operations.push(Operation::LookUp { of: self.whole(from)?, count });
        Ok(positions)
    }

    /// `axis` gives way to the axes of `indices`.
    pub fn take(&mut self, from: Stream, indices: Stream, axis: usize) -> Result<Stream, Error> {
        let before = &from.shape[..axis];
        let after = &from.shape[axis + 1..];
        let rows = Stream::positions(before.into()).with_axes_after(indices.shape.len() + after.len());
        let indices = indices.combine(Binary::Other(resolved), Stream::constant(from.shape[axis] as f64))?;
        let positions = rows
            .times(from.shape[axis])?
            .plus(indices.with_axes_after(after.len()))?
            .times(elements(after))?
            .plus(Stream::positions(after.into()))?;
        self.look_up(from, positions)
    }

    /// `indices` has the rank of `from`, and replaces each element's position along `axis`.
    pub fn take_along(&mut self, from: Stream, indices: Stream, axis: usize) -> Result<Stream, Error> {
        let mut others = from.shape.clone();
        others[axis] = 1;
        let mut positions = indices
            .combine(Binary::Other(resolved), Stream::constant(from.shape[axis] as f64))?
            .times(elements(&from.shape[axis + 1..]))?;
        for other in 0..others.len() {
            let stride = elements(&from.shape[other + 1..]);
            positions = positions.plus(Stream::positions_along(&others, other).times(stride)?)?;
        }
        self.look_up(from, positions)
    }

    pub fn subscript(&mut self, mut of: Stream, subscripts: &[Subscript]) -> Result<Stream, Error> {
        let takes_axis = |it: &&Subscript| matches!(it, Subscript::At(_) | Subscript::Slice { .. });
        let taken = subscripts.iter().filter(takes_axis).count();
        let rest =
            of.shape.len().checked_sub(taken).ok_or(Error::Axis(taken as i64 - 1, of.shape.clone()))?;
        let mut axis = 0;
        for &subscript in subscripts {
            match subscript {
                Subscript::Rest => axis += rest,
                Subscript::NewAxis => {
                    let mut shape: Vec<i64> = of.shape.iter().map(|extent| *extent as i64).collect();
                    shape.insert(axis, 1);
                    of = self.reshape(of, &shape)?;
                    axis += 1;
                }
                Subscript::At(index) => {
                    if resolved(index as f64, of.shape[axis] as f64).is_nan() {
                        return Err(Error::Index(index, of.shape[axis]));
                    }
                    of = self.take(of, Stream::constant(index as f64), axis)?;
                }
                Subscript::Slice { start, stop, step } => {
                    let (first, count) = slice_range(start, stop, step, of.shape[axis]);
                    if step != 1 || count != of.shape[axis] {
                        let indices = Stream::positions(vec![count])
                            .combine(Binary::Multiply, Stream::constant(step as f64))?
                            .plus(Stream::constant(first as f64))?;
                        of = self.take(of, indices, axis)?;
                    }
                    axis += 1;
                }
            }
        }
        Ok(of)
    }

    /// Their shapes differ along `axis` alone.
    pub fn concatenate(&mut self, first: Stream, second: Stream, axis: usize) -> Result<Stream, Error> {
        let mut extents = first.shape.iter().zip(&second.shape).enumerate();
        if first.shape.len() != second.shape.len() || extents.any(|(at, (a, b))| at != axis && a != b) {
            return Err(Error::Concatenate(first.shape, second.shape));
        }
        let rank = first.shape.len();
        let seam = Stream::constant(first.shape[axis] as f64);
        let along = Stream::positions(vec![first.shape[axis].saturating_add(second.shape[axis])]);
        let past_seam = along.clone().combine(Binary::Subtract, seam)?;
        let is_first = past_seam.clone().map(|it| (it < 0.0).into()).with_axes_after(rank - axis - 1);
        let parts = vec![is_first, self.take(first, along, axis)?, self.take(second, past_seam, axis)?];
        Stream::join(parts, Operation::Select)
    }

    /// Where the first largest or smallest element is. As in NumPy, a NaN wins.
    pub fn position_of(
        &mut self,
        extreme: Reduction,
        of: Stream,
        axis: Option<i64>,
        keeps_axes: bool,
    ) -> Result<Stream, Error> {
        let of = self.shared(of)?;
        let positions = match axis {
            Some(axis) => Stream::positions_along(&of.shape, of.axis(axis)?),
            None => Stream::positions(of.shape.clone()),
        };
        let (best, _) = self.reduce(of.clone(), extreme, axis, true)?;
        let is_best = of.combine(Binary::Other(|x, best| (x == best || x.is_nan()).into()), best)?;
        let candidates = vec![is_best, positions, Stream::constant(f64::INFINITY)];
        Ok(self.reduce(Stream::join(candidates, Operation::Select)?, Reduction::Min, axis, keeps_axes)?.0)
    }
}
