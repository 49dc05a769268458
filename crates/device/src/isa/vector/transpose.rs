//! `TransDataTo5HD`, which transposes 16 data blocks that may lie anywhere.

use alloc::vec::Vec;

use super::lanes::{Passes, Region};
use super::unit::{Pack, Unit};
use super::{Extent, VectorCall};
use crate::dtype::DType;
use crate::fault::Fault;
use crate::isa::{Issue, Issuer};
use crate::memory::{Address, LocalAddr};
use crate::opcode::{Call, Op};
use crate::ranges::ElementSet;
use crate::units::BLOCK_BYTES;

const BLOCKS: usize = 16;

/// The destination or the source of [`TransDataTo5Hd`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BlockList {
    pub starts: [Address; BLOCKS],
    /// From one repeat to the next, in data blocks.
    pub stride: u16,
    /// Of bytes, a repeat moves only half of each data block.
    pub is_upper_half: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TransDataTo5Hd {
    pub dtype: DType,
    pub dst: BlockList,
    pub src: BlockList,
    pub repeats: u8,
}

impl Issue for TransDataTo5Hd {
    type Output = ();

    fn call(&self) -> Call {
        Call::Vector(Op::TransDataTo5HD)
    }

    fn execute(self, issuer: &mut Issuer) -> Option<()> {
        let call = VectorCall::new(Op::TransDataTo5HD, self.dtype, self.dst.starts[0], [], Extent::Count(0));
        let mut unit = Unit::begin(issuer, &call)?;
        if self.repeats == 0 {
            return Some(());
        }
        let [dst, src] = [self.dst, self.src].map(|list| Blocks::of(&mut unit, list, &self));
        let [dst, src] = [dst?, src?];
        let repeats = 0..u64::from(self.repeats);
        let [writes, reads] = [&dst, &src].map(|blocks| blocks.regions(repeats.clone()));
        if let Some(read) = overtaken(&dst, &src, &writes, &reads, repeats.end) {
            unit.report(Fault::OperandOverlap(unit.name_of(&read)));
        }
        // The 16 rows become columns. A column of floats fills two data blocks.
        let size = self.dtype.size() as usize;
        let columns = src.len as usize / size;
        let indices: Vec<_> = (0..BLOCKS * columns).map(|at| at % BLOCKS * columns + at / BLOCKS).collect();
        let passes = Passes { repeats: repeats.end, per_repeat: indices.len() as u64 };
        unit.issue([&reads, &writes], passes, 1, &mut |unit| {
            for repeat in repeats.clone() {
                let mut rows = Pack::default();
                for (number, read) in src.regions(repeat..repeat + 1).iter().enumerate() {
                    rows.append(number * src.len as usize, unit.fetch(read), src.len as usize);
                }
                let result = rows.take(size, &indices);
                for (number, written) in dst.regions(repeat..repeat + 1).iter().enumerate() {
                    unit.store(written, &result.part(number * dst.len as usize, dst.len as usize));
                }
                if unit.machine.keeps_tape() {
                    let [to, from] = [&dst, &src].map(|blocks| blocks.regions(repeat..repeat + 1));
                    let flow = unit.permutation(&from, &indices);
                    unit.machine.note_flow(unit.place_of_all(&to), flow);
                }
            }
        })
    }
}

/// A list that has passed its checks. A repeat moves `len` bytes from `skip` on in each data block.
struct Blocks {
    dtype: DType,
    starts: Vec<LocalAddr>,
    step: u64,
    skip: u64,
    len: u64,
}

impl Blocks {
    fn of(unit: &mut Unit, list: BlockList, call: &TransDataTo5Hd) -> Option<Self> {
        let starts =
            list.starts.iter().map(|start| unit.aligned(*start, BLOCK_BYTES)).collect::<Option<_>>()?;
        let step = u64::from(list.stride) * BLOCK_BYTES;
        let len = if call.dtype.size() == 1 { BLOCK_BYTES / 2 } else { BLOCK_BYTES };
        let half = if list.is_upper_half { BLOCK_BYTES - len } else { 0 };
        // Its page: a single repeat starts one stride on.
        let skip = half + if call.repeats == 1 { step } else { 0 };
        Some(Self { dtype: call.dtype, starts, step, skip, len })
    }

    /// One for each entry of the list.
    fn regions(&self, repeats: core::ops::Range<u64>) -> Vec<Region> {
        let region = |start: &LocalAddr| {
            let mut region = Region::empty(*start, self.dtype);
            repeats.clone().for_each(|repeat| region.push(self.skip + repeat * self.step, self.len));
            region
        };
        self.starts.iter().map(region).collect()
    }
}

/// A data block that a repeat reads after an earlier one has written it.
fn overtaken(
    dst: &Blocks,
    src: &Blocks,
    writes: &[Region],
    reads: &[Region],
    repeats: u64,
) -> Option<Region> {
    let hull = writes.iter().map(Region::hull).reduce(|a, b| a.start.min(b.start)..a.end.max(b.end))?;
    if !reads.iter().any(|read| read.meets(&hull)) {
        return None;
    }
    let mut earlier = ElementSet::default();
    (0..repeats).find_map(|repeat| {
        let read = src.regions(repeat..repeat + 1).into_iter().find(|read| earlier.meets(read.hull()));
        dst.regions(repeat..repeat + 1).iter().for_each(|written| earlier.insert(written.hull()));
        read
    })
}
