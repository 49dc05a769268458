//! A sweep's time and verdict against its key. The drawing stretches to its box; its labels are text beside it.

use std::fmt::Write;
use std::sync::Arc;

use ascend_report::Status;
use ascend_report::search::Found;
use leptos::prelude::*;

use super::Panel;
use super::table::verdict;
use crate::figures::duration;
use crate::i18n::{pick, say, tr};
use crate::widgets::{action, live, span};

/// The drawing is 1,000 units square. Time takes this many from the top, and the strip of verdicts lies below.
const HEIGHT: f64 = 900.0;

/// The least of 2, 4, 6, 8 and 10 times a power of ten that is at least `time`, so that its half is round too.
fn round_up(time: f64) -> f64 {
    let mut power = 0.1;
    while 10.0 * power < time {
        power *= 10.0;
    }
    (time / power / 2.0).ceil().max(1.0) * 2.0 * power
}

/// Markup made of numbers and fixed words only. Each run has a column of its own.
fn drawing(found: &Found, top: f64) -> String {
    let width = 1000.0 / found.trials.len() as f64;
    let [mut line, mut dots, mut passed, mut failed] = [const { String::new() }; 4];
    let mut pen = 'M';
    for (position, trial) in found.trials.iter().enumerate() {
        let x = position as f64 * width;
        let passes = trial.status == Status::Pass;
        // A failure is taller as well as red.
        let (strip, y, height) = if passes { (&mut passed, 962, 26) } else { (&mut failed, 945, 60) };
        _ = write!(strip, "M{x:.2} {y}h{width:.2}v{height}H{x:.2}z");
        let Some(time) = trial.total_us else {
            pen = 'M';
            continue;
        };
        let x = x + width / 2.0;
        let y = HEIGHT * (1.0 - time / top);
        _ = write!(line, "{pen}{x:.2} {y:.1}h0");
        if passes {
            _ = write!(dots, "M{x:.2} {y:.1}h0");
        }
        pen = 'L';
    }
    let density = if found.trials.len() > 150 { "dense" } else { "" };
    format!(
        r#"<svg viewBox="0 0 1000 1000" preserveAspectRatio="none" aria-hidden="true"><path class="rules" d="M0 0H1000M0 450H1000M0 900H1000"/><path class="line" d="{line}"/><path class="dots {density}" d="{dots}"/><path class="passed" d="{passed}"/><path class="failed" d="{failed}"/></svg>"#
    )
}

pub(super) fn plot(panel: Panel, key: &str, found: Arc<Found>) -> AnyView {
    let count = found.trials.len();
    let key = key.to_owned();
    let top = round_up(found.trials.iter().filter_map(|trial| trial.total_us).fold(0.0, f64::max));
    let time = |position: usize| found.trials[position].total_us.unwrap_or(f64::MAX);
    let fastest =
        (0..count).fold(0, |best, position| if time(position) < time(best) { position } else { best });
    let first = found.first_break.unwrap_or(fastest);
    let pointed = RwSignal::new(first as u64);
    let times = [duration(top), duration(top / 2.0), "0".into(), pick("verdict", "结论").into()]
        .map(|it| span("", it));
    let ends = [found.trials[0].label.clone(), key.clone(), found.trials[count - 1].label.clone()]
        .map(|it| span("", it));
    let markup = drawing(&found, top);
    let label = tr!("Estimated time and verdict by {key}", "各 {key} 取值的估算耗时与结论");
    let readout = move || {
        let trial = &found.trials[pointed.get() as usize];
        let text = trial.scenario.clone();
        let mut parts = vec![span("mono", format!("{key}={}", trial.label)), verdict(trial)];
        parts.extend(trial.total_us.map(|time| span("", duration(time))));
        let open = move || panel.take(&text);
        parts.push(action("link", pick("Open this run", "打开这次运行").into(), open));
        parts.extend(trial.cause.as_ref().map(|(_, message)| span("faint", say(message))));
        parts
    };
    // An invisible slider lies over the drawing, so that a mouse, a finger and the arrow keys all pick a run.
    view! {
        <div class="sweep">
            <div class="sweep-times">{Vec::from(times)}</div>
            <div class="sweep-plot" style=move || format!("--at:{};--runs:{count}", pointed.get())>
                <div inner_html=markup></div>
                <input
                    type="range"
                    aria-label=label
                    aria-describedby="sweep-run"
                    max=(count - 1).to_string()
                    prop:value=first.to_string()
                    on:input=move |event| pointed.set(event_target_value(&event).parse().unwrap_or(0))
                />
            </div>
            <div class="sweep-ends">{Vec::from(ends)}</div>
            <p id="sweep-run">{live(readout)}</p>
        </div>
    }
    .into_any()
}
