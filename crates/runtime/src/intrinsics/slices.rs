//! The row behind the copies of slices and of many dimensions.

use alloc::{string::String, vec::Vec};

use ascend_device::isa::Address;
use ascend_device::isa::fractal::{CopyDimensions, Dimension, ElementType, Filler};
use cxx_base::Scalar;
use cxx_base::diagnostic::Result;

use crate::binding::{Call, Declarations, Word};
use crate::instance::Instance;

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

impl Instance {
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
