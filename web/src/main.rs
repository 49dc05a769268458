//! The page of the Ascend Playground. It works out no tiling: the form comes from the scenario's declarations, and
//! everything else from what the worker reports.

mod address;
mod client;
mod editor;
mod files;
mod form;
mod header;
mod i18n;
mod map;
mod performance;
mod pointer;
mod preferences;
mod protocol;
mod results;
mod search;
mod state;
mod stepper;
mod widgets;
mod worker;

use leptos::prelude::*;

#[component]
fn Page() -> impl IntoView {
    editor::Editor::provide(state::App::provide());
    files::Attachments::provide();
    view! {
        <div class="app">
            <header::Header />
            <form::Sidebar />
            <results::Results />
            <files::Intake />
        </div>
    }
}

fn main() {
    console_error_panic_hook::set_once();
    // The page and its worker are one module, so that the code they share is downloaded once.
    if web_sys::window().is_none() {
        return worker::serve();
    }
    preferences::restore_language();
    if let Some(loading) = document().get_element_by_id("loading") {
        loading.remove();
    }
    mount_to_body(Page);
}
