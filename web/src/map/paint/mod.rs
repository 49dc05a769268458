//! Draws one frame of the map.

mod blocks;
mod cells;
mod faults;
mod highlights;
mod matmul;
pub mod pen;
mod ruler;
mod strips;

use ascend_report::view::Layout;

pub use self::faults::is_thin;
pub use self::highlights::Highlights;
pub use self::pen::{Pen, offscreen};
use super::camera::Camera;
use super::palette::{Colour, ColourBy, Colouring, Palette};
use super::picture::Picture;
use super::request::Numbers;
use crate::geometry::Panel;

/// All that a frame is drawn from.
pub struct Scene<'a> {
    pub pen: &'a Pen<'a>,
    pub palette: &'a Palette,
    pub colouring: Colouring<'a>,
    pub colour_by: ColourBy,
    pub layout: &'a Layout,
    /// False when the run stopped early, so that only the plan is drawn.
    pub completed: bool,
    pub camera: &'a Camera,
    pub output: Panel,
    pub picture: Option<&'a Picture>,
    pub backdrop: Option<&'a Picture>,
    pub numbers: &'a [Numbers],
    pub highlights: &'a Highlights,
}

impl Scene<'_> {
    /// The colour of text on the output.
    fn label_ink(&self) -> &Colour {
        if self.completed { &self.palette.data_ink } else { &self.palette.faint_ink }
    }

    /// The space between strips, which grows with them.
    fn row_gap(&self) -> f64 {
        match (self.layout, self.output.rows.scale) {
            (Layout::Strips(_), scale @ 4.0..) => (scale * 0.14).round().clamp(1.0, 8.0),
            _ => 0.0,
        }
    }
}

pub fn paint(scene: &Scene) {
    if scene.output.whole().is_empty() {
        return;
    }
    match scene.layout {
        Layout::Strips(strips) => strips::paint(scene, strips),
        Layout::Matmul(grid) => matmul::paint(scene, grid),
    }
    faults::rings(scene);
    highlights::paint(scene);
}
