//! Marks on faulty elements. Each fault has a texture as well as a colour, and no mark is too small to see.

use super::Scene;
use super::pen::Texture;
use crate::geometry::{Area, Rect};
use crate::map::palette::{Colour, ColourBy};
use crate::map::picture::Fault;

/// Cutting marks into more pieces than this would slow a frame.
const MOST_PIECES: usize = 2000;
/// With more thin marks than this, they catch the eye without rings.
const MOST_RINGS: usize = 24;

fn colour<'a>(scene: &'a Scene, fault: Fault) -> &'a Colour {
    match fault {
        Fault::Wrong => &scene.palette.wrong,
        Fault::Rewritten => &scene.palette.rewritten,
        Fault::Unwritten => &scene.palette.unwritten,
    }
}

/// Whether a mark has no room for a texture, and is drawn solid.
pub fn is_thin(rect: &Rect) -> bool {
    rect.width().min(rect.height()) < 4.0 || rect.width().max(rect.height()) < 12.0
}

/// The marks of one fault that are in view: those that take a texture, and the thin ones that stand alone. A thin
/// mark on the edge of a large one is only that one's ragged edge.
fn rects(scene: &Scene, fault: Fault) -> (Vec<Rect>, Vec<Rect>) {
    let visible = scene.output.visible();
    let marks = scene.picture.iter().flat_map(|picture| &picture.marks);
    let in_view = marks.filter(|(kind, area)| *kind == fault && !area.intersection(&visible).is_empty());
    let (mut thin, mut wide): (Vec<_>, Vec<_>) =
        in_view.map(|(_, area)| scene.output.rect(area)).partition(is_thin);
    if thin.len() * wide.len() <= MOST_PIECES * 8 {
        let touch = |a: &Rect, b: &Rect| {
            a.left < b.right && b.left < a.right && a.top <= b.bottom + 0.01 && b.top <= a.bottom + 0.01
        };
        let edges: Vec<_> = thin.extract_if(.., |thin| wide.iter().any(|wide| touch(thin, wide))).collect();
        wide.extend(edges);
    }
    (wide, thin)
}

/// Whether a label in `rect` would lie on a texture.
pub fn is_marked(scene: &Scene, rect: Rect) -> bool {
    let marks = scene.picture.iter().flat_map(|picture| &picture.marks);
    let touches = |(_, area): &(Fault, Area)| scene.output.rect(area).within(rect).is_some();
    // Past a few hundred marks, searching them for each label would slow the frame.
    marks.clone().count() > 300 || marks.into_iter().any(touches)
}

pub fn textures(scene: &Scene) {
    let pen = scene.pen;
    let palette = scene.palette;
    for fault in Fault::ALL {
        let (rects, _) = rects(scene, fault);
        let colour = colour(scene, fault);
        let wash =
            |colour, opacity| pen.faded(opacity, &|| rects.iter().for_each(|rect| pen.fill(*rect, colour)));
        match fault {
            Fault::Wrong => {
                wash(colour, if scene.colour_by == ColourBy::Error { 1.0 } else { 0.72 });
                pen.texture(&rects, Texture::Dots, &palette.surface);
            }
            Fault::Rewritten => _ = pen.texture(&rects, Texture::CrossHatch, colour),
            Fault::Unwritten => {
                wash(&palette.unwritten_soft, 1.0);
                pen.faded(0.8, &|| _ = pen.texture(&rects, Texture::Hatch, colour));
            }
        }
    }
}

/// Small marks. They go on top of the boundaries, which would otherwise cover them.
pub fn rings(scene: &Scene) {
    let pen = scene.pen;
    let frame = scene.output.frame();
    for fault in Fault::ALL {
        let thin = rects(scene, fault).1.into_iter();
        let thin: Vec<_> = thin.filter_map(|rect| rect.at_least(0.01).within(frame)).collect();
        let pieces: Vec<_> = thin.iter().flat_map(|rect| by_strip(scene, *rect)).take(MOST_PIECES).collect();
        let colour = colour(scene, fault);
        let few = pieces.len() <= MOST_RINGS;
        for rect in if pieces.len() < MOST_PIECES { &pieces } else { &thin } {
            if few && rect.width().max(rect.height()) < 80.0 {
                pen.ring(rect.centre(), 9.0, colour);
            }
            pen.fill(rect.at_least(if few { 3.0 } else { 2.0 }), colour);
        }
    }
}

/// Cuts a mark where it crosses the gaps between strips.
fn by_strip(scene: &Scene, mark: Rect) -> impl Iterator<Item = Rect> {
    let rows = scene.output.rows;
    let gap = scene.row_gap();
    let first = rows.index(mark.top + 0.5);
    let last = if gap > 0.0 { rows.index(mark.bottom - 0.5) } else { first };
    (first..=last).filter_map(move |row| {
        let strip =
            Rect { top: rows.pixel(row) + gap / 2.0, bottom: rows.pixel(row + 1) - gap / 2.0, ..mark };
        if gap > 0.0 { strip.within(mark) } else { Some(mark) }
    })
}
