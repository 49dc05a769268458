//! Which of the long shapes a test can afford.
//!
//! 65,536 columns take a few instructions, and 65,536 rows a million. The runs so far show which extents are of which
//! kind. One run past the longest edge passes the shorter ones too, so it is those that a slow extent does without.

use alloc::vec::Vec;

use super::space::Case;

/// Up to this, an extent is tried whatever it costs.
const SHORT: u64 = 2048;
/// The units of work that the long shapes may take together, for each shape that the test is asked to try.
const WORK_PER_SHAPE: u64 = 1_000_000;
/// A run's work is counted in slices, so it may have been this much more.
const UNCOUNTED_WORK: u64 = 50_000;
/// It is fixed, so that the result is the same on any number of threads.
const TOGETHER: usize = 8;

pub(super) struct Allowance {
    left: u64,
    /// The extents of the runs that have come to their end, each with its work.
    known: Vec<(Vec<u64>, u64)>,
}

pub(super) fn is_long(case: &Case) -> bool {
    case.extents.iter().any(|extent| *extent > SHORT)
}

/// Takes those that are tried whatever they cost: the longest in each extent, and the largest.
pub(super) fn take_extremes(cases: &mut Vec<Case>) -> Vec<Case> {
    let most = |measure: &dyn Fn(&Case) -> u64| cases.iter().max_by_key(|it| measure(it)).cloned();
    let rank = cases.first().map_or(0, |case| case.extents.len());
    let longest = (0..rank).map(|number| most(&|case| case.extents[number]));
    let largest = most(&|case| case.extents.iter().copied().fold(1, u64::saturating_mul));
    let extremes: Vec<Case> = longest.chain([largest]).flatten().collect();
    cases.extract_if(.., |case| extremes.contains(case)).collect()
}

impl Allowance {
    pub fn new(shapes: usize) -> Self {
        Self { left: WORK_PER_SHAPE.saturating_mul(shapes as u64), known: Vec::new() }
    }

    pub fn learn(&mut self, case: &Case, work: u64) {
        self.known.push((case.extents.clone(), work + UNCOUNTED_WORK));
    }

    pub fn spend(&mut self, work: u64) {
        self.left = self.left.saturating_sub(work);
    }

    /// At most what a case takes, if work grows no faster than each extent. With nothing known it is 0.
    fn estimate(&self, case: &Case) -> u64 {
        let scaled = |(extents, work): &(Vec<u64>, u64)| {
            let growth = case.extents.iter().zip(extents).filter(|(to, from)| to > from);
            growth.fold(*work, |work, (to, from)| work.saturating_mul(*to) / (*from).max(1))
        };
        self.known.iter().map(scaled).min().unwrap_or(0)
    }

    /// Takes the few cheapest cases, as far as what is left covers them.
    pub fn take_affordable(&self, cases: &mut Vec<Case>) -> Vec<Case> {
        cases.sort_by_cached_key(|case| self.estimate(case));
        let mut work = 0_u64;
        let is_covered = |case: &&Case| {
            work = work.saturating_add(self.estimate(case));
            work <= self.left
        };
        let count = cases.iter().take(TOGETHER).take_while(is_covered).count();
        cases.drain(..count).collect()
    }
}
