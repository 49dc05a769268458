//! Works out whole-number expressions as C++ does, over the constants that came before.

use alloc::collections::BTreeMap;
use alloc::{string::String, vec::Vec};

use ascend_device::DType;

/// It bounds the recursion, and what macros can grow to.
const MOST_TOKENS: usize = 128;

/// With how tightly each binds between two operands. Longer ones come first.
const SIGNS: [(&str, u8); 23] = [
    ("**", 11),
    ("<<", 8),
    (">>", 8),
    ("<=", 7),
    (">=", 7),
    ("==", 6),
    ("!=", 6),
    ("&&", 3),
    ("||", 2),
    ("*", 10),
    ("/", 10),
    ("%", 10),
    ("+", 9),
    ("-", 9),
    ("<", 7),
    (">", 7),
    ("&", 5),
    ("|", 4),
    ("?", 1),
    (":", 0),
    ("!", 0),
    ("(", 0),
    (")", 0),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    /// `010` is 8.
    Cpp,
    /// `010` is 10.
    Typed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Token {
    Number(i128),
    Sign(&'static str, u8),
    Cast(DType),
}

/// What each name stands for. It is nothing for a name whose value is not known.
#[derive(Default)]
pub struct Constants(BTreeMap<String, Vec<Token>>);

impl Constants {
    pub fn set(&mut self, name: &str, value: Option<i128>) {
        self.0.insert(name.into(), value.map(Token::Number).into_iter().collect());
    }

    /// A macro stands for its text, so `#define A 1 + 1` makes `A * 2` three.
    pub fn define(&mut self, name: &str, text: &str) {
        let tokens = self.tokens(text, Dialect::Cpp).unwrap_or_default();
        self.0.insert(name.into(), tokens);
    }

    /// `None` for all that is no such expression, overflows, or depends on whether a type has a sign.
    pub fn evaluate(&self, text: &str, dialect: Dialect) -> Option<i128> {
        let tokens = self.tokens(text, dialect)?;
        let mut rest = &tokens[..];
        binary(&mut rest, 1).filter(|_| rest.is_empty())
    }

    fn tokens(&self, text: &str, dialect: Dialect) -> Option<Vec<Token>> {
        let mut tokens = Vec::new();
        let mut rest = text.trim_start();
        while !rest.is_empty() {
            let (word, after) = split_word(rest);
            rest = if let Some((dtype, after)) = enclosed_type(rest, '(', ')') {
                tokens.push(Token::Cast(dtype));
                after
            } else if word.is_empty() {
                let (sign, strength) = SIGNS.into_iter().find(|(sign, _)| rest.starts_with(sign))?;
                tokens.push(Token::Sign(sign, strength));
                &rest[sign.len()..]
            } else if word == "static_cast" {
                let (dtype, after) = enclosed_type(after, '<', '>')?;
                tokens.push(Token::Cast(dtype));
                after
            } else if word == "sizeof" {
                let (dtype, after) = enclosed_type(after, '(', ')')?;
                tokens.push(Token::Number(dtype.size().into()));
                after
            } else {
                match self.0.get(word) {
                    Some(known) if known.is_empty() => return None,
                    Some(known) => tokens.extend(known),
                    None => tokens.push(
                        literal(word, dialect).map(Token::Number).or(type_named(word).map(Token::Cast))?,
                    ),
                }
                after
            }
            .trim_start();
            if tokens.len() > MOST_TOKENS {
                return None;
            }
        }
        Some(tokens)
    }
}

fn split_word(text: &str) -> (&str, &str) {
    text.split_at(text.find(|c: char| !c.is_ascii_alphanumeric() && !"_.'".contains(c)).unwrap_or(text.len()))
}

fn type_named(name: &str) -> Option<DType> {
    match name {
        "int" => Some(DType::Int32),
        "unsigned" => Some(DType::UInt32),
        "size_t" => Some(DType::UInt64),
        _ => DType::named(name),
    }
}

/// The type between the brackets that `text` starts with, and what follows them.
fn enclosed_type(text: &str, open: char, close: char) -> Option<(DType, &str)> {
    let (name, rest) = split_word(text.trim_start().strip_prefix(open)?.trim_start());
    Some((type_named(name)?, rest.trim_start().strip_prefix(close)?))
}

fn literal(word: &str, dialect: Dialect) -> Option<i128> {
    let lower = word.to_ascii_lowercase();
    let digits = lower.trim_end_matches(['u', 'l']).replace('\'', "");
    let (digits, radix) = match digits.as_bytes() {
        b"true" => ("1", 2),
        b"false" => ("0", 2),
        [b'0', b'x', ..] => (&digits[2..], 16),
        [b'0', b'b', ..] => (&digits[2..], 2),
        [b'0', ..] if dialect == Dialect::Cpp => (&*digits, 8),
        _ => (&*digits, 10),
    };
    let value = u64::from_str_radix(digits, radix).ok();
    value.or_else(|| Some(crate::number::whole(word).filter(|_| word.contains('_'))?.value)).map(i128::from)
}

fn expect(rest: &mut &[Token], wanted: &str) -> Option<()> {
    matches!(rest.split_off_first()?, Token::Sign(sign, _) if *sign == wanted).then_some(())
}

fn unary(rest: &mut &[Token]) -> Option<i128> {
    match *rest.split_off_first()? {
        Token::Number(number) => Some(number),
        Token::Cast(dtype) => {
            let bits = 8 * dtype.size() - u64::from(dtype.is_signed());
            let is_whole_type = dtype.is_integer() && dtype != DType::Bool;
            unary(rest).filter(|number| is_whole_type && (0..1_i128 << bits).contains(number))
        }
        Token::Sign("(", _) => binary(rest, 1).filter(|_| expect(rest, ")").is_some()),
        Token::Sign("-", _) => unary(rest)?.checked_neg(),
        Token::Sign("+", _) => unary(rest),
        Token::Sign("!", _) => Some((unary(rest)? == 0).into()),
        Token::Sign(..) => None,
    }
}

/// Takes operators as long as they bind at least as tightly as `weakest`.
fn binary(rest: &mut &[Token], weakest: u8) -> Option<i128> {
    let mut left = unary(rest)?;
    while let Some(&Token::Sign(sign, strength)) = rest.first()
        && strength >= weakest
    {
        *rest = &rest[1..];
        left = match sign {
            "?" => {
                let chosen = binary(rest, 1)?;
                expect(rest, ":")?;
                let other = binary(rest, 1)?;
                if left != 0 { chosen } else { other }
            }
            "**" => apply(left, sign, binary(rest, strength)?)?,
            _ => apply(left, sign, binary(rest, strength + 1)?)?,
        };
    }
    Some(left)
}

fn apply(left: i128, sign: &str, right: i128) -> Option<i128> {
    match sign {
        "+" => left.checked_add(right),
        "-" => left.checked_sub(right),
        "*" => left.checked_mul(right),
        // An unsigned operand would have wrapped around.
        _ if left < 0 || right < 0 => None,
        "/" => left.checked_div(right),
        "%" => left.checked_rem(right),
        "**" => left.checked_pow(right.try_into().ok()?),
        "<<" => left.checked_mul(2_i128.checked_pow(right.try_into().ok()?)?),
        ">>" => left.checked_shr(right.try_into().ok()?),
        "&" => Some(left & right),
        "|" => Some(left | right),
        "<" => Some((left < right).into()),
        ">" => Some((left > right).into()),
        "<=" => Some((left <= right).into()),
        ">=" => Some((left >= right).into()),
        "==" => Some((left == right).into()),
        "!=" => Some((left != right).into()),
        "&&" => Some((left != 0 && right != 0).into()),
        "||" => Some((left != 0 || right != 0).into()),
        _ => None,
    }
}
