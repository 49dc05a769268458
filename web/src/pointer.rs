//! What the map and the timeline share in reading a mouse or a finger.

use leptos::prelude::*;
use web_sys::{Element, HtmlCanvasElement, MouseEvent};

use crate::geometry::Point;

/// One press of a zoom button or key.
pub const ZOOM_STEP: f64 = 2.5;
/// A press that travels further than this is a drag, not a click.
pub const CLICK_SLOP: f64 = 5.0;

pub fn point_of(event: &MouseEvent) -> Point {
    let bounds = event_target::<Element>(event).get_bounding_client_rect();
    (f64::from(event.client_x()) - bounds.left(), f64::from(event.client_y()) - bounds.top())
}

/// Places a tooltip for a point of `canvas`. It opens towards the middle of the window, and slides along with the
/// pointer so as to stay within the canvas's width. It is fixed, so that nothing around a low canvas cuts it off.
pub fn tooltip_style(canvas: &HtmlCanvasElement, (x, y): Point) -> String {
    let bounds = canvas.get_bounding_client_rect();
    let across = (100.0 * x / bounds.width().max(1.0)) as i32;
    let left = (bounds.left() + x) as i32;
    let top = (bounds.top() + y) as i32;
    let screen = document().document_element().map_or(0, |root| root.client_height());
    let lift = if top > screen / 2 { "calc(-100% - 16px)" } else { "20px" };
    format!("left:{left}px;top:{top}px;transform:translate(-{across}%,{lift})")
}
