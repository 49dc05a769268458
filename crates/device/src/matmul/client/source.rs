//! Where the cube core finds a tensor that it has been given: in GM, in L1, or in a copy of what lay in UB.

use alloc::vec::Vec;
use core::ops::Range;

use crate::check::Hole;
use crate::chip::{Memory, Pipe};
use crate::clock::Cost;
use crate::fault::Origin;
use crate::isa::{Issuer, Matrix, Nd2Nz};
use crate::machine::{Instruction, Machine};
use crate::memory::{Address, Checks, Operand, POISON};
use crate::ranges::{Span, clip};

#[derive(Debug)]
pub(super) enum Source {
    /// In GM or L1.
    At(Address),
    Copied(Snapshot),
}

/// What a tensor held when the library took it over. On a chip that copy lies in the system's workspace, or in L1.
#[derive(Debug)]
pub(super) struct Snapshot {
    /// Empty in a run without values.
    bytes: Vec<u8>,
    /// Its never-written bytes, in order. The last stretch is all that follows the tensor.
    holes: Vec<(Range<u64>, Origin)>,
}

impl Snapshot {
    /// Copies a local tensor of `bytes`, of which the product is known to need `needed`. A vector core sends it to its
    /// cube core on MTE3, and a cube core reads its own L1.
    pub fn take(issuer: &mut Issuer, tensor: Address, bytes: u64, needed: u64) -> Self {
        let (slot, tensor) = issuer.machine.home(issuer.slot, tensor);
        let cube = issuer.machine.group(slot).start;
        let room = issuer.machine.bounds(&tensor.operand(slot, Span::default()));
        let start = tensor.operand(slot, Span::default()).span.start;
        let bytes = bytes.min(room.end.saturating_sub(start));
        let whole = tensor.operand(slot, Span::run(0, bytes));
        let reads = [tensor.operand(slot, Span::run(0, needed.min(bytes)))];
        let writes =
            [Operand::local(cube, Memory::L1, Span::run(0, needed.min(bytes))).with(Checks::Summarised)];
        let pipe = if tensor.memory() == Some(Memory::Ub) { Pipe::Mte3 } else { Pipe::Mte1 };
        let rates = issuer.rates();
        let occupancy = rates.l1_startup + reads[0].span.len as f64 / rates.l0c_to_ub;
        let cost = Cost::LocalCopy { occupancy, at_peak: 0.0 };
        let machine = &mut *issuer.machine;
        machine.execute(slot, &Instruction::new(issuer.call, pipe, &reads, &writes, cost), |_| ());

        let mut holes: Vec<_> =
            machine.holes(&whole).into_iter().map(|(_, run, origin)| (run, origin)).collect();
        holes.push((bytes..u64::MAX, Origin::PastEnd(machine.tensor_name(&whole))));
        let held = if machine.has_values { machine.source(&whole) } else { &[] };
        Self { bytes: held.get(start as usize..).unwrap_or_default().to_vec(), holes }
    }

    /// A row that holds `count` times one element.
    pub fn repeating(element: &[u8], count: u64) -> Self {
        Self { bytes: element.repeat(count as usize), holes: Vec::new() }
    }

    fn holes(&self, span: Span) -> Vec<Hole> {
        let in_row = |row: u64| {
            let Range { start, end } = span.row(row);
            let first = self.holes.partition_point(|(hole, _)| hole.end <= start);
            self.holes[first..].iter().take_while(move |(hole, _)| hole.start < end).map(
                move |(hole, origin)| {
                    (row, hole.start.max(start) - start..hole.end.min(end) - start, origin.clone())
                },
            )
        };
        (0..span.rows).flat_map(in_row).collect()
    }
}

impl Source {
    pub fn is_in_l1(&self) -> bool {
        matches!(self, Self::At(address) if address.memory().is_some())
    }

    /// The never-written bytes among `span`.
    pub fn holes(&self, issuer: &Issuer, span: Span) -> Vec<Hole> {
        match self {
            Self::At(address) => issuer.machine.holes(&address.operand(issuer.slot, span)),
            Self::Copied(snapshot) => snapshot.holes(span),
        }
    }

    /// Packs the rows of `span` at `to`, in the object's own part of L1. `checks` are those of the read.
    pub fn fetch(&self, issuer: &mut Issuer, span: Span, to: Address, checks: Checks) {
        match self {
            Self::At(address) => {
                Nd2Nz { to, from: Matrix::within(*address, span) }.execute_in_matmul(issuer, checks)
            }
            Self::Copied(snapshot) => {
                let writes = [to.operand(issuer.slot, Span::run(0, span.size())).with(Checks::Summarised)];
                let instruction = Instruction::new(issuer.call, Pipe::Mte2, &[], &writes, Cost::Nothing);
                issuer.machine.execute(issuer.slot, &instruction, |machine| {
                    if machine.has_values {
                        put(machine, &writes[0], &packed_rows(&snapshot.bytes, span));
                    }
                });
            }
        }
    }

    /// Brings `span` into a buffer of the cube's that the model keeps no picture of, and gives its rows, packed.
    pub fn read(&self, issuer: &mut Issuer, span: Span) -> Vec<u8> {
        match self {
            Self::Copied(snapshot) => packed_rows(&snapshot.bytes, span),
            Self::At(address) => {
                let reads = [address.operand(issuer.slot, span)];
                let writes = [Operand::local(issuer.slot, Memory::L1, Span::default())];
                let cost = Cost::GmCopy(issuer.rates().gm_to_l1);
                let instruction = Instruction::new(issuer.call, Pipe::Mte2, &reads, &writes, cost);
                let machine = &mut *issuer.machine;
                machine.execute(issuer.slot, &instruction, |_| ());
                packed_rows(if machine.has_values { machine.source(&reads[0]) } else { &[] }, reads[0].span)
            }
        }
    }
}

/// The rows of `span`, one after another. What lies outside `bytes` is poison.
pub(super) fn packed_rows(bytes: &[u8], span: Span) -> Vec<u8> {
    let mut packed = Vec::with_capacity(span.size() as usize);
    for row in 0..span.rows {
        packed.extend_from_slice(&bytes[clip(span.row(row), bytes.len())]);
        packed.resize(((row + 1) * span.len) as usize, POISON);
    }
    packed
}

/// Writes `packed` rows to the rows of `to`, as far as they lie inside its tensor.
pub(super) fn put(machine: &mut Machine, to: &Operand, packed: &[u8]) {
    machine.write_to(to, |_, bytes| {
        for (row, new) in (0..).zip(packed.chunks_exact(to.span.len.max(1) as usize)) {
            let target = clip(to.span.row(row), bytes.len());
            let len = target.len();
            bytes[target].copy_from_slice(&new[..len]);
        }
    });
}
