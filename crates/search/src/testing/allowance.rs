//! Which of the long shapes a test can afford.
//!
//! 65,536 columns take a few instructions, and 65,536 rows a million. The short shapes show which extents are of which
//! kind. One run past the longest edge passes the shorter ones too, so it is those that a slow extent does without.

use alloc::vec::Vec;
use core::cmp::Reverse;

use super::space::Case;

/// Up to this, an extent is tried whatever it costs.
const SHORT: u64 = 2048;
/// A run of less work than this, in units of about a nanosecond, is not worth saving.
const LITTLE_WORK: u64 = 15_000_000;
/// What all the others may take together, for each shape that the test is asked to try.
const WORK_PER_SHAPE: u64 = 3_000_000;
/// A run's work is counted in slices, so it may have been this much more.
const UNCOUNTED_WORK: u64 = 200_000;

pub(super) struct Allowance {
    work: u64,
    /// The extents of the runs that have come to their end, each with its work.
    known: Vec<(Vec<u64>, u64)>,
}

impl Allowance {
    pub fn new(shapes: usize) -> Self {
        Self { work: WORK_PER_SHAPE.saturating_mul(shapes as u64), known: Vec::new() }
    }

    pub fn is_long(case: &Case) -> bool {
        case.extents.iter().any(|extent| *extent > SHORT)
    }

    pub fn learn(&mut self, case: &Case, work: u64) {
        self.known.push((case.extents.clone(), work + UNCOUNTED_WORK));
    }

    /// At most what a case takes, if work grows no faster than each extent. With nothing known it is 0.
    fn estimate(&self, case: &Case) -> u64 {
        let scaled = |(extents, work): &(Vec<u64>, u64)| {
            let growth = case.extents.iter().zip(extents).filter(|(to, from)| to > from);
            growth.fold(*work, |work, (to, from)| work.saturating_mul(*to) / (*from).max(1))
        };
        self.known.iter().map(scaled).min().unwrap_or(0)
    }

    /// The cheap cases, the longest in each extent, the largest, and of the others the first that the allowance covers.
    /// The slowest come first, so that no thread is left alone with one at the end.
    pub fn choose(&self, mut cases: Vec<Case>) -> Vec<Case> {
        let most = |measure: &dyn Fn(&Case) -> u64| cases.iter().max_by_key(|it| measure(it)).cloned();
        let rank = cases.first().map_or(0, |case| case.extents.len());
        let longest = (0..rank).map(|number| most(&|case| case.extents[number]));
        let largest = most(&|case| case.extents.iter().copied().fold(1, u64::saturating_mul));
        let needed: Vec<Case> = longest.chain([largest]).flatten().collect();
        let mut left = self.work;
        cases.retain(|case| {
            let work = self.estimate(case);
            if work <= LITTLE_WORK || needed.contains(case) {
                return true;
            }
            left.checked_sub(work).map(|rest| left = rest).is_some()
        });
        cases.sort_by_cached_key(|case| Reverse(self.estimate(case)));
        cases
    }
}
