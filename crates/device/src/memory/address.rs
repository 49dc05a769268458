//! Where a tensor starts, and the bytes from there that an instruction touches.

use crate::chip::Memory;
use crate::ranges::Span;

/// Views stop here, far outside any memory, so that address arithmetic cannot overflow.
pub(crate) const FURTHEST_ADDRESS: u64 = 1 << 56;

/// A pointer to GM: `GM_ADDR`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GmAddr {
    pub(crate) allocation: u32,
    pub(crate) offset: u64,
}

#[doc(hidden)]
impl GmAddr {
    /// Only `Core::issue` and the host's hidden calls check that such an allocation exists.
    pub fn from_parts(allocation: u32, offset: u64) -> Self {
        Self { allocation, offset }
    }

    pub fn parts(self) -> (u32, u64) {
        (self.allocation, self.offset)
    }
}

impl GmAddr {
    /// The bytes `span`, counted from this address.
    pub(crate) fn operand(self, span: Span) -> Operand {
        let span = Span { start: self.offset + span.start, ..span };
        Operand { space: Space::Gm(self.allocation), span, buffer: None, checks: Checks::All }
    }
}

/// An [`Address::Local`], where nothing else will do.
#[derive(Clone, Copy, Debug)]
pub(crate) struct LocalAddr {
    pub memory: Memory,
    pub offset: u64,
    pub buffer: Option<u16>,
}

impl LocalAddr {
    /// The bytes `span`, counted from this address in the core `slot`.
    pub fn operand(self, slot: usize, span: Span) -> Operand {
        let span = Span { start: self.offset + span.start, ..span };
        Operand { buffer: self.buffer, ..Operand::local(slot, self.memory, span) }
    }
}

/// Where a tensor starts. Offsets are in bytes, and one that has wrapped below zero is reported as such.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Address {
    Gm {
        allocation: u32,
        offset: u64,
    },
    /// `offset` counts from the start of the memory. The `buffer` bounds accesses and names them; without one the
    /// memory itself does.
    Local {
        memory: Memory,
        offset: u64,
        buffer: Option<u16>,
    },
}

impl Address {
    /// A place in `memory` that belongs to no buffer.
    pub fn local(memory: Memory, offset: u64) -> Self {
        Self::Local { memory, offset, buffer: None }
    }

    /// The address `bytes` further on, in wrapping arithmetic.
    pub fn plus(mut self, bytes: u64) -> Self {
        let (Self::Gm { offset, .. } | Self::Local { offset, .. }) = &mut self;
        *offset = offset.wrapping_add(bytes);
        self
    }

    /// `None` for GM.
    pub fn memory(self) -> Option<Memory> {
        if let Self::Local { memory, .. } = self { Some(memory) } else { None }
    }

    pub(crate) fn buffer(self) -> Option<u16> {
        if let Self::Local { buffer, .. } = self { buffer } else { None }
    }

    /// The bytes `span`, counted from this address as the core `slot` sees it.
    #[inline]
    pub(crate) fn operand(self, slot: usize, span: Span) -> Operand {
        match self {
            Self::Gm { allocation, offset } => GmAddr { allocation, offset }.operand(span),
            Self::Local { memory, offset, buffer } => {
                LocalAddr { memory, offset, buffer }.operand(slot, span)
            }
        }
    }
}

impl From<GmAddr> for Address {
    fn from(GmAddr { allocation, offset }: GmAddr) -> Self {
        Self::Gm { allocation, offset }
    }
}

impl From<LocalAddr> for Address {
    fn from(LocalAddr { memory, offset, buffer }: LocalAddr) -> Self {
        Self::Local { memory, offset, buffer }
    }
}

/// Where bytes live.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Space {
    /// An allocation, by its number.
    Gm(u32),
    /// A memory of the physical core `slot`.
    Local { slot: u16, memory: Memory },
}

/// Which checks look at an operand. Only the Matmul object asks for less than all: it sums up its many small accesses
/// in a few large ones, which keeps the histories small.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Checks {
    All,
    /// One of the small accesses. It only has to stay in bounds: the object orders its own buffers, and follows
    /// never-written bytes by row and column.
    Summarised,
    /// One of the large ones. It moves nothing, and stands for the small ones in the race check.
    Summary,
}

/// The bytes that an instruction reads or writes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Operand {
    pub space: Space,
    pub span: Span,
    /// The buffer that a local tensor came from, whose size bounds the access. Without one, the memory's does.
    pub buffer: Option<u16>,
    pub checks: Checks,
}

impl Operand {
    pub fn local(slot: usize, memory: Memory, span: Span) -> Self {
        Self { space: Space::Local { slot: slot as u16, memory }, span, buffer: None, checks: Checks::All }
    }

    pub fn with(self, checks: Checks) -> Self {
        Self { checks, ..self }
    }

    /// `None` for GM.
    pub fn memory(&self) -> Option<Memory> {
        if let Space::Local { memory, .. } = self.space { Some(memory) } else { None }
    }
}
