//! The flags between cores (Huawei's pages on `CrossCoreSetFlag`).
//!
//! Setting one reports to a scheduler. Once all cores of the mode have reported, it adds 1 to a counter in each core that
//! may wait, and a wait takes 1 off.

use alloc::{collections::VecDeque, rc::Rc, vec::Vec};

use super::Machine;
use crate::check::{News, Signal, Stamp};
use crate::chip::{Pipe, Role};
use crate::fault::{CoreFlag, Fault, Limit, Stray, SyncFault, Wait};
use crate::site::Site;

/// A counter has four bits.
const MOST_RAISED: usize = 15;
/// The model itself keeps no more sets of one flag that nothing has taken.
const MOST_KEPT: usize = 1 << 14;
/// In mode 4 a cube core has this many flags for each of its vector cores.
const FLAGS_PER_CORE: u8 = 16;

/// The `modeId` of `CrossCoreSetFlag`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FlagMode {
    /// 0: among all cube cores, or among all vector cores.
    AllOfKind,
    /// 1: among the vector cores of a block.
    VectorCores,
    /// 2: from a cube core to its vector cores, or from all of those to it.
    CubeAndVector,
    /// 4: between a cube core and one of its vector cores.
    Direct = 4,
}

/// One set of a flag, on its way.
#[derive(Clone, Debug)]
struct Raise {
    /// Of the block that it is in.
    signal: Signal,
    /// Of all blocks, in mode 0.
    news: Option<Rc<News>>,
    mode: FlagMode,
    site: Site,
}

impl Raise {
    fn stray(&self, id: u8) -> Stray {
        Stray { id, mode: self.mode as u8, site: self.site }
    }
}

#[derive(Debug)]
struct Counter {
    flag: CoreFlag,
    raised: VecDeque<Raise>,
    /// The latest waits, as many as the counter can hold.
    waits: VecDeque<(Stamp, Site)>,
    /// A set that may find the counter full. It is told at the next wait, so that the finding has both lines.
    overflow: Option<Site>,
    /// The set that has come last.
    latest: Option<Stray>,
    /// Its core has waited for it at a standstill.
    is_stuck: bool,
}

/// A core's sets that still lack those of other cores.
#[derive(Debug)]
struct Reports {
    mode: FlagMode,
    id: u8,
    raised: VecDeque<Raise>,
}

#[derive(Debug, Default)]
pub(crate) struct CoreFlags {
    counters: Vec<Counter>,
    reports: Vec<Reports>,
}

impl CoreFlags {
    fn counter(&mut self, flag: CoreFlag) -> &mut Counter {
        let place = self.counters.iter().position(|counter| counter.flag == flag).unwrap_or_else(|| {
            self.counters.push(Counter {
                flag,
                raised: VecDeque::new(),
                waits: VecDeque::new(),
                overflow: None,
                latest: None,
                is_stuck: false,
            });
            self.counters.len() - 1
        });
        &mut self.counters[place]
    }

    fn reports(&mut self, mode: FlagMode, id: u8) -> &mut VecDeque<Raise> {
        let place = self.reports.iter().position(|it| it.mode == mode && it.id == id).unwrap_or_else(|| {
            self.reports.push(Reports { mode, id, raised: VecDeque::new() });
            self.reports.len() - 1
        });
        &mut self.reports[place].raised
    }

    fn has_reported(&self, mode: FlagMode, id: u8) -> bool {
        self.reports.iter().any(|it| it.mode == mode && it.id == id && !it.raised.is_empty())
    }

    pub fn note_stuck(&mut self, flag: CoreFlag) {
        self.counter(flag).is_stuck = true;
    }

    /// The flags that have come to this core and that it has not taken, each with the call that set it.
    pub fn untaken(&self) -> impl Iterator<Item = Stray> {
        self.counters.iter().filter_map(|counter| Some(counter.raised.front()?.stray(counter.flag.id)))
    }

    /// This core's own sets that have reached no one.
    pub fn unmatched(&self) -> impl Iterator<Item = Stray> {
        self.reports.iter().filter_map(|reports| Some(reports.raised.front()?.stray(reports.id)))
    }
}

impl Machine {
    /// Sets the flag `id` behind the work on `pipe`.
    pub fn set_core_flag(&mut self, slot: usize, mode: FlagMode, id: u8, pipe: Pipe, site: Site) {
        let raise = Raise { signal: self.signal_for_others(slot, pipe), news: None, mode, site };
        if raise.signal.is_stalled() {
            return;
        }
        let role = self.cores[slot].instance.role;
        let receivers = self.receivers(slot, mode, id);
        if mode == FlagMode::Direct && !receivers.is_empty() {
            let offset = FLAGS_PER_CORE * self.cores[slot].instance.sub_block();
            return self.deliver(
                receivers[0],
                CoreFlag { id: id % FLAGS_PER_CORE + offset, is_direct: true },
                raise,
            );
        }
        let reports = self.cores[slot].core_flags.reports(mode, id);
        reports.push_back(raise);
        if reports.len() > MOST_KEPT {
            return self.report_at(site, Fault::OverBudget(Limit::UntakenSets(MOST_KEPT)));
        }
        let is_later_round_missing =
            mode == FlagMode::AllOfKind && self.launch.num_blocks as usize > self.channels.len();
        if receivers.is_empty() || is_later_round_missing || self.yet_to_report(slot, mode, id).is_some() {
            return;
        }
        let mut signal = Signal::default();
        let mut news = News::default();
        for sender in self.senders(slot, mode, role) {
            let Some(raise) = self.cores[sender].core_flags.reports(mode, id).pop_front() else { continue };
            if mode == FlagMode::AllOfKind {
                self.tell(sender, &raise.signal, &mut news);
            } else {
                signal.join(&raise.signal);
            }
        }
        let news = (mode == FlagMode::AllOfKind).then(|| Rc::new(news));
        for receiver in receivers {
            let block = self.cores[receiver].instance.block;
            let signal = news.as_ref().and_then(|news| news.of_block(block).copied()).unwrap_or(signal);
            self.deliver(
                receiver,
                CoreFlag { id, is_direct: false },
                Raise { signal, news: news.clone(), mode, site },
            );
        }
    }

    /// The cores that must all set a flag of `mode` together with the core `slot`, which has `role`.
    fn senders(&self, slot: usize, mode: FlagMode, role: Role) -> Vec<usize> {
        let slots = if mode == FlagMode::AllOfKind { 0..self.cores.len() } else { self.group(slot) };
        slots
            .filter(|other| (self.cores[*other].instance.role == Role::Cube) == (role == Role::Cube))
            .collect()
    }

    fn receivers(&self, slot: usize, mode: FlagMode, id: u8) -> Vec<usize> {
        let role = self.cores[slot].instance.role;
        match (mode, role) {
            (FlagMode::VectorCores, Role::Cube) => Vec::new(),
            (FlagMode::AllOfKind | FlagMode::VectorCores, _) => self.senders(slot, mode, role),
            (FlagMode::CubeAndVector, Role::Cube) => self.senders(slot, mode, Role::Vector(0)),
            (FlagMode::Direct, Role::Cube) => {
                self.member(slot, Role::Vector(id / FLAGS_PER_CORE)).into_iter().collect()
            }
            (FlagMode::CubeAndVector | FlagMode::Direct, _) => self.senders(slot, mode, Role::Cube),
        }
    }

    /// One of those senders that has not set the flag.
    fn yet_to_report(&self, slot: usize, mode: FlagMode, id: u8) -> Option<usize> {
        let mut senders = self.senders(slot, mode, self.cores[slot].instance.role).into_iter();
        senders.find(|sender| !self.cores[*sender].core_flags.has_reported(mode, id))
    }

    /// The counter is safe only if this set is ordered after the wait that makes room for it, however the cores are timed.
    fn deliver(&mut self, receiver: usize, flag: CoreFlag, raise: Raise) {
        let site = raise.site;
        let counter = self.cores[receiver].core_flags.counter(flag);
        let has_room = match (counter.waits.len() + counter.raised.len()).checked_sub(MOST_RAISED) {
            Some(wait) => counter.waits.get(wait).is_some_and(|(stamp, _)| raise.signal.covers(*stamp)),
            None => true,
        };
        if !has_room {
            counter.overflow.get_or_insert(site);
        }
        if counter.is_stuck {
            self.faults.stopped = true;
            return;
        }
        // An id may change its mode only once all its earlier sets have been taken.
        let is_settled = counter.raised.is_empty()
            && counter.waits.back().is_none_or(|(stamp, _)| raise.signal.covers(*stamp));
        let stray = raise.stray(flag.id);
        let other = counter.latest.replace(stray).filter(|earlier| earlier.mode != stray.mode && !is_settled);
        counter.raised.push_back(raise);
        let kept = counter.raised.len();
        if let Some(other) = other {
            self.report_at(site, Fault::Sync(SyncFault::MixedModes { mode: stray.mode, other }));
        }
        if kept > MOST_KEPT {
            self.report_at(site, Fault::Sync(SyncFault::CounterOverflow { id: flag.id, waited_at: None }));
            self.report_at(site, Fault::OverBudget(Limit::UntakenSets(MOST_KEPT)));
        }
        if matches!(self.cores[receiver].waiting, Some(Wait::CoreFlag { .. })) {
            self.wake(receiver..receiver + 1);
        }
    }

    /// Takes 1 off a counter and holds `pipe` until the work behind it has ended. `None` while the counter is 0.
    pub fn take_core_flag(&mut self, slot: usize, flag: CoreFlag, pipe: Pipe, site: Site) -> Option<()> {
        let stamp = self.cores[slot].order.stamp(Pipe::S);
        let counter = self.cores[slot].core_flags.counter(flag);
        if self.standstill.is_some() && pipe != Pipe::S && counter.raised.is_empty() {
            counter.is_stuck = true;
            self.cores[slot].order.wait(pipe, &Signal::stalled());
            return Some(());
        }
        let raise = counter.raised.pop_front()?;
        if counter.waits.len() == MOST_RAISED {
            counter.waits.pop_front();
        }
        counter.waits.push_back((stamp, site));
        if let Some(set_at) = counter.overflow.take() {
            self.report_at(
                set_at,
                Fault::Sync(SyncFault::CounterOverflow { id: flag.id, waited_at: Some(site) }),
            );
        }
        match &raise.news {
            Some(news) => self.hear(slot, pipe, news),
            None => self.receive(slot, pipe, &raise.signal),
        }
        Some(())
    }

    /// The core whose set the core `slot` lacks, as far as its own sets tell the mode.
    pub(super) fn awaited_setter(&self, slot: usize, flag: CoreFlag) -> Option<usize> {
        let core = &self.cores[slot];
        let among_peers = [FlagMode::AllOfKind, FlagMode::VectorCores]
            .into_iter()
            .find(|mode| !flag.is_direct && core.core_flags.has_reported(*mode, flag.id));
        match (among_peers, core.instance.role) {
            (Some(mode), _) => self.yet_to_report(slot, mode, flag.id),
            (None, Role::Cube) if flag.is_direct => self.member(slot, Role::Vector(flag.id / FLAGS_PER_CORE)),
            (None, Role::Cube) => {
                self.yet_to_report(self.member(slot, Role::Vector(0))?, FlagMode::CubeAndVector, flag.id)
            }
            (None, _) => self.member(slot, Role::Cube),
        }
    }

    /// Reports a flag that a core leaves set when it gives its place up.
    pub fn check_core_flags_at_end(&mut self, slot: usize) {
        let flags = &self.cores[slot].core_flags;
        let left = flags.untaken().chain(flags.unmatched()).next();
        if let Some(Stray { id, site, .. }) = left {
            self.report_at(site, Fault::Sync(SyncFault::FlagLeft { id }));
        }
    }
}
