//! The Steps tab: one core's calls, forwards and backwards.

mod arrows;
mod calls;
mod diagram;
mod position;

use ascend_scenario::Grouped;
use leptos::{ev, prelude::*};

use self::position::{Move, Position};
use crate::i18n::{pick, t, tr};
use crate::state::{Cursor, Selection, use_app};
use crate::widgets::{Icon, aria, watch};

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
    watch(move || position.app.line.set(position.step.read().as_ref().and_then(|step| step.line)));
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
    let choose_core = move |event| {
        if let Ok(block) = event_target_value(&event).parse::<u32>() {
            let block = block.min(untrack(last_block));
            app.selection.set(Some(Selection::Core(block)));
            app.cursor.set(Cursor::at(block, None));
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
        </div>
    }
}
