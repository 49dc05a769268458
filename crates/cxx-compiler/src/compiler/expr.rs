//! A compiled expression, and the small steps that all kinds of expression are built from.

use alloc::{vec, vec::Vec};

use super::{Compiler, Shape, Type};
use crate::diagnostic::{Kind, Result, say};
use crate::limits::{MAX_STACK_BYTES, MAX_VARIABLE_BYTES};
use crate::syntax::{Position, Symbol};
use crate::vm::{Binary, Instruction, Op, Scalar};

/// Operations that can stand anywhere, since their jumps are relative.
pub type Code = Vec<Instruction>;

#[derive(Clone, Debug)]
pub enum Category {
    /// The code leaves a scalar, or for `void` a value that means nothing.
    Value,
    /// The code leaves the address of an object.
    Place,
    /// The code leaves the address of an object that may be moved from: an xvalue.
    Expiring,
    /// The code leaves the address of an object that nothing else refers to.
    Temporary,
    /// Braces, which have no code until their type is known. An item may name its field.
    List(Vec<(Option<Symbol>, Expr)>),
}

#[derive(Clone, Debug)]
pub struct Expr {
    /// Never a reference.
    pub ty: Type,
    pub category: Category,
    pub code: Code,
    pub at: Position,
    /// For the place of a constant, its value.
    pub known: Option<u64>,
    /// For a variable or a field that has just been named, the type that it was declared with.
    pub declared_as: Option<Type>,
}

impl Expr {
    pub fn new(ty: Type, category: Category, code: Code, at: Position) -> Self {
        Self { ty, category, code, at, known: None, declared_as: None }
    }

    pub fn of(ty: Type, category: Category, op: Op, at: Position) -> Self {
        Self::new(ty, category, vec![Instruction { op, at }], at)
    }

    pub fn constant(ty: Type, bits: u64, at: Position) -> Self {
        Self::of(ty, Category::Value, Op::Constant(bits), at)
    }

    /// `code`, and then a value that means nothing.
    pub fn void(code: Code, at: Position) -> Self {
        Self::constant(Type::VOID, 0, at).after(code)
    }

    /// What the code leaves, if that is all it does.
    pub fn bits(&self) -> Option<u64> {
        if let [Instruction { op: Op::Constant(bits), .. }] = *self.code { Some(bits) } else { None }
    }

    pub fn is_place(&self) -> bool {
        matches!(self.category, Category::Place)
    }

    pub fn is_in_memory(&self) -> bool {
        matches!(self.category, Category::Place | Category::Expiring | Category::Temporary)
    }

    pub fn items(&self) -> Option<&[(Option<Symbol>, Expr)]> {
        if let Category::List(items) = &self.category { Some(items) } else { None }
    }

    /// Whether running the code twice does what running it once does.
    pub fn is_repeatable(&self) -> bool {
        use Op::*;
        self.code.len() < 16
            && self.code.iter().all(|it| {
                matches!(
                    it.op,
                    Constant(_)
                        | Global(_)
                        | Frame { .. }
                        | Offset(_)
                        | Index { .. }
                        | LoadFrame(..)
                        | LoadMember { .. }
                        | Convert(..)
                )
            })
    }

    pub fn then(mut self, op: Op) -> Self {
        self.code.push(Instruction { op, at: self.at });
        Self { known: None, ..self }
    }

    pub fn after(mut self, mut code: Code) -> Self {
        if !code.is_empty() {
            code.append(&mut self.code);
            (self.code, self.known) = (code, None);
        }
        self
    }

    pub fn retyped(self, ty: Type, category: Category) -> Self {
        Self { ty, category, known: None, ..self }
    }

    /// The part of this object that lies `bytes` into it.
    pub fn part(mut self, ty: Type, bytes: u64) -> Self {
        (self.ty, self.known) = (ty, None);
        match self.code.last_mut().map(|last| &mut last.op) {
            _ if bytes == 0 => {}
            Some(Op::Frame { offset, .. } | Op::Offset(offset)) => {
                *offset = offset.saturating_add(bytes as u32)
            }
            Some(Op::Constant(address) | Op::Global(address)) => {
                *address = crate::vm::pointer::advance(*address, bytes as i64)
            }
            _ => return self.then(Op::Offset(bytes as u32)),
        }
        self
    }

    /// The scalar at the address that the code leaves.
    pub fn loaded(mut self, scalar: Scalar) -> Self {
        if let Some(bits) = self.known {
            return Self::constant(self.ty.plain(), bits, self.at);
        }
        let op = |back: usize| self.code.len().checked_sub(back).map(|index| self.code[index].op);
        let (merged, load) = match (op(2), op(1)) {
            (_, Some(Op::Frame { base, size, offset }))
                if offset as usize + scalar.size() <= size as usize =>
            {
                (1, Op::LoadFrame(scalar, base + offset))
            }
            (_, Some(Op::LoadFrame(Scalar::U64, slot))) => (1, Op::LoadMember { scalar, slot, offset: 0 }),
            (Some(Op::LoadFrame(Scalar::U64, slot)), Some(Op::Offset(offset))) => {
                (2, Op::LoadMember { scalar, slot, offset })
            }
            _ => (0, Op::Load(scalar)),
        };
        self.code.truncate(self.code.len() - merged);
        let ty = self.ty.plain();
        self.then(load).retyped(ty, Category::Value)
    }

    /// Stores `value` at this place. The value is computed first.
    pub fn assigned(self, scalar: Scalar, value: Self) -> Self {
        self.after(value.code).then(Op::Store(scalar))
    }

    /// Code for the expression's effects alone.
    pub fn discarded(mut self) -> Code {
        match *self.code {
            [] => {}
            [
                ..,
                Instruction { op: Op::Frame { base, size, offset }, .. },
                Instruction { op: Op::Store(scalar), at },
            ] if offset as usize + scalar.size() <= size as usize => {
                self.code.truncate(self.code.len() - 2);
                self.code.push(Instruction { op: Op::StoreFrame(scalar, base + offset), at });
            }
            [.., Instruction { op: Op::Constant(_) | Op::Frame { .. } | Op::LoadFrame(..), .. }] => {
                self.code.truncate(self.code.len() - 1)
            }
            _ => return self.then(Op::Pop).code,
        }
        self.code
    }

    pub fn converted(self, from: Scalar, to: Scalar, ty: Type) -> Self {
        // An integer is held extended by its sign, so a type that has all its values holds it alike.
        let is_widened = !from.is_float()
            && !to.is_float()
            && to != Scalar::Bool
            && (to.size() == 8 || (to.size() > from.size() && (to.is_signed() || !from.is_signed())));
        match self.bits() {
            _ if from == to => self.retyped(ty, Category::Value),
            Some(bits) => Self::constant(ty, from.convert(to, bits), self.at),
            None if is_widened => self.retyped(ty, Category::Value),
            None => self.then(Op::Convert(from, to)).retyped(ty, Category::Value),
        }
    }

    /// Applies `op` to two values of the type `scalar`.
    pub fn combined(mut self, op: Binary, scalar: Scalar, mut right: Self, ty: Type, at: Position) -> Self {
        if let Some(bits) = self.bits().zip(right.bits()).and_then(|(a, b)| op.apply(scalar, a, b)) {
            return Self::constant(ty, bits, self.at);
        }
        let op = right.bits().map_or(Op::Binary(op, scalar), |bits| Op::BinaryWith(op, scalar, bits));
        if right.bits().is_none() {
            self.code.append(&mut right.code);
        }
        self.code.push(Instruction { op, at });
        self.retyped(ty, Category::Value)
    }

    /// `self ? then : otherwise`, where the two are alike.
    pub fn choosing(self, mut then: Self, mut otherwise: Self) -> Self {
        if let Some(bits) = self.bits() {
            return if bits != 0 { then } else { otherwise };
        }
        let mut all = self.then(Op::JumpIfZero(then.code.len() as i32 + 1));
        all.code.append(&mut then.code);
        all = all.then(Op::Jump(otherwise.code.len() as i32));
        all.code.append(&mut otherwise.code);
        all.then(Op::Join).retyped(then.ty, then.category)
    }
}

impl Compiler {
    /// Room for an object in the current frame.
    pub(super) fn frame_slot(&mut self, ty: Type, at: Position) -> Result<Expr> {
        let (size, base) = (self.layout_of(ty, at)?.0, self.body().frame_bytes);
        if size > MAX_VARIABLE_BYTES || base as usize > MAX_STACK_BYTES {
            let stack = MAX_STACK_BYTES >> 20;
            let message = say!(
                "A local variable may take 1 MiB, and all together {stack} MiB.",
                "单个局部变量最多占 1 MiB，全部局部变量最多占 {stack} MiB。"
            );
            return Err(self.diagnostic(Kind::OverBudget, at, message));
        }
        self.body().frame_bytes += (size as u32).next_multiple_of(8);
        Ok(Expr::of(ty, Category::Place, Op::Frame { base, size: size as u32, offset: 0 }, at))
    }

    /// Code that computes what `expr` leaves once, and an expression that can then be repeated.
    pub(super) fn remembered(&mut self, expr: Expr) -> Result<(Code, Expr)> {
        let scalar =
            if expr.is_in_memory() { Scalar::U64 } else { self.types.scalar(expr.ty).unwrap_or(Scalar::U64) };
        let slot = self.frame_slot(Type::SIZE, expr.at)?;
        let again = slot.clone().loaded(scalar).retyped(expr.ty, expr.category.clone());
        Ok((slot.assigned(scalar, expr).discarded(), again))
    }

    /// As [`Self::remembered`], with no code where none is needed.
    pub(super) fn repeatable(&mut self, expr: Expr) -> Result<(Code, Expr)> {
        if expr.is_repeatable() { Ok((Vec::new(), expr)) } else { self.remembered(expr) }
    }

    /// Loads a scalar, and turns an array into a pointer. An object of a class stays where it is.
    pub(super) fn value(&mut self, expr: Expr) -> Result<Expr> {
        self.work += expr.code.len() as u64 / 64;
        if expr.items().is_some() {
            return Err(self
                .error(expr.at, say!("A list in braces cannot be used here.", "此处不能使用花括号列表。")));
        }
        Ok(match (self.types.elements(expr.ty), self.types.scalar(expr.ty)) {
            (Some((element, _)), _) => expr.retyped(self.types.pointer(element), Category::Value),
            (_, Some(scalar)) if expr.is_in_memory() => expr.loaded(scalar),
            (_, None) if self.types.class(expr.ty).is_some() && !expr.is_in_memory() => {
                Expr { category: Category::Place, ..expr }
            }
            _ => expr,
        })
    }

    /// A value or a place of a declared type, which may be a reference, from code that leaves what that type holds.
    pub(super) fn declared(&self, ty: Type, code: Code, at: Position) -> Expr {
        match self.types.referent(ty) {
            Some(referent) => Expr::new(referent, self.category_of(ty), code, at),
            None if self.types.class(ty).is_some() => Expr::new(ty, Category::Temporary, code, at),
            None => Expr::new(ty.plain(), Category::Value, code, at),
        }
    }

    /// What a call or a cast is whose type is `reference`.
    pub(super) fn category_of(&self, reference: Type) -> Category {
        match self.types.shape(reference) {
            Shape::Reference { is_rvalue: true, .. } => Category::Expiring,
            _ => Category::Place,
        }
    }

    /// The object that a variable or field at `place` stands for.
    pub(super) fn through_reference(&self, place: Expr) -> Expr {
        let declared_as = Some(place.ty);
        let object = match self.types.referent(place.ty) {
            Some(referent) => place.loaded(Scalar::U64).retyped(referent, Category::Place),
            None => place,
        };
        Expr { declared_as, ..object }
    }

    pub(super) fn describe(&self, expr: &Expr) -> alloc::string::String {
        if expr.items().is_some() { "{…}".into() } else { self.spell(expr.ty.plain()) }
    }
}
