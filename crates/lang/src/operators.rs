//! The infix operators, as the preprocessor and the compiler both read them.

use crate::syntax::{Symbol, Token, sym};
use crate::vm::Binary;

/// The operator that `tokens` start with, and how many of them it takes: two for `>>`.
pub fn infix(tokens: &[Token]) -> (Symbol, usize) {
    match tokens {
        [a, b, ..] if a.symbol == sym::GREATER && b.symbol == sym::GREATER && !b.follows_space => {
            (sym::SHR, 2)
        }
        [a, ..] => (a.symbol, 1),
        [] => (sym::EMPTY, 0),
    }
}

pub fn precedence(operator: Symbol) -> Option<u8> {
    Some(match operator {
        sym::OR => 1,
        sym::AND => 2,
        sym::BAR => 3,
        sym::CARET => 4,
        sym::AMP => 5,
        sym::EQUAL | sym::NOT_EQUAL => 6,
        sym::LESS | sym::GREATER | sym::LESS_EQUAL | sym::GREATER_EQUAL => 7,
        sym::SHL | sym::SHR => 8,
        sym::PLUS | sym::MINUS => 9,
        sym::STAR | sym::SLASH | sym::PERCENT => 10,
        _ => return None,
    })
}

/// The operator that a compound assignment applies.
pub fn compounded(assignment: Symbol) -> Option<Symbol> {
    Some(match assignment {
        sym::PLUS_ASSIGN => sym::PLUS,
        sym::MINUS_ASSIGN => sym::MINUS,
        sym::STAR_ASSIGN => sym::STAR,
        sym::SLASH_ASSIGN => sym::SLASH,
        sym::PERCENT_ASSIGN => sym::PERCENT,
        sym::AMP_ASSIGN => sym::AMP,
        sym::BAR_ASSIGN => sym::BAR,
        sym::CARET_ASSIGN => sym::CARET,
        sym::SHL_ASSIGN => sym::SHL,
        sym::SHR_ASSIGN => sym::SHR,
        _ => return None,
    })
}

impl Binary {
    pub fn spelled(operator: Symbol) -> Option<Self> {
        Some(match operator {
            sym::PLUS => Self::Add,
            sym::MINUS => Self::Subtract,
            sym::STAR => Self::Multiply,
            sym::SLASH => Self::Divide,
            sym::PERCENT => Self::Remainder,
            sym::AMP => Self::And,
            sym::BAR => Self::Or,
            sym::CARET => Self::Xor,
            sym::SHL => Self::ShiftLeft,
            sym::SHR => Self::ShiftRight,
            sym::EQUAL => Self::Equal,
            sym::NOT_EQUAL => Self::NotEqual,
            sym::LESS => Self::Less,
            sym::LESS_EQUAL => Self::LessEqual,
            sym::GREATER => Self::Greater,
            sym::GREATER_EQUAL => Self::GreaterEqual,
            _ => return None,
        })
    }
}
