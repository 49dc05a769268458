//! The arguments and the launch of a kernel that is launched with `<<<…>>>`. What the request leaves out comes from the
//! launch that its `main` makes, if it has one.

use alloc::{format, string::String, vec::Vec};

use ascend_device::{DType, Launch};
use ascend_runtime::{Direction, Parameter, Passed, Tensor};
use cxx_base::diagnostic::{Diagnostic, Result, say};
use cxx_sema::KernelName;
use cxx_vm::image::Entry;
use cxx_vm::{Image, Scalar, shortest};

use super::standalone::{Example, ExampleArgument, Standalone};
use super::{Project, Purpose};
use crate::kernel_program::{Argument, KernelProgram, Probe, WorkspacePart};
use crate::parameters::{role_of, tiling_struct};
use crate::values::{find, left_open, parse_list, parse_scalar, typed_values};

/// The shape of a tensor that nothing gives one: that of the add sample.
pub const DEFAULT_SHAPE: [u64; 2] = [8, 2048];

impl Project<'_> {
    /// `errors` are those of the kernel's build.
    pub(super) fn direct(
        &mut self,
        standalone: &Standalone,
        example: Option<&Example>,
        errors: Result<()>,
    ) -> Result<KernelProgram> {
        let kernel = standalone.entry.clone();
        let executable = standalone.executable.clone();
        self.interface.entry.clone_from(&kernel.full_name);
        self.interface.uses_our_tiler = example.is_some_and(|example| example.uses_our_tiler);

        // The form is filled in as far as it goes, and the first thing that is wrong is told after that.
        let from_main = |index: usize| example?.arguments.get(index);
        let arguments: Vec<_> = (0..kernel.parameters.len())
            .map(|index| self.argument(&executable.image, &kernel, index, from_main(index)))
            .collect();
        let num_blocks = self
            .request
            .num_blocks
            .or(example.map(|example| example.num_blocks))
            .or((!executable.asks_block_index(&kernel)).then_some(1));
        self.interface.num_blocks = num_blocks.unwrap_or(0);
        errors.and_then(|()| self.check_names(true))?;
        let arguments = arguments.into_iter().collect::<Result<_>>()?;
        let launch = Launch::new(
            executable.kernel_kind(&kernel, 0),
            num_blocks.ok_or_else(|| {
                left_open("numBlocks").hint(say!(
                    "Nothing launches the kernel. Set numBlocks, to 8 for example, or add its main or its op_host files.",
                    "没有启动该核函数的代码。请设置 numBlocks（例如 8），或一并提供它的 main 或 op_host 文件。"
                ))
            })?,
        );
        let program = KernelProgram {
            executable,
            kernel,
            launch,
            arguments,
            tiling_key: 0,
            chip: self.request.chip,
            files: self.files.clone(),
        };
        if self.purpose == Purpose::Run {
            self.settle_tensors(&program, example);
        }
        Ok(program)
    }

    /// `<…>` for a kernel whose arguments only `values` and the tensors' type can give.
    pub(super) fn template_arguments(&self, kernel: &KernelName, values: &[u64]) -> Result<String> {
        let dtype = self.interface.tensors.first().map(|tensor| tensor.dtype).or(self
            .request
            .tensors
            .first()
            .map(|tensor| tensor.dtype));
        let mut arguments = Vec::new();
        for (index, parameter) in kernel.parameters.iter().enumerate() {
            arguments.push(match (values.get(index), dtype) {
                (Some(value), _) if parameter.is_type => {
                    ascend_runtime::dtype_numbered(*value).map_or("void", DType::cpp_name).into()
                }
                (Some(value), _) => format!("{value}"),
                (None, _) if parameter.has_default => break,
                (None, Some(dtype)) if parameter.is_type => dtype.cpp_name().into(),
                (None, _) => {
                    let names: Vec<&str> =
                        kernel.parameters.iter().map(|parameter| &*parameter.name).collect();
                    return Err(
                        left_open(&format!("entry={}<{}>", kernel.name, names.join(", "))).about("entry")
                    );
                }
            });
        }
        Ok(if kernel.parameters.is_empty() { String::new() } else { format!("<{}>", arguments.join(", ")) })
    }

    fn argument(
        &mut self,
        image: &Image,
        kernel: &Entry,
        index: usize,
        example: Option<&ExampleArgument>,
    ) -> Result<Argument> {
        let layouts = &image.layouts;
        let parameter = &kernel.parameters[index];
        let role = role_of(layouts, parameter);
        let name = parameter.name.as_deref().map_or(format!("arg{index}"), String::from);
        let requested = self.request.tensors.iter().find(|tensor| tensor.name == name);
        let is_pointer = layouts.is_pointer(parameter.layout);
        let passed = example.map(|example| example.passed.clone());
        if let Some(text) = find(&self.request.arguments, &name).filter(|_| is_pointer) {
            return self.given_values(name, role.element, text);
        }
        if is_pointer && requested.is_none() && matches!(passed, Some(Passed::Bits(0))) {
            return Ok(Argument::Value(Passed::Bits(0)));
        }
        if layouts.record(parameter.layout).is_some() || (requested.is_none() && role.is_tiling) {
            let given = example.and_then(|example| example.bytes.clone());
            let fields = if is_pointer {
                tiling_struct(image, kernel, parameter.layout, &self.request.tiling)
            } else {
                Some(parameter.layout)
            };
            let is_open = given.is_none() && self.request.tiling.is_empty();
            let mut bytes = given.unwrap_or_default();
            fields.map(|fields| self.pin_fields(layouts, fields, &mut bytes)).transpose()?;
            return match self.interface.tiling.first().filter(|_| is_open) {
                Some(first) => Err(left_open(&format!("tiling.{}", first.name))),
                None => Ok(if is_pointer {
                    Argument::Bytes(bytes)
                } else {
                    Argument::Value(Passed::Struct(bytes))
                }),
            };
        }
        if requested.is_none() && role.is_workspace {
            let bytes = example.and_then(|example| example.allocated);
            return Ok(Argument::Workspace {
                bytes: bytes.unwrap_or(self.request.chip.arch.system_workspace() + (16 << 20)),
                part: if role.is_marked_workspace { WorkspacePart::User } else { WorkspacePart::Unsaid },
            });
        }
        if is_pointer {
            let model = requested.or(self.request.tensors.first());
            let dtype = requested
                .map(|it| it.dtype)
                .or(role.element)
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
        let key = format!("arg.{name}");
        let scalar = layouts.scalar(parameter.layout).unwrap_or(Scalar::U64);
        let bits = match (find(&self.request.arguments, &name), passed) {
            (Some(text), _) => parse_scalar(&key, text, scalar),
            (None, Some(Passed::Bits(bits))) => Ok(bits),
            _ => Err(left_open(&key)),
        };
        let value = bits.as_ref().map(|bits| shortest(scalar, *bits)).unwrap_or_default();
        self.interface.arguments.push(Parameter {
            name,
            type_name: layouts.plain_name(parameter.layout).into(),
            value,
        });
        bits.map(|bits| Argument::Value(Passed::Bits(bits)))
    }

    /// A pointer to the values that `arg.NAME` lists, or a null pointer for `none`.
    fn given_values(&mut self, name: String, element: Option<DType>, text: &str) -> Result<Argument> {
        let key = format!("arg.{name}");
        let (dtype, values) = typed_values(text);
        self.interface.arguments.push(Parameter { name, type_name: "[]".into(), value: text.into() });
        if text.trim().eq_ignore_ascii_case("none") {
            return Ok(Argument::Value(Passed::Bits(0)));
        }
        let scalar = dtype.or(element).map(ascend_runtime::scalar_of).ok_or_else(|| {
            Diagnostic::request(say!(
                "{key} gives a pointer's values, and needs their type before them, as in int32:1,2,3.",
                "{key} 给出的是指针所指的数据，需要在前面写出类型，如 int32:1,2,3。"
            ))
            .about(&key)
        })?;
        let bytes = |bits: u64| bits.to_le_bytes().into_iter().take(scalar.size());
        Ok(Argument::Bytes(parse_list(&key, values, scalar)?.into_iter().flat_map(bytes).collect()))
    }

    /// Gives each tensor the type and the direction that the kernel's use of it shows, and the size that `main` does.
    fn settle_tensors(&mut self, program: &KernelProgram, example: Option<&Example>) {
        let Probe { usages, is_complete } = program.probe(&self.interface.tensors);
        let is_told = !self.request.outputs.is_empty();
        let is_any_written = usages.iter().any(|usage| usage.is_written);
        let positions = (0_usize..)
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
                if let Some(bytes) = example
                    .and_then(|example| example.arguments.get(index)?.allocated)
                    .filter(|_| self.request.tensors.is_empty())
                {
                    tensor.shape = [bytes / tensor.dtype.size()].into();
                }
            }
            let declared =
                role_of(&program.executable.image.layouts, &program.kernel.parameters[index]).element;
            let other = usage.dtype.or(declared).filter(|dtype| *dtype != tensor.dtype);
            self.interface.retyped.extend(other.map(|dtype| (tensor.name.clone(), dtype)));
            if !is_complete && !is_told && !usage.is_read && !usage.is_written {
                self.interface.untouched_in_trial.push(tensor.name.clone());
            }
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
