//! The folder that a host program sees.

use alloc::{rc::Rc, string::String, vec::Vec};

use ascend_device::{DType, GmAddr};
use cxx_base::diagnostic::{Diagnostic, Kind, Result, say};
use cxx_base::limits::MAX_HEAP_BYTES;
use cxx_vm::{Scalar, Thread};

use super::Acl;
use crate::binding::RawPointer;

const MAX_WRITTEN_FILES: usize = 256;
/// One less than the never-written bytes in a row that make a finding.
const REMEMBERED_TAINTS: usize = 63;

fn too_many_files(thread: &Thread) -> alloc::boxed::Box<Diagnostic> {
    let most = MAX_HEAP_BYTES >> 20;
    let message = say!(
        "The program writes more than {MAX_WRITTEN_FILES} files, or more than {most} MiB to files, which is the simulator's limit.",
        "程序写出的文件超过 {MAX_WRITTEN_FILES} 个，或总大小超过 {most} MiB，超出了仿真器的上限。"
    );
    Diagnostic::new(Kind::OverBudget, thread.position(), message)
}

/// The only files that a host program sees. A path is relative, and has no `.`, `..` or empty part.
pub trait Folder {
    /// `None` if there is no such file. `wanted` is the size of the program's buffer in bytes.
    fn read(&mut self, path: &str, wanted: u64) -> Option<Rc<Vec<u8>>>;
}

/// A file that the program has written, with the tensor whose bytes it holds if it is a plain copy of one.
pub type WrittenFile = (String, Rc<Vec<u8>>, Option<GmAddr>);

/// Where the bytes of a file that the program has read end up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Destination {
    /// In a tensor that a kernel takes for this type.
    Tensor(DType),
    /// In no tensor: the host keeps them, as it does a golden file's, or they are a tiling.
    NoTensor,
    /// The run has not shown it.
    Unknown,
}

/// The path that a program has `given`, as a [`Folder`] takes it.
fn inside_folder(given: &str, thread: &Thread) -> Result<String> {
    let mut parts = Vec::new();
    let mut stays_inside =
        !given.starts_with(['/', '\\', '~']) && !given.contains(|c: char| c == ':' || c.is_control());
    for part in given.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." => stays_inside &= parts.pop().is_some(),
            _ => parts.push(part),
        }
    }
    if stays_inside && !parts.is_empty() {
        return Ok(parts.join("/"));
    }
    let shown: String = given.escape_debug().take(200).collect();
    let message = say!(
        "The path “{shown}” is not that of a file inside the program's folder.",
        "路径“{shown}”不是程序所在目录之内的文件。"
    );
    Err(Diagnostic::new(Kind::PathRefused, thread.position(), message)
        .hint(say!("Use a relative path, such as ./input/x.bin.", "请使用相对路径，例如 ./input/x.bin。")))
}

impl Acl {
    /// `ReadFile`: fills `buffer`, or a new one if that is null, and gives it. It stores the file's size at `size_at`.
    pub(crate) fn read_file(
        &mut self,
        thread: &mut Thread,
        path: String,
        RawPointer(size_at): RawPointer,
        RawPointer(buffer): RawPointer,
        room: u64,
    ) -> Result<RawPointer> {
        let at = thread.position();
        let Some(folder) = &mut self.folder else { return Ok(RawPointer(buffer)) };
        let path = inside_folder(&path, thread)?;
        let own = self.written.iter().find(|file| file.0 == path).map(|file| file.1.clone());
        if own.is_none() {
            self.optional.retain(|known| *known != path);
        }
        let missing = || {
            Diagnostic::new(
                Kind::MissingFile,
                at,
                say!(
                    "The program reads {path}, which is not in its folder.",
                    "程序要读取 {path}，但它的目录中没有这个文件。"
                ),
            )
        };
        let bytes = own.or_else(|| folder.read(&path, room)).ok_or_else(missing)?;
        if self.read.iter().all(|(known, _)| *known != path) {
            self.read.push((path.clone(), bytes.clone()));
        }
        let size = bytes.len() as u64;
        let is_whole = buffer == 0;
        let buffer =
            if is_whole { thread.memory.allocate(size).map_err(|trap| trap.diagnostic(at))? } else { buffer };
        if (size > room || size == 0) && !is_whole {
            let message = say!(
                "{path} has {size} bytes, and the program reads it into a buffer of {room}.",
                "{path} 有 {size} 字节，而程序用来读取它的缓冲区是 {room} 字节。"
            );
            return Err(Diagnostic::new(Kind::Aborted, at, message)
                .hint(say!("Check the file's shape and element type.", "请检查该文件的形状和数据类型。")));
        }
        let memory = &mut thread.memory;
        memory
            .write(buffer, &bytes)
            .and_then(|()| memory.store(size_at, Scalar::U64, size.into()))
            .map_err(|trap| trap.diagnostic(at))?;
        thread.charge(size / 16);
        self.file_in_buffer.insert(buffer, path);
        Ok(RawPointer(buffer))
    }

    /// For a file that is opened to be changed or added to.
    pub(crate) fn has_file(&mut self, thread: &mut Thread, path: String) -> Result<bool> {
        let path = inside_folder(&path, thread)?;
        let exists = self.written.iter().any(|file| file.0 == path)
            || self.folder.as_mut().is_some_and(|folder| folder.read(&path, 0).is_some());
        if !exists && !self.optional.contains(&path) {
            if self.optional.len() >= MAX_WRITTEN_FILES {
                return Err(too_many_files(thread));
            }
            self.optional.push(path);
        }
        Ok(exists)
    }

    /// The file that the `bytes` at `buffer` come from: the one read into it, or else the latest that begins so.
    pub(super) fn file_of(&self, buffer: u64, bytes: &[u8]) -> Option<String> {
        let holds_them = |(_, file): &&(String, Rc<Vec<u8>>)| file.starts_with(bytes);
        self.file_in_buffer.get(&buffer).or_else(|| Some(&self.read.iter().rfind(holds_them)?.0)).cloned()
    }

    pub(crate) fn write_file(
        &mut self,
        thread: &mut Thread,
        path: String,
        RawPointer(buffer): RawPointer,
        size: u64,
    ) -> Result<()> {
        let at = thread.position();
        let path = inside_folder(&path, thread)?;
        self.written.retain(|file| file.0 != path);
        let held: u64 = self.written.iter().map(|file| file.1.len() as u64).sum();
        let bytes = match thread.memory.read(buffer, size) {
            Ok(_) if held + size > MAX_HEAP_BYTES || self.written.len() >= MAX_WRITTEN_FILES => {
                return Err(too_many_files(thread));
            }
            bytes => bytes,
        };
        let bytes = Rc::new(bytes.map_err(|trap| trap.diagnostic(at))?.to_vec());
        self.check_saved(&path, thread.memory.taints(buffer, size), at);
        self.written.push((path, bytes, self.tensor_at(buffer, size)));
        thread.charge(size / 16);
        Ok(())
    }

    /// The tensor that just these bytes are a copy of.
    fn tensor_at(&self, buffer: u64, size: u64) -> Option<GmAddr> {
        self.tensor_in_buffer.get(&buffer).filter(|(_, copied)| *copied == size).map(|(tensor, _)| *tensor)
    }

    /// A stream opens the file for writing, or closes it.
    pub(crate) fn hold_file(&mut self, thread: &mut Thread, path: String, is_open: bool) -> Result<()> {
        let path = inside_folder(&path, thread)?;
        if is_open {
            self.open.insert(path, Vec::new());
        } else {
            self.open.remove(&path);
        }
        Ok(())
    }

    /// A stream's write, to a file that exists. An `offset` of `SIZE_MAX` is its end.
    pub(crate) fn write_at(
        &mut self,
        thread: &mut Thread,
        path: String,
        offset: u64,
        RawPointer(buffer): RawPointer,
        size: u64,
    ) -> Result<()> {
        let at = thread.position();
        let path = inside_folder(&path, thread)?;
        let bytes = thread.memory.read(buffer, size).map_err(|trap| trap.diagnostic(at))?;
        let number = self.written.iter().position(|file| file.0 == path).unwrap_or_else(|| {
            let given = self.folder.as_mut().and_then(|folder| folder.read(&path, 0));
            self.written.push((path.clone(), given.unwrap_or_default(), None));
            self.written.len() - 1
        });
        let length = self.written[number].1.len() as u64;
        let start = if offset == u64::MAX { length } else { offset };
        let growth = start.saturating_add(size).saturating_sub(length);
        let held: u64 = self.written.iter().map(|file| file.1.len() as u64).sum();
        if held.saturating_add(growth) > MAX_HEAP_BYTES || self.written.len() > MAX_WRITTEN_FILES {
            return Err(too_many_files(thread));
        }
        let tensor = self.tensor_at(buffer, size).filter(|_| start == 0 && size >= length);
        let (_, contents, copy_of) = &mut self.written[number];
        *copy_of = tensor;
        let contents = Rc::make_mut(contents);
        contents.resize((length + growth) as usize, 0);
        contents[start as usize..][..bytes.len()].copy_from_slice(bytes);

        // Never-written bytes count as one stretch also where they are written a few at a time.
        let mut taints = self.open.remove(&path).unwrap_or_default();
        match thread.memory.taints(buffer, size) {
            [] => taints.clear(),
            new => taints.extend_from_slice(new),
        }
        self.check_saved(&path, &taints, at);
        self.open.insert(path, taints.split_off(taints.len().saturating_sub(REMEMBERED_TAINTS)));
        thread.charge((size + growth) / 16);
        Ok(())
    }
}
