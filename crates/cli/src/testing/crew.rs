//! Does a test's runs on several threads. Each keeps its own compiled headers from one run to the next.

use std::sync::{Mutex, PoisonError, mpsc};
use std::thread;

use ascend_scenario::files::Files;
use ascend_scenario::search::Found;
use ascend_scenario::search::testing::{Bench, Job, Next, Options, Outcome, Test};
use ascend_scenario::{Language, Scenario, Text};

use super::oracle::Caller;
use crate::progress::Line;

/// The compiler's limits on nesting count on a main thread's stack, and more.
const STACK_BYTES: usize = 16 << 20;
/// No batch has work for more.
const MOST_THREADS: usize = 128;

pub struct Crew {
    pub threads: usize,
    pub asks_reference: bool,
}

impl Crew {
    fn bench(&self) -> Bench {
        if self.asks_reference { Bench::with_oracle(Box::new(Caller)) } else { Bench::default() }
    }

    pub fn test(&self, scenario: Scenario, options: Options, files: &Files, language: Language) -> Found {
        let (assign, waiting) = mpsc::channel::<(usize, Job)>();
        let waiting = Mutex::new(waiting);
        let (report, reported) = mpsc::channel();
        thread::scope(|scope| {
            let started = (0..self.threads.min(MOST_THREADS)).map_while(|_| {
                let report = report.clone();
                let waiting = &waiting;
                let work = move || {
                    let mut bench = self.bench();
                    let next = || waiting.lock().unwrap_or_else(PoisonError::into_inner).recv();
                    while let Ok((number, job)) = next() {
                        // The test waits for this outcome, so it has to hear of a panic too.
                        let run = std::panic::AssertUnwindSafe(|| bench.run(&job, &Files::default()));
                        _ = report.send((number, std::panic::catch_unwind(run)));
                    }
                };
                thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work).ok()
            });
            let has_threads = started.count() > 0;
            // Dropping it, also in a panic, ends the threads.
            let assign = assign;
            let mut own_bench = self.bench();
            let mut line = Line::new(language, &Text::new("Ctrl-C cancels", "按 Ctrl-C 取消"));
            let mut test = Test::new(scenario, options);
            let mut outcomes = Vec::new();
            loop {
                let jobs = match test.next(outcomes) {
                    Next::Run(jobs) => jobs,
                    Next::Done(found) => return *found,
                };
                let mut done: Vec<(usize, Outcome)> = Vec::new();
                let count = jobs.len();
                for (number, job) in jobs.into_iter().enumerate() {
                    // The files are this thread's.
                    if job.needs_files() || !has_threads {
                        done.push((number, own_bench.run(&job, files)));
                    } else {
                        _ = assign.send((number, job));
                    }
                }
                for (number, outcome) in reported.iter().take(count - done.len()) {
                    done.push((number, outcome.unwrap_or_else(|panic| std::panic::resume_unwind(panic))));
                    line.show(test.share(done.len()));
                }
                done.sort_by_key(|(number, _)| *number);
                outcomes = done.into_iter().map(|(_, outcome)| outcome).collect();
            }
        })
    }
}
