//! `Compare` and `Select`, which keep one bit for each lane, the lowest bit first.

use alloc::{vec, vec::Vec};
use core::cmp::Ordering;

use super::lanes::{Lanes, Region};
use super::unit::{Pack, Unit, marks};
use super::{Extent, VectorCall};
use crate::dtype::DType;
use crate::fault::Fault;
use crate::math::{floats, integers};

/// `CMPMODE`'s enumerators, by value.
const MODES: [&str; 6] = ["LT", "GT", "EQ", "LE", "GE", "NE"];
const SELECT_MODES: [&str; 3] = ["VSEL_CMPMASK_SPR", "VSEL_TENSOR_SCALAR_MODE", "VSEL_TENSOR_TENSOR_MODE"];
const EQUAL: u32 = 2;
const NOT_EQUAL: u32 = 5;

fn holds(mode: u32, order: Ordering) -> bool {
    [order.is_lt(), order.is_gt(), order.is_eq(), order.is_le(), order.is_ge(), order.is_ne()][mode as usize]
}

impl Unit<'_> {
    pub fn compare(&mut self) -> Option<()> {
        let &VectorCall { dtype, mode, extent, .. } = self.call;
        let generation = self.generation;
        self.at_most("cmpMode", mode.into(), NOT_EQUAL.into())?;
        if dtype == DType::Int32 && !generation.orders_int32 && mode != EQUAL {
            return self.refuse(&[dtype.cpp_name(), MODES[mode as usize]], "EQ");
        }
        let mut lanes = self.lanes(dtype)?;
        match extent {
            Extent::Count(count)
                if generation.compares_whole_repeats
                    && !u64::from(count).is_multiple_of(lanes.per_repeat) =>
            {
                let allowed = 0..self.most_elements() / dtype.size() + 1;
                let multiple_of = lanes.per_repeat;
                return self.stop(Fault::Parameter {
                    name: "count",
                    value: count.into(),
                    allowed,
                    multiple_of,
                });
            }
            Extent::Repeats { .. } if generation.compares_whole_repeats => {
                lanes.segments = (0..lanes.repeats).map(|repeat| (repeat, 0..lanes.per_repeat)).collect();
            }
            _ => {}
        }
        let dst = self.dst()?;
        let inputs = [self.input(0)?, self.input(1)?];
        let len = (lanes.repeats * lanes.per_repeat / 8) as usize;
        let reads = self.regions(&inputs, &lanes);
        let written = [Region::first(dst, DType::UInt8, len as u64)];
        let bits_of = |repeat: u64, _: &Lanes| {
            let mut bits = Region::empty(dst, DType::UInt8);
            bits.push(repeat * lanes.per_repeat / 8, lanes.per_repeat / 8);
            bits
        };
        self.check_repeats(&inputs, &lanes, &written[0], &bits_of);
        self.issue([&reads, &written], lanes.passes(), reads.len(), &mut |unit| {
            let [a, b] = [0, 1].map(|number| unit.fetch_input(inputs[number], &lanes, number));
            let orders: Vec<_> = if dtype.is_integer() {
                integers(dtype, &a.bytes)
                    .iter()
                    .zip(&integers(dtype, &b.bytes))
                    .map(|(a, b)| Some(a.cmp(b)))
                    .collect()
            } else {
                floats(dtype, &a.bytes)
                    .iter()
                    .zip(&floats(dtype, &b.bytes))
                    .map(|(a, b)| a.partial_cmp(b))
                    .collect()
            };
            let mut bytes = vec![0; len * usize::from(unit.machine.has_values)];
            for (lane, order) in lanes.numbers().zip(orders) {
                let is_set =
                    order.map_or(mode == NOT_EQUAL && generation.nan_is_unequal, |order| holds(mode, order));
                bytes[lane as usize / 8] |= u8::from(is_set) << (lane % 8);
            }
            let marks = unit.mark_comparison([&a, &b], &lanes, len);
            unit.store(&written[0], &Pack { bytes, marks });
        })
    }

    fn mark_comparison(&mut self, [a, b]: [&Pack; 2], lanes: &Lanes, len: usize) -> Vec<u16> {
        if a.marks.is_empty() && b.marks.is_empty() {
            return Vec::new();
        }
        let size = self.call.dtype.size() as usize;
        let mut unwritten = vec![(0, 0); len];
        for (index, lane) in lanes.numbers().enumerate() {
            let mark = a.mark(index, size).max(b.mark(index, size));
            let (bits, own) = &mut unwritten[lane as usize / 8];
            *bits |= u8::from(mark != 0) << (lane % 8);
            *own = mark.max(*own);
        }
        unwritten.into_iter().map(|(bits, mark)| self.mark_bits(bits, mark)).collect()
    }

    pub fn select(&mut self) -> Option<()> {
        let VectorCall { dtype, mode, .. } = *self.call;
        self.at_most("selMode", mode.into(), 2)?;
        if mode >= self.generation.select_modes {
            return self.refuse(&[SELECT_MODES[mode as usize]], SELECT_MODES[0]);
        }
        let lanes = self.lanes(dtype)?;
        let size = dtype.size() as usize;
        let dst = self.dst()?;
        let inputs = [self.input(0)?, self.input(1)?];
        let bits = self.tensor(2)?;
        // `VSEL_CMPMASK_SPR` uses the first repeat's bits in every repeat.
        let period = if mode == 0 { lanes.per_repeat } else { u64::MAX };
        let past = lanes.segments.last().map_or(0, |(repeat, last)| repeat * lanes.per_repeat + last.end);
        let bits = Region::first(bits, DType::UInt8, past.min(period).div_ceil(8));
        let mut reads = self.regions(&inputs, &lanes);
        let written = [lanes.region(dst, dtype, 0)];
        self.check_operands(&inputs, &lanes, &reads, &written[0])?;
        let parallel = reads.len();
        reads.push(bits.clone());
        self.issue([&reads, &written], lanes.passes(), parallel, &mut |unit| {
            let [a, b] = [0, 1].map(|number| unit.fetch_input(inputs[number], &lanes, number));
            let bits = unit.fetch(&bits);
            let is_marked = [&a, &b, &bits].iter().any(|pack| !pack.marks.is_empty());
            let places =
                lanes.numbers().take(if is_marked || unit.machine.has_values { usize::MAX } else { 0 });
            let places: Vec<_> =
                places.map(|lane| ((lane % period / 8) as usize, 1_u8 << (lane % 8))).collect();
            let picks_a = |index: usize| Some(bits.bytes.get(places[index].0)? & places[index].1 != 0);

            let mut bytes = b.bytes.clone();
            for (index, lane) in
                bytes.chunks_exact_mut(size).enumerate().filter(|(index, _)| picks_a(*index) == Some(true))
            {
                lane.copy_from_slice(&a.bytes[index * size..][..size]);
            }
            let mut needs_values = false;
            let marks = marks(is_marked, places.len(), size, &mut |index| {
                let own = bits.mark(places[index].0, 1);
                let sides = [b.mark(index, size), a.mark(index, size)];
                if unit.unwritten_bits(own) & places[index].1 != 0 {
                    return unit.mark_bits(0xff, own);
                }
                needs_values |= picks_a(index).is_none() && (sides[0] == 0) != (sides[1] == 0);
                sides[usize::from(picks_a(index).unwrap_or(true))]
            });
            if needs_values {
                unit.report(Fault::NeedsValues);
            }
            unit.store(&written[0], &Pack { bytes, marks });
        })
    }
}
