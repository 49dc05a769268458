//! `Add` by count on two tensors. It is the one vector instruction of the built-in kernels, so it works in place on UB,
//! and apart from the table, which the page's first load then does without.

use crate::chip::{Feature, Memory, Pipe, REPEAT_BYTES};
use crate::clock::Cost;
use crate::dtype::DType;
use crate::isa::{Issue, Issuer};
use crate::machine::{Instruction, Machine};
use crate::math;
use crate::memory::{LocalAddr, Operand};
use crate::opcode::Call;
use crate::ranges::Span;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Add {
    pub dtype: DType,
    pub dst: LocalAddr,
    pub sources: [LocalAddr; 2],
    pub count: u32,
}

impl Issue for Add {
    type Output = ();

    fn call(&self) -> Call {
        Call::Add
    }

    fn execute(self, issuer: &mut Issuer) -> Option<()> {
        let Self { dtype, dst, sources: [a, b], count } = self;
        issuer.on_vector_unit()?;
        issuer.require(Feature::Add(dtype))?;

        let slot = issuer.slot;
        let bytes = u64::from(count) * dtype.size();
        let operands = [dst, a, b].map(|tensor| tensor.operand(slot, Span::run(0, bytes)));
        let repeats = bytes.div_ceil(REPEAT_BYTES) as f64;
        let occupancy = issuer.rates().vector_startup + repeats * issuer.rates().cycles_per_binary_repeat;
        let cost = Cost::Arithmetic { occupancy, latency: 0.0, at_peak: repeats };
        let site = issuer.site();
        let instruction = Instruction::new(issuer.call, Pipe::V, &operands[1..], &operands[..1], cost);
        issuer.machine.execute(slot, &instruction, |machine| {
            let mut holes = machine.holes(&operands[1]);
            holes.append(&mut machine.holes(&operands[2]));
            machine.fill(site, &operands[0], &holes);
            if machine.has_values {
                add_lanes(machine, slot, operands, dtype);
            }
        });
        Some(())
    }
}

fn add_lanes(machine: &mut Machine, slot: usize, operands: [Operand; 3], dtype: DType) {
    let room = operands.iter().map(|operand| machine.bounds(operand).end.saturating_sub(operand.span.start));
    let len = room.fold(operands[0].span.len, u64::min) as usize;
    if len == 0 {
        return;
    }
    let [dst, src0, src1] = operands.map(|operand| operand.span.start as usize);
    let mut staged = core::mem::take(&mut machine.scratch.bytes);
    let ub = machine.local_mut(slot, Memory::Ub).bytes_to((dst.max(src0).max(src1) + len) as u64);
    let (dst, [src0, src1]) = split_operands(ub, dst, [src0, src1], len, &mut staged);
    math::add(dtype, dst, src0, src1);
    machine.scratch.bytes = staged;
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
    let [below, above, mut staged]: [&[u8]; 3] = [below, above, staged];
    let sources = sources.map(|source| match source {
        _ if overlaps(source) => staged.split_off(..len).unwrap_or_default(),
        _ if source < dst => &below[source..][..len],
        _ => &above[source - dst - len..][..len],
    });
    (target, sources)
}
