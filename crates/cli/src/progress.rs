//! A line of progress on the terminal, for runs that take a while. Ctrl-C ends them.

use std::io::{self, IsTerminal, Write};
use std::time::{Duration, Instant};

use ascend_scenario::{Language, Progress, Text};

/// About 20 ms of work.
const SLICE: u64 = 20_000_000;
const QUIET_TIME: Duration = Duration::from_millis(400);

/// Calls `step` with a budget until it has finished.
pub fn drive(language: Language, advice: &Text, mut step: impl FnMut(u64) -> Progress) {
    let (start, is_terminal) = (Instant::now(), io::stderr().is_terminal());
    let mut shown = None;
    // A terminal that has gone away is no reason to stop the run, so failed writes are ignored.
    while let Progress::Running(done) = step(SLICE) {
        let percent = (100.0 * done) as u32;
        if is_terminal && start.elapsed() > QUIET_TIME && shown.replace(percent) != Some(percent) {
            _ = write!(io::stderr(), "\r{percent:3}%  ({})", advice.get(language));
        }
    }
    if shown.is_some() {
        _ = write!(io::stderr(), "\r{:60}\r", "");
    }
}
