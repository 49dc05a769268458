//! A line of progress on the terminal, for runs that take a while. Ctrl-C ends them.

use std::io::{self, IsTerminal, Write};
use std::time::{Duration, Instant};

use ascend_scenario::{Language, Progress, Text};

/// About 20 ms of work.
const SLICE: u64 = 20_000_000;
const QUIET_TIME: Duration = Duration::from_millis(400);

/// It shows once the work has taken a while, and is wiped when it is dropped.
pub struct Line {
    start: Instant,
    is_terminal: bool,
    advice: String,
    shown: Option<u32>,
}

// A terminal that has gone away is no reason to stop the run, so failed writes are ignored.
impl Line {
    pub fn new(language: Language, advice: &Text) -> Self {
        let advice = advice.get(language).into();
        Self { start: Instant::now(), is_terminal: io::stderr().is_terminal(), advice, shown: None }
    }

    /// It never goes back.
    pub fn show(&mut self, done: f32) {
        let percent = (100.0 * done) as u32;
        if self.is_terminal && self.start.elapsed() > QUIET_TIME && self.shown < Some(percent) {
            self.shown = Some(percent);
            _ = write!(io::stderr(), "\r{percent:3}%  ({})", self.advice);
        }
    }
}

impl Drop for Line {
    fn drop(&mut self) {
        if self.shown.is_some() {
            _ = write!(io::stderr(), "\r{:60}\r", "");
        }
    }
}

/// Calls `step` with a budget until it has finished.
pub fn drive(language: Language, advice: &Text, mut step: impl FnMut(u64) -> Progress) {
    let mut line = Line::new(language, advice);
    while let Progress::Running(done) = step(SLICE) {
        line.show(done);
    }
}
