//! What is written on the blocks of C: cores' names, the order of the base blocks, their halves and tails.

use ascend_report::view::{Layout, MatmulGrid, Patch};

use super::pen::{Align, Font};
use super::{Scene, faults};
use crate::geometry::{Area, Point, Rect};
use crate::i18n::{pick, tr};
use crate::map::palette::ColourBy;
use crate::map::plan::Cut;

const LINE_HEIGHT: f64 = 15.0;

fn rect_of(scene: &Scene, patch: &Patch) -> Rect {
    scene.output.rect(&Area::new(&patch.rows, &patch.columns))
}

/// A dashed line where V0's rows end and V1's begin, and a folded corner on each block that is short.
pub fn halves_and_tails(scene: &Scene, grid: &MatmulGrid) {
    let pen = scene.pen;
    let ink = &scene.palette.data_ink;
    let Some(picture) = scene.picture else { return };
    pen.faded(0.4, &|| {
        if scene.colour_by != ColourBy::Half {
            pen.dashed(&|| {
                for half in picture.raster.patches.iter().filter(|patch| patch.writer.sub_block == 1) {
                    let rect = rect_of(scene, half);
                    if rect.height() >= 9.0 && rect.width() >= 9.0 {
                        pen.line(&[(rect.left, rect.top), (rect.right, rect.top)], ink, 1.0);
                    }
                }
            });
        }
    });
    pen.faded(0.6, &|| {
        let [m, n, _] = Cut::of(grid);
        for tile in &picture.tiles {
            // The plan is asked, because a write that is partly out of view may be listed in part.
            let planned = Area { rows: m.base_at(tile.rows.start), columns: n.base_at(tile.columns.start) };
            let rect = scene.output.rect(&planned);
            let size = (rect.width().min(rect.height()) * 0.45).min(9.0);
            if size >= 4.0 && (planned.height() < m.base || planned.width() < n.base) {
                let x = rect.right;
                let y = rect.bottom;
                pen.polygon(&[(x, y), (x - size, y), (x, y - size)], ink);
            }
        }
    });
}

pub fn labels(scene: &Scene, grid: &MatmulGrid, core_in_focus: Option<u32>) {
    let [m, n, _] = Cut::of(grid);
    let one_block_each = m.base >= m.core.min(m.count) && n.base >= n.core.min(n.count);
    let Some(picture) = scene.picture else { return };
    if scene.completed && scene.colour_by == ColourBy::Half {
        for half in &picture.raster.patches {
            label(scene, rect_of(scene, half), &[format!("V{}", half.writer.sub_block)], &[]);
        }
    } else if one_block_each || picture.tiles.is_empty() {
        name_cores(scene, grid, true);
    } else {
        if let Some(block) = core_in_focus {
            let tiles: Vec<_> = picture.tiles.iter().filter(|tile| tile.writer.block == block).collect();
            tiles.windows(2).for_each(|pair| arrow(scene, pair[0], pair[1]));
        }
        let names =
            if scene.colour_by == ColourBy::Tile { Vec::new() } else { name_cores(scene, grid, false) };
        for tile in &picture.tiles {
            let rect = rect_of(scene, tile);
            if rect.height() >= LINE_HEIGHT && rect.width() >= 14.0 {
                label(scene, rect, &[tile.tile.to_string()], &names);
            }
        }
    }
}

/// Names each core, in its middle or on a tag in its corner. Returns the places of the tags.
fn name_cores(scene: &Scene, grid: &MatmulGrid, in_middle: bool) -> Vec<Rect> {
    let pen = scene.pen;
    let output = &scene.output;
    let [m, n, _] = Cut::of(grid);
    let mut tags = Vec::new();
    if (m.core as f64 * output.rows.scale) < LINE_HEIGHT || (n.core as f64 * output.columns.scale) < 16.0 {
        return tags;
    }
    for rows in m.cores(&output.rows.visible()) {
        for columns in n.cores(&output.columns.visible()) {
            let Some(rect) = output.rect(&Area::new(&rows, &columns)).within(output.frame()) else {
                continue;
            };
            let Some(block) = grid.block_at(rows.start, columns.start) else {
                label(scene, rect, &[pick("no core", "未分配").into()], &[]);
                continue;
            };
            let wordings = [tr!("core {block}", "核 {block}"), block.to_string()];
            if in_middle {
                label(scene, rect, &wordings, &[]);
            } else if let Some((name, width)) = pen.fitting(&wordings, Font::Label, rect.width() - 10.0)
                && rect.height() >= LINE_HEIGHT + 4.0
            {
                let tag =
                    Rect { right: rect.left + width + 10.0, bottom: rect.top + LINE_HEIGHT + 1.0, ..rect };
                pen.fill(tag, &scene.palette.soft_ink);
                pen.text(name, tag.centre(), Align::Centre, Font::Label, &scene.palette.surface);
                tags.push(tag);
            }
        }
    }
    tags
}

/// Writes the first wording that fits in the middle of the visible part of `rect`, clear of the `tags`.
fn label(scene: &Scene, rect: Rect, wordings: &[String], tags: &[Rect]) -> Option<()> {
    let pen = scene.pen;
    let palette = scene.palette;
    let rect = rect.within(scene.output.frame()).filter(|rect| rect.height() >= LINE_HEIGHT - 2.0)?;
    let (text, width) = pen.fitting(wordings, Font::Label, rect.width() - 5.0)?;
    let place = Rect::around(anchor(scene, rect), width + 4.0, LINE_HEIGHT - 2.0);
    let below_tag =
        tags.iter().find(|tag| tag.within(place).is_some()).map(|tag| tag.bottom + 1.0 - place.top);
    let place =
        below_tag.map_or(place, |drop| Rect { top: place.top + drop, bottom: place.bottom + drop, ..place });
    if place.bottom > rect.bottom + 1.0 {
        return None;
    }
    if faults::is_marked(scene, place) {
        pen.fill(place.grown(2.0, 1.0), &palette.surface);
        pen.text(text, place.centre(), Align::Centre, Font::Label, &palette.ink);
    } else {
        // A planned block's edge would otherwise strike the words through.
        if !scene.completed {
            pen.fill(place, &palette.surface);
        }
        pen.text(text, place.centre(), Align::Centre, Font::Label, scene.label_ink());
    }
    Some(())
}

/// Where the label of a block goes: above its middle if the line between V0 and V1 runs there.
fn anchor(scene: &Scene, rect: Rect) -> Point {
    let (x, y) = rect.centre();
    let split = matches!(scene.layout, Layout::Matmul(grid) if grid.split_m);
    let lifted = split && scene.completed && scene.colour_by != ColourBy::Half && rect.height() >= 28.0;
    (x, if lifted { y - (rect.height() / 4.0).min(11.0) } else { y })
}

/// An arrow from one base block's label to the next one's.
fn arrow(scene: &Scene, from: &Patch, to: &Patch) {
    const CLEARANCE: f64 = 10.0;
    let place = |patch| rect_of(scene, patch).within(scene.output.frame()).map(|rect| anchor(scene, rect));
    let (Some(start), Some(end)) = (place(from), place(to)) else { return };
    let dx = end.0 - start.0;
    let dy = end.1 - start.1;
    let length = (dx * dx + dy * dy).sqrt();
    if to.tile != from.tile + 1 || length < 2.0 * CLEARANCE + 6.0 {
        return;
    }
    let dx = dx / length;
    let dy = dy / length;
    let at = |along: f64, aside: f64| (start.0 + dx * along - dy * aside, start.1 + dy * along + dx * aside);
    let tip = length - CLEARANCE;
    let ink = scene.label_ink();
    scene.pen.faded(0.65, &|| {
        scene.pen.line(&[at(CLEARANCE, 0.0), at(tip - 5.0, 0.0)], ink, 1.0);
        scene.pen.polygon(&[at(tip, 0.0), at(tip - 6.0, 3.0), at(tip - 6.0, -3.0)], ink);
    });
}
