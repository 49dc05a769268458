//! The device's arithmetic. Every result is the same on every host: no fused multiply-add, a fixed order of
//! summation, and one bit pattern for NaN.

mod convert;
pub(crate) mod cube_inputs;
mod elementwise;
mod estimate;
pub(crate) mod functions;
mod mmad;
mod mmad_int8;
mod number;
pub(crate) mod quant;
mod vectors;

use alloc::vec::Vec;

pub(crate) use self::convert::{narrow, widen};
pub(crate) use self::elementwise::add;
pub(crate) use self::estimate::{reciprocal_estimate, rsqrt_estimate};
pub(crate) use self::mmad::{Block, Panels};
pub(crate) use self::mmad_int8::IntegerPanels;
pub(crate) use self::number::{floats, from_floats, from_integers, integers, larger, smaller};

/// Working space that is kept between instructions.
#[derive(Debug, Default)]
pub(crate) struct Scratch {
    pub bytes: Vec<u8>,
    pub panels: Panels,
    pub integer_panels: IntegerPanels,
}

/// `sums += a @ b`. The rows of `sums` are `pitch` bytes apart, and it is padded to whole fractals.
pub(crate) fn multiply(scratch: &mut Scratch, [a, b]: [Block; 2], sums: &mut [u8], pitch: usize) {
    if a.dtype.is_integer() {
        scratch.integer_panels.load(0, a);
        scratch.integer_panels.load(1, b);
        scratch.integer_panels.accumulate(sums, pitch);
    } else {
        scratch.panels.load_a(a);
        scratch.panels.load_b(b);
        scratch.panels.accumulate(sums, pitch);
    }
}
