//! Loops that come back to the same state, or seem to. A `§` marks the loop that is to be named.

use ascend_lang::Kind::{EndlessLoop, OverBudget};

use super::faults::{assert_faults, in_kernel};
use super::{run, run_for};

/// With `g` in GM and `t` in UB.
fn with_tensors(body: &str) -> String {
    in_kernel(&format!(
        "GlobalTensor<int32_t> g; g.SetGlobalBuffer((__gm__ int32_t*)x); LocalTensor<int32_t> t(TPosition::VECIN, 0, 8);\n{body}"
    ))
}

/// Two blocks, and a flag `g[0]` that is 0 at first.
fn on_two_cores(body: &str) -> String {
    format!(
        "#include \"kernel_operator.h\"\nusing namespace AscendC;\n\
         __global__ __vector__ void k(__gm__ int32_t* g) {{\n{body}\n}}\n\
         int main() {{ int32_t* d; aclrtMalloc((void**)&d, 256, ACL_MEM_MALLOC_HUGE_FIRST); aclrtMemset(d, 256, 0, 256);\n\
         k<<<2, 0, nullptr>>>(d); aclrtSynchronizeStream(nullptr); }}"
    )
}

#[test]
fn a_loop_that_reads_what_never_changes_is_named() {
    let loops = [
        "g.SetValue(0, 5); §for (int i = 0; i < g.GetValue(0);) g.SetValue(1 + i, 1);",
        "t.SetValue(0, 5); §for (int i = 0; i < t.GetValue(0);) { for (int j = 0; j < 300; j++) t.SetValue(1, j); }",
        "t.SetValue(0, 1); for (int n = 0; n < 4; n++) { §while (t.GetValue(0) > 0) {} }",
        "t.SetValue(0, 1); int low = 0, high = 7;
         §while (low < high) { int middle = (low + high) / 2; if (t.GetValue(0) < 9) low = middle; else high = middle; }",
        "§for (float f = 0; f < 2e7f; f += 1.0f) {}",
    ];
    assert_faults(&loops.map(|body| (body, EndlessLoop, "never ends")), with_tensors);
    assert_faults(&[("§for (int i = 0; i <= g[0];) {}", EndlessLoop, "never ends")], on_two_cores);
}

#[test]
fn polling_that_nobody_answers_meets_a_limit() {
    let body =
        "if (GetBlockIdx() == 0) { §while (ReadGmByPassDCache(g) == 0) { for (int i = 0; i < 99; i++) {} } }";
    assert_faults(&[(body, OverBudget, "repeated itself")], on_two_cores);
}

#[test]
fn a_loop_that_counts_outside_its_variables_is_not_accused() {
    let loops = [
        "t.SetValue(0, 0); while (t.GetValue(0) < 40000) { t.SetValue(0, t.GetValue(0) + 1); for (int i = 0; i < 2; i++) t.SetValue(1, i); }",
        "uint64_t end = GetSystemCycle() + 20000; while (GetSystemCycle() < end) { for (int i = 0; i < 2; i++) {} }",
        "for (float f = 16700000; f < 16777216; f += 1.0f) {}",
        "for (float f = 16777216; f < 17000000; f += 1.5f) {}",
    ];
    // Only optimised: the cycles of a suspected loop are added up in another order, and differ in their last bits.
    for body in loops {
        assert_eq!(run_for(&with_tensors(body), 10_000).1, [], "{body}");
    }
}

#[test]
fn polling_for_a_core_that_is_still_at_work_is_not_accused() {
    let body = "if (GetBlockIdx() == 0) { while (ReadGmByPassDCache(g) == 0) { for (int i = 0; i < 20; i++) {} } return; }
        uint32_t hash = 1; for (int i = 0; i < 200000; i++) hash = hash * 31 + i;
        WriteGmByPassDCache(g, (int32_t)(hash | 1));";
    assert_eq!(run(&on_two_cores(body)).1, []);
}
