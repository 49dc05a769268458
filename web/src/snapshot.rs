//! A view as a picture that stands alone: its canvas with its legend below.

use leptos::prelude::document;
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlCanvasElement};

use crate::geometry::Rect;
use crate::map::paint::pen::{Align, Font, Pen, Texture, offscreen};
use crate::map::palette::Palette;

const MARGIN: f64 = 16.0;
const LINE: f64 = 24.0;
const SWATCH: f64 = 24.0;

/// One entry of a legend: the class that styles its swatch in the page, and its meaning.
pub type LegendEntry = (String, String);

/// The map as it is zoomed, with the legend that the page shows under it.
pub fn of_map(canvas: &HtmlCanvasElement) -> Option<HtmlCanvasElement> {
    let swatches = document().query_selector_all(".map-legend i").ok()?;
    let entry = |position| {
        let swatch: Element = swatches.get(position)?.unchecked_into();
        Some((swatch.class_name(), swatch.parent_node()?.text_content()?))
    };
    let entries: Vec<LegendEntry> = (0..swatches.length()).filter_map(entry).collect();
    with_legend(canvas, f64::from(canvas.width()) / f64::from(canvas.client_width()), &entries)
}

/// `density` is the canvas's own pixels for each CSS pixel.
pub fn with_legend(
    canvas: &HtmlCanvasElement,
    density: f64,
    entries: &[LegendEntry],
) -> Option<HtmlCanvasElement> {
    let source = Rect { right: canvas.width().into(), bottom: canvas.height().into(), ..Rect::default() };
    let view = Rect { right: source.right / density, bottom: source.bottom / density, ..source };
    let palette = Palette::read();
    let picture = offscreen(1, 1)?.0;

    let ruler = Pen::at_density(&picture, (1.0, 1.0), density, &palette)?;
    let mut places = Vec::new();
    let mut next = (MARGIN, view.bottom + LINE * 0.75);
    for (_, words) in entries {
        let width = SWATCH + 6.0 + ruler.measure(words, Font::Label) + MARGIN;
        if next.0 > MARGIN && next.0 + width > view.right {
            next = (MARGIN, next.1 + LINE);
        }
        places.push(next);
        next.0 += width;
    }

    let pen = Pen::at_density(&picture, (view.right, next.1 + LINE * 0.75), density, &palette)?;
    pen.image(canvas, source, view);
    for ((class, words), (x, y)) in entries.iter().zip(places) {
        swatch(&pen, &palette, class, Rect::around((x + SWATCH / 2.0, y), SWATCH, 12.0));
        pen.text(words, (x + SWATCH + 6.0, y), Align::Left, Font::Label, &palette.soft_ink);
    }
    Some(picture)
}

/// What `map.css` and `performance.css` draw for this class.
fn swatch(pen: &Pen, palette: &Palette, class: &str, rect: Rect) {
    let Rect { left, top, right, bottom } = rect;
    let y = rect.centre().1;
    let third = |position: f64| Rect { left: left + position * SWATCH / 3.0, ..rect };
    match class {
        "hues" | "tiles" => (0..3).for_each(|hue| pen.fill(third(hue as f64), &palette.hues[hue])),
        "v0" => pen.fill(rect, &palette.hues[0]),
        "v1" => pen.fill(rect, &palette.hues[1]),
        "quiet" => pen.fill(rect, &palette.quiet),
        "planned" => pen.dashed(&|| pen.outline(rect, &palette.faint_ink, 1.0)),
        "core-edge" => pen.horizontal(y, rect, &palette.soft_ink, 1.0),
        "waiting" => pen.horizontal(y, rect, &palette.line, 1.0),
        "half-edge" => pen.dashed(&|| pen.line(&[(left, y), (right, y)], &palette.faint_ink, 1.0)),
        "order" => pen.text("0→1", rect.centre(), Align::Centre, Font::Label, &palette.ink),
        "tail" => {
            pen.fill(rect, &palette.quiet);
            pen.polygon(&[(right, top + 4.0), (right, bottom), (right - 8.0, bottom)], &palette.soft_ink);
        }
        "unwritten" => {
            pen.fill(rect, &palette.unwritten_soft);
            pen.texture(&[rect], Texture::Hatch, &palette.unwritten);
        }
        "rewritten" => _ = pen.texture(&[rect], Texture::CrossHatch, &palette.rewritten),
        "wrong" => {
            pen.fill(rect, &palette.wrong);
            pen.texture(&[rect], Texture::Dots, &palette.surface);
        }
        "contended" => {
            pen.fill(rect, &palette.hues[0]);
            pen.fill(Rect { top: bottom - 2.0, ..rect }, &palette.soft_ink);
        }
        "merged" => {
            pen.fill(Rect { top: y, ..rect }, &palette.hues[7]);
            pen.fill(Rect { right: right - SWATCH / 3.0, ..third(1.0) }, &palette.hues[7]);
        }
        _ => {}
    }
}
