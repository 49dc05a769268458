//! The parts of the C and C++ libraries that are modelled, as C++ of our own. A unit reads those of its side before
//! the user's source, in this order.
//!
//! Whoever runs the program supplies these intrinsics: `printf`, `fprintf` and `__exit`, and for [`FSTREAM`], which
//! they must be declared before, `__has_file`, `__hold_file`, `__read_file`, `__write_file` and `__write_at`.

/// What host and device share: fixed-width types, type traits, pairs and tuples, scalar maths and `printf`.
pub const CORE: &str = concat!(
    include_str!("../include/core.h"),
    include_str!("../include/traits.h"),
    include_str!("../include/utility.h"),
    include_str!("../include/maths.h"),
);
/// The host's library: the heap, algorithms, containers, strings, smart pointers and streams.
pub const HOST: &str = concat!(
    include_str!("../include/c.h"),
    include_str!("../include/algorithm.h"),
    include_str!("../include/vector.h"),
    include_str!("../include/string.h"),
    include_str!("../include/map.h"),
    include_str!("../include/memory.h"),
    include_str!("../include/stream.h"),
    include_str!("../include/random.h"),
);
pub const FSTREAM: &str = include_str!("../include/fstream.h");

/// The standard's headers whose global names are all either declared here, or listed as lacking.
const C_HEADERS: [&str; 12] = [
    "assert.h",
    "ctype.h",
    "float.h",
    "inttypes.h",
    "limits.h",
    "math.h",
    "stdbool.h",
    "stddef.h",
    "stdint.h",
    "stdio.h",
    "stdlib.h",
    "string.h",
];

/// Whether these headers stand for the one that `#include <path>` names. Those of C++ have no extension.
pub fn stand_for(path: &str) -> bool {
    let of_c = path
        .strip_prefix('c')
        .filter(|rest| matches!(*rest, "errno" | "signal" | "time" | "stdarg" | "fenv" | "locale" | "wchar"));
    C_HEADERS.contains(&path) || (!path.contains(['.', '/']) && of_c.is_none())
}
