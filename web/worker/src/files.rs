//! The user's files, which come to the worker as blobs.

use ascend_scenario::Finding;
use ascend_scenario::files::Files;
use ascend_scenario::work::{Attachment, Change, Imported, Work, change_files, files_of};
use js_sys::{Map, Reflect, Uint8Array};
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;
use web_sys::FileReaderSync;

use crate::protocol::{GivenFiles, from_bytes};

fn member(object: &JsValue, name: &str) -> JsValue {
    Reflect::get(object, &name.into()).unwrap_or_default()
}

fn plain<T: DeserializeOwned + Default>(object: &JsValue, name: &str) -> T {
    serde_wasm_bindgen::from_value(member(object, name)).unwrap_or_default()
}

/// Reads from the `contents` of `object`. A blob that the browser has lost is as good as none.
fn reader(object: &JsValue) -> impl Fn(&str) -> Option<Vec<u8>> + use<> {
    let blobs: Option<Map> = member(object, "contents").dyn_into().ok();
    move |content| {
        let blob = blobs.as_ref()?.get(&content.into()).dyn_into().ok()?;
        let buffer = FileReaderSync::new().ok()?.read_as_array_buffer(&blob).ok()?;
        Some(Uint8Array::new(&buffer).to_vec())
    }
}

/// The files of the latest run. They are read again only when the work's list of them changes.
#[derive(Default)]
pub struct Loaded {
    attachments: Vec<Attachment>,
    files: Files,
}

impl Loaded {
    pub fn update(&mut self, given: &GivenFiles) -> &Files {
        let attachments: Vec<Attachment> = plain(given, "attachments");
        if attachments != self.attachments {
            // The old bytes go first, so that both never take room at once.
            self.files = Files::default();
            self.files = files_of(&attachments, &reader(given));
            self.attachments = attachments;
        }
        &self.files
    }

    pub fn is_empty(&self) -> bool {
        self.attachments.is_empty()
    }
}

pub fn import(job: &JsValue) -> Result<Imported, Finding> {
    let work: Work = from_bytes(member(job, "work")).expect_throw("the page sends its own work");
    change_files(&work, &plain::<Change>(job, "change"), &reader(job))
}
