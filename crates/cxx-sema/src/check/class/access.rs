//! Who may use a `private` or `protected` member ([class.access]).

use cxx_base::Position;
use cxx_base::diagnostic::say;
use cxx_syntax::tree::{Access, Word};

use crate::check::Checker;
use crate::check::entity::Friend;
use crate::check::failure::Result;
use crate::types::ClassId;

impl Checker {
    pub(in crate::check) fn check_access(&self, class: ClassId, access: Access, word: Word) -> Result<()> {
        if access == Access::Public || self.may_access(class, access) {
            return Ok(());
        }
        let name = self.callable_name(word.symbol, Some(class));
        let owner = self.spell_class(class);
        let level = if access == Access::Private { "private" } else { "protected" };
        Err(self.invalid(
            word.at,
            say!("`{name}` is {level} in `{owner}`.", "`{name}` 在 `{owner}` 中是 {level} 的。"),
        ))
    }

    /// A member of a base is no more accessible than the base is ([class.access.base]).
    pub(in crate::check) fn check_inheritance(
        &self,
        mut derived: ClassId,
        base: ClassId,
        word: Word,
    ) -> Result<()> {
        if derived == base || self.may_access(base, Access::Private) {
            return Ok(());
        }
        for step in self.path_to_base(derived, base).unwrap_or_default() {
            self.check_access(derived, step.access, word)?;
            derived = step.class;
        }
        Ok(())
    }

    /// A conversion to a base needs access to each step of the way ([conv.ptr]/3).
    pub(in crate::check) fn check_base_access(
        &self,
        mut derived: ClassId,
        base: ClassId,
        at: Position,
    ) -> Result<()> {
        if derived == base {
            return Ok(());
        }
        for step in self.path_to_base(derived, base).unwrap_or_default() {
            if step.access != Access::Public && !self.may_access(derived, step.access) {
                let inner = self.spell_class(step.class);
                let outer = self.spell_class(derived);
                let level = if step.access == Access::Private { "private" } else { "protected" };
                let message = say!(
                    "`{inner}` is a {level} base of `{outer}`.",
                    "`{inner}` 是 `{outer}` 的 {level} 基类。"
                );
                return Err(self
                    .invalid(at, message)
                    .hint(say!("Derive from it with `public`.", "请使用 `public` 继承。")));
            }
            derived = step.class;
        }
        Ok(())
    }

    /// A derived class reaches a protected member only in objects of its own kind ([class.protected]).
    pub(in crate::check) fn check_protected_object(
        &self,
        object: ClassId,
        class: ClassId,
        word: Word,
    ) -> Result<()> {
        let is_own_kind = |it: ClassId| {
            (it == object || self.has_base(object, it)) && (it == class || self.has_base(it, class))
        };
        let mut kinds = (0..self.classes.len() as u32).map(ClassId);
        if self.scopes.classes_around(self.context.scope).any(is_own_kind)
            || kinds.any(|it| {
                !self[it].friends.is_empty() && is_own_kind(it) && self.may_access(it, Access::Private)
            })
        {
            return Ok(());
        }
        let name = self.callable_name(word.symbol, Some(class));
        let owner = self.spell_class(class);
        let message = say!(
            "`{name}` is protected in `{owner}`: a derived class can use it only in objects of its own type.",
            "`{name}` 在 `{owner}` 中是 protected 的：派生类只能通过自身类型的对象使用它。"
        );
        Err(self.invalid(word.at, message))
    }

    pub(in crate::check) fn may_access(&self, class: ClassId, access: Access) -> bool {
        let around = || self.scopes.classes_around(self.context.scope);
        let functions =
            || self.context.function.into_iter().chain(self.bodies.iter().filter_map(|body| body.function));
        let is_here = |friend: &Friend| match *friend {
            Friend::Class(friend) => around().any(|it| it == friend),
            Friend::Named(name) => {
                around().any(|it| self[it].name.symbol == name)
                    || functions().any(|it| self[it].name.symbol == name)
            }
        };
        let is_derived = |it: ClassId| access == Access::Protected && self.path_to_base(it, class).is_some();
        around().any(|it| it == class || is_derived(it))
            || self[class].friends.iter().any(is_here)
            || (access == Access::Protected
                && (0..self.classes.len() as u32)
                    .map(ClassId)
                    .any(|it| self[it].friends.iter().any(is_here) && is_derived(it)))
    }
}
