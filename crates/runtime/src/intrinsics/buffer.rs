//! The rows behind `TPipe`, queues and tensors. A queue and a `TBuf` are a number that the device has given.

use alloc::string::String;

use ascend_device::isa::{Address, LocalBuffer, PipeId, QueueKind};
use ascend_device::{DType, Memory, TPosition};
use cxx_vm::Pointer;

use super::sync::{Pipes, event};
use crate::binding::{RawPointer, enumeration, held_by_tensor, unmarked};
use crate::instance::Instance;

enumeration!(QueueKind as enum class __QueueKind {
    VecIn => QueueKind::Queue(TPosition::VecIn),
    VecOut => QueueKind::Queue(TPosition::VecOut),
    VecCalc => QueueKind::Queue(TPosition::VecCalc),
    Bind => QueueKind::Bind,
    Scratch => QueueKind::Scratch,
});

impl Instance {
    pub(super) fn open_pipe(&mut self) -> u32 {
        self.core.open_pipe().0
    }

    pub(super) fn close_pipe(&mut self, pipe: u32) {
        self.core.close_pipe(self.pipe(pipe));
    }

    pub(super) fn reset_pipe(&mut self, pipe: u32) {
        self.core.reset_pipe(self.pipe(pipe));
    }

    /// What `GetTPipePtr` gives has the number 0, and stands for the latest.
    fn pipe(&self, number: u32) -> PipeId {
        if number == 0 { self.core.latest_pipe() } else { PipeId(number) }
    }

    pub(super) fn declare_queue(&mut self, name: String, kind: QueueKind, depth: u32) -> u32 {
        self.core.declare_queue(&name, kind, depth)
    }

    pub(super) fn init_buffer(&mut self, pipe: u32, queue: u32, count: u32, bytes: u64) {
        self.core.init_buffer(self.pipe(pipe), queue, count, bytes);
    }

    pub(super) fn alloc_tensor(&mut self, queue: u32) -> Address {
        self.hand_out(self.core.alloc_tensor(queue))
    }

    pub(super) fn free_tensor(&mut self, queue: u32, tensor: Address) {
        self.core.free_tensor(queue, tensor);
    }

    pub(super) fn en_que(&mut self, queue: u32, tensor: Address) {
        self.core.en_que(queue, tensor, None);
    }

    pub(super) fn de_que(&mut self, queue: u32) -> Address {
        self.hand_out(self.core.de_que(queue, None))
    }

    /// With positions among its template arguments, which choose the event.
    pub(super) fn en_que_for(&mut self, queue: u32, tensor: Address, from: Pipes, to: Pipes) {
        self.core.en_que(queue, tensor, event(from, to));
    }

    pub(super) fn de_que_for(&mut self, queue: u32, from: Pipes, to: Pipes) -> Address {
        self.hand_out(self.core.de_que(queue, event(from, to).map(|event| event.1)))
    }

    pub(super) fn get_buffer(&mut self, queue: u32) -> Address {
        self.hand_out(self.core.get_buffer(queue))
    }

    /// A tensor at an `offset` of UB that the kernel has chosen itself.
    pub(super) fn static_tensor(&mut self, name: String, offset: u64, bytes: u64) -> Address {
        self.hand_out(self.core.static_tensor(&name, Memory::Ub, offset, bytes))
    }

    /// The size of the buffer that was last handed out, since a row has only one result.
    pub(super) fn last_buffer_bytes(&mut self) -> u32 {
        self.buffer_bytes as u32
    }

    fn hand_out(&mut self, buffer: LocalBuffer) -> Address {
        self.buffer_bytes = buffer.bytes;
        buffer.address
    }

    pub(super) fn queued_tensors(&mut self, queue: u32) -> u32 {
        self.core.queue_status(queue).queued
    }

    pub(super) fn is_queue_vacant(&mut self, queue: u32) -> bool {
        self.core.queue_status(queue).is_vacant
    }

    pub(super) fn has_idle_buffer(&mut self, queue: u32) -> bool {
        self.core.queue_status(queue).has_idle_buffer
    }

    pub(super) fn free_all_events(&mut self, queue: u32) {
        self.core.free_all_events(queue);
    }

    /// `SetGlobalBuffer` is the first to say what an allocation holds. A bad pointer or type counts only when it is used.
    /// Gives the pointer that the tensor is to hold.
    pub(super) fn adopt(&mut self, buffer: RawPointer, dtype: Option<DType>) -> RawPointer {
        if let Pointer::Device { allocation, .. } = unmarked(buffer.0).0
            && let Some(dtype) = dtype
            && let Some((_, name)) = self.invocation.names.iter().find(|name| name.0 == allocation)
        {
            self.invocation.journal.usage(allocation).dtype.get_or_insert(dtype);
            self.core.adopt(allocation, name, dtype);
        }
        RawPointer(held_by_tensor(buffer.0))
    }
}
