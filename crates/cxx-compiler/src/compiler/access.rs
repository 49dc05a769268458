//! Who may name a member of one of the user's classes ([class.access]).
//!
//! It matters to a valid program too, since a private member makes a substitution fail. Friends, private bases and
//! constructors are not followed: a class with a friend is open to all.

use super::Compiler;
use super::scopes::{ScopeId, ScopeKind};
use super::types::ClassId;
use crate::diagnostic::{Result, say};
use crate::syntax::{Symbol, Token, sym};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Access {
    #[default]
    Public,
    Protected,
    Private,
}

impl Access {
    pub fn spelled(keyword: Symbol) -> Self {
        match keyword {
            sym::PRIVATE => Self::Private,
            sym::PROTECTED => Self::Protected,
            _ => Self::Public,
        }
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Member {
    pub access: Access,
    pub is_mutable: bool,
    /// Its type names a parameter of the class's template.
    pub is_dependent: bool,
}

impl Compiler {
    /// The access of a member that is declared at the cursor.
    pub(super) fn current_access(&self) -> Access {
        self.current_class().map_or(Access::Public, |class| self.types[class].access)
    }

    pub(super) fn note_member(&mut self, name: Token) {
        if name.at.is_users() && self.current_class().is_some() {
            let member = Member { access: self.current_access(), ..Member::default() };
            self.members.insert((self.context.scope, name.symbol), member);
        }
    }

    pub(super) fn member_of(&self, class: ClassId, name: Symbol) -> Member {
        self.members.get(&(self.types[class].scope, name)).copied().unwrap_or_default()
    }

    /// Checks a member that is no function, and was looked up in `scope`.
    pub(super) fn check_member_access(&self, scope: ScopeId, name: Token) -> Result<()> {
        let ScopeKind::Class(class) = self.scope(scope).kind else { return Ok(()) };
        let owner = self.lineage(class).find(|it| self.own(self.types[*it].scope, name.symbol).is_some());
        owner
            .map_or(Ok(()), |owner| self.check_access(owner, self.member_of(owner, name.symbol).access, name))
    }

    pub(super) fn check_access(&self, owner: ClassId, access: Access, name: Token) -> Result<()> {
        if access == Access::Public || !name.at.is_users() {
            return Ok(());
        }
        let is_heir =
            |class: ClassId| access == Access::Protected && self.lineage(class).any(|it| it == owner);
        let is_inside = self.enclosing(self.context.scope).any(
            |scope| matches!(self.scope(scope).kind, ScopeKind::Class(class) if class == owner || is_heir(class)),
        );
        let mut classes = (0..self.types.classes.len() as u32).map(ClassId);
        let text = self.text(name.symbol);
        if is_inside {
            return Ok(());
        }
        if classes.any(|class| self.types[class].has_friends && (class == owner || is_heir(class))) {
            return match self.is_substituting() {
                true => Err(self.unsupported(
                    name.at,
                    "Testing for a member that is not public, in a class with friends,",
                    "检测带友元的类的非公有成员",
                )),
                false => Ok(()),
            };
        }
        let class = self.text(self.types[owner].name);
        Err(self.error(
            name.at,
            say!("`{text}` is not a public member of `{class}`.", "`{text}` 不是 `{class}` 的公有成员。"),
        ))
    }

    /// `class` and its bases.
    pub(super) fn lineage(&self, class: ClassId) -> impl Iterator<Item = ClassId> {
        core::iter::successors(Some(class), |class| self.types.class_id(self.types[*class].base?))
    }
}
