//! Pack expansions ([temp.variadic]).

use alloc::{rc::Rc, vec::Vec};

use cxx_base::Position;
use cxx_base::diagnostic::say;
use cxx_syntax::tree::Word;

use crate::check::entity::{Entity, Pack};
use crate::check::failure::Result;
use crate::check::lookup::{Binding, ScopeKind, Want};
use crate::check::{Checker, Context};

pub struct Expanded<T> {
    pub items: Vec<T>,
    /// In a pattern, the last item stands for any number of them.
    pub is_open: bool,
}

impl Checker {
    pub(in crate::check) fn pack_named(&mut self, word: Word) -> Option<Rc<Pack>> {
        match self.find(word, Want::Any).ok()?.first()? {
            Entity::Pack(pack) | Entity::Element(pack, _) => Some(pack.clone()),
            _ => None,
        }
    }

    /// Checks a pattern once for each element of the packs that it mentions.
    pub(in crate::check) fn expand<T>(
        &mut self,
        mentions: &[Word],
        at: Position,
        mut check: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Expanded<T>> {
        let packs: Vec<(Word, Rc<Pack>)> =
            mentions.iter().filter_map(|word| Some((*word, self.pack_named(*word)?))).collect();
        let Some((_, first)) = packs.first() else {
            check(self)?;
            return Err(self
                .invalid(at, say!("This `...` has no pack to expand.", "这个 `...` 没有可展开的参数包。")));
        };
        let len = first.elements.len();
        let is_open = packs.iter().any(|(_, pack)| pack.is_open);
        if packs.iter().any(|(_, pack)| pack.elements.len() != len) {
            return Err(match is_open {
                true => crate::check::failure::Failure::Dependent,
                false => self.invalid(
                    at,
                    say!("The packs of this `...` differ in length.", "这个 `...` 展开的各参数包长度不同。"),
                ),
            });
        }
        self.dependent_uses += 1;
        let mut items = Vec::with_capacity(len);
        for index in 0..len {
            let scope = self.scopes.open(ScopeKind::Block, self.context.scope);
            for (word, pack) in &packs {
                let binding =
                    Binding { is_dependent: true, ..Binding::new(Entity::Element(pack.clone(), index), 0) };
                self.scopes.bind(scope, word.symbol, binding);
            }
            items.push(self.within(Context { scope, ..self.context }, &mut check)?);
        }
        Ok(Expanded { items, is_open })
    }
}
