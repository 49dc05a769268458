//! Preprocessed tokens with their brackets paired, which lets the parser step over a body without reading it.

use alloc::{string::String, vec::Vec};

use cxx_base::Position;
use cxx_base::diagnostic::{Diagnostic, Kind, Result, say};

use crate::tree::Span;
use crate::{Symbol, Symbols, Token, TokenKind, lex, sym};

#[derive(Clone)]
pub struct Source {
    pub symbols: Symbols,
    tokens: Vec<Token>,
    /// For an opening bracket, the index of the one that closes it.
    partners: Vec<u32>,
    /// The parentheses and square brackets that have no partner, by their index. Their tokens have become strays, so that each spoils only its own statement.
    pub strays: Vec<(u32, Diagnostic)>,
}

impl Source {
    /// No bracket may stay open across one of `boundaries`, where one unit ends and the next starts.
    pub fn new(symbols: Symbols, tokens: Vec<Token>, boundaries: &[usize]) -> Result<Self> {
        let mut source = Self { symbols, partners: alloc::vec![0; tokens.len()], tokens, strays: Vec::new() };
        let mut start = 0;
        for end in boundaries.iter().copied().chain([source.tokens.len()]) {
            source.pair_brackets(start, end)?;
            start = end;
        }
        Ok(source)
    }

    /// Adds text that is no part of any file, as if all of it stood at `at`.
    pub fn append(&mut self, text: &str, at: Position) -> Result<Span> {
        let start = self.tokens.len();
        let tokens = lex(text, Position::LIBRARY, &mut self.symbols)?;
        self.tokens.extend(tokens.into_iter().map(|token| Token { at, ..token }));
        self.partners.resize(self.tokens.len(), 0);
        self.pair_brackets(start, self.tokens.len())?;
        if let Some((_, error)) = self.strays.pop_if(|stray| stray.0 as usize >= start) {
            return Err(error.into());
        }
        Ok(Span { start: start as u32, end: self.tokens.len() as u32 })
    }

    pub fn tokens(&self, span: Span) -> &[Token] {
        self.tokens.get(span.start as usize..span.end as usize).unwrap_or_default()
    }

    pub fn token(&self, index: u32) -> Token {
        let end = || Token::new(TokenKind::End, sym::EMPTY, Position::NOWHERE);
        self.tokens.get(index as usize).copied().unwrap_or_else(end)
    }

    pub fn text(&self, symbol: Symbol) -> &str {
        self.symbols.text(symbol)
    }

    /// The index after the token at `index`, and after all that it encloses if it is an opening bracket.
    pub fn after(&self, index: u32) -> u32 {
        self.partners.get(index as usize).map_or(index, |partner| index.max(*partner)) + 1
    }

    /// The tokens as they were written, on one line.
    pub fn spell(&self, span: Span) -> String {
        const MOST_TOKENS: usize = 160;
        let mut text = String::new();
        for token in self.tokens(span).iter().take(MOST_TOKENS) {
            if token.follows_space && !text.is_empty() && !text.ends_with(['(', '<']) {
                text.push(' ');
            }
            text += self.text(token.symbol);
        }
        text
    }

    fn pair_brackets(&mut self, start: usize, end: usize) -> Result<()> {
        let mut open: Vec<usize> = Vec::new();
        for index in start..end {
            let opener = match self.tokens[index].symbol {
                sym::LPAREN | sym::LBRACKET | sym::LBRACE => {
                    open.push(index);
                    continue;
                }
                sym::RPAREN => sym::LPAREN,
                sym::RBRACKET => sym::LBRACKET,
                sym::RBRACE => sym::LBRACE,
                _ => continue,
            };
            // Inside braces, a closer of another kind is the one that is astray.
            while let Some(last) =
                open.pop_if(|last| ![opener, sym::LBRACE].contains(&self.tokens[*last].symbol))
            {
                self.set_aside(last)?;
            }
            match open.pop_if(|last| self.tokens[*last].symbol == opener) {
                Some(last) => self.partners[last] = index as u32,
                None => self.set_aside(index)?,
            }
        }
        open.into_iter().rev().try_for_each(|last| self.set_aside(last))
    }

    /// Nothing can be read after a brace without a partner, since it is not known where anything ends.
    fn set_aside(&mut self, index: usize) -> Result<()> {
        const MOST_STRAYS: usize = 16;
        let error = self.unpaired(index);
        let token = &mut self.tokens[index];
        if matches!(token.symbol, sym::LBRACE | sym::RBRACE)
            || !token.at.is_users()
            || self.strays.len() >= MOST_STRAYS
        {
            return Err(self.strays.first().map_or(error, |first| first.1.clone().into()));
        }
        *token = Token { kind: TokenKind::Stray, symbol: sym::UNPAIRED, ..*token };
        self.strays.push((index as u32, *error));
        Ok(())
    }

    fn unpaired(&self, index: usize) -> alloc::boxed::Box<Diagnostic> {
        let token = self.tokens[index];
        let bracket = self.text(token.symbol);
        let message = say!("This `{bracket}` has no partner.", "这个 `{bracket}` 没有配对。");
        Diagnostic::new(Kind::Compile, token.at, message)
    }
}
