//! Tensors that a kernel takes for another type than they were given. That is no fault, but may explain one.

use ascend_device::{DType, GmAddr};
use ascend_lang::{Interface, Journal};

/// Adds those that only the run shows: an operator's, and those that a trial run had not come to. To take a tensor for
/// bytes, or for integers of its own size, is the usual way to move its bits.
pub(crate) fn note_retyped(interface: &mut Interface, journal: &Journal, addresses: &[GmAddr]) {
    for (tensor, address) in interface.tensors.iter().zip(addresses) {
        let taken = journal.usage(address.parts().0).dtype;
        let is_bits = |dtype: DType| dtype.is_integer() && [1, tensor.dtype.size()].contains(&dtype.size());
        let other = taken.filter(|dtype| *dtype != tensor.dtype && !is_bits(*dtype));
        if interface.retyped.iter().all(|(name, _)| *name != tensor.name) {
            interface.retyped.extend(other.map(|dtype| (tensor.name.clone(), dtype)));
        }
    }
}
