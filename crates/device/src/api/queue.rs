//! `TPipe` and `TQue`. Their calls are scalar bookkeeping: they never suspend the kernel.

use super::tensor::UbAddr;
use crate::fault::{Fault, QueueFault, Site};
use crate::machine::{Buffers, Call, Queue};
use crate::{Bytes, Core, Element, LocalTensor};

/// The logical position of a buffer. All of these lie in UB.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TPosition {
    /// Filled by a copy, read by vector instructions.
    VecIn,
    /// Filled by vector instructions, read by a copy.
    VecOut,
}

impl TPosition {
    /// The name in Ascend C source.
    pub fn name(self) -> &'static str {
        match self {
            Self::VecIn => "VECIN",
            Self::VecOut => "VECOUT",
        }
    }
}

/// Hands out UB to queues. Only one may be alive at a time.
#[derive(Debug)]
pub struct TPipe {
    core: Core,
}

impl TPipe {
    /// `TPipe pipe;`
    pub fn new(core: &Core) -> Self {
        let mut machine = core.machine();
        if core::mem::replace(&mut machine.cores[core.slot].buffers.has_pipe, true) {
            machine.report(
                core.slot,
                Call::TPipe,
                Fault::Queue { queue: "TPipe".into(), fault: QueueFault::SecondPipe },
            );
        }
        Self { core: core.clone() }
    }

    /// `InitBuffer(queue, num, len)`: `num` buffers of `len` bytes each, rounded up to whole data blocks.
    pub fn init_buffer(&self, queue: &TQue, num: u32, len: Bytes) {
        queue.call(Call::InitBuffer, |buffers, _| buffers.place(queue.number, num, len.0));
    }
}

impl Drop for TPipe {
    fn drop(&mut self) {
        if let Some(core) = self.core.machine().cores.get_mut(self.core.slot) {
            core.buffers.has_pipe = false;
        }
    }
}

/// A queue of buffers between two stages of a kernel.
#[derive(Debug)]
pub struct TQue {
    core: Core,
    number: usize,
}

impl TQue {
    /// `TQue<position, depth> name;`
    pub fn new(core: &Core, position: TPosition, depth: u32, name: &str) -> Self {
        let number =
            core.machine().cores[core.slot].buffers.declare(Queue::new(name.into(), position, depth));
        Self { core: core.clone(), number }
    }

    /// `AllocTensor<T>()`. Its contents are whatever was there.
    pub fn alloc_tensor<T: Element>(&self) -> LocalTensor<T> {
        self.tensor(self.call(Call::AllocTensor, |buffers, site| buffers.allocate(self.number, site)))
    }

    /// `EnQue(tensor)`.
    pub fn en_que<T: Element>(&self, tensor: LocalTensor<T>) {
        self.call(Call::EnQue, |buffers, _| buffers.enqueue(self.number, tensor.address.buffer));
    }

    /// `DeQue<T>()`.
    pub fn de_que<T: Element>(&self) -> LocalTensor<T> {
        self.tensor(self.call(Call::DeQue, |buffers, _| buffers.dequeue(self.number)))
    }

    /// `FreeTensor(tensor)`.
    pub fn free_tensor<T: Element>(&self, tensor: LocalTensor<T>) {
        self.call(Call::FreeTensor, |buffers, _| buffers.free(self.number, tensor.address.buffer));
    }

    /// Makes one call. A misuse stops the run and gives `None`.
    fn call<R>(
        &self,
        call: Call,
        change: impl FnOnce(&mut Buffers, Site) -> Result<R, QueueFault>,
    ) -> Option<R> {
        let (machine, slot) = (&mut *self.core.machine(), self.core.slot);
        let core = &mut machine.cores[slot];
        let site = core.site(call);
        let result = change(&mut core.buffers, site).map_err(|fault| {
            let queue = machine.cores[slot].buffers.name(self.number);
            machine.report(slot, call, Fault::Queue { queue, fault });
        });
        machine.count_call(slot);
        result.ok()
    }

    fn tensor<T: Element>(&self, buffer: Option<u16>) -> LocalTensor<T> {
        let offset =
            buffer.map_or(0, |buffer| self.core.machine().cores[self.core.slot].buffers.extent(buffer).start);
        LocalTensor::from_address(UbAddr { offset, buffer })
    }
}
