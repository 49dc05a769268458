//! Saves the timeline as Chrome trace JSON, which Perfetto opens.

use ascend_report::view::{Answer, Query};
use js_sys::Array;
use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen::JsValue;
use web_sys::Blob;

use crate::download::save_blob;
use crate::state::App;

/// Where the latest download stands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Saving {
    Idle,
    Writing,
    Failed,
}

pub fn download(app: App, saving: RwSignal<Saving>) {
    if saving.get_untracked() == Saving::Writing {
        return;
    }
    saving.set(Saving::Writing);
    spawn_local(async move {
        saving.set(match app.ask(Query::ChromeTrace).await {
            Some(Answer::Text(json)) if save("ascend-trace.json", &json).is_ok() => Saving::Idle,
            _ => Saving::Failed,
        });
    });
}

fn save(name: &str, text: &str) -> Result<(), JsValue> {
    save_blob(name, &Blob::new_with_str_sequence(&Array::of1(&text.into()))?)
}
