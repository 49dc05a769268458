//! What the map and the timeline share in reading a mouse or a finger.

use leptos::prelude::*;
use web_sys::{Element, MouseEvent};

use crate::map::geometry::Point;

/// One press of a zoom button or key.
pub const ZOOM_STEP: f64 = 2.5;
/// A press that travels further than this is a drag, not a click.
pub const CLICK_SLOP: f64 = 5.0;

pub fn point_of(event: &MouseEvent) -> Point {
    let bounds = event_target::<Element>(event).get_bounding_client_rect();
    (f64::from(event.client_x()) - bounds.left(), f64::from(event.client_y()) - bounds.top())
}
