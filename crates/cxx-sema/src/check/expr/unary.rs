//! Prefix and postfix operators ([expr.unary.op], [expr.pre.incr], [expr.post.incr]).

use alloc::boxed::Box;

use cxx_base::diagnostic::say;
use cxx_base::{Binary, Scalar};
use cxx_syntax::sym;
use cxx_syntax::tree::{self, ExprKind, Word};

use super::operators::Resolution;
use crate::check::Checker;
use crate::check::convert::Operand;
use crate::check::entity::Entity;
use crate::check::failure::Result;
use crate::check::lookup::Want;
use crate::typed::{Category, Expr, Node};
use crate::types::{FunctionType, Qualifiers, Shape, Type, scalar_of};

impl Checker {
    pub(super) fn address_of(&mut self, operator: Word, inner: &tree::Expr) -> Result<Operand> {
        if let ExprKind::Name(name) = &inner.kind
            && name.is_qualified()
            && let Some(&Entity::Field(class, index)) = self.resolve(name, Want::Any)?.found.first()
        {
            let field = &self[class].fields[index];
            let (member, offset) = (field.ty, field.offset);
            if self[class].anonymous_in.is_some()
                || field.bits.is_some()
                || !matches!(self[class].completion, crate::check::entity::Lazy::Done(_))
            {
                return Err(self.unknown(
                    operator.at,
                    say!("A pointer to this member is not supported.", "暂不支持指向这个成员的指针。"),
                ));
            }
            let class = self.class_type(class);
            return Ok(Expr::constant(
                self.types.intern(Shape::MemberPointer { class, member }),
                offset + 1,
                operator.at,
            )
            .into());
        }
        match self.operand(inner)? {
            Operand::Overloads(mut overloads) => {
                overloads.is_address = true;
                Ok(Operand::Overloads(overloads))
            }
            operand => {
                self.operand_value(operand).and_then(|value| self.prefix(operator, value)).map(Operand::Expr)
            }
        }
    }

    pub(in crate::check) fn prefix(&mut self, operator: Word, mut value: Expr) -> Result<Expr> {
        if self.may_be_overloaded(value.ty) {
            match self.overloaded(operator, [value.into()].into())? {
                Resolution::Call(call) => return Ok(call),
                Resolution::BuiltIn(mut operands) => value = self.operand_value(operands.remove(0))?,
            }
        }
        let at = operator.at;
        match operator.symbol {
            sym::AMP => return self.built_in_address(operator, value),
            sym::NOT => {
                return Ok(self.condition(value)?.binary(
                    Binary::Equal,
                    Scalar::Bool,
                    Expr::constant(Type::BOOL, 0, at),
                    at,
                ));
            }
            sym::INCREMENT | sym::DECREMENT => return self.increment(operator, value),
            sym::PLUS => {
                let closure = self.types.class(value.ty).filter(|class| self[*class].closure.is_some());
                if let Some(Entity::Function(call)) =
                    closure.and_then(|class| self.scopes.latest(self[class].scope, sym::CALL))
                {
                    let ty = self.function_type(call, at)?;
                    let own = self
                        .types
                        .function(ty)
                        .map(|it| FunctionType { qualifiers: Qualifiers::NONE, ..(**it).clone() });
                    let ty = own.map_or(ty, |own| self.types.intern(Shape::Function(own.into())));
                    let pointer = self.types.pointer(ty);
                    return self.copy_initialize(pointer, value.into());
                }
            }
            _ => {}
        }
        let value = self.scalar_operand(value)?;
        match (operator.symbol, self.promoted(value.ty), self.types.pointee(value.ty)) {
            (sym::STAR, _, Some(pointee)) if !pointee.is_void() => {
                Ok(Expr { at, ..value.retyped(pointee, Category::Lvalue) })
            }
            (sym::PLUS, _, Some(_)) => Ok(value),
            (sym::PLUS, Some(ty), _) => Ok(self.converted(value, Type::of(ty))),
            (sym::MINUS, Some(ty), _) => {
                let value = self.converted(value, Type::of(ty));
                let node = value.bits().map_or_else(
                    || Node::Negate(Box::new(value)),
                    |bits| Node::Constant(scalar_of(ty).negate(bits)),
                );
                self.check_device_operator(Expr::value(node, Type::of(ty), at), &[scalar_of(ty)])
            }
            (sym::TILDE, Some(ty), _) if !scalar_of(ty).is_float() => {
                let ones = Expr::constant(Type::of(ty), scalar_of(ty).wrap(u64::MAX), at);
                Ok(self.converted(value, Type::of(ty)).binary(Binary::Xor, scalar_of(ty), ones, at))
            }
            _ => Err(self.no_operator(operator, &[value.ty])),
        }
    }

    fn built_in_address(&mut self, operator: Word, mut object: Expr) -> Result<Expr> {
        if object.category != Category::Lvalue || object.is_bit_field() {
            return Err(self.invalid(
                operator.at,
                say!(
                    "This has no address: it is a temporary, a constant or a bit-field.",
                    "不能对它取地址：它是临时量、常量或位域。"
                ),
            ));
        }
        // The address just past an array may be taken.
        if let Node::Index { bound: bound @ 1.., .. } = &mut object.node {
            *bound = bound.saturating_add(1);
        }
        let pointer = self.types.pointer(object.ty);
        Ok(Expr { at: operator.at, ..object.retyped(pointer, Category::Prvalue) })
    }

    pub(super) fn postfix(&mut self, operator: Word, mut value: Expr) -> Result<Expr> {
        if self.may_be_overloaded(value.ty) {
            match self.overloaded(
                operator,
                [value.into(), Expr::constant(Type::INT, 0, operator.at).into()].into(),
            )? {
                Resolution::Call(call) => return Ok(call),
                Resolution::BuiltIn(mut operands) => value = self.operand_value(operands.remove(0))?,
            }
        }
        self.on_each_branch(value, &mut |this, value| {
            this.with_stable(value, |this, object| {
                let local = this.new_local();
                let ty = object.ty.without(Qualifiers::VOLATILE).plain();
                let changed = this.increment(operator, object.clone())?;
                Ok(this
                    .load(object)
                    .held_during(local, changed.then(Expr::local(local, ty, operator.at).loaded())))
            })
        })
    }
}
