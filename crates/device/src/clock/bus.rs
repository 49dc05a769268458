//! What the cores share: the bandwidth of GM and of L2, and the contents of L2.
//!
//! Each bandwidth is a server with a backlog, and a transfer cannot end before the backlog that it joins has been
//! served. L2 starts empty and evicts the oldest data first; stores pass through it to GM. A warm L2 that has room for
//! all tensors serves every load, and keeps every store.

use alloc::vec::Vec;

use super::{Direction, Rates, Transfer};
use crate::ranges::Span;

/// L2's contents are remembered by where each transfer began, in a table that grows up to this size.
const MOST_ENTRIES: usize = 1 << 18;
/// So many lines with a short store under way are remembered.
const TAKEN_LINES: usize = 64;

#[derive(Clone, Copy, Debug, Default)]
struct L2Entry {
    /// The allocation and the address; 0 for none.
    key: u64,
    /// `filled` just after it came in.
    arrival: u64,
}

#[derive(Clone, Copy, Debug, Default)]
struct TakenLine {
    /// The allocation and the line; 0 for none.
    key: u64,
    until: f64,
}

#[derive(Debug)]
pub(crate) struct Bus {
    capacity: u64,
    holds_everything: bool,
    taken_lines: [TakenLine; TAKEN_LINES],
    gm_free: f64,
    l2_free: f64,
    /// The bytes that have ever entered L2.
    filled: u64,
    entries: Vec<L2Entry>,
    insertions: usize,
}

/// How a transfer fared.
pub(super) struct Passage {
    /// It cannot be through before this.
    pub earliest_end: f64,
    /// It has not gone further than L2.
    pub is_hit: bool,
}

impl Bus {
    pub fn new(l2_bytes: u64) -> Self {
        Self {
            capacity: l2_bytes,
            holds_everything: false,
            taken_lines: [TakenLine::default(); TAKEN_LINES],
            gm_free: 0.0,
            l2_free: 0.0,
            filled: 0,
            entries: alloc::vec![L2Entry::default(); 64],
            insertions: 0,
        }
    }

    /// Leaves L2 as an earlier launch on the same tensors would. If they do not fit, the oldest data has gone by the
    /// time that it is needed again (Huawei's `data_copy` sample: under 1% of hits).
    pub(super) fn warm_up(&mut self, tensor_bytes: u64) {
        self.holds_everything = tensor_bytes <= self.capacity;
    }

    /// Puts the transfer of `span` in line. `now` is the time that every core has reached.
    pub(super) fn pass(
        &mut self,
        now: f64,
        rates: &Rates,
        path: &Transfer,
        allocation: u32,
        span: Span,
        direction: Direction,
    ) -> Passage {
        let is_store = direction == Direction::Store;
        let bytes = span.size() as f64;
        let place = (u64::from(allocation) + 1) << 48 ^ span.start;
        let is_hit = self.holds_everything || (self.touch(place, span.size()) && !is_store);
        self.l2_free = self.l2_free.max(now) + bytes / rates.l2_bytes_per_cycle;
        let mut through_l2 = self.l2_free;
        if is_store && span.size() < rates.line {
            through_l2 = through_l2.max(self.take_line(place / rates.line, now, rates.line_turn));
        }
        if is_hit {
            return Passage { earliest_end: through_l2, is_hit };
        }
        let rows = if span.is_contiguous() { Span::run(span.start, span.size()) } else { span };
        let per_row = path.wasted_per_row + straddling(rows, rates.line) * rates.wasted_per_straddle;
        let turning = if is_store { rates.wasted_per_store.min(bytes / 2.0) } else { 0.0 };
        self.gm_free =
            self.gm_free.max(now) + (bytes + rows.rows as f64 * per_row + turning) / rates.gm_bytes_per_cycle;
        Passage { earliest_end: through_l2.max(self.gm_free), is_hit }
    }

    /// When a store to this line has had its turn. Requests for one line are served one at a time (Huawei's guide to
    /// memory access).
    fn take_line(&mut self, key: u64, now: f64, turn: f64) -> f64 {
        let line = &mut self.taken_lines[key as usize % TAKEN_LINES];
        let start = if line.key == key { line.until.max(now) } else { now };
        *line = TakenLine { key, until: start + turn };
        line.until
    }

    /// Whether a transfer that began at this place is still in L2. If not, it now is.
    fn touch(&mut self, key: u64, bytes: u64) -> bool {
        let pair = self.pair(key);
        let known = (pair..pair + 2).find(|place| self.entries[*place].key == key);
        if known.is_some_and(|place| self.filled - self.entries[place].arrival + bytes <= self.capacity) {
            return true;
        }
        self.filled += bytes;
        self.put(known, L2Entry { key, arrival: self.filled });
        self.insertions += 1;
        if 8 * self.insertions > self.entries.len() && self.entries.len() < MOST_ENTRIES {
            let larger = alloc::vec![L2Entry::default(); 4 * self.entries.len()];
            let old = core::mem::replace(&mut self.entries, larger);
            old.into_iter().filter(|entry| entry.key != 0).for_each(|entry| self.put(None, entry));
        }
        false
    }

    /// The first of the two places that a key may have.
    fn pair(&self, key: u64) -> usize {
        let mixed = (key ^ key >> 23).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        (mixed >> 40) as usize & (self.entries.len() - 2)
    }

    fn put(&mut self, place: Option<usize>, entry: L2Entry) {
        let pair = self.pair(entry.key);
        let older = pair + usize::from(self.entries[pair + 1].arrival < self.entries[pair].arrival);
        self.entries[place.unwrap_or(older)] = entry;
    }
}

/// The share of the rows that touch one line more than their length needs.
fn straddling(span: Span, line: u64) -> f64 {
    // Rows start at offsets that are `grain` apart within a line.
    let grain = if span.rows == 1 { line } else { 1 << (span.pitch | line).trailing_zeros() };
    let last_byte = span.start % grain + (span.len - 1) % line;
    (last_byte / grain).min(line / grain) as f64 * grain as f64 / line as f64
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn straddling_is_the_count_over_a_full_period_of_rows() {
        for (start, len, pitch) in
            [(0, 128, 1024), (448, 128, 1024), (0, 2048, 24_574), (6, 128, 384), (0, 512, 1366), (500, 1, 3)]
        {
            let span = Span { start, len, pitch, rows: 512 };
            let extra =
                |row: &u64| span.row(*row).end.div_ceil(512) - span.row(*row).start / 512 > len.div_ceil(512);
            assert_eq!(straddling(span, 512), (0..512).filter(extra).count() as f64 / 512.0, "{span:?}");
        }
    }
}
