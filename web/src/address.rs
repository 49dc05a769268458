//! The address bar and the browser's history. The address has the scenario, and each step of the history has the
//! whole work, so Back and a reload bring back its files too.

use ascend_spec::work::Work;
use ascend_worker::protocol::{from_bytes, to_bytes};
use js_sys::Array;
use leptos::prelude::window;
use wasm_bindgen::JsValue;

use crate::embed::is_embedded;

/// A step's state is this number and the work as postcard. A step of another version is opened as a link is.
pub const STATE_VERSION: u32 = 1;

/// The scenario text in the address, if there is any.
pub fn read() -> Option<String> {
    window().location().hash().ok().filter(|hash| !hash.is_empty())
}

/// The work of the present step. A step that a link has made has none.
pub fn work() -> Option<Work> {
    let state = Some(window().history().ok()?.state().ok()?).filter(Array::is_array)?;
    let state = Array::from(&state);
    from_bytes(Some(state.get(1)).filter(|_| state.get(0) == STATE_VERSION)?)
}

/// A link to `scenario` on this host.
pub fn link(scenario: &str) -> String {
    let here = window().location().href().unwrap_or_default();
    format!("{}#{scenario}", here.split('#').next().unwrap_or_default())
}

fn state(work: &Work) -> JsValue {
    Array::of2(&STATE_VERSION.into(), &to_bytes(work)).into()
}

// Browsers refuse history changes that come too fast, as under a held arrow key. That is no reason to stop the
// edit, and finishing it writes the step once more.

/// Adds a step to the history. A frame shares its host's history, and so adds none.
pub fn push(work: &Work) {
    if is_embedded() {
        replace(work);
    } else if let Ok(history) = window().history() {
        history.push_state_with_url(&state(work), "", Some(&link(&work.text()))).ok();
    }
}

/// Changes the present step.
pub fn replace(work: &Work) {
    if let Ok(history) = window().history() {
        history.replace_state_with_url(&state(work), "", Some(&link(&work.text()))).ok();
    }
}

pub fn back() {
    if let Ok(history) = window().history() {
        history.back().ok();
    }
}
