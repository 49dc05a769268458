//! What lies under the pointer.

use std::ops::Range;

use ascend_report::view::{Answer, Layout, Query, Window};

use super::camera::Operand;
use super::paint::is_thin;
use super::picture::{Fault, cells_area};
use super::plan;
use super::view::View;
use crate::geometry::{Area, Point};
use crate::state::App;

#[derive(Clone, Debug, PartialEq)]
pub enum Target {
    /// A row and column of a tensor.
    Element(Operand, u64, u64),
    /// A mark too thin to hit exactly. It stands for its first faulty element.
    Mark(Fault, Area),
    /// The label of a strip.
    Core(u32),
}

/// How near a thin mark attracts the pointer, in pixels.
const REACH: f64 = 7.0;

impl Target {
    pub fn at(view: &View, point: Point) -> Option<Self> {
        let layout = view.layout()?;
        let output = view.camera.output();
        // Among many marks the pointer would never rest on a sound element.
        let marks =
            view.picture.iter().map(|picture| &picture.marks).filter(|marks| marks.len() <= 64).flatten();
        for (fault, area) in marks {
            let rect = output.rect(area);
            if is_thin(&rect) && rect.grown(REACH, REACH).contains(point) {
                // Along a long mark, the pointer still chooses the place.
                let nearest =
                    |index: u64, range: &Range<u64>| index.min(range.end.saturating_sub(1)).max(range.start);
                let mut area = area.clone();
                if rect.height() >= REACH {
                    area.rows.start = nearest(output.rows.index(point.1), &area.rows);
                }
                if rect.width() >= REACH {
                    area.columns.start = nearest(output.columns.index(point.0), &area.columns);
                }
                return Some(Self::Mark(*fault, area));
            }
        }
        if let Some(operand) = view.camera.operand_at(point) {
            let (row, column) = view.camera.panel(operand)?.place(point)?;
            let exists = operand != Operand::Output || layout.index(row, column).is_some();
            return exists.then_some(Self::Element(operand, row, column));
        }
        let frame = output.frame();
        let on_label = point.0 < frame.left && point.0 > frame.left - 100.0;
        let (row, _) = output.place((frame.left, point.1)).filter(|_| on_label)?;
        plan::block_at(layout, row, 0).filter(|_| matches!(layout, Layout::Strips(_))).map(Self::Core)
    }

    /// The row and column of the output element that this stands for.
    pub async fn output_place(&self, app: App) -> Option<(u64, u64)> {
        match self {
            Self::Element(Operand::Output, row, column) => Some((*row, *column)),
            Self::Mark(fault, area) => first_with(app, *fault, area.clone()).await,
            _ => None,
        }
    }
}

/// Narrows `area` down to one faulty element, through ever finer rasters.
async fn first_with(app: App, fault: Fault, mut area: Area) -> Option<(u64, u64)> {
    loop {
        let window = Window { rows: area.rows.clone(), columns: area.columns.clone(), height: 64, width: 64 };
        let Answer::Raster(raster) = app.ask(Query::Raster(window)).await? else { return None };
        let mut cells = (0..raster.height).flat_map(|y| (0..raster.width).map(move |x| (y, x)));
        let (y, x) = cells.find(|(y, x)| fault.is_in(raster.cell(*y, *x)))?;
        let cell = cells_area(&raster, y..y + 1, x..x + 1);
        if (cell.height(), cell.width()) == (1, 1) || cell == area {
            return Some((cell.rows.start, cell.columns.start));
        }
        area = cell;
    }
}
