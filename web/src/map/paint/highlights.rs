//! Outlines around what is selected and what the mouse points at.

use super::Scene;
use crate::geometry::{Area, Panel};
use crate::map::camera::Operand;
use crate::map::palette::Colour;
use crate::map::plan;
use crate::map::target::Target;

#[derive(Default)]
pub struct Highlights {
    /// The selected element's row and column.
    pub element: Option<(u64, u64)>,
    pub tile: Option<Area>,
    pub core: Option<u32>,
    pub pointed: Option<Target>,
}

/// The part of the output that has the user's attention: what the mouse is on, or else the selection.
pub struct Focus {
    pub core: Option<u32>,
    pub area: Area,
    pub element: Option<(u64, u64)>,
}

impl Scene<'_> {
    fn pointed(&self) -> Option<Focus> {
        let (row, column) = match self.highlights.pointed.as_ref()? {
            Target::Element(Operand::Output, row, column) => (*row, *column),
            Target::Mark(_, area) => (area.rows.start, area.columns.start),
            Target::Core(block) => return Some(self.core_focus(*block)),
            Target::Element(..) => return None,
        };
        let core = plan::block_at(self.layout, row, column);
        let area = plan::tile_area(self.layout, row, column);
        Some(Focus { core, area, element: Some((row, column)) })
    }

    fn core_focus(&self, block: u32) -> Focus {
        Focus { core: Some(block), area: plan::core_area(self.layout, block), element: None }
    }

    pub(super) fn focus(&self) -> Option<Focus> {
        let Highlights { element, tile, core, .. } = self.highlights;
        let around_element = || element.map(|(row, column)| plan::tile_area(self.layout, row, column));
        self.pointed().or_else(|| match tile.clone().or_else(around_element) {
            Some(area) => Some(Focus { core: *core, area, element: *element }),
            None => core.map(|block| self.core_focus(block)),
        })
    }
}

pub fn paint(scene: &Scene) {
    let palette = scene.palette;
    let output = &scene.output;
    let Highlights { element, tile, core, pointed } = scene.highlights;
    if let Some(focus) = scene.pointed() {
        frame(scene, output, &focus.area, &palette.soft_ink, 1.0);
    }
    if let Some(Target::Element(operand, row, column)) = pointed
        && let Some(panel) = scene.camera.panel(*operand).filter(|panel| cell_size(panel) >= 8.0)
    {
        frame(scene, &panel, &Area::element(*row, *column), &palette.soft_ink, 1.0);
    }
    match (tile, core) {
        (Some(tile), _) => frame(scene, output, tile, &palette.accent, 2.0),
        (None, Some(block)) => {
            for area in plan::core_areas(scene.layout, *block) {
                frame(scene, output, &area, &palette.accent, 2.0);
            }
        }
        (None, None) => {}
    }
    if let Some((row, column)) = *element {
        let area = Area::element(row, column);
        if output.rows.scale.max(output.columns.scale) >= 14.0 {
            frame(scene, output, &area, &palette.ink, 2.0);
        } else if output.visible().covers(&area) {
            scene.pen.ring(output.rect(&area).centre(), 5.0, &palette.ink);
        }
    }
}

fn cell_size(panel: &Panel) -> f64 {
    panel.rows.scale.min(panel.columns.scale)
}

/// An outline with a halo inside it, so that it shows on any colour.
fn frame(scene: &Scene, panel: &Panel, area: &Area, colour: &Colour, thickness: f64) {
    if area.intersection(&panel.visible()).is_empty() {
        return;
    }
    let rect = panel.rect(area).grown(1.0, 1.0 - scene.row_gap() / 2.0).at_least(7.0);
    scene.pen.clipped(panel.frame().grown(3.0, 3.0), &|| {
        if thickness > 1.0 && rect.width().min(rect.height()) > 12.0 {
            scene.pen.outline(rect, &scene.palette.surface, thickness + 1.0);
        }
        scene.pen.outline(rect, colour, thickness);
    });
}
