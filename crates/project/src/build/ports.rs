//! An operator's inputs and outputs, as this run has them: their types, their shapes, and what the kernel is passed.

use alloc::{format, string::String, vec, vec::Vec};

use ascend_device::DType;
use ascend_runtime::headers::framework::type_and_format_macros;
use ascend_runtime::host::{Definition, GivenTensor, OperatorContext, Port, PortFacts, Presence};
use ascend_runtime::{Direction, Parameter, Passed, Tensor, number_of, scalar_of};
use cxx_base::Position;
use cxx_base::diagnostic::{Diagnostic, Kind, Result, say};

use super::{Project, formats};
use crate::interface::TensorRequest;
use crate::kernel_program::Argument;
use crate::values::{find, parse_list, spell_list, typed_values};

/// What a port stands for.
pub struct Operand {
    held: Held,
    dtype: DType,
    /// A `ge::Format`.
    format: u64,
}

enum Held {
    /// Indices into the interface's tensors. Only a list has other than one.
    Tensors(Vec<usize>),
    /// The values that `arg.NAME` gives an input.
    Constant(Vec<u8>),
    /// An optional port that `arg.NAME=none` leaves out.
    Absent,
}

const MAX_LIST_LENGTH: usize = 256;

/// The kernel tells an output's shape in nine words: its rank, and its extents.
const SHAPE_BYTES: usize = 72;

impl Project<'_> {
    fn requested(&self, name: &str) -> Option<&TensorRequest> {
        self.request.tensors.iter().find(|tensor| tensor.name == name)
    }

    /// The request's tensors for a port, each with its place there. Those of a list `x` are `x_0`, `x_1` and so on,
    /// or it is the one tensor `x`.
    fn requested_for(&self, port: &Port) -> Vec<(usize, &TensorRequest)> {
        let place = |name: &str| {
            let digits = name.strip_prefix(&*port.name)?.strip_prefix('_')?;
            digits.parse().ok().filter(|place| *place < MAX_LIST_LENGTH && port.presence == Presence::Dynamic)
        };
        let mut members: Vec<_> =
            self.request.tensors.iter().filter_map(|tensor| Some((place(&tensor.name)?, tensor))).collect();
        members.sort_by_key(|member| member.0);
        self.requested(&port.name).map_or(members, |tensor| [(0, tensor)].into())
    }

    fn wanted_dtype(&self, port: &Port) -> Option<DType> {
        let of_values = || typed_values(find(&self.request.arguments, &port.name)?).0;
        self.requested_for(port).first().map(|(_, tensor)| tensor.dtype).or_else(of_values)
    }

    /// The port's format in a combination, and how badly it suits the request.
    fn format_in(&self, definition: &Definition, port: &Port, combination: usize) -> (u32, u64) {
        let rank = self.requested_for(port).first().map(|(_, tensor)| tensor.shape.len());
        let rank = rank.or(self.guess.shape.map(<[u64]>::len));
        let wanted = find(&self.request.formats, &port.name);
        let formats = definition.formats(port, combination).iter().copied();
        let rated = formats.map(|format| (formats::misfit(format, wanted, rank), format));
        rated.min_by_key(|it| it.0).unwrap_or((formats::misfit(formats::ND, wanted, rank), formats::ND))
    }

    /// Of the definition's combinations that have the types of the request, takes the first whose formats suit it best.
    pub(super) fn choose_operands(&mut self, definition: &Definition) -> Result<()> {
        let wanted = |port: &Port| self.wanted_dtype(port);
        let combinations = definition.ports.iter().map(|port| port.dtypes.len()).max().unwrap_or(1);
        let misfit = |index: &usize| -> u32 {
            definition.ports.iter().map(|port| self.format_in(definition, port, *index).0).sum()
        };
        let chosen =
            (0..combinations).filter(|index| definition.dtypes(*index, wanted).is_some()).min_by_key(misfit);
        let dtypes = chosen.map_or(definition.dtypes(0, |_| None), |index| definition.dtypes(index, wanted));
        let mut result = Ok(());
        for (index, port) in definition.ports.iter().enumerate() {
            let given = self.wanted_dtype(port);
            let dtype = given.or(dtypes.as_ref().map(|dtypes| dtypes[index])).unwrap_or(DType::Float);
            let format = self.format_in(definition, port, chosen.unwrap_or(0)).1;
            let mut operand = Operand { held: Held::Absent, dtype, format };
            let is_attribute = definition.attributes.iter().any(|attribute| attribute.name == port.name);
            let is_omitted = self.guess.omits_optional
                && !port.is_output
                && port.presence == Presence::Optional
                && self.requested(&port.name).is_none();
            let held = match find(&self.request.arguments, &port.name).or(is_omitted.then_some("none")) {
                Some(text) if !is_attribute && (!port.is_output || is_left_out(port, text)) => {
                    self.constant(definition, port, &operand, text)
                }
                _ => Ok(Held::Tensors(self.add_tensors(definition, port, &operand))),
            };
            match held {
                Ok(held) => operand.held = held,
                Err(error) => result = Err(error),
            }
            self.operands.push(operand);
        }
        self.has_refused_types = chosen.is_none();
        chosen.ok_or_else(|| no_such_types(definition, combinations))?;
        result.and_then(|()| self.check_operands(definition))
    }

    fn check_operands(&self, definition: &Definition) -> Result<()> {
        for (name, wanted) in &self.request.formats {
            let ports = || definition.ports.iter().zip(&self.operands);
            let Some((port, operand)) = ports().find(|(port, _)| port.name == *name) else {
                let known = ports().map(|(port, _)| &*port.name).collect::<Vec<_>>().join(", ");
                let message = say!(
                    "The source has no format.{name}. It has: {known}.",
                    "源码中没有 format.{name}，现有的是：{known}。"
                );
                return Err(Diagnostic::request(message).about_unknown("format", name));
            };
            formats::check(port, operand.format, wanted)?;
        }
        for (port, operand) in definition.ports.iter().zip(&self.operands) {
            let name = &port.name;
            if port.is_filled {
                let message = say!(
                    "InitValue gives {name} another value than 0, which is not supported.",
                    "InitValue 为 {name} 指定了非 0 的初值，暂不支持。"
                );
                return Err(Diagnostic::new(Kind::Unsupported, Position::NOWHERE, message));
            }
            if let Some((_, odd)) = self.requested_for(port).iter().find(|(_, it)| it.dtype != operand.dtype)
            {
                let message = say!(
                    "The tensors of the list {name} have to be of one type.",
                    "列表 {name} 中各 Tensor 的数据类型必须相同。"
                );
                return Err(Diagnostic::request(message).about(&format!("tensor.{}", odd.name)));
            }
        }
        Ok(())
    }

    /// The shapes of a port's tensors. What the request leaves open follows the first tensor or list that it gives.
    fn shapes_for(&self, definition: &Definition, port: &Port, format: u64) -> Vec<Vec<u64>> {
        let given = |port: &Port| {
            let members = self.requested_for(port);
            let shape =
                |place| members.iter().rfind(|it| it.0 <= place).unwrap_or(&members[0]).1.shape.clone();
            members.last().map(|last| (0..=last.0).map(shape).collect::<Vec<_>>())
        };
        let lists = || definition.ports.iter().filter(|port| port.presence == Presence::Dynamic);
        let list = lists().find_map(given);
        let first = || definition.ports.iter().find_map(given).map(|shapes| shapes[0].clone());
        let guessed = self.guess.shape.map(Vec::from);
        match given(port) {
            Some(shapes) => shapes,
            None if port.is_scalar || port.name == "scalar" => [[1].into()].into(),
            None if port.is_scalar_list || port.name == "scalars" => {
                [[list.map_or(1, |list| list.len() as u64)].into()].into()
            }
            None => list.filter(|_| port.presence == Presence::Dynamic).unwrap_or_else(|| {
                [first().or(guessed).unwrap_or_else(|| formats::default_shape(format))].into()
            }),
        }
    }

    /// Gives the indices of the port's tensors. An output with an input's name is that input.
    fn add_tensors(&mut self, definition: &Definition, port: &Port, operand: &Operand) -> Vec<usize> {
        let shapes = self.shapes_for(definition, port, operand.format);
        let is_numbered =
            shapes.len() > 1 || self.requested_for(port).iter().any(|it| it.1.name != port.name);
        let mut dtypes = definition.known_dtypes(port);
        dtypes.sort();
        dtypes.dedup();
        let direction = match port.is_output {
            true if port.is_cleared || port.is_shaped_by_kernel => Direction::InPlace,
            true => Direction::Output,
            false => Direction::Input,
        };
        let tensors = &mut self.interface.tensors;
        let add = |(place, shape)| {
            let name = if is_numbered { format!("{}_{place}", port.name) } else { port.name.clone() };
            if let Some(index) = tensors.iter().position(|tensor| tensor.name == name) {
                tensors[index].direction = Direction::InPlace;
                return index;
            }
            tensors.push(Tensor { name, dtype: operand.dtype, shape, direction, dtypes: dtypes.clone() });
            tensors.len() - 1
        };
        shapes.into_iter().enumerate().map(add).collect()
    }

    fn constant(
        &mut self,
        definition: &Definition,
        port: &Port,
        operand: &Operand,
        text: &str,
    ) -> Result<Held> {
        let dtype = operand.dtype;
        let name = &port.name;
        let key = format!("arg.{name}");
        let is_left_out = text.trim().eq_ignore_ascii_case("none");
        let scalar = scalar_of(dtype);
        let values =
            if is_left_out { Ok(Vec::new()) } else { parse_list(&key, typed_values(text).1, scalar) };
        let value = match &values {
            Ok(values) if !is_left_out && typed_values(text).0.is_none() => {
                spell_list(values.iter().copied(), scalar)
            }
            _ => text.into(),
        };
        let type_name = format!("{}[]", dtype.cpp_name());
        // An output may have an input's name.
        if self.interface.arguments.iter().all(|known| known.name != *name) {
            self.interface.arguments.push(Parameter { name: name.clone(), type_name, value });
        }
        if self.requested(name).is_some() {
            self.add_tensors(definition, port, operand);
            return Err(Diagnostic::request(say!(
                "{name} is given both as a tensor and as arg.{name}. Keep one.",
                "{name} 既作为 Tensor 给出，又作为 arg.{name} 给出，请只保留一个。"
            ))
            .about(&key));
        }
        match (is_left_out, port.presence) {
            (false, Presence::Dynamic) => Err(Diagnostic::request(say!(
                "{name} is a list of tensors. Give them as tensor.{name}_0, tensor.{name}_1 and so on.",
                "{name} 是 Tensor 列表，请用 tensor.{name}_0、tensor.{name}_1 等给出。"
            ))
            .about(&key)),
            (true, Presence::Optional | Presence::Dynamic) => Ok(Held::Absent),
            (true, _) => Err(Diagnostic::request(say!(
                "{name} cannot be left out: its ParamType is not OPTIONAL.",
                "不能省略 {name}：它的 ParamType 不是 OPTIONAL。"
            ))
            .about(&key)),
            (false, _) => {
                let bytes = |bits: u64| bits.to_le_bytes().into_iter().take(scalar.size());
                Ok(Held::Constant(values?.into_iter().flat_map(bytes).collect()))
            }
        }
    }

    /// Shapes the outputs that the request does not. `inferred` has `InferShape`'s answer for each one's tensors, if any.
    pub(super) fn shape_outputs(&mut self, definition: &Definition, inferred: &[Vec<u64>]) {
        let ports = || definition.ports.iter().zip(&self.operands);
        let inputs = ports().filter(|(port, _)| !port.is_output);
        let inputs: Vec<_> = inputs.flat_map(|(_, operand)| self.shapes_of(operand)).collect();
        // Most functions only copy the first input's shape, even for an operator that broadcasts.
        let broadcast = inputs.iter().try_fold(Vec::new(), |shape, input| broadcast(&shape, input));
        let mut inferred = inferred.iter();
        let mut shapes = Vec::new();
        let mut guessed = Vec::new();
        for (port, operand) in ports().filter(|(port, _)| port.is_output) {
            let Held::Tensors(indices) = &operand.held else { continue };
            let is_input = definition.ports.iter().any(|it| !it.is_output && it.name == port.name);
            for index in indices {
                let inferred = inferred.next().filter(|shape| !shape.is_empty());
                if is_input || self.requested(&self.interface.tensors[*index].name).is_some() {
                    continue;
                }
                let followed =
                    port.shape_of.and_then(|other| self.shapes_of(self.operands.get(other)?).pop());
                if inferred.is_none() && followed.is_none() {
                    guessed.push(self.interface.tensors[*index].name.clone());
                }
                let own = inferred.filter(|shape| Some(*shape) != inputs.first()).cloned().or(followed);
                let shape = match port.presence {
                    Presence::Dynamic => inferred.cloned(),
                    _ if self.is_part_of_library && inferred.is_some() => inferred.cloned(),
                    _ => own.or(broadcast.clone().filter(|shape| !shape.is_empty())).or(inferred.cloned()),
                };
                shapes.extend(shape.map(|shape| (*index, shape)));
            }
        }
        self.interface.guessed_outputs = guessed;
        for (index, shape) in shapes {
            self.interface.tensors[index].shape = shape;
        }
    }

    pub(super) fn leaves_an_output_open(&self, definition: &Definition) -> bool {
        definition.ports.iter().any(|port| port.is_output && self.requested(&port.name).is_none())
    }

    fn shapes_of(&self, operand: &Operand) -> Vec<Vec<u64>> {
        match &operand.held {
            Held::Tensors(indices) => {
                indices.iter().map(|it| self.interface.tensors[*it].shape.clone()).collect()
            }
            Held::Constant(bytes) => [[bytes.len() as u64 / operand.dtype.size()].into()].into(),
            Held::Absent => Vec::new(),
        }
    }

    /// What host code is told of the operator's tensors and attributes.
    pub(super) fn context(&self, definition: &Definition) -> OperatorContext {
        let facts = |(port, operand): (&Port, &Operand)| {
            let of_file = self.request.values.iter().find(|(name, _)| *name == port.name).map(|it| &it.1);
            let values = if let Held::Constant(bytes) = &operand.held { Some(bytes) } else { of_file };
            let tensor = |shape| GivenTensor { dtype: operand.dtype, shape, values: values.cloned() };
            PortFacts {
                name: port.name.clone(),
                is_output: port.is_output,
                format: operand.format,
                tensors: self.shapes_of(operand).into_iter().map(tensor).collect(),
            }
        };
        OperatorContext {
            name: definition.name.clone(),
            has_own_caller: self.has_definition_file,
            ports: definition.ports.iter().zip(&self.operands).map(facts).collect(),
            attributes: definition.attributes.clone(),
            ..OperatorContext::default()
        }
    }

    /// What the build defines for the kernel. An output with an input's name has `_REF` after it.
    pub(super) fn port_macros(&self, definition: &Definition) -> String {
        let mut text = type_and_format_macros();
        for (index, (port, operand)) in definition.ports.iter().zip(&self.operands).enumerate() {
            let mut name: String =
                port.name.to_uppercase().chars().filter(|c| c.is_alphanumeric() || *c == '_').collect();
            if definition.ports[..index].iter().any(|earlier| earlier.name == port.name) {
                name += "_REF";
            }
            let ty = operand.dtype.cpp_name();
            let number = number_of(operand.dtype);
            text += &format!("#define DTYPE_{name} {ty}\n#define ORIG_DTYPE_{name} {number}\n");
            text += &format!("#define FORMAT_{name} {}\n", operand.format);
        }
        text
    }

    /// The inputs and then the outputs, each with its name. Room for the shapes that the kernel tells follows them.
    pub(super) fn port_arguments<'a>(&self, definition: &'a Definition) -> Vec<(&'a str, Argument)> {
        let mut ports: Vec<_> = definition.ports.iter().zip(&self.operands).collect();
        ports.sort_by_key(|(port, _)| port.is_output);
        let argument = |port: &Port, operand: &Operand| match &operand.held {
            Held::Tensors(indices) if port.presence == Presence::Dynamic => self.list(indices),
            Held::Tensors(indices) if port.is_cleared => {
                let Tensor { dtype, shape, .. } = &self.interface.tensors[indices[0]];
                let bytes = shape.iter().fold(dtype.size(), |bytes, extent| bytes.saturating_mul(*extent));
                Argument::Cleared { index: indices[0], bytes }
            }
            Held::Tensors(indices) => Argument::Tensor(indices[0]),
            Held::Constant(bytes) => Argument::Bytes(bytes.clone()),
            Held::Absent => Argument::Value(Passed::Bits(0)),
        };
        let told = definition.ports.iter().filter(|port| port.is_shaped_by_kernel).count();
        let shapes = (told > 0).then(|| ("shape_out", Argument::Bytes(vec![0; told * SHAPE_BYTES])));
        ports
            .into_iter()
            .map(|(port, operand)| (&*port.name, argument(port, operand)))
            .chain(shapes)
            .collect()
    }

    /// A list begins with the offset of its pointers. Each tensor's rank and place follow in 32 bits each, and then its
    /// extents (Huawei's `ListTensorDesc`).
    fn list(&self, indices: &[usize]) -> Argument {
        let mut words = vec![0];
        for (place, index) in (0_u64..).zip(indices) {
            let shape = &self.interface.tensors[*index].shape;
            words.push(place << 32 | shape.len() as u64);
            words.extend(shape);
        }
        words[0] = 8 * words.len() as u64;
        Argument::List {
            head: words.into_iter().flat_map(u64::to_le_bytes).collect(),
            tensors: indices
                .iter()
                .map(|it| (*it, self.interface.tensors[*it].name.as_str().into()))
                .collect(),
        }
    }
}

fn is_left_out(port: &Port, text: &str) -> bool {
    port.presence == Presence::Optional && text.trim().eq_ignore_ascii_case("none")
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
