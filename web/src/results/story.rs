//! The selected element's story, beside the map or the stepper.

use ascend_report::view::{Answer, Query, StepsFrom, Story, StoryLine};
use leptos::prelude::*;

use crate::i18n::{pick, say, t, tr};
use crate::state::{App, Cursor, Selection, Tab, use_app};
use crate::widgets::{Icon, aria, focus, span, watch};

#[component]
pub fn StoryPane() -> impl IntoView {
    let app = use_app();
    let story = RwSignal::new(None::<Story>);
    let query = move || match app.selection.get().filter(|_| app.story_is_open.get())? {
        Selection::Element(index) => Some(Query::Story(index)),
        _ => None,
    };
    // One element's story must not pass for the next one's while that is being worked out.
    let is_old = RwSignal::new(false);
    watch(move || {
        app.selection.track();
        is_old.set(true);
    });
    app.keep_answered(story, query, |answer| match answer {
        Answer::Story(story) => Some(story),
        _ => Some(Story { lines: Vec::new(), blame: None }),
    });
    watch(move || is_old.set(story.read().is_none()));
    let close = move |_| {
        app.wants_story.set(Some(false));
        request_animation_frame(|| focus("#tell-story"));
    };
    let reason = move || app.why_unanswered().filter(|_| is_old.get());
    let body = move || match &*story.read() {
        _ if reason().is_some() => span("faint", reason().unwrap_or_default().into()),
        Some(story) if !story.lines.is_empty() => told(app, story),
        Some(_) => {
            span("faint", pick("Nothing happened to this element.", "该元素没有经历任何操作。").into())
        }
        None => span("faint", pick("Tracing it back…", "正在回溯……").into()),
    };
    view! {
        <section id="story" aria-labelledby="story-title" hidden=move || !app.story_is_open.get()>
            <div class="heading">
                <h2 id="story-title">{t("What happened to this element", "这个元素经历了什么")}</h2>
                <button class="button quiet" aria-label=t("Close the story", "关闭经过") on:click=close>
                    {Icon::Cross.view()}
                </button>
            </div>
            <div class="told" aria-busy=move || aria(is_old.get() && reason().is_none())>{body}</div>
        </section>
    }
}

fn told(app: App, story: &Story) -> AnyView {
    let line = |line: &StoryLine| {
        let words = say(&line.text);
        let content = match line.step {
            None => span("", words),
            Some((block, number)) => {
                let is_current = move || {
                    let cursor = app.cursor.get();
                    aria(
                        app.tab.get() == Tab::Steps
                            && cursor.block == block
                            && cursor.from == StepsFrom::Step(number),
                    )
                };
                let go = move |_| app.step_through(Cursor::at_step(block, number));
                let call = number + 1;
                let link = span("link", tr!("call {call}", "第 {call} 步"));
                view! { <button aria-current=is_current on:click=go>{words}" "{link}</button> }.into_any()
            }
        };
        view! { <li class=if line.is_fault { "fault" } else { "" }>{content}</li> }
    };
    let blame = story.blame.as_ref().map(|(code, why)| {
        view! { <p class="to-blame">{span("mono", code.name().into())}{span("", say(why))}</p> }
    });
    view! { {blame}<ol>{story.lines.iter().map(line).collect_view()}</ol> }.into_any()
}
