//! The behaviour that menus and lists share.

use leptos::{ev, prelude::*};
use wasm_bindgen::JsCast;
use web_sys::{Event, Node};

use super::{find, focus};

/// Holds a button, with the ID `button`, and what it opens. Escape, or a click or focus elsewhere, closes that.
#[component]
pub fn Anchor(open: RwSignal<bool>, button: &'static str, children: Children) -> impl IntoView {
    let close_if_outside = move |event: &Event| {
        if !open.get_untracked() {
            return;
        }
        let target = event.target().and_then(|target| target.dyn_into::<Node>().ok());
        let anchor = find(&format!("#{button}")).and_then(|button| button.parent_node());
        if anchor.is_some_and(|anchor| !anchor.contains(target.as_ref())) {
            open.set(false);
        }
    };
    let listeners = [
        window_event_listener(ev::pointerdown, move |event| close_if_outside(&event)),
        window_event_listener(ev::focusin, move |event| close_if_outside(&event)),
    ];
    on_cleanup(move || listeners.into_iter().for_each(WindowListenerHandle::remove));

    let on_key = move |event: ev::KeyboardEvent| {
        if event.key() == "Escape" && !event.is_composing() && open.get_untracked() {
            event.prevent_default();
            close(open, button);
        }
    };
    view! {
        <div class="popover-anchor" on:keydown=on_key>
            {children()}
        </div>
    }
}

/// Closes a popover and gives the focus back to its button.
pub fn close(open: RwSignal<bool>, button: &str) {
    open.set(false);
    focus(&format!("#{button}"));
}

/// Where an arrow key leads in a list of `count` items, wrapping at the ends.
pub fn step(key: &str, position: usize, count: usize) -> Option<usize> {
    match key {
        "ArrowDown" => (position + 1).checked_rem(count),
        "ArrowUp" => (position + count).checked_sub(1)?.checked_rem(count),
        _ => None,
    }
}
