//! The limits of compiling and interpreting. They count steps and bytes, so they hold alike on every computer.

/// Tokens that reading and macro replacement make, in one translation unit.
pub const MAX_TOKENS: usize = 8_000_000;
/// Macro arguments inside macro arguments, includes inside includes, and parentheses in an `#if`.
pub const MAX_MACRO_NESTING: u32 = 64;
/// Brackets, statements and instantiations inside one another.
pub const MAX_NESTING: u32 = 256;
/// Tokens parsed, names looked up and operations emitted, over all instantiations.
pub const MAX_COMPILER_WORK: u64 = 8_000_000;
/// Steps of the interpreter while compiling: constants, initialisers of globals, and functions that a build runs.
pub const MAX_CONSTANT_STEPS: u64 = 30_000_000;
pub const MAX_CALL_DEPTH: usize = 2000;
pub const MAX_STACK_BYTES: usize = 4 << 20;
/// One local variable.
pub const MAX_VARIABLE_BYTES: u64 = (1 << 20) - 1;
/// Globals and the host's heap together.
pub const MAX_HEAP_BYTES: u64 = 1 << 29;
/// What one core, or the host, prints. Of the rest only the end is kept, and that is said.
pub const MAX_PRINTED_BYTES: usize = 1 << 16;
