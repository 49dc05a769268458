//! Above the verdict: the place of the attached files, and what became of the latest import or download.

use ascend_spec::Text;
use leptos::prelude::*;

use super::{Attachments, use_attachments};
use crate::editor::Arrival;
use crate::i18n::{pick, say};
use crate::widgets::{Icon, focus, group, live, span, watch};

#[derive(Clone)]
pub enum Notice {
    /// What is being waited for, in both languages.
    Waiting(&'static str, &'static str),
    Notes(Vec<Text>),
    /// What is wrong, and what to do about it.
    Refused(Text, Text),
    /// The same from the page's script, already in the present language.
    RefusedInWords(String, String),
}

impl Attachments {
    pub fn refuse_in_words(self, message: String, hint: String) {
        self.notice.set(Some(Notice::RefusedInWords(message, hint)));
    }

    /// Says what is being waited for, or that the wait is over.
    pub fn wait(self, words: Option<(&'static str, &'static str)>) {
        if words.is_some() || matches!(*self.notice.read_untracked(), Some(Notice::Waiting(..))) {
            self.notice.set(words.map(|(en, zh)| Notice::Waiting(en, zh)));
        }
    }

    /// The notes of a project that has just been dropped come before it opens, and stay.
    pub(super) fn forget_notices_of_other_work(self) {
        watch(move || {
            let is_waiting = matches!(*self.notice.read_untracked(), Some(Notice::Waiting(..)));
            if self.editor.visit.get().arrival != Arrival::Draft && !is_waiting {
                self.notice.set(None);
            }
        });
    }
}

#[component]
pub fn Attached() -> impl IntoView {
    let attachments = use_attachments();
    view! {
        <div id="attached"></div>
        <div id="file-notice" aria-live="polite">{live(move || notice(attachments))}</div>
    }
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
    // The button goes with the notice, so the focus moves on to the menu.
    let on_click = move |_| {
        attachments.notice.set(None);
        focus("#files");
    };
    let dismiss = view! {
        <button class="button quiet" aria-label=pick("Dismiss", "关闭提示") on:click=on_click>{Icon::Cross.view()}</button>
    };
    vec![group(class, vec![group("lines", lines), dismiss.into_any()])]
}
