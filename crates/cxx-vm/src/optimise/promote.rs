//! Moves variables from the frame to registers: one register for each scalar that is loaded from a variable.
//!
//! A variable stays if its address is used for anything but an access inside it, if it is copied from as a whole, or if
//! it is read or written in parts that do not line up.

use alloc::{vec, vec::Vec};
use core::ops::Range;

use cxx_base::Scalar;

use crate::ir::{Access, Action, Body, Home, Instruction, Operand, Register};
use crate::value::Taint;

const MOST_PIECES: usize = 96;

/// A scalar of a variable.
#[derive(Clone, Copy)]
struct Piece {
    offset: u32,
    scalar: Scalar,
    register: Register,
}

impl Piece {
    fn end(self) -> u32 {
        self.offset + self.scalar.size() as u32
    }

    fn overlaps(self, bytes: &Range<u32>) -> bool {
        self.offset < bytes.end && bytes.start < self.end()
    }
}

/// By variable: its pieces, or `None` if it is not promoted.
type Plan = Vec<Option<Vec<Piece>>>;

pub(super) struct Promoter {
    /// By variable.
    is_promoted: Vec<bool>,
    /// By register: the type that a piece's value always fits.
    pub scalars: Vec<Option<Scalar>>,
}

impl Promoter {
    pub fn new(body: &Body) -> Self {
        Self { is_promoted: vec![false; body.variables.len()], scalars: Vec::new() }
    }

    /// Returns whether it has changed anything.
    pub fn promote(&mut self, body: &mut Body) -> bool {
        let mut plan: Plan =
            self.is_promoted.iter().map(|is_promoted| (!is_promoted).then(Vec::new)).collect();
        let is_used = find_pieces(body, &mut plan);
        check_writes(body, &mut plan);
        if !plan.iter().zip(is_used).any(|(pieces, is_used)| is_used && pieces.is_some()) {
            return false;
        }
        for (variable, pieces) in plan.iter_mut().enumerate() {
            self.is_promoted[variable] |= pieces.is_some();
            for piece in pieces.iter_mut().flatten() {
                piece.register = body.new_register();
                self.scalars.resize(piece.register as usize, None);
                self.scalars.push(Some(piece.scalar));
                if variable < body.own_variables {
                    let offset = body.variables[variable].base + piece.offset;
                    body.homes.push(Home { register: piece.register, offset, scalar: piece.scalar });
                }
            }
        }
        let mut out = Vec::with_capacity(body.instructions.len());
        body.instructions.iter().for_each(|instruction| rewrite(instruction, body, &plan, &mut out));
        body.instructions = out;
        true
    }
}

/// Gives, by variable, whether anything accesses it.
fn find_pieces(body: &Body, plan: &mut Plan) -> Vec<bool> {
    let mut is_used = vec![false; plan.len()];
    for instruction in body.instructions.iter().filter(|it| it.action != Action::Begin) {
        let access = instruction.access(&body.variables);
        let a = if access.is_some() { Operand::NONE } else { instruction.a };
        Instruction { a, ..*instruction }.for_each_operand(&body.arguments, |operand| {
            if let Operand::Address { variable, .. } = operand {
                plan[variable as usize] = None;
            }
        });
        let Some(Access { variable, bytes }) = access else { continue };
        is_used[variable as usize] = true;
        let planned = &mut plan[variable as usize];
        if let (Action::Load { scalar, .. }, Some(pieces)) = (instruction.action, &mut *planned)
            && !add_piece(pieces, bytes.start, scalar)
        {
            *planned = None;
        }
    }
    is_used
}

/// Returns whether the pieces still line up.
fn add_piece(pieces: &mut Vec<Piece>, offset: u32, scalar: Scalar) -> bool {
    let mut new = Piece { offset, scalar, register: 0 };
    if let Some(index) = pieces.iter().position(|piece| piece.offset == offset) {
        let old = pieces[index].scalar;
        if old == scalar {
            return true;
        }
        pieces.swap_remove(index);
        new.scalar = match old.size().max(scalar.size()) {
            1 => Scalar::U8,
            2 => Scalar::U16,
            4 => Scalar::U32,
            _ => Scalar::U64,
        };
    }
    let fits = pieces.len() < MOST_PIECES && !pieces.iter().any(|piece| piece.overlaps(&(offset..new.end())));
    pieces.push(new);
    fits
}

/// A write has to replace the whole of each piece that it touches, and a store has to start with it.
fn check_writes(body: &Body, plan: &mut Plan) {
    for instruction in body.instructions.iter().filter(|it| !matches!(it.action, Action::Load { .. })) {
        let Some(Access { variable, bytes }) = instruction.access(&body.variables) else { continue };
        let is_store = matches!(instruction.action, Action::Store { .. });
        let is_replaced = |piece: &Piece| {
            piece.end() <= bytes.end
                && (piece.offset == bytes.start || (piece.offset > bytes.start && !is_store))
        };
        let planned = &mut plan[variable as usize];
        if !planned.iter().flatten().filter(|piece| piece.overlaps(&bytes)).all(is_replaced) {
            *planned = None;
        }
    }
}

fn rewrite(old: &Instruction, body: &Body, plan: &Plan, out: &mut Vec<Instruction>) {
    let access = match (old.action, old.a) {
        (Action::Begin, Operand::Address { variable, .. }) => Some(Access { variable, bytes: 0..u32::MAX }),
        _ => old.access(&body.variables),
    };
    let Some((Access { variable, bytes }, pieces)) =
        access.and_then(|access| plan[access.variable as usize].as_ref().map(|pieces| (access, pieces)))
    else {
        return out.push(*old);
    };
    let touched = pieces.iter().filter(|piece| piece.overlaps(&bytes));
    let new = |action, to, a| Instruction { action, to, a, b: Operand::NONE, site: old.site };
    match old.action {
        Action::Load { scalar, .. } => out.extend(touched.map(|piece| {
            let action = if piece.scalar == scalar { Action::Move } else { Action::Truncate(scalar) };
            new(action, old.to, Operand::Register(piece.register))
        })),
        Action::Store { .. } => {
            out.extend(touched.map(|piece| new(Action::Truncate(piece.scalar), Some(piece.register), old.b)));
        }
        Action::Copy(len) => {
            // From anywhere but a variable the bytes are copied as before, with all its checks, and then loaded.
            let source = Access::of(old.b, 0, len, old.site, &body.variables).unwrap_or_else(|| {
                out.push(*old);
                Access { variable, bytes: bytes.clone() }
            });
            out.extend(touched.map(|piece| {
                let offset = source.bytes.start + (piece.offset - bytes.start);
                let from = Operand::Address { variable: source.variable, offset };
                new(Action::Load { scalar: piece.scalar, offset: 0 }, Some(piece.register), from)
            }));
        }
        Action::Fill { taint: Taint::CLEAN, .. } => {
            out.extend(touched.map(|piece| new(Action::Move, Some(piece.register), Operand::Constant(0))));
        }
        _ => out.extend(touched.map(|piece| new(Action::Unset, Some(piece.register), Operand::NONE))),
    }
}
