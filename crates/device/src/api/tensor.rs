//! Typed views of GM and UB.

use core::marker::PhantomData;

use crate::chip::Memory;
use crate::dtype::Element;
use crate::isa::LocalBuffer;
use crate::memory::{Address, FURTHEST_ADDRESS, GmAddr, LocalAddr};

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

/// A view of a buffer in UB.
#[derive(Clone, Copy, Debug)]
pub struct LocalTensor<T> {
    pub(crate) address: LocalAddr,
    element: PhantomData<T>,
}

impl<T: Element> LocalTensor<T> {
    /// The whole of a buffer.
    pub(super) fn of(buffer: LocalBuffer) -> Self {
        let (Address::Gm { offset, .. } | Address::Local { offset, .. }) = buffer.address;
        Self::from_address(LocalAddr { memory: Memory::Ub, offset, buffer: buffer.address.buffer() })
    }

    fn from_address(address: LocalAddr) -> Self {
        Self { address, element: PhantomData }
    }

    /// `tensor[elements]`: the view that starts that many elements further on.
    pub fn at(self, elements: u64) -> Self {
        Self::from_address(LocalAddr { offset: advance::<T>(self.address.offset, elements), ..self.address })
    }

    /// `ReinterpretCast<U>()`.
    pub fn reinterpret_cast<U: Element>(self) -> LocalTensor<U> {
        LocalTensor::from_address(self.address)
    }
}

/// Nothing outside the crate can make one, so nothing there can implement [`Tensor`].
#[derive(Debug)]
pub struct Sealed(pub(crate) Address);

/// A [`GlobalTensor`] or a [`LocalTensor`] of `T`.
pub trait Tensor<T>: Copy {
    #[doc(hidden)]
    fn address(self, index: u64) -> Sealed;
}

impl<T: Element> Tensor<T> for GlobalTensor<T> {
    fn address(self, index: u64) -> Sealed {
        Sealed(self.at(index).address.into())
    }
}

impl<T: Element> Tensor<T> for LocalTensor<T> {
    fn address(self, index: u64) -> Sealed {
        Sealed(self.at(index).address.into())
    }
}
