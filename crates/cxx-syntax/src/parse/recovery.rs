//! Going on after a statement or a declaration that cannot be read.

use alloc::vec::Vec;

use cxx_base::diagnostic::Result;

use super::specifiers::is_type_keyword;
use super::{NameKind, Parser};
use crate::sym;
use crate::tree::{Broken, Span, Word};

impl Parser<'_> {
    /// If `read` fails, steps over the whole statement or declaration.
    pub(super) fn recovering<T>(
        &mut self,
        read: impl FnOnce(&mut Self) -> Result<T>,
    ) -> core::result::Result<T, Broken> {
        let start = self.next;
        let locals = self.locals.len();
        let error = match self.nested(read) {
            Ok(tree) => return Ok(tree),
            Err(error) => error,
        };
        let stop = self.next.min(self.end);
        self.locals.truncate(locals);
        self.next = start;
        self.skip_phrase(stop);
        let whole = self.since(start);
        let names = self.seemingly_declared(whole);
        for name in &names {
            self.declare(*name, NameKind::Unresolved);
        }
        let broken = Broken { error, read: Span { start, end: stop + 1 }, whole, names };
        if let Some(survey) = &mut self.survey {
            survey.broken.push(broken.clone());
        }
        Err(broken)
    }

    /// Goes to the end of the phrase that token `stop` belongs to.
    fn skip_phrase(&mut self, stop: u32) {
        let start = self.next;
        while !self.is_at_end() && (self.next == start || !self.is(sym::RBRACE)) {
            // After a forgotten `;`, the next line is a phrase of its own.
            let previous = self.token(self.next.saturating_sub(1));
            if self.next == stop
                && stop > start
                && self.peek().at.line != previous.at.line
                && !self.is(sym::LBRACE)
            {
                return;
            }
            let symbol = self.ahead(0);
            self.skip();
            let is_continued =
                matches!(self.ahead(0), sym::SEMICOLON | sym::COMMA | sym::LBRACE | sym::LPAREN);
            let is_end = symbol == sym::SEMICOLON || (symbol == sym::LBRACE && !is_continued);
            if is_end
                && self.next > stop.min(self.end - 1)
                && !matches!(self.ahead(0), sym::ELSE | sym::CATCH)
            {
                return;
            }
        }
    }

    /// The names that stand where a declarator's would.
    fn seemingly_declared(&self, span: Span) -> Vec<Word> {
        let mut names = Vec::new();
        let mut index = span.start + 1;
        let mut is_in_initializer = false;
        while index < span.end {
            let before = self.token(index - 1);
            let follows_type = before.is_name()
                || is_type_keyword(before.symbol)
                || matches!(
                    before.symbol,
                    sym::GREATER
                        | sym::STAR
                        | sym::AMP
                        | sym::USING
                        | sym::STRUCT
                        | sym::CLASS
                        | sym::ENUM
                        | sym::UNION
                )
                || (before.symbol == sym::COMMA && !names.is_empty());
            let ends_declarator = index + 1 == span.end
                || matches!(
                    self.token(index + 1).symbol,
                    sym::ASSIGN
                        | sym::SEMICOLON
                        | sym::COMMA
                        | sym::LPAREN
                        | sym::LBRACE
                        | sym::LBRACKET
                        | sym::COLON
                        | sym::ATTRIBUTE
                );
            match self.token(index).symbol {
                sym::ASSIGN => is_in_initializer = self.token(span.start).symbol != sym::TEMPLATE,
                sym::COMMA => is_in_initializer = false,
                _ if self.token(index).is_name() && follows_type && ends_declarator && !is_in_initializer => {
                    let is_template_parameter = self.token(span.start).symbol == sym::TEMPLATE
                        && matches!(self.token(index + 1).symbol, sym::COMMA | sym::ASSIGN)
                        && before.symbol != sym::USING;
                    if !is_template_parameter {
                        names.push(self.word(index));
                    }
                }
                _ => {}
            }
            index = self.source.after(index);
        }
        names
    }
}
