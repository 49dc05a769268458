//! The current call in words, and the calls around it.

use ascend_report::view::{Step, Steps};
use ascend_report::{Code, Severity};
use ascend_spec::Text;
use leptos::prelude::*;

use super::position::{Move, Position};
use crate::i18n::{pick, say, tr};
use crate::widgets::{aria, focus, span};

const LISTED: usize = 5;

pub fn current(step: &Step) -> impl IntoView + use<> {
    let tile = step.tile.map(|tile| tr!("tile {tile}", "Tiling 块 {tile}"));
    let pipe = step.pipe.as_ref().map(|pipe| tr!("pipe {pipe}", "{pipe} 流水"));
    let tags = [tile, pipe].into_iter().flatten().map(|words| span("tag", words)).collect_view();
    let fault = |(code, words): &(Code, Text)| {
        let tone = if code.severity() == Severity::Error { "tag error" } else { "tag warning" };
        view! { <p class="step-fault">{span(tone, code.name().into())}{span("", say(words))}</p> }
    };
    view! {
        <div id="step" role="status">
            <p class="step-call">{span("mono", step.call.clone())}{tags}</p>
            <p class="step-note">{say(&step.note)}</p>
            {step.faults.iter().map(fault).collect_view()}
        </div>
    }
}

pub fn around(position: Position, window: &Steps, number: u64) -> impl IntoView + use<> {
    let steps = &window.steps;
    let here = steps.iter().position(|step| step.number == number).unwrap_or(0);
    let first = here.saturating_sub(LISTED / 2).min(steps.len().saturating_sub(LISTED));
    let has_units = position.app.with_plan(|plan| plan.launch.rows_per_block > 1) == Some(true);
    let row = |step: &Step| {
        let target = step.number;
        // The rows slide under the pointer, so the focus goes to something that stays.
        let go = move |_| {
            position.go(Move::To(target));
            focus("#step-slider");
        };
        view! {
            <button tabindex="-1" aria-current=aria(target == number) on:click=go>
                {span("number", (target + 1).to_string())}
                {span("unit", if has_units { step.unit.name() } else { String::new() })}
                {span("call", step.call.clone())}
                {span("flag", if step.faults.is_empty() { "" } else { pick("fault", "问题") }.into())}
            </button>
        }
    };
    view! {
        <div id="calls" role="group" aria-label=pick("Calls before and after", "前后的调用")>
            {steps.iter().skip(first).take(LISTED).map(row).collect_view()}
        </div>
    }
}
