//! Compiles a source that is no operator: its `main`, or else one kernel. For a kernel, `main` is run as far as the
//! launch, and supplies whatever the request leaves out.

use alloc::{rc::Rc, string::String, vec::Vec};

use ascend_device::{Device, GmAddr};
use ascend_runtime::host::{Acl, Launched, Services};
use ascend_runtime::{Executable, Journal, Passed};
use cxx_base::diagnostic::{Diagnostic, Result};
use cxx_sema::{KernelName, Unit};
use cxx_vm::image::{self, Entry};
use cxx_vm::{Exit, FunctionId, Pointer};

use super::units::{Compiled, Parts};
use super::{Project, Purpose};
use crate::interface::Request;
use crate::layout::Layout;
use crate::main_program::Main;
use crate::values::find;

/// No tiling is larger.
const MOST_KEPT_BYTES: u64 = 1 << 20;

pub(super) struct Standalone {
    /// What `entry` can be.
    pub entries: Vec<String>,
    pub executable: Rc<Executable>,
    /// The kernel, or `main`.
    pub entry: Rc<Entry>,
    pub start: Start,
}

pub(super) enum Start {
    Main(Main),
    /// A kernel with `errors` still has parameters for a form to show.
    Kernel {
        example: Option<Example>,
        errors: Result<()>,
    },
}

/// The launch that `main` makes.
pub(super) struct Example {
    function: FunctionId,
    pub num_blocks: u32,
    pub uses_our_tiler: bool,
    pub arguments: Vec<ExampleArgument>,
}

pub(super) struct ExampleArgument {
    pub passed: Passed,
    /// How many bytes of GM it points at.
    pub allocated: Option<u64>,
    /// Those of a struct, or of a small allocation.
    pub bytes: Option<Vec<u8>>,
}

impl Example {
    fn new(launched: Launched, mut acl: Acl) -> Self {
        let arguments = launched.arguments.into_iter().map(|it| ExampleArgument::new(it, &mut acl.device));
        Self {
            arguments: arguments.collect(),
            function: launched.kernel.function,
            num_blocks: launched.num_blocks,
            uses_our_tiler: !acl.services.cube_tiling.is_empty(),
        }
    }
}

impl ExampleArgument {
    fn new(passed: Passed, device: &mut Device) -> Self {
        let held = allocation(&passed, device);
        let bytes = match &passed {
            Passed::Struct(bytes) => Some(bytes.clone()),
            Passed::Bits(_) => held
                .filter(|(_, size)| *size <= MOST_KEPT_BYTES)
                .and_then(|(address, size)| device.read_bytes(address, size).ok()?),
        };
        Self { passed, allocated: held.map(|(_, size)| size), bytes }
    }
}

/// The address that is passed, and the size of its allocation from there on.
fn allocation(passed: &Passed, device: &Device) -> Option<(GmAddr, u64)> {
    let Passed::Bits(bits) = passed else { return None };
    let Pointer::Device { allocation, offset } = Pointer::from_bits(*bits) else { return None };
    let size = device.allocation(allocation)?.2.checked_sub(offset as u64)?;
    Some((GmAddr::from_parts(allocation, offset as u64), size))
}

impl Project<'_> {
    pub(super) fn standalone(&mut self, layout: &Layout) -> Result<Rc<Standalone>> {
        let Request { chip, entry, tensors, arguments, outputs, num_blocks, argv, tiling, .. } = self.request;
        let is_about_kernel =
            !tensors.is_empty() || !arguments.is_empty() || !outputs.is_empty() || num_blocks.is_some();
        let wants_main = entry.as_ref().map_or(!is_about_kernel, |entry| entry.trim() == "main");
        let generated = self.tiling_without_host(layout)?;
        let types: Vec<_> = tensors.iter().map(|tensor| (&tensor.name, tensor.dtype)).collect();
        let given: Vec<_> = arguments.iter().map(|(name, _)| name).collect();
        // Only the matmul tiler, which `main` may call, looks at the pinned fields.
        let pins = self.source.words.has("GetTiling").then_some(tiling);
        let inputs = (chip, wants_main, types, given, num_blocks.is_some(), argv, pins);
        let compile = |project: &mut Self| {
            let compiled = project.compile_standalone(layout, &generated, wants_main)?;
            if wants_main && (entry.is_some() || compiled.unit.main().is_some()) {
                project.build_main(compiled)
            } else {
                project.build_kernel(compiled)
            }
        };
        let standalone = self.once(|source| &source.standalones, inputs, compile)?;
        self.interface.entries.clone_from(&standalone.entries);
        Ok(standalone)
    }

    fn compile_standalone(&mut self, layout: &Layout, generated: &str, wants_main: bool) -> Result<Compiled> {
        let compile = |sources: &[usize]| self.compile(sources, generated, Parts::WHOLE_PROGRAM);
        // A kernel does not depend on the program that launches it.
        let compiled = match compile(&[&layout.kernel[..], &layout.launchers[..]].concat()) {
            Ok(compiled) if self.purpose == Purpose::Check || compiled.unit.check().is_ok() => compiled,
            _ if !layout.launchers.is_empty() && !wants_main => compile(&layout.kernel)?,
            compiled => compiled?,
        };
        self.list_entries(&compiled.unit);
        self.note_gaps(&compiled.unit);
        Ok(compiled)
    }

    fn build_main(&mut self, mut compiled: Compiled) -> Result<Standalone> {
        self.interface.entry = "main".into();
        let main = Main::of(&mut compiled.unit, &self.request.argv)?;
        self.build_for_cores(&mut compiled, main.function, None)?;
        Ok(self.finished(compiled, main.function, Start::Main(main)))
    }

    fn build_kernel(&mut self, mut compiled: Compiled) -> Result<Standalone> {
        let unit = &mut compiled.unit;
        let named = self.named_kernel(unit)?;
        let arguments = self.entry().1;
        let is_settled = |kernel: &&KernelName| !arguments.is_empty() || kernel.parameters.is_empty();
        let settled = named
            .as_ref()
            .filter(is_settled)
            .map(|kernel| unit.kernel_instance(kernel, arguments))
            .transpose()?;
        let example = match settled.filter(|kernel| self.gives_everything(&unit.entry(*kernel))) {
            Some(_) => None,
            None if self.purpose == Purpose::Check => None,
            None => self.example(unit, named.as_ref()),
        };
        let launched = example.as_ref().map(|example| example.function);
        let function = match (settled.or(launched), &named) {
            (Some(function), _) => function,
            (None, Some(named)) => {
                let arguments =
                    self.template_arguments(named, &[]).or_else(|open| unit.check().and(Err(open)))?;
                unit.kernel_instance(named, &arguments)?
            }
            (None, None) => return Err(unit.check().err().unwrap_or_else(|| self.choose_entry())),
        };
        let errors = self.build_for_cores(&mut compiled, function, None);
        Ok(self.finished(compiled, function, Start::Kernel { example, errors }))
    }

    fn finished(&self, mut compiled: Compiled, function: FunctionId, start: Start) -> Standalone {
        let entry = compiled.unit.entry(function);
        Standalone {
            entries: self.interface.entries.clone(),
            executable: compiled.executable(),
            entry,
            start,
        }
    }

    fn gives_everything(&self, kernel: &Entry) -> bool {
        let is_given = |parameter: &image::Parameter| {
            let name = parameter.name.as_deref().unwrap_or_default();
            self.request.tensors.iter().any(|tensor| tensor.name == name)
                || find(&self.request.arguments, name).is_some()
        };
        self.request.num_blocks.is_some() && kernel.parameters.iter().all(is_given)
    }

    /// Runs `main` up to its first launch of `wanted`. Nothing that goes wrong on the way concerns the kernel.
    fn example(&self, unit: &mut Unit, wanted: Option<&KernelName>) -> Option<Example> {
        let main = Main::of(unit, &self.request.argv).ok()?;
        let mut state = unit.start(&[main.function]).ok()?;
        let services =
            Services::new(self.request.chip, &self.request.tiling, Journal::new(self.files.clone()));
        let mut acl = Acl::new(Device::new(self.request.chip), services, None);
        let mut found = None;
        let _ = unit.run(&mut state, main.function, &main.arguments, &mut |image, thread, exit| match exit {
            Exit::Launch(kernel, count) => {
                found = Some(acl.launched(image, thread, kernel, count)?)
                    .filter(|launched| wanted.is_none_or(|it| it.name == launched.kernel.name));
                // Any error ends the run.
                found.as_ref().map_or(Ok(()), |_| Err(Diagnostic::request(Default::default())))
            }
            exit => acl.serve(thread, exit),
        });
        Some(Example::new(found?, acl))
    }
}
