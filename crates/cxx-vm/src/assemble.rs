//! From the register form to what a thread executes: few registers, no labels, and a step for each instruction.

use alloc::{vec, vec::Vec};

use cxx_base::{Binary, Scalar};

use crate::code::{FunctionId, Routine};
use crate::ir::{Action, Body, Callee, Home, Instruction, Label, Operand, Register};
use crate::step::{Direct, Dyadic, Indirect, Passing, Step, Unary, Unless};
use crate::translate::Tier;
use crate::value::Value;

#[derive(Debug)]
pub(crate) struct Code {
    pub function: Option<FunctionId>,
    pub steps: Vec<Step>,
    /// Its instructions match the steps one by one, and have the same registers.
    pub body: Body,
    pub argument_registers: Vec<Register>,
    pub parameters: usize,
    /// What the registers after the body's hold.
    pub constants: Vec<Value>,
    /// Those of the constants that point into the frame, as if that were the first.
    pub addresses: Vec<u32>,
    /// Without and with the functions that were inlined.
    pub own_bytes: usize,
    pub frame_bytes: usize,
    /// The step of each of [`Body::entrances`].
    pub entrances: Vec<(Label, u32)>,
}

impl Code {
    #[inline]
    pub fn registers(&self) -> usize {
        self.body.registers as usize + self.constants.len()
    }
}

pub(crate) fn assemble(mut body: Body, routine: &Routine, tier: Tier) -> Code {
    let mut indices = vec![0; body.labels as usize];
    let mut count = 0;
    body.instructions.retain(|instruction| {
        match instruction.action {
            Action::Label { label, .. } => indices[label as usize] = count,
            _ => count += 1,
        }
        !matches!(instruction.action, Action::Label { .. })
    });
    share_registers(&mut body, routine.parameters);
    let mut selector = Selector {
        body: &body,
        indices: &indices,
        tier,
        constants: Vec::new(),
        addresses: Vec::new(),
        recent: [0; RECENT],
        argument_registers: Vec::new(),
    };
    let steps = (0..).zip(&body.instructions).map(|(index, it)| selector.select(index, it)).collect();
    let Selector { constants, addresses, argument_registers, .. } = selector;
    for instruction in &mut body.instructions {
        if let Action::Jump(label) | Action::JumpUnless { label, .. } = &mut instruction.action {
            *label = indices[*label as usize];
        }
    }
    let frame_bytes = body.instructions.iter().map(|it| it.site.top).fold(routine.frame_bytes, u32::max);
    Code {
        function: routine.function,
        steps,
        argument_registers,
        parameters: routine.parameters as usize,
        constants,
        addresses,
        own_bytes: routine.frame_bytes as usize,
        frame_bytes: frame_bytes as usize,
        entrances: body.entrances.iter().map(|label| (*label, indices[*label as usize])).collect(),
        body,
    }
}

/// Gives a register away after the last instruction that names it. Only arguments and homes keep theirs: nothing else
/// is set before a loop and read in it, or carried round it from behind its last mention.
fn share_registers(body: &mut Body, parameters: u32) {
    const NEVER: usize = usize::MAX;
    let mut last_mentions: Vec<Option<usize>> = vec![None; body.registers as usize];
    for (index, instruction) in body.instructions.iter().enumerate() {
        let mut mention = |register: Register| last_mentions[register as usize] = Some(index);
        instruction.for_each_read(&body.arguments, &mut mention);
        instruction.to.into_iter().for_each(mention);
    }
    body.homes.retain(|home| last_mentions[home.register as usize].is_some());
    let mut given: Vec<Option<Register>> = vec![None; body.registers as usize];
    let mut count = 0;
    for kept in (0..parameters).chain(body.homes.iter().map(|home| home.register)) {
        last_mentions[kept as usize] = Some(NEVER);
        given[kept as usize] = Some(count);
        count += 1;
    }
    body.homes.iter_mut().zip(parameters..).for_each(|(Home { register, .. }, own)| *register = own);
    let mut free = Vec::new();
    let mut released = Vec::new();
    for (index, instruction) in body.instructions.iter_mut().enumerate() {
        let arguments = &mut body.arguments[instruction.arguments()];
        let operands = [&mut instruction.a, &mut instruction.b].into_iter().chain(arguments);
        let read = operands.filter_map(|it| if let Operand::Register(read) = it { Some(read) } else { None });
        for register in read.chain(&mut instruction.to) {
            let old = *register as usize;
            *register = *given[old].get_or_insert_with(|| {
                free.pop().unwrap_or_else(|| {
                    count += 1;
                    count - 1
                })
            });
            if last_mentions[old].take_if(|last| *last == index).is_some() {
                released.push(*register);
            }
        }
        free.append(&mut released);
    }
    body.registers = count;
}

/// How many constants are remembered, so that they can be shared.
const RECENT: usize = 64;

struct Selector<'a> {
    body: &'a Body,
    /// By label.
    indices: &'a [u32],
    tier: Tier,
    constants: Vec<Value>,
    addresses: Vec<u32>,
    /// By a hash of its bits, the index of a constant.
    recent: [u32; RECENT],
    argument_registers: Vec<Register>,
}

impl Selector<'_> {
    fn register(&mut self, operand: Operand) -> Register {
        let (bits, is_address) = match operand {
            Operand::Register(register) => return register,
            Operand::Constant(bits) => (bits, false),
            Operand::Address { variable, offset } => {
                (self.body.variables[variable as usize].address(0, offset), true)
            }
        };
        let index = &mut self.recent[(bits.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as usize % RECENT];
        let is_known = self.constants.get(*index as usize).is_some_and(|known| known.bits == bits)
            && self.addresses.binary_search(index).is_ok() == is_address;
        if !is_known {
            *index = self.constants.len() as u32;
            self.constants.push(bits.into());
            self.addresses.extend(is_address.then_some(*index));
        }
        self.body.registers + *index
    }

    fn unary(&mut self, instruction: &Instruction) -> Unary {
        Unary { to: instruction.to.unwrap_or(0), a: self.register(instruction.a) }
    }

    fn dyadic(&mut self, instruction: &Instruction) -> Dyadic {
        let Unary { to, a } = self.unary(instruction);
        Dyadic { to, a, b: self.register(instruction.b) }
    }

    fn select(&mut self, index: u32, instruction: &Instruction) -> Step {
        let Instruction { action, a, b, .. } = *instruction;
        let to = instruction.to.unwrap_or(0);
        let variables = &self.body.variables;
        let in_frame = instruction.access(variables).map(|access| access.start_in_frame(variables));
        match action {
            Action::Label { .. } | Action::Begin => Step::Count(0),
            Action::Bill { steps, charge } => {
                charge.map_or(Step::Count(steps), |charge| Step::Bill(steps, charge))
            }
            Action::Statement(variables) => Step::Statement(variables),
            Action::Move => Step::Move(self.unary(instruction)),
            Action::Unset => Step::Unset(to),
            Action::Truncate(scalar) => Step::Truncate(scalar, self.unary(instruction)),
            Action::Convert(from, into) if from.is_float() || into.is_float() => {
                Step::Convert(from, into, self.unary(instruction))
            }
            Action::Convert(from, into) => Step::Narrow(from, into, self.unary(instruction)),
            Action::Negate(scalar) => Step::Negate(scalar, self.unary(instruction)),
            Action::Binary(operator, scalar) => binary(operator, scalar, self.dyadic(instruction), self.tier),
            Action::Offset(bytes) => Step::Offset(self.unary(instruction), bytes),
            Action::Index { stride, bound } => {
                Step::Index { operands: self.dyadic(instruction), stride, bound }
            }
            Action::CheckIndex => Step::CheckIndex(self.dyadic(instruction)),
            Action::Load { scalar, offset } => match in_frame {
                Some(offset) => load_frame(scalar, Direct { value: to, offset }),
                None => load(scalar, Indirect { value: to, pointer: self.register(a), offset }),
            },
            Action::Store { scalar, offset } => {
                let value = self.register(b);
                match in_frame {
                    Some(offset) => store_frame(scalar, Direct { value, offset }),
                    None => store(scalar, Indirect { value, pointer: self.register(a), offset }),
                }
            }
            Action::Copy(len) => Step::Copy { to: self.register(a), from: self.register(b), len },
            Action::Fill { len, taint } => match in_frame {
                Some(offset) => Step::FillFrame { taint, offset, len },
                None => Step::Fill { taint, pointer: self.register(a), len },
            },
            Action::Jump(label) => match self.indices[label as usize] {
                target if target > index => Step::Jump(target),
                target if self.tier == Tier::Plain => Step::PlainLoop(target, label),
                target => Step::Loop(target),
            },
            Action::JumpUnless { test, scalar, label } => {
                let target = self.indices[label as usize];
                unless(test, scalar, Unless { a: self.register(a), b: self.register(b), target })
            }
            Action::Call { callee, count, .. } => {
                let passing = Passing { to, first: self.argument_registers.len() as u32, count };
                for argument in instruction.arguments() {
                    let register = self.register(self.body.arguments[argument]);
                    self.argument_registers.push(register);
                }
                match callee {
                    Callee::Function(function) => Step::Call(function, passing),
                    Callee::Pointer => Step::CallPointer(self.register(a), passing),
                    Callee::Builtin(builtin) => Step::Builtin(builtin, passing),
                    Callee::Intrinsic(intrinsic) => Step::Intrinsic(intrinsic, passing),
                    Callee::Launch(kernel) => Step::Launch(kernel, passing),
                }
            }
            Action::Return => Step::Return(self.register(a)),
            Action::Trap(number) => Step::Trap(number),
        }
    }
}

/// Plain code keeps to the general step for floats, which can be watched.
fn binary(operator: Binary, scalar: Scalar, operands: Dyadic, tier: Tier) -> Step {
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
        _ if tier == Tier::Plain => Step::Float(operator, scalar, operands),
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
        _ if scalar.is_float() => Step::Unless(test, scalar, operands),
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
