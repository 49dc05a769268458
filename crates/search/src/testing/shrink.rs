//! Makes a failing case as plain and as small as it can be and still fail for the same cause.

use alloc::vec::Vec;

use super::space::{Case, Space};
use crate::bench::lab::Lab;
use crate::bench::outcome::Outcome;

/// No more runs than about this are spent on one failure.
pub(super) const MOST_RUNS: usize = 36;
/// Candidates that are run together. It is fixed, so that the result is the same on any number of threads.
const TOGETHER: usize = 4;

#[derive(Clone)]
pub(super) struct Failure {
    pub case: Case,
    pub outcome: Outcome,
}

struct Shrinking<'a> {
    lab: &'a Lab,
    space: &'a Space,
    best: Failure,
    tried: Vec<Case>,
}

pub(super) async fn shrink(lab: &Lab, space: &Space, failure: Failure) -> Failure {
    let mut shrinking = Shrinking { lab, space, tried: [failure.case.clone()].into(), best: failure };
    shrinking.simplify().await;
    let mut has_shrunk = true;
    while has_shrunk && shrinking.tried.len() < MOST_RUNS {
        has_shrunk = false;
        for number in space.varying() {
            let candidates = shrinking.shorter(number);
            has_shrunk |= shrinking.take_first(candidates).await;
        }
    }
    let lenient = Case { counts_every_element: false, ..shrinking.best.case.clone() };
    shrinking.take_first([lenient].into()).await;
    shrinking.best
}

impl Shrinking<'_> {
    /// Goes back to the default values and the given types, where the failure does not need the others.
    async fn simplify(&mut self) {
        let plain = Case { ranges: self.space.given().ranges, ..self.best.case.clone() };
        self.take_first([plain].into()).await;
        for input in 0..self.space.free_inputs.len() {
            let mut case = self.best.case.clone();
            case.ranges[input] = None;
            self.take_first([case].into()).await;
        }
        self.take_first([Case { types: 0, ..self.best.case.clone() }].into()).await;
    }

    /// The best case with one extent made shorter, the shortest first. Most keep its remainder in a block.
    fn shorter(&self, number: usize) -> Vec<Case> {
        let best = &self.best.case;
        let length = best.extents[number];
        let block = self.space.dtype(best.types).per_block();
        let rest = length % block;
        let shares = [length / 64, length / 8, length / 2, length - length / 4];
        let alike = shares.map(|share| share / block * block + rest);
        let mut lengths: Vec<u64> =
            [self.space.extents[number].least, 2, block, block + 1].into_iter().chain(alike).collect();
        lengths.retain(|shorter| (1..length).contains(shorter));
        lengths.sort_unstable();
        lengths.dedup();
        let with = |length| {
            let mut case = best.clone();
            case.extents[number] = length;
            case
        };
        lengths.into_iter().map(with).collect()
    }

    /// Takes the first of the candidates that fails for the same cause, and says whether there is one.
    async fn take_first(&mut self, mut candidates: Vec<Case>) -> bool {
        candidates.retain(|case| self.space.allows(&case.extents) && !self.tried.contains(case));
        for cases in candidates.chunks(TOGETHER) {
            self.tried.extend_from_slice(cases);
            let outcomes = self.lab.run_all(cases.iter().map(|case| self.space.job(case)).collect()).await;
            let cause = self.best.outcome.cause();
            if let Some((case, outcome)) = cases.iter().zip(outcomes).find(|(_, it)| it.cause() == cause) {
                self.best = Failure { case: case.clone(), outcome };
                return true;
            }
        }
        false
    }
}
