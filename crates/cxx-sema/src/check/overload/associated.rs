//! Argument-dependent look-up ([basic.lookup.argdep]).

use alloc::vec::Vec;

use cxx_syntax::tree::Word;

use crate::check::Checker;
use crate::check::convert::Operand;
use crate::check::entity::{Entity, ScopeId};
use crate::check::failure::Result;
use crate::check::lookup::{Binding, Sight, Want, is_same};
use crate::types::{Argument, ClassId, Shape, Type, flattened};

const MOST_ASSOCIATED: usize = 256;

#[derive(Default)]
struct Associated {
    classes: Vec<ClassId>,
    /// Each with a token of the unit that it is searched in.
    namespaces: Vec<(ScopeId, u32)>,
}

impl Checker {
    /// Adds the functions that the operands' types lead to.
    pub(in crate::check) fn add_associated(
        &mut self,
        word: Word,
        operands: &[Operand],
        bindings: &mut Vec<Binding>,
    ) -> Result<()> {
        let types: Vec<Type> = operands
            .iter()
            .filter_map(Operand::as_expr)
            .map(|it| it.ty)
            .filter(|ty| ty.arithmetic().is_none())
            .collect();
        let associated = self.associated(types, word)?;
        let is_late = self.scopes[self.context.scope].is_templated;
        let mut found = Vec::new();
        for (namespace, token) in associated.namespaces {
            let sight = match is_late {
                true if self.scopes.is_librarys(word.index) => Sight::Unit(token),
                true => Sight::Unit(word.index),
                false => Sight::Before(word.index),
            };
            let inline = self.scopes[namespace]
                .directives
                .iter()
                .map(|it| it.0)
                .filter(|it| self.scopes[*it].is_inline);
            for scope in inline.chain([namespace]) {
                found.extend(self.own(scope, word.symbol, sight, Want::Any));
            }
        }
        for class in associated.classes {
            let friends = self[class].hidden_friends.iter().filter(|it| it.0 == word.symbol);
            found.extend(friends.map(|it| Binding::new(it.1.clone(), 0)));
        }
        for binding in found
            .into_iter()
            .filter(|it| self.is_callable(&it.entity) || matches!(it.entity, Entity::Poison(_)))
        {
            if !bindings.iter().any(|known| is_same(&known.entity, &binding.entity)) {
                bindings.push(binding);
            }
        }
        Ok(())
    }

    fn associated(&mut self, mut pending: Vec<Type>, word: Word) -> Result<Associated> {
        let mut associated = Associated::default();
        let direct = pending.clone();
        while let Some(ty) = pending.pop().filter(|_| associated.classes.len() < MOST_ASSOCIATED) {
            self.work += 1;
            let (home, name) = match self.types.shape(ty).clone() {
                Shape::Class(class) if !associated.classes.contains(&class) => {
                    if direct.iter().any(|it| self.types.pointee(*it).unwrap_or(*it).plain() == ty.plain())
                        && self[class].origin.is_some()
                    {
                        self.complete(class, word.at)?;
                    }
                    associated.classes.push(class);
                    associated.classes.extend(self.scopes.class(self[class].home));
                    for base in self[class].bases.clone() {
                        pending.push(self.class_type(base.class));
                    }
                    let arguments =
                        self[class].origin.as_ref().map(|origin| flattened(&origin.1)).unwrap_or_default();
                    pending.extend(
                        arguments
                            .iter()
                            .filter_map(|it| if let Argument::Type(ty) = it { Some(*ty) } else { None }),
                    );
                    (self[class].home, self[class].name)
                }
                Shape::Enum(enumeration) => (self[enumeration].scope, self[enumeration].name),
                Shape::Pointer(inner) | Shape::Reference(inner, _) | Shape::Array(inner, _) => {
                    pending.push(inner);
                    continue;
                }
                _ => continue,
            };
            let mut namespace = self.scopes.namespace_around(home);
            while let Some(parent) =
                self.scopes[namespace].parent.filter(|_| self.scopes[namespace].is_inline)
            {
                namespace = parent;
            }
            let is_known = |it: &(ScopeId, u32)| {
                it.0 == namespace && self.scopes.unit(it.1) == self.scopes.unit(name.index)
            };
            if !associated.namespaces.iter().any(is_known) {
                associated.namespaces.push((namespace, name.index));
            }
        }
        Ok(associated)
    }
}
