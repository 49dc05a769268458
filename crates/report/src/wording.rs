//! Lists inside a message.

use alloc::{string::String, vec::Vec};

use ascend_finding::text::{Text, text};

/// A line has room for this many names of a kind.
const LISTED_NAMES: usize = 3;

/// `None` if there are no names.
pub(crate) fn listed(mut names: Vec<String>) -> Option<String> {
    if names.len() > LISTED_NAMES + 1 {
        names.truncate(LISTED_NAMES);
        names.push("…".into());
    }
    (!names.is_empty()).then(|| names.join(", "))
}

/// The items with semicolons between them.
pub(crate) fn list(items: impl Iterator<Item = Text>) -> Text {
    items.reduce(|all, next| text!("{all}; {next}", "{all}；{next}"; all, next)).unwrap_or_default()
}
