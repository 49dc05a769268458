//! Which file an `#include` means, and whether it has to be read again.

use alloc::{string::String, vec::Vec};

use cxx_base::{Dialect, SourceFile};

use super::base_name;
use crate::{Position, Preprocessor, Symbol, Token, sym};

/// The parts of `path` as seen from `folder`, without `.` and `..`.
fn joined<'a>(folder: &'a str, path: &'a str) -> Vec<&'a str> {
    let mut parts = Vec::new();
    for part in folder.split('/').chain(path.split(['/', '\\'])) {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    parts
}

/// Where includes are looked for.
pub struct IncludeSearch<'a> {
    pub files: &'a [SourceFile],
    /// The folders of `-I`, in order.
    pub folders: &'a [String],
    pub dialect: &'static Dialect,
}

impl IncludeSearch<'_> {
    /// The file that `name`, with its quotes or angle brackets, stands for in the file `from`.
    ///
    /// It is looked for as a compiler does: beside the includer if it is quoted, and then in the include folders. But
    /// pasted files have lost their folders, and a project's build may name more. So failing that, it is the file of
    /// that base name which has most of the path's folders, and lies nearest. A built-in header needs them all.
    pub fn find(&self, from: usize, name: &str) -> Option<usize> {
        let path = name.trim_matches(['"', '<', '>']);
        let includer = &self.files.get(from)?.name;
        let beside = &includer[..includer.len() - base_name(includer).len()];
        let parts = |file: &usize| self.files[*file].name.split('/');
        let alike: Vec<usize> = (0..self.files.len())
            .filter(|file| base_name(&self.files[*file].name) == base_name(path))
            .collect();
        let mut folders =
            name.starts_with('"').then_some(beside).into_iter().chain(self.folders.iter().map(|it| &**it));
        let exact = folders.find_map(|folder| alike.iter().find(|file| parts(file).eq(joined(folder, path))));
        let wanted = joined(beside, path);
        let is_tail = |file: &usize| self.files[*file].name.ends_with(path);
        let nearness = |file: &&usize| {
            let shared = path.split(['/', '\\']).filter(|part| parts(file).any(|own| own == *part)).count();
            (is_tail(file), shared, parts(file).zip(&wanted).take_while(|(a, b)| a == *b).count())
        };
        let is_built_in = (self.dialect.is_built_in_header)(path);
        // A header that wraps another of its own name does not mean itself.
        let others = alike.iter().filter(|file| **file != from && (!is_built_in || is_tail(file)));
        exact.or_else(|| others.max_by_key(nearness)).copied()
    }
}

impl Preprocessor<'_> {
    pub(super) fn find_include(&self, from: Position, name: &str) -> Option<usize> {
        let search = IncludeSearch {
            files: self.files,
            folders: &self.include_folders,
            dialect: self.symbols.dialect,
        };
        search.find(from.file.into(), name)
    }

    /// The macro of an `#ifndef` that all of a file stands in.
    pub(super) fn include_guard(&self, tokens: &[Token]) -> Option<Symbol> {
        let mut lines = tokens.chunk_by(|_, next| !next.starts_line);
        let directive = |line: &[Token]| match line {
            [hash, name, ..] if hash.symbol == sym::HASH => &**self.symbols.text(name.symbol),
            _ => "",
        };
        let guard = lines.next().filter(|first| directive(first) == "ifndef")?.get(2)?.symbol;
        let mut depth = 1;
        for line in lines.by_ref() {
            match (directive(line), depth) {
                ("if" | "ifdef" | "ifndef", _) => depth += 1,
                ("else" | "elif", 1) => return None,
                ("endif", 1) => break,
                ("endif", _) => depth -= 1,
                _ => {}
            }
        }
        lines.next().is_none().then_some(guard)
    }
}
