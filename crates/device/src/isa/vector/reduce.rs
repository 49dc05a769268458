//! Reductions. A sum is a binary tree of neighbours, and each of its additions rounds to the tensor's type.

use alloc::{vec, vec::Vec};

use super::lanes::{Lanes, Passes, Region};
use super::unit::{Mark, Pack, Unit};
use super::{Extent, VectorCall};
use crate::chip::REPEAT_BYTES;
use crate::dtype::DType;
use crate::fault::Origin;
use crate::math::{floats, from_floats, from_integers, integers, larger, smaller};
use crate::memory::POISON;
use crate::opcode::{Fold, Scope};
use crate::units::BLOCK_BYTES;

/// What a result holds, as `ReduceOrder` counts.
const VALUE_INDEX: u32 = 0;
const INDEX_VALUE: u32 = 1;
const VALUE: u32 = 2;
const INDEX: u32 = 3;

/// The lanes of one result: each one's place in the tree, and its index in the pack.
type Group = Vec<(usize, usize)>;

/// A pack's lanes as numbers; one of the two is empty, and both are in a run without values.
struct Numbers {
    dtype: DType,
    floats: Vec<f32>,
    integers: Vec<i128>,
}

impl Numbers {
    fn new(dtype: DType, bytes: &[u8]) -> Self {
        let (floats, integers) = if dtype.is_integer() {
            (Vec::new(), integers(dtype, bytes))
        } else {
            (floats(dtype, bytes), Vec::new())
        };
        Self { dtype, floats, integers }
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

impl Unit<'_> {
    pub fn reduce(&mut self, fold: Fold, scope: Scope) -> Option<()> {
        let &VectorCall { dtype, mode, extent, .. } = self.call;
        let accumulates_sums = self.generation.accumulates_sums && matches!(extent, Extent::Count(_));
        let size = dtype.size();
        let is_sum = matches!(fold, Fold::Sum | Fold::Mean);
        let order = match scope {
            Scope::All if !is_sum && mode != 0 => VALUE_INDEX,
            Scope::Repeat if !is_sum => self.at_most("order", mode.into(), INDEX.into())? as u32,
            _ => VALUE,
        };
        let result_bytes = [2 * size, 2 * size, size, 4][order as usize];
        let alignment = match scope {
            Scope::All | Scope::Repeat => size,
            Scope::Block => 8 * size,
            _ => BLOCK_BYTES,
        };
        let dst = self.aligned(self.call.dst, alignment)?;
        let src = self.tensor(0)?;
        let mut written = vec![Region::empty(dst, dtype)];
        let mut groups = Vec::<Group>::new();
        let (read, repeats, per_repeat);
        if scope == Scope::Row {
            let shape = self.matrix()?;
            let [rows, columns, _] = shape.map(|extent| extent as usize);
            let (results, each, steps) =
                if mode != 1 { (rows, columns, [columns, 1]) } else { (columns, rows, [1, columns]) };
            groups.extend((0..results).map(|result| {
                (0..each).map(|place| (place, result * steps[0] + place * steps[1])).collect()
            }));
            written[0].push(0, results as u64 * size);
            per_repeat = REPEAT_BYTES / size;
            read = Region::rows(src, dtype, shape);
            repeats = shape[0] * shape[1].div_ceil(per_repeat);
        } else {
            let lanes = self.lanes(dtype)?;
            read = lanes.region(src, dtype, 1);
            repeats = lanes.repeats;
            per_repeat = lanes.per_repeat;
            groups = self.group(&lanes, scope, result_bytes, &mut written[0]);
            // The repeats' own results pass through the working buffer, except where the unit keeps them.
            let keeps_them = if is_sum { accumulates_sums } else { self.generation.accumulates_extremes };
            if let Some(work) =
                self.call.outputs[0].filter(|_| scope == Scope::All && repeats > 1 && !keeps_them)
            {
                let work = self.aligned(work, BLOCK_BYTES)?;
                written.push(Region::first(work, dtype, repeats * if is_sum { 1 } else { 2 }));
            }
        }
        let is_sequential = accumulates_sums && scope == Scope::All;
        let tree = if is_sequential { per_repeat as usize } else { usize::MAX };
        self.machine.work += read.bytes() as u64;
        self.issue([core::slice::from_ref(&read), &written], Passes { repeats, per_repeat }, 1, &mut |unit| {
            let pack = unit.fetch(&read);
            let mut results = Pack::default();
            let numbers = Numbers::new(dtype, &pack.bytes);
            for group in &groups {
                let mark = first_mark(&pack, size as usize, group);
                let mark = if mark == 0 { 0 } else { unit.mark_bits(0xff, mark) };
                results.marks.extend(core::iter::repeat_n(mark, result_bytes as usize));
                if unit.machine.has_values {
                    let (value, place) = numbers.fold(fold, group, tree);
                    let place = (place as u64).to_le_bytes();
                    results.bytes.extend(match order {
                        VALUE_INDEX => [&value, &place[..size as usize]].concat(),
                        INDEX_VALUE => [&place[..size as usize], &value].concat(),
                        VALUE => value,
                        _ => place[..4].to_vec(),
                    });
                }
            }
            if let Some(work) = written.get(1) {
                let marks = vec![unit.mark_for(Origin::Padding); work.bytes()];
                unit.store(work, &Pack { bytes: vec![POISON; work.bytes()], marks });
            }
            unit.store(&written[0], &results);
        })
    }

    /// Sorts the lanes into groups, and adds the place of each one's result to `written`.
    fn group(&self, lanes: &Lanes, scope: Scope, result_bytes: u64, written: &mut Region) -> Vec<Group> {
        let width = match scope {
            Scope::Repeat => lanes.per_repeat,
            Scope::Block => lanes.per_repeat / 8,
            Scope::Pair => 2,
            _ => (lanes.repeats * lanes.per_repeat).max(1),
        };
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

    pub fn soft_max(&mut self) -> Option<()> {
        let dtype = self.call.dtype;
        let shape = self.matrix()?;
        let dst = self.dst()?;
        let src = self.tensor(0)?;
        let [rows, columns, _] = shape;
        let summary = if self.call.mode == 1 { DType::Float } else { dtype };
        let mut written = vec![Region::rows(dst, dtype, shape)];
        for output in self.call.outputs {
            let (tensor, rows): (_, _) = match output {
                Some(address) => (self.aligned(address, BLOCK_BYTES)?, rows),
                None => (dst, 0),
            };
            written.push(Region::first(tensor, summary, rows * summary.per_block()));
        }
        let read = [Region::rows(src, dtype, shape)];
        let per_row = self.passes_for(columns);
        self.issue([&read, &written], Passes { repeats: rows * per_row.repeats, ..per_row }, 1, &mut |unit| {
            let pack = unit.fetch(&read[0]);
            let row_bytes = (columns * dtype.size()) as usize;
            let mut results: [Pack; 3] = Default::default();
            for row in 0..rows as usize {
                let mark = pack.mark(row, row_bytes);
                let mark = if mark == 0 { 0 } else { unit.mark_bits(0xff, mark) };
                for (result, len) in
                    results.iter_mut().zip([row_bytes, BLOCK_BYTES as usize, BLOCK_BYTES as usize])
                {
                    result
                        .marks
                        .extend(core::iter::repeat_n(mark, len * usize::from(!pack.marks.is_empty())));
                }
                if unit.machine.has_values {
                    let mut lanes = floats(dtype, &pack.bytes[row * row_bytes..][..row_bytes]);
                    let max = lanes.iter().copied().fold(f32::NEG_INFINITY, larger);
                    lanes.iter_mut().for_each(|lane| *lane = libm::expf(*lane - max));
                    let sum = lanes.iter().map(|lane| f64::from(*lane)).sum::<f64>() as f32;
                    lanes.iter_mut().for_each(|lane| *lane /= sum);
                    results[0].bytes.extend(from_floats(dtype, &lanes));
                    for (result, value) in results[1..].iter_mut().zip([sum, max]) {
                        result
                            .bytes
                            .extend(from_floats(summary, &[value; 16][..summary.per_block() as usize]));
                    }
                }
            }
            written.iter().zip(&results).for_each(|(region, result)| unit.store(region, result));
        })
    }
}
