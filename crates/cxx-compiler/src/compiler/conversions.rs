//! Implicit conversions, how good each is, and casts.

use alloc::{boxed::Box, format, vec::Vec};

use super::expr::{Category, Expr};
use super::functions::Declaration;
use super::initializers::Initializer;
use super::types::Progress;
use super::{Compiler, Shape, Type};
use crate::diagnostic::{Diagnostic, Result, say};
use crate::syntax::{Symbol, sym};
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
    Ellipsis,
}

/// Whether `explicit` constructors and conversion operators take part.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Explicit {
    Allowed,
    Excluded,
}

impl Compiler {
    /// How well `expr` converts to `to`, if it does without a cast.
    pub(super) fn rank(&mut self, expr: &Expr, to: Type) -> Result<Option<Rank>> {
        self.work += 1;
        if let Shape::Reference { to: referent, is_rvalue } = *self.types.shape(to) {
            // [dcl.init.ref]/5
            let takes_temporaries = is_rvalue || referent.is_const();
            if !expr.is_in_memory() || !self.is_related(expr.ty, referent)? {
                if !takes_temporaries && self.types.class(expr.ty).is_some() {
                    return Ok(self.reference_operator(expr, to)?.map(|_| Rank::ByFunction));
                }
                return if takes_temporaries { self.rank(expr, referent.plain()) } else { Ok(None) };
            }
            let rank = match expr.ty.plain() == referent.plain() {
                false => Rank::Conversion,
                true if expr.ty == referent && expr.is_place() != is_rvalue => Rank::Exact,
                true => Rank::AddsConst,
            };
            let keeps_const = referent.is_const() || !expr.ty.is_const();
            let takes_category = if expr.is_place() { !is_rvalue } else { takes_temporaries };
            return Ok((keeps_const && takes_category).then_some(rank));
        }
        if expr.items().is_some() {
            return self.nested(|this| this.rank_list(expr, to));
        }
        if self.types.class(to).is_some() || self.types.class(expr.ty).is_some() {
            return Ok(match self.is_related(expr.ty, to)? {
                true if expr.ty.plain() == to.plain() => Some(Rank::Exact),
                true => Some(Rank::Conversion),
                false => self.implicit_function(expr, to)?.map(|_| Rank::ByFunction),
            });
        }
        let from = self.decayed(expr.ty);
        // Compilers only warn when a string literal becomes a `char*`.
        let is_literal = expr.bits().is_some()
            && self.types.elements(expr.ty).is_some_and(|array| array.0.plain() == Type::of(Scalar::Char));
        let is_integer =
            matches!(self.types.shape(from), Shape::Scalar(it) if (Scalar::I32..=Scalar::U64).contains(it));
        let is_null = from == Type::NULL || (is_integer && !expr.is_in_memory() && expr.bits() == Some(0));
        Ok(match (self.types.shape(from).clone(), self.types.shape(to).clone()) {
            _ if from == to.plain() => Some(Rank::Exact),
            (_, Shape::Pointer(_)) if is_null => Some(Rank::Conversion),
            (Shape::Pointer(_), Shape::Scalar(Scalar::Bool)) => Some(Rank::Doubtful),
            (Shape::Pointer(from), Shape::Pointer(to)) if to.is_const() || !from.is_const() || is_literal => {
                match from.plain() == to.plain() {
                    true => Some(Rank::AddsConst),
                    false if self.only_adds_const(from, to) => Some(Rank::AddsConst),
                    false => {
                        (to.plain() == Type::VOID || self.is_related(from, to)?).then_some(Rank::Conversion)
                    }
                }
            }
            (shape, Shape::Scalar(scalar)) => self.types.arithmetic(from).map(|held| {
                let fixed = if let Shape::Enum(number) = shape {
                    self.types.enums[number as usize].fixed
                } else {
                    None
                };
                let is_wider = held.promoted() == scalar || (held, scalar) == (Scalar::F32, Scalar::F64);
                let is_promoted = is_wider && !fixed.unwrap_or(from).is_long_long() && !to.is_long_long();
                if is_promoted || fixed == Some(to.plain()) { Rank::Promotion } else { Rank::Conversion }
            }),
            _ => None,
        })
    }

    /// [conv.qual]: `T**` becomes `const T* const*`. These are the two pointees.
    fn only_adds_const(&self, from: Type, to: Type) -> bool {
        let inner = self.types.pointee(from).zip(self.types.pointee(to)).filter(|_| to.is_const());
        inner.is_some_and(|(from, to)| to == from.with_const(true) || self.only_adds_const(from, to))
    }

    /// Whether `ty` is `base`, or a class derived from it.
    pub(super) fn is_related(&mut self, ty: Type, base: Type) -> Result<bool> {
        let is_other_class = ty.plain() != base.plain() && self.types.class(base).is_some();
        if let Some(class) = self.types.class_id(ty).filter(|class| {
            is_other_class && (self.types[*class].body.is_some() || self.types[*class].origin.is_some())
        }) {
            self.complete(class, self.wanted_at)?;
        }
        let is_related = self.types.is_same_or_derived(ty, base);
        let is_hidden = |class| self.lineage(class).any(|it| self.types[it].hides_base);
        if is_related
            && is_other_class
            && self.is_substituting()
            && self.types.class_id(ty).is_some_and(is_hidden)
        {
            return Err(self.unsupported(
                self.wanted_at,
                "Choosing a template by a base that is not public",
                "根据非公有基类选择模板",
            ));
        }
        Ok(is_related)
    }

    pub(super) fn decayed(&mut self, ty: Type) -> Type {
        self.types.elements(ty).map_or(ty.plain(), |(element, _)| self.types.pointer(element))
    }

    /// The constructor of `to`, or the conversion operator of `expr`, that makes one from the other without a cast.
    pub(super) fn implicit_function(&mut self, expr: &Expr, to: Type) -> Result<Option<FunctionId>> {
        self.converting_function(expr, to, Explicit::Excluded)
    }

    /// [over.match.copy], [over.match.conv].
    fn converting_function(
        &mut self,
        expr: &Expr,
        to: Type,
        explicit: Explicit,
    ) -> Result<Option<FunctionId>> {
        if core::mem::replace(&mut self.context.is_converting, true) {
            return Ok(None);
        }
        let found = self.nested(|this| {
            let mut constructors = this.constructors(to, expr.at)?;
            constructors.retain(|it| {
                explicit == Explicit::Allowed
                    || !this.has_specifier(&this.declaration_of(*it).head, sym::EXPLICIT)
            });
            let constructor = this.choose(&constructors, None, None, core::slice::from_ref(expr))?.ok();
            // The object's conversion counts first, and then the result's.
            let mut operators = Vec::new();
            for (function, object) in this.conversion_operators(expr)? {
                let result = this.declared(this.function(function).returns, Vec::new(), expr.at);
                let is_allowed = !this.function(function).signature.specifiers.is_explicit
                    || (explicit == Explicit::Allowed && result.ty.plain() == to.plain());
                if let Some(rank) = this.rank(&result, to)?.filter(|_| is_allowed) {
                    operators.push(((object, rank), function));
                }
            }
            let least = operators.iter().map(|it| it.0).min();
            operators.retain(|it| Some(it.0) == least);
            match (constructor, &*operators) {
                (constructor, []) => Ok(constructor),
                (None, [(_, only)]) => Ok(Some(*only)),
                _ => Err(this.unsupported_choice_of_conversion(expr)),
            }
        });
        self.context.is_converting = false;
        found
    }

    fn unsupported_choice_of_conversion(&self, expr: &Expr) -> Box<Diagnostic> {
        let ty = self.describe(expr);
        self.unsupported(
            expr.at,
            &format!("Choosing among the conversions of `{ty}`"),
            &format!("在 `{ty}` 的多种类型转换之间做出选择"),
        )
    }

    /// The conversion operators that can be called on `expr`, each with how well the object fits it.
    pub(super) fn conversion_operators(&mut self, expr: &Expr) -> Result<Vec<(FunctionId, Rank)>> {
        let Some(class) = self.types.class_id(expr.ty) else { return Ok(Vec::new()) };
        self.complete(class, expr.at)?;
        let mut found: Vec<(FunctionId, Rank)> = Vec::new();
        for class in self.lineage(class).collect::<Vec<_>>() {
            let nearer = found.len();
            for declaration in self.members_of(self.own(self.types[class].scope, sym::CONVERSION)) {
                let Declaration { head, ref header, .. } = *self.declaration_of(declaration);
                if matches!(self.token(head.unqualified + 1).symbol, sym::NEW | sym::DELETE) {
                    continue;
                }
                if header.is_some() || self.token(head.unqualified + 1).symbol == sym::AUTO {
                    return Err(self.unsupported(
                        head.name.at,
                        "A conversion operator whose type is deduced",
                        "需要推导类型的转换运算符",
                    ));
                }
                let function = self.instance(declaration, &[])?;
                let returns = self.function(function).returns;
                if found[..nearer].iter().all(|it| self.function(it.0).returns != returns) {
                    found.extend(self.object_conversion(function, expr).map(|it| (function, it.rank)));
                }
            }
        }
        Ok(found)
    }

    /// The conversion operator whose result `reference` binds to directly ([over.match.ref]).
    fn reference_operator(&mut self, expr: &Expr, reference: Type) -> Result<Option<FunctionId>> {
        let mut functions = self.conversion_operators(expr)?.into_iter().map(|it| it.0);
        Ok(functions.find(|it| {
            self.function(*it).returns == reference && !self.function(*it).signature.specifiers.is_explicit
        }))
    }

    /// The value of `expr` as an operand of a built-in operator. A class gives it by its conversion operator.
    pub(super) fn operand(&mut self, expr: Expr) -> Result<Expr> {
        let mut operators = self.conversion_operators(&expr)?;
        operators.retain(|it| !self.function(it.0).signature.specifiers.is_explicit);
        let expr = match *operators {
            [] => expr,
            [(function, _)] => self.call(function, Some(expr.clone()), Vec::new(), expr.at)?,
            _ => return Err(self.unsupported_choice_of_conversion(&expr)),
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
            Some(referent) => {
                let object = match self.reference_operator(&expr, to)? {
                    Some(function) => self.call(function, Some(expr.clone()), Vec::new(), expr.at)?,
                    None => self.temporary(referent.plain(), expr.at, Initializer::Copy(expr))?,
                };
                Ok(object.retyped(to, Category::Value))
            }
            None => self.cast_with(expr, to, Explicit::Excluded),
        }
    }

    /// `static_cast`, `reinterpret_cast` or `const_cast`.
    pub(super) fn named_cast(&mut self, keyword: Symbol, expr: Expr, to: Type) -> Result<Expr> {
        if let Some(referent) =
            self.types.referent(to).filter(|_| keyword != sym::STATIC_CAST && expr.is_in_memory())
        {
            return Ok(expr.retyped(referent, self.category_of(to)));
        }
        // Which casts are ill-formed is known only roughly, and matters where a template asks.
        let from = self.decayed(expr.ty);
        if let Some((from, target)) = self
            .types
            .pointee(from)
            .zip(self.types.pointee(to))
            .filter(|_| keyword == sym::STATIC_CAST && expr.at.is_users())
        {
            let is_number = |ty| matches!(self.types.shape(ty), Shape::Scalar(_));
            if is_number(from) && is_number(target) && from.plain() != target.plain() {
                return Err(self
                    .cannot_convert(&expr, to)
                    .hint(say!("Use `reinterpret_cast`.", "请改用 `reinterpret_cast`。")));
            }
        }
        let is_numeric = |ty| {
            self.types.scalar(ty).is_some() && !self.types.is_address(ty) && self.types.referent(ty).is_none()
        };
        let is_plain = to.plain() == Type::VOID
            || (is_numeric(from) && is_numeric(to))
            || self.types.class(from).or(self.types.class(to)).is_some();
        if self.is_substituting()
            && !(keyword == sym::STATIC_CAST
                && (is_plain
                    || self.rank(&expr, to)?.is_some()
                    || self.types.referent(to).is_some_and(|it| it.plain() == expr.ty.plain())))
        {
            return Err(self.unsupported(
                expr.at,
                "Choosing a template by whether this cast is valid",
                "根据这个类型转换是否合法来选择模板",
            ));
        }
        self.cast(expr, to)
    }

    /// `(to)expr`.
    pub(super) fn cast(&mut self, expr: Expr, to: Type) -> Result<Expr> {
        self.cast_with(expr, to, Explicit::Allowed)
    }

    fn cast_with(&mut self, expr: Expr, to: Type, explicit: Explicit) -> Result<Expr> {
        let to = to.plain();
        let at = expr.at;
        if to == Type::VOID {
            return Ok(Expr::void(expr.discarded(), at));
        }
        if let Some(referent) = self.types.referent(to) {
            // [expr.cast]/4: it reinterprets the object only if no conversion gives the reference.
            let is_converted = !self.is_related(expr.ty, referent)? && self.rank(&expr, to)?.is_some();
            let address = if is_converted && expr.is_in_memory() {
                self.convert(expr, to)?
            } else if expr.is_in_memory() {
                expr
            } else {
                self.temporary(referent.plain(), at, Initializer::Copy(expr))?
            };
            return Ok(address.retyped(referent, self.category_of(to)));
        }
        if let Some(items) = expr.items() {
            return match (items, self.types.scalar(to)) {
                ([], Some(_)) => Ok(Expr::constant(to, 0, at)),
                ([(None, only)], Some(_)) => {
                    self.check_narrowing(only, to)?;
                    // [dcl.init.list]/3: braces make a scoped enum from a number.
                    let is_enum = matches!(self.types.shape(to), Shape::Enum(_))
                        && self.types.arithmetic(only.ty).is_some();
                    self.nested(|this| {
                        if is_enum { this.cast(only.clone(), to) } else { this.convert(only.clone(), to) }
                    })
                }
                (_, Some(_)) => Err(self.cannot_convert(&expr, to)),
                _ => self.temporary(to, at, Initializer::Copy(expr)),
            };
        }
        if self.types.class(to).is_some() && self.is_related(expr.ty, to)? {
            let is_fresh = matches!(expr.category, Category::Temporary) && expr.ty.plain() == to;
            return if is_fresh { Ok(expr) } else { self.temporary(to, at, Initializer::Copy(expr)) };
        }
        if self.types.class(to).is_some() || self.types.class(expr.ty).is_some() {
            let function = self
                .converting_function(&expr, to, explicit)?
                .ok_or_else(|| self.cannot_convert(&expr, to))?;
            if self.function(function).name.symbol == sym::CONSTRUCTOR {
                let slot = self.temporary_slot(to, at)?;
                let code = self
                    .call(function, Some(slot.clone().retyped(to, Category::Place)), [expr].into(), at)?
                    .discarded();
                return Ok(slot.after(code));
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
        let is_lambda = self.types.class(expr.ty).is_some_and(|class| {
            class.body.is_none() && class.at.is_users() && class.progress == Progress::Done
        });
        let may_be_valid = self.is_std_class(expr.ty)
            || self.is_std_class(to)
            || (is_lambda && self.types.pointee(to).is_some());
        let from = if expr.ty.is_const() { self.spell(expr.ty) } else { self.describe(expr) };
        let to = self.spell(to);
        if may_be_valid {
            return self.unsupported(
                expr.at,
                &format!("Converting `{from}` to `{to}`"),
                &format!("把 `{from}` 转换为 `{to}`"),
            );
        }
        self.error(expr.at, say!("`{from}` cannot be converted to `{to}`.", "`{from}` 不能转换为 `{to}`。"))
    }

    /// [dcl.init.list]/7. g++ only warns of a value that is no constant, so that counts only in a substitution.
    pub(super) fn check_narrowing(&mut self, item: &Expr, to: Type) -> Result<()> {
        let (Some(from), &Shape::Scalar(scalar)) = (self.types.arithmetic(item.ty), self.types.shape(to))
        else {
            return Ok(());
        };
        // Whether `char` has a sign depends on the host.
        if !item.at.is_users() || from == scalar || scalar == Scalar::Char || from == Scalar::Char {
            return Ok(());
        }
        let constant = if item.is_in_memory() { item.known } else { item.bits() };
        let is_narrowed = match constant {
            Some(_) if scalar.is_float() => false,
            Some(bits) => {
                from.is_float()
                    || scalar.wrap(bits) != bits
                    || ((bits as i64) < 0 && from.is_signed() != scalar.is_signed())
            }
            None if !self.is_substituting() => false,
            None if from.is_float() || scalar.is_float() => !from.is_float() || scalar < from,
            None if from.is_signed() == scalar.is_signed() => scalar < from,
            None => from.is_signed() || (scalar.size() <= from.size() && from != Scalar::Bool),
        };
        if !is_narrowed {
            return Ok(());
        }
        let to = self.spell(to.plain());
        let message = say!(
            "This value would be narrowed to `{to}`, which braces and template arguments do not allow.",
            "这个值会被窄化为 `{to}`，而花括号初始化和模板实参都不允许窄化。"
        );
        Err(self
            .error(item.at, message)
            .hint(say!("Use a wider type, or a cast.", "请改用更宽的类型，或显式转换。")))
    }
}
