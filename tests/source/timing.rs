//! The mechanisms of the cost model that only source can reach.

use ascend_scenario::run;

use crate::link;

/// The estimate of a kernel with this `body`. It has `x` and `y` in GM, and `a`, `b` and `work` in UB.
fn microseconds(body: &str, keys: &str) -> f64 {
    let text = format!(
        r#"#include "kernel_operator.h"
using namespace AscendC;
__global__ __vector__ void timed(GM_ADDR input, GM_ADDR output)
{{
    GlobalTensor<float> x, y;
    x.SetGlobalBuffer((__gm__ float*)input);
    y.SetGlobalBuffer((__gm__ float*)output);
    LocalTensor<float> a(TPosition::VECIN, 0, 8192), b(TPosition::VECIN, 32768, 8192);
    LocalTensor<float> work(TPosition::VECCALC, 65536, 8192);
    Duplicate(a, 1.0f, 8192);
    PipeBarrier<PIPE_ALL>();
    float sum = 0;
    {body}
    b.SetValue(0, sum);
}}
"#
    );
    let tensors = "tensor.input=float:262144&tensor.output=float:262144&values=off";
    run(&link(&text, &format!("{tensors}&{keys}"))).timing.expect("the run ends").total_us
}

fn on_one_core(body: &str) -> f64 {
    microseconds(body, "numBlocks=1")
}

#[test]
fn scalar_loads_from_gm_pay_for_the_lines_that_the_data_cache_lacks() {
    let walk = |lines: u32, stride: u32| {
        on_one_core(&format!("for (int i = 0; i < 4096; ++i) sum += x.GetValue(i % {lines} * {stride});"))
    };
    let fitting = walk(128, 16);
    // More lines than the cache has, and few lines that all belong to one of its sets.
    assert!(walk(1024, 16) > 5.0 * fitting && walk(32, 2048) > 5.0 * fitting);
}

#[test]
fn loads_from_ub_overlap_until_a_store_or_a_jump() {
    let copy = |body: &str| on_one_core(&format!("for (int i = 0; i < 4096; i += 2) {{ {body} }}"));
    let together =
        copy("float p = a.GetValue(i), q = a.GetValue(i + 1); b.SetValue(i, p); b.SetValue(i + 1, q);");
    let in_turns = copy("b.SetValue(i, a.GetValue(i)); b.SetValue(i + 1, a.GetValue(i + 1));");
    assert!(in_turns > 1.2 * together, "{in_turns} and {together}");
    let sum = |body: &str| on_one_core(&format!("for (int i = 0; i < 4096; ++i) {{ {body} }}"));
    assert!(sum("sum += a.GetValue(i);") > 0.6 * sum("sum += a.GetValue(i) + a.GetValue(i + 1);"));
}

#[test]
fn nothing_is_issued_during_a_whole_reduction_on_a2() {
    let gain = |chip: &str| {
        let [load, reduce] = ["DataCopy(b, x, 8192);", "ReduceSum(work, a, work, 8192);"];
        let time = |body: &str| microseconds(body, &format!("numBlocks=1&chip={chip}"));
        time(&format!("{reduce} {load}")) - time(&format!("{load} {reduce}"))
    };
    assert!(gain("A2") > 0.2 && gain("950").abs() < 0.05, "{} and {}", gain("A2"), gain("950"));
}

#[test]
fn short_stores_to_one_line_take_turns() {
    let store = |pitch: u32| {
        let body = format!(
            "for (int i = 0; i < 8; ++i) DataCopyPad(y[(GetBlockIdx() * 8 + i) * {pitch}], a, {{1, 4, 0, 0}});"
        );
        microseconds(&body, "numBlocks=16")
    };
    assert!(store(1) > 2.0 * store(128), "{} and {}", store(1), store(128));
}

#[test]
fn a_source_takes_a_warm_l2() {
    let body = "for (int i = 0; i < 32; ++i) { DataCopy(b, x[i * 8192], 8192); PipeBarrier<PIPE_ALL>(); }";
    assert!(microseconds(body, "numBlocks=1&l2=warm") < 0.8 * on_one_core(body));
}
