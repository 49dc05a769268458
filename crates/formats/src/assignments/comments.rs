//! Takes the comments of C++, Python and .ini files out of a text, a line at a time.

use alloc::string::String;

#[derive(Default)]
pub struct Comments {
    /// What ends the comment or Python's long string that an earlier line has begun.
    closer: Option<&'static str>,
    /// Whether the last line was a `//` comment that a backslash continues.
    is_continued: bool,
}

pub struct Stripped<'a> {
    pub code: String,
    /// What follows a `//`.
    pub remark: &'a str,
}

const LONG_QUOTE: &str = "\"\"\"";

impl Comments {
    pub fn is_inside(&self) -> bool {
        self.closer.is_some()
    }

    /// A `#` at the start stays, since it may begin a directive. Strings that are printed go with the comments.
    pub fn strip<'a>(&mut self, line: &'a str) -> Stripped<'a> {
        let mut code = String::new();
        let is_comment = self.is_continued || (!self.is_inside() && line.trim_start().starts_with(';'));
        let mut rest = if is_comment { "" } else { line };
        self.is_continued &= line.ends_with('\\');
        let last_closer = line.rfind("*/");
        loop {
            if let Some(closer) = self.closer {
                let Some((_, after)) = rest.split_once(closer) else { break };
                code.push(' ');
                rest = after;
                self.closer = None;
            }
            let (before, from) = rest.split_at(rest.find(['/', '#', '"']).unwrap_or(rest.len()));
            code += before;
            let mut kept = 1;
            // As in `lib/*.so`, `https://` and `page/#top`.
            let is_in_path = code.ends_with(|c: char| c.is_ascii_alphabetic() || "./:".contains(c));
            match from.as_bytes() {
                [] => break,
                [b'/', b'/', ..] if !code.ends_with(':') => {
                    self.is_continued = line.ends_with('\\');
                    return Stripped { code, remark: &from[2..] };
                }
                _ if from.starts_with(LONG_QUOTE) && code.trim_end().is_empty() => {
                    self.closer = Some(LONG_QUOTE);
                    rest = &from[LONG_QUOTE.len()..];
                    continue;
                }
                [b'/', b'*', ..] if !is_in_path || last_closer > Some(line.len() - from.len() + 1) => {
                    self.closer = Some("*/");
                    rest = &from[2..];
                    continue;
                }
                [b'#', ..] if !is_in_path && !code.trim_end().is_empty() => break,
                [b'"', ..] => {
                    kept = from[1..].find('"').map_or(1, |length| length + 2);
                    let before = code.trim_end();
                    if before.ends_with('(') || before.ends_with("<<") {
                        code += "\"\"";
                        rest = &from[kept..];
                        continue;
                    }
                }
                _ => {}
            }
            code += &from[..kept];
            rest = &from[kept..];
        }
        Stripped { code, remark: "" }
    }
}
