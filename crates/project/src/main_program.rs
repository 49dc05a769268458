//! A whole host program, whose `main` makes its own launches.

use alloc::{boxed::Box, rc::Rc, string::String, vec::Vec};

use ascend_device::{Device, GmAddr, Launch, TCubeTiling};
use ascend_runtime::host::{Acl, Services, WrittenFile};
use ascend_runtime::{Destination, Executable, Folder, Journal, Process, Tensor, uses_matmul_tiler};
use cxx_base::SourceFile;
use cxx_base::diagnostic::{Diagnostic, Result, say};
use cxx_sema::Unit;
use cxx_vm::image::Entry;
use cxx_vm::{FunctionId, Value};

use crate::interface::{Interface, Request};

/// A whole host program.
pub struct MainProgram {
    pub(crate) executable: Rc<Executable>,
    pub(crate) main: Main,
    pub(crate) request: Request,
    pub(crate) files: Rc<[SourceFile]>,
}

/// `main`, and the arguments that it is called with.
#[derive(Clone)]
pub(crate) struct Main {
    pub function: FunctionId,
    pub arguments: Vec<Value>,
}

impl Main {
    pub fn of(unit: &mut Unit, argv: &[String]) -> Result<Self> {
        let function = unit.main().ok_or_else(|| {
            Diagnostic::request(say!(
                "entry is main, but the source has no main().",
                "entry 是 main，但源码中没有 main()。"
            ))
            .about_unknown("entry", "main")
        })?;
        let command: Vec<&str> = ["./demo"].into_iter().chain(argv.iter().map(String::as_str)).collect();
        Ok(Self { function, arguments: unit.main_arguments(function, &command)? })
    }
}

impl MainProgram {
    pub fn start(&self, device: Device, folder: Box<dyn Folder>) -> HostRun {
        let services =
            Services::new(self.request.chip, &self.request.tiling, Journal::new(self.files.clone()));
        let acl = Acl::new(device, services, Some(folder));
        HostRun(Process::start(self.executable.clone(), self.main.function, &self.main.arguments, acl))
    }
}

/// `main()` on its way.
pub struct HostRun(Process);

impl HostRun {
    /// Works for about `budget` of the device's units. Returns whether the program has ended or been stopped.
    pub fn advance(&mut self, budget: u64) -> bool {
        self.0.advance(budget)
    }

    pub fn journal(&self) -> Journal {
        self.0.journal()
    }

    /// Allocations outlive `aclrtFree`, so that their bytes and writes can be read afterwards.
    pub fn device(&mut self) -> &mut Device {
        self.0.device()
    }

    /// What `main` returned, or `None` if it was stopped.
    pub fn exit_status(&self) -> Option<i32> {
        self.0.exit_status()
    }

    /// What the host printed.
    pub fn printed(&self) -> String {
        self.0.printed()
    }

    /// The files that it wrote, each with the tensor whose bytes it holds if it is a plain copy of one. Those that
    /// were still open when it was stopped are left out, being incomplete.
    pub fn written_files(&self) -> Vec<WrittenFile> {
        self.0.written_files()
    }

    /// The allocations that kernels were given, named after their parameters and typed as the kernels used them.
    /// An input comes with the path of the file that filled it, if one did.
    pub fn tensors(&self) -> Vec<(Tensor, GmAddr, Option<String>)> {
        self.0.tensors()
    }

    /// The tensors that the host has filled, each with the path of the file that it came from, if one did.
    pub fn uploads(&self) -> Vec<(String, Option<String>)> {
        self.0.uploads()
    }

    /// Whether the program has looked for this file only to change it or add to it, and found none.
    pub fn does_without(&self, path: &str) -> bool {
        self.0.does_without(path)
    }

    /// Where the bytes of the file at `path` have gone so far.
    pub fn destination(&self, path: &str) -> Destination {
        self.0.destination(path)
    }

    /// What the host took for a tensor's result, if it copied that back too early.
    pub fn early_copy(&self, tensor: GmAddr) -> Option<Rc<Vec<u8>>> {
        self.0.early_copy(tensor)
    }

    /// The last launch.
    pub fn launch(&self) -> Option<Launch> {
        self.0.launch()
    }

    /// Adds what only the run shows: the blocks, and the fields of a matmul's tiling.
    pub fn complete(&self, interface: &mut Interface) {
        interface.num_blocks = self.launch().map_or(0, |launch| launch.num_blocks);
        interface.tiling = self.0.cube_tiling().into();
        interface.uses_our_tiler = !interface.tiling.is_empty();
    }
}

/// Refuses what a whole program would ignore. Its matmul tiler is the only thing there that takes a value.
pub(crate) fn check_request(main: &Entry, request: &Request) -> Result<()> {
    let argument = request.arguments.first().map(|(name, _)| alloc::format!("arg.{name}"));
    if let Some(key) = argument.or(request.num_blocks.map(|_| "numBlocks".into())) {
        let message = say!(
            "{key} cannot be given: main makes its own launches.",
            "无法指定 {key}：main 会自行启动核函数。"
        );
        return Err(Diagnostic::request(message)
            .about(&key)
            .hint(say!("Remove it, or set entry to the kernel.", "请删去它，或把 entry 设为核函数。")));
    }
    let has_tiler = uses_matmul_tiler(main);
    for (name, value) in &request.tiling {
        let key = alloc::format!("tiling.{name}");
        let is_field =
            TCubeTiling::default().fields_mut().any(|field| Some(field.1) == name.rsplit('.').next());
        if !(has_tiler && is_field) {
            let message = say!(
                "tiling.{name} cannot be pinned: in a whole program, only the fields of a matmul's tiling can.",
                "无法固定 tiling.{name}：运行整个程序时，只能固定 Matmul Tiling 的字段。"
            );
            return Err(Diagnostic::request(message)
                .about(&key)
                .hint(say!("Set entry to the kernel.", "请把 entry 设为核函数。")));
        }
        if !value.trim().parse::<i32>().is_ok_and(|value| value >= 0) {
            return Err(Diagnostic::request(say!(
                "tiling.{name} must be a whole number from 0 to 2,147,483,647.",
                "tiling.{name} 必须是 0 到 2,147,483,647 之间的整数。"
            ))
            .about(&key));
        }
    }
    Ok(())
}
