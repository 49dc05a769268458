//! The rows behind `TPipe`, queues and tensors. A queue and a `TBuf` are a number that the device has given.

use alloc::{boxed::Box, string::String};

use ascend_device::isa::{Address, LocalBuffer, PipeId, QueueKind};
use ascend_device::{DType, Memory, TPosition};
use cxx_base::diagnostic::{Diagnostic, Kind, Result, say};
use cxx_vm::{Pointer, Trap};

use super::sync::{Pipes, event};
use crate::binding::{Enumeration, RawPointer, enumeration, held_by_tensor, unmarked};
use crate::instance::Instance;

// In the order of `TPosition` and of `Hardware`, whose values the headers cast to these. `None` is GM, or no place.
enumeration!(Option<TPosition> as enum class __Position {
    Gm => None,
    A1 => Some(TPosition::A1),
    A2 => Some(TPosition::A2),
    B1 => Some(TPosition::B1),
    B2 => Some(TPosition::B2),
    C1 => Some(TPosition::C1),
    C2 => Some(TPosition::C2),
    Co1 => Some(TPosition::Co1),
    Co2 => Some(TPosition::Co2),
    VecIn => Some(TPosition::VecIn),
    VecOut => Some(TPosition::VecOut),
    VecCalc => Some(TPosition::VecCalc),
    Spm => None,
    Tscm => Some(TPosition::Tscm),
    C2Pipe2Gm => Some(TPosition::C2Pipe2Gm),
    C2Pipe2Local => None,
    Max => None,
});
enumeration!(Option<Memory> as enum class __Hardware {
    Gm => None,
    Ub => Some(Memory::Ub),
    L1 => Some(Memory::L1),
    L0A => Some(Memory::L0A),
    L0B => Some(Memory::L0B),
    L0C => Some(Memory::L0C),
    Bias => Some(Memory::BiasTable),
    FixBuffer => Some(Memory::FixBuffer),
    Max => None,
});

impl Instance {
    pub(super) fn open_pipe(&mut self) -> u32 {
        let pipe = self.core.open_pipe();
        self.core.reserve_matmul_flags();
        pipe.0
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

    /// A `TBuf` has no event, which is `PIPE_ALL` here.
    pub(super) fn declare_queue(
        &mut self,
        name: String,
        position: Option<TPosition>,
        memory: Option<Memory>,
        from: Pipes,
        to: Pipes,
        depth: u32,
    ) -> Result<u32> {
        let (position, memory) = position.zip(memory).ok_or_else(|| self.not_local(&name))?;
        let kind = QueueKind::Anywhere { position, memory, event: event(from, to) };
        Ok(self.core.declare_queue(&name, kind, depth))
    }

    #[cold]
    fn not_local(&self, name: &str) -> Box<Diagnostic> {
        let message = say!(
            "The position of `{name}` is in none of this chip's local memories.",
            "`{name}` 的位置不在该芯片的任何一块片上存储中。"
        );
        self.fault(Kind::BadAccess, message)
    }

    pub(super) fn init_buffer(&mut self, pipe: u32, queue: u32, count: u32, bytes: u64) {
        self.core.init_buffer(self.pipe(pipe), queue, count, bytes);
    }

    pub(super) fn init_pooled_buffer(&mut self, pool: u32, queue: u32, count: u32, bytes: u32, start: u32) {
        self.core.init_pooled_buffer(pool, queue, count, bytes, start);
    }

    pub(super) fn reset_pool(&mut self, pool: u32) {
        self.core.reset_pool(pool);
    }

    pub(super) fn report_pool_overflow(&mut self, name: String, used: u64, bytes: u64) {
        self.core.report_pool_overflow(&name, used, bytes);
    }

    /// Where the next `InitBuffer` of `pipe` would begin.
    pub(super) fn pipe_end(&mut self, pipe: u32, memory: Option<Memory>) -> u64 {
        memory.map_or(0, |memory| self.core.pipe_end(self.pipe(pipe), memory))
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
        self.hand_out(self.core.de_que_again(queue).unwrap_or_else(|| self.core.de_que(queue, None)))
    }

    pub(super) fn de_que_in_place(&mut self, queue: u32, tensor: Address) {
        self.core.de_que_in_place(queue, tensor);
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

    /// A tensor at an `offset` that the kernel has chosen itself.
    pub(super) fn static_tensor(
        &mut self,
        name: String,
        memory: Option<Memory>,
        offset: u64,
        bytes: u64,
    ) -> Result<Address> {
        let memory = memory.ok_or_else(|| self.not_local(&name))?;
        Ok(self.hand_out(self.core.static_tensor(&name, memory, offset, bytes)))
    }

    /// A place that belongs to no buffer.
    pub(super) fn local_address(&mut self, memory: Option<Memory>, offset: u32) -> Address {
        Address::local(memory.unwrap_or(Memory::Ub), offset.into())
    }

    /// As `TPosition` counts. A tensor from no queue or `TBuf` has its memory's first position.
    pub(super) fn position_of(&mut self, tensor: Option<Address>) -> i32 {
        let by_memory = || match tensor?.memory()? {
            Memory::L1 => Some(TPosition::A1),
            Memory::L0A => Some(TPosition::A2),
            Memory::L0B => Some(TPosition::B2),
            Memory::L0C => Some(TPosition::Co1),
            Memory::BiasTable => Some(TPosition::C2),
            Memory::FixBuffer => Some(TPosition::C2Pipe2Gm),
            _ => Some(TPosition::VecCalc),
        };
        let position = tensor.and_then(|tensor| self.core.position_of(tensor)).or_else(by_memory);
        <Option<TPosition> as Enumeration>::VALUES.iter().position(|it| *it == position).unwrap_or(0) as i32
    }

    /// A tensor has room only for a number, which stands for the `bytes` of a `ShapeInfo`. 0 is none.
    pub(super) fn keep_shape(&mut self, shape: RawPointer, bytes: u64) -> Result<u32> {
        let shape = self.thread.memory.read(shape.0, bytes).map_err(|trap| self.trap(&trap))?;
        let next = self.shapes.len() as u32 + 1;
        Ok(*self.shapes.entry(shape.into()).or_insert(next))
    }

    pub(super) fn load_shape(&mut self, to: RawPointer, number: u32) -> Result<()> {
        let Some((shape, _)) = self.shapes.iter().find(|(_, own)| **own == number) else { return Ok(()) };
        self.thread.memory.write(to.0, shape).map_err(|trap| self.trap(&trap))
    }

    fn hand_out(&mut self, buffer: LocalBuffer) -> Address {
        self.thread.second_result = buffer.bytes as u32;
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
        let buffer = self.table_in_gm(buffer, dtype).unwrap_or(buffer);
        if let Pointer::Device { allocation, .. } = unmarked(buffer.0).0
            && let Some(dtype) = dtype
            && let Some((_, name)) = self.invocation.names.iter().find(|name| name.0 == allocation)
        {
            self.invocation.journal.usage(allocation).dtype.get_or_insert(dtype);
            self.core.adopt(allocation, name, dtype);
        }
        RawPointer(held_by_tensor(buffer.0))
    }

    /// A kernel's global tables lie in GM. The interpreter keeps its own, so the device gets a copy when a tensor is first
    /// set to one.
    fn table_in_gm(&self, pointer: RawPointer, dtype: Option<DType>) -> Option<RawPointer> {
        let Pointer::Heap { block, offset } = Pointer::from_bits(pointer.0) else { return None };
        let start = Pointer::Heap { block, offset: 0 }.bits();
        let globals = &self.invocation.build_for(&self.core).image.memory;
        let Err(Trap::Outside { size, .. }) = globals.read(start, u64::MAX) else { return None };
        let table = self.core.constant_table(self.thread.memory.read(start, size).ok()?, dtype?);
        Some(RawPointer(Pointer::Device { allocation: table.parts().0, offset }.bits()))
    }
}
