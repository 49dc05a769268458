//! Real work in and out: tensors, tilings and chips from files, and a run's results as files.
//!
//! This module sees only names and bytes. Opening files is the page's and the command's business.

mod chip;
pub(crate) mod export;
pub(crate) mod sorting;
pub(crate) mod tensors;
pub(crate) mod tiling;

use alloc::{rc::Rc, string::String, vec::Vec};

use serde::{Deserialize, Serialize};

pub(crate) use self::export::export;
pub use self::export::{Export, ExportedFile};
pub use self::sorting::{MAX_FILE_BYTES, check_size, is_tensor_name, is_worth_reading};
pub use self::tiling::Precedence;
use crate::text::{Text, quoted, text};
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

/// A type's name, and a shape.
type Stated = (String, Vec<u64>);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TensorFile {
    pub role: Role,
    /// `x`, `bias`, `c` and so on.
    pub tensor: String,
    /// The user's own text: show it only as text.
    pub file_name: String,
    /// The type and the shape, if the file states them.
    pub(crate) stated: Option<Stated>,
    #[serde(with = "shared_bytes")]
    pub bytes: Rc<Vec<u8>>,
}

/// The tensors that a run takes from files. A clone shares their bytes. Those that the kernel has no tensor for are
/// left alone, so each kernel can keep its own.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Files {
    pub tensors: Vec<TensorFile>,
    /// Words that the report should repeat in its `from-files` note.
    pub notes: Vec<Text>,
}

impl Files {
    /// Attaches a file for `kernel=source`, in place of any with this role and name. The run checks and unpacks it,
    /// since only that knows the source's tensors.
    pub fn attach(&mut self, role: Role, tensor: &str, path: &str, bytes: Vec<u8>) {
        self.tensors.retain(|old| (old.role, old.tensor.as_str()) != (role, tensor));
        let (tensor, file_name) = (tensor.into(), base_name(path).into());
        self.tensors.push(TensorFile { role, tensor, file_name, stated: None, bytes: Rc::new(bytes) });
    }
}

/// A scenario and its files while more are being read into them. It is a copy, so a failure loses nothing.
#[derive(Clone, Debug)]
pub struct Import {
    pub scenario: Scenario,
    pub files: Files,
    /// What was read, what was missing and what was assumed.
    pub notes: Vec<Text>,
}

impl Import {
    pub fn new(scenario: &Scenario, files: &Files) -> Self {
        Self { scenario: scenario.clone(), files: files.clone(), notes: Vec::new() }
    }
}

/// A fault of the file `name`. The command uses it for files that it cannot open.
pub fn invalid_file(name: &str, fact: &Text, hint: Text) -> Finding {
    let name = quoted(base_name(name));
    Finding::new(Code::InvalidFile, text!("{name}: {fact}", "{name}：{fact}"; fact), hint)
}

pub(crate) fn needs_values(file: &TensorFile) -> Finding {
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

mod shared_bytes {
    use alloc::{rc::Rc, vec::Vec};

    use serde::{Deserializer, Serializer};

    pub fn serialize<S: Serializer>(bytes: &Rc<Vec<u8>>, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(bytes)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Rc<Vec<u8>>, D::Error> {
        serde_bytes::deserialize(deserializer).map(Rc::new)
    }
}
