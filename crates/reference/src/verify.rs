//! Compares an output with its reference by the rule of the samples' `verify_result.py`.

use alloc::boxed::Box;
use core::ops::Range;

use ascend_device::DType;
use ascend_device::record::ElementSet;
use xxhash_rust::xxh3::Xxh3Default;

use super::share;

/// Elements that are hashed and compared together, while they are in the host's cache.
const STRETCH: u64 = 1 << 13;

#[derive(Clone, Copy, Debug)]
pub struct Tolerances {
    pub rtol: f64,
    pub atol: f64,
    pub error_tol: f64,
}

pub struct Comparison {
    pub dtype: DType,
    pub total: u64,
    pub tolerances: Tolerances,
    done: u64,
    hasher: Box<Xxh3Default>,
    pub max_abs_error: f64,
    /// Written, and outside the tolerance.
    pub wrong: ElementSet,
}

impl Comparison {
    pub fn new(dtype: DType, total: u64, tolerances: Tolerances) -> Self {
        let (hasher, wrong) = (Box::new(Xxh3Default::new()), ElementSet::default());
        Self { dtype, total, tolerances, done: 0, hasher, max_abs_error: 0.0, wrong }
    }

    /// Compares for about `budget` units of work. Returns the share that is done.
    pub fn advance(&mut self, actual: &[u8], expected: &[u8], written: &ElementSet, budget: u64) -> f32 {
        let size = self.dtype.size();
        let bytes = |elements: &Range<u64>| (elements.start * size) as usize..(elements.end * size) as usize;
        let stop = self.total.min(self.done.saturating_add(budget.max(1)));
        while self.done < stop {
            let stretch = self.done..self.total.min(self.done + STRETCH);
            self.hasher.update(&actual[bytes(&stretch)]);
            for run in written.runs_in(stretch.clone()) {
                let (actual, expected) = (&actual[bytes(&run)], &expected[bytes(&run)]);
                if !are_identical(actual, expected) {
                    self.compare(run, actual, expected);
                }
            }
            self.done = stretch.end;
        }
        share(self.done as f64, self.total as f64, self.done == self.total)
    }

    /// XXH3-64 of the output that has been compared.
    pub fn hash(&self) -> u64 {
        self.hasher.digest()
    }

    fn compare(&mut self, elements: Range<u64>, actual: &[u8], expected: &[u8]) {
        let dtype = self.dtype;
        if dtype == DType::Float {
            let float = |bytes: &[u8; 4]| f64::from(f32::from_le_bytes(*bytes));
            self.compare_values(
                elements.start,
                actual.as_chunks().0.iter().map(float).zip(expected.as_chunks().0.iter().map(float)),
            );
        } else {
            self.compare_values(
                elements.start,
                (0..).map_while(|index| dtype.get(actual, index).zip(dtype.get(expected, index))),
            );
        }
    }

    fn compare_values(&mut self, first: u64, pairs: impl Iterator<Item = (f64, f64)>) {
        let (Tolerances { rtol, atol, .. }, mut largest) = (self.tolerances, self.max_abs_error);
        for (index, (actual, expected)) in (first..).zip(pairs) {
            let difference = (actual - expected).abs();
            let is_close = if difference.is_finite() {
                largest = if difference > largest { difference } else { largest };
                difference <= atol + rtol * expected.abs()
            } else {
                actual == expected || (actual.is_nan() && expected.is_nan())
            };
            if !is_close {
                self.wrong.insert(index..index + 1);
            }
        }
        self.max_abs_error = largest;
    }
}

/// `==` on slices is a call to `memcmp`, which wasm has only as a loop over bytes. This compiles to vector code.
fn are_identical(a: &[u8], b: &[u8]) -> bool {
    a.iter().zip(b).fold(0, |differing, (a, b)| differing | (a ^ b)) == 0
}
