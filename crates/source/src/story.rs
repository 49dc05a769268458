//! The story of one element of a source kernel's output: the copy that wrote it, and the values or calls that led there.

use alloc::{format, string::String, vec, vec::Vec};

use ascend_device::record::{Event, Touch, TraceRequest};
use ascend_engine::inspect::replay::{Replays, SLICE};
use ascend_engine::inspect::steps::{dtype, name, part, truncated_count};
use ascend_engine::inspect::story::{blame, line, locate};
use ascend_engine::run::Run;
use ascend_report::view::{Answer, Story, StoryLine};
use ascend_spec::text::{Text, text};

use crate::outputs::OutputRun;
use crate::ran::{write_before, write_of};
use crate::run::SourceRun;

const MOST_WRITERS: usize = 3;
const MOST_EVENTS: usize = 512;
const MOST_CALLS: usize = 24;

pub(crate) fn story(source: &SourceRun, output: &OutputRun, replays: &mut Replays, index: u64) -> Answer {
    let run = &output.run;
    let tensor = output.run.problem.output();
    let Some(outcome) = run.outcome.as_ref().filter(|_| index < tensor.elements()) else {
        return Answer::Nothing;
    };
    let Some(telling) = source.why(output).tell(index, SLICE) else { return Answer::Pending };
    let mut faulty_steps = Vec::new();
    let runs = &outcome.writes.runs;
    let byte = index * tensor.dtype.size();
    let mut lines = Vec::new();
    let mut writes: Vec<_> =
        runs.iter().filter_map(|run| Some((run, write_of(run, index)?))).take(MOST_WRITERS).collect();
    let is_written = !writes.is_empty();
    if !is_written && outcome.writes.has_unlisted {
        let fact =
            Text::new("The run has no record of which core writes it.", "本次运行没有记录它由哪个核写入。");
        lines.push(line(fact, None, false));
    } else if !is_written {
        lines.push(line(Text::new("No core writes it.", "没有任何核写入它。"), None, !output.is_in_place));
        writes.extend(write_before(runs, index).filter(|_| !output.is_in_place));
    }
    for (number, (write, n)) in writes.into_iter().enumerate() {
        let block = write.instance.block;
        let tile = write.tile(n);
        let span = write.nth(n);
        let request = TraceRequest {
            block,
            runs_all_blocks: true,
            from_step: 0,
            from_tile: Some(tile),
            most_events: MOST_EVENTS,
            is_brief: true,
        };
        let Some(trace) = replays.trace(run, None, request) else { return Answer::Pending };
        let stored = if is_written { byte } else { span.start * tensor.dtype.size() };
        let is_store = |event: &Event| {
            let holds_it = |to: &Touch| {
                to.home.is_none() && *to.tensor == *tensor.name && locate(to.span, stored).is_some()
            };
            (event.site.instance, event.site.line) == (write.instance, write.line)
                && event.writes.iter().any(holds_it)
        };
        let store = trace.events.iter().position(is_store);
        let event = store.map(|store| &trace.events[store]);
        let name = &tensor.name;
        let start = span.start;
        let end = span.end();
        let asked = event.and_then(truncated_count).map(|count| start + count).filter(|past| index < *past);
        let text = match (is_written, number, asked) {
            (true, 0, _) => text!(
                "It is written by core {block}, in tile {tile}.",
                "写入它的是核 {block} 的 Tiling 块 {tile}。"
            ),
            (true, ..) => text!(
                "It is written again, by core {block} in tile {tile}.",
                "它又被核 {block} 的 Tiling 块 {tile} 写了一次。"
            ),
            (false, _, Some(past)) => text!(
                "Core {block} asks DataCopy for {name}[{start}, {past}), which rounds that down to {name}[{start}, {end}) and drops the rest.",
                "核 {block} 要求 DataCopy 写入 {name}[{start}, {past})，向下取整后只写了 {name}[{start}, {end})，其余被丢弃。"
            ),
            (false, _, None) => text!(
                "The nearest write before it is {name}[{start}, {end}), by core {block} in tile {tile}.",
                "它之前最近的一次写入是 {name}[{start}, {end})，来自核 {block} 的 Tiling 块 {tile}。"
            ),
        };
        let is_fault = number > 0 || (!is_written && asked.is_some());
        lines.push(StoryLine { line: write.line.map(Into::into), ..line(text, event, is_fault) });
        let faulty = trace.events.iter().filter(|event| !event.faults.is_empty());
        faulty_steps.extend(faulty.map(|event| Some((block, event.number))));
        if let Some(store) = store.filter(|_| is_written && telling.is_none()) {
            lines.extend(causes(run, &trace.events[..=store]));
        }
    }
    if let Some(telling) = telling {
        let marked = |line: StoryLine| StoryLine {
            is_fault: line.is_fault || faulty_steps.contains(&line.step),
            ..line
        };
        lines.extend(telling.lines.into_iter().map(marked));
        lines.extend(telling.cause.map(|cause| line(cause, None, false)));
    }
    Answer::Story(Story { lines, blame: blame(run, index) })
}

/// For an element whose values cannot be followed: the last of `events` and the calls whose results flow into it.
fn causes(run: &Run, events: &[Event]) -> Vec<StoryLine> {
    let is_same = |a: &Touch, b: &Touch| (a.home, &a.tensor, a.buffer) == (b.home, &b.tensor, b.buffer);
    let mut wanted: Vec<&Touch> = Vec::new();
    let mut lines = vec![];
    for event in events.iter().rev() {
        let feeds = |to: &Touch| {
            wanted.iter().any(|from| is_same(from, to) && from.span.first_overlap(&to.span).is_some())
        };
        if lines.len() < MOST_CALLS && (lines.is_empty() || event.writes.iter().any(feeds)) {
            let covers = |to: &Touch, from: &Touch| {
                is_same(from, to) && to.span.start <= from.span.start && from.span.end() <= to.span.end()
            };
            wanted.retain(|from| !event.writes.iter().any(|to| covers(to, from)));
            wanted.extend(event.reads.iter().filter(|from| from.home.is_some()));
            let list = |touches: &[Touch]| {
                let each = touches
                    .iter()
                    .map(|touch| format!("{}{}", name(touch), part(touch, dtype(run, event, touch))));
                each.collect::<Vec<String>>().join(", ")
            };
            let call = event.site.call.name();
            let to = list(&event.writes);
            let from = list(&event.reads);
            let text = match event.reads.len() {
                0 => text!("{call} writes {to}.", "{call} 写入 {to}。"),
                _ => text!("{call} writes {to} from {from}.", "{call} 由 {from} 得到 {to}。"),
            };
            lines.push(line(text, Some(event), !event.faults.is_empty()));
        }
    }
    lines.reverse();
    lines
}
