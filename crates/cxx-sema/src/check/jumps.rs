//! Labels and `goto`, and the rule that no jump enters the scope of an initialised variable ([stmt.label], [stmt.dcl]/3).

use alloc::vec::Vec;

use cxx_base::{Position, say};
use cxx_syntax::tree::Word;

use super::Checker;
use super::entity::ScopeId;
use super::failure::{Failure, Result};
use crate::typed::Label;

/// A place in a function's body.
#[derive(Clone, Copy)]
pub struct Spot {
    word: Word,
    scope: ScopeId,
}

#[derive(Default)]
pub struct Jumps {
    labels: Vec<WrittenLabel>,
    /// The variables whose declarations do something.
    initialized: Vec<Spot>,
}

struct WrittenLabel {
    word: Word,
    label: Label,
    definition: Option<Spot>,
    gotos: Vec<Spot>,
}

impl Checker {
    fn spot(&self, word: Word) -> Spot {
        Spot { word, scope: self.context.scope }
    }

    pub(super) fn note_initialized(&mut self, variable: Word) {
        let spot = self.spot(variable);
        self.body().jumps.initialized.push(spot);
    }

    fn written_label(&mut self, word: Word) -> &mut WrittenLabel {
        let label = Label { is_written: true, ..self.new_label() };
        let labels = &mut self.body().jumps.labels;
        let index = labels.iter().position(|it| it.word.symbol == word.symbol).unwrap_or_else(|| {
            labels.push(WrittenLabel { word, label, definition: None, gotos: Vec::new() });
            labels.len() - 1
        });
        &mut labels[index]
    }

    pub(super) fn goto_label(&mut self, word: Word) -> Label {
        let spot = self.spot(word);
        let written = self.written_label(word);
        written.gotos.push(spot);
        written.label
    }

    pub(super) fn define_label(&mut self, word: Word) -> Result<Label> {
        let spot = self.spot(word);
        let written = self.written_label(word);
        let label = written.label;
        match written.definition.replace(spot) {
            Some(earlier) => Err(self.redeclared(word, earlier.word.at)),
            None => Ok(label),
        }
    }

    /// At the end of a body.
    pub(super) fn check_labels(&mut self) -> Result<()> {
        let Jumps { labels, initialized } = core::mem::take(&mut self.body().jumps);
        for WrittenLabel { word, definition, gotos, .. } in labels {
            let Some(target) = definition else {
                let name = self.text(word.symbol);
                return Err(
                    self.invalid(word.at, say!("There is no label `{name}`.", "没有名为 `{name}` 的标签。"))
                );
            };
            for goto in gotos {
                self.deeper(0, |this| {
                    this.work += initialized.len() as u64;
                    let is_passed = |variable: &&Spot| {
                        this.is_in_scope_at(**variable, target) && !this.is_in_scope_at(**variable, goto)
                    };
                    match initialized.iter().find(is_passed) {
                        Some(variable) => this.report(&this.passes(variable.word, goto.word.at)),
                        None => Ok(()),
                    }
                })?;
            }
        }
        Ok(())
    }

    fn is_in_scope_at(&self, variable: Spot, place: Spot) -> bool {
        variable.word.index < place.word.index
            && self.scopes.enclosing(place.scope).any(|it| it == variable.scope)
    }

    /// A `case` is reached from the head of its `switch`.
    pub(super) fn check_case_passes_nothing(&mut self, switch: u32, at: Position) -> Result<()> {
        let scope = self.context.scope;
        let Some(body) = self.bodies.last() else { return Ok(()) };
        let mut inside = body.jumps.initialized.iter().rev().take_while(|it| it.word.index > switch);
        match inside.find(|it| self.scopes.enclosing(scope).any(|scope| scope == it.scope)) {
            Some(variable) => Err(self.passes(variable.word, at)),
            None => Ok(()),
        }
    }

    #[cold]
    fn passes(&self, variable: Word, at: Position) -> Failure {
        let name = self.text(variable.symbol);
        let message = say!(
            "A jump to this label passes the initialisation of `{name}`.",
            "跳转到此标签会越过 `{name}` 的初始化。"
        );
        self.invalid(at, message)
            .hint(say!("Put braces around the statements that use it.", "请用花括号括起使用它的那些语句。"))
    }
}
