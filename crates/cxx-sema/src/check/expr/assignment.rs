//! Built-in assignments, and bit-fields ([expr.ass], [class.bit]).

use alloc::boxed::Box;

use cxx_base::diagnostic::say;
use cxx_base::{Binary, Position, Scalar};
use cxx_syntax::sym;
use cxx_syntax::tree::Word;

use crate::check::Checker;
use crate::check::convert::Operand;
use crate::check::failure::Result;
use crate::typed::{Category, Expr, Node};
use crate::types::Type;

impl Checker {
    fn check_assignable(&self, operator: Word, target: &Expr) -> Result<()> {
        if self.types.scalar(target.ty).is_none() {
            return Err(self.no_operator(operator, &[target.ty]));
        }
        let message = match target.category {
            Category::Lvalue if !target.ty.is_const() => return Ok(()),
            Category::Lvalue => {
                say!("This is `const`, and cannot be changed.", "这是 `const` 对象，不能修改。")
            }
            _ => say!("This is no variable, so nothing can be assigned to it.", "这不是变量，不能给它赋值。"),
        };
        Err(self.invalid(operator.at, message))
    }

    pub(super) fn assignment(&mut self, operator: Word, target: Expr, operand: Operand) -> Result<Expr> {
        self.check_assignable(operator, &target)?;
        let value = self.copy_initialize(target.ty.plain(), operand)?;
        self.on_each_branch(target, &mut |this, target| Ok(this.store(target, value.clone(), operator.at)))
    }

    /// Changes an object. A bit-field has no address to choose, so for a choice of them each branch has its own change.
    pub(super) fn on_each_branch(
        &mut self,
        target: Expr,
        change: &mut dyn FnMut(&mut Self, Expr) -> Result<Expr>,
    ) -> Result<Expr> {
        let is_bit_field = target.is_bit_field();
        match target.node {
            Node::Conditional(operands) if is_bit_field => {
                let [test, then, otherwise] = *operands;
                let then = self.on_each_branch(then, change)?;
                Ok(test.choosing(then, self.on_each_branch(otherwise, change)?))
            }
            _ => change(self, target),
        }
    }

    /// `operator` is the one without the `=`.
    pub(super) fn compound_assignment(&mut self, operator: Word, target: Expr, value: Expr) -> Result<Expr> {
        self.check_assignable(operator, &target)?;
        let value = self.scalar_operand(value)?;
        let change = |this: &mut Self, value: Expr| {
            this.on_each_branch(target, &mut |this, target| {
                this.with_stable(target, |this, target| {
                    let result = this.arithmetic(operator, target.clone(), value.clone())?;
                    let result = this.convert_implicitly(result, target.ty.plain())?;
                    Ok(this.store(target, result, operator.at))
                })
            })
        };
        if !value.has_effects() || self.types.scalar(value.ty).is_none() {
            return change(self, value);
        }
        // The right operand is evaluated first.
        let local = self.new_local();
        let changed = change(self, Expr::local(local, value.ty, value.at).loaded())?;
        Ok(value.held_during(local, changed))
    }

    pub(super) fn increment(&mut self, operator: Word, target: Expr) -> Result<Expr> {
        if target.ty.plain() == Type::BOOL
            || (target.ty.arithmetic().is_none() && self.types.pointee(target.ty).is_none())
        {
            return Err(self.no_operator(operator, &[target.ty]));
        }
        let symbol = if operator.symbol == sym::INCREMENT { sym::PLUS } else { sym::MINUS };
        self.compound_assignment(
            Word { symbol, ..operator },
            target,
            Expr::constant(Type::INT, 1, operator.at),
        )
    }

    /// Gives `body` a glvalue that it can evaluate several times.
    pub(in crate::check) fn with_stable(
        &mut self,
        object: Expr,
        body: impl FnOnce(&mut Self, Expr) -> Result<Expr>,
    ) -> Result<Expr> {
        let Expr { ty, category, at, .. } = object;
        if !object.is_glvalue() || object.is_simple() {
            return body(self, object);
        }
        let local = self.new_local();
        let held = Expr::local(local, Type::ADDRESS, at).loaded().retyped(ty, category);
        let (address, held) = match object.node {
            Node::BitField { unit, shift, width } => (
                unit.address(),
                Expr { node: Node::BitField { unit: Box::new(held), shift, width }, ty, category, at },
            ),
            _ => (object.address(), held),
        };
        Ok(address.held_during(local, body(self, held)?))
    }

    /// Stores a scalar of the target's type.
    pub(in crate::check) fn store(&mut self, target: Expr, value: Expr, at: Position) -> Expr {
        let Node::BitField { unit, shift, width } = target.node else { return target.assigned(value, at) };
        let ty = target.ty;
        let number = |bits: u64| Expr::constant(Type::SIZE, bits, at);
        let mask = u64::MAX.checked_shr(64 - u32::from(width)).unwrap_or(0) << shift;
        let [bits, address] = [self.new_local(), self.new_local()];
        let held =
            Expr::local(address, Type::ADDRESS, at).loaded().retyped(self.unit_type(ty), Category::Lvalue);
        let placed = Expr::local(bits, Type::SIZE, at).loaded().binary(
            Binary::ShiftLeft,
            Scalar::U64,
            number(shift.into()),
            at,
        );
        let kept = held.clone().loaded().retyped(Type::SIZE, Category::Prvalue).binary(
            Binary::And,
            Scalar::U64,
            number(!mask),
            at,
        );
        let merged = kept.binary(
            Binary::Or,
            Scalar::U64,
            placed.binary(Binary::And, Scalar::U64, number(mask), at),
            at,
        );
        // The neighbours may have no values yet, which must not make this one count as unset.
        let merged = Expr::value(
            Node::Call(crate::typed::Callee::Builtin(cxx_vm::Builtin::Trusted), [merged].into()),
            Type::SIZE,
            at,
        );
        let stored = value
            .retyped(Type::SIZE, Category::Prvalue)
            .held_during(bits, unit.address().held_during(address, held.assigned(merged, at)));
        Expr::lvalue(Node::BitField { unit: Box::new(stored), shift, width }, ty, at)
    }

    /// The unsigned integer of a bit-field's size.
    fn unit_type(&self, ty: Type) -> Type {
        Type::of(crate::types::arithmetic_of(match self.types.size(ty) {
            1 => Scalar::U8,
            2 => Scalar::U16,
            4 => Scalar::U32,
            _ => Scalar::U64,
        }))
    }

    pub(super) fn load_bits(&mut self, unit: Expr, shift: u8, width: u8, ty: Type) -> Expr {
        let at = unit.at;
        let number = |bits: u8| Expr::constant(Type::SIZE, bits.into(), at);
        let scalar =
            if self.types.scalar(ty).is_some_and(Scalar::is_signed) { Scalar::I64 } else { Scalar::U64 };
        let whole = unit
            .retyped(self.unit_type(ty), Category::Lvalue)
            .loaded()
            .retyped(Type::SIZE, Category::Prvalue);
        let value = whole.binary(Binary::ShiftLeft, Scalar::U64, number(64 - shift - width), at).binary(
            Binary::ShiftRight,
            scalar,
            number(64 - width),
            at,
        );
        // One that an `int` can hold is promoted to that ([conv.prom]/5).
        let is_promoted = width < 32 && ty.arithmetic().is_some_and(|it| it > crate::types::Arithmetic::Int);
        value.retyped(if is_promoted { Type::INT } else { ty.plain() }, Category::Prvalue)
    }
}
