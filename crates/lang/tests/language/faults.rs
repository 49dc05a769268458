//! Each kind of fault is found, at its place. A `§` marks where in the source that is.

use ascend_lang::Kind::{self, *};

use super::run;

pub fn assert_faults(cases: &[(&str, Kind, &str)], frame: impl Fn(&str) -> String) {
    let mut wrong = Vec::new();
    for (marked, kind, words) in cases {
        let text = frame(marked);
        let before = text.split_once('§').map(|parts| parts.0);
        let place = before.map(|before| {
            (
                before.split('\n').count() as u32,
                before.rsplit('\n').next().unwrap_or_default().chars().count() as u32 + 1,
            )
        });
        let faults = run(&text.replace('§', "")).1;
        let is_right = faults.first().is_some_and(|fault| {
            let is_placed = fault
                .place
                .is_some_and(|found| place.is_none_or(|place| place == (found.line, found.column)));
            let is_translated = fault.message.zh.contains(|c: char| !c.is_ascii()) || words.starts_with('#');
            fault.kind == *kind
                && is_placed
                && is_translated
                && format!("{} {}", fault.message.en, fault.hint.en).contains(words)
        });
        if !is_right {
            let found = faults.first().map(|fault| {
                (fault.kind, fault.place.map(|place| (place.line, place.column)), &fault.message.en)
            });
            wrong.push(format!("{:.120}\n    wanted {kind:?} at {place:?}, found {found:?}", marked));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

pub fn in_kernel(body: &str) -> String {
    format!(
        "#include \"kernel_operator.h\"\r\nusing namespace AscendC; // 长度\r\n__global__ __aicore__ void k(GM_ADDR x) {{\n/* 注释 */ {body}\n}}"
    )
}

#[test]
fn syntax_and_type_errors_point_at_their_token() {
    let cases = [
        ("int a = §1\nint b = 2;", Compile, "`;` is missing"),
        ("int a = 1§；", Compile, "full-width"),
        ("int a = §(1 + 2;", Compile, "no partner"),
        ("int a = 1 + §;", Compile, "Expected an expression"),
        ("int length = 1; int b = §lenght;", Compile, "Did you mean `length`"),
        ("int a = §TILE_LENGTH;", Compile, "define.TILE_LENGTH"),
        ("int a; float §a;", Compile, "already declared"),
        ("const int a = 1; a §= 2;", Compile, "const"),
        ("int* p = §x;", Compile, "`__gm__ uint8_t*` cannot be converted to `int*`"),
        ("float f = 1; f §% 2;", Compile, "cannot be applied"),
        ("TPipe pipe; pipe§->Reset();", Compile, "not a pointer"),
        ("TPipe pipe; pipe.§Initbuffer();", Compile, "`InitBuffer`"),
        ("TPipe §pipe(); pipe.Reset();", Compile, "declared as a function"),
        ("LocalTensor<half> a; GlobalTensor<half> b; Add(a, §b, a, 8);", Compile, "needs a LocalTensor"),
        ("§LocalTensor t;", Compile, "needs its arguments"),
        ("LocalTensor<half> a; GlobalTensor<float> b; §DataCopy(a, b, 8);", Compile, "`half` and `float`"),
        ("TQue<TPosition::VECIN, 1> q; q.§AllocTensor();", Compile, "template argument `T`"),
        ("int n = 2; TQue<TPosition::VECIN, §n> q;", Compile, "constant"),
        ("§static_assert(sizeof(half) == 4, \"wide\");", Compile, "wide"),
        ("§break;", Compile, "outside any loop"),
        ("§return 1;", Compile, "void"),
        ("int a = §09;", Compile, "not a valid number"),
        ("§/* never closed", Compile, "never closed"),
        ("\n§#error stop here\n", Compile, "#error stop here"),
        ("\n#define TWO(a, b) a\nint c = §TWO(1);", Compile, "takes 2 arguments"),
        ("\n#define BAD nothing\nint c = §BAD;", Compile, "`nothing` is not declared"),
        ("\n§#if 1\n", Compile, "no #endif"),
    ];
    assert_faults(&cases, in_kernel);
}

#[test]
fn the_rules_for_kernels_hold() {
    let cases = [
        ("__global__ __aicore__ int §k() { return 1; }", Compile, "must return void"),
        ("struct S { __global__ __aicore__ void §k() {} };", Compile, "member of a class"),
        ("__global__ __aicore__ void k(int& §n) {}", Compile, "reference"),
        ("int host() { return 1; }\n__global__ __aicore__ void k() { §host(); }", Compile, "host function"),
        ("__aicore__ void device() {}\nint main() { §device(); }", Compile, "device function"),
        ("__global__ __aicore__ void k() {}\nint main() { §k(); }", Compile, "<<<"),
        ("__global__ __aicore__ void k() { §k<<<1, 0, nullptr>>>(); }", Compile, "Only the host"),
        ("void plain() {}\nint main() { §plain<<<1, 0, nullptr>>>(); }", Compile, "not marked `__global__`"),
        ("__global__ §__mix__(2, 1) void k() {}", Compile, "ratio"),
        ("__aicore__ void unused() { §oops; }\n__global__ __aicore__ void k() {}", Compile, "not declared"),
        (
            "__aicore__ void §missing();\n__global__ __aicore__ void k() { missing(); }",
            Compile,
            "none of the files defines",
        ),
        ("__global__ __aicore__ void k() { §GetBlockIdx(); }", Compile, "AscendC::GetBlockIdx"),
    ];
    assert_faults(&cases, str::to_string);
}

#[test]
fn what_is_not_modelled_is_named() {
    let cases = [
        ("LocalTensor<half> a; a.§GetTensorTrait();", Unsupported, "`GetTensorTrait`"),
        ("AscendC::§MicroAPI::RegTensor<float> r;", Unsupported, "`MicroAPI`"),
        ("long double a = 1;", Unsupported, "`long double`"),
        ("struct B {}; struct S : virtual §B {}; S s;", Unsupported, "virtual"),
        ("§asm(\"nop\");", Unsupported, "`asm`"),
        ("if (x != nullptr) { §Conv3D(); }", Unsupported, "`Conv3D`"),
    ];
    assert_faults(&cases, in_kernel);
}

#[test]
fn what_no_run_can_reach_need_not_be_modelled() {
    let text = "#include <torch/extension.h>\n\
                template <int n> __aicore__ void cube() { AscendC::Conv3D(); }\nvoid host() { torch::Tensor t; }\n\
                __global__ __aicore__ void k() { int n = 0; if (n > 99) { cube<1>(); } }";
    assert_eq!(run(text).1, []);
}

#[test]
fn faults_at_run_time_end_in_a_finding() {
    let cases = [
        ("int zero = GetBlockNum() - 1; int a = 1 §/ zero; if (a) return;", DivisionByZero, "zero"),
        ("int a[4] = {}; int i = 4; a§[i] = 1;", BadAccess, "index 4 is outside an array of 4"),
        ("struct { int a[2]; int b; } s = {}; int i = -1; s.a§[i] = 1;", BadAccess, "index -1"),
        ("int a[4] = {}; int* p = a; p[4] = 1;", BadAccess, "offset 16 of an object of 16 bytes"),
        ("int* p = nullptr; *p = 1;", BadAccess, "null"),
        ("*(int*)0x123456789abc = 1;", BadAccess, "far outside"),
        ("GlobalTensor<float> g; g.§GetValue(0);", BadAccess, "never given a buffer"),
        ("auto f = [] { int a = 1; return &a; }; int b = *f();", BadAccess, "has returned"),
        ("int n; if (n §> 2) { n = 0; }", Uninitialized, "never given a value"),
        ("§assert(GetBlockNum() == 2, \"two\");", Aborted, "GetBlockNum() == 2"),
        ("auto f = [](int a) -> int { if (a) return 1; §}; f(0);", Aborted, "without returning"),
        ("x[0] = 1; for (uint64_t n = 0; x[0] == 1 && n != 1ULL << 40; n++) { for (int i = 0; i < 100; i++) {} }", OverBudget, "useful instruction"),
        (
            "GlobalTensor<uint8_t> g; g.SetGlobalBuffer(x); LocalTensor<uint8_t> t(TPosition::VECIN, 0, 32); x[0] = 1;
             §for (uint32_t i = 8; i >= GetTaskRatio() - 1; i--) { DataCopy(t, g, 32); PipeBarrier<PIPE_ALL>(); DataCopy(g, t, 32); PipeBarrier<PIPE_ALL>(); }",
            OverBudget,
            "copies in and out",
        ),
    ];
    assert_faults(&cases, in_kernel);
}

#[test]
fn a_loop_that_cannot_end_is_named() {
    let loops = [
        "§for (int i = 0; i < 64;) x[i] = 1;",
        "§for (uint32_t i = 8; i >= 0; i--) { for (int j = 0; j < 99; j++) {} x[0] = 0; }",
        "§for (size_t i = 8; i >= 0; --i) {}",
        "§for (uint8_t i = 0; i < 300; i++) {}",
        "§for (uint16_t i = 0; i < 65000; i += 1024) {}",
        "§for (int i = 0; i != 7; i += 2) {}",
        "§for (int i = 0; i < 10; i = (i + 1) % 10) {}",
        "§for (int i = 0; i < GetBlockNum(); i += GetBlockNum() - 1) {}",
        "for (int i = 0; i < 4; i++) { int j = 0, sum = 0; §while (j < 4) sum += i; }",
        "int rest = 99, tile = GetBlockNum() - 1; §while (rest > 0) rest -= rest < tile ? rest : tile;",
        "x[0] = 1; int hits = 0; §for (int i = 0; i < 64;) { if (x[0] > 0) hits++; }",
        "struct { int n = 9, sum[4] = {}; __aicore__ void Add() { for (int j = 0; j < 4; j++) sum[j]++; }
           __aicore__ void Run() { §for (int i = 0; i < n;) Add(); } } object; object.Run();",
        "TPipe pipe; TQue<TPosition::VECIN, 1> q; pipe.InitBuffer(q, 1, 256); GlobalTensor<uint8_t> g; g.SetGlobalBuffer(x);
         §for (int i = 0; i < 2;) { auto t = q.AllocTensor<uint8_t>(); DataCopy(g[i * 32], t, 32); PipeBarrier<PIPE_ALL>();
           q.EnQue(t); t = q.DeQue<uint8_t>(); t.SetValue(0, 1); q.FreeTensor(t); }",
    ];
    assert_faults(&loops.map(|body| (body, EndlessLoop, "never ends")), in_kernel);
    let on_host = [
        "std::vector<float> v(8); §for (size_t i = 0; i < v.size();) v[i] += 1;",
        "§for (int i = 0; i < 3;) { k<<<1, 0, nullptr>>>(); aclrtSynchronizeStream(nullptr); }",
    ];
    assert_faults(&on_host.map(|body| (body, EndlessLoop, "never ends")), |body| {
        format!("__global__ __aicore__ void k() {{}}\nint main() {{\n{body}\n}}")
    });
}

/// Each is searched on its way, and ends by a way that is easy to miss.
#[test]
fn a_long_loop_that_ends_is_not_accused() {
    let loops = [
        "for (int i = 0; i < 1;) { if (++count == N) i = 1; }",
        "int i = 0, *p = &i; while (i < 1) { if (++count == N) *p = 1; }",
        "int a[4] = {}; while (a[3] == 0) a[++count / (N / 3)] = 1;",
        "while (true) { if (++count == N) exit(0); }",
        "while (!done) finish_at(N);",
        "struct { int a, b; } s = {}, t = {0, 1}; while (s.b == 0) { if (++count == N) s = t; }",
        "int i = 0; while (i == 0) { if (++count == N) memset(&i, 1, 1); }",
        "int* p = new int(0); while (*p == 0) { int* q = new int(++count == N); *p = *q; delete q; }",
        "for (uint16_t i = 1; i != 0; i++) {}",
        "for (uint32_t i = N; i < N + 1; i--) {}",
        "for (float f = 0; f < N; f += 1) {}",
        "void (*step)(int) = finish_at; while (!done) step(N);",
    ];
    for body in loops {
        let source = format!(
            "constexpr int N = 60000; int count; bool done;\n\
             void finish_at(int n) {{ for (int i = 0; i < 1; i++) done = ++count == n; }}\nint main() {{ {body} }}"
        );
        assert_eq!(run(&source).1, [], "{body}");
    }
}

#[test]
fn host_programs_have_their_own_faults() {
    let cases = [
        ("void* p = malloc(8); free(p); *(int*)p = 1;", UseAfterFree, "freed"),
        ("aclrtFree(d); §k<<<1, 0, nullptr>>>(d);", UseAfterFree, "`x`"),
        ("uint8_t h[64]; §k<<<1, 0, nullptr>>>(h);", WrongSide, "host memory"),
        ("d[0] = 1;", WrongSide, "aclrtMemcpy"),
        ("uint8_t h[64]; §aclrtMemcpy(h, 64, d, 64, ACL_MEMCPY_HOST_TO_DEVICE);", WrongSide, "`dst`"),
        ("uint8_t h[99] = {}; §aclrtMemcpy(d, 99, h, 99, ACL_MEMCPY_HOST_TO_DEVICE);", BadAccess, "64 bytes"),
        (
            "uint8_t h[64]; k<<<1, 0, nullptr>>>(d); §aclrtMemcpy(h, 64, d, 64, ACL_MEMCPY_DEVICE_TO_HOST);",
            NotSynchronized,
            "`k`",
        ),
        ("§WriteFile(\"output/../../x.bin\", &d, 1);", PathRefused, "../../x.bin"),
        ("k<<<1, 0, nullptr>>>(d); §aclrtMemset(d, 64, 0, 64);", NotSynchronized, "aclrtMemset"),
        ("uint8_t h[64]; §aclrtMemcpy(h, 64, d, 64, ACL_MEMCPY_DEVICE_TO_HOST);", Uninitialized, "no launch"),
        ("void* h; aclrtMallocHost(&h, 64); §WriteFile(\"y.bin\", h, 64);", Uninitialized, "64 of the 64"),
        (
            "void* h; aclrtMallocHost(&h, 64); aclrtMemcpy(d, 64, h, 64, ACL_MEMCPY_HOST_TO_DEVICE); §aclrtMemcpy(h, 64, d, 64, ACL_MEMCPY_DEVICE_TO_HOST);",
            Uninitialized,
            "nothing has written",
        ),
        (
            "void* h = malloc(64); aclrtMemset(d, 64, 0, 64); aclrtMemcpyAsync(h, 64, d, 64, ACL_MEMCPY_DEVICE_TO_HOST, nullptr); free(h); §aclrtResetDevice(0);",
            NotSynchronized,
            "was freed before",
        ),
        ("COPY_BACK if (h[0]) return 1;", NotSynchronized, "aclrtMemcpyAsync"),
        ("COPY_BACK std::cout << h[1] + 1.0f;", NotSynchronized, "aclrtMemcpyAsync"),
        ("COPY_BACK §WriteFile(\"y.bin\", h, 64);", NotSynchronized, "aclrtMemcpyAsync"),
        (
            "COPY_BACK aclrtSynchronizeStream(nullptr); if (h[0] == 0) exit(1 §/ (int)h[0]);",
            DivisionByZero,
            "zero",
        ),
        ("§WriteFile(\"/x.bin\", &d, 1);", PathRefused, "/x.bin"),
        ("size_t n; §ReadFile(\"./input//x.bin\", n, &d, 8);", MissingFile, "input/x.bin"),
        ("§system(\"ls\");", Unsupported, "system"),
        ("std::vector<int> v(3); v§[3] = 1;", BadAccess, "index 3"),
        ("try { if (d) §throw std::runtime_error(\"no\"); } catch (...) {}", Unsupported, "`catch`"),
        ("std::vector<float> v(1UL << 40);", OverBudget, "host memory"),
    ];
    let copy_back = "float h[16]; aclrtMemset(d, 64, 0, 64); aclrtMemcpyAsync(h, 64, d, 64, ACL_MEMCPY_DEVICE_TO_HOST, nullptr);";
    assert_faults(&cases, |body| {
        let body = body.replace("COPY_BACK", copy_back);
        format!(
            "__global__ __aicore__ void k(GM_ADDR x) {{}}\nint main() {{\nuint8_t* d; aclrtMalloc((void**)&d, 64, ACL_MEM_MALLOC_HUGE_FIRST);\n{body}\n}}"
        )
    });
}

// It uses up all the steps of a host program, which takes long, so it is a test of its own.
#[test]
fn constructors_that_double_end_within_their_budget() {
    let structs: String = (1..=26).map(|n| format!("struct S{n} {{ S{0} a, b; }};\n", n - 1)).collect();
    let source = format!("struct S0 {{ char c = 1; }};\n{structs}int main() {{ new S26; }}");
    assert_faults(&[(&source, OverBudget, "")], str::to_string);
}

#[test]
fn an_endless_array_length_is_named() {
    let source = "constexpr int f() { §while (true) {} return 0; }\nint main() { int a[f()]; }";
    assert_faults(&[(source, EndlessLoop, "")], str::to_string);
}

#[test]
fn explosions_end_within_their_budget() {
    let lines = |count: usize, line: &dyn Fn(usize) -> String| (1..=count).map(line).collect::<String>();
    let doubling_macros = lines(60, &|n| format!("#define M{n} M{0} M{0}\n", n - 1)) + "int main() { M60; }";
    let deep = |open: &str, close: &str| {
        format!("int main() {{ {}1{}; }}", open.repeat(50_000), close.repeat(50_000))
    };
    let (parentheses, blocks, signs, lambdas) =
        (deep("(", ")"), deep("{", ";}"), deep("- ", ""), deep("[]{", ";}"));
    let arguments = format!("#define F(x) x\n{}", deep("F(", ")"));
    let stars = format!("int main() {{ int {}p; }}", "* ".repeat(50_000));
    let cases = [
        &*doubling_macros,
        &parentheses,
        &blocks,
        &signs,
        &lambdas,
        &arguments,
        &stars,
        "#include \"test.asc\"\n",
        "int f(int n) { return f(n + 1) + 1; }\nint main() { return f(0); }",
        "int main() { char huge[1 << 28]; }",
        "template <int n> struct R { static constexpr int v = R<n + 1>::v; };\nint main() { return R<0>::v; }",
        "template <long n> void f() { f<2 * n>(); f<2 * n + 1>(); }\nint main() { f<1>(); }",
        "template <int n> auto f() { return f<n + 1>(); }\nint main() { return f<0>(); }",
        "template <int n> struct S { int v = S<n + 1>{}.v; };\nint main() { S<0> s; }",
        "template <class T> struct W { W<W<T>> inner; };\nint main() { W<int> w; }",
    ];
    assert_faults(&cases.map(|case| (case, OverBudget, "")), str::to_string);
}
