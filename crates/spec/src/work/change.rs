//! Files come into a piece of work, change their roles or leave it.

use alloc::{string::String, vec::Vec};

use ascend_finding::text::{Text, text};
use ascend_finding::{Code, Finding};
use serde::{Deserialize, Serialize};

use super::{Attachment, Origins, Purpose, Work};
use crate::Scenario;

/// The most files that one piece of work has.
pub const MAX_ATTACHMENTS: usize = 256;

/// What the user has done with files.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Change {
    /// New files, and those that are to have a new purpose. Each takes the place of any with its path.
    pub given: Vec<Attachment>,
    /// Paths, of attached files or of those that are set aside.
    pub removed: Vec<String>,
    /// The files came along with a project's source, so any of them may be of no use.
    pub is_with_source: bool,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Imported {
    pub work: Work,
    /// What was read, what was missing and what was assumed.
    pub notes: Vec<Text>,
}

impl Change {
    /// Those of `files` that it does not remove.
    pub fn keeps(&self, files: &[Attachment]) -> Vec<Attachment> {
        files.iter().filter(|file| !self.removed.contains(&file.path)).cloned().collect()
    }

    fn gives(&self, path: &str) -> bool {
        self.given.iter().any(|file| file.path == path)
    }
}

impl Work {
    /// This work after `change`, whose files have been read into `scenario` and `origins`. `purpose_of` says what each
    /// file is for now, if it stays attached. A file that another takes the place of is set aside.
    ///
    /// # Errors
    /// It would have too many files.
    pub fn after(
        &self,
        change: &Change,
        scenario: Scenario,
        origins: Origins,
        purpose_of: impl Fn(&Attachment) -> Option<Purpose>,
    ) -> Result<Self, Finding> {
        let mut work = Self { files: Vec::new(), aside: change.keeps(&self.aside), ..self.clone() };
        let is_same_kernel = scenario.kernel() == self.scenario.kernel()
            && scenario.packed_source() == self.scenario.packed_source();
        let earlier = change.keeps(&self.files).into_iter().filter(|file| !change.gives(&file.path));
        let mut displaced = Vec::new();
        for file in earlier.chain(change.given.iter().cloned()) {
            match purpose_of(&file).filter(|_| is_same_kernel || change.gives(&file.path)) {
                Some(purpose) => work.files.push(Attachment { purpose, ..file }),
                None if change.gives(&file.path) => {}
                None => displaced.push(file),
            }
        }
        if work.files.len() > MAX_ATTACHMENTS {
            return Err(too_many(work.files.len()));
        }
        // A file keeps its place in the list when its role changes.
        work.files.sort_by_key(|file| {
            self.files.iter().position(|earlier| earlier.path == file.path).unwrap_or(usize::MAX)
        });
        work.aside.retain(|file| !change.gives(&file.path));
        displaced.iter().for_each(|file| work.set_aside(file));
        if scenario != work.scenario || !change.given.is_empty() {
            work.half_typed.clear();
            work.edit(scenario);
        }
        work.origins = origins;
        Ok(work)
    }
}

fn too_many(count: usize) -> Finding {
    Finding::new(
        Code::InvalidFile,
        text!(
            "That would make {count} attached files; the limit is {MAX_ATTACHMENTS}.",
            "附加的文件将达到 {count} 个，上限为 {MAX_ATTACHMENTS} 个。"
        ),
        Text::new("Give the files of one run.", "请只提供一次运行的文件。"),
    )
}
