//! One field of the form.

use ascend_spec::{Key, Kind, Value};
use leptos::{ev, prelude::*};

use super::Attention;
use crate::editor::{Editor, use_editor};
use crate::i18n::{pick, say, tr};
use crate::widgets::{Icon, aria, watch};

fn input_id(key: Key) -> String {
    format!("field-{}", key.name())
}

fn help_id(key: Key) -> String {
    format!("help-{}", key.name())
}

fn spelled(editor: Editor, key: Key) -> String {
    editor.value(key).map(|value| value.to_string()).unwrap_or_default()
}

pub fn label(editor: Editor, key: Key) -> String {
    match key {
        Key::ChipAic | Key::ChipAiv if !editor.scenario.read().chip().arch.is_split() => {
            pick("AI Cores", "AI Core 数").into()
        }
        _ => say(&key.field().label),
    }
}

#[component]
pub fn Field(key: Key) -> impl IntoView {
    let editor = use_editor();
    let Attention { hovered, focused } = expect_context();
    let field = key.field();
    let control = match field.kind {
        Kind::Word(_) => word_list(editor, key).into_any(),
        Kind::Flag => checkbox(editor, key).into_any(),
        _ => text_box(editor, key).into_any(),
    };
    let description = move || match editor.typing.read().get(&key).and_then(|draft| draft.problem.as_ref()) {
        Some(problem) => say(&problem.hint),
        None => say(&field.help),
    };
    let has_pin = field.is_tiling() && !matches!(field.kind, Kind::Word(_));
    view! {
        <div
            class="field"
            data-key=field.name
            class:auto=move || field.is_tiling() && !editor.is_set(key)
            class:pinned=move || field.is_tiling() && editor.is_set(key)
            on:pointerenter=move |_| hovered.set(Some(key))
            on:pointerleave=move |_| hovered.set(None)
            on:focusin=move |_| {
                hovered.set(None);
                focused.set(Some(key));
            }
            on:focusout=move |_| focused.set(None)
        >
            <label for=input_id(key)>
                <code>{field.name}</code>
                " "
                <span>{move || Some(label(editor, key)).filter(|label| !label.eq_ignore_ascii_case(field.name))}</span>
            </label>
            <div class="control">{control} {has_pin.then(|| pin(editor, key))}</div>
            <span id=help_id(key) hidden>{description}</span>
        </div>
    }
}

fn text_box(editor: Editor, key: Key) -> impl IntoView {
    let draft = Memo::new(move |_| editor.typing.read().get(&key).cloned());
    // A memo, so that the box is left alone, caret and composition included, unless its text really changes.
    let text = Memo::new(move |_| draft.get().map_or_else(|| spelled(editor, key), |draft| draft.text));
    let composing = StoredValue::new(false);
    let input = NodeRef::<leptos::html::Input>::new();
    watch(move || {
        let (Some(input), text) = (input.get(), text.get()) else { return };
        if !composing.get_value() && input.value() != text {
            input.set_value(&text);
        }
    });
    let on_key = move |event: ev::KeyboardEvent| {
        let up = match event.key().as_str() {
            _ if event.is_composing() => return,
            "Enter" => return editor.finish_typing(key),
            "Escape" if draft.read_untracked().is_some() => {
                event.prevent_default();
                return editor.undo_typing(key);
            }
            "ArrowUp" => true,
            "ArrowDown" => false,
            _ => return,
        };
        if let Some(next) = untrack(|| stepped(editor, key, up)) {
            event.prevent_default();
            editor.type_in(key, next.to_string());
        }
    };
    let is_integer = matches!(key.field().kind, Kind::Integer(..));
    view! {
        <input
            class="input"
            id=input_id(key)
            node_ref=input
            inputmode=is_integer.then_some("numeric")
            autocomplete="off"
            autocapitalize="off"
            spellcheck="false"
            placeholder=move || editor.value(key).map_or("–".into(), |value| value.to_string())
            aria-describedby=help_id(key)
            aria-invalid=move || aria(draft.get().is_some_and(|draft| draft.problem.is_some()))
            on:compositionstart=move |_| composing.set_value(true)
            on:compositionend=move |event| {
                composing.set_value(false);
                editor.type_in(key, event_target_value(&event));
            }
            on:input=move |event| {
                if !composing.get_value() {
                    editor.type_in(key, event_target_value(&event));
                }
            }
            // The tiler's choice is there to be typed over.
            on:focus=move |event| {
                if key.field().is_tiling() && !untrack(|| editor.is_set(key)) {
                    event_target::<web_sys::HtmlInputElement>(&event).select();
                }
            }
            on:keydown=on_key
            on:blur=move |_| editor.finish_typing(key)
        />
    }
}

/// The next multiple of the field's alignment above or below its value.
fn stepped(editor: Editor, key: Key, up: bool) -> Option<u32> {
    let Kind::Integer(least, most) = key.field().kind else { return None };
    let now = if let Some(Value::Integer(now)) = editor.value(key) { now } else { 0 };
    let step = editor.scenario.read().step(key);
    let next = if up { (now / step).saturating_add(1) } else { now.div_ceil(step).saturating_sub(1) };
    Some(next.saturating_mul(step).clamp(least, most))
}

fn pin(editor: Editor, key: Key) -> impl IntoView {
    let name = key.name();
    let pinned = Memo::new(move |_| editor.is_set(key));
    let unused = move || editor.value(key).is_none();
    let toggle = move |_| {
        if pinned.get_untracked() {
            editor.unset(key)
        } else {
            editor.choose(key, &untrack(|| spelled(editor, key)))
        }
    };
    let title = move || {
        if pinned.get() {
            pick("Pinned. Click to make it auto.", "已固定，点击恢复自动。")
        } else {
            pick("The tiler's choice. Click to pin it.", "由 Tiling 算法选择，点击固定。")
        }
    };
    view! {
        <button
            class="pin"
            hidden=unused
            title=title
            aria-label=move || tr!("Pin {name}", "固定 {name}")
            aria-pressed=move || aria(pinned.get())
            on:click=toggle
        >
            {move || if pinned.get() { Icon::Pin.view().into_any() } else { pick("auto", "自动").into_any() }}
        </button>
    }
}

fn word_list(editor: Editor, key: Key) -> impl IntoView {
    let is_tiling = key.field().is_tiling();
    let choices = Memo::new(move |_| editor.scenario.read().choices(key));
    let is_auto = move || is_tiling && !editor.is_set(key);
    let auto_label = move || {
        let word = spelled(editor, key);
        if is_auto() { tr!("auto: {word}", "自动：{word}") } else { pick("auto", "自动").into() }
    };
    let option = move |&word: &&'static str| {
        let selected = move || !is_auto() && editor.value(key) == Some(Value::Word(word));
        view! { <option value=word prop:selected=selected>{word}</option> }
    };
    view! {
        <select
            class="input"
            id=input_id(key)
            aria-describedby=help_id(key)
            on:change=move |event| editor.choose(key, &event_target_value(&event))
        >
            {is_tiling.then(|| view! { <option value="" prop:selected=is_auto>{auto_label}</option> })}
            <For each=move || choices.get() key=|word| **word children=option />
        </select>
        {Icon::Down.view()}
    }
}

fn checkbox(editor: Editor, key: Key) -> impl IntoView {
    view! {
        <input
            type="checkbox"
            id=input_id(key)
            aria-describedby=help_id(key)
            prop:checked=move || editor.value(key) == Some(Value::Integer(1))
            on:change=move |event| editor.choose(key, if event_target_checked(&event) { "1" } else { "0" })
        />
    }
}
