//! `TPipe` and `TQue`. Their calls are scalar bookkeeping: they never suspend the kernel.

use super::tensor::UbAddr;
use crate::fault::{QueueFault, Site};
use crate::machine::{Call, CoreState, Route};
use crate::{Bytes, Core, Element, LocalTensor, Pipe};

/// The logical position of a buffer. All of these lie in UB.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TPosition {
    /// Filled by a copy, read by vector instructions.
    VecIn,
    /// Filled by vector instructions, read by a copy.
    VecOut,
    /// For temporaries. A queue there orders copies only, as one that binds `VECIN` to `VECOUT` does.
    VecCalc,
}

impl TPosition {
    /// The name in Ascend C source.
    pub fn name(self) -> &'static str {
        match self {
            Self::VecIn => "VECIN",
            Self::VecOut => "VECOUT",
            Self::VecCalc => "VECCALC",
        }
    }

    pub(crate) fn route(self) -> Route {
        let (producer, consumer) = match self {
            Self::VecIn => (Pipe::Mte2, Pipe::V),
            Self::VecOut => (Pipe::V, Pipe::Mte3),
            Self::VecCalc => (Pipe::Mte2, Pipe::Mte3),
        };
        Route::Queue { position: self, producer, consumer }
    }
}

/// Hands out UB to queues. Only one may be alive at a time.
#[derive(Debug)]
pub struct TPipe {
    core: Core,
}

impl TPipe {
    /// `TPipe pipe;`. It starts at address 0, over the buffers of any earlier one.
    pub fn new(core: &Core) -> Self {
        core.open_pipe();
        Self { core: core.clone() }
    }

    /// `InitBuffer(queue, num, len)`: `num` buffers of `len` bytes each, rounded up to whole data blocks.
    pub fn init_buffer(&self, queue: &TQue, num: u32, len: Bytes) {
        queue.0.call(Call::InitBuffer, |core, site| core.buffers.place(queue.0.number, num, len.0, site));
    }
}

impl Drop for TPipe {
    fn drop(&mut self) {
        self.core.close_pipe();
    }
}

/// A queue of buffers between two stages of a kernel. It orders the pipes that its position implies, whichever
/// instructions really touch the buffer.
#[derive(Debug)]
pub struct TQue(Handle);

impl TQue {
    /// `TQue<position, depth> name;`
    pub fn new(core: &Core, position: TPosition, depth: u32, name: &str) -> Self {
        Self(Handle::new(core, name, position.route(), depth))
    }

    /// `TQueBind<VECIN, VECOUT, depth> name;`: a buffer is copied in and straight out again.
    pub fn bind_in_to_out(core: &Core, depth: u32, name: &str) -> Self {
        Self(Handle::new(core, name, Route::IN_TO_OUT, depth))
    }

    /// `AllocTensor<T>()`. Its contents are whatever was there.
    pub fn alloc_tensor<T: Element>(&self) -> LocalTensor<T> {
        self.0.tensor(self.0.call(Call::AllocTensor, |core, site| {
            core.buffers.allocate(self.0.number, site, &mut core.order)
        }))
    }

    /// `EnQue(tensor)`.
    pub fn en_que<T: Element>(&self, tensor: LocalTensor<T>) {
        self.0.call(Call::EnQue, |core, _| {
            core.buffers.enqueue(self.0.number, tensor.address.buffer, None, &mut core.order)
        });
    }

    /// `DeQue<T>()`.
    pub fn de_que<T: Element>(&self) -> LocalTensor<T> {
        self.0.tensor(
            self.0.call(Call::DeQue, |core, _| core.buffers.dequeue(self.0.number, None, &mut core.order)),
        )
    }

    /// `FreeTensor(tensor)`.
    pub fn free_tensor<T: Element>(&self, tensor: LocalTensor<T>) {
        self.0.call(Call::FreeTensor, |core, _| {
            core.buffers.free(self.0.number, tensor.address.buffer, &mut core.order)
        });
    }
}

/// A queue or a `TBuf`, as its core knows it.
#[derive(Debug)]
pub(super) struct Handle {
    core: Core,
    pub number: usize,
}

impl Handle {
    pub fn new(core: &Core, name: &str, route: Route, depth: u32) -> Self {
        Self {
            core: core.clone(),
            number: core.machine().cores[core.slot].buffers.declare(name, route, depth),
        }
    }

    /// Makes one call. A misuse stops the run and gives `None`.
    pub fn call<R>(
        &self,
        call: Call,
        change: impl FnOnce(&mut CoreState, Site) -> Result<R, QueueFault>,
    ) -> Option<R> {
        self.core.machine().queue_call(self.core.slot, self.number, call, change)
    }

    pub fn tensor<T: Element>(&self, buffer: Option<u16>) -> LocalTensor<T> {
        let offset =
            buffer.map_or(0, |buffer| self.core.machine().cores[self.core.slot].buffers.extent(buffer).start);
        LocalTensor::from_address(UbAddr { offset, buffer })
    }
}
