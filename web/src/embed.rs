//! `?embed`: the page inside another page's `<iframe>`. It is a guest there: it stores nothing, adds no step to the
//! history and takes no files.

use leptos::prelude::*;

use crate::editor::use_editor;
use crate::header::kernel_title;
use crate::i18n::pick;
use crate::state::{Tab, use_app};
use crate::widgets::{live, span, watch};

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

/// Takes the header's place: what this is, and the way to the full page.
pub fn bar() -> AnyView {
    let (app, editor) = (use_app(), use_editor());
    // The map is the only view.
    watch(move || {
        if app.tab.get() != Tab::Map {
            app.tab.set(Tab::Map);
        }
    });
    let content = move || {
        editor.scenario.track();
        app.activity.track();
        app.half_typed.track();
        let words = pick("Open the full page ↗", "打开完整页面 ↗");
        let link = view! { <a class="link" id="full-page" target="_blank" href=without_query(&editor.link())>{words}</a> };
        vec![span("faint", kernel_title(editor.kernel.get()).into()), link.into_any()]
    };
    view! { <header class="top"><h1>"Ascend Playground"</h1>{live(content)}</header> }.into_any()
}

fn without_query(link: &str) -> String {
    let page = link.split(['?', '#']).next().unwrap_or_default();
    format!("{page}#{}", link.split_once('#').unwrap_or_default().1)
}
