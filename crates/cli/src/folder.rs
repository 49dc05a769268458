//! The one folder that a host program reads and writes.

use std::path::{Component, Path, PathBuf};
use std::rc::Rc;
use std::{fs, io};

use ascend_scenario::files::Export;
use ascend_scenario::source::{Opener, refused_path};
use ascend_scenario::view::{Answer, Query};
use ascend_scenario::{Finding, Session};

use crate::disk::{read_for, unreadable};
use crate::overwrites::User;
use crate::replace;

/// Its path has no link in it.
pub struct Folder(PathBuf);

impl Folder {
    pub fn open(path: &Path) -> Result<Self, Finding> {
        let real = fs::read_dir(path).and_then(|_| path.canonicalize());
        real.map(Self).map_err(|error| unreadable(path, &error))
    }

    /// Where `path` really lies, whether or not it exists. No step of it may leave the folder.
    fn resolve(&self, path: &str) -> Result<PathBuf, Finding> {
        let mut real = self.0.clone();
        for part in Path::new(path).components() {
            let Component::Normal(part) = part else { return Err(refused_path(path)) };
            real.push(part);
            if real.is_symlink() {
                real = real
                    .canonicalize()
                    .ok()
                    .filter(|real| real.starts_with(&self.0))
                    .ok_or_else(|| refused_path(path))?;
            }
        }
        Ok(real)
    }

    pub fn opener(self) -> Opener {
        Rc::new(move |path| {
            let real = self.resolve(path)?;
            real.is_file().then(|| read_for(User::Program, &real).map(|(_, bytes)| bytes)).transpose()
        })
    }

    /// The files that the session's program wrote, each with its place in the folder.
    pub fn written_files(&self, session: &mut Session) -> Result<Vec<WrittenFile>, Finding> {
        let mut written = Vec::new();
        for file in session.source().into_iter().flat_map(|source| source.written_files) {
            let path = self.resolve(&file.path)?;
            // Opening a pipe would wait for its reader.
            if path.exists() && !path.is_file() {
                return Err(unreadable(&path, &io::Error::other("it is no regular file")));
            }
            if let Answer::File(Ok(file)) = session.ask(&Query::Export(Export::Written(file.path))) {
                written.push(WrittenFile { path, bytes: file.bytes });
            }
        }
        Ok(written)
    }
}

pub struct WrittenFile {
    pub path: PathBuf,
    bytes: Vec<u8>,
}

impl WrittenFile {
    pub fn is_there_already(&self) -> bool {
        self.path.metadata().is_ok_and(|metadata| metadata.len() == self.bytes.len() as u64)
            && fs::read(&self.path).is_ok_and(|bytes| bytes == self.bytes)
    }

    /// Makes its folder too.
    pub fn save(&self) -> Result<(), Finding> {
        let folder = self.path.parent().map_or(Ok(()), fs::create_dir_all);
        let written = folder.and_then(|()| replace::write(&self.path, &self.bytes));
        written.map_err(|error| unreadable(&self.path, &error))
    }
}
