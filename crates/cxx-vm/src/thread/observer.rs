//! What a thread notes beside running: tainted values at sinks, integers that wrap around, and watched floats. All of
//! it is kept out of the interpreter's loop.

use alloc::vec::Vec;

use cxx_base::{Binary, Position, Scalar};

use crate::builtin::Builtin;
use crate::ir::Site;
use crate::value::{Sink, Taint, Value};
use crate::wraps::{Overflow, Wraps};

/// An operation on floats, as a thread that is told to watch them keeps it.
#[derive(Clone, Copy, Debug)]
pub struct FloatStep {
    /// An operator, `neg`, `convert`, or the name of a mathematical function.
    pub operation: &'static str,
    pub operands: [f64; 2],
    pub result: f64,
    /// The result's type.
    pub scalar: Scalar,
    pub at: Position,
}

#[derive(Debug, Default)]
pub(super) struct Observer {
    pub watches_statements: bool,
    pub float_steps: Option<Vec<FloatStep>>,
    pub wraps: Option<Wraps>,
    /// The thread has exited for the tainted value of the step that it is about to take again.
    is_excused: bool,
}

impl Observer {
    /// Whether a step may use a value that is not clean. If not, the thread exits and then asks again.
    #[cold]
    pub fn admits(&mut self, taint: Taint, sink: Sink, at: Position) -> bool {
        if taint.is_trusted() {
            self.wraps.iter().for_each(|wraps| wraps.note_use(taint, sink, at));
            return true;
        }
        self.is_excused = !self.is_excused;
        !self.is_excused
    }

    fn mark(&self, overflow: Option<Overflow>, inherited: Taint, site: &Site) -> Taint {
        let at = site.is_users.then_some(site.at);
        self.wraps
            .as_ref()
            .zip(overflow)
            .map_or(inherited, |(wraps, overflow)| wraps.mark(overflow, inherited, at))
    }

    /// The taint of the result of an operation that may have overflowed.
    #[cold]
    pub fn of_binary(&self, operator: Binary, scalar: Scalar, a: Value, b: Value, site: &Site) -> Taint {
        let inherited = a.taint.max(b.taint);
        // These pick the low bits on purpose, as a hash does. A mask that aligns keeps the high ones.
        let picks_low_bits = match operator {
            Binary::Xor | Binary::Or | Binary::Remainder => true,
            Binary::And => {
                let mask = if a.taint == inherited { b.bits } else { a.bits };
                mask >> (8 * scalar.size() - 1) & 1 == 0
            }
            _ => false,
        };
        if picks_low_bits && inherited.is_wrap() && site.is_users {
            return Taint::CLEAN;
        }
        self.mark(Overflow::of_binary(operator, scalar, a.bits, b.bits), inherited, site)
    }

    #[cold]
    pub fn of_conversion(&self, from: Scalar, to: Scalar, value: Value, site: &Site) -> Taint {
        self.mark(Overflow::of_conversion(from, to, value.bits), value.taint, site)
    }

    #[inline(never)]
    pub fn negate(&mut self, scalar: Scalar, value: Value, site: &Site, at: Position) -> Value {
        let bits = scalar.negate(value.bits);
        if scalar.is_float() {
            self.note("neg", [scalar.to_f64(value.bits), 0.0], scalar, bits, at);
        }
        Value { bits, taint: self.mark(Overflow::of_negation(scalar, value.bits), value.taint, site) }
    }

    #[cold]
    pub fn note_binary(
        &mut self,
        operator: Binary,
        scalar: Scalar,
        operands: [u64; 2],
        result: u64,
        at: Position,
    ) {
        let operation = match operator {
            Binary::Add => "+",
            Binary::Subtract => "-",
            Binary::Multiply => "*",
            Binary::Divide => "/",
            _ => return,
        };
        self.note(operation, operands.map(|bits| scalar.to_f64(bits)), scalar, result, at);
    }

    #[cold]
    pub fn note_function(&mut self, function: Builtin, arguments: &[Value], result: u64, at: Position) {
        let operands = [0, 1].map(|index| arguments.get(index).map_or(0.0, |it| f64::from_bits(it.bits)));
        self.note(function.name().trim_start_matches('_'), operands, Scalar::F64, result, at);
    }

    #[cold]
    pub fn note(
        &mut self,
        operation: &'static str,
        operands: [f64; 2],
        scalar: Scalar,
        result: u64,
        at: Position,
    ) {
        if let Some(steps) = &mut self.float_steps {
            steps.push(FloatStep { operation, operands, result: scalar.to_f64(result), scalar, at });
        }
    }
}
