//! An operator of a repository that has come without some of its headers, and the folder that they likely lie in.

use alloc::{boxed::Box, format, string::String, vec::Vec};

use cxx_base::diagnostic::{Diagnostic, Kind, Note, say};
use cxx_syntax::{Include, IncludeSearch};

use super::Project;
use crate::flags::include_folders;
use crate::interface::Interface;
use crate::repository::{Fit, fit, is_built_in};

impl Project<'_> {
    pub(super) fn note_missing_headers(&self, includes: &[Include]) {
        self.missing_headers.replace(includes.into());
    }

    /// Lists the headers that the last unit has missed.
    pub(super) fn list_missing_headers(&mut self) {
        let missing = self.missing_headers.borrow().clone();
        missing.iter().for_each(|include| self.list_missing(&include.path));
    }

    /// Lists those that a kernel would miss, for a build that stops before it.
    pub(super) fn list_headers_missing_from(&mut self, kernel: &[usize]) {
        let files = self.files.clone();
        let folders = include_folders(&files);
        let search = IncludeSearch { files: &files, folders: &folders, dialect: &ascend_runtime::DIALECT };
        let mut reached = Vec::from(kernel);
        let mut missing = Vec::new();
        let mut next = 0;
        while let Some(file) = reached.get(next).copied() {
            next += 1;
            let scan = &self.source.scans[file];
            let is_for_chip = |(_, path): &(&String, &str)| fit(path, self.request.chip.arch) >= Fit::Any;
            for (name, path) in scan.includes.iter().zip(scan.include_paths()).filter(is_for_chip) {
                match search.find(file, name) {
                    Some(header) if !reached.contains(&header) => reached.push(header),
                    None if name.starts_with('"') && !is_built_in(path) => missing.push(String::from(path)),
                    _ => {}
                }
            }
        }
        missing.iter().for_each(|path| self.list_missing(path));
    }

    fn list_missing(&mut self, path: &str) {
        let Interface { missing_headers, missing_folders, .. } = &mut self.interface;
        missing_headers.extend(Some(String::from(path)).filter(|it| !missing_headers.contains(it)));
        missing_folders.extend(Some(likely_folder(path)).filter(|it| !missing_folders.contains(it)));
    }

    /// Without all its headers, nobody can tell whether code is wrong. Its first errors become notes.
    pub(super) fn blame_missing_headers(&self, mut error: Box<Diagnostic>) -> Box<Diagnostic> {
        let missing = self.missing_headers.take();
        let Some(first) = missing.first().filter(|_| error.kind == Kind::Compile) else { return error };
        let path = &first.path;
        let message = say!(
            "The operator does not compile without \"{path}\", which is included but is not among the files.",
            "缺少 \"{path}\"，该算子无法编译：代码包含了这个头文件，但所给的文件中没有它。"
        );
        let mut blamed = Diagnostic::new(Kind::Unsupported, first.at, message).hint(say!(
            "Add the header, or name its folder with -I.",
            "请一并提供该头文件，或用 -I 指定它所在的目录。"
        ));
        let further = core::mem::take(&mut error.further);
        let errors = [*error].into_iter().chain(further).take(3);
        blamed.notes.extend(errors.map(|error| Note { place: error.place, message: error.message }));
        blamed
    }
}

/// A path that climbs names a sibling operator. Any other is found from the common folder, unless it is a library's.
fn likely_folder(path: &str) -> String {
    let parts: Vec<&str> = path.split('/').filter(|part| !matches!(*part, "." | "..")).collect();
    let side = parts.iter().position(|part| matches!(*part, "op_host" | "op_kernel"));
    match &parts[side.map_or(0, |side| side.saturating_sub(1))..] {
        ["catlass" | "tla", _, ..] => "catlass/include/".into(),
        [first, _, ..] if first.starts_with("arch") => format!("{first}/"),
        ["inc" | "op_host" | "op_kernel" | "tiling_base" | "err" | "error" | "kernel", ..] | [_] | [] => {
            "common/".into()
        }
        [first, ..] => format!("{first}/"),
    }
}
