//! An operator's definition, which is read by running the constructor of its `OpDef`.

use alloc::{string::String, vec::Vec};

use ascend_device::{Chip, DType};
use cxx_base::diagnostic::{Diagnostic, Kind, Result, say};
use cxx_vm::pointer::advance;
use cxx_vm::{Memory, Scalar, Thread, Trap};

use super::platform::config_names;
use crate::binding::{RawPointer, enumeration};
use crate::dtypes::dtype_numbered;

/// The most ports, attributes, configurations and values of a list.
const MAX_ITEMS: usize = 256;
const MAX_CONFIG_PORTS: usize = 2048;
const MAX_COMBINATIONS: usize = 2048;

fn too_large(thread: &Thread) -> alloc::boxed::Box<Diagnostic> {
    let message = say!(
        "The operator's definition passes the simulator's limit of {MAX_ITEMS} inputs, outputs and attributes, or of {MAX_ITEMS} chip configurations with {MAX_CONFIG_PORTS} inputs and outputs in all.",
        "算子定义超出了仿真器的上限：输入、输出和属性合计 {MAX_ITEMS} 个；芯片配置 {MAX_ITEMS} 份，其中的输入和输出合计 {MAX_CONFIG_PORTS} 个。"
    );
    Diagnostic::new(Kind::OverBudget, thread.position(), message)
}

#[derive(Debug, Default)]
pub struct Definition {
    pub name: String,
    pub ports: Vec<Port>,
    pub attributes: Vec<Attribute>,
    /// Pointers to the tiling function and to `InferShape`.
    pub tiling: u64,
    pub inference: u64,
    /// What `AddConfig` has been given, in order.
    pub chips: Vec<ChipConfig>,
    /// Each `OpAICoreConfig`, as it is by now.
    configs: Vec<ChipConfig>,
    /// The ports of all the `configs`, each with the index of its own.
    config_ports: Vec<(i32, Port)>,
}

/// What one chip has of its own.
#[derive(Clone, Debug, Default)]
pub struct ChipConfig {
    /// Such as `ascend910b`.
    pub name: String,
    /// They take the place of the operator's ports of the same names.
    ports: Vec<Port>,
    /// `opFile.value`, without its extension, and `opInterface.value`.
    pub kernel_file: Option<String>,
    pub kernel_name: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Presence {
    #[default]
    Required,
    Optional,
    Dynamic,
}

#[derive(Clone, Debug, Default)]
pub struct Port {
    pub name: String,
    pub is_output: bool,
    pub presence: Presence,
    pub is_scalar: bool,
    pub is_scalar_list: bool,
    /// `InitValue(0)`, and `InitValue` with another value.
    pub is_cleared: bool,
    pub is_filled: bool,
    /// `OutputShapeDependOnCompute`: the kernel says how much of it it has written.
    pub is_shaped_by_kernel: bool,
    /// `DataTypeList`: any of its types goes with any combination of the others.
    pub is_independent: bool,
    /// The earlier ports whose type and whose shape it follows.
    pub dtype_of: Option<usize>,
    pub shape_of: Option<usize>,
    /// The ports' lists go together: a build takes the same index of each.
    pub dtypes: Vec<u64>,
    pub formats: Vec<u64>,
    /// `FormatList`: any of its formats goes with any combination.
    pub takes_any_format: bool,
}

#[derive(Clone, Debug)]
pub struct Attribute {
    pub name: String,
    /// `Char` for a string.
    pub scalar: Scalar,
    pub is_list: bool,
    pub values: Option<Vec<u64>>,
}

enumeration!(Presence as enum class __Presence {
    Required => Presence::Required,
    Optional => Presence::Optional,
    Dynamic => Presence::Dynamic,
});

/// A fact of a port that has no value.
#[derive(Clone, Copy)]
pub(crate) enum PortMark {
    Scalar,
    ScalarList,
    Cleared,
    Filled,
    ShapedByKernel,
    Independent,
    AnyFormat,
    /// A list follows, in place of any earlier one.
    NewTypes,
    NewFormats,
}

enumeration!(PortMark as enum class __PortMark {
    Scalar => PortMark::Scalar,
    ScalarList => PortMark::ScalarList,
    Cleared => PortMark::Cleared,
    Filled => PortMark::Filled,
    ShapedByKernel => PortMark::ShapedByKernel,
    AnyFormat => PortMark::AnyFormat,
    NewTypes => PortMark::NewTypes,
    NewFormats => PortMark::NewFormats,
    Independent => PortMark::Independent,
});

/// The rows. A port, an attribute and a configuration are an index. A configuration's ports count from `MAX_ITEMS`.
impl Definition {
    pub(crate) fn name_operator(&mut self, _: &mut Thread, name: String) {
        self.name = name;
    }

    /// A copy of `model`, or an empty one if that is negative.
    pub(crate) fn add_config(&mut self, thread: &mut Thread, model: i32) -> Result<i32> {
        if self.configs.len() >= MAX_ITEMS || self.config_ports.len() >= MAX_CONFIG_PORTS {
            return Err(too_large(thread));
        }
        let index = self.configs.len() as i32;
        let config = item(&mut self.configs, model).cloned().unwrap_or_default();
        self.configs.push(config);
        let ports = self.config_ports.iter().filter(|it| it.0 == model).map(|it| (index, it.1.clone()));
        self.config_ports.extend(ports.collect::<Vec<_>>());
        Ok(index)
    }

    pub(crate) fn extend_config(&mut self, _: &mut Thread, config: i32, key: String, value: String) {
        match (item(&mut self.configs, config), &*key) {
            (Some(config), "opFile.value") => config.kernel_file = Some(value),
            (Some(config), "opInterface.value") => config.kernel_name = Some(value),
            _ => {}
        }
    }

    /// The chip gets a copy, since definitions go on to change the configuration for the next one.
    pub(crate) fn add_chip(&mut self, _: &mut Thread, name: String, config: i32) {
        let ports = self.config_ports.iter().filter(|it| it.0 == config).map(|it| it.1.clone()).collect();
        let config = item(&mut self.configs, config).cloned().unwrap_or_default();
        self.chips.retain(|chip| chip.name != name);
        if self.chips.len() < MAX_ITEMS {
            self.chips.push(ChipConfig { name, ports, ..config });
        }
    }

    pub(crate) fn set_tiling_function(&mut self, _: &mut Thread, function: RawPointer) {
        self.tiling = function.0;
    }

    pub(crate) fn set_inference_function(&mut self, _: &mut Thread, function: RawPointer) {
        self.inference = function.0;
    }

    /// A name that comes again is the same port. `config` is negative for one of the operator's own.
    pub(crate) fn add_port(
        &mut self,
        thread: &mut Thread,
        config: i32,
        name: String,
        is_output: bool,
    ) -> Result<i32> {
        let new = Port { name, is_output, ..Port::default() };
        if config >= 0 {
            let known = self.config_ports.iter().position(|it| it.0 == config && it.1.is_namesake(&new));
            if known.is_none() {
                if self.config_ports.len() >= MAX_CONFIG_PORTS {
                    return Err(too_large(thread));
                }
                self.config_ports.push((config, new));
            }
            return Ok((MAX_ITEMS + known.unwrap_or(self.config_ports.len() - 1)) as i32);
        }
        let known = self.ports.iter().position(|port| port.is_namesake(&new));
        if known.is_none() {
            self.check_room(thread)?;
            self.ports.push(new);
        }
        Ok(known.unwrap_or(self.ports.len() - 1) as i32)
    }

    fn port(&mut self, index: i32) -> Option<&mut Port> {
        match index - MAX_ITEMS as i32 {
            ..0 => item(&mut self.ports, index),
            index => item(&mut self.config_ports, index).map(|it| &mut it.1),
        }
    }

    /// `dtype` is a `ge::DataType`, which need not be one that is modelled.
    pub(crate) fn add_port_type(&mut self, _: &mut Thread, port: i32, dtype: u64) {
        if let Some(port) = self.port(port).filter(|port| port.dtypes.len() < MAX_COMBINATIONS) {
            port.dtypes.push(dtype);
        }
    }

    pub(crate) fn add_port_format(&mut self, _: &mut Thread, port: i32, format: u64) {
        if let Some(port) = self.port(port).filter(|port| port.formats.len() < MAX_COMBINATIONS) {
            port.formats.push(format);
        }
    }

    pub(crate) fn set_port_presence(&mut self, _: &mut Thread, port: i32, presence: Presence) {
        if let Some(port) = self.port(port) {
            port.presence = presence;
        }
    }

    pub(crate) fn mark_port(&mut self, _: &mut Thread, port: i32, mark: PortMark) {
        let Some(port) = self.port(port) else { return };
        match mark {
            PortMark::Scalar => port.is_scalar = true,
            PortMark::Cleared => port.is_cleared = port.is_output,
            PortMark::Filled => port.is_filled = port.is_output,
            PortMark::ScalarList => port.is_scalar_list = true,
            PortMark::ShapedByKernel => port.is_shaped_by_kernel = port.is_output,
            PortMark::Independent => port.is_independent = true,
            PortMark::NewTypes => port.dtypes.clear(),
            PortMark::NewFormats => port.formats.clear(),
            PortMark::AnyFormat => port.takes_any_format = true,
        }
    }

    /// Makes a port follow the earlier one of that name.
    pub(crate) fn follow_port(
        &mut self,
        _: &mut Thread,
        port: i32,
        name: String,
        in_type: bool,
        in_shape: bool,
    ) {
        let Some(index) = usize::try_from(port).ok().filter(|index| *index < self.ports.len()) else {
            return;
        };
        let other = self.ports[..index].iter().position(|port| port.name == name);
        if in_type {
            self.ports[index].dtype_of = other.map(|other| self.ports[other].dtype_of.unwrap_or(other));
        }
        if in_shape {
            self.ports[index].shape_of = other;
        }
    }

    /// A name that comes again is the same attribute.
    pub(crate) fn add_attribute(&mut self, thread: &mut Thread, name: String) -> Result<i32> {
        let known = self.attributes.iter().position(|attribute| attribute.name == name);
        if known.is_none() {
            self.check_room(thread)?;
            self.attributes.push(Attribute { name, scalar: Scalar::I64, is_list: false, values: None });
        }
        Ok(known.unwrap_or(self.attributes.len() - 1) as i32)
    }

    pub(crate) fn set_attribute_type(
        &mut self,
        _: &mut Thread,
        attribute: i32,
        scalar: Option<Scalar>,
        is_list: bool,
    ) {
        if let Some((attribute, scalar)) = item(&mut self.attributes, attribute).zip(scalar) {
            attribute.scalar = scalar;
            attribute.is_list = is_list;
        }
    }

    /// `first` points to `count` values of the attribute's type.
    pub(crate) fn set_attribute_default(
        &mut self,
        thread: &mut Thread,
        attribute: i32,
        first: RawPointer,
        count: u64,
    ) -> Result<()> {
        if let Some(attribute) = item(&mut self.attributes, attribute) {
            attribute.values =
                Some(read_values(thread, first, count.min(MAX_ITEMS as u64), attribute.scalar)?);
        }
        Ok(())
    }

    fn check_room(&self, thread: &Thread) -> Result<()> {
        if self.ports.len() + self.attributes.len() >= MAX_ITEMS {
            return Err(too_large(thread));
        }
        Ok(())
    }
}

fn item<T>(items: &mut [T], index: i32) -> Option<&mut T> {
    items.get_mut(usize::try_from(index).ok()?)
}

/// The bits of each of an array's elements.
pub(super) fn read_values(
    thread: &Thread,
    first: RawPointer,
    count: u64,
    scalar: Scalar,
) -> Result<Vec<u64>> {
    let value = |index: u64| {
        let value = thread.memory.load(advance(first.0, (index * scalar.size() as u64) as i64), scalar);
        value.map(|value| value.bits).map_err(|trap| trap.diagnostic(thread.position()))
    };
    (0..count).map(value).collect()
}

impl Port {
    fn is_namesake(&self, other: &Self) -> bool {
        self.name == other.name && self.is_output == other.is_output
    }
}

impl Definition {
    /// Gives the ports the types and formats that `chip` has for them, and tells what else it has of its own.
    pub fn adopt_config(&mut self, chip: &Chip) -> ChipConfig {
        let named = |name: &&str| self.chips.iter().find(|config| config.name.eq_ignore_ascii_case(name));
        let config = config_names(chip).iter().find_map(named).cloned().unwrap_or_default();
        for own in config.ports.iter().filter(|own| !own.dtypes.is_empty()) {
            if let Some(port) = self.ports.iter_mut().find(|port| port.is_namesake(own)) {
                port.dtypes.clone_from(&own.dtypes);
                port.formats.clone_from(&own.formats);
                port.is_independent = own.is_independent;
                port.takes_any_format = own.takes_any_format;
                port.is_cleared |= own.is_cleared;
                port.dtype_of = None;
            } else {
                self.ports.push(own.clone());
            }
        }
        config
    }

    /// The formats that a port may have in combination `index`.
    pub fn formats<'a>(&'a self, port: &'a Port, index: usize) -> &'a [u64] {
        let port = port.dtype_of.filter(|_| port.formats.is_empty()).map_or(port, |other| &self.ports[other]);
        port.formats.get(index..=index).filter(|_| !port.takes_any_format).unwrap_or(&port.formats)
    }

    /// Those of a port's types that are modelled.
    pub fn known_dtypes(&self, port: &Port) -> Vec<DType> {
        let port = port.dtype_of.map_or(port, |other| &self.ports[other]);
        port.dtypes.iter().filter_map(|number| dtype_numbered(*number)).collect()
    }

    /// Each port's type in combination `index`, if all are modelled and are what is `wanted`.
    pub fn dtypes(&self, index: usize, wanted: impl Fn(&Port) -> Option<DType>) -> Option<Vec<DType>> {
        let mut dtypes: Vec<DType> = Vec::new();
        for port in &self.ports {
            let dtype = match port.dtype_of {
                Some(other) => dtypes[other],
                None if port.is_independent || port.dtypes.len() == 1 => {
                    // Left open, it takes the first port's type if it can.
                    let known = self.known_dtypes(port);
                    let choices = [wanted(port), dtypes.first().copied(), known.first().copied()];
                    choices.into_iter().flatten().find(|dtype| known.contains(dtype))?
                }
                None => dtype_numbered(*port.dtypes.get(index)?)?,
            };
            dtypes.push(Some(dtype).filter(|dtype| wanted(port).is_none_or(|wanted| wanted == *dtype))?);
        }
        Some(dtypes)
    }
}

impl Attribute {
    /// Puts the value where the tiling function can read it. A list is a `ContinuousVector`: a pointer and a length.
    pub(super) fn place(&self, memory: &mut Memory) -> core::result::Result<u64, Trap> {
        let values = self.values.as_deref().unwrap_or_default();
        let bytes: Vec<u8> =
            values.iter().flat_map(|bits| bits.to_le_bytes().into_iter().take(self.scalar.size())).collect();
        let data = memory.allocate_static(bytes.len() as u64 + u64::from(self.scalar == Scalar::Char))?;
        memory.write(data, &bytes)?;
        if !self.is_list {
            return Ok(data);
        }
        let list = memory.allocate_static(16)?;
        memory.write(list, &[data.to_le_bytes(), (values.len() as u64).to_le_bytes()].concat()).map(|()| list)
    }
}
