//! The parts of the C and C++ libraries that are modelled, as C++ of our own. A unit reads those that it needs before
//! the user's source, in this order.
//!
//! Whoever runs the program supplies these intrinsics: `printf`, `fprintf` and `__exit`, and for [`FSTREAM`], which
//! they must be declared before, `__has_file`, `__hold_file`, `__read_file`, `__write_file` and `__write_at`.

/// What host and device share: fixed-width types, type traits, scalar maths and `printf`.
pub const CORE: &str = include_str!("../include/core.h");
/// The host's library: the heap, strings, vectors, algorithms and streams.
pub const STD: &str = include_str!("../include/std.h");
/// `map`, `set`, `gcd` and `lcm`.
pub const CONTAINERS: &str = include_str!("../include/containers.h");
pub const FSTREAM: &str = include_str!("../include/fstream.h");
pub const RANDOM: &str = include_str!("../include/random.h");
