//! `kernel=source`. These tests run natively and, under `wasm-pack test`, in a browser.

// Clippy allows it in tests, but does not know a browser's for tests.
#![cfg_attr(target_arch = "wasm32", allow(clippy::unwrap_used))]

mod basis;
mod built_in;
#[cfg(not(target_arch = "wasm32"))]
mod chip;
#[cfg(not(target_arch = "wasm32"))]
mod cube;
mod defines;
mod fractals;
#[cfg(not(target_arch = "wasm32"))]
mod hints;
#[cfg(not(target_arch = "wasm32"))]
mod kernels;
mod links;
#[cfg(not(target_arch = "wasm32"))]
mod matmul;
#[cfg(not(target_arch = "wasm32"))]
mod operators;
#[cfg(not(target_arch = "wasm32"))]
mod profile;
mod programs;
mod runs;
#[cfg(not(target_arch = "wasm32"))]
mod sampled;
#[cfg(not(target_arch = "wasm32"))]
mod timing;
#[cfg(not(target_arch = "wasm32"))]
mod vector;
mod views;
#[cfg(not(target_arch = "wasm32"))]
mod why;

use ascend_scenario::files::Files;
use ascend_scenario::source::{self, SourceFile};
use ascend_scenario::{Code, Language, Progress, Report, Scenario, Session, Severity};

#[cfg(target_arch = "wasm32")]
wasm_bindgen_test::wasm_bindgen_test_configure!(run_in_browser);

/// `sum = x + step` and `twice = 2 * x`, in 64 elements on each core.
const TWO_OUTPUTS: &str = r#"#include "kernel_operator.h"
using namespace AscendC;
__global__ __vector__ void both(GM_ADDR x, GM_ADDR sum, GM_ADDR twice, float step)
{
    GlobalTensor<float> xGm, sumGm, twiceGm;
    uint32_t start = GetBlockIdx() * 64;
    xGm.SetGlobalBuffer((__gm__ float*)x + start);
    sumGm.SetGlobalBuffer((__gm__ float*)sum + start);
    twiceGm.SetGlobalBuffer((__gm__ float*)twice + start);
    LocalTensor<float> a(TPosition::VECIN, 0, 64), b(TPosition::VECOUT, 256, 64), c(TPosition::VECOUT, 512, 64);
    DataCopy(a, xGm, 64);
    PipeBarrier<PIPE_ALL>();
    Adds(b, a, step, 64);
    Muls(c, a, 2.0f, 64);
    PipeBarrier<PIPE_ALL>();
    DataCopy(sumGm, b, 64);
    DataCopy(twiceGm, c, LENGTH);
    printf("block %d\n", (int)GetBlockIdx());
}
"#;
const TWO_OUTPUTS_KEYS: &str =
    "numBlocks=4&arg.step=0.5&tensor.x=float:4x64&tensor.sum=float:4x64&tensor.twice=float:4x64";

fn link(text: &str, keys: &str) -> String {
    let mut scenario = Scenario::parse(&format!("kernel=source&{keys}")).expect("the keys are valid");
    let file = SourceFile { name: "test.asc".into(), text: text.into() };
    scenario.set_packed_source(&source::pack(&[file]).expect("the source is small"));
    scenario.to_string()
}

fn two_outputs(length: u32, keys: &str) -> String {
    link(TWO_OUTPUTS, &format!("{TWO_OUTPUTS_KEYS}&define.LENGTH={length}&{keys}"))
}

fn finished(link: &str, files: &Files) -> (Session, Report) {
    let mut session = Session::default();
    session.start_with(link, files);
    while session.step(u64::MAX) != Progress::Finished {}
    let report = session.report().expect("it has finished").clone();
    (session, report)
}

/// The codes of the errors and the warnings.
fn faults(report: &Report) -> Vec<Code> {
    report.findings.iter().filter(|it| it.severity != Severity::Note).map(|it| it.code).collect()
}

/// The first finding's message and hint.
fn words(report: &Report) -> String {
    let finding = &report.findings[0];
    format!("{} {}", finding.message.get(Language::English), finding.hint.get(Language::English))
}

fn example(name: &str) -> String {
    source::examples().into_iter().find(|example| example.name == name).expect("it is an example").scenario
}
