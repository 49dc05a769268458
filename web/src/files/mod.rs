//! Files in and out. They are read in this browser and go no further than its worker.

mod attached;
mod gather;
mod intake;
mod menu;
mod save;

use std::cell::Cell;
use std::rc::Rc;

use ascend_scenario::files::{Files, Role};
use ascend_scenario::{Finding, Kernel, Text};
use ascend_worker::protocol::{Given, Imported, Purpose, Reply, Request};
use futures_channel::oneshot;
use leptos::prelude::*;

pub use self::attached::Attached;
pub use self::intake::Intake;
pub use self::menu::FilesMenu;
pub use self::save::save_blob;
use crate::client::Errand;
use crate::editor::{Editor, use_editor};
use crate::state::{App, use_app};

/// What became of the latest import or download.
#[derive(Clone)]
enum Notice {
    /// What is being waited for, in both languages.
    Waiting(&'static str, &'static str),
    Notes(Vec<Text>),
    /// What is wrong, and what to do about it.
    Refused(Text, Text),
    /// The same from the source editor, already in the present language.
    RefusedInWords(String, String),
}

/// The attached tensors, and the ways of changing them.
#[derive(Clone, Copy)]
pub struct Attachments {
    files: StoredValue<Files, LocalStorage>,
    /// Each file's role, tensor and name.
    listed: RwSignal<Vec<(Role, String, String)>>,
    notice: RwSignal<Option<Notice>>,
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
        provide_context(Self {
            files: StoredValue::new_local(Files::default()),
            listed: RwSignal::default(),
            notice: RwSignal::default(),
            purpose: StoredValue::new(Purpose::Any),
            app: use_app(),
            editor: use_editor(),
        });
    }

    /// The names of the files that the run depends on.
    pub fn names_in_use(self) -> Vec<String> {
        self.listed
            .get()
            .into_iter()
            .filter(|file| self.is_used(file.0, &file.1))
            .map(|file| file.2)
            .collect()
    }

    /// Says whether the output on show is a real device's.
    pub fn output_title(self) -> &'static str {
        match self.listed.read().iter().any(|file| file.0 == Role::Actual && self.is_used(file.0, &file.1)) {
            true => crate::i18n::pick("Device output", "上板输出"),
            false => crate::i18n::pick("Output", "输出"),
        }
    }

    /// Each kernel keeps its own files. A run that has no plan may have been refused over any of them.
    fn is_used(self, role: Role, tensor: &str) -> bool {
        if role == Role::Folder {
            return self.is_for_source();
        }
        self.app.with_plan(|plan| plan.tensors.iter().any(|it| it.name == tensor)).unwrap_or(true)
    }

    fn is_for_source(self) -> bool {
        self.editor.kernel.get() == Kernel::Source
    }

    /// Reads files and runs the result. If one is refused, nothing changes.
    async fn import(self, purpose: Purpose, given: Vec<Given>) -> Result<(), Finding> {
        let (scenario, files) = (self.editor.scenario.read_untracked().to_string(), self.files.get_value());
        let (sender, receiver) = oneshot::channel();
        let sender = Cell::new(Some(sender));
        let notify = Rc::new(move |reply| drop(sender.take().map(|sender| sender.send(reply))));
        let _errand = Errand::start(&Request::Import { scenario, files, purpose, given }, notify);
        let Ok(Some(Reply::Imported(imported))) = receiver.await else {
            let message = Text::new("The files could not be read.", "无法读取这些文件。");
            let hint = Text::new(
                "Check the connection, or try fewer at once.",
                "请检查网络连接，或减少一次导入的文件。",
            );
            self.notice.set(Some(Notice::Refused(message, hint)));
            return Ok(());
        };
        let Imported { scenario, files, notes } = imported?;
        self.notice.set((!notes.is_empty()).then_some(Notice::Notes(notes)));
        self.files.set_value(files);
        self.publish();
        self.editor.open(&scenario);
        Ok(())
    }

    fn refuse(self, finding: Finding) {
        self.notice.set(Some(Notice::Refused(finding.message.clone(), finding.hint.clone())));
    }

    pub fn refuse_in_words(self, message: String, hint: String) {
        self.notice.set(Some(Notice::RefusedInWords(message, hint)));
    }

    /// Says what is being waited for, or that the wait is over.
    pub fn wait(self, words: Option<(&'static str, &'static str)>) {
        if words.is_some() || matches!(*self.notice.read_untracked(), Some(Notice::Waiting(..))) {
            self.notice.set(words.map(|(en, zh)| Notice::Waiting(en, zh)));
        }
    }

    pub fn has_folder(self) -> bool {
        self.listed.read().iter().any(|file| file.0 == Role::Folder)
    }

    /// Puts files beside a source for its later runs, by their paths. `is_new` empties that folder first.
    pub fn fill_folder(self, given: Vec<(String, Vec<u8>)>, is_new: bool) {
        let mut files = self.files.get_value();
        files.tensors.retain(|file| !is_new || file.role != Role::Folder);
        given.into_iter().for_each(|(path, bytes)| files.attach(Role::Folder, &path, &path, bytes));
        self.files.set_value(files);
        self.notice.set(None);
        self.publish();
    }

    /// Removes the file at `position`, or all.
    fn remove(self, position: Option<usize>) {
        match position {
            Some(position) => drop(self.files.write_value().tensors.remove(position)),
            None => self.files.set_value(Files::default()),
        }
        self.notice.set(None);
        self.publish();
        self.editor.run_again();
    }

    fn publish(self) {
        let files = self.files.get_value();
        let listed = files.tensors.iter().map(|it| (it.role, it.tensor.clone(), it.file_name.clone()));
        self.listed.set(listed.collect());
        self.app.attach(files);
    }
}
