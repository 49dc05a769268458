//! Tells a kernel that gets somewhere from one that does not: the limits on its steps, and the search for endless loops.

use cxx_base::diagnostic::{Diagnostic, Kind, Result, say};
use cxx_vm::{Effect, Routines};

use crate::instance::Instance;
use crate::intrinsics::Intrinsic;
use crate::limits::{MAX_IDLE_STEPS, MAX_STEPS};

impl Instance {
    /// The thread has run out of fuel. Gives it more, or fails.
    pub fn end_slice(&mut self, routines: &Routines) -> Result<()> {
        if self.seeks_stuck_loop()? {
            return Ok(());
        }
        let steps = self.invocation.journal.notes().meter.collect(&mut self.thread);
        self.check_progress(steps, routines)?;
        self.look_for_repetition(steps);
        Ok(())
    }

    fn check_progress(&mut self, steps: u64, routines: &Routines) -> Result<()> {
        let instructions = core::mem::take(&mut self.traffic.instructions);
        let earlier_overruns = core::mem::replace(&mut self.overruns, self.core.overruns());
        // An access that is out of bounds gets nowhere either.
        let wasted = core::mem::take(&mut self.traffic.repeated_loads)
            + self.overruns.saturating_sub(earlier_overruns);
        let is_useful = instructions > wasted;
        let journal = self.invocation.journal.clone();
        let notes = &mut *journal.notes();
        notes.idle_steps = if is_useful { 0 } else { notes.idle_steps + steps };
        if instructions == 0 {
            self.core.count_idle_steps(steps);
        }
        notes.meter.check_for_end(&self.thread, routines, &|id| self.effect_of(Intrinsic::of(id)))?;

        let [idle, most] = [MAX_IDLE_STEPS, MAX_STEPS].map(|steps| steps / 1_000_000);
        let most_tiles = self.invocation.most_tiles;
        let message = match (notes.idle_steps, notes.meter.steps()) {
            (MAX_IDLE_STEPS.., _) => say!(
                "The kernel takes {idle} million steps without a useful instruction. This loop may have no end.",
                "核函数连续执行了 {idle}00 万步而没有发出有效的指令，这个循环可能没有终止条件。"
            ),
            (_, MAX_STEPS..) => say!(
                "The kernel takes more than {most} million steps, the most in this loop. It may have no end, or the tensors are too large for scalar code.",
                "核函数执行超过 {most}00 万步，其中这个循环最多。它可能没有终止条件，也可能是 Tensor 对标量代码而言太大。"
            ),
            _ if u64::from(self.tile) > most_tiles => say!(
                "One core copies in and out more than {most_tiles} times, far more often than its tensors have elements. This loop may have no end.",
                "一个核搬入、搬出超过 {most_tiles} 次，远多于 Tensor 的元素个数，这个循环可能没有终止条件。"
            ),
            _ => return Ok(()),
        };
        Err(Diagnostic::new(
            Kind::OverBudget,
            notes.meter.hottest_loop().unwrap_or(self.thread.position()),
            message,
        ))
    }

    /// A row that is not named here ends the search, so a new one is safe.
    fn effect_of(&self, intrinsic: Intrinsic) -> Effect {
        use Intrinsic as Row;
        match intrinsic {
            Row::block_idx => Effect::Gives(self.core.block_idx().into()),
            Row::get_block_idx => Effect::Gives(self.core.get_block_idx().into()),
            Row::block_num => Effect::Gives(self.core.get_block_num().into()),
            Row::tiling_key => Effect::Gives(self.invocation.tiling_key),
            Row::alloc_tensor
            | Row::de_que
            | Row::de_que_for
            | Row::get_buffer
            | Row::static_tensor
            | Row::local_address
            | Row::system_workspace
            | Row::user_workspace => Effect::GivesForeignPointer,
            Row::adopt => Effect::KeepsForeignPointer,
            Row::scalar_atomic => Effect::Unknown,
            Row::printf
            | Row::sub_block_idx
            | Row::task_ratio
            | Row::core_type
            | Row::system_cycle
            | Row::clean_cache
            | Row::clean_cache_line
            | Row::free_tensor
            | Row::en_que
            | Row::en_que_for
            | Row::de_que_in_place
            | Row::position_of
            | Row::set_core_flag
            | Row::wait_core_flag
            | Row::sync_all
            | Row::set_atomic
            | Row::disable_atomic
            | Row::set_flag
            | Row::wait_flag
            | Row::fetch_event_id
            | Row::alloc_event_id
            | Row::release_event_id
            | Row::pipe_barrier
            | Row::set_mask
            | Row::set_mask_count
            | Row::set_mask_norm
            | Row::composite
            | Row::require
            | Row::set_matmul_tensor
            | Row::set_tail
            | Row::end_matmul => Effect::GivesAnything,
            _ if intrinsic.is_instruction() => Effect::GivesAnything,
            _ => Effect::Unknown,
        }
    }
}
