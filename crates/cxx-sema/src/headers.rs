//! The parts of the C and C++ libraries that are modelled, as C++ of our own. A unit reads those of its side before
//! the user's source, in this order.
//!
//! Whoever runs the program supplies these intrinsics: `printf` and `__exit`, and for [`FSTREAM`], which
//! they must be declared before, `__has_file`, `__hold_file`, `__read_file`, `__write_file` and `__write_at`.

/// What host and device share: fixed-width types, type traits, pairs and tuples, scalar maths and `printf`.
pub const CORE: &str = concat!(
    include_str!("../include/core.h"),
    include_str!("../include/traits.h"),
    include_str!("../include/utility.h"),
    include_str!("../include/tuple.h"),
    include_str!("../include/array.h"),
    include_str!("../include/maths.h"),
);
// They share these too, but a unit needs one only if it has one of its names.
pub const MORE_TRAITS: &str = include_str!("../include/more_traits.h");
pub const MORE_MATHS: &str = include_str!("../include/more_maths.h");
pub const FUNCTIONAL: &str = include_str!("../include/functional.h");

/// The host's library: the heap, algorithms, containers, strings, smart pointers and printing.
pub const HOST: &str = concat!(
    include_str!("../include/c.h"),
    include_str!("../include/iterator.h"),
    include_str!("../include/algorithm.h"),
    include_str!("../include/vector.h"),
    include_str!("../include/string.h"),
    include_str!("../include/map.h"),
    include_str!("../include/memory.h"),
    include_str!("../include/function.h"),
    include_str!("../include/stream.h"),
);
// Its other parts, which a unit needs only if it has one of their names.
pub const C_TEXT: &str = include_str!("../include/c_text.h");
pub const SORTING: &str = include_str!("../include/sorting.h");
pub const MORE_ALGORITHMS: &str = include_str!("../include/more_algorithms.h");
pub const NUMBERS: &str = include_str!("../include/numbers.h");
pub const STRING_VIEW: &str = include_str!("../include/string_view.h");
pub const ISTREAM: &str = include_str!("../include/istream.h");
pub const OPTIONAL: &str = include_str!("../include/optional.h");
pub const ANY: &str = include_str!("../include/any.h");
pub const UNORDERED: &str = include_str!("../include/unordered.h");
pub const QUEUES: &str = concat!(include_str!("../include/queues.h"), include_str!("../include/bitset.h"));
pub const THREADS: &str = include_str!("../include/threads.h");
pub const TIME: &str = include_str!("../include/time.h");
pub const RANDOM: &str = include_str!("../include/random.h");
pub const FSTREAM: &str = include_str!("../include/fstream.h");
pub const STDIO: &str = include_str!("../include/stdio.h");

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
