//! The address bar and the browser's history.

use leptos::prelude::window;
use wasm_bindgen::JsValue;

/// The scenario text in the address, if there is any.
pub fn read() -> Option<String> {
    window().location().hash().ok().filter(|hash| !hash.is_empty())
}

/// A link to `scenario` on this host.
pub fn link(scenario: &str) -> String {
    let here = window().location().href().unwrap_or_default();
    format!("{}#{scenario}", here.split('#').next().unwrap_or_default())
}

// Browsers refuse history changes that come too fast, as under a held arrow key. That is no reason to stop the
// edit, and finishing it writes the address once more.

/// Adds a step to the history.
pub fn push(scenario: &str) {
    if let Ok(history) = window().history() {
        history.push_state_with_url(&JsValue::NULL, "", Some(&link(scenario))).ok();
    }
}

/// Changes the present step.
pub fn replace(scenario: &str) {
    if let Ok(history) = window().history() {
        history.replace_state_with_url(&JsValue::NULL, "", Some(&link(scenario))).ok();
    }
}
