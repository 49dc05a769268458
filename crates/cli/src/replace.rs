//! Writes a file so that it is either as it was or complete.

use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};
use std::{fs, path};

/// As many links in a row as Linux follows.
const MOST_LINKS: usize = 40;
/// Names for what the process already has open.
const DESCRIPTORS: [&str; 4] = ["/dev/stdout", "/dev/stderr", "/dev/fd", "/proc"];

/// Whether writing to `path` replaces no file, as with a pipe, a device or standard output.
pub fn is_stream(path: &Path) -> bool {
    DESCRIPTORS.iter().any(|name| path.starts_with(name))
        || path.metadata().is_ok_and(|metadata| !metadata.is_file())
}

/// Where a file at `path` lies or would lie, with no link and no `..` on the way.
pub fn real_path(path: &Path) -> PathBuf {
    let mut links_left = MOST_LINKS;
    let mut real = PathBuf::new();
    follow(&path::absolute(path).unwrap_or(path.into()), &mut real, &mut links_left);
    real
}

/// Unlike `canonicalize`, it goes on where nothing exists yet.
fn follow(path: &Path, real: &mut PathBuf, links_left: &mut usize) {
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir => _ = real.pop(),
            _ => real.push(part),
        }
        if let (Ok(target), 1..) = (real.read_link(), *links_left) {
            *links_left -= 1;
            real.pop();
            follow(&target, real, links_left);
        }
    }
}

/// Gives the file at `path` these contents. It keeps its permissions, and a link keeps its target.
pub fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    if is_stream(path) {
        return fs::write(path, bytes);
    }
    let real = real_path(path);
    // Renaming would replace even a file that may not be written.
    let old = match fs::File::options().write(true).open(&real) {
        Ok(file) => Some(file.metadata()?),
        Err(error) if error.kind() == io::ErrorKind::NotFound => None,
        Err(error) => return Err(error),
    };
    let folder = real.parent().unwrap_or(&real);
    let mut new =
        tempfile::Builder::new().prefix(".ascend-sim").make_in(folder, |it| fs::File::create_new(it))?;
    if let Some(old) = old {
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            // Only some users may give a file away.
            _ = fchown(new.as_file(), Some(old.uid()), Some(old.gid()));
        }
        new.as_file().set_permissions(old.permissions())?;
    }
    new.as_file_mut().write_all(bytes)?;
    new.as_file().sync_all()?;
    new.persist(real).map(drop).map_err(|failure| failure.error)
}
