//! The ways in: dropping, pasting and the file dialog.

use std::pin::Pin;

use ascend_scenario::Finding;
use ascend_worker::protocol::Given;
use leptos::{ev, prelude::*, task::spawn_local};
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;
use web_sys::{DataTransfer, HtmlInputElement};

use super::gather::{Carrier, Offer};
use super::{Attachments, Purpose, use_attachments};
use crate::i18n::{pick, t};
use crate::source::{Source, use_source};
use crate::widgets::{Icon, find};

impl Attachments {
    /// Opens the browser's file dialog.
    pub(super) fn choose(self, purpose: Purpose, folder: bool) {
        let Some(picker) = find("#file-picker") else { return };
        picker.toggle_attribute_with_force("webkitdirectory", folder).ok();
        picker.toggle_attribute_with_force("multiple", purpose == Purpose::Any).ok();
        self.purpose.set_value(purpose);
        picker.click();
    }

    pub fn choose_any(self, folder: bool) {
        self.choose(Purpose::Any, folder);
    }

    fn take(self, source: Source, purpose: Purpose, offer: Offer) {
        if !offer.is_empty() {
            self.begin(Box::pin(self.read(source, purpose, offer)));
        }
    }

    fn begin(self, reading: Pin<Box<dyn Future<Output = Result<(), Finding>>>>) {
        self.wait(Some(("Reading…", "正在读取……")));
        spawn_local(async move {
            if let Err(finding) = reading.await {
                self.refuse(finding);
            }
        });
    }

    /// The source editor has the first pick of whatever may be a source or its data.
    async fn read(self, source: Source, purpose: Purpose, offer: Offer) -> Result<(), Finding> {
        let listed = offer.list().await?;
        if purpose == Purpose::Any && (listed.has_code() || untrack(|| self.is_for_source())) {
            let Some(editor) = source.load_aloud().await else { return Ok(()) };
            if JsFuture::from(editor.take(&listed.pairs())).await.is_ok_and(|taken| taken.is_truthy()) {
                self.wait(None);
                return Ok(());
            }
        }
        self.import(purpose, listed.read().await?).await
    }

    /// Whether it took what was pasted. A plain value is left to the field that has the caret.
    fn paste(self, source: Source, data: &DataTransfer) -> bool {
        let (text, offer) =
            (data.get_data("text").unwrap_or_default(), data.unchecked_ref::<Carrier>().offer());
        if text.contains("__global__") {
            source.with(move |editor| editor.paste(&text));
            return true;
        }
        if self.editor.paste(&text) {
            return true;
        }
        if text.contains('=') || (text.contains(':') && text.trim().contains(['\n', '{'])) {
            let pasted = Given {
                path: untrack(|| pick("pasted text", "粘贴的文本")).into(),
                bytes: text.into_bytes(),
            };
            let purpose = if untrack(|| self.is_for_source()) { Purpose::Tiling } else { Purpose::Any };
            self.begin(Box::pin(self.import(purpose, vec![pasted])));
            return true;
        }
        let has_files = !offer.is_empty();
        self.take(source, Purpose::Any, offer);
        has_files
    }
}

/// Makes the whole window a drop target.
#[component]
pub fn Intake() -> impl IntoView {
    let (attachments, source) = (use_attachments(), use_source());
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
                    attachments.take(source, Purpose::Any, carrier.offer());
                }
                _ => {}
            }
        });
    }
    window_event_listener(ev::paste, move |event| {
        if !event.default_prevented()
            && event.clipboard_data().is_some_and(|data| attachments.paste(source, &data))
        {
            event.prevent_default();
        }
    });
    let on_change = move |event: ev::Event| {
        let picker: HtmlInputElement = event_target(&event);
        attachments.take(source, attachments.purpose.get_value(), picker.unchecked_ref::<Carrier>().offer());
        // Otherwise choosing the same file again, once it has been rewritten, would be no change.
        picker.set_value("");
    };
    view! {
        <input type="file" id="file-picker" hidden on:change=on_change />
        <div id="drop-overlay" hidden=move || depth.get() == 0>
            {Icon::File.view()}
            <strong>{t("Drop files or a project's folder", "松开即可导入文件或工程文件夹")}</strong>
            <p>
                {t(
                    "Ascend C source; inputs, golden and output as .bin or .npy; a tiling log; or a chip's .ini. Nothing leaves this browser.",
                    "支持 Ascend C 源码，.bin / .npy 格式的输入、golden 和 output，Tiling 日志，以及芯片的 .ini。文件不会离开浏览器。",
                )}
            </p>
        </div>
    }
}
