//! The body of a panel: the colours of the writes, and the numbers once there is room.

use ascend_report::view::Layout;
use js_sys::Number;

use super::Scene;
use super::pen::{Align, Font};
use crate::geometry::{Area, Panel, Rect};
use crate::map::camera::Operand;
use crate::map::picture::{Fault, Picture, cells_area};

pub fn writes(scene: &Scene) {
    let covered = scene.picture.is_some_and(|picture| picture.area.covers(&scene.output.visible()));
    for picture in scene.backdrop.filter(|_| !covered).into_iter().chain(scene.picture) {
        draw_picture(scene, picture);
    }
}

fn draw_picture(scene: &Scene, picture: &Picture) {
    let output = &scene.output;
    let raster = &picture.raster;
    // Thin halves in two shades would only shimmer.
    let shade_halves =
        matches!(scene.layout, Layout::Matmul(grid) if grid.base_m as f64 * output.rows.scale >= 18.0);
    for patch in &raster.patches {
        let rect = output.rect(&Area::new(&patch.rows, &patch.columns));
        if let Some(rect) = rect.within(output.frame()) {
            scene.pen.fill(rect, scene.colouring.of(patch.writer, patch.tile, shade_halves));
        }
    }
    let shown = picture.area.intersection(&output.visible());
    if let Some(image) = picture.image.as_ref().filter(|_| !shown.is_empty()) {
        let x = |column: u64| (column - raster.first_column) as f64 / raster.column_step as f64;
        let y = |row: u64| (row - raster.first_row) as f64 / raster.row_step as f64;
        let Area { rows, columns } = &shown;
        let part =
            Rect { left: x(columns.start), top: y(rows.start), right: x(columns.end), bottom: y(rows.end) };
        scene.pen.image(image, part, output.rect(&shown));
    }
}

/// Faint lines between elements, which fade in as the elements grow.
pub fn grid(scene: &Scene, panel: &Panel) {
    let (pen, frame, Panel { rows, columns }) = (scene.pen, panel.frame(), panel);
    let size = rows.scale.min(columns.scale);
    if size < 10.0 || !scene.completed {
        return;
    }
    pen.faded(((size - 8.0) / 50.0).min(0.4), &|| {
        let colour = &scene.palette.surface;
        columns.multiples(1, 0.0).for_each(|column| pen.vertical(columns.pixel(column), frame, colour, 1.0));
        rows.multiples(1, 0.0).for_each(|row| pen.horizontal(rows.pixel(row), frame, colour, 1.0));
    });
}

/// Whether the panel has numbers in its cells, which leaves no room for labels.
pub fn has_numbers(scene: &Scene) -> bool {
    let has_text = |texts: &[String]| texts.iter().any(|text| !text.is_empty());
    scene.output.has_room_for_numbers()
        && scene.numbers.iter().any(|numbers| numbers.operand == Operand::Output && has_text(&numbers.texts))
}

pub fn numbers(scene: &Scene, operand: Operand, panel: &Panel) {
    let Some(numbers) = scene.numbers.iter().find(|numbers| numbers.operand == operand) else { return };
    if !panel.has_room_for_numbers() {
        return;
    }
    let pen = scene.pen;
    let palette = scene.palette;
    let character = pen.measure("0", Font::Number);
    let room = ((panel.columns.scale - 12.0) / character) as usize;
    let shown = numbers.area.intersection(&panel.visible());
    for row in shown.rows {
        for column in shown.columns.clone() {
            let first = &numbers.area;
            let index = (row - first.rows.start) * first.width() + column - first.columns.start;
            let Some(text) = numbers.texts.get(index as usize).filter(|text| !text.is_empty()) else {
                continue;
            };
            let text = shortened(text, room);
            let centre = panel.rect(&Area::element(row, column)).centre();
            // A number that the frame cuts would read as another.
            let frame = panel.frame();
            let reach = text.len() as f64 * character / 2.0;
            if centre.0 - reach < frame.left || centre.0 + reach > frame.right {
                continue;
            }
            let ink = match operand {
                Operand::Output if is_faulty(scene, row, column) => {
                    // A plate keeps the digits clear of the hatching.
                    pen.fill(
                        Rect::around(centre, text.len() as f64 * character + 6.0, 15.0),
                        &palette.surface,
                    );
                    &palette.ink
                }
                Operand::Output => scene.label_ink(),
                Operand::A | Operand::B => &palette.soft_ink,
            };
            pen.text(&text, centre, Align::Centre, Font::Number, ink);
        }
    }
}

fn is_faulty(scene: &Scene, row: u64, column: u64) -> bool {
    scene.picture.is_some_and(|Picture { raster, .. }| {
        let inside =
            cells_area(raster, 0..raster.height, 0..raster.width).covers(&Area::element(row, column));
        inside && scene.completed && {
            let y = (row - raster.first_row) / raster.row_step;
            let x = (column - raster.first_column) / raster.column_step;
            Fault::ALL.iter().any(|fault| fault.is_in(raster.cell(y as u32, x as u32)))
        }
    })
}

/// The number rounded to at most `room` characters. The browser's own formatting keeps Rust's out of the page.
fn shortened(text: &str, room: usize) -> String {
    if text.len() <= room {
        return text.into();
    }
    let number = Number::from(js_sys::parse_float(text));
    let mut roundings = (1..room.min(16) as u8).rev().filter_map(|digits| number.to_precision(digits).ok());
    roundings.find(|rounded| rounded.length() as usize <= room).map_or_else(|| "…".into(), String::from)
}
