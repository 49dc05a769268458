//! Vector instructions, in their count form.

use super::tensor::UbAddr;
use crate::machine::{Call, Instruction, Machine, Operand};
use crate::memory::Span;
use crate::{Core, DType, Element, Feature, LocalTensor, Memory, Pipe, math};

impl Core {
    /// `Add(dst, src0, src1, count)`. Floats round to nearest even and integers wrap.
    pub fn add<T: Element>(
        &self,
        dst: LocalTensor<T>,
        src0: LocalTensor<T>,
        src1: LocalTensor<T>,
        count: u32,
    ) -> impl Future<Output = ()> {
        self.machine().add(self.slot, [dst.address, src0.address, src1.address], T::DTYPE, count);
        self.pause()
    }
}

impl Machine {
    pub(crate) fn add(&mut self, slot: usize, tensors: [UbAddr; 3], dtype: DType, count: u32) {
        if !self.has_vector_unit(slot) || !self.require(slot, Call::Add, Feature::Add(dtype)) {
            return;
        }
        let operands =
            tensors.map(|tensor| tensor.operand(slot, Span::run(0, u64::from(count) * dtype.size())));
        let site = self.cores[slot].site(Call::Add);
        self.execute(
            slot,
            &Instruction::new(Call::Add, Pipe::V, &operands[1..], &operands[..1]),
            |machine| {
                let mut holes = machine.holes(&operands[1]);
                holes.append(&mut machine.holes(&operands[2]));
                machine.fill(site, &operands[0], &holes);
                if machine.has_values {
                    machine.add_lanes(slot, operands, dtype);
                }
            },
        );
    }

    fn add_lanes(&mut self, slot: usize, operands: [Operand; 3], dtype: DType) {
        let room = operands.iter().map(|operand| self.bounds(operand).end.saturating_sub(operand.span.start));
        let len = room.fold(operands[0].span.len, u64::min) as usize;
        if len == 0 {
            return;
        }
        let [dst, src0, src1] = operands.map(|operand| operand.span.start as usize);
        let mut staged = core::mem::take(&mut self.scratch.bytes);
        let ub = self.local_bytes(slot, Memory::Ub, (dst.max(src0).max(src1) + len) as u64);
        let (dst, [src0, src1]) = split_operands(ub, dst, [src0, src1], len, &mut staged);
        math::add(dtype, dst, src0, src1);
        self.scratch.bytes = staged;
    }
}

/// Borrows `len` bytes at `dst` for writing and at each of `sources` for reading. A source that overlaps the
/// destination is first copied to `staged`.
fn split_operands<'a, const N: usize>(
    ub: &'a mut [u8],
    dst: usize,
    sources: [usize; N],
    len: usize,
    staged: &'a mut alloc::vec::Vec<u8>,
) -> (&'a mut [u8], [&'a [u8]; N]) {
    let overlaps = |source: usize| source.abs_diff(dst) < len;
    staged.clear();
    for source in sources.into_iter().filter(|source| overlaps(*source)) {
        staged.extend_from_slice(&ub[source..][..len]);
    }
    let (below, rest) = ub.split_at_mut(dst);
    let (target, above) = rest.split_at_mut(len);
    let (below, above, mut staged): (&[u8], &[u8], &[u8]) = (below, above, staged);
    let sources = sources.map(|source| match source {
        _ if overlaps(source) => staged.split_off(..len).unwrap_or_default(),
        _ if source < dst => &below[source..][..len],
        _ => &above[source - dst - len..][..len],
    });
    (target, sources)
}
