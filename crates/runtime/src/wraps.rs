//! The integers that wrapped around in the user's code and then steered it, as a report wants them, and the way of their
//! marks from the host through GM to a kernel.

use alloc::vec::Vec;

use ascend_device::GmAddr;
use ascend_device::record::Line;
use cxx_base::Scalar;
use cxx_base::diagnostic::Place;
use cxx_vm::{Overflow, Sink, Taint, Thread, Wrapped, Wrapping};

use crate::journal::Journal;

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

/// Where something that was computed from a [`Wrap`] has decided what happens.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WrapUse {
    pub line: Line,
    pub sink: Sink,
}

/// The wraps of a tiling function, and the tiling that it has left if any of them have reached that.
#[derive(Clone, Debug, Default)]
pub struct TilingWraps {
    places: Vec<Wrapped>,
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

impl Journal {
    /// The values that wrapped around and were then used, in the order in which their places first wrapped.
    pub fn wraps(&self) -> Vec<Wrap> {
        let wrap = |Wrapped { at, overflow, is_host, uses }| {
            let Overflow { how, scalar, operands, exact, kept } = overflow;
            let uses = uses.iter().filter_map(|(at, sink)| {
                Some(WrapUse { line: Line::new(at.file.into(), at.line)?, sink: *sink })
            });
            Wrap { place: Place::of(at), exact, kept, scalar, how, operands, is_host, uses: uses.collect() }
        };
        let places = self.notes().wraps.places();
        places.into_iter().map(wrap).filter(|wrap| !wrap.uses.is_empty()).collect()
    }

    /// Before the run: says that the tiling `bytes` lie at `address`. A field that was pinned since has lost its mark.
    #[doc(hidden)]
    pub fn inherit_wraps(&self, wraps: &TilingWraps, address: GmAddr, bytes: &[u8]) {
        let mut taints = wraps.taints.clone();
        for (word, (old, new)) in taints.chunks_mut(4).zip(wraps.bytes.chunks(4).zip(bytes.chunks(4))) {
            if old != new {
                word.fill(Taint::CLEAN.0);
            }
        }
        self.notes().wraps.resume(&wraps.places);
        self.note_upload(address, &taints);
    }

    /// The host copies bytes with these `taints` to the device.
    pub(crate) fn note_upload(&self, to: GmAddr, taints: &[u8]) {
        let marked = &mut self.notes().marks_in_gm.0;
        marked.retain(|(start, _)| *start != to);
        if marked.len() < MOST_MARKED && has_marks(taints) {
            marked.push((to, taints.into()));
        }
    }
}
