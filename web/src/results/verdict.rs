//! The verdict: whether the values match and the run is safe, who is to blame, and whether all that is current.

use std::cell::RefCell;

use ascend_report::view::Overview;
use ascend_report::{Blame, Code, Severity, Status, Verdict as ValuesVerdict};
use ascend_spec::gallery::MISTAKES;
use ascend_spec::{Grouped, Kernel, Scenario, Value};
use leptos::prelude::*;

use super::breakdown::breakdown;
use super::findings::Findings;
use crate::editor::{Editor, use_editor};
use crate::i18n::{pick, say, t, tr};
use crate::performance::estimate;
use crate::source::{Source, use_source};
use crate::state::{Activity, App, use_app};
use crate::widgets::{Icon, action, plural, span};

#[component]
pub fn Verdict() -> impl IntoView {
    let app = use_app();
    let editor = use_editor();
    let status = move || match app.activity.get() {
        Activity::Running(_) => "running",
        Activity::Finished => app.latest().map_or("running", |overview| overview.status.name()),
        // A run that was given up has no report, and must not be taken for the one before it.
        Activity::Cancelled | Activity::Crashed | Activity::Unavailable => Status::OverBudget.name(),
    };
    let is_given_up = move || !matches!(app.activity.get(), Activity::Running(_) | Activity::Finished);
    let is_stale =
        move || app.stale.get() && (app.refused.read().is_none() || app.activity.get() != Activity::Finished);
    let source = use_source();
    view! {
        <section id="verdict" tabindex="-1" data-status=status aria-label=t("Verdict", "结论")>
            <Notice />
            <div class="outcome" class:stale=is_stale hidden=is_given_up>
                <div class="top-line">
                    <div class="headline" role="status">{move || app.latest().map(|run| headline(app, &run))}</div>
                    {move || twin(editor, source)}
                </div>
                {move || app.latest().map(|run| (basis(&run), blame(app, &run), run.breakdown.as_ref().map(|it| breakdown(app, it, &run)), script(&run)))}
                <Findings />
            </div>
        </section>
    }
}

fn headline(app: App, overview: &Overview) -> impl IntoView + use<> {
    let has = |code| overview.findings.iter().any(|it| it.code == code);
    let (tone, icon, word) = match overview.status {
        Status::Pass if !overview.basis.is_verified => {
            ("neutral", Icon::Dash, pick("Not verified", "未验证"))
        }
        Status::Pass if overview.basis.leaves_out_a_file => {
            ("warn", Icon::Check, pick("Pass, without a file", "通过，但有文件未用"))
        }
        Status::Pass => ("pass", Icon::Check, pick("Pass", "通过")),
        Status::Fail => ("fail", Icon::Cross, pick("Fail", "未通过")),
        Status::Invalid if has(Code::CompileError) => {
            ("fail", Icon::Cross, pick("Does not compile", "编译失败"))
        }
        Status::Invalid if has(Code::MissingFile) => ("warn", Icon::Dash, pick("Needs a file", "缺少文件")),
        Status::Invalid if has(Code::RandomInputs) => {
            ("warn", Icon::Dash, pick("Needs the inputs", "缺少输入"))
        }
        Status::Invalid if has(Code::InvalidScenario) && app.source_run.read().is_some() => {
            ("warn", Icon::Dash, pick("Check the form", "请检查表单"))
        }
        Status::Invalid => ("warn", Icon::Dash, pick("Cannot be read", "无法解析")),
        Status::OverBudget => ("warn", Icon::Dash, pick("Too large", "超出上限")),
        _ => ("warn", Icon::Dash, pick("Not modelled", "未建模")),
    };
    let ran = overview.completed || matches!(overview.status, Status::Pass | Status::Fail);
    view! {
        <strong class="badge" data-tone=tone>{icon.view()}{word}</strong>
        {match app.refused.read().is_some() {
            true => span("faint", pick("The last result stays below.", "下方仍是上一次的结果。").into()),
            false => values(overview),
        }}
        {ran.then(|| safety(overview))}
        {estimate(app, overview)}
    }
}

/// One of the two verdicts, with the figures behind it.
fn claim(id: &'static str, tone: &'static str, words: &'static str, figures: String) -> AnyView {
    let icon = match tone {
        "pass" | "warn" => Icon::Check,
        "fail" => Icon::Cross,
        _ => Icon::Dash,
    };
    view! { <p class="claim" id=id data-tone=tone>{icon.view()}{words}" "{span("faint", figures)}</p> }
        .into_any()
}

fn values(overview: &Overview) -> AnyView {
    let wrong = Grouped(overview.values.mismatches);
    let total = Grouped(overview.values.total);
    let is_skipped = overview.values.verdict == ValuesVerdict::Skipped;
    let doubt = overview.basis.doubt.as_ref().map(say);
    let (tone, words, figures) = match overview.values.mismatches {
        0 if is_skipped && overview.basis.is_verified => {
            ("pass", pick("Its own check passes", "自带的校验已通过"), String::new())
        }
        0 if is_skipped || doubt.is_some() => {
            ("neutral", pick("The values are not verified", "数值未验证"), doubt.unwrap_or_default())
        }
        0 => ("pass", pick("The values match", "数值正确"), tr!("all {total}", "全部 {total} 个")),
        _ => (
            "fail",
            pick("The values differ", "数值有误"),
            tr!("{wrong} of {total} wrong", "{total} 个中有 {wrong} 个错误"),
        ),
    };
    claim("values-verdict", tone, words, figures)
}

/// The findings that are the other verdict's business.
const OF_THE_VALUES: [Code; 7] = [
    // After a run, it is about a formula.
    Code::InvalidScenario,
    Code::WrongValues,
    Code::DeviceMismatch,
    Code::RandomInputs,
    Code::PrintedFailure,
    Code::UnusedFile,
    Code::NotFinite,
];

fn safety(overview: &Overview) -> AnyView {
    let checks = overview.findings.iter().filter(|finding| !OF_THE_VALUES.contains(&finding.code));
    let count = |severity| checks.clone().filter(|finding| finding.severity == severity).count() as u64;
    let errors = count(Severity::Error);
    let warnings = count(Severity::Warning);
    let es = plural(errors);
    let ws = plural(warnings);
    let found = match (errors, warnings) {
        (0, 0) => pick("no faults found", "未发现问题").into(),
        (_, 0) => tr!("{errors} error{es}", "{errors} 个错误"),
        (0, _) => tr!("{warnings} warning{ws}", "{warnings} 个警告"),
        _ => tr!("{errors} error{es}, {warnings} warning{ws}", "{errors} 个错误，{warnings} 个警告"),
    };
    let (tone, words) = match errors {
        _ if !overview.completed => ("fail", pick("The run stopped", "运行已中止")),
        0 => (if warnings == 0 { "pass" } else { "warn" }, pick("The run is safe", "运行安全")),
        _ => ("fail", pick("The run is not safe", "运行不安全")),
    };
    claim("safety-verdict", tone, words, found)
}

/// Whose inputs and which reference the verdict rests on.
fn basis(overview: &Overview) -> Option<AnyView> {
    let line = say(&overview.basis.summary);
    let (class, tone) =
        if overview.basis.leaves_out_a_file { ("caveat", "warn") } else { ("script faint", "neutral") };
    (!line.is_empty()).then(|| view! { <p id="basis" class=class data-tone=tone>{line}</p> }.into_any())
}

/// The bad elements by cause. Each part leads to its first element.
fn blame(app: App, overview: &Overview) -> Option<impl IntoView + use<>> {
    let share = |part: &Blame| view! { <span style=format!("flex-grow:{}", part.count)></span> };
    let link = |part: &Blame| {
        let count = Grouped(part.count);
        let cause = say(&part.cause);
        let first = part.first;
        action("link", format!("{count} {}{cause}", pick("", "个")), move || app.show_on_map(first))
    };
    (!overview.blame.is_empty()).then(|| {
        view! {
            <div id="blame" role="group" aria-label=pick("Bad elements by cause", "错误元素的成因")>
                <span class="shares">{overview.blame.iter().map(share).collect_view()}</span>
                {overview.blame.iter().map(link).collect_view()}
            </div>
        }
    })
}

/// While the form holds one of the gallery's pairs, the way to the other of the two.
fn twin(editor: Editor, source: Source) -> Option<AnyView> {
    thread_local! {
        /// The gallery's scenarios as far as they have been read, which is too slow to do at every keystroke.
        static READ: RefCell<Vec<(&'static str, Option<Scenario>)>> = const { RefCell::new(Vec::new()) };
    }
    let scenario = editor.scenario.read();
    let is_open = |text: &'static str| {
        READ.with_borrow_mut(|read| {
            let place = read.iter().position(|it| it.0 == text).unwrap_or_else(|| {
                read.push((text, Scenario::parse(text).ok()));
                read.len() - 1
            });
            read[place].1.as_ref() == Some(&*scenario)
        })
    };
    let mut pairs: Vec<(&str, &str)> = MISTAKES.iter().map(|it| (it.scenario, it.repaired)).collect();
    if scenario.kernel() == Kernel::Source {
        let examples = source.examples.get()?.iter();
        pairs = examples.filter_map(|it| Some((&*it.scenario, &*it.mistake.as_ref()?.1))).collect();
    }
    let (words, other) = match pairs.iter().find(|it| is_open(it.0)) {
        Some(pair) => (pick("See it repaired", "查看修正版"), pair.1),
        None => (pick("See the mistake", "查看出错的版本"), pairs.iter().find(|it| is_open(it.1))?.0),
    };
    Some(action("link twin", words.into(), move || editor.open(other)))
}

/// What the samples' `verify_result.py` would print.
fn script(overview: &Overview) -> Option<impl IntoView + use<>> {
    let script = overview.script.as_ref()?;
    let values = &overview.values;
    let [rtol, atol, error_tol] = [values.rtol, values.atol, values.error_tol].map(Value::Real);
    Some(view! {
        <p class="script">
            <span class="faint">{pick("The samples' script prints", "样例脚本输出")}</span>
            <samp>{script.ratio_line.clone()}</samp>
            <samp class:passes=values.verdict == ValuesVerdict::Pass class="said">{script.verdict_line.clone()}</samp>
            <span class="tolerances">{format!("rtol {rtol} · atol {atol} · errorTol {error_tol}")}</span>
        </p>
        {script.caveat.as_ref().map(|caveat| view! { <p class="caveat">{say(caveat)}</p> })}
    })
}

/// Lies over the headline, so that the map does not jump while the user types.
#[component]
fn Notice() -> impl IntoView {
    let app = use_app();
    let editor = use_editor();
    let share = move || if let Activity::Running(share) = app.activity.get() { share } else { None };
    // Without the share, so that Cancel is not rebuilt under the pointer with each report of progress.
    let stage = Memo::new(move |_| match app.activity.get() {
        Activity::Running(share) => Activity::Running(share.map(|_| 0.0)),
        other => other,
    });
    let stopped = move |words: &'static str| {
        let earlier = pick("The dimmed views are of an earlier run.", "变暗的视图属于之前的一次运行。");
        view! {
            <div class="notice stopped" role="alert">
                <p>{words}" "{app.overview.get().map(|_| span("faint", earlier.into()))}</p>
                <button class="button" on:click=move |_| editor.run_again()>{t("Run again", "重新运行")}</button>
            </div>
        }
        .into_any()
    };
    move || {
        match (editor.problem(), stage.get()) {
        (Some(problem), _) => view! {
            <div class="notice problem" role="alert">
                <p>
                    <strong>{say(&problem.message)}</strong>" "{say(&problem.hint)}" "
                    <span class="faint">{pick("The last result stays below.", "下方仍是上一次的结果。")}</span>
                </p>
            </div>
        }
        .into_any(),
        (_, Activity::Running(Some(_))) => view! {
            <div class="notice">
                <label for="progress">{t("Running…", "正在运行……")}</label>
                <progress id="progress" value=share></progress>
                <span class="percent">{move || format!("{:.0}%", share().unwrap_or(0.0) * 100.0)}</span>
                <button class="button" on:click=move |_| app.cancel()>{t("Cancel", "取消")}</button>
            </div>
        }
        .into_any(),
        (_, Activity::Running(None)) if app.overview.read().is_none() => {
            view! { <div class="notice faint">{t("Starting the simulator…", "正在启动仿真器……")}</div> }.into_any()
        }
        (_, Activity::Cancelled) if app.source_run.read().is_some() => stopped(pick(
            "Cancelled. Check that each loop ends, or try smaller tensors.",
            "已取消。请检查每个循环能否结束，或换用更小的张量。",
        )),
        (_, Activity::Cancelled) => stopped(pick(
            "Cancelled. With values=off, under More, large runs take far less time.",
            "已取消。在“更多”中设置 values=off，可大幅缩短大规模运行的时间。",
        )),
        (_, Activity::Crashed) => stopped(pick(
            "The simulator could not finish this run, perhaps for lack of memory. Try values=off or a smaller size.",
            "仿真器未能完成这次运行，可能是内存不足。请尝试 values=off 或更小的规模。",
        )),
        (_, Activity::Unavailable) => stopped(pick(
            "The simulator could not be loaded. Check the connection, or reload the page.",
            "无法加载仿真器。请检查网络连接，或刷新页面。",
        )),
        (_, Activity::Running(None) | Activity::Finished) => ().into_any(),
    }
    }
}
