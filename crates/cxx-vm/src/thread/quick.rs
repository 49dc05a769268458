//! The interpreter's inner loop. It takes steps for as long as each meets only its common case.

use cxx_base::{Binary, IntrinsicId, Scalar};

use super::{Frame, Thread};
use crate::pointer::{is_on_device, nudge};
use crate::port::{DeviceAccess, Port};
use crate::step::{Direct, Dyadic, Indirect, Step, Unary, Unless, WINDOW};
use crate::value::{Taint, Value};

/// Why the inner loop ends.
#[derive(Clone, Copy)]
pub(super) enum Pause {
    /// This instruction needs the general path.
    General(u32),
    /// The thread is ready to exit for it.
    Intrinsic(IntrinsicId, u8),
}

struct Registers<'a>(&'a mut [Value; WINDOW]);

impl Registers<'_> {
    #[inline(always)]
    fn get(&self, register: u8) -> Value {
        self.0[usize::from(register)]
    }

    #[inline(always)]
    fn set(&mut self, register: u8, value: Value) {
        self.0[usize::from(register)] = value;
    }

    #[inline(always)]
    fn clean(&self, register: u8) -> Option<u64> {
        let value = self.get(register);
        (value.taint == Taint::CLEAN).then_some(value.bits)
    }

    #[inline(always)]
    fn change(&mut self, Unary { to, a }: Unary, change: impl FnOnce(u64) -> u64) {
        let value = self.get(a);
        self.set(to, Value { bits: change(value.bits), ..value });
    }

    #[inline(always)]
    fn compute(&mut self, operands: &Dyadic, compute: impl FnOnce(u64, u64) -> Option<u64>) -> Option<()> {
        let a = self.get(operands.a);
        let b = self.get(operands.b);
        self.set(operands.to, Value { bits: compute(a.bits, b.bits)?, taint: a.taint.max(b.taint) });
        Some(())
    }

    /// For operands of 32 bits, whose exact result 64 hold.
    #[inline(always)]
    fn compute_in(&mut self, scalar: Scalar, operands: &Dyadic, compute: fn(u64, u64) -> u64) -> Option<()> {
        self.compute(operands, |a, b| Some(compute(a, b)).filter(|exact| scalar.wrap(*exact) == *exact))
    }

    /// Every NaN is the one of [`Scalar::nearest`].
    #[inline(always)]
    fn compute_floats(&mut self, operands: &Dyadic, compute: impl FnOnce(f32, f32) -> f32) -> Option<()> {
        self.compute(operands, |a, b| {
            let result = compute(float(a), float(b));
            Some(if result.is_nan() { f32::NAN } else { result }.to_bits().into())
        })
    }
}

#[inline(always)]
fn float(bits: u64) -> f32 {
    f32::from_bits(bits as u32)
}

/// `None` for a division by zero, and for a shift that may have overflowed.
#[inline(never)]
fn integer(operator: Binary, scalar: Scalar, a: u64, b: u64) -> Option<u64> {
    operator
        .apply_to_integers(scalar, a, b)
        .filter(|bits| operator != Binary::ShiftLeft || *bits == a << (b % 64))
}

#[inline(never)]
fn convert(from: Scalar, to: Scalar, bits: u64) -> u64 {
    from.convert(to, bits)
}

impl Thread {
    /// Runs the innermost frame.
    pub(super) fn take_steps(&mut self, port: &mut dyn Port) -> Pause {
        use Scalar::{I32, U32, U64};
        let Some(Frame { code, next: resumed, base, first_register, caller }) = self.frames.last_mut() else {
            return Pause::General(0);
        };
        let code = &**code;
        // The mask changes nothing, but spares the checks for overflow.
        let base = *base & (usize::MAX >> 2);
        let steps = &code.steps[..];
        let mut next = *resumed;
        let Some(window) = self.registers.get_mut(*first_register..).and_then(<[_]>::first_chunk_mut) else {
            return Pause::General(next as u32);
        };
        let mut registers = Registers(window);
        // The variables of inlined functions lie above this, so pointers to them take the general path.
        self.memory.top = base + code.own_bytes;
        loop {
            // Gives what is in the option, or leaves the instruction to the general path.
            macro_rules! common {
                ($option:expr) => {
                    match $option {
                        Some(value) => value,
                        None => return Pause::General(next as u32),
                    }
                };
            }
            macro_rules! go_to {
                ($target:expr) => {{
                    next = $target as usize;
                    continue;
                }};
            }
            macro_rules! unless {
                ($operands:expr, |$a:ident, $b:ident| $holds:expr) => {{
                    let Unless { a, b, target } = $operands;
                    let $a = common!(registers.clean(a));
                    let $b = common!(registers.clean(b));
                    let holds = $holds;
                    if !holds {
                        go_to!(target);
                    }
                }};
            }
            macro_rules! load_frame {
                ($scalar:expr, $place:expr) => {{
                    let Direct { value, offset } = $place;
                    registers.set(value, common!(self.memory.stack.get(base + offset as usize, $scalar)));
                }};
            }
            macro_rules! store_frame {
                ($scalar:expr, $place:expr) => {{
                    let Direct { value, offset } = $place;
                    common!(self.memory.stack.set(base + offset as usize, $scalar, registers.get(value)));
                }};
            }
            macro_rules! on_device {
                ($pointer:expr, $scalar:expr) => {{
                    let at = common!(code.body.instructions.get(next)).site.at;
                    let at = if at.is_users() { at } else { caller.at };
                    let has_jumped = self.tally.has_jumped;
                    DeviceAccess { pointer: $pointer, size: $scalar.size() as u8, has_jumped, at }
                }};
            }
            macro_rules! load_from {
                ($pointer:expr, $offset:expr, $scalar:expr, $to:expr) => {{
                    let loaded = if let Some(at) = self.memory.in_stack($pointer, $offset, $scalar) {
                        common!(self.memory.stack.get(at, $scalar))
                    } else {
                        let address = common!(nudge($pointer, $offset));
                        if is_on_device(address) {
                            let loaded = common!(port.load(&on_device!(address, $scalar)));
                            self.tally.has_jumped = false;
                            Value { bits: $scalar.wrap(loaded.bits), ..loaded }
                        } else {
                            let (bytes, at) = common!(self.memory.in_heap(address, $scalar));
                            bytes.load(at, $scalar)
                        }
                    };
                    registers.set($to, loaded);
                }};
            }
            macro_rules! store_to {
                ($pointer:expr, $offset:expr, $scalar:expr, $from:expr) => {{
                    let value = registers.get($from);
                    if let Some(at) = self.memory.in_stack($pointer, $offset, $scalar) {
                        common!(self.memory.stack.set(at, $scalar, value));
                    } else {
                        let address = common!(nudge($pointer, $offset));
                        if is_on_device(address) {
                            common!(port.store(&on_device!(address, $scalar), value));
                            self.tally.has_jumped = false;
                        } else {
                            common!(self.memory.try_store(address, $scalar, value));
                        }
                    }
                }};
            }
            macro_rules! load {
                ($scalar:expr, $place:expr) => {{
                    let Indirect { value, pointer, offset } = $place;
                    let pointer = common!(registers.clean(pointer));
                    load_from!(pointer, offset, $scalar, value);
                }};
            }
            macro_rules! store {
                ($scalar:expr, $place:expr) => {{
                    let Indirect { value, pointer, offset } = $place;
                    let pointer = common!(registers.clean(pointer));
                    store_to!(pointer, offset, $scalar, value);
                }};
            }
            // The first half of a step that stands for two instructions.
            macro_rules! index {
                ($element:expr) => {{
                    let start = common!(registers.clean($element.operands.a));
                    let address =
                        common!($element.address(start, common!(registers.clean($element.operands.b))));
                    registers.set($element.operands.to, address.into());
                    next += 1;
                    address
                }};
            }

            match *common!(steps.get(next)) {
                Step::General => return Pause::General(next as u32),
                Step::Count(steps) => self.fuel -= i64::from(steps),
                Step::Bill { steps, charge } => {
                    self.fuel -= i64::from(steps);
                    self.tally.add(charge);
                }
                Step::BillAfterJump { steps, charge } => {
                    self.fuel -= i64::from(steps);
                    self.tally.has_jumped = true;
                    self.tally.add(charge);
                }
                Step::Statement if self.observer.watches_statements => return Pause::General(next as u32),
                Step::Statement => {}
                Step::Move(operands) => registers.change(operands, |bits| bits),
                Step::SecondResult(to) => registers.set(to, u64::from(self.second_result).into()),
                Step::Intrinsic { intrinsic, to, count, first } => {
                    let site = &common!(code.body.instructions.get(next)).site;
                    let given =
                        common!(code.arguments.get(first as usize..first as usize + usize::from(count)));
                    self.arguments.clear();
                    self.arguments.extend(given.iter().map(|given| registers.get(*given)));
                    self.at = if site.at.is_users() { site.at } else { caller.at };
                    self.memory.top = base + site.top as usize;
                    self.awaited = *first_register + usize::from(to);
                    *resumed = next + 1;
                    return Pause::Intrinsic(intrinsic, count);
                }
                Step::Truncate(scalar, operands) => registers.change(operands, |bits| scalar.wrap(bits)),
                Step::Narrow { operands: Unary { to, a }, least, span } => {
                    let fits = |bits: &u64| bits.wrapping_sub(least as u64) <= span.into();
                    registers.set(to, common!(registers.clean(a).filter(fits)).into());
                }
                Step::Convert(from, into, Unary { to, a }) => {
                    let value = common!(Some(registers.get(a)).filter(|value| !value.taint.is_wrap()));
                    registers.set(to, Value { bits: convert(from, into, value.bits), ..value });
                }
                Step::AddI32(ref operands) => common!(registers.compute_in(I32, operands, u64::wrapping_add)),
                Step::AddU32(ref operands) => common!(registers.compute_in(U32, operands, u64::wrapping_add)),
                Step::AddI64(ref operands) => common!(registers.compute_in(U64, operands, u64::wrapping_add)),
                Step::AddU64(ref operands) => common!(registers.compute(operands, u64::checked_add)),
                Step::SubtractI32(ref operands) => {
                    common!(registers.compute_in(I32, operands, u64::wrapping_sub))
                }
                Step::SubtractU32(ref operands) => {
                    common!(registers.compute_in(U32, operands, u64::wrapping_sub))
                }
                Step::SubtractI64(ref operands) => {
                    common!(registers.compute_in(U64, operands, u64::wrapping_sub))
                }
                Step::SubtractU64(ref operands) => common!(registers.compute(operands, u64::checked_sub)),
                Step::MultiplyI32(ref operands) => {
                    common!(registers.compute_in(I32, operands, u64::wrapping_mul))
                }
                Step::MultiplyU32(ref operands) => {
                    common!(registers.compute_in(U32, operands, u64::wrapping_mul))
                }
                Step::Multiply64(ref operands) => {
                    common!(registers.compute_in(U64, operands, u64::wrapping_mul))
                }
                Step::AddF32(ref operands) => common!(registers.compute_floats(operands, |a, b| a + b)),
                Step::SubtractF32(ref operands) => common!(registers.compute_floats(operands, |a, b| a - b)),
                Step::MultiplyF32(ref operands) => common!(registers.compute_floats(operands, |a, b| a * b)),
                Step::DivideF32(ref operands) => common!(registers.compute_floats(operands, |a, b| a / b)),
                Step::Integer(operator, scalar, Dyadic { to, a, b }) => {
                    let a = common!(registers.clean(a));
                    let b = common!(registers.clean(b));
                    registers.set(to, common!(integer(operator, scalar, a, b)).into());
                }
                Step::Float(operator, scalar, ref operands) => {
                    common!(registers.compute(operands, |a, b| Some(operator.apply_to_floats(scalar, a, b))));
                }
                Step::Offset(Unary { to, a }, bytes) => {
                    let value = registers.get(a);
                    registers.set(to, Value { bits: common!(nudge(value.bits, bytes)), ..value });
                }
                Step::Index(ref element) => {
                    common!(
                        registers
                            .compute(&element.operands, |address, index| element.address(address, index))
                    );
                }
                Step::IndexAndLoadI32(value, ref element) => {
                    let address = index!(element);
                    load_from!(address, 0, I32, value);
                }
                Step::IndexAndLoadU32(value, ref element) => {
                    let address = index!(element);
                    load_from!(address, 0, U32, value);
                }
                Step::IndexAndStore32(value, ref element) => {
                    let address = index!(element);
                    store_to!(address, 0, U32, value);
                }
                Step::CheckIndex(Dyadic { to, a, b }) => {
                    let index = Some(registers.get(a).bits).filter(|index| *index < registers.get(b).bits);
                    registers.set(to, common!(index).into());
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
                Step::FillFrame { taint, offset, len } => {
                    self.memory.stack.clear(base + offset as usize, len as usize, taint);
                }
                Step::Jump(target) => go_to!(target),
                Step::Loop(_) if self.fuel <= 0 => return Pause::General(next as u32),
                Step::Loop(target) => go_to!(target),
                Step::CountingLoop { .. } if self.fuel <= 0 => return Pause::General(next as u32),
                Step::CountingLoop { counter, bound, head, steps, charge } => {
                    self.fuel -= i64::from(steps);
                    self.tally.has_jumped = true;
                    self.tally.add(charge);
                    let goes_on = matches!(
                        (registers.clean(counter), registers.clean(bound)),
                        (Some(counter), Some(bound)) if (counter as i64) < bound as i64
                    );
                    go_to!(head + 1 + u32::from(goes_on));
                }
                Step::UnlessEqual(operands) => unless!(operands, |a, b| a == b),
                Step::UnlessNotEqual(operands) => unless!(operands, |a, b| a != b),
                Step::UnlessLess(operands) => unless!(operands, |a, b| (a as i64) < b as i64),
                Step::UnlessLessEqual(operands) => unless!(operands, |a, b| a as i64 <= b as i64),
                Step::UnlessBelow(operands) => unless!(operands, |a, b| a < b),
                Step::UnlessBelowEqual(operands) => unless!(operands, |a, b| a <= b),
                Step::UnlessLessF32(operands) => unless!(operands, |a, b| float(a) < float(b)),
                Step::UnlessLessEqualF32(operands) => unless!(operands, |a, b| float(a) <= float(b)),
                Step::UnlessFloats(test, scalar, operands) => {
                    unless!(operands, |a, b| test.apply_to_floats(scalar, a, b) != 0);
                }
            }
            next += 1;
        }
    }
}
