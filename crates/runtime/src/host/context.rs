//! What an operator's tiling function and its `InferShape` are told of a run, and what they answer.

use alloc::{format, string::String, vec::Vec};

use ascend_device::DType;
use cxx_base::diagnostic::{Diagnostic, Kind, Result, say};
use cxx_vm::layout::LayoutId;
use cxx_vm::{Scalar, Thread};

use super::definition::{Attribute, read_values};
use super::services::{place_bytes, place_text};
use crate::binding::{RawPointer, record};
use crate::dtypes::number_of;
use crate::wraps::TilingWraps;

/// `gert::Shape::kMaxDimNum`.
const MAX_RANK: usize = 25;

#[derive(Default)]
pub struct OperatorContext {
    /// The operator's type, such as `AddCustom`.
    pub name: String,
    /// It is called by code of its own, as those of Huawei's repositories are, which may pass a `Float` as a `double`.
    pub has_own_caller: bool,
    /// In the order of the definition.
    pub ports: Vec<PortFacts>,
    pub attributes: Vec<Attribute>,
    /// What `InferShape` has given each output's tensor. One that is of no use is empty.
    pub inferred_shapes: Vec<Vec<u64>>,
    pub tiling: Tiling,
    /// The input whose values the function has asked for in vain.
    pub wanted_values: Option<String>,
}

pub struct PortFacts {
    pub name: String,
    pub is_output: bool,
    /// A `ge::Format`.
    pub format: u64,
    /// None for an optional input that is left out, and any number for a list.
    pub tensors: Vec<GivenTensor>,
}

pub struct GivenTensor {
    pub dtype: DType,
    pub shape: Vec<u64>,
    /// Its bytes, if the host may read them.
    pub values: Option<Vec<u8>>,
}

/// What the tiling function leaves in its context.
#[derive(Default)]
pub struct Tiling {
    /// A `ge::graphStatus`, which is 0 for success.
    pub status: u32,
    pub num_blocks: u32,
    pub key: u64,
    pub workspace_bytes: u64,
    pub bytes: Vec<u8>,
    /// The type of what was last saved in the bytes. It is no struct if nothing was.
    pub saved: Option<LayoutId>,
    pub wraps: TilingWraps,
}

record! {
    /// A [`Tiling`], as it lies in the interpreter's memory.
    pub(crate) struct TilingResult as __TilingResult {
        status: u32,
        num_blocks: u32,
        key: u64,
        workspace_bytes: u64,
        data: RawPointer,
        data_bytes: u64,
        /// From `__type_number`.
        saved_type: u32,
    }
}

/// The rows. Host code counts inputs and outputs apart.
impl OperatorContext {
    fn port(&self, is_output: bool, index: u64) -> Option<&PortFacts> {
        self.ports.iter().filter(|port| port.is_output == is_output).nth(usize::try_from(index).ok()?)
    }

    pub(crate) fn operator_name(&mut self, thread: &mut Thread) -> Result<RawPointer> {
        place_text(thread, &self.name)
    }

    pub(crate) fn port_count(&mut self, _: &mut Thread, is_output: bool) -> u64 {
        self.ports.iter().filter(|port| port.is_output == is_output).count() as u64
    }

    /// How many tensors the port has.
    pub(crate) fn port_length(&mut self, _: &mut Thread, is_output: bool, index: u64) -> u64 {
        self.port(is_output, index).map_or(0, |port| port.tensors.len() as u64)
    }

    /// Writes a tensor's `ge::DataType`, its format, its rank and its extents, in 64 bits each.
    pub(crate) fn tensor_facts(
        &mut self,
        thread: &mut Thread,
        is_output: bool,
        index: u64,
        member: u32,
        to: RawPointer,
    ) -> Result<()> {
        let Some(port) = self.port(is_output, index) else { return Ok(()) };
        let Some(tensor) = port.tensors.get(member as usize) else { return Ok(()) };
        let shape = &tensor.shape[..tensor.shape.len().min(MAX_RANK)];
        let head = [number_of(tensor.dtype), port.format, shape.len() as u64];
        let bytes: Vec<u8> = head.iter().chain(shape).flat_map(|word| word.to_le_bytes()).collect();
        thread.memory.write(to.0, &bytes).map_err(|trap| trap.diagnostic(thread.position()))
    }

    pub(crate) fn tensor_values(
        &mut self,
        thread: &mut Thread,
        is_output: bool,
        index: u64,
    ) -> Result<RawPointer> {
        let at = thread.position();
        let Some(port) = self.port(is_output, index) else { return Ok(RawPointer::default()) };
        let Some(bytes) = port.tensors.first().and_then(|tensor| tensor.values.as_ref()) else {
            let name = port.name.clone();
            let message = say!(
                "The tiling function reads the values of {name}. Give them as arg.{name}, in place of a tensor, or in a file.",
                "Tiling 函数会读取 {name} 的值。请用 arg.{name} 代替 Tensor 给出这些值，或通过文件给出。"
            );
            let key = format!("arg.{name}");
            self.wanted_values = Some(name);
            return Err(Diagnostic::new(Kind::Request, at, message).about(&key));
        };
        place_bytes(thread, bytes)
    }

    pub(crate) fn attribute_count(&mut self, _: &mut Thread) -> u64 {
        self.attributes.len() as u64
    }

    /// Null past the last.
    pub(crate) fn attribute_value(
        &mut self,
        thread: &mut Thread,
        index: u64,
        as_double: bool,
    ) -> Result<RawPointer> {
        let attribute = usize::try_from(index).ok().and_then(|index| self.attributes.get(index));
        let float = attribute.filter(|it| as_double && self.has_own_caller && it.scalar == Scalar::F32);
        if let Some([bits]) = float.and_then(|it| it.values.as_deref()) {
            return place_bytes(thread, &f64::from(f32::from_bits(*bits as u32)).to_le_bytes());
        }
        let placed = attribute.map_or(Ok(0), |attribute| attribute.place(&mut thread.memory));
        placed.map(RawPointer).map_err(|trap| trap.diagnostic(thread.position()))
    }

    pub(crate) fn add_inferred_shape(&mut self, thread: &mut Thread, extents: RawPointer, rank: u64) {
        // A repository's operator makes an output empty on purpose. Elsewhere, a 0 is an extent that nobody has set.
        let least = u64::from(!self.has_own_caller);
        let is_usable = |shape: &Vec<u64>| shape.iter().all(|extent| (least..1 << 32).contains(extent));
        let shape = read_values(thread, extents, rank.min(MAX_RANK as u64), Scalar::U64);
        self.inferred_shapes.push(shape.ok().filter(is_usable).unwrap_or_default());
    }

    pub(crate) fn tiling_result(&mut self, thread: &mut Thread, result: TilingResult) -> Result<()> {
        let bytes = thread.memory.read(result.data.0, result.data_bytes);
        let bytes = bytes.map_err(|trap| trap.diagnostic(thread.position()))?;
        self.tiling = Tiling {
            status: result.status,
            num_blocks: result.num_blocks,
            key: result.key,
            workspace_bytes: result.workspace_bytes,
            bytes: bytes.into(),
            wraps: TilingWraps::of(thread, result.data.0, bytes),
            saved: Some(LayoutId(result.saved_type)),
        };
        Ok(())
    }
}
