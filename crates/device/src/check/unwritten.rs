//! Follows never-written bytes through copies and arithmetic.
//!
//! Moving them about is no fault: correct kernels do it with every padded tail. They count only when they reach the
//! host, a branch or an address. The ranges are kept apart from the bytes, so this works without values too.

use alloc::{collections::BTreeMap, rc::Rc, vec, vec::Vec};
use core::ops::Range;

use crate::fault::{Fault, Name, Site, Use};
use crate::machine::{Machine, Operand, Space};
use crate::memory::{ElementSet, Span};
use crate::{BLOCK_BYTES, Memory};

/// Enough places to name the write behind the first bad element of an output.
const MAX_SITES: usize = 256;

/// Where never-written bytes were first read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Origin {
    /// A part of this tensor or buffer that nothing had written.
    Tensor(Name),
    /// The same, for a row of a copy whose rows UB pads to whole data blocks. The row starts at `element`.
    PaddedRow { tensor: Name, row: u64, element: u64 },
    /// Past the end of this one.
    PastEnd(Name),
    /// Padding whose contents the instruction leaves open.
    Padding,
    /// A byte of a comparison's result, in which only these bits come from never-written lanes.
    SomeBits(u8, Rc<Self>),
}

/// Never-written bytes of an operand: the row, the bytes from the row's start, and where they came from.
pub(crate) type Hole = (u64, Range<u64>, Origin);

/// The never-written ranges of one UB, in order. Those that nothing has touched have no origin yet.
#[derive(Debug)]
pub(crate) struct Shadow(Vec<(Range<u64>, Option<Origin>)>);

impl Default for Shadow {
    fn default() -> Self {
        Self(vec![(0..u64::MAX, None)])
    }
}

impl Shadow {
    fn overlapping(&self, range: &Range<u64>) -> Range<usize> {
        let first = self.0.partition_point(|(held, _)| held.end <= range.start);
        first..first + self.0[first..].iter().take_while(|(held, _)| held.start < range.end).count()
    }

    pub fn within(&self, range: Range<u64>) -> impl Iterator<Item = (Range<u64>, &Option<Origin>)> {
        let held = self.0[self.overlapping(&range)].iter();
        held.map(move |(held, origin)| (held.start.max(range.start)..held.end.min(range.end), origin))
    }

    fn clear(&mut self, range: Range<u64>) {
        let found = self.overlapping(&range);
        if found.is_empty() || range.is_empty() {
            return;
        }
        let (first, last) = (&self.0[found.start], &self.0[found.end - 1]);
        let kept = [(first.0.start..range.start, first.1.clone()), (range.end..last.0.end, last.1.clone())];
        self.0.splice(found, kept.into_iter().filter(|(kept, _)| !kept.is_empty()));
    }

    fn mark(&mut self, range: Range<u64>, origin: &Origin) {
        if !range.is_empty() {
            self.clear(range.clone());
            let place = self.overlapping(&range).start;
            self.0.insert(place, (range, Some(origin.clone())));
        }
    }
}

/// The elements of a GM tensor that a kernel wrote with never-written bytes.
#[derive(Debug, Default)]
pub(crate) struct GmShadow {
    pub elements: ElementSet,
    /// The lowest such writes that still stand in part, by their first element, each with its end.
    sites: BTreeMap<u64, (u64, Site, Origin)>,
    /// For an element whose own write is no longer among `sites`.
    latest: Option<(Site, Origin)>,
}

impl GmShadow {
    fn mark(&mut self, run: Range<u64>, site: Site, origin: &Origin) {
        self.sites.insert(run.start, (run.end, site, origin.clone()));
        self.elements.insert(run);
        self.latest = Some((site, origin.clone()));
        if self.sites.len() > MAX_SITES {
            self.sites.pop_last();
        }
    }

    fn clear(&mut self, run: Range<u64>) {
        while let Some((&start, _)) = self.sites.range(run.clone()).find(|(_, (end, ..))| *end <= run.end) {
            self.sites.remove(&start);
        }
        self.elements.remove(run);
    }

    /// The write behind `element`, or `None` if nothing was marked since the last call.
    fn take_site(&mut self, element: u64) -> Option<(Site, Origin)> {
        let latest = self.latest.take()?;
        let own = self.sites.range(..=element).rev().find(|(_, (end, ..))| *end > element);
        Some(own.map_or(latest, |(_, (_, site, origin))| (*site, origin.clone())))
    }
}

impl Machine {
    /// The never-written bytes that reading `operand` would bring.
    #[inline]
    pub(crate) fn holes(&self, operand: &Operand) -> Vec<Hole> {
        let (hull, end) = (operand.span.start..operand.span.end(), self.bounds(operand).end);
        let is_written = hull.end <= end
            && match operand.space {
                Space::Gm(number) => self.gm[number as usize].holes(hull).next().is_none(),
                Space::Local { slot, memory: Memory::Ub } => {
                    self.cores[usize::from(slot)].shadow.overlapping(&hull).is_empty()
                }
                Space::Local { .. } => true,
            };
        if is_written { Vec::new() } else { self.find_holes(operand, end) }
    }

    fn find_holes(&self, operand: &Operand, end: u64) -> Vec<Hole> {
        let span = operand.span;
        let mut holes = Vec::new();
        for row in 0..if span.is_empty() { 0 } else { span.rows } {
            let bytes = span.row(row);
            let mut push = |hole: Range<u64>, origin| {
                holes.push((
                    row,
                    hole.start.max(bytes.start) - bytes.start..hole.end.min(bytes.end) - bytes.start,
                    origin,
                ));
            };
            let inside = bytes.start.min(end)..bytes.end.min(end);
            let own = || Origin::Tensor(self.tensor_name(operand));
            match operand.space {
                _ if inside.is_empty() => {}
                Space::Gm(number) => {
                    self.gm[number as usize].holes(inside).for_each(|hole| push(hole, own()))
                }
                Space::Local { slot, memory: Memory::Ub } => {
                    let held = self.cores[usize::from(slot)].shadow.within(inside);
                    held.for_each(|(hole, origin)| push(hole, origin.clone().unwrap_or_else(own)));
                }
                Space::Local { .. } => {}
            }
            if bytes.end > end {
                push(end..bytes.end, Origin::PastEnd(self.tensor_name(operand)));
            }
        }
        holes
    }

    /// Says where their row starts, for never-written bytes in the later rows of a copy from UB to GM. A kernel that
    /// takes narrow rows to be packed has stopped short of them.
    pub(crate) fn locate_rows(&self, to: &Operand, from: &Operand, holes: &mut [Hole]) {
        let Space::Gm(number) = to.space else { return };
        if from.span.len.is_multiple_of(BLOCK_BYTES) {
            return;
        }
        let (size, start) = (self.gm[number as usize].dtype.size(), self.bounds(from).start);
        for (row, _, origin) in holes {
            if *row > 0 && *origin == Origin::Tensor(self.tensor_name(from)) {
                let element = from.span.row(*row).start.saturating_sub(start) / size;
                *origin = Origin::PaddedRow { tensor: self.tensor_name(from), row: *row, element };
            }
        }
    }

    /// Marks what `site` wrote to `to` as written, except for `holes`.
    pub(crate) fn fill(&mut self, site: Site, to: &Operand, holes: &[Hole]) {
        let (span, end) = (to.span, self.bounds(to).end);
        let place = |(row, bytes, _): &Hole| {
            let start = span.row(*row).start;
            Span::run(start + bytes.start, bytes.end - bytes.start)
        };
        self.work += 32 * holes.len() as u64;
        match to.space {
            Space::Local { slot, memory: Memory::Ub } => {
                let shadow = &mut self.cores[usize::from(slot)].shadow;
                span.runs().for_each(|run| shadow.clear(run.start..run.end.min(end)));
                holes
                    .iter()
                    .for_each(|hole| shadow.mark(place(hole).start..place(hole).end().min(end), &hole.2));
            }
            Space::Local { .. } => {}
            Space::Gm(number) => {
                let allocation = &mut self.gm[number as usize];
                let (shadow, shift) = (&mut allocation.shadow, allocation.dtype.size().trailing_zeros());
                if !shadow.elements.is_empty() {
                    span.element_runs(shift, end).for_each(|run| shadow.clear(run));
                }
                for hole in holes {
                    place(hole).element_runs(shift, end).for_each(|run| shadow.mark(run, site, &hole.2));
                }
            }
        }
    }

    /// Reports never-written bytes among the `elements` of an allocation that the host is about to read.
    pub(crate) fn check_download(&mut self, number: u32, elements: Range<u64>) {
        let allocation = &mut self.gm[number as usize];
        let Some(Range { start: first, .. }) = allocation.shadow.elements.runs_in(elements.clone()).next()
        else {
            return;
        };
        if let Some((site, origin)) = allocation.shadow.take_site(first) {
            let (tensor, count) = (allocation.name.clone(), allocation.shadow.elements.count_in(elements));
            let reaches = Use::Output { tensor, first, count };
            self.faults.report(Fault::Uninitialized { origin, reaches }, Some(site));
        }
    }
}
