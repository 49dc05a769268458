//! The work on show. It changes in two ways only: the user edits it, or other work takes its place.

mod parking;
mod typing;
mod visits;

use ascend_report::{Finding, Status};
use ascend_spec::work::Work;
use ascend_spec::{Kernel, Key, Scenario, Value};
use leptos::prelude::*;
use litemap::LiteMap;

use self::parking::Parking;
pub use self::typing::Typing;
pub use self::visits::{Arrival, Visit};
use crate::address;
use crate::state::{Activity, App};
use crate::widgets::watch;

/// What the present step of the history is to the next edit.
#[derive(Default)]
enum Step {
    /// It stays, and the edit gets a new one.
    #[default]
    Finished,
    /// It belongs to an edit that is still being typed, which began from this work.
    Open(Box<Work>),
    /// An edit came to nothing, so it repeats the step before it. A step cannot be taken out of the history, so the
    /// next edit takes it over, and Back passes it by.
    Spare,
}

#[derive(Clone, Copy)]
pub struct Editor {
    work: RwSignal<Work>,
    pub scenario: Memo<Scenario>,
    pub kernel: Memo<Kernel>,
    /// The fields that hold something other than simply their values.
    pub typing: RwSignal<LiteMap<Key, Typing>>,
    /// The form holds what could be read of a damaged link.
    pub salvaged: Memo<bool>,
    pub visit: RwSignal<Visit>,
    /// The present scenario with its tiling spelled out, which gives the tiler's choices.
    resolved: Memo<Option<Scenario>>,
    parked: StoredValue<Parking>,
    step: StoredValue<Step>,
    app: App,
}

pub fn use_editor() -> Editor {
    expect_context()
}

impl Editor {
    pub fn provide(app: App) {
        let work = RwSignal::new(Work::default());
        let editor = Self {
            work,
            scenario: Memo::new(move |_| work.read().scenario().clone()),
            kernel: Memo::new(move |_| work.read().scenario().kernel()),
            typing: RwSignal::default(),
            salvaged: Memo::new(move |_| work.read().is_salvaged()),
            visit: RwSignal::default(),
            resolved: Memo::new(move |_| match &*app.planned.read() {
                Some(planned) => Scenario::parse(planned).ok(),
                None => Scenario::parse(&app.overview.get()?.scenario).ok(),
            }),
            parked: StoredValue::default(),
            step: StoredValue::default(),
            app,
        };
        editor.follow_the_history();
        watch(move || app.half_typed.set(editor.problem().is_some()));
        provide_context(editor);
    }

    pub fn work(self) -> Work {
        self.work.get()
    }

    /// The value of `key`: the user's, the default, or the tiler's latest choice.
    pub fn value(self, key: Key) -> Option<Value> {
        let scenario = self.scenario.read();
        scenario.get(key).or_else(|| {
            self.resolved.read().as_ref().filter(|resolved| resolved.kernel() == scenario.kernel())?.get(key)
        })
    }

    pub fn is_set(self, key: Key) -> bool {
        self.scenario.read().is_set(key)
    }

    /// What is wrong with the first half-typed field.
    pub fn problem(self) -> Option<Finding> {
        self.typing.read().values().find_map(|typing| typing.problem.clone())
    }

    /// A link to what is on show. Until its run has finished, the tiler's choices are not spelled out.
    pub fn link(self) -> String {
        let work = self.work.read_untracked();
        let is_finished = work.is_readable() && self.app.activity.get_untracked() == Activity::Finished;
        match untrack(|| self.app.latest()).filter(|run| is_finished && run.status != Status::Invalid) {
            Some(overview) => address::link(&overview.scenario),
            None => address::link(&work.text()),
        }
    }

    pub fn unset(self, key: Key) {
        self.typing.write().remove(&key);
        self.change(|scenario| scenario.unset(key));
    }

    pub fn unpin_all(self) {
        self.typing.write().retain(|key, _| !key.field().is_tiling());
        self.change(Scenario::unpin_all);
    }

    /// One finished edit.
    pub fn change(self, edit: impl FnOnce(&mut Scenario)) {
        let mut next = self.scenario.get_untracked();
        edit(&mut next);
        self.apply(next);
        self.finish_edit();
    }

    /// An edit that may still be going on. Until it is finished, it has one step of the history.
    pub fn apply(self, scenario: Scenario) {
        let mut next = self.work.get_untracked();
        next.edit(scenario);
        self.commit(next, None);
    }

    /// One finished edit that files have made.
    pub fn revise(self, next: Work) {
        self.finish_edit();
        if next.half_typed().is_empty() {
            self.typing.write().clear();
        }
        self.commit(next, None);
        self.finish_edit();
    }

    /// Runs the form as it stands: after a cancelled run, or to go on from a damaged link.
    pub fn run_again(self) {
        if self.salvaged.get_untracked() {
            self.change(|_| ());
        } else {
            let work = self.work.get_untracked();
            self.app.run(&work, work.text(), true);
        }
    }

    /// Every edit ends here. `as_typed` spells the same scenario in the user's own words, for the run to comment on.
    fn commit(self, mut next: Work, as_typed: Option<String>) {
        // A field that has left the form must not keep the result dimmed.
        self.typing.write().retain(|key, _| next.scenario().keys().any(|kept| kept == *key));
        next.set_half_typed(self.unreadable_fields());
        let before = self.work.get_untracked();
        if next == before {
            return;
        }
        let is_same_run = before.is_readable()
            && next.scenario() == before.scenario()
            && next.attachments() == before.attachments();
        if next.is_readable() && !is_same_run {
            self.app.run(&next, as_typed.unwrap_or_else(|| next.text()), true);
        }
        let mut step = self.step.write_value();
        match *step {
            Step::Finished => address::push(&next),
            Step::Open(_) | Step::Spare => address::replace(&next),
        }
        if !matches!(*step, Step::Open(_)) {
            *step = Step::Open(Box::new(before));
        }
        self.work.set(next);
    }

    pub fn finish_edit(self) {
        let mut step = self.step.write_value();
        if let Step::Open(before) = &*step {
            let work = self.work.read_untracked();
            address::replace(&work);
            *step =
                if **before == *work && !crate::embed::is_embedded() { Step::Spare } else { Step::Finished };
        }
    }
}
