//! Files come into a piece of work, change their roles or leave it; and a run takes them from it.

use alloc::{string::String, vec::Vec};

use serde::{Deserialize, Serialize};

use super::{Attachment, Purpose, Work};
use crate::files::sorting::Company;
use crate::files::{Files, Import, Manner, Role, invalid_file};
use crate::text::{Text, text};
use crate::{Code, Finding, Kernel};

/// The most files that one piece of work has.
pub const MAX_ATTACHMENTS: usize = 256;

/// Gives the bytes that an [`Attachment`]'s `content` names, unless they are gone.
pub type Contents<'a> = &'a dyn Fn(&str) -> Option<Vec<u8>>;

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

fn gone(file: &Attachment) -> Finding {
    let fact = Text::new("this browser no longer has its contents.", "此浏览器中已没有它的内容。");
    invalid_file(&file.path, &fact, Text::new("Drop it again.", "请重新拖入。"))
}

/// What a run takes from a work's files.
pub fn files_of(attachments: &[Attachment], contents: Contents) -> Files {
    let mut files = Files { manner: Manner::Page, ..Files::default() };
    for file in attachments.iter().filter(|file| file.purpose != Purpose::Unused) {
        match (contents(&file.content), &file.purpose) {
            (None, _) => files.pass_over(&file.path, &gone(file)),
            (Some(bytes), Purpose::Named(role, tensor) | Purpose::Chosen(role, tensor)) => {
                files.attach(*role, tensor, &file.path, bytes);
            }
            (Some(bytes), _) => files.attach(Role::Folder, &file.path, &file.path, bytes),
        }
    }
    files.unpack();
    files
}

impl Work {
    /// This work after `change`. A file that another takes the place of is set aside.
    ///
    /// # Errors
    /// A given file is wrong or ambiguous.
    pub fn import(&self, change: &Change, contents: Contents) -> Result<Imported, Finding> {
        let mut work = self.clone();
        work.files.retain(|file| !change.removed.contains(&file.path));
        work.aside.retain(|file| !change.removed.contains(&file.path));
        let mut import = Import::new(&work.scenario, &files_of(&work.files, contents));
        import.origins = work.origins.clone();
        let import = read(import, change, contents)?;

        let is_given = |path: &str| change.given.iter().any(|file| file.path == path);
        let is_same_kernel = import.scenario.kernel() == work.scenario.kernel()
            && import.scenario.packed_source() == work.scenario.packed_source();
        let earlier = core::mem::take(&mut work.files);
        let earlier = earlier.into_iter().filter(|file| !is_given(&file.path));
        let mut displaced = Vec::new();
        for file in earlier.chain(change.given.iter().cloned()) {
            match purpose_after(&file, &import).filter(|_| is_same_kernel || is_given(&file.path)) {
                Some(purpose) => work.files.push(Attachment { purpose, ..file }),
                None if is_given(&file.path) => {}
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
        work.aside.retain(|file| !is_given(&file.path));
        displaced.iter().for_each(|file| work.set_aside(file));
        if import.scenario != work.scenario || !change.given.is_empty() {
            work.half_typed.clear();
            work.edit(import.scenario);
        }
        work.origins = import.origins;
        Ok(Imported { work, notes: import.notes })
    }
}

fn read(mut import: Import, change: &Change, contents: Contents) -> Result<Import, Finding> {
    let mut loose = Vec::new();
    let mut tensors = Vec::new();
    for file in &change.given {
        let path = file.path.clone();
        let bytes = || contents(&file.content).ok_or_else(|| gone(file));
        match &file.purpose {
            Purpose::ByName | Purpose::Named(..) => loose.push((path, bytes()?)),
            Purpose::Chosen(role, tensor) => tensors.push((*role, tensor.clone(), path, bytes()?)),
            Purpose::Unused => import.files.remove(&path),
            Purpose::Tiling => import.read_tiling(&path, &bytes()?)?,
            Purpose::Chip => import.read_chip(&path, &bytes()?)?,
        }
    }
    if change.is_with_source {
        import = import.dropped_in(Company::Source, loose)?;
    } else if !loose.is_empty() {
        import = import.dropped(loose)?;
    }
    import.tensors(tensors)
}

/// `None` if the file is not attached any more: it has been read into keys, or another has its role.
fn purpose_after(file: &Attachment, import: &Import) -> Option<Purpose> {
    let is_gone = import.files.unused.iter().any(|unused| unused.path == file.path);
    let is_built_in = import.scenario.kernel() != Kernel::Source;
    match (import.files.tensors.iter().find(|kept| kept.path == file.path), &file.purpose) {
        (_, Purpose::Tiling | Purpose::Chip) => None,
        (Some(kept), Purpose::Chosen(..)) => Some(Purpose::Chosen(kept.role, kept.tensor.clone())),
        (Some(kept), _) if is_built_in && kept.role != Role::Folder => {
            Some(Purpose::Named(kept.role, kept.tensor.clone()))
        }
        (Some(_), _) => Some(Purpose::ByName),
        (None, purpose) => (is_gone || *purpose == Purpose::Unused).then(|| purpose.clone()),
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
