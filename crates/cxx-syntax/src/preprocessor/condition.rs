//! The condition of `#if` and `#elif`.

use alloc::vec::Vec;

use cxx_base::Scalar;
use cxx_base::diagnostic::{Diagnostic, Kind, Result, say};
use cxx_base::limits::MAX_MACRO_NESTING;

use crate::operators::{binary, infix, precedence};
use crate::{Position, Preprocessor, Symbols, Token, TokenKind, literal, sym};

impl Preprocessor<'_> {
    pub(super) fn condition(&mut self, at: Position, mut line: &[Token]) -> Result<bool> {
        let malformed = || {
            Diagnostic::new(
                Kind::Compile,
                at,
                say!("This condition is malformed.", "这个预处理条件格式有误。"),
            )
        };
        let mut settled = Vec::new();
        while let Some((token, rest)) = line.split_first() {
            line = rest;
            if !matches!(token.symbol, sym::DEFINED | sym::HAS_INCLUDE) {
                settled.push(*token);
                continue;
            }
            let operand;
            (operand, line) = match rest {
                [open, inner @ ..] if open.symbol == sym::LPAREN => {
                    let close =
                        inner.iter().position(|token| token.symbol == sym::RPAREN).ok_or_else(malformed)?;
                    (&inner[..close], &inner[close + 1..])
                }
                _ => rest.split_at_checked(1).ok_or_else(malformed)?,
            };
            let first = operand.first().ok_or_else(malformed)?;
            let holds = match token.symbol {
                sym::DEFINED => self.is_defined(first),
                _ => first.kind != TokenKind::String || self.find_include(at, &self.spell(operand)).is_some(),
            };
            settled.push(Token::new(TokenKind::Number, if holds { sym::ONE } else { sym::ZERO }, at));
        }
        let mut tokens = Vec::new();
        self.expand(settled, &mut tokens, 0)?;
        let mut evaluator = Evaluator { tokens: &tokens, symbols: &self.symbols, depth: 0 };
        let (_, value) =
            evaluator.conditional().filter(|_| evaluator.tokens.is_empty()).ok_or_else(malformed)?;
        Ok(value != 0)
    }
}

struct Evaluator<'a> {
    tokens: &'a [Token],
    symbols: &'a Symbols,
    depth: u32,
}

impl Evaluator<'_> {
    fn eat(&mut self, symbol: crate::Symbol) -> Option<()> {
        self.tokens = self.tokens.split_first().filter(|(first, _)| first.symbol == symbol)?.1;
        Some(())
    }

    fn nested(&mut self, parse: fn(&mut Self) -> Option<(Scalar, u64)>) -> Option<(Scalar, u64)> {
        self.depth += 1;
        let value = if self.depth < MAX_MACRO_NESTING { parse(self) } else { None };
        self.depth -= 1;
        value
    }

    fn conditional(&mut self) -> Option<(Scalar, u64)> {
        let condition = self.binary(0)?;
        if self.eat(sym::QUESTION).is_none() {
            return Some(condition);
        }
        let then = self.nested(Self::conditional)?;
        self.eat(sym::COLON)?;
        let otherwise = self.nested(Self::conditional)?;
        Some(if condition.1 != 0 { then } else { otherwise })
    }

    fn binary(&mut self, lowest: u8) -> Option<(Scalar, u64)> {
        let (mut scalar, mut left) = self.unary()?;
        loop {
            let (symbol, len) = infix(self.tokens);
            let Some(level) = precedence(symbol).filter(|level| *level > lowest) else {
                return Some((scalar, left));
            };
            self.tokens = &self.tokens[len..];
            let (other, right) = self.binary(level)?;
            let common = scalar.common(other);
            (scalar, left) = match binary(symbol) {
                // A division by zero may stand in a branch that is not taken.
                Some(op) => (
                    if op.compares() { Scalar::I64 } else { common },
                    op.apply(common, left, right).unwrap_or(0),
                ),
                None if symbol == sym::AND => (Scalar::I64, (left != 0 && right != 0).into()),
                None => (Scalar::I64, (left != 0 || right != 0).into()),
            };
        }
    }

    fn unary(&mut self) -> Option<(Scalar, u64)> {
        let token = self.tokens.split_off_first()?;
        let text = self.symbols.text(token.symbol);
        match (token.kind, token.symbol) {
            (_, sym::LPAREN) => self.nested(Self::conditional).filter(|_| self.eat(sym::RPAREN).is_some()),
            (_, sym::PLUS) => self.nested(Self::unary),
            (_, sym::MINUS) => self.nested(Self::unary).map(|(scalar, value)| (scalar, value.wrapping_neg())),
            (_, sym::TILDE) => self.nested(Self::unary).map(|(scalar, value)| (scalar, !value)),
            (_, sym::NOT) => self.nested(Self::unary).map(|(_, value)| (Scalar::I64, (value == 0).into())),
            (TokenKind::Word, name) => Some((Scalar::I64, (name == sym::TRUE).into())),
            (TokenKind::Character, _) => Some((Scalar::I64, (*literal::unescape(text).first()?).into())),
            (TokenKind::Number, _) => {
                let (_, value) = literal::number(text).filter(|(scalar, _)| !scalar.is_float())?;
                Some((if text.contains(['u', 'U']) { Scalar::U64 } else { Scalar::I64 }, value))
            }
            _ => None,
        }
    }
}
