//! "Did you mean": the known name that is nearest to a misspelt one. The compiler, the scenario's keys and the command
//! all ask here. The crates that offer an edit distance need `std`.
//!
//! This crate is internal, and its items may change in any release.

#![no_std]

extern crate alloc;

use alloc::{vec, vec::Vec};

/// What was typed is cut to this many bytes, so that the work stays small whatever was pasted.
pub const LONGEST: usize = 64;

/// The first of the `known` names that are the fewest slips away from `typed`, and how many those are. A slip adds,
/// drops or changes a letter, or swaps two neighbours; letter case does not count.
pub fn nearest<T: AsRef<str>>(typed: &str, known: impl Iterator<Item = T>) -> Option<(T, usize)> {
    let typed = &typed.as_bytes()[..typed.len().min(LONGEST)];
    let measured = known.map(|name| {
        let slips = slips(typed, name.as_ref().as_bytes());
        (name, slips)
    });
    measured.min_by_key(|(_, slips)| *slips)
}

/// The optimal string alignment distance: Levenshtein's, with Damerau's swap.
fn slips(from: &[u8], to: &[u8]) -> usize {
    let same = |i: usize, j: usize| from[i - 1].eq_ignore_ascii_case(&to[j - 1]);
    // Row `i` has the distances from the first `i` bytes of `from` to each beginning of `to`.
    let mut before_last: Vec<usize> = Vec::new();
    let mut last: Vec<usize> = (0..=to.len()).collect();
    for i in 1..=from.len() {
        let mut row = vec![i; to.len() + 1];
        for j in 1..=to.len() {
            row[j] = (last[j - 1] + usize::from(!same(i, j))).min(last[j] + 1).min(row[j - 1] + 1);
            if i > 1 && j > 1 && same(i, j - 1) && same(i - 1, j) {
                row[j] = row[j].min(before_last[j - 2] + 1);
            }
        }
        before_last = core::mem::replace(&mut last, row);
    }
    last[to.len()]
}

#[cfg(test)]
mod tests {
    use super::nearest;

    #[test]
    fn each_kind_of_slip_counts_once() {
        for (typed, slips) in [
            ("LENGTH", 0),
            ("lenght", 1),
            ("lenth", 1),
            ("lengths", 1),
            ("lemgth", 1),
            ("elnght", 2),
            ("", 6),
        ] {
            assert_eq!(nearest(typed, ["length"].into_iter()), Some(("length", slips)), "{typed}");
        }
    }

    #[test]
    fn the_first_of_the_nearest_is_offered() {
        assert_eq!(nearest("baseX", ["stepM", "baseM", "baseN"].into_iter()), Some(("baseM", 1)));
        assert_eq!(nearest("baseX", core::iter::empty::<&str>()), None);
    }
}
