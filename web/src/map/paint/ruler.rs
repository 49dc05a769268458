//! Index rulers along the edges of a panel.

use ascend_spec::Grouped;

use super::Scene;
use super::pen::{Align, Font};
use crate::geometry::{Axis, Rect};
use crate::map::camera::label_width;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Side {
    Above,
    Below,
    /// Its last label keeps clear of the next panel's first.
    BelowLeftPanel,
    Right,
}

/// The distance between ticks: a multiple of `unit` while several of those are in view, so that ticks fall on
/// the tiling's boundaries, and otherwise a power of two.
pub fn step(axis: &Axis, unit: u64, apart: f64) -> u64 {
    let on_unit = unit > 0 && axis.scale < apart && unit as f64 * axis.scale <= axis.length * 0.6;
    let unit = if on_unit { unit } else { 1 };
    let units = (apart / (unit as f64 * axis.scale)).ceil() as u64;
    unit.saturating_mul(units.max(1).checked_next_power_of_two().unwrap_or(u64::MAX))
}

/// Draws a ruler for `axis` on one side of a panel whose edge is at `edge`. The `finer` ticks are added
/// where there is room.
pub fn paint(scene: &Scene, axis: &Axis, side: Side, edge: f64, unit: u64, finer: &[u64]) {
    let pen = scene.pen;
    let palette = scene.palette;
    let label = if side == Side::Right { 12.0 } else { label_width(axis.visible().end) };
    let apart = if side == Side::Right { 24.0 } else { label + 26.0 };
    let step = step(axis, unit, apart);
    let write = |index: u64, pixel: f64| {
        let (point, align) = match side {
            Side::Above => ((pixel.min(pen.size.0 - label / 2.0 - 6.0), edge - 14.0), Align::Centre),
            Side::Below => ((pixel, edge + 16.0), Align::Centre),
            Side::BelowLeftPanel => ((pixel.min(axis.end() + 2.0 - label / 2.0), edge + 16.0), Align::Centre),
            Side::Right => ((edge + 10.0, pixel), Align::Left),
        };
        pen.text(&Grouped(index).to_string(), point, align, Font::Label, &palette.faint_ink);
    };
    let tick = |index: u64| {
        let pixel = axis.pixel(index);
        let near = if side == Side::Above { edge - 5.0 } else { edge + 3.0 };
        let span = Rect { left: near, top: near, right: near + 4.0, bottom: near + 4.0 };
        match side {
            Side::Right => pen.horizontal(pixel, span, &palette.line, 1.0),
            _ => pen.vertical(pixel, span, &palette.line, 1.0),
        }
        write(index, pixel);
    };

    let on_ruler = |pixel: f64| (axis.start - 0.5..=axis.end() + 0.5).contains(&pixel);
    if step == 1 {
        // Each element has a label, which names its cell instead of its edge.
        let middles = axis.visible().map(|index| (index, axis.pixel(index) + axis.scale / 2.0));
        middles.filter(|(_, middle)| on_ruler(*middle)).for_each(|(index, middle)| write(index, middle));
    } else {
        let mut taken: Vec<f64> = Vec::new();
        for index in [axis.count].into_iter().chain(axis.multiples(step, 0.0)).chain(finer.iter().copied()) {
            let pixel = axis.pixel(index);
            if on_ruler(pixel) && taken.iter().all(|other| (other - pixel).abs() >= label * 1.5) {
                taken.push(pixel);
                tick(index);
            }
        }
    }
}

/// A bar at `at` that shows which part of `axis` is in view, unless all of it is.
pub fn scroll_bar(scene: &Scene, axis: &Axis, vertical: bool, at: f64) {
    let extent = axis.count as f64 * axis.scale;
    if extent <= axis.length + 1.0 {
        return;
    }
    let thumb = (axis.length * axis.length / extent).max(14.0).min(axis.length);
    let start = axis.start + (axis.length - thumb) * axis.offset * axis.scale / (extent - axis.length);
    let palette = scene.palette;
    for (from, to, colour) in
        [(axis.start, axis.end(), &palette.sunken), (start, start + thumb, &palette.faint_ink)]
    {
        let span = Rect { left: from, top: from, right: to, bottom: to };
        if vertical {
            scene.pen.vertical(at, span, colour, 2.0);
        } else {
            scene.pen.horizontal(at, span, colour, 2.0);
        }
    }
}
