//! What the full module adds about a source run. The editor's script reads it as JSON, so the page needs no code for it.

use ascend_scenario::profile::{Effort, LineTime};
use ascend_scenario::view::{Answer, Form, FormField, FormTensor, Overview, Pointed, SourceView};
use ascend_scenario::{Finding, Progress, Session, Status};
use serde::Serialize;

use crate::json::json;
use crate::protocol::SourceRun;

#[derive(Serialize)]
struct ForEditor<'a> {
    view: &'a SourceView,
    findings: &'a [Finding],
    /// `None` if nothing ran.
    blocks: Option<u32>,
    /// `None` if the run stopped early.
    timing: Option<ByLine<'a>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct ByLine<'a> {
    total_us: f64,
    lines: &'a [LineTime],
    may_advise: bool,
}

/// A few milliseconds of work, which is the longest that an edit waits for a search for advice to be dropped.
const ADVICE_SLICE: u64 = 1_000_000;

pub fn describe(session: &mut Session, overview: &Overview) -> Option<SourceRun> {
    if !crate::protocol::is_source(&overview.scenario) {
        return None;
    }
    let view = session.source().unwrap_or_default();
    let blocks = overview.plan.as_ref().map(|plan| plan.launch.num_blocks);
    let timing = session.report().and_then(|report| report.timing.as_ref()).map(|timing| ByLine {
        total_us: timing.total_us,
        lines: timing.lines.as_deref().unwrap_or_default(),
        may_advise: overview.status == Status::Pass,
    });
    let names = |wanted: fn(&FormTensor) -> bool| {
        view.form.tensors.iter().filter(|it| wanted(it)).map(|it| it.tensor.name.clone()).collect()
    };
    Some(SourceRun {
        inputs: names(|tensor| tensor.is_input),
        outputs: names(|tensor| tensor.is_output),
        has_workspace: view.has_workspace,
        sweeps: sweeps(&view.form),
        json: json(&ForEditor { view: &view, findings: &overview.findings, blocks, timing }),
    })
}

/// The keys that hold a whole number or a shape, each with that number or the shape's elements.
/// `shape` stands for all tensors alike.
fn sweeps(form: &Form) -> Vec<(String, u64)> {
    let size = |field: &FormField| {
        let mut extents = field.value.rsplit(':').next()?.split('x');
        extents.try_fold(1, |all: u64, extent| all.checked_mul(extent.parse().ok()?))
    };
    let tensors = form.tensors.iter().map(|it| &it.tensor).filter(|_| form.entry.value != "main");
    let all_alike = tensors.clone().next().and_then(size).map(|size| ("shape".into(), size));
    let fields = tensors.chain(&form.arguments).chain(&form.tiling);
    all_alike.into_iter().chain(fields.filter_map(|it| Some((it.key.clone(), size(it)?)))).collect()
}

pub fn advice(session: &mut Session, is_full: bool) -> Answer {
    if session.advise(if is_full { Effort::Full } else { Effort::Quick }, ADVICE_SLICE) != Progress::Finished
    {
        return Answer::Pending;
    }
    let advised = session.report().and_then(|report| report.timing.as_ref()?.advised.as_ref());
    advised.map_or(Answer::Nothing, |advised| Answer::Text(json(advised)))
}

pub fn fractals(session: &mut Session, block: u32, call: u64, pointed: Option<Pointed>) -> Answer {
    session.fractals(block, call, pointed).map_or(Answer::Pending, |fractals| Answer::Text(json(&fractals)))
}

pub fn statements(session: &mut Session, block: u32, from: u64) -> Answer {
    session.statements(block, from).map_or(Answer::Pending, |statements| Answer::Text(json(&statements)))
}
