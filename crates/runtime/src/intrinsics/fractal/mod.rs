//! The rows behind the cube by hand. The registers that its calls depend on are variables of the headers.

mod copies;
mod loads;
mod results;

use alloc::string::String;

use ascend_device::DType;
use ascend_device::isa::fractal::ElementType;
use cxx_base::Scalar;
use cxx_base::diagnostic::Result;

use crate::binding::{Call, Declarations, Word};

/// The types that are no scalars, from [`FIRST_NARROW`] on, in the order of `__element` in `types.h`.
const NARROW: [ElementType; 9] = [
    ElementType::Int4,
    ElementType::E4M3,
    ElementType::E5M2,
    ElementType::HiFloat8,
    ElementType::E2M1,
    ElementType::E1M2,
    ElementType::MxE4M3,
    ElementType::MxE5M2,
    ElementType::E8M0,
];
const FIRST_NARROW: u64 = 100;

impl Word for ElementType {
    const SCALAR: Scalar = Scalar::I32;

    fn cxx_type(_: &mut Declarations) -> String {
        "int".into()
    }

    fn from_bits(bits: u64, call: &Call) -> Result<Self> {
        let narrow =
            usize::try_from(bits.wrapping_sub(FIRST_NARROW)).ok().and_then(|number| NARROW.get(number));
        narrow.map_or_else(|| DType::from_bits(bits, call).map(Self::Plain), |narrow| Ok(*narrow))
    }
}
