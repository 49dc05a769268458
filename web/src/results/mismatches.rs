//! The first wrong elements, each leading to its place on the map.

use ascend_report::view::Overview;
use ascend_report::{Mismatch, Verdict};
use ascend_spec::Grouped;
use leptos::prelude::*;

use crate::attachments::use_attachments;
use crate::i18n::{pick, t, tr};
use crate::state::{App, use_app};
use crate::widgets::focus;

/// JSON has no NaN or infinity, so the report gives those as missing.
fn number(value: Option<f64>) -> String {
    match value {
        None => "NaN/∞".into(),
        Some(value) if value.fract() == 0.0 && value.abs() < 1e10 => format!("{value:.0}"),
        Some(value) if (1e-3..1e5).contains(&value.abs()) => format!("{value:.4}"),
        Some(value) => format!("{value:.2e}"),
    }
}

/// An element with every digit that it has, so that two that differ never read the same.
fn exact(value: Option<f64>) -> String {
    match value {
        Some(value) if value.fract() != 0.0 => format!("{:?}", value as f32),
        _ => number(value),
    }
}

#[component]
pub fn Mismatches() -> impl IntoView {
    let app = use_app();
    view! {
        <section id="mismatches">
            <h2>{t("Mismatches", "错误元素")}</h2>
            {move || app.overview.get().map(|overview| list(app, &overview))}
        </section>
    }
}

fn list(app: App, overview: &Overview) -> impl IntoView + use<> {
    let values = &overview.values;
    let listed = values.first_mismatches.len();
    let all = Grouped(values.mismatches);
    let largest = number(Some(values.max_abs_error));
    let words = match listed {
        _ if !overview.completed => {
            pick("Not verified: the run stopped early.", "未验证：运行提前中止。").into()
        }
        0 if values.verdict == Verdict::Skipped || overview.basis.doubt.is_some() => {
            pick("Not verified: the verdict above says why.", "未验证：原因见上方的结论。").into()
        }
        0 => tr!("None. The largest difference is {largest}.", "没有错误元素，最大误差为 {largest}。"),
        _ if listed as u64 == values.mismatches => {
            tr!("{all} in all. Pick one to see it on the map.", "共 {all} 个，点击可在图中查看。")
        }
        _ => tr!(
            "The first {listed} of {all}. Pick one to see it on the map.",
            "共 {all} 个，以下是前 {listed} 个，点击可在图中查看。"
        ),
    };
    let row = |mismatch: &Mismatch| {
        let index = mismatch.index;
        let show = move |_| {
            app.show_on_map(index);
            focus("#tab-map");
        };
        let (actual, relative) = match mismatch.written {
            true => (exact(mismatch.actual), number(mismatch.relative_difference)),
            false => (pick("unwritten", "未写入").into(), "–".into()),
        };
        view! {
            <tr on:click=show>
                <td><button class="link">{index}</button></td>
                <td>{exact(mismatch.expected)}</td>
                <td>{actual}</td>
                <td>{relative}</td>
            </tr>
        }
    };
    view! {
        <p class="faint">{words}</p>
        <table class="table selectable" hidden=listed == 0>
            <thead>
                <tr>
                    <th>{pick("Index", "下标")}</th>
                    <th>{pick("Reference", "真值")}</th>
                    <th>{use_attachments().output_title()}</th>
                    <th>{pick("Relative", "相对误差")}</th>
                </tr>
            </thead>
            <tbody>{values.first_mismatches.iter().map(row).collect_view()}</tbody>
        </table>
    }
}
