//! Declarators and parameters ([dcl.decl]), and the choice between a declaration and an expression ([dcl.ambig.res]).

use alloc::{rc::Rc, vec::Vec};

use cxx_base::diagnostic::Result;

use super::names::Context;
use super::specifiers::{qualified, qualifier};
use super::{NameKind, Parser};
use crate::tree::{
    Exceptions, Expr, LayoutAttributes, Name, Parameter, Prototype, Qualifiers, ReferenceKind, Span, TypeExpr,
};
use crate::{Symbol, sym};

/// Whether a declarator has a name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Naming {
    Required,
    Optional,
    Abstract,
}

/// One step from the specifiers' type towards the declared one.
enum Derivation {
    Pointer(Qualifiers),
    MemberPointer(Rc<Name>, Qualifiers),
    Reference(ReferenceKind),
    Array(Option<Rc<Expr>>),
    Function(Rc<Prototype>),
}

#[derive(Default)]
pub(super) struct Declared {
    pub name: Option<Rc<Name>>,
    pub is_pack: bool,
    pub layout: LayoutAttributes,
    /// One of the dialect's attribute keywords, after a `*`.
    attribute: Option<Symbol>,
    derivations: Vec<Derivation>,
}

impl Declared {
    pub fn ty(&mut self, base: Rc<TypeExpr>) -> Rc<TypeExpr> {
        self.derivations.drain(..).fold(base, |ty, derivation| match derivation {
            Derivation::Pointer(qualifiers) => qualified(Rc::new(TypeExpr::Pointer(ty)), qualifiers),
            Derivation::MemberPointer(class, qualifiers) => {
                qualified(Rc::new(TypeExpr::MemberPointer { class, member: ty }), qualifiers)
            }
            Derivation::Reference(kind) => Rc::new(TypeExpr::Reference(ty, kind)),
            Derivation::Array(len) => Rc::new(TypeExpr::Array { element: ty, len }),
            Derivation::Function(prototype) => Rc::new(TypeExpr::Function {
                returns: prototype.trailing_return.clone().unwrap_or(ty),
                prototype,
            }),
        })
    }
}

impl Parser<'_> {
    pub(super) fn type_id(&mut self) -> Result<Rc<TypeExpr>> {
        let base = self.typed_specifiers()?.ty;
        Ok(self.declarator(Naming::Abstract)?.ty(base))
    }

    /// The type after `operator`, which has neither parentheses nor brackets.
    pub(super) fn conversion_type(&mut self) -> Result<Rc<TypeExpr>> {
        let base = self.nested(Self::typed_specifiers)?.ty;
        let mut declared = Declared::default();
        self.indirections(&mut declared)?;
        Ok(declared.ty(base))
    }

    /// The type after `new`.
    pub(super) fn allocated_type(&mut self) -> Result<Rc<TypeExpr>> {
        let element = self.conversion_type()?;
        let mut declared = Declared::default();
        while self.is(sym::LBRACKET) {
            let bound = self.array_bound()?;
            declared.derivations.insert(0, bound);
        }
        Ok(declared.ty(element))
    }

    pub(super) fn declarator(&mut self, naming: Naming) -> Result<Declared> {
        self.nested(|this| {
            let mut declared = Declared::default();
            this.indirections(&mut declared)?;
            declared.is_pack = naming == Naming::Optional && this.eat(sym::ELLIPSIS);
            let mut inner = Vec::new();
            if this.is(sym::LPAREN) && this.starts_inner_declarator(naming) {
                this.bump();
                let read = this.enclosed(sym::RPAREN, |this| this.declarator(naming))?;
                declared.name = read.name;
                declared.is_pack |= read.is_pack;
                inner = read.derivations;
            } else if naming == Naming::Required || (naming == Naming::Optional && this.peek().is_name()) {
                declared.name = Some(this.name(Context::Type)?);
            }
            let first_suffix = declared.derivations.len();
            loop {
                this.attributes(&mut declared.layout)?;
                let suffix = match this.ahead(0) {
                    sym::LBRACKET => this.array_bound()?,
                    sym::LPAREN if naming != Naming::Required || !inner.is_empty() => {
                        Derivation::Function(this.prototype()?)
                    }
                    sym::LPAREN if declared.derivations.len() == first_suffix => {
                        match this.parameters_or_arguments()? {
                            Some(prototype) => Derivation::Function(prototype),
                            None => break,
                        }
                    }
                    _ => break,
                };
                this.deepen(1)?;
                declared.derivations.insert(first_suffix, suffix);
            }
            declared.derivations.append(&mut inner);
            Ok(declared)
        })
    }

    fn array_bound(&mut self) -> Result<Derivation> {
        self.bump();
        if self.eat(sym::RBRACKET) {
            return Ok(Derivation::Array(None));
        }
        Ok(Derivation::Array(Some(Rc::new(self.enclosed(sym::RBRACKET, Self::expression)?))))
    }

    fn indirections(&mut self, declared: &mut Declared) -> Result<()> {
        loop {
            let derivation = match self.ahead(0) {
                sym::STAR => {
                    self.bump();
                    Derivation::Pointer(self.qualifiers(declared)?)
                }
                sym::AMP | sym::AND => {
                    Derivation::Reference(self.reference_kind().unwrap_or(ReferenceKind::Lvalue))
                }
                _ if self.starts_member_pointer(self.next) => {
                    let class = self.name(Context::Type)?;
                    self.expect(sym::SCOPE)?;
                    self.expect(sym::STAR)?;
                    Derivation::MemberPointer(class, self.qualifiers(declared)?)
                }
                _ => return Ok(()),
            };
            self.deepen(1)?;
            declared.derivations.push(derivation);
        }
    }

    fn qualifiers(&mut self, declared: &mut Declared) -> Result<Qualifiers> {
        let mut qualifiers = Qualifiers::NONE;
        loop {
            self.attributes(&mut declared.layout)?;
            match qualifier(self.ahead(0)) {
                Some(more) => qualifiers = qualifiers.with(more.cv()),
                // After the `*` of a result, these still speak of the function.
                None if matches!(self.ahead(0), sym::INLINE | sym::DEVICE) => {}
                None if self.ahead(0).is_attribute_keyword() => declared.attribute = Some(self.ahead(0)),
                None => return Ok(qualifiers),
            }
            self.bump();
        }
    }

    fn reference_kind(&mut self) -> Option<ReferenceKind> {
        match () {
            _ if self.eat(sym::AMP) => Some(ReferenceKind::Lvalue),
            _ if self.eat(sym::AND) => Some(ReferenceKind::Rvalue),
            _ => None,
        }
    }

    /// Whether `Class::*` starts at `index`.
    fn starts_member_pointer(&self, mut index: u32) -> bool {
        while self.token(index).is_name() {
            index += 1;
            let mut open = 0;
            while open > 0 || self.token(index).symbol == sym::LESS {
                match self.token(index).symbol {
                    sym::LESS => open += 1,
                    sym::GREATER => open -= 1,
                    sym::SEMICOLON | sym::EMPTY | sym::RPAREN | sym::RBRACE => return false,
                    _ => {}
                }
                index = self.source.after(index);
            }
            match (self.token(index).symbol, self.token(index + 1).symbol) {
                (sym::SCOPE, sym::STAR) => return true,
                (sym::SCOPE, _) => index += 1,
                _ => break,
            }
        }
        false
    }

    fn starts_inner_declarator(&self, naming: Naming) -> bool {
        naming == Naming::Required
            || matches!(self.ahead(1), sym::STAR | sym::AMP | sym::AND)
            || self.starts_member_pointer(self.next + 1)
    }

    /// Reads the parentheses after a declared name if they hold parameters, and not the arguments of a constructor.
    fn parameters_or_arguments(&mut self) -> Result<Option<Rc<Prototype>>> {
        let start = self.next;
        let follower = self.token(self.source.after(start)).symbol;
        let is_class_member = self.class.is_some() && !self.is_in_block;
        if is_class_member || (!self.is_in_block && !matches!(follower, sym::SEMICOLON | sym::COMMA)) {
            return self.prototype().map(Some);
        }
        self.bump();
        let mut may_be_parameters =
            self.starts_specifier() || matches!(self.ahead(0), sym::RPAREN | sym::ELLIPSIS | sym::LBRACKET);
        if !may_be_parameters && self.starts_name() {
            let name = self.name(Context::Expression)?;
            may_be_parameters = self.peek().is_name()
                || match self.kind_of(&name) {
                    NameKind::Type => true,
                    NameKind::Unresolved => !self.is_in_block,
                    _ => false,
                };
        }
        self.next = start;
        if !may_be_parameters {
            return Ok(None);
        }
        self.attempt(|this| {
            let prototype = this.prototype()?;
            let mut are_types = true;
            for parameter in &prototype.parameters {
                are_types &= !this.starts_with_value(&parameter.ty);
            }
            Ok(are_types.then_some(prototype))
        })
    }

    /// Whether what has been read as a type has the name of a value where one of a type should be.
    pub(super) fn starts_with_value(&mut self, ty: &TypeExpr) -> bool {
        match ty {
            TypeExpr::Named(name) => matches!(self.kind_of(name), NameKind::Value | NameKind::ValueTemplate),
            TypeExpr::Qualified(inner, _)
            | TypeExpr::Pointer(inner)
            | TypeExpr::Reference(inner, _)
            | TypeExpr::Array { element: inner, .. } => self.starts_with_value(inner),
            TypeExpr::Function { returns, prototype } => {
                self.starts_with_value(returns)
                    || prototype.parameters.iter().any(|it| self.starts_with_value(&it.ty))
            }
            _ => false,
        }
    }

    /// Reads `(parameters)` and what follows them.
    pub(super) fn prototype(&mut self) -> Result<Rc<Prototype>> {
        self.scoped(|this| {
            let mut prototype = this.parameter_list()?;
            prototype.qualifiers = this.qualifiers(&mut Declared::default())?;
            prototype.reference = this.reference_kind();
            this.end_of_prototype(&mut prototype)?;
            Ok(Rc::new(prototype))
        })
    }

    /// The exception specification and the trailing return type.
    pub(super) fn end_of_prototype(&mut self, prototype: &mut Prototype) -> Result<()> {
        if self.eat(sym::NOEXCEPT) {
            prototype.exceptions = match self.eat(sym::LPAREN) {
                true => Exceptions::NeverIf(Rc::new(self.enclosed(sym::RPAREN, Self::expression)?)),
                false => Exceptions::Never,
            };
        } else if self.eat(sym::THROW) && self.is(sym::LPAREN) {
            self.skip();
            prototype.exceptions = Exceptions::Never;
        }
        self.attributes(&mut LayoutAttributes::default())?;
        if self.eat(sym::ARROW) {
            prototype.trailing_return = Some(self.type_id()?);
        }
        Ok(())
    }

    pub(super) fn parameter_list(&mut self) -> Result<Prototype> {
        self.expect(sym::LPAREN)?;
        self.next += u32::from(self.is(sym::VOID) && self.ahead(1) == sym::RPAREN);
        let mut is_variadic = false;
        let parameters = self.separated(sym::RPAREN, |this| {
            is_variadic = this.eat(sym::ELLIPSIS);
            if is_variadic { Ok(None) } else { this.parameter().map(Some) }
        })?;
        Ok(Prototype {
            parameters: parameters.into_iter().flatten().collect(),
            is_variadic,
            ..Prototype::default()
        })
    }

    pub(super) fn parameter(&mut self) -> Result<Parameter> {
        let start = self.next;
        let unnamed = self.invented();
        let read = self.typed_specifiers()?;
        let mut declared = self.declarator(Naming::Optional)?;
        let name = declared.name.as_ref().map_or(unnamed, |name| name.last.word);
        let pattern = Span { start, end: if name.symbol.is_invented() { self.next } else { name.index } };
        let pack = declared.is_pack.then(|| self.expansion_of(pattern));
        self.declare(name, NameKind::Value);
        let default = if self.eat(sym::ASSIGN) { Some(Rc::new(self.initializer_clause()?)) } else { None };
        let attribute =
            read.specifiers.attributes.last().map(|(keyword, _)| keyword.symbol).or(declared.attribute);
        Ok(Parameter { name, ty: declared.ty(read.ty), default, pack, attribute })
    }
}
