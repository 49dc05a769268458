//! Examples of the findings that only source has.

use ascend_scenario::source::{self, SourceFile};
use ascend_scenario::{Code, Finding, Scenario, Status, run};

/// `before`, then one of two lines, then `after`.
fn either(before: &str, failing: &str, repaired: &str, after: &str) -> String {
    format!("{before}\n#ifndef REPAIRED\n    {failing}\n#else\n    {repaired}\n#endif\n{after}")
}

fn in_kernel(before: &str, failing: &str, repaired: &str) -> (String, &'static str) {
    let head = "#include \"kernel_operator.h\"\n__global__ __vector__ void example(uint32_t n)\n{";
    (either(&format!("{head}{before}"), failing, repaired, "}"), "numBlocks=1&arg.n=4")
}

/// A call from the first 64 floats of `x` to those of `y`, with 64 more at `work`, on the chip that `keys` name.
fn on_floats(keys: &'static str, failing: &str, repaired: &str) -> (String, &'static str) {
    let head = "#include \"kernel_operator.h\"
using namespace AscendC;
__global__ __aicore__ void example(float value)
{
    TPipe pipe;
    TBuf<> buffer;
    pipe.InitBuffer(buffer, 768);
    LocalTensor<float> x = buffer.Get<float>(), y = x[64];
    LocalTensor<uint8_t> work = x[128].ReinterpretCast<uint8_t>();
    Duplicate(x, value, 64);";
    (either(head, failing, repaired, "}"), keys)
}

fn in_main(before: &str, failing: &str, repaired: &str) -> (String, &'static str) {
    (
        either(
            &format!("#include \"acl/acl.h\"\n#include \"data_utils.h\"\nint main()\n{{{before}"),
            failing,
            repaired,
            "}",
        ),
        "entry=main",
    )
}

fn in_matmul(failing: &str, repaired: &str) -> (String, &'static str) {
    let head = r#"#include "lib/matmul_intf.h"
using namespace AscendC;
__global__ __mix__(1, 1) void example(__kfc_workspace__ GM_ADDR workspace)
{
    typedef MatmulType<TPosition::GM, CubeFormat::ND, float> Matrix;
    Matmul<Matrix, Matrix, Matrix> mm;
    TPipe pipe;
    TBuf<> buffer;"#;
    (either(head, failing, repaired, "}"), "numBlocks=1")
}

const PIPE: &str = "\n    AscendC::TPipe pipe;";
const HAND_OVER: &str = r#"#include "kernel_operator.h"
using namespace AscendC;
__global__ __mix__(0, 1) void hand_over(__gm__ float* z)
{
    GlobalTensor<float> zGm;
    zGm.SetGlobalBuffer(z);
    if (GetBlockIdx() == 0) zGm.SetValue(0, 7.0f);
#ifdef REPAIRED
    DataCacheCleanAndInvalid<float, CacheLine::SINGLE_CACHE_LINE>(zGm);
#endif
    SyncAll();
    if (GetBlockIdx() == 1) printf("%f", zGm.GetValue(0));
}"#;
const ALLOCATE: &str = "\n    float* x;\n    aclrtMalloc((void**)&x, 32, ACL_MEM_MALLOC_HUGE_FIRST);";
const FILL: &str = r#"#include "acl/acl.h"
#include "kernel_operator.h"
__global__ __vector__ void fill(__gm__ float* z)
{
    AscendC::GlobalTensor<float> zGm;
    zGm.SetGlobalBuffer(z);
    zGm.SetValue(0, 7.0f);
}"#;
const RECIPROCAL: &str = r#"#include "kernel_operator.h"
__global__ __vector__ void reciprocal(__gm__ float* x, __gm__ float* z)
{
    z[0] = 1.0f / x[0];
}"#;
const SIGN: &str = r#"#include "kernel_operator.h"
__global__ __vector__ void sign(__gm__ float* x, __gm__ float* z)
{
    int first = 16 * AscendC::GetBlockIdx();
    for (int i = first; i < first + 16; i++) {
        if (x[i] < 0) z[i] = -1; else z[i] = 1;
    }
}"#;
const LAUNCH: &str = "
int main()
{
    float *z, result;
    aclrtMalloc((void**)&z, 4, ACL_MEM_MALLOC_HUGE_FIRST);
    fill<<<1, nullptr, nullptr>>>(z);
#ifdef REPAIRED
    aclrtSynchronizeDevice();
#endif
    aclrtMemcpy(&result, 4, z, 4, ACL_MEMCPY_DEVICE_TO_HOST);
}";

/// Two scenarios' commands, and their findings.
fn pair(files: &[SourceFile], keys: [&str; 2]) -> (String, [Vec<Finding>; 2]) {
    let reports = keys.map(|keys| {
        let mut scenario = Scenario::parse(&format!("kernel=source&{keys}")).expect("the keys are valid");
        scenario.set_packed_source(&source::pack(files).expect("the source is small"));
        run(&scenario.to_string())
    });
    assert_eq!(reports[1].status, Status::Pass, "{}: {:?}", files[0].text, reports[1].findings);
    let [failing, repaired] = keys.map(|keys| format!("ascend-sim run '{keys}' --source example.asc"));
    (format!("```sh\n{failing}\n{repaired}  # repaired\n```"), reports.map(|report| report.findings))
}

/// A built-in kernel as source, in two scenarios.
fn built_in(scenarios: [&str; 2], are_source: [bool; 2]) -> [Vec<Finding>; 2] {
    [0, 1].map(|n| match are_source[n] {
        true => run(&source::edit_as_source(scenarios[n]).expect("it is a built-in kernel")).findings,
        false => run(scenarios[n]).findings,
    })
}

pub fn example(code: Code) -> Option<(String, [Vec<Finding>; 2])> {
    let (text, keys) = match code {
        Code::CompileError => in_kernel("", "return n;", "return;"),
        Code::DivisionByZero => in_kernel(
            "",
            "AscendC::printf(\"%u\", 64 / (n / 8));",
            "AscendC::printf(\"%u\", 64 / ((n + 7) / 8));",
        ),
        Code::BadAccess => in_kernel("\n    int32_t dims[4] = {};", "dims[n] = 1;", "dims[n - 1] = 1;"),
        Code::EndlessLoop => {
            in_kernel("\n    uint32_t done = 0;", "while (done < n) {}", "while (done < n) ++done;")
        }
        Code::WrappedOffset => {
            let head = "#include \"kernel_operator.h\"
using namespace AscendC;
__global__ __vector__ void example(GM_ADDR x, uint32_t row)
{
    GlobalTensor<float> xGm;
    LocalTensor<float> head(TPosition::VECCALC, 0, 8);";
            let text = either(
                head,
                "xGm.SetGlobalBuffer((__gm__ float*)(x + row * 1048576));",
                "xGm.SetGlobalBuffer((__gm__ float*)(x + uint64_t(row) * 1048576));",
                "    DataCopy(head, xGm, 8);\n}",
            );
            (text, "numBlocks=1&tensor.x=float:4097x262144&arg.row=4096&values=off")
        }
        Code::Aborted => in_kernel("", "if (n < 8) AscendC::Trap();", "if (n < 8) return;"),
        Code::ScratchTooSmall => {
            on_floats("arg.value=1", "Tanh(y, x, work[192], 64);", "Tanh(y, x, work, 64);")
        }
        Code::ScratchOverlap => {
            on_floats("arg.value=1", "Tanh(y, x, y.ReinterpretCast<uint8_t>(), 64);", "Tanh(y, x, work, 64);")
        }
        Code::InputRange => {
            on_floats("arg.value=2", "Asin(y, x, 64);", "Mins(x, x, 1.0f, 64), Asin(y, x, 64);")
        }
        Code::ForbiddenUse => on_floats("arg.value=1", "Tanh(x, x, 64);", "Tanh(y, x, 64);"),
        Code::CoarseResult => {
            on_floats("arg.value=3", "Reciprocal(y, x, 64);", "Duplicate(y, 1.0f, 64), Div(y, y, x, 64);")
        }
        Code::ClippedResult => on_floats(
            "chip=950&arg.value=-90",
            "Exp(y, x, 64);",
            "static constexpr ExpConfig keeps = {ExpAlgo::PRECISION_1ULP_FTZ_FALSE};\n    Exp<float, keeps>(y, x, 64);",
        ),
        Code::UninitializedVariable => in_kernel(
            "\n    uint32_t tiles;",
            "if (tiles > n) return;",
            "tiles = n / 2; if (tiles > n) return;",
        ),
        Code::SecondPipe => in_kernel(PIPE, "AscendC::TPipe second;", "AscendC::TPipe& second = pipe;"),
        Code::EventId => in_kernel(
            "\n    using namespace AscendC;\n    LocalTensor<float> tile(TPosition::VECIN, 0, 8);",
            "SetFlag<HardEvent::V_S>(7); WaitFlag<HardEvent::V_S>(7);",
            "SetFlag<HardEvent::V_S>(0); WaitFlag<HardEvent::V_S>(0);",
        ),
        Code::CrossCoreFlag => {
            let head = "#include \"kernel_operator.h\"
using namespace AscendC;
__global__ __mix__(1, 2) void example() {
    for (int tile = 0; tile < 32; tile++) {
        if ASCEND_IS_AIC CrossCoreSetFlag<2, PIPE_FIX>(0);
        if ASCEND_IS_AIV CrossCoreWaitFlag(0);";
            let unanswered = "    // Nothing holds the cube core back.";
            let answered =
                "    if ASCEND_IS_AIV CrossCoreSetFlag<2, PIPE_MTE3>(1); else CrossCoreWaitFlag(1);";
            (either(head, unanswered, answered, "    }\n}"), "chip=910B1&numBlocks=1")
        }
        Code::SurplusGroups => {
            let kernel = "#include \"kernel_operator.h\"\n__global__ __mix__(1, 2) void example() {}";
            (kernel.into(), "chip=910B1&numBlocks=48")
        }
        Code::DataCache => (HAND_OVER.into(), "numBlocks=2&tensor.z=float:1"),
        Code::MatmulOrder => in_matmul(
            "pipe.InitBuffer(buffer, 32); REGIST_MATMUL_OBJ(&pipe, GetSysWorkSpacePtr(), mm);",
            "REGIST_MATMUL_OBJ(&pipe, GetSysWorkSpacePtr(), mm); pipe.InitBuffer(buffer, 32);",
        ),
        Code::SystemWorkspace => in_matmul(
            "REGIST_MATMUL_OBJ(&pipe, GetSysWorkSpacePtr(), mm); GetSysWorkSpacePtr()[0] = 1;",
            "REGIST_MATMUL_OBJ(&pipe, GetSysWorkSpacePtr(), mm); GetUserWorkspace(workspace)[0] = 1;",
        ),
        Code::PathRefused => in_main(
            "\n    float x = 1;",
            "WriteFile(\"../x.bin\", &x, 4);",
            "WriteFile(\"output/x.bin\", &x, 4);",
        ),
        Code::WrongSide => in_main(ALLOCATE, "x[0] = 0;", "aclrtMemset(x, 32, 0, 32);"),
        Code::UseAfterFree => in_main(
            ALLOCATE,
            "aclrtFree(x); aclrtMemset(x, 32, 0, 32);",
            "aclrtMemset(x, 32, 0, 32); aclrtFree(x);",
        ),
        Code::FreedEarly => {
            let launch =
                LAUNCH.replace("aclrtMemcpy(&result, 4, z, 4, ACL_MEMCPY_DEVICE_TO_HOST)", "aclrtFree(z)");
            (format!("{FILL}{}", launch.replace("*z, result", "*z")), "entry=main")
        }
        Code::ExitStatus => in_main("", "return 1;", "return 0;"),
        Code::PrintedFailure => in_main("", "printf(\"test failed!\\n\");", "printf(\"0 errors\\n\");"),
        Code::NotFinite => {
            (RECIPROCAL.into(), "numBlocks=1&tensor.x=float:1&tensor.z=float:1&expect.z=1/x&range.x=0:0")
        }
        Code::UnusedDefine => (in_main("", "return 1;", "return 0;").0, "entry=main&define.REPIARED=1"),
        Code::Sampled => (SIGN.into(), "numBlocks=8&tensor.x=float:100000000&tensor.z=float:128"),
        Code::NotSynchronized => (format!("{FILL}{LAUNCH}"), "entry=main"),
        Code::NotVerified => (FILL.replace("#include \"acl/acl.h\"\n", ""), "numBlocks=1&tensor.z=float:1"),
        Code::MissingFile => {
            let body =
                "    float x[8];\n    size_t size = 0;\n    ReadFile(\"input/x.bin\", size, x, sizeof(x));";
            (format!("#include \"data_utils.h\"\nint main()\n{{\n{body}\n}}"), "entry=main")
        }
        Code::TilingFailed => {
            let words = "Open `scheme=even&shape=7` and choose \"Edit as source\": the tiling function finds no tile for 8 blocks. With `shape=64` it does.";
            return Some((
                words.into(),
                built_in(["scheme=even&shape=7", "scheme=even&shape=64"], [true; 2]),
            ));
        }
        Code::StandInTiler => {
            let words = "Open `kernel=matmul` and choose \"Edit as source\". The built-in kernel says the same beside its launch.";
            return Some((words.into(), built_in(["kernel=matmul"; 2], [true, false])));
        }
        _ => return None,
    };
    let repair = match code {
        Code::NotVerified => "expect.z=7",
        Code::MissingFile => "file.input/x.bin=float",
        _ => "define.REPAIRED=1",
    };
    let file = SourceFile { name: "example.asc".into(), text };
    let repaired = match code {
        Code::NotFinite => keys.replace("0:0", "1:2"),
        Code::Sampled => keys.replace("100000000", "128"),
        Code::SurplusGroups => keys.replace("48", "24"),
        Code::UnusedDefine => keys.replace("REPIARED", "REPAIRED"),
        _ => format!("{keys}&{repair}"),
    };
    let (commands, findings) = pair(std::slice::from_ref(&file), [keys, &repaired]);
    Some((format!("```cpp\n{}\n```\n\n{commands}", file.text), findings))
}
