//! What a build asks of the compiler.

use alloc::{rc::Rc, vec::Vec};

use cxx_base::diagnostic::Result;
use cxx_base::{Position, Scalar};
use cxx_syntax::TranslationUnit;
use cxx_vm::image::Entry;
use cxx_vm::layout::LayoutId;
use cxx_vm::{Exit, FunctionId, Image, Memory, Thread, Trap, Value};

use crate::compiler::{Compiler, KernelName, Replaced};

/// A translation unit whose declarations have been read. Bodies are compiled when they are asked for.
pub struct Unit(Compiler);

/// Serves what a thread asks of the outside world. At an [`Exit::Launch`] the image has the kernel's entry.
pub type World<'a> = dyn FnMut(&Image, &mut Thread, Exit) -> Result<()> + 'a;

impl Unit {
    pub fn new(tokens: TranslationUnit, replaced: Replaced) -> Result<Self> {
        Compiler::new(tokens, replaced).map(Self)
    }

    /// The kernels that have bodies.
    pub fn kernels(&self) -> Vec<KernelName> {
        self.0.kernels()
    }

    /// The kernel with the template arguments that the text `<…>` gives, which is empty if it is no template.
    pub fn kernel_instance(&mut self, kernel: &KernelName, arguments: &str) -> Result<FunctionId> {
        self.0.kernel_instance(kernel, arguments)
    }

    /// The functions of that name that have bodies and are no templates, in whatever namespace.
    pub fn functions_named(&mut self, name: &str) -> Result<Vec<FunctionId>> {
        self.0.functions_named(name)
    }

    /// Where a function is declared. A number that no function has is declared nowhere.
    pub fn position_of(&self, function: FunctionId) -> Position {
        self.0.functions.get(function.0 as usize).map_or(Position::NOWHERE, |function| function.name.at)
    }

    pub fn has_main(&self) -> bool {
        self.0.has_main()
    }

    /// `argc` and `argv`, or as many of them as `main` takes, for a program that is started as `command`.
    pub fn main_arguments(&mut self, main: FunctionId, command: &str) -> Result<Vec<Value>> {
        let name = self.0.string(command.as_bytes(), Position::NOWHERE)?;
        let fail = |trap: Trap| trap.diagnostic(Position::NOWHERE);
        let argv = self.0.memory.allocate_static(16).map_err(fail)?;
        self.0.memory.store(argv, Scalar::U64, name.into()).map_err(fail)?;
        let count = self.0.function(main).signature.parameters.len();
        Ok([1, argv].into_iter().map(Value::from).take(count).collect())
    }

    /// The classes that the functions named `marker` take a pointer to, which is how a macro can mark one.
    /// Later images have their layouts.
    pub fn marked_classes(&mut self, marker: &str) -> Result<Vec<LayoutId>> {
        self.0.marked_classes(marker)
    }

    /// Gives the globals of a class of that name their values, and returns their addresses in [`Self::memory`].
    pub fn globals_of_class(&mut self, name: &str) -> Result<Vec<u64>> {
        self.0.globals_of_class(name)
    }

    /// Globals and literals, as they are by now.
    pub fn memory(&self) -> &Memory {
        &self.0.memory
    }

    /// Compiles `root` and all that it can call or launch. Then checks the device code that nothing has needed, as
    /// a real compiler would.
    pub fn build(&mut self, root: FunctionId) -> Result<()> {
        self.0.compile_reachable(root)?;
        self.0.check_the_rest()
    }

    /// Runs a function now, and compiles only what it does call. Its steps count as the compiler's.
    pub fn run(&mut self, function: FunctionId, arguments: &[Value], world: &mut World) -> Result<()> {
        let routine = self.0.compile(function)?;
        let mut image = Image::default();
        let result = self.0.run_now(routine, arguments, &mut |compiler, thread, exit| {
            if matches!(exit, Exit::Launch(kernel, _) if image.entry(kernel).is_none()) {
                image = compiler.image();
            }
            world(&image, thread, exit)
        });
        result.map(drop)
    }

    /// Gives back the steps of the runs so far.
    pub fn refuel(&mut self) {
        self.0.refuel();
    }

    /// A kernel or `main`, as far as it has been compiled.
    pub fn entry(&self, function: FunctionId) -> Rc<Entry> {
        self.0.entry(function)
    }

    /// All that has been compiled so far.
    pub fn image(&self) -> Image {
        self.0.image()
    }
}
