//! UB without queues: `TBuf` and static tensors. Nothing synchronises access to them but the kernel itself.

use core::cell::Cell;

use super::queue::Handle;
use super::tensor::UbAddr;
use crate::fault::QueueFault;
use crate::machine::{Call, Route};
use crate::{Bytes, Core, Element, LocalTensor, TPipe};

/// One buffer for temporaries.
#[derive(Debug)]
pub struct TBuf(Handle);

impl TBuf {
    /// `TBuf<TPosition::VECCALC> name;`
    pub fn new(core: &Core, name: &str) -> Self {
        Self(Handle::new(core, name, Route::Scratch, 0))
    }

    /// `Get<T>()`. For `GetWithOffset`, slice the result.
    pub fn get<T: Element>(&self) -> LocalTensor<T> {
        self.0.tensor(self.0.call(Call::Get, |core, _| core.buffers.scratch(self.0.number)))
    }
}

impl TPipe {
    /// `InitBuffer(tbuf, len)`.
    pub fn init_tbuf(&self, buffer: &TBuf, len: Bytes) {
        buffer.0.call(Call::InitBuffer, |core, site| core.buffers.place(buffer.0.number, 1, len.0, site));
    }
}

impl Core {
    pub(crate) fn place_static(&self, name: &str, address: u64, bytes: u64) -> UbAddr {
        let (machine, offset) = (&mut *self.machine(), address.min(1 << 48));
        let site = machine.cores[self.slot].site(Call::StaticTensor);
        let placed =
            machine.cores[self.slot].buffers.place_static(name, offset..offset + bytes.min(1 << 48), site);
        let buffer = placed
            .map_err(|fault| machine.report_queue(self.slot, Call::StaticTensor, name.into(), fault))
            .ok();
        machine.end_call(self.slot, Call::StaticTensor, None);
        UbAddr { offset, buffer: buffer.flatten() }
    }
}

impl<T: Element> LocalTensor<T> {
    /// `LocalTensor<T> name(position, address, count)`: a static tensor, at an address of the kernel's choosing.
    pub fn at_address(core: &Core, name: &str, address: Bytes, count: u32) -> Self {
        Self::from_address(core.place_static(name, address.0, Bytes::of::<T>(count).0))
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
        let machine = &mut *core.machine();
        machine.require(core.slot, Call::StaticTensor, crate::Feature::LocalMemAllocator);
        if core::mem::replace(&mut machine.cores[core.slot].buffers.has_allocator, true) {
            machine.report_queue(
                core.slot,
                Call::StaticTensor,
                "LocalMemAllocator".into(),
                QueueFault::SecondOwner,
            );
        }
        Self { core: core.clone(), next: Cell::default() }
    }

    /// `Alloc<T>(count)`.
    pub fn alloc<T: Element>(&self, name: &str, count: u32) -> LocalTensor<T> {
        let address = self.next.replace(Bytes(self.next.get().0.saturating_add(Bytes::of::<T>(count).0)));
        LocalTensor::at_address(&self.core, name, address, count)
    }
}
