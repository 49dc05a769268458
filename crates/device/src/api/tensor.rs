//! Typed views of GM and UB.

use core::marker::PhantomData;

use crate::machine::{Operand, Space};
use crate::memory::Span;
use crate::{Element, GmAddr, Memory};

/// Views stop here, far outside any memory, so that address arithmetic cannot overflow.
pub(crate) const FURTHEST_ADDRESS: u64 = 1 << 56;

fn advance<T: Element>(address: u64, elements: u64) -> u64 {
    address.saturating_add(elements.saturating_mul(T::DTYPE.size())).min(FURTHEST_ADDRESS)
}

/// A view of GM. As on the chip, only the allocation bounds it.
#[derive(Clone, Copy, Debug)]
pub struct GlobalTensor<T> {
    pub(crate) address: GmAddr,
    element: PhantomData<T>,
}

impl<T: Element> GlobalTensor<T> {
    /// `SetGlobalBuffer`.
    pub fn new(address: GmAddr) -> Self {
        Self { address, element: PhantomData }
    }

    /// `tensor[elements]`: the view that starts that many elements further on.
    pub fn at(self, elements: u64) -> Self {
        Self::new(GmAddr { offset: advance::<T>(self.address.offset, elements), ..self.address })
    }
}

impl GmAddr {
    /// The bytes `span`, counted from this address.
    pub(crate) fn operand(self, span: Span) -> Operand {
        Operand {
            space: Space::Gm(self.allocation),
            span: Span { start: self.offset + span.start, ..span },
            buffer: None,
        }
    }
}

/// A view of a buffer in UB.
#[derive(Clone, Copy, Debug)]
pub struct LocalTensor<T> {
    pub(crate) address: UbAddr,
    element: PhantomData<T>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct UbAddr {
    pub offset: u64,
    pub buffer: Option<u16>,
}

impl UbAddr {
    /// The bytes `span`, counted from this address in the UB of the core `slot`.
    pub fn operand(self, slot: usize, span: Span) -> Operand {
        let span = Span { start: self.offset + span.start, ..span };
        Operand { buffer: self.buffer, ..Operand::local(slot, Memory::Ub, span) }
    }
}

impl<T: Element> LocalTensor<T> {
    pub(crate) fn from_address(address: UbAddr) -> Self {
        Self { address, element: PhantomData }
    }

    /// `tensor[elements]`: the view that starts that many elements further on.
    pub fn at(self, elements: u64) -> Self {
        Self::from_address(UbAddr { offset: advance::<T>(self.address.offset, elements), ..self.address })
    }

    /// `ReinterpretCast<U>()`.
    pub fn reinterpret_cast<U: Element>(self) -> LocalTensor<U> {
        LocalTensor::from_address(self.address)
    }
}

/// An address in either memory.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Place {
    Gm(GmAddr),
    Ub(UbAddr),
}

impl Place {
    pub fn operand(self, slot: usize, span: Span) -> Operand {
        match self {
            Self::Gm(address) => address.operand(span),
            Self::Ub(address) => address.operand(slot, span),
        }
    }
}

/// Nothing outside the crate can make one, so nothing there can implement [`Tensor`].
#[derive(Debug)]
pub struct Sealed(pub(crate) Place);

/// A [`GlobalTensor`] or a [`LocalTensor`] of `T`.
pub trait Tensor<T>: Copy {
    #[doc(hidden)]
    fn address(self, index: u64) -> Sealed;
}

impl<T: Element> Tensor<T> for GlobalTensor<T> {
    fn address(self, index: u64) -> Sealed {
        Sealed(Place::Gm(self.at(index).address))
    }
}

impl<T: Element> Tensor<T> for LocalTensor<T> {
    fn address(self, index: u64) -> Sealed {
        Sealed(Place::Ub(self.at(index).address))
    }
}
