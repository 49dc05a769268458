//! The findings: the root cause open, and the rest behind their count.

use ascend_scenario::{Finding, Grouped, Severity, Status};
use leptos::prelude::*;

use crate::editor::{Editor, use_editor};
use crate::i18n::{pick, say, t, tr};
use crate::state::{App, Selection, Tab, use_app};
use crate::widgets::plural;

#[component]
pub fn Findings() -> impl IntoView {
    let (app, editor) = (use_app(), use_editor());
    let findings = Memo::new(move |_| app.overview.get().map(|run| run.findings.clone()).unwrap_or_default());
    // The problems of a damaged link are not effects of one another, so all of them are open.
    let unreadable = move || app.overview.get().is_some_and(|run| run.status == Status::Invalid);
    let open_count = move || if unreadable() { usize::MAX } else { 1 };
    let folded_count = move || findings.read().len().saturating_sub(open_count()) as u64;
    let list = move |skip: usize, take: usize| {
        findings.read().iter().skip(skip).take(take).map(|found| finding(app, editor, found)).collect_view()
    };
    let more = move || {
        let (count, s) = (folded_count(), plural(folded_count()));
        tr!("{count} more finding{s}", "另有 {count} 条诊断")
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
                <button class="button" on:click=move |_| editor.run_again()>
                    {t("Run what could be read", "运行可读取的部分")}
                </button>
            </p>
        </div>
    }
}

fn finding(app: App, editor: Editor, finding: &Finding) -> impl IntoView + use<> {
    let (class, severity) = match finding.severity {
        Severity::Error => ("tag error", pick("error", "错误")),
        Severity::Warning => ("tag warning", pick("warning", "警告")),
        Severity::Note => ("tag", pick("note", "提示")),
    };
    let code = match finding.count {
        0 | 1 => finding.code.name().into(),
        count => format!("{} × {}", finding.code.name(), Grouped(count)),
    };
    let has_plan = app.with_plan(|_| ()).is_some();
    let on_map = |index: &u64| app.with_plan(|plan| plan.layout.locate(*index)).flatten().is_some();
    let element = finding.element.filter(on_map).map(|index| {
        view! { <button class="link" on:click=move |_| app.show_on_map(index)>{pick("Show on map", "在图中查看")}</button> }
    });
    let core = finding.block.filter(|_| has_plan).map(|block| {
        let select = move |_| {
            app.selection.set(Some(Selection::Core(block)));
            app.tab.set(Tab::Cores);
        };
        view! { <button class="link" on:click=select>{tr!("Core {block}", "核 {block}")}</button> }
    });
    let fix = finding.fix.clone().map(|fix| {
        view! { <button class="button" on:click=move |_| editor.open(&fix)>{pick("Apply the fix", "应用修复")}</button> }
    });
    view! {
        <div class="finding" data-code=finding.code.name()>
            <span class=class>{severity}</span>
            <div>
                <p class="message">{say(&finding.message)}</p>
                <p class="hint"><span>{say(&finding.hint)}</span> <code>{code}</code> {element} {core}</p>
            </div>
            {fix}
        </div>
    }
}
