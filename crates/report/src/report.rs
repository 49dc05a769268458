//! The report of a run.

use alloc::{boxed::Box, format, string::String, string::ToString, vec::Vec};

use ascend_finding::text::{Grouped, Text, text};
use ascend_finding::{Code, Finding, Status};
use ascend_spec::{Scenario, Value};
use serde::{Serialize, Serializer};

use crate::view::{BasisLine, Performance, Script, SourceView};
use crate::{Basis, Blame, Breakdown, Coverage, Values, Verdict};

/// Everything that a run found.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Report {
    /// The outcome.
    pub status: Status,
    /// The scenario with its chip and whole tiling spelled out. Running it gives this report again.
    pub scenario: String,
    /// The tiling that ran, under the scenario's key names. In JSON a source's fields are here too.
    pub tiling: Vec<(&'static str, Value)>,
    /// Variables that follow from the tiling.
    pub derived: Vec<(String, u64)>,
    /// The comparison with the reference result.
    pub values: Values,
    /// Whose inputs and which reference the verdict rests on.
    pub basis: Basis,
    /// Which output elements were written.
    pub coverage: Coverage,
    /// The bad elements by cause, the largest share first.
    pub blame: Vec<Blame>,
    /// Where a real device's output is wrong, if one was given and is.
    pub breakdown: Option<Breakdown>,
    /// The root cause first.
    pub findings: Vec<Finding>,
    /// What the run would cost on the chip. `None` if it stopped early.
    pub timing: Option<Timing>,
    /// What only a run of `kernel=source` has.
    #[doc(hidden)]
    pub source: Option<Box<SourceView>>,
}

impl Report {
    /// A report with only its findings, the root cause first. That is all for a scenario that cannot even be tiled.
    #[doc(hidden)]
    pub fn new(scenario: &Scenario, findings: Vec<Finding>) -> Self {
        Self {
            status: Status::of(&findings),
            scenario: scenario.to_string(),
            tiling: Vec::new(),
            derived: Vec::new(),
            values: Values::default(),
            basis: Basis::default(),
            coverage: Coverage::default(),
            blame: Vec::new(),
            breakdown: None,
            timing: None,
            source: None,
            findings,
        }
    }

    /// Whether the run passes, and not for want of anything to compare.
    pub fn is_verified(&self) -> bool {
        self.status == Status::Pass && self.basis.has_completed && self.basis.doubt().is_none()
    }

    /// What the verdict rests on, as the page and the command show it.
    #[doc(hidden)]
    pub fn basis_line(&self) -> BasisLine {
        let is_unused_file = |finding: &Finding| finding.code == Code::UnusedFile;
        let leaves_out_a_file = self.findings.iter().any(is_unused_file);
        let mut summary = self.basis.summary();
        if leaves_out_a_file {
            summary = Text::new("A given file is not used.", "有文件未被使用。").then(&summary);
        }
        BasisLine { is_verified: self.is_verified(), summary, doubt: self.basis.doubt(), leaves_out_a_file }
    }

    /// What the samples' `verify_result.py` would print, unless that is a pass on nothing.
    #[doc(hidden)]
    pub fn script(&self) -> Option<Script> {
        let Values { verdict, error_ratio, error_tol, mismatches, total, .. } = self.values;
        let wrong = Grouped(mismatches);
        let total = Grouped(total);
        let caveat = match mismatches {
            0 => Text::new(
                "The samples' script would pass this faulty run: it compares only values, and these happen to match.",
                "样例脚本会把这次有问题的运行判为通过：它只比对数值，而数值恰好一致。",
            ),
            _ => text!(
                "The samples' script would pass this faulty run: {wrong} wrong in {total} is within its error ratio.",
                "样例脚本会把这次有问题的运行判为通过：{total} 个元素中错 {wrong} 个，仍在它的错误率容限之内。"
            ),
        };
        // A script sees what the host has saved, which may not be what the device came to hold.
        let is_host_sound =
            self.findings.iter().all(|it| !matches!(it.code, Code::NotSynchronized | Code::ExitStatus));
        let is_hollow = verdict == Verdict::Pass && self.basis.doubt().is_some();
        (verdict != Verdict::Skipped && !is_hollow).then(|| Script {
            ratio_line: format!("error ratio: {error_ratio:.4}, tolerance: {error_tol:.4}"),
            verdict_line: if verdict == Verdict::Pass { "test pass!" } else { "[ERROR] result error" }.into(),
            caveat: (verdict == Verdict::Pass && self.status == Status::Fail && is_host_sound)
                .then_some(caveat),
        })
    }
}

/// An estimate from a cost model. Nothing in it was measured.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Timing {
    /// From the launch to the end of the last core, in microseconds: msprof's `Task Duration`.
    pub total_us: f64,
    /// Whether the model was fitted on measurements of this very chip.
    pub calibrated: bool,
    /// The bottleneck and the distance from the chip's limit, in an English sentence.
    pub bottleneck: String,
    /// The mean busy time of each pipe in microseconds, under msprof's column names.
    #[serde(serialize_with = "as_object")]
    pub pipes: Vec<(String, f64)>,
    /// The bytes moved on each path.
    #[serde(serialize_with = "as_object")]
    pub bytes: Vec<(String, u64)>,
    /// For a source, what each line costs on each pipe, the costliest first.
    #[cfg(feature = "source")]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lines: Option<Vec<crate::profile::LineTime>>,
    /// For a source that passes, once advice has been asked for.
    #[cfg(feature = "source")]
    #[serde(flatten)]
    pub advised: Option<crate::profile::Advised>,
}

impl Timing {
    #[doc(hidden)]
    pub fn of(performance: Performance) -> Self {
        Self {
            total_us: performance.total_us,
            calibrated: performance.is_calibrated,
            bottleneck: performance.bottleneck.en().into(),
            pipes: performance.pipes.into_iter().map(|pipe| (pipe.column, pipe.us)).collect(),
            bytes: performance
                .traffic
                .into_iter()
                .map(|traffic| (traffic.path.en().into(), traffic.bytes))
                .collect(),
            #[cfg(feature = "source")]
            lines: None,
            #[cfg(feature = "source")]
            advised: None,
        }
    }
}

pub(crate) fn as_object<S: Serializer>(
    pairs: &[(impl Serialize, impl Serialize)],
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_map(pairs.iter().map(|(name, value)| (name, value)))
}
