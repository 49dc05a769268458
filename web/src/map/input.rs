//! Mouse, touch and keyboard on the canvas.

use leptos::prelude::*;
use leptos::task::spawn_local;
use web_sys::{Element, KeyboardEvent, MouseEvent, PointerEvent, WheelEvent};

use super::camera::Operand;
use super::target::Target;
use super::view::Map;
use crate::embed::is_embedded;
use crate::geometry::Point;
use crate::pointer::{CLICK_SLOP, ZOOM_STEP, point_of};
use crate::state::Selection;
use crate::widgets::find;

#[derive(Default)]
struct Gesture {
    /// The pointers that are down, and where each was last.
    pointers: Vec<(i32, Point)>,
    travel: f64,
    /// The panel in which it began.
    operand: Option<Operand>,
}

#[derive(Clone, Copy)]
pub struct MapGestures {
    map: Map,
    gesture: StoredValue<Gesture>,
    /// Where the mouse rests, and on what.
    pub pointing: RwSignal<Option<(Point, Target)>>,
}

fn distance(a: Point, b: Point) -> f64 {
    ((a.0 - b.0).powi(2) + (a.1 - b.1).powi(2)).sqrt()
}

impl MapGestures {
    pub fn new(map: Map) -> Self {
        Self { map, gesture: StoredValue::default(), pointing: RwSignal::new(None) }
    }

    pub fn press(self, event: &PointerEvent) {
        if event.button() != 0 {
            return;
        }
        // Without the capture a drag ends at the canvas's edge, which is no reason to refuse it.
        event_target::<Element>(event).set_pointer_capture(event.pointer_id()).ok();
        let point = point_of(event);
        let mut gesture = self.gesture.write_value();
        if event.is_primary() {
            *gesture = Gesture { operand: self.map.read().camera.operand_at(point), ..Gesture::default() };
        } else {
            gesture.travel = f64::INFINITY;
        }
        gesture.pointers.push((event.pointer_id(), point));
    }

    pub fn moved(self, event: &PointerEvent) {
        let point = point_of(event);
        let mut gesture = self.gesture.write_value();
        let Some(moving) = gesture.pointers.iter().position(|(id, _)| *id == event.pointer_id()) else {
            let target = Target::at(&self.map.read(), point);
            return self.pointing.set(target.map(|target| (point, target)));
        };
        let before = std::mem::replace(&mut gesture.pointers[moving].1, point);
        gesture.travel += distance(before, point);
        if gesture.travel <= CLICK_SLOP {
            return;
        }
        self.pointing.set(None);
        let operand = gesture.operand.unwrap_or(Operand::Output);
        let other =
            gesture.pointers.iter().find(|(id, _)| *id != event.pointer_id()).map(|(_, other)| *other);
        self.map.change(|view| {
            // In a pinch, the point between the fingers moves half as far as either.
            let share = if other.is_some() { 0.5 } else { 1.0 };
            view.camera.scroll(operand, ((before.0 - point.0) * share, (before.1 - point.1) * share));
            if let Some(other) = other {
                let factor = distance(point, other).max(1.0) / distance(before, other).max(1.0);
                view.camera.zoom_by(factor, ((point.0 + other.0) / 2.0, (point.1 + other.1) / 2.0));
            }
        });
    }

    pub fn release(self, event: &PointerEvent) {
        if self.lift(event) && self.gesture.read_value().travel <= CLICK_SLOP {
            let target = Target::at(&self.map.read(), point_of(event));
            self.select(target);
        }
    }

    /// Forgets a pointer. True if it was down.
    pub fn lift(self, event: &PointerEvent) -> bool {
        let pointers = &mut self.gesture.write_value().pointers;
        let down = pointers.len();
        pointers.retain(|(id, _)| *id != event.pointer_id());
        pointers.len() < down
    }

    fn select(self, target: Option<Target>) {
        let app = self.map.app;
        match target {
            None => app.selection.set(None),
            Some(Target::Core(block)) => app.selection.set(Some(Selection::Core(block))),
            Some(target) => spawn_local(async move {
                if let Some((row, column)) = target.output_place(app).await {
                    self.select_element(row, column);
                }
            }),
        }
    }

    fn select_element(self, row: u64, column: u64) {
        let index = self.map.read().layout().and_then(|layout| layout.index(row, column));
        if let Some(index) = index {
            self.map.app.selection.set(Some(Selection::Element(index)));
        }
    }

    pub fn double_click(self, event: &MouseEvent) {
        self.pointing.set(None);
        self.map.change(|view| view.camera.zoom_by(ZOOM_STEP * ZOOM_STEP, point_of(event)));
    }

    pub fn wheel(self, event: &WheelEvent) {
        let unit = if event.delta_mode() == WheelEvent::DOM_DELTA_PIXEL { 1.0 } else { 32.0 };
        let x = event.delta_x() * unit;
        let y = event.delta_y() * unit;
        let point = point_of(event);
        // With everything in view there is nothing to zoom out to, so the page may scroll.
        let is_idle = y >= 0.0 && !self.map.read().camera.can_zoom_out();
        // A reader who scrolls past an embedded map must not get caught in it.
        let is_passing = is_embedded() && find(".map canvas:focus").is_none();
        if (is_idle || is_passing) && !event.ctrl_key() {
            return;
        }
        event.prevent_default();
        self.pointing.set(None);
        self.map.change(|view| {
            if event.shift_key() || x.abs() > y.abs() {
                let operand = view.camera.operand_at(point).unwrap_or(Operand::Output);
                view.camera.scroll(operand, (if x.abs() > y.abs() { x } else { y }, 0.0));
            } else {
                // A pinch on a touchpad arrives as a wheel with Ctrl held, in much smaller steps.
                let speed = if event.ctrl_key() { 0.012 } else { 0.004 };
                view.camera.zoom_by((-y * speed).clamp(-1.0, 1.0).exp(), point);
            }
        });
    }

    pub fn key(self, event: &KeyboardEvent) {
        if event.ctrl_key() || event.meta_key() || event.alt_key() {
            return;
        }
        let arrow = |x, y| if event.shift_key() { self.pan(x, y) } else { self.step(x, y) };
        match event.key().as_str() {
            "+" | "=" => self.zoom_by(ZOOM_STEP),
            "-" | "_" => self.zoom_by(1.0 / ZOOM_STEP),
            "0" | "Home" => self.zoom_by(0.0),
            "Enter" => self.zoom_to_numbers(),
            "ArrowLeft" => arrow(-1, 0),
            "ArrowRight" => arrow(1, 0),
            "ArrowUp" => arrow(0, -1),
            "ArrowDown" => arrow(0, 1),
            _ => return,
        }
        event.prevent_default();
        self.pointing.set(None);
    }

    fn pan(self, x: i8, y: i8) {
        let by = (f64::from(x) * 120.0, f64::from(y) * 90.0);
        self.map.change(|view| view.camera.scroll(Operand::Output, by));
    }

    /// Moves the selection by one element, or by a visible distance where elements are tiny.
    fn step(self, x: i8, y: i8) {
        let Some((row, column)) = self.next_place(x, y) else { return };
        self.select_element(row, column);
        self.map.change(|view| view.camera.keep_in_view(row, column));
    }

    fn next_place(self, x: i8, y: i8) -> Option<(u64, u64)> {
        let view = self.map.read();
        let output = view.camera.output();
        let Some((row, column)) = self.selected_place() else {
            return Some((output.visible().rows.start, output.visible().columns.start));
        };
        let moved = |index: u64, direction: i8, scale: f64| {
            index.saturating_add_signed(i64::from(direction) * ((6.0 / scale) as i64).max(1))
        };
        let row = moved(row, y, output.rows.scale).min(output.rows.count.checked_sub(1)?);
        let elements = view.layout()?.row(row);
        let last = (elements.end - elements.start).checked_sub(1)?;
        Some((row, moved(column, x, output.columns.scale).min(last)))
    }

    fn selected_place(self) -> Option<(u64, u64)> {
        let Selection::Element(index) = self.map.app.selection.get_untracked()? else { return None };
        self.map.read().layout()?.locate(index)
    }

    /// Zooms about the selected element if it is in view, else about the middle.
    pub fn zoom_by(self, factor: f64) {
        let output = self.map.read().camera.output();
        let selected = self.selected_place().map(|(row, column)| {
            let centre = |start: f64, scale: f64| start + scale / 2.0;
            (
                centre(output.columns.pixel(column), output.columns.scale),
                centre(output.rows.pixel(row), output.rows.scale),
            )
        });
        let frame = output.frame();
        let anchor = selected.filter(|point| frame.contains(*point)).unwrap_or(frame.centre());
        self.map.change(|view| view.camera.zoom_by(factor, anchor));
    }

    /// Zooms right in: on the selected element, else on the start of the tensor or the middle of the view.
    pub fn zoom_to_numbers(self) {
        match self.selected_place() {
            None if self.map.read().camera.can_zoom_out() => self.zoom_by(f64::MAX),
            place => {
                let (row, column) = place.unwrap_or_default();
                self.map.change(|view| view.camera.reveal(row, column));
            }
        }
    }
}
