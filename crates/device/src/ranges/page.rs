//! One page of an [`ElementSet`](super::ElementSet).

use alloc::{boxed::Box, vec::Vec};
use core::ops::Range;

pub(super) const PAGE: u64 = 1 << 15;
const WORDS: usize = PAGE as usize / 64;
/// With more runs than this, making room for another would take longer than anything that bits are slower at.
const MOST_RUNS: usize = 64;

#[derive(Clone, Debug)]
pub(super) enum Page {
    /// In order. They neither overlap nor touch.
    Runs(Vec<Range<u16>>),
    Bits(Box<[u64; WORDS]>),
}

/// What [`Page::insert_at_a_glance`] has found of a range.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Glance {
    /// None of it was there, and now all is.
    Inserted,
    AllThere,
    /// Nothing has been inserted.
    Unsure,
}

/// The bits of the word with this `number` that lie in `range`, which meets it.
#[inline]
fn mask(number: usize, range: &Range<u16>) -> u64 {
    let from = usize::from(range.start).saturating_sub(64 * number);
    let to = (usize::from(range.end) - 64 * number).min(64);
    u64::MAX >> (64 - (to - from)) << from
}

fn words_of(range: &Range<u16>) -> Range<usize> {
    usize::from(range.start) / 64..usize::from(range.end).div_ceil(64)
}

/// The first place in `range` whose bit differs from those of `passed`.
fn find(words: &[u64; WORDS], range: Range<u16>, passed: u64) -> Option<u16> {
    words_of(&range).find_map(|number| {
        let differing = (words[number] ^ passed) & mask(number, &range);
        (differing != 0).then(|| 64 * number as u16 + differing.trailing_zeros() as u16)
    })
}

/// No range that it is given is empty.
impl Page {
    /// The first members within `wanted`, as far as they go on.
    #[inline]
    pub fn first_run_in(&self, wanted: Range<u16>) -> Option<Range<u16>> {
        match self {
            Self::Runs(runs) => {
                let run = runs.get(runs.partition_point(|run| run.end <= wanted.start))?;
                (run.start < wanted.end).then(|| run.start.max(wanted.start)..run.end.min(wanted.end))
            }
            Self::Bits(words) => {
                let start = find(words, wanted.clone(), 0)?;
                Some(start..find(words, start..wanted.end, u64::MAX).unwrap_or(wanted.end))
            }
        }
    }

    #[inline]
    pub fn contains(&self, place: u16) -> bool {
        match self {
            Self::Runs(_) => self.first_run_in(place..place + 1).is_some(),
            Self::Bits(words) => words[usize::from(place) / 64] >> (place % 64) & 1 != 0,
        }
    }

    /// Inserts a short range that is at either end of the last run, as most of those in a loop are, or in one word.
    #[inline]
    pub fn insert_at_a_glance(&mut self, new: Range<u16>) -> Glance {
        match self {
            Self::Runs(runs) => match &mut runs[..] {
                [.., last] if last.end == new.start => last.end = new.end,
                [.., last] if last.start <= new.start && new.end <= last.end => return Glance::AllThere,
                [only] if only.start == new.end => only.start = new.start,
                _ => return Glance::Unsure,
            },
            Self::Bits(words) => {
                let number = usize::from(new.start / 64);
                let mask = mask(number, &new);
                match words[number] & mask {
                    _ if new.start / 64 != (new.end - 1) / 64 => return Glance::Unsure,
                    0 => words[number] |= mask,
                    there => return if there == mask { Glance::AllThere } else { Glance::Unsure },
                }
            }
        }
        Glance::Inserted
    }

    pub fn insert(&mut self, new: Range<u16>) {
        match self {
            Self::Runs(runs) => {
                let first = runs.partition_point(|run| run.end < new.start);
                let past = runs.partition_point(|run| run.start <= new.end);
                if first == past {
                    runs.insert(first, new);
                } else {
                    runs[first] = runs[first].start.min(new.start)..runs[past - 1].end.max(new.end);
                    runs.drain(first + 1..past);
                }
            }
            Self::Bits(words) => words_of(&new).for_each(|number| words[number] |= mask(number, &new)),
        }
        self.keep_runs_few();
    }

    pub fn remove(&mut self, gone: Range<u16>) {
        match self {
            Self::Runs(runs) => {
                let first = runs.partition_point(|run| run.end <= gone.start);
                let past = runs.partition_point(|run| run.start < gone.end);
                if first < past {
                    let kept = [runs[first].start..gone.start, gone.end..runs[past - 1].end];
                    runs.drain(first..past);
                    kept.into_iter()
                        .rev()
                        .filter(|run| !run.is_empty())
                        .for_each(|run| runs.insert(first, run));
                }
            }
            Self::Bits(words) => words_of(&gone).for_each(|number| words[number] &= !mask(number, &gone)),
        }
        self.keep_runs_few();
    }

    fn keep_runs_few(&mut self) {
        if let Self::Runs(runs) = self
            && runs.len() > MOST_RUNS
        {
            let runs = core::mem::take(runs);
            *self = Self::Bits(Box::new([0; WORDS]));
            runs.into_iter().for_each(|run| self.insert(run));
        }
    }
}
