//! One run that a test asks for, and what it learns from it. Both can be sent to another thread.

use alloc::{string::String, vec::Vec};

use ascend_lang::Interface;
use ascend_report::{Code, Finding};
use ascend_spec::Scenario;

/// A run that a test asks for.
#[derive(Clone, Debug)]
pub struct Job {
    pub(super) scenario: Scenario,
    pub(super) task: Task,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Task {
    /// Only compile it, to see which types and which tiling it gets.
    Prepare,
    /// Run it as the user gave it, with the user's files.
    RunAsGiven,
    Run {
        /// It is given up after this many units of work.
        most_work: u64,
        /// The test chose its values, so they may be outside the operator's domain.
        has_chosen_values: bool,
    },
}

impl Job {
    /// Whether it takes the files that the user gave.
    pub fn needs_files(&self) -> bool {
        self.task == Task::RunAsGiven
    }
}

/// What a run has shown.
#[derive(Clone, Debug)]
pub struct Outcome {
    pub(super) verdict: Verdict,
    /// As a report spells it.
    pub(super) scenario: String,
    pub(super) findings: Vec<Finding>,
    /// Empty for a built-in kernel.
    pub(super) interface: Interface,
    /// The value of each tensor's `range.` key.
    pub(super) ranges: Vec<String>,
    pub(super) work: u64,
    /// Every output has a reference.
    pub(super) has_reference: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Verdict {
    Passed,
    /// It is outside the tolerance, but no further than rounding takes a sound kernel.
    Rounding,
    Failed(Cause),
    /// The tiling function, the formula or the reference does not take these shapes.
    Declined,
    /// The reference has no finite result.
    Undefined,
    /// It needs what is not modelled, or is past a limit.
    Unfinished,
}

/// What tells one failure from another.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Cause {
    pub code: Code,
    /// The file and the line.
    pub line: Option<(String, u32)>,
    /// Wrong values are NaN or infinite.
    pub is_not_finite: bool,
}

impl Cause {
    pub fn of(root: &Finding) -> Self {
        // What is never written has no line of its own, only that of a write nearby if there is one.
        let location = root.locations.first().filter(|_| root.code != Code::UnwrittenOutput);
        let line = location.map(|location| (location.file.clone(), location.line));
        Self { code: root.code, line, is_not_finite: false }
    }
}

impl Outcome {
    pub(super) fn is_sound(&self) -> bool {
        matches!(self.verdict, Verdict::Passed | Verdict::Rounding)
    }

    pub(super) fn cause(&self) -> Option<&Cause> {
        if let Verdict::Failed(cause) = &self.verdict { Some(cause) } else { None }
    }
}
