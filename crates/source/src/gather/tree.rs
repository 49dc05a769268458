//! Folders of files, wherever they are kept. A path has `/` between its parts, and none at its end.

use alloc::{format, string::String, vec::Vec};

use ascend_lang::SourceFile;
use ascend_report::Finding;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Entry {
    File(String),
    Folder(String),
}

pub trait Tree {
    /// The one path that the file at `path` goes by, if it is there and may be read. `path` may have `..` in it.
    fn file(&self, path: &str) -> Option<String>;
    fn is_folder(&self, path: &str) -> bool;
    /// The names of what a folder holds, in order.
    ///
    /// # Errors
    /// The folder cannot be read.
    fn entries(&self, folder: &str) -> Result<Vec<Entry>, Finding>;
    /// # Errors
    /// The file cannot be read, or is no text.
    fn text(&self, path: &str) -> Result<String, Finding>;
}

pub fn join(folder: &str, path: &str) -> String {
    if folder.is_empty() { path.into() } else { format!("{folder}/{path}") }
}

/// The folder that holds `path`. That of a path of one part is empty.
pub fn parent(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

/// `path` as seen from `folder`, if it lies in it.
pub fn inside<'a>(path: &'a str, folder: &str) -> Option<&'a str> {
    let rest = path.strip_prefix(folder)?;
    rest.strip_prefix('/').or((folder.is_empty() || rest.is_empty()).then_some(rest))
}

/// Files that are all at hand, as those that are dropped on the page.
impl Tree for [SourceFile] {
    fn file(&self, path: &str) -> Option<String> {
        let mut parts = Vec::new();
        for part in path.split('/') {
            match part {
                "" | "." => {}
                ".." => drop(parts.pop()?),
                _ => parts.push(part),
            }
        }
        Some(parts.join("/")).filter(|path| self.iter().any(|file| file.name == *path))
    }

    fn is_folder(&self, path: &str) -> bool {
        self.iter().any(|file| inside(&file.name, path).is_some_and(|rest| !rest.is_empty()))
    }

    fn entries(&self, folder: &str) -> Result<Vec<Entry>, Finding> {
        let entry = |rest: &str| match rest.split_once('/') {
            Some((name, _)) => Entry::Folder(name.into()),
            None => Entry::File(rest.into()),
        };
        let mut entries: Vec<Entry> =
            self.iter().filter_map(|it| inside(&it.name, folder)).map(entry).collect();
        entries.sort();
        entries.dedup();
        Ok(entries)
    }

    fn text(&self, path: &str) -> Result<String, Finding> {
        Ok(self.iter().find(|file| file.name == path).map(|file| file.text.clone()).unwrap_or_default())
    }
}
