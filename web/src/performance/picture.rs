//! The timeline as a picture: the whole run on every core, whatever part of it the page shows.

use std::cell::Cell;

use leptos::prelude::*;
use web_sys::HtmlCanvasElement;

use super::chart::Chart;
use super::paint::paint;
use super::scene::{HEADING, PICTURE_LANE, RULER, Scene};
use super::timeline::keys;
use super::track::Track;
use crate::map::paint::{Pen, offscreen};
use crate::map::palette::Palette;
use crate::snapshot::with_legend;

const WIDTH: f64 = 1400.0;
/// In the picture's own pixels: what any browser's canvas can hold at this width. More cores are squeezed into it.
const TALLEST: f64 = 10_000.0;
const COMPARISON_HEIGHT: f64 = 480.0;

thread_local! {
    // Not in context, because the menu that asks for the picture lies outside the tab.
    pub(super) static CHART: Cell<Option<Chart>> = const { Cell::new(None) };
}

/// While two runs are compared, it has the core on show of both.
pub fn picture() -> Option<HtmlCanvasElement> {
    let chart = CHART.get()?;
    let shown = chart.read();
    let whole = |track: &Option<Track>| track.clone().map(Track::without_detail);
    let mut scene = Scene {
        current: whole(&shown.current),
        pinned: whole(&shown.pinned),
        comparing: shown.comparing,
        is_picture: true,
        first_group: if shown.comparing { shown.first_group } else { 0.0 },
        ..Scene::default()
    };
    let pitch = HEADING + PICTURE_LANE * f64::from(scene.current.as_ref()?.lanes_per_group());
    let height =
        if scene.comparing { COMPARISON_HEIGHT } else { RULER + pitch * f64::from(scene.groups()) + 8.0 };
    scene.all_cores = height > TALLEST;
    scene.size = (WIDTH, height.min(TALLEST));
    scene.us = 0.0..scene.limit();

    let density = if height <= TALLEST / 4.0 { 2.0 } else { 1.0 };
    let palette = Palette::read();
    let canvas = offscreen(1, 1)?.0;
    untrack(|| {
        paint(&Pen::at_density(&canvas, scene.size, density, &palette)?, &palette, &scene);
        with_legend(&canvas, density, &keys(chart.app).map(|(class, words)| (class.into(), words.into())))
    })
}
