//! The bytes of a tensor that is too large to hold whole. A page is made when it is first touched.

use alloc::{boxed::Box, rc::Rc, vec::Vec};
use core::fmt;

const PAGE: u64 = 4096;
/// The most that one tensor holds. After that, each new page takes the place of the oldest.
const MAX_SPARSE_BYTES: u64 = 1 << 28;

/// Fills a slice with what a tensor holds at first, from an offset on. Both are in whole elements.
pub type InitialBytes = Rc<dyn Fn(u64, &mut [u8])>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Purpose {
    Reading,
    Writing,
}

/// It is a trait so that a program which makes no such tensor leaves the code out.
pub(crate) trait Sparse: fmt::Debug {
    /// The bytes from `offset` to the end of their page, which holds whole cache lines.
    fn rest_of_page(&mut self, offset: u64, purpose: Purpose) -> &mut [u8];

    /// All the bytes in one piece, unless they are too many.
    fn whole(&mut self) -> Option<Vec<u8>>;

    /// Whether it has failed to give the right bytes.
    fn has_failed(&self) -> bool;
}

struct Frame {
    page: usize,
    is_changed: bool,
    bytes: Box<[u8]>,
}

const ABSENT: u32 = 0;
/// It had been written when it had to make room.
const LOST: u32 = u32::MAX;

pub(crate) struct Pages {
    size: u64,
    initial: InitialBytes,
    /// For each page, one more than the number of its frame, or [`ABSENT`] or [`LOST`].
    places: Vec<u32>,
    frames: Vec<Frame>,
    oldest: usize,
    has_failed: bool,
}

impl fmt::Debug for Pages {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{} of {} pages", self.frames.len(), self.places.len())
    }
}

impl Pages {
    pub fn new(size: u64, initial: InitialBytes) -> Self {
        let places = alloc::vec![ABSENT; size.div_ceil(PAGE) as usize];
        Self { size, initial, places, frames: Vec::new(), oldest: 0, has_failed: false }
    }

    /// Gives the number of the frame that it has put `page` in.
    #[cold]
    fn bring_in(&mut self, page: usize) -> usize {
        self.has_failed |= self.places[page] == LOST;
        let mut number = self.frames.len();
        if (number as u64) < MAX_SPARSE_BYTES / PAGE {
            self.frames.push(Frame { page, is_changed: false, bytes: alloc::vec![0; PAGE as usize].into() });
        } else {
            number = self.oldest;
            self.oldest = (number + 1) % self.frames.len();
            let frame = &mut self.frames[number];
            self.places[frame.page] = if frame.is_changed { LOST } else { ABSENT };
            frame.page = page;
            frame.is_changed = false;
        }
        (self.initial)(page as u64 * PAGE, &mut self.frames[number].bytes);
        self.places[page] = number as u32 + 1;
        number
    }
}

impl Sparse for Pages {
    fn rest_of_page(&mut self, offset: u64, purpose: Purpose) -> &mut [u8] {
        let page = (offset / PAGE) as usize;
        let number = match self.places[page] {
            ABSENT | LOST => self.bring_in(page),
            place => place as usize - 1,
        };
        let frame = &mut self.frames[number];
        frame.is_changed |= purpose == Purpose::Writing;
        &mut frame.bytes[(offset % PAGE) as usize..]
    }

    fn whole(&mut self) -> Option<Vec<u8>> {
        if self.size > MAX_SPARSE_BYTES {
            self.has_failed = true;
            return None;
        }
        let mut bytes = alloc::vec![0; self.size as usize];
        (self.initial)(0, &mut bytes);
        for frame in &self.frames {
            let place = &mut bytes[frame.page * PAGE as usize..];
            let len = place.len().min(frame.bytes.len());
            place[..len].copy_from_slice(&frame.bytes[..len]);
        }
        Some(bytes)
    }

    fn has_failed(&self) -> bool {
        self.has_failed
    }
}
