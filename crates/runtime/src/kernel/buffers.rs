//! The intrinsics behind `TPipe`, queues and tensors.

use ascend_device::isa::{Address, LocalBuffer, QueueKind};
use ascend_device::{Memory, Pipe, TPosition};
use cxx_base::diagnostic::Result;
use cxx_vm::Pointer;

use super::instance::{Instance, MAX_ARGUMENTS, pointer_to};
use crate::intrinsics::Intrinsic;

/// In the order of the library's `__QueueKind`.
const QUEUE_KINDS: [QueueKind; 5] = [
    QueueKind::Queue(TPosition::VecIn),
    QueueKind::Queue(TPosition::VecOut),
    QueueKind::Queue(TPosition::VecCalc),
    QueueKind::Bind,
    QueueKind::Scratch,
];

/// A pipe by its number in the library's `pipe_t`.
pub(super) fn pipe(number: u64) -> Option<Pipe> {
    [Pipe::S, Pipe::V, Pipe::Mte2, Pipe::Mte3, Pipe::Mte1, Pipe::M, Pipe::Fix]
        .get(usize::try_from(number).ok()?)
        .copied()
}

impl Instance {
    pub(super) fn buffer_call(
        &mut self,
        intrinsic: cxx_base::IntrinsicId,
        &[a, b, c, ..]: &[u64; MAX_ARGUMENTS],
    ) -> Result<u64> {
        let (core, queue) = (&self.core, a as u32);
        let name = || self.thread.memory.text(a).map_err(|trap| self.trap(&trap));
        match (intrinsic, b) {
            (Intrinsic::Pipe, _) if a == 0 => core.open_pipe(),
            (Intrinsic::Pipe, _) if a == 1 => core.close_pipe(),
            (Intrinsic::Pipe, _) => core.reset_pipe(),
            (Intrinsic::DeclareQueue, _) => {
                return Ok(core
                    .declare_queue(&name()?, QUEUE_KINDS[b as usize % QUEUE_KINDS.len()], c as u32)
                    .into());
            }
            (Intrinsic::InitBuffer, _) => core.init_buffer(queue, b as u32, c),
            (Intrinsic::TakeBuffer, 0) => return Ok(self.hand_out(self.core.alloc_tensor(queue))),
            (Intrinsic::TakeBuffer, 1) => return Ok(self.hand_out(self.core.de_que(queue, pipe(c)))),
            (Intrinsic::TakeBuffer, _) => return Ok(self.hand_out(self.core.get_buffer(queue))),
            (Intrinsic::StaticTensor, _) => {
                return Ok(self.hand_out(core.static_tensor(&name()?, Memory::Ub, b, c)));
            }
            (Intrinsic::BufferBytes, _) => return Ok(self.buffer_bytes),
            (Intrinsic::EnQue, _) => core.en_que(queue, self.address(b)?, pipe(c)),
            (Intrinsic::FreeTensor, _) => core.free_tensor(queue, self.address(b)?),
            (Intrinsic::QueueStatus, 0) => return Ok(core.queue_status(queue).queued.into()),
            (Intrinsic::QueueStatus, 1) => return Ok(core.queue_status(queue).is_vacant.into()),
            (Intrinsic::QueueStatus, 2) => return Ok(core.queue_status(queue).has_idle_buffer.into()),
            (Intrinsic::QueueStatus, _) => core.free_all_events(queue),
            _ => self.adopt(a, b),
        }
        Ok(0)
    }

    fn hand_out(&mut self, buffer: LocalBuffer) -> u64 {
        self.buffer_bytes = buffer.bytes;
        pointer_to(buffer.address)
    }

    /// `SetGlobalBuffer` is the first to say what an allocation holds.
    fn adopt(&self, pointer: u64, scalar: u64) {
        let (Pointer::Device { allocation, .. }, Ok(dtype)) =
            (Pointer::from_bits(pointer), self.dtype(scalar))
        else {
            return;
        };
        if let Some((_, name)) = self.invocation.names.iter().find(|name| name.0 == allocation) {
            self.invocation.journal.usage(allocation).dtype.get_or_insert(dtype);
            self.core.adopt(allocation, name, dtype);
        }
    }
}

pub(super) fn is_in_gm(address: Address) -> bool {
    matches!(address, Address::Gm { .. })
}
