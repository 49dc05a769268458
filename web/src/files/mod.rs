//! Files in and out. They are read in this browser and go no further than its worker. Reading them, storing them and
//! listing them is the business of the page's script, which loads with the first one.

mod intake;
mod menu;
mod notice;
mod save;

use ascend_spec::work::Purpose;
use leptos::prelude::*;

pub use self::intake::Intake;
pub use self::menu::FilesMenu;
pub use self::notice::{Attached, Notice};
pub use self::save::save_blob;
use crate::editor::{Editor, use_editor};
use crate::i18n::pick;
use crate::state::{App, use_app};

/// The file dialog, the downloads, and what is said of them.
#[derive(Clone, Copy)]
pub struct Attachments {
    pub notice: RwSignal<Option<Notice>>,
    /// What the open file dialog is for.
    purpose: StoredValue<Purpose>,
    app: App,
    editor: Editor,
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

    /// Says whether the output on show is a real device's.
    pub fn output_title(self) -> &'static str {
        match self.app.overview.get().is_some_and(|run| run.is_device_output) {
            true => pick("Device output", "上板输出"),
            false => pick("Output", "输出"),
        }
    }
}
