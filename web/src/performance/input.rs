//! Mouse, touch and keyboard on the timeline.

use leptos::prelude::*;
use web_sys::{Element, KeyboardEvent, MouseEvent, PointerEvent, WheelEvent};

use super::chart::Chart;
use super::scene::{RULER, Spot};
use super::track::lane_count;
use crate::geometry::Point;
use crate::pointer::{CLICK_SLOP, ZOOM_STEP, point_of};
use crate::state::Selection;

#[derive(Default)]
struct Gesture {
    /// The pointers that are down, and where each was last.
    pointers: Vec<(i32, Point)>,
    travel: f64,
    /// Where the mouse last rested.
    resting: Point,
}

#[derive(Clone, Copy)]
pub struct ChartGestures {
    chart: Chart,
    gesture: StoredValue<Gesture>,
}

impl ChartGestures {
    pub fn new(chart: Chart) -> Self {
        Self { chart, gesture: StoredValue::default() }
    }

    pub fn resting(self) -> Point {
        self.gesture.read_value().resting
    }

    pub fn pointer(self, event: &PointerEvent) {
        let point = point_of(event);
        let id = event.pointer_id();
        let mut gesture = self.gesture.write_value();
        let down = gesture.pointers.iter().position(|(it, _)| *it == id);
        let mut pointed = None;
        match (event.type_().as_str(), down) {
            ("pointerdown", _) if event.button() == 0 => {
                // Without the capture a drag ends at the canvas's edge, which is no reason to refuse it.
                event_target::<Element>(event).set_pointer_capture(id).ok();
                if event.is_primary() {
                    gesture.pointers.clear();
                }
                gesture.travel = if event.is_primary() { 0.0 } else { f64::INFINITY };
                gesture.pointers.push((id, point));
            }
            ("pointermove", Some(down)) => {
                let before = std::mem::replace(&mut gesture.pointers[down].1, point);
                gesture.travel += (before.0 - point.0).abs() + (before.1 - point.1).abs();
                if gesture.travel > CLICK_SLOP {
                    let other = gesture.pointers.iter().find(|(it, _)| *it != id).map(|(_, other)| other.0);
                    self.drag(before, point, other);
                }
            }
            ("pointermove", None) => {
                gesture.resting = point;
                pointed = self.chart.read().spot_at(point, 3.0);
            }
            (kind @ ("pointerup" | "pointercancel"), Some(down)) => {
                gesture.pointers.remove(down);
                if kind == "pointerup" && gesture.travel <= CLICK_SLOP {
                    self.click(point, if event.pointer_type() == "touch" { 12.0 } else { 3.0 });
                }
            }
            _ => {}
        }
        if pointed.is_some() || self.chart.read().pointed.is_some() {
            self.chart.write().pointed = pointed;
        }
    }

    /// In a pinch, the time under the `other` finger stays put.
    fn drag(self, before: Point, now: Point, other: Option<f64>) {
        let mut scene = self.chart.write();
        if let Some(other) = other {
            let anchor = scene.time_at(other);
            return scene.zoom((now.0 - other).abs().max(16.0) / (before.0 - other).abs().max(16.0), anchor);
        }
        scene.pan(before.0 - now.0);
        if !scene.comparing {
            let groups = (before.1 - now.1) / scene.pitch();
            scene.scroll(groups);
        }
    }

    fn click(self, point: Point, reach: f64) {
        let scene = self.chart.read();
        let spot = scene.spot_at(point, reach);
        if point.1 < RULER && point.0 >= scene.frame().left {
            // The ruler doubles as the rail on which the view slides.
            let time = (point.0 - scene.frame().left) / scene.frame().width() * scene.limit();
            let pixels = ((time - scene.us.start) / scene.span() - 0.5) * scene.frame().width();
            drop(scene);
            return self.chart.write().pan(pixels);
        }
        let named = scene.row_at(point.1).filter(|row| !row.is_pinned && point.0 < scene.frame().left);
        let core = named.zip(scene.current.as_ref()).map(|(row, track)| row.lane / track.lanes_per_group());
        drop(scene);
        self.pick(spot, core);
    }

    /// A bar selects its tile. One of the pinned run is only described, since the map is of another run.
    fn pick(self, spot: Option<Spot>, core: Option<u32>) {
        let selection = spot.as_ref().map(|Spot { bar, .. }| match bar.tile {
            Some(tile) => Selection::Tile { block: bar.block, tile },
            None => Selection::Core(bar.block),
        });
        if !spot.as_ref().is_some_and(|spot| spot.is_pinned) {
            self.chart.app.selection.set(selection.or(core.map(Selection::Core)));
        }
        self.chart.app.line.set(spot.as_ref().filter(|spot| !spot.is_pinned).and_then(|spot| spot.bar.line));
        self.chart.write().picked = spot;
    }

    pub fn double_click(self, event: &MouseEvent) {
        let anchor = self.chart.read().time_at(point_of(event).0);
        self.chart.write().zoom(ZOOM_STEP * ZOOM_STEP, anchor);
    }

    pub fn wheel(self, event: &WheelEvent) {
        let unit = if event.delta_mode() == WheelEvent::DOM_DELTA_PIXEL { 1.0 } else { 32.0 };
        let x = event.delta_x() * unit;
        let y = event.delta_y() * unit;
        let at = point_of(event).0;
        let mut scene = self.chart.write();
        scene.pointed = None;
        event.prevent_default();
        if event.shift_key() || x.abs() > y.abs() {
            scene.pan(if x.abs() > y.abs() { x } else { y });
        } else if !(scene.frame().left..scene.frame().right).contains(&at) {
            let groups = y / scene.pitch();
            scene.scroll(groups);
        } else {
            // A pinch on a touchpad arrives as a wheel with Ctrl held, in much smaller steps.
            let speed = if event.ctrl_key() { 0.012 } else { 0.004 };
            let anchor = scene.time_at(at);
            scene.zoom((-y * speed).clamp(-1.0, 1.0).exp(), anchor);
        }
    }

    pub fn key(self, event: &KeyboardEvent) {
        if event.ctrl_key() || event.meta_key() || event.alt_key() {
            return;
        }
        match (event.key().as_str(), event.shift_key()) {
            ("+" | "=", _) => self.zoom_by(ZOOM_STEP),
            ("-" | "_", _) => self.zoom_by(1.0 / ZOOM_STEP),
            ("0" | "Home", _) => self.zoom_by(0.0),
            ("ArrowLeft", true) => self.chart.write().pan(-120.0),
            ("ArrowRight", true) => self.chart.write().pan(120.0),
            ("ArrowUp", true) | ("PageUp", _) => self.chart.write().scroll(-1.0),
            ("ArrowDown", true) | ("PageDown", _) => self.chart.write().scroll(1.0),
            ("ArrowLeft", _) => self.step(-1.0, 0),
            ("ArrowRight", _) => self.step(1.0, 0),
            ("ArrowUp", _) => self.step(0.0, -1),
            ("ArrowDown", _) => self.step(0.0, 1),
            _ => return,
        }
        event.prevent_default();
    }

    fn step(self, along: f64, down: i32) {
        let Some((spot, group)) = self.neighbour(along, down) else { return };
        self.chart.write().reveal(group, Some(spot.bar.start));
        self.pick(Some(spot), None);
    }

    /// The next bar along the picked one's lane, or the nearest on the next lane that has any; and its group.
    fn neighbour(self, along: f64, down: i32) -> Option<(Spot, u32)> {
        let scene = self.chart.read();
        let (is_pinned, mut lane, time, along, down) = match &scene.picked {
            Some(Spot { is_pinned, bar, .. }) => {
                (*is_pinned, bar.lane.checked_add_signed(down)?, bar.start, along, down)
            }
            None => (false, scene.rows().iter().find(|row| !row.is_pinned)?.lane, scene.us.start, 0.0, 1),
        };
        let track = scene.track(is_pinned)?;
        while lane < lane_count(&track.performance) {
            let found = scene.best(is_pinned, lane, 0.0..f64::MAX, &|bar| {
                let is_behind = down == 0 && (bar.start - time) * along <= 0.0;
                if is_behind { f64::INFINITY } else { (bar.start - time).abs() }
            });
            if found.is_some() || down == 0 {
                return Some((found?, lane / track.lanes_per_group()));
            }
            lane = lane.checked_add_signed(down)?;
        }
        None
    }

    /// Zooms about the picked bar if it is in view, else about the middle.
    pub fn zoom_by(self, factor: f64) {
        let mut scene = self.chart.write();
        let picked = scene.picked.as_ref().map(|spot| spot.bar.start).filter(|time| scene.us.contains(time));
        let anchor = picked.unwrap_or(scene.us.start + scene.span() / 2.0);
        scene.zoom(factor, anchor);
    }
}
