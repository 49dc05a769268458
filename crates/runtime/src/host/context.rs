//! What an operator's tiling function and its `InferShape` are told of a run, and what they answer.

use alloc::{format, string::String, vec::Vec};

use ascend_device::DType;
use cxx_base::diagnostic::{Diagnostic, Kind, Result, say};
use cxx_vm::layout::LayoutId;
use cxx_vm::{Scalar, Thread};

use super::definition::{Attribute, read_values};
use crate::binding::{RawPointer, record};
use crate::dtypes::number_of;

/// The most extents of an inferred shape, values of a template's key, and such keys that are remembered.
const MAX_WORDS: u64 = 64;

#[derive(Default)]
pub struct OperatorContext {
    /// In the order of the definition.
    pub ports: Vec<PortFacts>,
    pub attributes: Vec<Attribute>,
    /// What `InferShape` has given each output. One that is of no use is empty.
    pub inferred_shapes: Vec<Vec<u64>>,
    pub tiling: Tiling,
    /// The input whose values the function has asked for in vain.
    pub wanted_values: Option<String>,
}

pub struct PortFacts {
    pub name: String,
    pub is_output: bool,
    /// `None` for an optional input that is left out.
    pub tensor: Option<GivenTensor>,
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
    /// What each key that `GET_TPL_TILING_KEY` has made stands for.
    pub template_keys: Vec<(u64, Vec<u64>)>,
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

/// The rows. Host code counts inputs and outputs apart, and asks about a tensor only if it [is given](Self::is_given).
impl OperatorContext {
    fn port(&self, is_output: bool, index: u64) -> Option<&PortFacts> {
        self.ports.iter().filter(|port| port.is_output == is_output).nth(usize::try_from(index).ok()?)
    }

    fn tensor(&self, is_output: bool, index: u64) -> Option<&GivenTensor> {
        self.port(is_output, index)?.tensor.as_ref()
    }

    pub(crate) fn port_count(&mut self, _: &mut Thread, is_output: bool) -> u64 {
        self.ports.iter().filter(|port| port.is_output == is_output).count() as u64
    }

    pub(crate) fn is_given(&mut self, _: &mut Thread, is_output: bool, index: u64) -> bool {
        self.tensor(is_output, index).is_some()
    }

    /// A `ge::DataType`.
    pub(crate) fn tensor_type(&mut self, _: &mut Thread, is_output: bool, index: u64) -> u64 {
        self.tensor(is_output, index).map_or(0, |tensor| number_of(tensor.dtype))
    }

    pub(crate) fn tensor_rank(&mut self, _: &mut Thread, is_output: bool, index: u64) -> u64 {
        self.tensor(is_output, index).map_or(0, |tensor| tensor.shape.len() as u64)
    }

    pub(crate) fn tensor_extent(&mut self, _: &mut Thread, is_output: bool, index: u64, axis: u32) -> u64 {
        self.tensor(is_output, index).and_then(|tensor| tensor.shape.get(axis as usize).copied()).unwrap_or(0)
    }

    pub(crate) fn tensor_values(
        &mut self,
        thread: &mut Thread,
        is_output: bool,
        index: u64,
    ) -> Result<RawPointer> {
        let at = thread.position();
        let Some(port) = self.port(is_output, index) else { return Ok(RawPointer::default()) };
        let Some(bytes) = port.tensor.as_ref().and_then(|tensor| tensor.values.as_ref()) else {
            let name = port.name.clone();
            let message = say!(
                "The tiling function reads the values of {name}. Give them as arg.{name}, in place of a tensor.",
                "Tiling 函数会读取 {name} 的值。请用 arg.{name} 给出这些值，而不是作为 Tensor 给出。"
            );
            let key = format!("arg.{name}");
            self.wanted_values = Some(name);
            return Err(Diagnostic::new(Kind::Request, at, message).about(&key));
        };
        let memory = &mut thread.memory;
        let copy =
            memory.allocate_static(bytes.len() as u64).and_then(|to| memory.write(to, bytes).map(|()| to));
        copy.map(RawPointer).map_err(|trap| trap.diagnostic(at))
    }

    pub(crate) fn attribute_count(&mut self, _: &mut Thread) -> u64 {
        self.attributes.len() as u64
    }

    /// Null past the last.
    pub(crate) fn attribute_value(&mut self, thread: &mut Thread, index: u64) -> Result<RawPointer> {
        let attribute = usize::try_from(index).ok().and_then(|index| self.attributes.get(index));
        let placed = attribute.map_or(Ok(0), |attribute| attribute.place(&mut thread.memory));
        placed.map(RawPointer).map_err(|trap| trap.diagnostic(thread.position()))
    }

    pub(crate) fn add_inferred_shape(&mut self, thread: &mut Thread, extents: RawPointer, rank: u64) {
        let is_usable = |shape: &Vec<u64>| shape.iter().all(|extent| (1..1 << 32).contains(extent));
        let shape = read_values(thread, extents, rank.min(MAX_WORDS), Scalar::U64);
        self.inferred_shapes.push(shape.ok().filter(is_usable).unwrap_or_default());
    }

    /// Packs the values into a key. The real packing follows the declared widths, which nothing here depends on.
    pub(crate) fn template_key(&mut self, thread: &mut Thread, first: RawPointer, count: u64) -> Result<u64> {
        let values = read_values(thread, first, count.min(MAX_WORDS), Scalar::U64)?;
        let key = values.iter().rfold(0_u64, |key, value| key.wrapping_mul(257).wrapping_add(*value));
        let known = &mut self.tiling.template_keys;
        known.retain(|known| known.0 != key);
        known.truncate(MAX_WORDS as usize);
        known.insert(0, (key, values));
        Ok(key)
    }

    pub(crate) fn tiling_result(&mut self, thread: &mut Thread, result: TilingResult) -> Result<()> {
        let bytes = thread.memory.read(result.data.0, result.data_bytes);
        self.tiling = Tiling {
            status: result.status,
            num_blocks: result.num_blocks,
            key: result.key,
            workspace_bytes: result.workspace_bytes,
            bytes: bytes.map_err(|trap| trap.diagnostic(thread.position()))?.into(),
            saved: Some(LayoutId(result.saved_type)),
            template_keys: core::mem::take(&mut self.tiling.template_keys),
        };
        Ok(())
    }
}
