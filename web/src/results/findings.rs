//! The findings: the root cause open, and the rest behind their count.

use std::time::Duration;

use ascend_report::{Code, Finding, Severity, Status};
use ascend_spec::{Grouped, Text};
use leptos::prelude::*;
use web_sys::MouseEvent;

use crate::editor::{Editor, use_editor};
use crate::embed::is_embedded;
use crate::i18n::{pick, say, t, tr};
use crate::proposal;
use crate::source::{Source, use_source};
use crate::state::{Activity, App, Cursor, Selection, Tab, use_app};
use crate::widgets::{action, find, focus, plural, span};

const DOUBLE_CLICK: Duration = Duration::from_millis(500);

#[component]
pub fn Findings() -> impl IntoView {
    let app = use_app();
    let editor = use_editor();
    let source = use_source();
    let findings = Memo::new(move |_| app.latest().map(|run| run.findings.clone()).unwrap_or_default());
    // The problems of a damaged link are not effects of one another, so all of them are open.
    let unreadable = move || app.latest().is_some_and(|run| run.status == Status::Invalid);
    let errors = move || findings.read().iter().filter(|it| it.severity == Severity::Error).count();
    let open_count = move || if unreadable() { errors() } else { 1 };
    let folded_count = move || findings.read().len().saturating_sub(open_count()) as u64;
    let list = move |skip: usize, take: usize| {
        findings
            .read()
            .iter()
            .skip(skip)
            .take(take)
            .map(|found| finding(app, editor, source, found))
            .collect_view()
    };
    let more = move || {
        let count = folded_count();
        let s = plural(folded_count());
        tr!("{count} more finding{s}", "另有 {count} 条诊断")
    };
    let run_salvaged = move |_| {
        editor.run_again();
        focus("#verdict");
    };
    view! {
        <div id="findings" hidden=move || findings.read().is_empty()>
            {move || list(0, open_count())}
            <details hidden=move || folded_count() == 0>
                <summary>{more}</summary>
                {move || list(open_count(), usize::MAX)}
            </details>
            <p class="salvage" hidden=move || !(editor.salvaged.get() && unreadable())>
                {t("The form holds what could be read of this link.", "表单中保留了该链接里能够读取的部分。")}
                <button class="button" on:click=run_salvaged>
                    {t("Run what could be read", "运行可读取的部分")}
                </button>
            </p>
        </div>
    }
}

fn finding(app: App, editor: Editor, source: Source, finding: &Finding) -> impl IntoView + use<> {
    let (class, severity) = match finding.severity {
        Severity::Error => ("tag error", pick("error", "错误")),
        Severity::Warning => ("tag warning", pick("warning", "警告")),
        Severity::Note => ("tag", pick("note", "提示")),
    };
    let code = match finding.count {
        0 | 1 => finding.code.name().into(),
        count => format!("{} × {}", finding.code.name(), Grouped(count)),
    };
    let row = |class: &'static str, name: &'static str, words: Option<&Text>| {
        let words = words.map(say).filter(|words| !words.is_empty())?;
        Some(view! { <dt>{name}</dt><dd class=class>{with_code(&words)}</dd> })
    };
    // A compiler's hint is mostly its notes: the candidates, and the chain of instantiations.
    let is_compilers = finding.code == Code::CompileError;
    let hint = if is_compilers { pick("Notes", "说明") } else { pick("Next step", "下一步") };
    let rows = [
        row("place", pick("Where", "位置"), finding.place.as_ref()),
        row("rule", pick("Rule", "规则"), finding.rule.as_ref()),
        row("on-chip", pick("On a chip", "上板表现"), finding.on_chip.as_ref()),
        row("hint", hint, Some(&finding.hint)),
    ];
    let fix = finding.fix.clone().map(|fix| {
        let label = finding.fix_label.as_ref().map_or_else(|| pick("Apply the fix", "应用修复").into(), say);
        fix_button(app, editor, label, fix)
    });
    view! {
        <div class="finding" data-code=finding.code.name()>
            <span class=class>{severity}</span>
            <div class="words">
                <p class="message">
                    <span class="fact">{with_code(&say(&finding.message))}</span>" "{span("mono", code)}
                </p>
                <dl>{rows.into_iter().flatten().collect_view()}</dl>
            </div>
            <div class="remedies">{fix}<p>{links(app, source, finding)}</p></div>
        </div>
    }
}

/// A fix holds the whole scenario that it was found for, so it would undo any edit since.
fn fix_button(app: App, editor: Editor, label: String, fix: String) -> AnyView {
    let apply = move |event: MouseEvent| {
        // The page waits a moment before it dims a run, and with it this button.
        if app.activity.get_untracked() == Activity::Finished && event.detail() <= 1 {
            proposal::accept(editor, &fix);
            // The button goes with its finding.
            focus("#verdict");
            catch_second_click(&event);
        }
    };
    view! { <button class="button primary fix" disabled=app.stale on:click=apply>{label}</button> }.into_any()
}

/// A fix moves the page under the pointer, and the rest of a double click must not act on what has come there.
fn catch_second_click(event: &MouseEvent) -> Option<()> {
    let catcher = document().create_element("span").ok().filter(|_| event.detail() == 1)?;
    catcher.set_class_name("click-catcher");
    catcher
        .set_attribute("style", &format!("left:{}px;top:{}px", event.client_x(), event.client_y()))
        .ok()?;
    find("#verdict")?.append_child(&catcher).ok()?;
    set_timeout(move || catcher.remove(), DOUBLE_CLICK);
    Some(())
}

/// Sets what a message has between backticks as code, unless a backtick is itself among what it quotes.
fn with_code(words: &str) -> Vec<AnyView> {
    if words.matches('`').count() % 2 == 1 || words.contains("``") {
        return vec![span("", words.into())];
    }
    words
        .split('`')
        .zip(["", "quoted"].into_iter().cycle())
        .map(|(part, class)| span(class, part.into()))
        .collect()
}

/// The ways from a finding to where it happened.
fn links(app: App, source: Source, finding: &Finding) -> Vec<AnyView> {
    let on_map = |index: &u64| app.with_plan(|plan| plan.layout.locate(*index)).flatten().is_some();
    let is_launched = |block: &u32| app.with_plan(|plan| *block < plan.launch.num_blocks) == Some(true);
    let element = finding.element.filter(on_map);
    let block = finding.block.filter(is_launched);
    let tile = finding.tile;
    let mut links = Vec::new();
    for location in finding.locations.iter().take(3).cloned() {
        let words = format!("{}:{}", location.file.rsplit('/').next().unwrap_or_default(), location.line);
        links.push(match is_embedded() {
            true => span("mono", words),
            false => action("link location", words, move || source.go_to(location.clone())),
        });
    }
    if element.is_some() || block.is_some() {
        links.push(action("link", pick("Show on map", "在图中查看").into(), move || match element {
            Some(index) => app.show_on_map(index),
            None => {
                let place =
                    |block| tile.map_or(Selection::Core(block), |tile| Selection::Tile { block, tile });
                app.selection.set(block.map(place));
                app.tab.set(Tab::Map);
            }
        }));
    }
    if let Some(block) = block.filter(|_| !is_embedded()) {
        let cursor = Cursor { fault: Some(finding.code), ..Cursor::at(block, tile) };
        links.push(action("link", pick("Go to the call", "转到该调用").into(), move || {
            app.step_through(cursor)
        }));
    }
    links
}
