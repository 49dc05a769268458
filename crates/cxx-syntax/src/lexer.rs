//! Splits text into tokens.

use alloc::vec::Vec;

use cxx_base::diagnostic::{Diagnostic, Kind, Result, say};

use crate::{Position, Symbol, Symbols, Token, TokenKind, sym};

pub fn lex(text: &str, file: u16, symbols: &mut Symbols) -> Result<Vec<Token>> {
    let mut lexer = Lexer { text, offset: 0, line: 1, column: 1 };
    let mut tokens = Vec::with_capacity(text.len() / 4);
    let (mut starts_line, mut follows_space) = (true, true);
    while lexer.offset < text.len() {
        let rest = &text[lexer.offset..];
        let at = Position { line: lexer.line, column: lexer.column.min(u16::MAX.into()) as u16, file };
        let gap = match rest.as_bytes() {
            [b'\n', ..] => {
                starts_line = true;
                1
            }
            [b' ' | b'\t' | b'\r' | 0x0b | 0x0c, tail @ ..] => {
                1 + tail.iter().take_while(|b| **b == b' ').count()
            }
            [b'/', b'/', ..] => line_comment(rest),
            [b'/', b'*', ..] => rest[2..].find("*/").map(|end| end + 4).ok_or_else(|| {
                Diagnostic::new(
                    Kind::Compile,
                    at,
                    say!("This comment is never closed.", "这段注释没有结束。"),
                )
            })?,
            [b'\\', ..] => continuation(rest),
            // Text that is copied from a web page has no-break and full-width spaces.
            [0x80..=0xff, ..] => rest
                .chars()
                .next()
                .filter(|c| c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}'))
                .map_or(0, char::len_utf8),
            _ => 0,
        };
        if gap > 0 {
            follows_space = true;
            lexer.advance(gap);
            continue;
        }
        let (kind, len, symbol) = match punctuation(rest.as_bytes()) {
            Some(symbol) => (TokenKind::Punctuation, symbols.text(symbol).len(), symbol),
            None => {
                let (kind, len) = word_or_literal(rest);
                (kind, len, symbols.intern(&rest[..len]))
            }
        };
        tokens.push(Token { starts_line, follows_space, ..Token::new(kind, symbol, at) });
        (starts_line, follows_space) = (false, false);
        lexer.advance(len);
    }
    Ok(tokens)
}

struct Lexer<'a> {
    text: &'a str,
    offset: usize,
    line: u32,
    column: u32,
}

impl Lexer<'_> {
    fn advance(&mut self, len: usize) {
        for &byte in &self.text.as_bytes()[self.offset..][..len] {
            match byte {
                b'\n' => (self.line, self.column) = (self.line + 1, 1),
                0x80..0xc0 => {}
                _ => self.column += 1,
            }
        }
        self.offset += len;
    }
}

/// The length of a backslash that joins two lines, or 0.
fn continuation(rest: &str) -> usize {
    let after = rest[1..].trim_start_matches([' ', '\t', '\r']);
    if after.starts_with('\n') { rest.len() - after.len() + 1 } else { 0 }
}

fn line_comment(rest: &str) -> usize {
    let mut ends = rest.match_indices('\n').map(|(end, _)| end);
    ends.find(|end| !rest[..*end].trim_end_matches([' ', '\t', '\r']).ends_with('\\')).unwrap_or(rest.len())
}

fn word_or_literal(rest: &str) -> (TokenKind, usize) {
    let bytes = rest.as_bytes();
    match bytes {
        [b'0'..=b'9' | b'.', ..] => {
            let continues = |at: &usize| match bytes[*at] {
                b'+' | b'-' => matches!(bytes[at - 1], b'e' | b'E' | b'p' | b'P'),
                b'\'' => bytes.get(at + 1).is_some_and(u8::is_ascii_hexdigit),
                byte => byte.is_ascii_alphanumeric() || matches!(byte, b'.' | b'_'),
            };
            (TokenKind::Number, 1 + (1..bytes.len()).take_while(continues).count())
        }
        [quote @ (b'"' | b'\''), ..] => {
            let mut end = 1;
            while end < bytes.len() && bytes[end] != *quote && bytes[end] != b'\n' {
                end += if bytes[end] == b'\\' { continuation(&rest[end..]).max(2) } else { 1 };
            }
            match bytes.get(end) {
                Some(b'"') => (TokenKind::String, end + 1),
                Some(b'\'') => (TokenKind::Character, end + 1),
                _ => (TokenKind::Stray, end.min(bytes.len())),
            }
        }
        [b'R', b'"', ..] => {
            let closing = rest[2..].split_once('(').map(|(mark, _)| alloc::format!("){mark}\""));
            let end = closing.and_then(|closing| Some(rest.find(&closing)? + closing.len()));
            end.map_or((TokenKind::Stray, rest.len()), |end| (TokenKind::String, end))
        }
        _ => match rest.find(|c: char| !(c.is_alphanumeric() || c == '_')).unwrap_or(rest.len()) {
            0 => (TokenKind::Stray, rest.chars().next().map_or(1, char::len_utf8)),
            len => (TokenKind::Word, len),
        },
    }
}

fn punctuation(rest: &[u8]) -> Option<Symbol> {
    let or_assigning = |plain, assigning| if rest.get(1) == Some(&b'=') { assigning } else { plain };
    Some(match rest {
        [b'(', ..] => sym::LPAREN,
        [b')', ..] => sym::RPAREN,
        [b'[', ..] => sym::LBRACKET,
        [b']', ..] => sym::RBRACKET,
        [b'{', ..] => sym::LBRACE,
        [b'}', ..] => sym::RBRACE,
        [b';', ..] => sym::SEMICOLON,
        [b',', ..] => sym::COMMA,
        [b'?', ..] => sym::QUESTION,
        [b'~', ..] => sym::TILDE,
        [b':', b':', ..] => sym::SCOPE,
        [b':', ..] => sym::COLON,
        [b'.', b'.', b'.', ..] => sym::ELLIPSIS,
        [b'.', b'0'..=b'9', ..] => return None,
        [b'.', ..] => sym::DOT,
        [b'#', b'#', ..] => sym::PASTE,
        [b'#', ..] => sym::HASH,
        [b'+', b'+', ..] => sym::INCREMENT,
        [b'-', b'-', ..] => sym::DECREMENT,
        [b'-', b'>', ..] => sym::ARROW,
        [b'&', b'&', ..] => sym::AND,
        [b'|', b'|', ..] => sym::OR,
        [b'<', b'<', b'<', ..] => sym::LAUNCH,
        [b'<', b'<', b'=', ..] => sym::SHL_ASSIGN,
        [b'<', b'<', ..] => sym::SHL,
        [b'>', b'>', b'=', ..] => sym::SHR_ASSIGN,
        [b'<', ..] => or_assigning(sym::LESS, sym::LESS_EQUAL),
        [b'>', ..] => or_assigning(sym::GREATER, sym::GREATER_EQUAL),
        [b'=', ..] => or_assigning(sym::ASSIGN, sym::EQUAL),
        [b'!', ..] => or_assigning(sym::NOT, sym::NOT_EQUAL),
        [b'+', ..] => or_assigning(sym::PLUS, sym::PLUS_ASSIGN),
        [b'-', ..] => or_assigning(sym::MINUS, sym::MINUS_ASSIGN),
        [b'*', ..] => or_assigning(sym::STAR, sym::STAR_ASSIGN),
        [b'/', ..] => or_assigning(sym::SLASH, sym::SLASH_ASSIGN),
        [b'%', ..] => or_assigning(sym::PERCENT, sym::PERCENT_ASSIGN),
        [b'&', ..] => or_assigning(sym::AMP, sym::AMP_ASSIGN),
        [b'|', ..] => or_assigning(sym::BAR, sym::BAR_ASSIGN),
        [b'^', ..] => or_assigning(sym::CARET, sym::CARET_ASSIGN),
        _ => return None,
    })
}
