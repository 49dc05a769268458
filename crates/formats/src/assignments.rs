//! Finds `name = value` in a tiling as CANN logs it, as `PrintTilingData` prints it, as C++, as JSON, or as someone
//! has typed it.

use alloc::{string::String, vec::Vec};

/// What CANN puts before each field of a tiling in its log.
const LOG_MARK: &str = "matmultiling:";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Assignment {
    /// Without any `tiling.`, `tiling->` or `set_` before it.
    pub name: String,
    /// Without quotes.
    pub value: String,
    /// From 1.
    pub line: usize,
}

/// The assignments of a decoded text, in order.
///
/// If any line is marked as part of a tiling, by CANN's log or by `tiling.`, only such lines are read: the rest of a
/// log has assignments of its own.
pub fn read(text: &str) -> Vec<Assignment> {
    let after = |mark: &'static str| {
        let marked = text.lines().enumerate().filter_map(move |(number, line)| {
            let line = without_comment(line);
            let place = line
                .as_bytes()
                .windows(mark.len())
                .position(|window| window.eq_ignore_ascii_case(mark.as_bytes()))?;
            Some((number, &line[place + mark.len()..]))
        });
        marked.flat_map(|(number, rest)| {
            in_line(rest, number + 1)
                .into_iter()
                .filter(move |found| starts_with_name(rest, &found.name) || rest.contains(';'))
        })
    };
    let mut marked: Vec<Assignment> = after(LOG_MARK).collect();
    let printed = after("tiling.");
    // Both forms may print the same tiling, and then the second has fields that the first lacks.
    for found in printed {
        marked.insert(marked.partition_point(|other| other.line <= found.line), found);
    }
    if !marked.is_empty() {
        return marked;
    }
    text.lines().enumerate().flat_map(|(number, line)| in_line(without_comment(line), number + 1)).collect()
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
    text.split_at(text.char_indices().find(ends).map_or(text.len(), |(at, _)| at))
}
