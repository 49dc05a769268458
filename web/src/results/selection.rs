//! The line under the tabs, which says what is selected.

use ascend_report::view::{Answer, Query};
use leptos::prelude::*;

use crate::i18n::{pick, say, t, tr};
use crate::state::{Cursor, Selection, Tab, use_app};
use crate::widgets::{Icon, focus};

#[component]
pub fn SelectionLine() -> impl IntoView {
    let app = use_app();
    let tile = RwSignal::new(None);
    app.keep_answered(
        tile,
        move || match app.selection.get()? {
            Selection::Tile { block, tile } => Some(Query::Tile { block, tile }),
            _ => None,
        },
        |answer| if let Answer::Tile(tile) = answer { Some(tile) } else { None },
    );
    let words = move || match app.selection.get() {
        Some(Selection::Element(index)) => {
            let element = app.element.read();
            let is_described = element.as_ref().is_some_and(|element| element.index == index);
            let reason = app.why_unanswered().filter(|_| !is_described);
            reason.map(String::from).or_else(|| element.as_ref().map(|element| say(&element.summary)))
        }
        Some(Selection::Tile { block, .. }) => Some(
            tile.read().as_ref().map_or_else(|| tr!("Core {block}", "核 {block}"), |tile| say(&tile.title)),
        ),
        Some(Selection::Core(block)) => Some(tr!("Core {block}", "核 {block}")),
        None if app.tab.get() == Tab::Performance => Some(
            pick(
                "Select a bar to see what it waited for, and its tile.",
                "选择一条指令，查看它在等待什么以及所属的 Tiling 块。",
            )
            .into(),
        ),
        None => Some(
            pick(
                "Select an element to see its value and who wrote it.",
                "选择一个元素，查看它的值以及由哪个核写入。",
            )
            .into(),
        ),
    };
    let element =
        move || if let Some(Selection::Element(index)) = app.selection.get() { Some(index) } else { None };
    let nothing = move || app.selection.read().is_none();
    // The button goes once its tab is open, so the focus moves to that tab.
    let go = move |tab: Tab| {
        match untrack(element).filter(|_| tab == Tab::Map) {
            Some(index) => app.show_on_map(index),
            None if tab == Tab::Steps => {
                let (block, tile) = untrack(|| app.selected_place()).unwrap_or_default();
                return app.step_through(Cursor::at(block, tile));
            }
            None => app.tab.set(tab),
        }
        focus(&format!("#tab-{}", tab.id()));
    };
    let link = move |tab: Tab, en: &'static str, zh: &'static str| {
        let applies = move || match tab {
            Tab::Cores | Tab::Steps | Tab::Performance | Tab::Test => app.selected_place().is_some(),
            Tab::Map => app.selection.read().is_some(),
            Tab::Values => element().is_some(),
        };
        view! {
            <button class="link" hidden=move || app.tab.get() == tab || !applies() on:click=move |_| go(tab)>
                {t(en, zh)}
            </button>
        }
    };
    let tell_story = move |_| {
        app.wants_story.set(Some(true));
        if app.tab.get_untracked() != Tab::Steps {
            go(Tab::Map);
        }
        request_animation_frame(|| focus("#story button"));
    };
    view! {
        <div id="selection" class:stale=app.stale hidden=move || app.with_plan(|_| ()).is_none()>
            <p role="status" class:faint=nothing>{words}</p>
            <button
                class="link"
                id="tell-story"
                hidden=move || element().is_none() || app.story_is_open.get()
                on:click=tell_story
            >
                {t("Story", "查看经过")}
            </button>
            {link(Tab::Map, "Show on map", "在图中查看")}
            {link(Tab::Values, "Inputs", "查看输入")}
            {link(Tab::Cores, "Variables", "查看变量")}
            {link(Tab::Steps, "Step through", "单步执行")}
            <button
                class="button quiet"
                hidden=nothing
                aria-label=t("Clear the selection", "取消选择")
                on:click=move |_| app.selection.set(None)
            >
                {Icon::Cross.view()}
            </button>
        </div>
    }
}
