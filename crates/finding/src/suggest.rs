//! "Did you mean", in words.

use near_name::LONGEST;

use crate::text::{Text, text};

/// A question that offers the nearest of `known`, or no words if more than half of it would have to change.
pub fn nearest<'a>(typed: &str, known: impl Iterator<Item = &'a str>) -> Text {
    let is_near =
        |(name, slips): &(&str, usize)| *slips <= typed.len().min(LONGEST).max(name.len()).div_ceil(2);
    near_name::nearest(typed, known).filter(is_near).map(|(name, _)| offer(name)).unwrap_or_default()
}

/// The question itself.
pub fn offer(name: &str) -> Text {
    text!("Did you mean {name}?", "是否想写 {name}？")
}
