//! One pass forwards that puts constants, addresses and the originals of copies in the place of registers. It folds what
//! then needs no run, drops what cannot be reached, and joins neighbours: a result and its move, a test and its jump.
//!
//! A register that is written once is written before it is read, since a variable's `Begin` counts as a write.

use alloc::{vec, vec::Vec};

use cxx_base::{Binary, Scalar};

use crate::ir::{Action, Body, Callee, Instruction, Label, Operand, Register, Variable};
use crate::pointer::advance;
use crate::wraps::Overflow;

/// What a register is known to hold: an operand, moved by `offset` bytes.
#[derive(Clone, Copy)]
struct Alias {
    operand: Operand,
    offset: u32,
    /// That which the operand's register had.
    version: u32,
    scope: Scope,
}

#[derive(Clone, Copy)]
enum Scope {
    Everywhere,
    /// Until the head of a loop, where only variables may be live. The number is that of the heads before it.
    Stretch(u32),
    /// Until a label. The number is that of the labels before it.
    Block(u32),
}

#[derive(Clone, Copy, Default)]
struct Facts {
    writes: u32,
    reads: u32,
    /// How many of its writes have been passed.
    version: u32,
    /// A type that its value always fits.
    scalar: Option<Scalar>,
    alias: Option<Alias>,
}

struct Propagator<'a> {
    variables: &'a [Variable],
    arguments: &'a mut [Operand],
    /// By register.
    facts: Vec<Facts>,
    /// By label, how many jumps in `out` lead there.
    jumps: Vec<u32>,
    out: Vec<Instruction>,
    block: u32,
    stretch: u32,
    is_reachable: bool,
    /// The `Bill` in `out` that later steps can be added to, as no fuel is checked between.
    open_bill: Option<usize>,
    has_folded_a_branch: bool,
}

/// `scalars` has the types that some registers always fit. Returns whether a branch has gone, which may let more go.
pub(super) fn propagate(body: &mut Body, parameters: u32, scalars: &[Option<Scalar>]) -> bool {
    let mut facts = vec![Facts::default(); body.registers as usize];
    facts.iter_mut().zip(scalars).for_each(|(facts, scalar)| facts.scalar = *scalar);
    facts[..parameters as usize].iter_mut().for_each(|facts| facts.writes = 1);
    for instruction in &body.instructions {
        instruction.to.into_iter().for_each(|to| facts[to as usize].writes += 1);
        instruction.for_each_read(&body.arguments, |read| facts[read as usize].reads += 1);
    }
    let mut propagator = Propagator {
        variables: &body.variables,
        arguments: &mut body.arguments,
        facts,
        jumps: vec![0; body.labels as usize],
        out: Vec::with_capacity(body.instructions.len()),
        block: 0,
        stretch: 0,
        is_reachable: true,
        open_bill: None,
        has_folded_a_branch: false,
    };
    for instruction in &body.instructions {
        match instruction.action {
            Action::Label { label, is_loop_head } => propagator.label(*instruction, label, is_loop_head),
            _ if propagator.is_reachable => propagator.visit(*instruction),
            _ => {}
        }
    }
    body.instructions = propagator.out;
    propagator.has_folded_a_branch
}

impl Propagator<'_> {
    fn label(&mut self, instruction: Instruction, label: Label, is_loop_head: bool) {
        if self.out.pop_if(|last| last.action == Action::Jump(label)).is_some() {
            self.jumps[label as usize] -= 1;
            self.is_reachable = true;
        }
        if is_loop_head || self.jumps[label as usize] > 0 {
            self.out.push(instruction);
            self.block += 1;
            self.stretch += u32::from(is_loop_head);
            self.is_reachable = true;
            self.open_bill = None;
        }
    }

    fn alias(&self, operand: Operand) -> Option<Alias> {
        let Operand::Register(register) = operand else { return None };
        self.facts[register as usize].alias.filter(|alias| {
            let is_in_scope = match alias.scope {
                Scope::Everywhere => true,
                Scope::Stretch(stretch) => stretch == self.stretch,
                Scope::Block(block) => block == self.block,
            };
            is_in_scope && self.facts_of(alias.operand).is_none_or(|facts| facts.version == alias.version)
        })
    }

    fn facts_of(&self, operand: Operand) -> Option<&Facts> {
        if let Operand::Register(register) = operand { self.facts.get(register as usize) } else { None }
    }

    fn original(&self, operand: Operand) -> Operand {
        self.alias(operand).filter(|alias| alias.offset == 0).map_or(operand, |alias| alias.operand)
    }

    fn fits(&self, operand: Operand, scalar: Scalar) -> bool {
        let own = self.facts_of(operand).and_then(|facts| facts.scalar);
        scalar.size() == 8 || own.is_some_and(|own| holds(scalar, own))
    }

    fn visit(&mut self, mut new: Instruction) {
        let written = new.a;
        new.a = self.original(new.a);
        new.b = self.original(new.b);
        for index in new.arguments() {
            self.arguments[index] = self.original(self.arguments[index]);
        }
        self.simplify(&mut new);
        // A register whose only read this is, and which the instruction before has written, is needless.
        let is_passed_on = new.a == written
            && self.facts_of(written).is_some_and(|facts| facts.reads == 1)
            && self.out.last().and_then(|last| last.to).map(Operand::Register) == Some(written);
        match new.action {
            Action::Bill { steps, charge } => {
                if let (Some(open), None) = (self.open_bill, charge)
                    && let Action::Bill { steps: earlier, .. } = &mut self.out[open].action
                {
                    *earlier = earlier.saturating_add(steps);
                    return;
                }
                self.open_bill = Some(self.out.len());
            }
            Action::Move if is_passed_on => {
                new = self.out.pop().map_or(new, |last| Instruction { to: new.to, ..last });
            }
            Action::JumpUnless { test, scalar, label } => {
                if let (Operand::Constant(a), Operand::Constant(b)) = (new.a, new.b) {
                    self.has_folded_a_branch = true;
                    if test.apply(scalar, a, b) == Some(0) {
                        self.visit(Instruction { action: Action::Jump(label), ..new });
                    }
                    return;
                }
                if is_passed_on
                    && (test, scalar, new.b) == (Binary::NotEqual, Scalar::U64, Operand::Constant(0))
                {
                    self.join_with_test(&mut new, label);
                }
                self.jumps[label as usize] += 1;
                self.open_bill = None;
            }
            Action::Jump(label) => {
                self.jumps[label as usize] += 1;
                self.is_reachable = false;
            }
            Action::Return | Action::Trap(_) => self.is_reachable = false,
            Action::Call { callee: Callee::Function(_) | Callee::Pointer, .. } => self.open_bill = None,
            _ => {}
        }
        if let Some(to) = new.to {
            self.define(to, &new);
        }
        self.out.push(new);
    }

    fn join_with_test(&mut self, jump: &mut Instruction, label: Label) {
        if let Some(&Instruction { action: Action::Binary(test, scalar), a, b, .. }) = self.out.last()
            && test.compares()
        {
            self.out.pop();
            *jump = Instruction { action: Action::JumpUnless { test, scalar, label }, a, b, ..*jump };
        }
    }

    fn define(&mut self, to: Register, instruction: &Instruction) {
        let source = self.facts_of(instruction.a).copied();
        let facts = &mut self.facts[to as usize];
        let is_only_write = facts.writes == 1;
        let scope = match source {
            None if is_only_write => Scope::Everywhere,
            Some(source) if is_only_write && source.writes == 1 => Scope::Stretch(self.stretch),
            _ => Scope::Block(self.block),
        };
        let offset = match instruction.action {
            Action::Move => Some(0),
            Action::Offset(bytes) if source.is_some() => Some(bytes),
            _ => None,
        };
        let version = source.map_or(0, |source| source.version);
        facts.alias = offset.map(|offset| Alias { operand: instruction.a, offset, version, scope });
        facts.version += 1;
        if is_only_write && facts.scalar.is_none() {
            facts.scalar = match instruction.action {
                Action::Move => source.and_then(|source| source.scalar),
                Action::SecondResult => Some(Scalar::U32),
                Action::Binary(operator, _) if operator.compares() => Some(Scalar::Bool),
                Action::Truncate(scalar)
                | Action::Convert(_, scalar)
                | Action::Binary(_, scalar)
                | Action::Load { scalar, .. } => Some(scalar),
                _ => None,
            };
        }
    }

    fn simplify(&self, new: &mut Instruction) {
        if let (Action::Index { stride, bound }, Operand::Constant(index)) = (new.action, new.b)
            && (bound == 0 || index < bound.into())
            && let Some(bytes) = u32::try_from(index).ok().and_then(|index| index.checked_mul(stride))
        {
            new.action = Action::Offset(bytes);
            new.b = Operand::NONE;
        }
        if let Action::Offset(offset) | Action::Load { offset, .. } | Action::Store { offset, .. } =
            &mut new.action
            && let Some(alias) = self.alias(new.a)
            && let Some(sum) = offset.checked_add(alias.offset)
        {
            *offset = sum;
            new.a = alias.operand;
        }
        if let Some(result) = self.result(new) {
            *new = Instruction { action: Action::Move, a: result, b: Operand::NONE, ..*new };
        }
    }

    /// What an instruction gives, if it need not run for that. One of the user's that wraps around has to, to be noted.
    fn result(&self, instruction: &Instruction) -> Option<Operand> {
        use Operand::{Address, Constant};
        let is_noted = |overflow: Option<Overflow>| instruction.site.is_users && overflow.is_some();
        Some(match (instruction.action, instruction.a, instruction.b) {
            (Action::Offset(0), a, _) => a,
            (Action::Offset(bytes), Constant(address), _) => Constant(advance(address, bytes.into())),
            (Action::Offset(bytes), Address { variable, offset }, _) => {
                let size = self.variables[variable as usize].size;
                Address { variable, offset: offset.checked_add(bytes).filter(|sum| *sum <= size)? }
            }
            (Action::Truncate(scalar), Constant(bits), _) => Constant(scalar.wrap(bits)),
            (Action::Truncate(scalar), a, _) if self.fits(a, scalar) => a,
            (Action::Convert(from, to), Constant(bits), _)
                if !is_noted(Overflow::of_conversion(from, to, bits)) =>
            {
                Constant(from.convert(to, bits))
            }
            (Action::Convert(from, to), a, _)
                if !from.is_float() && !to.is_float() && to.size() < 8 && self.fits(a, to) =>
            {
                a
            }
            (Action::Negate(scalar), Constant(bits), _) if !is_noted(Overflow::of_negation(scalar, bits)) => {
                Constant(scalar.negate(bits))
            }
            (Action::Binary(operator, scalar), Constant(a), Constant(b))
                if !is_noted(Overflow::of_binary(operator, scalar, a, b)) =>
            {
                Constant(operator.apply(scalar, a, b)?)
            }
            (Action::Binary(Binary::Add | Binary::Subtract, scalar), a, Constant(0))
            | (Action::Binary(Binary::Multiply | Binary::Divide, scalar), a, Constant(1))
                if !scalar.is_float() && self.fits(a, scalar) =>
            {
                a
            }
            (Action::CheckIndex, Constant(index), Constant(bound)) if index < bound => Constant(index),
            _ => return None,
        })
    }
}

/// Whether [`Scalar::wrap`] of `outer` leaves every value of `inner` as it is.
fn holds(outer: Scalar, inner: Scalar) -> bool {
    match (outer.is_signed(), inner.is_signed()) {
        _ if inner == Scalar::Bool => true,
        _ if outer == Scalar::Bool => false,
        (false, true) => false,
        (true, false) => inner.size() < outer.size(),
        _ => inner.size() <= outer.size(),
    }
}
