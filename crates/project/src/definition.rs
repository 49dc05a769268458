//! An operator's definition, which is read by running the constructor of its `OpDef`.

use alloc::{format, string::String, vec::Vec};

use ascend_device::DType;
use cxx_base::diagnostic::Result;
use cxx_vm::{Memory, Scalar, Trap, pointer::advance};

use crate::values::{parse_list, spell_list};

/// The most ports, attributes, types of a port and values of a list.
const MAX_ITEMS: usize = 256;

/// `ge::DataType`'s numbers and names.
const DTYPES: [(u64, &str, DType); 12] = [
    (0, "FLOAT", DType::Float),
    (1, "FLOAT16", DType::Half),
    (2, "INT8", DType::Int8),
    (3, "INT32", DType::Int32),
    (4, "UINT8", DType::UInt8),
    (6, "INT16", DType::Int16),
    (7, "UINT16", DType::UInt16),
    (8, "UINT32", DType::UInt32),
    (9, "INT64", DType::Int64),
    (10, "UINT64", DType::UInt64),
    (12, "BOOL", DType::Bool),
    (27, "BF16", DType::BFloat16),
];

pub fn dtype_numbered(number: u64) -> Option<DType> {
    DTYPES.iter().find(|row| row.0 == number).map(|row| row.2)
}

pub fn number_of(dtype: DType) -> u64 {
    DTYPES.iter().find(|row| row.2 == dtype).map_or(0, |row| row.0)
}

/// `DT_FLOAT`, `FORMAT_ND` and their kin, which a kernel's preprocessor knows.
pub fn dtype_macros() -> String {
    let formats = [(0, "NCHW"), (1, "NHWC"), (2, "ND"), (3, "NC1HWC0"), (29, "FRACTAL_NZ")];
    let formats = formats.iter().map(|(number, name)| format!("#define FORMAT_{name} {number}\n"));
    DTYPES.iter().map(|(number, name, _)| format!("#define DT_{name} {number}\n")).chain(formats).collect()
}

#[derive(Debug, Default)]
pub struct Definition {
    pub name: String,
    pub ports: Vec<Port>,
    pub attributes: Vec<Attribute>,
    /// Pointers to the tiling function and to `InferShape`.
    pub tiling: u64,
    pub inference: u64,
    pub chips: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Presence {
    #[default]
    Required,
    Optional,
    Dynamic,
}

#[derive(Debug, Default)]
pub struct Port {
    pub name: String,
    pub is_output: bool,
    pub presence: Presence,
    pub is_scalar: bool,
    /// `InitValue(0)`.
    pub is_cleared: bool,
    /// `DataTypeList`: any of its types goes with any combination of the others.
    pub is_independent: bool,
    /// The earlier ports whose type and whose shape it follows.
    pub dtype_of: Option<usize>,
    pub shape_of: Option<usize>,
    /// The ports' lists go together: a build takes the same index of each.
    pub dtypes: Vec<u64>,
}

#[derive(Clone, Debug)]
pub struct Attribute {
    pub name: String,
    /// `Char` for a string.
    pub scalar: Scalar,
    pub is_list: bool,
    pub values: Option<Vec<u64>>,
}

impl Definition {
    /// Takes a call of `__definition`, whose first argument is the library's `__Says`. Gives the index of what it adds.
    pub fn take(
        &mut self,
        memory: &Memory,
        [what, index, a, b]: [u64; 4],
    ) -> core::result::Result<u64, Trap> {
        let (ports, attributes) = (self.ports.len() as u64, self.attributes.len() as u64);
        match (what, self.ports.get_mut(index as usize), self.attributes.get_mut(index as usize)) {
            _ if (ports + attributes) as usize > MAX_ITEMS => return Err(Trap::OutOfMemory),
            (0, ..) => self.name = memory.text(a)?,
            // A name that comes again is the same port, or the same attribute.
            (1, ..) => {
                let (name, is_output) = (memory.text(a)?, b != 0);
                let known =
                    self.ports.iter().position(|port| port.name == name && port.is_output == is_output);
                self.ports.extend(known.is_none().then(|| Port { name, is_output, ..Port::default() }));
                return Ok(known.map_or(ports, |index| index as u64));
            }
            (2, Some(port), _) if port.dtypes.len() < MAX_ITEMS => port.dtypes.push(a),
            (3, Some(port), _) => {
                port.presence = match a {
                    1 => Presence::Optional,
                    3 => Presence::Dynamic,
                    _ => Presence::Required,
                }
            }
            (4, ..) => {
                let name = memory.text(a)?;
                if let Some(index) = self.attributes.iter().position(|attribute| attribute.name == name) {
                    return Ok(index as u64);
                }
                self.attributes.push(Attribute { name, scalar: Scalar::I64, is_list: false, values: None });
                return Ok(attributes);
            }
            (5, _, Some(attribute)) => {
                (attribute.scalar, attribute.is_list) = (Scalar::ALL[a as usize % Scalar::ALL.len()], b != 0)
            }
            (6, _, Some(Attribute { scalar, values, .. })) => {
                let value = |index: u64| {
                    memory
                        .load(advance(a, (index * scalar.size() as u64) as i64), *scalar)
                        .map(|value| value.bits)
                };
                *values =
                    Some((0..b.min(MAX_ITEMS as u64)).map(value).collect::<core::result::Result<_, _>>()?);
            }
            (7, ..) => self.tiling = a,
            (8, ..) => self.inference = a,
            (9, ..) if self.chips.len() < MAX_ITEMS => self.chips.push(memory.text(a)?),
            (10, Some(port), _) => port.is_scalar = true,
            (11, Some(port), _) => port.is_cleared = port.is_output,
            (12, Some(port), _) => port.is_independent = true,
            (13, Some(_), _) => self.follow(index as usize, &memory.text(a)?, b),
            _ => {}
        }
        Ok(0)
    }

    /// `what` is a `FollowType`: everything, the type, the format or the shape.
    fn follow(&mut self, index: usize, name: &str, what: u64) {
        let other = self.ports[..index].iter().position(|port| port.name == name);
        if matches!(what, 0 | 1) {
            self.ports[index].dtype_of = other.map(|other| self.ports[other].dtype_of.unwrap_or(other));
        }
        if matches!(what, 0 | 3) {
            self.ports[index].shape_of = other;
        }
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
    pub fn set(&mut self, text: &str) -> Result<()> {
        let key = format!("arg.{}", self.name);
        self.values = Some(match self.scalar {
            Scalar::Char => text.trim().trim_matches('"').bytes().map(u64::from).collect(),
            scalar if self.is_list => parse_list(&key, text, scalar)?,
            scalar => [crate::values::parse_scalar(&key, text, scalar)?].into(),
        });
        Ok(())
    }

    pub fn parameter(&self) -> ascend_runtime::Parameter {
        let values = self.values.iter().flatten().copied();
        let (type_name, value) = match self.scalar {
            Scalar::Char => (
                "string".into(),
                String::from_utf8_lossy(&values.map(|byte| byte as u8).collect::<Vec<_>>()).into(),
            ),
            scalar => (
                format!(
                    "{}{}",
                    ascend_runtime::DIALECT.type_name(scalar),
                    if self.is_list { "[]" } else { "" }
                ),
                spell_list(values, scalar),
            ),
        };
        ascend_runtime::Parameter { name: self.name.clone(), type_name, value }
    }

    /// Puts the value where the tiling function can read it. A list is a `ContinuousVector`: a pointer and a length.
    pub fn place(&self, memory: &mut Memory) -> core::result::Result<u64, Trap> {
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
