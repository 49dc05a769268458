//! Names as they are written: qualified, and with template arguments.

use alloc::vec::Vec;

use super::scopes::{Entity, ScopeId};
use super::templates::Argument;
use super::{Compiler, Shape, Type};
use crate::diagnostic::{Result, say};
use crate::syntax::{Symbol, Token, sym};

#[derive(Clone, Debug)]
pub struct Name {
    /// The index of its first token.
    pub start: usize,
    /// Its last part.
    pub token: Token,
    pub entity: Option<Entity>,
    /// The scope that it was qualified with.
    pub qualifier: Option<ScopeId>,
    /// The explicit arguments of a function template.
    pub arguments: Option<Vec<Argument>>,
}

impl Compiler {
    pub(super) fn starts_name(&self) -> bool {
        self.peek().is_name()
            || self.is(sym::SCOPE)
            || (self.is(sym::DECLTYPE) && self.token(self.after(self.context.next + 1)).symbol == sym::SCOPE)
    }

    /// A name with all its qualifiers. Its entity is `None` if its last part, or an unqualified first, is unknown.
    pub(super) fn name(&mut self) -> Result<Name> {
        self.name_before(usize::MAX)
    }

    /// As [`Self::name`], but it stops at a `::` that token `end` follows.
    pub(super) fn name_before(&mut self, end: usize) -> Result<Name> {
        let start = self.context.next;
        let global = if self.peek().at.is_users() { ScopeId::GLOBAL } else { ScopeId::LIBRARY };
        let mut qualifier = self.eat(sym::SCOPE).then_some(global);
        loop {
            let name = self.name_part(qualifier)?;
            if !self.is(sym::SCOPE) || self.context.next + 1 >= end {
                return Ok(Name { start, ..name });
            }
            if matches!(name.entity, Some(Entity::Type(ty)) if self.types.is_dependent(ty)) {
                return self.dependent_rest(name);
            }
            qualifier = Some(self.scope_of(&name)?);
            self.bump();
        }
    }

    /// One part, with its template arguments.
    pub(super) fn name_part(&mut self, qualifier: Option<ScopeId>) -> Result<Name> {
        let start = self.context.next;
        if self.is(sym::DECLTYPE) {
            let token = self.peek();
            let entity = Some(Entity::Type(self.decltype()?));
            return Ok(Name { start, token, entity, qualifier, arguments: None });
        }
        self.eat(sym::TEMPLATE);
        let token = if self.is(sym::OPERATOR) {
            let (symbol, end) = self.operator_name(self.context.next);
            let token = Token { symbol, ..self.peek() };
            if symbol == sym::CONVERSION {
                return Err(self.unsupported(
                    token.at,
                    "Naming a conversion or allocation operator",
                    "按名字使用转换运算符或内存分配运算符",
                ));
            }
            self.context.next = end;
            token
        } else {
            self.expect_name()?
        };
        let mut entity = match qualifier {
            Some(scope) => self.find_in(scope, token.symbol),
            None if self.is(sym::SCOPE) => self.find_such(token.symbol, |entity| {
                matches!(
                    entity,
                    Entity::Namespace(_) | Entity::Type(_) | Entity::Template(_) | Entity::Refused(_)
                )
            }),
            None => self.find(token.symbol),
        };
        self.blame(token.at);
        if let (Some(scope), Some(Entity::Type(_) | Entity::Template(_))) = (qualifier, entity)
            && self.is_substituting()
        {
            self.check_member_access(scope, token)?;
        }
        let mut arguments = None;
        match entity {
            Some(Entity::Refused(number)) => return Err(self.refusals[number as usize].clone().into()),
            _ if !self.is(sym::LESS) => {}
            Some(Entity::Template(template)) => {
                let given = self.template_arguments()?;
                self.blame(token.at);
                entity = Some(self.instantiate(template, given, token.at)?);
            }
            // Inside a class template, its own name is both the class and the template.
            Some(Entity::Type(ty)) => {
                if let Some((template, _)) = self
                    .types
                    .class(ty)
                    .filter(|class| class.name == token.symbol)
                    .and_then(|class| class.origin.clone())
                {
                    let given = self.template_arguments()?;
                    entity = Some(self.instantiate(template, given, token.at)?);
                }
            }
            Some(Entity::Functions(_)) => arguments = Some(self.template_arguments()?),
            // Its arguments may yet lead to it.
            None if qualifier.is_none() && self.is_in_library(token.symbol) => {
                arguments = Some(self.template_arguments()?)
            }
            _ => {}
        }
        Ok(Name { start, token, entity, qualifier, arguments })
    }

    /// In a pattern, skips what a dependent type qualifies.
    fn dependent_rest(&mut self, name: Name) -> Result<Name> {
        while self.eat(sym::SCOPE) {
            let is_template = self.eat(sym::TEMPLATE);
            self.expect_name()?;
            if let Some(end) = self.after_angles(self.context.next).filter(|_| is_template) {
                self.context.next = end;
            }
        }
        Ok(Name { entity: Some(Entity::Type(Type::OPAQUE)), ..name })
    }

    /// The scope that a namespace, class or enum opens.
    pub(super) fn scope_of(&mut self, name: &Name) -> Result<ScopeId> {
        match name.entity {
            None => return Err(self.undeclared(name)),
            Some(Entity::Namespace(scope)) => return Ok(scope),
            Some(Entity::Type(ty)) => match *self.types.shape(ty) {
                Shape::Class(class) => {
                    return self.complete(class, name.token.at).map(|()| self.types[class].scope);
                }
                Shape::Enum(number) => return Ok(self.types.enums[number as usize].scope),
                _ => {}
            },
            _ => {}
        }
        let text = self.text(name.token.symbol);
        Err(self.error(
            name.token.at,
            say!("`{text}` is not a namespace, class or enum.", "`{text}` 不是命名空间、类或枚举。"),
        ))
    }

    /// The operator that the `operator` at `index` names, and the index after it. A conversion's type is left.
    pub(super) fn operator_name(&self, index: usize) -> (Symbol, usize) {
        match self.token(index + 1).symbol {
            sym::LPAREN => (sym::CALL, self.after(index + 1)),
            sym::LBRACKET => (sym::SUBSCRIPT, self.after(index + 1)),
            _ if self.token(index + 1).kind == crate::syntax::TokenKind::Word => (sym::CONVERSION, index + 1),
            _ => {
                let (symbol, len) = crate::operators::infix(self.tokens.get(index + 1..).unwrap_or_default());
                (symbol, (index + 1 + len).min(self.tokens.len() - 1))
            }
        }
    }

    /// A member of one of the library's namespaces, such as `std`.
    pub(super) fn library_member(&self, namespace: &str, name: Symbol) -> Option<Entity> {
        match self.own(ScopeId::LIBRARY, self.symbols.find(namespace)?)? {
            Entity::Namespace(scope) => self.own(scope, name),
            _ => None,
        }
    }

    pub(super) fn std_namespace(&self) -> Option<ScopeId> {
        match self.own(ScopeId::LIBRARY, self.symbols.find("std")?)? {
            Entity::Namespace(scope) => Some(scope),
            _ => None,
        }
    }

    /// Whether `scope` lies in `std`, which is modelled only in part, or is the user's addition to it.
    pub(super) fn is_in_std(&self, scope: ScopeId) -> bool {
        self.std_namespace().is_some_and(|std| {
            self.enclosing(scope).any(|it| it == std) || self.scope(std).extension == Some(scope)
        })
    }

    pub(super) fn is_std_class(&self, ty: Type) -> bool {
        let class = self.types.class(self.types.referent(ty).unwrap_or(ty));
        class.is_some_and(|class| self.is_in_std(class.scope))
    }

    fn is_in_library(&self, name: Symbol) -> bool {
        matches!(self.library_member(self.symbols.dialect.namespace, name), Some(Entity::Functions(_)))
    }
}
