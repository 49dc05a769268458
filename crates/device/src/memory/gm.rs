//! One `aclrtMalloc`.

use alloc::{rc::Rc, vec::Vec};
use core::ops::Range;

use super::{Span, Writes};
use crate::DType;
use crate::check::{GmHistory, GmShadow};
use crate::fault::{Name, Site};

#[derive(Debug)]
pub(crate) struct Allocation {
    pub name: Name,
    pub dtype: DType,
    /// The bytes that were asked for.
    pub size: u64,
    /// With the padding that the runtime adds.
    pub reserved_size: u64,
    pub writes: Writes,
    pub history: GmHistory,
    pub shadow: GmShadow,
    /// The host has written the elements below this.
    uploaded: u64,
    /// The raced elements of the records that the host has taken away.
    raced_before: u64,
    /// Shared with the host until either side writes. `None` when the run leaves values out, and empty until it is
    /// first used.
    bytes: Option<Rc<Vec<u8>>>,
    /// The byte that never-written elements should hold and do not yet. Filling waits for the first read, so an
    /// output that is written whole is never filled.
    pending_fill: Option<u8>,
}

impl Allocation {
    pub fn new(
        name: Name,
        dtype: DType,
        size: u64,
        reserved_size: u64,
        bytes: Option<Vec<u8>>,
        fill: u8,
    ) -> Self {
        let (bytes, writes) = (bytes.map(Rc::new), Writes::default());
        let (history, shadow) = Default::default();
        Self {
            name,
            dtype,
            size,
            reserved_size,
            writes,
            history,
            shadow,
            uploaded: 0,
            raced_before: 0,
            bytes,
            pending_fill: Some(fill),
        }
    }

    pub fn elements(&self) -> u64 {
        self.size / self.dtype.size()
    }

    pub fn holds_bytes(&self) -> bool {
        self.bytes.is_some()
    }

    pub fn raced_elements(&self) -> u64 {
        self.raced_before + self.writes.raced.len()
    }

    pub fn take_writes(&mut self) -> Writes {
        self.settle();
        self.raced_before = self.raced_elements();
        self.writes.tainted = self.shadow.elements.clone();
        core::mem::take(&mut self.writes)
    }

    /// Notes that the host has written the first `bytes`.
    pub fn mark_uploaded(&mut self, bytes: u64) {
        let elements = bytes.min(self.size) / self.dtype.size();
        self.uploaded = self.uploaded.max(elements);
        self.shadow.elements.remove(0..elements);
    }

    /// The never-written bytes within `bytes`, in whole elements.
    pub fn holes(&self, bytes: Range<u64>) -> impl Iterator<Item = Range<u64>> {
        let shift = self.dtype.size().trailing_zeros();
        let elements = bytes.start >> shift..(bytes.end + self.dtype.size() - 1) >> shift;
        let is_plain_input = elements.end <= self.uploaded && self.shadow.elements.is_empty();
        let holes = (!is_plain_input).then(|| {
            let fresh = self
                .writes
                .written
                .gaps_in(elements.start.max(self.uploaded).min(elements.end)..elements.end);
            fresh.chain(self.shadow.elements.runs_in(elements))
        });
        holes.into_iter().flatten().map(move |run| run.start << shift..run.end << shift)
    }

    /// A copy from the host. A short one leaves the rest as it was.
    pub fn upload(&mut self, bytes: Rc<Vec<u8>>) {
        self.mark_uploaded(bytes.len() as u64);
        if bytes.len() as u64 == self.size {
            (self.bytes, self.pending_fill) = (Some(bytes), None);
        } else {
            self.settle();
            if let Some(own) = &mut self.bytes {
                Rc::make_mut(own).iter_mut().zip(bytes.iter()).for_each(|(to, from)| *to = *from);
            }
        }
    }

    /// Takes `spare` as its storage, if it has none yet and the size is right. The old contents never show: each
    /// element is written or filled before it is read.
    pub fn recycle(&mut self, spare: Vec<u8>) {
        if self.bytes.as_ref().is_some_and(|bytes| bytes.is_empty()) && spare.len() as u64 == self.size {
            self.put_bytes(spare);
        }
    }

    /// The contents, for reading.
    pub fn bytes(&mut self) -> Option<&Rc<Vec<u8>>> {
        self.settle();
        self.bytes.as_ref()
    }

    /// Takes the contents out for writing; [`Self::put_bytes`] returns them.
    pub fn take_bytes(&mut self) -> Option<Vec<u8>> {
        let mut bytes = core::mem::take(Rc::make_mut(self.bytes.as_mut()?));
        if bytes.is_empty() {
            bytes = alloc::vec![0; self.size as usize];
        }
        Some(bytes)
    }

    pub fn put_bytes(&mut self, bytes: Vec<u8>) {
        if let Some(shared) = &mut self.bytes {
            *Rc::make_mut(shared) = bytes;
        }
    }

    /// Records a write of the bytes `span`, and returns the elements that had been written before. An element that
    /// is written in part counts as written.
    pub fn record_write(&mut self, slot: usize, site: Site, span: Span) -> Vec<Range<u64>> {
        let (shift, total, mut again) = (self.dtype.size().trailing_zeros(), self.elements(), Vec::new());
        if (span.start | span.len | span.pitch).is_multiple_of(self.dtype.size()) {
            let elements = Span {
                start: span.start >> shift,
                len: span.len >> shift,
                pitch: span.pitch >> shift,
                ..span
            };
            self.writes.record(slot, site, elements, total, &mut again);
        } else {
            self.settle();
            for run in span.element_runs(shift, u64::MAX >> 1) {
                self.writes.record(slot, site, Span::run(run.start, run.end - run.start), total, &mut again);
            }
        }
        again
    }

    /// Gives never-written elements their fill.
    pub fn settle(&mut self) {
        let (size, total) = (self.dtype.size(), self.elements());
        if let (Some(fill), Some(bytes)) = (self.pending_fill.take(), &mut self.bytes) {
            let bytes = Rc::make_mut(bytes);
            bytes.resize(self.size as usize, fill);
            for gap in self.writes.written.gaps_in(0..total) {
                bytes[(gap.start * size) as usize..(gap.end * size) as usize].fill(fill);
            }
        }
    }
}
