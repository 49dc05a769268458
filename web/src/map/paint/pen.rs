//! Drawing in CSS pixels, with every edge on a device pixel so that the map is sharp on any screen.

use std::cell::Cell;
use std::f64::consts::TAU;

use js_sys::Array;
use leptos::prelude::{document, window};
use wasm_bindgen::JsCast;
use web_sys::{CanvasRenderingContext2d, HtmlCanvasElement};

use crate::geometry::{Point, Rect};
use crate::map::palette::{Colour, Palette};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Font {
    Label,
    Strong,
    Number,
}

#[derive(Clone, Copy)]
pub enum Align {
    Left,
    Centre,
    Right,
}

/// Marks that tell faults apart without colour.
#[derive(Clone, Copy)]
pub enum Texture {
    Hatch,
    CrossHatch,
    Dots,
}

pub struct Pen<'a> {
    context: CanvasRenderingContext2d,
    palette: &'a Palette,
    /// Device pixels for each CSS pixel.
    density: f64,
    /// What the context is set to. Setting a font or colour means parsing it, so repeats are skipped.
    font: Cell<Option<Font>>,
    fill: Cell<Option<[u8; 3]>>,
    pub size: Point,
}

fn context_of(canvas: &HtmlCanvasElement) -> Option<CanvasRenderingContext2d> {
    Some(canvas.get_context("2d").ok()??.unchecked_into())
}

pub fn offscreen(width: u32, height: u32) -> Option<(HtmlCanvasElement, CanvasRenderingContext2d)> {
    let canvas: HtmlCanvasElement = document().create_element("canvas").ok()?.unchecked_into();
    canvas.set_width(width);
    canvas.set_height(height);
    let context = context_of(&canvas)?;
    Some((canvas, context))
}

// Canvas calls fail only on arguments such as a negative radius. A frame that lacks one shape is better than
// none, so their results are dropped.
impl<'a> Pen<'a> {
    /// Sizes and clears the canvas.
    pub fn begin(canvas: &HtmlCanvasElement, size: Point, palette: &'a Palette) -> Option<Self> {
        Self::at_density(canvas, size, window().device_pixel_ratio(), palette)
    }

    /// The same for a canvas that is not on the screen.
    pub fn at_density(
        canvas: &HtmlCanvasElement,
        size: Point,
        density: f64,
        palette: &'a Palette,
    ) -> Option<Self> {
        let width = (size.0 * density).round() as u32;
        let height = (size.1 * density).round() as u32;
        if (canvas.width(), canvas.height()) != (width, height) {
            canvas.set_width(width);
            canvas.set_height(height);
        }
        let context = context_of(canvas)?;
        context.set_image_smoothing_enabled(false);

        let pen = Self { context, palette, density, font: Cell::new(None), fill: Cell::new(None), size };
        pen.fill(Rect { left: 0.0, top: 0.0, right: size.0, bottom: size.1 }, &palette.surface);
        Some(pen)
    }

    fn snap(&self, pixels: f64) -> f64 {
        (pixels * self.density).round()
    }

    /// Left, top, width and height in device pixels. Rectangles that share an edge still do.
    fn device(&self, rect: Rect) -> [f64; 4] {
        let left = self.snap(rect.left);
        let top = self.snap(rect.top);
        [left, top, self.snap(rect.right) - left, self.snap(rect.bottom) - top]
    }

    fn set_fill(&self, colour: &Colour) {
        if self.fill.replace(Some(colour.rgb)) != Some(colour.rgb) {
            self.context.set_fill_style_str(&colour.css);
        }
    }

    fn set_stroke(&self, colour: &Colour, width: f64) -> f64 {
        let width = self.snap(width).max(1.0);
        self.context.set_stroke_style_str(&colour.css);
        self.context.set_line_width(width);
        width
    }

    fn set_font(&self, font: Font) {
        if self.font.replace(Some(font)) != Some(font) {
            let (weight, size, family) = match font {
                Font::Label => (400, 11.5, &self.palette.font),
                Font::Strong => (600, 12.0, &self.palette.font),
                Font::Number => (400, 11.0, &self.palette.mono),
            };
            self.context.set_font(&format!("{weight} {}px {family}", self.snap(size) as u32));
        }
    }

    fn scoped(&self, draw: &dyn Fn()) {
        self.context.save();
        draw();
        self.context.restore();
        self.font.set(None);
        self.fill.set(None);
    }

    pub fn clipped(&self, rect: Rect, draw: &dyn Fn()) {
        self.scoped(&|| {
            let [left, top, width, height] = self.device(rect);
            self.context.begin_path();
            self.context.rect(left, top, width, height);
            self.context.clip();
            draw();
        });
    }

    pub fn faded(&self, opacity: f64, draw: &dyn Fn()) {
        self.context.set_global_alpha(opacity);
        draw();
        self.context.set_global_alpha(1.0);
    }

    pub fn dashed(&self, draw: &dyn Fn()) {
        self.context.set_line_dash(&Array::of2(&self.snap(4.0).into(), &self.snap(3.0).into())).ok();
        draw();
        self.context.set_line_dash(&Array::new()).ok();
    }

    pub fn fill(&self, rect: Rect, colour: &Colour) {
        let [left, top, width, height] = self.device(rect);
        if width > 0.0 && height > 0.0 {
            self.set_fill(colour);
            self.context.fill_rect(left, top, width, height);
        }
    }

    pub fn texture(&self, rects: &[Rect], texture: Texture, colour: &Colour) -> Option<()> {
        rects.first()?;
        let size = self.snap(7.0);
        let (tile, context) = offscreen(size as u32, size as u32)?;
        context.set_stroke_style_str(&colour.css);
        context.set_line_width(self.density * 1.1);
        // The neighbours' strokes reach into this tile's corners.
        for shift in [-size, 0.0, size] {
            if matches!(texture, Texture::Hatch | Texture::CrossHatch) {
                context.move_to(shift - 1.0, size + 1.0);
                context.line_to(shift + size + 1.0, -1.0);
            }
            if matches!(texture, Texture::CrossHatch) {
                context.move_to(shift - 1.0, -1.0);
                context.line_to(shift + size + 1.0, size + 1.0);
            }
        }
        if matches!(texture, Texture::Dots) {
            context.arc(size / 2.0, size / 2.0, self.density * 0.7, 0.0, TAU).ok()?;
        }
        context.stroke();

        let pattern = self.context.create_pattern_with_html_canvas_element(&tile, "repeat").ok()??;
        self.context.set_fill_style_canvas_pattern(&pattern);
        self.fill.set(None);
        for [left, top, width, height] in rects.iter().map(|rect| self.device(*rect)) {
            self.context.fill_rect(left, top, width, height);
        }
        Some(())
    }

    /// A border just inside `rect`.
    pub fn outline(&self, rect: Rect, colour: &Colour, thickness: f64) {
        let line = self.set_stroke(colour, thickness);
        let [left, top, width, height] = self.device(rect);
        self.context.stroke_rect(left + line / 2.0, top + line / 2.0, width - line, height - line);
    }

    /// A solid vertical line at `x`, as tall as `span`.
    pub fn vertical(&self, x: f64, span: Rect, colour: &Colour, thickness: f64) {
        let ([_, top, _, height], line) = (self.device(span), self.snap(thickness).max(1.0));
        self.set_fill(colour);
        self.context.fill_rect(self.snap(x) - (line / 2.0).floor(), top, line, height);
    }

    /// A solid horizontal line at `y`, as wide as `span`.
    pub fn horizontal(&self, y: f64, span: Rect, colour: &Colour, thickness: f64) {
        let ([left, _, width, _], line) = (self.device(span), self.snap(thickness).max(1.0));
        self.set_fill(colour);
        self.context.fill_rect(left, self.snap(y) - (line / 2.0).floor(), width, line);
    }

    fn trace(&self, points: &[Point], nudge: f64) {
        self.context.begin_path();
        for (x, y) in points {
            self.context.line_to(self.snap(*x) + nudge, self.snap(*y) + nudge);
        }
    }

    pub fn line(&self, points: &[Point], colour: &Colour, thickness: f64) {
        let odd = self.set_stroke(colour, thickness) as u32 % 2;
        self.trace(points, f64::from(odd) / 2.0);
        self.context.stroke();
    }

    pub fn polygon(&self, points: &[Point], colour: &Colour) {
        self.set_fill(colour);
        self.trace(points, 0.0);
        self.context.fill();
    }

    /// A ring with a halo, which shows on any colour.
    pub fn ring(&self, (x, y): Point, radius: f64, colour: &Colour) {
        self.context.begin_path();
        self.context.arc(x * self.density, y * self.density, radius * self.density, 0.0, TAU).ok();
        for (colour, thickness) in [(&self.palette.surface, 4.0), (colour, 2.0)] {
            self.set_stroke(colour, thickness);
            self.context.stroke();
        }
    }

    /// Stretches the `part` of `image`, in its own pixels, over `rect`.
    pub fn image(&self, image: &HtmlCanvasElement, part: Rect, rect: Rect) {
        let [left, top, width, height] = self.device(rect);
        let part_width = part.width();
        let part_height = part.height();
        self.context
            .draw_image_with_html_canvas_element_and_sw_and_sh_and_dx_and_dy_and_dw_and_dh(
                image,
                part.left,
                part.top,
                part_width,
                part_height,
                left,
                top,
                width,
                height,
            )
            .ok();
    }

    pub fn measure(&self, text: &str, font: Font) -> f64 {
        self.set_font(font);
        self.context.measure_text(text).map_or(0.0, |metrics| metrics.width() / self.density)
    }

    /// Writes `text` with its middle at the height of `point`.
    pub fn text(&self, text: &str, (x, y): Point, align: Align, font: Font, colour: &Colour) {
        self.set_font(font);
        self.set_fill(colour);
        self.context.set_text_align(match align {
            Align::Left => "left",
            Align::Centre => "center",
            Align::Right => "right",
        });
        // The canvas's own "middle" depends on the font, and sets Chinese too high.
        self.context.fill_text(text, self.snap(x), self.snap(y + 4.2)).ok();
    }

    /// The first of `wordings` that is no wider than `room`, and its width.
    pub fn fitting<'w>(&self, wordings: &'w [String], font: Font, room: f64) -> Option<(&'w str, f64)> {
        let mut measured = wordings.iter().map(|text| (text.as_str(), self.measure(text, font)));
        measured.find(|(_, width)| *width <= room)
    }
}
