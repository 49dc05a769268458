//! The rows behind flags and barriers.

use ascend_device::isa::{Address, PipeBarrier, SetFlag, SyncAll, WaitFlag};
use ascend_device::{HardEvent, KernelKind, Pipe};
use cxx_base::diagnostic::{Kind, Result, say};

use crate::binding::enumeration;
use crate::instance::Instance;

/// Ascend C's `pipe_t`.
#[derive(Clone, Copy)]
pub(super) enum Pipes {
    One(Pipe),
    All,
}

enumeration!(Pipes as enum pipe_t {
    PIPE_S => Pipes::One(Pipe::S),
    PIPE_V => Pipes::One(Pipe::V),
    PIPE_MTE2 => Pipes::One(Pipe::Mte2),
    PIPE_MTE3 => Pipes::One(Pipe::Mte3),
    PIPE_MTE1 => Pipes::One(Pipe::Mte1),
    PIPE_M => Pipes::One(Pipe::M),
    PIPE_FIX => Pipes::One(Pipe::Fix),
    PIPE_ALL => Pipes::All,
});

/// A flag leads from one pipe to one pipe. The calls do nothing with `PIPE_ALL`.
pub(super) fn event(from: Pipes, to: Pipes) -> Option<HardEvent> {
    if let (Pipes::One(from), Pipes::One(to)) = (from, to) { Some(HardEvent(from, to)) } else { None }
}

impl Instance {
    pub(super) fn set_flag(&mut self, from: Pipes, to: Pipes, id: u8) {
        if let Some(event) = event(from, to) {
            self.core.issue(SetFlag { event, id });
        }
    }

    pub(super) fn wait_flag(&mut self, from: Pipes, to: Pipes, id: u8) {
        if let Some(event) = event(from, to) {
            self.core.issue(WaitFlag { event, id });
        }
    }

    pub(super) fn fetch_event_id(&mut self, from: Pipes, to: Pipes) -> u8 {
        event(from, to).map_or(0, |event| self.core.fetch_event_id(event))
    }

    pub(super) fn alloc_event_id(&mut self, from: Pipes, to: Pipes) -> u8 {
        event(from, to).map_or(0, |event| self.core.alloc_event_id(event))
    }

    pub(super) fn release_event_id(&mut self, from: Pipes, to: Pipes, id: u8) {
        if let Some(event) = event(from, to) {
            self.core.release_event_id(event, id);
        }
    }

    pub(super) fn pipe_barrier(&mut self, pipes: Pipes) {
        self.core.issue(match pipes {
            Pipes::One(pipe) => PipeBarrier::One(pipe),
            Pipes::All => PipeBarrier::All,
        });
    }

    pub(super) async fn sync_all(&mut self, is_aiv_only: bool) -> Result<()> {
        if self.core.is_aiv() && self.core.kernel_kind() == KernelKind::Vector {
            let message = say!(
                "What SyncAll does in a `__vector__` kernel is not modelled: Huawei's documents say that it cannot work there, yet some of its samples do it.",
                "`__vector__` 核函数中的 SyncAll 尚未建模：官方文档称此时无法正常同步，但部分官方样例又这样使用。"
            );
            let hint = say!("Declare the kernel `__mix__(0, 1)`.", "请把核函数声明为 `__mix__(0, 1)`。");
            return Err(self.fault(Kind::Unsupported, message).hint(hint));
        }
        SyncAll::Hardware { is_aiv_only }.issue(&self.core).await;
        Ok(())
    }

    pub(super) async fn sync_all_in_software(&mut self, gm: Address, ub: Address, used_cores: u32) {
        SyncAll::Software { gm, ub, used_cores }.issue(&self.core).await;
    }
}
