//! The scenario in the form, and every way of changing it: typing, links, examples and the history.

use std::collections::BTreeMap;

use ascend_scenario::{Finding, Kernel, Key, Scenario, Status, Value, examples, looks_like_scenario};
use leptos::{ev, prelude::*};

use crate::address;
use crate::state::{Activity, App, Cursor};
use crate::widgets::watch;

/// What a field holds while that is not simply its value.
#[derive(Clone, PartialEq)]
pub struct Draft {
    pub text: String,
    /// Why the text cannot be read.
    pub problem: Option<Finding>,
    /// What the user had set before typing began, if anything.
    before: Option<Value>,
}

#[derive(Clone, Copy)]
pub struct Editor {
    pub scenario: RwSignal<Scenario>,
    pub kernel: Memo<Kernel>,
    pub drafts: RwSignal<BTreeMap<Key, Draft>>,
    /// The form holds what could be read of a damaged link, and has not been run.
    pub salvaged: RwSignal<bool>,
    /// The run on show with its tiling spelled out, which gives the tiler's choices.
    resolved: Memo<Option<Scenario>>,
    /// The forms of the kernels that are not on show.
    parked: StoredValue<BTreeMap<Kernel, Scenario>>,
    /// The present step of the history belongs to an edit that is still being typed.
    mid_edit: StoredValue<bool>,
    app: App,
}

pub fn use_editor() -> Editor {
    expect_context()
}

/// A tiling's `name = value` lines begin as a link does, but nothing joins them. A report's JSON has a link inside.
fn is_link(text: &str) -> bool {
    let is_joined = text.contains('&') || text.contains("://") || text.matches('=').count() <= 1;
    is_joined && !text.trim_start().starts_with('{') && looks_like_scenario(text)
}

impl Editor {
    pub fn provide(app: App) {
        let scenario = RwSignal::new(Scenario::default());
        let editor = Self {
            scenario,
            kernel: Memo::new(move |_| scenario.read().kernel()),
            drafts: RwSignal::default(),
            salvaged: RwSignal::new(false),
            resolved: Memo::new(move |_| Scenario::parse(&app.overview.get()?.scenario).ok()),
            parked: StoredValue::default(),
            mid_edit: StoredValue::new(false),
            app,
        };
        editor.load_address();
        editor.parked.write_value().clear();
        window_event_listener(ev::hashchange, move |_| editor.load_address());
        watch(move || app.half_typed.set(editor.problem().is_some()));
        provide_context(editor);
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
        self.drafts.read().values().find_map(|draft| draft.problem.clone())
    }

    /// A link that reproduces the run. Until that has finished, the tiler's choices are not known.
    pub fn link(self) -> String {
        let finished = self.app.activity.get_untracked() == Activity::Finished;
        match untrack(|| self.app.latest()).filter(|run| finished && run.status != Status::Invalid) {
            Some(overview) => address::link(&overview.scenario),
            None => address::link(&self.scenario.read_untracked().to_string()),
        }
    }

    /// A keystroke. It runs at once if the field can be read; an emptied tiling field is auto.
    pub fn type_in(self, key: Key, text: String) {
        let mut next = self.scenario.get_untracked();
        let before = match self.drafts.read_untracked().get(&key) {
            Some(draft) => draft.before.clone(),
            None => next.get(key).filter(|_| next.is_set(key)),
        };
        let problem = if text.trim().is_empty() && key.field().is_tiling() {
            next.unset(key);
            None
        } else {
            next.set(key, &text).err()
        };
        let readable = problem.is_none();
        self.drafts.write().insert(key, Draft { text, problem, before });
        if readable {
            self.apply(next);
        }
    }

    /// Enter, or leaving the field. An emptied field takes its default; an unreadable one stays to be mended.
    pub fn finish_typing(self, key: Key) {
        let draft = self.drafts.read_untracked().get(&key).cloned();
        match draft {
            Some(draft) if draft.text.trim().is_empty() => self.unset(key),
            Some(Draft { problem: None, .. }) => self.discard_draft(key),
            _ => {}
        }
        self.finish_edit();
    }

    /// Escape. Keystrokes have already run, so the field goes back to what it was before the first of them.
    pub fn undo_typing(self, key: Key) {
        let Some(draft) = self.drafts.write().remove(&key) else { return };
        self.change(|scenario| match draft.before {
            Some(value) => drop(scenario.set(key, &value.to_string())),
            None => scenario.unset(key),
        });
    }

    fn discard_draft(self, key: Key) {
        self.drafts.write().remove(&key);
    }

    /// A whole edit at once, such as a choice from a list.
    pub fn choose(self, key: Key, text: &str) {
        self.finish_edit();
        self.type_in(key, text.into());
        self.finish_typing(key);
    }

    pub fn unset(self, key: Key) {
        self.discard_draft(key);
        self.change(|scenario| scenario.unset(key));
    }

    pub fn unpin_all(self) {
        self.drafts.write().retain(|key, _| !key.field().is_tiling());
        self.change(Scenario::unpin_all);
    }

    /// One finished edit.
    pub fn change(self, edit: impl FnOnce(&mut Scenario)) {
        let mut next = self.scenario.get_untracked();
        edit(&mut next);
        self.apply(next);
        self.finish_edit();
    }

    pub fn switch_to(self, kernel: Kernel) {
        if kernel == self.kernel.get_untracked() {
            return;
        }
        let parked = self.parked.read_value().get(&kernel).map(Scenario::to_string);
        self.open(&parked.unwrap_or_else(|| match kernel {
            Kernel::Add => examples::FIRST.into(),
            _ => Scenario::new(kernel).to_string(),
        }));
    }

    /// Whether `kernel` has a form to go back to.
    pub fn has_parked(self, kernel: Kernel) -> bool {
        self.parked.read_value().contains_key(&kernel)
    }

    /// Opens a scenario or a link to one, as a new step in the history.
    pub fn open(self, text: &str) {
        self.load(text);
        let scenario = self.scenario.read_untracked().to_string();
        if address::read().is_none_or(|hash| hash[1..] != scenario) {
            address::push(&scenario);
        }
    }

    /// Whether it took `text`. A link replaces the form, but a lone `baseM = 128;` from code changes that field alone.
    pub fn paste(self, text: &str) -> bool {
        let lone_pair = text.split_once('=').filter(|(_, value)| !value.contains('='));
        match lone_pair.and_then(|(name, value)| Some((Key::named(name.trim())?, value))) {
            Some((key, value)) if key != Key::Kernel => {
                let value = value.trim().trim_end_matches([';', ',']);
                let readable = self.scenario.get_untracked().set(key, value).is_ok();
                if readable {
                    self.choose(key, value);
                }
                readable
            }
            _ if is_link(text) => {
                self.open(text);
                true
            }
            _ => false,
        }
    }

    /// Runs the form as it stands: after a cancelled run, or to go on from a damaged link.
    pub fn run_again(self) {
        let text = self.scenario.read_untracked().to_string();
        if self.salvaged.get_untracked() { self.open(&text) } else { self.app.run(text, true) }
    }

    fn load_address(self) {
        self.load(address::read().as_deref().unwrap_or(examples::FIRST));
    }

    /// A damaged link is run as it came, so that its verdict is `invalid` and not that of some other scenario.
    fn load(self, text: &str) {
        let (next, problems) = Scenario::salvage(text);
        let previous = self.scenario.get_untracked();
        if (previous.kernel(), previous.packed_source()) != (next.kernel(), next.packed_source()) {
            self.app.selection.set(None);
            self.app.cursor.set(Cursor::at(0, None));
            self.parked.write_value().insert(previous.kernel(), previous);
        }
        self.mid_edit.set_value(false);
        self.drafts.write().clear();
        self.salvaged.set(!problems.is_empty());
        self.scenario.set(next);
        self.app.run(text.into(), false);
    }

    /// An edit that may still be going on. Until it is finished, it has one step of the history.
    pub fn apply(self, next: Scenario) {
        if next == *self.scenario.read_untracked() && !self.salvaged.get_untracked() {
            return;
        }
        let text = next.to_string();
        // A field that has left the form must not keep the result dimmed.
        self.drafts.write().retain(|key, _| next.keys().any(|kept| kept == *key));
        self.salvaged.set(false);
        self.scenario.set(next);
        self.app.run(text.clone(), true);
        if self.mid_edit.get_value() {
            address::replace(&text)
        } else {
            address::push(&text)
        }
        self.mid_edit.set_value(true);
    }

    pub fn finish_edit(self) {
        if self.mid_edit.get_value() {
            address::replace(&self.scenario.read_untracked().to_string());
            self.mid_edit.set_value(false);
        }
    }
}
