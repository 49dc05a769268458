//! A set of element indices that is small when it is regular.

use alloc::vec::Vec;
use core::ops::Range;

const PAGE: u64 = 1 << 15;

/// Sorted runs that neither overlap nor touch, kept in pages so that an insertion moves little memory.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ElementSet {
    pages: Vec<Vec<Range<u16>>>,
    len: u64,
}

/// How a range stands to the last run of its page.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LastRun {
    Extended,
    Holds,
    /// Nothing has been inserted.
    Elsewhere,
}

impl ElementSet {
    pub fn len(&self) -> u64 {
        self.len
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    #[inline]
    pub fn insert(&mut self, range: Range<u64>) {
        if self.meet_last_run(&range) == LastRun::Elsewhere {
            self.insert_noting(range, |_| ());
        }
    }

    /// Inserts a `range` that lies in the last run of its page, or goes on from it, as most of those in a loop do.
    #[inline]
    pub(crate) fn meet_last_run(&mut self, range: &Range<u64>) -> LastRun {
        let Some(last) = self.pages.get_mut((range.start / PAGE) as usize).and_then(|runs| runs.last_mut())
        else {
            return LastRun::Elsewhere;
        };
        let start = range.start % PAGE;
        let end = start + range.end.saturating_sub(range.start);
        if start == u64::from(last.end) && end <= PAGE {
            last.end = end as u16;
            self.len += end - start;
            LastRun::Extended
        } else if u64::from(last.start) <= start && end <= u64::from(last.end) {
            LastRun::Holds
        } else {
            LastRun::Elsewhere
        }
    }

    /// Inserts `range`, and tells `already` which parts of it were in the set before.
    pub fn insert_noting(&mut self, range: Range<u64>, mut already: impl FnMut(Range<u64>)) {
        for (page, new) in by_page(range) {
            if self.pages.len() <= page {
                self.pages.resize(page + 1, Vec::new());
            }
            let runs = &mut self.pages[page];
            self.len += u64::from(new.end - new.start);
            if let Some(last) = runs.last_mut().filter(|last| last.end == new.start) {
                last.end = new.end;
                continue;
            }
            let first = runs.partition_point(|run| run.end < new.start);
            let mut merged = new.clone();
            let mut past = first;
            for run in runs[first..].iter().take_while(|run| run.start <= new.end) {
                let common = run.start.max(new.start)..run.end.min(new.end);
                if !common.is_empty() {
                    self.len -= u64::from(common.end - common.start);
                    already(absolute(page, &common));
                }
                merged = merged.start.min(run.start)..merged.end.max(run.end);
                past += 1;
            }
            if past == first {
                runs.insert(first, merged);
            } else {
                runs[first] = merged;
                runs.drain(first + 1..past);
            }
        }
    }

    pub fn remove(&mut self, range: Range<u64>) {
        for (page, gone) in by_page(range.start..range.end.min(self.pages.len() as u64 * PAGE)) {
            let runs = &mut self.pages[page];
            let found = runs.partition_point(|run| run.end <= gone.start)
                ..runs.partition_point(|run| run.start < gone.end);
            if found.is_empty() {
                continue;
            }
            let kept = [runs[found.start].start..gone.start, gone.end..runs[found.end - 1].end];
            let removed = runs.splice(found, kept.into_iter().filter(|run| !run.is_empty()));
            self.len -=
                removed.map(|run| u64::from(run.end.min(gone.end) - run.start.max(gone.start))).sum::<u64>();
        }
    }

    /// Removes the members that are in `other` too, and returns them.
    pub fn take_common(&mut self, other: &Self) -> Self {
        let mut common = Self::default();
        for run in self.runs_in(0..u64::MAX) {
            for shared in other.runs_in(run) {
                common.insert(shared);
            }
        }
        for shared in common.runs_in(0..u64::MAX) {
            self.remove(shared);
        }
        common
    }

    pub fn contains(&self, index: u64) -> bool {
        let wanted = (index % PAGE) as u16;
        usize::try_from(index / PAGE).ok().and_then(|page| self.pages.get(page)).is_some_and(|runs| {
            runs.get(runs.partition_point(|run| run.end <= wanted)).is_some_and(|run| run.start <= wanted)
        })
    }

    /// Whether any member lies within `range`.
    pub fn meets(&self, range: Range<u64>) -> bool {
        by_page(range.start..range.end.min(self.pages.len() as u64 * PAGE)).any(|(page, wanted)| {
            let runs = &self.pages[page];
            runs.get(runs.partition_point(|run| run.end <= wanted.start))
                .is_some_and(|run| run.start < wanted.end)
        })
    }

    /// The members within `range`, as maximal runs in order.
    pub fn runs_in(&self, range: Range<u64>) -> impl Iterator<Item = Range<u64>> {
        let stored = range.start..range.end.min(self.pages.len() as u64 * PAGE);
        let mut pieces = by_page(stored)
            .flat_map(|(page, wanted)| {
                let runs = &self.pages[page];
                runs[runs.partition_point(|run| run.end <= wanted.start)..]
                    .iter()
                    .take_while(move |run| run.start < wanted.end)
                    .map(move |run| absolute(page, &(run.start.max(wanted.start)..run.end.min(wanted.end))))
            })
            .peekable();
        core::iter::from_fn(move || {
            let mut run = pieces.next()?;
            while let Some(next) = pieces.next_if(|next| next.start == run.end) {
                run.end = next.end;
            }
            Some(run)
        })
    }

    /// The non-members within `range`, as maximal runs in order.
    pub fn gaps_in(&self, range: Range<u64>) -> impl Iterator<Item = Range<u64>> {
        let mut from = range.start;
        self.runs_in(range.clone())
            .chain(core::iter::once(range.end..range.end))
            .map(move |run| core::mem::replace(&mut from, run.end)..run.start)
            .filter(|gap| !gap.is_empty())
    }

    /// How many members lie within `range`.
    pub fn count_in(&self, range: Range<u64>) -> u64 {
        self.runs_in(range).map(|run| run.end - run.start).sum()
    }

    pub fn first(&self) -> Option<u64> {
        self.runs_in(0..u64::MAX).next().map(|run| run.start)
    }
}

impl FromIterator<Range<u64>> for ElementSet {
    fn from_iter<I: IntoIterator<Item = Range<u64>>>(runs: I) -> Self {
        let mut set = Self::default();
        runs.into_iter().for_each(|run| set.insert(run));
        set
    }
}

fn by_page(range: Range<u64>) -> impl Iterator<Item = (usize, Range<u16>)> {
    let pages = if range.is_empty() { 0..0 } else { range.start / PAGE..range.end.div_ceil(PAGE) };
    pages.map(move |page| {
        let base = page * PAGE;
        (page as usize, range.start.saturating_sub(base) as u16..(range.end - base).min(PAGE) as u16)
    })
}

fn absolute(page: usize, run: &Range<u16>) -> Range<u64> {
    let base = page as u64 * PAGE;
    base + u64::from(run.start)..base + u64::from(run.end)
}

#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests {
    use alloc::vec;

    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn agrees_with_a_plain_array(ranges in prop::collection::vec((0..200_u64, 0..30_u64), 0..40)) {
            let origin = PAGE - 100;
            let mut set = ElementSet::default();
            let mut twice = ElementSet::default();
            let mut counts = vec![0; 230];
            for (start, len) in ranges {
                set.insert_noting(origin + start..origin + start + len, |run| twice.insert(run));
                (start..start + len).for_each(|index| counts[index as usize] += 1);
            }
            let having = |test: fn(i32) -> bool| (0..230).filter(|i| test(counts[*i as usize])).map(|i| origin + i).collect::<Vec<_>>();
            let all = origin..origin + 230;
            prop_assert_eq!(set.runs_in(all.clone()).flatten().collect::<Vec<_>>(), having(|count| count > 0));
            prop_assert_eq!(set.gaps_in(all.clone()).flatten().collect::<Vec<_>>(), having(|count| count == 0));
            prop_assert_eq!(twice.runs_in(all).flatten().collect::<Vec<_>>(), having(|count| count > 1));
            prop_assert_eq!(set.len(), having(|count| count > 0).len() as u64);

            twice.runs_in(0..u64::MAX).for_each(|run| set.remove(run));
            prop_assert_eq!(set.runs_in(0..u64::MAX).flatten().collect::<Vec<_>>(), having(|count| count == 1));
            prop_assert_eq!(set.len(), having(|count| count == 1).len() as u64);
        }
    }
}
