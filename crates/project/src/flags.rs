//! A project's include folders. They stand in a file among its others, so that a link carries them too.

use alloc::{string::String, vec::Vec};

use cxx_base::SourceFile;

/// One flag to a line, as clangd reads it. Only `-IFOLDER` means anything here.
pub const FLAGS_FILE: &str = "compile_flags.txt";

pub(crate) fn include_folders(files: &[SourceFile]) -> Vec<String> {
    let flags = files.iter().filter(|file| file.name == FLAGS_FILE).flat_map(|file| file.text.lines());
    flags.filter_map(|flag| flag.trim().strip_prefix("-I")).map(|folder| folder.trim().into()).collect()
}
