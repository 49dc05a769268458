//! The hints that a program can follow: doing as they say has to remove the finding.

use ascend_scenario::{Code, Language, Report, Status, run};

use super::{faults, link};

/// Puts the calls that the race's hint quotes before the line of its later access.
fn follow_hint(source: &str, report: &Report) -> String {
    let race = &report.findings[0];
    let hint = race.hint.get(Language::English);
    let line = race.locations[0].line as usize;
    assert!(hint.contains(&format!("before line {line}")), "{hint}");
    let calls = hint.split('`').skip(1).step_by(2).map(|call| call.replace("(id)", "(3)") + ";");
    let mut lines: Vec<String> = source.lines().map(String::from).collect();
    lines.splice(line - 1..line - 1, calls);
    lines.join("\n")
}

/// Runs two accesses with nothing between them, and again as the hint has it.
fn assert_mended(chip: &str, qualifier: &str, tensors: &str, [first, second]: [&str; 2]) {
    let source = format!(
        "#include \"kernel_operator.h\"
using namespace AscendC;
__global__ {qualifier} void pair(__gm__ half* x)
{{
    GlobalTensor<half> gm;
    gm.SetGlobalBuffer(x);
    {tensors}
    PipeBarrier<PIPE_ALL>();
    {first}
    {second}
}}"
    );
    let keys = format!("chip={chip}&numBlocks=1&tensor.x=half:1024");
    let raced = run(&link(&source, &keys));
    assert_eq!(faults(&raced).first(), Some(&Code::PipeRace), "{chip}: {first} {second}");
    let mended = follow_hint(&source, &raced);
    assert_eq!(run(&link(&mended, &keys)).status, Status::Pass, "{chip}: {mended}");
}

#[test]
fn the_hint_of_a_race_in_ub_orders_its_two_pipes() {
    const TENSORS: &str = "LocalTensor<half> ub(TPosition::VECCALC, 0, 256); DataCopy(ub, gm, 256);";
    const LOAD: &str = "DataCopy(ub, gm, 256);";
    const COMPUTE: &str = "Abs(ub, ub, 256);";
    const STORE: &str = "DataCopy(gm[256], ub, 256);";
    const POKE: &str = "*(__ubuf__ int16_t*)ub.GetPhyAddr() = 0;";
    let accesses = [LOAD, COMPUTE, STORE, POKE];
    let pairs = accesses.into_iter().flat_map(|first| accesses.map(|second| [first, second]));
    for pair in pairs.filter(|[first, second]| first != second || *first == LOAD) {
        for chip in ["310P3", "950"] {
            assert_mended(chip, "__aicore__", TENSORS, pair);
        }
    }
}

#[test]
fn the_hint_of_a_race_on_a_cube_core_orders_its_two_pipes() {
    const LOAD: &str = "DataCopy(l1, gm, 256);";
    const FEED: &str = "LoadData(a, l1, LoadData2DParams{0, 1, 1, 0, 0, false, 0});";
    const MULTIPLY: &str = "Mmad(c, a, b, MmadParams{16, 16, 16, 0, false, true});";
    const STORE: &str = "{ FixpipeParamsV220 p{16, 16, 16, 16, false}; p.quantPre = QuantMode_t::F322F16; Fixpipe(gm, c, p); }";
    let tensors = [
        "LocalTensor<half> l1(TPosition::A1, 0, 256), a(TPosition::A2, 0, 256), b(TPosition::B2, 0, 256);",
        "LocalTensor<float> c(TPosition::CO1, 0, 256);",
        LOAD,
        "PipeBarrier<PIPE_ALL>(); LoadData(b, l1, LoadData2DParams{0, 1, 1, 0, 0, true, 0});",
        FEED,
        "PipeBarrier<PIPE_ALL>();",
        MULTIPLY,
    ];
    for [one, other] in [[LOAD, FEED], [FEED, MULTIPLY], [MULTIPLY, STORE], [STORE, LOAD]] {
        assert_mended("910B1", "__cube__", &tensors.join(" "), [one, other]);
        assert_mended("950", "__cube__", &tensors.join(" "), [other, one]);
    }
}

#[test]
fn a_run_with_no_reference_names_a_stride_that_was_cut() {
    let source = "#include \"kernel_operator.h\"
using namespace AscendC;
__global__ __vector__ void heads(__gm__ float* x, __gm__ float* y, uint32_t columns)
{
    GlobalTensor<float> xGm, yGm;
    xGm.SetGlobalBuffer(x);
    yGm.SetGlobalBuffer(y);
    LocalTensor<float> tile(TPosition::VECCALC, 0, 32);
    DataCopyParams rows{4, 32, 0, 0};
    rows.srcStride = (columns - 8) * sizeof(float);
    DataCopyPad(tile, xGm, rows, DataCopyPadParams{false, 0, 0, 0});
    PipeBarrier<PIPE_ALL>();
    DataCopy(yGm, tile, 32);
}";
    let keys = "chip=910B1&numBlocks=1&tensor.x=float:4x20000&tensor.y=float:4x8&arg.columns=20000";
    let report = run(&link(source, keys));
    let note = report.findings.iter().find(|finding| finding.code == Code::NotVerified).unwrap();
    assert!(note.message.get(Language::English).contains("79,968 does not fit uint16_t"));
}
