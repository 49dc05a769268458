//! Spells a tried change out as new text for its lines. A line that is not plainly one such call gets none.

use alloc::{format, string::String, vec::Vec};

use ascend_device::HardEvent;
use ascend_device::record::Line;
use ascend_report::profile::Edit;

use super::changes::{Changes, Survey};
use super::subject::Subject;

/// Empty unless all of `changes` can be spelled out.
pub(super) fn of(subject: &Subject, survey: &Survey, changes: &Changes) -> Vec<Edit> {
    let buffers = changes.doubled.iter().map(|line| (*line, with_two_buffers(subject.text(*line))));
    let barriers =
        changes.narrowed.iter().map(|(line, waits)| (*line, with_waits(subject, survey, *line, waits)));
    let mut texts: Vec<(Line, Option<String>)> = buffers.chain(barriers).collect();
    texts.sort();
    let edit = |(line, text): (Line, Option<String>)| {
        Some(Edit { file: subject.file(line)?.name.clone(), line: line.number(), text: text? })
    };
    texts.into_iter().map(edit).collect::<Option<_>>().unwrap_or_default()
}

fn with_two_buffers(text: &str) -> Option<String> {
    let (before, arguments) = text.split_once("InitBuffer(")?;
    let mut depth = 0;
    let mut commas = arguments.char_indices().filter_map(|(at, character)| {
        match character {
            '(' | '[' | '{' => depth += 1,
            ')' | ']' | '}' => depth -= 1,
            _ => {}
        }
        (character == ',' && depth == 0).then_some(at)
    });
    let queue = &arguments[..commas.next()?];
    let rest = &arguments[commas.next()?..];
    let count = &arguments[queue.len()..arguments.len() - rest.len()];
    // A comma between angle brackets would have been taken for the end of an argument.
    let is_plain = !rest.contains("InitBuffer(") && !queue.contains('<') && !count.contains('<');
    is_plain.then(|| format!("{before}InitBuffer({queue}, 2{rest}"))
}

fn without_comment(text: &str) -> &str {
    text.split_once("//").map_or(text, |(code, _)| code).trim()
}

fn with_waits(subject: &Subject, survey: &Survey, line: Line, waits: &[HardEvent]) -> Option<String> {
    let text = subject.text(line);
    let statement: String = without_comment(text).split_whitespace().collect();
    let scope = match &*statement {
        "PipeBarrier<PIPE_ALL>();" => "",
        "AscendC::PipeBarrier<PIPE_ALL>();" | "pipe_barrier(PIPE_ALL);" => "AscendC::",
        _ => return None,
    };
    let mut statements = Vec::new();
    for &HardEvent(from, to) in waits {
        let event = format!("{scope}HardEvent::{}_{}", from.name(), to.name());
        if from == to {
            statements.push(format!("{scope}PipeBarrier<PIPE_{}>();", from.name()));
        } else if survey.has_pipe {
            statements.extend([
                "{".into(),
                format!("    auto id = GetTPipePtr()->FetchEventID({event});"),
                format!("    {scope}SetFlag<{event}>(id);"),
                format!("    {scope}WaitFlag<{event}>(id);"),
                "}".into(),
            ]);
        } else {
            statements.extend(["Set", "Wait"].map(|verb| format!("{scope}{verb}Flag<{event}>(EVENT_ID0);")));
        }
    }
    if may_be_a_whole_body(subject, line) {
        statements.iter_mut().for_each(|statement| statement.insert_str(0, "    "));
        statements.insert(0, "{".into());
        statements.push("}".into());
    }
    let indent = &text[..text.len() - text.trim_start().len()];
    Some(statements.iter().map(|statement| format!("{indent}{statement}")).collect::<Vec<_>>().join("\n"))
}

/// Whether the line may be the body of an `if` or a loop that has no braces.
fn may_be_a_whole_body(subject: &Subject, line: Line) -> bool {
    let earlier =
        subject.file(line).into_iter().flat_map(|file| file.text.lines().take(line.number() as usize - 1));
    let previous =
        earlier.map(without_comment).filter(|code| !code.is_empty() && !code.starts_with('#')).last();
    !previous.is_some_and(|code| code.ends_with([';', '{', '}']))
}
