//! Rectangles of elements, rectangles of CSS pixels, and the axes that map one to the other.

use std::ops::Range;

pub type Point = (f64, f64);

/// A rectangle of elements.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Area {
    pub rows: Range<u64>,
    pub columns: Range<u64>,
}

impl Area {
    pub fn new(rows: &Range<u64>, columns: &Range<u64>) -> Self {
        Self { rows: rows.clone(), columns: columns.clone() }
    }

    pub fn element(row: u64, column: u64) -> Self {
        Self { rows: row..row + 1, columns: column..column + 1 }
    }

    pub fn height(&self) -> u64 {
        self.rows.end.saturating_sub(self.rows.start)
    }

    pub fn width(&self) -> u64 {
        self.columns.end.saturating_sub(self.columns.start)
    }

    pub fn is_empty(&self) -> bool {
        self.rows.is_empty() || self.columns.is_empty()
    }

    pub fn intersection(&self, other: &Self) -> Self {
        let common = |a: &Range<u64>, b: &Range<u64>| a.start.max(b.start)..a.end.min(b.end);
        Self { rows: common(&self.rows, &other.rows), columns: common(&self.columns, &other.columns) }
    }

    pub fn covers(&self, other: &Self) -> bool {
        self.intersection(other) == *other
    }
}

/// A rectangle of CSS pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rect {
    pub left: f64,
    pub top: f64,
    pub right: f64,
    pub bottom: f64,
}

impl Rect {
    pub fn around((x, y): Point, width: f64, height: f64) -> Self {
        Self { left: x, top: y, right: x, bottom: y }.grown(width / 2.0, height / 2.0)
    }

    pub fn width(self) -> f64 {
        self.right - self.left
    }

    pub fn height(self) -> f64 {
        self.bottom - self.top
    }

    pub fn centre(self) -> Point {
        ((self.left + self.right) / 2.0, (self.top + self.bottom) / 2.0)
    }

    pub fn grown(self, x: f64, y: f64) -> Self {
        Self { left: self.left - x, top: self.top - y, right: self.right + x, bottom: self.bottom + y }
    }

    /// Widened about its centre where it would be too small to see.
    pub fn at_least(self, size: f64) -> Self {
        self.grown((size - self.width()).max(0.0) / 2.0, (size - self.height()).max(0.0) / 2.0)
    }

    pub fn contains(self, (x, y): Point) -> bool {
        (self.left..self.right).contains(&x) && (self.top..self.bottom).contains(&y)
    }

    /// The part inside `frame`, if any.
    pub fn within(self, frame: Self) -> Option<Self> {
        let common = Self {
            left: self.left.max(frame.left),
            top: self.top.max(frame.top),
            right: self.right.min(frame.right),
            bottom: self.bottom.min(frame.bottom),
        };
        (common.width() > 0.0 && common.height() > 0.0).then_some(common)
    }
}

/// One dimension of a tensor, seen through a stretch of the canvas.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Axis {
    pub count: u64,
    /// Where the stretch begins, and its length, in pixels.
    pub start: f64,
    pub length: f64,
    /// Pixels for each element.
    pub scale: f64,
    /// The element position at `start`.
    pub offset: f64,
}

impl Axis {
    pub fn end(&self) -> f64 {
        self.start + self.length
    }

    pub fn middle(&self) -> f64 {
        self.start + self.length / 2.0
    }

    /// The pixel at which element `index` begins.
    pub fn pixel(&self, index: u64) -> f64 {
        self.start + (index as f64 - self.offset) * self.scale
    }

    pub fn position(&self, pixel: f64) -> f64 {
        self.offset + (pixel - self.start) / self.scale
    }

    /// The element at `pixel`, or the nearest one.
    pub fn index(&self, pixel: f64) -> u64 {
        (self.position(pixel) as u64).min(self.count.saturating_sub(1))
    }

    pub fn visible(&self) -> Range<u64> {
        // Rounding errors must not bring in an element that only touches the edge.
        const SLACK: f64 = 1e-6;
        (self.offset + SLACK) as u64..((self.position(self.end()) - SLACK).ceil() as u64).min(self.count)
    }

    /// Scrolls so that `position` is at `pixel`, as far as the tensor's ends allow.
    pub fn put(&mut self, position: f64, pixel: f64) {
        let last = self.count as f64 - self.length / self.scale;
        self.offset = (position - (pixel - self.start) / self.scale).min(last).max(0.0);
    }

    pub fn scroll(&mut self, pixels: f64) {
        self.put(self.offset, self.start - pixels);
    }

    /// The multiples of `step` in view. None if they would be closer than `apart` pixels.
    pub fn multiples(&self, step: u64, apart: f64) -> impl Iterator<Item = u64> + use<> {
        let visible = self.visible();
        let shown = step > 0 && step as f64 * self.scale >= apart;
        let steps = if shown { visible.start.div_ceil(step)..visible.end.div_ceil(step) } else { 0..0 };
        steps.map(move |index| index * step)
    }
}

/// A tensor on the canvas.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Panel {
    pub rows: Axis,
    pub columns: Axis,
}

impl Panel {
    pub fn frame(&self) -> Rect {
        let Self { rows, columns } = self;
        Rect { left: columns.start, top: rows.start, right: columns.end(), bottom: rows.end() }
    }

    pub fn whole(&self) -> Area {
        Area { rows: 0..self.rows.count, columns: 0..self.columns.count }
    }

    pub fn visible(&self) -> Area {
        Area { rows: self.rows.visible(), columns: self.columns.visible() }
    }

    /// Where `area` lies. Edges far outside the frame are drawn in, as a canvas has only 24 bits of precision.
    pub fn rect(&self, area: &Area) -> Rect {
        let pixel = |axis: &Axis, index| axis.pixel(index).max(axis.start - 200.0).min(axis.end() + 200.0);
        Rect {
            left: pixel(&self.columns, area.columns.start),
            top: pixel(&self.rows, area.rows.start),
            right: pixel(&self.columns, area.columns.end),
            bottom: pixel(&self.rows, area.rows.end),
        }
    }

    /// The row and column at `point`, if it is inside the frame.
    pub fn place(&self, point: Point) -> Option<(u64, u64)> {
        self.frame().contains(point).then(|| (self.rows.index(point.1), self.columns.index(point.0)))
    }

    pub fn has_room_for_numbers(&self) -> bool {
        self.columns.scale >= 48.0 && self.rows.scale >= 15.0
    }
}
