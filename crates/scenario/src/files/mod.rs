//! Real work in and out: tensors, tilings and chips from files, and a run's results as files.
//!
//! This module sees only names and bytes. Opening files is the page's and the command's business.

mod chip;
pub(crate) mod export;
pub(crate) mod fit;
pub(crate) mod sorting;
mod tensors;
mod texts;
pub(crate) mod tiling;
pub(crate) mod usage;

use alloc::{rc::Rc, string::String, vec::Vec};

use serde::{Deserialize, Serialize};

pub(crate) use self::export::export;
pub use self::export::{Export, ExportedFile};
pub use self::sorting::{MAX_FILE_BYTES, check_size, is_tensor_name, is_worth_reading};
pub use self::tensors::GivenTensor;
pub use self::tiling::Precedence;
pub use self::usage::{FileUse, Unused, Usage};
use crate::text::{Text, quoted, text};
use crate::work::{Origin, Origins};
use crate::{Code, Finding, Scenario};

/// What a tensor from a file stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Role {
    /// In place of a seeded input.
    Input,
    /// In place of the computed reference.
    Golden,
    /// A real device's output, which is verified in place of the simulated one.
    Actual,
    /// A file beside a source, with its path in place of a tensor's name. A `main` reads it by that path; for a
    /// kernel its name says what it is.
    Folder,
}

/// How files are treated where the command and the page must differ.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Manner {
    /// The files and the keys are given at once, so a file that does not fit the keys refuses the run.
    #[default]
    Command,
    /// Files stay while the work is edited, so one that no longer fits is left out, and the run says so.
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
    pub(crate) stated: Option<Stated>,
    pub bytes: Rc<Vec<u8>>,
}

impl TensorFile {
    fn new(role: Role, tensor: &str, path: &str, bytes: Vec<u8>) -> Self {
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

    fn put(&mut self, file: TensorFile) {
        self.tensors.retain(|old| (old.role, &old.tensor) != (file.role, &file.tensor));
        self.tensors.push(file);
    }

    pub(crate) fn remove(&mut self, path: &str) {
        self.tensors.retain(|file| file.path != path);
        self.unused.retain(|file| file.path != path);
    }

    /// The bytes that stand for `tensor` in this role.
    pub(crate) fn get(&self, role: Role, tensor: &str) -> Option<Rc<Vec<u8>>> {
        let file = self.tensors.iter().find(|file| file.role == role && file.tensor == tensor)?;
        Some(file.bytes.clone())
    }
}

/// A scenario and its files while more are being read into them. It is a copy, so a failure loses nothing.
#[derive(Clone, Debug)]
pub struct Import {
    pub scenario: Scenario,
    pub origins: Origins,
    pub files: Files,
    /// What was read, what was missing and what was assumed.
    pub notes: Vec<Text>,
}

impl Import {
    pub fn new(scenario: &Scenario, files: &Files) -> Self {
        Self {
            scenario: scenario.clone(),
            origins: Origins::default(),
            files: files.clone(),
            notes: Vec::new(),
        }
    }

    /// Reads a file that was given as a tiling.
    ///
    /// # Errors
    /// It holds none, or a value that cannot be.
    pub fn read_tiling(&mut self, path: &str, bytes: &[u8]) -> Result<(), Finding> {
        self.reading(path, |import| import.tiling_with(path, bytes, import.precedence()))
    }

    /// Reads a file that was given as a chip.
    ///
    /// # Errors
    /// It names no chip that is modelled, or has a size that cannot be.
    pub fn read_chip(&mut self, path: &str, bytes: &[u8]) -> Result<(), Finding> {
        self.reading(path, |import| import.chip(path, bytes))
    }

    fn precedence(&self) -> Precedence {
        match self.files.manner {
            Manner::Command => Precedence::Keys,
            Manner::Page => Precedence::File,
        }
    }

    /// Turns a file into keys, which are credited to it. It does not stay attached.
    fn reading(
        &mut self,
        path: &str,
        read: impl FnOnce(&mut Self) -> Result<(), Finding>,
    ) -> Result<(), Finding> {
        self.crediting(&Origin::Read(base_name(path).into()), read)?;
        self.files.remove(path);
        Ok(())
    }

    fn crediting<T>(&mut self, origin: &Origin, change: impl FnOnce(&mut Self) -> T) -> T {
        let before = self.scenario.clone();
        let outcome = change(self);
        self.origins.credit(&before, &self.scenario, origin);
        outcome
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

pub(crate) fn base_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

fn decode(name: &str, bytes: &[u8]) -> Result<String, Finding> {
    ascend_formats::text::decode(bytes).ok_or_else(|| {
        let size = crate::Grouped(bytes.len() as u64);
        let fact = text!(
            "its {size} bytes are neither text nor a 200-byte TCubeTiling.",
            "这 {size} 字节既不是文本，也不是 200 字节的 TCubeTiling。"
        );
        invalid_file(
            name,
            &fact,
            Text::new("For a struct of your own, write its fields as name = value lines. Text may be UTF-8, UTF-16 or GBK.", "自定义结构体请写成“名称 = 值”的文本。文本可以是 UTF-8、UTF-16 或 GBK 编码。"),
        )
    })
}

/// A value in a file that its key refuses.
fn bad_value(name: &str, line: usize, refusal: &Finding) -> Finding {
    let message = &refusal.message;
    let fact = if line == 0 {
        message.clone()
    } else {
        text!("line {line}: {message}", "第 {line} 行：{message}"; message)
    };
    invalid_file(name, &fact, refusal.hint.clone())
}
