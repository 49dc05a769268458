//! `test`: what it varies, what it leaves alone, and how it reports.
#![cfg(not(target_arch = "wasm32"))]

#[allow(dead_code, reason = "the program is for the tests that run one")]
mod support;

use std::fs;

use ascend_scenario::search::{Goal, Search};
use serde_json::Value;
use support::{ascend_sim, folder, json};

/// `y[i] = BODY`, by the scalar unit of one core.
fn kernel(parameters: &str, length: &str, body: &str) -> String {
    format!(
        "#include \"kernel_operator.h\"
using namespace AscendC;
__global__ __vector__ void k(GM_ADDR x, GM_ADDR picks, GM_ADDR y{parameters})
{{
    GlobalTensor<float> xs, ys;
    GlobalTensor<int32_t> ps;
    xs.SetGlobalBuffer((__gm__ float*)x);
    ps.SetGlobalBuffer((__gm__ int32_t*)picks);
    ys.SetGlobalBuffer((__gm__ float*)y);
    for (uint32_t i = 0; i < {length}; i++) {{
        ys.SetValue(i, {body});
    }}
    DataCacheCleanAndInvalid<float, CacheLine::ENTIRE_DATA_CACHE>(ys);
}}"
    )
}

const TENSORS: &str = "tensor.x=float:64&tensor.picks=int32:64&tensor.y=float:64";

fn test(source: &str, keys: &str) -> Value {
    let folder = folder(&[("k.asc", source.as_bytes())]);
    json(folder.path(), &["test", &format!("{TENSORS}&{keys}"), "--source", "k.asc", "--shapes", "8"])
}

fn keys_of_failures(result: &Value) -> Vec<&str> {
    let failures = result["failures"].as_array().expect("there is a list of failures");
    failures.iter().filter_map(|failure| failure["keys"].as_str()).collect()
}

#[test]
fn a_size_that_is_fixed_in_the_source_stays() {
    let result = test(&kernel("", "64", "xs.GetValue(i)"), "expect.y=x");
    assert_eq!(result["status"], "pass", "{result:#}");
    assert!(result["summary"].as_str().unwrap().contains("shapes were not varied"));
}

#[test]
fn a_length_that_is_an_argument_follows_the_shape_and_is_shrunk() {
    let result =
        test(&kernel(", uint32_t n", "n / 2 * 2", "xs.GetValue(i)"), "arg.n=64&expect.y=x&range.picks=0:1");
    assert_eq!(keys_of_failures(&result), ["tensor.x=float:1&tensor.picks=int32:1&tensor.y=float:1&arg.n=1"]);
    assert_eq!(result["failures"][0]["findings"][0]["code"], "unwritten-output");
}

#[test]
fn indices_stay_inside_what_they_point_into() {
    let gather = kernel(", uint32_t n", "n", "xs.GetValue(ps.GetValue(i))");
    for keys in ["expect.y=take(x,picks)", "expect.y=take(x,picks)&range.picks=0:64", "range.picks=0:20"] {
        let result = test(&gather, &format!("arg.n=64&{keys}"));
        assert_eq!(result["status"], "pass", "{result:#}");
    }
}

#[test]
fn a_pinned_range_stays_and_an_undefined_reference_is_no_failure() {
    let copy = kernel("", "64", "xs.GetValue(i)");
    let found = test(&copy, "expect.y=abs(x)");
    assert!(keys_of_failures(&found)[0].ends_with("range.x=-10:-1"));
    assert_eq!(test(&copy, "expect.y=abs(x)&range.x=0:5")["status"], "pass");
    let undefined = test(&copy, "expect.y=sqrt(x)**2");
    assert_eq!(undefined["status"], "pass", "{undefined:#}");
    assert!(undefined["setAside"]["notFinite"].as_u64() > Some(0));
}

#[test]
fn a_loop_that_does_not_end_is_a_warning() {
    let stalls = kernel(", uint32_t n", "n", "xs.GetValue(i)")
        .replace("    for (", "    while (n == 1) {}\n    for (");
    let result = test(&stalls, "arg.n=64&expect.y=x&range.picks=0:1");
    assert_eq!(result["warnings"][0]["findings"][0]["code"], "over-budget", "{result:#}");
    assert!(result["warnings"][0]["keys"].as_str().unwrap().contains("arg.n=1&"));
}

#[test]
fn cancellation_is_no_failure_although_a_run_fails() {
    let result = test(&kernel("", "64", "(xs.GetValue(i) + 0.3f) - xs.GetValue(i)"), "expect.y=(x+0.3)-x");
    assert_eq!(result["status"], "pass", "{result:#}");
    assert!(result["setAside"]["rounding"].as_u64() > Some(0));
}

#[test]
fn strict_wants_a_reference_and_junit_tells_of_it() {
    let folder = folder(&[("k.asc", kernel("", "64", "xs.GetValue(i)").as_bytes())]);
    let status = |keys: &str, flags: &[&str]| {
        let scenario = format!("{TENSORS}{keys}");
        ascend_sim(folder.path(), &[&["test", &scenario, "--source", "k.asc"], flags].concat()).0
    };
    let junit = || fs::read_to_string(folder.path().join("j.xml")).unwrap();
    assert_eq!(status("", &[]), Some(0));
    assert_eq!(status("&expect.y=x", &["--strict"]), Some(0));
    assert_eq!(status("", &["--strict", "--junit", "j.xml"]), Some(1));
    assert!(junit().contains("<failure type=\"strict\""));
    assert_eq!(status("&expect.y=abs(x)", &["--junit", "j.xml"]), Some(1));
    assert!(junit().contains("<failure type=\"wrong-values\"") && junit().contains("&amp;range.x=-10:-1"));
    assert_eq!(status("&expect.y=x<", &["--junit", "j.xml"]), Some(2));
    assert!(junit().contains("<error type=\"invalid\""));
    assert_eq!(status("", &["--junit", "k.asc"]), Some(2));
    assert_eq!(status("&expect.y=x", &[]), Some(0));
}

#[test]
fn built_in_kernels_are_tested_alike_on_any_number_of_threads_and_in_steps() {
    const EVEN: &str = "kernel=add&scheme=even&tileLength=256";
    let here = folder(&[]);
    let [one, three] = ["1", "3"].map(|threads| json(here.path(), &["test", EVEN, "--threads", threads]));
    assert_eq!(one, three);
    let stepped = Search::new(EVEN, &Goal::Test).finish();
    assert_eq!(one["tried"], stepped.tested.tried);
    assert!(!stepped.trials.is_empty());
    for (number, failure) in stepped.trials.iter().enumerate() {
        assert_eq!(one["failures"][number]["scenario"], failure.scenario);
        assert_eq!(ascend_scenario::run(&failure.scenario).findings[0].code, failure.findings[0].code);
    }
    for sound in ["kernel=add", "kernel=matmul", "kernel=splitm"] {
        assert_eq!(json(here.path(), &["test", sound, "--shapes", "12"])["status"], "pass", "{sound}");
    }
}

#[test]
fn a_sweep_varies_one_axis_and_those_that_share_its_extent() {
    let operator = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/operators/rms_norm");
    let here = folder(&[]);
    let scenario = "tensor.x=half:4x64&tensor.gamma=half:64";
    let swept = json(here.path(), &["sweep", scenario, "tensor.x[-1]=16..17", "--source", operator]);
    assert_eq!(swept["status"], "pass");
    let last = swept["runs"][1]["scenario"].as_str().unwrap();
    assert!(last.contains("tensor.gamma=half:17&tensor.x=half:4x17&tensor.y=half:4x17"), "{last}");
    let built_in = json(here.path(), &["sweep", "kernel=add", "shape[0]=2..3"]);
    assert!(built_in["runs"][1]["scenario"].as_str().unwrap().contains("shape=3x2048"));
    assert_eq!(json(here.path(), &["sweep", "kernel=add", "shape[2]=2..3"])["status"], "invalid");
}
