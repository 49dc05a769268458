//! Reads a window of one block's statements off a replay, each with its place among the block's calls.
//!
//! The interpreter counts the statements and the device counts the calls. With a budget of nothing, a replay pauses
//! after each of either, so the two counts can be read side by side.

use alloc::vec::Vec;

use ascend_device::record::TraceRequest;
use ascend_engine::execution::Execution;
use ascend_engine::inspect::steps;
use ascend_lang::Snapshot;
use ascend_report::view::{Line, Statement, Statements, Variable};

use crate::launcher::Started;

const WINDOW: usize = 128;
/// A slice of work ends after this many pauses, or this many instructions.
const SLICE_PAUSES: u64 = 16_384;
const SLICE_INSTRUCTIONS: u64 = 256;
/// A window that has begun is read at one go. One that takes more slices than this is cut short.
const WINDOW_SLICES: u64 = 16;

/// Makes a replay that has not begun keep the statements of `block` from number `from` on.
pub(super) fn watched(mut replay: Started, block: u32, from: u64) -> Started {
    replay.journal().watch(block, from, WINDOW);
    count_calls(&mut replay, block);
    replay
}

/// `None` if it needs more slices.
pub(super) fn read(replay: &mut Started, block: u32) -> Option<Statements> {
    let journal = replay.journal();
    let mut has_ended = advance(replay, 1, |_| !journal.snapshots().0.is_empty());
    let (first, mut counted) = journal.snapshots();
    if first.is_empty() {
        return has_ended.then(|| Statements { block, total: Some(counted), statements: Vec::new() });
    }
    let mut calls = count_calls(replay, block);
    let mut calls_before = alloc::vec![calls; first.len()];
    // Reading the snapshots copies them all, so the watch is emptied each time.
    let mut snapshots = first;
    journal.watch(block, 0, WINDOW);
    has_ended = has_ended
        || advance(replay, WINDOW_SLICES, |replay| {
            calls += count_calls(replay, block);
            for snapshot in journal.snapshots().0 {
                snapshots.push(Snapshot { number: counted, ..snapshot });
                calls_before.push(calls);
                counted += 1;
            }
            journal.watch(block, 0, WINDOW);
            snapshots.len() >= WINDOW
        });
    let statements = snapshots.into_iter().zip(calls_before).map(statement).collect();
    Some(Statements { block, total: has_ended.then_some(counted), statements })
}

/// Goes from pause to pause until `is_enough`, for at most `slices`. Returns whether the program has ended.
fn advance(replay: &mut Started, slices: u64, mut is_enough: impl FnMut(&mut Started) -> bool) -> bool {
    let most_instructions = replay.device().instructions() + slices * SLICE_INSTRUCTIONS;
    for _ in 0..slices * SLICE_PAUSES {
        let has_ended = replay.advance(0);
        if is_enough(replay) || has_ended || replay.device().instructions() >= most_instructions {
            return has_ended;
        }
    }
    false
}

/// The block's calls since this was last asked. A trace that begins at no call only counts them.
fn count_calls(replay: &mut Started, block: u32) -> u64 {
    let device = replay.device();
    let calls = device.take_trace().map_or(0, |trace| trace.steps);
    device.start_trace(TraceRequest {
        block,
        runs_all_blocks: true,
        from_step: u64::MAX,
        from_tile: None,
        most_events: 1,
        is_brief: false,
    });
    calls
}

fn statement((snapshot, calls): (Snapshot, u64)) -> Statement {
    let variable =
        |it: ascend_lang::Variable| Variable { name: it.name, type_name: it.type_name, value: it.value };
    Statement {
        number: snapshot.number,
        unit: steps::unit(snapshot.instance.role),
        calls,
        line: Line { file: snapshot.file as u32, line: snapshot.line },
        function: snapshot.function,
        variables: snapshot.variables.into_iter().map(variable).collect(),
    }
}
