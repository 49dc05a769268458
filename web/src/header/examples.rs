//! The Examples menu: the articles' cases, and the gallery of mistakes with their repaired twins.

use ascend_scenario::Text;
use ascend_scenario::examples::{ARTICLES, Example};
use ascend_scenario::gallery::{MISTAKES, Mistake};
use leptos::{ev, prelude::*};

use crate::editor::use_editor;
use crate::i18n::{pick, say, t, tr};
use crate::widgets::{Icon, aria, focus, popover, span, watch};

const BUTTON: &str = "examples";

#[component]
pub fn Examples() -> impl IntoView {
    let editor = use_editor();
    let open = RwSignal::new(false);
    let count = ARTICLES.len() + 2 * MISTAKES.len();
    let focus_item = |position: usize| focus(&format!("#example-{position}"));
    let item = move |position: usize, scenario: &'static str, label: Option<String>, words: Vec<AnyView>| {
        let on_key = move |event: ev::KeyboardEvent| {
            let next = match event.key().as_str() {
                "Home" => Some(0),
                "End" => Some(count - 1),
                "ArrowLeft" => Some(position.min(ARTICLES.len()) % ARTICLES.len()),
                "ArrowRight" => Some(position.max(ARTICLES.len())),
                key => popover::step(key, position, count),
            };
            if let Some(next) = next {
                event.prevent_default();
                focus_item(next);
            }
        };
        // With a modifier key it stays an ordinary link, for a new tab.
        let choose = move |event: ev::MouseEvent| {
            if !(event.ctrl_key() || event.meta_key() || event.shift_key()) {
                event.prevent_default();
                editor.open(scenario);
                popover::close(open, BUTTON);
            }
        };
        view! {
            <a
                role="menuitem"
                id=format!("example-{position}")
                href=format!("#{scenario}")
                aria-label=label
                on:keydown=on_key
                on:click=choose
            >
                {words}
            </a>
        }
    };
    let described = |title: &Text, about: &Text| vec![span("title", say(title)), span("about", say(about))];
    let article = move |(position, example): (usize, &'static Example)| {
        item(position, example.scenario, None, described(&example.title, &example.description)).into_any()
    };
    let mistake = move |(index, mistake): (usize, &'static Mistake)| {
        let (position, title) = (ARTICLES.len() + 2 * index, say(&mistake.title));
        let mut words = described(&mistake.title, &mistake.description);
        words.insert(1, span("mono", mistake.code.name().into()));
        let label = tr!("Repaired: {title}", "修正版：{title}");
        view! {
            <div class="mistake">
                {item(position, mistake.scenario, None, words)}
                {item(position + 1, mistake.repaired, Some(label), vec![span("", pick("Repaired", "修正版").into())])}
            </div>
        }
        .into_any()
    };
    let column = |title: &'static str, items: Vec<AnyView>| {
        view! { <div role="group" aria-label=title><p aria-hidden="true">{title}</p>{items}</div> }
    };
    let menu = move || {
        watch(move || focus_item(0));
        view! {
            <div class="popover examples" role="menu" aria-labelledby=BUTTON>
                {column(pick("Start here", "入门"), ARTICLES.iter().enumerate().map(article).collect())}
                {column(pick("Gallery of mistakes", "常见错误集"), MISTAKES.iter().enumerate().map(mistake).collect())}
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
