//! The path that every call takes: checks, records, its effect, and the trace.

use super::{Instruction, Machine};
use crate::fault::{AccessKind, BufferState, Fault, Limit, Party};
use crate::memory::{Checks, Operand, Space};
use crate::opcode::Call;

/// The most instructions in one run. Queue calls are scalar bookkeeping and do not count.
pub const MAX_INSTRUCTIONS: u64 = 100_000_000;
/// The most work in one run. A unit of work takes roughly a nanosecond.
const MAX_WORK: u64 = 1 << 36;
const WORK_PER_CALL: u64 = 48;
const BYTES_PER_WORK: u64 = 8;

impl Machine {
    /// Ends a call that issues no instruction. `queue` is the one that it was made on.
    pub fn end_call(&mut self, slot: usize, call: Call, queue: Option<usize>) {
        self.end(slot, call, queue, None);
    }

    #[inline]
    fn end(&mut self, slot: usize, call: Call, queue: Option<usize>, instruction: Option<&Instruction>) {
        if let Some(trace) = &mut self.trace {
            if self.cores[slot].instance.block != trace.request.block {
                trace.faults.clear();
            } else if !self.faults.stopped || !trace.faults.is_empty() {
                // After a stop the kernel runs on to its next `.await`. Only the call that stopped it is real.
                self.trace_call(slot, self.cores[slot].site(call), queue, instruction);
            }
        }
        // The time of a load or a store is all in its cost.
        if !matches!(call, Call::GetValue | Call::SetValue | Call::Subscript | Call::Dereference) {
            self.spend(slot, call, self.clock.rates.issue_cycles(call));
            self.cores[slot].accesses_since = self.cores[slot].steps + 1;
        }
        self.cores[slot].steps += 1;
        self.work += WORK_PER_CALL;
    }

    /// Checks and records an instruction and then, unless that has stopped the run, applies `effect`: the flow of
    /// never-written bytes, and of the data if there is any.
    #[inline]
    pub fn execute(&mut self, slot: usize, instruction: &Instruction, effect: impl FnOnce(&mut Self)) {
        if self.issue(slot, instruction) {
            effect(self);
            self.tell_listener(super::Heard::End { slot, instruction });
            if self.rewrite.is_some() {
                self.judge_rewrite();
            }
        }
        self.end(slot, instruction.call, None, Some(instruction));
    }

    pub(super) fn is_within_budget(&self) -> bool {
        self.instructions < self.most_instructions && self.work < MAX_WORK
    }

    #[inline]
    pub fn check_budget(&mut self, slot: usize, call: Call) {
        if self.instructions >= self.most_instructions {
            self.report(slot, call, Fault::OverBudget(Limit::Instructions(self.most_instructions)));
        } else if self.work >= MAX_WORK {
            self.report(slot, call, Fault::OverBudget(Limit::Work));
        }
    }

    fn issue(&mut self, slot: usize, instruction: &Instruction) -> bool {
        let Instruction { call, pipe, reads, writes, is_atomic, needs_alignment, .. } = *instruction;
        self.check_layout(slot);
        self.check_budget(slot, call);
        let written = if is_atomic { AccessKind::AtomicAdd } else { AccessKind::Write };
        for (operands, kind) in [(reads, AccessKind::Read), (writes, written)] {
            for operand in operands {
                if needs_alignment {
                    self.check_alignment(slot, call, operand);
                }
                self.check_bounds(slot, call, operand, kind);
            }
        }
        if self.faults.stopped {
            return false;
        }

        let site = self.cores[slot].site(call);
        for (operands, kind) in [(reads, AccessKind::Read), (writes, written)] {
            for operand in operands.iter().filter(|operand| !operand.span.is_empty()) {
                self.access(slot, operand, Party { site, pipe, kind });
            }
        }
        self.schedule(slot, instruction);
        self.cores[slot].summary.instructions += 1;
        self.instructions += 1;
        true
    }

    fn access(&mut self, slot: usize, operand: &Operand, party: Party) {
        let span = operand.span;
        let summary = &mut self.cores[slot].summary;
        if self.has_values && party.kind != AccessKind::Read {
            self.work += span.size() / BYTES_PER_WORK;
        }
        match operand.space {
            Space::Local { .. } if operand.checks == Checks::Summarised => {}
            Space::Local { slot: owner, memory } => {
                let buffers = &self.cores[usize::from(owner)].buffers;
                if let Some((buffer, state @ (BufferState::Free | BufferState::Queued))) =
                    operand.buffer.map(|buffer| (buffer, buffers.state(buffer)))
                {
                    self.report(
                        slot,
                        party.site.call,
                        Fault::WrongState { queue: buffers.owner(buffer), state },
                    );
                }
                self.check_local_races(slot, owner.into(), memory, operand, party);
            }
            Space::Gm(number) if party.kind == AccessKind::Read => {
                if operand.checks != Checks::Summary {
                    summary.gm_bytes_read += span.size();
                }
                if operand.checks != Checks::Summarised {
                    self.check_gm_access(slot, number, span, party, &[]);
                }
            }
            Space::Gm(number) => {
                summary.gm_bytes_written += span.size();
                self.work += span.rows * WORK_PER_CALL;
                let again = self.gm[number as usize].record_write(slot, party.site, span);
                let is_raced = self.check_gm_access(slot, number, span, party, &again);
                self.check_system_workspace(slot, number, span, party.site.call);
                let writes = &mut self.gm[number as usize].writes;
                for run in again.into_iter().filter(|_| party.kind == AccessKind::Write) {
                    writes.rewritten.insert(run.clone());
                    if is_raced { &mut writes.raced } else { &mut writes.rewritten_in_order }.insert(run);
                }
            }
        }
    }
}
