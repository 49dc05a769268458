//! A kernel that is launched with `<<<…>>>`. Its `main`, if it has one, is run as far as the launch, and supplies
//! whatever the request leaves out.

use alloc::{format, rc::Rc, string::String, vec::Vec};

use ascend_device::{DType, Device, GmAddr, Launch};

use super::kernel::{Argument, KernelProgram};
use super::values::{find, left_open, parse_scalar};
use super::{Project, main_function};
use crate::compiler::{Compiler, KernelName, Type};
use crate::diagnostic::{Diagnostic, Result, say};
use crate::host::{Acl, Launched, Passed, Services};
use crate::runtime::{Intrinsic, Journal, constant_calls, kernel_kind, system_workspace};
use crate::vm::{Exit, FunctionId, Pointer, shortest};
use crate::{Direction, Parameter, Tensor};

/// The shape of a tensor that nothing gives one: that of the add sample.
pub const DEFAULT_SHAPE: [u64; 2] = [8, 2048];

/// The launch that `main` makes, and the device as it is then.
struct Example {
    launched: Launched,
    acl: Acl,
}

impl Example {
    /// The address and the size of the allocation that is argument `index`.
    fn allocation(&self, index: usize) -> Option<(GmAddr, u64)> {
        let Some(Passed::Bits(bits)) = self.launched.arguments.get(index) else { return None };
        let Pointer::Gm { allocation, offset } = Pointer::from_bits(*bits) else { return None };
        Some((
            GmAddr::from_parts(allocation, offset as u64),
            self.acl.device.allocation(allocation)?.2.checked_sub(offset as u64)?,
        ))
    }

    fn bytes(&mut self, index: usize) -> Option<Vec<u8>> {
        match self.launched.arguments.get(index)? {
            Passed::Struct(bytes) => Some(bytes.clone()),
            Passed::Bits(_) => self
                .allocation(index)
                .filter(|held| held.1 <= 1 << 20)
                .and_then(|(address, size)| self.acl.device.read_bytes(address, size).ok()?),
        }
    }
}

impl Project<'_> {
    pub(super) fn direct(&mut self, mut compiler: Compiler) -> Result<KernelProgram> {
        let (named, arguments) = (self.named_kernel(&compiler)?, self.entry().1);
        let is_settled = |kernel: &&KernelName| !arguments.is_empty() || kernel.parameters.is_empty();
        let settled = named
            .as_ref()
            .filter(is_settled)
            .map(|kernel| compiler.kernel_instance(kernel, arguments))
            .transpose()?;
        let mut example = match settled.filter(|kernel| self.gives_everything(&compiler, *kernel)) {
            Some(_) => None,
            None => self.example(&mut compiler, named.as_ref()),
        };
        let kernel = match (settled.or(example.as_ref().map(|example| example.launched.kernel)), &named) {
            (Some(kernel), _) => kernel,
            (None, Some(named)) => compiler.kernel_instance(named, &self.template_arguments(named, &[])?)?,
            (None, None) => return Err(self.choose_entry()),
        };
        self.interface.entry = compiler.spell_function(kernel);
        self.interface.uses_our_tiler =
            example.as_ref().is_some_and(|example| !example.acl.services.cube_tiling.is_empty());
        let compiled = compiler.compile_reachable(kernel).and_then(|()| compiler.check_the_rest());

        // The form is filled in as far as it goes, and the first thing that is wrong is told after that.
        let arguments: Vec<_> = (0..compiler.function(kernel).signature.parameters.len())
            .map(|index| self.argument(&compiler, kernel, index, example.as_mut()))
            .collect();
        let asks_index = [Intrinsic::BlockIdx, Intrinsic::GetBlockIdx]
            .into_iter()
            .any(|it| !constant_calls::<0>(&compiler, kernel, it).is_empty());
        let num_blocks = self
            .request
            .num_blocks
            .or(example.as_ref().map(|example| example.launched.num_blocks))
            .or((!asks_index).then_some(1));
        self.interface.num_blocks = num_blocks.unwrap_or(0);
        compiled.and_then(|()| self.check_names(true))?;
        let arguments = arguments.into_iter().collect::<Result<_>>()?;
        let launch = Launch::new(
            kernel_kind(&compiler, kernel, 0)?,
            num_blocks.ok_or_else(|| {
                left_open("numBlocks").hint(say!(
                    "Nothing launches the kernel. Set numBlocks, to 8 for example, or add its main or its op_host files.",
                    "没有启动该核函数的代码。请设置 numBlocks（例如 8），或一并提供它的 main 或 op_host 文件。"
                ))
            })?,
        );
        let program = KernelProgram {
            image: Rc::new(compiler),
            kernel,
            launch,
            arguments,
            tiling_key: 0,
            chip: self.request.chip,
            files: self.files.clone(),
        };
        self.settle_tensors(&program, example.as_ref());
        Ok(program)
    }

    fn gives_everything(&self, compiler: &Compiler, kernel: FunctionId) -> bool {
        let is_given = |parameter: &crate::compiler::Parameter| {
            let name = parameter.name.map(|name| compiler.text(name.symbol)).unwrap_or_default();
            self.request.tensors.iter().any(|tensor| *tensor.name == *name)
                || find(&self.request.arguments, &name).is_some()
        };
        self.request.num_blocks.is_some()
            && compiler.function(kernel).signature.parameters.iter().all(is_given)
    }

    /// Runs `main` up to its first launch of `wanted`. Nothing that goes wrong on the way concerns the kernel.
    fn example(&self, compiler: &mut Compiler, wanted: Option<&KernelName>) -> Option<Example> {
        let (main, arguments) = main_function(compiler).ok()?;
        let services = Services::new(self.request, Journal::new(self.files.clone()));
        let (mut acl, mut found) = (Acl::new(Device::new(self.request.chip), services, None), None);
        let main = compiler.compile(main).ok()?;
        let _ = compiler.run_now(main, &arguments, &mut |compiler, thread, exit| match exit {
            Exit::Launch(kernel, count) => {
                found = Some(acl.launched(compiler, thread, kernel, count)?)
                    .filter(|_| wanted.is_none_or(|it| it.name == compiler.function_name(kernel)));
                found.as_ref().map_or(Ok(()), |_| Err(Diagnostic::request(Default::default())))
            }
            exit => acl.serve(thread, exit),
        });
        compiler.refuel();
        Some(Example { launched: found?, acl })
    }

    /// `<…>` for a kernel whose arguments only `values` and the tensors' type can give.
    pub(super) fn template_arguments(&self, kernel: &KernelName, values: &[u64]) -> Result<String> {
        let dtype = self.interface.tensors.first().map(|tensor| tensor.dtype).or(self
            .request
            .tensors
            .first()
            .map(|tensor| tensor.dtype));
        let mut arguments = Vec::new();
        for (index, (_, is_type, has_default)) in kernel.parameters.iter().enumerate() {
            arguments.push(match (values.get(index), dtype) {
                (Some(value), _) if *is_type => {
                    super::definition::dtype_numbered(*value).map_or("void", DType::cpp_name).into()
                }
                (Some(value), _) => format!("{value}"),
                (None, _) if *has_default => break,
                (None, Some(dtype)) if *is_type => dtype.cpp_name().into(),
                (None, _) => {
                    let names: Vec<&str> = kernel.parameters.iter().map(|parameter| &*parameter.0).collect();
                    return Err(left_open(&format!("entry={}<{}>", kernel.name, names.join(", "))));
                }
            });
        }
        Ok(if kernel.parameters.is_empty() { String::new() } else { format!("<{}>", arguments.join(", ")) })
    }

    fn argument(
        &mut self,
        compiler: &Compiler,
        kernel: FunctionId,
        index: usize,
        mut example: Option<&mut Example>,
    ) -> Result<Argument> {
        let parameter = &compiler.function(kernel).signature.parameters[index];
        let name =
            parameter.name.map_or(format!("arg{index}"), |name| String::from(&*compiler.text(name.symbol)));
        let (requested, is_pointer) = (
            self.request.tensors.iter().find(|tensor| tensor.name == name),
            compiler.types.is_address(parameter.ty),
        );
        let passed = example.as_ref().and_then(|example| example.launched.arguments.get(index).cloned());
        if is_pointer && requested.is_none() && matches!(passed, Some(Passed::Bits(0))) {
            return Ok(Argument::Value(Passed::Bits(0)));
        }
        if compiler.types.class(parameter.ty).is_some()
            || (requested.is_none() && compiler.is_tiling(parameter))
        {
            let given = example.as_mut().and_then(|example| example.bytes(index));
            let ty =
                if is_pointer { tiling_type(compiler, kernel, parameter.ty) } else { Some(parameter.ty) };
            let (is_open, mut bytes) =
                (given.is_none() && self.request.tiling.is_empty(), given.unwrap_or_default());
            ty.map(|ty| self.pin_fields(compiler, ty, &mut bytes)).transpose()?;
            return match self.interface.tiling.first().filter(|_| is_open) {
                Some(first) => Err(left_open(&format!("tiling.{}", first.name))),
                None => Ok(if is_pointer {
                    Argument::Bytes(bytes)
                } else {
                    Argument::Value(Passed::Struct(bytes))
                }),
            };
        }
        if requested.is_none() && compiler.is_workspace(parameter) {
            let bytes = example.and_then(|example| example.allocation(index)).map(|held| held.1);
            return Ok(Argument::Workspace {
                bytes: bytes.unwrap_or(system_workspace(&self.request.chip) + (16 << 20)),
            });
        }
        if is_pointer {
            let model = requested.or(self.request.tensors.first());
            let dtype = requested
                .map(|it| it.dtype)
                .or(compiler.element_type(parameter))
                .or(model.map(|it| it.dtype))
                .unwrap_or(DType::Float);
            let shape = model.map_or(DEFAULT_SHAPE.into(), |it| it.shape.clone());
            self.interface.tensors.push(Tensor {
                name,
                dtype,
                shape,
                direction: Direction::Input,
                dtypes: Vec::new(),
            });
            return Ok(Argument::Tensor(self.interface.tensors.len() - 1));
        }
        let (key, scalar) =
            (format!("arg.{name}"), compiler.types.scalar(parameter.ty).unwrap_or(crate::vm::Scalar::U64));
        let bits = match (find(&self.request.arguments, &name), passed) {
            (Some(text), _) => parse_scalar(&key, text, scalar),
            (None, Some(Passed::Bits(bits))) => Ok(bits),
            _ => Err(left_open(&key)),
        };
        let value = bits.as_ref().map(|bits| shortest(scalar, *bits)).unwrap_or_default();
        self.interface.arguments.push(Parameter {
            name,
            type_name: compiler.spell(parameter.ty.plain()),
            value,
        });
        bits.map(|bits| Argument::Value(Passed::Bits(bits)))
    }

    /// Gives each tensor the type and the direction that the kernel's use of it shows, and the size that `main` does.
    fn settle_tensors(&mut self, program: &KernelProgram, example: Option<&Example>) {
        let usages = program.probe(&self.interface.tensors);
        let (is_told, is_any_written) =
            (!self.request.outputs.is_empty(), usages.iter().any(|usage| usage.is_written));
        let positions = (0..)
            .zip(&program.arguments)
            .filter(|(_, argument)| matches!(argument, Argument::Tensor(_)))
            .map(|(index, _)| index);
        let last = usages.len().saturating_sub(1);
        for (number, ((tensor, usage), index)) in
            self.interface.tensors.iter_mut().zip(usages).zip(positions).enumerate()
        {
            if self.request.tensors.iter().all(|requested| requested.name != tensor.name) {
                tensor.dtype = usage.dtype.unwrap_or(tensor.dtype);
                // Sizes from `main` and sizes from the request would not fit one another.
                if let Some((_, bytes)) = example
                    .and_then(|example| example.allocation(index))
                    .filter(|_| self.request.tensors.is_empty())
                {
                    tensor.shape = [bytes / tensor.dtype.size()].into();
                }
            }
            let other = usage.dtype.filter(|dtype| *dtype != tensor.dtype);
            self.interface.retyped.extend(other.map(|dtype| (tensor.name.clone(), dtype)));
            let is_output = if is_told {
                self.request.outputs.contains(&tensor.name)
            } else {
                usage.is_written || (!is_any_written && number == last)
            };
            tensor.direction = match (is_output, usage.is_read) {
                (true, false) => Direction::Output,
                (true, true) => Direction::InPlace,
                (false, _) => Direction::Input,
            };
        }
    }
}

/// The struct that a pointer to a tiling leads to: as a macro says, or the pointer's type, or a variable of the kernel's.
fn tiling_type(compiler: &Compiler, kernel: FunctionId, pointer: Type) -> Option<Type> {
    let stated = constant_calls(compiler, kernel, Intrinsic::TilingStruct)
        .into_iter()
        .map(|[number]| Type(number as u32));
    let is_tiling = |ty: &Type| {
        compiler
            .types
            .class(*ty)
            .is_some_and(|class| compiler.text(class.name).to_lowercase().contains("tiling"))
    };
    let variables = compiler
        .locals
        .iter()
        .filter(|local| local.function == Some(kernel))
        .map(|local| compiler.types.pointee(local.ty).unwrap_or(local.ty));
    stated
        .chain(compiler.types.pointee(pointer))
        .chain(variables.filter(is_tiling))
        .find(|ty| compiler.types.class(*ty).is_some())
}
