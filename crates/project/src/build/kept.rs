//! What is kept from one request to the next: the headers, and all that has been compiled of the last source.
//!
//! Shapes and values do not change what is compiled, so a search that varies them compiles an operator's host once,
//! and its kernel once for each set of types and tiling key.

use alloc::{format, rc::Rc, string::String, vec::Vec};
use core::cell::RefCell;
use core::fmt::Debug;

use cxx_base::SourceFile;
use cxx_base::diagnostic::{Diagnostic, Result};
use cxx_syntax::{Fate, Include};

use super::host::HostBuild;
use super::operator::OperatorKernel;
use super::standalone::Standalone;
use super::{Project, framework};
use crate::constant::Constant;
use crate::preprocessed::Preprocessed;
use crate::scan::Scan;
use crate::words::Words;

/// Of each kind. A host holds all of its compiler's tables, which are some megabytes.
const MOST_HOSTS: usize = 3;
const MOST_KERNELS: usize = 24;

/// What [`Library::prepare`] keeps from one project to the next.
#[derive(Default)]
pub struct Library {
    pub(super) headers: Preprocessed,
    last: RefCell<Option<Rc<Source>>>,
}

/// A project's files, and what has been made of them.
pub(super) struct Source {
    pub files: Rc<[SourceFile]>,
    /// One for each file.
    pub scans: Vec<Scan>,
    pub words: Words,
    /// As the interface has them.
    pub constants: Vec<Constant>,
    pub hosts: Shelf<HostBuild>,
    pub kernels: Shelf<OperatorKernel>,
    pub standalones: Shelf<Standalone>,
}

impl Library {
    pub(super) fn source(&self, files: &[SourceFile]) -> Rc<Source> {
        let files: Rc<[SourceFile]> =
            files.iter().map(without_cell_magic).map(framework::unless_replaced).collect();
        let last = self.last.take();
        let source = match last {
            Some(last) if last.files == files => last,
            last => Rc::new(Source::new(files, last.as_deref())),
        };
        self.last.replace(Some(source.clone()));
        source
    }
}

impl Source {
    /// An edit changes one file, so the others have been scanned for `earlier`.
    fn new(files: Rc<[SourceFile]>, earlier: Option<&Self>) -> Self {
        let scan = |(number, file): (usize, &SourceFile)| {
            let known = earlier.filter(|it| it.files.get(number).is_some_and(|it| it.text == file.text));
            known.map_or_else(|| Scan::of(&file.text), |it| it.scans[number].clone())
        };
        let scans: Vec<Scan> = files.iter().enumerate().map(scan).collect();
        Self {
            words: Words::of(&scans),
            constants: constants(&scans),
            files,
            scans,
            hosts: Shelf::new(MOST_HOSTS),
            kernels: Shelf::new(MOST_KERNELS),
            standalones: Shelf::new(MOST_KERNELS),
        }
    }
}

/// An operator's own files come before what they include of other folders.
fn constants(scans: &[Scan]) -> Vec<Constant> {
    const MOST_DEFINITIONS: usize = 128;
    let mut constants: Vec<Constant> = Vec::new();
    for constant in scans.iter().flat_map(|scan| &scan.constants).take(MOST_DEFINITIONS) {
        if constants.iter().all(|known| known.name != constant.name) {
            constants.push(constant.clone());
        }
    }
    constants
}

/// A notebook's cell starts with a line such as `%%writefile add.asc`, which is no part of the file that it writes.
fn without_cell_magic(file: &SourceFile) -> SourceFile {
    let mut file = file.clone();
    let start = file.text.len() - file.text.trim_start().len();
    if file.text[start..].starts_with("%%writefile") {
        file.text.replace_range(start..start + 2, "//");
    }
    file
}

/// The builds of one kind that were used last, the latest first.
pub(super) struct Shelf<T> {
    room: usize,
    builds: RefCell<Vec<Build<T>>>,
}

/// Something compiled, and all that compiling it has told the project.
struct Build<T> {
    /// All that it depends on but the files, in words.
    key: String,
    product: Rc<T>,
    gaps: Vec<Diagnostic>,
    define_fates: Vec<(String, Fate)>,
    missing_headers: Vec<Include>,
}

impl<T> Shelf<T> {
    fn new(room: usize) -> Self {
        Self { room, builds: RefCell::default() }
    }

    fn take(&self, key: &str) -> Option<Build<T>> {
        let mut builds = self.builds.borrow_mut();
        let place = builds.iter().position(|build| build.key == key)?;
        Some(builds.remove(place))
    }

    fn put(&self, build: Build<T>) {
        let mut builds = self.builds.borrow_mut();
        builds.truncate(self.room - 1);
        builds.insert(0, build);
    }
}

impl Project<'_> {
    /// What `compile` gives, or has given before. `inputs` has all that it reads of the request, beyond the
    /// architecture, the macros and the entry. A failure is not kept.
    pub(super) fn once<T>(
        &mut self,
        shelf: fn(&Source) -> &Shelf<T>,
        inputs: impl Debug,
        compile: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<Rc<T>> {
        let request = self.request;
        let key =
            format!("{:?}", (self.purpose, request.chip.arch, &request.defines, &request.entry, inputs));
        let build = match shelf(&self.source).take(&key) {
            Some(build) => {
                self.gaps.extend_from_slice(&build.gaps);
                self.define_fates.get_mut().extend_from_slice(&build.define_fates);
                self.missing_headers.get_mut().clone_from(&build.missing_headers);
                build
            }
            None => {
                let gaps_before = self.gaps.len();
                let fates_before = self.define_fates.get_mut().len();
                let product = Rc::new(compile(self)?);
                Build {
                    key,
                    product,
                    gaps: self.gaps[gaps_before..].into(),
                    define_fates: self.define_fates.get_mut()[fates_before..].into(),
                    missing_headers: self.missing_headers.get_mut().clone(),
                }
            }
        };
        let product = build.product.clone();
        shelf(&self.source).put(build);
        Ok(product)
    }
}
