//! Chooses the step for each instruction, and the constants that those need in registers.

use alloc::vec::Vec;

use cxx_base::{Binary, Scalar};

use crate::cost::Charge;
use crate::ir::{Action, Body, Callee, Instruction, Operand, Tier};
use crate::step::{Direct, Dyadic, Element, Indirect, Step, Unary, Unless};
use crate::value::Value;

/// How many constants are remembered, so that they can be shared.
const RECENT: usize = 128;

/// The fields of [`Code`](crate::assemble::Code) of the same names.
#[derive(Default)]
pub(crate) struct Selection {
    pub steps: Vec<Step>,
    pub constants: Vec<Value>,
    pub addresses: Vec<u8>,
    pub arguments: Vec<u8>,
}

pub(crate) fn select(body: &Body, tier: Tier) -> Selection {
    let mut selector = Selector { body, tier, chosen: Selection::default(), recent: [0; RECENT] };
    let step = |(index, instruction)| selector.step(index, instruction).unwrap_or(Step::General);
    let mut steps: Vec<Step> = (0..).zip(&body.instructions).map(step).collect();
    for index in 0..steps.len() {
        steps[index] = joined(&steps, index).unwrap_or(steps[index]);
    }
    Selection { steps, ..selector.chosen }
}

/// A step that also does the work of those after it. They keep their own, for when it stops halfway.
fn joined(steps: &[Step], index: usize) -> Option<Step> {
    match steps[index..] {
        [Step::Index(element), Step::LoadI32(place) | Step::LoadU32(place) | Step::Store32(place), ..]
            if place.pointer == element.operands.to && place.offset == 0 =>
        {
            Some(match steps[index + 1] {
                Step::LoadI32(_) => Step::IndexAndLoadI32(place.value, element),
                Step::LoadU32(_) => Step::IndexAndLoadU32(place.value, element),
                _ => Step::IndexAndStore32(place.value, element),
            })
        }
        [Step::Loop(head), ..] => match steps[head as usize..] {
            [Step::BillAfterJump { steps, charge }, Step::UnlessLess(Unless { a, b, .. }), ..] => {
                Some(Step::CountingLoop { counter: a, bound: b, head, steps, charge })
            }
            _ => None,
        },
        _ => None,
    }
}

struct Selector<'a> {
    body: &'a Body,
    tier: Tier,
    chosen: Selection,
    /// By a hash of its bits, the index of a constant.
    recent: [u8; RECENT],
}

impl Selector<'_> {
    /// `None` if it lies outside the window.
    fn register(&mut self, operand: Operand) -> Option<u8> {
        let (bits, is_address) = match operand {
            Operand::Register(register) => return u8::try_from(register).ok(),
            Operand::Constant(bits) => (bits, false),
            Operand::Address { variable, offset } => {
                (self.body.variables[variable as usize].address(0, offset), true)
            }
        };
        let Selection { constants, addresses, .. } = &mut self.chosen;
        let first = u8::try_from(self.body.registers).ok()?;
        let index = &mut self.recent[(bits.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 56) as usize % RECENT];
        let is_known = constants.get(usize::from(*index)).is_some_and(|known| known.bits == bits)
            && addresses.binary_search(index).is_ok() == is_address;
        if !is_known {
            *index = u8::try_from(usize::from(first) + constants.len()).ok()? - first;
            constants.push(bits.into());
            addresses.extend(is_address.then_some(*index));
        }
        Some(first + *index)
    }

    fn unary(&mut self, instruction: &Instruction) -> Option<Unary> {
        Some(Unary { to: u8::try_from(instruction.to?).ok()?, a: self.register(instruction.a)? })
    }

    fn dyadic(&mut self, instruction: &Instruction) -> Option<Dyadic> {
        let Unary { to, a } = self.unary(instruction)?;
        Some(Dyadic { to, a, b: self.register(instruction.b)? })
    }

    /// Plain code takes the general path for floats, which can be watched there, and for a loop's turn, at which it may
    /// change over to optimised code.
    fn step(&mut self, index: u32, instruction: &Instruction) -> Option<Step> {
        let Instruction { action, a, b, .. } = *instruction;
        let is_optimised = self.tier == Tier::Optimised;
        let variables = &self.body.variables;
        let in_frame = instruction.access(variables).map(|access| access.start_in_frame(variables));
        Some(match action {
            Action::Bill { steps, charge } => match charge {
                Some(Charge { number, follows_jump: true }) => Step::BillAfterJump { steps, charge: number },
                Some(Charge { number, .. }) => Step::Bill { steps, charge: number },
                None => Step::Count(steps),
            },
            Action::Statement(_) => Step::Statement,
            Action::Move => Step::Move(self.unary(instruction)?),
            Action::SecondResult => Step::SecondResult(u8::try_from(instruction.to?).ok()?),
            Action::Call { callee: Callee::Intrinsic(intrinsic), count, .. } => {
                let first = self.chosen.arguments.len() as u32;
                for argument in &self.body.arguments[instruction.arguments()] {
                    let register = self.register(*argument)?;
                    self.chosen.arguments.push(register);
                }
                Step::Intrinsic { intrinsic, to: u8::try_from(instruction.to?).ok()?, count, first }
            }
            Action::Truncate(scalar) => Step::Truncate(scalar, self.unary(instruction)?),
            Action::Convert(from, to) if !from.is_float() && !to.is_float() => {
                let span = u32::MAX >> 32_u32.checked_sub(8 * to.size() as u32)?;
                let least = if to.is_signed() { !(span >> 1) as i32 } else { 0 };
                Step::Narrow { operands: self.unary(instruction)?, least, span }
            }
            Action::Convert(from, to) if is_optimised => Step::Convert(from, to, self.unary(instruction)?),
            Action::Binary(operator, scalar) if is_optimised || !scalar.is_float() => {
                binary(operator, scalar, self.dyadic(instruction)?)
            }
            Action::Offset(bytes) => Step::Offset(self.unary(instruction)?, bytes),
            Action::Index { stride, bound } => {
                let most = bound.wrapping_sub(1).min(i32::MAX as u32);
                Step::Index(Element { operands: self.dyadic(instruction)?, stride, most })
            }
            Action::CheckIndex => Step::CheckIndex(self.dyadic(instruction)?),
            Action::Load { scalar, offset } => {
                let value = u8::try_from(instruction.to?).ok()?;
                match in_frame {
                    Some(offset) => load_frame(scalar, Direct { value, offset }),
                    None => load(scalar, Indirect { value, pointer: self.register(a)?, offset }),
                }
            }
            Action::Store { scalar, offset } => {
                let value = self.register(b)?;
                match in_frame {
                    Some(offset) => store_frame(scalar, Direct { value, offset }),
                    None => store(scalar, Indirect { value, pointer: self.register(a)?, offset }),
                }
            }
            Action::Fill { len, taint } => Step::FillFrame { taint, offset: in_frame?, len },
            Action::Jump(target) if target > index => Step::Jump(target),
            Action::Jump(target) if is_optimised => Step::Loop(target),
            Action::JumpUnless { test, scalar, label } => {
                unless(test, scalar, Unless { a: self.register(a)?, b: self.register(b)?, target: label })
            }
            _ => return None,
        })
    }
}

fn binary(operator: Binary, scalar: Scalar, operands: Dyadic) -> Step {
    use Binary::{Add, Divide, Multiply, Subtract};
    use Scalar::{F32, I32, I64, U32, U64};
    match (operator, scalar) {
        (Add, I32) => Step::AddI32(operands),
        (Add, U32) => Step::AddU32(operands),
        (Add, I64) => Step::AddI64(operands),
        (Add, U64) => Step::AddU64(operands),
        (Subtract, I32) => Step::SubtractI32(operands),
        (Subtract, U32) => Step::SubtractU32(operands),
        (Subtract, I64) => Step::SubtractI64(operands),
        (Subtract, U64) => Step::SubtractU64(operands),
        (Multiply, I32) => Step::MultiplyI32(operands),
        (Multiply, U32) => Step::MultiplyU32(operands),
        (Multiply, I64 | U64) => Step::Multiply64(operands),
        _ if !scalar.is_float() => Step::Integer(operator, scalar, operands),
        (Add, F32) => Step::AddF32(operands),
        (Subtract, F32) => Step::SubtractF32(operands),
        (Multiply, F32) => Step::MultiplyF32(operands),
        (Divide, F32) => Step::DivideF32(operands),
        _ => Step::Float(operator, scalar, operands),
    }
}

fn unless(test: Binary, scalar: Scalar, operands: Unless) -> Step {
    use Binary::{Equal, Greater, GreaterEqual, Less, LessEqual, NotEqual};
    let swapped = Unless { a: operands.b, b: operands.a, ..operands };
    match (test, scalar) {
        (Greater, _) => unless(Less, scalar, swapped),
        (GreaterEqual, _) => unless(LessEqual, scalar, swapped),
        (Less, Scalar::F32) => Step::UnlessLessF32(operands),
        (LessEqual, Scalar::F32) => Step::UnlessLessEqualF32(operands),
        _ if scalar.is_float() => Step::UnlessFloats(test, scalar, operands),
        (Equal, _) => Step::UnlessEqual(operands),
        (NotEqual, _) => Step::UnlessNotEqual(operands),
        (Less, Scalar::U64) => Step::UnlessBelow(operands),
        (LessEqual, Scalar::U64) => Step::UnlessBelowEqual(operands),
        (Less, _) => Step::UnlessLess(operands),
        _ => Step::UnlessLessEqual(operands),
    }
}

fn load_frame(scalar: Scalar, place: Direct) -> Step {
    match scalar {
        Scalar::I32 => Step::LoadFrameI32(place),
        Scalar::U32 | Scalar::F32 => Step::LoadFrameU32(place),
        _ if scalar.size() == 8 => Step::LoadFrame64(place),
        _ => Step::LoadFrame(scalar, place),
    }
}

fn load(scalar: Scalar, place: Indirect) -> Step {
    match scalar {
        Scalar::I32 => Step::LoadI32(place),
        Scalar::U32 | Scalar::F32 => Step::LoadU32(place),
        _ if scalar.size() == 8 => Step::Load64(place),
        _ => Step::Load(scalar, place),
    }
}

fn store_frame(scalar: Scalar, place: Direct) -> Step {
    match scalar.size() {
        4 => Step::StoreFrame32(place),
        8 => Step::StoreFrame64(place),
        _ => Step::StoreFrame(scalar, place),
    }
}

fn store(scalar: Scalar, place: Indirect) -> Step {
    match scalar.size() {
        4 => Step::Store32(place),
        8 => Step::Store64(place),
        _ => Step::Store(scalar, place),
    }
}
