//! Where something happens: in which running copy of a kernel, at which call, and on which line.

use alloc::rc::Rc;
use core::num::NonZeroU32;

use crate::chip::Role;
use crate::opcode::Call;

/// The name of a tensor, queue or buffer in the kernel's source.
pub type Name = Rc<str>;

/// One running copy of a kernel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Instance {
    pub block: u32,
    pub role: Role,
}

impl Instance {
    pub fn sub_block(self) -> u8 {
        if let Role::Vector(sub_block) = self.role { sub_block } else { 0 }
    }
}

/// A line of the kernel's source.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Line(NonZeroU32);

impl Line {
    const NUMBER_BITS: u32 = 20;

    /// `None` unless `file` is below 4,096 and `number` is from 1 to 2^20 - 1.
    #[inline]
    pub fn new(file: usize, number: u32) -> Option<Self> {
        let fits =
            file < 1 << (u32::BITS - Self::NUMBER_BITS) && (1..1 << Self::NUMBER_BITS).contains(&number);
        NonZeroU32::new((file as u32) << Self::NUMBER_BITS | number).filter(|_| fits).map(Self)
    }

    #[inline]
    pub(crate) fn bits(self) -> u32 {
        self.0.get()
    }

    /// An index into the files of the source.
    #[inline]
    pub fn file(self) -> usize {
        (self.0.get() >> Self::NUMBER_BITS) as usize
    }

    /// From 1.
    #[inline]
    pub fn number(self) -> u32 {
        self.0.get() % (1 << Self::NUMBER_BITS)
    }
}

/// A call in one instance of a kernel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Site {
    pub instance: Instance,
    /// The tile that the kernel said it was working on.
    pub tile: Option<u32>,
    /// How many calls the instance had made before.
    pub step: u64,
    pub call: Call,
    /// Only a kernel that runs from source has one.
    pub line: Option<Line>,
}
