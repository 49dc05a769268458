//! Source files as a link carries them.

use alloc::{string::String, vec::Vec};

use ascend_engine::files::invalid_file;
use ascend_lang::SourceFile;
use ascend_report::{Code, Finding};
use ascend_spec::text::{Grouped, Text, quoted, text};
use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_with_limit};

/// The most that the files' names and texts may have together, in UTF-8.
pub const MAX_SOURCE_BYTES: usize = 16 << 20;
/// The most files in one scenario.
pub const MAX_SOURCE_FILES: usize = 4096;

fn too_large() -> Finding {
    let most = Grouped(MAX_SOURCE_BYTES as u64);
    Finding::new(
        Code::OverBudget,
        text!(
            "The source is past the limit of {most} bytes in {MAX_SOURCE_FILES} files.",
            "源码超出了上限：最多 {MAX_SOURCE_FILES} 个文件、共 {most} 字节。"
        ),
        Text::new("Give only the files of one operator.", "请只提供一个算子的文件。"),
    )
}

/// The value for [`ascend_spec::Scenario::set_packed_source`].
///
/// # Errors
/// The files are past the limits, or one is no text.
pub fn pack(files: &[SourceFile]) -> Result<String, Finding> {
    let size: usize = files.iter().map(|file| file.name.len() + file.text.len() + 2).sum();
    if size > MAX_SOURCE_BYTES || files.len() > MAX_SOURCE_FILES {
        return Err(too_large());
    }
    if let Some(file) = files.iter().find(|file| file.name.contains('\0') || file.text.contains('\0')) {
        return Err(not_text(&file.name));
    }
    let joined: String = files.iter().flat_map(|file| [&file.name, "\0", &file.text, "\0"]).collect();
    // What is too large for any link need not be small.
    let effort = if size > 1 << 20 { 1 } else { 9 };
    Ok(URL_SAFE_NO_PAD.encode(miniz_oxide::deflate::compress_to_vec(joined.as_bytes(), effort)))
}

pub(crate) fn not_text(name: &str) -> Finding {
    let hint = Text::new("Source may be UTF-8, UTF-16 or GBK.", "源码可以是 UTF-8、UTF-16 或 GBK 编码。");
    invalid_file(name, &Text::new("it is no text.", "它不是文本文件。"), hint)
}

/// The files of [`ascend_spec::Scenario::packed_source`].
///
/// # Errors
/// It is damaged, or unpacks to more than the limits.
pub fn unpack(packed: &str) -> Result<Vec<SourceFile>, Finding> {
    let damaged = || {
        Finding::new(
            Code::InvalidScenario,
            Text::new("The source in this link is damaged.", "链接中的源码已损坏。"),
            Text::new(
                "The link may have been cut short: copy it again, whole. On the command line, give files with --source.",
                "链接可能被截断了，请重新完整复制。在命令行中请用 --source 指定文件。",
            ),
        )
    };
    if packed.is_empty() {
        return Ok(Vec::new());
    }
    let deflated = URL_SAFE_NO_PAD.decode(packed).map_err(|_| damaged())?;
    let joined = decompress_to_vec_with_limit(&deflated, MAX_SOURCE_BYTES)
        .map_err(|error| if error.status == TINFLStatus::HasMoreOutput { too_large() } else { damaged() })?;
    let joined = String::from_utf8(joined).map_err(|_| damaged())?;
    let mut files: Vec<SourceFile> = Vec::new();
    let mut parts = joined.split_terminator('\0');
    while let Some(name) = parts.next() {
        if files.len() == MAX_SOURCE_FILES {
            return Err(too_large());
        }
        if files.iter().any(|file| file.name == name) {
            let name = quoted(name);
            let message = text!("Two source files are named {name}.", "有两个源文件都叫 {name}。");
            return Err(Finding::new(
                Code::InvalidScenario,
                message,
                Text::new("Rename one.", "请给其中一个改名。"),
            ));
        }
        files.push(SourceFile { name: name.into(), text: parts.next().ok_or_else(damaged)?.into() });
    }
    Ok(files)
}
