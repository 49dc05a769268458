//! Code that we have not seen: a header that was not found, the body of an unknown macro, a file that was left out.
//! A name may come from there, so its absence alone is no error of the user's.

use cxx_base::diagnostic::{Kind, Wording};
use cxx_base::{Position, say};
use cxx_syntax::tree::{self, Span, Word};
use cxx_syntax::{Include, sym};

use super::Checker;
use super::entity::{Entity, Side};
use super::failure::Failure;
use super::lookup::{Binding, Sight, Want};

fn add_the_header() -> Wording {
    say!(
        "Add the header, or name its folder with -I. If it exists nowhere, the real build fails too.",
        "请一并提供该头文件，或用 -I 指定它所在的目录。如果它根本不存在，真实的构建同样会失败。"
    )
}

impl Checker {
    pub(super) fn is_macro_like(&self, word: Word) -> bool {
        let text = self.text(word.symbol);
        text.len() > 1 && !text.contains(char::is_lowercase)
    }

    #[cold]
    pub(super) fn unseen_header(&self, include: &Include) -> Failure {
        let path = &include.path;
        let message = say!(
            "\"{path}\" is included, but is not among the files.",
            "代码包含了 \"{path}\"，但所给的文件中没有它。"
        );
        self.for_want_of(include, include.at, message)
    }

    /// A header without a folder belongs with the files, and a compiler stops without it. Any other may be a library's.
    fn for_want_of(&self, include: &Include, at: Position, message: Wording) -> Failure {
        let is_own = self.options.stands_alone && !include.path.contains(['/', '\\']);
        let is_certain = is_own && !self.context.is_substituting;
        if is_certain { self.invalid(at, message) } else { self.unknown(at, message) }.hint(add_the_header())
    }

    /// Why we cannot tell that `word` is undeclared, if something before it in its unit was not seen.
    pub(super) fn may_come_from_unseen(&self, word: Word) -> Option<Failure> {
        const MOST_TOLD: usize = 8;
        let is_before = |token: u32| {
            !self.scopes.is_librarys(word.index) && self.scopes.sees(Sight::Before(word.index), token)
        };
        let mut headers = self.missing_includes.iter().filter(|include| is_before(include.next_token));
        let text = self.text(word.symbol);
        let Some(first) = headers.next() else {
            return self
                .unread_names
                .iter()
                .find(|(token, _)| is_before(*token))
                .map(|(_, failure)| failure.clone());
        };
        let path = &first.path;
        let message = say!(
            "`{text}` is not declared, and may come from \"{path}\", which is included but is not among the files.",
            "`{text}` 没有声明，它可能来自 \"{path}\"：代码包含了这个头文件，但所给的文件中没有它。"
        );
        let failure = self.for_want_of(first, word.at, message);
        Some(headers.take(MOST_TOLD).fold(failure, |failure, other| {
            let path = &other.path;
            failure.note(
                other.at,
                say!("\"{path}\" is not among the files either.", "所给的文件中也没有 \"{path}\"。"),
            )
        }))
    }

    /// Remembers that what starts at `token` may have declared any name, if `failure` is that we could not read it.
    pub(super) fn note_unread_names(&mut self, token: u32, failure: &Failure) {
        if matches!(failure, Failure::Unknown(_)) && !self.scopes.is_librarys(token) {
            self.unread_names.push((token, failure.clone()));
        }
    }

    pub(super) fn starts_with_unknown_macro(&mut self, span: Span) -> bool {
        let token = self.source.token(span.start);
        let word = Word { symbol: token.symbol, index: span.start, at: token.at };
        token.is_name() && self.is_unknown_macro(word)
    }

    /// Whether it is written like the use of a macro with arguments, and is not declared.
    pub(super) fn is_unknown_macro(&mut self, word: Word) -> bool {
        self.is_macro_like(word)
            && self.source.token(word.index + 1).symbol == sym::LPAREN
            && self.find(word, Want::Any).is_ok_and(|found| found.is_empty())
    }

    /// The failure of what looks like a call of an undeclared function, if that may be a macro. Its arguments need
    /// not be expressions, and it may declare those that are new names.
    pub(super) fn unknown_macro(&mut self, word: Word, arguments: &[tree::Expr]) -> Option<Failure> {
        if !self.is_macro_like(word) {
            return None;
        }
        let failure = self.undeclared(word, None);
        for argument in arguments {
            if let tree::ExprKind::Name(name) = &argument.kind
                && let Some(name) = name.identifier()
                && self.find(name, Want::Any).is_ok_and(|found| found.is_empty())
            {
                let binding = Binding::new(Entity::Poison(failure.clone()), name.index);
                self.scopes.bind(self.context.scope, name.symbol, binding);
            }
        }
        Some(failure)
    }

    /// For a function or a variable that is used, and only declared. A header may describe a library, but a device has
    /// no libraries.
    #[cold]
    pub(super) fn no_definition(&self, name: &str, at: Position, side: Side) -> Failure {
        if !at.is_users() || self.options.has_foreign_headers {
            return self.lacking(at, name);
        }
        let message = say!(
            "`{name}` is declared and used, but none of the files defines it.",
            "`{name}` 已声明并被使用，但没有任何文件定义它。"
        );
        let is_in_header = self.unit_files.iter().all(|unit| unit.number != at.file);
        if (is_in_header && !side.is_device()) || !self.missing_includes.is_empty() {
            return self
                .unknown(at, message)
                .hint(say!("Add the file that defines it.", "请一并提供定义它的文件。"));
        }
        self.failure(Kind::Compile, at, message)
    }
}
