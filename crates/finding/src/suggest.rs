//! "Did you mean": the known name that is nearest to a misspelt one.

use alloc::vec::Vec;

use crate::text::{Text, text};

/// A question that offers the nearest of `known`, or no words if none is near.
pub fn nearest<'a>(typed: &str, known: impl Iterator<Item = &'a str>) -> Text {
    let typed = &typed.as_bytes()[..typed.len().min(64)];
    known
        .map(|name| (edit_distance(typed, name.as_bytes()), name))
        .min_by_key(|(distance, _)| *distance)
        .filter(|(distance, name)| *distance <= typed.len().max(name.len()).div_ceil(2))
        .map(|(_, name)| text!("Did you mean {name}?", "是否想写 {name}？"))
        .unwrap_or_default()
}

/// Levenshtein distance, ignoring letter case. The crates that offer it need `std`.
fn edit_distance(from: &[u8], to: &[u8]) -> usize {
    let mut row: Vec<usize> = (0..=to.len()).collect();
    for (i, a) in from.iter().enumerate() {
        let mut diagonal = core::mem::replace(&mut row[0], i + 1);
        for (j, b) in to.iter().enumerate() {
            let replaced = diagonal + usize::from(!a.eq_ignore_ascii_case(b));
            diagonal = row[j + 1];
            row[j + 1] = replaced.min(diagonal + 1).min(row[j] + 1);
        }
    }
    row[to.len()]
}
