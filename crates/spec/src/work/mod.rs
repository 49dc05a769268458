//! One piece of the user's work, as one value: its scenario, where each setting came from, and its files.
//!
//! The page's run, its searches, the link, the draft, Back and a reload all read this value. It names the contents of
//! its files and does not hold them, so it is small enough for every step of the history to have its own.

mod change;
mod origins;

use alloc::{format, string::String, string::ToString, vec::Vec};

use serde::{Deserialize, Serialize};

pub use self::change::{Change, Imported, MAX_ATTACHMENTS};
pub use self::origins::{Origin, Origins};
use crate::link::Escaped;
use crate::{Key, Scenario};

/// The browser's history keeps these as postcard, which knows fields and variants by their order alone.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Work {
    #[serde(with = "as_text")]
    scenario: Scenario,
    origins: Origins,
    files: Vec<Attachment>,
    /// Files of earlier work. They stay in view, and no run reads them.
    aside: Vec<Attachment>,
    /// A link that could be read only in part, as it came.
    damaged_link: Option<String>,
    /// The fields whose text cannot be read yet, by name. The scenario has the last values that could.
    half_typed: Vec<(String, String)>,
}

/// A file that the user has given. Drafts keep these as JSON, by the names of the fields and the variants.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Attachment {
    /// No other file of the same work has it. It is the user's own text: show it only as text.
    pub path: String,
    /// What its bytes are stored under.
    pub content: String,
    pub purpose: Purpose,
}

/// What a file is for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Purpose {
    /// Whatever its name suggests. For a source that is settled by each run, since only that knows the tensors.
    ByName,
    /// The tensor of a built-in kernel that its name stands for.
    Named(Role, String),
    /// The tensor that the user chose for it.
    Chosen(Role, String),
    /// The user wants it left out.
    Unused,
    /// It is read into keys, and does not stay attached.
    Tiling,
    /// Likewise.
    Chip,
}

/// What a tensor from a file stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Role {
    /// In place of a seeded input.
    Input,
    /// In place of the computed reference.
    Golden,
    /// A real device's output, which is verified in place of the simulated one.
    Actual,
    /// A file beside a source, with its path in place of a tensor's name. A `main` reads it by that path; for a
    /// kernel its name says what it is.
    Folder,
}

impl Work {
    /// The work that a scenario or a link stands for.
    pub fn from_link(text: &str) -> Self {
        let (scenario, problems) = Scenario::salvage(text);
        let damaged_link = (!problems.is_empty()).then(|| crate::link::fragment(text).to_string());
        Self { scenario, damaged_link, ..Self::default() }
    }

    /// The work that a draft holds.
    pub fn from_parts(scenario: Scenario, origins: Origins, files: Vec<Attachment>) -> Self {
        Self { scenario, origins, files, ..Self::default() }
    }

    pub fn scenario(&self) -> &Scenario {
        &self.scenario
    }

    pub fn origins(&self) -> &Origins {
        &self.origins
    }

    pub fn attachments(&self) -> &[Attachment] {
        &self.files
    }

    pub fn aside(&self) -> &[Attachment] {
        &self.aside
    }

    pub fn half_typed(&self) -> &[(String, String)] {
        &self.half_typed
    }

    /// Whether the scenario is only what could be read of a link.
    pub fn is_salvaged(&self) -> bool {
        self.damaged_link.is_some()
    }

    /// Whether [`Self::text`] is the scenario's own.
    pub fn is_readable(&self) -> bool {
        !self.is_salvaged() && self.half_typed.is_empty()
    }

    /// Whether any file has had a part in it, or is set aside.
    pub fn involves_files(&self) -> bool {
        !(self.files.is_empty() && self.aside.is_empty() && self.origins.is_empty())
    }

    /// What is on show, as a link's fragment. Text that cannot be read stays as it is, so that the link is refused too
    /// and does not stand for some other run.
    pub fn text(&self) -> String {
        self.damaged_link.clone().unwrap_or_else(|| self.text_with(&self.half_typed))
    }

    /// The scenario's text, with these keys spelled as they were typed.
    pub fn text_with(&self, typed: &[(String, String)]) -> String {
        let mut others = self.scenario.clone();
        let mut pairs = String::new();
        for (key, text) in typed {
            Key::named(key).into_iter().for_each(|key| others.unset(key));
            pairs += &format!("&{key}={}", Escaped(text));
        }
        others.to_string() + &pairs
    }

    /// The user's own edit. Each setting that it changes counts as typed from now on.
    pub fn edit(&mut self, scenario: Scenario) {
        self.origins.forget_changed(&self.scenario, &scenario);
        self.scenario = scenario;
        self.damaged_link = None;
    }

    pub fn set_half_typed(&mut self, fields: Vec<(String, String)>) {
        self.half_typed = fields;
    }

    /// This work takes the place of `previous`, whose files are set aside unless they are its own too.
    pub fn follow(&mut self, previous: &Self) {
        self.aside.clear();
        previous.aside.iter().chain(&previous.files).for_each(|file| self.set_aside(file));
    }

    fn set_aside(&mut self, file: &Attachment) {
        if self.files.iter().all(|own| own.path != file.path) {
            self.aside.retain(|older| older.path != file.path);
            self.aside.push(file.clone());
        }
    }
}

mod as_text {
    use alloc::string::{String, ToString};

    use serde::{Deserialize, Deserializer, Serializer};

    use crate::Scenario;

    pub fn serialize<S: Serializer>(scenario: &Scenario, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&scenario.to_string())
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Scenario, D::Error> {
        Ok(Scenario::salvage(&String::deserialize(deserializer)?).0)
    }
}
