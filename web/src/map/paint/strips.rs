//! The map of a flat tensor: one strip for each block.

use ascend_report::view::{Strip, Strips};
use ascend_spec::Grouped;

use super::pen::{Align, Font};
use super::ruler::{self, Side};
use super::{Scene, cells, faults};
use crate::geometry::{Area, Panel, Rect};
use crate::i18n::{pick, tr};
use crate::map::camera::Operand;

/// Tile boundaries closer than this would hide the tiles.
const CLOSEST_BOUNDARIES: f64 = 5.0;
const LINE_HEIGHT: f64 = 14.0;

pub fn paint(scene: &Scene, strips: &Strips) {
    let pen = scene.pen;
    let output = &scene.output;
    let frame = scene.output.frame();
    pen.clipped(frame, &|| {
        if scene.completed {
            cells::writes(scene);
            cells::grid(scene, output);
            written_boundaries(scene, strips);
            faults::textures(scene);
            separate(scene, strips);
            cells::numbers(scene, Operand::Output, output);
            if !cells::has_numbers(scene) {
                label_writes(scene);
            }
        } else {
            planned(scene, strips);
        }
    });
    label_rows(scene, strips);
    ruler::paint(scene, &output.columns, Side::Above, frame.top, strips.tile_length, &[]);
    let corner = (frame.left - 14.0, frame.top - 14.0);
    pen.text(pick("offset", "偏移"), corner, Align::Right, Font::Label, &scene.palette.faint_ink);
    ruler::scroll_bar(scene, &output.columns, false, frame.bottom + 5.0);
    ruler::scroll_bar(scene, &output.rows, true, frame.right + 5.0);
}

/// The area of each band, and whether its rows belong to blocks.
fn bands(strips: &Strips) -> impl Iterator<Item = (Area, bool)> {
    strips.bands.iter().scan(0, |row, band| {
        *row += band.rows;
        Some((Area { rows: *row - band.rows..*row, columns: 0..band.length }, band.assigned))
    })
}

/// False where a source's cores interleave, so that the rows are only the tensor's own.
fn has_owners(strips: &Strips) -> bool {
    strips.bands.iter().any(|band| band.assigned)
}

/// Cuts the picture into strips: clears the gaps between rows, and whatever lies past the end of a short row.
fn separate(scene: &Scene, strips: &Strips) {
    let pen = scene.pen;
    let output = &scene.output;
    let gap = scene.row_gap();
    for (band, _) in bands(strips) {
        let beyond = Area { rows: band.rows, columns: band.columns.end..output.columns.count };
        pen.fill(output.rect(&beyond), &scene.palette.surface);
    }
    if gap > 0.0 {
        let visible = output.rows.visible();
        for row in visible.start..=visible.end {
            pen.horizontal(output.rows.pixel(row), output.frame(), &scene.palette.surface, gap);
        }
    }
}

fn written_boundaries(scene: &Scene, strips: &Strips) {
    let (pen, Panel { columns, .. }, surface) = (scene.pen, &scene.output, &scene.palette.surface);
    let pitch = strips.tile_length as f64 * columns.scale;
    let thickness = if pitch > 40.0 { 2.0 } else { 1.0 };
    let tiles = scene.picture.map_or(&[][..], |picture| &picture.tiles);
    if tiles.is_empty() {
        // There are too many writes to list, so the plan stands in for them.
        for column in columns.multiples(strips.tile_length, CLOSEST_BOUNDARIES).filter(|column| *column > 0) {
            pen.vertical(columns.pixel(column), scene.output.frame(), surface, thickness);
        }
    } else if pitch >= CLOSEST_BOUNDARIES {
        for tile in tiles.iter().filter(|tile| tile.columns.start > 0) {
            let rect = scene.output.rect(&Area::new(&tile.rows, &tile.columns));
            // A strided tile comes in many narrow pieces, whose boundaries would hide it.
            if rect.width() >= CLOSEST_BOUNDARIES || tile.columns.start.is_multiple_of(strips.tile_length) {
                pen.vertical(rect.left, rect, surface, thickness);
            }
        }
    }
}

fn label_writes(scene: &Scene) {
    let tiles = scene.picture.map_or(&[][..], |picture| &picture.tiles);
    for (position, tile) in tiles.iter().enumerate() {
        let mut area = Area::new(&tile.rows, &tile.columns);
        let length = area.width();
        // Where the next tile lands on this one, the label keeps to the longer part that is left.
        if let Some(next) = tiles.get(position + 1) {
            let lost = area.intersection(&Area::new(&next.rows, &next.columns));
            if !lost.is_empty() {
                let before = area.columns.start..lost.columns.start;
                let after = lost.columns.end..area.columns.end;
                area.columns =
                    if before.end - before.start > after.end - after.start { before } else { after };
            }
        }
        label_tile(scene, &area, tile.tile.into(), length);
    }
}

/// Names a tile in the middle of its visible part, with its length if there is room.
fn label_tile(scene: &Scene, area: &Area, tile: u64, length: u64) -> Option<()> {
    let pen = scene.pen;
    let output = &scene.output;
    let rect = output.rect(area).within(output.frame())?;
    if rect.height() < LINE_HEIGHT + 2.0 || rect.width() < 18.0 {
        return None;
    }
    let length = Grouped(length);
    let wordings = [
        tr!("tile {tile}  ·  {length} elements", "块 {tile}  ·  {length} 个元素"),
        tr!("tile {tile}", "块 {tile}"),
        tile.to_string(),
    ];
    let wordings = if length.0 > 1 && rect.width() >= 190.0 { &wordings[..] } else { &wordings[1..] };
    let (name, width) = pen.fitting(wordings, Font::Label, rect.width() - 4.0)?;
    let (x, y) = rect.centre();
    if faults::is_marked(scene, Rect::around((x, y), width, LINE_HEIGHT)) {
        pen.fill(Rect::around((x, y), width + 8.0, LINE_HEIGHT + 2.0), &scene.palette.surface);
        pen.text(name, (x, y), Align::Centre, Font::Label, &scene.palette.ink);
    } else {
        pen.text(name, (x, y), Align::Centre, Font::Label, scene.label_ink());
    }
    Some(())
}

fn planned(scene: &Scene, strips: &Strips) {
    let pen = scene.pen;
    let palette = scene.palette;
    let output = &scene.output;
    let columns = &output.columns;
    let gap = scene.row_gap();
    let tile_length = strips.tile_length;
    for (band, assigned) in bands(strips) {
        let band = Area { rows: band.intersection(&output.visible()).rows, columns: band.columns };
        if band.is_empty() {
            continue;
        }
        // Rows too thin for outlines of their own share one.
        let rows_each = if output.rows.scale >= 6.0 { 1 } else { band.height() };
        for first in 0..band.height() / rows_each {
            let row = band.rows.start + first * rows_each;
            let area = Area { rows: row..row + rows_each, columns: band.columns.clone() };
            let rect = output.rect(&area).grown(0.0, -gap.max(2.0) / 2.0).at_least(3.0);
            if assigned || !has_owners(strips) {
                pen.faded(0.5, &|| pen.fill(rect, &palette.sunken));
                let starts = columns.multiples(tile_length, CLOSEST_BOUNDARIES);
                for column in starts.filter(|column| (1..band.columns.end).contains(column)) {
                    pen.vertical(columns.pixel(column), rect, &palette.line, 1.0);
                }
                label_planned_tiles(scene, &area, tile_length);
            }
            pen.dashed(&|| {
                pen.outline(
                    rect,
                    if assigned || !has_owners(strips) { &palette.faint_ink } else { &palette.unwritten },
                    1.0,
                )
            });
        }
    }
}

fn label_planned_tiles(scene: &Scene, strip: &Area, tile_length: u64) {
    let columns = &scene.output.columns;
    if (tile_length as f64 * columns.scale) < 18.0 {
        return;
    }
    let visible = columns.visible();
    for tile in visible.start / tile_length..visible.end.min(strip.columns.end).div_ceil(tile_length) {
        let start = tile * tile_length;
        let columns = start..start.saturating_add(tile_length).min(strip.columns.end);
        label_tile(scene, &Area::new(&strip.rows, &columns), tile, columns.end - columns.start);
    }
}

/// Names as many rows as there is room for. The selected core and the remainder always get their names.
fn label_rows(scene: &Scene, strips: &Strips) {
    let rows = &scene.output.rows;
    let remainder = bands(strips).find(|(_, assigned)| !assigned).map(|(band, _)| band.rows.start);
    let selected = scene.highlights.core.map(u64::from).filter(|_| has_owners(strips));
    let ordinary = rows.multiples(ruler::step(rows, 0, LINE_HEIGHT + 1.0), 0.0);
    let mut taken: Vec<f64> = Vec::new();
    for row in selected.into_iter().chain(remainder).chain(ordinary) {
        let y = rows.pixel(row) + rows.scale / 2.0;
        let free = taken.iter().all(|other| (other - y).abs() >= LINE_HEIGHT - 1.0);
        if let Some(strip) = strips.strip(row).filter(|_| free && (rows.start..=rows.end()).contains(&y)) {
            taken.push(y);
            label_row(scene, &strip, y, (!has_owners(strips)).then_some(row));
        }
    }
}

/// `plain_row` is its number, if the rows belong to no cores.
fn label_row(scene: &Scene, strip: &Strip, y: f64, plain_row: Option<u64>) {
    let pen = scene.pen;
    let palette = scene.palette;
    let frame = scene.output.frame();
    let (name, font, colour) = match (strip.block, plain_row) {
        (_, Some(row)) => (tr!("row {row}", "行 {row}"), Font::Label, &palette.soft_ink),
        (None, _) => (pick("no core", "未分配").into(), Font::Label, &palette.unwritten),
        (Some(block), _) => {
            let selected = scene.highlights.core == Some(block);
            let (font, colour) =
                if selected { (Font::Strong, &palette.accent) } else { (Font::Label, &palette.soft_ink) };
            (tr!("core {block}", "核 {block}"), font, colour)
        }
    };
    pen.text(&name, (frame.left - 14.0, y), Align::Right, font, colour);

    let start = strip.elements.start;
    let end = strip.elements.end;
    if start == end {
        let note = pick("no elements", "没有元素");
        return pen.text(note, (frame.left + 8.0, y), Align::Left, Font::Label, &palette.faint_ink);
    }
    let range = [format!("[{start}, {end})")];
    if let Some((range, _)) = pen.fitting(&range, Font::Number, pen.size.0 - frame.right - 14.0) {
        pen.text(range, (frame.right + 12.0, y), Align::Left, Font::Number, &palette.faint_ink);
    }
}
