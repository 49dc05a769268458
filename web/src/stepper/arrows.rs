//! Arrows from what the current call reads to what it writes. They are measured off the diagram, so they follow
//! whichever layout the page's width gives it.

use std::fmt::Write;

use leptos::{ev, prelude::*};
use wasm_bindgen::JsCast;
use web_sys::{DomRect, Element};

use super::position::Position;
use crate::i18n::language;
use crate::widgets::{find, watch};

/// The length of an arrowhead, in pixels.
const HEAD: i32 = 7;
/// What is kept in view around the target of an arrow, in pixels.
const MARGIN: f64 = 12.0;

/// How the diagram lies, from its inputs to its output.
#[derive(Clone, Copy, PartialEq)]
enum Flow {
    Sideways,
    Downwards,
}

/// Redraws the arrows whenever the diagram may have changed, for as long as the calling component lives.
pub fn keep_drawn(position: Position) {
    watch(move || {
        position.step.track();
        position.app.cursor.track();
        position.window.track();
        position.app.story_is_open.track();
        language().track();
        request_animation_frame(draw);
    });
    let listener = window_event_listener(ev::resize, |_| draw());
    on_cleanup(move || listener.remove());
}

fn draw() {
    let (Some(diagram), Some(svg)) = (find("#diagram"), document().get_element_by_id("arrows")) else {
        return;
    };
    let origin = diagram.get_bounding_client_rect();
    let flow = match &elements("#diagram > .gm")[..] {
        [inputs, output] if edges(output, &origin)[1][0] >= edges(inputs, &origin)[1][1] => Flow::Downwards,
        _ => Flow::Sideways,
    };
    let sources = elements("#diagram [data-flow=read]");
    let halves = elements("#diagram .half.leaving");
    let mut paths = String::new();
    for (index, target) in elements("#diagram [data-flow~=write]").iter().enumerate() {
        // Each half of a base block has an arrow of its own.
        for source in halves.get(index).map_or(sources.as_slice(), std::slice::from_ref) {
            arrow(&mut paths, edges(source, &origin), edges(target, &origin), flow);
        }
    }
    svg.set_inner_html(&paths);
    reveal_target();
}

/// A matmul's diagram that is taller than its pane follows the data. `scrollIntoView` would move a phone's whole page too.
fn reveal_target() {
    let [Some(pane), Some(story), Some(target)] =
        [".step-body:has(.cube)", ".step-story", "#diagram [data-flow~=write]"].map(find)
    else {
        return;
    };
    let target = target.get_bounding_client_rect();
    let below = target.bottom() + MARGIN - pane.get_bounding_client_rect().bottom();
    let above = target.top() - MARGIN - story.get_bounding_client_rect().bottom();
    pane.set_scroll_top(pane.scroll_top() + below.max(0.0).min(above) as i32);
}

fn elements(selector: &str) -> Vec<Element> {
    let Ok(nodes) = document().query_selector_all(selector) else { return Vec::new() };
    (0..nodes.length()).filter_map(|index| nodes.get(index)?.dyn_into().ok()).collect()
}

/// An element's extent along x and along y.
fn edges(element: &Element, origin: &DomRect) -> [[i32; 2]; 2] {
    let it = element.get_bounding_client_rect();
    let x = it.x() - origin.x();
    let y = it.y() - origin.y();
    [[x as i32, (x + it.width()) as i32], [y as i32, (y + it.height()) as i32]]
}

fn arrow(paths: &mut String, from: [[i32; 2]; 2], to: [[i32; 2]; 2], flow: Flow) {
    let is_downward = to[0][0] < from[0][1] || (flow == Flow::Downwards && to[1][0] > from[1][1] + 30);
    let (along, across) = if is_downward { (1, 0) } else { (0, 1) };
    let point = |a: i32, b: i32| if is_downward { format!("{b} {a}") } else { format!("{a} {b}") };
    let middle = |[low, high]: [i32; 2]| (low + high) / 2;
    let start = from[along][1];
    let tip = to[along][0] - 1;
    let leaves = middle(from[across]);
    let arrives = middle(to[across]);
    let neck = tip - HEAD;
    let bend = (start + tip - HEAD) / 2;
    let line = [point(start, leaves), point(bend, leaves), point(bend, arrives), point(neck, arrives)];
    let head = [point(tip, arrives), point(neck, arrives - 4), point(neck, arrives + 4)];
    let from = &line[0];
    let curve = line[1..].join(" ");
    let head = head.join(" ");
    write!(paths, r#"<path class="flow" d="M{from}C{curve}"/><path d="M{head}z"/>"#).ok();
}
