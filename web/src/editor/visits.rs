//! Other work takes the place of the one on show: a link, an example, a draft, another kernel, Back or a reload.

use ascend_spec::work::Work;
use ascend_spec::{Group, Kernel, Key, Scenario, examples, looks_like_scenario};
use leptos::{ev, prelude::*};

use super::{Editor, Step};
use crate::address;
use crate::state::Cursor;

/// How a piece of work came to be on show.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Arrival {
    /// It is somebody else's, or an example.
    #[default]
    Link,
    /// The user has come back to it.
    Return,
    /// The source editor has opened it.
    Draft,
}

/// Edits leave it as it is, which is how they are told from other changes of the work.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Visit {
    pub number: u32,
    pub arrival: Arrival,
}

/// A tiling's `name = value` lines begin as a link does, but nothing joins them. A report's JSON has a link inside.
fn is_link(text: &str) -> bool {
    let is_joined = text.contains('&') || text.contains("://") || text.matches('=').count() <= 1;
    is_joined && !text.trim_start().starts_with('{') && looks_like_scenario(text)
}

/// The work of the present step of the history.
fn in_the_history() -> (Work, Arrival) {
    match address::work() {
        Some(work) => (work, Arrival::Return),
        None => (Work::from_link(address::read().as_deref().unwrap_or(examples::FIRST)), Arrival::Link),
    }
}

/// Gives `next` the chip that the user chose for `present`, unless it has its own or cannot run there.
fn carry_chip(present: &Scenario, next: &mut Scenario) {
    let is_chip = |key: &Key| *key == Key::Chip || key.field().group == Group::CustomChip;
    let keys = || Key::ALL.iter().copied().filter(is_chip);
    if keys().any(|key| next.is_set(key)) || !next.kernel().runs_on(&present.chip()) {
        return;
    }
    if keys().any(|key| present.is_set(key)) {
        for key in keys().filter(|key| *key == Key::Chip || present.is_set(*key)) {
            // Every kernel takes these keys.
            present.get(key).and_then(|value| next.set(key, &value.to_string()).ok());
        }
    }
}

impl Editor {
    /// Shows the work that the page was loaded on, and from then on that of each step that the browser goes to.
    pub(super) fn follow_the_history(self) {
        let (work, arrival) = in_the_history();
        self.show(work, arrival);
        window_event_listener(ev::popstate, move |_| {
            let (mut work, arrival) = in_the_history();
            let was_spare = matches!(*self.step.read_value(), Step::Spare);
            let is_twin = work.text() == self.work.read_untracked().text();
            work.follow(&self.work.read_untracked());
            if work.involves_files() || arrival == Arrival::Return {
                address::replace(&work);
            }
            self.show(work, arrival);
            if was_spare && is_twin {
                address::back();
            }
        });
    }

    /// Opens a scenario or a link to one, as a new step in the history.
    pub fn open(self, text: &str) {
        self.open_work(Work::from_link(text), Arrival::Link);
    }

    pub fn open_work(self, mut work: Work, arrival: Arrival) {
        self.finish_edit();
        work.follow(&self.work.read_untracked());
        if matches!(*self.step.read_value(), Step::Spare) {
            address::replace(&work);
        } else if work != *self.work.read_untracked() {
            address::push(&work);
        }
        self.show(work, arrival);
    }

    pub fn switch_to(self, kernel: Kernel) {
        if kernel == self.kernel.get_untracked() {
            return;
        }
        let parked = self.parked.read_value().get(kernel);
        let mut work = parked.unwrap_or_else(|| match kernel {
            Kernel::Add => Work::from_link(examples::FIRST),
            _ => Work::from_link(&Scenario::new(kernel).to_string()),
        });
        // A source's form belongs to its draft, which only an edit changes.
        if kernel != Kernel::Source && work.is_readable() {
            let mut scenario = work.scenario().clone();
            carry_chip(&self.scenario.read_untracked(), &mut scenario);
            work.edit(scenario);
        }
        self.open_work(work, Arrival::Return);
    }

    /// Whether `kernel` has a form to go back to.
    pub fn has_parked(self, kernel: Kernel) -> bool {
        self.parked.read_value().get(kernel).is_some()
    }

    /// Whether it took `text`. A link replaces the form, but a lone `baseM = 128;` from code changes that field alone.
    pub fn paste(self, text: &str) -> bool {
        let lone_pair = text.split_once('=').filter(|(_, value)| !value.contains('='));
        match lone_pair.and_then(|(name, value)| Some((Key::named(name.trim())?, value))) {
            Some((key, value)) if key != Key::Kernel => {
                let value = value.trim().trim_end_matches([';', ',']);
                let is_readable = self.scenario.get_untracked().set(key, value).is_ok();
                if is_readable {
                    self.choose(key, value);
                }
                is_readable
            }
            _ if is_link(text) => {
                self.open(text);
                true
            }
            _ => false,
        }
    }

    /// A damaged link is run as it came, so that its verdict is `invalid` and not that of some other scenario.
    fn show(self, work: Work, arrival: Arrival) {
        let previous = self.work.get_untracked();
        let kernel = previous.scenario().kernel();
        let is_same_code = kernel == work.scenario().kernel()
            && previous.scenario().packed_source() == work.scenario().packed_source();
        if !is_same_code {
            self.app.selection.set(None);
            self.app.cursor.set(Cursor::at(0, None));
            // Before the first visit there is only a blank.
            if self.visit.get_untracked().number > 0 {
                self.parked.write_value().put(previous);
            }
        }
        self.step.set_value(Step::Finished);
        self.restore_typing(&work);
        // A source's boxes come from a run, and one of them is needed to mend what is half typed.
        let needs_its_form = work.scenario().kernel() == Kernel::Source && !work.half_typed().is_empty();
        self.app.run(&work, if needs_its_form { work.text_with(&[]) } else { work.text() }, false);
        self.visit.set(Visit { number: self.visit.get_untracked().number + 1, arrival });
        self.work.set(work);
    }
}
