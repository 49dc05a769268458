//! `check`, and include folders.
#![cfg(not(target_arch = "wasm32"))]

#[allow(dead_code, reason = "the program is for the tests that run one")]
mod support;

use serde_json::Value;
use support::{ascend_sim, folder, json};

fn kernel(before: &str, body: &str) -> String {
    format!(
        "#include \"kernel_operator.h\"\nusing namespace AscendC;\n{before}\n\
         __global__ __vector__ void k(__gm__ float* y) {{\n{body}\n}}\n"
    )
}

fn checked(keys: &str, source: &str) -> Value {
    let files = folder(&[("k.asc", source.as_bytes())]);
    json(files.path(), &["check", keys, "--source", "k.asc"])
}

fn lines(report: &Value) -> Vec<u64> {
    report["findings"]
        .as_array()
        .into_iter()
        .flatten()
        .filter_map(|finding| finding["line"].as_u64())
        .collect()
}

#[test]
fn nothing_is_run() {
    assert_eq!(checked("", &kernel("", "for (;;) y[-1] = 0;"))["status"], "pass");
}

#[test]
fn all_errors_are_told_in_both_languages() {
    let source = kernel("", "int a = missing;\nint b = 1 + ;\nfloat* p = y;\ny[0] = a;");
    let report = checked("", &source);
    assert_eq!(report["status"], "invalid");
    assert_eq!(lines(&report), [5, 6, 7], "{report}");
    let files = folder(&[("k.asc", source.as_bytes())]);
    let (_, output) = ascend_sim(files.path(), &["check", "--source", "k.asc", "--lang", "zh"]);
    assert!(output.contains("没有声明") && output.contains("地址空间"), "{output}");
}

#[test]
fn notes_name_the_candidates_and_the_instantiation() {
    let before = "__aicore__ void Put(int*) {}\n__aicore__ void Put(int, int) {}\n\
                  template <class T> __aicore__ void Pass(T value) { Put(value); }";
    let report = checked("", &kernel(before, "Pass(1.0f);"));
    let hint = report["findings"][0]["hint"].as_str().unwrap();
    assert!(["Put(int*)", "Put(int, int)", "Pass<float>"].iter().all(|it| hint.contains(it)), "{hint}");
}

#[test]
fn only_what_exists_is_unsupported() {
    let tensor = "LocalTensor<float> t;";
    for (before, body, status) in [
        ("", "Conv3D(t, t, t);", "unsupported"),
        ("", "SetZero(t);", "invalid"),
        ("struct S { __aicore__ S() {} __aicore__ S(S other) {} };", "S a; S b = a;", "invalid"),
        ("", "switch (GetBlockIdx()) { case 0: int x = 1; case 1: break; }", "invalid"),
        ("", "Max(t, t, 0.0f, 8);", "invalid"),
        ("", "DataCopy(t, t, 8, 8);", "invalid"),
        ("", "TPipe pipe; TBuf<> buffer; pipe.InitBuffer(buffer, 1, 32);", "invalid"),
        ("#include \"kernel_operator_math.h\"", "", "invalid"),
        ("#include \"kernel_tensor.h\"", "", "pass"),
        ("#include \"adv_api/math/tanhh.h\"", "", "invalid"),
        ("#include \"adv_api/math/tanh.h\"", "", "pass"),
        ("#include \"sigmoid.h\"", "", "invalid"),
        ("#include \"torch/sigmoid.h\"", "", "unsupported"),
        ("", "GlobalTensor<float> g; g.SetGlobalBuffer((float*)y, 8);", "invalid"),
        ("", "GlobalTensor<float> g; float* p = g.GetPhyAddr(0);", "invalid"),
        ("", "GlobalTensor<float> g; g.SetGlobalBuffer(g.GetPhyAddr(1)); g.SetGlobalBuffer(&g(1));", "pass"),
        ("", "GlobalTensor<uint8_t> g; g.SetGlobalBuffer(GetUserWorkspace((GM_ADDR)y) + 32);", "pass"),
        ("", "GlobalTensor<float> g; auto& first = y[0]; g.SetGlobalBuffer(&first);", "pass"),
        ("__aicore__ void Clear(float& x) { x = 0; }", "Clear(y[0]);", "invalid"),
        ("template <class T> __aicore__ void Clear(T& x) { x = 0; }", "auto& x = y[0]; Clear(x);", "pass"),
        ("", "t.Fill(0.0f);", "invalid"),
        ("", "t.GetTensorTrait();", "unsupported"),
        ("", "TPipe pipe; pipe.AllocBuffer(32);", "invalid"),
        ("", "Cast(t, t, RoundMode::CAST_NEAREST, 8);", "invalid"),
        ("", "DataCopy(t, y, 8);", "invalid"),
        ("", "y[0] = -FLT_MAX;", "invalid"),
        ("#include <cfloat>", "y[0] = -FLT_MAX;", "pass"),
        ("", "int* p = new int;", "invalid"),
        ("", "std::vector<int> v;", "invalid"),
        ("struct S { __aicore__ virtual void f() {} };", "S s; S* p = &s; p->f();", "invalid"),
        ("constexpr int Twice(int n) { return 2 * n; }", "y[0] = Twice(GetBlockIdx());", "invalid"),
        ("constexpr int Twice(int n) { return 2 * n; }", "constexpr int n = Twice(2); y[0] = n;", "pass"),
    ] {
        let report = checked("", &kernel(before, &format!("{tensor} {body}")));
        assert_eq!(report["status"], status, "{before}{body}: {report}");
    }
}

#[test]
fn the_rules_of_device_code_depend_on_the_chip() {
    for (body, refusing, accepting) in [
        ("half a = y[0]; y[0] = a + a;", "chip=910B1", "chip=950"),
        ("half a = y[0]; y[0] = -a;", "chip=910B1", "chip=950"),
        ("half a = y[0]; y[0] = a * 2.0f;", "chip=910B1", "chip=950"),
        ("y[0] = (float)*(__gm__ double*)y;", "chip=950", "chip=910B1"),
        ("uint32_t n = 1; float f = n; y[0] = f;", "chip=910B1", "chip=950"),
        ("*(__gm__ bfloat16_t*)y = y[1];", "chip=910B1", "chip=950"),
        ("PipeBarrier<PIPE_S>();", "chip=950", "chip=910B1"),
        ("LocalTensor<float> t; Copy(t, t, 8);", "chip=910B1", "chip=950"),
        (
            "LocalTensor<int32_t> t; LocalTensor<int8_t> b; Cast(t, b, RoundMode::CAST_NONE, 8);",
            "chip=910B1",
            "chip=950",
        ),
        ("y[0] = y[0] * 100.0;", "chip=950", "chip=910B1"),
        ("y[0] = *(__gm__ bfloat16_t*)y;", "chip=910B1", "chip=950"),
        ("uint32_t n = 1; y[0] = (float)n;", "chip=910B1", "chip=950"),
        ("LocalTensor<float> t; Subs(t, t, 1.0f, 8);", "chip=910B1", "chip=950"),
    ] {
        assert_eq!(checked(refusing, &kernel("", body))["status"], "invalid", "{body}");
        assert_eq!(checked(accepting, &kernel("", body))["status"], "pass", "{body}");
    }
}

#[test]
fn what_is_unsupported_costs_a_run_nothing_until_it_is_reached() {
    let source = kernel("", "LocalTensor<float> t; if (GetBlockIdx() == 1) Conv3D(t, t, t);\ny[0] = 1;");
    let files = folder(&[("k.asc", source.as_bytes())]);
    let status = |keys| json(files.path(), &["run", keys, "--source", "k.asc"])["status"].clone();
    assert_eq!(status("tensor.y=float:1&numBlocks=1"), "pass");
    assert_eq!(status("tensor.y=float:1&numBlocks=2"), "unsupported");
}

#[test]
fn what_an_unseen_header_or_macro_may_declare_is_no_error() {
    let report = checked("", &kernel("#include \"common/sizes.h\"", "y[0] = Sizes::TILE;"));
    assert_eq!(report["status"], "unsupported");
    let message = report["findings"][1]["message"].as_str().unwrap();
    assert!(message.contains("`Sizes`") && message.contains("common/sizes.h"), "{message}");
    let report =
        checked("", &kernel("struct S { int n; };", "GET_TILING_DATA_SOMEHOW(S, data, y);\ny[0] = data.n;"));
    assert_eq!(report["status"], "unsupported", "{report}");
}

#[test]
fn a_stray_parenthesis_or_directive_hides_no_other_error() {
    let report = checked("", &kernel("#inclde <cstdint>", "int a = (1 + 2;\nint b = missing;\ny[0] = 1];"));
    assert_eq!(lines(&report), [3, 5, 6, 7], "{report}");
}

#[test]
fn catlass_learns_the_architecture_that_its_build_would_tell_it() {
    let source = kernel(
        "#if defined(CATLASS_ARCH) && CATLASS_ARCH == 2201\nconstexpr int N = 1;\n#endif",
        "y[0] = N;",
    );
    assert_eq!(checked("chip=910B1", &source)["status"], "pass");
    assert_eq!(checked("chip=950", &source)["status"], "invalid");
}

#[test]
fn a_conversion_in_a_template_is_refused_only_if_the_optimiser_keeps_it() {
    let before = "template <class T> __aicore__ float Read(__gm__ T* x, bool is_plain) { return is_plain ? (float)*x : 0; }";
    let status = |is_plain| {
        let source = kernel(before, &format!("y[0] = 1; y[0] = Read((__gm__ bfloat16_t*)y, {is_plain});"));
        let files = folder(&[("k.asc", source.as_bytes())]);
        json(files.path(), &["run", "tensor.y=float:1&numBlocks=1", "--source", "k.asc"])["status"].clone()
    };
    assert_eq!([status(false), status(true)], ["pass", "invalid"]);
}

#[test]
fn a_floats_abs_is_unsupported_where_it_may_be_that_of_an_int() {
    for (before, status) in [
        ("#include <cmath>", "unsupported"),
        ("#include <math.h>", "pass"),
        ("#include <cmath>\nusing namespace std;", "pass"),
        ("#include <cmath>\nusing std::abs;", "pass"),
    ] {
        let report = checked("", &format!("{before}\nint main() {{ return abs(-2) < abs(-2.5f); }}"));
        assert_eq!(report["status"], status, "{before}: {report}");
    }
}

#[test]
fn include_folders_are_searched_in_their_order() {
    let source = kernel("#include <size.h>\nstatic_assert(SIZE == 2);", "");
    let files = folder(&[
        ("src/k.asc", source.as_bytes()),
        ("one/size.h", b"constexpr int SIZE = 1;"),
        ("two/size.h", b"constexpr int SIZE = 2;"),
    ]);
    let status = |first, second| {
        json(files.path(), &["check", "--source", "src/k.asc", "-I", first, "-I", second])["status"].clone()
    };
    assert_eq!(status("two", "one"), "pass");
    assert_eq!(status("one", "two"), "invalid");
}
