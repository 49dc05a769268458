//! Saves the timeline as Chrome trace JSON, which Perfetto opens.

use ascend_scenario::view::{Answer, Query};
use js_sys::Array;
use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen::JsValue;
use web_sys::Blob;

use crate::files::save_blob;
use crate::state::App;

/// `is_saving` holds while the worker writes the trace.
pub fn download(app: App, is_saving: RwSignal<bool>) {
    if is_saving.get_untracked() {
        return;
    }
    is_saving.set(true);
    spawn_local(async move {
        if let Some(Answer::Text(json)) = app.ask(Query::ChromeTrace).await
            && let Err(error) = save("ascend-trace.json", &json)
        {
            web_sys::console::error_1(&error);
        }
        is_saving.set(false);
    });
}

fn save(name: &str, text: &str) -> Result<(), JsValue> {
    save_blob(name, &Blob::new_with_str_sequence(&Array::of1(&text.into()))?)
}
