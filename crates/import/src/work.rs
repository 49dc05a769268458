//! Reads the contents of a piece of work's files: when they change, and for each run.

use alloc::vec::Vec;

use ascend_engine::files::{Files, Manner, invalid_file};
use ascend_report::Finding;
use ascend_source::Host;
use ascend_spec::Kernel;
use ascend_spec::text::Text;
use ascend_spec::work::{Attachment, Change, Imported, Purpose, Role, Work};

use crate::dropped::Company;
use crate::import::Import;

/// Gives the bytes that an [`Attachment`]'s `content` names, unless they are gone.
pub type Contents<'a> = &'a dyn Fn(&str) -> Option<Vec<u8>>;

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

/// `work` after `change`.
///
/// # Errors
/// A given file is wrong or ambiguous.
pub fn change_files(work: &Work, change: &Change, contents: Contents) -> Result<Imported, Finding> {
    let mut import = Import::new(work.scenario(), &files_of(&change.keeps(work.attachments()), contents));
    import.origins = work.origins().clone();
    let import = read(import, change, contents)?;
    let purpose_of = |file: &Attachment| purpose_after(file, &import);
    let work = work.after(change, import.scenario.clone(), import.origins.clone(), purpose_of)?;
    Ok(Imported { work, notes: import.notes })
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
            Purpose::Tiling => import.read_tiling(&path, &bytes()?, &Host::default())?,
            Purpose::Chip => import.read_chip(&path, &bytes()?)?,
        }
        // What has become keys does not stay attached.
        if matches!(file.purpose, Purpose::Tiling | Purpose::Chip) {
            import.files.remove(&file.path);
        }
    }
    if change.is_with_source {
        import = import.dropped_in(Company::Source, loose)?;
    } else if !loose.is_empty() {
        import = import.dropped(loose)?;
    }
    import.attach_tensors(tensors)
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
