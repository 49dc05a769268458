//! `Compare` and `Select`, which keep one bit for each lane, the lowest bit first.

use alloc::{vec, vec::Vec};
use core::cmp::Ordering;

use super::lanes::{Lanes, Region};
use super::special::{COMPARE_BYTES, Special};
use super::unit::{Pack, Unit, VectorInput, marks};
use super::{CmpMode, Extent, SelMode, Source, VectorCall};
use crate::chip::Memory;
use crate::dtype::DType;
use crate::fault::{Fault, Use};
use crate::isa::Loaded;
use crate::machine::tape::Flow;
use crate::math::{floats, integers};
use crate::memory::{Address, LocalAddr};
use crate::opcode::Op;
use crate::units::BLOCK_BYTES;

fn holds(mode: CmpMode, order: Ordering) -> bool {
    match mode {
        CmpMode::Lt => order.is_lt(),
        CmpMode::Gt => order.is_gt(),
        CmpMode::Eq => order.is_eq(),
        CmpMode::Le => order.is_le(),
        CmpMode::Ge => order.is_ge(),
        CmpMode::Ne => order.is_ne(),
    }
}

impl Unit<'_> {
    pub fn compare(&mut self) -> Option<()> {
        let &VectorCall { dtype, mode, extent, .. } = self.call;
        let generation = self.generation;
        let mode = mode.comparison();
        let is_to_register = self.call.op == Op::CompareToRegister;
        if dtype == DType::Int32 && !generation.orders_int32 && mode != CmpMode::Eq {
            return self.refuse(&[dtype.cpp_name(), mode.into()], "EQ");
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
            Extent::Repeats { .. } if generation.compares_whole_repeats && !is_to_register => {
                lanes.segments = (0..lanes.repeats).map(|repeat| (repeat, 0..lanes.per_repeat)).collect();
            }
            _ => {}
        }
        let dst = self.dst()?;
        let inputs = [self.input(0)?, self.input(1)?];
        let len = (lanes.repeats * lanes.per_repeat / 8) as usize;
        let reads = self.regions(&inputs, &lanes);
        let written = [Region::first(dst, DType::UInt8, if is_to_register { 0 } else { len as u64 })];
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
                let is_set = order
                    .map_or(mode == CmpMode::Ne && generation.nan_is_unequal, |order| holds(mode, order));
                bytes[lane as usize / 8] |= u8::from(is_set) << (lane % 8);
            }
            let marks = unit.mark_comparison([&a, &b], &lanes, len);
            if is_to_register {
                unit.latch(Special::Compare, &Pack { bytes, marks }, COMPARE_BYTES as usize);
            } else {
                unit.store(&written[0], &Pack { bytes, marks });
                unit.note(&written[0], |unit| {
                    let bits = lanes.numbers().map(|lane| lane as u32).collect();
                    Flow::Comparison { mode, feeds: unit.feeds(&inputs, &lanes), bits }
                });
            }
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

    /// The first `bytes` of the compare register.
    fn held_scalar(&mut self, bytes: usize) -> Loaded {
        let held = self.compare_register().part(0, bytes);
        let bits = held.bytes.iter().rev().fold(0, |bits, byte| bits << 8 | u64::from(*byte));
        Loaded {
            bits: self.machine.has_values.then_some(bits),
            origin: self.marked_origin(held.mark(0, bytes)),
        }
    }

    /// Where `selMask` is, or `None` if its bits are those of the compare register.
    fn selection_bits(&mut self, mode: SelMode) -> Option<Option<LocalAddr>> {
        if self.call.sources[2] != Source::None {
            return self.tensor(2).map(Some);
        } else if mode != SelMode::TensorTensor {
            return Some(None);
        }
        // The register holds its address.
        let Loaded { bits, origin } = self.held_scalar(4);
        let Some(offset) = bits else { return self.stop(Fault::NeedsValues) };
        if let Some(origin) = origin {
            self.report(Fault::Uninitialized { origin, reaches: Use::Address });
            return Some(None);
        }
        self.aligned(Address::local(Memory::Ub, offset), BLOCK_BYTES).map(Some)
    }

    pub fn select(&mut self) -> Option<()> {
        let dtype = self.call.dtype;
        let mode = self.call.mode.selection();
        if mode != SelMode::SameBits && !self.generation.has_later_selects {
            return self.refuse(&[mode.into()], SelMode::SameBits.into());
        }
        let lanes = self.lanes(dtype)?;
        let size = dtype.size() as usize;
        let dst = self.dst()?;
        let held = (self.call.sources[1] == Source::None).then(|| self.held_scalar(size));
        let second = held.as_ref().map(VectorInput::Scalar);
        let inputs = [self.input(0)?, second.or_else(|| self.input(1))?];
        let bits = self.selection_bits(mode)?;
        let period = match bits {
            None => lanes.per_repeat.min(8 * COMPARE_BYTES),
            Some(_) if mode == SelMode::SameBits => lanes.per_repeat,
            Some(_) => u64::MAX,
        };
        let past = lanes.segments.last().map_or(0, |(repeat, last)| repeat * lanes.per_repeat + last.end);
        let mask = bits.map(|bits| Region::first(bits, DType::UInt8, past.min(period).div_ceil(8)));
        let mut reads = self.regions(&inputs, &lanes);
        let written = [lanes.region(dst, dtype, 0)];
        self.check_operands(&inputs, &lanes, &reads, &written[0])?;
        let parallel = reads.len();
        reads.extend(mask.clone());
        self.issue([&reads, &written], lanes.passes(), parallel, &mut |unit| {
            let [a, b] = [0, 1].map(|number| unit.fetch_input(inputs[number], &lanes, number));
            let bits = match &mask {
                Some(mask) => unit.fetch(mask),
                None => unit.compare_register(),
            };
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
            unit.note(&written[0], |unit| {
                let pick =
                    |(index, lane): (usize, u64)| ((lane % period) as u32, picks_a(index) == Some(true));
                Flow::Selection {
                    dtype,
                    feeds: unit.feeds(&inputs, &lanes),
                    mask: mask.as_ref().map(|mask| unit.place_of(mask)),
                    picks: lanes.numbers().enumerate().map(pick).collect(),
                }
            });
        })
    }
}
