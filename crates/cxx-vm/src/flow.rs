//! The basic blocks and the loops of a routine.

use alloc::{vec, vec::Vec};
use core::ops::Range;

use crate::code::{Instruction, Op};

/// Filling or copying this many bytes counts as a step.
pub(crate) const BYTES_PER_STEP: u64 = 32;

#[derive(Debug, Default)]
pub(crate) struct Block {
    pub ops: Range<usize>,
    pub steps: u32,
    pub is_reachable: bool,
    /// An [`Op::Jump`] leads here, so the top of the stack may depend on the way.
    pub is_joined: bool,
    pub is_loop_head: bool,
    /// The innermost of [`Flow::loops`] that it lies in.
    pub in_loop: Option<usize>,
}

#[derive(Debug)]
pub(crate) struct Flow {
    /// The last is empty, and returns.
    pub blocks: Vec<Block>,
    /// Each from its head to the jump that leads back there, with the outer ones first.
    pub loops: Vec<Range<usize>>,
}

/// Where the operation at `index` may jump to.
pub(crate) fn target_of(code: &[Instruction], index: usize) -> Option<usize> {
    let (Op::Jump(distance) | Op::JumpIfZero(distance)) = code[index].op else { return None };
    Some((index + 1).wrapping_add_signed(distance as isize).min(code.len()))
}

pub(crate) fn falls_through(op: Op) -> bool {
    !matches!(op, Op::Jump(_) | Op::Return | Op::MissingReturn | Op::Fault(_) | Op::Unreachable)
}

fn steps_of(instruction: &Instruction) -> u32 {
    match instruction.op {
        Op::Copy(len) | Op::Zero(len) | Op::Unset(len) => 1 + len / BYTES_PER_STEP as u32,
        _ => 1,
    }
}

impl Flow {
    pub fn of(code: &[Instruction]) -> Self {
        let mut starts = vec![0, code.len()];
        for (index, instruction) in code.iter().enumerate() {
            let target = target_of(code, index);
            if target.is_some() || !falls_through(instruction.op) {
                starts.push(index + 1);
            }
            starts.extend(target);
        }
        starts.sort_unstable();
        starts.dedup();
        let block = |(number, start): (usize, &usize)| {
            let ops = *start..starts.get(number + 1).copied().unwrap_or(*start);
            let steps = code[ops.clone()].iter().map(steps_of).fold(0, u32::saturating_add);
            Block { ops, steps, ..Block::default() }
        };
        let mut flow = Self { blocks: starts.iter().enumerate().map(block).collect(), loops: Vec::new() };
        flow.follow_jumps(code);
        flow.loops.sort_unstable_by_key(|ops| core::cmp::Reverse(ops.len()));
        for (number, ops) in flow.loops.iter().enumerate() {
            let inside = flow.block_at(ops.start)..flow.block_at(ops.end);
            flow.blocks[inside].iter_mut().for_each(|block| block.in_loop = Some(number));
        }
        flow
    }

    /// The number of the block that starts at the operation `index`.
    pub fn block_at(&self, index: usize) -> usize {
        self.blocks.partition_point(|block| block.ops.start < index)
    }

    fn follow_jumps(&mut self, code: &[Instruction]) {
        let mut pending = vec![0];
        while let Some(number) = pending.pop() {
            let block = &mut self.blocks[number];
            if core::mem::replace(&mut block.is_reachable, true) {
                continue;
            }
            let Some(last) = block.ops.clone().next_back() else { continue };
            if falls_through(code[last].op) {
                pending.push(number + 1);
            }
            let Some(target) = target_of(code, last) else { continue };
            let entered = self.block_at(target);
            pending.push(entered);
            self.blocks[entered].is_joined |= matches!(code[last].op, Op::Jump(_));
            if target <= last {
                self.blocks[entered].is_loop_head = true;
                self.loops.push(target..last + 1);
            }
        }
    }
}
