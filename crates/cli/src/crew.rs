//! Does a search's runs on several threads. Each keeps what it has compiled from one run to the next.

use std::cell::LazyCell;
use std::num::NonZeroUsize;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Mutex, PoisonError, mpsc};
use std::thread;

use ascend_scenario::files::Files;
use ascend_scenario::search::Found;
use ascend_scenario::search::bench::{Bench, Job, Next, Outcome, Procedure};
use ascend_scenario::{Language, Text};
use clap::Args;

use crate::oracle::Caller;
use crate::progress::Line;

/// The compiler's limits on nesting count on a main thread's stack, and more.
const STACK_BYTES: usize = 16 << 20;
/// No batch has work for more.
const MOST_THREADS: usize = 128;

#[derive(Args)]
pub struct Crew {
    /// How many runs at a time. The result is the same for any [default: one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<NonZeroUsize>,
    /// For the Python package: asks for each run's reference on standard output, and reads it from standard input
    #[arg(long, hide = true, requires = "json")]
    ask_reference: bool,
}

/// The user's files. They cannot be shared between threads, so each that needs them reads them again.
pub struct GivenFiles<'a> {
    pub own: &'a Files,
    pub read_again: &'a (dyn Fn() -> Option<Files> + Sync),
}

enum Returned {
    /// The search waits for each outcome, so it has to hear of a panic too.
    Done(Box<thread::Result<Outcome>>),
    /// The thread could not read the files.
    Undone(Box<Job>),
}

impl Crew {
    fn bench(&self) -> Bench {
        if self.ask_reference { Bench::with_oracle(Box::new(Caller)) } else { Bench::default() }
    }

    fn work(
        &self,
        waiting: &Mutex<mpsc::Receiver<(usize, Job)>>,
        report: &mpsc::Sender<(usize, Returned)>,
        read_files: impl FnOnce() -> Option<Files>,
    ) {
        let mut bench = self.bench();
        let given = LazyCell::new(read_files);
        let none = Files::default();
        let next = || waiting.lock().unwrap_or_else(PoisonError::into_inner).recv();
        while let Ok((number, job)) = next() {
            let files = if job.needs_files() { (*given).as_ref() } else { Some(&none) };
            let returned = match files {
                Some(files) => {
                    Returned::Done(Box::new(panic::catch_unwind(AssertUnwindSafe(|| bench.run(&job, files)))))
                }
                None => Returned::Undone(Box::new(job)),
            };
            _ = report.send((number, returned));
        }
    }

    pub fn follow(&self, mut procedure: Procedure, files: &GivenFiles, language: Language) -> Found {
        let threads = self.threads.or(thread::available_parallelism().ok()).map_or(1, usize::from);
        let (assign, waiting) = mpsc::channel();
        let waiting = &Mutex::new(waiting);
        let (report, reported) = mpsc::channel();
        let report = &report;
        let read_again = files.read_again;
        let count = files.own.tensors.len();
        let read_files = move || {
            if count == 0 {
                Some(Files::default())
            } else {
                read_again().filter(|it| it.tensors.len() == count)
            }
        };
        thread::scope(|scope| {
            let started = (0..threads.min(MOST_THREADS)).filter(|_| threads > 1).map_while(|_| {
                let work = move || self.work(waiting, report, read_files);
                thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work).ok()
            });
            let has_threads = started.count() > 0;
            // Dropping it, also in a panic, ends the threads.
            let assign = assign;
            let mut own_bench = self.bench();
            let mut line = Line::new(language, &Text::new("Ctrl-C cancels", "按 Ctrl-C 取消"));
            let mut outcomes = Vec::new();
            loop {
                let jobs = match procedure.next(outcomes) {
                    Next::Run(jobs) => jobs,
                    Next::Done(found) => return *found,
                };
                let count = jobs.len();
                for (number, job) in jobs.into_iter().enumerate() {
                    if has_threads && count > 1 {
                        _ = assign.send((number, job));
                    } else {
                        _ = report.send((number, Returned::Undone(Box::new(job))));
                    }
                }
                let mut done: Vec<(usize, Outcome)> = Vec::new();
                for (number, returned) in reported.iter().take(count) {
                    let outcome = match returned {
                        Returned::Done(outcome) => {
                            (*outcome).unwrap_or_else(|panic| panic::resume_unwind(panic))
                        }
                        Returned::Undone(job) => own_bench.run(&job, files.own),
                    };
                    done.push((number, outcome));
                    line.show(procedure.share(done.len()));
                }
                done.sort_by_key(|(number, _)| *number);
                outcomes = done.into_iter().map(|(_, outcome)| outcome).collect();
            }
        })
    }
}
