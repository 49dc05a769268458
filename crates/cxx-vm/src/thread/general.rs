//! The general path: what each instruction means, in every case. Steps are short cuts through it.

use cxx_base::{Binary, Position, Scalar};

use super::{Exit, Thread};
use crate::assemble::Code;
use crate::code::FunctionId;
use crate::flow::BYTES_PER_STEP;
use crate::ir::{Action, Callee, Instruction, Operand, Site};
use crate::pointer::{Pointer, advance};
use crate::routines::Routines;
use crate::trap::Trap;
use crate::value::{Sink, Taint, Value};
use crate::wraps::Overflow;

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

/// Where a frame has its variables and its registers.
#[derive(Clone, Copy)]
struct Bases {
    stack: usize,
    registers: usize,
}

impl From<Trap> for Exit {
    fn from(trap: Trap) -> Self {
        Self::Trapped(trap)
    }
}

impl Thread {
    /// Performs the instruction `index` of the innermost frame. The position and the stack's top become its own.
    #[inline(never)]
    pub(super) fn perform(&mut self, index: usize, routines: &Routines) -> Result<(), Exit> {
        let Some(frame) = self.frames.last_mut() else { return self.enter_first(routines) };
        let code = &*frame.code.clone();
        let Some(instruction) = code.body.instructions.get(index) else {
            return Err(Trap::Unreachable.into());
        };
        let site = &instruction.site;
        let bases = Bases { stack: frame.base, registers: frame.first_register };
        frame.next = index + 1;
        self.memory.top = frame.base + site.top as usize;
        self.at = if site.at.is_users() { site.at } else { frame.caller.at };
        self.awaited = bases.registers + instruction.to.unwrap_or(0) as usize;
        let Action::Call { callee, count, .. } = instruction.action else {
            return self.operate(code, instruction, bases, routines);
        };
        self.arguments.clear();
        for argument in &code.body.arguments[instruction.arguments()] {
            self.arguments.push(self.read(*argument, code, bases));
        }
        match callee {
            Callee::Intrinsic(intrinsic) => Err(Exit::Intrinsic(intrinsic, count)),
            Callee::Launch(kernel) => Err(Exit::Launch(kernel, count)),
            Callee::Function(function) => self.call(code, function, site, routines),
            Callee::Pointer => match Pointer::from_bits(self.read(instruction.a, code, bases).bits) {
                Pointer::Function(function) => self.call(code, FunctionId(function), site, routines),
                Pointer::Null => Err(Trap::Null.into()),
                _ => Err(Trap::Wild.into()),
            },
            Callee::Builtin(builtin) => {
                let (result, bytes) = builtin.apply(&self.arguments, &mut self.memory)?;
                if builtin.is_pure() && self.observer.float_steps.is_some() {
                    let operands = [0, 1].map(|index| self.arguments.get(index).map_or(0, |it| it.bits));
                    let name = builtin.name().trim_start_matches('_');
                    self.note_floats(name, operands.map(f64::from_bits), Scalar::F64, result.bits);
                }
                self.fuel -= (bytes / BYTES_PER_STEP) as i64;
                self.registers[self.awaited] = result;
                Ok(())
            }
        }
    }

    #[inline(always)]
    fn read(&self, operand: Operand, code: &Code, bases: Bases) -> Value {
        match operand {
            Operand::Register(register) => self.registers[bases.registers + register as usize],
            Operand::Constant(bits) => bits.into(),
            Operand::Address { variable, offset } => {
                code.body.variables[variable as usize].address(bases.stack, offset).into()
            }
        }
    }

    /// For anything but a call.
    #[inline(never)]
    fn operate(
        &mut self,
        code: &Code,
        instruction: &Instruction,
        bases: Bases,
        routines: &Routines,
    ) -> Result<(), Exit> {
        let a = self.read(instruction.a, code, bases);
        let b = self.read(instruction.b, code, bases);
        match instruction.action {
            Action::Return => return self.leave(a),
            Action::Trap(number) => return Err(code.body.traps[number as usize].clone().into()),
            Action::Statement(variables) => return Err(Exit::Statement(variables)),
            Action::Jump(target) => return self.jump(code, target as usize, routines),
            Action::JumpUnless { test, scalar, label } => {
                self.steer(a.taint.max(b.taint), Sink::Branch)?;
                if let (Some(0), Some(frame)) = (test.apply(scalar, a.bits, b.bits), self.frames.last_mut()) {
                    frame.next = label as usize;
                }
            }
            Action::Store { scalar, offset } => {
                self.steer(a.taint, Sink::Address)?;
                let address = advance(a.bits, offset.into());
                match self.memory.store(address, scalar, b) {
                    Err(Trap::DeviceMemory) => return Err(Exit::Store(address, scalar, b)),
                    outcome => outcome?,
                }
            }
            Action::Copy(len) => {
                self.steer(a.taint, Sink::Address)?;
                match self.memory.copy(a.bits, b.bits, len.into()) {
                    Err(Trap::DeviceMemory) => {
                        return Err(Exit::Copy { to: a.bits, from: b.bits, len: len.into() });
                    }
                    outcome => outcome?,
                }
            }
            Action::Fill { len, taint } => self.memory.fill(a.bits, len.into(), 0, taint)?,
            action => {
                let result = self.result(action, a, b, &instruction.site)?;
                self.registers[self.awaited] = result;
            }
        }
        Ok(())
    }

    fn result(&mut self, action: Action, a: Value, b: Value, site: &Site) -> Result<Value, Exit> {
        Ok(match action {
            Action::Move => a,
            Action::Unset => Value::UNSET,
            Action::SecondResult => u64::from(self.second_result).into(),
            Action::Truncate(scalar) => Value { bits: scalar.wrap(a.bits), ..a },
            Action::Convert(from, to) if from.is_float() || to.is_float() => {
                let bits = from.convert(to, a.bits);
                self.note_floats("convert", [from.to_f64(a.bits), 0.0], to, bits);
                // A float that is made of a hash is data, which is not worth following.
                Value { bits, taint: if a.taint.is_wrap() { Taint::CLEAN } else { a.taint } }
            }
            Action::Convert(from, to) => {
                let taint = self.mark(Overflow::of_conversion(from, to, a.bits), a.taint, site);
                Value { bits: from.convert(to, a.bits), taint }
            }
            Action::Negate(scalar) => {
                let bits = scalar.negate(a.bits);
                if scalar.is_float() {
                    self.note_floats("neg", [scalar.to_f64(a.bits), 0.0], scalar, bits);
                }
                Value { bits, taint: self.mark(Overflow::of_negation(scalar, a.bits), a.taint, site) }
            }
            Action::Binary(operator, scalar) if scalar.is_float() => {
                let bits = operator.apply_to_floats(scalar, a.bits, b.bits);
                if let Some(sign) = ["+", "-", "*", "/"].get(operator as usize) {
                    self.note_floats(sign, [a, b].map(|value| scalar.to_f64(value.bits)), scalar, bits);
                }
                Value { bits, taint: a.taint.max(b.taint) }
            }
            Action::Binary(operator, scalar) => self.integer(operator, scalar, a, b, site)?,
            Action::Offset(bytes) => Value { bits: advance(a.bits, bytes.into()), ..a },
            Action::Index { stride, bound } => {
                if bound != 0 && b.taint.is_trusted() {
                    self.check_index(b, bound.into())?;
                }
                let bytes = (b.bits as i64).saturating_mul(stride.into());
                Value { bits: advance(a.bits, bytes), taint: a.taint.max(b.taint) }
            }
            Action::CheckIndex => self.check_index(a, b.bits).map(|()| a.bits.into())?,
            Action::Load { scalar, offset } => {
                self.steer(a.taint, Sink::Address)?;
                let address = advance(a.bits, offset.into());
                match self.memory.load(address, scalar) {
                    Err(Trap::DeviceMemory) => return Err(Exit::Load(address, scalar)),
                    outcome => outcome?,
                }
            }
            // The others are not assembled, or always have a step.
            _ => return Err(Trap::Unreachable.into()),
        })
    }

    fn integer(
        &mut self,
        operator: Binary,
        scalar: Scalar,
        a: Value,
        b: Value,
        site: &Site,
    ) -> Result<Value, Exit> {
        let inherited = a.taint.max(b.taint);
        let Some(bits) = operator.apply_to_integers(scalar, a.bits, b.bits) else {
            // The zero may only stand for a value that is not known.
            if b.taint > Taint::UNSET {
                return Ok(Value { bits: 0, taint: inherited });
            }
            self.steer(b.taint, Sink::Branch)?;
            return Err(Trap::DivisionByZero.into());
        };
        // These pick the low bits on purpose, as a hash does. A mask that aligns keeps the high ones.
        let mask = if a.taint == inherited { b.bits } else { a.bits };
        let picks_low_bits = matches!(operator, Binary::Xor | Binary::Or | Binary::Remainder)
            || (operator == Binary::And && mask >> (8 * scalar.size() - 1) & 1 == 0);
        if picks_low_bits && inherited.is_wrap() && site.is_users {
            return Ok(bits.into());
        }
        Ok(Value {
            bits,
            taint: self.mark(Overflow::of_binary(operator, scalar, a.bits, b.bits), inherited, site),
        })
    }

    fn check_index(&self, index: Value, bound: u64) -> Result<(), Trap> {
        if index.bits < bound {
            return Ok(());
        }
        self.note_use(index.taint, Sink::Address);
        Err(Trap::Index { index: index.bits as i64, bound })
    }

    /// A value that cannot be trusted is reported, and the instruction is then performed again as if it could.
    #[inline]
    fn steer(&mut self, taint: Taint, sink: Sink) -> Result<(), Exit> {
        if taint.is_wrap() {
            self.note_use(taint, sink);
        }
        if taint.is_trusted() || core::mem::take(&mut self.observer.is_excused) {
            return Ok(());
        }
        self.observer.is_excused = true;
        self.repeat();
        Err(Exit::Tainted(taint, sink))
    }

    /// The taint of a result whose operands had `inherited`.
    fn mark(&self, overflow: Option<Overflow>, inherited: Taint, site: &Site) -> Taint {
        let at = site.is_users.then_some(site.at);
        self.wraps().zip(overflow).map_or(inherited, |(wraps, overflow)| wraps.mark(overflow, inherited, at))
    }

    #[inline]
    fn note_floats(&mut self, operation: &'static str, operands: [f64; 2], scalar: Scalar, result: u64) {
        if let Some(steps) = &mut self.observer.float_steps {
            steps.push(FloatStep { operation, operands, result: scalar.to_f64(result), scalar, at: self.at });
        }
    }
}
