//! Files in and out. They are read in this browser and go no further than its worker.

mod attached;
mod gather;
mod intake;
mod menu;
mod save;

use ascend_scenario::files::{Files, Import, Role};
use ascend_scenario::{Finding, Text};
use leptos::prelude::*;

pub use self::attached::Attached;
pub use self::intake::Intake;
pub use self::menu::FilesMenu;
pub use self::save::save_blob;
use crate::editor::{Editor, use_editor};
use crate::state::{App, use_app};

/// What the user says a file is.
#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    /// Whatever its name and contents suggest.
    Any,
    Tensor(Role, &'static str),
    Tiling,
    Chip,
}

/// What became of the latest import or download.
#[derive(Clone)]
enum Notice {
    Reading,
    Notes(Vec<Text>),
    /// What is wrong, and what to do about it.
    Refused(Text, Text),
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
        self.listed.get().into_iter().filter(|file| self.is_used(&file.1)).map(|file| file.2).collect()
    }

    /// Says whether the output on show is a real device's.
    pub fn output_title(self) -> &'static str {
        match self.listed.read().iter().any(|file| file.0 == Role::Actual && self.is_used(&file.1)) {
            true => crate::i18n::pick("Device output", "上板输出"),
            false => crate::i18n::pick("Output", "输出"),
        }
    }

    /// Each kernel keeps its own files. A run that has no plan may have been refused over any of them.
    fn is_used(self, tensor: &str) -> bool {
        self.app.with_plan(|plan| plan.tensors.iter().any(|it| it.name == tensor)).unwrap_or(true)
    }

    /// Reads files, as paths with their contents, and runs the result. If one is refused, nothing changes.
    fn import(self, purpose: Purpose, mut given: Vec<(String, Vec<u8>)>) -> Result<(), Finding> {
        let mut import = Import::new(&self.editor.scenario.read_untracked(), &self.files.read_value());
        match (purpose, given.pop()) {
            (Purpose::Tensor(role, tensor), Some((path, bytes))) => {
                import = import.tensors(vec![(role, tensor.into(), path, bytes)])?;
            }
            (Purpose::Tiling, Some((path, bytes))) => import.tiling(&path, &bytes)?,
            (Purpose::Chip, Some((path, bytes))) => import.chip(&path, &bytes)?,
            (_, last) => {
                given.extend(last);
                import = import.dropped(given)?;
            }
        }
        self.notice.set((!import.notes.is_empty()).then_some(Notice::Notes(import.notes)));
        self.files.set_value(import.files);
        self.publish();
        self.editor.open(&import.scenario.to_string());
        Ok(())
    }

    fn refuse(self, finding: Finding) {
        self.notice.set(Some(Notice::Refused(finding.message.clone(), finding.hint.clone())));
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
