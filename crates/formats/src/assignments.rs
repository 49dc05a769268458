//! Finds `name = value` in a tiling as CANN logs it, as `PrintTilingData` prints it, as C++, as JSON, or as someone
//! has typed it.

use alloc::{string::String, string::ToString, vec::Vec};

/// What CANN puts before each field of a tiling in its log.
const LOG_MARK: &str = "matmultiling:";

/// A name in an expression is looked for among this many assignments before it, so a long log is read in linear time.
const REACH: usize = 256;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Assignment {
    /// Without any `tiling.`, `tiling->` or `set_` before it.
    pub name: String,
    /// Without quotes.
    pub value: String,
    /// From 1.
    pub line: usize,
}

/// The assignments of a decoded text, in order. Products and quotients of numbers and earlier names are worked out.
///
/// If any line is marked as part of a tiling, by CANN's log or by `tiling.`, only such lines are read: the rest of a
/// log has assignments of its own. Host code sets its block count apart from the tiling, so that is kept too.
pub fn read(text: &str) -> Vec<Assignment> {
    let (mut all, mut is_marked) = (Vec::new(), Vec::new());
    let mut is_log = false;
    for (line, number) in text.lines().map(without_comment).zip(1..) {
        let logged = after(line, LOG_MARK).next();
        let rest = logged.or(after(line, "tiling.").find(is_field));
        for mut found in in_line(rest.unwrap_or(line), number) {
            if let Some(value) = evaluate(&found.value, &all).filter(|_| found.name != "shape") {
                found.value = value.to_string();
            }
            is_marked
                .push(rest.is_some_and(|rest| starts_with_name(rest, &found.name) || rest.contains(';')));
            is_log |= logged.is_some();
            all.push(found);
        }
    }
    if is_marked.contains(&true) {
        let mut is_marked = is_marked.into_iter();
        all.retain(|found| {
            is_marked.next() == Some(true)
                || (!is_log && found.name.replace('_', "").eq_ignore_ascii_case("blockDim"))
        });
    }
    all
}

/// What follows each `mark` in the line.
fn after<'a>(line: &'a str, mark: &'static str) -> impl Iterator<Item = &'a str> {
    let windows = line.as_bytes().windows(mark.len()).enumerate();
    windows
        .filter(move |(_, window)| window.eq_ignore_ascii_case(mark.as_bytes()))
        .map(move |(place, _)| &line[place + mark.len()..])
}

/// Tells `tiling.baseM = 16` from the `add_tiling.cpp:45` of a log line.
fn is_field(rest: &&str) -> bool {
    rest.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '_')
        .trim_start()
        .starts_with(['=', '('])
}

/// Works from left to right, as C++ does.
fn evaluate(expression: &str, earlier: &[Assignment]) -> Option<u64> {
    let signs = core::iter::once("*").chain(expression.matches(['*', '/']));
    signs.zip(expression.split(['*', '/'])).try_fold(1_u64, |result, (sign, operand)| {
        let operand = operand.trim();
        let named = || earlier.iter().rev().take(REACH).find(|constant| constant.name == operand);
        let operand = operand.parse().ok().or_else(|| named()?.value.parse().ok())?;
        if sign == "*" { result.checked_mul(operand) } else { result.checked_div(operand) }
    })
}

fn starts_with_name(text: &str, name: &str) -> bool {
    text.trim_start().trim_start_matches("set_").starts_with(name)
}

fn without_comment(line: &str) -> &str {
    let end = [" //", " #"].iter().filter_map(|mark| line.find(mark)).min().unwrap_or(line.len());
    if line.trim_start().starts_with(['#', ';']) || line.trim_start().starts_with("//") {
        ""
    } else {
        &line[..end]
    }
}

fn is_quote(c: char) -> bool {
    "\"'“”‘’".contains(c)
}

fn in_line(mut rest: &str, line: usize) -> Vec<Assignment> {
    let mut found = Vec::new();
    while let Some(sign) = rest.find(['=', ':', '(']) {
        let before = rest[..sign].trim_end_matches(|c: char| c == ' ' || is_quote(c));
        let name = &before[before.trim_end_matches(|c: char| c.is_ascii_alphanumeric() || c == '_').len()..];
        let name = if name == "SetBlockDim" { "set_blockDim" } else { name };
        let is_call = rest[sign..].starts_with('(');
        rest = rest[sign + 1..].trim_start();
        if name.starts_with(|c: char| c.is_ascii_alphabetic())
            && is_call == name.starts_with("set_")
            && !rest.starts_with(['{', ':'])
        {
            let value;
            (value, rest) = split_value(rest);
            found.push(Assignment {
                name: name.trim_start_matches("set_").into(),
                value: plain(value).into(),
                line,
            });
        }
    }
    found
}

/// Without a sentence's full stop, or the `.0` that some programs give whole numbers. `1.000` may mean a thousand,
/// so it stays as it is.
fn plain(value: &str) -> &str {
    let value = value.trim().trim_end_matches(['.', '。']);
    value.strip_suffix(".0").unwrap_or(value)
}

/// Whether `text` starts with a `/* … */` after which the value does not go on.
fn is_last_comment(text: &str) -> bool {
    let after = text.strip_prefix("/*").and_then(|comment| comment.split_once("*/"));
    after.is_some_and(|(_, rest)| rest.trim_start().chars().next().is_none_or(|c| ";,})".contains(c)))
}

/// The value at the start of `text`, and what follows it.
fn split_value(text: &str) -> (&str, &str) {
    if let Some(quoted) = text.strip_prefix(is_quote) {
        return quoted.split_once(is_quote).unwrap_or((quoted, ""));
    }
    if let Some(end) = text.find(']').filter(|_| text.starts_with('[')) {
        return text.split_at(end + 1);
    }
    // A comma or a space between digits is part of the number, as in 1,024. The reader of numbers judges it.
    let is_inside_number = |at: usize| {
        text[at + 1..].starts_with(|c: char| c.is_ascii_digit())
            && text[..at].ends_with(|c: char| c.is_ascii_digit())
    };
    let ends = |(at, c): &(usize, char)| ";&})".contains(*c) || (", ".contains(*c) && !is_inside_number(*at));
    let end = text.char_indices().find(ends).map_or(text.len(), |(at, _)| at);
    // An expression is taken whole, so that its first operand never passes for its value.
    let is_operator = |c: char| "*/+-<>%×".contains(c);
    let next = text[end..].trim_start();
    let goes_on =
        text[..end].ends_with(is_operator) || (next.starts_with(is_operator) && !is_last_comment(next));
    text.split_at(if goes_on { text.find([';', ',', '}', ')']).unwrap_or(text.len()) } else { end })
}
