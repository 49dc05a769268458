//! The strip above the verdict: the attached files, and what became of the latest import.

use ascend_scenario::files::Role;
use leptos::prelude::*;

use super::{Attachments, Notice, use_attachments};
use crate::i18n::{pick, say, tr};
use crate::widgets::{Icon, action, focus, group, live, span};

#[component]
pub fn Attached() -> impl IntoView {
    let attachments = use_attachments();
    view! {
        <div id="attached">{live(move || items(attachments))}</div>
        <div id="file-notice" aria-live="polite">{live(move || notice(attachments))}</div>
    }
}

/// The button goes with what it removes, so the focus moves on to the menu.
fn cross(label: String, act: Box<dyn Fn()>) -> AnyView {
    let on_click = move |_| {
        act();
        focus("#files");
    };
    view! { <button class="button quiet" aria-label=label on:click=on_click>{Icon::Cross.view()}</button> }
        .into_any()
}

fn items(attachments: Attachments) -> Vec<AnyView> {
    let mut items = Vec::new();
    for (position, (role, tensor, name)) in attachments.listed.get().into_iter().enumerate() {
        let mut what = match role {
            Role::Input => tr!("Input {tensor}", "输入 {tensor}"),
            Role::Golden => pick("Golden", "真值").into(),
            Role::Folder => tensor.rsplit_once('/').map_or(String::new(), |(folder, _)| format!("{folder}/")),
            Role::Actual => pick("Device output", "上板输出").into(),
        };
        let is_used = attachments.is_used(role, &tensor);
        if !is_used {
            what += pick(" (not used)", "（未使用）");
        }
        let remove =
            cross(tr!("Remove {name}", "移除 {name}"), Box::new(move || attachments.remove(Some(position))));
        let class = if is_used { "file" } else { "file unused" };
        items.push(group(class, vec![span("faint", what), span("mono", name), remove]));
    }
    if items.len() > 1 {
        items.push(action("link", pick("Remove all", "全部移除").into(), move || {
            attachments.remove(None);
            focus("#files");
        }));
    }
    items
}

fn notice(attachments: Attachments) -> Vec<AnyView> {
    let refused = |message, hint| {
        let kept = pick("Your work is unchanged.", "当前内容未作改动。");
        ("refused", vec![span("message", message), span("", hint), span("", kept.into())])
    };
    let (class, lines) = match attachments.notice.get() {
        None => return Vec::new(),
        Some(Notice::Waiting(en, zh)) => ("reading", vec![span("", pick(en, zh).into())]),
        Some(Notice::Notes(notes)) => ("notes", notes.iter().map(|note| span("", say(note))).collect()),
        Some(Notice::Refused(message, hint)) => refused(say(&message), say(&hint)),
        Some(Notice::RefusedInWords(message, hint)) => refused(message, hint),
    };
    let dismiss = cross(pick("Dismiss", "关闭提示").into(), Box::new(move || attachments.notice.set(None)));
    vec![group(class, vec![group("lines", lines), dismiss])]
}
