//! One run that a procedure asks for, and what it learns from it. Both can be sent to another thread.

use alloc::{string::String, sync::Arc, vec::Vec};

use ascend_lang::Interface;
use ascend_report::view::FormField;
use ascend_report::{Code, Finding, Status};
use ascend_spec::{Scenario, Text};

use super::yardstick::Yardstick;

/// A run that a procedure asks for.
#[derive(Clone, Debug)]
pub struct Job {
    pub(crate) scenario: Scenario,
    pub(crate) task: Task,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Task {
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
    /// Run it again, since it has given wrong values, and say why.
    Explain,
    /// For a tuner: run it with the user's files, and keep its outputs.
    SetStandard,
    /// For a tuner: run it with the user's files, and hold its outputs against those that were kept.
    Compete { most_work: u64, against: Option<Arc<Yardstick>> },
}

impl Task {
    pub fn is_tuning(&self) -> bool {
        matches!(self, Self::SetStandard | Self::Compete { .. })
    }
}

impl Job {
    /// Whether it takes the files that the user gave.
    pub fn needs_files(&self) -> bool {
        self.task == Task::RunAsGiven || self.task.is_tuning()
    }
}

/// What a run has shown.
#[derive(Clone, Debug)]
pub struct Outcome {
    pub(crate) verdict: Verdict,
    /// The run's own, and its time.
    pub(crate) status: Status,
    pub(crate) total_us: Option<f64>,
    /// As a report spells it.
    pub(crate) scenario: String,
    pub(crate) findings: Vec<Finding>,
    /// Empty for a built-in kernel.
    pub(crate) interface: Interface,
    /// The value of each tensor's `range.` key.
    pub(crate) ranges: Vec<String>,
    pub(crate) work: u64,
    /// Every output has a reference.
    pub(crate) has_reference: bool,
    /// Only a few of its blocks were run.
    pub(crate) is_sampled: bool,
    /// The rest is only for [`Task::SetStandard`]. The outputs, if they can tell anything.
    pub(crate) outputs: Option<Arc<Yardstick>>,
    /// About how much memory the run takes.
    pub(crate) bytes: u64,
    /// The keys that may be worth tuning.
    pub(crate) knobs: Vec<FormField>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Verdict {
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
pub(crate) struct Cause {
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
    /// Makes the kernel of a `main` the entry. It takes the arguments that `main` gives it.
    pub(crate) fn choose_kernel(&self, scenario: &mut Scenario) -> Result<(), Finding> {
        match &self.interface.entries[..] {
            [kernel, _main] => scenario.set_named("entry", kernel),
            entries => {
                let kernels = entries.iter().map(String::as_str).filter(|entry| *entry != "main");
                let message = Text::new(
                    "This search runs one kernel without main. Name the kernel with entry.",
                    "该搜索会脱离 main 单独运行一个核函数，请用 entry 指定该核函数。",
                );
                Err(Finding::new(
                    Code::InvalidScenario,
                    message,
                    ascend_source::settings::choices("", kernels),
                ))
            }
        }
    }

    pub(crate) fn is_sound(&self) -> bool {
        matches!(self.verdict, Verdict::Passed | Verdict::Rounding)
    }

    pub(crate) fn cause(&self) -> Option<&Cause> {
        if let Verdict::Failed(cause) = &self.verdict { Some(cause) } else { None }
    }
}
