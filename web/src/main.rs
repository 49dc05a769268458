//! The page of the Ascend Playground.

mod client;
mod i18n;
mod map;
mod preferences;
mod state;

use leptos::prelude::*;

fn main() {
    console_error_panic_hook::set_once();
    preferences::restore_language();
    if let Some(loading) = document().get_element_by_id("loading") {
        loading.remove();
    }
    mount_to_body(|| {
        let app = state::App::provide();
        let run = move || app.run(window().location().hash().unwrap_or_default());
        run();
        window_event_listener(leptos::ev::hashchange, move |_| run());
        view! {
            <div class="app">
                <header class="top"></header>
                <aside class="side"></aside>
                <main class="main">
                    <div class="panel" id="panel-map">
                        <map::BlockMap />
                    </div>
                </main>
            </div>
        }
    });
}
