//! Questions about types: `sizeof`, `alignof`, and those that the headers' traits are made of.

use alloc::vec::Vec;

use cxx_base::Position;
use cxx_base::diagnostic::say;
use cxx_syntax::sym;
use cxx_syntax::tree::{self, ClassKey, ExprKind, Word};

use crate::check::entity::{Lazy, ScopeId};
use crate::check::failure::{Failure, Result};
use crate::check::initialize::Init;
use crate::check::template::Given;
use crate::check::{Checker, Context};
use crate::typed::Expr;
use crate::types::{Argument, Extent, Shape, Type};

impl Checker {
    pub(super) fn measured(&mut self, operand: &tree::Argument, at: Position) -> Result<Extent> {
        let ty = match operand {
            tree::Argument::Expr(expr) if !matches!(expr.kind, ExprKind::Name(_)) => {
                self.unevaluated(|this| this.expr(expr))?.ty
            }
            _ => match self.given_argument(operand)? {
                Given::Argument(Argument::Type(ty)) => self.types.without_reference(ty),
                Given::Operand(operand) => self.operand_value(operand)?.ty,
                Given::Argument(_) => return Err(Failure::Dependent),
            },
        };
        if matches!(self.types.elements(ty), Some((_, None))) && !self.context.is_substituting {
            return Err(self.lacking(at, "sizeof(T[n])"));
        }
        self.require_layout(ty, at)?;
        Ok(self.types.extent(ty))
    }

    pub(in crate::check) fn require_layout(&mut self, ty: Type, at: Position) -> Result<()> {
        self.require_complete(ty, at)?;
        self.types
            .class(self.types.innermost(ty))
            .and_then(|class| self[class].flaw.clone())
            .map_or(Ok(()), Err)
    }

    pub(super) fn type_trait(&mut self, word: Word, written: &[tree::Argument]) -> Result<Expr> {
        let mut types = Vec::new();
        for given in self.given_arguments(written)? {
            match given {
                Given::Argument(Argument::Type(ty)) if !self.types.is_dependent(ty) => types.push(ty),
                Given::Argument(_) => return Err(Failure::Dependent),
                Given::Operand(operand) => {
                    return Err(
                        self.invalid(operand.at(), say!("This has to be a type.", "此处必须是类型。"))
                    );
                }
            }
        }
        let at = word.at;
        let Some((&ty, rest)) = types.split_first() else { return Err(self.undeclared(word, None)) };
        let number = match word.symbol {
            sym::TYPE_NUMBER => self.require_layout(ty, at).map(|()| self.layout_id(ty.plain()).0.into())?,
            sym::SCALAR_NUMBER => match self.types.shape(ty) {
                Shape::Arithmetic(_) | Shape::Enum(_) => {
                    self.types.scalar(ty).map_or(u64::MAX, |scalar| scalar as u64)
                }
                // It is one of the vendor's number types that are not modelled.
                Shape::Class(class)
                    if self[*class].definition.is_none()
                        && matches!(self[*class].completion, Lazy::Done(Err(_))) =>
                {
                    self.require_complete(ty, at).map(|()| 0)?
                }
                _ => u64::MAX,
            },
            _ => return Ok(Expr::constant(Type::BOOL, self.holds(word, ty, rest)?.into(), at)),
        };
        Ok(Expr::constant(Type::INT, number, at))
    }

    fn holds(&mut self, word: Word, ty: Type, rest: &[Type]) -> Result<bool> {
        let at = word.at;
        let class = self.types.class(ty);
        if class.is_some()
            && matches!(
                word.symbol,
                sym::IS_EMPTY
                    | sym::IS_POLYMORPHIC
                    | sym::IS_ABSTRACT
                    | sym::IS_TRIVIALLY_COPYABLE
                    | sym::IS_PLAIN
                    | sym::IS_FINAL
                    | sym::IS_AGGREGATE
                    | sym::IS_STANDARD_LAYOUT
            )
        {
            self.require_layout(ty, at)?;
        }
        Ok(match (word.symbol, rest) {
            (sym::IS_ENUM, []) => self.types.enumeration(ty).is_some(),
            (sym::IS_FUNCTION, []) => self.types.function(ty).is_some(),
            (sym::IS_CLASS, []) => class.is_some_and(|class| self[class].key != ClassKey::Union),
            (sym::IS_UNION, []) => class.is_some_and(|class| self[class].key == ClassKey::Union),
            (sym::IS_EMPTY, []) => class.is_some_and(|class| self.is_empty_class(class)),
            (sym::IS_POLYMORPHIC, []) => class.is_some_and(|class| !self[class].virtuals.is_empty()),
            (sym::IS_ABSTRACT, []) => class.is_some_and(|class| self[class].is_abstract),
            (sym::IS_TRIVIALLY_COPYABLE, []) => self.is_trivially_copyable(ty, at)?,
            (sym::IS_FINAL, []) => class.is_some_and(|class| self.is_final(class)),
            (sym::IS_AGGREGATE, []) => {
                self.types.elements(ty).is_some() || class.is_some_and(|class| self[class].is_aggregate)
            }
            (sym::IS_STANDARD_LAYOUT, []) => self.is_complete(ty, at)? && self.is_standard_layout(ty)?,
            (sym::HAS_TRIVIAL_DESTRUCTOR, []) => self.destructor(ty, at)?.is_none(),
            (sym::HAS_VIRTUAL_DESTRUCTOR, []) => {
                class.is_some() && self.destructor(ty, at)?.is_some_and(|it| self[it].is_virtual)
            }
            (sym::IS_PLAIN, []) => {
                self.is_trivially_copyable(ty, at)?
                    && self.trial(ty, Init::Default, at)?.is_some_and(|made| !made.has_effects())
            }
            (sym::IS_BASE_OF, [derived]) => match (self.types.class(*derived), class) {
                (Some(derived), Some(base)) => {
                    derived == base || (self.complete(derived, at)? && self.has_base(derived, base))
                }
                _ => false,
            },
            (sym::IS_CONVERTIBLE, [to]) if ty.is_void() || to.is_void() => ty.is_void() && to.is_void(),
            (sym::IS_CONVERTIBLE, [to]) => {
                self.trial(*to, Init::Copy(self.stand_in(ty, at).into()), at)?.is_some()
            }
            (sym::IS_CONSTRUCTIBLE | sym::IS_NOTHROW_CONSTRUCTIBLE, _) => {
                let operands = rest.iter().map(|ty| self.stand_in(*ty, at).into()).collect();
                let made = if ty.is_void() { None } else { self.trial(ty, Init::direct(operands), at)? };
                match made.filter(|_| !class.is_some_and(|class| self[class].is_abstract)) {
                    Some(made) => word.symbol == sym::IS_CONSTRUCTIBLE || !self.may_throw(&made)?,
                    None => false,
                }
            }
            _ => return Err(self.undeclared(word, None)),
        })
    }

    /// `declval<ty>()`.
    fn stand_in(&self, ty: Type, at: Position) -> Expr {
        let value = self.declared_value(ty, at);
        if value.is_glvalue() {
            value
        } else {
            Expr { category: crate::typed::Category::Xvalue, ty, ..value }
        }
    }

    /// Access is checked as if in code that has nothing to do with either type ([meta.unary.prop]).
    fn trial(&mut self, ty: Type, init: Init, at: Position) -> Result<Option<Expr>> {
        let bodies = core::mem::take(&mut self.bodies);
        let context =
            Context { scope: ScopeId::GLOBAL, function: None, is_unevaluated: true, ..self.context };
        let made = self.within(context, |this| {
            this.attempt(|this| {
                let made = this.initialize(ty, init, at)?;
                this.destroy(made.clone().retyped(ty, crate::typed::Category::Lvalue)).map(|_| made)
            })
        });
        self.bodies = bodies;
        made
    }

    /// [class]/7.
    fn is_standard_layout(&mut self, ty: Type) -> Result<bool> {
        let Some(class) = self.types.class(self.types.innermost(ty)) else {
            return Ok(!self.types.is_reference(ty));
        };
        let fields = &self[class].fields;
        let filled_bases = self[class].bases.iter().filter(|base| !self.is_empty_class(base.class)).count();
        let first = fields.first().and_then(|field| self.types.class(field.ty));
        let mut holds = self[class].virtuals.is_empty()
            && fields.iter().all(|field| field.access == fields[0].access)
            && filled_bases + usize::from(!fields.is_empty()) <= 1
            && !first.is_some_and(|first| self.has_base(class, first));
        for (_, part) in self.parts_of(class) {
            holds = holds && self.nested(|this| this.is_standard_layout(part))?;
        }
        Ok(holds)
    }
}
