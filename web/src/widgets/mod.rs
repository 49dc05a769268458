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
use web_sys::{Element, FocusOptions, HtmlElement, MouseEvent};

use crate::embed::is_embedded;

/// The first element that `selector` matches.
pub fn find(selector: &str) -> Option<HtmlElement> {
    document().query_selector(selector).ok()??.dyn_into().ok()
}

pub fn focus(selector: &str) {
    find(selector).inspect(give_focus);
}

/// An embedded page must not scroll its host.
fn give_focus(element: &HtmlElement) {
    let options = FocusOptions::new();
    options.set_prevent_scroll(is_embedded());
    element.focus_with_options(&options).ok();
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
///
/// A double click acts once. If acting removes the button, the focus goes to the nearest focusable part around it.
pub fn action(class: &'static str, words: String, act: impl Fn() + 'static) -> AnyView {
    fn erased(class: &'static str, words: String, act: Box<dyn Fn()>) -> AnyView {
        let on_click = move |event: MouseEvent| {
            if event.detail() > 1 {
                return;
            }
            let holder = event_target::<Element>(&event).closest("[tabindex]").ok().flatten();
            act();
            request_animation_frame(move || {
                if let Some(holder) = holder.filter(|_| find("body :focus").is_none()) {
                    give_focus(holder.unchecked_ref());
                }
            });
        };
        view! { <button class=class on:click=on_click>{words}</button> }.into_any()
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

/// Scrolls `pane` up or down, no further than it takes to show the rows that `selector` matches below any sticky head.
/// If they do not all fit, the last ones win. `scrollIntoView` would move a phone's whole page too, or a frame's host.
pub fn reveal_rows(pane: &str, selector: &str) -> Option<()> {
    let pane = find(pane)?;
    let rows = pane.query_selector_all(selector).ok()?;
    let bounds = |position| Some(rows.get(position)?.unchecked_into::<Element>().get_bounding_client_rect());
    let head = pane.query_selector("thead").ok()?.map_or(0, |head| head.client_height());
    let origin = pane.get_bounding_client_rect().top() - f64::from(pane.scroll_top());
    let most = (bounds(0)?.top() - origin) as i32 - head;
    let least = (bounds(rows.length() - 1)?.bottom() - origin).ceil() as i32 - pane.client_height();
    pane.set_scroll_top(pane.scroll_top().min(most).max(least));
    Some(())
}

/// Scrolls the open table to its selected rows, whenever the signals that `track` reads have changed.
pub fn reveal_current_row(track: impl Fn() + 'static) {
    watch(move || {
        track();
        request_animation_frame(|| _ = reveal_rows(".scroller", "[aria-current=true]"));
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
