//! The story of one output element: who should have written it, who did, and from what.

use alloc::{format, vec, vec::Vec};

use ascend_device::record::{Call, Event, Span, Touch, TraceRequest};
use ascend_reference::{Data, Operation};
use ascend_report::Code;
use ascend_report::view::{Answer, Patch, Story, StoryLine};
use ascend_spec::Grouped;
use ascend_spec::text::{Text, text};

use super::elements::{describe, name_patch};
use super::replay::Replays;
use super::steps::{dtype, name, part, truncated_count};
use crate::run::Run;

const MOST_WRITERS: usize = 3;
const MOST_EVENTS: usize = 512;

pub fn line(text: Text, event: Option<&Event>, is_fault: bool) -> StoryLine {
    let line = event.and_then(|event| event.site.line).map(Into::into);
    StoryLine { text, step: event.map(|event| (event.site.instance.block, event.number)), is_fault, line }
}

pub(super) fn story(run: &Run, data: Option<&Data>, replays: &mut Replays, index: u64) -> Answer {
    let Some(element) = describe(run, data, &(index..index.saturating_add(1))).pop() else {
        return Answer::Nothing;
    };
    let layout = run.workload.layout();
    let mut lines = vec![match &element.planned {
        Some(planned) => {
            let planned = name_patch(planned, &layout);
            line(
                text!("The tiling gives it to {planned}.", "按 Tiling，它属于{planned}。"; planned),
                None,
                false,
            )
        }
        None => line(
            Text::new("The tiling gives it to no tile.", "Tiling 没有把它分给任何 Tiling 块。"),
            None,
            element.writes.is_empty(),
        ),
    }];

    let unwritten = element.planned.as_ref().filter(|_| element.writes.is_empty() && run.outcome.is_some());
    for (number, patch) in element.writes.iter().take(MOST_WRITERS).chain(unwritten).enumerate() {
        let Patch { writer, tile, .. } = *patch;
        let request = TraceRequest {
            block: writer.block,
            runs_all_blocks: false,
            from_step: 0,
            from_tile: Some(tile),
            most_events: MOST_EVENTS,
            is_brief: true,
        };
        let Some(trace) = replays.trace(run, None, request) else { return Answer::Pending };
        if number > 0
            || element.planned.as_ref().is_none_or(|planned| (planned.writer, planned.tile) != (writer, tile))
        {
            let who = name_patch(patch, &layout);
            let text = if number == 0 {
                text!("It is written by {who}.", "写入它的是{who}。"; who)
            } else {
                text!("It is written again, by {who}.", "它又被{who} 写了一次。"; who)
            };
            lines.push(line(text, None, number > 0));
        }
        Teller { run, events: &trace.events, lines: &mut lines, index }.tell(writer.sub_block);
    }

    Answer::Story(Story { lines, blame: blame(run, index) })
}

pub fn blame(run: &Run, index: u64) -> Option<(Code, Text)> {
    run.culprits.iter().find(|culprit| culprit.elements.contains(index)).map(|culprit| {
let cause = &culprit.cause;
let count = Grouped(culprit.elements.len());
        let why = match count.0 {
            1 => text!("It is the only element {cause}.", "只有这一个元素{cause}。"; cause),
            _ => text!("It is one of {count} elements {cause}.", "共有 {count} 个元素{cause}，它是其中之一。"; cause),
        };
        (culprit.code, why)
    })
}

/// The row of `span` that holds `byte`, and how far into the row it is.
pub fn locate(span: Span, byte: u64) -> Option<(u64, u64)> {
    span.rows_in(&(byte..byte + 1)).next().map(|row| (row, byte - span.row(row).start))
}

struct Teller<'a> {
    run: &'a Run,
    /// The calls of one tile.
    events: &'a [Event],
    lines: &'a mut Vec<StoryLine>,
    index: u64,
}

impl Teller<'_> {
    fn tell(&mut self, sub_block: u8) {
        let size = self.run.problem.output.size();
        let is_store = |event: &&Event| {
            event.site.instance.sub_block() == sub_block && event.writes.iter().any(|to| to.home.is_none())
        };
        let Some(store) = self.events.iter().rfind(is_store) else { return };
        let to = &store.writes[0];
        let byte = self.index * size;
        if locate(to.span, byte).is_some() {
            return self.follow(store, to, byte);
        }
        let call = store.site.call.name();
        let tensor = &to.tensor;
        let moved = part(to, self.run.problem.output);
        let first = to.span.start / size;
        let text = match truncated_count(store).filter(|count| (first..first + count).contains(&self.index)) {
            Some(count) => {
                let past = first + count;
                text!(
                    "{call} is asked to write {tensor}[{first}, {past}), rounds that down to {tensor}{moved}, and drops the rest.",
                    "{call} 本应写入 {tensor}[{first}, {past})，向下取整后只写了 {tensor}{moved}，其余被丢弃。"
                )
            }
            None => text!(
                "That tile's {call} writes {tensor}{moved} instead.",
                "该 Tiling 块的 {call} 却写到了 {tensor}{moved}。"
            ),
        };
        self.lines.push(line(text, Some(store), true));
    }

    /// Tells how `event` came to write `byte` of `to`, earlier calls first.
    fn follow(&mut self, event: &Event, to: &Touch, byte: u64) {
        let Some((row, offset)) = locate(to.span, byte) else { return };
        let at = |touch: &Touch, byte: u64| {
            format!("{}[{}]", name(touch), byte / dtype(self.run, event, touch).size())
        };
        let call = event.site.call.name();
        let target = at(to, byte);
        if event.site.call == Call::Fixpipe {
            let half = event.writes.iter().position(|write| write.home == to.home).unwrap_or(0) as u64;
            return self.tell_block(
                event,
                half * to.span.rows + row,
                offset / self.run.problem.output.size(),
                &target,
            );
        }

        let sources: Vec<(&Touch, u64)> =
            event.reads.iter().map(|from| (from, from.span.row(row).start + offset)).collect();
        let names: Vec<_> = sources.iter().map(|(from, byte)| at(from, *byte)).collect();
        for ((from, byte), source) in
            sources.into_iter().zip(&names).filter(|((from, _), _)| from.home.is_some())
        {
            let writes_it = |write: &&Touch| {
                (write.home, &write.tensor, write.buffer) == (from.home, &from.tensor, from.buffer)
                    && locate(write.span, byte).is_some()
            };
            let mut earlier = self.events.iter().rev().filter(|earlier| earlier.number < event.number);
            match earlier.find_map(|earlier| Some((earlier, earlier.writes.iter().find(writes_it)?))) {
                Some((earlier, write)) => self.follow(earlier, write, byte),
                None => self.lines.push(line(
                    text!(
                        "Nothing in this tile writes {source}.",
                        "本 Tiling 块中没有任何指令写入 {source}。"
                    ),
                    None,
                    true,
                )),
            }
        }
        let text = match &names[..] {
            [a, b] => text!("{call} puts {a} + {b} into {target}.", "{call} 把 {a} + {b} 写入 {target}。"),
            [source] => text!("{call} moves {source} to {target}.", "{call} 把 {source} 搬到 {target}。"),
            _ => text!("{call} writes {target}.", "{call} 写入 {target}。"),
        };
        self.lines.push(line(text, Some(event), false));
    }

    /// Tells which sum lay at `row` and `column` of the block that `fixpipe` delivered to `target`.
    fn tell_block(&mut self, fixpipe: &Event, row: u64, column: u64, target: &str) {
        let iterate = self.events.iter().rfind(|event| {
            event.number < fixpipe.number && event.site.call == Call::Iterate && event.reads.len() == 2
        });
        let (Some(iterate), Operation::Matmul(shape)) = (iterate, &self.run.problem.operation) else {
            return;
        };
        let strip = |operand: usize, is_by_rows: bool| {
            let span = iterate.reads[operand].span;
            let size = self.run.problem.input.size();
            if is_by_rows {
                (span.start / span.pitch, span.rows)
            } else {
                (span.start % span.pitch / size, span.len / size)
            }
        };
        let (top, height) = strip(0, !shape.trans_a);
        let (left, width) = strip(1, shape.trans_b);
        let bottom = top + height;
        let right = left + width;
        let m = top + row;
        let n = left + column;
        let is_own = row < height && column < width && m * shape.n + n == self.index;
        let computes = text!(
            "Iterate multiplies rows [{top}, {bottom}) of A by columns [{left}, {right}) of B, into L0C.",
            "Iterate 把 A 的第 [{top}, {bottom}) 行与 B 的第 [{left}, {right}) 列相乘，结果在 L0C。"
        );
        let misplaced = Text::new(
            "That is not the block that the kernel's loop expects here.",
            "这并不是核函数的循环此时期待的基本块。",
        );
        self.lines.push(line(
            if is_own { computes } else { computes.then(&misplaced) },
            Some(iterate),
            !is_own,
        ));
        let delivers = if row < height && column < width {
            text!(
                "Fixpipe moves the sum for c[{m}, {n}] to {target}.",
                "Fixpipe 把 c[{m}, {n}] 的累加结果搬到 {target}。"
            )
        } else {
            text!("Fixpipe leaves only padding in {target}.", "Fixpipe 在 {target} 处只留下了填充数据。")
        };
        self.lines.push(line(delivers, Some(fixpipe), false));
    }
}
