//! A pointer into GM or UB says in two spare bits how the kernel came by it, since the compiler synchronises a tensor's
//! accessors and not plain pointers. The headers set and clear the same bits: see `__VIA_MASK` in `tensors.h`.

use ascend_device::isa::Via;
use cxx_vm::Pointer;
use cxx_vm::pointer::is_on_device;

const SHIFT: u32 = 59;
const VIAS: [Via; 4] = [Via::Pointer, Via::Accessor, Via::Bypass, Via::Subscript];

/// The pointer without those bits, and what they say.
#[inline(always)]
pub(crate) fn unmarked(bits: u64) -> (Pointer, Via) {
    if is_on_device(bits) {
        (Pointer::from_bits(bits & !(3 << SHIFT)), VIAS[(bits >> SHIFT & 3) as usize])
    } else {
        (Pointer::from_bits(bits), Via::Pointer)
    }
}

/// A pointer as a tensor holds it.
#[inline]
pub(crate) fn held_by_tensor(bits: u64) -> u64 {
    if is_on_device(bits) { bits & !(3 << SHIFT) | 1 << SHIFT } else { bits }
}
