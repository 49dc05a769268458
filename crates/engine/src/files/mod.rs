//! The files that a run takes its tensors from: their roles, whether they fit, and which are left out.
//!
//! This module sees only names and bytes. Opening files is the page's and the command's business, and working out
//! what they are is `ascend-import`'s.

mod fit;
mod names;
mod usage;

use alloc::{rc::Rc, string::String, vec::Vec};

use ascend_report::{Code, Finding, basis};
use ascend_spec::text::{Text, quoted, text};
use ascend_spec::work::Role;

pub use self::fit::{MAX_FILE_BYTES, check_size};
pub use self::names::{base_name, name_hint, nameless, stem_and_extension};
pub(crate) use self::usage::roles_in;
pub use self::usage::{FileUse, Unused, Usage};

/// A build without the compiler is the page's first module, which is never given a file and has no code for one.
pub(crate) const TAKES_FILES: bool = cfg!(feature = "source");

/// How files are treated where the command and the page must differ.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Manner {
    /// The files and the keys are given at once, so a file that does not fit the keys refuses the run. A source's
    /// pinned keys beat a tiling file. A built-in kernel's tiling is replaced all the same, but the keys that were set
    /// beat the comment above exported C++.
    #[default]
    Command,
    /// Files stay while the work is edited, so one that no longer fits is left out, and the run says so. A tiling
    /// file is the newest word, and replaces the present tiling.
    Page,
}

/// A type's name, and a shape.
type Stated = (String, Vec<u64>);

#[derive(Clone, Debug)]
pub struct TensorFile {
    pub role: Role,
    /// `x`, `bias`, `c` and so on.
    pub tensor: String,
    /// As it was given, which tells it from the other files.
    pub path: String,
    /// The user's own text: show it only as text.
    pub file_name: String,
    /// The type and the shape, if the file states them.
    pub stated: Option<Stated>,
    pub bytes: Rc<Vec<u8>>,
}

impl TensorFile {
    pub fn new(role: Role, tensor: &str, path: &str, bytes: Vec<u8>) -> Self {
        Self {
            role,
            tensor: tensor.into(),
            path: path.into(),
            file_name: base_name(path).into(),
            stated: None,
            bytes: Rc::new(bytes),
        }
    }
}

/// The files of a run. A clone shares their bytes.
#[derive(Clone, Debug, Default)]
pub struct Files {
    pub tensors: Vec<TensorFile>,
    /// Files that were given, and that the run does without.
    pub unused: Vec<Unused>,
    /// Words that the report should repeat in its `from-files` note.
    pub notes: Vec<Text>,
    pub manner: Manner,
}

impl Files {
    /// Attaches a file in place of any with this role and name. The run checks it.
    pub fn attach(&mut self, role: Role, tensor: &str, path: &str, bytes: Vec<u8>) {
        self.put(TensorFile::new(role, tensor, path, bytes));
    }

    /// As [`Self::attach`], for a file that has been made already.
    pub fn put(&mut self, file: TensorFile) {
        self.tensors.retain(|old| (old.role, &old.tensor) != (file.role, &file.tensor));
        self.tensors.push(file);
    }

    pub fn remove(&mut self, path: &str) {
        self.tensors.retain(|file| file.path != path);
        self.unused.retain(|file| file.path != path);
    }

    fn find(&self, role: Role, tensor: &str) -> Option<&TensorFile> {
        self.tensors.iter().find(|file| file.role == role && file.tensor == tensor)
    }

    /// The bytes that stand for `tensor` in this role.
    pub fn get(&self, role: Role, tensor: &str) -> Option<Rc<Vec<u8>>> {
        self.find(role, tensor).map(|file| file.bytes.clone())
    }

    pub(crate) fn file_name(&self, role: Role, tensor: &str) -> Option<String> {
        self.find(role, tensor).map(|file| file.file_name.clone())
    }

    /// Where an input comes from: it is random unless it has a file.
    pub fn origin_of(&self, input: &str) -> basis::InputBasis {
        basis::InputBasis::new(input, self.file_name(Role::Input, input))
    }
}

/// A fault of the file `name`. The command uses it for files that it cannot open.
pub fn invalid_file(name: &str, fact: &Text, hint: Text) -> Finding {
    let name = quoted(base_name(name));
    Finding::new(Code::InvalidFile, text!("{name}: {fact}", "{name}：{fact}"; fact), hint)
}

fn needs_values(file: &TensorFile) -> Finding {
    invalid_file(
        &file.file_name,
        &Text::new(
            "this run leaves values out, so it cannot use the file.",
            "本次运行不计算数值，无法使用该文件。",
        ),
        Text::new("Use values=on, or leave the file out.", "请使用 values=on，或不使用该文件。"),
    )
}
