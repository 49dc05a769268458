//! The constants, macros and variables that a file defines as a whole number, which a search may edit.

use alloc::{string::String, vec::Vec};
use core::ops::Range;

use cxx_base::Position;
use cxx_syntax::{Token, TokenKind};

/// As in `constexpr int32_t TILE = 8 * 1024;` or `#define TILE 256`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Constant {
    pub name: String,
    pub value: u64,
    /// It is a macro under `#ifndef`, so `-D` overrules it.
    pub is_default: bool,
    /// It is not `const`, so another of that name may be something else altogether.
    pub is_variable: bool,
    /// The bytes of its value in the file.
    pub written: Range<usize>,
}

/// `const`, and then a type such as `unsigned long int`.
const LONGEST_TYPE: usize = 4;

/// `words` are the spellings of the `tokens` of `text`. The constants come in the order of the text.
pub(crate) fn find(text: &str, tokens: &[Token], words: &[&str]) -> Vec<Constant> {
    let mut constants = Vec::new();
    let mut lines = None;
    for at in 1..tokens.len() {
        let mut is_variable = false;
        let (name, value, is_default) = match &words[at - 1..] {
            ["#", "define", name, _, ..] if tokens[at + 2].follows_space => {
                let end = (at + 2..tokens.len()).find(|it| tokens[*it].starts_line).unwrap_or(tokens.len());
                (name, at + 2..end, words[..at - 1].ends_with(&["ifndef", *name]))
            }
            [name, "=", rest @ ..] if at > 1 && tokens[at - 2].kind == TokenKind::Word => {
                let before = words[..at - 1].iter().rev().take(LONGEST_TYPE);
                let before: Vec<&str> =
                    before.copied().take_while(|it| !matches!(*it, ";" | "{" | "}")).collect();
                is_variable = !before.iter().any(|word| matches!(*word, "const" | "constexpr"));
                let is_declared = !before.iter().any(|word| matches!(*word, "for" | "else" | "return"));
                let end = rest.iter().take(8).position(|word| *word == ";").filter(|_| is_declared);
                (name, at + 1..at + 1 + end.unwrap_or(0), false)
            }
            _ => continue,
        };
        // A variable that starts at 0 or 1 is counted up.
        let Some(product) = product(&words[value.clone()]).filter(|it| !is_variable || *it > 1) else {
            continue;
        };
        let lines: &Vec<usize> = lines.get_or_insert_with(|| line_starts(text));
        let start = offset(text, lines, tokens[value.start].at);
        let last = offset(text, lines, tokens[value.end - 1].at);
        let last_word = words[value.end - 1];
        // A very long line has no columns.
        if text[start..].starts_with(words[value.start]) && text[last..].starts_with(last_word) {
            let written = start..last + last_word.len();
            constants.push(Constant {
                name: (*name).into(),
                value: product,
                is_default,
                is_variable,
                written,
            });
        }
    }
    constants
}

/// Of whole numbers with `*` between them, perhaps in brackets.
fn product(words: &[&str]) -> Option<u64> {
    let words = if let ["(", inner @ .., ")"] = words { inner } else { words };
    let factor = |factor: &[&str]| {
        let [number] = factor else { return None };
        number.trim_end_matches(['u', 'U', 'l', 'L']).parse::<u64>().ok()
    };
    words.split(|word| *word == "*").try_fold(1, |product: u64, it| product.checked_mul(factor(it)?))
}

fn line_starts(text: &str) -> Vec<usize> {
    [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect()
}

fn offset(text: &str, line_starts: &[usize], at: Position) -> usize {
    let start = line_starts[at.line as usize - 1];
    let column = text[start..].char_indices().nth(usize::from(at.column) - 1);
    column.map_or(text.len(), |(offset, _)| start + offset)
}
