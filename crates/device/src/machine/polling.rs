//! Cores that wait for each other by polling GM from scalar code.
//!
//! A store is *published* when it goes past the data cache, or when its line is cleaned. A load is *fresh* when it goes
//! past the cache, or fills a line in a core that cleans its cache. A line of source *polls* once it has loaded the same
//! address afresh twice, with nothing but loads between. Such a load is ordered after the published store that it reads.
//!
//! Any other fresh load that is not ordered after a store reads what was there before, as it may on a chip. A loop then
//! goes round again and shows itself, and code that only hoped to come later is reported as a race when the launch ends.

use alloc::{boxed::Box, collections::BTreeMap, collections::VecDeque, rc::Rc, vec::Vec};

use super::Machine;
use super::between::follows;
use crate::check::{CACHE_LINE, News, Stamp};
use crate::chip::Pipe;
use crate::fault::{AccessKind, Fault, Origin, Race};
use crate::memory::{GmAddr, Loaded};
use crate::site::Line;

/// A flag is cleaned soon after it is stored, so a core remembers only its latest stores.
const MOST_STORES: usize = 16;
const MOST_LOADS: usize = 256;
const MOST_PUBLISHED: usize = 1 << 12;

/// What a store has overwritten.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Replaced {
    /// As [`Loaded::bits`].
    pub bits: Option<u64>,
    pub was_written: bool,
}

impl From<&Loaded> for Replaced {
    fn from(loaded: &Loaded) -> Self {
        Self { bits: loaded.bits, was_written: loaded.origin.is_none() }
    }
}

#[derive(Clone, Copy, Debug)]
struct Store {
    to: GmAddr,
    block: u32,
    stamp: Stamp,
    replaced: Replaced,
}

/// One core's part in it.
#[derive(Debug, Default)]
pub(crate) struct Poller {
    pub cleans_cache: bool,
    unpublished: VecDeque<Store>,
    /// The fresh loads since its last instruction of another kind.
    loads: Vec<(Option<Line>, GmAddr)>,
    /// How many instructions it had issued after its last load.
    instructions: u64,
}

impl Poller {
    /// Notes a load by a core that has issued so many `instructions` before it.
    #[inline]
    pub fn count_load(&mut self, instructions: u64) {
        if core::mem::replace(&mut self.instructions, instructions + 1) != instructions {
            self.loads.clear();
        }
    }
}

#[derive(Debug, Default)]
pub(crate) struct Polling {
    /// By allocation and offset.
    published: BTreeMap<(u32, u64), (Store, Rc<News>)>,
    readers: Vec<Reader>,
}

/// A line of source that has made a fresh load.
#[derive(Debug)]
struct Reader {
    line: Option<Line>,
    polls: bool,
    /// What is reported unless it polls.
    race: Option<Box<Race>>,
}

impl Machine {
    /// Notes a scalar store to GM, before it is made.
    #[inline]
    pub fn note_store(&mut self, slot: usize, to: GmAddr, replaced: Replaced) {
        let core = &mut self.cores[slot];
        let store = Store { to, block: core.instance.block, stamp: core.order.stamp(Pipe::S), replaced };
        if core.poller.unpublished.len() == MOST_STORES {
            core.poller.unpublished.pop_front();
        }
        core.poller.unpublished.push_back(store);
    }

    /// Publishes the core's stores to the cache line at `line`, or all of them.
    pub fn publish_stores(&mut self, slot: usize, line: Option<GmAddr>) {
        let line_of = |address: GmAddr| (address.allocation, address.offset / CACHE_LINE);
        let is_meant = |store: &Store| line.is_none_or(|line| line_of(line) == line_of(store.to));
        if !self.cores[slot].poller.unpublished.iter().any(is_meant) {
            return;
        }
        let signal = self.signal_for_others(slot, Pipe::S);
        let mut news = News::default();
        self.tell(slot, &signal, &mut news);
        let news = Rc::new(news);
        let published = &mut self.polling.published;
        self.cores[slot].poller.unpublished.retain(|store| {
            if is_meant(store) {
                if published.len() == MOST_PUBLISHED {
                    published.pop_last();
                }
                published.insert(store.to.parts(), (*store, news.clone()));
            }
            !is_meant(store)
        });
    }

    /// Orders the core after the latest published store to `address`.
    pub fn hear_store(&mut self, slot: usize, address: GmAddr) {
        if let Some((_, news)) = self.polling.published.get(&address.parts()) {
            self.hear(slot, Pipe::S, &news.clone());
        }
    }

    /// Notes a scalar load from GM, before it is made. Gives what it is to read in place of GM's bytes.
    pub fn note_load(&mut self, slot: usize, from: GmAddr, is_cached: bool) -> Option<Loaded> {
        let core = &mut self.cores[slot];
        let poller = &mut core.poller;
        poller.count_load(core.summary.instructions);
        let caches = &self.gm[from.allocation as usize].caches;
        if is_cached && (!poller.cleans_cache || caches.holds(slot, from.offset)) {
            return None;
        }
        let line = core.line;
        let is_again = poller.loads.contains(&(line, from));
        if !is_again && poller.loads.len() < MOST_LOADS {
            poller.loads.push((line, from));
        }
        let readers = &mut self.polling.readers;
        if readers.iter().all(|reader| reader.line != line) {
            readers.push(Reader { line, polls: false, race: None });
        }
        let reader = readers.iter_mut().find(|reader| reader.line == line)?;
        reader.polls |= is_again;
        let polls = reader.polls;

        let group = &self.cores[self.group(slot)];
        let is_unordered =
            |store: &&Store| !follows(group, &self.cores[slot], Pipe::S, store.block, store.stamp);
        let before = |store: &Store| {
            let name = &self.gm[from.allocation as usize].name;
            let origin = (!store.replaced.was_written).then(|| Origin::Tensor(name.clone()));
            Loaded { bits: store.replaced.bits, origin }
        };
        let unpublished = self.cores.iter().flat_map(|core| &core.poller.unpublished);
        if let Some(store) = unpublished.filter(|store| store.to == from).find(is_unordered) {
            return Some(before(store));
        }
        let store = self.polling.published.get(&from.parts()).map(|(store, _)| store).filter(is_unordered)?;
        if !polls {
            return Some(before(store));
        }
        self.hear_store(slot, from);
        None
    }

    /// Keeps a race between two cores' scalar code back if its load may turn out to poll, and gives any other back.
    pub(super) fn unless_polling(&mut self, race: Box<Race>) -> Option<Box<Race>> {
        let load = race.parties.iter().find(|party| party.kind == AccessKind::Read);
        let line =
            load.filter(|_| race.parties.iter().all(|party| party.pipe == Pipe::S)).map(|it| it.site.line);
        let Some(reader) = self.polling.readers.iter_mut().find(|reader| Some(reader.line) == line) else {
            return Some(race);
        };
        reader.race.get_or_insert(race);
        None
    }

    /// Reports the races whose loads have not polled.
    pub fn check_polling_at_end(&mut self) {
        for Reader { polls, race, .. } in core::mem::take(&mut self.polling.readers) {
            if let Some(race) = race.filter(|_| !polls) {
                let site = race.parties[0].site;
                self.faults.report(Fault::CoreOverlap(race), Some(site));
            }
        }
    }
}
