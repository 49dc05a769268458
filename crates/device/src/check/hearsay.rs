//! Happens-before between blocks.
//!
//! A [`Signal`] speaks of one block only, which keeps it small. What a core hears of other blocks goes into a log of its
//! own, and a signal has a lane for the length of that log. So news travels on within the block with every flag.

use alloc::{collections::VecDeque, rc::Rc, vec::Vec};

use super::{Signal, Stamp};

/// A signal from before a core's oldest entry is taken to know that entry, which can hide a race but invents none.
const MOST_ENTRIES: usize = 1024;

/// "All this has finished", for any number of blocks. It is sorted by block.
#[derive(Clone, Debug, Default)]
pub(crate) struct News(Vec<(u32, Signal)>);

impl News {
    pub fn of_block(&self, block: u32) -> Option<&Signal> {
        self.0.binary_search_by_key(&block, |entry| entry.0).ok().map(|place| &self.0[place].1)
    }

    pub fn add(&mut self, block: u32, signal: &Signal) {
        match self.0.binary_search_by_key(&block, |entry| entry.0) {
            Ok(place) => self.0[place].1.join(signal),
            Err(place) => self.0.insert(place, (block, *signal)),
        }
    }

    pub fn join(&mut self, other: &Self) {
        other.0.iter().for_each(|(block, signal)| self.add(*block, signal));
    }

    /// When the last of its work ends.
    pub fn cycles(&self) -> f64 {
        self.0.iter().map(|(_, signal)| signal.moment().cycles).fold(0.0, f64::max)
    }

    pub fn covers(&self, block: u32, stamp: Stamp) -> bool {
        self.of_block(block).is_some_and(|signal| signal.covers(stamp))
    }

    fn includes(&self, other: &Self) -> bool {
        other.0.iter().all(|(block, signal)| self.of_block(*block).is_some_and(|own| own.includes(signal)))
    }
}

/// What one core has heard. Each entry includes those before it.
#[derive(Debug, Default)]
pub(crate) struct Hearsay {
    entries: VecDeque<Rc<News>>,
    dropped: u32,
}

impl Hearsay {
    /// Adds an entry, and says how many there have been. After a barrier all cores share one.
    pub fn hear(&mut self, news: &Rc<News>) -> u32 {
        let mut entry = news.clone();
        if let Some(latest) = self.entries.back().filter(|latest| !news.includes(latest)) {
            Rc::make_mut(&mut entry).join(latest);
        }
        if self.entries.len() == MOST_ENTRIES {
            self.entries.pop_front();
            self.dropped += 1;
        }
        self.entries.push_back(entry);
        self.dropped + self.entries.len() as u32
    }

    /// What it knew after `count` entries.
    pub fn after(&self, count: u32) -> Option<&News> {
        self.entries.get(count.checked_sub(1)?.saturating_sub(self.dropped) as usize).map(|news| &**news)
    }
}
