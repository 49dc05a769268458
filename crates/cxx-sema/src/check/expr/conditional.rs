//! The conditional operator ([expr.cond]).

use cxx_base::Position;
use cxx_base::diagnostic::say;
use cxx_syntax::tree::{self, ExprKind};

use crate::check::Checker;
use crate::check::convert::UserDefined;
use crate::check::failure::Result;
use crate::typed::{Category, Expr, Node};
use crate::types::{ReferenceKind, Type, common};

impl Checker {
    pub(super) fn conditional(&mut self, written: &[tree::Expr; 3], at: Position) -> Result<Expr> {
        let test = self.expr(&written[0]).and_then(|test| self.condition(test))?;
        let mut then = self.expr(&written[1])?;
        let mut otherwise = self.expr(&written[2])?;
        if matches!(written[1].kind, ExprKind::Throw(_)) {
            then = Expr { node: then.node, ..otherwise };
        } else if matches!(written[2].kind, ExprKind::Throw(_)) {
            otherwise = Expr { node: otherwise.node, ..then };
        }
        let [then, otherwise] = self.agreeing(then, otherwise, at)?;
        let result = test.choosing(then, otherwise);
        // The literal 0 is no null pointer once it has been chosen.
        Ok(if matches!(result.node, Node::LiteralZero) { Expr::constant(result.ty, 0, at) } else { result })
    }

    /// Gives both branches one type and category.
    fn agreeing(&mut self, mut a: Expr, mut b: Expr, at: Position) -> Result<[Expr; 2]> {
        let has_class = self.types.class(a.ty).is_some() || self.types.class(b.ty).is_some();
        let qualifiers = a.ty.with(b.ty.qualifiers).qualifiers.cv();
        let is_one_class = a.ty.plain() == b.ty.plain();
        if a.ty != b.ty && (has_class || a.ty.plain() == b.ty.plain()) {
            match (self.matching_type(&a, &b)?, self.matching_type(&b, &a)?) {
                (Some(ty), None) => a = self.copy_initialize(ty, a.into())?,
                (None, Some(ty)) => b = self.copy_initialize(ty, b.into())?,
                _ => {}
            }
        }

        if a.ty == b.ty && a.category == b.category && (a.is_glvalue() || !has_class) {
            return Ok([a, b]);
        }
        if a.ty.plain() == b.ty.plain() && self.types.class(a.ty).is_some() {
            let ty = a.ty.plain();
            let branches = [self.copy_initialize(ty, a.into())?, self.copy_initialize(ty, b.into())?];
            return Ok(branches
                .map(|branch| Expr { ty: if is_one_class { ty.with(qualifiers) } else { ty }, ..branch }));
        }
        let a = self.scalar_operand(a)?;
        let b = self.scalar_operand(b)?;
        if a.ty == b.ty {
            return Ok([a, b]);
        }
        if let (Some(x), Some(y)) = (self.promoted(a.ty), self.promoted(b.ty)) {
            return Ok([a, b].map(|value| self.converted(value, Type::of(common(x, y)))));
        }
        let Some(ty) = self.composite_type(&a, &b)? else {
            let first = self.spell(a.ty);
            let second = self.spell(b.ty);
            return Err(self.invalid(
                at,
                say!(
                    "The branches of `?:` are `{first}` and `{second}`, which have no common type.",
                    "`?:` 的两个分支分别是 `{first}` 和 `{second}`，没有共同的类型。"
                ),
            ));
        };
        Ok([self.in_any_address_space(a, ty)?, self.in_any_address_space(b, ty)?])
    }

    /// What `value` can be converted to, so that it matches `other` (/4).
    fn matching_type(&mut self, value: &Expr, other: &Expr) -> Result<Option<Type>> {
        let is_related = self.relation(value.ty, other.ty)?.is_some();
        let keeps_qualifiers = other.ty.qualifiers.contains(value.ty.qualifiers);
        if other.is_glvalue() && value.category == other.category && is_related && keeps_qualifiers {
            let kind = if other.category == Category::Lvalue {
                ReferenceKind::Lvalue
            } else {
                ReferenceKind::Rvalue
            };
            return Ok(Some(self.types.reference(other.ty, kind)));
        }
        if is_related || self.relation(other.ty, value.ty)?.is_some() {
            return Ok((is_related && keeps_qualifiers && self.types.class(other.ty).is_some())
                .then_some(other.ty.plain()));
        }
        let target = self.types.decayed(other.ty);
        Ok(self.value_conversion(value, target, UserDefined::Allowed)?.map(|_| target))
    }
}
