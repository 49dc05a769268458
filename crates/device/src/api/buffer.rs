//! UB without queues: `TBuf` and static tensors. Nothing synchronises access to them but the kernel itself.

use core::cell::Cell;

use super::{LocalTensor, TPipe};
use crate::chip::Memory;
use crate::dtype::Element;
use crate::isa::QueueKind;
use crate::machine::Core;
use crate::units::Bytes;

/// One buffer for temporaries.
#[derive(Debug)]
pub struct TBuf {
    core: Core,
    number: u32,
}

impl TBuf {
    /// `TBuf<TPosition::VECCALC> name;`
    pub fn new(core: &Core, name: &str) -> Self {
        Self { core: core.clone(), number: core.declare_with_depth(name, QueueKind::Scratch, 0) }
    }

    /// `Get<T>()`. For `GetWithOffset`, slice the result.
    pub fn get<T: Element>(&self) -> LocalTensor<T> {
        LocalTensor::of(self.core.get_buffer(self.number))
    }
}

impl TPipe {
    /// `InitBuffer(tbuf, len)`.
    pub fn init_tbuf(&self, buffer: &TBuf, len: Bytes) {
        buffer.core.init_buffer(self.id, buffer.number, 1, len.0);
    }
}

impl<T: Element> LocalTensor<T> {
    /// `LocalTensor<T> name(position, address, count)`: a static tensor, at an address of the kernel's choosing.
    pub fn at_address(core: &Core, name: &str, address: Bytes, count: u32) -> Self {
        Self::of(core.static_tensor(name, Memory::Ub, address.0, Bytes::of::<T>(count).0))
    }
}

/// `LocalMemAllocator<Hardware::UB>`: static tensors one after another from address 0. It does not round, so a
/// tensor after one of an odd size is misaligned.
#[derive(Debug)]
pub struct LocalMemAllocator {
    core: Core,
    next: Cell<Bytes>,
}

impl LocalMemAllocator {
    /// A kernel may have one.
    pub fn new(core: &Core) -> Self {
        core.open_allocator();
        Self { core: core.clone(), next: Cell::default() }
    }

    /// `Alloc<T>(count)`.
    pub fn alloc<T: Element>(&self, name: &str, count: u32) -> LocalTensor<T> {
        let address = self.next.replace(Bytes(self.next.get().0.saturating_add(Bytes::of::<T>(count).0)));
        LocalTensor::at_address(&self.core, name, address, count)
    }
}
