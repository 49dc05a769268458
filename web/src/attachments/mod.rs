//! What the parts of the page share about files: the file dialog, the downloads, and what is said of them.

mod notice;
mod save;

use ascend_spec::work::Purpose;
use leptos::prelude::*;

pub use self::notice::{Attached, Notice};
use crate::editor::{Editor, use_editor};
use crate::i18n::pick;
use crate::state::{App, use_app};
use crate::widgets::find;

#[derive(Clone, Copy)]
pub struct Attachments {
    pub notice: RwSignal<Option<Notice>>,
    /// What the open file dialog is for.
    pub purpose: StoredValue<Purpose>,
    pub app: App,
    pub editor: Editor,
}

pub fn use_attachments() -> Attachments {
    expect_context()
}

impl Attachments {
    pub fn provide() {
        let attachments = Self {
            notice: RwSignal::default(),
            purpose: StoredValue::new(Purpose::ByName),
            app: use_app(),
            editor: use_editor(),
        };
        attachments.forget_notices_of_other_work();
        provide_context(attachments);
    }

    /// Opens the browser's file dialog.
    pub fn choose(self, purpose: Purpose, folder: bool) {
        let Some(picker) = find("#file-picker") else { return };
        picker.toggle_attribute_with_force("webkitdirectory", folder).ok();
        picker.toggle_attribute_with_force("multiple", purpose == Purpose::ByName).ok();
        self.purpose.set_value(purpose);
        picker.click();
    }

    pub fn choose_any(self, folder: bool) {
        self.choose(Purpose::ByName, folder);
    }

    /// Says whether the output on show is a real device's.
    pub fn output_title(self) -> &'static str {
        match self.app.overview.get().is_some_and(|run| run.is_device_output) {
            true => pick("Device output", "上板输出"),
            false => pick("Output", "输出"),
        }
    }
}
