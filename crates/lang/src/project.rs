//! A project, from its files to something that runs.

use alloc::{boxed::Box, rc::Rc, string::String, vec::Vec};

use ascend_device::record::Instance;
use ascend_device::{Device, GmAddr, Launch};

use crate::{Diagnostic, Interface, Kind, Request, SourceFile, Tensor, Wording};

/// The interface is filled in as far as the project could be read, also when there is no program.
pub struct Prepared {
    pub interface: Interface,
    pub program: crate::diagnostic::Result<Program>,
    /// What the tiling function did wrong without being stopped.
    pub diagnostics: Vec<Diagnostic>,
}

pub enum Program {
    Kernel(KernelProgram),
    Main(MainProgram),
}

/// Compiles `files` and runs their tiling function. Files that are not C++ are ignored.
pub fn prepare(_files: &[SourceFile], _request: &Request) -> Prepared {
    let message = Wording { en: "Source is not compiled yet.".into(), zh: "尚未编译源码。".into() };
    let refusal =
        Diagnostic { kind: Kind::Unsupported, place: None, core: None, message, hint: Wording::default() };
    Prepared { interface: Interface::default(), program: Err(Box::new(refusal)), diagnostics: Vec::new() }
}

/// One kernel with its arguments. It can be submitted any number of times.
pub struct KernelProgram(Launch);

impl KernelProgram {
    pub fn launch(&self) -> Launch {
        self.0
    }

    /// Allocates the workspace and the tiling, and launches on `tensors`, which follow [`Interface::tensors`].
    pub fn submit(&self, _device: &mut Device, _launch: Launch, _tensors: &[GmAddr]) -> Journal {
        Journal
    }
}

/// What the interpreter notes during a run, beside the device's own diagnostics.
#[derive(Clone)]
pub struct Journal;

impl Journal {
    /// A fault that stops the run also stops the device, which then has no diagnostic of its own.
    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        Vec::new()
    }

    /// What each core printed, in the order of the cores.
    pub fn printed(&self) -> Vec<Printed> {
        Vec::new()
    }

    /// Before the run: keeps `count` of the statements that the cores of `block` execute, from number `from` on.
    pub fn watch(&self, _block: u32, _from: u64, _count: usize) {}

    /// The statements that were kept, and how many the block has executed so far.
    pub fn snapshots(&self) -> (Vec<Snapshot>, u64) {
        (Vec::new(), 0)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Printed {
    pub instance: Instance,
    pub text: String,
}

/// A core that is about to execute a statement.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Snapshot {
    pub number: u64,
    pub instance: Instance,
    /// How many calls the core has made on the device, as a `Site`'s `step` counts them.
    pub calls: u64,
    pub file: usize,
    pub line: u32,
    pub function: String,
    /// The function's variables that are in scope, and then the members of its object.
    pub variables: Vec<Variable>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Variable {
    pub name: String,
    pub type_name: String,
    /// `None` if it was never given one.
    pub value: Option<String>,
}

/// The only files that a host program sees. A path is relative, and has no `.`, `..` or empty part.
pub trait Folder {
    /// `None` if there is no such file. `wanted` is the size of the program's buffer in bytes.
    fn read(&mut self, path: &str, wanted: u64) -> Option<Rc<Vec<u8>>>;
}

/// A whole host program.
pub struct MainProgram;

impl MainProgram {
    pub fn start(&self, device: Device, _folder: Box<dyn Folder>) -> HostRun {
        HostRun(device)
    }
}

/// `main()` on its way.
pub struct HostRun(Device);

impl HostRun {
    /// Works for about `budget` of the device's units. Returns whether the program has ended or been stopped.
    pub fn advance(&mut self, _budget: u64) -> bool {
        true
    }

    pub fn journal(&self) -> Journal {
        Journal
    }

    /// Allocations outlive `aclrtFree`, so that their bytes and writes can be read afterwards.
    pub fn device(&mut self) -> &mut Device {
        &mut self.0
    }

    /// What `main` returned, or `None` if it was stopped.
    pub fn exit_status(&self) -> Option<i32> {
        None
    }

    /// What the host printed.
    pub fn printed(&self) -> String {
        String::new()
    }

    /// The files that it wrote, each with the tensor whose bytes it holds if it is a plain copy of one.
    pub fn written_files(&self) -> Vec<(String, Rc<Vec<u8>>, Option<GmAddr>)> {
        Vec::new()
    }

    /// The allocations that kernels were given, named after their parameters and typed as the kernels used them.
    /// An input comes with the path of the file that filled it, if one did.
    pub fn tensors(&self) -> Vec<(Tensor, GmAddr, Option<String>)> {
        Vec::new()
    }

    /// The last launch.
    pub fn launch(&self) -> Option<Launch> {
        None
    }

    /// Adds what only the run shows: the blocks, and the fields of a matmul's tiling.
    pub fn complete(&self, _interface: &mut Interface) {}
}
