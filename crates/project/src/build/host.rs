//! An operator's host code. It is compiled once, and each request runs it from its start.

use alloc::{rc::Rc, vec::Vec};
use core::cell::RefCell;

use cxx_base::Position;
use cxx_base::diagnostic::{Diagnostic, Result};
use cxx_sema::{RunState, Unit, World};
use cxx_vm::layout::{LayoutId, Layouts};
use cxx_vm::{FunctionId, Value};

use super::Project;
use super::units::Parts;

/// What `OP_ADD` defines.
pub const DEFINE_OPERATOR: &str = "__define_operator";
/// These two are in the headers. They make a context, and call the function that they are given with it.
pub const RUN_INFERENCE: &str = "__run_inference";
pub const RUN_TILING: &str = "__run_tiling";
/// `BEGIN_TILING_DATA_DEF` declares a function of this name, which takes a pointer to its struct.
pub const TILING_CLASS: &str = "__tiling_class";

pub(super) struct HostBuild {
    unit: RefCell<Unit>,
    /// These two are of the source alone, before anything was asked of it.
    gaps: Vec<Diagnostic>,
    errors: Result<()>,
    tiling_classes: Result<Vec<LayoutId>>,
    start: RunState,
}

impl HostBuild {
    fn new(mut unit: Unit) -> Result<Self> {
        let gaps = unit.gaps();
        let errors = unit.check();
        let tiling_classes = unit.marked_classes(TILING_CLASS);
        let roots = [DEFINE_OPERATOR, RUN_INFERENCE, RUN_TILING].map(|name| unit.functions_named(name));
        let start = unit.start(&roots.concat())?;
        Ok(Self { unit: RefCell::new(unit), gaps, errors, tiling_classes, start })
    }
}

/// A build, with the globals as this request's runs have left them.
pub(super) struct Host {
    build: Rc<HostBuild>,
    state: RunState,
}

impl Project<'_> {
    pub(super) fn compile_host(&mut self, sources: &[usize]) -> Result<Host> {
        let build = self.once(
            |source| &source.hosts,
            sources,
            |project| {
                HostBuild::new(
                    project.compile(sources, &project.host_framework(), Parts::OPERATOR_HOST)?.unit,
                )
            },
        )?;
        Ok(Host { state: build.start.clone(), build })
    }
}

impl Host {
    pub fn gaps(&self) -> &[Diagnostic] {
        &self.build.gaps
    }

    /// Fails with the errors of the source.
    pub fn check(&self) -> Result<()> {
        self.build.errors.clone()
    }

    /// The same, with those that count only in code which `root` can reach.
    pub fn check_from(&self, root: FunctionId) -> Result<()> {
        self.build.unit.borrow_mut().build(root)
    }

    pub fn unread_declaration(&self) -> Result<()> {
        self.build.unit.borrow().unread_declaration().map_or(Ok(()), Err)
    }

    pub fn functions_named(&self, name: &str) -> Vec<FunctionId> {
        self.build.unit.borrow().functions_named(name)
    }

    pub fn position_of(&self, function: FunctionId) -> Position {
        self.build.unit.borrow().position_of(function)
    }

    /// The struct of each `BEGIN_TILING_DATA_DEF`.
    pub fn tiling_classes(&self) -> Result<&[LayoutId]> {
        self.build.tiling_classes.as_deref().map_err(Clone::clone)
    }

    /// The tiling class that the functions named `marker` take a pointer to.
    pub fn marked_class(&self, marker: &str) -> Result<Option<LayoutId>> {
        Ok(self.build.unit.borrow_mut().marked_classes(marker)?.first().copied())
    }

    pub fn layouts(&self) -> &Layouts {
        &self.state.image().layouts
    }

    pub fn run(&mut self, function: FunctionId, arguments: &[Value], world: &mut World) -> Result<()> {
        self.build.unit.borrow().run(&mut self.state, function, arguments, world)
    }

    /// Gives back the steps of the runs so far.
    pub fn refuel(&mut self) {
        self.state.refuel();
    }
}
