//! What a build asks of the compiler.

use alloc::{boxed::Box, rc::Rc, vec::Vec};

use cxx_base::diagnostic::{Diagnostic, Result};
use cxx_base::limits::MAX_CONSTANT_STEPS;
use cxx_base::{Position, Scalar};
use cxx_syntax::TranslationUnit;
use cxx_vm::image::Entry;
use cxx_vm::layout::LayoutId;
use cxx_vm::{FunctionId, Image, Memory, Value};

use crate::check::{Checker, KernelName, Options, World};

/// The units of one side of a program, read and checked. A template is compiled when an instance is asked for.
pub struct Unit(Checker);

/// What runs have made of a unit's globals, and the steps that are left to them. The unit itself stays as it was, so
/// a copy of this can start over.
#[derive(Clone)]
pub struct RunState {
    image: Rc<Image>,
    memory: Memory,
    /// Those of the globals, until they have run.
    initializers: Vec<FunctionId>,
    fuel: i64,
}

impl RunState {
    /// All that had been compiled at the start.
    pub fn image(&self) -> &Image {
        &self.image
    }

    /// Gives back the steps of the runs so far.
    pub fn refuel(&mut self) {
        self.fuel = MAX_CONSTANT_STEPS as i64;
    }
}

impl Unit {
    /// Errors in the code are kept for [`Self::check`] and [`Self::build`], unless nothing can be read after them.
    pub fn new(tokens: TranslationUnit, options: Options) -> Result<Self> {
        Checker::new(tokens, options).map(Self)
    }

    /// Fails with the errors found so far.
    pub fn check(&self) -> Result<()> {
        together(self.0.errors(None))
    }

    /// What the code checked so far needs, and we lack. A run is refused only if it gets there.
    pub fn gaps(&self) -> Vec<Diagnostic> {
        self.0.gaps()
    }

    /// Why something that should be declared may not have been found.
    pub fn unread_declaration(&self) -> Option<Box<Diagnostic>> {
        self.check().err().or_else(|| self.0.unread_declaration())
    }

    /// The kernels that have bodies.
    pub fn kernels(&self) -> Vec<KernelName> {
        self.0.kernels()
    }

    /// The kernel with the template arguments that the text `<…>` gives, which is empty if it is no template.
    pub fn kernel_instance(&mut self, kernel: &KernelName, arguments: &str) -> Result<FunctionId> {
        self.0.kernel_instance(kernel, arguments).map_err(|error| self.check().err().unwrap_or(error))
    }

    /// The functions of that name that have bodies and are no templates, in whatever namespace.
    pub fn functions_named(&self, name: &str) -> Vec<FunctionId> {
        self.0.functions_named(name)
    }

    /// Where a function is declared. A number that no function has is declared nowhere.
    pub fn position_of(&self, function: FunctionId) -> Position {
        self.0.position_of(function)
    }

    pub fn main(&self) -> Option<FunctionId> {
        self.0.functions_named("main").into_iter().find(|function| self.0.is_main(*function))
    }

    /// `argc` and `argv`, or as many of them as `main` takes, for the words of a command line.
    pub fn main_arguments(&mut self, main: FunctionId, command: &[&str]) -> Result<Vec<Value>> {
        let argc = command.len() as u64;
        let argv = self.0.static_storage(8 * (argc + 1), Position::NOWHERE)?;
        for (offset, word) in (0..).step_by(8).zip(command) {
            let text = self.0.string(word.as_bytes(), Position::NOWHERE)?;
            self.0
                .memory()
                .store(cxx_vm::pointer::advance(argv, offset), Scalar::U64, text.into())
                .map_err(|trap| trap.diagnostic(Position::NOWHERE))?;
        }
        let count = self.0.parameter_types(main)?.len();
        Ok([argc, argv].into_iter().map(Value::from).take(count).collect())
    }

    /// The classes that the functions named `marker` take a pointer to, which is how a macro can mark one.
    /// Later images have their layouts.
    pub fn marked_classes(&mut self, marker: &str) -> Result<Vec<LayoutId>> {
        self.0.marked_classes(marker)
    }

    /// The addresses in [`Self::memory`] of the globals of a class of that name. Only constants have their values.
    pub fn globals_of_class(&mut self, name: &str) -> Result<Vec<u64>> {
        self.0.globals_of_class(name)
    }

    /// Globals and literals, as they are by now.
    pub fn memory(&mut self) -> &Memory {
        self.0.memory()
    }

    /// Compiles `root` and all that it needs. Fails with all the errors of the unit.
    pub fn build(&mut self, root: FunctionId) -> Result<()> {
        self.0.compile(root)?;
        together(self.0.errors(Some(root)))
    }

    /// Compiles the functions that are going to be [run](Self::run), and gives the state before the first run.
    pub fn start(&mut self, roots: &[FunctionId]) -> Result<RunState> {
        roots.iter().try_for_each(|root| self.0.compile(*root))?;
        let image = self.0.image();
        Ok(RunState {
            memory: image.memory.fork(),
            image: image.into(),
            initializers: self.0.initializers(),
            fuel: MAX_CONSTANT_STEPS as i64,
        })
    }

    /// Runs a function now, after the initialisers of the globals. `main` calls those itself.
    pub fn run(
        &self,
        state: &mut RunState,
        function: FunctionId,
        arguments: &[Value],
        world: &mut World,
    ) -> Result<()> {
        let RunState { image, memory, initializers, fuel } = state;
        for initializer in core::mem::take(initializers).into_iter().filter(|_| !self.0.is_main(function)) {
            self.0.run_now(image, memory, fuel, initializer, &[], world)?;
        }
        self.0.run_now(image, memory, fuel, function, arguments, world)
    }

    /// A kernel or `main`, as far as it has been compiled.
    pub fn entry(&mut self, function: FunctionId) -> Rc<Entry> {
        self.0.entry(function)
    }

    /// All that has been compiled so far.
    pub fn image(&mut self) -> Image {
        self.0.image()
    }
}

fn together(mut errors: Vec<Diagnostic>) -> Result<()> {
    if errors.is_empty() {
        return Ok(());
    }
    let first = errors.remove(0);
    Err(Box::new(Diagnostic { further: errors, ..first }))
}
