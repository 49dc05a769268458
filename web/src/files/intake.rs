//! The ways in: dropping, pasting and the file dialog.

use ascend_spec::work::Purpose;
use js_sys::Array;
use leptos::{ev, prelude::*, task::spawn_local};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{ClipboardEvent, Element, HtmlInputElement};

use crate::attachments::{Attachments, use_attachments};
use crate::embed::is_embedded;
use crate::i18n::t;
use crate::source::{Source, use_source};
use crate::widgets::Icon;

#[wasm_bindgen]
extern "C" {
    /// A `DataTransfer`, or a file input, which has only `files`.
    type Carrier;
    #[wasm_bindgen(method, getter)]
    fn files(this: &Carrier) -> JsValue;
    #[wasm_bindgen(method, getter)]
    fn items(this: &Carrier) -> JsValue;
    #[wasm_bindgen(method, getter)]
    fn types(this: &Carrier) -> Array;

    type Item;
    #[wasm_bindgen(method, js_name = webkitGetAsEntry)]
    fn entry(this: &Item) -> JsValue;
}

impl Carrier {
    fn has_files(&self) -> bool {
        self.types().includes(&"Files".into(), 0)
    }
}

impl Attachments {
    /// Whether there were files. They can be taken from an event only before its handler returns.
    fn take(self, source: Source, purpose: &Purpose, carrier: &Carrier) -> bool {
        let files = Array::from(&carrier.files());
        let items = Some(carrier.items()).filter(JsValue::is_object).map(|items| Array::from(&items));
        let entries =
            items.unwrap_or_default().iter().map(|it| it.unchecked_into::<Item>().entry()).collect();
        if files.length() == 0 {
            return false;
        }
        let purpose = ascend_worker::protocol::to_bytes(purpose);
        spawn_local(async move {
            let Some(script) = source.load_aloud().await else { return };
            self.wait(Some(("Reading…", "正在读取……")));
            JsFuture::from(script.take(&files, &entries, &purpose)).await.ok();
            self.wait(None);
        });
        true
    }

    /// Whether it took what was pasted. A plain value is left to the field that has the caret.
    fn paste(self, source: Source, event: &ClipboardEvent) -> bool {
        let Some(data) = event.clipboard_data() else { return false };
        let text = data.get_data("text").unwrap_or_default();
        let target = event.target().and_then(|target| target.dyn_into::<Element>().ok());
        let is_in = |selector| target.as_ref().is_some_and(|it| it.matches(selector).unwrap_or_default());
        // A box that is no field of the form takes any one line, and those of the editor take everything.
        let is_one_line = !text.trim().contains('\n') && !text.contains("://") && !text.contains("kernel=");
        if is_in("#source input:read-write") || (is_one_line && is_in("input:read-write:not([id^=field-])")) {
            return false;
        }
        let is_kernel = text.contains("__global__");
        if !is_kernel && self.editor.paste(&text) {
            return true;
        }
        if is_embedded() {
            return false;
        }
        if is_kernel {
            source.with(move |script| script.paste(&text));
        } else if text.contains('=') || (text.contains(':') && text.trim().contains(['\n', '{'])) {
            source.with(move |script| script.paste_settings(&text));
        } else {
            return self.take(source, &Purpose::ByName, data.unchecked_ref());
        }
        true
    }
}

/// Makes the whole window a drop target.
#[component]
pub fn Intake() -> impl IntoView {
    let attachments = use_attachments();
    let source = use_source();
    // How many elements the drag is in. It enters the next before it leaves the last.
    let depth = RwSignal::new(0u32);
    for name in ["dragenter", "dragover", "dragleave", "drop"] {
        window_event_listener_untyped(name, move |event| {
            let data = event.unchecked_ref::<ev::DragEvent>().data_transfer();
            let Some(carrier) = data.map(JsCast::unchecked_into).filter(Carrier::has_files) else { return };
            event.prevent_default();
            match name {
                _ if is_embedded() => {}
                "dragenter" => depth.set(depth.get_untracked() + 1),
                "dragleave" => depth.set(depth.get_untracked().saturating_sub(1)),
                "drop" => {
                    depth.set(0);
                    attachments.take(source, &Purpose::ByName, &carrier);
                }
                _ => {}
            }
        });
    }
    window_event_listener(ev::paste, move |event| {
        if !event.default_prevented() && attachments.paste(source, &event) {
            event.prevent_default();
        }
    });
    let on_change = move |event: ev::Event| {
        let picker: HtmlInputElement = event_target(&event);
        attachments.take(source, &attachments.purpose.get_value(), picker.unchecked_ref());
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
