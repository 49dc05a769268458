//! From text to tokens: the lexer and the preprocessor.

mod condition;
mod lexer;
pub mod literal;
mod macros;
mod preprocessor;
mod symbol;

pub use self::lexer::lex;
pub use self::macros::Fate;
pub use self::preprocessor::{CUBE_ONLY, Preprocessor, TranslationUnit, base_name};
pub use self::symbol::{Symbol, Symbols, sym};

/// Where a token starts. One that a macro's body supplies has the position of the macro's use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    pub line: u32,
    pub column: u16,
    pub file: u16,
}

impl Position {
    /// The file of the built-in headers and of generated text.
    pub const LIBRARY: u16 = u16::MAX;
    pub const NOWHERE: Self = Self { line: 0, column: 0, file: Self::LIBRARY };

    pub fn is_users(self) -> bool {
        self.file != Self::LIBRARY
    }
}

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
