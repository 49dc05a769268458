//! `strtod`'s syntax.

use crate::{Scalar, Trap};

/// The number that `text` starts with, rounded once to `scalar`, and how many bytes it takes. None gives two zeros.
pub fn leading_real(text: &[u8], scalar: Scalar) -> Result<(f64, usize), Trap> {
    let skip = |from: usize, belongs: fn(&u8) -> bool| {
        from + text[from..].iter().take_while(|byte| belongs(byte)).count()
    };
    let after_one_of =
        |at: usize, set: &[u8]| at + usize::from(text.get(at).is_some_and(|it| set.contains(it)));
    let start = skip(0, |byte| matches!(byte, b' ' | b'\t'..=b'\r'));
    let unsigned = after_one_of(start, b"+-");
    let has = |word: &str| {
        text[unsigned..].get(..word.len()).is_some_and(|it| it.eq_ignore_ascii_case(word.as_bytes()))
    };
    if has("0x") || has("nan(") {
        return Err(Trap::Refused("strtod(\"0x…\"), strtod(\"nan(…)\")".into()));
    }
    let end = match ["infinity", "inf", "nan"].into_iter().find(|word| has(word)) {
        Some(word) => unsigned + word.len(),
        None => {
            let mantissa = skip(after_one_of(skip(unsigned, u8::is_ascii_digit), b"."), u8::is_ascii_digit);
            let marked = after_one_of(mantissa, b"eE");
            let digits = after_one_of(marked, b"+-");
            let exponent = skip(digits, u8::is_ascii_digit);
            if marked > mantissa && exponent > digits { exponent } else { mantissa }
        }
    };
    let number = core::str::from_utf8(&text[start..end]).unwrap_or_default();
    let value = if scalar == Scalar::F32 { number.parse::<f32>().map(f64::from) } else { number.parse() };
    Ok(value.map_or((0.0, 0), |value| (value, end)))
}
