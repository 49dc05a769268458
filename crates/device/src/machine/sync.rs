//! The state of synchronisation: each core's flags, and the barrier among cores.

use alloc::vec::Vec;

use super::Machine;
use crate::check::Signal;
use crate::chip::{Pipe, Role};
use crate::fault::FlagFault;
use crate::memory::Flag;
use crate::site::Site;

/// The flags of one core that the kernel itself has raised or waits for.
#[derive(Debug, Default)]
pub(crate) struct Flags {
    /// Each with what a wait for it learns, and the call that raised it.
    pub raised: Vec<(Flag, Signal, Site)>,
    /// A wait that came before any set. Only its own pipe stalls, so the program goes on and may yet set the flag.
    pub early_wait: Option<(Flag, Site)>,
}

/// The forms of `SyncAll`. Cores that call different ones do not meet.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum BarrierForm {
    VectorCores,
    AllCores,
    Software,
}

/// For each [`BarrierForm`], how often the barrier has opened and how many cores are at it.
#[derive(Debug, Default)]
pub(crate) struct Barrier {
    pub rounds: [u64; 3],
    arrived: [u64; 3],
    /// When the last core arrived, and when the barrier last opened, in cycles.
    last_arrival: f64,
    pub opened: f64,
}

impl Machine {
    /// Waits for every pipe of the core, which hangs if one is stalled.
    pub fn drain(&mut self, slot: usize) {
        self.cores[slot].order.drain();
        if let Some((flag, site)) = self.cores[slot].flags.early_wait {
            self.report_at(site, flag.fault(FlagFault::NeverSet));
        }
    }

    /// Reports a flag that the kernel leaves raised.
    pub fn check_flags_at_end(&mut self, slot: usize) {
        if let Some(&(flag, _, site)) = self.cores[slot].flags.raised.first() {
            self.report_at(site, flag.fault(FlagFault::LeftRaised));
        }
    }

    /// Counts a core at the barrier, and opens it for the last one. With `used_cores` of 0, all take part.
    pub fn arrive(&mut self, slot: usize, form: BarrierForm, used_cores: u32) {
        self.barrier.last_arrival =
            self.barrier.last_arrival.max(self.cores[slot].order.times.moment(Pipe::S).cycles);
        let roles = self.launch.kind.roles(&self.chip).iter();
        let members =
            roles.filter(|role| form == BarrierForm::AllCores || **role != Role::Cube).count() as u64;
        let arrived = &mut self.barrier.arrived[form as usize];
        *arrived += 1;
        if *arrived
            == if used_cores > 0 { used_cores.into() } else { u64::from(self.launch.num_blocks) * members }
        {
            *arrived = 0;
            self.barrier.rounds[form as usize] += 1;
            // The news travels about as far as a load does.
            self.barrier.opened = self.barrier.last_arrival + self.clock.rates.load_latency[1];
            self.pass_barrier_in_caches();
            self.forget_gm_accesses();
            self.wake(0..self.cores.len());
        }
    }
}
