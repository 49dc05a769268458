//! Takes the comments of C++, Python and .ini files out of a text, a line at a time.

use alloc::string::String;

#[derive(Default)]
pub struct Comments {
    /// Whether a `/*` of an earlier line is still open.
    pub is_inside: bool,
}

pub struct Stripped<'a> {
    pub code: String,
    /// What follows a `//`.
    pub remark: &'a str,
}

impl Comments {
    /// A `#` at the start stays, since it may begin a directive. Strings that are printed go with the comments.
    pub fn strip<'a>(&mut self, line: &'a str) -> Stripped<'a> {
        let mut code = String::new();
        let mut rest = if !self.is_inside && line.trim_start().starts_with(';') { "" } else { line };
        let last_closer = line.rfind("*/");
        loop {
            if self.is_inside {
                let Some((_, after)) = rest.split_once("*/") else { break };
                code.push(' ');
                rest = after;
                self.is_inside = false;
            }
            let (before, from) = rest.split_at(rest.find(['/', '#', '"']).unwrap_or(rest.len()));
            code += before;
            let mut kept = 1;
            // As in `lib/*.so`, `https://` and `page/#top`.
            let is_in_path = code.ends_with(|c: char| c.is_ascii_alphabetic() || "./:".contains(c));
            match from.as_bytes() {
                [] => break,
                [b'/', b'/', ..] if !code.ends_with(':') => return Stripped { code, remark: &from[2..] },
                [b'/', b'*', ..] if !is_in_path || last_closer > Some(line.len() - from.len() + 1) => {
                    self.is_inside = true;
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
