//! One page of an [`ElementSet`](super::ElementSet).

use alloc::{boxed::Box, vec::Vec};
use core::ops::Range;

use super::bits;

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

#[inline]
fn widened(range: &Range<u16>) -> Range<u64> {
    range.start.into()..range.end.into()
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
                let skip = |from, passed| bits::skip(&words[..], widened(&(from..wanted.end)), passed) as u16;
                let start = skip(wanted.start, 0);
                (start < wanted.end).then(|| start..skip(start, u64::MAX))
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
                let mask = bits::mask(number, &widened(&new));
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
            Self::Bits(words) => {
                bits::words_in(&mut words[..], widened(&new)).for_each(|(word, mask)| *word |= mask)
            }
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
            Self::Bits(words) => {
                bits::words_in(&mut words[..], widened(&gone)).for_each(|(word, mask)| *word &= !mask)
            }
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
