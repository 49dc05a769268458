//! Downloads of the worker's files, and what is said when a download fails.

use ascend_report::view::{Answer, Export, Query};
use ascend_spec::Text;
use js_sys::{Array, Uint8Array};
use leptos::{prelude::*, task::spawn_local};
use wasm_bindgen::JsValue;
use web_sys::Blob;

use super::{Attachments, Notice};
use crate::download::save_blob;

impl Attachments {
    pub fn download(self, what: Export) {
        spawn_local(async move {
            match self.app.ask(Query::Export(what)).await {
                Some(Answer::File(Ok(file))) => {
                    let parts = Array::of1(&Uint8Array::from(file.bytes.as_slice()));
                    let blob = Blob::new_with_u8_array_sequence(&parts);
                    self.check_saved(blob.and_then(|blob| save_blob(&file.name, &blob)));
                }
                Some(Answer::File(Err(reason))) => self.cannot_save(reason),
                _ => self.cannot_save(Text::new(
                    "The run has not finished, or the connection is down.",
                    "运行尚未完成，或网络连接已断开。",
                )),
            }
        });
    }

    pub fn check_saved(self, outcome: Result<(), JsValue>) {
        if outcome.is_err() {
            self.cannot_save(Text::new("The browser refused it.", "浏览器拒绝了此次下载。"));
        }
    }

    pub fn cannot_save(self, reason: Text) {
        self.notice.set(Some(Notice::Refused(Text::new("Nothing was saved.", "未能保存。"), reason)));
    }
}
