//! The Examples menu.

use ascend_scenario::examples::{ARTICLES, Example};
use leptos::{ev, prelude::*};

use crate::editor::use_editor;
use crate::i18n::{say, t};
use crate::widgets::{Icon, aria, focus, popover};

const BUTTON: &str = "examples";

#[component]
pub fn Examples() -> impl IntoView {
    let editor = use_editor();
    let open = RwSignal::new(false);
    let focus_item = |position: usize| focus(&format!("#example-{position}"));
    let item = move |(position, example): (usize, &'static Example)| {
        let on_key = move |event: ev::KeyboardEvent| {
            let next = match event.key().as_str() {
                "Home" => Some(0),
                "End" => Some(ARTICLES.len() - 1),
                key => popover::step(key, position, ARTICLES.len()),
            };
            if let Some(next) = next {
                event.prevent_default();
                focus_item(next);
            }
        };
        let choose = move |_| {
            editor.open(example.scenario);
            popover::close(open, BUTTON);
        };
        view! {
            <button role="menuitem" id=format!("example-{position}") on:keydown=on_key on:click=choose>
                <strong>{move || say(&example.title)}</strong>
                <span>{move || say(&example.description)}</span>
            </button>
        }
    };
    let menu = move || {
        Effect::new(move || focus_item(0));
        view! {
            <div class="popover examples" role="menu" aria-labelledby=BUTTON>
                {ARTICLES.iter().enumerate().map(item).collect_view()}
            </div>
        }
    };
    view! {
        <popover::Anchor open button=BUTTON>
            <button
                class="button"
                id=BUTTON
                aria-haspopup="menu"
                aria-expanded=move || aria(open.get())
                on:click=move |_| open.update(|open| *open = !*open)
            >
                {t("Examples", "示例")}
                {Icon::Down.view()}
            </button>
            {move || open.get().then(menu)}
        </popover::Anchor>
    }
}
