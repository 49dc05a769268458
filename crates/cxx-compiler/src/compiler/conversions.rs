//! Implicit conversions, how good each is, and casts.

use alloc::{boxed::Box, vec::Vec};

use super::expr::{Category, Expr};
use super::initializers::Initializer;
use super::{Compiler, Shape, Type};
use crate::diagnostic::{Diagnostic, Result, say};
use crate::syntax::sym;
use crate::vm::{FunctionId, Scalar};

/// The better conversion is the lesser.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    Exact,
    AddsConst,
    Promotion,
    Conversion,
    /// A pointer becomes a bool, or `const` is dropped from an object whose method is called.
    Doubtful,
    ByFunction,
}

impl Compiler {
    /// How well `expr` converts to `to`, if it does without a cast.
    pub(super) fn rank(&mut self, expr: &Expr, to: Type) -> Result<Option<Rank>> {
        self.work += 1;
        if let Shape::Reference { to: referent, is_rvalue } = *self.types.shape(to) {
            let takes_temporaries = is_rvalue || referent.is_const();
            if !expr.is_in_memory() || !self.is_related(expr.ty, referent)? {
                return if takes_temporaries { self.rank(expr, referent.plain()) } else { Ok(None) };
            }
            let rank = match (
                expr.ty.plain() == referent.plain(),
                expr.ty == referent && expr.is_place() != is_rvalue,
            ) {
                (false, _) => Rank::Conversion,
                (true, is_exact) => {
                    if is_exact {
                        Rank::Exact
                    } else {
                        Rank::AddsConst
                    }
                }
            };
            return Ok((takes_temporaries || (expr.is_place() && !expr.ty.is_const())).then_some(rank));
        }
        if expr.items().is_some() {
            return self.nested(|this| this.rank_list(expr, to));
        }
        if self.types.class(to).is_some() || self.types.class(expr.ty).is_some() {
            return Ok(match self.is_related(expr.ty, to)? {
                true if expr.ty.plain() == to.plain() => Some(Rank::Exact),
                true => Some(Rank::Conversion),
                false => self.converting_function(expr, to, false)?.map(|_| Rank::ByFunction),
            });
        }
        let from = self.decayed(expr.ty);
        // Compilers only warn when a string literal becomes a `char*`.
        let is_literal = expr.bits().is_some()
            && self.types.elements(expr.ty).is_some_and(|array| array.0.plain() == Type::of(Scalar::Char));
        let is_null = from == Type::NULL
            || (self.types.arithmetic(from).is_some_and(|it| !it.is_float()) && expr.bits() == Some(0));
        Ok(match (self.types.shape(from).clone(), self.types.shape(to).clone()) {
            _ if from == to.plain() => Some(Rank::Exact),
            (_, Shape::Pointer(_)) if is_null => Some(Rank::Conversion),
            (Shape::Pointer(_), Shape::Scalar(Scalar::Bool)) => Some(Rank::Doubtful),
            (Shape::Pointer(from), Shape::Pointer(to)) if to.is_const() || !from.is_const() || is_literal => {
                match from.plain() == to.plain() {
                    true => Some(Rank::AddsConst),
                    false => {
                        (to.plain() == Type::VOID || self.is_related(from, to)?).then_some(Rank::Conversion)
                    }
                }
            }
            (_, Shape::Scalar(to)) => self.types.arithmetic(from).map(|from| {
                if from.promoted() == to || (from, to) == (Scalar::F32, Scalar::F64) {
                    Rank::Promotion
                } else {
                    Rank::Conversion
                }
            }),
            _ => None,
        })
    }

    /// Whether `ty` is `base`, or a class derived from it.
    fn is_related(&mut self, ty: Type, base: Type) -> Result<bool> {
        let is_other_class = ty.plain() != base.plain() && self.types.class(base).is_some();
        if let Some(class) = self.types.class_id(ty).filter(|class| {
            is_other_class && (self.types[*class].body.is_some() || self.types[*class].origin.is_some())
        }) {
            self.complete(class, self.wanted_at)?;
        }
        Ok(self.types.is_same_or_derived(ty, base))
    }

    pub(super) fn decayed(&mut self, ty: Type) -> Type {
        self.types.elements(ty).map_or(ty.plain(), |(element, _)| self.types.pointer(element))
    }

    /// The constructor of `to`, or the conversion operator of `expr`, that makes one from the other.
    fn converting_function(&mut self, expr: &Expr, to: Type, is_cast: bool) -> Result<Option<FunctionId>> {
        if core::mem::replace(&mut self.context.is_converting, true) {
            return Ok(None);
        }
        let found = self.nested(|this| {
            let constructors = this.constructors(to, expr.at)?;
            let constructor = this.choose(&constructors, None, None, core::slice::from_ref(expr))?.ok();
            let mut best = constructor.map(|function| (Rank::Exact, function));
            for function in this.conversion_operators(expr)? {
                let result = this.declared(this.function(function).returns, Vec::new(), expr.at);
                let rank = this.rank(&result, to)?;
                if let Some(rank) = rank.filter(|rank| best.is_none_or(|best| *rank < best.0)) {
                    best = Some((rank, function));
                }
            }
            Ok(best
                .map(|best| best.1)
                .filter(|function| is_cast || !this.function(*function).signature.specifiers.is_explicit))
        });
        self.context.is_converting = false;
        found
    }

    fn conversion_operators(&mut self, expr: &Expr) -> Result<Vec<FunctionId>> {
        let declarations = self.methods(expr.ty, sym::CONVERSION, expr.at)?;
        let plain: Vec<_> =
            declarations.into_iter().filter(|it| self.declaration_of(*it).header.is_none()).collect();
        plain.into_iter().map(|declaration| self.instance(declaration, &[])).collect()
    }

    /// The value of `expr` as an operand of a built-in operator. A class gives it by its conversion operator.
    pub(super) fn operand(&mut self, expr: Expr) -> Result<Expr> {
        let operators = self.conversion_operators(&expr)?;
        let expr = match operators.iter().find(|it| !self.function(**it).signature.specifiers.is_explicit) {
            Some(function) => self.call(*function, Some(expr.clone()), Vec::new(), expr.at)?,
            None => expr,
        };
        self.value(expr)
    }

    /// `expr` as it is passed for a `to`: a scalar, the address for a reference, or a fresh object of a class.
    pub(super) fn convert(&mut self, expr: Expr, to: Type) -> Result<Expr> {
        if self.rank(&expr, to)?.is_none() && expr.items().is_none() {
            return Err(self.cannot_convert(&expr, to));
        }
        match self.types.referent(to) {
            Some(referent) if expr.is_in_memory() && self.is_related(expr.ty, referent)? => {
                Ok(expr.retyped(to, Category::Value))
            }
            Some(referent) => Ok(self
                .temporary(referent.plain(), expr.at, Initializer::Copy(expr))?
                .retyped(to, Category::Value)),
            None => self.cast(expr, to),
        }
    }

    /// `(to)expr`.
    pub(super) fn cast(&mut self, expr: Expr, to: Type) -> Result<Expr> {
        let (to, at) = (to.plain(), expr.at);
        if to == Type::VOID {
            return Ok(Expr::void(expr.discarded(), at));
        }
        if let Some(referent) = self.types.referent(to) {
            let address = if expr.is_in_memory() {
                expr
            } else {
                self.temporary(referent.plain(), at, Initializer::Copy(expr))?
            };
            return Ok(address.retyped(referent, Category::Place));
        }
        if let Some(items) = expr.items() {
            return match (items, self.types.scalar(to)) {
                ([], Some(_)) => Ok(Expr::constant(to, 0, at)),
                ([(None, only)], Some(_)) => self.nested(|this| this.convert(only.clone(), to)),
                (_, Some(_)) => Err(self.cannot_convert(&expr, to)),
                _ => self.temporary(to, at, Initializer::Copy(expr)),
            };
        }
        if self.types.class(to).is_some() && self.is_related(expr.ty, to)? {
            let is_fresh = matches!(expr.category, Category::Temporary) && expr.ty.plain() == to;
            return if is_fresh { Ok(expr) } else { self.temporary(to, at, Initializer::Copy(expr)) };
        }
        if self.types.class(to).is_some() || self.types.class(expr.ty).is_some() {
            let function =
                self.converting_function(&expr, to, true)?.ok_or_else(|| self.cannot_convert(&expr, to))?;
            if self.function(function).name.symbol == sym::CONSTRUCTOR {
                return self.temporary(to, at, Initializer::Direct([expr].into()));
            }
            let converted = self.call(function, Some(expr), Vec::new(), at)?;
            return self.nested(|this| this.cast(converted, to));
        }
        let value = self.value(expr)?;
        let has_address = self.types.is_address(value.ty) || self.types.is_address(to);
        match (self.types.scalar(value.ty), self.types.scalar(to)) {
            (Some(from), Some(scalar)) if !(has_address && (from.is_float() || scalar.is_float())) => {
                Ok(value.converted(from, scalar, to))
            }
            _ => Err(self.cannot_convert(&value, to)),
        }
    }

    /// `expr` as the condition of a branch.
    pub(super) fn condition(&mut self, expr: Expr) -> Result<Expr> {
        self.cast(expr, Type::BOOL)
    }

    #[cold]
    pub(super) fn cannot_convert(&self, expr: &Expr, to: Type) -> Box<Diagnostic> {
        let (from, to) =
            (if expr.ty.is_const() { self.spell(expr.ty) } else { self.describe(expr) }, self.spell(to));
        self.error(expr.at, say!("`{from}` cannot be converted to `{to}`.", "`{from}` 不能转换为 `{to}`。"))
    }
}
