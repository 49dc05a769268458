//! One value: where it ends, which may be lines later, and what it comes to.

use alloc::{format, string::String, string::ToString, vec::Vec};

use super::expression::{Constants, Dialect};
use super::heads::{Sign, is_quote, quotation};
use super::{Doubt, folded};

/// Room for the longest array that a tiling has.
const LONGEST: usize = 1 << 14;
const OPERATORS: [char; 14] = ['+', '-', '*', '/', '%', '<', '>', '?', ':', '&', '|', '^', '×', '\\'];

/// The text of a value, as far as it has been seen.
pub struct Written {
    text: String,
    sign: Sign,
    /// Commas between words belong to it.
    is_shape: bool,
    open_brackets: usize,
    has_ended: bool,
}

fn is_shape(name: &str) -> bool {
    folded(name).ends_with("shape")
}

/// Whether a line such as `* 2;` or `: 64` goes on with an expression, and is neither a rule nor a list's item.
fn goes_on(line: &str) -> bool {
    let operand = line.trim_start_matches(OPERATORS);
    let words = || operand.split_whitespace();
    let is_word = |word: &str| word.chars().all(char::is_alphabetic);
    (1..=2).contains(&line[..line.len() - operand.len()].chars().count())
        && operand
            .trim_start()
            .chars()
            .next()
            .is_none_or(|c| c.is_ascii_alphanumeric() || "(_-!~".contains(c))
        && !words().zip(words().skip(1)).any(|(first, second)| is_word(first) && is_word(second))
}

impl Written {
    pub fn new(name: &str, sign: Sign) -> Self {
        Self { text: String::new(), sign, is_shape: is_shape(name), open_brackets: 0, has_ended: false }
    }

    /// Whether more of the value could follow at once.
    pub fn is_open(&self) -> bool {
        !self.has_ended && !self.text.ends_with(',')
    }

    /// Whether it only introduces the names after it, as `INFO:` and `cube = {` do.
    pub fn is_label(&self) -> bool {
        let is_empty = self.text.chars().all(|c| " {[(".contains(c) || is_quote(c));
        is_empty && !self.has_ended && (self.sign == Sign::Colon || self.open_brackets > 0)
    }

    /// Whether the next line's `start`, which is all of it or what comes before its first name, belongs to the value.
    pub fn takes(&self, start: &str, line: &str) -> bool {
        let stands_alone = start.len() == line.len() || start.contains([';', ',', ')']);
        let start = start.trim_start();
        match self.text.chars().next_back() {
            _ if self.has_ended => false,
            _ if self.open_brackets > 0 || self.sign == Sign::Bracket => true,
            None => stands_alone,
            Some(',') => stands_alone && start.chars().all(|c| c.is_ascii_digit() || ", ;".contains(c)),
            Some(last) => OPERATORS.contains(&last) || (stands_alone && goes_on(start)),
        }
    }

    /// Adds `piece`, up to the value's end if that is in it.
    pub fn push(&mut self, piece: &str) {
        let piece = piece.trim();
        let quoted = quotation(piece).filter(|_| self.text.is_empty()).unwrap_or(0);
        let end = piece.char_indices().skip_while(|(at, _)| *at < quoted).find(|&(at, c)| match c {
            '(' | '[' | '{' => {
                self.open_brackets += 1;
                false
            }
            ')' | ']' | '}' if self.open_brackets > 0 => {
                self.open_brackets -= 1;
                false
            }
            // A comma before a number belongs to the value, as in 1,024. The reader of numbers judges it.
            ',' if self.open_brackets == 0 && self.sign != Sign::Bracket && !self.is_shape => {
                piece[at + 1..].trim_start().starts_with(|c: char| !c.is_ascii_digit() && c != '-')
            }
            // Nor does a stray bracket end an expression.
            ')' | ']' | '}' => {
                self.sign == Sign::Bracket || !piece[at + 1..].trim_start().starts_with(['*', '/', '+'])
            }
            _ => c == ';',
        });
        self.has_ended = end.is_some();
        if self.text.ends_with('\\') {
            self.text.pop();
        }
        if self.text.len() <= LONGEST {
            self.text.push(' ');
            self.text += &piece[..end.map_or(piece.len(), |(at, _)| at)];
            self.text.truncate(self.text.trim_end().len());
            self.text.drain(..usize::from(self.text.starts_with(' ')));
        }
    }

    /// Without its quotes, and without what only separates it from the next or ends a sentence.
    pub fn text(&self) -> &str {
        let is_trailing = |c: char| " ,&|.。、".contains(c) || is_quote(c);
        let text = self.text.trim_end_matches(is_trailing);
        match quotation(&self.text) {
            Some(length) if length > text.len() => self.text[..length].trim_matches(is_quote).trim(),
            _ => text,
        }
    }

    pub fn doubt(&self) -> Option<Doubt> {
        let is_unclosed = self.open_brackets > 0 || (self.sign == Sign::Bracket && !self.has_ended);
        match self.sign {
            Sign::Change => Some(Doubt::Partial),
            Sign::Indexed if !self.text.starts_with('{') => Some(Doubt::Partial),
            _ => (is_unclosed || self.text.len() > LONGEST).then_some(Doubt::Unfinished),
        }
    }
}

/// What `written` comes to as the value of `name`.
pub fn work_out(name: &str, written: &str, constants: &Constants, dialect: Dialect) -> Result<String, Doubt> {
    if dialect == Dialect::Cpp && written.contains('^') {
        return Err(Doubt::Ambiguous);
    }
    let number = |text: &str| constants.evaluate(text, dialect).map(|number| number.to_string());
    let are_extents = is_shape(name)
        && !written.contains("**")
        && written.chars().all(|c| c.is_ascii_digit() || "* ".contains(c));
    let list = || {
        let inside = written.strip_prefix(['(', '[', '{'])?.strip_suffix([')', ']', '}'])?.trim_end();
        // Digits stay as they are, so that `(1,024)` does not become a pair that looks sound.
        let item = |item: &str| match item.trim() {
            digits if !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit()) => {
                Some(digits.into())
            }
            other => number(other),
        };
        let items: Vec<String> =
            inside.strip_suffix(',').unwrap_or(inside).split(',').map(item).collect::<Option<_>>()?;
        Some(if let [only] = &items[..] { only.clone() } else { format!("[{}]", items.join(", ")) })
    };
    Ok(number(written).filter(|_| !are_extents).or_else(list).unwrap_or_else(|| written.into()))
}
