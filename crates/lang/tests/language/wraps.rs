//! Integers that wrap around are followed to what they steer.

use ascend_lang::{Optimiser, Sink, Wrapping};

use super::{execute, prepare};

/// A wrap's line, kind, exact and kept value, and the line and the sink of its first use.
type Told = (u32, Wrapping, i128, i128, u32, Sink);

fn wraps_of(text: &str) -> Vec<Told> {
    let prepared = prepare(&format!("#include \"kernel_operator.h\"\nusing namespace AscendC;\n{text}"));
    let program = prepared.program.expect("it compiles");
    let [plain, optimised] = [Optimiser::Never, Optimiser::Always]
        .map(|optimiser| execute(&program, &prepared.interface, optimiser, usize::MAX).journal.wraps());
    assert_eq!(plain, optimised);
    let told = |wrap: ascend_lang::Wrap| {
        let line = wrap.place.expect("it is the user's").line - 2;
        (line, wrap.how, wrap.exact, wrap.kept, wrap.uses[0].line.number() - 2, wrap.uses[0].sink)
    };
    plain.into_iter().map(told).collect()
}

fn in_kernel(body: &str) -> Vec<Told> {
    wraps_of(&format!(
        "__global__ __aicore__ void k(GM_ADDR x) {{ LocalTensor<int> t(TPosition::VECCALC, 0, 64); uint32_t one = GetBlockNum(); {body} }}"
    ))
}

#[test]
fn a_wrap_is_followed_to_its_sink() {
    use {Sink::*, Wrapping::*};
    assert_eq!(
        in_kernel("uint8_t n = 263 + one;\nDuplicate(t, 0, n);"),
        [(1, Conversion, 264, 8, 2, Argument)]
    );
    assert_eq!(in_kernel("uint8_t n = 264;\nDuplicate(t, 0, n);"), [(1, Conversion, 264, 8, 2, Argument)]);
    assert_eq!(
        in_kernel("uint32_t n = one * 65536 * 65536;\nt(n + 1) = 0;"),
        [(1, Multiply, 1 << 32, 0, 2, Address)]
    );
    assert_eq!(
        in_kernel("struct { uint32_t rest; } a = {one - 2}, b = a;\nif (b.rest > 9) return;"),
        [(1, Subtract, -1, u32::MAX.into(), 2, Branch)]
    );
}

#[test]
fn a_wrap_that_cancels_or_is_data_is_not_told() {
    assert_eq!(in_kernel("Duplicate(t, 0, one - 2 + 9);"), []);
    assert_eq!(in_kernel("t(0) = one - 2;"), []);
    assert_eq!(in_kernel("t((one + 1) * 2654435761u % 64) = 0;"), []);
}

#[test]
fn a_wrap_on_the_host_is_followed_into_the_kernel() {
    let program = |parameter: &str, count: &str, argument: &str| {
        wraps_of(&format!(
            "struct T {{ uint16_t pad, n; }}; T tiling(int n) {{ T t = {{}}; t.n = n; return t; }}
             __global__ __aicore__ void k({parameter}) {{ Duplicate(LocalTensor<int>(TPosition::VECCALC, 0, 64), 0, {count}); }}
             int main() {{ T t = tiling(65544); uint8_t* d; aclrtMalloc((void**)&d, 32, ACL_MEM_MALLOC_HUGE_FIRST);
                 aclrtMemcpy(d, 32, &t, 4, ACL_MEMCPY_HOST_TO_DEVICE); k<<<1, 0, nullptr>>>({argument}); }}"
        ))
    };
    let told = [(1, Wrapping::Conversion, 65544, 8, 2, Sink::Argument)];
    assert_eq!(program("uint32_t n", "n", "t.n"), told);
    assert_eq!(program("T t", "t.n", "t"), told);
    assert_eq!(program("GM_ADDR t", "((__gm__ T*)t)->n", "d"), told);
}
