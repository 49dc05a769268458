//! Puts operations together, with NumPy's rules for their shapes.

use alloc::{vec, vec::Vec};

use super::matmul::Product;
use super::{Binary, Error, MAX_KEPT, MAX_WORK, Operation, Origin, Reduction, Step, Stream, View, elements};

const MAX_RANK: usize = 8;

impl Stream {
    pub fn constant(value: f64) -> Self {
        Self { operations: vec![Operation::Constant(value)], shape: Vec::new() }
    }

    /// A whole tensor, the last axis fastest.
    pub fn load(of: Origin, shape: Vec<u64>) -> Self {
        let axes = (0..shape.len()).map(|axis| (shape[axis], elements(&shape[axis + 1..]))).collect();
        Self { operations: vec![Operation::Load(View { of, axes })], shape }
    }

    pub fn as_constant(&self) -> Option<f64> {
        if let [Operation::Constant(value)] = self.operations[..] { Some(value) } else { None }
    }

    pub fn map(mut self, function: fn(f64) -> f64) -> Self {
        if let Some(value) = self.as_constant() {
            return Self::constant(function(value));
        }
        self.operations.push(Operation::Unary(function));
        self
    }

    pub fn combine(self, with: Binary, other: Self) -> Result<Self, Error> {
        match self.as_constant().zip(other.as_constant()) {
            Some((left, right)) => Ok(Self::constant(with.apply(left, right))),
            None => Self::join(vec![self, other], Operation::Binary(with)),
        }
    }

    pub fn join(operands: Vec<Self>, operation: Operation) -> Result<Self, Error> {
        let mut joined = Self { operations: Vec::new(), shape: Vec::new() };
        for operand in operands {
            joined.shape = broadcast(&joined.shape, &operand.shape)
                .ok_or(Error::Broadcast(joined.shape, operand.shape))?;
            joined.operations.extend(operand.operations);
        }
        joined.operations.push(operation);
        Ok(joined)
    }

    /// Puts axis `order[n]` in place `n`.
    pub fn permute(mut self, order: &[usize]) -> Self {
        self.align();
        for operation in &mut self.operations {
            if let Operation::Load(view) = operation {
                view.axes = order.iter().map(|axis| view.axes[*axis]).collect();
            }
        }
        self.shape = order.iter().map(|axis| self.shape[*axis]).collect();
        self
    }

    /// Appends `count` axes of extent 1.
    pub fn with_axes_after(mut self, count: usize) -> Self {
        for operation in &mut self.operations {
            if let Operation::Load(view) = operation {
                view.axes.extend(core::iter::repeat_n((1, 0), count));
            }
        }
        self.shape.extend(core::iter::repeat_n(1, count));
        self
    }

    /// Gives every operand the stream's own axes. One that it is broadcast along has no stride.
    fn align(&mut self) {
        for operation in &mut self.operations {
            if let Operation::Load(view) = operation {
                let own =
                    core::iter::repeat_n((1, 0), self.shape.len() - view.axes.len()).chain(view.axes.clone());
                let axes = own
                    .zip(&self.shape)
                    .map(|((extent, stride), whole)| (*whole, if extent == 1 { 0 } else { stride }));
                view.axes = axes.collect();
            }
        }
    }

    /// Aligns the operands, and joins axes that follow one another in memory, so that their rows are long.
    fn prepared(mut self) -> Self {
        self.align();
        for operation in &mut self.operations {
            if let Operation::Load(view) = operation {
                view.axes.retain(|(extent, _)| *extent != 1);
                view.axes.dedup_by(|inner, outer| {
                    let follows = outer.1 == inner.0.saturating_mul(inner.1);
                    if follows {
                        *outer = (outer.0.saturating_mul(inner.0), inner.1);
                    }
                    follows
                });
            }
        }
        self
    }

    /// A negative axis counts from the end.
    pub fn axis(&self, axis: i64) -> Result<usize, Error> {
        let rank = self.shape.len() as i64;
        (-rank..rank)
            .contains(&axis)
            .then(|| axis.rem_euclid(rank) as usize)
            .ok_or(Error::Axis(axis, self.shape.clone()))
    }
}

fn broadcast(left: &[u64], right: &[u64]) -> Option<Vec<u64>> {
    let rank = left.len().max(right.len());
    let extent =
        |shape: &[u64], axis: usize| (axis + shape.len()).checked_sub(rank).map_or(1, |axis| shape[axis]);
    let joined = (0..rank).map(|axis| match (extent(left, axis), extent(right, axis)) {
        (1, extent) | (extent, 1) => Some(extent),
        (left, right) => (left == right).then_some(left),
    });
    joined.collect()
}

#[derive(Default)]
pub(super) struct Builder {
    steps: Vec<Step>,
    kept: u64,
}

impl Builder {
    fn push(&mut self, step: Step, shape: Vec<u64>) -> Result<Stream, Error> {
        self.kept = self.kept.saturating_add(elements(&shape));
        if self.kept > MAX_KEPT {
            return Err(Error::TooLarge);
        }
        self.steps.push(step);
        Ok(Stream::load(Origin::Kept(self.steps.len() - 1), shape))
    }

    /// Computes it whole, and gives the number of that step.
    fn fill(&mut self, stream: Stream) -> Result<usize, Error> {
        let shape = stream.shape.clone();
        self.push(Step::Fill(stream.prepared()), shape)?;
        Ok(self.steps.len() - 1)
    }

    /// The same values as a single operation, so that they can be used many times.
    pub fn shared(&mut self, stream: Stream) -> Result<Stream, Error> {
        let shape = stream.shape.clone();
        if stream.operations.len() == 1 {
            Ok(stream)
        } else {
            Ok(Stream::load(Origin::Kept(self.fill(stream)?), shape))
        }
    }

    /// One extent can be -1, for what is left.
    pub fn reshape(&mut self, stream: Stream, extents: &[i64]) -> Result<Stream, Error> {
        let total = elements(&stream.shape);
        let known: Vec<u64> =
            extents.iter().filter(|extent| **extent != -1).map(|extent| *extent as u64).collect();
        let rest = total.checked_div(elements(&known)).unwrap_or(0);
        let shape: Vec<u64> = extents.iter().map(|extent| u64::try_from(*extent).unwrap_or(rest)).collect();
        if elements(&shape) != total || shape.len() > MAX_RANK {
            return Err(Error::Reshape(stream.shape, shape));
        }
        Ok(Stream::load(self.whole(stream)?, shape))
    }

    /// A tensor that holds its elements in order.
    pub fn whole(&mut self, stream: Stream) -> Result<Origin, Error> {
        let total = elements(&stream.shape);
        match &stream.clone().prepared().operations[..] {
            [Operation::Load(View { of, axes })] if axes[..] == [(total, 1)] => Ok(*of),
            _ => self.fill(stream).map(Origin::Kept),
        }
    }

    /// Running sums along one axis.
    pub fn accumulate(&mut self, of: Stream, axis: usize) -> Result<Stream, Error> {
        let shape = of.shape.clone();
        let extents = [elements(&shape[..axis]), shape[axis], elements(&shape[axis + 1..])];
        self.push(Step::Accumulate { of: of.prepared(), extents }, shape)
    }

    /// Over one axis, or over all. It gives the number of elements in each result too.
    pub fn reduce(
        &mut self,
        of: Stream,
        with: Reduction,
        axis: Option<i64>,
        keeps_axes: bool,
    ) -> Result<(Stream, f64), Error> {
        let axes = match axis {
            Some(axis) => of.axis(axis).map(|axis| axis..axis + 1)?,
            None => 0..of.shape.len(),
        };
        let extents = [&of.shape[..axes.start], &of.shape[axes.clone()], &of.shape[axes.end..]].map(elements);
        let mut shape = of.shape.clone();
        shape.splice(axes.clone(), core::iter::repeat_n(1, if keeps_axes { axes.len() } else { 0 }));
        Ok((self.push(Step::Reduce { of: of.prepared(), with, extents }, shape)?, extents[1] as f64))
    }

    pub fn matmul(&mut self, mut a: Stream, mut b: Stream) -> Result<Stream, Error> {
        let refusal = Error::Matmul(a.shape.clone(), b.shape.clone());
        let (Some((a_batch, &[m, k])), Some((b_batch, &[depth, n]))) =
            (a.shape.split_last_chunk(), b.shape.split_last_chunk())
        else {
            return Err(refusal);
        };
        let batch = broadcast(a_batch, b_batch).filter(|_| k == depth).ok_or(refusal)?;
        (a.shape, b.shape) = ([&batch[..], &[m, k]].concat(), [&batch[..], &[k, n]].concat());
        let product = Product { a: self.fill(a)?, b: self.fill(b)?, extents: [elements(&batch), m, n, k] };
        self.push(Step::Matmul(product), [&batch[..], &[m, n]].concat())
    }

    /// The result has as many elements as the output, or broadcasts to it.
    pub fn finish(mut self, mut result: Stream, output: &[u64]) -> Result<Vec<Step>, Error> {
        if elements(&result.shape) != elements(output) {
            let whole = broadcast(&result.shape, output).filter(|whole| elements(whole) == elements(output));
            result.shape = whole.ok_or(Error::Result(result.shape))?;
        }
        self.steps.push(Step::Fill(result.prepared()));
        let work = self.steps.iter().fold(0_u64, |sum, step| sum.saturating_add(step.work()));
        if work > MAX_WORK { Err(Error::TooLarge) } else { Ok(self.steps) }
    }
}
