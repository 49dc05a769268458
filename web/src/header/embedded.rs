//! The bar that an embedded page has in place of the header.

use leptos::prelude::*;

use super::kernel_title;
use crate::editor::use_editor;
use crate::i18n::pick;
use crate::state::{Tab, use_app};
use crate::widgets::{live, span, watch};

/// What this is, and the way to the full page.
pub fn bar() -> AnyView {
    let app = use_app();
    let editor = use_editor();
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
