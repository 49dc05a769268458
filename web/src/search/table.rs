//! A test's failures, a tuner's candidates, or one tiling on every chip. Each row is one click from being the form's scenario.

use ascend_report::Status;
use ascend_report::search::{Found, Trial};
use leptos::prelude::*;

use super::{Mode, Panel};
use crate::figures::duration;
use crate::i18n::{pick, say};
use crate::proposal::editable;
use crate::widgets::{action, aria, focus, span};

pub fn verdict(trial: &Trial) -> AnyView {
    let words = match trial.status {
        Status::Pass => pick("Passes the checks", "通过检查"),
        Status::Fail => pick("Fails", "未通过"),
        Status::OverBudget => pick("Too large", "超出上限"),
        Status::Invalid => pick("Cannot be read", "无法解析"),
        _ => pick("Not modelled", "未建模"),
    };
    span(trial.status.name(), words.into())
}

pub(super) fn table(panel: Panel, found: &Found) -> AnyView {
    let is_tuning = panel.mode == Mode::Tune;
    let slowest = found.trials.iter().filter_map(|trial| trial.total_us).fold(0.0, f64::max);
    let row = |(position, trial): (usize, &Trial)| {
        let scenario = editable(&trial.scenario);
        let is_current = *panel.editor.scenario.read() == scenario;
        let is_candidate = is_tuning && trial.status == Status::Pass;
        let (name, mut detail) = if is_tuning {
            let groups = trial.label.split("  ").map(|group| span("mono", group.into()));
            (if is_candidate { (position + 1).to_string() } else { "✕".into() }, groups.collect())
        } else {
            (trial.label.clone(), vec![verdict(trial)])
        };
        detail.extend(trial.cause.as_ref().map(|(_, message)| span("faint", say(message))));
        let note = match (trial.total_us, found.baseline_us) {
            (Some(time), Some(given)) if (time / given - 1.0).abs() >= 0.0005 => {
                format!("{}{:.1}%", if time < given { "−" } else { "+" }, 100.0 * (time / given - 1.0).abs())
            }
            (Some(_), Some(_)) => pick("no change", "持平").into(),
            (Some(_), _) if !scenario.chip().is_calibrated() => pick("uncalibrated", "未校准").into(),
            _ => String::new(),
        };
        let words = match (is_current, is_candidate) {
            (true, _) => pick("In use", "使用中"),
            (_, true) => pick("Apply", "应用"),
            _ => pick("Open", "打开"),
        };
        let text = trial.scenario.clone();
        let open = move || {
            panel.take(&text);
            // The list is rebuilt, and the button with it.
            request_animation_frame(|| focus(".search:not([hidden]) [aria-current=true] button"));
        };
        // A line breaks between keys.
        let keys: Vec<_> = name.split_inclusive('&').map(|key| span("", key.into())).collect();
        let bar = format!("--share:{:.1}%", 100.0 * trial.total_us.map_or(0.0, |time| time / slowest));
        view! {
            <li aria-current=aria(is_current)>
                <span class="name">{keys}</span>
                <span class="time" style=bar>{trial.total_us.map_or("–".into(), duration)}</span>
                {span("change", note)}
                <span class="detail">{detail}</span>
                {action("button", words.into(), open)}
            </li>
        }
        .into_any()
    };
    let rows: Vec<_> = found.trials.iter().enumerate().map(row).collect();
    let class = match panel.mode {
        Mode::Tune => "search-list",
        Mode::Test => "search-list failures",
        Mode::Sweep | Mode::Chips => "search-list by-chip",
    };
    view! { <ul class=class>{rows}</ul> }.into_any()
}
