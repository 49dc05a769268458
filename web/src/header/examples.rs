//! The Examples menu: the articles' cases, and the gallery of mistakes with their repaired twins.

use ascend_report::Code;
use ascend_spec::examples::ARTICLES;
use ascend_spec::gallery::MISTAKES;
use ascend_spec::{Kernel, Text};
use leptos::{ev, prelude::*, task::spawn_local};

use crate::editor::use_editor;
use crate::i18n::{pick, say, t, tr};
use crate::source::use_source;
use crate::widgets::{Icon, aria, find, focus, live, popover, span, watch};

const BUTTON: &str = "examples";
/// The number of the gallery's first item. The first column can then grow while the menu is open.
const SECOND_COLUMN: usize = 1000;

#[component]
pub fn Examples() -> impl IntoView {
    let editor = use_editor();
    let open = RwSignal::new(false);
    let source = use_source();
    // Those with source come with the editor, and follow the others in each column.
    let with_source = move |is_mistake: bool| {
        source.examples.get().unwrap_or_default().iter().filter(move |it| it.mistake.is_some() == is_mistake)
    };
    let focus_item = |position: usize| focus(&format!("#example-{position}"));
    let item = move |position: usize, scenario: &'static str, label: Option<String>, words: Vec<AnyView>| {
        let on_key = move |event: ev::KeyboardEvent| {
            let [articles, mistakes] = untrack(|| [false, true].map(|it| with_source(it).count()));
            let articles = ARTICLES.len() + articles;
            let mistakes = 2 * (MISTAKES.len() + mistakes);
            let place = position.checked_sub(SECOND_COLUMN).map_or(position, |it| it + articles);
            let count = articles + mistakes;
            let next = match event.key().as_str() {
                "Home" => Some(0),
                "End" => Some(count - 1),
                "ArrowLeft" => Some(place.min(articles) % articles),
                "ArrowRight" => Some(place.max(articles)),
                key => popover::step(key, place, count),
            };
            if let Some(next) = next {
                event.prevent_default();
                focus_item(next.checked_sub(articles).map_or(next, |it| it + SECOND_COLUMN));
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
    let articles = move |first: usize, examples: Vec<(&Text, &Text, &'static str)>| {
        let numbered = (first..).zip(examples);
        numbered.map(|(position, it)| item(position, it.2, None, described(it.0, it.1)).into_any()).collect()
    };
    let mistake = move |index: usize,
                        title: &Text,
                        about: &Text,
                        code: Code,
                        scenarios: [&'static str; 2]| {
        let position = SECOND_COLUMN + 2 * index;
        let mut words = described(title, about);
        let title = say(title);
        words.insert(1, span("mono", code.name().into()));
        let label = tr!("Repaired: {title}", "修正版：{title}");
        view! {
            <div class="mistake">
                {item(position, scenarios[0], None, words)}
                {item(position + 1, scenarios[1], Some(label), vec![span("", pick("Repaired", "修正版").into())])}
            </div>
        }
        .into_any()
    };
    let under_heading = move |mut items: Vec<AnyView>| {
        if !items.is_empty() {
            items.insert(0, span("with-code", pick("With source to edit", "可编辑源码").into()));
        }
        items
    };
    let first_column = move || {
        let built_in = ARTICLES.iter().map(|it| (&it.title, &it.description, it.scenario)).collect();
        let later = move || {
            let examples = with_source(false).map(|it| (&it.title, &it.description, it.scenario.as_str()));
            under_heading(articles(ARTICLES.len(), examples.collect()))
        };
        let mut items: Vec<AnyView> = articles(0, built_in);
        items.push(live(later));
        items
    };
    let second_column = move || {
        let built_in = MISTAKES.iter().enumerate();
        let later = move || {
            let examples = (MISTAKES.len()..).zip(with_source(true)).filter_map(|(index, it)| {
                let (code, repaired) = it.mistake.as_ref()?;
                Some(mistake(index, &it.title, &it.description, *code, [&it.scenario, repaired]))
            });
            under_heading(examples.collect())
        };
        built_in
            .map(|(index, it)| {
                mistake(index, &it.title, &it.description, it.code, [it.scenario, it.repaired])
            })
            .chain([live(later)])
            .collect()
    };
    let column = |title: &'static str, items: Vec<AnyView>| {
        view! { <div role="group" aria-label=title><p aria-hidden="true">{title}</p>{items}</div> }
    };
    let menu = move || {
        watch(move || {
            if editor.kernel.get() != Kernel::Source || source.examples.read_untracked().is_none() {
                return focus_item(0);
            }
            for selector in [".examples > :first-child .with-code", ".examples > :last-child .with-code"] {
                find(selector).inspect(|heading| heading.scroll_into_view());
            }
            focus_item(ARTICLES.len());
        });
        spawn_local(async move { drop(source.load().await) });
        view! {
            <div class="popover examples" role="menu" aria-labelledby=BUTTON>
                {column(pick("Start here", "入门"), first_column())}
                {column(pick("Gallery of mistakes", "常见错误集"), second_column())}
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
