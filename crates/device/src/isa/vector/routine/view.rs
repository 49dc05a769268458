//! The operands of a [`Routine`](super::Routine): which elements of a tensor it takes, and in which order.

use alloc::{vec, vec::Vec};

use super::super::Source;
use super::super::lanes::Region;
use super::super::nibbles::unpack;
use super::super::unit::{Pack, Unit};
use super::Outcome;
use super::number::{Array, to_elements};
use crate::dtype::DType;
use crate::fault::Fault;
use crate::isa::Loaded;
use crate::machine::tape::{Area, Feed, Place};
use crate::memory::LocalAddr;
use crate::units::BLOCK_BYTES;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Element {
    Whole(DType),
    /// `int4b_t`. It and the next can only be read.
    Nibble,
    /// A bit of a mask, the lowest of a byte first.
    Bit,
}

impl Element {
    /// What it is read as.
    pub(super) fn dtype(self) -> DType {
        match self {
            Self::Whole(dtype) => dtype,
            Self::Nibble => DType::Int8,
            Self::Bit => DType::UInt8,
        }
    }

    fn bits(self) -> u64 {
        match self {
            Self::Whole(dtype) => 8 * dtype.size(),
            Self::Nibble => 4,
            Self::Bit => 1,
        }
    }
}

/// An array of four axes, the last of which runs fastest. A scalar has one element, whatever its axes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct View {
    pub source: Source,
    pub element: Element,
    /// The place of its first element in the tensor. This and the `strides` count elements.
    pub offset: u32,
    pub extents: [u32; 4],
    /// 0 repeats the same elements along an axis.
    pub strides: [u32; 4],
}

/// A view that has passed its checks.
pub(super) enum Placed<'a> {
    Absent,
    Scalar(&'a Loaded, DType),
    Tensor(LocalAddr, &'a View),
}

impl View {
    fn len(&self) -> u64 {
        self.extents.iter().fold(1, |len: u64, extent| len.saturating_mul((*extent).into()))
    }

    /// How many elements lie from its first to its last.
    fn reach(&self) -> u64 {
        let steps = self.extents.iter().zip(self.strides);
        let last = steps.map(|(extent, stride)| u64::from(extent.saturating_sub(1)) * u64::from(stride));
        if self.len() == 0 { 0 } else { last.fold(1, u64::saturating_add) }
    }

    /// The place of each element, counted from the first.
    fn places(&self) -> Vec<usize> {
        places(self.extents.into_iter().zip(self.strides))
    }

    /// The bytes of `count` elements, from `place` on.
    fn bytes(&self, place: u64, count: u64) -> [u64; 2] {
        let first = (u64::from(self.offset) + place) * self.element.bits();
        [first / 8, (first + count * self.element.bits()).div_ceil(8) - first / 8]
    }
}

fn places(axes: impl Iterator<Item = (u32, u32)>) -> Vec<usize> {
    axes.filter(|(extent, _)| *extent != 1).fold(vec![0], |outer, (extent, stride)| {
        let along = |start: usize| (0..extent as usize).map(move |step| start + step * stride as usize);
        outer.into_iter().flat_map(along).collect()
    })
}

impl Placed<'_> {
    pub fn len(&self) -> usize {
        match self {
            Self::Absent => 0,
            Self::Scalar(..) => 1,
            Self::Tensor(_, view) => view.len() as usize,
        }
    }

    /// Its elements in their own order, for the tape of the core `slot`.
    pub fn feed(&self, slot: usize) -> Feed {
        match self {
            Self::Absent => Feed::Absent,
            Self::Scalar(scalar, dtype) => Feed::Scalar(scalar.bits.unwrap_or(u64::MAX), *dtype),
            Self::Tensor(tensor, view @ View { element: Element::Whole(dtype), .. }) => {
                let bytes = |place: usize| {
                    let [start, len] = view.bytes(place as u64, 1);
                    tensor.offset + start..tensor.offset + start + len
                };
                Feed::Tensor(Place::new(Area::Ub(slot as u16), view.places().into_iter().map(bytes)), *dtype)
            }
            Self::Tensor(..) => Feed::Packed,
        }
    }

    /// Its bytes, in the order of memory.
    pub fn region(&self) -> Option<Region> {
        let Self::Tensor(tensor, view) = self else { return None };
        let mut region = Region::empty(*tensor, view.element.dtype());
        if view.len() == 0 {
            return Some(region);
        }
        let axes = view.extents.into_iter().zip(view.strides);
        let mut axes: Vec<_> = axes.filter(|(extent, stride)| *extent > 1 && *stride > 0).collect();
        axes.sort_unstable_by_key(|(_, stride)| u32::MAX - stride);
        let run = axes.pop_if(|(_, stride)| *stride == 1).map_or(1, |(extent, _)| extent);
        for place in places(axes.into_iter()) {
            let [start, len] = view.bytes(place as u64, run.into());
            region.push(start, len);
        }
        Some(region)
    }
}

impl Unit<'_> {
    pub(super) fn place<'v>(&mut self, view: &'v View) -> Option<Placed<'v>> {
        match &view.source {
            Source::None => Some(Placed::Absent),
            Source::Scalar(scalar) => Some(Placed::Scalar(scalar, view.element.dtype())),
            _ if view.len() == 0 => Some(Placed::Absent),
            Source::Null => self.stop(Fault::WildAddress(None)),
            Source::Tensor(address) => {
                // Anything that passes this is small enough to list, and is then checked against its tensor.
                let most = self.most_elements() * 8 / view.element.bits().min(8);
                self.at_most("shape", view.len().max(view.reach()), most)?;
                Some(Placed::Tensor(self.aligned(*address, BLOCK_BYTES)?, view))
            }
        }
    }

    pub(super) fn fetch_view(&mut self, placed: &Placed) -> Option<Array> {
        let (tensor, view) = match placed {
            Placed::Absent => return None,
            Placed::Scalar(scalar, dtype) => {
                return Some(Array {
                    element: Element::Whole(*dtype),
                    len: 1,
                    pack: self.spread(scalar, *dtype, 1),
                });
            }
            Placed::Tensor(tensor, view) => (*tensor, view),
        };
        let dtype = view.element.dtype();
        let mut hull = Region::empty(tensor, dtype);
        let [start, len] = view.bytes(0, view.reach());
        hull.push(start, len);
        let hull = self.fetch(&hull);
        let places = view.places();
        let pack = match view.element {
            Element::Whole(_) => hull.take(dtype.size() as usize, &places),
            element => {
                let per_byte = 8 / element.bits() as usize;
                let places = places.iter().map(|place| place + view.offset as usize % per_byte);
                let mut pack =
                    hull.take(1, &places.clone().map(|place| place / per_byte).collect::<Vec<_>>());
                for (byte, place) in pack.bytes.iter_mut().zip(places.clone()) {
                    let is_bit = element == Element::Bit;
                    *byte = if is_bit {
                        *byte >> (place % 8) & 1
                    } else {
                        unpack(*byte)[place % 2].cast_unsigned()
                    };
                }
                for (mark, place) in pack.marks.iter_mut().zip(places).filter(|_| element == Element::Bit) {
                    let is_unwritten = self.unwritten_bits(*mark) >> (place % 8) & 1 == 1;
                    *mark = self.mark_bits(if is_unwritten { 0xff } else { 0 }, *mark);
                }
                pack
            }
        };
        Some(Array { element: view.element, len: places.len(), pack })
    }

    pub(super) fn store_view(&mut self, placed: &Placed, outcome: Outcome) {
        let (Placed::Tensor(_, view @ View { element: Element::Whole(dtype), .. }), Some(region)) =
            (placed, placed.region())
        else {
            return;
        };
        let size = dtype.size() as usize;
        let result = match outcome {
            Outcome::Numbers(numbers) => to_elements(&numbers, *dtype, self.call.mode.rounding()),
            Outcome::Elements(pack) => pack,
        };
        let has_values = self.machine.has_values;
        let count = result.bytes.len().max(result.marks.len()) / size;
        let is_marked = result.marks.iter().any(|mark| *mark != 0);
        let reach = view.reach() as usize * size;
        let mut hull = Pack {
            bytes: vec![0; reach * usize::from(has_values)],
            marks: vec![0; reach * usize::from(is_marked)],
        };
        let places = view.places();
        let share = places.len().div_ceil(count.max(1));
        for (index, place) in places.into_iter().enumerate().filter(|_| count > 0) {
            let from = index / share * size..(index / share + 1) * size;
            if let Some(bytes) = result.bytes.get(from.clone()).filter(|_| has_values) {
                hull.bytes[place * size..][..size].copy_from_slice(bytes);
            }
            if let Some(marks) = result.marks.get(from).filter(|_| is_marked) {
                hull.marks[place * size..][..size].copy_from_slice(marks);
            }
        }
        let start = region.hull().start;
        let mut packed = Pack::default();
        let mut at = 0;
        for run in &region.runs {
            let len = (run.end - run.start) as usize;
            packed.append(at, hull.part((run.start - start) as usize, len), len);
            at += len;
        }
        self.store(&region, &packed);
    }
}
