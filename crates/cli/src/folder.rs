//! The one folder that a host program reads and writes.

use std::path::{Component, Path, PathBuf};
use std::rc::Rc;
use std::{fs, io};

use ascend_scenario::files::Export;
use ascend_scenario::source::{Opener, refused_path};
use ascend_scenario::view::{Answer, Query};
use ascend_scenario::{Finding, Session};

use crate::files::{read, unreadable};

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
            real.is_file().then(|| read(&real).map(|(_, bytes)| bytes)).transpose()
        })
    }

    /// Writes the files that the session's program wrote, and makes their folders.
    pub fn save(&self, session: &mut Session) -> Result<(), Finding> {
        for file in session.source().into_iter().flat_map(|source| source.written_files) {
            let real = self.resolve(&file.path)?;
            let Answer::File(Ok(file)) = session.ask(&Query::Export(Export::Written(file.path))) else {
                continue;
            };
            // Opening a pipe would wait for its reader.
            let written = match real.exists() && !real.is_file() {
                true => Err(io::Error::other("it is no regular file")),
                false => real
                    .parent()
                    .map_or(Ok(()), fs::create_dir_all)
                    .and_then(|()| fs::write(&real, file.bytes)),
            };
            written.map_err(|error| unreadable(&real, &error))?;
        }
        Ok(())
    }
}
