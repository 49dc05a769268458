//! Single elements: their values, and who wrote them.

use alloc::{format, string::String, string::ToString, vec, vec::Vec};
use core::ops::Range;

use ascend_device::DType;
use ascend_reference::{Data, Operation};
use ascend_report::view::{Element, FaultRun, Layout, Patch};
use ascend_spec::Kernel;
use ascend_spec::order::sort_by_number;
use ascend_spec::text::{Text, text};

use super::raster::patches;
use crate::outcome::Outcome;
use crate::run::Run;

const MAX_ELEMENTS: u64 = 1000;
const MAX_NUMBERS: u64 = 16_384;
const MAX_WRITES: usize = 8;
const MAX_FAULT_RUNS: usize = 200;
/// How many terms of a matmul's sum are listed.
const LISTED_TERMS: u64 = 2;

/// The shortest decimal that is nearer to `value` than to any other number of its type.
pub fn show(dtype: DType, value: f64) -> String {
    let reads_back = |shorter: &f32| match dtype {
        DType::Half => half::f16::from_f32(*shorter).to_f32() == value as f32,
        DType::BFloat16 => half::bf16::from_f32(*shorter).to_f32() == value as f32,
        _ => false,
    };
    if dtype.is_integer() {
        return value.to_string();
    }
    let rounded = (0..if dtype.size() == 2 { 5 } else { 0 })
        .filter_map(|digits| format!("{value:.digits$e}").parse().ok());
    match rounded.into_iter().find(reads_back).unwrap_or(value as f32) {
        short if short == 0.0 || (1e-4..1e9).contains(&short.abs()) || !short.is_finite() => {
            short.to_string()
        }
        short => format!("{short:e}"),
    }
}

pub fn read(dtype: DType, bytes: &[u8], index: u64) -> Option<String> {
    dtype.get(bytes, index).map(|value| show(dtype, value))
}

pub(super) fn numbers(
    run: &Run,
    data: Option<&Data>,
    tensor: &str,
    rows: &Range<u64>,
    columns: &Range<u64>,
) -> Vec<String> {
    let count = rows.end.saturating_sub(rows.start).saturating_mul(columns.end.saturating_sub(columns.start));
    let specs = run.problem.tensors();
    let layout = run.workload.layout();
    let Some(number) =
        specs.iter().position(|spec| spec.name == tensor).filter(|_| (1..=MAX_NUMBERS).contains(&count))
    else {
        return Vec::new();
    };
    let output = run.outcome.as_ref().and_then(|outcome| outcome.output.as_ref());
    let bytes = data.and_then(|data| data.inputs.get(number).or(output));
    let index = |row: u64, column: u64| match (&run.problem.operation, tensor) {
        (Operation::Matmul(shape), "a") => {
            (row < shape.m && column < shape.k).then(|| shape.a_index(row, column))
        }
        (Operation::Matmul(shape), "b") => {
            (row < shape.k && column < shape.n).then(|| shape.b_index(row, column))
        }
        (Operation::Matmul(_), "bias") => (row == 0).then_some(column),
        _ => layout.index(row, column),
    };
    let places = rows.clone().flat_map(|row| columns.clone().map(move |column| (row, column)));
    places
        .map(|(row, column)| read(specs[number].dtype, bytes?, index(row, column)?))
        .map(Option::unwrap_or_default)
        .collect()
}

pub fn describe(run: &Run, data: Option<&Data>, indices: &Range<u64>) -> Vec<Element> {
    let output = run.problem.output();
    let layout = run.workload.layout();
    let indices =
        indices.start..indices.end.min(output.elements()).min(indices.start.saturating_add(MAX_ELEMENTS));
    let mut writes = vec![Vec::new(); indices.clone().count()];
    for write_run in run.outcome.iter().flat_map(|outcome| &outcome.writes.runs) {
        // Writes that all land on one place are not worth listing one by one.
        for n in write_run.near(&indices).take(if write_run.stride == 0 { MAX_WRITES } else { usize::MAX }) {
            let span = write_run.nth(n);
            for index in span
                .rows_in(&indices)
                .map(|row| span.row(row))
                .flat_map(|row| row.start.max(indices.start)..row.end.min(indices.end))
            {
                let listed = &mut writes[(index - indices.start) as usize];
                let place = layout.locate(index);
                let covers = |patch: &Patch| {
                    place.is_some_and(|(row, column)| {
                        patch.rows.contains(&row) && patch.columns.contains(&column)
                    })
                };
                if listed.len() < MAX_WRITES {
                    listed.extend(patches(&layout, write_run, n).find(covers));
                }
            }
        }
    }

    let describe_one = |(index, writes): (u64, Vec<Patch>)| {
        let outcome = run.outcome.as_ref();
        let actual = outcome.and_then(|outcome| output.dtype.get(outcome.output.as_ref()?, index));
        let expected = data.and_then(|data| output.dtype.get(data.reference(), index));
        let mut element = Element {
            index,
            coordinates: output.coordinates(index),
            inputs: data.map(|data| inputs(data, index)).unwrap_or_default(),
            actual: actual.map(|value| show(output.dtype, value)),
            expected: expected.map(|value| show(output.dtype, value)),
            difference: actual.zip(expected).map(|(actual, expected)| show(DType::Float, actual - expected)),
            wrong: outcome.is_some_and(|outcome| writes.is_empty() || outcome.wrong.contains(index)),
            writes,
            planned: layout.locate(index).and_then(|(row, column)| run.workload.planned(row, column)),
            summary: Text::default(),
            line: None,
        };
        element.summary = summary(run, &element, &output.name, &layout);
        element
    };
    indices.zip(writes).map(describe_one).collect()
}

fn inputs(data: &Data, index: u64) -> Vec<(String, String)> {
    let specs = data.problem.inputs();
    let input = |number: usize, at: u64, label: String| {
        Some((label, read(specs.get(number)?.dtype, &data.inputs[number], at)?))
    };
    match &data.problem.operation {
        Operation::Add { .. } | Operation::Own { .. } => {
            let total = data.problem.output().elements();
            (0..specs.len())
                .filter(|n| specs[*n].elements() == total)
                .filter_map(|n| input(n, index, format!("{}[{index}]", specs[n].name)))
                .collect()
        }
        Operation::Matmul(shape) => {
            let row = index / shape.n;
            let column = index % shape.n;
            let terms = (0..shape.k.min(LISTED_TERMS)).flat_map(|k| {
                [
                    input(0, shape.a_index(row, k), format!("a[{row}, {k}]")),
                    input(1, shape.b_index(k, column), format!("b[{k}, {column}]")),
                ]
            });
            terms.chain([input(2, column, format!("bias[{column}]"))]).flatten().collect()
        }
    }
}

/// `core 0, tile 2, [256, 384)` or `core 3 V1, base block 2`.
pub(crate) fn name_patch(patch: &Patch, layout: &Layout) -> Text {
    let block = patch.writer.block;
    let sub_block = patch.writer.sub_block;
    let tile = patch.tile;
    match layout {
        Layout::Strips(_) => {
            let origin = layout.row(patch.rows.start).start;
            let start = origin + patch.columns.start;
            let end = origin + patch.columns.end;
            text!(
                "core {block}, tile {tile}, [{start}, {end})",
                "核 {block} 的 Tiling 块 {tile} [{start}, {end})"
            )
        }
        Layout::Matmul(grid) if grid.split_m => {
            text!("core {block} V{sub_block}, base block {tile}", "核 {block} V{sub_block} 的基本块 {tile}")
        }
        Layout::Matmul(_) => text!("core {block}, base block {tile}", "核 {block} 的基本块 {tile}"),
    }
}

/// The element of `run`'s output in a sentence or two. `tensor` and `layout` are that output's.
pub fn summary(run: &Run, element: &Element, tensor: &str, layout: &Layout) -> Text {
    let name = match (layout, &element.coordinates[..]) {
        (Layout::Matmul(_), [row, column]) => format!("{tensor}[{row}, {column}]"),
        _ => format!("{tensor}[{}]", element.index),
    };
    let is_unlisted =
        |outcome: &Outcome| outcome.writes.has_unlisted && outcome.writes.written.contains(element.index);
    let is_unwritten = element.writes.is_empty() && !run.outcome.as_ref().is_some_and(is_unlisted);
    let value = match (&element.actual, &element.expected) {
        _ if run.outcome.is_none() => text!("{name}: not run.", "{name}：未运行。"),
        (_, Some(expected)) if is_unwritten => {
            text!("{name}: expected {expected}, never written.", "{name}：应为 {expected}，但从未写入。")
        }
        _ if is_unwritten => text!("{name}: never written.", "{name}：从未写入。"),
        (Some(actual), Some(expected)) if element.wrong => {
            text!("{name}: expected {expected}, got {actual}.", "{name}：应为 {expected}，实为 {actual}。")
        }
        (Some(actual), Some(_)) => {
            text!("{name} = {actual}, as expected.", "{name} = {actual}，与真值一致。")
        }
        (Some(actual), None) => text!("{name} = {actual}, not verified.", "{name} = {actual}，未经验证。"),
        _ => text!("{name}: not verified.", "{name}：数值未验证。"),
    };
    let writers = element.writes.iter().take(3).map(|patch| name_patch(patch, layout));
    let origin = match (
        writers.reduce(|all, next| text!("{all}, and by {next}", "{all}、{next}"; all, next)),
        &element.planned,
    ) {
        (Some(writers), _) => text!("Written by {writers}.", "由{writers} 写入。"; writers),
        (None, Some(planned)) => {
            let planned = name_patch(planned, layout);
            text!("Planned for {planned}.", "按计划属于{planned}。"; planned)
        }
        // A source has no plan to leave it out of.
        (None, None) if run.scenario.kernel() == Kernel::Source => Text::default(),
        (None, None) => Text::new("The tiling gives it to no tile.", "Tiling 没有把它分给任何 Tiling 块。"),
    };
    value.then(&origin)
}

pub(super) fn faults(run: &Run) -> Vec<FaultRun> {
    let Some(Outcome { writes, wrong, .. }) = &run.outcome else { return Vec::new() };
    let all = 0..run.problem.output().elements();
    let mut faults = Vec::new();
    let mut list = |runs: &mut dyn Iterator<Item = Range<u64>>, fault: Text| {
        faults.extend(runs.take(MAX_FAULT_RUNS).map(|elements| FaultRun { elements, fault: fault.clone() }));
    };
    list(&mut writes.written.gaps_in(all.clone()), Text::new("never written", "从未写入"));
    list(&mut writes.rewritten.runs_in(all.clone()), Text::new("written twice", "重复写入"));
    list(&mut wrong.runs_in(all), Text::new("wrong value", "数值错误"));
    sort_by_number(&mut faults, |fault| fault.elements.start.into());
    faults.truncate(MAX_FAULT_RUNS);
    faults
}
