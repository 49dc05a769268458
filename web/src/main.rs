//! The page of the Ascend Playground. It works out no tiling: the form comes from the scenario's declarations, and
//! everything else from what the worker reports.

mod address;
mod attachments;
mod client;
mod download;
mod editor;
mod embed;
mod figures;
mod files;
mod form;
mod geometry;
mod header;
mod i18n;
mod map;
mod on_demand;
mod performance;
mod pointer;
mod preferences;
mod proposal;
mod results;
mod search;
mod snapshot;
mod source;
mod state;
mod stepper;
mod typed;
mod widgets;

use ascend_spec::Kernel;
use leptos::prelude::*;

#[component]
fn Page() -> impl IntoView {
    editor::Editor::provide(state::App::provide());
    attachments::Attachments::provide();
    source::Source::provide();
    let editor = editor::use_editor();
    view! {
        <div class=move || if editor.kernel.get() == Kernel::Source { "app with-source" } else { "app" }>
            {if embed::is_embedded() { header::embedded::bar() } else { header::Header().into_any() }}
            <form::Sidebar />
            <section id="source"></section>
            <results::Results />
            <files::Intake />
        </div>
    }
}

fn main() {
    console_error_panic_hook::set_once();
    // The page and its worker are one module, so that the code they share is downloaded once.
    if web_sys::window().is_none() {
        return ascend_worker::serve();
    }
    preferences::restore_language();
    if let Some(loading) = document().get_element_by_id("loading") {
        loading.remove();
    }
    mount_to_body(Page);
}
