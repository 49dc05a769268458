//! The interpreter's loop, over the steps of one frame.

use cxx_base::{Binary, Scalar};

use super::{Exit, Thread};
use crate::assemble::Code;
use crate::code::FunctionId;
use crate::flow::BYTES_PER_STEP;
use crate::ir::Label;
use crate::pointer::{Pointer, advance, is_on_device};
use crate::step::{Direct, Dyadic, Indirect, Passing, Step, Unary, Unless};
use crate::translate::Tier;
use crate::trap::Trap;
use crate::value::{Sink, Taint, Value};

/// Why a frame stops executing.
pub(super) enum Transfer {
    Exit(Exit),
    Call(FunctionId, Passing),
    Return(Value),
    /// Plain code has come round to the head of a loop, in a thread that should run optimised code.
    Turn(Label),
}

#[inline(always)]
fn float(bits: u64) -> f32 {
    f32::from_bits(bits as u32)
}

/// Every NaN is the one of [`Scalar::nearest`].
#[inline(always)]
fn float_bits(value: f32) -> u64 {
    if value.is_nan() { f32::NAN.to_bits().into() } else { value.to_bits().into() }
}

impl Thread {
    /// Runs the innermost frame, whose code is `code`. Afterwards the position and the stack's top are those of the step
    /// that it has stopped at.
    pub(super) fn execute(&mut self, code: &Code) -> Transfer {
        use Scalar::{I32, U32, U64};
        let Some(frame) = self.frames.last_mut() else { return Transfer::Return(Value::default()) };
        let base = frame.base;
        let steps = &code.steps[..];
        let registers = &mut self.registers[frame.first_register..];
        let memory = &mut self.memory;
        let observer = &mut self.observer;
        let mut next = frame.next;
        let mut here;
        // The variables of inlined functions lie above this, so pointers to them take the long way.
        memory.top = base + code.own_bytes;

        macro_rules! register {
            ($register:expr) => {
                registers[$register as usize]
            };
        }
        macro_rules! site {
            () => {
                &code.body.instructions[here].site
            };
        }
        macro_rules! at {
            () => {
                Some(site!().at).filter(|at| at.is_users()).unwrap_or(frame.caller.at)
            };
        }
        // Gives what an access to memory does when it sees the frames that are alive at this step.
        macro_rules! with_exact_top {
            ($access:expr) => {{
                memory.top = base + site!().top as usize;
                let outcome = $access;
                memory.top = base + code.own_bytes;
                outcome
            }};
        }

        let transfer = 'steps: loop {
            macro_rules! exit {
                ($exit:expr) => {
                    break 'steps Transfer::Exit($exit)
                };
            }
            macro_rules! ask {
                ($to:expr, $exit:expr) => {{
                    self.awaited = frame.first_register + $to as usize;
                    exit!($exit)
                }};
            }
            macro_rules! or_trap {
                ($outcome:expr) => {
                    match $outcome {
                        Ok(value) => value,
                        Err(trap) => exit!(Exit::Trapped(trap)),
                    }
                };
            }
            // A tainted value that steers is reported, and the step is then taken again.
            macro_rules! steer {
                ($taint:expr, $sink:expr) => {
                    if $taint != Taint::CLEAN && !observer.admits($taint, $sink, at!()) {
                        next = here;
                        exit!(Exit::Tainted($taint, $sink));
                    }
                };
            }
            macro_rules! compute {
                ($operands:expr, |$a:ident, $b:ident| $bits:expr) => {{
                    let Dyadic { to, a, b } = $operands;
                    let taint = register!(a).taint.max(register!(b).taint);
                    let $a = register!(a).bits;
                    let $b = register!(b).bits;
                    register!(to) = Value { bits: $bits, taint };
                }};
            }
            // `$result` gives the bits, and whether they may have wrapped around.
            macro_rules! compute_checked {
                ($operator:expr, $scalar:expr, $operands:expr, |$a:ident, $b:ident| $result:expr) => {{
                    let Dyadic { to, a, b } = $operands;
                    let left = register!(a);
                    let right = register!(b);
                    let $a = left.bits;
                    let $b = right.bits;
                    let (bits, may_have_wrapped) = $result;
                    let taint = match may_have_wrapped {
                        true => observer.of_binary($operator, $scalar, left, right, site!()),
                        false => left.taint.max(right.taint),
                    };
                    register!(to) = Value { bits, taint };
                }};
            }
            macro_rules! in_32_bits {
                ($operator:ident, $scalar:ident, $operands:expr, $method:ident) => {
                    compute_checked!(Binary::$operator, $scalar, $operands, |a, b| {
                        let exact = a.$method(b);
                        ($scalar.wrap(exact), $scalar.wrap(exact) != exact)
                    })
                };
            }
            macro_rules! unless {
                ($operands:expr, |$a:ident, $b:ident| $holds:expr) => {{
                    let Unless { a, b, target } = $operands;
                    let taint = register!(a).taint.max(register!(b).taint);
                    let $a = register!(a).bits;
                    let $b = register!(b).bits;
                    steer!(taint, Sink::Branch);
                    let holds = $holds;
                    if !holds {
                        next = target as usize;
                    }
                }};
            }
            macro_rules! load_frame {
                ($scalar:expr, $place:expr) => {{
                    let Direct { value, offset } = $place;
                    register!(value) = memory.stack.load(base + offset as usize, $scalar);
                }};
            }
            macro_rules! store_frame {
                ($scalar:expr, $place:expr) => {{
                    let Direct { value, offset } = $place;
                    memory.stack.store(base + offset as usize, $scalar, register!(value));
                }};
            }
            macro_rules! load {
                ($scalar:expr, $place:expr) => {{
                    let Indirect { value, pointer, offset } = $place;
                    let pointer = register!(pointer);
                    steer!(pointer.taint, Sink::Address);
                    let address = advance(pointer.bits, offset.into());
                    register!(value) = match memory.in_stack(address, $scalar.size()) {
                        Some(at) => memory.stack.load(at, $scalar),
                        None if is_on_device(address) => ask!(value, Exit::Load(address, $scalar)),
                        None => or_trap!(with_exact_top!(memory.load(address, $scalar))),
                    };
                }};
            }
            macro_rules! store {
                ($scalar:expr, $place:expr) => {{
                    let Indirect { value, pointer, offset } = $place;
                    let pointer = register!(pointer);
                    let value = register!(value);
                    steer!(pointer.taint, Sink::Address);
                    let address = advance(pointer.bits, offset.into());
                    match memory.in_stack(address, $scalar.size()) {
                        Some(at) => memory.stack.store(at, $scalar, value),
                        None if is_on_device(address) => exit!(Exit::Store(address, $scalar, value)),
                        None => or_trap!(with_exact_top!(memory.store(address, $scalar, value))),
                    }
                }};
            }
            macro_rules! pass {
                ($passing:expr) => {{
                    let given =
                        &code.argument_registers[$passing.first as usize..][..usize::from($passing.count)];
                    self.arguments.clear();
                    self.arguments.extend(given.iter().map(|given| register!(*given)));
                }};
            }
            macro_rules! go_round {
                ($target:expr) => {{
                    next = $target as usize;
                    if self.fuel <= 0 {
                        self.is_at_loop = true;
                        exit!(Exit::OutOfFuel);
                    }
                }};
            }

            here = next;
            next += 1;
            let Some(step) = steps.get(here) else { exit!(Exit::Trapped(Trap::Unreachable)) };
            match *step {
                Step::Count(count) => self.fuel -= i64::from(count),
                Step::Bill(count, charge) => {
                    self.fuel -= i64::from(count);
                    self.tally.add(charge);
                }
                Step::Statement(variables) => {
                    if observer.watches_statements {
                        exit!(Exit::Statement(variables));
                    }
                }
                Step::Move(Unary { to, a }) => register!(to) = register!(a),
                Step::Unset(to) => register!(to) = Value::UNSET,
                Step::Truncate(scalar, Unary { to, a }) => {
                    register!(to) = Value { bits: scalar.wrap(register!(a).bits), ..register!(a) };
                }
                Step::Narrow(from, into, Unary { to, a }) => {
                    let value = register!(a);
                    let bits = if into == U32 { U32.wrap(value.bits) } else { into.wrap(value.bits) };
                    let is_plain = bits == value.bits && value.taint == Taint::CLEAN;
                    let taint = if is_plain {
                        Taint::CLEAN
                    } else {
                        observer.of_conversion(from, into, value, site!())
                    };
                    register!(to) = Value { bits, taint };
                }
                Step::Convert(from, into, Unary { to, a }) => {
                    let value = register!(a);
                    let bits = from.convert(into, value.bits);
                    if observer.float_steps.is_some() {
                        observer.note("convert", [from.to_f64(value.bits), 0.0], into, bits, at!());
                    }
                    // A float that is made of a hash is data, which is not worth following.
                    let taint = if value.taint.is_trusted() { Taint::CLEAN } else { value.taint };
                    register!(to) = Value { bits, taint };
                }
                Step::Negate(scalar, Unary { to, a }) => {
                    register!(to) = observer.negate(scalar, register!(a), site!(), at!());
                }
                Step::AddI32(operands) => in_32_bits!(Add, I32, operands, wrapping_add),
                Step::AddU32(operands) => in_32_bits!(Add, U32, operands, wrapping_add),
                Step::AddI64(operands) => compute!(operands, |a, b| a.wrapping_add(b)),
                Step::AddU64(operands) => {
                    compute_checked!(Binary::Add, U64, operands, |a, b| a.overflowing_add(b))
                }
                Step::SubtractI32(operands) => in_32_bits!(Subtract, I32, operands, wrapping_sub),
                Step::SubtractU32(operands) => in_32_bits!(Subtract, U32, operands, wrapping_sub),
                Step::SubtractI64(operands) => compute!(operands, |a, b| a.wrapping_sub(b)),
                Step::SubtractU64(operands) => {
                    compute_checked!(Binary::Subtract, U64, operands, |a, b| a.overflowing_sub(b));
                }
                Step::MultiplyI32(operands) => in_32_bits!(Multiply, I32, operands, wrapping_mul),
                Step::MultiplyU32(operands) => in_32_bits!(Multiply, U32, operands, wrapping_mul),
                Step::Multiply64(operands) => compute!(operands, |a, b| a.wrapping_mul(b)),
                Step::AddF32(operands) => compute!(operands, |a, b| float_bits(float(a) + float(b))),
                Step::SubtractF32(operands) => compute!(operands, |a, b| float_bits(float(a) - float(b))),
                Step::MultiplyF32(operands) => compute!(operands, |a, b| float_bits(float(a) * float(b))),
                Step::DivideF32(operands) => compute!(operands, |a, b| float_bits(float(a) / float(b))),
                Step::Integer(operator, scalar, operands) => {
                    let divisor = register!(operands.b).taint;
                    compute_checked!(operator, scalar, operands, |a, b| match operator
                        .apply_to_integers(scalar, a, b)
                    {
                        Some(bits) => {
                            let is_tainted =
                                register!(operands.a).taint != Taint::CLEAN || divisor != Taint::CLEAN;
                            (bits, is_tainted || (operator == Binary::ShiftLeft && bits != a << (b % 64)))
                        }
                        // The zero only stands for a value that is not known.
                        None if divisor > Taint::UNSET => (0, false),
                        None => {
                            steer!(divisor, Sink::Branch);
                            ask!(operands.to, Exit::Trapped(Trap::DivisionByZero))
                        }
                    });
                }
                Step::Float(operator, scalar, operands) => compute!(operands, |a, b| {
                    let bits = operator.apply_to_floats(scalar, a, b);
                    if observer.float_steps.is_some() {
                        observer.note_binary(operator, scalar, [a, b], bits, at!());
                    }
                    bits
                }),
                Step::Offset(Unary { to, a }, bytes) => {
                    register!(to) = Value { bits: advance(register!(a).bits, bytes.into()), ..register!(a) };
                }
                Step::Index { operands, stride, bound } => {
                    let index = register!(operands.b);
                    if bound != 0 && index.bits >= bound.into() && index.taint.is_trusted() {
                        steer!(index.taint, Sink::Address);
                        exit!(Exit::Trapped(Trap::Index { index: index.bits as i64, bound: bound.into() }));
                    }
                    compute!(operands, |a, b| advance(a, (b as i64).saturating_mul(stride.into())));
                }
                Step::CheckIndex(Dyadic { to, a, b }) => {
                    let index = register!(a);
                    let bound = register!(b).bits;
                    if index.bits >= bound {
                        if index.taint.is_wrap() {
                            steer!(index.taint, Sink::Address);
                        }
                        exit!(Exit::Trapped(Trap::Index { index: index.bits as i64, bound }));
                    }
                    register!(to) = index.bits.into();
                }
                Step::LoadFrame64(place) => load_frame!(U64, place),
                Step::LoadFrameI32(place) => load_frame!(I32, place),
                Step::LoadFrameU32(place) => load_frame!(U32, place),
                Step::LoadFrame(scalar, place) => load_frame!(scalar, place),
                Step::StoreFrame64(place) => store_frame!(U64, place),
                Step::StoreFrame32(place) => store_frame!(U32, place),
                Step::StoreFrame(scalar, place) => store_frame!(scalar, place),
                Step::Load64(place) => load!(U64, place),
                Step::LoadI32(place) => load!(I32, place),
                Step::LoadU32(place) => load!(U32, place),
                Step::Load(scalar, place) => load!(scalar, place),
                Step::Store64(place) => store!(U64, place),
                Step::Store32(place) => store!(U32, place),
                Step::Store(scalar, place) => store!(scalar, place),
                Step::Copy { to, from, len } => {
                    let to = register!(to);
                    let from = register!(from).bits;
                    steer!(to.taint, Sink::Address);
                    match with_exact_top!(memory.copy(to.bits, from, len.into())) {
                        Err(Trap::DeviceMemory) => exit!(Exit::Copy { to: to.bits, from, len: len.into() }),
                        outcome => or_trap!(outcome),
                    }
                }
                Step::Fill { taint, pointer, len } => {
                    or_trap!(with_exact_top!(memory.fill(register!(pointer).bits, len.into(), 0, taint)));
                }
                Step::FillFrame { taint, offset, len } => {
                    memory.stack.clear(base + offset as usize, len as usize, taint);
                }
                Step::Jump(target) => next = target as usize,
                Step::Loop(target) => go_round!(target),
                Step::PlainLoop(target, head) => {
                    go_round!(target);
                    if self.tier == Tier::Optimised {
                        break Transfer::Turn(head);
                    }
                }
                Step::UnlessEqual(operands) => unless!(operands, |a, b| a == b),
                Step::UnlessNotEqual(operands) => unless!(operands, |a, b| a != b),
                Step::UnlessLess(operands) => unless!(operands, |a, b| (a as i64) < b as i64),
                Step::UnlessLessEqual(operands) => unless!(operands, |a, b| a as i64 <= b as i64),
                Step::UnlessBelow(operands) => unless!(operands, |a, b| a < b),
                Step::UnlessBelowEqual(operands) => unless!(operands, |a, b| a <= b),
                Step::UnlessLessF32(operands) => unless!(operands, |a, b| float(a) < float(b)),
                Step::UnlessLessEqualF32(operands) => unless!(operands, |a, b| float(a) <= float(b)),
                Step::Unless(test, scalar, operands) => {
                    unless!(operands, |a, b| test.apply_to_floats(scalar, a, b) != 0);
                }
                Step::Call(function, passing) => break Transfer::Call(function, passing),
                Step::CallPointer(pointer, passing) => match Pointer::from_bits(register!(pointer).bits) {
                    Pointer::Function(function) => break Transfer::Call(FunctionId(function), passing),
                    Pointer::Null => exit!(Exit::Trapped(Trap::Null)),
                    _ => exit!(Exit::Trapped(Trap::Wild)),
                },
                Step::Builtin(builtin, passing) => {
                    pass!(passing);
                    let (result, bytes) = or_trap!(with_exact_top!(builtin.apply(&self.arguments, memory)));
                    if observer.float_steps.is_some() && builtin.is_pure() {
                        observer.note_function(builtin, &self.arguments, result.bits, at!());
                    }
                    self.fuel -= (bytes / BYTES_PER_STEP) as i64;
                    register!(passing.to) = result;
                }
                Step::Intrinsic(intrinsic, passing) => {
                    pass!(passing);
                    ask!(passing.to, Exit::Intrinsic(intrinsic, passing.count));
                }
                Step::Launch(kernel, passing) => {
                    pass!(passing);
                    ask!(passing.to, Exit::Launch(kernel, passing.count));
                }
                Step::Return(result) => return Transfer::Return(register!(result)),
                Step::Trap(number) => exit!(Exit::Trapped(code.body.traps[number as usize].clone())),
            }
        };
        frame.next = next;
        if let Some(instruction) = code.body.instructions.get(here) {
            memory.top = base + instruction.site.top as usize;
            self.at = if instruction.site.at.is_users() { instruction.site.at } else { frame.caller.at };
        }
        transfer
    }
}
