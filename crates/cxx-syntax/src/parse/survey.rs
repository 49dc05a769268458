//! Reads a declaration with all the bodies in it, for what is wrong with a template whatever its arguments are.

use alloc::vec::Vec;

use super::{NameKind, Parser};
use crate::symbol::{Symbol, sym};
use crate::tree::{Broken, Name, Parameter, Span, Word};

#[derive(Default)]
pub struct Survey {
    pub broken: Vec<Broken>,
    /// The bare names that stand as operands, and are not called.
    pub operands: Vec<Word>,
    /// All that is declared, in whatever scope.
    pub declared: Vec<Symbol>,
}

impl Parser<'_> {
    pub fn survey(&mut self) -> Survey {
        self.survey = Some(Survey::default());
        self.next_declaration();
        let mut survey = self.survey.take().unwrap_or_default();
        survey.declared =
            self.declaring_tokens.iter().map(|index| self.source.token(*index).symbol).collect();
        survey
    }

    pub(super) fn note_mention(&mut self, name: &Name) {
        let is_operand = !matches!(self.ahead(0), sym::LPAREN | sym::LBRACE) && !name.has_typename;
        if let Some(survey) = &mut self.survey {
            survey.operands.extend(name.identifier().filter(|_| is_operand));
        }
    }

    pub(super) fn survey_members(&mut self, class: Symbol, members: Span) {
        self.survey_part(members, |this| {
            this.is_in_block = false;
            this.members(class);
        });
    }

    pub(super) fn survey_body(&mut self, body: Span, parameters: &[Parameter]) {
        self.survey_part(body, |this| {
            parameters.iter().for_each(|parameter| this.declare(parameter.name, NameKind::Value));
            this.function_body();
        });
    }

    fn survey_part(&mut self, span: Span, read: impl FnOnce(&mut Self)) {
        if self.survey.is_none() {
            return;
        }
        let Self { next, end, class, is_in_block, .. } = *self;
        let locals = self.locals.len();
        self.next = span.start;
        self.end = span.end;
        read(self);
        self.locals.truncate(locals);
        self.next = next;
        self.end = end;
        self.class = class;
        self.is_in_block = is_in_block;
    }
}
