//! Builds a project: finds out what kind it is, compiles its units, and settles what the request leaves open.

mod cube_build;
mod defines;
mod direct;
mod formats;
mod framework;
mod generated;
mod guesses;
mod headers;
mod host;
mod kept;
mod missing;
mod operator;
mod pins;
mod ports;
mod standalone;
mod template_key;
mod tiling;
mod units;

use alloc::{rc::Rc, string::String, vec::Vec};
use core::cell::RefCell;

use ascend_runtime::Journal;
use cxx_base::diagnostic::{Diagnostic, Kind, RequestError, Result, say};
use cxx_base::{Position, SourceFile};
use cxx_sema::{KernelName, Unit};
use cxx_syntax::{Fate, Include};
use cxx_vm::FunctionId;

pub use self::kept::Library;
use self::kept::Source;
use self::standalone::Start;
use crate::interface::{Interface, Request};
use crate::kernel_program::KernelProgram;
use crate::layout::Layout;
use crate::main_program::{MainProgram, check_request};

/// The interface is filled in as far as the project could be read, also when there is no program.
pub struct Prepared {
    pub interface: Interface,
    pub program: Result<Program>,
    /// What the tiling function did wrong without being stopped.
    pub diagnostics: Vec<Diagnostic>,
}

pub enum Program {
    Kernel(KernelProgram),
    Main(MainProgram),
}

/// Compiles `files` and runs their tiling function. Files that are not C++ are ignored.
pub fn prepare(files: &[SourceFile], request: &Request) -> Prepared {
    Library::default().prepare(files, request)
}

impl Library {
    /// As [`prepare`], and faster from the second time on.
    pub fn prepare(&self, files: &[SourceFile], request: &Request) -> Prepared {
        let mut project = Project::new(files, self, request, Purpose::Run);
        let program = project.program().map_err(|error| error.measured(&project.files).into());
        project.find_unused_defines();
        project.interface.constants.clone_from(&project.source.constants);
        for gap in core::mem::take(&mut project.gaps) {
            if project.interface.gaps.iter().all(|known| known.message != gap.message) {
                project.interface.gaps.push(gap.measured(&project.files));
            }
        }
        Prepared { interface: project.interface, program, diagnostics: project.journal.diagnostics() }
    }

    /// Compiles every side of a project, and runs no kernel and no `main`. Gives its errors, and then all that it
    /// needs and we lack, whether a run would get there or not.
    ///
    /// An operator's definition and tiling function are run, since they say how its kernel is compiled.
    pub fn check(&self, files: &[SourceFile], request: &Request) -> Vec<Diagnostic> {
        let mut project = Project::new(files, self, request, Purpose::Check);
        let stops_compiling = |error: &Diagnostic| match &error.request_error {
            Some(RequestError::UnknownName { family, name }) => *family == "entry" && !name.is_empty(),
            Some(RequestError::Value { key }) => key == "entry" || key.starts_with("define."),
            None => matches!(error.kind, Kind::Compile | Kind::Unsupported | Kind::OverBudget),
        };
        let mut all = Vec::new();
        if let Some(mut error) = project.program().err().filter(|error| stops_compiling(error)) {
            let further = core::mem::take(&mut error.further);
            all.extend([*error].into_iter().chain(further));
        }
        for gap in project.gaps {
            if all.iter().all(|known| known.place != gap.place || known.message != gap.message) {
                all.push(gap);
            }
        }
        all.into_iter().map(|diagnostic| diagnostic.measured(&project.files)).collect()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Purpose {
    Run,
    Check,
}

struct Project<'a> {
    purpose: Purpose,
    /// What the units that have been built need, and we lack.
    gaps: Vec<Diagnostic>,
    files: Rc<[SourceFile]>,
    source: Rc<Source>,
    library: &'a Library,
    request: &'a Request,
    interface: Interface,
    journal: Journal,
    /// As in [`Layout`].
    is_part_of_library: bool,
    has_definition_file: bool,
    /// The operator's definition does not have the request's types together.
    has_refused_types: bool,
    /// The quoted includes that the last unit has not found.
    missing_headers: RefCell<Vec<Include>>,
    /// What each port of an operator's definition stands for.
    operands: Vec<ports::Operand>,
    /// What stands in for the shapes and the optional inputs that the request leaves open.
    guess: guesses::Guess,
    /// The file that has both an operator's host and its kernel.
    joined: Option<usize>,
    /// What has become of the request's macros, in each unit that was read.
    define_fates: RefCell<Vec<(String, Fate)>>,
}

impl<'a> Project<'a> {
    fn new(files: &[SourceFile], library: &'a Library, request: &'a Request, purpose: Purpose) -> Self {
        let source = library.source(files);
        let files = source.files.clone();
        Self {
            purpose,
            gaps: Vec::new(),
            journal: Journal::new(files.clone()),
            is_part_of_library: false,
            has_definition_file: false,
            has_refused_types: false,
            missing_headers: RefCell::default(),
            source,
            files,
            library,
            request,
            interface: Interface::default(),
            operands: Vec::new(),
            guess: guesses::Guess::default(),
            joined: None,
            define_fates: RefCell::default(),
        }
    }

    fn build(&mut self, unit: &mut Unit, root: FunctionId) -> Result<()> {
        let built = unit.build(root);
        self.note_gaps(unit);
        built
    }

    fn note_gaps(&mut self, unit: &Unit) {
        self.gaps.extend(unit.gaps());
    }

    fn program(&mut self) -> Result<Program> {
        let layout = Layout::of(&self.files, &self.source.scans, self.entry().0, self.request.chip.arch)?;
        self.is_part_of_library = layout.is_part_of_library;
        self.has_definition_file = layout.has_definition_file;
        self.interface.entries.clone_from(&layout.other_kernels);
        self.joined = layout.joined;
        if self.joined.is_none() && layout.host.iter().any(|file| layout.kernel.contains(file)) {
            return Err(no_kernel());
        }
        if !layout.host.is_empty() {
            return self.operator(layout).map(Program::Kernel);
        }
        if let Some((name, _)) = self.request.formats.first() {
            let message = say!(
                "format.{name} needs an operator definition, and the source has none.",
                "format.{name} 需要算子原型定义，而源码中没有。"
            );
            return Err(Diagnostic::request(message).about_unknown("format", name));
        }
        let standalone = self.standalone(&layout)?;
        match &standalone.start {
            Start::Main(main) => {
                self.interface.entry = "main".into();
                check_request(&standalone.entry, self.request)?;
                Ok(Program::Main(MainProgram {
                    executable: standalone.executable.clone(),
                    main: main.clone(),
                    request: self.request.clone(),
                    files: self.files.clone(),
                }))
            }
            Start::Kernel { example, errors } => {
                self.direct(&standalone, example.as_ref(), errors.clone()).map(Program::Kernel)
            }
        }
    }

    /// The name in `entry`, and its `<…>`.
    fn entry(&self) -> (&str, &str) {
        let entry = self.request.entry.as_deref().unwrap_or_default().trim();
        let (name, arguments) = entry.split_at(entry.find('<').unwrap_or(entry.len()));
        (name.rsplit("::").next().unwrap_or(name).trim(), arguments)
    }

    fn list_entries(&mut self, unit: &Unit) {
        let kernels = unit.kernels().into_iter().map(|kernel| String::from(&*kernel.name));
        let others = core::mem::take(&mut self.interface.entries);
        for name in kernels.chain(others).chain(unit.main().map(|_| "main".into())) {
            if !self.interface.entries.contains(&name) {
                self.interface.entries.push(name);
            }
        }
    }

    /// The kernel that `entry` names, or the only one. `None` if that leaves several.
    fn named_kernel(&self, unit: &Unit) -> Result<Option<KernelName>> {
        let mut kernels = unit.kernels();
        let name = self.entry().0;
        if kernels.is_empty() {
            return Err(unit.unread_declaration().unwrap_or_else(no_kernel));
        }
        if name.is_empty() {
            return Ok(kernels.pop().filter(|_| kernels.is_empty()));
        }
        kernels.into_iter().find(|kernel| *kernel.name == *name).map(Some).ok_or_else(|| self.choose_entry())
    }

    fn choose_entry(&self) -> alloc::boxed::Box<Diagnostic> {
        let entries = self.interface.entries.join(", ");
        Diagnostic::request(say!("entry has to be one of: {entries}.", "entry 必须是以下之一：{entries}。"))
            .about_unknown("entry", self.entry().0)
    }
}

fn no_kernel() -> alloc::boxed::Box<Diagnostic> {
    let message = say!(
        "The source has no kernel: no function is marked `__global__`.",
        "源码中没有核函数：没有任何函数用 `__global__` 修饰。"
    );
    Diagnostic::new(Kind::Compile, Position::NOWHERE, message)
}
