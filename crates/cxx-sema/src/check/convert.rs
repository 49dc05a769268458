//! Implicit conversion sequences: whether there is one, and which of two is better ([conv], [over.best.ics]).
//!
//! Nothing is built here. `initialize` does that, once a function has been chosen.

use alloc::{boxed::Box, format, string::String, vec::Vec};
use core::cmp::Ordering;

use cxx_base::Position;
use cxx_base::diagnostic::say;
use cxx_base::dialect::ArgumentKind;
use cxx_syntax::tree::Word;
use cxx_vm::FunctionId;

use super::failure::{Failure, Result};
use super::overload::{Explicit, Overloads};
use super::{Checker, Context};
use crate::typed::{Category, Expr, Node, Storage};
use crate::types::{Arithmetic, ClassId, Qualifiers, ReferenceKind, Shape, Type};

/// What can be passed or initialise something. Only an expression has a type of its own.
#[derive(Clone, Debug)]
pub enum Operand {
    Expr(Expr),
    Braces(BraceList),
    Designated(Word, Box<Operand>),
    Overloads(Box<Overloads>),
}

#[derive(Clone, Debug)]
pub struct BraceList {
    pub items: Vec<Operand>,
    pub at: Position,
}

impl From<Expr> for Operand {
    fn from(expr: Expr) -> Self {
        Self::Expr(expr)
    }
}

impl Operand {
    pub fn at(&self) -> Position {
        match self {
            Self::Expr(expr) => expr.at,
            Self::Braces(list) => list.at,
            Self::Designated(word, _) => word.at,
            Self::Overloads(overloads) => overloads.word.at,
        }
    }

    pub fn as_expr(&self) -> Option<&Expr> {
        if let Self::Expr(expr) = self { Some(expr) } else { None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    Exact,
    Promotion,
    Conversion,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Route {
    Standard,
    /// By this function, if one is the best and the target is no aggregate.
    UserDefined(Option<FunctionId>),
    Ellipsis,
}

/// For a user-defined sequence, all but `route` speak of its second standard conversion.
#[derive(Clone, Copy, Debug)]
pub struct Conversion {
    pub route: Route,
    pub rank: Rank,
    /// How far up the bases it goes, or how far it is from an enumeration's own type.
    pub distance: usize,
    /// The class that it leads to, if it may be a base.
    pub base: Option<ClassId>,
    pub is_pointer_to_bool: bool,
    /// What it adds to the type that a pointer points to.
    pub added: Qualifiers,
    /// What a reference that it binds refers to.
    pub referent: Option<Type>,
    /// `None` for the object of a member function without `&` or `&&`.
    pub reference: Option<ReferenceKind>,
    pub makes_initializer_list: bool,
}

/// Further than any base.
const TO_VOID: usize = usize::MAX / 2;

impl Conversion {
    pub const fn of(rank: Rank) -> Self {
        Self {
            route: Route::Standard,
            rank,
            distance: 0,
            base: None,
            is_pointer_to_bool: false,
            added: Qualifiers::NONE,
            referent: None,
            reference: None,
            makes_initializer_list: false,
        }
    }

    pub fn to_base(distance: usize) -> Self {
        Self { distance, ..Self::of(if distance == 0 { Rank::Exact } else { Rank::Conversion }) }
    }

    fn by(function: Option<FunctionId>) -> Self {
        Self { route: Route::UserDefined(function), ..Self::of(Rank::Exact) }
    }

    fn binding(self, referent: Type, kind: ReferenceKind) -> Self {
        Self { referent: Some(referent), reference: Some(kind), ..self }
    }

    /// `Less` if this one is better ([over.ics.rank]).
    pub fn compare(&self, other: &Self) -> Ordering {
        let form = |route| match route {
            Route::Standard => 0,
            Route::UserDefined(_) => 1,
            Route::Ellipsis => 2,
        };
        let first = other
            .makes_initializer_list
            .cmp(&self.makes_initializer_list)
            .then(form(self.route).cmp(&form(other.route)));
        let is_one_aggregate = self.referent.map(Type::plain) == other.referent.map(Type::plain);
        if first.is_ne()
            || self.route != other.route
            || (self.route == Route::UserDefined(None) && !is_one_aggregate)
        {
            return first;
        }
        let by_subset = |a: Qualifiers, b: Qualifiers| a.contains(b).cmp(&b.contains(a));
        let by_kind = match (self.reference, other.reference) {
            (Some(a), Some(b)) => (a == ReferenceKind::Lvalue).cmp(&(b == ReferenceKind::Lvalue)),
            _ => Ordering::Equal,
        };
        let by_referent = match (self.referent, other.referent) {
            (Some(a), Some(b)) if a.plain() == b.plain() => by_subset(a.qualifiers, b.qualifiers),
            _ => Ordering::Equal,
        };
        (self.rank, self.is_pointer_to_bool, self.distance)
            .cmp(&(other.rank, other.is_pointer_to_bool, other.distance))
            .then(by_subset(self.added, other.added))
            .then(by_kind)
            .then(by_referent)
    }
}

/// Whether a sequence may have a user-defined conversion in it ([over.best.ics]/4).
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum UserDefined {
    Allowed,
    Forbidden,
}

impl Checker {
    pub(super) fn conversion(
        &mut self,
        operand: &Operand,
        target: Type,
        user: UserDefined,
    ) -> Result<Option<Conversion>> {
        self.nested(|this| match operand {
            Operand::Expr(value) => this.value_conversion(value, target, user),
            Operand::Braces(list) => this.list_conversion(list, target, user),
            Operand::Overloads(overloads) => match this.function_for(overloads, target)? {
                Some(function) => this.unevaluated(|this| {
                    let value = this.function_value(function, overloads)?;
                    this.value_conversion(&value, target, user)
                }),
                None => Ok(None),
            },
            Operand::Designated(..) => Ok(None),
        })
    }

    pub(super) fn value_conversion(
        &mut self,
        value: &Expr,
        target: Type,
        user: UserDefined,
    ) -> Result<Option<Conversion>> {
        if let Some((referent, kind)) = self.types.referent(target) {
            return self.reference_conversion(value, referent, kind, user);
        }
        if self.types.class(target).is_none() && self.types.class(value.ty).is_none() {
            return self.standard_conversion(value, target.plain());
        }
        if let Some(distance) = self.derivation(value.ty, target)? {
            return Ok(Some(Conversion { base: self.types.class(target), ..Conversion::to_base(distance) }));
        }
        if user == UserDefined::Forbidden {
            return Ok(None);
        }
        self.user_conversion(value, target.plain())
    }

    /// How a reference to `referent` can bind directly to an object of type `ty`, if it can ([dcl.init.ref]/4).
    pub(super) fn relation(&mut self, ty: Type, referent: Type) -> Result<Option<usize>> {
        if ty.plain() == referent.plain() || self.drops_noexcept(ty, referent) {
            Ok(Some(0))
        } else {
            self.derivation(ty, referent)
        }
    }

    /// [dcl.init.ref]/5.
    fn reference_conversion(
        &mut self,
        value: &Expr,
        referent: Type,
        kind: ReferenceKind,
        user: UserDefined,
    ) -> Result<Option<Conversion>> {
        let takes_rvalues = kind == ReferenceKind::Rvalue || referent.qualifiers.cv() == Qualifiers::CONST;
        let is_lvalue = value.category == Category::Lvalue;
        if let Some(distance) = self.relation(value.ty, referent)? {
            let fits = match kind {
                _ if self.types.function(referent).is_some() => true,
                ReferenceKind::Lvalue => takes_rvalues || (is_lvalue && !value.is_bit_field()),
                ReferenceKind::Rvalue => !is_lvalue,
            };
            let keeps_qualifiers = referent.qualifiers.contains(value.ty.qualifiers.cv());
            let conversion = Conversion { base: self.types.class(referent), ..Conversion::to_base(distance) };
            return Ok((fits && keeps_qualifiers).then(|| conversion.binding(referent, kind)));
        }
        if user == UserDefined::Allowed
            && kind == ReferenceKind::Lvalue
            && self.types.class(value.ty).is_some()
        {
            let target = self.types.reference(referent, kind);
            if let Some(direct) = self.user_conversion(value, target)? {
                return Ok(Some(direct));
            }
        }
        if !takes_rvalues {
            return Ok(None);
        }
        Ok(self.value_conversion(value, referent.plain(), user)?.map(|it| it.binding(referent, kind)))
    }

    pub(super) fn is_null_constant(value: &Expr) -> bool {
        matches!(value.node, Node::LiteralZero) || value.ty.plain() == Type::NULL
    }

    /// [conv].
    pub(super) fn standard_conversion(&mut self, value: &Expr, target: Type) -> Result<Option<Conversion>> {
        let source = self.types.decayed(value.ty);
        if source == target && !source.is_void() {
            return Ok(Some(Conversion::of(Rank::Exact)));
        }
        let converted = Conversion::of(Rank::Conversion);
        Ok(match (self.types.shape(source).clone(), self.types.shape(target).clone()) {
            (Shape::Arithmetic(from), Shape::Arithmetic(to)) => {
                let is_promotion = (from < Arithmetic::Int && to == Arithmetic::Int)
                    || matches!(
                        (from, to),
                        (Arithmetic::Float, Arithmetic::Double) | (Arithmetic::Float16, Arithmetic::Float)
                    );
                Some(if is_promotion { Conversion::of(Rank::Promotion) } else { converted })
            }
            (Shape::Enum(id), Shape::Arithmetic(to)) if !self[id].is_scoped => Some(match () {
                _ if self[id].is_fixed && to == self.types.underlying[id.0 as usize] => {
                    Conversion::of(Rank::Promotion)
                }
                _ if to == self[id].promoted => Conversion { distance: 1, ..Conversion::of(Rank::Promotion) },
                _ => converted,
            }),
            (Shape::Pointer(_) | Shape::MemberPointer { .. }, Shape::Arithmetic(Arithmetic::Bool)) => {
                Some(Conversion { is_pointer_to_bool: true, ..converted })
            }
            (_, Shape::Pointer(_) | Shape::MemberPointer { .. } | Shape::Null)
                if Self::is_null_constant(value) =>
            {
                Some(converted)
            }
            // C++ has dropped this conversion, but compilers still make it.
            (_, Shape::Pointer(Type::CHAR)) if matches!(value.node, Node::Static(_, Storage::Literal)) => {
                Some(converted)
            }
            (Shape::Pointer(from), Shape::Pointer(to)) => self.pointer_conversion(from, to)?,
            (Shape::MemberPointer { class: base, member: from }, Shape::MemberPointer { class, member })
                if self.adds_only_qualifiers(from, member) || self.drops_noexcept(from, member) =>
            {
                self.derivation(class, base)?.map(Conversion::to_base)
            }
            _ => None,
        })
    }

    /// Between pointers to these types ([conv.qual], [conv.ptr]). An address space may change, at a cost.
    fn pointer_conversion(&mut self, from: Type, to: Type) -> Result<Option<Conversion>> {
        if !to.qualifiers.contains(from.qualifiers.cv()) {
            return Ok(None);
        }
        let conversion = match () {
            _ if self.adds_only_qualifiers(from, to) => Some(Conversion::of(Rank::Exact)),
            _ if self.drops_noexcept(from, to) => {
                Some(Conversion { distance: 1, ..Conversion::of(Rank::Exact) })
            }
            _ if to.is_void() && self.types.function(from).is_none() => Some(Conversion::to_base(TO_VOID)),
            _ => self.derivation(from, to)?.map(Conversion::to_base),
        };
        let changes_space = from.qualifiers.address_space() != to.qualifiers.address_space();
        Ok(conversion.map(|it| Conversion {
            added: to.qualifiers.without(from.qualifiers).cv(),
            distance: it.distance + usize::from(changes_space),
            base: self.types.class(to),
            ..it
        }))
    }

    fn adds_only_qualifiers(&self, mut from: Type, mut to: Type) -> bool {
        let mut is_const_so_far = true;
        loop {
            let is_same = from.qualifiers.cv() == to.qualifiers.cv();
            if !to.qualifiers.contains(from.qualifiers.cv()) || !(is_same || is_const_so_far) {
                return false;
            }
            is_const_so_far &= to.is_const();
            let (Some(a), Some(b)) = (self.types.pointee(from), self.types.pointee(to)) else {
                return from.plain() == to.plain();
            };
            from = a;
            to = b;
        }
    }

    /// [over.ics.list].
    fn list_conversion(
        &mut self,
        list: &BraceList,
        target: Type,
        user: UserDefined,
    ) -> Result<Option<Conversion>> {
        let only = if let [Operand::Expr(only)] = &list.items[..] { Some(only) } else { None };
        if let Some((referent, kind)) = self.types.referent(target) {
            if let Some(only) = only
                && self.relation(only.ty, referent)?.is_some()
            {
                return self.reference_conversion(only, referent, kind, user);
            }
            let takes_rvalues = kind == ReferenceKind::Rvalue || referent.is_const();
            return Ok(self
                .list_conversion(list, referent.plain(), user)?
                .filter(|_| takes_rvalues)
                .map(|it| it.binding(referent, kind)));
        }
        if let Some(element) = self.listed_type(target) {
            return Ok(self
                .worst_conversion(&list.items, element)?
                .map(|it| Conversion { makes_initializer_list: true, ..it }));
        }
        if let Some((element, len)) = self.types.elements(target) {
            let fits = len.is_none_or(|len| list.items.len() as u64 <= len);
            return if fits { self.worst_conversion(&list.items, element) } else { Ok(None) };
        }
        let Some(class) = self.types.class(target) else {
            return match &list.items[..] {
                [] => Ok(Some(Conversion::of(Rank::Exact))),
                [only] if !matches!(only, Operand::Braces(_)) => self.conversion(only, target, user),
                _ => Ok(None),
            };
        };
        if let Some(only) = only
            && let Some(distance) = self.derivation(only.ty, target)?
        {
            return Ok(Some(Conversion::to_base(distance)));
        }
        if user == UserDefined::Forbidden || !self.complete(class, list.at)? {
            return Ok(None);
        }
        if !self[class].is_aggregate {
            return Ok(self.list_constructor(class, list)?.0.found().map(Conversion::by));
        }
        let context = Context { is_unevaluated: true, is_probing: true, ..self.context };
        let built = self.within(context, |this| {
            this.attempt(|this| this.list_initialize(target.plain(), list.clone(), Explicit::Forbidden))
        })?;
        Ok(built.map(|_| Conversion::by(None)))
    }

    fn worst_conversion(&mut self, items: &[Operand], element: Type) -> Result<Option<Conversion>> {
        let mut worst = Conversion::of(Rank::Exact);
        for item in items {
            let Some(conversion) = self.conversion(item, element, UserDefined::Allowed)? else {
                return Ok(None);
            };
            if conversion.compare(&worst).is_gt() {
                worst = conversion;
            }
        }
        Ok(Some(worst))
    }

    /// An operand's type, as a message names it.
    pub(super) fn describe(&self, operand: &Operand) -> String {
        match operand {
            Operand::Expr(value) if self.types.is_compound(value.ty) => self.spell(value.ty),
            Operand::Expr(value) => self.spell(value.ty.plain()),
            Operand::Braces(_) | Operand::Designated(..) => "{…}".into(),
            Operand::Overloads(overloads) => format!("{}(…)", self.text(overloads.word.symbol)),
        }
    }

    /// What the dialect tells overloads apart by.
    pub(super) fn argument_kinds(&self, operands: &[Operand]) -> Vec<ArgumentKind<'_>> {
        let kind = |operand: &Operand| match operand {
            Operand::Expr(value) => self
                .types
                .class(self.types.pointee(value.ty).unwrap_or(self.types.innermost(value.ty)))
                .map_or(ArgumentKind::Other, |class| {
                    ArgumentKind::Class(self.source.text(self[class].name.symbol))
                }),
            Operand::Braces(_) | Operand::Designated(..) => ArgumentKind::Braces,
            Operand::Overloads(_) => ArgumentKind::Other,
        };
        operands.iter().map(kind).collect()
    }

    /// Whether it is a class of the standard's, which has more constructors and operators than ours.
    pub(super) fn is_standard_class(&self, ty: Type) -> bool {
        let class = self.types.class(self.types.without_reference(ty));
        class.is_some_and(|class| {
            self.is_in_std(self[class].home) && self.is_partly_modelled(self[class].scope)
        })
    }

    #[cold]
    pub(super) fn cannot_convert(&self, operand: &Operand, target: Type) -> Failure {
        if let Operand::Overloads(overloads) = operand {
            return self.uncalled(overloads);
        }
        let from = self.describe(operand);
        let to = self.spell(target);
        let source = operand.as_expr().map(|value| value.ty);
        if let (Some(value), Some((referent, ReferenceKind::Lvalue))) =
            (operand.as_expr(), self.types.referent(target))
            && value.ty.plain() == referent.plain()
            && value.category != Category::Lvalue
        {
            let message = say!(
                "A temporary `{from}` cannot bind to `{to}`, which is not `const`.",
                "临时的 `{from}` 不能绑定到非 `const` 的 `{to}`。"
            );
            return self
                .invalid(value.at, message)
                .hint(say!("Store it in a variable first.", "请先把它存入变量。"));
        }
        let may_be_real = source.is_none_or(|source| {
            source.plain() != self.types.without_reference(target).plain() && source.arithmetic().is_none()
        });
        if !self.context.is_substituting && self.is_standard_class(target) && may_be_real {
            return self.unknown(
                operand.at(),
                say!(
                    "Converting `{from}` to `{to}` is not supported.",
                    "暂不支持把 `{from}` 转换为 `{to}`。"
                ),
            );
        }
        self.invalid(
            operand.at(),
            say!("`{from}` cannot be converted to `{to}`.", "`{from}` 不能转换为 `{to}`。"),
        )
    }
}
