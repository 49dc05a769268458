//! Small parts that several views share.

mod formulas;
mod icon;
mod pager;
pub mod popover;

pub use formulas::formulas;
pub use icon::Icon;
use leptos::prelude::*;
pub use pager::Pager;
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;

/// The first element that `selector` matches.
pub fn find(selector: &str) -> Option<HtmlElement> {
    document().query_selector(selector).ok()??.dyn_into().ok()
}

pub fn focus(selector: &str) {
    if let Some(element) = find(selector) {
        element.focus().ok();
    }
}

/// Fixed words with a class. Every use shares one view type, which keeps the module small.
pub fn span(class: &'static str, words: String) -> AnyView {
    view! { <span class=class>{words}</span> }.into_any()
}

/// Views in a box with a class. It too is one view type.
pub fn group(class: &'static str, parts: Vec<AnyView>) -> AnyView {
    view! { <div class=class>{parts}</div> }.into_any()
}

/// A button that looks like a link, or like whatever else `class` makes it. It too is one view type.
pub fn action(class: &'static str, words: String, act: impl Fn() + 'static) -> AnyView {
    fn erased(class: &'static str, words: String, act: Box<dyn Fn()>) -> AnyView {
        view! { <button class=class on:click=move |_| act()>{words}</button> }.into_any()
    }
    erased(class, words, Box::new(act))
}

/// ARIA states are spelled out, where other boolean attributes are present or absent.
pub fn aria(state: bool) -> &'static str {
    if state { "true" } else { "false" }
}

/// The English plural ending.
pub fn plural(count: u64) -> &'static str {
    if count == 1 { "" } else { "s" }
}

/// Scrolls the open table to its selected row, whenever the signals that `track` reads have changed.
pub fn reveal_current_row(track: impl Fn() + 'static) {
    watch(move || {
        track();
        request_animation_frame(|| {
            let (Some(pane), Some(row)) = (find(".scroller"), find(".scroller [aria-current=true]")) else {
                return;
            };
            // Only the table moves; `scrollIntoView` would move a phone's whole page too.
            let (top, height) = (row.offset_top(), row.offset_height());
            let least = top + height - pane.client_height();
            pane.set_scroll_top(pane.scroll_top().max(least).min(top - height));
        });
    });
}

/// Views that are rebuilt when the signals they read change. Every use shares one render effect's code.
pub fn live(build: impl Fn() -> Vec<AnyView> + Send + 'static) -> AnyView {
    fn erased(build: Box<dyn Fn() -> Vec<AnyView> + Send>) -> AnyView {
        (move || build()).into_any()
    }
    erased(Box::new(build))
}

/// An effect. Every use shares one copy of its machinery.
pub fn watch(effect: impl Fn() + 'static) {
    fn erased(effect: Box<dyn Fn()>) {
        Effect::new(effect);
    }
    erased(Box::new(effect));
}
