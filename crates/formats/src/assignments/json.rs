//! The members of a JSON document, each with its path and its line.

use alloc::{format, string::String, vec::Vec};
use core::fmt;

use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::expression::{Constants, Dialect};
use super::{Assignment, CutShort, last_name, value};

/// What lies deeper is no tiling.
const DEEPEST: usize = 16;
/// Members start their paths anew after a longer one, since each would have a copy.
const LONGEST_PATH: usize = 256;

/// An object in its own order, with any repeated names.
struct Members<'a>(Vec<(String, &'a RawValue)>);

impl<'de> Deserialize<'de> for Members<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Members(Vec::new()))
    }
}

impl<'de> Visitor<'de> for Members<'de> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(member) = map.next_entry()? {
            self.0.push(member);
        }
        Ok(self)
    }
}

struct Walk<'a> {
    /// The text from the last value that was found, and that value's line.
    rest: &'a str,
    line: usize,
    found: Vec<Assignment>,
}

/// `None` if the text is no JSON. What only resembles it, as Python's dictionaries do, is read as lines.
pub fn read(text: &str) -> Result<Option<Vec<Assignment>>, CutShort> {
    let is_object = text.trim_start_matches(['[', ' ', '\n']).starts_with('{');
    match serde_json::from_str::<&RawValue>(text) {
        Ok(document) if is_object => {
            let mut walk = Walk { rest: text, line: 1, found: Vec::new() };
            walk.visit("", document.get(), 0);
            Ok(Some(walk.found))
        }
        Err(error) if is_object && error.is_eof() => Err(CutShort { line: text.trim_end().lines().count() }),
        _ => Ok(None),
    }
}

/// A string's contents, or a number as it is written.
fn unquoted(raw: &str) -> String {
    serde_json::from_str(raw).unwrap_or_else(|_| raw.into())
}

impl Walk<'_> {
    /// `raw` is a part of the text.
    fn visit(&mut self, path: &str, raw: &str, depth: usize) {
        if depth > DEEPEST || raw == "null" {
            return;
        }
        let outer = if path.len() > LONGEST_PATH { "" } else { path };
        if let Ok(Members(members)) = serde_json::from_str(raw) {
            for (name, member) in members {
                self.visit(
                    format!("{outer}.{}", name.trim()).trim_start_matches('.'),
                    member.get(),
                    depth + 1,
                );
            }
        } else if let Ok(items) = serde_json::from_str::<Vec<&RawValue>>(raw) {
            if items.iter().any(|item| item.get().starts_with('{')) {
                items.iter().for_each(|item| self.visit(outer, item.get(), depth + 1));
            } else {
                let items: Vec<String> = items.iter().map(|item| unquoted(item.get())).collect();
                self.push(path, raw, format!("[{}]", items.join(", ")));
            }
        } else {
            self.push(path, raw, unquoted(raw).trim().trim_end_matches(['.', '。']).into());
        }
    }

    fn push(&mut self, path: &str, raw: &str, written: String) {
        let (before, rest) = self.rest.split_at(raw.as_ptr().addr() - self.rest.as_ptr().addr());
        self.line += before.matches('\n').count();
        self.rest = rest;
        if !path.is_empty() {
            let value = value::work_out(last_name(path), &written, &Constants::default(), Dialect::Typed);
            self.found.push(Assignment { value, ..Assignment::new(path, &written, self.line) });
        }
    }
}
