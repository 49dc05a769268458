//! Joins the units of a program by their names ([basic.link]).
//!
//! A header's classes are distinct types in each unit that includes it, with the same spelling and layout.

use alloc::{format, string::String, vec::Vec};

use cxx_base::diagnostic::{Kind, say};
use cxx_syntax::tree::Word;
use cxx_vm::FunctionId;

use super::Checker;
use super::entity::{GlobalId, Stored};
use super::failure::Result;

impl Checker {
    fn link_name(&mut self, function: FunctionId) -> Option<String> {
        let ty = self.signature(function).ok()?.ty.clone();
        let parameters = self.spell_types(&ty.parameters);
        // The host sees no address spaces.
        let parameters = parameters.replace(&format!("{} ", self.dialect.keywords.global_memory), "");
        Some(format!(
            "{}{}({parameters}){:?}",
            self.path(self[function].home),
            self.full_function_name(function),
            ty.qualifiers
        ))
    }

    fn is_internal(&self, function: FunctionId) -> bool {
        self[function].owner.is_none()
            && self[function].declarations.iter().any(|it| it.declarator.specifiers.is_static)
    }

    /// The definition, in another unit or at another level of this one, of a function that is only declared.
    pub(super) fn linked_function(&mut self, function: FunctionId) -> Option<FunctionId> {
        if self[function].definition.is_some() || self[function].origin.is_some() {
            return None;
        }
        let name = self.link_name(function)?;
        let others: Vec<FunctionId> = self
            .program
            .definitions
            .get(&self[function].name.symbol)?
            .iter()
            .copied()
            .filter(|it| !self.is_internal(*it))
            .collect();
        let exact = others.iter().copied().find(|other| self.link_name(*other).as_ref() == Some(&name));
        // With `extern "C"`, the name alone counts.
        let is_c = |this: &mut Self, other: FunctionId| {
            let is_marked =
                |it: FunctionId| this[it].declarations.iter().any(|it| it.declarator.specifiers.is_extern);
            let sizes = |this: &mut Self, it| {
                this.signature(it)
                    .ok()
                    .map(|it| it.ty.parameters.iter().map(|ty| this.types.scalar(*ty)).collect::<Vec<_>>())
            };
            is_marked(function) && is_marked(other) && sizes(this, function) == sizes(this, other)
        };
        exact.or_else(|| others.into_iter().find(|other| is_c(self, *other)))
    }

    pub(super) fn linked_global(&mut self, global: GlobalId) -> Result<Stored> {
        let name = self[global].name;
        let path = self.path(self[global].home);
        let is_it = |other: &GlobalId| {
            self[*other].is_defined
                && self[*other].name.symbol == name.symbol
                && self.path(self[*other].home) == path
        };
        let Some(other) = (0..self.globals.len() as u32).map(GlobalId).find(is_it) else {
            let text = self.text(name.symbol);
            return Err(match name.at.is_users() && !self.options.has_foreign_headers {
                true => self.failure(
                    Kind::Compile,
                    name.at,
                    say!(
                        "`{text}` is declared and used, but none of the files defines it.",
                        "`{text}` 已声明并被使用，但没有任何文件定义它。"
                    ),
                ),
                false => self.lacking(name.at, &text),
            });
        };
        let stored = self.storage(other)?;
        let declarator = self[global].written.declarator.clone();
        Ok(Stored { ty: self.type_ahead(&declarator)?.unwrap_or(stored.ty), ..stored })
    }

    /// The name of a variable that several units define, and that is one object all the same.
    pub(super) fn shared_name(&self, global: GlobalId) -> Option<String> {
        let global = &self[global];
        let specifiers = &global.written.declarator.specifiers;
        let is_one = (specifiers.is_inline
            && (!specifiers.is_static || self.scopes.class(global.home).is_some()))
            || self.scopes[global.home].is_templated;
        let is_template =
            self.scopes[global.written.scope].is_templated && !self.scopes[global.home].is_templated;
        (self.scopes.has_several_units()
            && is_one
            && !is_template
            && !specifiers.is_constexpr
            && global.name.at.is_users())
        .then(|| format!("{}{}", self.path(global.home), self.text(global.name.symbol)))
    }

    /// The same for a static variable of the current function.
    pub(super) fn shared_local_name(&mut self, word: Word) -> Option<String> {
        let function = self
            .context
            .function
            .filter(|it| self.scopes.has_several_units() && !self.is_internal(*it) && word.at.is_users())?;
        Some(format!("{} {:?}", self.link_name(function)?, word.at))
    }
}
