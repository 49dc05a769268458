//! What the map asks the worker for, so as to draw one view.

use std::ops::Range;

use ascend_report::view::{Answer, Plan, Query, Raster, Window};

use super::camera::{Camera, Operand};
use crate::geometry::{Area, Axis, Panel};
use crate::state::App;

/// Past this many cells, a raster is asked for at half the resolution.
const MOST_CELLS: u64 = 150_000;
/// The limit of [`Query::Numbers`].
const MOST_NUMBERS: u64 = 16_384;

#[derive(Clone)]
pub struct RasterRequest {
    window: Window,
    scales: (f64, f64),
    numbers: Vec<(Operand, String, Area)>,
}

/// The printed values of part of a tensor, row by row.
pub struct Numbers {
    pub operand: Operand,
    pub area: Area,
    pub texts: Vec<String>,
}

impl RasterRequest {
    /// What is in view, with a margin so that a short pan needs nothing new.
    pub fn new(camera: &Camera, plan: &Plan) -> Self {
        let output = camera.output();
        let area = with_margin(&output);
        let cells = |pixels: f64| {
            let along = |count: u64, axis: &Axis| {
                ((count as f64 * axis.scale / pixels).ceil() as u64).min(count).clamp(1, 2048)
            };
            (along(area.height(), &output.rows), along(area.width(), &output.columns))
        };
        let fine = cells(1.0);
        let (height, width) = if fine.0 * fine.1 <= MOST_CELLS { fine } else { cells(2.0) };
        let numbers = panels_with_numbers(camera).filter_map(|(operand, panel)| {
            let fits = |area: &Area| area.height() * area.width() <= MOST_NUMBERS;
            let area = [with_margin(&panel), panel.visible()].into_iter().find(fits)?;
            Some((operand, tensor_name(plan, operand)?, area))
        });
        Self {
            window: Window {
                rows: area.rows,
                columns: area.columns,
                height: height as u32,
                width: width as u32,
            },
            scales: (output.rows.scale, output.columns.scale),
            numbers: numbers.collect(),
        }
    }

    /// Whether its answer is all that `camera` needs.
    pub fn serves(&self, camera: &Camera) -> bool {
        let output = camera.output();
        let has_numbers = |(operand, panel): (Operand, Panel)| {
            let visible = panel.visible();
            visible.height() * visible.width() > MOST_NUMBERS
                || self.numbers.iter().any(|(asked, _, area)| *asked == operand && area.covers(&visible))
        };
        self.scales == (output.rows.scale, output.columns.scale)
            && Area::new(&self.window.rows, &self.window.columns).covers(&output.visible())
            && panels_with_numbers(camera).all(has_numbers)
    }

    /// Sends the questions at once. The result is `None` if a newer run has superseded this one.
    pub fn send(self, app: App) -> impl Future<Output = Option<(Raster, Vec<Numbers>)>> {
        let raster = app.ask(Query::Raster(self.window));
        let ask = |(operand, tensor, area): (Operand, String, Area)| {
            let Area { rows, columns } = area.clone();
            (operand, area, app.ask(Query::Numbers { tensor, rows, columns }))
        };
        let questions: Vec<_> = self.numbers.into_iter().map(ask).collect();
        async move {
            let Answer::Raster(raster) = raster.await? else { return None };
            let mut numbers = Vec::new();
            for (operand, area, answer) in questions {
                if let Answer::Numbers(texts) = answer.await? {
                    numbers.push(Numbers { operand, area, texts });
                }
            }
            Some((raster, numbers))
        }
    }
}

pub fn tensor_name(plan: &Plan, operand: Operand) -> Option<String> {
    let tensor = match operand {
        Operand::Output => plan.tensors.last(),
        Operand::A => plan.tensors.first(),
        Operand::B => plan.tensors.get(1),
    };
    Some(tensor?.name.clone())
}

fn panels_with_numbers(camera: &Camera) -> impl Iterator<Item = (Operand, Panel)> {
    let panels = Operand::ALL.into_iter().filter_map(|operand| Some((operand, camera.panel(operand)?)));
    panels.filter(|(_, panel)| panel.has_room_for_numbers())
}

fn with_margin(panel: &Panel) -> Area {
    let widen = |axis: &Axis| -> Range<u64> {
        let visible = axis.visible();
        let margin = visible.end.saturating_sub(visible.start).div_ceil(4);
        visible.start.saturating_sub(margin)..(visible.end + margin).min(axis.count)
    };
    Area { rows: widen(&panel.rows), columns: widen(&panel.columns) }
}
