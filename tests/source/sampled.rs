//! Kernels that branch on data which the run has left out, and programs that allocate again and again.

use ascend_scenario::{Code, Report, Severity, Status, Verdict, run};

use crate::{faults, link, words};

/// Each block works through eight tiles of its share, with an instruction that it picks by each tile's first element.
const PICKY: &str = r#"#include "kernel_operator.h"
using namespace AscendC;
__global__ __mix__(0, 1) void picky(__gm__ float* x, __gm__ float* y, uint32_t share)
{
    GlobalTensor<float> xGm, yGm;
    xGm.SetGlobalBuffer(x + (uint64_t)share * GetBlockIdx());
    yGm.SetGlobalBuffer(y + (uint64_t)STRIDE * GetBlockIdx());
    TPipe pipe;
    TQue<TPosition::VECIN, 2> in;
    TQue<TPosition::VECOUT, 2> out;
    pipe.InitBuffer(in, 2, 4 * 4096);
    pipe.InitBuffer(out, 2, 4 * 4096);
    for (int tile = 0; tile < 8 && GetBlockIdx() < WORKING; tile++) {
        float first = xGm.GetValue(4096 * tile);
        if (tile == 7) printf("%f\n", first);
        LocalTensor<float> a = in.AllocTensor<float>();
        DataCopy(a, xGm[4096 * tile], 4096);
        in.EnQue(a);
        a = in.DeQue<float>();
        LocalTensor<float> b = out.AllocTensor<float>();
        if (a.GetValue(0) != first) Trap();
        if (first > 5.0f) Muls(b, a, 2.0f, 4096); else Adds(b, a, 2.0f, 4096);
        in.FreeTensor(a);
        out.EnQue(b);
        b = out.DeQue<float>();
        DataCopy(yGm[4096 * tile], b, 4096);
        out.FreeTensor(b);
    }
    if (BARRIER) SyncAll();
}
"#;
const SHARE: u64 = 8 * 4096;
const TOO_LARGE: u64 = 1 << 31;

#[derive(Clone, Copy)]
struct Case {
    x: u64,
    y: u64,
    /// Between the blocks' shares of `y`.
    stride: u64,
    working: u32,
    has_barrier: bool,
}

const SMALL: Case = Case { x: 48 * SHARE, y: 48 * SHARE, stride: SHARE, working: 48, has_barrier: false };
const LARGE: Case = Case { x: TOO_LARGE, ..SMALL };

fn picky(Case { x, y, stride, working, has_barrier }: Case, values: &str) -> Report {
    let tensors = format!("tensor.x=float:{x}&tensor.y=float:{y}&arg.share={SHARE}");
    let defines = format!("define.STRIDE={stride}&define.WORKING={working}&define.BARRIER={has_barrier}");
    run(&link(PICKY, &format!("numBlocks=48&values={values}&{tensors}&{defines}")))
}

fn microseconds(report: &Report) -> f64 {
    report.timing.as_ref().expect("it has an estimate").total_us
}

fn printed(report: &Report, block: u32) -> &str {
    let printed = &report.source.as_ref().expect("it is a source").printed;
    &printed.iter().find(|it| it.block == block).expect("the block has printed").text
}

fn severity_of_sampled(report: &Report) -> Option<Severity> {
    report.findings.iter().find(|finding| finding.code == Code::Sampled).map(|finding| finding.severity)
}

#[test]
fn a_small_run_without_values_takes_the_path_of_one_with_them_and_verifies_nothing() {
    let with = picky(SMALL, "on");
    let without = picky(SMALL, "off");
    assert_eq!(without.status, Status::Pass);
    assert_eq!(severity_of_sampled(&without), Some(Severity::Note));
    assert_eq!(without.values.verdict, Verdict::Skipped);
    assert!(without.basis.doubt().is_some());
    assert_eq!(microseconds(&without), microseconds(&with));
}

#[test]
fn a_sample_has_the_inputs_and_about_the_time_of_the_whole_and_says_what_it_left_out() {
    let whole = picky(SMALL, "on");
    let sampled = picky(LARGE, "auto");
    assert_eq!(sampled.status, Status::Pass);
    assert_eq!(faults(&sampled), [Code::Sampled]);
    assert_eq!(sampled.basis.sampled_blocks, [0, 1, 24, 47]);
    assert!(words(&sampled).contains("Only 4 of its 48 blocks ran (0, 1, 24, 47)"), "{}", words(&sampled));
    assert!(sampled.findings.iter().all(|finding| finding.code != Code::ValuesSkipped));
    assert_eq!(printed(&sampled, 47), printed(&whole, 47));
    let ratio = microseconds(&sampled) / microseconds(&whole);
    assert!((0.8..1.25).contains(&ratio), "{ratio}");
}

#[test]
fn a_sample_finds_an_overrun_of_the_last_block_that_has_work_and_a_race_between_neighbours() {
    let overrun = picky(Case { y: 47 * SHARE - 4096, working: 47, ..LARGE }, "auto");
    assert_eq!(faults(&overrun), [Code::OutOfBounds, Code::Sampled]);
    let race = picky(Case { stride: SHARE - 8, ..LARGE }, "auto");
    assert_eq!(faults(&race), [Code::CoreOverlap, Code::Sampled]);
}

#[test]
fn blocks_that_wait_for_each_other_all_run() {
    let report = picky(Case { has_barrier: true, ..LARGE }, "auto");
    assert_eq!(report.status, Status::Pass, "{:?}", report.findings);
    assert_eq!(severity_of_sampled(&report), Some(Severity::Note));
    assert!(report.basis.sampled_blocks.is_empty());
}

#[test]
fn only_the_device_memory_that_is_held_at_one_time_counts() {
    const PROGRAM: &str = r#"#include "acl/acl.h"
int main()
{
    for (int i = 0; i < 5000; i++) {
        void* p;
        aclrtMalloc(&p, 4 << 20, ACL_MEM_MALLOC_HUGE_FIRST);
        if (FREES) aclrtFree(p);
    }
}
"#;
    assert_eq!(run(&link(PROGRAM, "entry=main&define.FREES=1")).status, Status::Pass);
    let leaking = run(&link(PROGRAM, "entry=main&define.FREES=0"));
    assert_eq!(leaking.status, Status::OverBudget);
    assert!(words(&leaking).contains("1024 MiB"));
}
