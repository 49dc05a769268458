//! On a phone the page scrolls as a whole, so the verdict and the map have to be kept in sight.

use js_sys::Array;
use leptos::prelude::*;
use wasm_bindgen::prelude::*;
use web_sys::{IntersectionObserver, IntersectionObserverEntry};

use crate::embed::is_embedded;
use crate::state::{App, Tab};
use crate::widgets::{find, watch};

/// The widest screen on which `base.css` stacks the page.
const PHONE_WIDTH: f64 = 860.0;

/// Marks the verdict's first line while it is out of sight, and the styles then hold its words at the top.
pub fn keep_verdict_in_sight() -> Option<()> {
    let mark = Closure::<dyn Fn(JsValue)>::new(|entries: JsValue| {
        let latest: IntersectionObserverEntry = entries.unchecked_into::<Array>().pop().unchecked_into();
        latest.target().toggle_attribute_with_force("data-away", !latest.is_intersecting()).ok();
    });
    let line = find("#verdict .top-line").filter(|_| !is_embedded())?;
    // The verdict lives as long as the page, and so does this.
    IntersectionObserver::new(mark.into_js_value().unchecked_ref()).ok()?.observe(&line);
    Some(())
}

/// Scrolls to the map when something is selected on it from afar, as from a finding.
pub fn keep_selection_in_sight(app: App) {
    watch(move || {
        if app.selection.get().is_none() || app.tab.get() != Tab::Map || is_embedded() {
            return;
        }
        // A story lies over the foot of the screen, so the map then has to go to the very top.
        let lowest_top = if app.story_is_open.get() { 0.1 } else { 0.4 };
        request_animation_frame(move || {
            let Some(stage) = find(".stage") else { return };
            let screen = window().inner_height().ok().and_then(|it| it.as_f64()).unwrap_or_default();
            let bounds = stage.get_bounding_client_rect();
            let is_cut_off = bounds.bottom() > screen && bounds.top() > screen * lowest_top;
            if is_cut_off && window().inner_width().ok().and_then(|it| it.as_f64()) <= Some(PHONE_WIDTH) {
                stage.scroll_into_view();
            }
        });
    });
}
