//! The shape of an access.

use core::ops::Range;

/// A strided rectangle: `rows` runs of `len`, each `pitch` after the one before. Checks work on the whole of it,
/// so that they cost by the instruction and not by the element.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Span {
    pub start: u64,
    pub len: u64,
    pub pitch: u64,
    pub rows: u64,
}

impl Span {
    pub fn run(start: u64, len: u64) -> Self {
        Self { start, len, pitch: len, rows: 1 }
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0 || self.rows == 0
    }

    /// Whether the rows leave no gaps.
    pub fn is_contiguous(&self) -> bool {
        self.rows <= 1 || self.pitch == self.len
    }

    /// Just past the last row.
    pub fn end(&self) -> u64 {
        if self.is_empty() { self.start } else { self.start + (self.rows - 1) * self.pitch + self.len }
    }

    /// The sum of the rows' lengths.
    pub fn size(&self) -> u64 {
        self.len * self.rows
    }

    pub fn row(&self, row: u64) -> Range<u64> {
        let start = self.start + row * self.pitch;
        start..start + self.len
    }

    /// The rows, with touching ones joined.
    pub fn runs(self) -> impl Iterator<Item = Range<u64>> {
        let joined = if self.is_contiguous() { Self::run(self.start, self.size()) } else { self };
        (0..if self.is_empty() { 0 } else { joined.rows }).map(move |row| joined.row(row))
    }

    /// The elements of `1 << shift` bytes that the bytes below `limit` touch, even in part.
    pub(crate) fn element_runs(self, shift: u32, limit: u64) -> impl Iterator<Item = Range<u64>> {
        let runs = self.runs().take_while(move |run| run.start < limit);
        runs.map(move |run| run.start >> shift..(run.end.min(limit) + (1 << shift) - 1) >> shift)
    }

    /// One run cut off at `limit`, or the rows that end by then.
    pub(crate) fn clipped(self, limit: u64) -> Self {
        if self.is_contiguous() {
            return Self::run(self.start, limit.min(self.end()).saturating_sub(self.start));
        }
        let past = self.rows_in(&(limit..u64::MAX));
        Self { rows: if past.is_empty() { self.rows } else { past.start }, ..self }
    }

    /// The first stretch that both cover.
    pub fn first_overlap(&self, other: &Self) -> Option<Range<u64>> {
        let joined =
            |span: &Self| if span.is_contiguous() { Self::run(span.start, span.size()) } else { *span };
        let own = joined(self);
        let other = joined(other);
        if own.rows > 1 && other.rows > 1 && own.pitch == other.pitch && own.pitch > 0 {
            // Side by side in one matrix, which is the usual case, they can be told apart by their columns.
            let ahead = (other.start % own.pitch + own.pitch - own.start % own.pitch) % own.pitch;
            if ahead >= own.len && ahead + other.len <= own.pitch {
                return None;
            }
        }
        own.rows_in(&(other.start..other.end())).map(|row| own.row(row)).find_map(|row| {
            let met = other.row(other.rows_in(&row).next()?);
            Some(row.start.max(met.start)..row.end.min(met.end))
        })
    }

    /// Every stretch that both cover.
    pub(crate) fn common_runs(self, other: Self) -> impl Iterator<Item = Self> {
        self.runs().flat_map(move |own| {
            other.rows_in(&own).map(move |row| {
                let met = other.row(row);
                let start = own.start.max(met.start);
                Self::run(start, own.end.min(met.end) - start)
            })
        })
    }

    /// The rows that overlap `range`.
    pub fn rows_in(&self, range: &Range<u64>) -> Range<u64> {
        if self.is_empty() || range.is_empty() || range.end <= self.start || range.start >= self.end() {
            return 0..0;
        }
        if self.pitch == 0 {
            return 0..self.rows;
        }
        let first = (range.start + 1).saturating_sub(self.start + self.len).div_ceil(self.pitch);
        first..(range.end - self.start).div_ceil(self.pitch).min(self.rows)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_in_finds_exactly_the_overlapping_rows() {
        for (len, pitch) in [(3, 5), (5, 5), (7, 5), (2, 0)] {
            let span = Span { start: 4, len, pitch, rows: 4 };
            for range in (0..30).flat_map(|start| (start + 1..31).map(move |end| start..end)) {
                let overlaps =
                    |row: &u64| span.row(*row).start < range.end && range.start < span.row(*row).end;
                assert!(span.rows_in(&range).eq((0..4).filter(overlaps)), "{span:?} {range:?}");
            }
        }
    }
}
