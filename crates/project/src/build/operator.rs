//! An operator project: `op_host` is compiled and run first, and settles how `op_kernel` is compiled and launched.

use alloc::{format, string::String, vec::Vec};

use ascend_device::Launch;
use ascend_runtime::host::{Services, argument_bits};
use ascend_runtime::intrinsics::Intrinsic;
use ascend_runtime::{Direction, Journal, Parameter};
use cxx_base::Position;
use cxx_base::diagnostic::{Diagnostic, Kind, Result, say};
use cxx_compiler::{Unit, World};
use cxx_vm::image::Entry;
use cxx_vm::layout::{LayoutId, Layouts};
use cxx_vm::{Exit, FunctionId, Memory, Pointer, Scalar, Thread, Trap, Value, pointer::advance};

use super::Project;
use super::generated::tiling_structs;
use super::ports::Operand;
use super::units::Parts;
use crate::definition::Definition;
use crate::kernel_program::{Argument, KernelProgram};
use crate::layout::{Layout, is_same_name};
use crate::values::{find, left_open};

/// What the tiling function leaves in its context.
#[derive(Default)]
struct Tiling {
    status: u64,
    num_blocks: u32,
    key: u64,
    workspace: u64,
    bytes: Vec<u8>,
    ty: Option<LayoutId>,
    /// What each key that `GET_TPL_TILING_KEY` has made stands for.
    template_keys: Vec<(u64, Vec<u64>)>,
}

impl Project<'_> {
    pub(super) fn operator(&mut self, layout: &Layout) -> Result<KernelProgram> {
        let mut host = self.compile(&layout.host, "", Parts::OPERATOR_HOST)?.unit;
        let mut services = Services::new(self.request.chip, &self.request.tiling, self.journal.clone());
        let mut definition = read_definition(&mut host, &mut services)?;
        self.interface.chips.clone_from(&definition.chips);
        let mut settled = self.choose_operands(&definition);
        for attribute in &mut definition.attributes {
            let given =
                find(&self.request.arguments, &attribute.name).map_or(Ok(()), |text| attribute.set(text));
            settled = settled.and(given).and(
                attribute
                    .values
                    .as_ref()
                    .map(drop)
                    .ok_or_else(|| left_open(&format!("arg.{}", attribute.name))),
            );
            self.interface.arguments.push(attribute.parameter());
        }
        self.check_names(false).and(settled)?;
        let inferred = self.infer_shapes(&mut host, layout, &definition);
        self.shape_outputs(&definition, &inferred.unwrap_or_default());

        let tiling = self.run_tiling_function(&mut host, &definition, &mut services);
        (self.interface.printed, self.interface.uses_our_tiler) =
            (services.printed, !services.cube_tiling.is_empty());
        let mut tiling = tiling?;
        (self.interface.num_blocks, self.interface.tiling_key) =
            (self.request.num_blocks.unwrap_or(tiling.num_blocks), tiling.key);
        tiling.ty.map(|ty| self.pin_fields(&host.image().layouts, ty, &mut tiling.bytes)).transpose()?;
        self.check_names(true)?;

        // Each key has a build of its own.
        let key = format!("#define __tiling_key() {}UL\n", tiling.key);
        let generated = [key, self.port_macros(&definition), tiling_structs(&mut host, tiling.ty)?].concat();
        let mut compiled = self.compile(&layout.kernel, &generated, Parts::KERNEL)?;
        let unit = &mut compiled.unit;
        self.list_entries(unit);
        let own = || unit.kernels().into_iter().find(|kernel| is_same_name(&kernel.name, &definition.name));
        let named = self.named_kernel(unit)?.or_else(own).ok_or_else(|| self.choose_entry())?;
        let values =
            tiling.template_keys.iter().find(|known| known.0 == tiling.key).map(|known| known.1.clone());
        let values = values.unwrap_or_else(|| {
            named.parameters.first().filter(|first| !first.is_type).map(|_| tiling.key).into_iter().collect()
        });
        let arguments = if self.entry().1.is_empty() {
            self.template_arguments(&named, &values)?
        } else {
            self.entry().1.into()
        };
        self.interface.entry = String::from(&*named.name);
        let function = unit.kernel_instance(&named, &arguments)?;
        unit.build(function)?;
        let kernel = unit.entry(function);
        let executable = compiled.executable();

        let launch = Launch::new(executable.kernel_kind(&kernel, tiling.key)?, self.interface.num_blocks);
        let arguments = self.kernel_arguments(&executable.image.layouts, &kernel, &definition, &tiling)?;
        let program = KernelProgram {
            executable,
            kernel,
            launch,
            arguments,
            tiling_key: tiling.key,
            chip: self.request.chip,
            files: self.files.clone(),
        };
        self.find_tensors_changed_in_place(&program);
        Ok(program)
    }

    /// An operator without an output of its own changes an input.
    fn find_tensors_changed_in_place(&mut self, program: &KernelProgram) {
        let has_output = self.interface.tensors.iter().any(|tensor| tensor.direction != Direction::Input);
        let usages = if has_output { Vec::new() } else { program.probe(&self.interface.tensors) };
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

    /// What `InferShape` gives each output. It only stands in for the user, so nothing that goes wrong in it matters.
    fn infer_shapes(
        &mut self,
        host: &mut Unit,
        layout: &Layout,
        definition: &Definition,
    ) -> Option<Vec<Vec<u64>>> {
        if !self.leaves_an_output_open(definition) {
            return None;
        }
        let mut apart;
        let (host, function) = if layout.inference.is_empty() || definition.inference != 0 {
            (host, definition.inference)
        } else {
            apart = self.compile(&layout.inference, "", Parts::OPERATOR_HOST).ok()?.unit;
            let function = registered(&mut apart, 1).ok()??;
            (&mut apart, function)
        };
        let mut services =
            Services::new(self.request.chip, &self.request.tiling, Journal::new(self.files.clone()));
        let (driver, mut shapes) = (host.functions_named("__run_inference").ok()?, Vec::new());
        let ran = run_all(host, &driver, &[function.into()], &mut |_, thread, exit| match exit {
            Exit::Intrinsic(Intrinsic::Definition, count) => {
                let [_, _, first, rank] = argument_bits(thread, count);
                let is_usable = |shape: &Vec<u64>| shape.iter().all(|extent| (1..1 << 32).contains(extent));
                shapes.push(words(&thread.memory, first, rank).ok().filter(is_usable).unwrap_or_default());
                thread.answer(count, 0.into());
                Ok(())
            }
            exit => self.serve_context(definition, &mut services, thread, exit),
        });
        host.refuel();
        ran.ok().map(|()| shapes)
    }

    /// Answers what host code asks about the operator's tensors and attributes.
    fn serve_context(
        &mut self,
        definition: &Definition,
        services: &mut Services,
        thread: &mut Thread,
        exit: Exit,
    ) -> Result<()> {
        /// The fact that stands for a tensor's values.
        const VALUES: i64 = -3;
        let Exit::Intrinsic(intrinsic, count) = exit else { return services.serve(thread, exit) };
        let [a, b, c] = argument_bits(thread, count);
        let result = match (intrinsic, self.port(definition, a != 0, b)) {
            (Intrinsic::TensorFact, Some((_, Operand::Constant(_, bytes)))) if c as i64 == VALUES => {
                let memory = &mut thread.memory;
                memory.allocate_static(bytes.len() as u64).and_then(|to| memory.write(to, bytes).map(|()| to))
            }
            (Intrinsic::TensorFact, Some((port, _))) if c as i64 == VALUES => {
                let name = port.name.clone();
                let message = say!(
                    "The tiling function reads the values of {name}. Give them as arg.{name}, in place of a tensor.",
                    "Tiling 函数会读取 {name} 的值。请用 arg.{name} 给出这些值，而不是作为 Tensor 给出。"
                );
                let key = format!("arg.{name}");
                let parameter = Parameter { name, type_name: "[]".into(), value: String::new() };
                if !self.interface.arguments.contains(&parameter) {
                    self.interface.arguments.push(parameter);
                }
                return Err(Diagnostic::new(Kind::Request, thread.position(), message).about(&key));
            }
            (Intrinsic::TensorFact, port) => Ok(port
                .map_or(-2, |(_, operand)| self.tensor_fact(operand, c as i64).map_or(-1, |fact| fact as i64))
                as u64),
            (Intrinsic::Attribute, _) if a == u64::MAX => Ok(definition.attributes.len() as u64),
            (Intrinsic::Attribute, _) => usize::try_from(a)
                .ok()
                .and_then(|a| definition.attributes.get(a))
                .map_or(Ok(0), |it| it.place(&mut thread.memory)),
            _ => return services.serve(thread, exit),
        };
        thread.answer(count, result.map_err(|trap| trap.diagnostic(thread.position()))?.into());
        Ok(())
    }

    fn run_tiling_function(
        &mut self,
        host: &mut Unit,
        definition: &Definition,
        services: &mut Services,
    ) -> Result<Tiling> {
        let Pointer::Function(function) = Pointer::from_bits(definition.tiling) else {
            let message =
                say!("The operator definition names no tiling function.", "算子原型没有注册 Tiling 函数。");
            return Err(Diagnostic::new(Kind::Compile, Position::NOWHERE, message)
                .hint(say!("Call AICore().SetTiling(…).", "请调用 AICore().SetTiling(…)。")));
        };
        let at = host.position_of(FunctionId(function));
        let mut tiling = Tiling::default();
        let driver = host.functions_named("__run_tiling")?;
        run_all(host, &driver, &[definition.tiling.into()], &mut |_, thread, exit| {
            let Exit::Intrinsic(intrinsic, count) = exit else { return services.serve(thread, exit) };
            let [a, b, c, d, e, f, g] = argument_bits(thread, count);
            let result = match intrinsic {
                Intrinsic::TemplateKey => tiling.template_key(&thread.memory, a, b),
                Intrinsic::TilingResult => thread.memory.read(e, f).map(|bytes| {
                    (tiling.status, tiling.num_blocks, tiling.key, tiling.workspace, tiling.bytes) =
                        (a, b as u32, c, d, bytes.into());
                    tiling.ty = Some(LayoutId(g as u32));
                    0
                }),
                _ => return self.serve_context(definition, services, thread, exit),
            };
            thread.answer(count, result.map_err(|trap| trap.diagnostic(thread.position()))?.into());
            Ok(())
        })?;
        tiling.ty = tiling.ty.filter(|ty| host.image().layouts.record(*ty).is_some());
        if tiling.status != 0 {
            let message = say!(
                "The tiling function returns a failure for these tensors.",
                "对于这些 Tensor，Tiling 函数返回了失败。"
            );
            return Err(Diagnostic::new(Kind::TilingFailed, at, message).hint(say!(
                "See what it printed, and which shapes and types it accepts.",
                "请查看它的打印信息，以及它接受哪些形状和数据类型。"
            )));
        }
        if tiling.ty.is_some() && tiling.bytes.is_empty() {
            let message = say!(
                "The tiling function saves its data but leaves their size at 0, so the kernel gets none.",
                "Tiling 函数保存了数据，但数据长度仍为 0，核函数收不到任何数据。"
            );
            return Err(Diagnostic::new(Kind::TilingFailed, at, message).hint(say!(
                "Call GetRawTilingData()->SetDataSize(…) after SaveToBuffer.",
                "请在 SaveToBuffer 之后调用 GetRawTilingData()->SetDataSize(…)。"
            )));
        }
        Ok(tiling)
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
        arguments
            .extend([Argument::Workspace { bytes: tiling.workspace }, Argument::Bytes(tiling.bytes.clone())]);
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

impl Tiling {
    /// Packs the values into a key. The real packing follows the declared widths, which nothing here depends on.
    fn template_key(&mut self, memory: &Memory, first: u64, count: u64) -> core::result::Result<u64, Trap> {
        let values = words(memory, first, count)?;
        let key = values.iter().rfold(0_u64, |key, value| key.wrapping_mul(257).wrapping_add(*value));
        self.template_keys.retain(|known| known.0 != key);
        self.template_keys.truncate(64);
        self.template_keys.insert(0, (key, values));
        Ok(key)
    }
}

/// At most 64 numbers of 64 bits.
fn words(memory: &Memory, first: u64, count: u64) -> core::result::Result<Vec<u64>, Trap> {
    let word = |index| memory.load(advance(first, 8 * index as i64), Scalar::U64).map(|value| value.bits);
    (0..count.min(64)).map(word).collect()
}

/// The tiling function (0) or `InferShape` (1), if `IMPL_OP` or its kin name one. They start a global's initialiser.
fn registered(host: &mut Unit, which: usize) -> Result<Option<u64>> {
    let globals = host.globals_of_class("__Registration")?;
    let functions = globals.into_iter().filter_map(|address| words(host.memory(), address, 2).ok());
    Ok(functions.map(|functions| functions[which]).find(|function| *function != 0))
}

fn run_all(host: &mut Unit, functions: &[FunctionId], arguments: &[Value], world: &mut World) -> Result<()> {
    functions.iter().try_for_each(|function| host.run(*function, arguments, world))
}

fn read_definition(host: &mut Unit, services: &mut Services) -> Result<Definition> {
    let (mut definition, constructors) = (Definition::default(), host.functions_named("__define_operator")?);
    if constructors.is_empty() {
        let message = say!(
            "There is a tiling function, but no operator definition: no file has OP_ADD.",
            "有 Tiling 函数，却没有算子原型定义：没有任何文件使用 OP_ADD。"
        );
        return Err(Diagnostic::new(Kind::Compile, Position::NOWHERE, message).hint(say!(
            "Add the op_host file with the OpDef class.",
            "请一并提供含有 OpDef 类的 op_host 文件。"
        )));
    }
    let mut world = |_: &cxx_vm::Image, thread: &mut Thread, exit| match exit {
        Exit::Intrinsic(Intrinsic::Definition, count) => {
            let index = definition
                .take(&thread.memory, argument_bits(thread, count))
                .map_err(|trap| trap.diagnostic(thread.position()))?;
            thread.answer(count, index.into());
            Ok(())
        }
        exit => services.serve(thread, exit),
    };
    run_all(host, &constructors[..1], &[], &mut world)?;
    definition.tiling = registered(host, 0)?.unwrap_or(definition.tiling);
    definition.inference = registered(host, 1)?.unwrap_or(definition.inference);
    Ok(definition)
}
