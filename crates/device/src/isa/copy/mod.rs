//! Copies: between GM and UB, within UB, and from GM into L1.

mod atomic;
mod data_copy;
mod data_copy_pad;
mod nd2nz;

pub use self::atomic::{Atomic, DisableDmaAtomic, SetAtomic};
pub use self::data_copy::{CopyLength, DataCopy, DataCopyParams};
pub use self::data_copy_pad::{DataCopyExtParams, DataCopyPad, DataCopyPadExtParams};
pub use self::nd2nz::Nd2Nz;
use crate::chip::{Memory, Pipe};
use crate::clock::Cost;
use crate::dtype::DType;
use crate::isa::Issuer;
use crate::machine::Instruction;
use crate::memory::{Address, Checks, Operand};

/// The largest `blockCount`.
const MAX_BURSTS: u64 = 4095;

/// The effect that most copies share: rows move unchanged between two rectangles of one shape.
pub(super) struct RowCopy {
    pub pipe: Pipe,
    pub cost: Cost,
    pub to: Operand,
    pub from: Operand,
}

impl RowCopy {
    #[inline(never)]
    pub fn execute(&self, issuer: &mut Issuer) {
        let Self { pipe, cost, to, from } = self;
        let site = issuer.site();
        let atomic = issuer.core().atomic.filter(|_| *pipe == Pipe::Mte3);
        // A sum is never-written if what GM held is.
        let mut holes = issuer.machine.settled_holes(to, atomic);
        let instruction = Instruction {
            is_atomic: atomic.is_some(),
            ..Instruction::new(
                issuer.call,
                *pipe,
                core::slice::from_ref(from),
                core::slice::from_ref(to),
                *cost,
            )
        };
        issuer.machine.execute(issuer.slot, &instruction, |machine| {
            if to.checks == Checks::All {
                holes.append(&mut machine.holes(from));
                machine.locate_rows(to, from, &mut holes);
                machine.fill(site, to, &holes);
            }
            match atomic {
                _ if !machine.has_values => {}
                Some(atomic) => machine.combine_bytes(to, from, atomic),
                None => machine.copy_bytes(to, from),
            }
        });
    }
}

/// A copy that touches one of the cube's memories is the cube core's, and any other is a vector core's.
fn on_its_unit(issuer: &Issuer, to: Address, from: Address) -> Option<()> {
    let is_cubes = |end: Address| end.memory().is_some_and(|memory| memory != Memory::Ub);
    if is_cubes(to) || is_cubes(from) { issuer.on_cube_unit() } else { issuer.on_vector_unit() }
}

fn admit_ends(issuer: &mut Issuer, dtype: DType, to: &mut Address, from: &mut Address) -> Option<()> {
    on_its_unit(issuer, *to, *from)?;
    issuer.note_dtype(*to, dtype);
    issuer.note_dtype(*from, dtype);
    *to = issuer.admit(*to)?;
    *from = issuer.admit(*from)?;
    Some(())
}
