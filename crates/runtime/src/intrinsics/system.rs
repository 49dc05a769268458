//! The rows that tell a core of itself and of its launch.

use alloc::string::String;

use ascend_device::isa::{Address, CleanDataCache, ScalarAtomic, Update};
use ascend_device::{Arch, DType};
use cxx_base::Scalar;
use cxx_base::diagnostic::Result;

use crate::binding::{RawPointer, enumeration};
use crate::instance::Instance;

enumeration!(Update as enum class __Update {
    Add => Update::Add,
    Min => Update::Min,
    Max => Update::Max,
    Exchange => Update::Exchange,
    ExchangeIf => Update::ExchangeIf(0),
});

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
        (self.core.cycles() * megahertz / u64::from(chip.running_megahertz().max(1))) as i64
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

    pub(super) fn not_on_chip(&mut self, call: String) {
        self.core.report_missing_call(&call);
    }

    pub(super) fn set_saturation(&mut self, saturates: bool) {
        self.core.set_saturation(saturates);
    }

    /// Stores the value that GM held in the variable `old`, as a row's result cannot be marked as unknown.
    pub(super) fn scalar_atomic(
        &mut self,
        update: Update,
        dtype: DType,
        address: Address,
        bits: u64,
        expected: u64,
        old: RawPointer,
    ) -> Result<()> {
        let update = if let Update::ExchangeIf(_) = update { Update::ExchangeIf(expected) } else { update };
        // As for an atomic copy, what is only added to is an output, and so starts uncleared.
        if matches!(update, Update::Exchange | Update::ExchangeIf(_)) {
            self.note_read(address);
        }
        self.note_write(address);
        let value = self.value_of(self.core.issue(ScalarAtomic { update, dtype, address, bits }));
        self.thread.memory.store(old.0, Scalar::U64, value).map_err(|trap| self.trap(&trap))
    }

    pub(super) fn clean_cache_line(&mut self, address: Address) {
        self.core.issue(CleanDataCache::Line(address));
    }

    pub(super) fn clean_cache(&mut self) {
        self.core.issue(CleanDataCache::Entire);
    }
}
