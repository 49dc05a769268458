//! The values of numbers, characters and strings.

use alloc::{string::String, vec::Vec};

use cxx_base::Scalar;

/// A number's type and bits, or `None` if it is malformed or too large.
pub fn number(spelling: &str) -> Option<(Scalar, u64)> {
    let text: String = spelling.chars().filter(|c| *c != '\'').map(|c| c.to_ascii_lowercase()).collect();
    let (radix, digits) = match text.as_bytes() {
        [b'0', b'x', ..] => (16, &text[2..]),
        [b'0', b'b', ..] => (2, &text[2..]),
        _ if text.contains(['.', 'e']) => return float(&text),
        [b'0', ..] => (8, &text[..]),
        _ => (10, &text[..]),
    };
    let (digits, suffix) = digits.split_at(digits.trim_end_matches(['u', 'l']).len());
    let value = u64::from_str_radix(digits, radix).ok()?;
    let (is_unsigned, is_long) = (suffix.contains('u'), suffix.contains('l'));
    let scalar = match value {
        ..=0x7fff_ffff if !is_unsigned && !is_long => Scalar::I32,
        ..=0xffff_ffff if !is_long && (is_unsigned || radix != 10) => Scalar::U32,
        ..=0x7fff_ffff_ffff_ffff if !is_unsigned => Scalar::I64,
        _ => Scalar::U64,
    };
    Some((scalar, value))
}

fn float(text: &str) -> Option<(Scalar, u64)> {
    match text.strip_suffix('f') {
        Some(digits) => Some((Scalar::F32, digits.parse::<f32>().ok()?.to_bits().into())),
        None => Some((Scalar::F64, text.trim_end_matches('l').parse::<f64>().ok()?.to_bits())),
    }
}

/// The bytes between a literal's quotes.
pub fn unescape(spelling: &str) -> Vec<u8> {
    if let Some((mark, raw)) = spelling.strip_prefix("R\"").and_then(|raw| raw.split_once('(')) {
        return raw.get(..raw.len().saturating_sub(mark.len() + 2)).unwrap_or_default().into();
    }
    let (mut rest, mut bytes) = (spelling.get(1..spelling.len() - 1).unwrap_or_default(), Vec::new());
    while let Some((plain, escape)) = rest.split_once('\\') {
        bytes.extend_from_slice(plain.as_bytes());
        let Some(letter) = escape.chars().next() else { return bytes };
        let digits = |skip: usize, most: usize, radix: u32| {
            let len = escape[skip..].chars().take(most).take_while(|c| c.is_digit(radix)).count();
            (u32::from_str_radix(&escape[skip..][..len], radix).unwrap_or(0), skip + len)
        };
        let (code, len) = match letter {
            '0'..='7' => digits(0, 3, 8),
            'x' => digits(1, 2, 16),
            'u' => digits(1, 4, 16),
            'n' => (10, 1),
            't' => (9, 1),
            'r' => (13, 1),
            'a' => (7, 1),
            'b' => (8, 1),
            'f' => (12, 1),
            'v' => (11, 1),
            'e' => (27, 1),
            other => (other.into(), other.len_utf8()),
        };
        rest = &escape[len..];
        match letter {
            '\r' => rest = rest.strip_prefix('\n').unwrap_or(rest),
            '\n' => {}
            '0'..='7' | 'x' => bytes.push(code as u8),
            _ => bytes.extend(char::from_u32(code).unwrap_or('?').encode_utf8(&mut [0; 4]).bytes()),
        }
    }
    bytes.extend_from_slice(rest.as_bytes());
    bytes
}
