//! Scopes, and what names mean in them.

use alloc::{vec, vec::Vec};

use super::functions::DeclarationId;
use super::templates::TemplateId;
use super::types::ClassId;
use super::{Compiler, Type};
use crate::diagnostic::{Result, say};
use crate::syntax::{Symbol, Token};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ScopeId(pub u32);

impl ScopeId {
    /// The library's global scope. The user's uses it, so a user's name hides the library's and never clashes.
    pub const LIBRARY: Self = Self(0);
    pub const GLOBAL: Self = Self(1);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ScopeKind {
    Namespace,
    Class(ClassId),
    /// Also the parameters of a template, and the values of an enum.
    Block,
}

#[derive(Clone, Debug)]
pub struct Scope {
    pub parent: Option<ScopeId>,
    pub kind: ScopeKind,
    /// The namespaces of its using-directives, or a class's base.
    pub usings: Vec<ScopeId>,
}

/// What a name means. The numbers index the compiler's lists.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Entity {
    Namespace(ScopeId),
    Type(Type),
    Template(TemplateId),
    Functions(u32),
    Local(u32),
    Global(u32),
    Field(ClassId, Symbol),
    /// An enumerator or a template argument. One of a class type is its address.
    Constant(Type, u64),
    /// An expression that may be repeated.
    Alias(u32),
    /// In a pattern, a template parameter that is no type.
    Placeholder(u32),
    Refused(u32),
}

/// More namespaces than this in one look-up are not searched.
const MAX_USINGS: usize = 64;

impl Compiler {
    pub(super) fn scope(&self, scope: ScopeId) -> &Scope {
        &self.scopes[scope.0 as usize]
    }

    pub(super) fn scope_mut(&mut self, scope: ScopeId) -> &mut Scope {
        &mut self.scopes[scope.0 as usize]
    }

    pub(super) fn new_scope(&mut self, parent: ScopeId, kind: ScopeKind) -> ScopeId {
        self.scopes.push(Scope { parent: Some(parent), kind, usings: Vec::new() });
        ScopeId(self.scopes.len() as u32 - 1)
    }

    /// `scope` and those around it.
    pub(super) fn enclosing(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        core::iter::successors(Some(scope), |scope| self.scope(*scope).parent)
    }

    pub(super) fn current_class(&self) -> Option<ClassId> {
        if let ScopeKind::Class(class) = self.scope(self.context.scope).kind { Some(class) } else { None }
    }

    pub(super) fn own(&self, scope: ScopeId, name: Symbol) -> Option<Entity> {
        self.entities.get(&(scope, name)).copied()
    }

    pub(super) fn bind(&mut self, scope: ScopeId, name: Symbol, entity: Entity) {
        self.entities.insert((scope, name), entity);
    }

    /// Declares a name in the current scope, which must not have it as something else.
    pub(super) fn declare(&mut self, name: Token, entity: Entity) -> Result<()> {
        match (self.entities.insert((self.context.scope, name.symbol), entity), entity) {
            (None | Some(Entity::Refused(_)), _) => Ok(()),
            (Some(old), _) if old == entity => Ok(()),
            // A variable may hide a type of its own scope, as C's `stat` does.
            (Some(Entity::Type(_)), Entity::Local(_) | Entity::Global(_) | Entity::Field(..)) => Ok(()),
            _ => {
                let text = self.text(name.symbol);
                Err(self.error(
                    name.at,
                    say!("`{text}` is already declared in this scope.", "`{text}` 在此作用域中已经声明过。"),
                ))
            }
        }
    }

    pub(super) fn add_overload(&mut self, scope: ScopeId, name: Symbol, declaration: DeclarationId) {
        match self.own(scope, name) {
            Some(Entity::Functions(set)) => self.overloads[set as usize].push(declaration),
            _ => {
                let set = self.overload_set(vec![declaration]);
                self.bind(scope, name, set);
            }
        }
    }

    pub(super) fn overload_set(&mut self, declarations: Vec<DeclarationId>) -> Entity {
        self.overloads.push(declarations);
        Entity::Functions(self.overloads.len() as u32 - 1)
    }

    pub(super) fn members_of(&self, entity: Option<Entity>) -> Vec<DeclarationId> {
        match entity {
            Some(Entity::Functions(set)) => self.overloads[set as usize].clone(),
            _ => Vec::new(),
        }
    }

    /// The meanings of `name` in `scope` and in the scopes that it uses, nearest first.
    fn meanings(&self, scope: ScopeId, name: Symbol) -> Vec<Entity> {
        let (own, this) = (self.own(scope, name), self.scope(scope));
        if this.usings.is_empty()
            || own
                .is_some_and(|own| !matches!(own, Entity::Functions(_)) || this.kind != ScopeKind::Namespace)
        {
            return own.into_iter().collect();
        }
        let (mut searched, mut found, mut next) = (vec![scope], Vec::new(), 0);
        while let Some(&scope) = searched.get(next).filter(|_| next < MAX_USINGS) {
            next += 1;
            found.extend(self.own(scope, name));
            // The latest directive first, so that a user's namespace comes before the library.
            for used in self.scope(scope).usings.iter().rev().take(MAX_USINGS) {
                if !searched.contains(used) {
                    searched.push(*used);
                }
            }
        }
        found
    }

    /// Looks `name` up as a member of `scope`. The functions of several namespaces become one set.
    pub(super) fn find_in(&mut self, scope: ScopeId, name: Symbol) -> Option<Entity> {
        self.work += 1;
        match *self.meanings(scope, name) {
            [] => None,
            ref all @ [Entity::Functions(_), _, ..]
                if !matches!(self.scope(scope).kind, ScopeKind::Class(_)) =>
            {
                let merged = all.iter().flat_map(|entity| self.members_of(Some(*entity))).collect();
                Some(self.overload_set(merged))
            }
            [first, ..] => Some(first),
        }
    }

    pub(super) fn find(&mut self, name: Symbol) -> Option<Entity> {
        let mut scope = Some(self.context.scope);
        while let Some(here) = scope {
            if let Some(found) = self.find_in(here, name) {
                return Some(found);
            }
            scope = self.scope(here).parent;
        }
        None
    }

    /// The nearest meaning of `name` that `accepts`.
    pub(super) fn find_such(&self, name: Symbol, accepts: fn(&Entity) -> bool) -> Option<Entity> {
        self.enclosing(self.context.scope)
            .find_map(|scope| self.meanings(scope, name).into_iter().find(accepts))
    }

    pub(super) fn peek_name(&self, name: Symbol) -> Option<Entity> {
        self.find_such(name, |_| true)
    }
}
