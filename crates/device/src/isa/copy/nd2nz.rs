//! The way from GM into L1.

use super::RowCopy;
use crate::chip::{Memory, Pipe};
use crate::clock::Cost;
use crate::isa::{Issue, Issuer, Matrix};
use crate::memory::{Address, Checks};
use crate::opcode::Call;

/// `DataCopy` with `Nd2NzParams`. The model packs the rows in L1; the chip's NZ order counts only in sizes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Nd2Nz {
    /// In L1.
    pub to: Address,
    /// In GM.
    pub from: Matrix,
}

impl Issue for Nd2Nz {
    type Output = ();

    fn call(&self) -> Call {
        Call::Nd2Nz
    }

    fn admit(&mut self, issuer: &mut Issuer) -> Option<()> {
        issuer.on_cube_unit()?;
        self.to = issuer.admit_in(Memory::L1, self.to)?.into();
        self.from.address = issuer.admit_gm(self.from.address)?.into();
        self.from.admit_extents(issuer)
    }

    fn execute(self, issuer: &mut Issuer) -> Option<()> {
        self.row_copy(issuer).execute(issuer);
        Some(())
    }
}

impl Nd2Nz {
    /// For the Matmul object, whose buffers in L1 are its own. `in_gm` says whether a summary covers the source.
    pub(crate) fn execute_in_matmul(self, issuer: &mut Issuer, in_gm: Checks) {
        let mut copy = self.row_copy(issuer);
        copy.to.checks = Checks::Summarised;
        copy.from.checks = in_gm;
        copy.execute(issuer);
    }

    fn row_copy(&self, issuer: &Issuer) -> RowCopy {
        RowCopy {
            pipe: Pipe::Mte2,
            cost: Cost::GmCopy(issuer.rates().gm_to_l1),
            to: self.from.packed_at(self.to).operand(issuer.slot),
            from: self.from.operand(issuer.slot),
        }
    }
}
