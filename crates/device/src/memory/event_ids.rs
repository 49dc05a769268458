//! `TPipe`'s pool of event ids, which the queues and the kernel's own `AllocEventID` share.
//!
//! `EnQue` takes the lowest free id and raises its flag until `DeQue`. `FreeTensor` does the same until the next
//! `AllocTensor` of that buffer (Huawei's `kernel_tquebind_impl.h`).

use crate::chip::{HardEvent, Pipe};
use crate::fault::{Fault, FlagFault};

/// One of a core's flags.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Flag {
    pub event: HardEvent,
    pub id: u8,
}

impl Flag {
    pub fn fault(self, fault: FlagFault) -> Fault {
        Fault::Flag { event: self.event, id: self.id, fault }
    }
}

/// For each event, a bit for each id that is taken. Like the library's, it counts past the ids that the chip has.
#[derive(Debug, Default)]
pub(crate) struct EventIds([[u64; Pipe::ALL.len()]; Pipe::ALL.len()]);

impl EventIds {
    /// `FetchEventID`, which reserves nothing.
    pub fn lowest_free(&self, HardEvent(from, to): HardEvent) -> u8 {
        self.0[from as usize][to as usize].trailing_ones() as u8
    }

    /// `AllocEventID`.
    pub fn take(&mut self, event: HardEvent) -> Flag {
        let flag = Flag { event, id: self.lowest_free(event) };
        *self.bits(event) |= 1_u64.unbounded_shl(flag.id.into());
        flag
    }

    /// `ReleaseEventID`.
    pub fn release(&mut self, flag: Flag) {
        *self.bits(flag.event) &= !1_u64.unbounded_shl(flag.id.into());
    }

    fn bits(&mut self, HardEvent(from, to): HardEvent) -> &mut u64 {
        &mut self.0[from as usize][to as usize]
    }
}
