//! Turns the scalar work of the user's code into time of the scalar unit, line by line.
//!
//! It is billed before each call on the device. In a run of loads and stores it is billed before the first and then
//! once a slice, as nothing in such a run waits for another pipe.

use ascend_device::Core;
use ascend_device::record::{Line, ScalarOp, ScalarStep};
use cxx_vm::{FloatStep, Routines, Thread, Work};

use crate::dtypes::dtype_of;

pub(crate) struct Billing {
    /// In the order of [`Work::ALL`].
    cycles: [f64; Work::ALL.len()],
    is_in_run: bool,
    /// Whether the device wants to hear of every operation on floats.
    keeps_tape: bool,
}

impl Billing {
    pub fn new(core: &Core) -> Self {
        let cycles = Work::ALL.map(|work| core.scalar_cycles(class_of(work)));
        Self { cycles, is_in_run: false, keeps_tape: core.keeps_tape() }
    }

    /// Whether the next access needs nothing billed or told before it, but for a jump.
    #[inline]
    pub fn is_in_plain_run(&self) -> bool {
        self.is_in_run && !self.keeps_tape
    }

    #[inline]
    pub fn before_call(&mut self, core: &Core, thread: &mut Thread, routines: &Routines) {
        self.is_in_run = false;
        self.between_slices(core, thread, routines);
    }

    #[inline]
    pub fn before_access(&mut self, core: &Core, thread: &mut Thread, routines: &Routines) {
        if core::mem::replace(&mut self.is_in_run, true) {
            self.tell_course(core, thread);
        } else {
            self.between_slices(core, thread, routines);
        }
    }

    #[inline]
    pub fn between_slices(&self, core: &Core, thread: &mut Thread, routines: &Routines) {
        if !thread.tally.is_settled() {
            self.settle(core, thread, routines);
        }
        self.tell_course(core, thread);
    }

    #[inline(never)]
    fn settle(&self, core: &Core, thread: &mut Thread, routines: &Routines) {
        routines.settle(&mut thread.tally, |work, times| {
            let parts =
                work.counts.iter().zip(&self.cycles).map(|(count, cycles)| f64::from(*count) * cycles);
            core.spend_scalar(Line::new(work.file.into(), work.line), parts.sum::<f64>() * f64::from(times));
        });
    }

    /// Tells the device what else it needs to know of the scalar code since its last call.
    #[inline]
    fn tell_course(&self, core: &Core, thread: &mut Thread) {
        if core::mem::take(&mut thread.tally.has_jumped) {
            core.note_jump();
        }
        if self.keeps_tape {
            tape_floats(core, thread);
        }
    }
}

#[cold]
fn tape_floats(core: &Core, thread: &mut Thread) {
    for FloatStep { operation, operands, result, scalar, at } in thread.take_float_steps() {
        let line = Line::new(at.file.into(), at.line);
        core.note_scalar(ScalarStep { operation, operands, result, dtype: dtype_of(scalar), line });
    }
}

fn class_of(work: Work) -> ScalarOp {
    match work {
        Work::Integer => ScalarOp::Integer,
        Work::Multiply => ScalarOp::Multiply,
        Work::Divide => ScalarOp::Divide,
        Work::Float => ScalarOp::Float,
        Work::FloatDivide => ScalarOp::FloatDivide,
        Work::Convert => ScalarOp::Convert,
        Work::Branch => ScalarOp::Branch,
        Work::Loop => ScalarOp::Loop,
        Work::Memory => ScalarOp::Memory,
    }
}
