//! The rows behind the copies of slices and of many dimensions, and behind the loops around a copy.

use alloc::{string::String, vec::Vec};

use ascend_device::Memory;
use ascend_device::isa::Address;
use ascend_device::isa::fractal::{CopyDimensions, Dimension, ElementType, Filler};
use cxx_base::Scalar;
use cxx_base::diagnostic::Result;

use crate::binding::{Call, Declarations, Word, record};
use crate::instance::{CopyLoop, Instance};

/// An array of as many as a copy can have, of which those that it does not have are of size 1.
pub(super) struct Dimensions(Vec<Dimension>);

impl Word for Dimensions {
    const SCALAR: Scalar = Scalar::U64;

    fn cxx_type(declarations: &mut Declarations) -> String {
        let name = declarations.define("__Dimensions", |_| {
            let most = CopyDimensions::MOST;
            let fields =
                "uint64_t src_stride = 0, dst_stride = 0; uint32_t size = 1; uint8_t left = 0, right = 0;";
            alloc::format!(
                "struct __Dimension {{ {fields} }};\nstruct __Dimensions {{ __Dimension at[{most}]; }};\n"
            )
        });
        alloc::format!("const {name}&")
    }

    fn from_bits(bits: u64, call: &Call) -> Result<Self> {
        let mut fields = call.fields(bits, 24 * CopyDimensions::MOST)?;
        let mut next = || {
            Ok(Dimension {
                src_stride: fields.next()?,
                dst_stride: fields.next()?,
                size: fields.next()?,
                left: fields.next()?,
                right: fields.next()?,
            })
        };
        (0..CopyDimensions::MOST).map(|_| next()).collect::<Result<_>>().map(Self)
    }
}

record! {
    pub(crate) struct LoopParams as __CopyLoop {
        turns: u32,
        src_stride: u64,
        dst_stride: u64,
    }
}

impl Instance {
    pub(super) fn set_copy_loops(&mut self, is_into_ub: bool, inner: LoopParams, outer: LoopParams) {
        let loops = [inner, outer].map(|LoopParams { turns, src_stride, dst_stride }| CopyLoop {
            turns,
            src_stride,
            dst_stride,
        });
        self.copy_loops[usize::from(is_into_ub)] = Some(loops);
    }

    pub(super) fn reset_copy_loops(&mut self, is_into_ub: bool) {
        self.copy_loops[usize::from(is_into_ub)] = None;
    }

    /// Has `issue` make a copy: once, or for each turn of the loops that are set for its direction.
    #[inline]
    pub(super) fn in_copy_loops(&self, to: Address, from: Address, issue: impl Fn(Address, Address)) {
        let loops = match (from.memory(), to.memory()) {
            (Some(Memory::Ub), None) => &self.copy_loops[0],
            (None, Some(Memory::Ub)) => &self.copy_loops[1],
            _ => &None,
        };
        let Some([inner, outer]) = loops else { return issue(to, from) };
        for far in 0..u64::from(outer.turns) {
            for near in 0..u64::from(inner.turns) {
                let offset =
                    |[short, long]: [u64; 2]| near.wrapping_mul(short).wrapping_add(far.wrapping_mul(long));
                let to = to.plus(offset([inner.dst_stride, outer.dst_stride]));
                issue(to, from.plus(offset([inner.src_stride, outer.src_stride])));
            }
        }
    }

    pub(super) fn copy_dimensions(
        &mut self,
        element: ElementType,
        to: Address,
        from: Address,
        Dimensions(dimensions): Dimensions,
        pads_with_nearest: bool,
        pad_value: u64,
    ) {
        let filler = if pads_with_nearest { Filler::Nearest } else { Filler::Bits(pad_value) };
        self.note_copy(to, from);
        self.core.issue(CopyDimensions { element, to, from, dimensions, filler });
    }
}
