//! Operator projects: what the definition, `InferShape` and the tiling function settle, and which files belong together.

use std::rc::Rc;

use ascend_device::{Chip, DType, Device};
use ascend_lang::{Direction, Kind, Prepared, Program, Request, SourceFile, TensorRequest, prepare};

const TILING_HEADER: &str = "namespace optiling {
BEGIN_TILING_DATA_DEF(Plan) TILING_DATA_FIELD_DEF(int32_t, n); END_TILING_DATA_DEF;
}";
const PORTS: &str = r#"
    Input("x").ParamType(REQUIRED).DataType({ge::DT_INT32, ge::DT_FLOAT});
    Input("w").ParamType(OPTIONAL).Follow("x", FollowType::DTYPE);
    Input("x").Format({ge::FORMAT_ND, ge::FORMAT_ND});
    Output("y").ParamType(REQUIRED).Follow("x", FollowType::DTYPE)"#;

/// An `op_host` file whose tiling function sets the field `n` to the value of `n`.
fn host(name: &str, ports: &str, n: &str, inference: &str) -> String {
    format!(
        r#"#include "plan.h"
static ge::graphStatus Tile(gert::TilingContext* context) {{
    optiling::Plan plan;
    plan.set_n({n});
    context->SetBlockDim(1);
    plan.SaveToBuffer(context->GetRawTilingData()->GetData(), context->GetRawTilingData()->GetCapacity());
    context->GetRawTilingData()->SetDataSize(plan.GetDataSize());
    return ge::GRAPH_SUCCESS;
}}
static ge::graphStatus Infer(gert::InferShapeContext* context) {{ {inference}; return ge::GRAPH_SUCCESS; }}
namespace ops {{
struct {name} : OpDef {{
    explicit {name}(const char* name) : OpDef(name) {{
        {ports};
        SetInferShape(Infer);
        AICore().SetTiling(Tile).AddConfig("ascend310b").AddConfig("ascend910b");
    }}
}};
OP_ADD({name});
}}"#
    )
}

/// A kernel that stores `value` in `y[0]`.
fn kernel(name: &str, value: &str) -> String {
    format!(
        "__global__ __aicore__ void {name}(GM_ADDR x, GM_ADDR w, GM_ADDR y, GM_ADDR workspace, GM_ADDR tiling) {{
    GET_TILING_DATA(plan, tiling);
    AscendC::GlobalTensor<DTYPE_W> weights, out;
    if (w != nullptr) weights.SetGlobalBuffer((__gm__ DTYPE_W*)w);
    out.SetGlobalBuffer((__gm__ DTYPE_Y*)y);
    out.SetValue(0, {value});
}}"
    )
}

fn request(tensors: &[(&str, &[u64])], arguments: &[(&str, &str)]) -> Request {
    let mut request = Request::new(Chip::named("Ascend910B1").expect("a chip"));
    let tensor = |(name, shape): &(&str, &[u64])| TensorRequest {
        name: (*name).into(),
        dtype: DType::Int32,
        shape: shape.to_vec(),
    };
    request.tensors = tensors.iter().map(tensor).collect();
    request.arguments = arguments.iter().map(|(name, value)| ((*name).into(), (*value).into())).collect();
    request
}

fn project(files: &[(&str, &str)], request: &Request) -> Prepared {
    let files = [files, &[("op_host/plan.h", TILING_HEADER)]].concat();
    let file = |(name, text): (&str, &str)| SourceFile { name: name.into(), text: text.into() };
    prepare(&files.into_iter().map(file).collect::<Vec<_>>(), request)
}

fn operator(host: &str, value: &str, request: &Request) -> Prepared {
    project(&[("op_host/pick.cpp", host), ("op_kernel/pick.cpp", &kernel("pick", value))], request)
}

/// Runs the kernel on tensors full of ones, and gives the last tensor's first element.
#[track_caller]
fn first_output(prepared: Prepared) -> i32 {
    let Program::Kernel(program) = prepared.program.expect("a program") else { panic!("not a kernel") };
    let mut device = Device::new(request(&[], &[]).chip);
    let allocate = |tensor: &ascend_lang::Tensor| {
        let len: u64 = tensor.shape.iter().product();
        let address = device.malloc(&tensor.name, tensor.dtype, len);
        device.memcpy_to_device(address, Rc::new(1_i32.to_le_bytes().repeat(len as usize)));
        address
    };
    let addresses: Vec<_> = prepared.interface.tensors.iter().map(allocate).collect();
    let journal = program.submit(&mut device, program.launch(), &addresses);
    device.synchronize_device();
    assert_eq!(journal.diagnostics(), []);
    let bytes = device.memcpy_to_host(addresses[addresses.len() - 1]).expect("values");
    i32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]])
}

#[track_caller]
fn refusal(prepared: Prepared) -> String {
    let error = prepared.program.err().expect("a refusal");
    assert_eq!(error.kind, Kind::Request, "{error:?}");
    error.message.en
}

#[test]
fn an_output_has_the_shape_that_is_given_or_inferred_or_broadcast() {
    let shape = |inference: &str, tensors: &[(&str, &[u64])]| {
        let prepared = operator(&host("Pick", PORTS, "0", inference), "0", &request(tensors, &[]));
        assert_eq!(prepared.program.err(), None);
        prepared.interface.tensors[2].shape.clone()
    };
    let rows = "context->GetOutputShape(0)->SetDim(0, context->GetInputShape(0)->GetDim(0))";
    let copy = "*context->GetOutputShape(0) = *context->GetInputShape(0)";
    assert_eq!(shape(rows, &[("x", &[6, 8])]), [6]);
    assert_eq!(shape(rows, &[("x", &[6, 8]), ("y", &[5])]), [5]);
    assert_eq!(shape(copy, &[("x", &[6, 1]), ("w", &[8])]), [6, 8]);
    assert_eq!(shape(copy, &[("x", &[6, 3]), ("w", &[8])]), [6, 3]);
    for useless in
        ["", "context->GetOutputShape(3)->SetDimNum(1)", "abort()", "*context->GetOutputShape(0) = {-1}"]
    {
        assert_eq!(shape(useless, &[("x", &[6, 8])]), [6, 8], "{useless}");
    }
    let broken =
        operator(&host("Pick", PORTS, "0", "Invented()"), "0", &request(&[("x", &[6]), ("y", &[6])], &[]));
    assert_eq!(
        broken.program.err().map(|error| error.kind),
        Some(Kind::Compile),
        "it is checked, needed or not"
    );
}

#[test]
fn shape_inference_may_have_a_file_of_its_own() {
    let inference = "static ge::graphStatus Tile(gert::InferShapeContext* context) {
        *context->GetOutputShape(0) = gert::Shape({3, 4});
        return ge::GRAPH_SUCCESS;
    }
    IMPL_OP_INFERSHAPE(Pick).InferShape(Tile);";
    let (host, kernel) =
        (host("Pick", PORTS, "0", "").replace("SetInferShape(Infer);", ""), kernel("pick", "0"));
    let files = [
        ("op_host/pick.cpp", &*host),
        ("op_host/pick_infer.cpp", inference),
        ("op_kernel/pick.cpp", &kernel),
    ];
    let interface = project(&files, &request(&[], &[])).interface;
    assert_eq!(interface.tensors[2].shape, [3, 4]);
    assert_eq!(interface.chips, ["ascend310b", "ascend910b"]);
}

#[test]
fn an_optional_input_can_be_left_out() {
    let host = host("Pick", PORTS, "context->GetOptionalInputShape(1) == nullptr ? 10 : 20", "");
    let run = |arguments| operator(&host, "plan.n + (w == nullptr)", &request(&[], arguments));
    assert_eq!(first_output(run(&[])), 20);
    assert_eq!(first_output(run(&[("w", "none")])), 11);
    assert!(refusal(run(&[("x", "none")])).contains("not OPTIONAL"));
}

#[test]
fn an_argument_gives_an_inputs_values_to_the_tiling_function_and_the_kernel() {
    let host = host("Pick", PORTS, "context->GetInputTensor(1)->GetData<int32_t>()[1]", "");
    let run =
        |tensors, arguments| operator(&host, "plan.n * weights.GetValue(2)", &request(tensors, arguments));
    assert_eq!(first_output(run(&[], &[("w", "2,-3,5")])), -15);
    assert!(refusal(run(&[], &[])).contains("Give them as arg.w"));
    assert!(refusal(run(&[], &[("w", "1.5")])).contains("no such value"));
    assert!(refusal(run(&[("w", &[3])], &[("w", "1,2,3")])).contains("both"));
}

#[test]
fn init_value_clears_an_output() {
    let host = host("Pick", &format!("{PORTS}.InitValue(0)"), "7", "");
    let prepared = operator(&host, "out.GetValue(5) + plan.n", &request(&[], &[]));
    assert_eq!(prepared.interface.tensors[2].direction, Direction::InPlace);
    assert_eq!(first_output(prepared), 7);
}

#[test]
fn a_type_list_goes_with_every_combination() {
    let ports =
        PORTS.replacen(r#"Follow("x", FollowType::DTYPE)"#, "DataTypeList({ge::DT_INT8, ge::DT_INT32})", 1);
    let mut request = request(&[("x", &[8]), ("w", &[8])], &[]);
    request.tensors[0].dtype = DType::Float;
    request.tensors[1].dtype = DType::Int8;
    let host = host("Pick", &ports, "0", "");
    let dtypes: Vec<_> = operator(&host, "0", &request).interface.tensors.iter().map(|it| it.dtype).collect();
    assert_eq!(dtypes, [DType::Float, DType::Int8, DType::Float]);
    request.tensors[1].dtype = DType::Half;
    assert!(refusal(operator(&host, "0", &request)).contains("does not have these types together"));
}

#[test]
fn a_folder_may_hold_several_operators_and_spare_copies() {
    let hosts = [host("PickAll", PORTS, "1", ""), host("Pick", PORTS, "2", "")];
    let kernels = [kernel("pick_all", "plan.n"), kernel("pick", "-1"), kernel("pick", "plan.n")];
    let files = [
        ("op_host/pick_all.cpp", &*hosts[0]),
        ("op_host/pick.cpp", &hosts[1]),
        ("op_kernel/notes.cpp", "// __global__ __aicore__ void pick(GM_ADDR x) {}"),
        ("op_kernel/pick_all.cpp", &kernels[0]),
        ("op_kernel/old.cpp", &kernels[1]),
        ("op_kernel/pick.cpp", &kernels[2]),
    ];
    let mut request = request(&[], &[]);
    assert_eq!(project(&files, &request).interface.entries, ["pick_all", "pick"]);
    assert_eq!(first_output(project(&files, &request)), 1);
    request.entry = Some("pick".into());
    assert_eq!(first_output(project(&files, &request)), 2);
}

#[test]
fn a_tiling_function_may_use_helpers_and_containers() {
    let helper = "#include \"sizes.h\"
    int Size(ge::DataType type) {
        static const std::map<ge::DataType, int> sizes = {{ge::DT_FLOAT16, 2}, {ge::DT_INT32, 4}};
        std::set<int> axes = {3, 1, 3};
        std::unordered_map<std::string, int> modes{{\"sum\", 1}};
        modes[\"mean\"] += 5;
        std::vector<int> dims = {2, 3}, spare;
        dims.insert(dims.begin(), 2, 1);
        dims.swap(spare);
        int total = std::accumulate(spare.rbegin(), spare.rend(), 1, std::multiplies<>()) - 2 * *spare.rbegin();
        for (const auto& mode : modes) total += mode.second;
        return 1000 * sizes.at(type) + 100 * axes.size() + 10 * total + std::gcd(12, 9) + sizes.count(ge::DT_BOOL);
    }";
    let host =
        ["#include \"sizes.h\"\n", &host("Pick", PORTS, "Size(context->GetInputDesc(0)->GetDataType())", "")];
    let (host, kernel) = (host.concat(), kernel("pick", "plan.n"));
    let files = [
        ("op_host/pick.cpp", &*host),
        ("op_host/sizes.h", "int Size(ge::DataType type);"),
        ("op_host/sizes.cpp", helper),
        ("op_kernel/pick.cpp", &kernel),
    ];
    assert_eq!(first_output(project(&files, &request(&[], &[]))), 4263);
}

#[test]
fn the_tiling_key_chooses_template_arguments_and_branches() {
    let keyed = host("Pick", PORTS, "context->SetTilingKey(GET_TPL_TILING_KEY(C_DT_INT32, 16, true))", "");
    let kernel = kernel("pick", "sizeof(T) + tiles + 100 * splits");
    let declaration = "ASCENDC_TPL_ARGS_DECL(Pick, ASCENDC_TPL_DATATYPE_DECL(T, C_DT_FLOAT, C_DT_INT32),
        ASCENDC_TPL_UINT_DECL(tiles, 2, ASCENDC_TPL_UI_LIST, 8, 16), ASCENDC_TPL_BOOL_DECL(splits, 0, 1));";
    let keyed = format!("{declaration}\n{keyed}");
    let template = format!("{declaration}\ntemplate <class T, uint32_t tiles, bool splits> {kernel}");
    let files = [("op_host/pick.cpp", &*keyed), ("op_kernel/pick.cpp", &template)];
    assert_eq!(first_output(project(&files, &request(&[], &[]))), 120);

    let keyed = host("Pick", PORTS, "context->SetTilingKey(2)", "");
    let value = "0);\n#if TILING_KEY_VAR == 2\nif (TILING_KEY_IS(2)) out.SetValue(0, 9);\n#endif\n(0";
    assert_eq!(first_output(operator(&keyed, value, &request(&[], &[]))), 9);
}

#[test]
fn what_a_project_lacks_is_named() {
    let (host, kernel) = (host("Pick", PORTS, "0", ""), kernel("pick", "0"));
    let request = request(&[], &[]);
    let message = |prepared: Prepared| prepared.program.err().expect("an error").message.en;
    let alone = [SourceFile { name: "pick.cpp".into(), text: kernel.clone() }];
    assert!(message(prepare(&alone, &request)).contains("defines its tiling struct"));
    assert!(message(project(&[("pick.cpp", &kernel)], &request)).contains("leaves tiling.n open"));
    assert!(message(project(&[("pick.cpp", &host)], &request)).contains("has no kernel"));
    let sizeless = host.replace("SetDataSize(plan.GetDataSize())", "GetData()");
    assert!(message(operator(&sizeless, "0", &request)).contains("leaves their size at 0"));
}

#[test]
fn a_launcher_may_declare_the_kernel_and_a_notebook_cell_may_name_its_file() {
    let kernel = "%%writefile one.cpp\n__global__ __aicore__ void one() {}\nvoid go() { one<<<1, nullptr, nullptr>>>(); }";
    let main = "__global__ __aicore__ void one();\nvoid go();\nint main() { go(); }";
    let mut request = request(&[], &[]);
    request.entry = Some("main".into());
    let prepared = project(&[("main.cpp", main), ("one.cpp", kernel)], &request);
    assert!(matches!(prepared.program.expect("a program"), Program::Main(_)));
}

#[test]
fn an_operator_may_be_pasted_into_one_file() {
    let host = host("Pick", PORTS, "BASE + '}' - '}' /* { */", "").replace("#include \"plan.h\"", "");
    let (shared, request) = ("constexpr int BASE = 1'000; // 共用 }\n", request(&[("x", &[8])], &[]));
    let pasted = |parts: [&str; 4]| {
        prepare(&[SourceFile { name: "pasted.asc".into(), text: parts.join("\n") }], &request)
    };
    let right = format!("using namespace AscendC;\n{}", kernel("pick", "plan.n + BASE"));
    assert_eq!(first_output(pasted([shared, TILING_HEADER, &host, &right])), 2000);
    assert_eq!(first_output(pasted([shared, &right, TILING_HEADER, &host])), 2000);

    let error = pasted([shared, TILING_HEADER, &kernel("pick", "plan.m"), &host]).program.err();
    assert_eq!(error.and_then(|error| error.place).map(|place| place.line), Some(11));
}
