//! Reductions. A sum is a binary tree of neighbours, and each of its additions rounds to the tensor's type.

use alloc::{vec, vec::Vec};
use core::cell::Cell;

use super::lanes::{Lanes, Passes, Region};
use super::mode::Mode;
use super::mode::ReduceOrder::{self, IndexValue, OnlyIndex, OnlyValue, ValueIndex};
use super::precision::saturated;
use super::records::{NAN_KEY, keys};
use super::special::Special;
use super::unit::{Mark, Pack, Unit, VectorInput};
use super::{Extent, VectorCall};
use crate::chip::{Arch, Pipe, REPEAT_BYTES};
use crate::dtype::DType;
use crate::fault::{Fault, Harm, Origin, VectorFault};
use crate::machine::tape::{Flow, Reduction};
use crate::math::{floats, from_floats, from_integers, integers, larger, smaller};
use crate::memory::LocalAddr;
use crate::opcode::{Fold, Op, Scope};
use crate::units::BLOCK_BYTES;

/// The lanes of one result: each one's place in the tree, and its index in the pack.
type Group = Vec<(usize, usize)>;

/// A pack's lanes as numbers; one of the two is empty, and both are in a run without values.
struct Numbers {
    /// The type of a result.
    dtype: DType,
    floats: Vec<f32>,
    integers: Vec<i128>,
    saturates: bool,
    has_saturated: Cell<bool>,
}

impl Numbers {
    fn new(dtype: DType, result: DType, bytes: &[u8], saturates: bool) -> Self {
        let (floats, integers) = if dtype.is_integer() {
            (Vec::new(), integers(dtype, bytes))
        } else {
            (floats(dtype, bytes), Vec::new())
        };
        Self { dtype: result, floats, integers, saturates, has_saturated: Cell::new(false) }
    }

    /// The sum of a group. Trees of `tree` places are added up one after another, in `f32`.
    fn sum(&self, group: &Group, tree: usize) -> f32 {
        let mut level = vec![0.0; group.last().map_or(0, |(place, _)| place + 1)];
        group.iter().for_each(|(place, index)| level[*place] = self.floats[*index]);
        let mut width = 1;
        while level.len() > 1 && width < tree {
            level = level.chunks(2).map(|pair| pair[0] + pair.get(1).unwrap_or(&0.0)).collect();
            if self.dtype != DType::Float {
                level = floats(self.dtype, &from_floats(self.dtype, &level));
            }
            if self.saturates && level.iter().any(|sum| !sum.is_finite()) {
                level.iter_mut().for_each(|sum| *sum = saturated(*sum));
                self.has_saturated.set(true);
            }
            width *= 2;
        }
        level.into_iter().reduce(|sum, next| sum + next).unwrap_or(0.0)
    }

    /// A group's result, and the first place that holds it if it is an extreme.
    fn fold(&self, fold: Fold, group: &Group, tree: usize) -> (Vec<u8>, usize) {
        let is_sum = matches!(fold, Fold::Sum | Fold::Mean);
        if self.dtype.is_integer() {
            let lanes = group.iter().map(|(place, index)| (self.integers[*index], *place));
            let (value, place) = match fold {
                _ if is_sum => Some((lanes.map(|(value, _)| value).sum(), 0)),
                Fold::Max => lanes.min_by_key(|(value, _)| -value),
                _ => lanes.min_by_key(|(value, _)| *value),
            }
            .unwrap_or_default();
            return (from_integers(self.dtype, [value].into_iter()), place);
        }
        if fold == Fold::Product {
            let product = group.iter().map(|(_, index)| self.floats[*index]).product();
            return (from_floats(self.dtype, &[product]), 0);
        }
        let (pick, mut best): (fn(f32, f32) -> f32, _) =
            if fold == Fold::Max { (larger, (f32::NEG_INFINITY, 0)) } else { (smaller, (f32::INFINITY, 0)) };
        if is_sum {
            best.0 = self.sum(group, tree) / if fold == Fold::Mean { group.len() as f32 } else { 1.0 };
        }
        for (place, index) in group.iter().filter(|_| !is_sum) {
            let value = pick(best.0, self.floats[*index]);
            if value.to_bits() != best.0.to_bits() {
                best = (value, *place);
            }
        }
        (from_floats(self.dtype, &[best.0]), best.1)
    }
}

fn first_mark(pack: &Pack, size: usize, group: &Group) -> Mark {
    let marks = group.iter().take_while(|_| !pack.marks.is_empty()).map(|(_, index)| pack.mark(*index, size));
    marks.max().unwrap_or(0)
}

/// How many lanes go into one result.
fn width(lanes: &Lanes, scope: Scope) -> u64 {
    match scope {
        Scope::Repeat => lanes.per_repeat,
        Scope::Block => lanes.per_repeat / 8,
        Scope::Pair => 2,
        _ => (lanes.repeats * lanes.per_repeat).max(1),
    }
}

/// How many elements of its working buffer a reduction to one result uses (`ReduceMax.md`, `ReduceSum.md`). An extreme
/// takes its index along, and to trace that back each round's results are kept, from a data block of their own.
fn work_elements(dtype: DType, repeats: u64, fold: Fold, has_index: bool) -> u64 {
    if fold == Fold::Sum {
        return repeats;
    }
    let mut results = 2 * repeats;
    let mut earlier = 0;
    while has_index && results > 2 {
        earlier += results.next_multiple_of(dtype.per_block());
        results = 2 * results.div_ceil(REPEAT_BYTES / dtype.size());
    }
    earlier + results
}

/// The extreme of one group.
struct Winner {
    value: Vec<u8>,
    lane: usize,
    mark: Mark,
}

/// The lanes that a reduction reads, and where their results go.
struct Plan {
    read: Region,
    groups: Vec<Group>,
    written: Region,
    passes: Passes,
}

impl Unit<'_> {
    pub fn reduce(&mut self, fold: Fold, scope: Scope) -> Option<()> {
        let &VectorCall { dtype, dst_dtype, extent, .. } = self.call;
        let is_by_count = matches!(extent, Extent::Count(_) | Extent::CountWithoutMask(_));
        let accumulates_sums = self.generation.accumulates_sums && is_by_count;
        let size = dst_dtype.size();
        let order = self.order(fold, scope)?;
        let result_bytes = match order {
            ValueIndex | IndexValue => 2 * size,
            OnlyValue => size,
            OnlyIndex => 4,
        };
        let alignment = match scope {
            Scope::All => size,
            Scope::Repeat => result_bytes,
            Scope::Block => 8 * size,
            _ => BLOCK_BYTES,
        };
        let dst = self.aligned(self.call.dst, alignment)?;
        let src = self.tensor(0)?;
        let Plan { read, groups, written, passes } = match scope {
            Scope::Row => self.plan_rows(dst, src)?,
            _ => self.plan_lanes(dst, src, scope, result_bytes)?,
        };
        let mut written = vec![written];

        // The repeats' own results pass through the working buffer, except where the unit keeps them.
        let keeps_them =
            if fold == Fold::Sum { accumulates_sums } else { self.generation.accumulates_extremes };
        let repeats = match extent {
            // The last, partial repeat of an extreme is reduced apart.
            Extent::Count(count) if fold != Fold::Sum => u64::from(count) / passes.per_repeat,
            _ => passes.repeats,
        };
        if let Some(work) = self.call.output.filter(|_| scope == Scope::All && repeats > 1 && !keeps_them) {
            let elements = work_elements(dtype, repeats, fold, order == ValueIndex);
            written.push(Region::first(self.aligned(work, BLOCK_BYTES)?, dtype, elements));
        }

        let is_sequential = accumulates_sums && scope == Scope::All;
        let tree = if is_sequential { passes.per_repeat as usize } else { usize::MAX };
        self.machine.work += read.bytes() as u64;
        self.issue([core::slice::from_ref(&read), &written], passes, 1, &mut |unit| {
            let pack = unit.fetch(&read);
            let mut results = Pack::default();
            let numbers = Numbers::new(dtype, dst_dtype, &pack.bytes, unit.saturates());
            let mut winners = Vec::new();
            for (number, group) in groups.iter().enumerate() {
                let mark = first_mark(&pack, dtype.size() as usize, group);
                let mark = if mark == 0 { 0 } else { unit.mark_bits(0xff, mark) };
                results.marks.extend(core::iter::repeat_n(mark, result_bytes as usize));
                let (value, place) = if unit.machine.has_values {
                    numbers.fold(fold, group, tree)
                } else {
                    Default::default()
                };
                if numbers.has_saturated.take() && mark == 0 {
                    unit.report(Fault::Vector(VectorFault::Saturated));
                }
                let index = (place as u64).to_le_bytes();
                let parts: [&[u8]; 2] = match order {
                    _ if value.is_empty() => [&[], &[]],
                    ValueIndex => [&value, &index[..size as usize]],
                    IndexValue => [&index[..size as usize], &value],
                    OnlyValue => [&value, &[]],
                    OnlyIndex => [&index[..4], &[]],
                };
                parts.iter().for_each(|part| results.bytes.extend_from_slice(part));
                if matches!((fold, scope), (Fold::Max | Fold::Min, Scope::All | Scope::Repeat)) {
                    winners.push(Winner { value, lane: number * passes.per_repeat as usize + place, mark });
                }
            }
            unit.latch_extreme(fold, scope, &winners);
            if (fold, scope) == (Fold::Sum, Scope::All) && is_by_count {
                unit.latch(Special::Sum, &results, 8);
            }
            if let Some(work) = written.get(1) {
                unit.spoil(&[work.operand(unit.slot, work.spans()[0])]);
            }
            unit.store(&written[0], &results);
            unit.note(&written[0], |unit| {
                let lanes = |group: &Group| group.iter().map(|(_, index)| *index as u32).collect();
                match order {
                    OnlyIndex => Flow::Unfollowed,
                    _ => Flow::Reduction(Reduction {
                        op: unit.call.op,
                        dtype: dst_dtype,
                        feed: unit.feed(&read),
                        groups: groups.iter().map(lanes).collect(),
                        result_bytes,
                        value_offset: if order == IndexValue { size } else { 0 },
                    }),
                }
            });
        })?;
        if is_sequential && self.call.op == Op::ReduceSum {
            // Its code waits for the vector unit, and stores the sum from the scalar unit.
            self.machine.cores[self.slot].order.pass_signal(Pipe::V, Pipe::S);
        }
        Some(())
    }

    /// What each result holds.
    fn order(&mut self, fold: Fold, scope: Scope) -> Option<ReduceOrder> {
        let Mode::Order(order) = self.call.mode else { return Some(OnlyValue) };
        let allowed = self.generation.orders;
        match scope {
            _ if !matches!(fold, Fold::Max | Fold::Min) => Some(OnlyValue),
            Scope::All if order == ValueIndex => Some(order),
            Scope::Repeat if allowed.contains(&order) => Some(order),
            Scope::Repeat => {
                let allowed: Vec<&str> = allowed.iter().map(|order| order.into()).collect();
                self.refuse(&[order.into()], &allowed.join(", "))
            }
            _ => Some(OnlyValue),
        }
    }

    /// Leaves the extreme of all `winners` in its register. Only a reduction by repeat leaves the true index.
    fn latch_extreme(&mut self, fold: Fold, scope: Scope, winners: &[Winner]) {
        let dtype = self.call.dst_dtype;
        let rank = |winner: &&Winner| {
            keys(dtype, &winner.value)
                .first()
                .map(|key| if fold == Fold::Max || *key == NAN_KEY { -key } else { *key })
        };
        let Some(best) = winners.iter().min_by_key(rank) else { return };
        let mut bytes = best.value.clone();
        bytes.resize(4, 0);
        bytes.extend((best.lane as u32).to_le_bytes());
        let mut marks = vec![winners.iter().map(|winner| winner.mark).fold(0, Ord::max); 8];
        if scope == Scope::All {
            let line = self.machine.cores[self.slot].line;
            marks[4..].fill(self.mark_for(Origin::Scratch { op: self.call.op, line }));
        }
        self.latch(Special::Extreme, &Pack { bytes, marks }, 8);
    }

    fn plan_rows(&mut self, dst: LocalAddr, src: LocalAddr) -> Option<Plan> {
        let &VectorCall { op, dtype, mode, .. } = self.call;
        let shape = self.matrix()?;
        let [rows, columns, pitch] = shape;
        // Before the 950 the reductions by pattern take the rows to be padded, whatever `srcInnerPad` says.
        if matches!(op, Op::Sum | Op::Mean) {
            self.check_row_length("inner", pitch, Harm::certain_if(rows > 1))?;
        } else if self.machine.chip.arch != Arch::Dav3510 {
            self.check_row_length("srcShape[1]", pitch, Harm::certain_if(rows > 1))?;
        }
        let (results, each, steps) = if mode != Mode::ByColumn {
            (rows, columns, [columns, 1])
        } else {
            (columns, rows, [1, columns])
        };
        let group = |result| {
            (0..each).map(|place| (place as usize, (result * steps[0] + place * steps[1]) as usize)).collect()
        };
        let per_row = self.passes_for(columns);
        Some(Plan {
            read: Region::rows(src, dtype, shape),
            groups: (0..results).map(group).collect(),
            written: Region::first(dst, dtype, results),
            passes: Passes { repeats: rows * per_row.repeats, ..per_row },
        })
    }

    fn plan_lanes(
        &mut self,
        dst: LocalAddr,
        src: LocalAddr,
        scope: Scope,
        result_bytes: u64,
    ) -> Option<Plan> {
        let &VectorCall { dtype, dst_dtype, .. } = self.call;
        let lanes = self.lanes(dtype)?;
        let mut written = Region::empty(dst, dst_dtype);
        let groups = self.group(&lanes, scope, result_bytes, &mut written);
        if scope != Scope::All {
            let results_of = |repeat: u64, _: &Lanes| {
                let mut results = Region::empty(dst, dst_dtype);
                let per_repeat = lanes.per_repeat / width(&lanes, scope) * result_bytes;
                results.push(repeat * u64::from(lanes.strides[0].repeat) * per_repeat, per_repeat);
                results
            };
            self.check_repeats(&[VectorInput::Tensor(src)], &lanes, &written, &results_of);
        }
        Some(Plan { read: lanes.region(src, dtype, 1), groups, written, passes: lanes.passes() })
    }

    /// Sorts the lanes into groups, and adds the place of each one's result to `written`.
    fn group(&self, lanes: &Lanes, scope: Scope, result_bytes: u64, written: &mut Region) -> Vec<Group> {
        let width = width(lanes, scope);
        let mut groups = vec![Group::new(); (lanes.repeats * lanes.per_repeat / width) as usize];
        for (index, lane) in lanes.numbers().enumerate() {
            groups[(lane / width) as usize].push(((lane % width) as usize, index));
        }
        let fills = self.generation.fills_idle_groups && matches!(scope, Scope::Block | Scope::Pair);
        let per_repeat = (lanes.per_repeat / width).max(1);
        let stride =
            if matches!(self.call.extent, Extent::Count(_)) { 1 } else { lanes.strides[0].repeat.into() };
        let mut number = 0;
        groups.retain(|group| {
            let is_written = fills || !group.is_empty();
            if is_written {
                written.push(
                    (number / per_repeat * stride * per_repeat + number % per_repeat) * result_bytes,
                    result_bytes,
                );
            }
            number += 1;
            is_written
        });
        groups
    }
}
