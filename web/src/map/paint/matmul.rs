//! The map of a matmul: B above C and A to its left, so that each block of C lines up with its inputs.

use std::ops::Range;

use ascend_report::view::MatmulGrid;
use ascend_spec::Grouped;

use super::highlights::Focus;
use super::pen::{Align, Font};
use super::ruler::{self, Side};
use super::{Scene, blocks, cells, faults};
use crate::geometry::{Area, Axis, Panel};
use crate::i18n::pick;
use crate::map::camera::Operand;
use crate::map::palette::Colour;
use crate::map::plan::Cut;

/// Boundaries closer than this would hide what lies between them.
const CLOSEST_BOUNDARIES: f64 = 5.0;

pub fn paint(scene: &Scene, grid: &MatmulGrid) {
    let (Some(a), Some(b)) = (scene.camera.panel(Operand::A), scene.camera.panel(Operand::B)) else { return };
    let pen = scene.pen;
    let palette = scene.palette;
    let c = &scene.output;
    let [m, n, k] = Cut::of(grid);
    let focus = scene.focus();

    input(scene, Operand::A, &a, (m, k), focus.as_ref());
    input(scene, Operand::B, &b, (k, n), focus.as_ref());
    pen.clipped(c.frame(), &|| {
        if scene.completed {
            cells::writes(scene);
            cells::grid(scene, c);
            faults::textures(scene);
            base_boundaries(scene, c, (m, n), &palette.surface);
            blocks::halves_and_tails(scene, grid);
            let spacious = m.base < m.core && m.core as f64 * c.rows.scale >= 56.0;
            core_boundaries(scene, c, (m, n), &palette.soft_ink, if spacious { 2.0 } else { 1.0 });
            cells::numbers(scene, Operand::Output, c);
        } else {
            base_boundaries(scene, c, (m, n), &palette.line);
            pen.dashed(&|| core_boundaries(scene, c, (m, n), &palette.faint_ink, 1.0));
        }
        if !cells::has_numbers(scene) {
            blocks::labels(scene, grid, focus.as_ref().and_then(|focus| focus.core));
        }
    });

    for (name, panel) in [("A", &a), ("B", &b), ("C", c)] {
        title(scene, name, panel);
    }
    let frame = c.frame();
    cut_ruler(scene, &c.columns, Side::Below, frame.bottom, n);
    cut_ruler(scene, &c.rows, Side::Right, frame.right, m);
    cut_ruler(scene, &b.rows, Side::Right, frame.right, k);
    cut_ruler(scene, &a.columns, Side::BelowLeftPanel, frame.bottom, k);
    if focus.is_none() {
        invitation(scene, &a, &b);
    }
    ruler::scroll_bar(scene, &c.columns, false, frame.top - 4.0);
    ruler::scroll_bar(scene, &a.columns, false, frame.top - 4.0);
    ruler::scroll_bar(scene, &c.rows, true, frame.left - 7.0);
    ruler::scroll_bar(scene, &b.rows, true, frame.left - 7.0);
}

/// A ruler with its ticks on the cores' edges, and on the base blocks' where those are far enough apart.
fn cut_ruler(scene: &Scene, axis: &Axis, side: Side, edge: f64, cut: Cut) {
    let roomy = cut.base as f64 * axis.scale >= if side == Side::Right { 24.0 } else { 56.0 };
    let bases = if roomy { cut.bases(&axis.visible()) } else { Vec::new() };
    let finer: Vec<_> = bases.iter().map(|base| base.start).collect();
    ruler::paint(scene, axis, side, edge, if cut.core < cut.count { cut.core } else { cut.base }, &finer);
}

/// Says in the empty corner what A and B are there for.
fn invitation(scene: &Scene, a: &Panel, b: &Panel) {
    let lines = [
        pick("Point at a block of C", "指向 C 的一块，"),
        pick("to see what feeds it", "查看它用到的 A 和 B"),
    ];
    let fits = |line: &&str| scene.pen.measure(line, Font::Label) <= a.columns.length - 8.0;
    if b.rows.length >= 40.0 && lines.iter().all(fits) {
        for (line, drop) in lines.into_iter().zip([-8.0, 8.0]) {
            let place = (a.columns.middle(), b.rows.middle() + drop);
            scene.pen.text(line, place, Align::Centre, Font::Label, &scene.palette.faint_ink);
        }
    }
}

fn title(scene: &Scene, name: &str, panel: &Panel) {
    let pen = scene.pen;
    let frame = panel.frame();
    let y = frame.top - 13.0;
    pen.text(name, (frame.left, y), Align::Left, Font::Strong, &scene.palette.ink);
    let shape = [format!("{} × {}", Grouped(panel.rows.count), Grouped(panel.columns.count))];
    if let Some((shape, _)) = pen.fitting(&shape, Font::Label, frame.width() - 10.0) {
        pen.text(shape, (frame.left + 15.0, y), Align::Left, Font::Label, &scene.palette.faint_ink);
    }
}

/// A or B, with the strip lit that feeds the block in focus.
fn input(scene: &Scene, operand: Operand, panel: &Panel, cuts: (Cut, Cut), focus: Option<&Focus>) {
    let pen = scene.pen;
    let palette = scene.palette;
    let feeding = |area: &Area| match operand {
        Operand::A => panel.rect(&Area::new(&area.rows, &panel.whole().columns)).at_least(2.0),
        _ => panel.rect(&Area::new(&panel.whole().rows, &area.columns)).at_least(2.0),
    };
    let focus = focus.filter(|focus| !focus.area.is_empty());
    pen.clipped(panel.frame(), &|| {
        pen.fill(panel.frame(), &palette.sunken);
        if let Some(focus) = focus {
            pen.fill(feeding(&focus.area), &palette.accent_soft);
            if let Some((row, column)) = focus.element {
                pen.faded(0.25, &|| pen.fill(feeding(&Area::element(row, column)), &palette.accent));
            }
        }
        cells::grid(scene, panel);
        pen.faded(0.45, &|| base_boundaries(scene, panel, cuts, &palette.line));
        core_boundaries(scene, panel, cuts, &palette.line, 1.0);
        if let Some(focus) = focus {
            pen.outline(feeding(&focus.area), &palette.accent, 1.0);
        }
        cells::numbers(scene, operand, panel);
    });
}

/// The pixels at which the pieces of `axis` start, if pieces of this size are large enough to show.
fn starts(axis: &Axis, size: u64, pieces: impl FnOnce(&Range<u64>) -> Vec<Range<u64>>) -> Vec<f64> {
    if (size as f64 * axis.scale) < CLOSEST_BOUNDARIES {
        return Vec::new();
    }
    let inner = pieces(&axis.visible()).into_iter().filter(|piece| piece.start > 0);
    inner.map(|piece| axis.pixel(piece.start)).filter(|pixel| *pixel >= axis.start).collect()
}

fn base_boundaries(scene: &Scene, panel: &Panel, (down, across): (Cut, Cut), colour: &Colour) {
    // Among the lines between elements, these must stand out.
    let thickness = if panel.rows.scale.min(panel.columns.scale) >= 10.0 { 2.0 } else { 1.0 };
    for y in starts(&panel.rows, down.base.min(down.core), |visible| down.bases(visible)) {
        scene.pen.horizontal(y, panel.frame(), colour, thickness);
    }
    for x in starts(&panel.columns, across.base.min(across.core), |visible| across.bases(visible)) {
        scene.pen.vertical(x, panel.frame(), colour, thickness);
    }
}

fn core_boundaries(
    scene: &Scene,
    panel: &Panel,
    (down, across): (Cut, Cut),
    colour: &Colour,
    thickness: f64,
) {
    let pen = scene.pen;
    let frame = panel.frame();
    for y in starts(&panel.rows, down.core, |visible| down.cores(visible)) {
        pen.line(&[(frame.left, y), (frame.right, y)], colour, thickness);
    }
    for x in starts(&panel.columns, across.core, |visible| across.cores(visible)) {
        pen.line(&[(x, frame.top), (x, frame.bottom)], colour, thickness);
    }
    pen.outline(panel.rect(&panel.whole()), colour, 1.0);
}
