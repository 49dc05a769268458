//! Moves bytes to and from a tensor that is held page by page. Plain copies and scalar accesses do that. For any other
//! instruction the tensor is first made whole.

use super::Machine;
use crate::memory::{Operand, Space};
use crate::ranges::clip;

impl Machine {
    /// The allocation of `operand`, if it is held page by page.
    #[inline]
    pub fn sparse(&self, operand: &Operand) -> Option<usize> {
        let Space::Gm(number) = operand.space else { return None };
        self.gm[number as usize].is_sparse().then_some(number as usize)
    }

    /// Does the work of [`Self::copy_bytes`] between such a tensor and a local memory. Returns whether the copy is one.
    #[inline]
    pub(super) fn copy_sparse(&mut self, to: &Operand, from: &Operand) -> bool {
        if let Some(number) = self.sparse(from).filter(|_| to.memory().is_some()) {
            self.write_to(to, |machine, bytes| {
                for row in 0..to.span.rows {
                    let target = clip(to.span.row(row), bytes.len());
                    machine.gm[number].read_sparse(from.span.row(row).start, &mut bytes[target]);
                }
            });
        } else if let Some(number) = self.sparse(to).filter(|_| from.memory().is_some()) {
            self.write_to(from, |machine, bytes| {
                for row in 0..to.span.rows {
                    let source = &bytes[clip(from.span.row(row), bytes.len())];
                    machine.gm[number].write_sparse(to.span.row(row), source);
                }
            });
        } else {
            return false;
        }
        true
    }
}
