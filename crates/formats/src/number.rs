//! Numbers as people type them: `1,024`, `0x400`, `1e3`, `2**20`, `16384U`, `16K`, `192 KB`, `192*1024`.
//!
//! The whole text is the number, or it is none. Nothing is rounded, and K is 1,024.

/// What was written after a number. Of a product, it is the last in this order that any factor has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Suffix {
    /// Nothing, what C++ puts there, or a word for a count of cores.
    Plain,
    /// `K`, `M` or `G`.
    Multiple,
    Elements,
    /// `B`, `KB`, `MiB` and so on.
    Bytes,
}

/// A whole number from 0 up, with its suffix multiplied in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Whole {
    pub value: u64,
    pub suffix: Suffix,
}

impl Whole {
    fn times(self, other: Self) -> Option<Self> {
        Some(Self { value: self.value.checked_mul(other.value)?, suffix: self.suffix.max(other.suffix) })
    }
}

const fn plain(value: u64) -> Whole {
    Whole { value, suffix: Suffix::Plain }
}

/// `None` also for a number that is ambiguous, as `1.000` and `1,5` are, or that needs more than 64 bits.
pub fn whole(text: &str) -> Option<Whole> {
    let text = text.to_ascii_lowercase().replace("**", "^");
    match text.split_once("<<") {
        Some((number, places)) => product(number)?.times(raised(plain(2), places)?),
        None => product(&text),
    }
}

/// Any number that Rust reads, any that [`whole`] does, with a sign, and `0.5f`, `0.1%` and `2**-10`.
pub fn real(text: &str) -> Option<f64> {
    let text = text.trim();
    if let Ok(number) = text.parse().or_else(|_| text.strip_suffix(['f', 'F']).unwrap_or(text).parse()) {
        return Some(number);
    }
    if let Some(percent) = text.strip_suffix('%') {
        return [percent.trim_end(), "e-2"].concat().parse().ok();
    }
    let magnitude = text.strip_prefix('-').unwrap_or(text).replace("**", "^");
    let number = match magnitude.split_once("^-") {
        Some((base, exponent)) => 1.0 / raised(literal(base)?, exponent)?.value as f64,
        None => whole(&magnitude)?.value as f64,
    };
    Some(if text.starts_with('-') { -number } else { number })
}

/// What stands inside `[8, 2048]`, `(8,)` or `torch.Size([8, 2048])`.
pub fn without_brackets(typed: &str) -> &str {
    let call = typed.split_once('(').filter(|(name, _)| {
        ["torch.size", "size", "tensorshape", "shape"].iter().any(|known| known.eq_ignore_ascii_case(name))
    });
    let typed = call.and_then(|(_, rest)| rest.strip_suffix(')')).map_or(typed, str::trim);
    let bracketed = [('[', ']'), ('(', ')'), ('{', '}')]
        .into_iter()
        .find_map(|(open, close)| typed.strip_prefix(open)?.strip_suffix(close));
    // Python prints a one-dimensional shape as `(8,)`.
    bracketed.map_or(typed, |inner| inner.trim_end().strip_suffix(',').unwrap_or(inner))
}

fn product(text: &str) -> Option<Whole> {
    let mut result = plain(1);
    for part in text.split('*') {
        let is_hexadecimal = part.trim_start().starts_with("0x");
        for factor in part.split(|c| c == 'x' && !is_hexadecimal) {
            result = result.times(match factor.split_once('^') {
                Some((base, exponent)) => raised(literal(base)?, exponent)?,
                None => literal(factor)?,
            })?;
        }
    }
    Some(result)
}

fn raised(base: Whole, exponent: &str) -> Option<Whole> {
    let exponent = literal(exponent).filter(|it| it.suffix.max(base.suffix) == Suffix::Plain)?;
    base.value.checked_pow(exponent.value.try_into().ok()?).map(plain)
}

/// The start of `text` that consists of digits and `others`, and the rest.
fn split_digits<'a>(text: &'a str, others: &str) -> (&'a str, &'a str) {
    text.split_at(text.find(|c: char| !c.is_ascii_digit() && !others.contains(c)).unwrap_or(text.len()))
}

fn literal(text: &str) -> Option<Whole> {
    let text = text.trim();
    if let Some(digits) = text.strip_prefix("0x").filter(|digits| !digits.starts_with('+')) {
        return u64::from_str_radix(&digits.trim_end_matches(['u', 'l']).replace(['_', '\''], ""), 16)
            .ok()
            .map(plain);
    }
    let (integer, rest) = split_digits(text.strip_prefix('+').unwrap_or(text), ",_'");
    let mut groups = integer.split([',', '_', '\'']);
    if groups.next()?.is_empty() || groups.any(|group| group.len() != 3) {
        return None;
    }
    let (fraction, rest) = rest.strip_prefix('.').map_or(("", rest), |rest| split_digits(rest, ""));
    // In much of the world `1.000` is a thousand.
    if fraction.len() == 3 && rest.is_empty() {
        return None;
    }
    let (exponent, rest) = match rest.strip_prefix('e').map(|rest| split_digits(rest, "+")) {
        Some((exponent, rest)) if !exponent.is_empty() => (exponent.parse().ok()?, rest),
        _ => (0, rest),
    };
    let fraction = fraction.trim_end_matches('0');
    let digits = [&integer.replace([',', '_', '\''], ""), fraction].concat().parse().ok()?;
    let scaled = plain(digits).times(unit(rest.trim_start())?)?;
    let places = u32::try_from(fraction.len()).ok()?;
    let shared = places.min(exponent);
    let divisor = 10_u64.checked_pow(places - shared)?;
    let value = scaled.value.is_multiple_of(divisor).then_some(scaled.value / divisor)?;
    Whole { value, ..scaled }.times(plain(10_u64.checked_pow(exponent - shared)?))
}

fn unit(word: &str) -> Option<Whole> {
    let power = word.bytes().next().and_then(|first| b"kmg".iter().position(|prefix| *prefix == first));
    let rest = if power.is_some() { word[1..].trim_start_matches(['i', ' ']) } else { word };
    let suffix = match rest {
        "" if power.is_some() => Suffix::Multiple,
        "" | "u" | "l" | "ul" | "ll" | "ull" if power.is_none() => Suffix::Plain,
        "cores" | "核" | "个核" | "个" if power.is_none() => Suffix::Plain,
        "b" | "byte" | "bytes" | "字节" => Suffix::Bytes,
        "elements" | "元素" | "个元素" => Suffix::Elements,
        _ => return None,
    };
    Some(Whole { value: power.map_or(1, |power| 1024 << (10 * power)), suffix })
}
