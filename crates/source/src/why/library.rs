//! Spells a library function out as the steps of its formula, so that an element can be followed through it.
//!
//! The inputs and the outputs of each function are in the order that the device's routines take them in.

use alloc::{rc::Rc, vec, vec::Vec};
use core::ops::Range;

use ascend_device::isa::Op;
use ascend_device::record::tape::{Feed, LibraryOutput};
use ascend_reference::exact::Function;

use super::follow::Follower;
use super::graph::{Fold, Id, Leaf, Part, Rule};

/// One call, while the steps of one of its results are added.
struct Formula<'a> {
    follower: &'a mut Follower,
    call: &'a LibraryOutput,
    time: usize,
}

impl Follower {
    /// Gives the node of element `index` of an output its operand.
    pub fn expand_library(&mut self, id: Id, call: &LibraryOutput, index: u64, time: usize) -> Option<()> {
        use Op::*;
        let history = Rc::clone(&self.history);
        let count = history.entry(time).written.size() / call.dtype.size();
        let mut formula = Formula { follower: self, call, time };
        // An output with one result for each row may repeat it, to fill a data block.
        let row = index / count.div_ceil(call.rows.max(1)).max(1);
        let result = match (call.op, call.output) {
            _ if call.feeds.iter().any(|feed| matches!(feed, Feed::Packed)) => None,
            (Extract | Interleave | DeInterleave | Transpose4D | ConfusionTranspose, output)
            | (TransData | Pad | UnPad, output) => Some(formula.input(output, index)),
            (Where | SelectWithBytesMask, 0) => Some(formula.choice(index)),
            (Fma, 0) => Some(formula.line(index)),
            (AscendQuant | Quantize, 0) => Some(formula.line(index)),
            (AscendDequant | Dequantize, 0) => Some(formula.scaled(index)),
            (AscendAntiQuant | AntiQuantize, 0) => Some(formula.shifted_and_scaled(index)),
            (CumSum, 0) => Some(formula.running_sum(index)),
            (RmsNorm, 0) => Some(formula.rms_norm(index, row)),
            (LayerNorm | DeepNorm | GroupNorm | BatchNorm | Normalize, 0..4) => {
                Some(formula.norm(index, row))
            }
            (SoftMax | LogSoftMax | SoftmaxFlashV2, 0..4) => Some(formula.soft_max(index, row)),
            (SimpleSoftMax, 0) => Some(formula.simple_soft_max(index, row)),
            _ => None,
        };
        let Some(result) = result else { return self.end_at(id, Leaf::Unfollowed) };
        let result = result?;
        let to_whole = call.dtype.is_integer() && !self.nodes[result].is_integer();
        self.nodes[id].part = Part::Outcome;
        self.nodes[id].mode = call.mode;
        self.set(id, if to_whole { Rule::Whole } else { Rule::Map(Function::SAME) }, vec![result])
    }
}

/// Its methods give `None` if an operand is lost.
impl Formula<'_> {
    fn len(&self, number: usize) -> u64 {
        match self.call.feeds.get(number) {
            Some(Feed::Tensor(place, dtype)) => place.size() / dtype.size(),
            Some(Feed::Scalar(..)) => 1,
            _ => 0,
        }
    }

    /// Indices past its end go round, which spreads a scalar or a row.
    fn input(&mut self, number: usize, index: u64) -> Option<Id> {
        let lane = index.checked_rem(self.len(number))?;
        self.follower.read(&self.call.feeds[number], lane, self.time)
    }

    fn step(&mut self, function: Function, name: &'static str, operands: &[Id]) -> Id {
        self.follower.inner(Rule::Map(function), name, operands.into(), self.time)
    }

    fn fold(&mut self, fold: Fold, name: &'static str, operands: Vec<Id>) -> Id {
        self.follower.inner(Rule::Fold(fold), name, operands, self.time)
    }

    /// `value` times an input, if that is given.
    fn times(&mut self, value: Id, number: usize, index: u64) -> Option<Id> {
        if self.len(number) == 0 {
            return Some(value);
        }
        let factor = self.input(number, index)?;
        Some(self.step(Function::MULTIPLY, "*", &[value, factor]))
    }

    fn plus(&mut self, value: Id, number: usize, index: u64) -> Option<Id> {
        if self.len(number) == 0 {
            return Some(value);
        }
        let term = self.input(number, index)?;
        Some(self.step(Function::ADD, "+", &[value, term]))
    }

    /// The indices of a row of the first input that are not padding.
    fn columns(&self, row: u64) -> impl Iterator<Item = u64> + use<> {
        let &LibraryOutput { rows, columns, pitch, .. } = self.call;
        let width = self.len(0) / rows.max(1);
        let all: Range<u64> = row * width..(row + 1) * width;
        all.filter(move |index| index % pitch.max(1) < columns)
    }

    /// What all the results of a row have in common.
    fn of_row(&mut self, row: u64, make: fn(&mut Self, u64) -> Option<Vec<Id>>) -> Option<Vec<Id>> {
        let first = self.time.saturating_sub(self.follower.history.entry(self.time).siblings.into());
        if let Some(known) = self.follower.rows.get(&(first, row)) {
            return Some(known.clone());
        }
        let made = make(self, row)?;
        self.follower.rows.insert((first, row), made.clone());
        Some(made)
    }

    fn choice(&mut self, index: u64) -> Option<Id> {
        let mask = self.input(2, index)?;
        let operands = vec![mask, self.input(1, index)?, self.input(0, index)?];
        Some(self.follower.inner(Rule::Select, "select", operands, self.time))
    }

    fn scaled(&mut self, index: u64) -> Option<Id> {
        let x = self.input(0, index)?;
        self.times(x, 1, index)
    }

    fn line(&mut self, index: u64) -> Option<Id> {
        let product = self.scaled(index)?;
        self.plus(product, 2, index)
    }

    fn shifted_and_scaled(&mut self, index: u64) -> Option<Id> {
        let x = self.input(0, index)?;
        let shifted = self.plus(x, 2, index)?;
        self.times(shifted, 1, index)
    }

    fn running_sum(&mut self, index: u64) -> Option<Id> {
        let columns = self.call.columns.max(1);
        let (first, stride) =
            if self.call.is_by_column { (index % columns, columns) } else { (index - index % columns, 1) };
        let terms: Option<_> = (first..=index).step_by(stride as usize).map(|at| self.input(0, at)).collect();
        Some(self.fold(Fold::Sum, "sum", terms?))
    }

    /// `1 / sqrt(variance + epsilon)`.
    fn scale(&mut self, variance: Id, epsilon: usize) -> Option<Id> {
        let sum = self.plus(variance, epsilon, 0)?;
        Some(self.step(Function::RSQRT, "rsqrt", &[sum]))
    }

    fn mean_square(&mut self, values: Vec<Id>) -> Id {
        let squares = values.into_iter().map(|x| self.step(Function::MULTIPLY, "*", &[x, x])).collect();
        self.fold(Fold::Mean, "mean", squares)
    }

    fn rms_norm(&mut self, index: u64, row: u64) -> Option<Id> {
        let shared = self.of_row(row, |it, row| {
            let values: Option<_> = it.columns(row).map(|at| it.input(0, at)).collect();
            let mean = it.mean_square(values?);
            Some(vec![it.scale(mean, 2)?])
        })?;
        let x = self.input(0, index)?;
        let normalised = self.step(Function::MULTIPLY, "*", &[x, shared[0]]);
        self.times(normalised, 1, index)
    }

    /// `alpha * x + gx`, of which only `DeepNorm` has more than `x`.
    fn norm_input(&mut self, index: u64) -> Option<Id> {
        let x = self.input(0, index)?;
        let scaled = self.times(x, 7, 0)?;
        self.plus(scaled, 6, index)
    }

    fn norm(&mut self, index: u64, row: u64) -> Option<Id> {
        let shared = self.of_row(row, |it, row| {
            let [mean, variance] = if it.len(4) > 0 && it.len(5) > 0 {
                [it.input(4, row)?, it.input(5, row)?]
            } else {
                let values: Vec<Id> = it.columns(row).map(|at| it.norm_input(at)).collect::<Option<_>>()?;
                let mean = it.fold(Fold::Mean, "mean", values.clone());
                let centred =
                    values.into_iter().map(|x| it.step(Function::SUBTRACT, "-", &[x, mean])).collect();
                [mean, it.mean_square(centred)]
            };
            Some(vec![mean, variance, it.scale(variance, 3)?])
        })?;
        if let Some(statistic) = self.call.output.checked_sub(1) {
            return shared.get(statistic).copied();
        }
        let x = self.norm_input(index)?;
        let centred = self.step(Function::SUBTRACT, "-", &[x, shared[0]]);
        let normalised = self.step(Function::MULTIPLY, "*", &[centred, shared[2]]);
        let weighted = self.times(normalised, 1, index)?;
        self.plus(weighted, 2, index)
    }

    /// `exp(x - max)`.
    fn exponential(&mut self, x: Id, max: Id) -> Id {
        let shifted = self.step(Function::SUBTRACT, "-", &[x, max]);
        self.step(Function::EXP, "exp", &[shifted])
    }

    fn soft_max(&mut self, index: u64, row: u64) -> Option<Id> {
        // The sum, the maximum, and in an update what the earlier sum is multiplied by.
        let shared = self.of_row(row, |it, row| {
            let values: Vec<Id> = it.columns(row).map(|at| it.input(0, at)).collect::<Option<_>>()?;
            let mut max = it.fold(Fold::Max, "max", values.clone());
            let earlier = if it.len(1) > 0 && it.len(2) > 0 { Some(it.input(2, row)?) } else { None };
            if let Some(earlier) = earlier {
                max = it.step(Function::MAX, "max", &[max, earlier]);
            }
            let terms = values.into_iter().map(|x| it.exponential(x, max)).collect();
            let sum = it.fold(Fold::Sum, "sum", terms);
            let Some(earlier) = earlier else { return Some(vec![sum, max]) };
            let correction = it.exponential(earlier, max);
            let corrected = it.times(correction, 1, row)?;
            Some(vec![it.step(Function::ADD, "+", &[corrected, sum]), max, correction])
        })?;
        if let Some(statistic) = self.call.output.checked_sub(1) {
            return shared.get(statistic).copied();
        }
        let x = self.input(0, index)?;
        let term = self.exponential(x, shared[1]);
        if self.call.op == Op::SoftmaxFlashV2 {
            return Some(term);
        }
        let share = self.step(Function::DIVIDE, "/", &[term, shared[0]]);
        Some(if self.call.op == Op::LogSoftMax {
            self.step(Function::LOG10, "log10", &[share])
        } else {
            share
        })
    }

    fn simple_soft_max(&mut self, index: u64, row: u64) -> Option<Id> {
        let x = self.input(0, index)?;
        let sum = self.input(1, row)?;
        let max = self.input(2, row)?;
        let term = self.exponential(x, max);
        Some(self.step(Function::DIVIDE, "/", &[term, sum]))
    }
}
