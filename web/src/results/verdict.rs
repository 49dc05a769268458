//! The verdict: the run's status, the samples' own judgement, and anything that keeps the result from being current.

use ascend_scenario::view::Overview;
use ascend_scenario::{Grouped, Severity, Status, Value, Verdict as ValuesVerdict};
use leptos::prelude::*;

use super::findings::Findings;
use crate::editor::use_editor;
use crate::i18n::{pick, say, t, tr};
use crate::state::{Activity, use_app};
use crate::widgets::{Icon, plural};

#[component]
pub fn Verdict() -> impl IntoView {
    let app = use_app();
    let status = move || match app.activity.get() {
        Activity::Running(_) => "running",
        Activity::Finished => app.overview.get().map_or("running", |overview| overview.status.name()),
        // A run that was given up has no report, and must not be taken for the one before it.
        Activity::Cancelled | Activity::Crashed | Activity::Unavailable => Status::OverBudget.name(),
    };
    view! {
        <section id="verdict" data-status=status aria-label=t("Verdict", "结论")>
            <Notice />
            <div class="outcome" class:stale=app.stale>
                <div class="headline" role="status">{move || app.overview.get().map(|run| headline(&run))}</div>
                {move || app.overview.get().map(|run| script(&run))}
                <Findings />
            </div>
        </section>
    }
}

fn headline(overview: &Overview) -> impl IntoView + use<> {
    let verified = overview.values.verdict != ValuesVerdict::Skipped;
    let (tone, icon, word) = match overview.status {
        Status::Pass if verified => ("pass", Icon::Check, pick("Pass", "通过")),
        Status::Pass => ("neutral", Icon::Dash, pick("Not verified", "未验证")),
        Status::Fail => ("fail", Icon::Cross, pick("Fail", "未通过")),
        Status::Invalid => ("warn", Icon::Dash, pick("Cannot be read", "无法解析")),
        Status::OverBudget => ("warn", Icon::Dash, pick("Too large", "超出上限")),
        _ => ("warn", Icon::Dash, pick("Not modelled", "未建模")),
    };
    let (wrong, total) = (Grouped(overview.values.mismatches), Grouped(overview.values.total));
    let values = match overview.values.mismatches {
        _ if !verified => pick("not verified", "未验证").into(),
        0 if overview.values.total == 0 => pick("the tensor is empty", "张量为空").into(),
        0 => tr!("all {total} match", "{total} 个全部正确"),
        _ => tr!("{wrong} of {total} wrong", "{total} 个中有 {wrong} 个错误"),
    };
    let fact = |name: &'static str, words: String| {
        view! { <p class="fact"><span class="faint">{name}</span>" "{words}</p> }
    };
    let ran = matches!(overview.status, Status::Pass | Status::Fail);
    view! {
        <strong class="badge" data-tone=tone>{icon.view()}{word}</strong>
        {fact(pick("Values", "数值"), values)}
        {ran.then(|| fact(pick("Checks", "检查"), checks(overview)))}
    }
}

fn checks(overview: &Overview) -> String {
    let count =
        |severity| overview.findings.iter().filter(|finding| finding.severity == severity).count() as u64;
    let (errors, warnings) = (count(Severity::Error), count(Severity::Warning));
    let (es, ws) = (plural(errors), plural(warnings));
    let found = match (errors, warnings) {
        (0, 0) => pick("no faults found", "未发现问题").into(),
        (_, 0) => tr!("{errors} error{es}", "{errors} 个错误"),
        (0, _) => tr!("{warnings} warning{ws}", "{warnings} 个警告"),
        _ => tr!("{errors} error{es}, {warnings} warning{ws}", "{errors} 个错误，{warnings} 个警告"),
    };
    if overview.completed { found } else { tr!("{found}; the run stopped", "{found}，运行已中止") }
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
    let (app, editor) = (use_app(), use_editor());
    let share = move || if let Activity::Running(share) = app.activity.get() { share } else { None };
    // Without the share, so that Cancel is not rebuilt under the pointer with each report of progress.
    let stage = Memo::new(move |_| match app.activity.get() {
        Activity::Running(share) => Activity::Running(share.map(|_| 0.0)),
        other => other,
    });
    let stopped = move |words: &'static str| {
        view! {
            <div class="notice" role="alert">
                <p>{words}</p>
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
