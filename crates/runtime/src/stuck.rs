//! Stops a kernel that repeats itself exactly, which also finds endless loops that read their bound from GM or UB.
//!
//! A thread that comes back to an earlier state is only suspected, as it may count in the device's memory. Its accesses
//! of the next period are recorded, and those of every later one compared with them. The same stores leave the same
//! bytes, so after two equal periods only something else can lead it out: another core, or an instruction of its own
//! that writes what it reads. Where neither can, that is a proof. Where one might, there is a limit, which counts only
//! while no core at all gets anywhere.

use alloc::boxed::Box;

use ascend_device::KernelKind;
use ascend_device::isa::{Address, GetValue, Via};
use cxx_base::Position;
use cxx_base::diagnostic::{Diagnostic, Kind, Result, say};
use cxx_vm::{Exit, OutermostLoop, Trap};

use crate::instance::Instance;
use crate::intrinsics::Intrinsic;
use crate::limits::MAX_REPEATED_STEPS;
use crate::repetition::{Habits, Repetition, Suspicion, Verdict};

/// The first round may overlap with the last work of a core that does not repeat. The second settles what the cores
/// store, and the third shows that none is moved by it.
const SETTLING_ROUNDS: u32 = 3;

impl Habits {
    /// Returns whether the call is understood. A row that is not named here is not, so a new one is safe.
    fn note_call(&mut self, intrinsic: Intrinsic) -> bool {
        use Intrinsic as Row;
        match intrinsic {
            Row::block_idx | Row::get_block_idx | Row::block_num | Row::sub_block_idx | Row::task_ratio => {}
            Row::core_type | Row::tiling_key | Row::system_workspace | Row::user_workspace | Row::printf => {}
            Row::get_buffer | Row::static_tensor | Row::adopt | Row::local_address | Row::position_of => {}
            Row::set_flag | Row::wait_flag | Row::fetch_event_id | Row::pipe_barrier | Row::require => {}
            Row::set_mask | Row::set_mask_count | Row::set_mask_norm => {}
            Row::clean_cache | Row::clean_cache_line => self.polls = true,
            Row::alloc_tensor | Row::free_tensor | Row::en_que | Row::de_que => self.uses_queues = true,
            Row::copy | Row::copy_bursts | Row::copy_pad | Row::copy_pad_with => self.computes = true,
            Row::unary | Row::binary | Row::with_scalar | Row::fill | Row::cast => self.computes = true,
            Row::compare | Row::select | Row::reduce | Row::reduce_parts => self.computes = true,
            _ => return false,
        }
        true
    }
}

impl Instance {
    /// Before an exit of a suspected thread is served.
    #[cold]
    pub fn follow_exit(&mut self, exit: &Exit) {
        let Some(suspicion) = &mut self.repetition.suspicion else { return };
        let is_alike = match *exit {
            Exit::Load(pointer, _) => suspicion.follow(&[pointer]),
            Exit::Store(pointer, scalar, value) => {
                suspicion.follow(&[pointer, scalar.size() as u64, value.bits, value.taint.0.into()])
            }
            Exit::Intrinsic(id, count) => {
                let arguments = self.thread.arguments(count);
                suspicion.habits.note_call(Intrinsic::of(id))
                    && arguments.iter().all(|argument| suspicion.follow(&[argument.bits]))
            }
            Exit::OutOfFuel | Exit::Statement(_) | Exit::Tainted(..) => true,
            Exit::Trapped(Trap::DivisionByZero) => true,
            _ => false,
        };
        if !is_alike {
            self.acquit();
        }
    }

    /// A load of a suspected thread has given `bits`.
    #[cold]
    pub fn follow_load(&mut self, load: &GetValue, bits: u64) {
        let Some(suspicion) = &mut self.repetition.suspicion else { return };
        suspicion.habits.polls |= load.via == Via::Bypass;
        if let Address::Gm { allocation, .. } = load.from {
            suspicion.habits.reads.insert(allocation);
        } else {
            suspicion.habits.reads_local_memory = true;
        }
        if !suspicion.follow(&[bits]) {
            self.acquit();
        }
    }

    fn acquit(&mut self) {
        self.repetition.suspicion = None;
        self.repetition.recurrence.forget();
        let standstill = &mut self.invocation.journal.notes().standstill;
        standstill.begin_round();
        standstill.whole_rounds = 0;
    }

    /// At the end of a slice of so many `steps`, once the thread has its next.
    pub fn look_for_repetition(&mut self, steps: u64) {
        let Repetition { recurrence, suspicion, .. } = &mut self.repetition;
        let Some(suspected) = suspicion else {
            let period = recurrence.period(&self.thread);
            *suspicion = period.map(|period| Box::new(Suspicion { period, ..Suspicion::default() }));
            return;
        };
        suspected.slices += 1;
        suspected.steps += steps;
        if suspected.slices < suspected.period {
            return;
        }
        suspected.slices = 0;
        let steps = core::mem::take(&mut suspected.steps);
        let matched = suspected.matched.replace(0);
        if !recurrence.is_back(&self.thread) || matched.is_some_and(|words| words != suspected.record.len()) {
            return self.acquit();
        }
        let mut notes = self.invocation.journal.notes();
        if matched.is_some() {
            let steps_of_run = notes.meter.steps();
            notes.standstill.count(suspected, self.core.others_ready(), steps_of_run);
        }
        suspected.began_in = notes.standstill.round;
        drop(notes);
        if let Some(verdict) = matched.and_then(|_| self.verdict()) {
            self.repetition.suspicion = None;
            self.repetition.ending = Some((verdict, OutermostLoop::seek(&mut self.thread, steps)));
        }
    }

    /// For a core whose last period was like its first.
    fn verdict(&self) -> Option<Verdict> {
        let habits = &self.repetition.suspicion.as_ref()?.habits;
        let journal = &self.invocation.journal;
        let reads_only_inputs = habits.reads.iter().all(|allocation| !journal.usage(*allocation).is_written);
        let notes = journal.notes();
        let is_still = notes.standstill.whole_rounds >= SETTLING_ROUNDS;
        let is_alone = is_still && self.core.others_ready() == 0;
        let is_gm_settled = habits.reads.is_empty()
            || (is_still && !habits.polls && (reads_only_inputs || (is_alone && !habits.computes)));
        // A cube core can write to the UB of its vector cores.
        let is_local_memory_settled = !habits.reads_local_memory
            || (!habits.computes && (is_alone || self.core.kernel_kind() == KernelKind::Vector));
        if is_gm_settled && is_local_memory_settled && !habits.uses_queues {
            return Some(Verdict::Endless);
        }
        let repeated_steps = notes.meter.steps() - notes.standstill.since_steps;
        (is_still && repeated_steps >= MAX_REPEATED_STEPS).then_some(Verdict::OverLimit)
    }

    /// For a thread that has run out of fuel: gives whether that is only to find the loop that it is stuck in, and
    /// fails when that is found.
    pub fn seeks_stuck_loop(&mut self) -> Result<bool> {
        let Some((verdict, search)) = &mut self.repetition.ending else { return Ok(false) };
        search.note_turn(&mut self.thread).map_or(Ok(true), |at| Err(verdict.diagnostic(at)))
    }
}

impl Verdict {
    fn diagnostic(self, at: Position) -> Box<Diagnostic> {
        let most = MAX_REPEATED_STEPS / 1_000_000;
        match self {
            Self::Endless => {
                let message = say!(
                    "This loop never ends: its variables come back to the same values, and nothing changes what it reads.",
                    "这个循环永远不会结束：其中的变量反复回到相同的值，它读取的数据也不会再改变。"
                );
                let hint = say!(
                    "Check that every turn moves its counter or narrows its range. To wait for another core, read past the data cache or clean it in each turn.",
                    "请检查每一轮是否都会改变循环变量或缩小范围。若要等待其他核，请绕过 Data Cache 读取，或在每一轮刷新 Cache。"
                );
                Diagnostic::new(Kind::EndlessLoop, at, message).hint(hint)
            }
            Self::OverLimit => {
                let message = say!(
                    "For {most} million steps this loop has repeated itself with the same values, and no other core has got anywhere. It may have no end.",
                    "这个循环以相同的值重复执行了 {most}00 万步，其他核也没有任何进展，它可能没有终止条件。"
                );
                let hint = say!(
                    "Check that every turn moves its counter, or that some core writes the value that it waits for.",
                    "请检查每一轮是否都会改变循环变量，或是否有核写入它所等待的值。"
                );
                Diagnostic::new(Kind::OverBudget, at, message).hint(hint)
            }
        }
    }
}
