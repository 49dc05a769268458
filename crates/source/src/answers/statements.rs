//! Reads a window of one block's statements off a replay, each with its place among the block's calls.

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
    // A trace that begins at no call only counts them.
    replay.device().start_trace(TraceRequest {
        block,
        runs_all_blocks: true,
        from_step: u64::MAX,
        from_tile: None,
        most_events: 1,
        is_brief: false,
    });
    replay
}

/// `None` if it needs more slices.
pub(super) fn read(replay: &mut Started, block: u32) -> Option<Statements> {
    let journal = replay.journal();
    let has_ended = advance(replay, 1, || journal.snapshot_count() > 0);
    if journal.snapshot_count() == 0 && !has_ended {
        return None;
    }
    let has_ended = has_ended || advance(replay, WINDOW_SLICES, || journal.snapshot_count() >= WINDOW);
    let (snapshots, counted) = journal.snapshots();
    let statements = snapshots.into_iter().map(statement).collect();
    Some(Statements { block, total: has_ended.then_some(counted), statements })
}

/// Goes from pause to pause until `is_enough`, for at most `slices`. Returns whether the program has ended.
fn advance(replay: &mut Started, slices: u64, is_enough: impl Fn() -> bool) -> bool {
    let most_instructions = replay.device().instructions() + slices * SLICE_INSTRUCTIONS;
    for _ in 0..slices * SLICE_PAUSES {
        let has_ended = replay.advance(0);
        if is_enough() || has_ended || replay.device().instructions() >= most_instructions {
            return has_ended;
        }
    }
    false
}

fn statement(snapshot: Snapshot) -> Statement {
    let variable =
        |it: ascend_lang::Variable| Variable { name: it.name, type_name: it.type_name, value: it.value };
    Statement {
        number: snapshot.number,
        unit: steps::unit(snapshot.instance.role),
        calls: snapshot.traced_calls,
        line: Line { file: snapshot.file as u32, line: snapshot.line },
        function: snapshot.function,
        variables: snapshot.variables.into_iter().map(variable).collect(),
    }
}
