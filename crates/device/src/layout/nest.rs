//! Nested loops around the copy of one run of bits, each with a stride at either end.

use alloc::vec::Vec;
use core::cmp::Reverse;
use core::ops::Range;

use super::times;

/// One end of a copy.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum End {
    To,
    From,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Loop {
    pub count: u64,
    pub to: i64,
    pub from: i64,
}

impl Loop {
    pub(super) fn stride(&self, end: End) -> i64 {
        if end == End::To { self.to } else { self.from }
    }

    /// Whether `outer` merely goes on where this one stops.
    fn is_continued_by(&self, outer: &Self) -> bool {
        outer.to == times(self.count, self.to) && outer.from == times(self.count, self.from)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Nest {
    pub(super) to: i64,
    pub(super) from: i64,
    pub(super) len: i64,
    /// The outermost first, which is the one with the longest stride in the source.
    pub(super) loops: Vec<Loop>,
}

/// What lies inside some of a nest's loops, for one turn of each.
#[derive(Clone, Copy)]
pub(super) struct Inner<'a> {
    pub to: i64,
    pub from: i64,
    pub len: i64,
    pub loops: &'a [Loop],
}

impl Nest {
    /// With runs as long as they can be. `None` if it moves nothing.
    pub fn new(to: i64, from: i64, len: i64, loops: impl IntoIterator<Item = Loop>) -> Option<Self> {
        let mut loops: Vec<Loop> = loops.into_iter().filter(|it| it.count != 1).collect();
        if len == 0 || loops.iter().any(|it| it.count == 0) {
            return None;
        }
        let mut len = len;
        while let Some(place) = loops.iter().position(|it| it.to == len && it.from == len) {
            len = times(loops.remove(place).count, len);
        }
        loops.sort_unstable_by_key(|it| Reverse([it.from.unsigned_abs(), it.to.unsigned_abs()]));
        loops.dedup_by(|inner, outer| {
            let is_one = inner.is_continued_by(outer);
            if is_one {
                *outer = Loop { count: inner.count.saturating_mul(outer.count), ..*inner };
            }
            is_one
        });
        Some(Self { to, from, len, loops })
    }

    /// The copy back.
    pub(super) fn reversed(&self) -> Option<Self> {
        let loops = self.loops.iter().map(|it| Loop { to: it.from, from: it.to, ..*it });
        Self::new(self.from, self.to, self.len, loops)
    }

    /// How many bits it writes.
    pub(super) fn volume(&self) -> i64 {
        self.loops.iter().fold(self.len, |bits, it| times(it.count, bits))
    }

    pub(super) fn all(&self) -> Inner<'_> {
        Inner { to: self.to, from: self.from, len: self.len, loops: &self.loops }
    }
}

impl<'a> Inner<'a> {
    /// From its lowest bit at one end to its highest.
    pub fn hull(&self, end: End) -> Range<i64> {
        let start = if end == End::To { self.to } else { self.from };
        self.loops.iter().fold(start..start.saturating_add(self.len), |hull, it| {
            let reach = times(it.count - 1, it.stride(end));
            hull.start.saturating_add(reach.min(0))..hull.end.saturating_add(reach.max(0))
        })
    }

    /// The turns of its outermost loop. It has none if it is a single run.
    pub fn turns(self) -> impl Iterator<Item = Inner<'a>> {
        let (outer, loops) = self.loops.split_first().unwrap_or((&Loop { count: 0, to: 0, from: 0 }, &[]));
        (0..outer.count as i64).map(move |turn| Inner {
            to: self.to + turn * outer.to,
            from: self.from + turn * outer.from,
            len: self.len,
            loops,
        })
    }

    /// Shows `visit` where each run goes, and where it comes from.
    pub fn each_run(self, visit: &mut impl FnMut(i64, i64)) {
        match self.loops {
            [] => visit(self.to, self.from),
            [_] => self.turns().for_each(|run| visit(run.to, run.from)),
            _ => self.turns().for_each(|inner| inner.each_run(visit)),
        }
    }

    /// Whether all its runs begin and end on bytes.
    pub fn is_bytewise(&self) -> bool {
        self.loops.iter().fold(self.to | self.from | self.len, |bits, it| bits | it.to | it.from) % 8 == 0
    }
}
