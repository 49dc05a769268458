//! One report for all the outputs of a source run.

use alloc::{boxed::Box, format, string::String, string::ToString, vec::Vec};

use ascend_engine::data::{empty_tensors, skipped_values};
use ascend_engine::performance;
use ascend_engine::run::Run;
use ascend_lang::{Destination, Direction};
use ascend_reference::Tolerances;
use ascend_report::basis::{Basis, Reference};
use ascend_report::messages::{self, not_finite};
use ascend_report::view::{MissingFile, OutputSummary, SourceView, WrittenFile};
use ascend_report::{Code, Finding, Report, Severity, Status, Values, Verdict};
use ascend_spec::{Key, Scenario};

use crate::outputs::OutputRun;
use crate::ran::{write_before, write_of};
use crate::run::{SavedFile, SourceRun};
use crate::{findings, form, interface, settings};

/// The findings that are about one output, and not the whole run.
const OF_AN_OUTPUT: [Code; 5] = [
    Code::UnwrittenOutput,
    Code::RewrittenOutput,
    Code::RandomInputs,
    Code::WrongValues,
    Code::DeviceMismatch,
];

fn report_of(output: &OutputRun) -> Report {
    let mut report = output.run.report();
    if output.against.is_none() {
        let Values { total, rtol, atol, error_tol, hash, .. } = report.values;
        report.values = skipped_values(Tolerances { rtol, atol, error_tol }, total);
        report.values.hash = hash;
    }
    report.findings.retain(|finding| OF_AN_OUTPUT.contains(&finding.code));
    report
}

impl SourceRun {
    /// The output that the key `map` names; else the first with a bad element; else the first.
    pub(crate) fn shown(&self) -> Option<usize> {
        let named =
            |output: &OutputRun| Some(&*output.run.problem.output().name) == self.setup.scenario.named("map");
        let faulty = || self.outputs.iter().position(|output| !output.run.culprits.is_empty());
        self.outputs.iter().position(named).or_else(faulty).or((!self.outputs.is_empty()).then_some(0))
    }

    pub fn shown_run(&self) -> Option<&Run> {
        Some(&self.outputs[self.shown()?].run)
    }

    pub fn report(&self) -> Report {
        let reports: Vec<Report> = self.outputs.iter().map(report_of).collect();
        let mut report = match self.shown() {
            Some(shown) => reports[shown].clone(),
            None => Report::new(&self.setup.scenario, Vec::new()),
        };
        let verified = || {
            reports.iter().map(|report| &report.values).filter(|values| values.verdict != Verdict::Skipped)
        };
        let values = &mut report.values;
        values.total = reports.iter().map(|report| report.values.total).sum();
        if verified().next().is_some() {
            values.verdict =
                if verified().all(|it| it.verdict == Verdict::Pass) { Verdict::Pass } else { Verdict::Fail };
            values.total = verified().map(|it| it.total).sum();
            values.mismatches = verified().map(|it| it.mismatches).sum();
            values.error_ratio = values.mismatches as f64 / values.total.max(1) as f64;
            values.max_abs_error = verified().map(|it| it.max_abs_error).fold(0.0, f64::max);
        }
        if values.hash.is_some() && self.outputs.len() > 1 {
            let bytes = self
                .outputs
                .iter()
                .filter_map(|output| Some(&output.run.outcome.as_ref()?.output.as_ref()?[..]));
            values.hash = Some(format!("{:016x}", ascend_reference::hash_all(bytes)));
        }
        let coverages = || reports.iter().map(|report| report.coverage);
        report.coverage.unwritten = coverages().map(|it| it.unwritten).sum();
        report.coverage.multiply_written = coverages().map(|it| it.multiply_written).sum();
        report.coverage.out_of_range = coverages().map(|it| it.out_of_range).fold(0, u64::saturating_add);
        report.basis = self.basis();
        report.findings = self.findings(&reports, &report.basis);
        report.status = Status::of(&report.findings);
        report.scenario = self.spelled_out().to_string();
        let view = self.view(&reports);
        if let (Some(timing), Some(run)) = (&mut report.timing, self.shown_run()) {
            timing.lines = Some(performance::lines(run, &view.files));
        }
        report.source = Some(Box::new(view));
        report
    }

    fn findings(&self, reports: &[Report], basis: &Basis) -> Vec<Finding> {
        let setup = &self.setup;
        let mut all = self.setup.findings.clone();
        for (number, (output, report)) in self.outputs.iter().zip(reports).enumerate() {
            let runs = output.run.outcome.as_ref().map_or(&[][..], |outcome| &outcome.writes.runs);
            for mut finding in report.findings.iter().cloned() {
                let write = finding.element.and_then(|index| {
                    let writer = runs.iter().rfind(|run| write_of(run, index).is_some());
                    writer.or(write_before(runs, index).map(|(run, _)| run)).or(runs.first())
                });
                finding
                    .locations
                    .extend(write.and_then(|run| findings::locate(run.line?, "", &setup.sources)));
                self.why(output).name_cause(&mut finding, &report.values);
                finding.element.take_if(|_| Some(number) != self.shown());
                all.push(finding);
            }
        }
        let unverified =
            basis.outputs.iter().filter(|it| setup.has_values && it.reference == Reference::None);
        let names: Vec<&str> = unverified.map(|output| &*output.name).collect();
        let known: Vec<&str> = self.inputs.iter().map(|input| &*input.spec.name).collect();
        all.extend((!names.is_empty()).then(|| findings::not_verified(&names, &known)));
        all.extend(self.exit_status.filter(|status| *status != 0).map(|status| {
            let mut finding = findings::exit_status(status);
            finding.hint = finding.hint.then(&setup.lacks_arguments());
            finding
        }));
        all.extend(self.printed_failure().map(findings::printed_failure));
        all.extend(basis.outputs.iter().filter_map(not_finite));
        let tensors: Vec<_> = setup.interface.tensors.iter().map(interface::spec).collect();
        all.extend(empty_tensors(&tensors));
        let unused = setup.interface.unused_defines.iter();
        all.extend(unused.map(|define| findings::unused_define(define, &setup.interface)));
        all.extend(setup.interface.uses_our_tiler.then(findings::stand_in_tiler));
        all.extend(setup.files.findings().filter(|_| self.launcher.is_some()));
        let mut all = messages::fold(all);
        let is_verified = !reports.is_empty() && reports.iter().all(|it| it.values.verdict == Verdict::Pass);
        if !crate::causes::blame_wraps(&mut all, &self.wraps, setup) && !is_verified {
            all.extend(crate::causes::wrapped_offset(&self.wraps, setup));
            all = messages::fold(all);
        }
        if let Some(root) = all
            .first_mut()
            .filter(|root| root.severity == Severity::Error && root.code.status() == Status::Fail)
        {
            let more = setup.zeros(root.code).then(&setup.assumptions()).then(&setup.output_sizes(root.code));
            findings::add_to_hint(root, &more);
        }
        if let Some(root) =
            all.first_mut().filter(|it| matches!(it.code, Code::CompileError | Code::NotModelled))
        {
            findings::add_to_hint(root, &setup.other_chips());
        }
        if let Some(gap) = all.iter_mut().find(|finding| finding.code == Code::NotModelled) {
            findings::add_to_hint(gap, &findings::missing_headers_hint(&setup.interface));
            findings::add_other_gaps(gap, &setup.interface.gaps, &setup.sources);
        }
        if let Some(missing) = all.iter_mut().find(|finding| finding.code == Code::MissingFile) {
            let last = self.missing_files.last();
            let hint = last.and_then(|(path, to)| findings::missing_file_hint(path, *to, &setup.interface));
            missing.hint = hint.as_ref().unwrap_or(&missing.hint).then(&setup.needs_another_chip());
        }
        all
    }

    /// With all that the source and its tiling function chose written out, so that no later default can change it.
    pub fn spelled_out(&self) -> Scenario {
        let setup = &self.setup;
        let interface = &self.setup.interface;
        if !setup.is_compiled() {
            return setup.scenario.clone();
        }
        let blocks = (!setup.is_main()).then_some((Key::NumBlocks, interface.num_blocks.into()));
        let mut full = setup.scenario.spelled_out(blocks.as_slice());
        full.spell_named("entry".into(), &interface.entry);
        for tensor in interface.tensors.iter().filter(|_| !setup.is_main()) {
            full.spell_named(
                format!("tensor.{}", tensor.name),
                &settings::spell(tensor.dtype, &tensor.shape),
            );
        }
        for (prefix, fields) in [("arg.", &interface.arguments), ("tiling.", &interface.tiling)] {
            fields.iter().for_each(|field| full.spell_named(format!("{prefix}{}", field.name), &field.value));
        }
        full
    }

    fn view(&self, reports: &[Report]) -> SourceView {
        let setup = &self.setup;
        let outputs = self.outputs.iter().zip(reports).map(|(output, report)| OutputSummary {
            name: output.run.problem.output().name.into(),
            against: output.against.clone(),
            is_vacuous: output
                .run
                .compared_output()
                .is_some_and(|it| it.elements == 0 || it.is_below_atol || it.is_largely_not_finite()),
            values: report.values.clone(),
            coverage: report.coverage,
        });
        let missing = setup.folder.iter().flat_map(|folder| folder.reads.borrow().missing.clone());
        let missing = missing.filter_map(|(path, bytes)| {
            let (_, destination) = self.missing_files.iter().find(|(known, _)| *known == path)?;
            let read_as = match destination {
                Destination::Tensor(dtype) => Some(dtype.name().into()),
                _ => None,
            };
            let generate = form::stand_in(&setup.scenario, &path);
            Some(MissingFile {
                path,
                bytes,
                generate,
                read_as,
                can_generate: *destination != Destination::NoTensor,
            })
        });
        let is_output = |name: &&String| {
            setup.interface.tensors.iter().any(|it| it.name == **name && it.direction != Direction::Input)
        };
        let written = self.written_files.iter().map(|SavedFile { path, bytes, tensor }| WrittenFile {
            path: path.clone(),
            bytes: bytes.len() as u64,
            tensor: tensor.as_ref().filter(is_output).cloned(),
        });
        SourceView {
            files: setup.sources.iter().map(|file| file.name.clone()).collect(),
            form: form::describe(setup),
            shown: self.shown_run().map(|run| run.problem.output().name.into()).unwrap_or_default(),
            outputs: outputs.filter(|output| !output.name.is_empty()).collect(),
            host_printed: setup.interface.printed.clone(),
            printed: self.printed.clone(),
            exit_status: self.exit_status,
            has_workspace: self.has_workspace,
            written_files: written.collect(),
            missing_files: missing.collect(),
            missing_folders: setup.interface.missing_folders.clone(),
        }
    }
}
