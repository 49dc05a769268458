//! The report of a finished run.

use alloc::vec::Vec;

use ascend_report::basis::{self, Reference};
use ascend_report::{Basis, Code, Finding, Report, Status, Timing, Verdict, messages};
use ascend_spec::work::Role;
use ascend_spec::{Key, Text};

use crate::blame::Culprit;
use crate::files::TAKES_FILES;
use crate::performance;
use crate::run::Run;

impl Run {
    /// The report, without fixes.
    pub fn report(&self) -> Report {
        let basis = self.basis();
        let blame: Vec<_> = self.culprits.iter().map(Culprit::blame).collect();
        let mut findings = self.findings.clone();
        findings.extend(basis.outputs.iter().filter_map(messages::not_finite));
        let mut findings = messages::fold(findings);
        let remark = self.remark_on_actual(&findings);
        for finding in &mut findings {
            if let (Code::FromFiles, Some(remark)) = (finding.code, &remark) {
                finding.message = finding.message.then(remark);
            }
            messages::count_causes(finding, &blame);
            self.workload.explain(finding);
        }

        let mut report = Report::new(&self.planned(), findings);
        report.tiling = self.workload.tiling().into_iter().map(|(key, value)| (key.name(), value)).collect();
        report.derived = self.workload.derived().into_iter().map(|it| (it.name, it.value)).collect();
        report.values = self.values.clone();
        report.basis = basis;
        report.blame = blame;
        report.breakdown = self.breakdown.clone();
        report.timing = performance::summary(self).map(Timing::of);
        if let Some(outcome) = &self.outcome {
            report.coverage.unwritten = self.values.total - outcome.writes.written.len();
            report.coverage.multiply_written = outcome.writes.rewritten.len();
            report.coverage.out_of_range = outcome.writes.out_of_range();
        }
        report
    }

    /// The output and its reference, once the kernel has run to its end.
    pub fn compared_output(&self) -> Option<basis::OutputBasis> {
        self.outcome.as_ref()?;
        let name = self.problem.output().name;
        let golden = self.files.file_name(Role::Golden, &name);
        let computed = if self.has_values { Reference::BuiltIn } else { Reference::None };
        Some(basis::OutputBasis {
            reference: if golden.is_some() { Reference::GoldenFile } else { computed },
            against: golden,
            device_file: self.files.file_name(Role::Actual, &name),
            elements: self.values.total,
            not_finite: self.not_finite,
            is_below_atol: self.is_below_atol,
            name: name.into(),
        })
    }

    fn basis(&self) -> Basis {
        Basis {
            seed: self.scenario.integer(Key::Seed),
            inputs: if self.has_values { self.origins.clone() } else { Vec::new() },
            outputs: self.compared_output().into_iter().collect(),
            has_completed: self.outcome.is_some(),
            has_values: self.has_values,
            tolerates_all: self.values.error_tol >= 1.0,
            own_check: None,
            sampled_blocks: Vec::new(),
        }
    }

    /// What the findings would otherwise leave a reader to assume about a real device's output.
    fn remark_on_actual(&self, findings: &[Finding]) -> Option<Text> {
        self.files.get(Role::Actual, &self.problem.output().name).filter(|_| TAKES_FILES)?;
        if self.outcome.is_none() {
            return Some(Text::new(
                "The run stopped, so the device's output was not compared.",
                "运行已中止，因此没有比对上板输出。",
            ));
        }
        let is_right = self.values.verdict == Verdict::Pass && self.values.mismatches == 0;
        (is_right && Status::of(findings) != Status::Pass).then_some(Text::new(
            "The device's output is right although the simulation fails, so this may not be the tiling that ran.",
            "仿真未通过，而上板输出是正确的，当前 Tiling 可能不是上板时使用的那一份。",
        ))
    }
}
