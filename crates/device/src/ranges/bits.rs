//! Ranges of places in a row of words that has a bit for each place. Past the row's end every bit is 0.

use core::ops::Range;

/// The bits of the word with this `number` that lie in `range`, which meets it.
#[inline]
pub(crate) fn mask(number: usize, range: &Range<u64>) -> u64 {
    let first = 64 * number as u64;
    let from = range.start.saturating_sub(first);
    let to = (range.end - first).min(64);
    u64::MAX >> (64 - (to - from)) << from
}

/// The words that meet `range`, which is not empty, each with its bits that lie in it.
pub(crate) fn words_in(words: &mut [u64], range: Range<u64>) -> impl Iterator<Item = (&mut u64, u64)> {
    let numbers = [range.start / 64, range.end.div_ceil(64)];
    let [first, past] = numbers.map(|number| number.min(words.len() as u64) as usize);
    words[first..past].iter_mut().zip(first..).map(move |(word, number)| (word, mask(number, &range)))
}

/// The first place in `range` whose bit differs from those of `passed`, or else its end.
pub(crate) fn skip(words: &[u64], range: Range<u64>, passed: u64) -> u64 {
    let mut at = range.start;
    while at < range.end {
        let Some(word) = words.get((at / 64) as usize) else {
            return if passed == 0 { range.end } else { at };
        };
        match (word ^ passed) >> (at % 64) {
            0 => at += 64 - at % 64,
            differing => return range.end.min(at + u64::from(differing.trailing_zeros())),
        }
    }
    range.end
}
