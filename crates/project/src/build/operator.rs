//! An operator project: `op_host` is compiled and run first, and settles how `op_kernel` is compiled and launched.

use alloc::{boxed::Box, format, rc::Rc, string::String, vec::Vec};

use ascend_device::{KernelKind, Launch};
use ascend_runtime::headers::framework::KERNEL_TEMPLATE_KEY;
use ascend_runtime::host::{Definition, Services, Tiling};
use ascend_runtime::{Direction, Executable};
use cxx_base::Position;
use cxx_base::diagnostic::{Diagnostic, Kind, Result, say};
use cxx_vm::image::Entry;
use cxx_vm::layout::Layouts;
use cxx_vm::{FunctionId, Pointer};

use super::generated::{registered_struct, tiling_room, tiling_structs};
use super::guesses::Guess;
use super::host::{DEFINE_OPERATOR, Host};
use super::template_key::TemplateKey;
use super::units::Parts;
use super::{Project, Purpose};
use crate::kernel_program::{Argument, KernelProgram, WorkspacePart};
use crate::layout::Layout;
use crate::repository::is_same_name;

/// An operator's host, once it has run.
struct Tiled {
    host: Host,
    definition: Definition,
    tiling: Tiling,
    kernel_name: String,
}

/// An operator's kernel, for one set of types and one tiling key.
pub(super) struct OperatorKernel {
    /// What `entry` can be, and what it is.
    entries: Vec<String>,
    name: String,
    kernel: Rc<Entry>,
    executable: Rc<Executable>,
    kind: KernelKind,
}

impl Project<'_> {
    pub(super) fn operator(&mut self, layout: Layout) -> Result<KernelProgram> {
        let built = self.operator_program(layout);
        if !self.has_definition_file {
            return built;
        }
        self.list_missing_headers();
        built.map_err(|error| self.blame_missing_headers(error))
    }

    fn operator_program(&mut self, mut layout: Layout) -> Result<KernelProgram> {
        if layout.has_collectives {
            let message = say!(
                "The operator's definition has MC2(): it communicates with other devices through HCCL, which is not supported.",
                "算子原型中有 MC2()：它要通过 HCCL 与其他设备通信，暂不支持。"
            );
            return Err(Diagnostic::new(Kind::Unsupported, Position::NOWHERE, message));
        }
        self.check_inference(&layout)?;
        let mut tiled = self.run_host(&mut layout);
        // A chip's tiling strategy may build on a class whose file is named after another chip.
        if !layout.spare_host.is_empty() && tiled.as_ref().is_err_and(|error| error.kind == Kind::Unsupported)
        {
            let known = (self.interface.clone(), self.gaps.clone(), self.missing_headers.take());
            layout.host.splice(0..0, core::mem::take(&mut layout.spare_host));
            self.gaps.clear();
            match self.run_host(&mut layout) {
                Err(error) if matches!(error.kind, Kind::Unsupported | Kind::Compile) => {
                    (self.interface, self.gaps, *self.missing_headers.get_mut()) = known;
                }
                again => tiled = again,
            }
        }
        if self.has_definition_file {
            self.list_missing_headers();
            if tiled.as_ref().is_err_and(|error| matches!(error.kind, Kind::Unsupported | Kind::Compile)) {
                self.list_headers_missing_from(&layout.kernel);
            }
        }
        let Tiled { host, definition, mut tiling, kernel_name } = tiled?;
        if self.has_definition_file {
            // A kernel may read the default struct before it looks at the key.
            tiling.bytes.resize(tiling.bytes.len().max(tiling_room(&host)?), 0);
        }
        self.operator_kernel(&host, &layout, &definition, &tiling, &kernel_name)
    }

    /// Compiles the host, reads the definition, and runs the tiling function.
    fn run_host(&mut self, layout: &mut Layout) -> Result<Tiled> {
        let mut host = self.compile_host(&layout.host)?;
        let mut services = self.services();
        // Other chips' functions are missing from a library's host on purpose.
        if !layout.is_part_of_library {
            self.gaps.extend_from_slice(host.gaps());
        }
        let mut definition = read_definition(&mut host, &mut services)?;
        let config = definition.adopt_config(&self.request.chip);
        if let Some(name) = &config.kernel_file {
            layout.choose_kernel_file(&self.files, name);
        }
        self.guess = Guess::default();
        let mut inference = None;
        let mut tiled = self.tile(&mut host, &mut inference, layout, &mut definition, services);
        let is_refusal = |error: &Diagnostic| !matches!(error.kind, Kind::Compile | Kind::OverBudget);
        if layout.has_definition_file && tiled.as_ref().is_err_and(|error| is_refusal(error)) {
            tiled =
                self.tile_other_guesses(&mut host, &mut inference, layout, &mut definition).unwrap_or(tiled);
        }
        let tiling = tiled.map_err(|failure| self.kernel_error(&host, layout, &definition, failure))?;
        let kernel_name = config.kernel_name.unwrap_or_else(|| definition.name.clone());
        Ok(Tiled { host, definition, tiling, kernel_name })
    }

    /// Huawei's build compiles the shape inference, whether a run needs it or not. A library's may lean on more than
    /// is here.
    fn check_inference(&mut self, layout: &Layout) -> Result<()> {
        if layout.inference.is_empty() || layout.is_part_of_library {
            return Ok(());
        }
        let inference = self.compile_host(&layout.inference)?;
        self.gaps.extend_from_slice(inference.gaps());
        inference.check()
    }

    /// A kernel that does not compile comes before whatever has gone wrong in running the host.
    fn kernel_error(
        &mut self,
        host: &Host,
        layout: &Layout,
        definition: &Definition,
        failure: Box<Diagnostic>,
    ) -> Box<Diagnostic> {
        // No build compiles the kernel for types that its definition refuses.
        let is_refused = self.has_refused_types && failure.kind == Kind::Request;
        let is_wanted = !is_refused && (!layout.is_part_of_library || failure.kind == Kind::Unsupported);
        let has_structs = is_wanted && tiling_structs(host, None).is_ok();
        let missing_headers = self.missing_headers.borrow().clone();
        let error = (failure.kind != Kind::Compile && has_structs).then(|| {
            let generated = self.kernel_prelude(host, layout, definition, &Tiling::default())?;
            self.compile(&layout.kernel, &generated, Parts::KERNEL)
        });
        let Some(Ok(compiled)) = error else { return failure };
        self.note_gaps(&compiled.unit);
        // With several tiling structs, only the tiling function knows which one the kernel reads.
        let is_certain = host.tiling_classes().is_ok_and(|classes| classes.len() <= 1);
        // Without a key, a library's kernel may be another than the one that it would build.
        let error = compiled.unit.check().err().filter(|_| is_certain && !layout.is_part_of_library);
        if error.is_none() {
            self.missing_headers.replace(missing_headers);
        }
        error.unwrap_or(failure)
    }

    /// What the build puts before the kernel's source.
    fn kernel_prelude(
        &self,
        host: &Host,
        layout: &Layout,
        definition: &Definition,
        tiling: &Tiling,
    ) -> Result<String> {
        // Each key has a build of its own.
        let key = format!("#define __tiling_key() {}UL\n", tiling.key);
        let framework: String = layout.kernel.iter().map(|file| self.kernel_framework(*file)).collect();
        let template_key = if self.has_template_key() { KERNEL_TEMPLATE_KEY } else { "" };
        let registered = registered_struct(host, &definition.name, tiling.key)?;
        let structs = tiling_structs(host, registered.or(tiling.saved))?;
        Ok([&key, &self.port_macros(definition), &framework, template_key, &structs].concat())
    }

    fn operator_kernel(
        &mut self,
        host: &Host,
        layout: &Layout,
        definition: &Definition,
        tiling: &Tiling,
        kernel_name: &str,
    ) -> Result<KernelProgram> {
        let generated = self.kernel_prelude(host, layout, definition, tiling)?;
        let tiling_function = match Pointer::from_bits(definition.tiling) {
            Pointer::Function(function) => host.position_of(FunctionId(function)),
            _ => Position::NOWHERE,
        };
        // A template's type parameters take the first tensor's type.
        let dtype = self.interface.tensors.first().map(|tensor| tensor.dtype);
        let built = self.once(
            |source| &source.kernels,
            (&layout.kernel, &generated, kernel_name, dtype),
            |project| {
                project.build_operator_kernel(layout, &generated, kernel_name, tiling.key, tiling_function)
            },
        )?;
        self.interface.entries.clone_from(&built.entries);
        self.interface.entry.clone_from(&built.name);
        let kernel = built.kernel.clone();
        let executable = built.executable.clone();
        let launch = Launch::new(built.kind, self.interface.num_blocks);
        let arguments = self.kernel_arguments(&executable.image.layouts, &kernel, definition, tiling)?;
        let program = KernelProgram {
            executable,
            kernel,
            launch,
            arguments,
            tiling_key: tiling.key,
            chip: self.request.chip,
            files: self.files.clone(),
        };
        if self.purpose == Purpose::Run {
            self.find_tensors_changed_in_place(&program);
        }
        Ok(program)
    }

    /// `tiling_function` is where `key` was chosen.
    fn build_operator_kernel(
        &mut self,
        layout: &Layout,
        generated: &str,
        kernel_name: &str,
        key: u64,
        tiling_function: Position,
    ) -> Result<OperatorKernel> {
        let mut compiled = self.compile(&layout.kernel, generated, Parts::KERNEL)?;
        let unit = &mut compiled.unit;
        self.list_entries(unit);
        let own = || unit.kernels().into_iter().find(|kernel| is_same_name(&kernel.name, kernel_name));
        let named = self.named_kernel(unit)?.or_else(own).ok_or_else(|| self.choose_entry())?;
        let template_key = TemplateKey::of(unit, key, tiling_function)?;
        let stated_kind = template_key.as_ref().and_then(|key| key.kind);
        let values = template_key.map(|key| key.values).unwrap_or_else(|| {
            named.parameters.first().filter(|first| !first.is_type).map(|_| key).into_iter().collect()
        });
        let arguments = if self.entry().1.is_empty() {
            self.template_arguments(&named, &values)?
        } else {
            self.entry().1.into()
        };
        self.interface.entry = String::from(&*named.name);
        let function = unit.kernel_instance(&named, &arguments)?;
        self.build_for_cores(&mut compiled, function, stated_kind)?;
        let kernel = compiled.unit.entry(function);
        let executable = compiled.executable();
        Ok(OperatorKernel {
            entries: self.interface.entries.clone(),
            name: self.interface.entry.clone(),
            kind: stated_kind.unwrap_or_else(|| executable.kernel_kind(&kernel, key)),
            kernel,
            executable,
        })
    }

    /// An operator without an output of its own changes an input.
    fn find_tensors_changed_in_place(&mut self, program: &KernelProgram) {
        let has_output = self.interface.tensors.iter().any(|tensor| tensor.direction != Direction::Input);
        let usages = if has_output { Vec::new() } else { program.probe(&self.interface.tensors).usages };
        for (index, tensor) in self
            .interface
            .tensors
            .iter_mut()
            .enumerate()
            .filter(|(_, tensor)| tensor.direction == Direction::Input)
        {
            if usages.get(index).is_some_and(|usage| usage.is_written)
                || self.request.outputs.contains(&tensor.name)
            {
                tensor.direction = Direction::InPlace;
            }
        }
    }

    /// The framework passes the inputs, the outputs, the workspace and the tiling, in that order.
    fn kernel_arguments(
        &self,
        layouts: &Layouts,
        kernel: &Entry,
        definition: &Definition,
        tiling: &Tiling,
    ) -> Result<Vec<Argument>> {
        let (names, mut arguments): (Vec<_>, Vec<_>) = self.port_arguments(definition).into_iter().unzip();
        arguments.extend([
            Argument::Workspace { bytes: tiling.workspace_bytes, part: WorkspacePart::User },
            Argument::Tiling { bytes: tiling.bytes.clone(), wraps: tiling.wraps.clone() },
        ]);
        let wanted = arguments.len();
        let given = kernel.parameters.len();
        if wanted != given || kernel.parameters.iter().any(|parameter| !layouts.is_pointer(parameter.layout))
        {
            let listed = names.join("、");
            let names = names.join(", ");
            let message = say!(
                "The kernel has {given} parameters, but is called with {wanted} pointers: {names}, workspace, tiling.",
                "核函数有 {given} 个形参，而框架会传入 {wanted} 个指针：{listed}、workspace、tiling。"
            );
            return Err(Diagnostic::new(Kind::Compile, kernel.at, message));
        }
        Ok(arguments)
    }
}

fn read_definition(host: &mut Host, services: &mut Services) -> Result<Definition> {
    let constructors = host.functions_named(DEFINE_OPERATOR);
    if constructors.is_empty() {
        host.unread_declaration()?;
        let message = say!(
            "There is a tiling function, but no operator definition: no file has OP_ADD.",
            "有 Tiling 函数，却没有算子原型定义：没有任何文件使用 OP_ADD。"
        );
        return Err(Diagnostic::new(Kind::Compile, Position::NOWHERE, message).hint(say!(
            "Add the op_host file with the OpDef class.",
            "请一并提供含有 OpDef 类的 op_host 文件。"
        )));
    }
    host.check_from(constructors[0])?;
    let mut definition = Definition::default();
    host.run(constructors[0], &[], &mut |_, thread, exit| definition.serve(services, thread, exit))?;
    Ok(definition)
}
