//! Where the panels lie on the canvas, and which part of each tensor they show.
//!
//! There is one zoom factor, but each axis stops growing once its cells have room for a number. So eight long
//! strips zoom only sideways, and 65,535 short ones only downwards.

use ascend_report::view::Layout;

use crate::geometry::{Axis, Panel, Point, Rect};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operand {
    Output,
    A,
    B,
}

impl Operand {
    pub const ALL: [Self; 3] = [Self::Output, Self::A, Self::B];

    /// Its row and column axes. A shares its rows with C, and B its columns.
    fn axes(self) -> (usize, usize) {
        match self {
            Self::Output => (ROWS, COLUMNS),
            Self::A => (ROWS, K_OF_A),
            Self::B => (K_OF_B, COLUMNS),
        }
    }
}

const ROWS: usize = 0;
const COLUMNS: usize = 1;
const K_OF_A: usize = 2;
const K_OF_B: usize = 3;

/// The size of a cell when fully zoomed in, for each axis.
const NUMBER_CELL: [f64; 4] = [30.0, 84.0, 84.0, 30.0];
/// Tiny tensors do not fill the canvas: their cells stop at this size.
const LARGEST_CELL: Point = (132.0, 76.0);
/// The space between the panels of a matmul. The titles of A and C sit in it.
const GUTTER: Point = (14.0, 26.0);
/// The most of the canvas that A and B may take from C.
const INPUT_SHARE: f64 = 0.27;

#[derive(Clone, Debug, Default)]
pub struct Camera {
    axes: [Axis; 4],
    /// Each axis's scale when everything is in view.
    fit: [f64; 4],
    zoom: f64,
    room: Rect,
    matmul: bool,
}

/// A generous guess at the width of a count in a label.
pub fn label_width(count: u64) -> f64 {
    let digits = count.max(1).ilog10() + 1;
    f64::from(digits) * 7.0 + f64::from((digits - 1) / 3) * 3.5
}

impl Camera {
    /// A camera that shows the whole of `layout` on a canvas of this size.
    pub fn new(layout: &Layout, (width, height): Point) -> Self {
        let (rows, columns) = layout.size();
        let mut camera = Self { zoom: 1.0, ..Self::default() };
        let counts = match layout {
            Layout::Strips(_) => {
                let total = layout.row(rows.saturating_sub(1)).end;
                let (left, right) =
                    if width < 620.0 { (52.0, 20.0) } else { (66.0, 52.0 + 2.0 * label_width(total)) };
                camera.set_room(left + label_width(rows), 30.0, width - right, height - 12.0);
                camera.fit[ROWS] = (camera.room.height() / rows.max(1) as f64).min(LARGEST_CELL.1);
                camera.fit[COLUMNS] = (camera.room.width() / columns.max(1) as f64).min(LARGEST_CELL.0);
                [rows, columns, 0, 0]
            }
            Layout::Matmul(grid) => {
                camera.matmul = true;
                let ruler = 22.0 + label_width(rows.max(grid.k));
                camera.set_room(16.0, 24.0, width - ruler, height - 26.0);
                camera.fit_matmul([rows, columns, grid.k].map(|count| count.max(1) as f64));
                [rows, columns, grid.k, grid.k]
            }
        };
        for (axis, count) in camera.axes.iter_mut().zip(counts) {
            axis.count = count;
        }
        camera.place();
        camera
    }

    fn set_room(&mut self, left: f64, top: f64, right: f64, bottom: f64) {
        self.room = Rect { left, top, right: right.max(left + 80.0), bottom: bottom.max(top + 80.0) };
    }

    /// Keeps the matrices near their true proportions, but lets none become a sliver or leave the canvas bare.
    fn fit_matmul(&mut self, [m, n, k]: [f64; 3]) {
        const STRETCH: f64 = 2.4;
        let width = self.room.width() - GUTTER.0;
        let height = self.room.height() - GUTTER.1;
        let tightest = |room: f64, own: f64| (room / (own + k)).max(room * (1.0 - INPUT_SHARE) / own);
        let across = tightest(width, n);
        let down = tightest(height, m);
        let share = |room: f64, own: f64, scale: f64, largest: f64| {
            let input = (k * scale).max(44.0).min(room * INPUT_SHARE).min(k * largest);
            let output = (own * scale).max(room * 0.3).min(room - input).min(own * largest);
            (output / own, input / k)
        };
        (self.fit[COLUMNS], self.fit[K_OF_A]) = share(width, n, across.min(down * STRETCH), LARGEST_CELL.0);
        (self.fit[ROWS], self.fit[K_OF_B]) = share(height, m, down.min(across * STRETCH), LARGEST_CELL.1);
    }

    /// Works out scales and frames from the zoom. Panels grow until they fill the room, and are centred till then.
    fn place(&mut self) {
        for ((axis, fit), closest) in self.axes.iter_mut().zip(self.fit).zip(NUMBER_CELL) {
            axis.scale = (fit * self.zoom).min(closest.max(fit)).max(f64::MIN_POSITIVE);
        }
        let room = self.room;
        let gutter = if self.matmul { GUTTER } else { (0.0, 0.0) };
        let directions = [
            (K_OF_A, COLUMNS, room.left, room.width() - gutter.0, gutter.0),
            (K_OF_B, ROWS, room.top, room.height() - gutter.1, gutter.1),
        ];
        for (input, output, start, length, gutter) in directions {
            let extent = |axis: &Axis| axis.count as f64 * axis.scale;
            let first = extent(&self.axes[input]).min(length * INPUT_SHARE);
            let second = extent(&self.axes[output]).min(length - first);
            let start = start + (length - first - second) / 2.0;
            (self.axes[input].start, self.axes[input].length) = (start, first);
            (self.axes[output].start, self.axes[output].length) = (start + first + gutter, second);
        }
        self.axes.iter_mut().for_each(|axis| axis.scroll(0.0));
    }

    pub fn output(&self) -> Panel {
        Panel { rows: self.axes[ROWS], columns: self.axes[COLUMNS] }
    }

    pub fn panel(&self, operand: Operand) -> Option<Panel> {
        let (rows, columns) = operand.axes();
        (self.matmul || operand == Operand::Output)
            .then(|| Panel { rows: self.axes[rows], columns: self.axes[columns] })
    }

    pub fn operand_at(&self, point: Point) -> Option<Operand> {
        let holds =
            |operand: &Operand| self.panel(*operand).is_some_and(|panel| panel.frame().contains(point));
        Operand::ALL.into_iter().find(holds)
    }

    fn closest_zoom(&self) -> f64 {
        let used = if self.matmul { 4 } else { 2 };
        self.fit.iter().zip(NUMBER_CELL).take(used).map(|(fit, cell)| cell / fit).fold(1.0, f64::max)
    }

    pub fn can_zoom_in(&self) -> bool {
        self.zoom < self.closest_zoom()
    }

    pub fn can_zoom_out(&self) -> bool {
        self.zoom > 1.0
    }

    /// Zooms, keeping the element under `anchor` there. An axis that `anchor` is not on keeps its middle.
    pub fn zoom_by(&mut self, factor: f64, anchor: Point) {
        let pixels = [anchor.1, anchor.0, anchor.0, anchor.1];
        let held: [_; 4] = std::array::from_fn(|index| {
            let axis = &self.axes[index];
            let pixel = Some(pixels[index]).filter(|pixel| (axis.start..=axis.end()).contains(pixel));
            (axis.position(pixel.unwrap_or(axis.middle())), pixel)
        });
        let zoom = (self.zoom * factor).min(self.closest_zoom());
        // Steps in and out again do not cancel exactly.
        self.zoom = if zoom < 1.0001 && factor < 1.0 { 1.0 } else { zoom.max(1.0) };
        self.place();
        for (axis, (position, pixel)) in self.axes.iter_mut().zip(held) {
            axis.put(position, pixel.unwrap_or(axis.middle()));
        }
    }

    pub fn scroll(&mut self, operand: Operand, (x, y): Point) {
        let (rows, columns) = operand.axes();
        self.axes[rows].scroll(y);
        self.axes[columns].scroll(x);
    }

    pub fn centre_on(&mut self, row: u64, column: u64) {
        for (axis, index) in self.axes.iter_mut().zip([row, column]) {
            axis.put(index as f64 + 0.5, axis.middle());
        }
    }

    /// Zooms right in on an output element.
    pub fn reveal(&mut self, row: u64, column: u64) {
        self.zoom = self.closest_zoom();
        self.place();
        self.centre_on(row, column);
    }

    /// Scrolls no further than it takes to see an output element.
    pub fn keep_in_view(&mut self, row: u64, column: u64) {
        for (axis, index) in self.axes.iter_mut().zip([row, column]) {
            axis.scroll((axis.pixel(index + 1) - axis.end()).max(0.0));
            axis.scroll((axis.pixel(index) - axis.start).min(0.0));
        }
    }

    /// Takes over the view of a camera that looked at the same tensors, before a resize or a tiling edit.
    pub fn follow(&mut self, earlier: &Self) {
        if !earlier.can_zoom_out() {
            return;
        }
        // What carries over is the size of a cell, on the axis that was zoomed most.
        let growth = |axis: usize| earlier.axes[axis].scale / earlier.fit[axis];
        let axis = if growth(ROWS) > growth(COLUMNS) * 1.001 { ROWS } else { COLUMNS };
        let same_cell =
            if earlier.can_zoom_in() { earlier.axes[axis].scale / self.fit[axis] } else { f64::MAX };
        let zoom = if self.fit == earlier.fit { earlier.zoom } else { same_cell };
        self.zoom = zoom.min(self.closest_zoom()).max(1.0);
        self.place();
        for (axis, old) in self.axes.iter_mut().zip(&earlier.axes) {
            axis.put(old.position(old.middle()), axis.middle());
        }
    }
}

#[cfg(test)]
mod tests {
    use ascend_report::view::{Band, Strips};

    use super::*;

    fn strips(rows: u64, length: u64) -> Camera {
        let bands = vec![Band { rows, length, assigned: true }];
        Camera::new(&Layout::Strips(Strips { bands, tile_length: 0 }), (1000.0, 420.0))
    }

    #[test]
    fn every_size_fits_whole_and_zooms_to_numbers() {
        for (rows, length) in [(1, 1), (8, 2048), (48, 5_187_500), (65_535, 16), (1, 1 << 40)] {
            let mut camera = strips(rows, length);
            assert_eq!(camera.output().visible(), camera.output().whole());
            camera.reveal(rows - 1, length - 1);
            assert!(camera.output().has_room_for_numbers());
            assert_eq!(camera.output().visible().columns.end, length);
            assert_eq!(camera.output().visible().rows.end, rows);
        }
    }

    #[test]
    fn zooming_keeps_the_element_under_the_pointer() {
        let mut camera = strips(48, 100_000);
        let before = camera.output().place((400.0, 200.0));
        camera.zoom_by(500.0, (400.0, 200.0));
        assert_eq!(camera.output().place((400.0, 200.0)), before);
    }

    #[test]
    fn an_empty_tensor_has_nothing_in_view() {
        let mut camera = strips(0, 0);
        camera.zoom_by(2.0, (0.0, 0.0));
        assert!(camera.output().visible().is_empty());
    }
}
