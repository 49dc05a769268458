//! Draws part of the block map from the writes that happened.

use alloc::{vec, vec::Vec};
use core::ops::Range;

use ascend_device::record::{Span, WriteRun};
use ascend_report::view::{Cell, Layout, Patch, Raster, Window, Writer};

use crate::run::Run;

const MAX_CELLS_ACROSS: u32 = 2048;
const MAX_PATCHES: usize = 4096;

/// Rows and columns of the map.
type Area = (Range<u64>, Range<u64>);

/// One direction of the picture.
#[derive(Clone, Copy)]
struct Axis {
    first: u64,
    step: u64,
    cells: u64,
}

impl Axis {
    fn new(wanted: &Range<u64>, extent: u64, cells: u32) -> Self {
        let start = wanted.start.min(extent);
        let end = wanted.end.min(extent);
        let step = end.saturating_sub(start).div_ceil(cells.clamp(1, MAX_CELLS_ACROSS).into()).max(1);
        let first = start / step * step;
        Self { first, step, cells: if end > start { (end - first).div_ceil(step) } else { 0 } }
    }

    fn at(&self, cell: u64) -> u64 {
        self.first + cell * self.step
    }

    fn range(&self) -> Range<u64> {
        self.first..self.at(self.cells)
    }

    /// The cells whose first element lies in `range`.
    fn sampled(&self, range: &Range<u64>) -> Range<u64> {
        let cell = |at: u64| at.saturating_sub(self.first).div_ceil(self.step).min(self.cells);
        cell(range.start)..cell(range.end)
    }

    /// The cells that hold any of `range`.
    fn touched(&self, range: &Range<u64>) -> Range<u64> {
        if range.is_empty() {
            0..0
        } else {
            range.start.saturating_sub(self.first) / self.step..self.sampled(range).end
        }
    }
}

struct Painter<'a> {
    layout: &'a Layout,
    y: Axis,
    x: Axis,
    cells: Vec<[u8; Cell::BYTES]>,
}

pub(super) fn draw(run: &Run, window: &Window) -> Raster {
    let layout = run.workload.layout();
    let (rows, columns) = layout.size();
    let y = Axis::new(&window.rows, rows, window.height);
    let x = Axis::new(&window.columns, columns, window.width);
    let mut painter =
        Painter { layout: &layout, y, x, cells: vec![[0; Cell::BYTES]; (y.cells * x.cells) as usize] };
    painter.mark_extent();

    let mut visible = Vec::new();
    if let Some(outcome) = run.outcome.as_ref().filter(|_| !painter.cells.is_empty()) {
        let flat = layout.row(y.first).start..layout.row(y.range().end.min(rows) - 1).end;
        outcome.writes.runs.iter().for_each(|run| painter.paint_run(run, &flat));
        outcome.writes.written.gaps_in(flat.clone()).for_each(|gap| painter.flag(gap, Cell::UNWRITTEN));
        outcome.writes.rewritten.runs_in(flat.clone()).for_each(|run| painter.flag(run, Cell::REWRITTEN));
        outcome.wrong.runs_in(flat.clone()).for_each(|run| painter.flag(run, Cell::WRONG));
        visible = painter.visible_patches(&outcome.writes.runs, &flat);
    }
    Raster {
        first_row: y.first,
        first_column: x.first,
        row_step: y.step,
        column_step: x.step,
        height: y.cells as u32,
        width: x.cells as u32,
        patches: visible,
        cells: painter.cells.into_flattened(),
    }
}

/// The areas that a run of flat indices covers: the end of a row, whole rows, and the start of a row.
fn areas(layout: &Layout, flat: Range<u64>) -> impl Iterator<Item = Area> + use<> {
    let (rows, width) = layout.size();
    let last = flat.end.min(rows.checked_sub(1).map_or(0, |row| layout.row(row).end)).checked_sub(1);
    let ends =
        layout.locate(flat.start).zip(last.and_then(|last| layout.locate(last))).filter(|_| !flat.is_empty());
    let areas = match ends {
        None => [None, None, None],
        Some(((top, left), (bottom, right))) if top == bottom => {
            [Some((top..top + 1, left..right + 1)), None, None]
        }
        Some(((top, left), (bottom, right))) => {
            let top_row = layout.row(top);
            let middle = (top + 1 < bottom).then_some((top + 1..bottom, 0..width));
            [
                Some((top..top + 1, left..top_row.end - top_row.start)),
                middle,
                Some((bottom..bottom + 1, 0..right + 1)),
            ]
        }
    };
    areas.into_iter().flatten()
}

/// Where write number `n` of `run` lies on the map.
pub fn patches<'a>(layout: &'a Layout, run: &WriteRun, n: u64) -> impl Iterator<Item = Patch> + use<'a> {
    let span = run.nth(n);
    let (rows, width) = layout.size();
    let writer = Writer { block: run.instance.block, sub_block: run.instance.sub_block() };
    let tile = run.tile(n);
    let is_rectangle =
        matches!(layout, Layout::Matmul(_)) && span.pitch == width && span.start % width + span.len <= width;
    let rectangle = is_rectangle.then(|| {
        let row = span.start / width;
        let column = span.start % width;
        (row..rows.min(row + span.rows), column..column + span.len)
    });
    let pieces = if is_rectangle { Span::default() } else { span }.runs().flat_map(|run| areas(layout, run));
    rectangle.into_iter().chain(pieces).map(move |(rows, columns)| Patch { writer, tile, rows, columns })
}

impl Painter<'_> {
    fn each_cell(&mut self, ys: Range<u64>, xs: Range<u64>, change: impl Fn(&mut [u8; Cell::BYTES])) {
        for y in ys.filter(|_| !xs.is_empty()) {
            let row = (y * self.x.cells) as usize;
            self.cells[row + xs.start as usize..row + xs.end as usize].iter_mut().for_each(&change);
        }
    }

    fn mark_extent(&mut self) {
        let bands = match self.layout {
            Layout::Strips(strips) => strips.bands.iter().map(|band| (band.rows, band.length)).collect(),
            Layout::Matmul(grid) => vec![(grid.m, grid.n)],
        };
        let mut first = 0;
        for (rows, length) in bands {
            self.each_cell(self.y.touched(&(first..first + rows)), self.x.touched(&(0..length)), |cell| {
                cell[7] = Cell::EXISTS
            });
            first += rows;
        }
    }

    fn flag(&mut self, flat: Range<u64>, flag: u8) {
        for (rows, columns) in areas(self.layout, flat) {
            let set =
                |cell: &mut [u8; Cell::BYTES]| cell[7] |= if cell[7] & Cell::EXISTS == 0 { 0 } else { flag };
            self.each_cell(self.y.touched(&rows), self.x.touched(&columns), set);
        }
    }

    fn paint(&mut self, patch: &Patch) {
        let [t0, t1, t2, t3] = patch.tile.to_le_bytes();
        let [b0, b1] = (patch.writer.block as u16).to_le_bytes();
        let painted = [t0, t1, t2, t3, b0, b1, patch.writer.sub_block, Cell::EXISTS | Cell::HAS_WRITE];
        let set =
            |cell: &mut [u8; Cell::BYTES]| *cell = if cell[7] & Cell::EXISTS == 0 { *cell } else { painted };
        self.each_cell(self.y.sampled(&patch.rows), self.x.sampled(&patch.columns), set);
    }

    fn paint_run(&mut self, run: &WriteRun, flat: &Range<u64>) {
        let mut writes = run.near(flat);
        while let Some(n) = writes.next() {
            patches(self.layout, run, n).for_each(|patch| self.paint(&patch));
            // Tiles can be far smaller than cells, so go straight to the one under the next cell.
            if run.first.rows == 1 {
                let next = self.next_sample(run.nth(n).end());
                let ahead = next.map(|next| run.near(&(next..flat.end))).filter(|ahead| !ahead.is_empty());
                writes.start = ahead.map_or(writes.end, |ahead| ahead.start.max(writes.start));
            }
        }
    }

    /// The first flat index from `index` on that is the first element of a cell, or of a row that may hold one.
    fn next_sample(&self, index: u64) -> Option<u64> {
        let (row, column) = self.layout.locate(index)?;
        let mut ys = self.y.sampled(&(row..u64::MAX));
        let x = self.x.sampled(&(column..u64::MAX)).next();
        let in_this_row = x.filter(|_| ys.clone().next().is_some_and(|y| self.y.at(y) == row));
        in_this_row.and_then(|x| self.layout.index(row, self.x.at(x))).or_else(|| {
            let row = ys.find_map(|y| Some(self.y.at(y)).filter(|later| *later > row))?;
            Some(self.layout.row(row)).filter(|elements| elements.end > index).map(|elements| elements.start)
        })
    }

    fn visible_patches(&self, runs: &[WriteRun], flat: &Range<u64>) -> Vec<Patch> {
        let rows = self.y.range();
        let columns = self.x.range();
        let overlap = |a: &Range<u64>, b: &Range<u64>| a.start < b.end && b.start < a.end;
        let mut visible = Vec::new();
        for run in runs {
            let mut near = run.near(flat);
            // Within one row of the map, only the tiles in view need looking at.
            let hull = run.first.start..run.nth(u64::from(run.count) - 1).end();
            if let [(row, _)] = &areas(self.layout, hull).collect::<Vec<_>>()[..] {
                let origin = self.layout.row(row.start).start;
                near = if overlap(row, &rows) {
                    run.near(&(origin + columns.start..origin + columns.end))
                } else {
                    0..0
                };
            }
            let in_view = near.flat_map(|n| patches(self.layout, run, n));
            let in_view =
                in_view.filter(|patch| overlap(&patch.rows, &rows) && overlap(&patch.columns, &columns));
            visible.extend(in_view.take(MAX_PATCHES + 1 - visible.len()));
            if visible.len() > MAX_PATCHES {
                return Vec::new();
            }
        }
        visible
    }
}
