//! The way from L1 into L0A, L0B and the bias table.

use crate::chip::{Memory, Pipe};
use crate::clock::{Cost, Rates};
use crate::fault::{Fault, Gap};
use crate::isa::copy::RowCopy;
use crate::isa::{Issue, Issuer, Matrix};
use crate::memory::{Address, Checks};
use crate::opcode::Call;

/// `LoadData`. The rows arrive packed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LoadData {
    /// In L0A, L0B or the bias table.
    pub to: Address,
    /// In L1.
    pub from: Matrix,
}

impl Issue for LoadData {
    type Output = ();

    fn call(&self) -> Call {
        Call::LoadData
    }

    fn admit(&mut self, issuer: &mut Issuer) -> Option<()> {
        issuer.on_cube_unit()?;
        self.to = issuer.admit(self.to)?;
        self.from.address = issuer.admit(self.from.address)?;
        match (self.from.address.memory(), self.to.memory()) {
            (Some(Memory::L1), Some(Memory::L0A | Memory::L0B | Memory::BiasTable)) => {
                self.from.admit_extents(issuer)
            }
            _ => issuer.refuse(Fault::NotModelled(Gap::CopyRoute)),
        }
    }

    fn execute(self, issuer: &mut Issuer) -> Option<()> {
        self.run(issuer, Checks::All);
        Some(())
    }
}

impl LoadData {
    /// For the Matmul object, between buffers of its own.
    pub(crate) fn execute_in_matmul(self, issuer: &mut Issuer) {
        self.run(issuer, Checks::Summarised);
    }

    fn run(&self, issuer: &mut Issuer, checks: Checks) {
        let to = self.from.packed_at(self.to).operand(issuer.slot).with(checks);
        let from = self.from.operand(issuer.slot).with(checks);
        let cost = self.cost(issuer.rates(), to.span.size());
        RowCopy { pipe: Pipe::Mte1, cost, to, from }.execute(issuer);
    }

    pub(crate) fn cost(&self, rates: &Rates, bytes: u64) -> Cost {
        let to = self.to.memory().unwrap_or(Memory::BiasTable);
        Cost::LocalCopy { occupancy: rates.l1_load_cycles(to, bytes), at_peak: 0.0 }
    }
}
