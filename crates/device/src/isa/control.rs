//! What an interpreter needs of its core beside instructions: lines, turns, time and counters.

use alloc::rc::Rc;

use crate::chip::{Chip, Pipe};
use crate::clock::ScalarOp;
use crate::dtype::DType;
use crate::fault::{Discouraged, Fault, Origin, Use};
use crate::launch::KernelKind;
use crate::machine::Core;
use crate::memory::{Allocation, GmAddr, POISON};
use crate::opcode::Call;
use crate::site::{Instance, Line, Site};

/// What a step takes to interpret, in units of work.
const WORK_PER_STEP: u64 = 2;

#[doc(hidden)]
impl Core {
    /// Says which line the calls that follow come from.
    #[inline]
    pub fn set_line(&self, line: Option<Line>) {
        let core = &mut self.machine_keeping_permits().cores[self.slot];
        core.line = line;
        core.last_line = line.or(core.last_line);
    }

    /// Whether [`Self::pause`] would suspend the kernel: its turn is over, or the run has stopped.
    #[inline]
    pub fn should_pause(&self) -> bool {
        let machine = self.machine_keeping_permits();
        machine.faults.stopped || machine.turn_is_over(self.slot)
    }

    pub fn has_stopped(&self) -> bool {
        self.machine().faults.stopped
    }

    /// Stops the run with no diagnostic, for a fault that the caller reports itself.
    pub fn halt(&self) {
        self.machine().faults.stopped = true;
    }

    /// The cycles of one operation of the user's scalar code.
    pub fn scalar_cycles(&self, op: ScalarOp) -> f64 {
        self.machine_keeping_permits().clock.rates.scalar_op(op)
    }

    /// Keeps the scalar unit busy with the code of `line`.
    #[inline]
    pub fn spend_scalar(&self, line: Option<Line>, cycles: f64) {
        self.machine_keeping_permits().spend_on(self.slot, Call::Scalar, line, cycles);
    }

    /// Counts the work of an interpreter's steps that have led to no instruction.
    pub fn count_idle_steps(&self, steps: u64) {
        let machine = &mut *self.machine_keeping_permits();
        machine.work += steps * WORK_PER_STEP;
        machine.check_budget(self.slot, Call::Scalar);
    }

    /// The kernel has passed a branch or a turn of a loop, so its next load cannot overlap with its last.
    #[inline]
    pub fn note_jump(&self) {
        self.machine_keeping_permits().clock.note_jump(self.slot);
    }

    /// Whether a barrier, a flag or a poll has ordered it after work of other blocks.
    pub fn has_heard_from_others(&self) -> bool {
        self.machine_keeping_permits().cores[self.slot].hearsay.after(1).is_some()
    }

    /// How many other cores can go on: they have not ended, and wait for no barrier, flag or queue.
    pub fn others_ready(&self) -> usize {
        self.machine_keeping_permits().ready.len()
    }

    /// The calls that the trace has numbered so far.
    pub fn traced_calls(&self) -> u64 {
        self.machine_keeping_permits().trace.as_ref().map_or(0, |trace| trace.steps)
    }

    pub fn instance(&self) -> Instance {
        self.machine().cores[self.slot].instance
    }

    /// How many calls this instance has made, which is the `step` of its next one's site.
    pub fn calls(&self) -> u64 {
        self.machine().cores[self.slot].steps
    }

    /// How many accesses of all cores have been out of bounds.
    pub fn overruns(&self) -> u64 {
        let machine = self.machine_keeping_permits();
        let overruns =
            machine.faults.diagnostics.iter().filter(|it| matches!(it.fault, Fault::OutOfBounds(_)));
        overruns.map(|it| it.count).sum()
    }

    pub fn chip(&self) -> Chip {
        self.machine().chip
    }

    pub fn kernel_kind(&self) -> KernelKind {
        self.machine().launch.kind
    }

    /// When the scalar unit will have done all that it has been given, in cycles of the core's clock.
    pub fn cycles(&self) -> u64 {
        self.machine().cores[self.slot].order.times.moment(Pipe::S).cycles as u64
    }

    /// `SetSaturationFlag`, and bit 48 of `SetCtrlSpr`.
    pub fn set_saturation(&self, saturates: bool) {
        self.machine().cores[self.slot].saturates = Some(saturates);
    }

    pub fn has_values(&self) -> bool {
        self.machine().has_values
    }

    /// `Device::adopt`, for `SetGlobalBuffer`.
    pub fn adopt(&self, allocation: u32, name: &str, dtype: DType) {
        self.machine().adopt(allocation, name, dtype);
    }

    /// An allocation that holds these `bytes` of the kernel's own binary. All cores that ask for them get the same.
    pub fn constant_table(&self, bytes: &[u8], dtype: DType) -> GmAddr {
        let machine = &mut *self.machine();
        let known = machine.tables.iter().find(|(known, _)| **known == bytes).map(|(_, table)| *table);
        known.unwrap_or_else(|| {
            let table = GmAddr { allocation: machine.gm.len() as u32, offset: 0 };
            let size = bytes.len() as u64;
            let dtype = if size.is_multiple_of(dtype.size()) { dtype } else { DType::UInt8 };
            let reserved = machine.chip.arch.allocation_size(size);
            let mut allocation = Allocation::new("(constant)".into(), dtype, size, reserved, None, POISON);
            let bytes = Rc::new(bytes.to_vec());
            allocation.upload(bytes.clone(), machine.has_values);
            machine.gm.push(allocation);
            machine.tables.push((bytes, table));
            table
        })
    }

    /// Reports that a never-written value steers the kernel. The run goes on.
    pub fn report_unwritten(&self, origin: Origin, reaches: Use) {
        self.machine().report(self.slot, Call::GetValue, Fault::Uninitialized { origin, reaches });
    }

    /// Stops the run, because the chip lacks a `call` that issues no instruction of its own.
    pub fn report_missing_call(&self, call: &str) {
        self.machine().report(
            self.slot,
            Call::Scalar,
            Fault::NoSuchForm { form: call.into(), allowed: "".into() },
        );
    }

    /// Reports a division by zero in `line` whose result has decided nothing.
    pub fn report_unused_quotient(&self, line: Option<Line>) {
        let machine = &mut *self.machine();
        let site = Site { line, ..machine.cores[self.slot].site(Call::Scalar) };
        machine.report_at(site, Fault::Discouraged(Discouraged::UnusedQuotient));
    }

    /// Stops the run, because a value that it does not know steers the kernel.
    pub fn report_needs_values(&self) {
        self.machine().report(self.slot, Call::GetValue, Fault::NeedsValues);
    }
}
