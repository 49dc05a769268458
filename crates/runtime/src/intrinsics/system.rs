//! The rows that tell a core of itself and of its launch.

use ascend_device::Arch;
use ascend_device::isa::{Address, CleanDataCache};

use crate::binding::RawPointer;
use crate::instance::Instance;

impl Instance {
    /// The block of the launch, which a mix kernel's cube core shares with its vector cores.
    pub(super) fn block_idx(&mut self) -> i64 {
        self.core.block_idx().into()
    }

    pub(super) fn get_block_idx(&mut self) -> i64 {
        self.core.get_block_idx().into()
    }

    pub(super) fn block_num(&mut self) -> i64 {
        self.core.get_block_num().into()
    }

    pub(super) fn sub_block_idx(&mut self) -> i64 {
        self.core.get_sub_block_idx().into()
    }

    pub(super) fn task_ratio(&mut self) -> i64 {
        self.core.get_task_ratio().into()
    }

    /// `g_coreType`: Ascend C's `AIC` is 1, and its `AIV` 2.
    pub(super) fn core_type(&mut self) -> i32 {
        i32::from(self.core.is_aic()) + 2 * i32::from(self.core.is_aiv())
    }

    /// The counter runs at 50 MHz, and on the 950 at 1 GHz.
    pub(super) fn system_cycle(&mut self) -> i64 {
        let chip = self.core.chip();
        let megahertz = if chip.arch == Arch::Dav3510 { 1000 } else { 50 };
        (self.core.cycles() * megahertz / u64::from(chip.megahertz.max(1))) as i64
    }

    pub(super) fn tiling_key(&mut self) -> u64 {
        self.invocation.tiling_key
    }

    pub(super) fn system_workspace(&mut self) -> RawPointer {
        RawPointer(self.invocation.workspaces.system)
    }

    pub(super) fn user_workspace(&mut self) -> RawPointer {
        RawPointer(self.invocation.workspaces.user)
    }

    pub(super) fn clean_cache_line(&mut self, address: Address) {
        self.core.issue(CleanDataCache::Line(address));
    }

    pub(super) fn clean_cache(&mut self) {
        self.core.issue(CleanDataCache::Entire);
    }
}
