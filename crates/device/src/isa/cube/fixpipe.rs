//! The way out of L0C.

use alloc::vec::Vec;

use super::{Accumulator, Spoiled, admit_type, is_inside};
use crate::check::Hole;
use crate::chip::{ACCUMULATOR_BYTES, Feature, Memory, Pipe, Role};
use crate::clock::{Cost, Rates};
use crate::dtype::DType;
use crate::fault::{Fault, Gap};
use crate::isa::{Issue, Issuer, Matrix};
use crate::machine::{AtomicMode, Instruction, Machine};
use crate::math;
use crate::memory::{Checks, Operand, POISON};
use crate::opcode::Call;
use crate::ranges::clip;

/// Where some rows of an accumulator go.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Delivery {
    /// In GM or UB. It may have more rows, or longer ones, than there is data for; the rest is junk.
    pub to: Matrix,
    /// The core of the block whose UB it is.
    pub receiver: Role,
    pub first_row: u64,
}

/// `Fixpipe`: moves a block out of L0C, to one place or to two.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fixpipe {
    /// The type that it arrives as. Floats round to nearest even.
    pub dtype: DType,
    pub from: Accumulator,
    pub first: Delivery,
    /// The other half, where two vector cores share the block.
    pub second: Option<Delivery>,
}

impl Issue for Fixpipe {
    type Output = ();

    fn call(&self) -> Call {
        Call::Fixpipe
    }

    fn admit(&mut self, issuer: &mut Issuer) -> Option<()> {
        self.from.admit(issuer)?;
        admit_type(issuer, self.dtype, &[DType::Float, DType::Half, DType::BFloat16, DType::Int32])?;
        let is_halved = self.second.is_some();
        if is_halved {
            issuer.require(Feature::SplitM)?;
        }
        for delivery in [&mut self.first].into_iter().chain(&mut self.second) {
            let owner = issuer.machine.member(issuer.slot, delivery.receiver);
            match (delivery.to.address.memory(), owner) {
                (None, _) if !is_halved => {}
                (Some(Memory::Ub), Some(_)) if delivery.receiver != Role::Cube => {}
                _ => issuer.refuse(Fault::NotModelled(Gap::CopyRoute))?,
            }
            delivery.to.address = issuer.admit_on(owner.unwrap_or(issuer.slot), delivery.to.address)?;
            delivery.to.admit_extents(issuer)?;
            issuer.at_most("firstRow", delivery.first_row, self.from.rows)?;
        }
        Some(())
    }

    fn execute(self, issuer: &mut Issuer) -> Option<()> {
        let in_l0c = self.from.holes(issuer.machine, issuer.slot);
        self.run(issuer, Checks::All, &|delivery| {
            let mut holes = self.holes(&Spoiled::default(), delivery);
            holes.extend(in_l0c.iter().filter_map(|hole| self.carry(hole, delivery)));
            holes
        });
        Some(())
    }
}

impl Fixpipe {
    /// For the Matmul object, which knows what it has `spoiled` of the block.
    pub(crate) fn execute_in_matmul(&self, issuer: &mut Issuer, spoiled: &Spoiled) {
        self.run(issuer, Checks::Summarised, &|delivery| self.holes(spoiled, delivery));
    }

    /// `holes` gives the never-written bytes of a delivery.
    fn run(&self, issuer: &mut Issuer, in_l0c: Checks, holes: &dyn Fn(&Delivery) -> Vec<Hole>) {
        let slot = issuer.slot;
        let reads = [self.from.operand(slot).with(in_l0c)];
        let deliveries = [&self.first, self.second.as_ref().unwrap_or(&self.first)];
        let writes = deliveries.map(|delivery| {
            delivery.to.operand(issuer.machine.member(slot, delivery.receiver).unwrap_or(slot))
        });
        let writes = &writes[..if self.second.is_some() { 2 } else { 1 }];

        let site = issuer.site();
        let atomic = issuer.core().atomic.filter(|_| writes[0].memory().is_none());
        // A sum is never-written if what GM held is.
        let mut held = issuer.machine.settled_holes(&writes[0], atomic);
        let instruction = Instruction {
            is_atomic: atomic.is_some(),
            ..Instruction::new(issuer.call, Pipe::Fix, &reads, writes, Self::cost(issuer.rates(), writes))
        };
        issuer.machine.execute(slot, &instruction, |machine| {
            for (delivery, to) in deliveries.into_iter().zip(writes) {
                let mut holes = holes(delivery);
                holes.append(&mut held);
                machine.fill(site, to, &holes);
                if machine.has_values {
                    self.deliver(machine, &reads[0], to, delivery.first_row, atomic);
                }
            }
        });
    }

    fn holes(&self, spoiled: &Spoiled, delivery: &Delivery) -> Vec<Hole> {
        spoiled.holes(&self.from, delivery.first_row, self.dtype.size(), &delivery.to)
    }

    /// Where a hole in L0C arrives, if the delivery takes it.
    fn carry(&self, (row, bytes, origin): &Hole, delivery: &Delivery) -> Option<Hole> {
        let row = row.checked_sub(delivery.first_row).filter(|row| *row < delivery.to.rows)?;
        let start = bytes.start / ACCUMULATOR_BYTES * self.dtype.size();
        let end = (bytes.end.div_ceil(ACCUMULATOR_BYTES) * self.dtype.size()).min(delivery.to.row_bytes);
        (start < end).then(|| (row, start..end, origin.clone()))
    }

    fn deliver(
        &self,
        machine: &mut Machine,
        from: &Operand,
        to: &Operand,
        first_row: u64,
        atomic: Option<AtomicMode>,
    ) {
        let Self { dtype, from: c, .. } = *self;
        machine.write_to(to, |machine, bytes| {
            let block = if is_inside(machine, from) {
                &machine.source(from)[from.span.start as usize..]
            } else {
                &[]
            };
            let mut sums =
                block.chunks_exact(c.pitch() as usize).take(c.rows as usize).skip(first_row as usize);
            for row in 0..to.span.rows {
                let target = clip(to.span.row(row), bytes.len());
                let sums = sums.next().unwrap_or_default();
                let real =
                    if sums.is_empty() { 0 } else { target.len().min((c.columns * dtype.size()) as usize) };
                let (data, junk) = bytes[target].split_at_mut(real);
                let held = atomic.map(|atomic| (atomic, data.to_vec()));
                math::narrow(dtype, data, sums);
                if let Some((AtomicMode { dtype, combine, .. }, held)) = held {
                    let new = data.to_vec();
                    combine(dtype, data, &held, &new);
                }
                junk.fill(POISON);
            }
        });
    }

    pub(crate) fn cost(rates: &Rates, writes: &[Operand]) -> Cost {
        if writes[0].memory().is_none() {
            return Cost::GmCopy(rates.l0c_to_gm);
        }
        let bytes: u64 = writes.iter().map(|to| to.span.size()).sum();
        Cost::LocalCopy { occupancy: rates.l0c_to_local_cycles(bytes), at_peak: 0.0 }
    }
}
