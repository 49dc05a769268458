//! Time by line, and advice. Each piece of advice is followed, by editing the source, and has to keep its promise.

use ascend_scenario::profile::{Advice, AdviceKind, Advised, Effort, LineTime};
use ascend_scenario::{Code, Language, Progress, Session, Status, Timing, source};

use crate::{example, faults, link};

const QUEUES: &str = include_str!("queues.asc");
const BARRIERS: &str = include_str!("barriers.asc");
const ELEMENTS: &str = include_str!("elements.asc");
const ROWS: &str = include_str!("rows.asc");

fn lengths(blocks: u32, length: u32) -> String {
    format!("numBlocks={blocks}&arg.length={length}&tensor.x=float:{length}&tensor.y=float:{length}")
}

/// For `QUEUES` and `BARRIERS`.
fn verified(blocks: u32, length: u32, more: &str) -> String {
    format!("{}&range.x=-1:1&expect.y=exp(x)+x&{more}", lengths(blocks, length))
}

/// Of a run with no error and no warning, before any advice.
fn passed(session: &mut Session, link: &str) -> Timing {
    let report = session.run(link);
    assert_eq!((report.status, faults(report)), (Status::Pass, vec![]), "{:?}", report.findings);
    report.timing.clone().expect("it has ended")
}

fn timing(text: &str, keys: &str) -> Timing {
    passed(&mut Session::default(), &link(text, keys))
}

fn advised(session: &mut Session, effort: Effort) -> Option<Advised> {
    while session.advise(effort, 1 << 20) != Progress::Finished {}
    session.report()?.timing.clone()?.advised
}

/// The run's time, and all its advice.
fn advice(text: &str, keys: &str) -> (f64, Vec<Advice>) {
    let session = &mut Session::default();
    let total_us = passed(session, &link(text, keys)).total_us;
    (total_us, advised(session, Effort::Full).expect("it has passed").advice)
}

fn of_kind(advice: &[Advice], kind: AdviceKind) -> Option<&Advice> {
    advice.iter().find(|it| it.kind == kind)
}

fn line_of(text: &str, part: &str) -> u32 {
    text.lines().position(|line| line.contains(part)).expect("the source has it") as u32 + 1
}

fn lines_of(advice: &Advice) -> Vec<u32> {
    advice.locations.iter().map(|location| location.line).collect()
}

fn time_of(timing: &Timing, line: u32, pipe: &str) -> LineTime {
    let mut lines = timing.lines.iter().flatten();
    lines.find(|it| it.line == line && it.pipe == pipe).expect("the line takes time on that pipe").clone()
}

fn edited(text: &str, advice: &Advice) -> String {
    assert!(!advice.edits.is_empty(), "{advice:?}");
    let edit = |number| advice.edits.iter().find(|edit| edit.line == number);
    let lines = (1..).zip(text.lines()).map(|(number, old)| edit(number).map_or(old, |edit| &edit.text));
    lines.collect::<Vec<_>>().join("\n")
}

#[track_caller]
fn assert_promise_is_kept(advice: &Advice, before_us: f64, after_us: f64) {
    let gain = before_us - after_us;
    let slack = 0.02 * before_us;
    // A bound that is twice the truth would mislead.
    let least = if advice.is_tried { advice.gain_us - slack } else { advice.gain_us / 2.0 };
    assert!((least..=advice.gain_us + slack).contains(&gain), "{gain} µs were saved: {advice:?}");
}

/// Makes the edits of the advice of this kind, and gives it.
#[track_caller]
fn follow(text: &str, keys: &str, kind: AdviceKind) -> Advice {
    let (before_us, all) = advice(text, keys);
    let advice = of_kind(&all, kind).unwrap_or_else(|| panic!("no {kind:?} among {all:?}"));
    assert!(advice.is_tried);
    let (after_us, left) = self::advice(&edited(text, advice), keys);
    assert_promise_is_kept(advice, before_us, after_us);
    assert_eq!(of_kind(&left, kind), None);
    advice.clone()
}

#[test]
fn the_lines_add_up_to_the_pipes_and_the_costliest_comes_first() {
    let as_source = |keys: &str| source::edit_as_source(keys).expect("it has a source");
    let mut links: Vec<String> =
        source::examples().into_iter().filter(|it| it.code.is_none()).map(|it| it.scenario).collect();
    links.push(as_source("kernel=matmul&M=64&N=64&K=64"));
    links.push(link(QUEUES, &verified(100, 6400, "chip=310P3")));
    let session = &mut Session::default();
    for link in links {
        let timing = session.run(&link).timing.clone().expect("it ends");
        let lines = timing.lines.expect("it is a source");
        for (column, us) in &timing.pipes {
            let on_pipe = || lines.iter().filter(|line| line.metric == *column);
            let busy: f64 = on_pipe().map(|line| line.busy_us).sum();
            let waited: f64 = on_pipe().map(|line| line.wait_us).sum();
            assert!((busy - us).abs() < 0.001, "{column}: {busy} against {us} in {lines:?}");
            assert!(busy + waited <= timing.total_us, "{column} in {lines:?}");
        }
        assert!(lines.is_sorted_by(|a, b| a.busy_us + a.wait_us >= b.busy_us + b.wait_us));
    }
}

#[test]
fn a_wait_belongs_to_the_queue_or_the_barrier_and_the_kernels_end_has_none() {
    let single = timing(QUEUES, &verified(1, 32_768, "define.BUFFERS=1"));
    let load = time_of(&single, line_of(QUEUES, "DataCopy(xLocal"), "MTE2");
    let taken = time_of(&single, line_of(QUEUES, "inQueue.DeQue"), "V");
    assert_eq!((load.wait_us, taken.busy_us), (0.0, 0.0));
    assert!(taken.wait_us > 0.8 * load.busy_us);
    assert!(time_of(&single, line_of(QUEUES, "inQueue.AllocTensor"), "MTE2").wait_us > 0.0);
    assert!(single.lines.iter().flatten().all(|line| line.pipe != "S" || line.wait_us == 0.0));

    let barriers = timing(BARRIERS, &verified(1, 32_768, ""));
    let load = time_of(&barriers, line_of(BARRIERS, "DataCopy(xLocal"), "MTE2");
    let barrier = time_of(&barriers, line_of(BARRIERS, "// loaded"), "S");
    assert!((barrier.wait_us / load.busy_us - 1.0).abs() < 0.1);
}

#[test]
fn a_library_call_is_charged_to_the_users_line() {
    let timing = passed(&mut Session::default(), &example("cube-and-vector"));
    let lines = timing.lines.unwrap_or_default();
    let text = include_str!("../../../crates/source/kernels/cube/product_tanh.asc");
    let busiest = lines.iter().find(|it| it.pipe == "V" && it.busy_us > 0.0).expect("V works");
    assert_eq!((&*busiest.file, busiest.line), ("product_tanh.asc", line_of(text, "Tanh(y")));
    assert!(lines.iter().any(|it| (it.core, it.pipe, &*it.file) == ("AIC", "M", "row_product.h")));
}

#[test]
fn a_second_buffer_gains_what_was_tried() {
    let advice = follow(QUEUES, &verified(1, 65_536, "define.BUFFERS=1"), AdviceKind::SingleBuffer);
    assert_eq!(
        lines_of(&advice),
        ["InitBuffer(inQueue", "InitBuffer(outQueue"].map(|it| line_of(QUEUES, it))
    );
}

#[test]
fn a_second_buffer_needs_room_and_more_than_one_tile() {
    for keys in
        [verified(1, 98_304, "define.BUFFERS=1&define.TILE=20480"), verified(1, 4096, "define.BUFFERS=1")]
    {
        assert_eq!(of_kind(&advice(QUEUES, &keys).1, AdviceKind::SingleBuffer), None);
    }
}

#[test]
fn room_for_one_more_buffer_goes_to_the_queue_that_gains_by_it() {
    // UB holds three of these tiles, and not four.
    let keys = verified(1, 114_688, "define.BUFFERS=1&define.TILE=14336");
    for (queue, pipe, copy) in [
        ("inQueue", "MTE2", "DataCopy(xLocal, xGm[offset], count);"),
        ("outQueue", "MTE3", "DataCopy(yGm[offset], yLocal, count);"),
    ] {
        let thrice = format!("for (int i = 0; i < 3; i++) {{ PipeBarrier<PIPE_{pipe}>(); {copy} }}");
        let text = QUEUES.replace(copy, &thrice);
        let advice = follow(&text, &keys, AdviceKind::SingleBuffer);
        assert_eq!(lines_of(&advice), [line_of(QUEUES, &format!("InitBuffer({queue}"))]);
    }
}

#[test]
fn a_kernel_that_relies_on_its_one_buffer_keeps_it() {
    // Only the first tile is loaded, and later ones find it in the buffer.
    let text = QUEUES.replace("DataCopy(xLocal", "if (offset == 0) DataCopy(xLocal");
    let (_, all) = advice(&text, &format!("{}&define.BUFFERS=1", lengths(1, 65_536)));
    let line = line_of(QUEUES, "InitBuffer(inQueue");
    assert!(of_kind(&all, AdviceKind::SingleBuffer).is_none_or(|it| !lines_of(it).contains(&line)));
}

#[test]
fn without_values_a_second_buffer_still_has_to_leave_the_outputs_written() {
    // A running sum in the one buffer of the output's queue.
    let text = QUEUES.replace("Exp(yLocal", "if (offset == 0) Exp(yLocal");
    let keys = format!("{}&define.BUFFERS=1&values=off", lengths(1, 65_536));
    let (_, all) = advice(&text, &keys);
    let advice = of_kind(&all, AdviceKind::SingleBuffer).expect("the input's queue can have two");
    assert_eq!(lines_of(advice), [line_of(QUEUES, "InitBuffer(inQueue")]);
    assert!(advice.gain.get(Language::English).contains("not compared"));
    timing(&edited(&text, advice), &keys);
}

#[test]
fn narrower_waits_are_named_and_gain_what_was_tried() {
    for more in ["", "define.STATIC=1", "chip=950"] {
        let advice = follow(BARRIERS, &verified(1, 65_536, more), AdviceKind::FullBarrier);
        assert!(lines_of(&advice).contains(&line_of(BARRIERS, "// stored")));
        for language in [Language::English, Language::Chinese] {
            assert!(advice.hint.get(language).contains("`HardEvent::MTE3_V`"));
        }
    }
}

#[test]
fn no_order_is_left_to_automatic_synchronisation() {
    let keys = verified(1, 65_536, "");
    let (_, all) = advice(BARRIERS, &keys);
    let edits = &of_kind(&all, AdviceKind::FullBarrier).expect("they gain").edits;
    let after_vectors = edits.iter().find(|edit| edit.line == line_of(BARRIERS, "// computed"));
    assert!(after_vectors.is_some_and(|edit| edit.text.contains("PipeBarrier<PIPE_V>();")));

    let text = BARRIERS.replace("Exp(yLocal", "xLocal.SetValue(0, xLocal.GetValue(0)); Exp(yLocal");
    let (_, all) = advice(&text, &keys);
    let changed = of_kind(&all, AdviceKind::FullBarrier).map(lines_of);
    assert_eq!(changed, Some(vec![line_of(BARRIERS, "// stored")]));
}

#[test]
fn a_barrier_that_is_the_body_of_an_if_stays_one_statement() {
    let text = BARRIERS
        .replace("PipeBarrier<PIPE_ALL>(); // computed", "if (offset < share)\nPipeBarrier<PIPE_ALL>();");
    let advice = follow(&text, &verified(1, 65_536, "define.STATIC=1"), AdviceKind::FullBarrier);
    assert!(advice.edits.iter().any(|edit| edit.text.starts_with('{') && edit.text.ends_with('}')));
}

#[test]
fn a_barrier_that_hides_a_second_buffers_gain_goes_with_it() {
    follow(QUEUES, &verified(1, 65_536, "define.BUFFERS=1&define.BARRIER=1"), AdviceKind::BufferAndBarrier);
}

#[test]
fn more_blocks_are_tried_where_the_kernel_allows_and_else_bounded() {
    let (before_us, all) = advice(QUEUES, &verified(1, 131_072, ""));
    let tried = of_kind(&all, AdviceKind::IdleCores).expect("47 cores idle");
    let blocks = tried.num_blocks.expect("it names the number");
    assert!(tried.is_tried && tried.hint.get(Language::English).contains(&blocks.to_string()));
    assert_promise_is_kept(tried, before_us, timing(QUEUES, &verified(blocks, 131_072, "")).total_us);

    let keys = |blocks| format!("{}&define.BLOCKS={blocks}&expect.y=2*x", lengths(blocks, 8192));
    let (before_us, all) = advice(ELEMENTS, &keys(1));
    let bound = of_kind(&all, AdviceKind::IdleCores).expect("47 cores idle");
    assert!(!bound.is_tried);
    assert_promise_is_kept(bound, before_us, timing(ELEMENTS, &keys(32)).total_us);
}

#[test]
fn vector_instructions_gain_nearly_the_bound_of_a_scalar_loop() {
    let keys = format!("{}&define.BLOCKS=1&expect.y=2*x", lengths(1, 4096));
    let (before_us, all) = advice(ELEMENTS, &keys);
    let bound = of_kind(&all, AdviceKind::ScalarLoop).expect("it has one");
    assert_eq!((bound.is_tried, lines_of(bound)[0]), (false, line_of(ELEMENTS, "tile.SetValue")));
    assert_promise_is_kept(bound, before_us, timing(ELEMENTS, &format!("{keys}&define.VECTOR=1")).total_us);
}

#[test]
fn a_sample_of_the_blocks_has_lines_and_a_bound() {
    // The branch needs values, and the tensors are too large for them.
    let text = ELEMENTS
        .replace("length / BLOCKS", "8192")
        .replace("tile.SetValue(", "if (tile.GetValue(i) > 0.0f) tile.SetValue(");
    let session = &mut Session::default();
    let report = session.run(&link(&text, &lengths(32_768, 1 << 28)));
    assert!(report.findings.iter().any(|finding| finding.code == Code::Sampled), "{:?}", report.findings);
    let timing = report.timing.clone().expect("it has an estimate");
    assert!(time_of(&timing, line_of(&text, "tile.SetValue"), "S").busy_us > 0.5 * timing.total_us);
    let advice = advised(session, Effort::Full).expect("it passes").advice;
    assert_eq!(advice.iter().map(|it| it.kind).collect::<Vec<_>>(), [AdviceKind::ScalarLoop]);
}

#[test]
fn larger_tiles_gain_nearly_the_bound_of_small_copies() {
    let (before_us, all) = advice(QUEUES, &verified(1, 16_384, "define.TILE=64"));
    let bound = of_kind(&all, AdviceKind::SmallCopies).expect("they have 256 bytes");
    assert_eq!((bound.is_tried, lines_of(bound)[0]), (false, line_of(QUEUES, "DataCopy(xLocal")));
    assert_promise_is_kept(bound, before_us, timing(QUEUES, &verified(1, 16_384, "")).total_us);
}

#[test]
fn padded_rows_gain_nearly_the_bound_of_unaligned_copies() {
    let keys = |pitch: u32| {
        format!(
            "values=off&numBlocks=40&arg.count=20480&define.WIDTH=128&define.PITCH={pitch}\
             &tensor.x=float:20480x{pitch}&tensor.y=float:20480x128"
        )
    };
    let (before_us, all) = advice(ROWS, &keys(136));
    let bound = of_kind(&all, AdviceKind::UnalignedCopies).expect("the rows are 544 bytes apart");
    assert_eq!(lines_of(bound), [line_of(ROWS, "DataCopy(tile")]);
    let (after_us, left) = advice(ROWS, &keys(256));
    assert_promise_is_kept(bound, before_us, after_us);
    assert_eq!(left, []);
}

#[test]
fn good_kernels_get_no_advice() {
    let add = source::edit_as_source("kernel=add&shape=4194304&values=off").expect("it has a source");
    let streaming = link(QUEUES, &format!("{}&values=off", lengths(48, 48 << 16)));
    let small = ["operator", "activation", "program", "cube-by-hand", "cube-and-vector"].map(example);
    let session = &mut Session::default();
    for link in [add, streaming].iter().chain(&small) {
        session.run(link);
        let advised = advised(session, Effort::Quick).expect("it passes");
        assert_eq!((advised.advice, advised.is_complete), (vec![], true));
    }
}

#[test]
fn advice_comes_only_on_demand_and_a_long_run_is_tried_only_if_asked() {
    let session = &mut Session::default();
    let keys = format!("{}&values=off&define.BUFFERS=1&define.TILE=1024", lengths(1, 6 << 20));
    assert_eq!(passed(session, &link(QUEUES, &keys)).advised, None);
    let has_tried = |advised: Advised| (advised.is_complete, advised.advice.iter().any(|it| it.is_tried));
    assert_eq!(advised(session, Effort::Quick).map(has_tried), Some((false, false)));
    assert_eq!(advised(session, Effort::Full).map(has_tried), Some((true, true)));

    session.run(&link(QUEUES, &format!("{}&expect.y=x&define.BUFFERS=1", lengths(1, 65_536))));
    assert_eq!(advised(session, Effort::Full), None, "a kernel that fails has other worries");
}

#[test]
fn the_json_has_the_lines_and_the_advice_in_both_languages() {
    let session = &mut Session::default();
    session.run(&link(QUEUES, &verified(1, 65_536, "define.BUFFERS=1")));
    advised(session, Effort::Quick);
    let timing = &serde_json::to_value(session.report()).expect("it is JSON")["timing"];
    let line = &timing["lines"][0];
    assert!(line["file"] == "test.asc" && line["line"].is_u64() && line["pipe"].is_string());
    assert!(line["busyUs"].is_f64() && line["waitUs"].is_f64());
    let all = timing["advice"].as_array().expect("it is a list");
    let advice = all.iter().find(|it| it["kind"] == "single-buffer").expect("there is one buffer");
    assert!(advice["line"] == line_of(QUEUES, "InitBuffer(inQueue") && advice["tried"] == true);
    assert!(advice["gainUs"].is_f64() && advice["zh"]["gain"] != advice["gain"]);
    assert_eq!(timing["adviceComplete"], true);
}
