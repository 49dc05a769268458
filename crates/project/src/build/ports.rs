//! An operator's inputs and outputs, as this run has them: their types, their shapes, and what the kernel is passed.

use alloc::{format, string::String, vec::Vec};

use ascend_device::DType;
use ascend_runtime::host::{Definition, GivenTensor, OperatorContext, Port, PortFacts, Presence};
use ascend_runtime::{Direction, Parameter, Passed, Tensor, dtype_macros, number_of, scalar_of};
use cxx_base::Position;
use cxx_base::diagnostic::{Diagnostic, Kind, Result, say};

use super::Project;
use super::direct::DEFAULT_SHAPE;
use crate::interface::TensorRequest;
use crate::kernel_program::Argument;
use crate::values::{find, parse_list, spell_list};

/// What a port stands for.
pub enum Operand {
    /// An index into the interface's tensors.
    Tensor(usize),
    /// An input whose values `arg.NAME` gives.
    Constant(DType, Vec<u8>),
    /// An optional input that `arg.NAME=none` leaves out.
    Absent(DType),
}

impl Project<'_> {
    fn requested(&self, name: &str) -> Option<&TensorRequest> {
        self.request.tensors.iter().find(|tensor| tensor.name == name)
    }

    /// Takes the first of the definition's combinations of types that has those of the request.
    pub(super) fn choose_operands(&mut self, definition: &Definition) -> Result<()> {
        let wanted = |port: &Port| self.requested(&port.name).map(|it| it.dtype);
        let combinations = definition.ports.iter().map(|port| port.dtypes.len()).max().unwrap_or(1);
        let chosen = (0..combinations).find_map(|index| definition.dtypes(index, wanted));
        let dtypes = chosen.clone().or_else(|| definition.dtypes(0, |_| None)).unwrap_or_default();
        let mut result = Ok(());
        for (index, port) in definition.ports.iter().enumerate() {
            let dtype = self.requested(&port.name).map(|it| it.dtype).or(dtypes.get(index).copied());
            let dtype = dtype.unwrap_or(DType::Float);
            let is_attribute = definition.attributes.iter().any(|attribute| attribute.name == port.name);
            let operand = match find(&self.request.arguments, &port.name) {
                Some(text) if !port.is_output && !is_attribute => {
                    self.constant(definition, port, dtype, text)
                }
                _ => Ok(Operand::Tensor(self.add_tensor(definition, port, dtype))),
            };
            self.operands.push(operand.unwrap_or_else(|error| {
                result = Err(error);
                Operand::Absent(dtype)
            }));
        }
        if let Some(port) = definition.ports.iter().find(|port| port.presence == Presence::Dynamic) {
            let name = &port.name;
            let message = say!(
                "`{name}` is a DYNAMIC list of tensors, which is not supported.",
                "`{name}` 是 DYNAMIC 类型的 Tensor 列表，暂不支持。"
            );
            return Err(Diagnostic::new(Kind::Unsupported, Position::NOWHERE, message));
        }
        chosen.map_or_else(|| Err(no_such_types(definition, combinations)), |_| result)
    }

    /// Gives the index of the port's tensor. An output with an input's name is that input.
    fn add_tensor(&mut self, definition: &Definition, port: &Port, dtype: DType) -> usize {
        if let Some(index) = self.interface.tensors.iter().position(|tensor| tensor.name == port.name) {
            self.interface.tensors[index].direction = Direction::InPlace;
            return index;
        }
        let mut dtypes = definition.known_dtypes(port);
        dtypes.sort();
        dtypes.dedup();
        let first_given = definition.ports.iter().find_map(|port| self.requested(&port.name));
        let shape = match (self.requested(&port.name), first_given) {
            (None, _) if port.is_scalar => [1].into(),
            (Some(model), _) | (None, Some(model)) => model.shape.clone(),
            (None, None) => DEFAULT_SHAPE.into(),
        };
        let direction = match (port.is_output, port.is_cleared) {
            (true, true) => Direction::InPlace,
            (true, false) => Direction::Output,
            (false, _) => Direction::Input,
        };
        self.interface.tensors.push(Tensor { name: port.name.clone(), dtype, shape, direction, dtypes });
        self.interface.tensors.len() - 1
    }

    fn constant(
        &mut self,
        definition: &Definition,
        port: &Port,
        dtype: DType,
        text: &str,
    ) -> Result<Operand> {
        let name = &port.name;
        let key = format!("arg.{name}");
        let is_left_out = text.trim().eq_ignore_ascii_case("none");
        let scalar = scalar_of(dtype);
        let values = if is_left_out { Ok(Vec::new()) } else { parse_list(&key, text, scalar) };
        let value = match &values {
            Ok(values) if !is_left_out => spell_list(values.iter().copied(), scalar),
            _ => text.into(),
        };
        let type_name = format!("{}[]", dtype.cpp_name());
        self.interface.arguments.push(Parameter { name: name.clone(), type_name, value });
        if self.requested(name).is_some() {
            self.add_tensor(definition, port, dtype);
            return Err(Diagnostic::request(say!(
                "{name} is given both as a tensor and as arg.{name}. Keep one.",
                "{name} 既作为 Tensor 给出，又作为 arg.{name} 给出，请只保留一个。"
            ))
            .about(&key));
        }
        match (is_left_out, port.presence) {
            (true, Presence::Optional) => Ok(Operand::Absent(dtype)),
            (true, _) => Err(Diagnostic::request(say!(
                "{name} cannot be left out: its ParamType is not OPTIONAL.",
                "不能省略 {name}：它的 ParamType 不是 OPTIONAL。"
            ))
            .about(&key)),
            (false, _) => {
                let bytes = |bits: u64| bits.to_le_bytes().into_iter().take(scalar.size());
                Ok(Operand::Constant(dtype, values?.into_iter().flat_map(bytes).collect()))
            }
        }
    }

    /// Shapes the outputs that the request does not. `inferred` has `InferShape`'s answer for each output, if any.
    pub(super) fn shape_outputs(&mut self, definition: &Definition, inferred: &[Vec<u64>]) {
        let inputs = definition.ports.iter().zip(&self.operands).filter(|(port, _)| !port.is_output);
        let inputs: Vec<_> = inputs.filter_map(|(_, operand)| self.shape_of(operand)).collect();
        // Most functions only copy the first input's shape, even for an operator that broadcasts.
        let broadcast = inputs.iter().try_fold(Vec::new(), |shape, input| broadcast(&shape, input));
        let outputs = definition.ports.iter().zip(&self.operands).filter(|(port, _)| port.is_output);
        for (number, (port, operand)) in outputs.enumerate() {
            let is_input = definition.ports.iter().any(|it| !it.is_output && it.name == port.name);
            let (Operand::Tensor(index), None, false) = (operand, self.requested(&port.name), is_input)
            else {
                continue;
            };
            let followed = port.shape_of.and_then(|other| self.shape_of(self.operands.get(other)?));
            let inferred = inferred.get(number).filter(|shape| !shape.is_empty());
            let own = inferred.filter(|shape| Some(*shape) != inputs.first()).cloned().or(followed);
            let shape = own.or(broadcast.clone().filter(|shape| !shape.is_empty())).or(inferred.cloned());
            if let Some(shape) = shape {
                self.interface.tensors[*index].shape = shape;
            }
        }
    }

    pub(super) fn leaves_an_output_open(&self, definition: &Definition) -> bool {
        definition.ports.iter().any(|port| port.is_output && self.requested(&port.name).is_none())
    }

    fn shape_of(&self, operand: &Operand) -> Option<Vec<u64>> {
        match operand {
            Operand::Tensor(index) => Some(self.interface.tensors[*index].shape.clone()),
            Operand::Constant(dtype, bytes) => Some([bytes.len() as u64 / dtype.size()].into()),
            Operand::Absent(_) => None,
        }
    }

    fn dtype_of(&self, operand: &Operand) -> DType {
        match operand {
            Operand::Tensor(index) => self.interface.tensors[*index].dtype,
            Operand::Constant(dtype, _) | Operand::Absent(dtype) => *dtype,
        }
    }

    /// What host code is told of the operator's tensors and attributes.
    pub(super) fn context(&self, definition: &Definition) -> OperatorContext {
        let facts = |(port, operand): (&Port, &Operand)| PortFacts {
            name: port.name.clone(),
            is_output: port.is_output,
            tensor: self.shape_of(operand).map(|shape| GivenTensor {
                dtype: self.dtype_of(operand),
                shape,
                values: if let Operand::Constant(_, bytes) = operand { Some(bytes.clone()) } else { None },
            }),
        };
        OperatorContext {
            ports: definition.ports.iter().zip(&self.operands).map(facts).collect(),
            attributes: definition.attributes.clone(),
            ..OperatorContext::default()
        }
    }

    /// What the build defines for the kernel. An output with an input's name has `_REF` after it.
    pub(super) fn port_macros(&self, definition: &Definition) -> String {
        let mut text = dtype_macros();
        for (index, (port, operand)) in definition.ports.iter().zip(&self.operands).enumerate() {
            let mut name: String =
                port.name.to_uppercase().chars().filter(|c| c.is_alphanumeric() || *c == '_').collect();
            if definition.ports[..index].iter().any(|earlier| earlier.name == port.name) {
                name += "_REF";
            }
            let ty = self.dtype_of(operand).cpp_name();
            let number = number_of(self.dtype_of(operand));
            text += &format!("#define DTYPE_{name} {ty}\n#define ORIG_DTYPE_{name} {number}\n");
            text += &format!("#define FORMAT_{name} FORMAT_ND\n");
        }
        text
    }

    /// The inputs and then the outputs, each with its name.
    pub(super) fn port_arguments<'a>(&self, definition: &'a Definition) -> Vec<(&'a str, Argument)> {
        let mut ports: Vec<_> = definition.ports.iter().zip(&self.operands).collect();
        ports.sort_by_key(|(port, _)| port.is_output);
        let argument = |port: &Port, operand: &Operand| match operand {
            Operand::Tensor(index) if port.is_cleared => {
                let Tensor { dtype, shape, .. } = &self.interface.tensors[*index];
                let bytes = shape.iter().fold(dtype.size(), |bytes, extent| bytes.saturating_mul(*extent));
                Argument::Cleared { index: *index, bytes }
            }
            Operand::Tensor(index) => Argument::Tensor(*index),
            Operand::Constant(_, bytes) => Argument::Bytes(bytes.clone()),
            Operand::Absent(_) => Argument::Value(Passed::Bits(0)),
        };
        ports.into_iter().map(|(port, operand)| (&*port.name, argument(port, operand))).collect()
    }
}

/// The shape that NumPy broadcasts the two to.
fn broadcast(a: &[u64], b: &[u64]) -> Option<Vec<u64>> {
    let extent = |shape: &[u64], from_end| shape.iter().rev().nth(from_end).copied().unwrap_or(1);
    let extents =
        (0..a.len().max(b.len())).rev().map(|from_end| match (extent(a, from_end), extent(b, from_end)) {
            (1, other) | (other, 1) => Some(other),
            (a, b) => (a == b).then_some(a),
        });
    extents.collect()
}

fn no_such_types(definition: &Definition, combinations: usize) -> alloc::boxed::Box<Diagnostic> {
    let spell = |dtypes: Vec<DType>| dtypes.into_iter().map(DType::name).collect::<Vec<_>>().join(", ");
    let names = definition.ports.iter().map(|port| &*port.name).collect::<Vec<_>>().join(", ");
    let known: Vec<_> =
        (0..combinations).filter_map(|index| definition.dtypes(index, |_| None)).map(spell).collect();
    if known.is_empty() {
        let message = say!(
            "The operator definition gives ({names}) no combination of types that is supported.",
            "算子原型没有为 ({names}) 给出任何受支持的数据类型组合。"
        );
        return Diagnostic::new(Kind::Unsupported, Position::NOWHERE, message);
    }
    let known = known.join("), (");
    Diagnostic::request(say!(
        "The operator definition does not have these types together. For ({names}) it has ({known}).",
        "算子原型不支持这种数据类型组合。({names}) 支持的组合是 ({known})。"
    ))
}
