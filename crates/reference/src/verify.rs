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
/// About this many pairs of elements show how often two match by chance.
const CHANCE_SAMPLES: u64 = 1 << 16;

#[derive(Clone, Copy, Debug)]
pub struct Tolerances {
    pub rtol: f64,
    pub atol: f64,
    pub error_tol: f64,
}

impl Tolerances {
    #[inline]
    pub fn accept(self, actual: f64, expected: f64) -> bool {
        let difference = (actual - expected).abs();
        if difference.is_finite() {
            difference <= self.atol + self.rtol * expected.abs()
        } else {
            actual == expected || (actual.is_nan() && expected.is_nan())
        }
    }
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
    /// Elements that match only as NaN does NaN, or an infinity the same infinity.
    pub not_finite: u64,
}

impl Comparison {
    pub fn new(dtype: DType, total: u64, tolerances: Tolerances) -> Self {
        let hasher = Box::new(Xxh3Default::new());
        let wrong = ElementSet::default();
        Self { dtype, total, tolerances, done: 0, hasher, max_abs_error: 0.0, wrong, not_finite: 0 }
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
                let actual = &actual[bytes(&run)];
                let expected = &expected[bytes(&run)];
                if !are_identical(actual, expected) {
                    self.compare(run, actual, expected);
                }
                if has_non_finite(self.dtype, expected) {
                    let pairs = pairs(self.dtype, actual, expected);
                    let alike =
                        pairs.filter(|pair| !pair.1.is_finite() && self.tolerances.accept(pair.0, pair.1));
                    self.not_finite += alike.count() as u64;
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

    /// Whether the finished comparison has found no more matches than elements from different places give, as between
    /// the results of different inputs. An output of only zeros is the result of none.
    pub fn is_unrelated(&self, actual: &[u8], expected: &[u8], written: &ElementSet) -> bool {
        let compared = written.len();
        if 4 * self.wrong.len() <= compared || actual.iter().all(|byte| *byte == 0) {
            return false;
        }
        let stride = compared.div_ceil(CHANCE_SAMPLES);
        let matches_elsewhere = |index: &u64| {
            let elsewhere = self.dtype.get(expected, (index + self.total / 2) % self.total);
            let pair = self.dtype.get(actual, *index).zip(elsewhere);
            pair.is_some_and(|(actual, expected)| self.tolerances.accept(actual, expected))
        };
        let sampled = written.runs_in(0..self.total).flatten().step_by(stride as usize);
        let by_chance = sampled.filter(matches_elsewhere).count() as u64;
        // Five standard deviations, and a few more for a count that happens to be near 0.
        let most_by_chance = by_chance + 5 * by_chance.isqrt() + (compared / 8).min(12);
        compared - self.wrong.len() <= stride * most_by_chance
    }

    /// Whether the finished comparison has let differences pass only because the whole reference is below `atol`, as
    /// integers are when they are read as floats. Zeros would have passed too.
    pub fn is_blinded_by_atol(&self, expected: &[u8]) -> bool {
        /// A difference below this share of the largest value is rounding.
        const ROUNDING: f64 = 0.01;
        let mut magnitudes = (0..).map_while(|index| self.dtype.get(expected, index)).map(f64::abs);
        let keep_largest =
            |largest: f64, next: f64| (next <= self.tolerances.atol).then(|| largest.max(next));
        self.max_abs_error > 0.0
            && magnitudes
                .try_fold(0.0, keep_largest)
                .is_some_and(|largest| largest > 0.0 && self.max_abs_error > ROUNDING * largest)
    }

    fn compare(&mut self, elements: Range<u64>, actual: &[u8], expected: &[u8]) {
        let dtype = self.dtype;
        if dtype == DType::Float {
            let actual = actual.chunks(4 * GROUP);
            let expected = expected.chunks(4 * GROUP);
            for (first, (actual, expected)) in elements.step_by(GROUP).zip(actual.zip(expected)) {
                // A difference below this is neither a mismatch nor the largest so far.
                let harmless = (self.max_abs_error.min(self.tolerances.atol) as f32).next_down();
                if !differ_by_less(actual, expected, harmless) {
                    self.compare_values(first, floats(actual).zip(floats(expected)));
                }
            }
        } else if dtype == DType::Half {
            self.compare_values(elements.start, halves(actual).zip(halves(expected)));
        } else if dtype.size() == 8 && self.tolerances.rtol == 0.0 && self.tolerances.atol < 1.0 {
            // An `f64` cannot tell all 64-bit integers apart.
            for (index, (actual, expected)) in elements.zip(actual.chunks(8).zip(expected.chunks(8))) {
                if actual != expected {
                    self.compare_values(index, dtype.get(actual, 0).zip(dtype.get(expected, 0)).into_iter());
                    self.wrong.insert(index..index + 1);
                }
            }
        } else {
            self.compare_values(elements.start, pairs(dtype, actual, expected));
        }
    }

    fn compare_values(&mut self, first: u64, pairs: impl Iterator<Item = (f64, f64)>) {
        let tolerances = self.tolerances;
        let mut largest = self.max_abs_error;
        for (index, (actual, expected)) in (first..).zip(pairs) {
            let difference = (actual - expected).abs();
            if difference.is_finite() && difference > largest {
                largest = difference;
            }
            if !tolerances.accept(actual, expected) {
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

fn pairs(dtype: DType, actual: &[u8], expected: &[u8]) -> impl Iterator<Item = (f64, f64)> {
    (0..).map_while(move |index| dtype.get(actual, index).zip(dtype.get(expected, index)))
}

/// NaN and infinity have every bit of the exponent set, so adding its lowest bit carries into the sign.
pub fn has_non_finite(dtype: DType, bytes: &[u8]) -> bool {
    let (exponents, lowest_bits): (u32, u32) = match dtype {
        DType::Float => (0x7f80_0000, 0x0080_0000),
        DType::Half => (0x7c00_7c00, 0x0400_0400),
        DType::BFloat16 => (0x7f80_7f80, 0x0080_0080),
        _ => return false,
    };
    let (vectors, rest) = bytes.as_chunks::<16>();
    let mut last = [0; 16];
    last[..rest.len()].copy_from_slice(rest);
    let carries = |vector: &[u8; 16]| {
        (bytemuck::cast::<_, u32x4>(*vector) & u32x4::splat(exponents)) + u32x4::splat(lowest_bits)
    };
    let all = vectors.iter().fold(carries(&last), |all, vector| all | carries(vector));
    all & u32x4::splat(exponents + lowest_bits) != u32x4::ZERO
}

fn floats(bytes: &[u8]) -> impl Iterator<Item = f64> {
    bytes.as_chunks().0.iter().map(|bytes| f32::from_le_bytes(*bytes).into())
}

fn halves(bytes: &[u8]) -> impl Iterator<Item = f64> {
    bytes.as_chunks().0.iter().map(|bytes| half::f16::from_le_bytes(*bytes).to_f32().into())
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
