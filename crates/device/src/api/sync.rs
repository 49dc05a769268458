//! Synchronisation by hand: flags, barriers within a core, and the barrier among cores.

use super::{GlobalTensor, LocalTensor};
use crate::chip::{HardEvent, Pipe};
use crate::isa::{PipeBarrier, SetFlag, SyncAll, WaitFlag};
use crate::machine::Core;

impl Core {
    /// `SetFlag<event>(id)`: raises the flag once all earlier work on the event's first pipe is complete.
    pub fn set_flag(&self, event: HardEvent, id: u8) {
        self.issue_typed(SetFlag { event, id });
    }

    /// `WaitFlag<event>(id)`: stalls the event's second pipe until the flag is up, and lowers it.
    pub fn wait_flag(&self, event: HardEvent, id: u8) {
        self.issue_typed(WaitFlag { event, id });
    }

    /// `PipeBarrier<pipe>()`: later instructions on the pipe start only when earlier ones have finished.
    pub fn pipe_barrier(&self, pipe: Pipe) {
        self.issue_typed(PipeBarrier::One(pipe));
    }

    /// `PipeBarrier<PIPE_ALL>()`.
    pub fn pipe_barrier_all(&self) {
        self.issue_typed(PipeBarrier::All);
    }

    /// `SyncAll<is_aiv_only>()`, the hardware barrier. It needs a mix kernel, such as `__mix__(0, 1)`.
    pub async fn sync_all(&self, is_aiv_only: bool) {
        SyncAll::Hardware { is_aiv_only }.issue_typed(self).await;
    }

    /// `SyncAll(gm, ub)`, the barrier in software. Each workspace has 32 bytes for each block, and the one in GM
    /// starts as zeros. The counters that it keeps there are not simulated.
    pub async fn sync_all_in_software(&self, gm: GlobalTensor<i32>, ub: LocalTensor<i32>) {
        SyncAll::Software { gm: gm.address.into(), ub: ub.address.into(), used_cores: 0 }
            .issue_typed(self)
            .await;
    }
}
