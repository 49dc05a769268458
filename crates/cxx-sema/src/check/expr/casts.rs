//! Explicit conversions ([expr.static.cast], [expr.reinterpret.cast], [expr.const.cast], [expr.dynamic.cast], [expr.cast]).

use cxx_base::Position;
use cxx_base::diagnostic::say;
use cxx_syntax::tree::CastStyle;

use crate::check::Checker;
use crate::check::convert::{Operand, UserDefined};
use crate::check::failure::{Failure, Result};
use crate::check::initialize::Init;
use crate::check::overload::Explicit;
use crate::typed::{Category, Expr};
use crate::types::{Qualifiers, Shape, Type, scalar_of};

/// A cast that does not apply hands its operand back.
type Tried = Result<core::result::Result<Expr, Expr>>;

impl Checker {
    /// `T(…)` and `T{…}` ([expr.type.conv]).
    pub(super) fn functional_cast(&mut self, ty: Type, init: Init, at: Position) -> Result<Expr> {
        match init {
            Init::Direct(mut operands) if operands.len() == 1 && !self.types.is_compound(ty) => {
                self.cast(CastStyle::C, ty, operands.remove(0), at)
            }
            _ if ty.is_void() => Ok(Expr::nothing(at)),
            init => {
                if self.types.class(ty).is_some() {
                    self.require_concrete(ty, at)?;
                }
                self.initialize(ty, init, at).map(|value| Expr { at, ..value })
            }
        }
    }

    pub(in crate::check) fn cast(
        &mut self,
        style: CastStyle,
        ty: Type,
        operand: Operand,
        at: Position,
    ) -> Result<Expr> {
        if self.types.class(ty).is_some() && matches!(style, CastStyle::C | CastStyle::Static) {
            return self.functional_cast(ty, Init::Direct([operand].into()), at);
        }
        let value = match &operand {
            Operand::Overloads(overloads) => match self.function_for(overloads, ty)? {
                Some(function) => self.function_value(function, overloads)?,
                None => return Err(self.uncalled(overloads)),
            },
            _ => self.operand_value(operand)?,
        };
        if ty.is_void() {
            return Ok(self.discarded(value)?.then(Expr::nothing(at)));
        }
        let source = value.ty;
        let tried = match style {
            CastStyle::Static => {
                let classes = self
                    .cast_objects(source, ty)
                    .and_then(|(from, to)| self.types.class(from).zip(self.types.class(to)));
                let cast = self.static_cast(ty, value, at)?;
                if let Some((from, to)) = classes {
                    self.check_base_access(from, to, at)?;
                    self.check_base_access(to, from, at)?;
                }
                cast
            }
            CastStyle::Const if self.differs_only_in_qualifiers(source, ty) => {
                self.reinterpret_cast(ty, value)?
            }
            CastStyle::Const => Err(value),
            CastStyle::Reinterpret => self.reinterpret_cast(ty, value)?,
            CastStyle::Dynamic => self.dynamic_cast(ty, value, at)?,
            CastStyle::C => self
                .static_cast(ty, value, at)?
                .map_or_else(|value| self.reinterpret_cast(ty, value), |cast| Ok(Ok(cast)))?,
        };
        match tried {
            Ok(_) if !matches!(style, CastStyle::C | CastStyle::Const) && self.drops_const(source, ty) => {
                let ty = self.spell(ty);
                Err(self.invalid(
                    at,
                    say!(
                        "This cast to `{ty}` drops `const`, which only `const_cast` can.",
                        "转换为 `{ty}` 会去掉 `const`，只有 `const_cast` 可以这样做。"
                    ),
                ))
            }
            Ok(cast) => Ok(Expr { at, ..cast }),
            Err(value) => Err(self.cannot_cast(&value, ty, at)),
        }
    }

    #[cold]
    fn cannot_cast(&self, value: &Expr, ty: Type, at: Position) -> Failure {
        let from = self.spell(value.ty.plain());
        let to = self.spell(ty);
        self.invalid(
            at,
            say!(
                "`{from}` cannot be cast to `{to}` in this way.",
                "不能用这种方式把 `{from}` 转换为 `{to}`。"
            ),
        )
    }

    /// What a cast to a pointer or a reference is from and to.
    fn cast_objects(&mut self, source: Type, target: Type) -> Option<(Type, Type)> {
        let decayed = self.types.decayed(source);
        self.types
            .referent(target)
            .map(|it| (source, it.0))
            .or(self.types.pointee(decayed).zip(self.types.pointee(target)))
    }

    fn drops_const(&mut self, source: Type, target: Type) -> bool {
        let is_converted = self.types.is_reference(target) && self.types.without_reference(target).is_const();
        !is_converted
            && self.cast_objects(source, target).is_some_and(|(from, to)| from.is_const() && !to.is_const())
    }

    fn differs_only_in_qualifiers(&mut self, source: Type, target: Type) -> bool {
        let mut pair = self.cast_objects(source, target);
        while let Some((from, to)) = pair {
            if from.plain() == to.plain() {
                return true;
            }
            pair = self.types.pointee(from).zip(self.types.pointee(to));
        }
        false
    }

    /// It ignores qualifiers, as a C-style cast does.
    fn static_cast(&mut self, ty: Type, value: Expr, at: Position) -> Tried {
        let (referent, category) = self.category_of(ty);
        if self.types.is_reference(ty) {
            let offset = self.offset_between(value.ty, referent)?.filter(|_| value.is_glvalue());
            if let Some(offset) = offset.filter(|_| {
                category == Category::Xvalue || value.category == Category::Lvalue || referent.is_const()
            }) {
                let moved = if offset == 0 {
                    value
                } else {
                    value.indexed(Expr::constant(Type::LONG, offset as u64, at), 1, Type::CHAR, at)
                };
                return Ok(Ok(moved.retyped(referent, category)));
            }
            let is_possible = self.value_conversion(&value, ty, UserDefined::Allowed)?.is_some();
            return if is_possible {
                self.direct_initialize(ty, value.into()).map(Ok)
            } else {
                Ok(Err(value))
            };
        }
        if self.types.class(value.ty).is_some() {
            return self.direct_initialize(referent, value.into()).map(Ok);
        }
        let value = self.rvalue(value)?;
        if let (Some(from), Some(to)) = (self.types.pointee(value.ty), self.types.pointee(ty)) {
            let offset =
                if from.is_void() || to.is_void() { Some(0) } else { self.offset_between(from, to)? };
            return Ok(match offset {
                Some(offset) => Ok(self.moved_pointer(value, offset, referent)),
                None if self.differs_only_in_qualifiers(value.ty, ty) => {
                    Ok(value.retyped(referent, Category::Prvalue))
                }
                None => Err(value),
            });
        }
        let is_number = |ty: Type| matches!(self.types.shape(ty), Shape::Arithmetic(_) | Shape::Enum(_));
        if is_number(value.ty) && is_number(ty) {
            let value = Expr { at: if at.is_users() { at } else { value.at }, ..value };
            return self.converted_on_side(value, referent, Explicit::Allowed).map(Ok);
        }
        let is_possible = self.standard_conversion(&value, referent)?.is_some()
            || (referent == Type::BOOL && value.ty == Type::NULL);
        if is_possible { self.direct_initialize(referent, value.into()).map(Ok) } else { Ok(Err(value)) }
    }

    /// How far a `to` lies from a `from` of the same object, if they are one type or a class and its base.
    fn offset_between(&mut self, from: Type, to: Type) -> Result<Option<i64>> {
        let (Some(a), Some(b)) = (self.types.class(from), self.types.class(to)) else {
            return Ok((from.plain() == to.plain()).then_some(0));
        };
        if self.derivation(from, to)?.is_some() {
            return Ok(self.base_offset(a, b).map(|offset| offset as i64));
        }
        Ok(self.derivation(to, from)?.and_then(|_| self.base_offset(b, a)).map(|offset| -(offset as i64)))
    }

    fn reinterpret_cast(&mut self, ty: Type, value: Expr) -> Tried {
        let (target, category) = self.category_of(ty);
        if self.types.is_reference(ty) {
            return Ok(if value.is_glvalue() { Ok(value.retyped(target, category)) } else { Err(value) });
        }
        let value = self.rvalue(value)?;
        let is_integer = |ty: Type| ty.arithmetic().is_some_and(|it| !scalar_of(it).is_float());
        let is_possible = match (self.types.shape(value.ty), self.types.shape(target)) {
            (Shape::Pointer(_) | Shape::Enum(_), Shape::Pointer(_))
            | (Shape::MemberPointer { .. }, Shape::MemberPointer { .. }) => true,
            (_, Shape::Pointer(_)) => is_integer(value.ty),
            (Shape::Pointer(_) | Shape::Null, _) => is_integer(target) && self.types.size(target) == 8,
            _ => value.ty == target && is_integer(target),
        };
        Ok(if is_possible { Ok(value.retyped(target, Category::Prvalue)) } else { Err(value) })
    }

    fn dynamic_cast(&mut self, ty: Type, value: Expr, at: Position) -> Tried {
        let Some((from, to)) = self.cast_objects(value.ty, ty) else { return Ok(Err(value)) };
        if self.derivation(from, to)?.is_some() {
            return self.static_cast(ty, value, at);
        }
        self.require_complete(from, at)?;
        let (Some(_), Some(goal)) =
            (self.types.class(from).filter(|class| !self[*class].virtuals.is_empty()), self.types.class(to))
        else {
            return if to.is_void() { Err(self.lacking(at, "dynamic_cast<void*>")) } else { Ok(Err(value)) };
        };
        let is_reference = self.types.is_reference(ty);
        let pointer = if is_reference { value } else { self.rvalue(value)? };
        let any = self.types.pointer(Type::VOID.with(Qualifiers::CONST));
        let key = Expr::constant(Type::SIZE, self.class_key(goal), at);
        let must_succeed = Expr::constant(Type::BOOL, is_reference.into(), at);
        let found = self.library_call(
            "__dynamic_cast",
            [pointer.retyped(any, Category::Prvalue), key, must_succeed].map(Operand::Expr).into(),
            at,
        )?;
        let (target, category) = self.category_of(ty);
        Ok(Ok(found.retyped(target, category)))
    }
}
