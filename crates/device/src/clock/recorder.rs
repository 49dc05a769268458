//! Keeps part of the timeline. It holds a few bars for each step of its resolution, however long the run.

use alloc::vec::Vec;
use core::ops::Range;

use super::Cause;
use crate::chip::Pipe;
use crate::site::Site;

/// One instruction, or several neighbours on one pipe.
#[derive(Clone, Copy, Debug)]
pub struct Bar {
    pub start: f64,
    pub end: f64,
    /// The time within it in which the pipe works.
    pub busy: f64,
    pub count: u32,
    /// These describe the first instruction.
    pub site: Site,
    pub bytes: u32,
    pub waited: f32,
    pub cause: Cause,
    /// What sharing GM and L2 added.
    pub contended: f32,
}

#[derive(Clone, Debug)]
pub struct Recorder {
    /// In cycles.
    pub window: Range<f64>,
    /// Neighbours that together are shorter than this become one bar.
    pub resolution: f64,
    /// The physical cores, by their place in the launch.
    pub slots: Range<usize>,
    /// For each of those, its pipes' bars in order.
    lanes: Vec<[Vec<Bar>; Pipe::ALL.len()]>,
}

impl Recorder {
    pub fn new(window: Range<f64>, resolution: f64, slots: Range<usize>) -> Self {
        Self { window, resolution, lanes: slots.clone().map(|_| Default::default()).collect(), slots }
    }

    pub fn bars(&self, slot: usize, pipe: Pipe) -> &[Bar] {
        self.lanes.get(slot.wrapping_sub(self.slots.start)).map_or(&[], |lanes| &lanes[pipe as usize])
    }

    pub fn push(&mut self, slot: usize, pipe: Pipe, bar: Bar) {
        let Some(lanes) = self.lanes.get_mut(slot.wrapping_sub(self.slots.start)) else { return };
        if bar.end < self.window.start || bar.start > self.window.end {
            return;
        }
        let lane = &mut lanes[pipe as usize];
        match lane.last_mut().filter(|last| bar.end - last.start <= self.resolution) {
            Some(last) => {
                (last.end, last.busy, last.count) =
                    (bar.end, last.busy + bar.busy, last.count.saturating_add(bar.count))
            }
            None => lane.push(bar),
        }
    }
}
