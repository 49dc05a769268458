//! Where each setting came from.

use alloc::{string::String, string::ToString, vec::Vec};

use serde::{Deserialize, Serialize};

use crate::{Key, Scenario};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Origin {
    /// A default, or the tiler's choice.
    Auto,
    /// The user gave it, in the form or in a link.
    Typed,
    /// The file of this name states it.
    Read(String),
    /// No file states it, but it follows from those that were given. It is inferred again when they change.
    Inferred,
}

/// The keys whose values came from files. Every other is typed or auto, which the scenario itself tells.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Origins(Vec<(String, Origin)>);

/// The value of a key that is neither auto nor at its default.
fn given(scenario: &Scenario, key: &str) -> Option<String> {
    match Key::named(key) {
        Some(key) => scenario.get(key).filter(|_| scenario.is_set(key)).map(|value| value.to_string()),
        None => scenario.named_keys().find(|(name, _)| *name == key).map(|(_, value)| value.into()),
    }
}

impl Origins {
    pub fn of(&self, scenario: &Scenario, key: &str) -> Origin {
        match self.0.iter().find(|(known, _)| known == key) {
            Some((_, origin)) => origin.clone(),
            None if given(scenario, key).is_some() => Origin::Typed,
            None => Origin::Auto,
        }
    }

    /// Each key that came from files, with its value in `scenario` and its origin.
    pub fn list<'a>(&'a self, scenario: &'a Scenario) -> impl Iterator<Item = (&'a str, String, &'a Origin)> {
        self.0.iter().filter_map(|(key, origin)| Some((key.as_str(), given(scenario, key)?, origin)))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn forget_changed(&mut self, before: &Scenario, after: &Scenario) {
        self.0.retain(|(key, _)| given(before, key) == given(after, key));
    }

    /// Credits `origin` with each value that `after` gives and `before` did not.
    pub fn credit(&mut self, before: &Scenario, after: &Scenario, origin: &Origin) {
        self.forget_changed(before, after);
        let keys = after.keys().filter(|key| *key != Key::Kernel).map(|key| key.name());
        for key in keys.chain(after.named_keys().map(|(key, _)| key)) {
            if given(after, key).is_some_and(|value| given(before, key) != Some(value)) {
                self.0.push((key.into(), origin.clone()));
            }
        }
    }

    /// Returns each inferred key to its default.
    pub fn retract_inferences(&mut self, scenario: &mut Scenario) {
        for (key, _) in self.0.extract_if(.., |(_, origin)| *origin == Origin::Inferred) {
            Key::named(&key).into_iter().for_each(|key| scenario.unset(key));
        }
    }
}
