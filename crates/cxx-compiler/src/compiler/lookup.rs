//! Finds what a name means where it is written ([basic.lookup]).
//!
//! Bodies are parsed late, when the scopes are finished. So a look-up compares token indices, to leave out what the
//! user declares further down. The library comes first, and a name of the user's hides one of its own.

use alloc::{vec, vec::Vec};

use super::expr::Expr;
use super::functions::DeclarationId;
use super::scopes::{Entity, ScopeId, ScopeKind};
use super::{Compiler, Shape, Type};
use crate::diagnostic::{Result, say};
use crate::syntax::{Symbol, Token, sym};

/// More namespaces than this in one look-up are not searched.
const MAX_USINGS: usize = 64;

/// Which declarations a look-up sees.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sight {
    /// Those before the cursor.
    Earlier,
    /// Also those of other files, which are read as one unit in an order that is only a guess.
    OtherFiles,
    /// Also those further down.
    Later,
    /// Also the members of a base that depends on a template parameter.
    DependentBases,
}

#[derive(Clone, Copy)]
struct Meaning {
    scope: ScopeId,
    entity: Entity,
}

impl Compiler {
    fn sees(&self, token: usize, sight: Sight) -> bool {
        token <= self.context.next
            || match sight {
                Sight::Earlier => false,
                Sight::OtherFiles => self.token(token).at.file != self.peek().at.file,
                Sight::Later | Sight::DependentBases => true,
            }
    }

    fn sees_function(&self, function: DeclarationId, sight: Sight) -> bool {
        let head = &self.declaration_of(function).head;
        !head.name.at.is_users() || self.sees(self.end_of_declarator(head), sight)
    }

    fn own_meaning(&self, scope: ScopeId, name: Symbol, sight: Sight) -> Option<Meaning> {
        let entity = self.own(scope, name)?;
        let is_seen = matches!(entity, Entity::Local(_))
            || self.declared_at.get(&(scope, name)).is_none_or(|token| self.sees(*token, sight));
        is_seen.then_some(Meaning { scope, entity })
    }

    /// `scope` and those whose members count as its own, nearest first.
    fn with_usings(&self, scope: ScopeId) -> Vec<ScopeId> {
        let mut scopes = vec![scope];
        let mut next = 0;
        while let Some(&scope) = scopes.get(next).filter(|_| next < MAX_USINGS) {
            next += 1;
            for used in self.scope(scope).usings.iter().rev().take(MAX_USINGS) {
                if !scopes.contains(used) {
                    scopes.push(*used);
                }
            }
        }
        scopes
    }

    fn members_named(&self, scope: ScopeId, name: Symbol, sight: Sight) -> Vec<Meaning> {
        if self.scope(scope).usings.is_empty() {
            return self.own_meaning(scope, name, sight).into_iter().collect();
        }
        let most = if self.scope(scope).kind == ScopeKind::Namespace { MAX_USINGS } else { 1 };
        let scopes = self.with_usings(scope).into_iter();
        scopes.filter_map(|scope| self.own_meaning(scope, name, sight)).take(most).collect()
    }

    /// The namespaces that the directives of `scope` lead to, directly or not, the latest first.
    fn nominated_by(&self, scope: ScopeId, sight: Sight) -> Vec<ScopeId> {
        let mut nominated = Vec::new();
        let mut holder = Some(scope);
        let mut next = 0;
        while let Some(here) = holder.filter(|_| next < MAX_USINGS) {
            for directive in self.scope(here).directives.iter().rev().take(MAX_USINGS) {
                let namespace = self.scope(directive.namespace).extension.unwrap_or(directive.namespace);
                if self.sees(directive.token, sight) && !nominated.contains(&namespace) {
                    nominated.push(namespace);
                }
            }
            holder = nominated.get(next).copied();
            next += 1;
        }
        nominated
    }

    /// Whether a `using namespace` is in force that leads to `namespace`.
    pub(super) fn uses_namespace(&self, namespace: ScopeId) -> bool {
        let nominated =
            self.enclosing(self.context.scope).flat_map(|it| self.nominated_by(it, Sight::Earlier));
        nominated.flat_map(|it| self.with_usings(it)).any(|it| it == namespace)
    }

    /// [namespace.qual]: directives count only if the namespace itself lacks the name.
    fn qualified(&self, scope: ScopeId, name: Symbol, sight: Sight) -> Vec<Meaning> {
        let found = self.members_named(scope, name, sight);
        if !found.is_empty() {
            return found;
        }
        let nominated = self.nominated_by(scope, sight).into_iter();
        nominated.flat_map(|scope| self.members_named(scope, name, sight)).collect()
    }

    /// The meanings in the nearest scope that has any which `accepts`.
    fn unqualified(&self, name: Symbol, sight: Sight, accepts: impl Fn(&Meaning) -> bool) -> Vec<Meaning> {
        let mut nominated = Vec::new();
        for scope in self.enclosing(self.context.scope) {
            nominated.extend(self.nominated_by(scope, sight));
            let mut found = match self.scope(scope).kind {
                // [temp.dep]/3
                ScopeKind::Class(class)
                    if self.types[class].has_dependent_base && sight != Sight::DependentBases =>
                {
                    self.own_meaning(scope, name, sight).into_iter().collect()
                }
                _ => self.members_named(scope, name, sight),
            };
            // [namespace.udir]/2: the names appear in the nearest namespace around both the directive and them.
            let lies_here =
                |used: &mut ScopeId| scope == ScopeId::GLOBAL || self.enclosing(*used).any(|it| it == scope);
            for used in nominated.extract_if(.., lies_here) {
                found.extend(self.members_named(used, name, sight));
            }
            found.retain(&accepts);
            if found.len() > 1 {
                // The user's come first, and the library's global scope last.
                let (users, mut rest): (Vec<_>, Vec<_>) =
                    found.into_iter().partition(|it| !self.is_in_library_scope(it.scope));
                let globals: Vec<_> = rest.extract_if(.., |it| it.scope == ScopeId::LIBRARY).collect();
                return [users, rest, globals].concat();
            }
            if !found.is_empty() {
                return found;
            }
        }
        Vec::new()
    }

    /// The one meaning of what `search` finds. The functions of several namespaces become one set.
    fn resolve(&mut self, name: Symbol, search: impl Fn(&Self, Sight) -> Vec<Meaning>) -> Option<Entity> {
        self.work += 1;
        let (sight, found) = [Sight::Earlier, Sight::OtherFiles]
            .into_iter()
            .map(|sight| (sight, search(self, sight)))
            .find(|(_, found)| !found.is_empty())?;
        let first = found[0];
        let Entity::Functions(set) = first.entity else {
            return Some(self.ambiguity(name, &found).unwrap_or(first.entity));
        };
        let is_seen = |function: &DeclarationId| self.sees_function(*function, sight);
        let is_ordered = self.scope(first.scope).kind == ScopeKind::Namespace;
        if !is_ordered || (found.len() == 1 && self.overloads[set as usize].iter().all(is_seen)) {
            return Some(first.entity);
        }
        let merged = found.iter().flat_map(|it| self.members_of(Some(it.entity))).filter(is_seen).collect();
        Some(self.overload_set(merged))
    }

    /// The error for a name that two of the user's namespaces supply.
    fn ambiguity(&mut self, name: Symbol, found: &[Meaning]) -> Option<Entity> {
        let at = self.token(self.context.next.saturating_sub(1)).at;
        let is_rival = |it: &Meaning| it.entity != found[0].entity && !self.is_in_library_scope(it.scope);
        if !found.iter().any(is_rival) {
            return None;
        }
        // What another file declares or nominates may not reach this one in the real build.
        let directives = self.scopes.iter().flat_map(|scope| &scope.directives).map(|it| it.token);
        let declarations = found.iter().filter_map(|it| self.declared_at.get(&(it.scope, name)).copied());
        if directives.chain(declarations).any(|token| self.token(token).at.file != at.file) {
            return None;
        }
        let text = self.text(name);
        let message = say!(
            "`{text}` is ambiguous: more than one namespace in use declares it.",
            "`{text}` 有歧义：当前可见的多个命名空间都声明了它。"
        );
        self.refusals.push(*self.error(at, message));
        Some(Entity::Refused(self.refusals.len() as u32 - 1))
    }

    /// Looks `name` up as a member of `scope`.
    pub(super) fn find_in(&mut self, scope: ScopeId, name: Symbol) -> Option<Entity> {
        self.resolve(name, |this, sight| this.qualified(scope, name, sight))
    }

    pub(super) fn find(&mut self, name: Symbol) -> Option<Entity> {
        self.resolve(name, |this, sight| this.unqualified(name, sight, |_| true))
    }

    /// As [`Self::find`], for an operator that is no member ([over.match.oper]/3).
    pub(super) fn find_outside_classes(&mut self, name: Symbol) -> Option<Entity> {
        self.resolve(name, |this, sight| {
            this.unqualified(name, sight, |it| !matches!(this.scope(it.scope).kind, ScopeKind::Class(_)))
        })
    }

    /// The nearest meaning of `name` that `accepts`, and the scope that has it.
    pub(super) fn locate(&self, name: Symbol, accepts: fn(&Entity) -> bool) -> Option<(ScopeId, Entity)> {
        [Sight::Earlier, Sight::OtherFiles]
            .into_iter()
            .find_map(|sight| self.unqualified(name, sight, |it| accepts(&it.entity)).first().copied())
            .map(|it| (it.scope, it.entity))
    }

    pub(super) fn find_such(&self, name: Symbol, accepts: fn(&Entity) -> bool) -> Option<Entity> {
        self.locate(name, accepts).map(|(_, entity)| entity)
    }

    pub(super) fn peek_name(&self, name: Symbol) -> Option<Entity> {
        self.find_such(name, |_| true)
    }

    /// What `name` would mean to a look-up that saw more than C++'s does.
    pub(super) fn find_with(&self, sight: Sight, qualifier: Option<ScopeId>, name: Symbol) -> Option<Entity> {
        let found = match qualifier {
            Some(scope) => self.qualified(scope, name, sight),
            None => self.unqualified(name, sight, |_| true),
        };
        found.first().map(|it| it.entity)
    }

    pub(super) fn is_template_parameter(&self, name: Symbol) -> bool {
        self.locate(name, |_| true).is_some_and(|(scope, _)| self.scope(scope).kind == ScopeKind::Template)
    }

    /// [temp.dep.candidate]: a call whose `arguments` may depend on a template parameter also sees what is declared later.
    pub(super) fn sight_of_call(&self, arguments: core::ops::Range<usize>) -> Sight {
        let is_global = |name| {
            self.locate(name, |_| true)
                .is_some_and(|(scope, _)| self.scope(scope).kind == ScopeKind::Namespace)
        };
        let may_depend =
            |token: &Token| token.symbol == sym::THIS || (token.is_name() && !is_global(token.symbol));
        if self.is_instantiating()
            && (!self.peek().at.is_users() || self.tokens[arguments].iter().any(may_depend))
        {
            Sight::Later
        } else {
            Sight::OtherFiles
        }
    }

    /// Adds the functions of that name in the namespaces of the arguments' types ([basic.lookup.argdep]).
    pub(super) fn associated(
        &mut self,
        name: Symbol,
        arguments: &[Expr],
        mut sight: Sight,
        found: &mut Vec<DeclarationId>,
    ) -> Result<()> {
        let mut types: Vec<Type> = arguments.iter().map(|argument| argument.ty).collect();
        let mut namespaces = Vec::new();
        let mut next = 0;
        while let Some(&ty) = types.get(next).filter(|_| next < MAX_USINGS) {
            next += 1;
            let scope = match *self.types.shape(ty) {
                Shape::Pointer(inner) | Shape::Array(inner, _) | Shape::Reference { to: inner, .. } => {
                    types.push(inner);
                    continue;
                }
                Shape::Class(class) => {
                    if self.types[class].at.is_users() {
                        self.complete_if_possible(class)?;
                    }
                    let class = &self.types[class];
                    let given = class.origin.iter().flat_map(|(_, given)| given.iter());
                    types.extend(given.filter_map(|argument| argument.as_type()).chain(class.base));
                    // A friend is declared by its class.
                    if class.has_friends {
                        sight = Sight::Later;
                    }
                    class.scope
                }
                Shape::Enum(number) => self.types.enums[number as usize].scope,
                _ => continue,
            };
            let namespace = self.namespace_around(scope);
            if !namespaces.contains(&namespace) {
                namespaces.push(namespace);
                namespaces.extend(self.namespaces_joined_to(namespace));
            }
        }
        for namespace in namespaces {
            for function in self.members_of(self.own(namespace, name)) {
                if self.sees_function(function, sight) && !found.contains(&function) {
                    found.push(function);
                }
            }
        }
        Ok(())
    }

    /// The user's inline namespaces in `namespace`, the one that it is inline in, and the user's part of it.
    fn namespaces_joined_to(&self, namespace: ScopeId) -> Vec<ScopeId> {
        let Some(parent) = self.scope(namespace).parent else {
            let inner = self.scope(namespace).usings.iter().copied();
            return inner.filter(|it| !self.is_in_library_scope(*it)).collect();
        };
        let inner = self.scope(namespace).usings.iter().copied().filter(|it| !self.is_in_library_scope(*it));
        let outer = Some(parent).filter(|it| !self.is_in_library_scope(*it));
        let outer = outer.filter(|it| self.scope(*it).usings.contains(&namespace));
        inner.chain(outer).chain(self.scope(namespace).extension).collect()
    }
}
