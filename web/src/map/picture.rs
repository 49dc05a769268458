//! A raster from the worker, made ready to be drawn again and again while the view moves.

use std::ops::Range;

use ascend_report::view::{Cell, Overview, Patch, Raster, Writer};
use wasm_bindgen::Clamped;
use web_sys::{HtmlCanvasElement, ImageData};

use super::paint::offscreen;
use super::palette::Colouring;
use crate::geometry::Area;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    Wrong,
    Rewritten,
    Unwritten,
}

impl Fault {
    /// In the order of drawing.
    pub const ALL: [Self; 3] = [Self::Wrong, Self::Rewritten, Self::Unwritten];

    pub fn is_in(self, cell: Cell) -> bool {
        match self {
            Self::Wrong => cell.wrong,
            Self::Rewritten => cell.rewritten,
            Self::Unwritten => cell.unwritten,
        }
    }

    /// How many output elements have it.
    pub fn count(self, overview: &Overview) -> u64 {
        match self {
            _ if !overview.completed => 0,
            Self::Wrong => overview.values.mismatches.saturating_sub(overview.coverage.unwritten),
            Self::Rewritten => overview.coverage.multiply_written,
            Self::Unwritten => overview.coverage.unwritten,
        }
    }
}

/// More marks of one kind than this would slow a frame, and could not be told apart anyway.
const MOST_MARKS: usize = 3000;

pub struct Picture {
    pub raster: Raster,
    /// The elements that it shows.
    pub area: Area,
    /// One pixel for each cell. It stands in for the writes when there are too many to draw one by one.
    pub image: Option<HtmlCanvasElement>,
    /// The writes, with the V0 and V1 halves of a base block joined, by core and then in the order they ran.
    pub tiles: Vec<Patch>,
    pub marks: Vec<(Fault, Area)>,
}

impl Picture {
    pub fn new(raster: Raster, whole: &Area, overview: &Overview, colouring: Colouring) -> Self {
        let area = cells_area(&raster, 0..raster.height, 0..raster.width).intersection(whole);
        let mut marks = Vec::new();
        for fault in Fault::ALL.into_iter().filter(|fault| fault.count(overview) > 0) {
            let has_fault = |y, x| fault.is_in(raster.cell(y, x));
            let few_enough = [0, 2, 16, raster.width]
                .into_iter()
                .find_map(|gap| rectangles(raster.height, raster.width, gap, &has_fault));
            let areas = few_enough.into_iter().flatten().map(|(ys, xs)| cells_area(&raster, ys, xs));
            marks.extend(areas.map(|area| (fault, area.intersection(whole))));
        }
        let mut picture = Self { tiles: join_halves(&raster.patches), raster, area, image: None, marks };
        picture.recolour(colouring);
        picture
    }

    pub fn recolour(&mut self, colouring: Colouring) {
        self.image = self.raster.patches.is_empty().then(|| render(&self.raster, colouring)).flatten();
    }
}

/// The elements behind a rectangle of cells.
pub fn cells_area(raster: &Raster, ys: Range<u32>, xs: Range<u32>) -> Area {
    let elements = |first: u64, step: u64, cells: Range<u32>| {
        first + u64::from(cells.start) * step..first + u64::from(cells.end) * step
    };
    Area {
        rows: elements(raster.first_row, raster.row_step, ys),
        columns: elements(raster.first_column, raster.column_step, xs),
    }
}

fn render(raster: &Raster, colouring: Colouring) -> Option<HtmlCanvasElement> {
    let mut pixels = vec![[0_u8; 4]; raster.width as usize * raster.height as usize];
    // Sampling every eighth core would give them all one hue, as if one core had written everything.
    let cores_to_a_cell = if colouring.core_to_a_row { (raster.row_step as u32).max(1) } else { 1 };
    let mut next = 0;
    for y in 0..raster.height {
        for x in 0..raster.width {
            if let Some((writer, tile)) = raster.cell(y, x).write {
                let [red, green, blue] =
                    colouring.of(Writer { block: writer.block / cores_to_a_cell, ..writer }, tile, false).rgb;
                pixels[next] = [red, green, blue, 255];
            }
            next += 1;
        }
    }
    let data = ImageData::new_with_u8_clamped_array(Clamped(pixels.as_flattened()), raster.width).ok()?;
    let (canvas, context) = offscreen(raster.width, raster.height)?;
    context.put_image_data(&data, 0.0, 0.0).ok()?;
    Some(canvas)
}

fn join_halves(patches: &[Patch]) -> Vec<Patch> {
    let mut tiles = patches.to_vec();
    ascend_spec::order::sort_by_number(&mut tiles, |patch| {
        u128::from(patch.writer.block) << 96 | u128::from(patch.tile) << 64 | u128::from(patch.rows.start)
    });
    tiles.dedup_by(|lower, upper| {
        let halves = (lower.writer.block, lower.tile) == (upper.writer.block, upper.tile)
            && lower.columns == upper.columns
            && lower.rows.start == upper.rows.end;
        if halves {
            upper.rows.end = lower.rows.end;
        }
        halves
    });
    tiles
}

type Cells = (Range<u32>, Range<u32>);

/// Covers the cells that are `set` with rectangles, bridging gaps of up to `gap` cells in a row. `None` if that
/// takes too many.
fn rectangles(height: u32, width: u32, gap: u32, set: &dyn Fn(u32, u32) -> bool) -> Option<Vec<Cells>> {
    let mut found: Vec<Cells> = Vec::new();
    // For each column, the latest rectangle that starts in it.
    let mut latest = vec![usize::MAX; width as usize];
    let mut runs: Vec<Range<u32>> = Vec::new();
    for y in 0..height {
        for x in (0..width).filter(|x| set(y, *x)) {
            match runs.last_mut() {
                Some(run) if x - run.end <= gap => run.end = x + 1,
                _ => runs.push(x..x + 1),
            }
        }
        for run in runs.drain(..) {
            match found.get_mut(latest[run.start as usize]) {
                Some((ys, xs)) if ys.end == y && *xs == run => ys.end += 1,
                _ => {
                    latest[run.start as usize] = found.len();
                    found.push((y..y + 1, run));
                }
            }
        }
        if found.len() > MOST_MARKS {
            return None;
        }
    }
    Some(found)
}

#[cfg(test)]
mod tests {
    use super::rectangles;

    #[test]
    fn a_block_is_one_mark_and_a_lone_cell_another() {
        let set = |y, x| (y < 3 && x >= 6) || (y, x) == (4, 1);
        assert_eq!(rectangles(5, 8, 0, &set), Some(vec![(0..3, 6..8), (4..5, 1..2)]));
    }

    #[test]
    fn noise_is_bridged_rather_than_dropped() {
        let chequered = |y, x| (y + x) % 2 == 0;
        assert_eq!(rectangles(200, 200, 0, &chequered), None);
        assert_eq!(rectangles(200, 200, 2, &chequered).map(|found| found.len()), Some(200));
    }
}
