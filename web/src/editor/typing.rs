//! Typing in a field of the form.

use ascend_report::Finding;
use ascend_spec::work::Work;
use ascend_spec::{Key, Value};
use leptos::prelude::*;

use super::{Editor, Step};

/// What a field holds while that is not simply its value.
#[derive(Clone, PartialEq)]
pub struct Typing {
    pub text: String,
    /// Why the text cannot be read.
    pub problem: Option<Finding>,
    /// What the user had set before typing began, if anything.
    before: Option<Value>,
}

impl Editor {
    /// A keystroke. It runs at once if the field can be read; an emptied tiling field is auto.
    pub fn type_in(self, key: Key, text: String) {
        let mut next = self.work.get_untracked();
        let mut scenario = next.scenario().clone();
        let before = match self.typing.read_untracked().get(&key) {
            Some(typing) => typing.before.clone(),
            None => scenario.get(key).filter(|_| scenario.is_set(key)),
        };
        let problem = if text.trim().is_empty() && key.field().is_tiling() {
            scenario.unset(key);
            None
        } else {
            scenario.set(key, &text).err()
        };
        if problem.is_none() {
            next.edit(scenario);
        }
        // A shape can be spelled in ways that the run has to explain.
        let as_typed = (key == Key::Shape).then(|| next.text_with(&[(key.name().into(), text.clone())]));
        self.typing.write().insert(key, Typing { text, problem, before });
        self.commit(next, as_typed);
    }

    /// Enter, or leaving the field. An emptied field takes its default; an unreadable one stays to be mended.
    pub fn finish_typing(self, key: Key) {
        let typing = self.typing.read_untracked().get(&key).cloned();
        match typing {
            Some(typing) if typing.text.trim().is_empty() => self.unset(key),
            Some(Typing { problem: None, .. }) => drop(self.typing.write().remove(&key)),
            _ => {}
        }
        self.finish_edit();
    }

    /// Escape. Keystrokes have already run, so the field goes back to what it was before the first of them.
    pub fn undo_typing(self, key: Key) {
        let Some(typing) = self.typing.write().remove(&key) else { return };
        let start = match &*self.step.read_value() {
            Step::Open(start) if start.is_readable() => Some(Work::clone(start)),
            _ => None,
        };
        match start {
            Some(start) => self.commit(start, None),
            None => self.change(|scenario| match typing.before {
                Some(value) => drop(scenario.set(key, &value.to_string())),
                None => scenario.unset(key),
            }),
        }
        self.finish_edit();
    }

    /// A box of the source's form no longer holds text that cannot be read.
    pub fn forget_typing(self, key: Key) {
        self.typing.write().remove(&key);
        self.commit(self.work.get_untracked(), None);
    }

    /// A whole edit at once, such as a choice from a list.
    pub fn choose(self, key: Key, text: &str) {
        self.finish_edit();
        self.type_in(key, text.into());
        self.finish_typing(key);
    }

    /// Each field whose text cannot be read, by its name.
    pub(super) fn unreadable_fields(self) -> Vec<(String, String)> {
        let typing = self.typing.read_untracked();
        let unreadable = typing.iter().filter(|(_, typing)| typing.problem.is_some());
        unreadable.map(|(key, typing)| (key.name().into(), typing.text.clone())).collect()
    }

    /// Puts back into their fields the half-typed texts of work that has come out of the history.
    pub(super) fn restore_typing(self, work: &Work) {
        let mut typing = self.typing.write();
        typing.clear();
        for (name, text) in work.half_typed() {
            let Some(key) = Key::named(name) else { continue };
            let problem = work.scenario().clone().set(key, text).err();
            typing.insert(key, Typing { text: text.clone(), problem, before: None });
        }
    }
}
