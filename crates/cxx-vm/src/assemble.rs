//! From the register form to what a thread executes: few registers, no labels, and a step for each instruction.

use alloc::{vec, vec::Vec};
use core::ops::RangeInclusive;

use crate::code::{FunctionId, Routine};
use crate::ir::{Action, Body, Home, Instruction, Label, Operand, Register, Tier};
use crate::select::{Selection, select};
use crate::step::Step;
use crate::value::Value;

#[derive(Debug)]
pub(crate) struct Code {
    pub function: Option<FunctionId>,
    pub tier: Tier,
    /// One for each of the body's instructions.
    pub steps: Vec<Step>,
    pub body: Body,
    pub parameters: usize,
    /// What the registers after the body's hold.
    pub constants: Vec<Value>,
    /// Those of the constants that point into the frame, as if that were the first.
    pub addresses: Vec<u8>,
    /// The registers that steps pass to intrinsics.
    pub arguments: Vec<u8>,
    /// Without and with the functions that were inlined.
    pub own_bytes: usize,
    pub frame_bytes: usize,
    /// The heads of its loops, each with its instruction.
    heads: Vec<(Label, u32)>,
}

impl Code {
    #[inline]
    pub fn registers(&self) -> usize {
        self.body.registers as usize + self.constants.len()
    }

    /// The instructions of the outermost loop around one.
    pub fn loop_around(&self, index: usize) -> Option<RangeInclusive<usize>> {
        let around = |(end, instruction): (usize, &Instruction)| match instruction.action {
            Action::Jump(head) if head as usize <= index && index <= end => Some(head as usize..=end),
            _ => None,
        };
        self.body.instructions.iter().enumerate().rev().find_map(around)
    }

    /// The instruction at which a frame can enter that has come to `head` in the `plain` code of the same function.
    pub fn entrance_for(&self, plain: &Self, head: usize) -> Option<usize> {
        let (label, _) = plain.heads.iter().find(|(_, index)| *index as usize == head)?;
        let (_, index) = self.heads.iter().find(|(own, _)| own == label)?;
        self.body.entrances.contains(label).then_some(*index as usize)
    }
}

pub(crate) fn assemble(mut body: Body, routine: &Routine, tier: Tier) -> Code {
    let heads = remove_labels(&mut body);
    share_registers(&mut body, routine.parameters);
    let Selection { steps, constants, addresses, arguments } = select(&body, tier);
    let frame_bytes = body.instructions.iter().map(|it| it.site.top).fold(routine.frame_bytes, u32::max);
    Code {
        function: routine.function,
        tier,
        steps,
        body,
        parameters: routine.parameters as usize,
        constants,
        addresses,
        arguments,
        own_bytes: routine.frame_bytes as usize,
        frame_bytes: frame_bytes as usize,
        heads,
    }
}

/// Makes jumps name instructions. Gives the heads of loops.
fn remove_labels(body: &mut Body) -> Vec<(Label, u32)> {
    let mut indices = vec![0; body.labels as usize];
    let mut heads = Vec::new();
    let mut count = 0;
    body.instructions.retain(|instruction| {
        let Action::Label { label, is_loop_head } = instruction.action else {
            count += 1;
            return true;
        };
        indices[label as usize] = count;
        heads.extend(is_loop_head.then_some((label, count)));
        false
    });
    for instruction in &mut body.instructions {
        if let Action::Jump(label) | Action::JumpUnless { label, .. } = &mut instruction.action {
            *label = indices[*label as usize];
        }
    }
    heads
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
