//! What the timeline shows and where: the runs, the stretch of time in view, and the rows of lanes.

use std::ops::Range;

use ascend_report::view::Bar;

use super::track::Track;
use super::words::is_mixed;
use crate::geometry::{Point, Rect};

pub const RULER: f64 = 30.0;
/// The room above a group's lanes, for its name.
pub const HEADING: f64 = 24.0;
/// The height of a lane in a picture, which has to hold every core.
pub const PICTURE_LANE: f64 = 16.0;
/// Ten nanoseconds, which is a few cycles.
const SHORTEST_SPAN: f64 = 0.01;

/// One lane on the canvas.
#[derive(Clone, Copy)]
pub struct Row {
    pub is_pinned: bool,
    pub lane: u32,
    pub top: f64,
    pub height: f64,
}

/// A bar that is pointed at or picked.
#[derive(Clone, PartialEq)]
pub struct Spot {
    pub is_pinned: bool,
    pub bar: Bar,
    pub call: String,
}

#[derive(Default)]
pub struct Scene {
    /// It stays through an edit until the next run's first answer, so that nothing flashes.
    pub current: Option<Track>,
    pub pinned: Option<Track>,
    /// Shows one core of the pinned run above the same core of the current one.
    pub comparing: bool,
    /// Squeezes every core into the canvas.
    pub all_cores: bool,
    /// It is drawn for a file, on a canvas as tall as its cores need.
    pub is_picture: bool,
    /// In CSS pixels.
    pub size: Point,
    pub us: Range<f64>,
    /// The user has chosen `us`, so it outlives an edit.
    pub is_steered: bool,
    /// The group at the top, with a fraction while it is partly out of view.
    pub first_group: f64,
    /// The shared selection: a block, and perhaps one of its tiles.
    pub lit: Option<(u32, Option<u32>)>,
    pub picked: Option<Spot>,
    pub pointed: Option<Spot>,
}

impl Scene {
    pub fn track(&self, is_pinned: bool) -> Option<&Track> {
        if is_pinned { self.pinned.as_ref().filter(|_| self.comparing) } else { self.current.as_ref() }
    }

    /// The runs on show, from the top, each with whether it is the pinned one.
    pub fn tracks(&self) -> Vec<(bool, &Track)> {
        [true, false].into_iter().filter_map(|is_pinned| Some((is_pinned, self.track(is_pinned)?))).collect()
    }

    /// The end of the time axis: a little after the longer run.
    pub fn limit(&self) -> f64 {
        self.tracks().iter().fold(SHORTEST_SPAN, |limit, (_, it)| limit.max(it.performance.total_us * 1.01))
    }

    /// Where the bars go.
    pub fn frame(&self) -> Rect {
        let is_mixed = self.tracks().iter().any(|(_, track)| is_mixed(&track.performance));
        let left = if self.size.0 < 480.0 && !is_mixed { 56.0 } else { 112.0 };
        Rect { left, top: RULER, right: (self.size.0 - 16.0).max(left + 1.0), bottom: self.size.1 }
    }

    pub fn span(&self) -> f64 {
        self.us.end - self.us.start
    }

    pub fn time_at(&self, x: f64) -> f64 {
        let frame = self.frame();
        self.us.start + (x - frame.left) / frame.width() * self.span()
    }

    pub fn is_squeezed(&self) -> bool {
        self.all_cores && !self.comparing
    }

    /// The height of a lane, and the room above each group.
    fn heights(&self) -> (f64, f64) {
        let room = self.frame().height() - 6.0;
        let tracks = self.tracks();
        let lanes = f64::from(tracks.iter().map(|(_, track)| track.lanes_per_group()).sum::<u32>().max(1));
        let groups = f64::from(self.groups());
        if self.comparing {
            (((room - 2.0 * (HEADING + 8.0)) / lanes).clamp(4.0, 36.0).floor(), HEADING + 8.0)
        } else if self.all_cores {
            let lane = (room / groups / (lanes + 0.5)).clamp(0.1, 30.0);
            (lane, lane / 2.0)
        } else if self.is_picture {
            (PICTURE_LANE, HEADING)
        } else {
            (((room / groups.min(3.0) - HEADING) / lanes).clamp(18.0, 30.0).floor(), HEADING)
        }
    }

    pub fn groups(&self) -> u32 {
        self.tracks().iter().fold(1, |most, (_, track)| most.max(track.performance.groups))
    }

    /// The distance from one group to the next.
    pub fn pitch(&self) -> f64 {
        let (lane, gap) = self.heights();
        gap + lane * f64::from(self.current.as_ref().map_or(1, Track::lanes_per_group))
    }

    pub fn groups_in_view(&self) -> f64 {
        if self.comparing { 1.0 } else { (self.frame().height() - 5.0) / self.pitch() }
    }

    /// The lanes of every group that is at least partly in view.
    pub fn rows(&self) -> Vec<Row> {
        let ((height, gap), mut rows) = (self.heights(), Vec::new());
        let first = self.first_group as u32;
        let mut top = RULER - if self.comparing { 0.0 } else { self.first_group.fract() * self.pitch() };
        for (is_pinned, track) in self.tracks() {
            let lanes = track.lanes_per_group();
            let groups = track.performance.groups;
            let first = first.min(groups.saturating_sub(1));
            for group in first..if self.comparing { first + 1 } else { groups } {
                if top > self.size.1 {
                    break;
                }
                top += gap;
                for lane in group * lanes..(group + 1) * lanes {
                    rows.push(Row { is_pinned, lane, top, height });
                    top += height;
                }
            }
        }
        rows
    }

    /// Puts `span` microseconds from `start` in view, as nearly as the axis allows.
    fn show(&mut self, start: f64, span: f64) {
        let span = span.max(SHORTEST_SPAN).min(self.limit());
        let start = start.min(self.limit() - span).max(0.0);
        self.us = start..start + span;
    }

    pub fn shows_everything(&self) -> bool {
        self.span() >= self.limit() * 0.9999
    }

    /// Opens where single instructions can be told apart, unless the user has chosen a view that still exists.
    pub fn settle(&mut self) {
        self.is_steered &= self.us.start < self.limit();
        match self.current.as_ref().and_then(Track::opening) {
            _ if self.is_steered => self.show(self.us.start, self.span()),
            Some(Range { start, end }) if !self.comparing => {
                self.show(start - (end - start) * 0.02, end - start);
            }
            _ => self.show(0.0, f64::MAX),
        }
        self.scroll(0.0);
    }

    /// Zooms about the time `anchor`. A factor of 0 shows everything.
    pub fn zoom(&mut self, factor: f64, anchor: f64) {
        let span = (self.span() / factor).max(SHORTEST_SPAN).min(self.limit());
        self.show(anchor - (anchor - self.us.start) * span / self.span().max(SHORTEST_SPAN), span);
        self.is_steered = !self.shows_everything();
    }

    pub fn pan(&mut self, pixels: f64) {
        self.show(self.us.start + pixels / self.frame().width() * self.span(), self.span());
        self.is_steered = !self.shows_everything();
    }

    pub fn scroll(&mut self, groups: f64) {
        let last = f64::from(self.groups()) - self.groups_in_view();
        self.first_group = (self.first_group + groups).min(last).max(0.0);
    }

    /// Moves no further than it takes to show `group`, and centres on `time` if that is out of view.
    pub fn reveal(&mut self, group: u32, time: Option<f64>) {
        let group = f64::from(group);
        self.first_group = self.first_group.max(group + 1.0 - self.groups_in_view()).min(group);
        self.scroll(0.0);
        if let Some(time) = time.filter(|time| !self.us.contains(time)) {
            self.show(time - self.span() / 2.0, self.span());
        }
    }

    pub fn row_at(&self, y: f64) -> Option<Row> {
        self.rows().into_iter().find(|row| y >= RULER && (row.top..row.top + row.height).contains(&y))
    }

    /// The bar of a lane that meets `us` and has the least `cost`. Bars with an infinite cost do not count.
    pub fn best(
        &self,
        is_pinned: bool,
        lane: u32,
        us: Range<f64>,
        cost: &dyn Fn(&Bar) -> f64,
    ) -> Option<Spot> {
        let mut least = f64::INFINITY;
        let mut best = None;
        self.track(is_pinned)?.visit(lane, &us, &mut |bar, call, _| {
            if cost(bar) < least {
                (least, best) = (cost(bar), Some(Spot { is_pinned, bar: bar.clone(), call: call.into() }));
            }
        });
        best
    }

    /// The bar at a point, or within `reach` pixels to either side of it.
    pub fn spot_at(&self, (x, y): Point, reach: f64) -> Option<Spot> {
        let row = self.row_at(y).filter(|_| x >= self.frame().left)?;
        let time = self.time_at(x);
        let near = self.time_at(x - reach)..self.time_at(x + reach);
        self.best(row.is_pinned, row.lane, near, &|bar| (bar.start - time).max(time - bar.end))
    }
}
