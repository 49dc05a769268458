//! Sorting within rows. Equal scores keep their order, and a never-written score spoils its whole row.

use alloc::{vec, vec::Vec};

use super::super::Mode;
use super::super::records::{NAN_KEY, Record, keys};
use super::super::unit::{Mark, Pack};
use super::number::Number;
use super::{Operands, Outcome};
use crate::dtype::DType;

/// Where each result comes from, and the mark of its row.
struct Ranking {
    places: Vec<usize>,
    marks: Vec<Mark>,
}

impl Ranking {
    /// The first `kept` of each row of `length` scores.
    fn of(it: &Operands, scores: &Pack, dtype: DType, [length, kept]: [usize; 2]) -> Self {
        let keys = keys(dtype, &scores.bytes);
        // NaN comes first in either direction (`TopK.md`).
        let rank = |key: i128| if it.mode == Mode::Ascending && key != NAN_KEY { key } else { -key };
        let mut ranking = Self { places: Vec::new(), marks: Vec::new() };
        for row in 0..it.rows {
            let mut places: Vec<_> = (row * length..(row + 1) * length).collect();
            let mark = scores.mark(row, length * dtype.size() as usize);
            places.sort_by_key(|place| keys.get(*place).copied().map(rank));
            places.truncate(kept);
            ranking.marks.extend(places.iter().map(|_| mark));
            ranking.places.extend(places);
        }
        ranking
    }

    /// The `items` of `size` bytes, in this order.
    fn apply(&self, items: &Pack, size: usize) -> Pack {
        let mut sorted = items.take(size, &self.places);
        for (index, mark) in self.marks.iter().enumerate().filter(|(_, mark)| **mark != 0) {
            sorted.marks.resize(self.places.len() * size, 0);
            sorted.marks[index * size..][..size].fill(*mark);
        }
        sorted
    }
}

/// Records, from the scores and their indices. The two spare bytes after a half are 0 here.
pub(super) fn into_pairs(it: &Operands) -> Option<Vec<Outcome>> {
    let (Some(scores), Some(indices)) = (it.array(0), it.array(1)) else { return Some(Vec::new()) };
    let count = scores.len.min(indices.len * indices.size() / 4);
    let size = scores.size().min(4);
    let mut records = Pack::default();
    for index in 0..count {
        let spare = Pack { bytes: vec![0; (4 - size) * usize::from(it.has_values)], marks: Vec::new() };
        records.append(8 * index, scores.pack.part(index * size, size), size);
        records.append(8 * index + size, spare, 4 - size);
        records.append(8 * index + 4, indices.pack.part(index * 4, 4), 4);
    }
    sorted(it, &records, Record::PAIR, count)
}

/// Records, from records.
pub(super) fn pairs(it: &Operands) -> Option<Vec<Outcome>> {
    let Some(records) = it.array(0) else { return Some(Vec::new()) };
    sorted(it, &records.pack, Record::PAIR, records.len * records.size() / 8)
}

pub(super) fn proposals(it: &Operands) -> Option<Vec<Outcome>> {
    let Some(records) = it.array(0) else { return Some(Vec::new()) };
    sorted(it, &records.pack, Record::proposal(records.element.dtype()), records.len / 8)
}

fn sorted(it: &Operands, records: &Pack, record: Record, count: usize) -> Option<Vec<Outcome>> {
    let dtype = it.array(0)?.element.dtype();
    let ranking = Ranking::of(it, &record.scores(records, dtype, count), dtype, [count / it.rows; 2]);
    Some(vec![Outcome::Elements(ranking.apply(records, record.bytes as usize))])
}

/// The first values of each row and their indices. The inputs are the values; their indices, or else those count from
/// 0 in each row; and for each row whether it is finished, which makes its indices its length.
pub(super) fn top(it: &Operands) -> Option<Vec<Outcome>> {
    let Some(values) = it.array(0) else { return Some(Vec::new()) };
    let length = values.len / it.rows;
    let ranking = Ranking::of(it, &values.pack, values.element.dtype(), [length, it.wanted(0) / it.rows]);
    let finished = it.input(2);
    let is_finished = |place: usize| finished.at(place / length);
    let indices = match it.array(1).filter(|indices| indices.len == values.len) {
        Some(indices) => {
            let size = indices.size();
            let mut sorted = ranking.apply(&indices.pack, size);
            for (index, place) in sorted.bytes.chunks_exact_mut(size).zip(&ranking.places) {
                if is_finished(*place).value != 0.0 {
                    index.copy_from_slice(&(length as u64).to_le_bytes()[..size]);
                }
            }
            Outcome::Elements(sorted)
        }
        None => {
            let index = |(place, mark): (&usize, &Mark)| {
                let own = Number { value: (place % length) as f32, mark: *mark };
                own.with(is_finished(*place), |own, is_done| if is_done == 0.0 { own } else { length as f32 })
            };
            Outcome::Numbers(ranking.places.iter().zip(&ranking.marks).map(index).collect())
        }
    };
    Some(vec![Outcome::Elements(ranking.apply(&values.pack, values.size())), indices])
}
