//! A set of element indices that is small when it is regular.

use alloc::vec::Vec;
use core::ops::Range;

use super::page::{Glance, PAGE, Page};

/// It is kept in pages, each as runs or, where those would be many, as bits. So an insertion takes a bounded time.
#[derive(Clone, Debug, Default)]
pub struct ElementSet {
    pages: Vec<Page>,
    len: u64,
}

impl PartialEq for ElementSet {
    fn eq(&self, other: &Self) -> bool {
        self.runs_in(0..u64::MAX).eq(other.runs_in(0..u64::MAX))
    }
}

impl Eq for ElementSet {}

impl ElementSet {
    pub fn len(&self) -> u64 {
        self.len
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    pub fn insert(&mut self, range: Range<u64>) {
        self.insert_noting(range, |_| ());
    }

    /// Does the same, and takes less time if the range is a few elements.
    #[inline]
    pub(crate) fn insert_short(&mut self, range: Range<u64>) {
        if self.insert_at_a_glance(&range) == Glance::Unsure {
            self.insert(range);
        }
    }

    /// Inserts a few elements, if that needs no search.
    #[inline]
    pub(crate) fn insert_at_a_glance(&mut self, range: &Range<u64>) -> Glance {
        let start = range.start % PAGE;
        let len = range.end.saturating_sub(range.start);
        let page = usize::try_from(range.start / PAGE).ok().and_then(|page| self.pages.get_mut(page));
        let Some(page) = page.filter(|_| len > 0 && start + len <= PAGE) else { return Glance::Unsure };
        let glance = page.insert_at_a_glance(start as u16..(start + len) as u16);
        self.len += if glance == Glance::Inserted { len } else { 0 };
        glance
    }

    /// Inserts `range`, and tells `already` which parts of it were in the set before.
    #[inline]
    pub fn insert_noting(&mut self, range: Range<u64>, mut already: impl FnMut(Range<u64>)) {
        self.insert_page_by_page(range, &mut already);
    }

    fn insert_page_by_page(&mut self, range: Range<u64>, already: &mut dyn FnMut(Range<u64>)) {
        for (number, new) in by_page(range) {
            if self.pages.len() <= number {
                self.pages.resize_with(number + 1, || Page::Runs(Vec::new()));
            }
            let page = &mut self.pages[number];
            self.len += new.len() as u64;
            if let Page::Runs(runs) = page
                && let Some(last) = runs.last_mut().filter(|last| last.end == new.start)
            {
                last.end = new.end;
                continue;
            }
            for common in runs_of(page, new.clone()) {
                self.len -= common.len() as u64;
                already(absolute(number, &common));
            }
            page.insert(new);
        }
    }

    pub fn remove(&mut self, range: Range<u64>) {
        for (number, gone) in by_page(self.stored(range)) {
            let page = &mut self.pages[number];
            self.len -= runs_of(page, gone.clone()).map(|run| run.len() as u64).sum::<u64>();
            page.remove(gone);
        }
    }

    /// The part of `range` that it has pages for.
    fn stored(&self, range: Range<u64>) -> Range<u64> {
        range.start..range.end.min(self.pages.len() as u64 * PAGE)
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

    #[inline]
    pub fn contains(&self, index: u64) -> bool {
        let wanted = (index % PAGE) as u16;
        let page = usize::try_from(index / PAGE).ok().and_then(|page| self.pages.get(page));
        page.is_some_and(|page| page.contains(wanted))
    }

    /// Whether any member lies within `range`.
    #[inline]
    pub fn meets(&self, range: Range<u64>) -> bool {
        !self.is_empty() && self.first_piece_in(range).is_some()
    }

    /// The first members within `range`, as far as they go on in their page.
    fn first_piece_in(&self, range: Range<u64>) -> Option<Range<u64>> {
        let mut pages = by_page(self.stored(range));
        pages.find_map(|(number, wanted)| Some(absolute(number, &self.pages[number].first_run_in(wanted)?)))
    }

    fn first_run_in(&self, range: Range<u64>) -> Option<Range<u64>> {
        let mut run = self.first_piece_in(range.clone())?;
        while run.end.is_multiple_of(PAGE) && run.end < range.end && self.contains(run.end) {
            run.end = self.first_piece_in(run.end..range.end)?.end;
        }
        Some(run)
    }

    /// The members within `range`, as maximal runs in order.
    pub fn runs_in(&self, mut range: Range<u64>) -> impl Iterator<Item = Range<u64>> {
        core::iter::from_fn(move || {
            let run = self.first_run_in(range.clone());
            range.start = run.as_ref().map_or(range.end, |run| run.end);
            run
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

/// The members of `page` within `wanted`.
fn runs_of(page: &Page, mut wanted: Range<u16>) -> impl Iterator<Item = Range<u16>> {
    core::iter::from_fn(move || {
        let run = page.first_run_in(Some(wanted.clone()).filter(|wanted| !wanted.is_empty())?)?;
        wanted.start = run.end;
        Some(run)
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
        fn agrees_with_a_plain_array(
            ranges in prop::collection::vec((0..200_u64, 0..30_u64), 0..40),
            is_scattered: bool,
        ) {
            let origin = PAGE - 100;
            let mut set = ElementSet::default();
            let mut twice = ElementSet::default();
            let mut counts = vec![0; 230];
            // That turns the first page into bits.
            (0..if is_scattered { 1000 } else { 0 }).for_each(|n| set.insert_short(2 * n..2 * n + 1));
            set.remove(0..2000);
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
