//! Finds the never-written bytes of an operand, and marks those of a result.

use alloc::vec::Vec;
use core::ops::Range;

use super::{AtomicMode, Machine};
use crate::check::Hole;
use crate::fault::{Fault, Origin, Use};
use crate::memory::{Operand, Space};
use crate::ranges::Span;
use crate::site::Site;
use crate::units::BLOCK_BYTES;

impl Machine {
    /// The never-written bytes that reading `operand` would bring.
    #[inline]
    pub fn holes(&self, operand: &Operand) -> Vec<Hole> {
        let hull = operand.span.start..operand.span.end();
        let end = self.bounds(operand).end;
        let is_written = hull.end <= end
            && match operand.space {
                Space::Gm(number) => self.gm[number as usize].holes(hull).next().is_none(),
                Space::Local { slot, memory } => !self.local(slot, memory).unwritten.meets(&hull),
            };
        if is_written { Vec::new() } else { self.find_holes(operand, end) }
    }

    /// The same for a write that combines with what GM holds. That has to be seen before the write is recorded.
    pub fn settled_holes(&mut self, operand: &Operand, atomic: Option<AtomicMode>) -> Vec<Hole> {
        let Some(atomic) = atomic else { return Vec::new() };
        if let Space::Gm(number) = operand.space {
            self.gm[number as usize].settle();
        }
        let mut holes = self.holes(operand);
        holes.iter_mut().for_each(|(_, _, origin)| self.blame_atomic(operand, atomic, origin));
        holes
    }

    /// Tells bytes of `operand` that nothing has cleared from those that a kernel has spoiled.
    pub fn blame_atomic(&self, operand: &Operand, atomic: AtomicMode, origin: &mut Origin) {
        let tensor = self.tensor_name(operand);
        if matches!(origin, Origin::Tensor(own) if *own == tensor) {
            *origin = Origin::Uncleared { tensor, mode: atomic.call, line: atomic.line };
        }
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
                    let allocation = &self.gm[number as usize];
                    for hole in allocation.holes(inside) {
                        let origin = allocation.shadow.origin_of(hole.start / allocation.dtype.size());
                        push(hole, origin.unwrap_or_else(own));
                    }
                }
                Space::Local { slot, memory } => {
                    let held = self.local(slot, memory).unwritten.within(inside);
                    held.for_each(|(hole, origin)| push(hole, origin.clone().unwrap_or_else(own)));
                }
            }
            if bytes.end > end {
                push(end..bytes.end, Origin::PastEnd(self.tensor_name(operand)));
            }
        }
        holes
    }

    /// Says where their row starts, for never-written bytes in the later rows of a copy from UB to GM. A kernel that
    /// takes narrow rows to be packed has stopped short of them.
    pub fn locate_rows(&self, to: &Operand, from: &Operand, holes: &mut [Hole]) {
        let Space::Gm(number) = to.space else { return };
        if from.span.len.is_multiple_of(BLOCK_BYTES) {
            return;
        }
        let size = self.gm[number as usize].dtype.size();
        let start = self.bounds(from).start;
        for (row, _, origin) in holes {
            if *row > 0 && *origin == Origin::Tensor(self.tensor_name(from)) {
                let element = from.span.row(*row).start.saturating_sub(start) / size;
                *origin = Origin::PaddedRow { tensor: self.tensor_name(from), row: *row, element };
            }
        }
    }

    /// Marks what `site` wrote to `to` as written, except for `holes`.
    pub fn fill(&mut self, site: Site, to: &Operand, holes: &[Hole]) {
        let span = to.span;
        let end = self.bounds(to).end;
        let place = |(row, bytes, _): &Hole| {
            let start = span.row(*row).start;
            Span::run(start + bytes.start, bytes.end - bytes.start)
        };
        self.work += 32 * holes.len() as u64;
        match to.space {
            Space::Local { slot, memory } => {
                let shadow = &mut self.local_mut(slot, memory).unwritten;
                span.runs().for_each(|run| shadow.clear(run.start..run.end.min(end)));
                holes
                    .iter()
                    .for_each(|hole| shadow.mark(place(hole).start..place(hole).end().min(end), &hole.2));
            }
            Space::Gm(number) => {
                let allocation = &mut self.gm[number as usize];
                let shadow = &mut allocation.shadow;
                let shift = allocation.dtype.size().trailing_zeros();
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
    pub fn check_download(&mut self, number: u32, elements: Range<u64>) {
        let allocation = &mut self.gm[number as usize];
        let Some((first, count)) = allocation.shadow.unfit_in(elements) else { return };
        if let Some((site, origin)) = allocation.shadow.take_site(first) {
            let tensor = allocation.name.clone();

            let reaches = Use::Output { tensor, first, count };
            self.faults.report(Fault::Uninitialized { origin, reaches }, Some(site));
        }
    }
}
