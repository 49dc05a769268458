//! `?embed`: the page inside another page's `<iframe>`. It is a guest there: it stores nothing, adds no step to the
//! history and takes no files.

use leptos::prelude::*;

/// Whether the address has `embed` in its query. If so `<html>` has `data-embed`, for the styles and the scripts.
pub fn is_embedded() -> bool {
    thread_local! {
        static IS_EMBEDDED: bool = read_address();
    }
    IS_EMBEDDED.with(|it| *it)
}

fn read_address() -> bool {
    let query = window().location().search().unwrap_or_default();
    let is_embedded = query.split(['?', '&']).any(|pair| pair == "embed" || pair.starts_with("embed="));
    if let Some(root) = document().document_element() {
        root.toggle_attribute_with_force("data-embed", is_embedded).ok();
    }
    is_embedded
}
