//! `printf`'s formats.

use alloc::{format, string::String, vec::Vec};

use cxx_base::limits::MAX_PRINTED_BYTES;

use crate::{Memory, Scalar, Taint, Trap, Value};

/// Wider fields and more digits than this are unsupported.
const MAX_FIELD: usize = 400;

/// `arguments` are the format, and then each value after the number of its [`Scalar`].
pub fn format(memory: &Memory, arguments: &[Value]) -> Result<Vec<u8>, Trap> {
    let (pattern, rest) = arguments.split_first().ok_or(Trap::Format)?;
    let mut values =
        rest.as_chunks().0.iter().map(|[scalar, value]| (Scalar::ALL[scalar.bits as usize], *value));
    let (mut pattern, mut text) = (memory.c_string(pattern.bits)?, Vec::new());
    while let Some(&byte) = pattern.split_off_first().filter(|_| text.len() <= MAX_PRINTED_BYTES) {
        if byte != b'%' {
            text.push(byte);
            continue;
        }
        let flags = take(&mut pattern, |byte| b"-+ #0".contains(byte));
        let mut number = |pattern: &mut &[u8]| match take(pattern, |byte| *byte == b'*') {
            [] => take(pattern, u8::is_ascii_digit)
                .iter()
                .fold(0, |n, digit| i64::from(i32::MAX).min(n * 10 + i64::from(digit - b'0'))),
            _ => values.next().map_or(0, |(_, value)| i64::from(value.bits as i32)),
        };
        // A negative width pads on the right, and a negative precision is none.
        let width = number(&mut pattern);
        let precision = (!take(&mut pattern, |byte| *byte == b'.').is_empty())
            .then(|| number(&mut pattern))
            .and_then(|digits| usize::try_from(digits).ok());
        let length = take(&mut pattern, |byte| b"hlzjtL".contains(byte));
        let conversion = pattern.split_off_first();
        if conversion.is_some_and(|byte| b"aAn".contains(byte)) {
            return Err(Trap::Refused("printf(\"%a\"), printf(\"%n\")".into()));
        }
        let Some(&conversion) = conversion.filter(|byte| b"diuxXopcsfFeEgG".contains(byte)) else {
            text.push(b'%');
            continue;
        };
        let (scalar, value) = values.next().ok_or(Trap::Format)?;
        if width.unsigned_abs() > MAX_FIELD as u64 || (conversion != b's' && precision > Some(MAX_FIELD)) {
            return Err(Trap::Refused(format!("printf(\"%*d\", width > {MAX_FIELD})")));
        }
        let is_real = b"fFeEgG".contains(&conversion);
        let mut field = match conversion {
            _ if value.taint == Taint::UNKNOWN => b"?".into(),
            b'c' => [value.bits as u8].into(),
            b's' => string(memory, value.bits, precision)?.into(),
            b'p' if value.bits == 0 => b"(nil)".into(),
            _ if is_real => {
                float(scalar.to_f64(value.bits), conversion, flags, precision.unwrap_or(6)).into_bytes()
            }
            _ => integer(scalar.convert(Scalar::I64, value.bits), conversion, length, flags, precision)
                .into_bytes(),
        };
        let is_number = !matches!(conversion, b'c' | b's');
        if is_number && field.first() != Some(&b'-') && !b"uxXop".contains(&conversion) {
            field.splice(..0, [b'+', b' '].into_iter().find(|sign| flags.contains(sign)));
        }
        let takes_zeros = if is_real { scalar.to_f64(value.bits).is_finite() } else { precision.is_none() };
        let (at, filler) = match () {
            _ if flags.contains(&b'-') || width < 0 => (field.len(), b' '),
            _ if is_number && flags.contains(&b'0') && takes_zeros => match field[..] {
                [b'-' | b'+' | b' ', ..] => (1, b'0'),
                [b'0', b'x' | b'X', ..] => (2, b'0'),
                _ => (0, b'0'),
            },
            _ => (0, b' '),
        };
        let missing = (width.unsigned_abs() as usize).saturating_sub(field.len());
        field.splice(at..at, core::iter::repeat_n(filler, missing));
        text.append(&mut field);
    }
    Ok(text)
}

fn take<'a>(rest: &mut &'a [u8], belongs: impl Fn(&u8) -> bool) -> &'a [u8] {
    rest.split_off(..rest.iter().take_while(|byte| belongs(byte)).count()).unwrap_or_default()
}

/// With a precision, the text need not end in a zero.
fn string(memory: &Memory, pointer: u64, precision: Option<usize>) -> Result<&[u8], Trap> {
    let most = precision.unwrap_or(MAX_PRINTED_BYTES).min(MAX_PRINTED_BYTES);
    let bytes = memory.read(pointer, most as u64).or_else(|_| memory.c_string(pointer))?;
    Ok(bytes.split(|byte| *byte == 0).next().unwrap_or_default())
}

fn integer(bits: u64, conversion: u8, length: &[u8], flags: &[u8], precision: Option<usize>) -> String {
    let (signed, unsigned) = match length {
        [] if conversion != b'p' => (Scalar::I32, Scalar::U32),
        b"h" => (Scalar::I16, Scalar::U16),
        b"hh" => (Scalar::I8, Scalar::U8),
        _ => (Scalar::I64, Scalar::U64),
    };
    let (value, digits, is_marked) =
        (unsigned.wrap(bits), precision.unwrap_or(1), flags.contains(&b'#') && bits != 0);
    match conversion {
        b'o' if value == 0 && digits == 0 && flags.contains(&b'#') => "0".into(),
        _ if value == 0 && digits == 0 => String::new(),
        b'u' => format!("{value:0digits$}"),
        b'o' if is_marked => format!("0{value:0rest$o}", rest = digits.saturating_sub(1)),
        b'o' => format!("{value:0digits$o}"),
        b'x' | b'p' => {
            format!("{}{value:0digits$x}", if is_marked || conversion == b'p' { "0x" } else { "" })
        }
        b'X' => format!("{}{value:0digits$X}", if is_marked { "0X" } else { "" }),
        _ => {
            let value = signed.wrap(bits) as i64;
            format!("{}{:0digits$}", if value < 0 { "-" } else { "" }, value.unsigned_abs())
        }
    }
}

fn float(value: f64, conversion: u8, flags: &[u8], precision: usize) -> String {
    let keeps_point = flags.contains(&b'#');
    let scientific = |precision: usize| {
        let text = format!("{value:.precision$e}");
        let (digits, exponent) = text.split_once('e').unwrap_or((&text, "0"));
        (String::from(digits), exponent.parse::<i32>().unwrap_or(0))
    };
    let trim = |digits: &str| {
        String::from(if digits.contains('.') && !keeps_point {
            digits.trim_end_matches('0').trim_end_matches('.')
        } else {
            digits
        })
    };
    let mut text = match conversion.to_ascii_lowercase() {
        _ if !value.is_finite() => format!("{value}").to_lowercase(),
        b'f' => format!("{value:.precision$}"),
        b'e' => {
            let (digits, exponent) = scientific(precision);
            format!("{digits}e{exponent:+03}")
        }
        _ => match scientific(precision.max(1) - 1) {
            (_, exponent) if (-4..precision.max(1) as i32).contains(&exponent) => {
                trim(&format!("{value:.*}", (precision.max(1) as i32 - 1 - exponent) as usize))
            }
            (digits, exponent) => format!("{}e{exponent:+03}", trim(&digits)),
        },
    };
    if keeps_point && value.is_finite() && !text.contains('.') {
        text.insert(text.find('e').unwrap_or(text.len()), '.');
    }
    if conversion.is_ascii_uppercase() { text.to_uppercase() } else { text }
}

/// The shortest text that reads back as this value.
pub fn shortest(scalar: Scalar, bits: u64) -> String {
    match scalar {
        Scalar::Bool => format!("{}", bits != 0),
        Scalar::F64 => format!("{:?}", f64::from_bits(bits)),
        _ if scalar.is_float() => format!("{:?}", scalar.to_f64(bits) as f32),
        Scalar::U64 => format!("{bits}"),
        _ => format!("{}", bits as i64),
    }
}
