//! The ways in: dropping, pasting and the file dialog.

use leptos::{ev, prelude::*, task::spawn_local};
use wasm_bindgen::JsCast;
use web_sys::{DataTransfer, HtmlInputElement};

use super::gather::{Carrier, Offer};
use super::{Attachments, Notice, Purpose, use_attachments};
use crate::i18n::{pick, t};
use crate::widgets::{Icon, find};

impl Attachments {
    /// Opens the browser's file dialog.
    pub(super) fn choose(self, purpose: Purpose, folder: bool) {
        let Some(picker) = find("#file-picker") else { return };
        self.purpose.set_value(purpose);
        picker.toggle_attribute_with_force("webkitdirectory", folder).ok();
        picker.toggle_attribute_with_force("multiple", purpose == Purpose::Any).ok();
        picker.click();
    }

    fn take(self, purpose: Purpose, offer: Offer) {
        if offer.is_empty() {
            return;
        }
        self.notice.set(Some(Notice::Reading));
        spawn_local(async move {
            if let Err(finding) = offer.read().await.and_then(|files| self.import(purpose, files)) {
                self.refuse(finding);
            }
        });
    }

    /// Whether it took what was pasted. A plain value is left to the field that has the caret.
    fn paste(self, data: &DataTransfer) -> bool {
        let (text, offer) =
            (data.get_data("text").unwrap_or_default(), data.unchecked_ref::<Carrier>().offer());
        if self.editor.paste(&text) {
            return true;
        }
        if text.contains('=') || (text.contains(':') && text.trim().contains(['\n', '{'])) {
            let pasted = vec![(untrack(|| pick("pasted text", "粘贴的文本")).into(), text.into_bytes())];
            self.import(Purpose::Any, pasted).unwrap_or_else(|finding| self.refuse(finding));
            return true;
        }
        let has_files = !offer.is_empty();
        self.take(Purpose::Any, offer);
        has_files
    }
}

/// Makes the whole window a drop target.
#[component]
pub fn Intake() -> impl IntoView {
    let attachments = use_attachments();
    // How many elements the drag is in. It enters the next before it leaves the last.
    let depth = RwSignal::new(0u32);
    for name in ["dragenter", "dragover", "dragleave", "drop"] {
        window_event_listener_untyped(name, move |event| {
            let data = event.unchecked_ref::<ev::DragEvent>().data_transfer();
            let Some(carrier) = data.map(JsCast::unchecked_into).filter(Carrier::has_files) else { return };
            event.prevent_default();
            match name {
                "dragenter" => depth.set(depth.get_untracked() + 1),
                "dragleave" => depth.set(depth.get_untracked().saturating_sub(1)),
                "drop" => {
                    depth.set(0);
                    attachments.take(Purpose::Any, carrier.offer());
                }
                _ => {}
            }
        });
    }
    window_event_listener(ev::paste, move |event| {
        if event.clipboard_data().is_some_and(|data| attachments.paste(&data)) {
            event.prevent_default();
        }
    });
    let on_change = move |event: ev::Event| {
        let picker: HtmlInputElement = event_target(&event);
        attachments.take(attachments.purpose.get_value(), picker.unchecked_ref::<Carrier>().offer());
        // Otherwise choosing the same file again, once it has been rewritten, would be no change.
        picker.set_value("");
    };
    view! {
        <input type="file" id="file-picker" hidden on:change=on_change />
        <div id="drop-overlay" hidden=move || depth.get() == 0>
            {Icon::File.view()}
            <strong>{t("Drop files or a sample's folder", "松开即可导入文件或样例文件夹")}</strong>
            <p>
                {t(
                    "Inputs, golden and output as .bin or .npy, a tiling log, or a chip's .ini. Nothing leaves this browser.",
                    "支持 .bin / .npy 格式的输入、golden 和 output，Tiling 日志，以及芯片的 .ini。文件不会离开浏览器。",
                )}
            </p>
        </div>
    }
}
