//! From the compact form to the register form, with small functions inlined if that is wanted.

use alloc::{vec, vec::Vec};

use cxx_base::{Binary, Position, Scalar};

use super::{Callable, Outline, Routines};
use crate::builtin::Builtin;
use crate::code::{FunctionId, Op, Spot};
use crate::flow::{falls_through, target_of};
use crate::ir::{Action, Body, Callee, Instruction, Label, Operand, Register, Site, Tier, Variable};
use crate::pointer::Pointer;
use crate::trap::Trap;
use crate::value::Taint;

/// A function of at most so many operations is inlined also outside its caller's loops, as that keeps the objects
/// that it is given from escaping.
const TINY: usize = 48;
const SMALL: usize = 320;
/// From this many instructions on only tiny functions are inlined, and from twice as many none.
const CROWDED: usize = 6000;
const MOST_INLINED_BYTES: u32 = 4096;
const MOST_INLINED_DEPTH: u8 = 12;

pub(super) fn translate(callable: &Callable, routines: &Routines, tier: Tier) -> Body {
    let routine = &callable.routine;
    let site = Site { at: Position::NOWHERE, top: 0, depth: 0, is_users: false };
    let body = Body {
        instructions: Vec::with_capacity(routine.code.len() + routine.parameters as usize + 2),
        own_variables: routine.slots.len(),
        registers: routine.parameters,
        ..Body::default()
    };
    let mut translator = Translator { routines, tier, body, open: Vec::new(), site };
    let arguments: Vec<Operand> = (0..routine.parameters).map(Operand::Register).collect();
    let is_hot = callable.outline(routines).flow.loops.is_empty();
    translator.function(callable, &arguments, Call { caller: site, exit: None, is_hot });
    translator.body
}

struct Translator<'a> {
    routines: &'a Routines,
    tier: Tier,
    body: Body,
    /// The functions that are being translated, outermost first.
    open: Vec<Option<FunctionId>>,
    site: Site,
}

/// How a function comes to be translated.
#[derive(Clone, Copy)]
struct Call {
    caller: Site,
    /// For one that is inlined, where it goes on and where it leaves its result.
    exit: Option<(Label, Register)>,
    /// Whether also what stands outside its loops is expected to run often.
    is_hot: bool,
}

/// One function, or one inlined call of it.
struct Activation<'a> {
    callable: &'a Callable,
    outline: &'a Outline,
    call: Call,
    first_label: Label,
    first_variable: u32,
    /// What an inlined function was given. A parameter that it only reads needs no variable.
    arguments: &'a [Operand],
    stack: Vec<Operand>,
    /// The stack with which each block begins, once something leads there.
    arrivals: Vec<Option<Vec<Operand>>>,
}

impl Activation<'_> {
    fn pop(&mut self) -> Operand {
        self.stack.pop().unwrap_or(Operand::NONE)
    }

    fn address(&self, spot: Spot) -> Operand {
        Operand::Address { variable: self.first_variable + spot.slot, offset: spot.offset }
    }

    fn bound_argument(&self, slot: u32) -> Option<Operand> {
        self.arguments.get(slot as usize).copied().filter(|_| self.outline.is_only_read[slot as usize])
    }
}

impl Translator<'_> {
    fn effect(&mut self, action: Action, a: Operand, b: Operand) {
        self.body.instructions.push(Instruction { action, to: None, a, b, site: self.site });
    }

    fn mark(&mut self, action: Action) {
        self.effect(action, Operand::NONE, Operand::NONE);
    }

    fn value(&mut self, action: Action, a: Operand, b: Operand) -> Operand {
        let to = self.body.new_register();
        self.body.instructions.push(Instruction { action, to: Some(to), a, b, site: self.site });
        Operand::Register(to)
    }

    fn unary(&mut self, action: Action, a: Operand) -> Operand {
        self.value(action, a, Operand::NONE)
    }

    fn assign(&mut self, to: Register, a: Operand) {
        let site = self.site;
        self.body.instructions.push(Instruction {
            action: Action::Move,
            to: Some(to),
            a,
            b: Operand::NONE,
            site,
        });
    }

    fn trap(&mut self, trap: Trap) {
        self.mark(Action::Trap(self.body.traps.len() as u32));
        self.body.traps.push(trap);
    }

    fn function(&mut self, callable: &Callable, arguments: &[Operand], call: Call) {
        let routine = &callable.routine;
        let outline = callable.outline(self.routines);
        let blocks = &outline.flow.blocks;
        let is_inlined = call.exit.is_some();
        let mut this = Activation {
            callable,
            outline,
            call,
            first_label: self.body.labels,
            first_variable: self.body.variables.len() as u32,
            arguments: if is_inlined { arguments } else { &[] },
            stack: Vec::new(),
            arrivals: vec![None; if blocks.len() > 2 { blocks.len() } else { 0 }],
        };
        self.body.labels += blocks.len() as u32;
        let base = call.caller.top;
        let variables = routine.slots.iter().map(|slot| Variable { base: base + slot.base, size: slot.size });
        self.body.variables.extend(variables);
        let depth = call.caller.depth + u8::from(is_inlined);
        self.site = Site { at: call.caller.at, top: base + routine.frame_bytes, depth, is_users: false };
        for slot in 0..routine.slots.len() as u32 {
            let address = this.address(Spot { slot, offset: 0 });
            match arguments.get(slot as usize) {
                Some(_) if this.bound_argument(slot).is_some() => {}
                Some(argument) => {
                    self.effect(Action::Store { scalar: Scalar::U64, offset: 0 }, address, *argument);
                }
                None if self.tier == Tier::Optimised => self.effect(Action::Begin, address, Operand::NONE),
                None => break,
            }
        }
        self.open.push(routine.function);
        for number in (0..blocks.len()).filter(|number| blocks[*number].is_reachable) {
            self.block(&mut this, number);
        }
        self.open.pop();
    }

    fn block(&mut self, this: &mut Activation, number: usize) {
        let outline = this.outline;
        let code = &this.callable.routine.code;
        let block = &outline.flow.blocks[number];
        if let Some(arrival) = this.arrivals.get_mut(number) {
            // Only a statement can be reached by nothing but jumps back, and that begins with an empty stack.
            this.stack.clone_from(arrival.get_or_insert_default());
        }
        if number > 0 || block.is_loop_head {
            self.mark(Action::Label {
                label: this.first_label + number as u32,
                is_loop_head: block.is_loop_head,
            });
        }
        if block.ops.is_empty() {
            return self.leave(this);
        }
        self.mark(Action::Bill {
            steps: block.steps,
            charge: outline.charges.get(number).copied().flatten(),
        });
        let is_hot = this.call.is_hot || block.in_loop.is_some();
        for index in block.ops.clone() {
            let at = code[index].at;
            self.site.is_users = at.is_users();
            self.site.at = if at.is_users() { at } else { this.call.caller.at };
            match target_of(code, index) {
                Some(target) => self.jump(this, code[index].op, outline.flow.block_at(target)),
                None => self.operation(this, code[index].op, is_hot),
            }
        }
        if falls_through(code[block.ops.end - 1].op) {
            self.arrive(this, number + 1);
        }
    }

    /// Hands the stack on to a block. Only its top can differ between the ways there, which then share a register.
    fn arrive(&mut self, this: &mut Activation, block: usize) {
        let Some(arrival) = this.arrivals.get_mut(block) else { return };
        let is_joined = this.outline.flow.blocks[block].is_joined;
        let arrival = arrival.get_or_insert_with(|| {
            let mut stack = this.stack.clone();
            if let Some(top) = stack.last_mut().filter(|_| is_joined) {
                *top = Operand::Register(self.body.new_register());
            }
            stack
        });
        if let (true, Some(Operand::Register(shared)), Some(top)) =
            (is_joined, arrival.last(), this.stack.last())
        {
            self.assign(*shared, *top);
        }
    }

    fn jump(&mut self, this: &mut Activation, op: Op, block: usize) {
        let label = this.first_label + block as u32;
        let test = matches!(op, Op::JumpIfZero(_)).then(|| this.pop());
        self.arrive(this, block);
        match test {
            Some(test) => {
                let action = Action::JumpUnless { test: Binary::NotEqual, scalar: Scalar::U64, label };
                self.effect(action, test, Operand::Constant(0));
            }
            None => self.mark(Action::Jump(label)),
        }
    }

    fn leave(&mut self, this: &mut Activation) {
        let result = this.pop();
        match this.call.exit {
            Some((label, register)) => {
                self.assign(register, result);
                self.mark(Action::Jump(label));
            }
            None => self.effect(Action::Return, result, Operand::NONE),
        }
    }

    fn load_variable(&mut self, this: &Activation, scalar: Scalar, spot: Spot) -> Operand {
        match this.bound_argument(spot.slot) {
            Some(argument) if scalar.size() == 8 => argument,
            Some(argument) => self.unary(Action::Truncate(scalar), argument),
            None => self.unary(Action::Load { scalar, offset: 0 }, this.address(spot)),
        }
    }

    /// Writes to the address on top of the stack what lies below it. The address is the result.
    fn write(&mut self, this: &mut Activation, action: Action) -> Operand {
        let address = this.pop();
        self.effect(action, address, this.pop());
        address
    }

    fn fill(&mut self, this: &mut Activation, len: u32, taint: Taint) -> Operand {
        let address = this.pop();
        self.effect(Action::Fill { len, taint }, address, Operand::NONE);
        address
    }

    fn of_two(&mut self, this: &mut Activation, action: Action) -> Operand {
        let right = this.pop();
        self.value(action, this.pop(), right)
    }

    fn operation(&mut self, this: &mut Activation, op: Op, is_hot: bool) {
        let result = match op {
            Op::Constant(bits) | Op::Global(bits) => Operand::Constant(bits),
            Op::Function(function) => Operand::Constant(Pointer::Function(function.0).bits()),
            Op::Attribute(_) => Operand::NONE,
            Op::Frame(spot) => this.address(spot),
            Op::Offset(bytes) => self.unary(Action::Offset(bytes), this.pop()),
            Op::Index { stride, bound } => self.of_two(this, Action::Index { stride, bound }),
            Op::Load(scalar) => self.unary(Action::Load { scalar, offset: 0 }, this.pop()),
            Op::LoadFrame(scalar, spot) => self.load_variable(this, scalar, spot),
            Op::LoadMember { scalar, pointer, offset } => {
                let object = self.load_variable(this, Scalar::U64, pointer);
                self.unary(Action::Load { scalar, offset }, object)
            }
            Op::Store(scalar) => self.write(this, Action::Store { scalar, offset: 0 }),
            Op::StoreFrame(scalar, spot) => {
                return self.effect(Action::Store { scalar, offset: 0 }, this.address(spot), this.pop());
            }
            Op::Copy(len) => self.write(this, Action::Copy(len)),
            Op::Zero(len) => self.fill(this, len, Taint::CLEAN),
            Op::Unset(len) => self.fill(this, len, Taint::UNSET),
            Op::Binary(operator, scalar) => self.of_two(this, Action::Binary(operator, scalar)),
            Op::BinaryWith(operator, scalar, right) => {
                self.value(Action::Binary(operator, scalar), this.pop(), Operand::Constant(right))
            }
            Op::Negate(scalar) => self.unary(Action::Negate(scalar), this.pop()),
            Op::Convert(from, Scalar::Bool) if !from.is_float() => {
                self.unary(Action::Binary(Binary::NotEqual, Scalar::U64), this.pop())
            }
            Op::Convert(from, to) => self.unary(Action::Convert(from, to), this.pop()),
            Op::Call(function, count) => match self.inlinable(function, count, is_hot) {
                true => self.inline(this, function, count, is_hot),
                false => self.call(this, Callee::Function(function), count),
            },
            Op::CallPointer(count) => self.call(this, Callee::Pointer, count),
            // Every subscript of a container comes here.
            Op::Builtin(Builtin::CheckIndex, 2) => self.of_two(this, Action::CheckIndex),
            Op::Builtin(Builtin::SecondResult, 0) => self.unary(Action::SecondResult, Operand::NONE),
            Op::Builtin(builtin, count) => self.call(this, Callee::Builtin(builtin), count),
            Op::Intrinsic(intrinsic, count) => self.call(this, Callee::Intrinsic(intrinsic), count),
            Op::Launch(kernel, count) => self.call(this, Callee::Launch(kernel), count),
            Op::Pop => {
                this.pop();
                return;
            }
            Op::Statement(variables) if self.tier == Tier::Plain => {
                return self.mark(Action::Statement(variables));
            }
            Op::Statement(_) | Op::Jump(_) | Op::JumpIfZero(_) => return,
            Op::Return => return self.leave(this),
            Op::MissingReturn => return self.trap(Trap::MissingReturn),
            Op::Fault(number) => {
                let fault = this.callable.routine.faults.get(number as usize).cloned();
                return self.trap(fault.map_or(Trap::Unreachable, Trap::Uncompiled));
            }
            Op::Unreachable => return self.trap(Trap::Unreachable),
        };
        this.stack.push(result);
    }

    fn call(&mut self, this: &mut Activation, callee: Callee, count: u8) -> Operand {
        let pointer = if callee == Callee::Pointer { this.pop() } else { Operand::NONE };
        let first = self.body.arguments.len() as u32;
        let floor = this.stack.len().saturating_sub(count.into());
        let count = (this.stack.len() - floor) as u8;
        self.body.arguments.extend(this.stack.drain(floor..));
        self.unary(Action::Call { callee, first, count }, pointer)
    }

    /// A function with a loop never is, so every loop of a body is its own function's.
    fn inlinable(&self, function: FunctionId, count: u8, is_hot: bool) -> bool {
        let Some(callee) = self.routines.get(function).filter(|_| self.tier == Tier::Optimised) else {
            return false;
        };
        let routine = &callee.routine;
        let most = match self.body.instructions.len() / CROWDED {
            0 if is_hot => SMALL,
            0 | 1 => TINY,
            _ => 0,
        };
        routine.code.len() <= most
            && routine.parameters == u32::from(count)
            && routine.frame_bytes <= MOST_INLINED_BYTES
            && self.site.depth < MOST_INLINED_DEPTH
            && !self.open.contains(&routine.function)
            && callee.outline(self.routines).flow.loops.is_empty()
    }

    fn inline(&mut self, this: &mut Activation, function: FunctionId, count: u8, is_hot: bool) -> Operand {
        let caller = self.site;
        let result = self.body.new_register();
        let label = self.body.labels;
        self.body.labels += 1;
        let floor = this.stack.len().saturating_sub(count.into());
        if let Some(callee) = self.routines.get(function) {
            self.function(callee, &this.stack[floor..], Call { caller, exit: Some((label, result)), is_hot });
        }
        this.stack.truncate(floor);
        self.site = caller;
        self.mark(Action::Label { label, is_loop_head: false });
        Operand::Register(result)
    }
}
