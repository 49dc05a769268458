//! Which of a project's files are source, and their text.

use ascend_engine::files::stem_and_extension;
use ascend_formats::text::decode_as_written;
use ascend_lang::SourceFile;
use ascend_report::Finding;

const EXTENSIONS: [&str; 10] = ["asc", "cpp", "cc", "cxx", "cce", "h", "hpp", "hh", "inc", "inl"];

/// A source file from its bytes as an editor saved them: UTF-8, UTF-16 or GBK, with any line ends.
///
/// # Errors
/// The bytes are no text.
pub fn decode(path: &str, bytes: &[u8]) -> Result<SourceFile, Finding> {
    let text = decode_as_written(bytes).ok_or_else(|| crate::pack::not_text(path))?;
    Ok(SourceFile { name: path.replace('\\', "/"), text })
}

/// Whether a folder of this name holds what tools have made, or code that never runs on the device or its host.
pub fn is_build_folder(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    (name.starts_with('.') && !name.ends_with('.'))
        || [
            "build",
            "build_out",
            "out",
            "cmake",
            "cmakefiles",
            "autogen",
            "auto_gen",
            "framework",
            "__macosx",
        ]
        .contains(&&*name)
        || name.starts_with("cmake-build")
}

/// Whether a file that came inside a folder is source. `path` starts inside that folder.
pub fn is_source_path(path: &str) -> bool {
    let mut parts = path.rsplit(['/', '\\']);
    parts.next().is_some_and(|name| !name.starts_with('.'))
        && !parts.any(is_build_folder)
        && EXTENSIONS.contains(&&*stem_and_extension(path).1)
}
