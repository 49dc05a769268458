//! The state of synchronisation: each core's flags, and the barrier among cores.

use alloc::{rc::Rc, vec::Vec};

use super::Machine;
use crate::check::{News, Signal};
use crate::chip::{HardEvent, Pipe, Role};
use crate::fault::{Fault, FlagFault, SyncCall, SyncFault, SyncKind};
use crate::memory::Flag;
use crate::site::Site;

/// A race is told with the synchronisation in at most this many lines of each core.
const MOST_SYNC_LINES: usize = 48;

/// The flags of one core that the kernel itself has raised or waits for.
#[derive(Debug, Default)]
pub(crate) struct Flags {
    /// Each with what a wait for it learns, and the call that raised it.
    pub raised: Vec<(Flag, Signal, Site)>,
    /// A wait that came before any set. Only its own pipe stalls, so the program goes on and may yet set the flag.
    pub early_wait: Option<(Flag, Site)>,
    /// By id; empty until one is used.
    pub mutexes: Vec<Mutex>,
    /// The form of `SyncAll` that the core is in.
    pub barrier: Option<BarrierForm>,
    /// The first ids of `M_MTE1`.
    pub of_pipe: [PipeFlag; 3],
    /// The lines in which the core has synchronised by hand.
    calls: Vec<SyncCall>,
}

/// A flag that a `TPipe` raises when it begins, and waits for when it ends.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum PipeFlag {
    #[default]
    Absent,
    Raised,
    /// The kernel has waited for it, and is to raise it again.
    Taken,
}

impl Flags {
    /// Remembers a call for the hint of a race. Only source has lines to show.
    pub fn note(&mut self, kind: SyncKind, site: Site) {
        if site.line.is_none() {
            return;
        }
        if let Some(known) = self.calls.iter_mut().find(|it| it.site.line == site.line && it.kind == kind) {
            known.site = site;
        } else if self.calls.len() < MOST_SYNC_LINES {
            self.calls.push(SyncCall { kind, site, first_step: site.step });
        }
    }

    pub fn of_pipe(&mut self, flag: Flag) -> Option<&mut PipeFlag> {
        self.of_pipe.get_mut(usize::from(flag.id)).filter(|_| flag.event == HardEvent(Pipe::M, Pipe::Mte1))
    }

    pub fn lower_those_of_pipe(&mut self) {
        for (id, state) in (0..).zip(core::mem::take(&mut self.of_pipe)) {
            let flag = Flag { event: HardEvent(Pipe::M, Pipe::Mte1), id };
            self.raised.retain(|(raised, ..)| state != PipeFlag::Taken || *raised != flag);
        }
    }
}

#[derive(Debug, Default)]
pub(crate) struct Mutex {
    pub holder: Option<(Pipe, Site)>,
    /// The pipe that last unlocked it, and its work until then.
    pub released: Option<(Pipe, Signal)>,
}

/// The forms of `SyncAll`. Cores that call different ones do not meet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BarrierForm {
    VectorCores,
    AllCores,
    Software,
}

impl BarrierForm {
    fn takes_in(self, role: Role) -> bool {
        self == Self::AllCores || role != Role::Cube
    }
}

/// The barrier of one [`BarrierForm`].
#[derive(Debug, Default)]
pub(crate) struct Barrier {
    /// How often it has opened, and what the cores had finished the last time.
    pub rounds: u64,
    pub passed: Rc<News>,
    /// The slots of the cores that are at it, and what they have finished.
    arrived: Vec<usize>,
    gathered: News,
}

impl Machine {
    /// Adds to a race what the cores of its parties have done to synchronise.
    pub(super) fn add_syncs(&self, fault: &mut Fault) {
        let (Fault::PipeRace(race) | Fault::CoreOverlap(race)) = fault else { return };
        let parties = race.parties;
        for core in
            self.cores.iter().filter(|core| parties.iter().any(|it| it.site.instance == core.instance))
        {
            race.syncs.extend_from_slice(&core.flags.calls);
        }
    }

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
        let mut mutexes = (0..).zip(&self.cores[slot].flags.mutexes);
        if let Some((id, (_, site))) = mutexes.find_map(|(id, mutex)| Some((id, mutex.holder?))) {
            self.report_at(site, Fault::Sync(SyncFault::LeftLocked { id }));
        }
    }

    /// Counts a core at the barrier, and opens it for the last one. With `used_cores` of 0, all take part.
    pub fn arrive(&mut self, slot: usize, form: BarrierForm, used_cores: u32) {
        let roles = self.launch.kind.roles(&self.chip);
        let members = roles.iter().filter(|role| form.takes_in(**role)).count();
        let blocks = self.launch.num_blocks as usize;
        let mut barrier = core::mem::take(&mut self.barriers[form as usize]);
        // All that the core has issued has ended, which its scalar unit knows.
        let signal = self.cores[slot].order.signal_for_others();
        self.tell(slot, &signal, &mut barrier.gathered);
        self.cores[slot].flags.barrier = Some(form);
        barrier.arrived.push(slot);
        if barrier.arrived.len() == if used_cores > 0 { used_cores as usize } else { blocks * members } {
            if barrier.arrived.len() == blocks * roles.len() {
                self.forget_gm_accesses();
            }
            for member in barrier.arrived.drain(..) {
                self.hand_over(member);
                self.cores[member].flags.barrier = None;
                self.wake(member..member + 1);
            }
            barrier.rounds += 1;
            barrier.passed = core::mem::take(&mut barrier.gathered).into();
        }
        self.barriers[form as usize] = barrier;
    }

    /// A core that has not come to the barrier at which the core `slot` waits.
    pub(super) fn missing_at_barrier(&self, slot: usize) -> Option<usize> {
        let form = self.cores[slot].flags.barrier?;
        self.cores
            .iter()
            .position(|core| form.takes_in(core.instance.role) && core.flags.barrier != Some(form))
    }
}
