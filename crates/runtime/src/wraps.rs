//! The integers that wrapped around in the user's code and then steered it, as a report wants them, and the way of their
//! marks from the host through GM to a kernel.

use alloc::vec::Vec;

use ascend_device::GmAddr;
use ascend_device::record::Line;
use cxx_base::Scalar;
use cxx_base::diagnostic::Place;
use cxx_vm::{Overflow, Sink, Taint, Thread, Wrapped, Wrapping};

/// A longer copy to the device is taken for data, whose marks are not followed.
const LONGEST_MARKED: usize = 1 << 14;
const MOST_MARKED: usize = 16;

/// A value that did not fit its type. Each place has one: the last before anything from there was used.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Wrap {
    pub place: Option<Place>,
    pub exact: i128,
    pub kept: i128,
    /// The type that it had to fit.
    pub scalar: Scalar,
    pub how: Wrapping,
    /// A conversion or a negation has only the first.
    pub operands: [i128; 2],
    /// It was computed by `main` or by a tiling function.
    pub is_host: bool,
    pub uses: Vec<WrapUse>,
}

impl Wrap {
    pub(crate) fn of(Wrapped { at, overflow, is_host, uses }: Wrapped) -> Self {
        let Overflow { how, scalar, operands, exact, kept } = overflow;
        let uses = uses
            .into_iter()
            .filter_map(|(at, sink)| Some(WrapUse { line: Line::new(at.file.into(), at.line)?, sink }));
        Self { place: Place::of(at), exact, kept, scalar, how, operands, is_host, uses: uses.collect() }
    }
}

/// Where something that was computed from a [`Wrap`] has decided what happens.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WrapUse {
    pub line: Line,
    pub sink: Sink,
}

/// The wraps of a tiling function, and the tiling that it has left if any of them have reached that.
#[derive(Clone, Debug, Default)]
pub struct TilingWraps {
    pub(crate) places: Vec<Wrapped>,
    bytes: Vec<u8>,
    taints: Vec<u8>,
}

impl TilingWraps {
    pub(crate) fn of(thread: &Thread, tiling: u64, bytes: &[u8]) -> Self {
        let taints = thread.memory.taints(tiling, bytes.len() as u64);
        match thread.wraps() {
            Some(wraps) if has_marks(taints) => {
                Self { places: wraps.places(), bytes: bytes.into(), taints: taints.into() }
            }
            _ => Self::default(),
        }
    }

    /// The taints of the tiling as it is launched. A field that was pinned since has lost its mark.
    pub(crate) fn taints_of(&self, bytes: &[u8]) -> Vec<u8> {
        let mut taints = self.taints.clone();
        for (word, (old, new)) in taints.chunks_mut(4).zip(self.bytes.chunks(4).zip(bytes.chunks(4))) {
            if old != new {
                word.fill(Taint::CLEAN.0);
            }
        }
        taints
    }
}

fn has_marks(taints: &[u8]) -> bool {
    taints.len() <= LONGEST_MARKED && taints.iter().any(|taint| Taint(*taint).is_wrap())
}

/// The marks among some bytes' taints, with the other taints left out.
pub(crate) fn mark_of(taints: &[u8], index: usize) -> Taint {
    taints.get(index).map(|taint| Taint(*taint)).filter(|taint| taint.is_wrap()).unwrap_or_default()
}

/// The latest copies to the device that had marks, each with the taints of its bytes.
#[derive(Default)]
pub(crate) struct MarksInGm(Vec<(GmAddr, Vec<u8>)>);

impl MarksInGm {
    /// The host copies bytes with these `taints` to the device.
    pub fn note_upload(&mut self, to: GmAddr, taints: &[u8]) {
        self.0.retain(|(start, _)| *start != to);
        if self.0.len() < MOST_MARKED && has_marks(taints) {
            self.0.push((to, taints.into()));
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn at(&self, allocation: u32, offset: u64) -> Taint {
        let mark = |(start, taints): &(GmAddr, Vec<u8>)| {
            let index = offset.checked_sub(start.parts().1).filter(|_| start.parts().0 == allocation);
            index.and_then(|index| usize::try_from(index).ok()).map(|index| mark_of(taints, index))
        };
        self.0.iter().filter_map(mark).max().unwrap_or_default()
    }
}
