//! Scopes, and the declaration of names in them.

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
    /// The parameters of a template.
    Template,
    /// Also the values of an enum.
    Block,
}

#[derive(Clone, Debug)]
pub struct Scope {
    pub parent: Option<ScopeId>,
    pub kind: ScopeKind,
    /// The scopes whose members count as its own: a class's base, an inline namespace, or a part of the library.
    pub usings: Vec<ScopeId>,
    pub directives: Vec<Directive>,
    /// For a namespace of the library's, the one in which the user adds to it.
    pub extension: Option<ScopeId>,
}

impl Scope {
    pub fn new(parent: Option<ScopeId>, kind: ScopeKind) -> Self {
        Self { parent, kind, usings: Vec::new(), directives: Vec::new(), extension: None }
    }
}

/// A `using namespace` of the user's.
#[derive(Clone, Copy, Debug)]
pub struct Directive {
    pub namespace: ScopeId,
    pub token: usize,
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

impl Compiler {
    pub(super) fn scope(&self, scope: ScopeId) -> &Scope {
        &self.scopes[scope.0 as usize]
    }

    pub(super) fn scope_mut(&mut self, scope: ScopeId) -> &mut Scope {
        &mut self.scopes[scope.0 as usize]
    }

    pub(super) fn new_scope(&mut self, parent: ScopeId, kind: ScopeKind) -> ScopeId {
        self.scopes.push(Scope::new(Some(parent), kind));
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

    pub(super) fn bind_alias(&mut self, scope: ScopeId, name: Symbol, meaning: super::expr::Expr) {
        self.aliases.push(meaning);
        self.bind(scope, name, Entity::Alias(self.aliases.len() as u32 - 1));
    }

    /// Declares a name in the current scope, which must not have it as something else.
    pub(super) fn declare(&mut self, name: Token, entity: Entity) -> Result<()> {
        match self.scope(self.context.scope).kind {
            ScopeKind::Namespace => {
                self.note_declaration(self.context.scope, name, self.declaration_start.min(self.context.next))
            }
            // Only a local class reads a block late, and it cannot use the block's variables.
            _ if matches!(entity, Entity::Global(_)) => {
                self.note_declaration(self.context.scope, name, self.context.next)
            }
            _ => {}
        }
        self.note_member(name);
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

    /// Notes the token from which a name can be seen, unless it is a member of a class ([basic.scope.pdecl]).
    pub(super) fn note_declaration(&mut self, scope: ScopeId, name: Token, token: usize) {
        if name.at.is_users() && !matches!(self.scope(scope).kind, ScopeKind::Class(_)) {
            let first = self.declared_at.entry((scope, name.symbol)).or_insert(token);
            *first = token.min(*first);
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

    pub(super) fn is_in_library_scope(&self, scope: ScopeId) -> bool {
        self.enclosing(scope).last() == Some(ScopeId::LIBRARY)
    }

    /// Whether the cursor is in a template, where a type may depend on a parameter.
    pub(super) fn is_instantiating(&self) -> bool {
        self.enclosing(self.context.scope).any(|scope| self.scope(scope).kind == ScopeKind::Template)
    }
}
