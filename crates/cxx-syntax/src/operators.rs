//! The infix operators, as the preprocessor and the compiler both read them.

use cxx_base::Binary;

use crate::{Symbol, Token, sym};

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

/// The arithmetic that an operator stands for. `&&` and `||` have none.
pub fn binary(operator: Symbol) -> Option<Binary> {
    Some(match operator {
        sym::PLUS => Binary::Add,
        sym::MINUS => Binary::Subtract,
        sym::STAR => Binary::Multiply,
        sym::SLASH => Binary::Divide,
        sym::PERCENT => Binary::Remainder,
        sym::AMP => Binary::And,
        sym::BAR => Binary::Or,
        sym::CARET => Binary::Xor,
        sym::SHL => Binary::ShiftLeft,
        sym::SHR => Binary::ShiftRight,
        sym::EQUAL => Binary::Equal,
        sym::NOT_EQUAL => Binary::NotEqual,
        sym::LESS => Binary::Less,
        sym::LESS_EQUAL => Binary::LessEqual,
        sym::GREATER => Binary::Greater,
        sym::GREATER_EQUAL => Binary::GreaterEqual,
        _ => return None,
    })
}
