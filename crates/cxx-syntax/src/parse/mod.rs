//! A recursive-descent parser for C++17.
//!
//! One [`Parser`] reads one piece: a declaration of a namespace, the members of a class, or a function's body. It
//! keeps track of the names that the piece itself declares, and asks [`Names`] about all others.

mod declarations;
mod declarators;
mod expressions;
mod lambdas;
mod names;
mod recovery;
mod specifiers;
mod statements;
mod survey;
mod tags;

pub use self::survey::Survey;

use alloc::{boxed::Box, rc::Rc, vec::Vec};

use cxx_base::Position;
use cxx_base::diagnostic::{Diagnostic, Kind, Result, Wording, say};
use cxx_base::limits::MAX_NESTING;
use hashbrown::HashMap;

use self::names::{LocalName, ReadName};
use crate::tree::{Name, Span, Word};
use crate::{Source, Symbol, Token, TokenKind, sym};

/// What a name means, as far as the grammar cares.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NameKind {
    Namespace,
    Type,
    /// A class template or an alias template.
    TypeTemplate,
    Value,
    /// A function template or a variable template.
    ValueTemplate,
    /// It is undeclared, or its meaning depends on a template argument. The tokens around it decide.
    Unresolved,
}

/// What the parser has to know of the declarations around the piece that it reads.
pub trait Names {
    /// The meaning of `name`, without the template arguments of its last part.
    fn classify(&mut self, name: &Name) -> NameKind;
}

/// A level of brackets takes this many times the stack of one more operator in a chain.
const BRACKET_DEPTH: u32 = 4;

pub struct Parser<'a> {
    source: &'a Source,
    names: &'a mut dyn Names,
    next: u32,
    end: u32,
    /// What the piece has declared, and is still in scope.
    locals: Vec<LocalName>,
    /// The class whose members are being read.
    class: Option<Symbol>,
    is_in_block: bool,
    /// A `>` closes a list of template arguments here.
    is_in_angles: bool,
    depth: u32,
    /// Tokens that may still be taken, those that are read twice included.
    fuel: u64,
    /// By their first token, so that a second attempt at a phrase does not read its names again.
    read_names: HashMap<u32, ReadName>,
    /// The patterns that a `...` has expanded.
    expanded: Vec<Span>,
    /// The tokens that have declared something in a block.
    declaring_tokens: Vec<u32>,
    /// If there is one, no body is stepped over.
    survey: Option<Survey>,
}

impl<'a> Parser<'a> {
    pub fn new(source: &'a Source, span: Span, names: &'a mut dyn Names) -> Self {
        Self {
            source,
            names,
            next: span.start,
            end: span.end,
            locals: Vec::new(),
            class: None,
            is_in_block: false,
            is_in_angles: false,
            depth: 0,
            fuel: 4096 + 32 * u64::from(span.end.saturating_sub(span.start)),
            read_names: HashMap::new(),
            expanded: Vec::new(),
            declaring_tokens: Vec::new(),
            survey: None,
        }
    }

    /// The index of the first token that has not been read.
    pub fn position(&self) -> u32 {
        self.next
    }

    fn token(&self, index: u32) -> Token {
        match index < self.end {
            true => self.source.token(index),
            false => Token::new(TokenKind::End, sym::EMPTY, self.source.token(self.end.saturating_sub(1)).at),
        }
    }

    fn peek(&self) -> Token {
        self.token(self.next)
    }

    fn ahead(&self, distance: u32) -> Symbol {
        self.token(self.next + distance).symbol
    }

    fn is(&self, symbol: Symbol) -> bool {
        self.ahead(0) == symbol
    }

    fn is_at_end(&self) -> bool {
        self.next >= self.end
    }

    fn word(&self, index: u32) -> Word {
        let token = self.token(index);
        Word { symbol: token.symbol, index, at: token.at }
    }

    /// A name for something that has none, and is declared here.
    fn invented(&self) -> Word {
        Word { symbol: Symbol::invented(self.next), ..self.word(self.next) }
    }

    fn bump(&mut self) -> Word {
        self.next += 1;
        self.fuel = self.fuel.saturating_sub(1);
        self.word(self.next - 1)
    }

    fn eat(&mut self, symbol: Symbol) -> bool {
        let is_there = self.is(symbol);
        self.next += u32::from(is_there);
        is_there
    }

    /// Steps over a token, or a whole pair of brackets. Gives what they enclose.
    fn skip(&mut self) -> Span {
        let start = self.next + 1;
        self.next = self.source.after(self.next);
        Span { start, end: self.next - 1 }
    }

    fn since(&self, start: u32) -> Span {
        Span { start, end: self.next }
    }

    fn expect(&mut self, symbol: Symbol) -> Result<()> {
        if self.eat(symbol) { Ok(()) } else { Err(self.missing(symbol)) }
    }

    fn identifier(&mut self) -> Result<Word> {
        if self.peek().is_name() { Ok(self.bump()) } else { Err(self.expected("a name", "名称")) }
    }

    /// Reads items between commas, and then `close`.
    fn separated<T>(
        &mut self,
        close: Symbol,
        mut item: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        let outer = core::mem::replace(&mut self.is_in_angles, close == sym::GREATER);
        let mut items = Vec::new();
        let mut read = || {
            while !self.is(close) || !(items.is_empty() || close == sym::RBRACE) {
                items.push(self.nested(&mut item)?);
                if !self.eat(sym::COMMA) {
                    break;
                }
            }
            self.expect(close)
        };
        let result = read();
        self.is_in_angles = outer;
        result.map(|()| items)
    }

    /// Reads what stands before `close`, and then that.
    fn enclosed<T>(&mut self, close: Symbol, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let outer = core::mem::replace(&mut self.is_in_angles, false);
        let result = self.nested(read);
        self.is_in_angles = outer;
        let inner = result?;
        self.expect(close).map(|()| inner)
    }

    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let outer = self.depth;
        let result = self.deepen(BRACKET_DEPTH).and_then(|()| read(self));
        self.depth = outer;
        result
    }

    /// Counts a level of the tree, until the innermost [`Self::nested`] ends.
    fn deepen(&mut self, levels: u32) -> Result<()> {
        self.depth += levels;
        if self.depth <= BRACKET_DEPTH * MAX_NESTING && self.fuel > 0 {
            return Ok(());
        }
        let message = say!(
            "The code nests more than {MAX_NESTING} deep, or is too tangled to read.",
            "代码嵌套超过 {MAX_NESTING} 层，或过于复杂而无法解析。"
        );
        Err(Diagnostic::new(Kind::OverBudget, self.peek().at, message))
    }

    /// Tries one reading of an ambiguous phrase. If that fails, nothing has been read.
    fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<Option<T>>) -> Result<Option<T>> {
        let start = self.next;
        let locals = self.locals.len();
        match self.nested(read) {
            Ok(Some(tree)) => return Ok(Some(tree)),
            Err(error) if error.kind == Kind::OverBudget => return Err(error),
            _ => {}
        }
        self.next = start;
        self.locals.truncate(locals);
        Ok(None)
    }

    /// What is declared inside `read` is forgotten after it.
    fn scoped<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let outer = self.locals.len();
        let result = self.nested(read);
        self.locals.truncate(outer);
        result
    }

    #[cold]
    fn error(&self, at: Position, message: Wording) -> Box<Diagnostic> {
        Diagnostic::new(Kind::Compile, at, message)
    }

    #[cold]
    fn unsupported(&self, what: &str) -> Box<Diagnostic> {
        Diagnostic::new(
            Kind::Unsupported,
            self.peek().at,
            say!("`{what}` is not supported.", "暂不支持 `{what}`。"),
        )
    }

    #[cold]
    fn missing(&self, symbol: Symbol) -> Box<Diagnostic> {
        let text = self.source.text(symbol);
        let previous = self.token(self.next.saturating_sub(1)).at;
        let token = self.peek();
        if symbol == sym::SEMICOLON
            && token.kind != TokenKind::Stray
            && (token.at.line != previous.line || self.is(sym::RBRACE) || self.is_at_end())
        {
            return self.error(previous, say!("A `;` is missing after this.", "此处之后缺少 `;`。"));
        }
        self.expected(&alloc::format!("`{text}`"), &alloc::format!(" `{text}`"))
    }

    #[cold]
    fn expected(&self, en: &str, zh: &str) -> Box<Diagnostic> {
        let token = self.peek();
        let found = self.source.text(token.symbol);
        let message = match token.kind {
            TokenKind::End => say!("Expected {en} after this.", "此处之后应有{zh}。"),
            TokenKind::Stray if found.starts_with(['"', '\'']) => {
                say!("This quote is never closed.", "这个引号没有闭合。")
            }
            TokenKind::Stray if !found.is_ascii() => say!(
                "`{found}` cannot stand in code. It may be a full-width character.",
                "代码中不能出现 `{found}`，它可能是全角字符。"
            ),
            _ => say!("Expected {en}, but found `{found}`.", "此处应为{zh}，实际却是 `{found}`。"),
        };
        self.error(token.at, message)
    }
}

fn named(word: Word) -> Rc<Name> {
    Rc::new(word.into())
}
