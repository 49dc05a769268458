//! Runs one block again, a slice at a time, to see some of its calls.

use alloc::{boxed::Box, vec::Vec};

use ascend_device::record::{Trace, TraceRequest};
use ascend_reference::Data;

use crate::execution::Execution;
use crate::performance::Recordings;
use crate::run::Run;

/// About 8 ms of work.
pub const SLICE: u64 = 8_000_000;
/// A story needs a trace for each of its writers.
const KEPT_TRACES: usize = 4;

/// The replays of one run.
#[derive(Default)]
pub struct Replays {
    running: Option<(TraceRequest, Box<dyn Execution>)>,
    finished: Vec<Trace>,
    pub(super) recordings: Recordings,
}

impl Replays {
    /// The trace, or `None` if it needs more slices. With `data` the replay has values.
    pub fn trace(&mut self, run: &Run, data: Option<&Data>, request: TraceRequest) -> Option<&Trace> {
        if self.finished.iter().all(|trace| trace.request != request) {
            self.running.take_if(|(running, ..)| *running != request);
            let (_, replay) = self.running.get_or_insert_with(|| {
                let mut replay = run.replay(data);
                replay.device().start_trace(request);
                (request, replay)
            });
            if !replay.advance(SLICE) {
                return None;
            }
            self.finished.truncate(KEPT_TRACES - 1);
            self.finished.insert(0, replay.device().take_trace()?);
            self.running = None;
        }
        self.finished.iter().find(|trace| trace.request == request)
    }
}
