//! Removes the instructions whose results nothing reads, and that can have no other effect.

use alloc::{vec, vec::Vec};

use cxx_base::Binary;

use crate::ir::{Action, Body, Instruction, Label, Operand, Register};

/// The registers that are read after each label before they are written: a row of bits for each.
pub(super) struct Liveness {
    words: usize,
    /// By label, where its row starts.
    starts: Vec<usize>,
    rows: Vec<u64>,
}

impl Liveness {
    fn row(&self, label: Label) -> &[u64] {
        &self.rows[self.starts[label as usize]..][..self.words]
    }

    pub fn at(&self, label: Label) -> impl Iterator<Item = Register> {
        let row = self.row(label);
        (0..64 * self.words as u32).filter(move |register| contains(row, *register))
    }
}

fn contains(row: &[u64], register: Register) -> bool {
    row[register as usize / 64] >> (register % 64) & 1 != 0
}

pub(super) fn sweep(body: &mut Body) -> Liveness {
    let words = body.registers as usize / 64 + 1;
    let mut starts = vec![0; body.labels as usize];
    let mut end = words;
    for instruction in &body.instructions {
        if let Action::Label { label, .. } = instruction.action {
            starts[label as usize] = end;
            end += words;
        }
    }
    let mut liveness = Liveness { words, starts, rows: vec![0; end] };
    let mut is_needed = vec![false; body.instructions.len()];
    while go_backwards(body, &mut liveness, &mut is_needed) {}
    let mut is_needed = is_needed.into_iter();
    body.instructions.retain(|_| is_needed.next().unwrap_or(true));
    liveness
}

/// Returns whether more has become live at the head of a loop, which takes another pass.
fn go_backwards(body: &Body, liveness: &mut Liveness, is_needed: &mut [bool]) -> bool {
    let mut live = vec![0; liveness.words];
    let mut has_grown = false;
    for (instruction, is_needed) in body.instructions.iter().zip(is_needed).rev() {
        match instruction.action {
            Action::Label { label, is_loop_head } => {
                has_grown |= is_loop_head && liveness.row(label) != live;
                let start = liveness.starts[label as usize];
                liveness.rows[start..][..live.len()].copy_from_slice(&live);
            }
            Action::Jump(label) => live.copy_from_slice(liveness.row(label)),
            Action::JumpUnless { label, .. } => {
                live.iter_mut().zip(liveness.row(label)).for_each(|(word, other)| *word |= other);
            }
            Action::Return | Action::Trap(_) => live.fill(0),
            _ => {}
        }
        if let Some(to) = instruction.to {
            if !contains(&live, to) && is_pure(instruction, body) {
                continue;
            }
            live[to as usize / 64] &= !(1 << (to % 64));
        }
        *is_needed = true;
        instruction.for_each_read(&body.arguments, |read| live[read as usize / 64] |= 1 << (read % 64));
    }
    has_grown
}

fn is_pure(instruction: &Instruction, body: &Body) -> bool {
    match instruction.action {
        Action::Binary(Binary::Divide | Binary::Remainder, scalar) => {
            scalar.is_float() || matches!(instruction.b, Operand::Constant(1..))
        }
        Action::Load { .. } => instruction.access(&body.variables).is_some(),
        Action::Move
        | Action::Unset
        | Action::SecondResult
        | Action::Truncate(_)
        | Action::Convert(..)
        | Action::Negate(_)
        | Action::Binary(..)
        | Action::Offset(_)
        | Action::Index { bound: 0, .. } => true,
        _ => false,
    }
}
