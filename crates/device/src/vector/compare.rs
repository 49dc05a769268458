//! `Compare` and `Select`, which keep one bit for each lane, the lowest bit first.

use alloc::{vec, vec::Vec};
use core::cmp::Ordering;

use super::lanes::{Lanes, Region};
use super::number::{floats, integers};
use super::unit::{Pack, Unit, marks};
use super::{Extent, VectorCall};
use crate::fault::Fault;
use crate::{Arch, DType};

/// `CMPMODE`'s enumerators, by value.
const MODES: [&str; 6] = ["LT", "GT", "EQ", "LE", "GE", "NE"];
const EQUAL: u32 = 2;
const NOT_EQUAL: u32 = 5;

fn holds(mode: u32, order: Ordering) -> bool {
    [order.is_lt(), order.is_gt(), order.is_eq(), order.is_le(), order.is_ge(), order.is_ne()][mode as usize]
}

impl Unit<'_> {
    pub fn compare(&mut self) -> Option<()> {
        let (&VectorCall { dtype, mode, extent, .. }, arch) = (self.call, self.machine.chip.arch);
        self.at_most("cmpMode", mode.into(), NOT_EQUAL.into())?;
        if (arch, dtype) == (Arch::Dav2201, DType::Int32) && mode != EQUAL {
            return self.refuse(&[dtype.cpp_name(), MODES[mode as usize]], "EQ");
        }
        let mut lanes = self.lanes(dtype)?;
        // The older units compare whole repeats only. The others give 0 for the lanes that are off.
        let takes_whole_repeats = !matches!(arch, Arch::Dav3002 | Arch::Dav3510);
        match extent {
            Extent::Count(count)
                if takes_whole_repeats && !u64::from(count).is_multiple_of(lanes.per_repeat) =>
            {
                let (allowed, multiple_of) = (0..self.most_elements() / dtype.size() + 1, lanes.per_repeat);
                return self.stop(Fault::Parameter {
                    name: "count",
                    value: count.into(),
                    allowed,
                    multiple_of,
                });
            }
            Extent::Repeats { .. } if takes_whole_repeats => {
                lanes.segments = (0..lanes.repeats).map(|repeat| (repeat, 0..lanes.per_repeat)).collect();
            }
            _ => {}
        }
        let (dst, inputs) = (self.dst()?, [self.input(0)?, self.input(1)?]);
        let len = (lanes.repeats * lanes.per_repeat / 8) as usize;
        let (reads, written) =
            (self.regions(&inputs, &lanes), [Region::first(dst, DType::UInt8, len as u64)]);
        self.issue([&reads, &written], (lanes.repeats, lanes.per_repeat), reads.len(), &mut |unit| {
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
                    order.map_or(mode == NOT_EQUAL && arch != Arch::Dav2201, |order| holds(mode, order));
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
        let (size, mut unwritten) = (self.call.dtype.size() as usize, vec![(0, 0); len]);
        for (index, lane) in lanes.numbers().enumerate() {
            let (mark, (bits, own)) =
                (a.mark(index, size).max(b.mark(index, size)), &mut unwritten[lane as usize / 8]);
            (*bits, *own) = (*bits | u8::from(mark != 0) << (lane % 8), mark.max(*own));
        }
        unwritten.into_iter().map(|(bits, mark)| self.mark_bits(bits, mark)).collect()
    }

    pub fn select(&mut self) -> Option<()> {
        let VectorCall { dtype, mode, .. } = *self.call;
        self.at_most("selMode", mode.into(), 2)?;
        let (lanes, size) = (self.lanes(dtype)?, dtype.size() as usize);
        let (dst, inputs, bits) = (self.dst()?, [self.input(0)?, self.input(1)?], self.tensor(2)?);
        // `VSEL_CMPMASK_SPR` uses the first repeat's bits in every repeat.
        let period = if mode == 0 { lanes.per_repeat } else { u64::MAX };
        let past = lanes.segments.last().map_or(0, |(repeat, last)| repeat * lanes.per_repeat + last.end);
        let bits = Region::first(bits, DType::UInt8, past.min(period).div_ceil(8));
        let (mut reads, written) = (self.regions(&inputs, &lanes), [lanes.region(dst, dtype, 0)]);
        let parallel = reads.len();
        reads.push(bits.clone());
        self.issue([&reads, &written], (lanes.repeats, lanes.per_repeat), parallel, &mut |unit| {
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
                let (own, sides) =
                    (bits.mark(places[index].0, 1), [b.mark(index, size), a.mark(index, size)]);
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
