//! One `aclrtMalloc`.

use alloc::{rc::Rc, vec::Vec};

use super::{Span, Writes};
use crate::DType;
use crate::fault::Name;
use crate::launch::Instance;

#[derive(Debug)]
pub(crate) struct Allocation {
    pub name: Name,
    pub dtype: DType,
    /// The bytes that were asked for.
    pub size: u64,
    /// With the padding that the runtime adds.
    pub reserved_size: u64,
    pub writes: Writes,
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
        Self { name, dtype, size, reserved_size, writes, bytes, pending_fill: Some(fill) }
    }

    pub fn elements(&self) -> u64 {
        self.size / self.dtype.size()
    }

    /// A copy from the host. A short one leaves the rest as it was.
    pub fn upload(&mut self, bytes: Rc<Vec<u8>>) {
        if bytes.len() as u64 == self.size {
            (self.bytes, self.pending_fill) = (Some(bytes), None);
        } else {
            self.settle();
            if let Some(own) = &mut self.bytes {
                Rc::make_mut(own).iter_mut().zip(bytes.iter()).for_each(|(to, from)| *to = *from);
            }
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

    /// Records a write of the bytes `span`. An element that is written in part counts as written.
    pub fn record_write(&mut self, slot: usize, instance: Instance, tile: u32, span: Span) {
        let (shift, total) = (self.dtype.size().trailing_zeros(), self.elements());
        let ragged = self.dtype.size() - 1;
        if (span.start | span.len | span.pitch) & ragged == 0 {
            let elements = Span {
                start: span.start >> shift,
                len: span.len >> shift,
                pitch: span.pitch >> shift,
                ..span
            };
            return self.writes.record(slot, instance, tile, elements, total);
        }
        self.settle();
        for run in span.runs() {
            let (first, past) = (run.start >> shift, (run.end + ragged) >> shift);
            self.writes.record(slot, instance, tile, Span::run(first, past - first), total);
        }
    }

    fn settle(&mut self) {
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
