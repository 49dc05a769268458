//! The worker: runs scenarios in slices, and reads its messages between them.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::mem::discriminant;
use std::rc::Rc;

use ascend_scenario::view::{Answer, Query};
use ascend_scenario::{Progress, Session};
use js_sys::Date;
use wasm_bindgen::prelude::*;
use web_sys::{DedicatedWorkerGlobalScope, MessageChannel, MessageEvent, MessagePort};

use crate::json::plain_object;
use crate::protocol::{GivenFiles, Question, Reply, WorkerRequest};

/// About a millisecond of work.
const STEP_BUDGET: u64 = 1_000_000;
/// The longest that a newer edit waits for an older run.
const SLICE_MS: f64 = 8.0;
const HEARTBEAT_MS: f64 = 100.0;

struct Simulator {
    form: Session,
    #[cfg(feature = "full")]
    files: crate::files::Loaded,
    /// The form's run, while it is unfinished.
    running: Option<u32>,
    /// Whether the page has been told what the tiler chose for it.
    has_told_plan: bool,
    questions: Vec<(u32, Query)>,
    /// Questions that take many slices. The session works on one at a time, so they wait their turn.
    slow_questions: VecDeque<(u32, Question)>,
    /// Scripts have a session of their own, so that they cannot change what the form's questions are about.
    script: Session,
    script_queue: VecDeque<(u32, String)>,
    script_running: Option<u32>,
    /// A message to ourselves yields to the event loop without the 4 ms that a nested timer would wait.
    wake: MessagePort,
    wake_is_posted: bool,
    last_heartbeat: f64,
}

impl Simulator {
    fn receive(&mut self, request: WorkerRequest) {
        match request {
            WorkerRequest::Show { run, text, files } => {
                self.drop_questions();
                self.start_form(&text, &files);
                self.running = Some(run);
                self.has_told_plan = false;
                self.last_heartbeat = Date::now();
            }
            WorkerRequest::Cancel => {
                self.drop_questions();
                self.form = Session::default();
                self.running = None;
            }
            WorkerRequest::Ask { id, question: Question::View(query) } if !is_slow(&query) => {
                self.questions.push((id, query))
            }
            WorkerRequest::Ask { id, question } => self.queue_slow(id, question),
            WorkerRequest::Report { id, text } => self.script_queue.push_back((id, text)),
            #[cfg(feature = "full")]
            WorkerRequest::Search { text, goal, files } => self.search(&text, &goal, &files),
            #[cfg(feature = "full")]
            WorkerRequest::Import(job) => post(&Reply::Imported(crate::files::import(&job))),
            #[cfg(not(feature = "full"))]
            WorkerRequest::Search { .. } | WorkerRequest::Import(_) => {
                wasm_bindgen::throw_str("it needs the full module")
            }
        }
        self.schedule();
    }

    #[cfg(feature = "full")]
    fn start_form(&mut self, text: &str, files: &GivenFiles) {
        self.form.start_with(text, self.files.update(files));
    }

    #[cfg(not(feature = "full"))]
    fn start_form(&mut self, text: &str, _: &GivenFiles) {
        self.form.start(text);
    }

    fn drop_questions(&mut self) {
        self.questions.clear();
        self.slow_questions.clear();
    }

    /// The page shows one story and one window of steps, so it no longer wants an older one of the same kind.
    fn queue_slow(&mut self, id: u32, question: Question) {
        let kind = |it: &Question| match it {
            Question::View(query) => Ok(discriminant(query)),
            other => Err(discriminant(other)),
        };
        let older = self.slow_questions.iter().position(|(_, it)| kind(it) == kind(&question));
        if let Some((id, _)) = older.and_then(|position| self.slow_questions.remove(position)) {
            post(&Reply::Answer { id, answer: Answer::Pending });
        }
        self.slow_questions.push_back((id, question));
    }

    fn schedule(&mut self) {
        let has_work = self.running.or(self.script_running).is_some()
            || !self.questions.is_empty()
            || !self.slow_questions.is_empty()
            || !self.script_queue.is_empty();
        if has_work && !self.wake_is_posted {
            self.wake_is_posted = true;
            self.wake.post_message(&JsValue::NULL).unwrap_throw();
        }
    }

    /// One slice of work. The person at the form comes before any script.
    fn work(&mut self) {
        self.wake_is_posted = false;
        if let Some(run) = self.running {
            self.advance_form(run);
        } else {
            for (id, query) in self.questions.drain(..) {
                post(&Reply::Answer { id, answer: self.form.ask(&query) });
            }
            self.advance_slow_question();
            self.advance_script();
        }
        self.schedule();
    }

    fn advance_form(&mut self, run: u32) {
        if let Some(share) = run_slice(&mut self.form) {
            if self.is_heartbeat_due() {
                let is_first = !std::mem::replace(&mut self.has_told_plan, true);
                post(&Reply::Progress {
                    run,
                    share,
                    planned: is_first.then(|| self.form.planned()).flatten(),
                });
            }
            return;
        }
        self.running = None;
        let overview = self.form.overview().expect_throw("a finished run has an overview");
        #[cfg(feature = "full")]
        let reply = Reply::Shown {
            run,
            source: crate::source::describe(&mut self.form, &overview),
            usage: (!self.files.is_empty()).then(|| crate::json::json(&self.form.usage())),
            overview: Box::new(overview),
        };
        #[cfg(not(feature = "full"))]
        let reply = Reply::Shown { run, overview: Box::new(overview), source: None, usage: None };
        post(&reply);
    }

    fn advance_slow_question(&mut self) {
        let Some((id, question)) = self.slow_questions.front() else { return };
        let answer = match *question {
            Question::View(ref query) => self.form.ask(query),
            #[cfg(feature = "full")]
            Question::Statements { block, from } => crate::source::statements(&mut self.form, block, from),
            #[cfg(feature = "full")]
            Question::Fractals { block, call, pointed } => {
                crate::source::fractals(&mut self.form, block, call, pointed)
            }
            #[cfg(feature = "full")]
            Question::Advice { is_full } => crate::source::advice(&mut self.form, is_full),
            #[cfg(not(feature = "full"))]
            Question::Statements { .. } | Question::Fractals { .. } | Question::Advice { .. } => {
                Answer::Nothing
            }
        };
        match answer {
            Answer::Pending => self.heartbeat(&Reply::Busy),
            answer => {
                post(&Reply::Answer { id: *id, answer });
                self.slow_questions.pop_front();
            }
        }
    }

    fn advance_script(&mut self) {
        if self.script_running.is_none()
            && let Some((id, text)) = self.script_queue.pop_front()
        {
            self.script.start(&text);
            self.script_running = Some(id);
        }
        let Some(id) = self.script_running else { return };
        if run_slice(&mut self.script).is_some() {
            return self.heartbeat(&Reply::Busy);
        }
        self.script_running = None;
        let report = self.script.report().expect_throw("a finished run has a report");
        post(&Reply::Report { id, report: plain_object(report) });
    }

    #[cfg(feature = "full")]
    fn search(&mut self, text: &str, goal: &ascend_scenario::search::Goal, files: &GivenFiles) {
        let mut search = ascend_scenario::search::Search::with_files(text, goal, self.files.update(files));
        while let Progress::Running(share) = search.step(STEP_BUDGET) {
            self.heartbeat(&Reply::Searched(share));
        }
        post(&Reply::Found(Box::new(search.finish())));
    }

    fn heartbeat(&mut self, reply: &Reply) {
        if self.is_heartbeat_due() {
            post(reply);
        }
    }

    /// If so, the next is due from now.
    fn is_heartbeat_due(&mut self) -> bool {
        let now = Date::now();
        let is_due = (now - self.last_heartbeat).abs() >= HEARTBEAT_MS;
        if is_due {
            self.last_heartbeat = now;
        }
        is_due
    }
}

fn is_slow(query: &Query) -> bool {
    matches!(query, Query::Story(_) | Query::Steps { .. } | Query::Timeline(_) | Query::ChromeTrace)
}

/// The share that is done, or `None` once the run has finished.
fn run_slice(session: &mut Session) -> Option<f32> {
    let start = Date::now();
    loop {
        let Progress::Running(share) = session.step(STEP_BUDGET) else { return None };
        if (Date::now() - start).abs() >= SLICE_MS {
            return Some(share);
        }
    }
}

fn scope() -> DedicatedWorkerGlobalScope {
    js_sys::global().unchecked_into()
}

fn post(reply: &Reply) {
    scope().post_message(&reply.encode()).unwrap_throw();
}

/// Serves the page's requests. A panic is logged and then traps, which the page sees as this worker's `error` event.
pub fn serve() {
    let channel = MessageChannel::new().unwrap_throw();
    let simulator = Rc::new(RefCell::new(Simulator {
        form: Session::default(),
        #[cfg(feature = "full")]
        files: Default::default(),
        running: None,
        has_told_plan: false,
        questions: Vec::new(),
        slow_questions: VecDeque::new(),
        script: Session::default(),
        script_queue: VecDeque::new(),
        script_running: None,
        wake: channel.port2(),
        wake_is_posted: false,
        last_heartbeat: 0.0,
    }));

    let on_wake = Closure::<dyn Fn()>::new({
        let simulator = Rc::clone(&simulator);
        move || simulator.borrow_mut().work()
    });
    channel.port1().set_onmessage(Some(on_wake.into_js_value().unchecked_ref()));

    let on_request = Closure::<dyn Fn(MessageEvent)>::new(move |event: MessageEvent| {
        let request = WorkerRequest::decode(event.data()).unwrap_throw();
        simulator.borrow_mut().receive(request);
    });
    scope().set_onmessage(Some(on_request.into_js_value().unchecked_ref()));

    post(&Reply::Ready);
}
