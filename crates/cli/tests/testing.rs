//! `test` and `tune --vary`: what they vary, what they leave alone, and how they report.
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
fn a_shape_on_which_a_loop_never_ends_is_a_failure() {
    let stalls = |stall: &str| {
        let source = kernel(", uint32_t n", "n", "xs.GetValue(i)")
            .replace("    for (", &format!("{stall}\n    for ("));
        test(&source, "arg.n=64&expect.y=x&range.picks=0:1")
    };
    for endless in
        ["while (n == 1) {}", "for (uint32_t done = 0; done < n; done += n / 2) { xs.GetValue(0); }"]
    {
        let result = stalls(endless);
        assert_eq!(result["failures"][0]["findings"][0]["code"], "endless-loop", "{result:#}");
        assert!(keys_of_failures(&result)[0].ends_with("arg.n=1"));
    }
    // This one would end, after 2^32 turns.
    let result = stalls("for (uint32_t left = n / 2 - 1; left > 0; left--) { xs.GetValue(0); }");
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

/// A `main` makes the tiling of this kernel from a length in the source.
#[test]
fn a_length_that_main_makes_its_tiling_from_is_changed_in_the_source() {
    let main = "int main() {
    uint32_t length = 8 * 8;
    uint8_t* tensors[3];
    for (auto& tensor : tensors) aclrtMalloc((void**)&tensor, length * 4, ACL_MEM_MALLOC_HUGE_FIRST);
    k<<<1, nullptr, nullptr>>>(tensors[0], tensors[1], tensors[2], Tiling{length / 2});
}";
    let kernel = kernel(", Tiling tiling", "tiling.pairs * 2", "xs.GetValue(i)");
    let result = test(
        &format!("struct Tiling {{ unsigned pairs; }};\n{kernel}\n{main}"),
        "expect.y=x&range.picks=0:1",
    );
    let keys = keys_of_failures(&result);
    assert!(keys.len() == 1 && keys[0].ends_with("tensor.y=float:1&const.length=1"), "{result:#}");
    let again = ascend_scenario::run(result["failures"][0]["scenario"].as_str().unwrap());
    assert_eq!(again.findings[0].code.name(), "unwritten-output");
}

#[test]
fn a_host_that_is_compiled_once_starts_afresh_in_each_run() {
    let read =
        |name| fs::read_to_string(format!("{}/tests/operators/softmax/{name}", env!("CARGO_MANIFEST_DIR")));
    let host = read("host.cpp").unwrap().replace('\r', "");
    let start = "TilingContext* context)\n{";
    assert!(host.contains(start));
    let host =
        host.replace(start, &format!("{start} static int calls; if (calls++) return ge::GRAPH_FAILED;"));
    let work =
        folder(&[("host.cpp", host.as_bytes()), ("kernel.cpp", read("kernel.cpp").unwrap().as_bytes())]);
    let swept = json(work.path(), &["sweep", "tensor.x=half:4x16", "tensor.x[0]=1..3", "--source", "."]);
    assert_eq!(swept["status"], "pass", "{swept:#}");
    for run in swept["runs"].as_array().unwrap() {
        let alone = json(work.path(), &["run", run["scenario"].as_str().unwrap()]);
        assert_eq!((&alone["scenario"], &alone["timing"]["totalUs"]), (&run["scenario"], &run["totalUs"]));
    }
}

/// It copies, with `ROUNDS` times the work that it needs, if `OFFSET` is 0.
fn tune(keys: &str, vary: &[&str], flags: &[&str]) -> Value {
    let head = "#ifndef OFFSET\n#define OFFSET 0\n#endif\n#define FIXED 1\nconstexpr int ROUNDS = 2 * 2;\n";
    let body = kernel("", "64", "xs.GetValue(i) * FIXED + OFFSET");
    let source = head.to_owned()
        + &body.replace("    for (", "    for (int round = 0; round < ROUNDS; round++) for (");
    let work = folder(&[("k.asc", source.as_bytes()), ("x.bin", &support::floats(1.0))]);
    let scenario = format!("{TENSORS}{keys}");
    let vary: Vec<&str> = vary.iter().flat_map(|key| ["--vary", key]).collect();
    json(work.path(), &[&["tune", &scenario, "--source", "k.asc"], &vary[..], flags].concat())
}

fn column<'a>(list: &'a Value, field: &str) -> Vec<&'a str> {
    list.as_array().expect("it is a list").iter().filter_map(|it| it[field].as_str()).collect()
}

#[test]
fn tune_keeps_only_candidates_that_give_the_same_result() {
    const VARY: [&str; 2] = ["const.ROUNDS=0..2", "define.OFFSET=0,1"];
    for (keys, flags) in [("", &[][..]), ("&expect.y=x", &[]), ("", &["--input", "x=x.bin"])] {
        let result = tune(keys, &VARY, &[flags, &["--threads", "3"]].concat());
        let kept = [1, 2, 4].map(|rounds| format!("const.ROUNDS={rounds}&define.OFFSET=0"));
        assert_eq!(column(&result["candidates"], "keys"), kept, "{result:#}");
        assert_eq!(column(&result["dropped"], "code"), ["unwritten-output", "wrong-values"]);
        assert_eq!(result["verified"], !keys.is_empty());
        assert_eq!(result["summary"].as_str().unwrap().contains("Not verified"), keys.is_empty());
        assert_eq!(result["baselineUs"], result["candidates"][2]["totalUs"]);
        assert_eq!(result, tune(keys, &VARY, &[flags, &["--threads", "1"]].concat()));
        let best = &result["candidates"][0];
        let again = ascend_scenario::run(best["scenario"].as_str().unwrap());
        assert_eq!(again.timing.map(|timing| timing.total_us), best["totalUs"].as_f64());
    }
}

#[test]
fn tune_says_what_it_could_not_compare_and_can_start_from_a_failure() {
    let blind = tune("&values=off", &["define.OFFSET=1"], &[]);
    assert!(blind["summary"].as_str().unwrap().contains("may compute something else"), "{blind:#}");
    let mended = tune("&expect.y=x+1", &["define.OFFSET=0..2"], &[]);
    assert_eq!(column(&mended["candidates"], "keys"), ["define.OFFSET=1"]);
    assert!(mended["baselineUs"].is_null());
    assert_eq!(tune("&expect.y=x+9", &["define.OFFSET=1,2"], &[])["status"], "fail");
}

#[test]
fn tune_takes_two_spellings_for_one_value_and_says_if_none_is_kept() {
    let result = tune("", &["const.ROUNDS=0x2,2,2*2", "chip=910B1,Ascend910B1"], &[]);
    let kept = [2, 4].map(|rounds| format!("const.ROUNDS={rounds}&chip=Ascend910B1"));
    assert_eq!(column(&result["candidates"], "keys"), kept, "{result:#}");
    let none = tune("", &["define.OFFSET=1,2"], &[]);
    assert!(none["summary"].as_str().unwrap().contains("Only the scenario as given"), "{none:#}");
}

#[test]
fn tune_refuses_keys_that_cannot_be_varied() {
    for (vary, status, words) in [
        (&[][..], "invalid", "--vary numBlocks="),
        (&["numBlocks=1..200", "const.ROUNDS=1..51"], "over-budget", "10,000"),
        (&["numBlocks=1..99999999999"], "over-budget", "10,000"),
        (&["numBlocks=1,x"], "invalid", "numBlocks"),
        (&["numBlocks"], "invalid", "KEY=A,B,C"),
        (&["numBlocks=1", "numblocks=2"], "invalid", "twice"),
        (&["tensor.x=float:8"], "invalid", "cannot be tuned"),
        (&["arg.n=1,2"], "invalid", "no arg.n"),
        (&["const.ROUND=1"], "invalid", "ROUNDS"),
        (&["define.FIXED=2,3"], "invalid", "const.FIXED"),
        (&["define.ROUNDS=2,3"], "invalid", "const.ROUNDS"),
        (&["ROUNDS=2,3"], "invalid", "const.ROUNDS"),
        (&["length=2,3"], "invalid", "tiling.FIELD"),
        (&["const.ROUNDS=2,x"], "invalid", "whole numbers"),
        (&["numBlocks=1-4"], "invalid", "256..2048"),
    ] {
        let result = tune("", vary, &[]);
        assert_eq!(result["status"], status, "{vary:?}");
        assert!(result["summary"].as_str().unwrap().contains(words), "{result:#}");
    }
}

#[test]
fn values_that_go_wrong_in_one_line_are_one_cause() {
    let source = include_str!("../../../tests/chip/cases/wrong-values/half-exp-overflows.asc");
    let folder = folder(&[("k.asc", source.as_bytes())]);
    let keys = "chip=950&numBlocks=1&tensor.x=half:256&tensor.y=half:256&expect.y=sigmoid(x)&rtol=0.01";
    let result = json(folder.path(), &["test", keys, "--source", "k.asc"]);
    assert_eq!(keys_of_failures(&result).len(), 1, "{result:#}");
}
