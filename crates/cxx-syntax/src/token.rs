//! Tokens, as the lexer makes them and the compiler reads them.

use cxx_base::Position;

use crate::Symbol;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    /// A name or a keyword.
    Word,
    Number,
    String,
    Character,
    /// `>` is never joined to another `>`, since two may close two lists of template arguments.
    Punctuation,
    /// A character that starts no token, or an unclosed quote. It is an error only where it is compiled.
    Stray,
    /// The end of the input, or of a macro's replacement.
    End,
}

#[derive(Clone, Copy, Debug)]
pub struct Token {
    /// Its spelling.
    pub symbol: Symbol,
    pub at: Position,
    pub kind: TokenKind,
    pub starts_line: bool,
    pub follows_space: bool,
    /// A macro's name that was met inside its own replacement, and so is never replaced.
    pub is_painted: bool,
}

impl Token {
    pub fn new(kind: TokenKind, symbol: Symbol, at: Position) -> Self {
        Self { symbol, at, kind, starts_line: false, follows_space: true, is_painted: false }
    }

    pub fn is_name(&self) -> bool {
        self.kind == TokenKind::Word && !self.symbol.is_keyword()
    }
}
