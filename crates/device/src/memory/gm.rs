//! One `aclrtMalloc`.

use alloc::{boxed::Box, rc::Rc, vec::Vec};
use core::ops::Range;

use super::{POISON, Purpose, Sparse, Writes};
use crate::check::{DataCaches, GmHistory, GmShadow};
use crate::dtype::DType;
use crate::ranges::{ElementSet, Span};
use crate::site::{Name, Site};

/// The largest allocation that a run without values gives bytes to, when the host writes a part of it.
const MOST_KEPT_WITHOUT_VALUES: u64 = 1 << 26;

/// Matmul is using a workspace's system part.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Guard {
    /// Its messages lie below this.
    pub messages_end: u64,
}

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
    pub caches: DataCaches,
    /// In a workspace, the bytes that `GetUserWorkspace` skips.
    pub system_part: u64,
    /// The kernel's parameter is known not to stand for the user's part at the start of the allocation.
    pub is_system_part_apart: bool,
    pub guard: Option<Guard>,
    /// Its name and type are stand-ins until [`Self::adopt`].
    pub is_untyped: bool,
    /// The host has written the bytes below this, and the elements in `patched`.
    uploaded: u64,
    patched: ElementSet,
    /// In a run without values, the bytes that hold their right contents all the same.
    known: ElementSet,
    /// The raced elements of the records that the host has taken away.
    raced_before: u64,
    /// Shared with the host until either side writes. `None` when the run leaves values out, and empty until it is
    /// first used.
    bytes: Option<Rc<Vec<u8>>>,
    /// In the place of `bytes`, for a large tensor of generated values.
    sparse: Option<Box<dyn Sparse>>,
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
        let bytes = bytes.map(Rc::new);
        let writes = Writes::default();
        let (history, shadow) = Default::default();
        Self {
            name,
            dtype,
            size,
            reserved_size,
            writes,
            history,
            shadow,
            caches: DataCaches::default(),
            system_part: 0,
            is_system_part_apart: false,
            guard: None,
            is_untyped: false,
            uploaded: 0,
            patched: ElementSet::default(),
            known: ElementSet::default(),
            raced_before: 0,
            bytes,
            sparse: None,
            pending_fill: Some(fill),
        }
    }

    pub fn elements(&self) -> u64 {
        self.size / self.dtype.size()
    }

    pub fn holds_bytes(&self) -> bool {
        self.bytes.is_some() || self.is_sparse()
    }

    pub fn hold_sparsely(&mut self, sparse: Box<dyn Sparse>) {
        self.sparse = Some(sparse);
        self.pending_fill = None;
    }

    #[inline]
    pub fn is_sparse(&self) -> bool {
        self.sparse.is_some()
    }

    pub fn has_lost_values(&self) -> bool {
        self.sparse.as_ref().is_some_and(|sparse| sparse.has_failed())
    }

    /// Fills `to` from `offset` on. What lies past the end arrives as poison.
    pub fn read_sparse(&mut self, mut offset: u64, mut to: &mut [u8]) {
        while !to.is_empty() && offset < self.size {
            let wanted = (self.size - offset).min(to.len() as u64) as usize;
            let held = self.bytes_at(offset);
            let (part, rest) = to.split_at_mut(wanted.min(held.len()));
            part.copy_from_slice(&held[..part.len()]);
            offset += part.len() as u64;
            to = rest;
        }
        to.fill(POISON);
    }

    /// Fills the part of `range` that it has with `from`. Where that ends early, poison follows.
    pub fn write_sparse(&mut self, mut range: Range<u64>, mut from: &[u8]) {
        range.end = range.end.min(self.size);
        while range.start < range.end {
            let held = self.bytes_at_mut(range.start);
            let len = (range.end - range.start).min(held.len() as u64) as usize;
            let (part, rest) = from.split_at(len.min(from.len()));
            held[..part.len()].copy_from_slice(part);
            held[part.len()..len].fill(POISON);
            range.start += len as u64;
            from = rest;
        }
    }

    /// Puts sparse bytes in one piece, if it can.
    #[inline]
    fn make_whole(&mut self) {
        if let Some(bytes) = self.sparse.as_mut().and_then(|sparse| sparse.whole()) {
            self.bytes = Some(Rc::new(bytes));
            self.sparse = None;
        }
    }

    pub fn raced_elements(&self) -> u64 {
        self.raced_before + self.writes.raced.len()
    }

    pub fn take_writes(&mut self) -> Writes {
        if !self.writes.written.is_empty() {
            self.settle();
        }
        self.raced_before = self.raced_elements();
        self.writes.tainted = self.shadow.elements.clone();
        core::mem::take(&mut self.writes)
    }

    /// Gives untyped bytes a name and a type, unless a kernel has written them or they are no whole elements.
    pub fn adopt(&mut self, name: &str, dtype: DType) {
        if self.is_untyped
            && self.writes.runs.is_empty()
            && self.writes.dropped.is_empty()
            && self.size.is_multiple_of(dtype.size())
        {
            self.name = name.into();
            self.dtype = dtype;
            self.is_untyped = false;
            let bytes = core::mem::take(&mut self.patched);
            let elements = |run: Range<u64>| run.start / dtype.size()..run.end.div_ceil(dtype.size());
            self.patched = bytes.runs_in(0..self.size).map(elements).collect();
        }
    }

    /// Notes that the host has written the first `bytes`.
    pub fn mark_uploaded(&mut self, bytes: u64) {
        self.uploaded = self.uploaded.max(bytes.min(self.size));
        self.shadow.elements.remove(0..bytes.min(self.size) / self.dtype.size());
    }

    /// The never-written bytes within `bytes`, in whole elements.
    pub fn holes(&self, bytes: Range<u64>) -> impl Iterator<Item = Range<u64>> {
        let shift = self.dtype.size().trailing_zeros();
        let elements = self.elements_of(bytes);
        let uploaded = self.uploaded >> shift;
        let is_plain_input = elements.end <= uploaded && self.shadow.elements.is_empty();
        let holes = (!is_plain_input).then(|| {
            let fresh =
                self.writes.written.gaps_in(elements.start.max(uploaded).min(elements.end)..elements.end);
            let fresh = fresh.flat_map(|run| self.patched.gaps_in(run));
            fresh.chain(self.shadow.elements.runs_in(elements))
        });
        holes.into_iter().flatten().map(move |run| run.start << shift..run.end << shift)
    }

    /// The elements that `bytes` touch.
    #[inline]
    pub fn elements_of(&self, bytes: Range<u64>) -> Range<u64> {
        let shift = self.dtype.size().trailing_zeros();
        bytes.start >> shift..(bytes.end + self.dtype.size() - 1) >> shift
    }

    /// Whether there is no hole in `bytes`.
    pub fn is_written(&self, bytes: Range<u64>) -> bool {
        let elements = self.elements_of(bytes.clone());
        if elements.end * self.dtype.size() <= self.uploaded {
            return !self.shadow.elements.meets(elements);
        }
        let may_be = self.writes.written.contains(elements.end - 1) || !self.patched.is_empty();
        may_be && self.holes(bytes).next().is_none()
    }

    /// Whether the holes in `bytes` are just the elements that no kernel has written.
    pub fn has_only_clean_writes(&self, bytes: Range<u64>) -> bool {
        let elements = self.elements_of(bytes.clone());
        self.uploaded <= bytes.start
            && !self.patched.meets(elements.clone())
            && !self.shadow.elements.meets(elements)
    }

    /// A copy from the host. A short one leaves the rest as it was.
    pub fn upload(&mut self, bytes: Rc<Vec<u8>>, has_values: bool) {
        self.mark_uploaded(bytes.len() as u64);
        if !has_values {
            self.known.insert(0..self.size.min(bytes.len() as u64));
        }
        if bytes.len() as u64 == self.size {
            self.bytes = Some(bytes);
            self.pending_fill = None;
        } else {
            self.settle();
            if let Some(own) = &mut self.bytes {
                Rc::make_mut(own).iter_mut().zip(bytes.iter()).for_each(|(to, from)| *to = *from);
            }
        }
    }

    /// Lets the host change `range`, which is inside the allocation. An element that is written in part counts as
    /// written.
    pub fn patch(&mut self, range: Range<u64>, has_values: bool, write: impl FnOnce(&mut [u8])) {
        let size = self.dtype.size();
        if range.start <= self.uploaded {
            self.uploaded = self.uploaded.max(range.end);
        }
        let elements = range.start / size..range.end.div_ceil(size);
        self.patched.insert(elements.clone());
        self.shadow.elements.remove(elements);
        self.keep_bytes();
        self.settle();
        if let Some(bytes) = &mut self.bytes {
            write(&mut Rc::make_mut(bytes)[range.start as usize..range.end as usize]);
            if !has_values {
                self.known.insert(range);
            }
        }
    }

    /// Makes it hold bytes in a run without values too, unless it is large.
    pub fn keep_bytes(&mut self) {
        if !self.holds_bytes() && self.size <= MOST_KEPT_WITHOUT_VALUES {
            self.bytes = Some(Rc::default());
        }
    }

    /// Whether `bytes` are right, in a run without values.
    pub fn knows(&self, bytes: Range<u64>) -> bool {
        self.holds_bytes()
            && self.known.gaps_in(bytes.start.min(self.size)..bytes.end.min(self.size)).next().is_none()
    }

    /// Whether any of `bytes` is right, in a run without values.
    pub fn knows_any(&self, bytes: Range<u64>) -> bool {
        self.known.meets(bytes)
    }

    /// Notes that a kernel has stored right contents, in a run without values.
    pub fn mark_known(&mut self, bytes: Range<u64>) {
        self.known.insert(bytes.start..bytes.end.min(self.size));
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
        self.make_whole();
        self.settle();
        self.bytes.as_ref()
    }

    /// The contents from `offset` on, at least to the end of its cache line. It has to hold them, and to be settled.
    #[inline]
    pub fn bytes_at(&mut self, offset: u64) -> &[u8] {
        match (&self.bytes, &mut self.sparse) {
            (Some(bytes), _) => &bytes[offset as usize..],
            (None, Some(sparse)) => sparse.rest_of_page(offset, Purpose::Reading),
            (None, None) => &[],
        }
    }

    #[inline]
    pub fn bytes_at_mut(&mut self, offset: u64) -> &mut [u8] {
        match (&mut self.bytes, &mut self.sparse) {
            (Some(bytes), _) => &mut Rc::make_mut(bytes)[offset as usize..],
            (None, Some(sparse)) => sparse.rest_of_page(offset, Purpose::Writing),
            (None, None) => &mut [],
        }
    }

    /// Takes the contents out for writing; [`Self::put_bytes`] returns them.
    pub fn take_bytes(&mut self) -> Option<Vec<u8>> {
        self.make_whole();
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
        let shift = self.dtype.size().trailing_zeros();
        let total = self.elements();
        let mut again = Vec::new();
        if !self.known.is_empty() {
            span.runs().for_each(|run| self.known.remove(run));
        }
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
        let size = self.dtype.size();
        let total = self.elements();
        if let (Some(fill), Some(bytes)) = (self.pending_fill.take(), &mut self.bytes) {
            let bytes = Rc::make_mut(bytes);
            bytes.resize(self.size as usize, fill);
            for gap in self.writes.written.gaps_in(0..total) {
                bytes[(gap.start * size) as usize..(gap.end * size) as usize].fill(fill);
            }
        }
    }
}
