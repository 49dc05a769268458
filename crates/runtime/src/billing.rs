//! Turns the scalar work of the user's code into time of the scalar unit, line by line.
//!
//! It is billed before each call on the device. In a run of loads and stores it is billed before the first and then
//! once a slice, as nothing in such a run waits for another pipe.

use ascend_device::Core;
use ascend_device::record::{Line, ScalarOp, ScalarStep};
use cxx_vm::{FloatStep, Routines, Work};

use crate::dtypes::dtype_of;
use crate::instance::Instance;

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

impl Instance {
    #[inline]
    pub fn bill(&mut self, routines: &Routines) {
        self.billing.is_in_run = false;
        if !self.thread.tally.is_settled() {
            self.settle(routines);
        }
        self.tell_course();
    }

    #[inline]
    pub fn bill_before_access(&mut self, routines: &Routines) {
        if !core::mem::replace(&mut self.billing.is_in_run, true) {
            self.settle(routines);
        }
        self.tell_course();
    }

    #[inline(never)]
    fn settle(&mut self, routines: &Routines) {
        routines.settle(&mut self.thread.tally, |work, times| {
            let parts =
                work.counts.iter().zip(self.billing.cycles).map(|(count, cycles)| f64::from(*count) * cycles);
            self.core
                .spend_scalar(Line::new(work.file.into(), work.line), parts.sum::<f64>() * f64::from(times));
        });
    }

    /// Tells the device what it needs to know of the scalar code since its last call.
    #[inline]
    fn tell_course(&mut self) {
        if core::mem::take(&mut self.thread.tally.has_jumped) {
            self.core.note_jump();
        }
        if self.billing.keeps_tape {
            self.tape_floats();
        }
    }

    #[cold]
    fn tape_floats(&mut self) {
        for FloatStep { operation, operands, result, scalar, at } in self.thread.take_float_steps() {
            let line = Line::new(at.file.into(), at.line);
            self.core.note_scalar(ScalarStep { operation, operands, result, dtype: dtype_of(scalar), line });
        }
    }
}
