//! The intrinsics behind a core's indices, synchronisation and printing.

use ascend_device::isa::SyncAll;
use ascend_device::{Arch, HardEvent, KernelKind};
use cxx_base::diagnostic::{Kind, Result, say};
use cxx_vm::{Value, format};

use super::buffers::pipe;
use super::instance::{Instance, MAX_ARGUMENTS};
use crate::intrinsics::Intrinsic;

impl Instance {
    pub(super) fn system_call(
        &mut self,
        intrinsic: cxx_base::IntrinsicId,
        &[a, b, c, ..]: &[u64; MAX_ARGUMENTS],
    ) -> Result<u64> {
        let core = &self.core;
        Ok(match intrinsic {
            Intrinsic::BlockIdx => core.block_idx().into(),
            Intrinsic::GetBlockIdx => core.get_block_idx().into(),
            Intrinsic::BlockNum => core.get_block_num().into(),
            Intrinsic::SubBlockIdx => core.get_sub_block_idx().into(),
            Intrinsic::TaskRatio => core.get_task_ratio().into(),
            Intrinsic::CoreType => u64::from(core.is_aic()) + 2 * u64::from(core.is_aiv()),
            Intrinsic::TilingKey => self.invocation.tiling_key,
            Intrinsic::Workspace if a != 0 => self.invocation.workspaces.user,
            Intrinsic::Workspace => self.invocation.workspaces.system,
            // The counter runs at 50 MHz, and on the 950 at 1 GHz.
            Intrinsic::SystemCycle => {
                let chip = core.chip();
                core.cycles() * if chip.arch == Arch::Dav3510 { 1000 } else { 50 }
                    / u64::from(chip.megahertz.max(1))
            }
            Intrinsic::CleanCache => {
                core.clean_data_cache();
                0
            }
            Intrinsic::Flag => return Ok(self.flag_call(a, b, c as u8).into()),
            Intrinsic::PipeBarrier => {
                pipe(a).map_or_else(|| core.pipe_barrier_all(), |pipe| core.pipe_barrier(pipe));
                0
            }
            _ => return Err(self.wrong_side()),
        })
    }

    /// `what` is the library's `__FlagCall`, and `event` has the two pipes as octal digits.
    fn flag_call(&self, what: u64, event: u64, id: u8) -> u8 {
        let Some(event) = pipe(event / 8).zip(pipe(event % 8)).map(|(from, to)| HardEvent(from, to)) else {
            return 0;
        };
        match what {
            0 => self.core.set_flag(event, id),
            1 => self.core.wait_flag(event, id),
            2 => return self.core.fetch_event_id(event),
            3 => return self.core.alloc_event_id(event),
            _ => self.core.release_event_id(event, id),
        }
        0
    }

    pub(super) async fn sync_all(
        &self,
        intrinsic: cxx_base::IntrinsicId,
        &[a, b, c, ..]: &[u64; MAX_ARGUMENTS],
    ) -> Result<()> {
        match intrinsic {
            Intrinsic::SyncAll if self.core.is_aiv() && self.core.kernel_kind() == KernelKind::Vector => {
                let message = say!(
                    "What SyncAll does in a `__vector__` kernel is not modelled: Huawei's documents say that it cannot work there, yet some of its samples do it.",
                    "`__vector__` 核函数中的 SyncAll 尚未建模：官方文档称此时无法正常同步，但部分官方样例又这样使用。"
                );
                return Err(self.fault(Kind::Unsupported, message).hint(say!(
                    "Declare the kernel `__mix__(0, 1)`.",
                    "请把核函数声明为 `__mix__(0, 1)`。"
                )));
            }
            Intrinsic::SyncAll => self.core.sync_all(a != 0).await,
            _ => {
                SyncAll::Software { gm: self.address(a)?, ub: self.address(b)?, used_cores: c as u32 }
                    .issue(&self.core)
                    .await
            }
        }
        Ok(())
    }

    /// `printf`, whose format is the first of the top `count` values.
    pub(super) fn print(&mut self, count: u8) -> Result<Value> {
        let text =
            format(&self.thread.memory, self.thread.arguments(count)).map_err(|trap| self.trap(&trap))?;
        self.invocation.journal.print(self.core.instance(), &text);
        self.thread.charge(50 + 4 * text.len() as u64);
        Ok((text.len() as u64).into())
    }
}
