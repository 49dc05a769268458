//! The page's end of the worker. It remembers all unfinished work, so that a new worker can take over from a dead one.
//! That is also how the full module takes over from the page's own, at the first request that needs it.

mod errand;
mod script;
mod spawn;

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use ascend_report::view::{Answer, Overview};
use ascend_worker::protocol::{GivenFiles, Question, Reply, SourceRun, WorkerRequest, is_source};
use futures_channel::oneshot;
use js_sys::Function;
use leptos::{prelude::set_interval, task::spawn_local};
use litemap::LiteMap;
use wasm_bindgen::prelude::*;
use web_sys::{MessageEvent, Worker};

pub use self::errand::Errand;
use crate::on_demand;

/// How many workers may fail at one job, or fail to start, before the job is given up.
const MAX_FAILURES: u32 = 3;
/// Seconds of silence after which a busy worker counts as stuck. It doubles with each failure, for slow machines.
const PATIENCE: u32 = 4;
/// The same for a worker that is still starting.
const PATIENCE_AT_START: u32 = 20;

/// What becomes of the form's latest run.
pub enum Event {
    /// The share that is done, and the first time the scenario with the tiler's choices.
    Progress(f32, Option<String>),
    Finished(Finished),
    /// The run killed one worker after another.
    Crashed,
    /// No worker would start.
    Unavailable,
}

pub struct Finished {
    pub overview: Arc<Overview>,
    pub source: Option<SourceRun>,
    /// What it made of its files, if it had any.
    pub usage: Option<String>,
}

#[derive(Clone)]
pub struct Client(Rc<Shared>);

struct Shared {
    state: RefCell<State>,
    notify: Box<dyn Fn(Event)>,
}

#[derive(Default)]
struct State {
    connection: Option<Connection>,
    full: FullModule,
    failed_starts: u32,
    silent_seconds: u32,
    last_id: u32,
    form: Option<FormRun>,
    questions: LiteMap<u32, (Question, oneshot::Sender<Answer>)>,
    scripts: VecDeque<ScriptRun>,
}

#[derive(Default)]
enum FullModule {
    #[default]
    Unneeded,
    Needed,
    Loading,
    Loaded(JsValue),
}

struct FormRun {
    id: u32,
    text: String,
    files: GivenFiles,
    /// The page has its overview. It stays so while a new worker repeats the run in order to answer questions.
    shown: bool,
    /// A worker has been given it and has not finished it.
    under_way: bool,
    failures: u32,
}

impl FormRun {
    fn request(&self) -> WorkerRequest {
        WorkerRequest::Show { run: self.id, text: self.text.clone(), files: self.files.clone() }
    }
}

struct ScriptRun {
    id: u32,
    text: String,
    resolve: Function,
    failures: u32,
}

struct Connection {
    worker: Worker,
    ready: bool,
    _handlers: [Closure<dyn Fn(JsValue)>; 2],
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.worker.set_onmessage(None);
        self.worker.set_onerror(None);
        self.worker.terminate();
    }
}

impl State {
    fn new_id(&mut self) -> u32 {
        self.last_id += 1;
        self.last_id
    }

    fn ready_worker(&self) -> Option<&Worker> {
        self.connection.as_ref().filter(|connection| connection.ready).map(|connection| &connection.worker)
    }

    /// A request that cannot be sent now is sent by `resend`.
    fn send(&mut self, request: &WorkerRequest) {
        if !matches!(self.full, FullModule::Loaded(_)) && request.needs_full_module() {
            if matches!(self.full, FullModule::Unneeded) {
                self.full = FullModule::Needed;
            }
        } else if let Some(worker) = self.ready_worker() {
            worker.post_message(&request.encode()).unwrap_throw();
        }
    }

    fn resend(&mut self) {
        let mut requests = Vec::new();
        if let Some(form) = &mut self.form {
            form.under_way = true;
            requests.push(form.request());
        }
        for (&id, (question, _)) in &self.questions {
            requests.push(WorkerRequest::Ask { id, question: question.clone() });
        }
        for script in &self.scripts {
            requests.push(WorkerRequest::Report { id: script.id, text: script.text.clone() });
        }
        requests.iter().for_each(|request| self.send(request));
    }

    fn form_is_busy(&self) -> bool {
        self.form.as_ref().is_some_and(|form| form.under_way || !self.questions.is_empty())
    }

    fn drop_form_run(&mut self) {
        self.form = None;
        self.questions.clear();
    }

    /// Counts a worker's death against what it was doing, and gives that up if it keeps happening.
    fn blame(&mut self) -> Option<Event> {
        if self.ready_worker().is_none() {
            self.failed_starts += 1;
            if self.failed_starts < MAX_FAILURES {
                return None;
            }
            self.failed_starts = 0;
            self.drop_form_run();
            self.scripts.drain(..).for_each(ScriptRun::do_without_worker);
            return Some(Event::Unavailable);
        }
        if self.form_is_busy() {
            let form = self.form.as_mut()?;
            form.failures += 1;
            if form.failures >= MAX_FAILURES {
                self.drop_form_run();
                return Some(Event::Crashed);
            }
        } else if let Some(mut script) = self.scripts.pop_front() {
            script.failures += 1;
            if script.failures < MAX_FAILURES { self.scripts.push_front(script) } else { script.give_up() }
        }
        None
    }

    /// Gives up the work that has waited in vain for the full module. The rest goes on.
    fn do_without_full_module(&mut self) -> Option<Event> {
        self.full = FullModule::Unneeded;
        for script in std::mem::take(&mut self.scripts) {
            if is_source(&script.text) { script.do_without_worker() } else { self.scripts.push_back(script) }
        }
        self.questions.retain(|_, (question, _)| !question.needs_full_module());
        self.form.take_if(|form| form.request().needs_full_module()).map(|_| Event::Unavailable)
    }

    fn has_work(&self) -> bool {
        self.form_is_busy() || !self.scripts.is_empty()
    }

    fn patience(&self) -> u32 {
        match &self.form {
            _ if self.ready_worker().is_none() => PATIENCE_AT_START << self.failed_starts,
            Some(form) if self.form_is_busy() => PATIENCE << form.failures,
            _ => PATIENCE << self.scripts.front().map_or(0, |script| script.failures),
        }
    }
}

impl Client {
    pub fn new(notify: impl Fn(Event) + 'static) -> Self {
        let client = Self(Rc::new(Shared { state: RefCell::default(), notify: Box::new(notify) }));
        client.connect();
        client.offer_to_scripts();
        // Counting ticks, not reading the clock, keeps a laptop's sleep from looking like a stuck worker.
        let watchdog = client.clone();
        set_interval(move || watchdog.tick(), Duration::from_secs(1));
        client
    }

    /// Runs the form's scenario. The run before it is dropped, and its questions go unanswered.
    pub fn show(&self, text: String, files: GivenFiles) {
        let mut state = self.0.state.borrow_mut();
        state.drop_form_run();
        let form = FormRun { id: state.new_id(), text, files, shown: false, under_way: true, failures: 0 };
        state.send(&form.request());
        state.form = Some(form);
        drop(state);
        self.connect();
    }

    /// Stops listening to the form's run, while the next waits for its files.
    pub fn forget(&self) {
        self.0.state.borrow_mut().drop_form_run();
    }

    pub fn cancel(&self) {
        let mut state = self.0.state.borrow_mut();
        state.drop_form_run();
        state.send(&WorkerRequest::Cancel);
    }

    /// Asks about the run on show. The sender is dropped if that run is, or already has been, superseded.
    pub fn ask(&self, question: Question) -> oneshot::Receiver<Answer> {
        let (sender, receiver) = oneshot::channel();
        let mut state = self.0.state.borrow_mut();
        if state.form.as_ref().is_some_and(|form| form.shown) {
            let id = state.new_id();
            state.send(&WorkerRequest::Ask { id, question: question.clone() });
            state.questions.insert(id, (question, sender));
            drop(state);
            self.connect();
        }
        receiver
    }

    async fn change_to_full_module(self) {
        let loaded = on_demand::full_module().await;
        let mut state = self.0.state.borrow_mut();
        let event = match loaded {
            Ok(module) => {
                (state.full, state.connection) = (FullModule::Loaded(module), None);
                None
            }
            Err(_) => state.do_without_full_module(),
        };
        drop(state);
        event.into_iter().for_each(&self.0.notify);
        self.connect();
    }

    /// Starts a worker, unless there is one, and fetches the full module if a request waits for it.
    fn connect(&self) {
        let mut state = self.0.state.borrow_mut();
        if matches!(state.full, FullModule::Needed) {
            state.full = FullModule::Loading;
            spawn_local(self.clone().change_to_full_module());
        }
        if state.connection.is_some() {
            return;
        }
        state.silent_seconds = 0;
        // If the browser refuses, the watchdog finds no worker ready and tries again.
        let full = if let FullModule::Loaded(module) = &state.full { Some(module) } else { None };
        let Ok(worker) = spawn::spawn(full) else { return };
        let listener = self.clone();
        let mourner = self.clone();
        let on_message = Closure::<dyn Fn(JsValue)>::new(move |event: JsValue| {
            match Reply::decode(event.unchecked_into::<MessageEvent>().data()) {
                Some(reply) => listener.receive(reply),
                None => listener.replace_worker(),
            }
        });
        let on_error = Closure::<dyn Fn(JsValue)>::new(move |_| mourner.replace_worker());
        worker.set_onmessage(Some(on_message.as_ref().unchecked_ref()));
        worker.set_onerror(Some(on_error.as_ref().unchecked_ref()));
        state.connection = Some(Connection { worker, ready: false, _handlers: [on_message, on_error] });
    }

    fn receive(&self, reply: Reply) {
        if let Some(event) = self.record(reply) {
            (self.0.notify)(event);
        }
    }

    fn record(&self, reply: Reply) -> Option<Event> {
        let mut state = self.0.state.borrow_mut();
        state.silent_seconds = 0;
        match reply {
            Reply::Ready => {
                state.connection.as_mut()?.ready = true;
                state.failed_starts = 0;
                state.resend();
            }
            Reply::Busy | Reply::Searched(_) | Reply::Found(_) | Reply::Imported(_) => {}
            Reply::Progress { run, share, planned } => {
                state.form.as_ref().filter(|form| form.id == run && !form.shown)?;
                return Some(Event::Progress(share, planned));
            }
            Reply::Shown { run, overview, source, usage } => {
                let form = state.form.as_mut().filter(|form| form.id == run)?;
                form.under_way = false;
                return (!std::mem::replace(&mut form.shown, true)).then_some(Event::Finished(Finished {
                    overview: overview.into(),
                    source,
                    usage,
                }));
            }
            Reply::Answer { id, answer } => {
                // The asker may have left the page meanwhile.
                state.questions.remove(&id)?.1.send(answer).ok();
            }
            Reply::Report { id, report } => {
                let position = state.scripts.iter().position(|script| script.id == id)?;
                state.scripts.remove(position)?.finish(&report);
            }
        }
        None
    }

    fn tick(&self) {
        let mut state = self.0.state.borrow_mut();
        let is_awaited = state.has_work() && !matches!(state.full, FullModule::Loading);
        state.silent_seconds = if is_awaited { state.silent_seconds + 1 } else { 0 };
        if state.silent_seconds > state.patience() {
            drop(state);
            self.replace_worker();
        }
    }

    /// A new worker is started only when there is work for it, so workers that die while idle cannot loop.
    fn replace_worker(&self) {
        let mut state = self.0.state.borrow_mut();
        let event = state.blame();
        (state.connection, state.silent_seconds) = (None, 0);
        let has_work = state.has_work();
        drop(state);
        if let Some(event) = event {
            (self.0.notify)(event);
        }
        if has_work {
            self.connect();
        }
    }
}
