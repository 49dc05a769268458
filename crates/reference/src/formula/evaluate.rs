//! Works a formula out, a piece at a time.

use alloc::{rc::Rc, vec, vec::Vec};

use super::functions::{maximum, minimum};
use super::{Binary, Formula, Operation, Origin, Reduction, Step, Stream, View, elements};
use crate::{numbers, share};

/// Elements in one piece of a stream. Its operands stay in the host's first cache.
const PIECE: usize = 512;

impl Binary {
    pub fn apply(self, left: f64, right: f64) -> f64 {
        match self {
            Self::Add => left + right,
            Self::Subtract => left - right,
            Self::Multiply => left * right,
            Self::Divide => left / right,
            Self::Other(function) => function(left, right),
        }
    }
}

impl Stream {
    fn work_per_element(&self) -> u64 {
        let work = |operation: &Operation| match operation {
            Operation::Unary(_) | Operation::Binary(Binary::Other(_)) | Operation::LookUp { .. } => 10,
            Operation::Compound(_) => 10,
            Operation::Round(_) => 4,
            _ => 1,
        };
        self.operations.iter().map(work).sum::<u64>() + 1
    }
}

impl Step {
    /// How many pieces it has, and the work of each.
    fn pieces(&self) -> (u64, u64) {
        match self {
            Self::Fill(stream) | Self::Reduce { of: stream, .. } | Self::Accumulate { of: stream, .. } => {
                (elements(&stream.shape).div_ceil(PIECE as u64), PIECE as u64 * stream.work_per_element())
            }
            Self::Matmul(product) => product.pieces(),
        }
    }

    pub fn work(&self) -> u64 {
        let (pieces, each) = self.pieces();
        pieces.saturating_mul(each)
    }
}

/// A formula on its way to a result.
pub struct Evaluation {
    formula: Formula,
    inputs: Vec<Rc<Vec<u8>>>,
    /// The results of the steps so far.
    kept: Vec<Vec<f64>>,
    /// That of the present step, and how many of its pieces are done.
    current: Vec<f64>,
    pieces_done: u64,
    stack: Vec<[f64; PIECE]>,
    slab: Vec<[f64; crate::dot_products::DOUBLE_COLUMNS]>,
    work_done: u64,
    bytes: Vec<u8>,
}

impl Evaluation {
    /// `inputs` has the bytes of each tensor that the formula could name.
    pub fn new(formula: Formula, inputs: Vec<Rc<Vec<u8>>>) -> Self {
        let (kept, current, stack, slab, bytes) = Default::default();
        Self { formula, inputs, kept, current, pieces_done: 0, stack, slab, work_done: 0, bytes }
    }

    /// Works for about `budget` units. Returns the share that is done: exactly 1 at the end.
    pub fn advance(&mut self, budget: u64) -> f32 {
        let steps = core::mem::take(&mut self.formula.steps);
        let stop = self.work_done.saturating_add(budget);
        while let Some(step) = steps.get(self.kept.len()).filter(|_| self.work_done <= stop) {
            let ((pieces, work), is_last) = (step.pieces(), self.kept.len() + 1 == steps.len());
            if self.pieces_done == 0 {
                self.begin(step, is_last);
            }
            while self.pieces_done < pieces && self.work_done <= stop {
                self.do_piece(step, is_last);
                (self.pieces_done, self.work_done) = (self.pieces_done + 1, self.work_done + work);
            }
            if self.pieces_done == pieces {
                self.kept.push(core::mem::take(&mut self.current));
                self.pieces_done = 0;
            }
        }
        let total = steps.iter().map(Step::work).sum::<u64>();
        let is_finished = self.kept.len() == steps.len();
        self.formula.steps = steps;
        share(self.work_done as f64, total as f64, is_finished)
    }

    /// The result, in the output's type.
    pub fn into_bytes(self) -> Vec<u8> {
        self.bytes
    }

    fn begin(&mut self, step: &Step, is_last: bool) {
        match step {
            Step::Fill(stream) if is_last => {
                self.bytes.reserve_exact((elements(&stream.shape) * self.formula.output.size()) as usize);
            }
            Step::Fill(stream) | Step::Accumulate { of: stream, .. } => {
                self.current.reserve_exact(elements(&stream.shape) as usize)
            }
            Step::Reduce { with, extents: [outer, _, inner], .. } => {
                let start = match with {
                    Reduction::Sum => 0.0,
                    Reduction::Product => 1.0,
                    Reduction::Max => f64::NEG_INFINITY,
                    Reduction::Min => f64::INFINITY,
                };
                self.current = vec![start; outer.saturating_mul(*inner) as usize];
            }
            Step::Matmul(product) => self.current = vec![0.0; elements(&product.extents[..3]) as usize],
        }
    }

    fn do_piece(&mut self, step: &Step, is_last: bool) {
        let first = self.pieces_done * PIECE as u64;
        match step {
            Step::Fill(stream) => {
                let count = self.stream(stream, first);
                if is_last {
                    numbers::store(self.formula.output, &self.stack[0][..count], &mut self.bytes);
                } else {
                    self.current.extend_from_slice(&self.stack[0][..count]);
                }
            }
            &Step::Reduce { ref of, with, extents: [_, length, inner] } => {
                let count = self.stream(of, first);
                let mut outer = first / inner / length;
                let mut along = first / inner % length;
                let mut within = first % inner;
                for &value in &self.stack[0][..count] {
                    let result = &mut self.current[(outer * inner + within) as usize];
                    *result = match with {
                        Reduction::Sum => *result + value,
                        Reduction::Product => *result * value,
                        Reduction::Max => maximum(*result, value),
                        Reduction::Min => minimum(*result, value),
                    };
                    within += 1;
                    if within == inner {
                        (within, along) = (0, along + 1);
                    }
                    if along == length {
                        (along, outer) = (0, outer + 1);
                    }
                }
            }
            &Step::Accumulate { ref of, extents: [_, length, inner] } => {
                let count = self.stream(of, first);
                for (position, &value) in (first..).zip(&self.stack[0][..count]) {
                    let is_first = (position / inner).is_multiple_of(length);
                    let sum =
                        if is_first { value } else { self.current[(position - inner) as usize] + value };
                    self.current.push(sum);
                }
            }
            Step::Matmul(product) => {
                product.do_piece(self.pieces_done, &self.kept, &mut self.slab, &mut self.current)
            }
        }
    }

    /// Leaves the piece that begins at `first` at the bottom of the stack, and returns its length.
    fn stream(&mut self, stream: &Stream, first: u64) -> usize {
        fn each(left: &mut [f64], right: &[f64], function: impl Fn(f64, f64) -> f64) {
            left.iter_mut().zip(right).for_each(|(left, right)| *left = function(*left, *right));
        }
        let count = (elements(&stream.shape) - first).min(PIECE as u64) as usize;
        let mut stack = core::mem::take(&mut self.stack);
        let mut height = 0;
        for operation in &stream.operations {
            if matches!(operation, Operation::Constant(_) | Operation::Load(_)) {
                height += 1;
                stack.resize(stack.len().max(height), [0.0; PIECE]);
            }
            match (operation, &mut stack[..height]) {
                (Operation::Constant(value), [.., top]) => top[..count].fill(*value),
                (Operation::Load(view), [.., top]) => self.load(view, first, &mut top[..count]),
                (Operation::Unary(function) | Operation::Compound(function), [.., top]) => {
                    top[..count].iter_mut().for_each(|it| *it = function(*it))
                }
                (Operation::Round(dtype), [.., top]) => {
                    top[..count].iter_mut().for_each(|it| *it = numbers::round(*dtype, *it));
                }
                (Operation::Binary(with), [.., left, right]) => {
                    let left = &mut left[..count];
                    match with {
                        Binary::Add => each(left, right, |left, right| left + right),
                        Binary::Subtract => each(left, right, |left, right| left - right),
                        Binary::Multiply => each(left, right, |left, right| left * right),
                        Binary::Divide => each(left, right, |left, right| left / right),
                        Binary::Other(function) => each(left, right, function),
                    }
                    height -= 1;
                }
                (Operation::Select, [.., condition, then, otherwise]) => {
                    for ((condition, then), otherwise) in
                        condition[..count].iter_mut().zip(then).zip(otherwise)
                    {
                        *condition = if *condition == 0.0 { *otherwise } else { *then };
                    }
                    height -= 2;
                }
                (&Operation::LookUp { of, count: length }, [.., top]) => {
                    for value in &mut top[..count] {
                        if (0.0..length as f64).contains(value) {
                            self.read(of, *value as usize, 0, core::slice::from_mut(value));
                        } else {
                            *value = f64::NAN;
                        }
                    }
                }
                _ => unreachable!("an operation follows its operands"),
            }
        }
        self.stack = stack;
        count
    }

    fn load(&self, view: &View, mut index: u64, mut values: &mut [f64]) {
        let (length, step) = view.axes.last().copied().unwrap_or((1, 0));
        while !values.is_empty() {
            let (first, _) = view.axes.iter().rev().fold((0, index), |(first, left), (extent, stride)| {
                (first + left % extent * stride, left / extent)
            });
            let (row, rest) =
                values.split_at_mut((length - index % length).min(values.len() as u64) as usize);
            self.read(view.of, first as usize, step as usize, row);
            index += row.len() as u64;
            values = rest;
        }
    }

    /// Fills `row` with every `step`th element from `first` on.
    fn read(&self, of: Origin, first: usize, step: usize, row: &mut [f64]) {
        let positions = (0..).map(|n| first + n * step);
        match of {
            Origin::Input(input) => {
                numbers::load(self.formula.inputs[input], &self.inputs[input], first, step, row)
            }
            Origin::Kept(kept) => {
                row.iter_mut().zip(positions).for_each(|(to, at)| *to = self.kept[kept][at])
            }
            Origin::Position => row.iter_mut().zip(positions).for_each(|(to, at)| *to = at as f64),
        }
    }
}
