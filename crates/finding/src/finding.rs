//! Findings: what is wrong with a run or its scenario, in words.

use alloc::{boxed::Box, string::String, vec::Vec};
use core::ops::{Deref, DerefMut};

use serde::{Deserialize, Serialize};

use crate::text::Language;
use crate::{Code, Severity, Status, Text};

/// One kind of fault, with its repeats folded in. It reads as its [`FindingData`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Finding(Box<FindingData>);

/// The contents of a [`Finding`], which keeps them boxed so that it is cheap to return as an error.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct FindingData {
    /// The kind of fault.
    pub code: Code,
    /// How much it matters.
    pub severity: Severity,
    /// How often it happened; for a finding about output elements, how many there are.
    pub count: u64,
    /// The fact, in the user's own numbers.
    pub message: Text,
    /// The next step.
    pub hint: Text,
    /// Where it first happened: the core, the tile, the instruction and the bytes.
    pub place: Option<Text>,
    /// The rule that was broken.
    pub rule: Option<Text>,
    /// What a real chip does there, where that is documented.
    pub on_chip: Option<Text>,
    /// The `block_idx` on which it first happened.
    pub block: Option<u32>,
    /// The flat index of the first output element that it concerns.
    pub element: Option<u64>,
    /// A whole scenario that has been run and does not have this finding.
    pub fix: Option<String>,
    /// What `fix` changes, in a few words for a button.
    pub fix_label: Option<Text>,
    /// The tile in which it first happened.
    pub tile: Option<u32>,
    /// Where it is in the source, and then the other lines that take part in it.
    pub locations: Vec<Location>,
    /// The scenario keys whose values it refuses, so that a form can show it at their fields.
    #[doc(hidden)]
    pub keys: Vec<String>,
    /// How many of the last lines of `hint` are the compiler's notes, such as a chain of instantiations.
    #[doc(hidden)]
    pub notes: u32,
}

/// A stretch of one line of the source.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Location {
    /// The file's name.
    pub file: String,
    /// From 1.
    pub line: u32,
    /// From 1, in characters.
    pub column: u32,
    /// In characters.
    pub length: u32,
}

impl Finding {
    #[doc(hidden)]
    pub fn new(code: Code, message: Text, hint: Text) -> Self {
        let severity = code.severity();
        Self(Box::new(FindingData {
            code,
            severity,
            count: 1,
            message,
            hint,
            block: None,
            element: None,
            fix: None,
            fix_label: None,
            tile: None,
            locations: Vec::new(),
            keys: Vec::new(),
            notes: 0,
            place: None,
            rule: code.rule(),
            on_chip: code.on_chip(),
        }))
    }

    /// The hint without its notes, and those.
    #[doc(hidden)]
    pub fn hint_and_notes(&self, language: Language) -> (&str, Vec<&str>) {
        let mut notes: Vec<&str> = self.hint.get(language).rsplitn(self.notes as usize + 1, '\n').collect();
        let hint = if notes.len() > self.notes as usize { notes.pop() } else { None };
        notes.reverse();
        (hint.unwrap_or_default(), notes)
    }

    /// Blames the value of a scenario key.
    #[doc(hidden)]
    pub fn about(mut self, key: &str) -> Self {
        self.keys.push(key.into());
        self
    }
}

impl Location {
    #[doc(hidden)]
    pub fn new(file: String, line: u32, column: u32, length: u32) -> Self {
        Self { file, line, column, length }
    }
}

impl Status {
    /// The status of a run with these findings, the root cause first.
    #[doc(hidden)]
    pub fn of(findings: &[Finding]) -> Self {
        let error = findings.first().filter(|root| root.severity == Severity::Error);
        error.map_or(Self::Pass, |root| root.code.status())
    }
}

impl Deref for Finding {
    type Target = FindingData;

    fn deref(&self) -> &FindingData {
        &self.0
    }
}

impl DerefMut for Finding {
    fn deref_mut(&mut self) -> &mut FindingData {
        &mut self.0
    }
}
