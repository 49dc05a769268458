//! What the quick formulas of all kernels share: the values to try, how pipes overlap, and the order by cost.

use alloc::vec::Vec;

use ascend_spec::order::sort_by_number;
use ascend_spec::{Key, Value};

/// Pipes never overlap perfectly, so of two tilings with one bottleneck the one with less other work wins.
const UNHIDDEN_SHARE: f64 = 0.03;

/// Values for tiling keys. The tiler chooses the keys that are left out.
pub(crate) type Choice = Vec<(Key, Value)>;

/// The quick formula's order.
pub(crate) struct Ranking {
    /// The most promising first.
    pub choices: Vec<Choice>,
    /// How many tilings were ranked to find them.
    pub ranked: usize,
}

/// The pinned value, or else each of `values` once. Nothing is legal with a 0.
pub(crate) fn options(pinned: Option<u32>, values: &[u32]) -> Vec<u32> {
    let mut options = Vec::new();
    for value in if pinned.is_some() { pinned.as_slice() } else { values } {
        if *value > 0 && !options.contains(value) {
            options.push(*value);
        }
    }
    options
}

/// The longest of `times`, and a little for each.
pub(crate) fn overlapped(times: &[f64]) -> f64 {
    times.iter().fold(0.0, |most: f64, time| most.max(*time)) + UNHIDDEN_SHARE * times.iter().sum::<f64>()
}

/// Sorts by a positive cost, whose bits are in its order, and keeps the order of equals.
pub(crate) fn sort_by_cost<T>(items: &mut Vec<T>, cost: impl Fn(&T) -> f64) {
    sort_by_number(items, |item| cost(item).to_bits().into());
}
