//! Ascend C's headers are C++ to g++ too, over the machine's own standard library.

use std::process::Command;

use ascend_device::Arch;
use ascend_runtime::headers::{self, Header};
use ascend_runtime::vector_headers;

/// Stands in for what is built into our compiler.
const BUILT_IN: &str = include_str!("built_in.h");

fn assert_accepted(name: &str, macros: &str, parts: &[Header]) {
    let path = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("headers-{name}.cpp"));
    let text: String = parts.iter().map(Header::source).collect();
    std::fs::write(&path, [BUILT_IN, macros, &text].concat()).expect("the folder is for tests to write in");
    let output = Command::new(std::env::var("CXX").unwrap_or("g++".into()))
        .args(["-std=c++17", "-w", "-fsyntax-only"])
        .arg(&path)
        .output()
        .expect("these tests need g++, or another C++ compiler in CXX");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

#[test]
fn gcc_accepts_those_of_a_program() {
    use headers::{ACL, BITS, KERNEL, LIBRARY, MATMUL, PLATFORM, TILERS, TILING, TYPES, VECTOR};
    use headers::{CONSTANTS, CORES, DEBUG, LISTS, POOLS, REGISTERS, SCALAR_CAST, SHAPES};
    let first = [TYPES, SHAPES, KERNEL, TILING, CONSTANTS, CORES, VECTOR, LIBRARY, BITS];
    let parts =
        [&first[..], &[SCALAR_CAST, REGISTERS, POOLS, LISTS, DEBUG, MATMUL, PLATFORM, TILERS, ACL]].concat();
    let rare = [headers::MATMUL_UTILS, headers::MORE_ACL, headers::HOST_FLOATS, headers::STD];
    let parts =
        [&parts[..], &rare, vector_headers::SHARED, vector_headers::DEVICE, vector_headers::HOST].concat();
    for arch in [Arch::Dav2201, Arch::Dav3510] {
        assert_accepted(arch.name(), &headers::architecture_macros(arch), &parts);
    }
}

#[test]
fn gcc_accepts_those_of_an_operators_host() {
    use headers::framework as more;
    use headers::{OPERATOR, PLATFORM, TILERS, TILING, TYPES};
    let stand_ins = [
        "#include <map>\n#include <memory>\n#include <set>\n",
        more::OPBASE,
        more::TILING_UTIL,
        more::TILING_UTIL_BODIES,
        more::STRATEGY_REGISTRY,
        more::LOG_STUBS,
        more::PROTOTYPE,
        more::TUNING,
        more::HOST_TEMPLATE_KEY,
    ];
    let parts = [&[TYPES, TILING, PLATFORM, TILERS, OPERATOR][..], &stand_ins.map(Header::plain)].concat();
    assert_accepted("host", "", &parts);
}
