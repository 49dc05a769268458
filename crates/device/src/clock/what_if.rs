//! Lets a kernel run as if its source had been changed, to learn what the change would gain.

use core::fmt::Debug;

use crate::chip::{HardEvent, Pipe};
use crate::site::{Line, Site};

/// The device asks this at each place where a run may depart from its source. The checks see the changed run.
pub trait WhatIf: Debug {
    /// How many blocks a launch gets, in place of those `asked` for.
    fn num_blocks(&self, asked: u32) -> u32;

    /// How many buffers the `InitBuffer` at `site` gives a queue.
    fn buffer_count(&self, site: Site, queue: u32, name: &str, asked: u32) -> u32;

    /// The waits that replace the `PipeBarrier<PIPE_ALL>` at `site`. One from a pipe to itself is that pipe's barrier.
    fn narrower_waits(&self, site: Site) -> Option<&[HardEvent]>;

    /// Whether a line's scalar work takes no time.
    fn is_scalar_work_free(&self, line: Line) -> bool;

    /// Whether a line's copies are timed as if they were aligned.
    fn is_aligned(&self, line: Line) -> bool;

    /// An `AllocTensor` takes a buffer from `queue`.
    fn note_allocation(&self, site: Site, queue: u32);

    /// A call takes its turn on `pipe`.
    fn note_call(&self, site: Site, pipe: Pipe);
}
