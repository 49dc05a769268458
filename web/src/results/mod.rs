//! The verdict, the tabs and the selection line.

mod breakdown;
mod cores;
mod findings;
mod mismatches;
mod phone;
mod selection;
mod story;
mod tile;
mod values;
mod verdict;

use leptos::{ev, prelude::*};

use crate::attachments::Attached;
use crate::i18n::{pick, t};
use crate::map::BlockMap;
use crate::performance::Performance;
use crate::search::{Mode, Search};
use crate::state::{Activity, App, Tab, use_app};
use crate::stepper::Stepper;
use crate::widgets::{aria, focus, group, watch};

const TABS: [Tab; 6] = [Tab::Map, Tab::Values, Tab::Cores, Tab::Steps, Tab::Performance, Tab::Test];

impl Tab {
    fn id(self) -> &'static str {
        match self {
            Self::Map => "map",
            Self::Values => "values",
            Self::Cores => "cores",
            Self::Steps => "steps",
            Self::Performance => "performance",
            Self::Test => "test",
        }
    }

    fn title(self) -> &'static str {
        match self {
            Self::Map => pick("Block map", "分块图"),
            Self::Values => pick("Values", "数值"),
            Self::Cores => pick("Cores", "各核"),
            Self::Steps => pick("Steps", "单步"),
            Self::Performance => pick("Performance", "性能"),
            Self::Test => pick("Test", "测试"),
        }
    }
}

/// What the stage says in place of the open tab, if that has nothing to show.
fn stand_in(app: App) -> Memo<Option<&'static str>> {
    // A table holds its last answers only for as long as it stays open.
    let answered = StoredValue::new(None);
    Memo::new(move |_| {
        let tab = app.tab.get();
        let activity = app.activity.get();
        let reason = app.why_unanswered();
        if activity == Activity::Finished && reason.is_none() {
            answered.set_value(Some(tab));
        } else if answered.get_value() != Some(tab) {
            answered.set_value(None);
        }
        let is_given_up = !matches!(activity, Activity::Finished | Activity::Running(_));
        let has_answers = answered.get_value().is_some() && !is_given_up;
        let waiting = matches!(activity, Activity::Running(Some(_)))
            .then(|| pick("This comes when the run has finished.", "运行结束后，这里才有内容。"));
        match app.overview.get() {
            None => reason.or(waiting).or(Some("")),
            Some(run) if run.plan.is_none() => reason.or(waiting).or(Some(pick(
                "Nothing ran, so there is nothing to show. The reason is above.",
                "没有运行任何内容，原因见上方。",
            ))),
            Some(_) if has_answers || matches!(tab, Tab::Map | Tab::Performance | Tab::Test) => None,
            Some(_) => reason.or(waiting),
        }
    })
}

#[component]
pub fn Results() -> impl IntoView {
    let app = use_app();
    window_event_listener(ev::keydown, move |event| {
        if event.key() == "Escape" && !event.default_prevented() && !event.is_composing() {
            app.selection.set(None);
        }
    });
    watch(|| _ = phone::keep_verdict_in_sight());
    phone::keep_selection_in_sight(app);
    let stand_in = stand_in(app);
    let panel = move |tab: Tab, content: AnyView| {
        view! {
            <div
                class="panel"
                role="tabpanel"
                id=format!("panel-{}", tab.id())
                aria-labelledby=format!("tab-{}", tab.id())
                class:stale=app.stale
                hidden=move || app.tab.get() != tab || stand_in.get().is_some()
            >
                {content}
            </div>
        }
    };
    // The map stays mounted to keep its zoom. The tables ask the worker nothing while they are closed.
    let is_open = move |tab: Tab| Memo::new(move |_| app.tab.get() == tab);
    let [values_open, cores_open, steps_open] = [Tab::Values, Tab::Cores, Tab::Steps].map(is_open);
    view! {
        <main class="main">
            <Attached />
            <verdict::Verdict />
            <div id="source-outputs"></div>
            <TabList />
            <div class="stage">
                {panel(Tab::Map, view! { <BlockMap /> }.into_any())}
                {panel(Tab::Values, (move || values_open.get().then(values::Values)).into_any())}
                {panel(Tab::Cores, (move || cores_open.get().then(cores::Cores)).into_any())}
                {panel(Tab::Steps, (move || steps_open.get().then(Stepper)).into_any())}
                {panel(Tab::Performance, view! { <Performance /> }.into_any())}
                {panel(Tab::Test, group("search", vec![view! { <Search mode=Mode::Test /> }.into_any()]))}
                <p class="panel nothing" hidden=move || stand_in.get().is_none()>{move || stand_in.get()}</p>
                <story::StoryPane />
            </div>
            <selection::SelectionLine />
        </main>
    }
}

#[component]
fn TabList() -> impl IntoView {
    let app = use_app();
    let button = move |(position, tab): (usize, Tab)| {
        let on_key = move |event: ev::KeyboardEvent| {
            let next = TABS[match event.key().as_str() {
                "ArrowRight" => (position + 1) % TABS.len(),
                "ArrowLeft" => (position + TABS.len() - 1) % TABS.len(),
                "Home" => 0,
                "End" => TABS.len() - 1,
                _ => return,
            }];
            event.prevent_default();
            app.tab.set(next);
            focus(&format!("#tab-{}", next.id()));
        };
        view! {
            <button
                role="tab"
                id=format!("tab-{}", tab.id())
                aria-controls=format!("panel-{}", tab.id())
                aria-selected=move || aria(app.tab.get() == tab)
                tabindex=move || if app.tab.get() == tab { "0" } else { "-1" }
                on:click=move |_| app.tab.set(tab)
                on:keydown=on_key
            >
                {move || tab.title()}
            </button>
        }
    };
    view! {
        <div class="tabs" role="tablist" aria-label=t("Results", "结果")>
            {TABS.into_iter().enumerate().map(button).collect_view()}
        </div>
    }
}
