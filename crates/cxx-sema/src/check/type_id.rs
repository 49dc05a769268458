//! From a type as it is written to the type that it is ([dcl.type], [dcl.meaning]).

use alloc::{rc::Rc, vec::Vec};
use core::hash::{Hash, Hasher};

use cxx_base::Position;
use cxx_base::diagnostic::say;
use cxx_base::limits::MAX_NESTING;
use cxx_syntax::tree::{self, ClassKey, ExprKind, Name, Prototype, Span, TypeExpr, Word};

use super::Checker;
use super::entity::{Entity, Lazy, Pack, Signature};
use super::failure::{Failure, Result};
use super::lookup::{Binding, ScopeKind, Want};
use crate::typed::Category;
use crate::types::{Argument, FunctionType, ReferenceKind, Shape, Type};

/// A parameter of a function, or those that one pack has become.
pub struct Parameters {
    pub name: Word,
    /// Adjusted, but still with their own qualifiers.
    pub types: Vec<Type>,
    pub is_pack: bool,
    pub is_dependent: bool,
}

/// FNV-1a, which gives the same on every computer.
pub struct Fingerprint(u64);

impl Default for Fingerprint {
    fn default() -> Self {
        Self(0xcbf2_9ce4_8422_2325)
    }
}

impl Hasher for Fingerprint {
    fn finish(&self) -> u64 {
        self.0
    }

    fn write(&mut self, bytes: &[u8]) {
        self.0 =
            bytes.iter().fold(self.0, |hash, byte| (hash ^ u64::from(*byte)).wrapping_mul(0x100_0000_01b3));
    }
}

impl Checker {
    /// A type that must not be a pattern.
    pub(super) fn concrete_type(&mut self, written: &TypeExpr) -> Result<Type> {
        let ty = self.type_id(written)?;
        if self.types.is_dependent(ty) { Err(Failure::Dependent) } else { Ok(ty) }
    }

    /// The type, which is a pattern if it has `auto` or a placeholder in it.
    pub(super) fn type_id(&mut self, written: &TypeExpr) -> Result<Type> {
        let ty = self.nested(|this| match written {
            TypeExpr::Void => Ok(Type::VOID),
            TypeExpr::Arithmetic(arithmetic) => Ok(Type::of(*arithmetic)),
            TypeExpr::Opaque(word) => Ok(this.opaque_type(*word)),
            TypeExpr::Auto => Ok(Type::AUTO),
            TypeExpr::DecltypeAuto => Ok(Type::DECLTYPE_AUTO),
            TypeExpr::Named(name) => {
                let ty = this.named_type(name);
                this.or_opaque(ty, name.span)
            }
            TypeExpr::Elaborated(name) => this.elaborated_type(name),
            TypeExpr::Decltype(expr) => {
                let ty = this.decltype(expr);
                this.or_opaque(ty, expr.span)
            }
            TypeExpr::Qualified(inner, qualifiers) => {
                this.type_id(inner).map(|ty| this.types.qualified(ty, *qualifiers))
            }
            _ => this.compound_type(written),
        })?;
        if self.types.depth(ty) > MAX_NESTING { Err(self.over_budget()) } else { Ok(ty) }
    }

    fn compound_type(&mut self, written: &TypeExpr) -> Result<Type> {
        match written {
            TypeExpr::Pointer(to) => {
                let to = self.type_id(to)?;
                if self.types.is_reference(to) {
                    Err(self.impossible_type(to, "*"))
                } else {
                    Ok(self.types.pointer(to))
                }
            }
            TypeExpr::Reference(to, kind) => {
                let to = self.type_id(to)?;
                if to.is_void() {
                    Err(self.impossible_type(to, "&"))
                } else {
                    Ok(self.types.reference(to, *kind))
                }
            }
            TypeExpr::MemberPointer { class, member } => {
                let class = self.named_type(class)?.plain();
                let member = self.type_id(member)?;
                if self.types.class(class).is_none() && !self.types.is_dependent(class) {
                    return Err(self.impossible_type(class, "::*"));
                }
                Ok(self.types.intern(Shape::MemberPointer { class, member }))
            }
            TypeExpr::Array { element, len } => self.array_type(element, len.as_deref()),
            TypeExpr::Function { returns, prototype } => {
                let signature = self.signature_of(Some(returns), prototype)?;
                let is_noexcept = self.promises_no_throw(prototype)?;
                Ok(self.types.intern(Shape::Function(Rc::new(FunctionType {
                    is_noexcept,
                    ..(*signature.ty).clone()
                }))))
            }
            _ => self.type_id(written),
        }
    }

    #[cold]
    fn impossible_type(&self, inner: Type, suffix: &str) -> Failure {
        let inner = self.spell(inner);
        self.invalid(
            self.context.blame,
            say!("There is no such type as `{inner}{suffix}`.", "不存在 `{inner}{suffix}` 这样的类型。"),
        )
    }

    fn array_type(&mut self, element: &TypeExpr, len: Option<&tree::Expr>) -> Result<Type> {
        let element = self.type_id(element)?;
        if element.is_void() || matches!(self.types.shape(element), Shape::Reference(..) | Shape::Function(_))
        {
            return Err(self.impossible_type(element, "[]"));
        }
        let Some(len) = len else { return Ok(self.types.array(element, None)) };
        if let Some(pattern) = self.dependent_value(len)? {
            return Ok(self
                .types
                .intern(Shape::DependentArray(element.plain(), pattern))
                .with(element.qualifiers));
        }
        let count = self.constant_integer(len)?;
        if count < 0 || (count == 0 && self.context.is_substituting) {
            return Err(self.invalid(
                len.at,
                say!("An array cannot have {count} elements.", "数组的长度不能是 {count}。"),
            ));
        }
        Ok(self.types.array(element, Some(count as u64)))
    }

    /// The pattern that a value is, if it mentions a placeholder.
    pub(super) fn dependent_value(&mut self, expr: &tree::Expr) -> Result<Option<Argument>> {
        if !self.scopes[self.context.scope].is_templated || !self.mentions_placeholder(expr.span) {
            return Ok(None);
        }
        if let ExprKind::Name(name) = &expr.kind
            && name.identifier().is_some()
            && let Some(Entity::Dependent(placeholder)) = self.resolve(name, Want::Any)?.found.first()
        {
            return Ok(Some(placeholder.clone()));
        }
        Ok(Some(Argument::Opaque(self.fingerprint(expr.span))))
    }

    /// The pattern that a name is bound to, if it is one.
    fn placeholder_named(&mut self, word: Word) -> Option<Argument> {
        let mut entity = self.find(word, Want::Any).ok()?.first()?.clone();
        if let Entity::Pack(pack) | Entity::Element(pack, _) = &entity {
            entity = pack.elements.iter().find(|it| self.pattern_of(it).is_some())?.clone();
        }
        self.pattern_of(&entity)
    }

    fn pattern_of(&self, entity: &Entity) -> Option<Argument> {
        match entity {
            Entity::Type(ty) | Entity::Parameter(ty) if self.types.is_dependent(*ty) => {
                Some(Argument::Type(*ty))
            }
            Entity::Dependent(argument) => Some(argument.clone()),
            _ => None,
        }
    }

    pub(super) fn mentions_placeholder(&mut self, span: Span) -> bool {
        self.patterns_underway > 0
            && self.unqualified_words(span).into_iter().any(|word| self.placeholder_named(word).is_some())
    }

    /// Equal for two phrases that differ only in the names of their template parameters ([temp.over.link]/5).
    pub(super) fn fingerprint(&mut self, span: Span) -> u64 {
        let mut hasher = Fingerprint::default();
        let words = self.unqualified_words(span);
        for index in span.start..span.end {
            match words.iter().find(|word| word.index == index).and_then(|word| self.placeholder_named(*word))
            {
                Some(placeholder) => placeholder.hash(&mut hasher),
                None => self.source.token(index).symbol.hash(&mut hasher),
            }
        }
        hasher.finish()
    }

    fn or_opaque(&mut self, ty: Result<Type>, span: Span) -> Result<Type> {
        match ty {
            Err(Failure::Dependent) => {
                let fingerprint = self.fingerprint(span);
                Ok(self.types.intern(Shape::Opaque(fingerprint)))
            }
            ty => ty,
        }
    }

    pub(super) fn named_type(&mut self, name: &Name) -> Result<Type> {
        self.blame(name.last.word.at);
        let resolved = self.resolve(name, Want::Any)?;
        let ty = self.type_of_found(&resolved.found, &name.last)?;
        self.check_typename(name, &resolved).map(|()| ty)
    }

    /// `struct S` names a class that is known, or else declares one in the nearest namespace ([basic.scope.pdecl]/7).
    fn elaborated_type(&mut self, name: &Name) -> Result<Type> {
        let word = name.last.word;
        if name.identifier().is_none() || !self.find(word, Want::Type)?.is_empty() {
            let found = self.resolve(name, Want::Type)?.found;
            return self.type_of_found(&found, &name.last);
        }
        let namespace = self.scopes.namespace_around(self.context.scope);
        let class = self.new_class(word, ClassKey::Struct, namespace);
        // A header that we lack may define it.
        if let failure @ Failure::Unknown(_) = self.undeclared(word, None) {
            self[class].completion = Lazy::Done(Err(failure));
        }
        let ty = self.class_type(class);
        self.scopes.bind(namespace, word.symbol, Binding::new(Entity::Type(ty), word.index));
        Ok(ty)
    }

    /// [dcl.type.simple]/4.
    pub(super) fn decltype(&mut self, expr: &tree::Expr) -> Result<Type> {
        if self.mentions_placeholder(expr.span) {
            return Err(Failure::Dependent);
        }
        self.unevaluated(|this| {
            if let Some(declared) = this.declared_type(expr)? {
                return Ok(declared);
            }
            let value = this.expr(expr)?;
            Ok(this.type_with_category(value.ty, value.category))
        })
    }

    pub(super) fn type_with_category(&mut self, ty: Type, category: Category) -> Type {
        match category {
            Category::Lvalue => self.types.reference(ty, ReferenceKind::Lvalue),
            Category::Xvalue => self.types.reference(ty, ReferenceKind::Rvalue),
            Category::Prvalue => ty,
        }
    }

    /// The type that a variable or a member was declared with, if `expr` is only its name.
    fn declared_type(&mut self, expr: &tree::Expr) -> Result<Option<Type>> {
        let found = match &expr.kind {
            ExprKind::Name(name) => {
                let found = self.look_up(name, Want::Any)?.found;
                if let (Some(class), [binding]) = (found.class, &found.bindings[..]) {
                    self.check_access(class, binding.access, name.last.word)?;
                }
                found
            }
            ExprKind::Member { object, operator, name } => {
                let object = self.accessed_object(object, *operator)?;
                self.member_named(&object, name)?
            }
            _ => return Ok(None),
        };
        let entity = match found.first() {
            Some(Entity::Element(pack, index)) => Some(&pack.elements[*index]),
            entity => entity,
        };
        self.dependent_uses += u32::from(found.bindings.iter().any(|binding| binding.is_dependent));
        Ok(match entity {
            Some(Entity::Variable(variable)) => Some(self[*variable].ty),
            Some(Entity::Global(global)) => Some(self.storage_if_needed(*global)?.ty),
            Some(Entity::Field(class, index)) => Some(self[*class].fields[*index].ty),
            Some(Entity::Alias(alias)) => Some(alias.declared),
            Some(Entity::Parameter(ty) | Entity::Constant(ty, _)) => Some(*ty),
            Some(Entity::Function(function)) if found.bindings.len() == 1 => {
                Some(self.function_type(*function, expr.at)?)
            }
            _ => None,
        })
    }

    /// The type of a function. Without `returns`, its result is left as `void`.
    pub(super) fn signature_of(
        &mut self,
        returns: Option<&TypeExpr>,
        prototype: &Prototype,
    ) -> Result<Signature> {
        let scope = self.scopes.open(ScopeKind::Block, self.context.scope);
        self.within(super::Context { scope, ..self.context }, |this| {
            let mut parameters = Vec::new();
            let mut sources = Vec::new();
            for (index, parameter) in prototype.parameters.iter().enumerate() {
                let read = this.parameters(parameter)?;
                parameters.extend(read.types.iter().map(|ty| ty.plain()));
                sources.extend(read.types.iter().map(|_| index));
                let entities = read.types.iter().map(|ty| match *this.types.shape(*ty) {
                    Shape::Expansion(pattern) => Entity::Parameter(pattern),
                    _ => Entity::Parameter(*ty),
                });
                this.bind_parameters(&read, entities.collect());
            }
            let returns = returns.map_or(Ok(Type::VOID), |returns| this.type_id(returns))?;
            if matches!(this.types.shape(returns), Shape::Array(..) | Shape::Function(_)) {
                return Err(this.impossible_type(returns, "()"));
            }
            let Prototype { is_variadic, qualifiers, reference, .. } = *prototype;
            Ok(Signature {
                ty: Rc::new(FunctionType {
                    returns,
                    parameters,
                    is_variadic,
                    qualifiers,
                    reference,
                    is_noexcept: false,
                }),
                sources,
            })
        })
    }

    pub(super) fn parameters(&mut self, parameter: &tree::Parameter) -> Result<Parameters> {
        let one = |this: &mut Self| {
            let ty = this.type_id(&parameter.ty)?;
            if ty.is_void() {
                return Err(this.invalid(
                    parameter.name.at,
                    say!("A parameter cannot be `void`.", "形参的类型不能是 `void`。"),
                ));
            }
            let is_adjusted = matches!(
                this.types.shape(ty),
                Shape::Array(..) | Shape::DependentArray(..) | Shape::Function(_)
            );
            Ok(if is_adjusted { this.types.decayed(ty) } else { ty })
        };
        let (types, is_dependent) = self.watching(|this| match &parameter.pack {
            None => Ok(Vec::from([one(this)?])),
            Some(mentions) => {
                let mut expanded = this.expand(mentions, parameter.name.at, one)?;
                if let Some(last) = expanded.items.last_mut().filter(|_| expanded.is_open) {
                    *last = this.types.intern(Shape::Expansion(last.plain()));
                }
                Ok(expanded.items)
            }
        })?;
        Ok(Parameters { name: parameter.name, types, is_pack: parameter.pack.is_some(), is_dependent })
    }

    pub(super) fn bind_parameters(&mut self, parameters: &Parameters, mut entities: Vec<Entity>) {
        let is_open =
            parameters.types.last().is_some_and(|ty| matches!(self.types.shape(*ty), Shape::Expansion(_)));
        let entity = if parameters.is_pack {
            Entity::Pack(Rc::new(Pack { elements: entities, is_open }))
        } else {
            entities.remove(0)
        };
        let binding = Binding { is_dependent: parameters.is_dependent, ..Binding::new(entity, 0) };
        self.scopes.bind(self.context.scope, parameters.name.symbol, binding);
    }

    /// Makes sure that objects of the type can be made.
    pub(super) fn require_complete(&mut self, ty: Type, at: Position) -> Result<()> {
        if self.is_complete(ty, at)? {
            return match self.types.class(ty).map(|class| &self[class]) {
                Some(class) if class.bound.as_ref().is_some_and(|bound| bound.is_empty()) => {
                    self.check_specialized_in_time(class.name, at)
                }
                _ => Ok(()),
            };
        }
        let is_librarys = self
            .types
            .class(self.types.innermost(ty))
            .is_some_and(|class| !self[class].name.at.is_users() && !self.is_in_std(self[class].home));
        let ty = self.spell(ty);
        match is_librarys {
            true => Err(self.lacking(at, &ty)),
            false => Err(self.invalid(
                at,
                say!(
                    "`{ty}` is incomplete here: its size and members are not known.",
                    "`{ty}` 在此处是不完整类型，其大小和成员未知。"
                ),
            )),
        }
    }

    /// Instantiates a class if that is what it takes.
    pub(super) fn is_complete(&mut self, ty: Type, at: Position) -> Result<bool> {
        match *self.types.shape(ty) {
            Shape::Class(class) => self.complete(class, at),
            Shape::Array(element, Some(_)) => self.is_complete(element, at),
            _ if self.types.is_dependent(ty) => Err(Failure::Dependent),
            _ => Ok(self.types.scalar(ty).is_some()),
        }
    }
}
