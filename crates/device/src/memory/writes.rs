//! Who wrote which elements of a GM tensor. Block maps and coverage are read from this.

use alloc::vec::Vec;
use core::ops::Range;

use crate::ranges::{ElementSet, Glance, Span};
use crate::site::{Instance, Line, Site};

/// Past the tensor's end, elements are told apart up to this distance; further out each write counts anew.
const FURTHEST_TRACKED: u64 = 1 << 32;
/// Scalar stores begin no new run once a tensor has this many. The sets of elements stay exact.
pub const MAX_LISTED_RUNS: usize = 1 << 20;
/// How many lines of source can take turns with their scalar stores, and still make one run each.
const OPEN_RUNS: usize = 4;

/// `count` writes of one shape by one core and line, a fixed distance apart, in one tile or in consecutive ones.
/// All in elements.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WriteRun {
    pub instance: Instance,
    pub line: Option<Line>,
    pub first_tile: u32,
    /// 0 or 1.
    pub tile_step: u32,
    pub first: Span,
    pub stride: u64,
    pub count: u32,
}

impl WriteRun {
    /// Write number `n` of the run.
    pub fn nth(&self, n: u64) -> Span {
        Span { start: self.first.start + n * self.stride, ..self.first }
    }

    /// The tile of write number `n`.
    pub fn tile(&self, n: u64) -> u32 {
        self.first_tile + n as u32 * self.tile_step
    }

    /// The writes whose first and last elements enclose part of `range`.
    pub fn near(&self, range: &Range<u64>) -> Range<u64> {
        let Span { start, .. } = self.first;
        Span { start, len: self.first.end() - start, pitch: self.stride, rows: self.count.into() }
            .rows_in(range)
    }

    #[inline]
    fn extend(&mut self, tile: u32, span: Span) -> bool {
        let stride = if self.count == 1 { span.start.saturating_sub(self.first.start) } else { self.stride };
        let tile_step = if self.count == 1 { u32::from(tile != self.first_tile) } else { self.tile_step };
        let continues = self.first_tile.checked_add(self.count * tile_step) == Some(tile)
            && span == Span { start: self.first.start + u64::from(self.count) * stride, ..self.first };
        if continues {
            self.stride = stride;
            self.tile_step = tile_step;
            self.count += 1;
        }
        continues
    }

    /// Takes in a write that comes before its first, as in a loop that counts down.
    fn extend_downwards(&mut self, tile: u32, span: Span) -> bool {
        let stride = self.first.start.saturating_sub(span.start);
        let continues = stride > 0
            && (self.count == 1 || stride == self.stride)
            && (self.first_tile, self.tile_step) == (tile, 0)
            && span == Span { start: span.start, ..self.first };
        if continues {
            self.first = span;
            self.stride = stride;
            self.count += 1;
        }
        continues
    }
}

/// The kernel's writes to one tensor.
#[derive(Clone, Debug, Default)]
pub struct Writes {
    /// In the order in which they began.
    pub runs: Vec<WriteRun>,
    /// Some writes are in no run: scattered scalar stores past [`MAX_LISTED_RUNS`], or those of blocks that did not run.
    pub has_unlisted: bool,
    pub written: ElementSet,
    /// Written more than once.
    pub rewritten: ElementSet,
    /// The part of that which is no race between cores.
    pub rewritten_in_order: ElementSet,
    /// What a `DataCopy` was asked to write and dropped by rounding down.
    pub dropped: ElementSet,
    /// Written with bytes that were themselves never written.
    pub tainted: ElementSet,
    /// Written by a copy that races with another core.
    pub raced: ElementSet,
    beyond: ElementSet,
    far_beyond: u64,
    /// For each physical core, its latest runs, the very latest first.
    open: Vec<[usize; OPEN_RUNS]>,
}

impl Writes {
    /// How many elements past the tensor's end were written.
    pub fn out_of_range(&self) -> u64 {
        self.beyond.len() + self.far_beyond
    }

    /// Records that the physical core `slot` wrote the elements `span` of a tensor that has `total`, and adds to
    /// `again` those that had been written before.
    pub(crate) fn record(
        &mut self,
        slot: usize,
        site: Site,
        span: Span,
        total: u64,
        again: &mut Vec<Range<u64>>,
    ) {
        let rewritten_before = again.len();
        for run in span.runs() {
            self.written.insert_noting(run.start..run.end.min(total), |run| again.push(run));
            if run.end > total {
                let past = run.start.saturating_sub(total)..run.end - total;
                self.beyond.insert(past.start..past.end.min(FURTHEST_TRACKED));
                let far = past.end.saturating_sub(past.start.max(FURTHEST_TRACKED));
                self.far_beyond = self.far_beyond.saturating_add(far).min(u64::MAX >> 1);
            }
        }
        self.list(slot, site, span, again.len() > rewritten_before);
    }

    /// Records a scalar store that lies within the tensor and races with nothing. Returns whether all its `elements`
    /// had been written before.
    #[inline]
    pub(crate) fn record_unraced_store(&mut self, slot: usize, site: Site, elements: Range<u64>) -> bool {
        let len = elements.end - elements.start;
        let mut again = 0;
        let mut rewrite = |run: Range<u64>| {
            again += run.end - run.start;
            self.rewritten.insert_short(run.clone());
            self.rewritten_in_order.insert_short(run);
        };
        match self.written.insert_at_a_glance(&elements) {
            Glance::Inserted => {}
            Glance::AllThere => rewrite(elements.clone()),
            Glance::Unsure => self.written.insert_noting(elements.clone(), rewrite),
        }
        self.list(slot, site, Span::run(elements.start, len), again > 0);
        again == len
    }

    /// Adds a write to the runs.
    #[inline]
    fn list(&mut self, slot: usize, site: Site, span: Span, is_rewrite: bool) {
        let Site { instance, line, .. } = site;
        let tile = site.tile.unwrap_or(0);
        let is_scalar = site.call.accesses_an_element();
        if self.open.len() <= slot {
            self.open.resize(slot + 1, [usize::MAX; OPEN_RUNS]);
        }
        let open = &mut self.open[slot];
        // The last write to an element has to lie in the last run that has it.
        for number in &open[..if is_scalar && !is_rewrite { OPEN_RUNS } else { 1 }] {
            if let Some(run) = self.runs.get_mut(*number)
                && run.line == line
                && run.instance == instance
                && (run.extend(tile, span) || (is_scalar && run.extend_downwards(tile, span)))
            {
                return;
            }
        }
        // Room is kept for the first write to each element.
        if is_scalar && self.runs.len() >= if is_rewrite { MAX_LISTED_RUNS / 2 } else { MAX_LISTED_RUNS } {
            self.has_unlisted = true;
            return;
        }
        open.copy_within(..OPEN_RUNS - 1, 1);
        open[0] = self.runs.len();
        self.runs.push(WriteRun {
            instance,
            line,
            first_tile: tile,
            tile_step: 0,
            first: span,
            stride: 0,
            count: 1,
        });
    }
}
