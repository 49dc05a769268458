//! What a tiling file holds, before a kernel makes keys of it, and the words for what is wrong with it.

use alloc::{string::String, string::ToString, vec::Vec};

use ascend_device::TCubeTiling;
use ascend_engine::files::{base_name, invalid_file};
use ascend_formats::assignments::{self, Assignment, CutShort, Doubt, Found};
use ascend_report::{Code, Finding};
use ascend_spec::text::{Text, plural, quoted, text};

use crate::chip;
use crate::text::{bad_value, decode};

/// Fields of `TCubeTiling` that say nothing about how the work is cut.
const BOOKKEEPING: &[&str] =
    &["translength", "share", "used", "depthal1", "depthbl1", "ratio", "layoutinfo", "mxtype", "batch"];

/// More than one tiling has of fields whose names begin with `batch`.
const BATCH_FIELDS: usize = 16;

/// The most names that a note lists.
const LISTED: usize = 8;

/// What CANN's tiler puts before the reason why it failed.
const TILER_MARK: &str = "MatmulApi Tiling";

pub(crate) struct TilingFile<'a> {
    pub name: &'a str,
    pub found: Found,
    /// Whether the text is, or includes, a platform file.
    pub has_platform: bool,
    /// Whether it may hold no tiling.
    pub is_optional: bool,
    /// Why CANN's tiler failed, if it has logged that.
    pub(super) failure: Option<String>,
}

fn from_struct(bytes: &[u8]) -> Option<Found> {
    let is_text = || {
        let found = ascend_formats::text::decode(bytes).and_then(|text| assignments::read(&text).ok());
        found.is_some_and(|found| !found.fields.is_empty())
    };
    let bytes: &[u8; TCubeTiling::BYTES] =
        bytes.try_into().ok().filter(|_| bytes.contains(&0) && !is_text())?;
    let field = |name: &str, value: u32| Assignment::new(name, &(value as i32).to_string(), 0);
    let batches = [("batchM", 22), ("batchN", 23), ("BatchNum", 48)]
        .map(|(name, index)| field(name, u32::from_le_bytes(bytes.as_chunks().0[index])));
    let mut tiling = TCubeTiling::from_bytes(bytes);
    let fields = tiling.fields_mut().map(|(_, name, value)| field(name, *value)).chain(batches).collect();
    Some(Found { fields, ..Found::default() })
}

impl<'a> TilingFile<'a> {
    pub fn read(name: &'a str, bytes: &[u8]) -> Result<Self, Finding> {
        let blank =
            Self { name, found: Found::default(), has_platform: false, is_optional: false, failure: None };
        if let Some(found) = from_struct(bytes) {
            return Ok(Self { found, ..blank });
        }
        let text = decode(name, bytes)?;
        let mut found = assignments::read(&text).map_err(|CutShort { line }| {
            let fact = text!("its JSON breaks off in line {line}.", "其中的 JSON 在第 {line} 行中断。");
            invalid_file(
                name,
                &fact,
                Text::new("Copy it again, up to its last brace.", "请重新复制，直到最后一个花括号。"),
            )
        })?;
        let has_platform = chip::is_platform_file(&text);
        if has_platform {
            found.fields.retain(|field| !chip::is_entry(&field.path));
        }
        let failure = text.lines().find_map(|line| line.split_once(TILER_MARK));
        let failure = failure.map(|(_, reason)| quoted(reason.trim_start_matches([' ', ':']).trim_end()));
        Ok(Self { found, has_platform, failure, ..blank })
    }

    pub fn shown_name(&self) -> String {
        quoted(base_name(self.name))
    }

    /// The field's value, unless the text leaves it in doubt.
    pub fn value<'f>(&self, field: &'f Assignment) -> Result<&'f str, Finding> {
        field.value.as_deref().map_err(|doubt| {
            let name = quoted(field.name());
            let message = match doubt {
                Doubt::Conditional => text!(
                    "{name} is set under a condition or in a loop, so its value is not known.",
                    "{name} 在条件分支或循环中赋值，无法确定它的值。"
                ),
                Doubt::Partial => text!(
                    "{name} is changed there, and not given a whole value.",
                    "此处只是修改 {name}，并未给出它的完整取值。"
                ),
                Doubt::Ambiguous => text!(
                    "the value of {name} has // or ^, which C++ and Python read differently.",
                    "{name} 的值含有 // 或 ^，它们在不同语言中含义不同。"
                ),
                Doubt::Unfinished => text!("the value of {name} does not end.", "{name} 的值不完整。"),
            };
            let hint = Text::new(
                "Write the number itself, or print the tiling in your host program and give that.",
                "请直接写出数值，或在 Host 程序中打印 Tiling 后提供打印结果。",
            );
            self.refusal(field, message, hint)
        })
    }

    pub fn refusal(&self, field: &Assignment, message: Text, hint: Text) -> Finding {
        self.refused(field, &Finding::new(Code::InvalidFile, message, hint))
    }

    /// What a key or the compiler has said of a field's value, with the file and the line before it.
    pub fn refused(&self, field: &Assignment, why: &Finding) -> Finding {
        bad_value(self.name, field.line, why)
    }

    /// For a file with none of the fields that were looked for. `fact` says so.
    pub fn holds_none(&self, fact: &Text, hint: Text) -> Result<(), Finding> {
        let Some(reason) = &self.failure else {
            return if self.is_optional { Ok(()) } else { Err(invalid_file(self.name, fact, hint)) };
        };
        let fact = text!(
            "CANN's tiler gave no tiling. It logged {reason}.",
            "CANN 的 Tiling 算法没有给出结果，日志为 {reason}。"
        );
        let hint = Text::new(
            "Mend what the host program passes to it, and run again.",
            "请修正 Host 程序传入的参数后重新运行。",
        );
        Err(invalid_file(self.name, &fact, hint))
    }

    /// Looks at each batch field's last value, which is that of the tiling that is used.
    pub fn refuse_batches(&self) -> Result<(), Finding> {
        let mut seen = Vec::new();
        let fields = self.found.fields.iter().rev();
        let batches = fields.filter(|field| field.name().to_ascii_lowercase().starts_with("batch"));
        let mut last = batches.take(BATCH_FIELDS).filter(|field| {
            let is_new = !seen.contains(&field.name());
            seen.push(field.name());
            is_new
        });
        let Some(field) = last.find(|field| !matches!(field.value.as_deref(), Ok("0" | "1" | "0.0" | "1.0")))
        else {
            return Ok(());
        };
        let value = quoted(self.value(field)?);
        let field = quoted(field.name());
        let fact = text!(
            "{field} is {value}, and batch matmul is not modelled.",
            "{field} 为 {value}，而批量矩阵乘尚未建模。"
        );
        let hint = Text::new("Give the tiling of one matrix.", "请提供单个矩阵的 Tiling。");
        let mut refusal = invalid_file(self.name, &fact, hint);
        refusal.code = Code::NotModelled;
        Err(refusal)
    }

    pub fn read_note(&self, count: usize) -> Text {
        let name = self.shown_name();
        let s = plural(count as u64);
        text!("Read {count} field{s} from {name}.", "已从 {name} 读取 {count} 个字段{s}。"; s)
    }

    /// Lists the names that are not `is_known`, and those that are but stand beside the marked tiling.
    pub fn unused_note(&self, is_known: impl Fn(&Assignment) -> bool) -> Option<Text> {
        let is_worth_naming = |field: &&Assignment| {
            let name = field.name().to_ascii_lowercase();
            let is_of_the_platform = self.has_platform && chip::resembles_an_entry(&field.path);
            !is_of_the_platform && !BOOKKEEPING.iter().any(|part| name.contains(part))
        };
        let unknown = self.found.fields.iter().filter(|field| !is_known(field)).filter(is_worth_naming);
        let beside = self.found.beside.iter().filter(|field| is_known(field));
        let names = Self::listed(beside.chain(unknown).map(|field| quoted(field.name())))?;
        Some(text!("Not used: {names}.", "未使用：{names}。"))
    }

    /// The first few that differ; `None` if there are none.
    pub fn listed(names: impl Iterator<Item = String>) -> Option<String> {
        let mut listed = Vec::new();
        for name in names {
            if listed.contains(&name) {
                continue;
            }
            if listed.len() == LISTED {
                listed.push("…".into());
                break;
            }
            listed.push(name);
        }
        (!listed.is_empty()).then(|| listed.join(", "))
    }
}
