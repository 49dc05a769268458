//! `TPipe` and `TQue`. Their calls are scalar bookkeeping: they never suspend the kernel.

use super::LocalTensor;
use crate::chip::TPosition;
use crate::dtype::Element;
use crate::isa::{PipeId, QueueKind};
use crate::machine::Core;
use crate::units::Bytes;

/// Hands out UB to queues. A second one that is alive at the same time hands out the same addresses.
#[derive(Debug)]
pub struct TPipe {
    core: Core,
    pub(super) id: PipeId,
}

impl TPipe {
    /// `TPipe pipe;`. It starts at address 0, over the buffers of any earlier one.
    pub fn new(core: &Core) -> Self {
        Self { core: core.clone(), id: core.open_pipe() }
    }

    /// `InitBuffer(queue, num, len)`: `num` buffers of `len` bytes each, rounded up to whole data blocks.
    pub fn init_buffer(&self, queue: &TQue, num: u32, len: Bytes) {
        queue.core.init_buffer(self.id, queue.number, num, len.0);
    }
}

impl Drop for TPipe {
    fn drop(&mut self) {
        self.core.close_pipe(self.id);
    }
}

/// A queue of buffers between two stages of a kernel. It orders the pipes that its position implies, whichever
/// instructions really touch the buffer.
#[derive(Debug)]
pub struct TQue {
    core: Core,
    number: u32,
}

impl TQue {
    /// `TQue<position, depth> name;`
    pub fn new(core: &Core, position: TPosition, depth: u32, name: &str) -> Self {
        Self { core: core.clone(), number: core.declare_with_depth(name, QueueKind::Queue(position), depth) }
    }

    /// `TQueBind<VECIN, VECOUT, depth> name;`: a buffer is copied in and straight out again.
    pub fn bind_in_to_out(core: &Core, depth: u32, name: &str) -> Self {
        Self { core: core.clone(), number: core.declare_with_depth(name, QueueKind::Bind, depth) }
    }

    /// `AllocTensor<T>()`. Its contents are whatever was there.
    pub fn alloc_tensor<T: Element>(&self) -> LocalTensor<T> {
        LocalTensor::of(self.core.alloc_tensor(self.number))
    }

    /// `EnQue(tensor)`.
    pub fn en_que<T: Element>(&self, tensor: LocalTensor<T>) {
        self.core.en_que(self.number, tensor.address.into(), None);
    }

    /// `DeQue<T>()`.
    pub fn de_que<T: Element>(&self) -> LocalTensor<T> {
        LocalTensor::of(self.core.de_que(self.number, None))
    }

    /// `FreeTensor(tensor)`.
    pub fn free_tensor<T: Element>(&self, tensor: LocalTensor<T>) {
        self.core.free_tensor(self.number, tensor.address.into());
    }
}
