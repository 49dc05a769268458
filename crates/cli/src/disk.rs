//! Reads files and folders from the disk, and words what goes wrong as findings.

use std::path::{Path, PathBuf};
use std::{fs, io};

use ascend_scenario::{Finding, Text, files};

use crate::overwrites::{self, User};

pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

pub fn unreadable(path: &Path, error: &io::Error) -> Finding {
    let hint = Text::new("Check the path.", "请检查路径。");
    files::invalid_file(&path.to_string_lossy(), &Text::code(format_args!("{error}.")), hint)
}

/// The path as text, and the contents. No output will replace the file.
pub fn read(path: &Path) -> Result<(String, Vec<u8>), Finding> {
    read_for(User::Command, path)
}

/// A pipe or a device has no size to check first, so reading stops at the limit.
pub fn read_for(reader: User, path: &Path) -> Result<(String, Vec<u8>), Finding> {
    overwrites::protect(path, reader);
    let (name, mut bytes) = (path.to_string_lossy().into_owned(), Vec::new());
    let file = fs::File::open(path).map_err(|error| unreadable(path, &error))?;
    files::check_size(&name, file.metadata().map_or(0, |metadata| metadata.len()))?;
    io::Read::read_to_end(&mut io::Read::take(file, files::MAX_FILE_BYTES + 1), &mut bytes)
        .map_err(|error| unreadable(path, &error))?;
    files::check_size(&name, bytes.len() as u64)?;
    Ok((name, bytes))
}

/// A folder's entries, in order.
pub fn entries(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut entries = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    entries.sort();
    Ok(entries)
}

pub fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}
