//! Where in a line a name is given a value.

use alloc::{string::String, vec::Vec};

use super::LAUNCH;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sign {
    Equals,
    Colon,
    /// `set_name(` or `name{`, whose value ends with the bracket.
    Bracket,
    /// `name[2] =`, which declares an array or sets one element.
    Indexed,
    /// `+=`, `++` and the like.
    Change,
}

/// A name and its sign. Its value lies between its end and the next one's start.
pub struct Head {
    pub start: usize,
    pub end: usize,
    pub path: String,
    pub sign: Sign,
}

pub fn is_quote(c: char) -> bool {
    "\"'`“”‘’".contains(c)
}

/// The length of the quotation that `text` starts with, with both its marks.
pub fn quotation(text: &str) -> Option<usize> {
    let inside = text.strip_prefix(is_quote)?;
    Some(text.len() - inside.split_once(is_quote)?.1.len())
}

fn is_in_path(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_' || c == '.'
}

/// The start of the path that `text` ends with, and the path.
fn path_at_end<'a>(text: &'a str) -> Option<(usize, String)> {
    let text = text.trim_end_matches(|c| c == ' ' || is_quote(c));
    // Markdown's bold.
    let text = text.strip_suffix("**").unwrap_or(text);
    // `parts[0].length` is `parts.0.length`.
    let before_index = |before: &'a str| {
        let index = before.strip_suffix(']').filter(|_| text[before.len()..].starts_with('.'))?;
        index.trim_end_matches(|c: char| c.is_ascii_digit()).strip_suffix('[')
    };
    let mut before = text.trim_end_matches(is_in_path);
    while let Some(owner) =
        before.strip_suffix("->").or(before_index(before)).filter(|it| it.ends_with(is_in_path))
    {
        before = owner.trim_end_matches(is_in_path);
    }
    let path = text[before.len()..].replace("->", ".").replace('[', ".").replace(']', "");
    let is_name = super::last_name(&path).starts_with(|c: char| c.is_ascii_alphabetic() || c == '_');
    is_name.then(|| (before.len(), path.trim_start_matches('.').into()))
}

/// The head whose sign starts `after`, with its start in `before` and its end in `after`.
fn head(before: &str, after: &str, is_statement: bool) -> Option<Head> {
    let named = |before, sign, end| path_at_end(before).map(|(start, path)| Head { start, end, path, sign });
    match after.as_bytes() {
        [b'=', b'=', ..] | [b':', b':', ..] => None,
        [b':', b'=', ..] | [b'=', b'>', ..] => named(before, Sign::Equals, 2),
        [b':', ..] => named(before, Sign::Colon, 1),
        [b'=', ..] => {
            let changed = before.strip_suffix(['+', '-', '*', '/', '%', '&', '|', '^']);
            let index = before.trim_end().strip_suffix(']').and_then(|it| it.rsplit_once('['));
            match (changed.or(before.strip_suffix("<<")).or(before.strip_suffix(">>")), index) {
                (Some(before), _) => named(before.trim_end_matches(['/', '*']), Sign::Change, 1),
                // Python's `tiling["baseM"] =`.
                (_, Some((_, key))) if key.starts_with(is_quote) => {
                    named(before.trim_end().trim_end_matches(']'), Sign::Equals, 1)
                }
                (_, Some((array, _))) => named(array, Sign::Indexed, 1),
                _ => named(before, Sign::Equals, 1),
            }
        }
        [b'(', ..] => {
            let mut call = named(before, Sign::Bracket, 1)?;
            let name = super::last_name(&call.path);
            call.path = match name.strip_prefix("set_") {
                Some(field) => [&call.path[..call.path.len() - name.len()], field].concat(),
                None => (name == "SetBlockDim").then(|| LAUNCH.into())?,
            };
            Some(call)
        }
        [b'{', b'0'..=b'9', ..] if is_statement => named(before, Sign::Bracket, 1),
        [b'+', b'+', ..] | [b'-', b'-', ..] if is_statement => {
            let operand = after.len() - after[2..].trim_start_matches(is_in_path).len();
            let prefixed =
                || Some(Head { start: before.len(), ..named(&after[..operand], Sign::Change, operand)? });
            if operand > 2 { prefixed() } else { named(before, Sign::Change, 2) }
        }
        _ => None,
    }
}

/// Words that begin a name of several, as in `base M`.
const FIRST_WORDS: [&str; 9] = ["base", "block", "buffer", "core", "num", "single", "step", "tile", "total"];

/// Takes in what stands before the line's first name and changes its meaning: neither `base M` nor `M * N` is `M` or `N`.
fn widen(line: &str, head: &mut Head) {
    for _ in 0..3 {
        let before = line[..head.start].trim_end();
        let factor = before.strip_suffix(['*', '/', '×', '+']).or(before.strip_suffix(" x"));
        let Some((start, word)) = path_at_end(factor.unwrap_or(before)) else { return };
        head.path = match factor {
            Some(_) => line[start..].split(['=', ':']).next().unwrap_or_default().trim().replace('.', "_"),
            None if FIRST_WORDS.contains(&&*word.to_ascii_lowercase()) && !head.path.contains('.') => {
                [&word, "_", &head.path].concat()
            }
            None => return,
        };
        head.start = start;
    }
}

/// The heads of a line without comments, from left to right.
pub fn find(line: &str, is_statement: bool) -> Vec<Head> {
    let mut heads: Vec<Head> = Vec::new();
    // No name reaches back over a sign, which keeps the search linear.
    let mut floor = 0;
    let mut open_questions = 0;
    for (at, sign) in line.match_indices(['=', ':', '(', '{', '+', '-', '?']) {
        let is_doubled = line[at + 1..].starts_with(sign);
        if at < floor || ("+-".contains(sign) && !is_doubled) {
            continue;
        }
        let before = &line[floor..at];
        let start = core::mem::replace(&mut floor, at + 1 + usize::from(is_doubled && sign != "("));
        if sign == "?" && heads.last().is_some_and(|head| head.sign != Sign::Colon) {
            open_questions += 1;
        } else if sign == ":" && open_questions > 0 && !is_doubled {
            open_questions -= 1;
        } else if let Some(found) = head(before, &line[at..], is_statement) {
            let end = at + found.end;
            let value = line[end..].trim_start();
            floor = quotation(value).map_or(end, |length| line.len() - value.len() + length);
            let start = start + found.start;
            match heads.last_mut() {
                // Python's `tileLength: int = 1024`.
                Some(last)
                    if last.sign == Sign::Colon
                        && ["int =", "int="].contains(&line[last.end..end].trim()) =>
                {
                    last.end = end;
                    last.sign = Sign::Equals;
                }
                _ => heads.push(Head { start, end, ..found }),
            }
        }
    }
    if let Some(first) = heads.first_mut().filter(|head| matches!(head.sign, Sign::Equals | Sign::Colon)) {
        widen(line, first);
    }
    heads
}
