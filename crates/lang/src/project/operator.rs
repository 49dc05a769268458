//! An operator project: `op_host` is compiled and run first, and settles how `op_kernel` is compiled and launched.

use alloc::{format, rc::Rc, string::String, vec::Vec};

use ascend_device::{DType, Launch};

use super::Project;
use super::definition::{Definition, dtype_macros, dtype_numbered, number_of};
use super::direct::DEFAULT_SHAPE;
use super::kernel::{Argument, KernelProgram};
use super::units::{Layout, Parts};
use super::values::{find, left_open};
use crate::compiler::{Compiler, Type};
use crate::diagnostic::{Diagnostic, Kind, Result, say};
use crate::host::{Services, argument_bits};
use crate::runtime::{Intrinsic, kernel_kind};
use crate::syntax::Position;
use crate::vm::{Exit, FunctionId, Memory, Pointer, Scalar, Trap, Value, pointer::advance};
use crate::{Direction, Tensor};

/// What the tiling function leaves in its context.
#[derive(Default)]
struct Tiling {
    status: u64,
    num_blocks: u32,
    key: u64,
    workspace: u64,
    bytes: Vec<u8>,
    ty: Option<Type>,
    /// What each key that `GET_TPL_TILING_KEY` has made stands for.
    template_keys: Vec<(u64, Vec<u64>)>,
}

impl Project<'_> {
    pub(super) fn operator(&mut self, layout: &Layout) -> Result<KernelProgram> {
        let mut host = self.compile(&layout.host, "", Parts::OPERATOR_HOST)?;
        let mut services = Services::new(self.request, self.journal.clone());
        let mut definition = read_definition(&mut host, &mut services)?;
        let mut settled = self.choose_tensors(&definition);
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

        let tiling = self.run_tiling_function(&mut host, &definition, &mut services);
        (self.interface.printed, self.interface.uses_our_tiler) =
            (services.printed, !services.cube_tiling.is_empty());
        let mut tiling = tiling?;
        (self.interface.num_blocks, self.interface.tiling_key) =
            (self.request.num_blocks.unwrap_or(tiling.num_blocks), tiling.key);
        tiling.ty.map(|ty| self.pin_fields(&host, ty, &mut tiling.bytes)).transpose()?;
        self.check_names(true)?;

        let generated = [self.dtype_macros(), tiling_structs(&mut host, tiling.ty)?].concat();
        let mut compiler = self.compile(&layout.kernel, &generated, Parts::KERNEL)?;
        self.list_entries(&compiler);
        let plain = |name: &str| name.replace('_', "").to_lowercase();
        let own =
            || compiler.kernels().into_iter().find(|kernel| plain(&kernel.name) == plain(&definition.name));
        let named = self.named_kernel(&compiler)?.or_else(own).ok_or_else(|| self.choose_entry())?;
        let values =
            tiling.template_keys.iter().find(|known| known.0 == tiling.key).map(|known| known.1.clone());
        let values = values.unwrap_or_else(|| {
            named.parameters.first().filter(|first| !first.1).map(|_| tiling.key).into_iter().collect()
        });
        let arguments = if self.entry().1.is_empty() {
            self.template_arguments(&named, &values)?
        } else {
            self.entry().1.into()
        };
        self.interface.entry = String::from(&*named.name);
        let kernel = compiler.kernel_instance(&named, &arguments)?;
        compiler.compile_reachable(kernel)?;
        compiler.check_the_rest()?;

        let launch = Launch::new(kernel_kind(&compiler, kernel, tiling.key)?, self.interface.num_blocks);
        let arguments = self.port_arguments(&compiler, kernel, &definition, &tiling)?;
        let program = KernelProgram {
            image: Rc::new(compiler),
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

    /// Takes the first of the definition's combinations of types that has those of the request.
    fn choose_tensors(&mut self, definition: &Definition) -> Result<()> {
        let requested = |name: &str| self.request.tensors.iter().find(|tensor| tensor.name == name);
        let dtype_at = |dtypes: &[u64], index: usize| {
            dtypes
                .get(index)
                .or(dtypes.first().filter(|_| dtypes.len() == 1))
                .and_then(|number| dtype_numbered(*number))
        };
        let fits = |index: &usize| {
            definition.ports.iter().all(|port| {
                dtype_at(&port.dtypes, *index)
                    .is_some_and(|dtype| requested(&port.name).is_none_or(|it| it.dtype == dtype))
            })
        };
        let combinations = definition.ports.iter().map(|port| port.dtypes.len()).max().unwrap_or(1);
        let chosen = (0..combinations).find(fits);
        for port in &definition.ports {
            if let Some(input) = self.interface.tensors.iter_mut().find(|tensor| tensor.name == port.name) {
                input.direction = Direction::InPlace;
                continue;
            }
            let mut dtypes: Vec<DType> =
                port.dtypes.iter().filter_map(|number| dtype_numbered(*number)).collect();
            let dtype = requested(&port.name)
                .map(|it| it.dtype)
                .or(dtype_at(&port.dtypes, chosen.unwrap_or(0)))
                .unwrap_or(DType::Float);
            dtypes.sort();
            dtypes.dedup();
            let first_given = definition.ports.iter().find_map(|port| requested(&port.name));
            let shape =
                requested(&port.name).or(first_given).map_or(DEFAULT_SHAPE.into(), |it| it.shape.clone());
            let direction = if port.is_output { Direction::Output } else { Direction::Input };
            self.interface.tensors.push(Tensor { name: port.name.clone(), dtype, shape, direction, dtypes });
        }
        if let Some(port) = definition.ports.iter().find(|port| port.is_dynamic) {
            let name = &port.name;
            return Err(Diagnostic::new(
                Kind::Unsupported,
                Position::NOWHERE,
                say!(
                    "`{name}` is a DYNAMIC list of tensors, which is not supported.",
                    "`{name}` 是 DYNAMIC 类型的 Tensor 列表，暂不支持。"
                ),
            ));
        }
        chosen.map(drop).ok_or_else(|| {
            let spell = |index| {
                definition
                    .ports
                    .iter()
                    .map(|port| dtype_at(&port.dtypes, index).map_or("?", DType::name))
                    .collect::<Vec<_>>()
                    .join(", ")
            };
            let names = definition.ports.iter().map(|port| &*port.name).collect::<Vec<_>>().join(", ");
            let known = (0..combinations).map(spell).collect::<Vec<_>>().join("), (");
            Diagnostic::request(say!(
                "The operator definition does not have these types together. For ({names}) it has ({known}).",
                "算子原型不支持这种数据类型组合。({names}) 支持的组合是 ({known})。"
            ))
        })
    }

    fn dtype_macros(&self) -> String {
        let of_tensor = |tensor: &Tensor| {
            let name: String =
                tensor.name.to_uppercase().chars().filter(|c| c.is_alphanumeric() || *c == '_').collect();
            format!(
                "#define DTYPE_{name} {}\n#define ORIG_DTYPE_{name} {}\n",
                tensor.dtype.cpp_name(),
                number_of(tensor.dtype)
            )
        };
        dtype_macros() + &self.interface.tensors.iter().map(of_tensor).collect::<String>()
    }

    fn run_tiling_function(
        &self,
        host: &mut Compiler,
        definition: &Definition,
        services: &mut Services,
    ) -> Result<Tiling> {
        let Pointer::Function(function) = Pointer::from_bits(definition.tiling) else {
            let message =
                say!("The operator definition names no tiling function.", "算子原型没有注册 Tiling 函数。");
            return Err(Diagnostic::new(Kind::Compile, Position::NOWHERE, message)
                .hint(say!("Call AICore().SetTiling(…).", "请调用 AICore().SetTiling(…)。")));
        };
        let at = host.functions.get(function as usize).map_or(Position::NOWHERE, |function| function.name.at);
        let mut tiling = Tiling::default();
        let driver = host.functions_named("__run_tiling")?;
        run_all(host, &driver, &[definition.tiling.into()], &mut |host, thread, exit| {
            let Exit::Intrinsic(intrinsic, count) = exit else { return services.serve(thread, exit) };
            let [a, b, c, d, e, f, g] = argument_bits(thread, count);
            let result = match intrinsic {
                Intrinsic::TensorFact => Ok(self.tensor_fact(definition, a != 0, b, c as i64)),
                Intrinsic::Attribute if a == u64::MAX => Ok(definition.attributes.len() as u64),
                Intrinsic::Attribute => usize::try_from(a)
                    .ok()
                    .and_then(|a| definition.attributes.get(a))
                    .map_or(Ok(0), |it| it.place(&mut thread.memory)),
                Intrinsic::TemplateKey => tiling.template_key(&thread.memory, a, b),
                Intrinsic::TilingResult => thread.memory.read(e, f).map(|bytes| {
                    (tiling.status, tiling.num_blocks, tiling.key, tiling.workspace, tiling.bytes) =
                        (a, b as u32, c, d, bytes.into());
                    tiling.ty = Some(Type(g as u32)).filter(|ty| host.types.class(*ty).is_some());
                    0
                }),
                _ => return services.serve(thread, exit),
            };
            thread.answer(count, result.map_err(|trap| trap.diagnostic(thread.position()))?.into());
            Ok(())
        })?;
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
        Ok(tiling)
    }

    /// Of an input or an output: its rank (-1), its type (-2) or an extent. All ones if there is no such tensor.
    fn tensor_fact(&self, definition: &Definition, is_output: bool, index: u64, fact: i64) -> u64 {
        let port = definition
            .ports
            .iter()
            .filter(|port| port.is_output == is_output)
            .nth(index.min(1 << 16) as usize);
        match (
            port.and_then(|port| self.interface.tensors.iter().find(|tensor| tensor.name == port.name)),
            fact,
        ) {
            (None, _) => u64::MAX,
            (Some(tensor), -1) => tensor.shape.len() as u64,
            (Some(tensor), -2) => number_of(tensor.dtype),
            (Some(tensor), axis) => tensor.shape.get(axis as usize).copied().unwrap_or(0),
        }
    }

    /// The framework passes the inputs, the outputs, the workspace and the tiling, in that order.
    fn port_arguments(
        &self,
        compiler: &Compiler,
        kernel: FunctionId,
        definition: &Definition,
        tiling: &Tiling,
    ) -> Result<Vec<Argument>> {
        let (function, mut ports) = (compiler.function(kernel), definition.ports.iter().collect::<Vec<_>>());
        ports.sort_by_key(|port| port.is_output);
        let tensors = ports
            .iter()
            .filter_map(|port| self.interface.tensors.iter().position(|tensor| tensor.name == port.name))
            .map(Argument::Tensor);
        let arguments: Vec<_> = tensors
            .chain([Argument::Workspace { bytes: tiling.workspace }, Argument::Tiling(tiling.bytes.clone())])
            .collect();
        let (wanted, given) = (arguments.len(), function.signature.parameters.len());
        if wanted != given
            || function.signature.parameters.iter().any(|parameter| !compiler.types.is_address(parameter.ty))
        {
            let names = ports.iter().map(|port| &*port.name).collect::<Vec<_>>().join(", ");
            let message = say!(
                "The kernel has {given} parameters, but is called with {wanted} pointers: {names}, workspace, tiling.",
                "核函数有 {given} 个形参，而框架会传入 {wanted} 个指针：{names}、workspace、tiling。"
            );
            return Err(Diagnostic::new(Kind::Compile, function.name.at, message));
        }
        Ok(arguments)
    }

    /// The struct for `GET_TILING_DATA`, where there is a tiling header but no tiling function.
    pub(super) fn tiling_without_host(&self, layout: &Layout) -> Result<String> {
        let is_needed = layout.kernel.iter().any(|file| self.files[*file].text.contains("GET_TILING_DATA"));
        let mut generated = String::new();
        for tensor in self.request.tensors.iter().filter(|_| is_needed) {
            generated +=
                &format!("#define DTYPE_{} {}\n", tensor.name.to_uppercase(), tensor.dtype.cpp_name());
        }
        if is_needed && !layout.tiling_headers.is_empty() {
            generated +=
                &tiling_structs(&mut self.compile(&layout.tiling_headers, "", Parts::OPERATOR_HOST)?, None)?;
        }
        Ok(generated)
    }
}

impl Tiling {
    /// Packs the values into a key. The real packing follows the declared widths, which nothing here depends on.
    fn template_key(&mut self, memory: &Memory, first: u64, count: u64) -> core::result::Result<u64, Trap> {
        let value =
            |index| memory.load(advance(first, 8 * index as i64), Scalar::U64).map(|value| value.bits);
        let values: Vec<u64> = (0..count.min(64)).map(value).collect::<core::result::Result<_, _>>()?;
        let key = values.iter().rfold(0_u64, |key, value| key.wrapping_mul(257).wrapping_add(*value));
        self.template_keys.retain(|known| known.0 != key);
        self.template_keys.truncate(64);
        self.template_keys.insert(0, (key, values));
        Ok(key)
    }
}

fn run_all(
    host: &mut Compiler,
    functions: &[FunctionId],
    arguments: &[Value],
    world: &mut crate::compiler::World,
) -> Result<()> {
    functions.iter().try_for_each(|function| {
        host.compile(*function).and_then(|routine| host.run_now(routine, arguments, world)).map(drop)
    })
}

fn read_definition(host: &mut Compiler, services: &mut Services) -> Result<Definition> {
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
    let mut world = |_: &Compiler, thread: &mut crate::vm::Thread, exit| match exit {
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
    // `IMPL_OP_OPTILING` starts a global's initialiser.
    for address in host.globals_of_class("__TilingRegistration")? {
        definition.tiling = host.memory.load(address, Scalar::U64).map_or(0, |value| value.bits);
    }
    Ok(definition)
}

/// What the build generates for the kernel: a plain struct for each `BEGIN_TILING_DATA_DEF`.
fn tiling_structs(host: &mut Compiler, saved: Option<Type>) -> Result<String> {
    let (mut text, mut default) = (String::new(), None);
    for function in host.functions_named("__tiling_class")? {
        let parameter = host
            .function(function)
            .signature
            .parameters
            .first()
            .and_then(|first| host.types.pointee(first.ty));
        let Some(ty) = parameter else { continue };
        host.layout_of(ty, Position::NOWHERE)?;
        let Some(class) = host.types.class(ty) else { continue };
        let field = |field: &crate::compiler::Field| match host.types.elements(field.ty) {
            Some((element, len)) => format!("{} {}[{len}];", host.spell(element), host.text(field.name)),
            None => format!("{} {};", host.spell(field.ty), host.text(field.name)),
        };
        text += &format!(
            "struct {} {{ {} }};\n",
            host.text(class.name),
            class.fields.iter().map(field).collect::<String>()
        );
        default = default.filter(|default| Some(*default) == saved).or(Some(ty));
    }
    Ok(default.map_or(String::new(), |ty| format!("{text}typedef {} __TilingData;\n", host.spell(ty))))
}
