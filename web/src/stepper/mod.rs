//! The Steps tab: one core's calls, forwards and backwards. For a source, its editor adds the statements between them.

mod arrows;
mod calls;
mod diagram;
mod position;

use ascend_report::view::Step;
use ascend_spec::Grouped;
use leptos::{ev, prelude::*};
use web_sys::HtmlInputElement;

use self::position::{Move, Position};
use crate::i18n::{pick, t, tr};
use crate::source::use_source;
use crate::state::{Cursor, Selection, use_app};
use crate::widgets::{Icon, aria, group, span, watch};

#[component]
pub fn Stepper() -> impl IntoView {
    let position = Position::follow(use_app());
    let on_key = move |event: ev::KeyboardEvent| {
        let is_typing = event_target::<web_sys::Element>(&event).id() == "step-core";
        if is_typing || event.alt_key() || event.ctrl_key() || event.meta_key() {
            return;
        }
        position.go(match event.key().as_str() {
            "ArrowLeft" => Move::Back,
            "ArrowRight" => Move::Forward,
            "PageUp" => Move::PreviousTile,
            "PageDown" => Move::NextTile,
            "Home" => Move::To(0),
            "End" => Move::End,
            _ => return,
        });
        event.prevent_default();
    };
    let body = move || {
        match (position.window.get(), position.step.get()) {
        (Some(_), Some(step)) if position.is_before_calls() => {
            let untouched = Step { reads: vec![], writes: vec![], buffers: vec![], faults: vec![], ..step };
            let words = pick("This core has made no call yet.", "该核尚未执行任何调用。");
            vec![group("step-story", vec![span("step-note", words.into())]), diagram::diagram(position.app, &untouched)]
                .into_any()
        }
        (Some(window), Some(step)) => view! {
            <div class="step-story">{calls::current(&step)}{calls::around(position, &window, step.number)}</div>
            {diagram::diagram(position.app, &step)}
        }
        .into_any(),
        (window, _) => {
            let words = match window {
                Some(window) if window.steps.is_empty() => {
                    pick("This core made no calls. The reason is above.", "该核没有执行任何调用，原因见上方。")
                }
                _ => pick("Running this core again…", "正在重新运行该核……"),
            };
            view! { <p class="nothing">{words}</p> }.into_any()
        }
    }
    };
    arrows::keep_drawn(position);
    let source = use_source();
    watch(move || {
        let cursor = position.app.cursor.get();
        if cursor.between.is_some() || !position.is_behind() {
            source.follow_stepper(cursor, position.step.read().as_ref());
        }
    });
    on_cleanup(move || source.leave_stepper());
    view! {
        <div id="stepper" tabindex="-1" aria-busy=move || aria(position.is_behind()) on:keydown=on_key>
            {controls(position)}
            <div class="step-body" tabindex="0" role="group" aria-label=t("The current call", "当前调用")>{body}</div>
        </div>
    }
}

fn controls(position: Position) -> impl IntoView {
    let app = position.app;
    let last_block = move || app.with_plan(|plan| plan.launch.num_blocks).unwrap_or(0).saturating_sub(1);
    // The box may be empty while it is typed in. Otherwise it names the core on show, whatever was typed.
    let show_core = move |event: &ev::Event| {
        event_target::<HtmlInputElement>(event).set_value(&app.cursor.get_untracked().block.to_string());
    };
    let choose_core = move |event: ev::Event| {
        let typed = event_target::<HtmlInputElement>(&event).value_as_number();
        if typed.is_finite() {
            let block = (typed as u32).min(untrack(last_block));
            app.selection.set(Some(Selection::Core(block)));
            app.cursor.set(Cursor::at(block, None));
            show_core(&event);
        }
    };
    // A disabled button would lose the focus, and the keys with it.
    let button = move |movement: Move, icon: Icon, key: &'static str, en: &'static str, zh: &'static str| {
        view! {
            <button
                class="button"
                aria-label=t(en, zh)
                aria-keyshortcuts=key
                title=move || format!("{} ({key})", pick(en, zh))
                aria-disabled=move || aria(!position.can(movement))
                on:click=move |_| position.go(movement)
            >
                {icon.view()}
            </button>
        }
    };
    let count = move || {
        let number = Grouped(position.number().min(position.last()) + 1);
        match position.total().map(Grouped) {
            Some(Grouped(0)) => String::new(),
            _ if position.is_before_calls() => pick("Before call 1", "第 1 步之前").into(),
            _ if app.cursor.get().between.is_some() => tr!("After call {number}", "第 {number} 步之后"),
            Some(total) => tr!("Call {number} of {total}", "第 {number} 步，共 {total} 步"),
            None => tr!("Call {number}", "第 {number} 步"),
        }
    };
    let slide = move |event| position.go(Move::To(event_target_value(&event).parse().unwrap_or(0)));
    view! {
        <div class="toolbar step-controls">
            <label for="step-core">{t("Core", "核")}</label>
            <input
                class="input"
                id="step-core"
                type="number"
                min="0"
                max=move || last_block().to_string()
                prop:value=move || app.cursor.get().block.to_string()
                on:input=choose_core
                on:blur=move |event| show_core(&event)
            />
            <div class="step-buttons">
                {button(Move::PreviousTile, Icon::First, "PageUp", "Previous tile", "上一块")}
                {button(Move::Back, Icon::Left, "ArrowLeft", "Previous call", "上一步")}
                {button(Move::Forward, Icon::Right, "ArrowRight", "Next call", "下一步")}
                {button(Move::NextTile, Icon::Last, "PageDown", "Next tile", "下一块")}
            </div>
            <input
                id="step-slider"
                type="range"
                min="0"
                max=move || position.last().to_string()
                prop:value=move || position.number().min(position.last()).to_string()
                aria-label=t("Call", "调用")
                aria-valuetext=count
                on:input=slide
            />
            <span id="step-count" class="faint">{count}</span>
            <div id="step-statements"></div>
        </div>
    }
}
