//! The state that each kind of file is read into, and the record of which file gave which key.

use alloc::{string::ToString, vec::Vec};

use ascend_engine::files::{Files, base_name};
use ascend_spec::text::{Text, text};
use ascend_spec::work::{Origin, Origins};
use ascend_spec::{Kernel, Key, Scenario};

/// A scenario and its files while more are being read into them. It is a copy, so a failure loses nothing.
#[derive(Clone, Debug)]
pub struct Import {
    pub scenario: Scenario,
    pub origins: Origins,
    pub files: Files,
    /// What was read, what was missing and what was assumed.
    pub notes: Vec<Text>,
}

impl Import {
    pub fn new(scenario: &Scenario, files: &Files) -> Self {
        Self {
            scenario: scenario.clone(),
            origins: Origins::default(),
            files: files.clone(),
            notes: Vec::new(),
        }
    }

    /// Credits the file at `path` with the keys that `read` sets.
    pub(crate) fn reading<T>(&mut self, path: &str, read: impl FnOnce(&mut Self) -> T) -> T {
        self.crediting(&Origin::Read(base_name(path).into()), read)
    }

    pub(crate) fn crediting<T>(&mut self, origin: &Origin, change: impl FnOnce(&mut Self) -> T) -> T {
        let before = self.scenario.clone();
        let outcome = change(self);
        self.origins.credit(&before, &self.scenario, origin);
        outcome
    }

    /// Changes to `kernel` unless the present one takes the same tensors. What was chosen stays, if the new kernel takes it.
    pub(crate) fn require_kernel(&mut self, kernel: Kernel) {
        if (self.scenario.kernel() == Kernel::Add) != (kernel == Kernel::Add) {
            let mut changed = Scenario::new(kernel);
            for key in self.scenario.keys().filter(|key| *key != Key::Kernel && self.scenario.is_set(*key)) {
                if let Some(value) = self.scenario.get(key).filter(|_| key.field().kernels.contains(&kernel))
                {
                    // A refusal leaves the new kernel's default, as for a dtype that it lacks.
                    changed.set(key, &value.to_string()).ok();
                }
            }
            let name = kernel.name();
            self.notes.push(text!("Changed to kernel={name}.", "已切换到 kernel={name}。"));
            self.scenario = changed;
        }
    }
}
