//! Compares an output with its reference by the rule of the samples' `verify_result.py`.

use alloc::boxed::Box;
use core::ops::Range;

use ascend_device::DType;
use ascend_device::record::ElementSet;
use wide::{f32x4, u32x4};
use xxhash_rust::xxh3::Xxh3Default;

use super::share;

/// Elements that are hashed and compared together, while they are in the host's cache.
const STRETCH: u64 = 1 << 13;
/// Floats that are passed over together when none of them is of interest.
const GROUP: usize = 32;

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
    #[inline(never)]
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
            let (actual, expected) = (actual.chunks(4 * GROUP), expected.chunks(4 * GROUP));
            for (first, (actual, expected)) in elements.step_by(GROUP).zip(actual.zip(expected)) {
                // A difference below this is neither a mismatch nor the largest so far.
                let harmless = (self.max_abs_error.min(self.tolerances.atol) as f32).next_down();
                if !differ_by_less(actual, expected, harmless) {
                    self.compare_values(first, floats(actual).zip(floats(expected)));
                }
            }
        } else if dtype.size() == 8 && self.tolerances.rtol == 0.0 && self.tolerances.atol < 1.0 {
            // An `f64` cannot tell all 64-bit integers apart.
            for (index, (actual, expected)) in elements.zip(actual.chunks(8).zip(expected.chunks(8))) {
                if actual != expected {
                    self.compare_values(index, dtype.get(actual, 0).zip(dtype.get(expected, 0)).into_iter());
                    self.wrong.insert(index..index + 1);
                }
            }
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

/// XXH3-64 of several outputs, one after another.
pub fn hash_all<'a>(outputs: impl Iterator<Item = &'a [u8]>) -> u64 {
    let mut hasher = Box::new(Xxh3Default::new());
    outputs.for_each(|bytes| hasher.update(bytes));
    hasher.digest()
}

fn floats(bytes: &[u8]) -> impl Iterator<Item = f64> {
    bytes.as_chunks().0.iter().map(|bytes| f32::from_le_bytes(*bytes).into())
}

/// Whether a whole group of floats differs by less than `limit`. Rounding cannot take a difference below it.
fn differ_by_less(a: &[u8], b: &[u8], limit: f32) -> bool {
    let Some((a, b)) = a.first_chunk::<{ 4 * GROUP }>().zip(b.first_chunk()) else { return false };
    let [a, b] = [a, b].map(|bytes| bytemuck::cast::<_, [f32x4; GROUP / 4]>(*bytes));
    let is_less = a.into_iter().zip(b).map(|(a, b)| (a - b).abs().simd_lt(f32x4::splat(limit)));
    is_less.fold(!f32x4::ZERO, |all, lanes| all & lanes).all()
}

/// `==` on slices is a call to `memcmp`, which wasm has only as a loop over bytes.
fn are_identical(a: &[u8], b: &[u8]) -> bool {
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<64>(), b.as_chunks::<64>());
    let differing = a.iter().zip(b).fold(u32x4::ZERO, |differing, (a, b)| {
        let [a, b]: [[u32x4; 4]; 2] = [bytemuck::cast(*a), bytemuck::cast(*b)];
        differing | (a[0] ^ b[0]) | (a[1] ^ b[1]) | (a[2] ^ b[2]) | (a[3] ^ b[3])
    });
    differing == u32x4::ZERO && a_rest == b_rest
}

#[cfg(test)]
mod tests {
    use alloc::vec::Vec;

    use super::*;

    /// One element is changed at a time, at every place in a group and in the rest after the last group.
    #[test]
    fn no_shortcut_passes_over_a_mismatch_or_the_largest_error() {
        const TOTAL: usize = 3 * GROUP + 5;
        let bytes = |floats: [f32; TOTAL]| floats.into_iter().flat_map(f32::to_le_bytes).collect::<Vec<_>>();
        let mut written = ElementSet::default();
        written.insert(0..TOTAL as u64);
        for (others, odd) in [0.0, 0.125].into_iter().flat_map(|others| {
            [0.125_f32.next_up(), 0.25, 0.25_f32.next_up(), f32::NAN].map(|odd| (others, odd))
        }) {
            for place in 0..TOTAL {
                let mut actual = [others / 2.0; TOTAL];
                (actual[(place + 1) % TOTAL], actual[place]) = (others, odd);
                let tolerances = Tolerances { rtol: 0.0, atol: 0.25, error_tol: 0.0 };
                let mut comparison = Comparison::new(DType::Float, TOTAL as u64, tolerances);
                comparison.advance(&bytes(actual), &bytes([0.0; TOTAL]), &written, u64::MAX);
                assert_eq!(comparison.max_abs_error, f64::from(odd.max(others)));
                assert_eq!(comparison.wrong.len(), u64::from(odd.is_nan() || odd > 0.25));
            }
        }
    }
}
