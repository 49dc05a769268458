//! An operator of a repository that has come without some of its headers, and the folder that they likely lie in.

use alloc::{boxed::Box, format, string::String, vec::Vec};

use cxx_base::diagnostic::{Diagnostic, Kind, Note, say};
use cxx_syntax::Include;

use super::Project;

impl Project<'_> {
    pub(super) fn note_missing_headers(&self, includes: &[Include]) {
        self.missing_headers.replace(includes.into());
    }

    /// Without all its headers, nobody can tell whether code is wrong.
    pub(super) fn blame_missing_headers(&mut self, mut error: Box<Diagnostic>) -> Box<Diagnostic> {
        const MOST_NAMED: usize = 8;
        let missing = self.missing_headers.take();
        let Some(first) = missing.first().filter(|_| error.kind == Kind::Compile) else { return error };
        let paths = &mut self.interface.missing_headers;
        let mut folders: Vec<String> = Vec::new();
        for include in missing.iter().filter(|it| it.at.is_users()) {
            if !paths.contains(&include.path) {
                paths.push(include.path.clone());
                folders.extend(Some(likely_folder(&include.path)).filter(|it| !folders.contains(it)));
            }
        }
        let more = if paths.len() > MOST_NAMED { ", …" } else { "" };
        let paths = paths[..paths.len().min(MOST_NAMED)].join(", ") + more;
        let folders = folders[..folders.len().min(MOST_NAMED)].join(", ");
        let message = say!(
            "The operator does not compile, and includes headers that are not among the files: {paths}.",
            "该算子无法编译，而它包含的这些头文件不在所给的文件中：{paths}。"
        );
        let mut blamed = Diagnostic::new(Kind::Unsupported, first.at, message).hint(say!(
            "They likely lie in the repository's {folders}. Add that folder, or name it with -I.",
            "它们可能位于代码仓的 {folders} 中。请一并提供该文件夹，或用 -I 指定。"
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
    match &*parts {
        ["catlass" | "tla", _, ..] => "catlass/include/".into(),
        [first, _, ..] if first.starts_with("arch") => format!("{first}/"),
        ["inc" | "op_host" | "op_kernel" | "tiling_base" | "err" | "error" | "kernel", ..] | [_] | [] => {
            "common/".into()
        }
        [first, ..] => format!("{first}/"),
    }
}
