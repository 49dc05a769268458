//! Finds `name = value` in a tiling as CANN logs it, as `PrintTilingData` prints it, as C++, as JSON, or as someone
//! has typed it.
//!
//! A value is all that stands between its sign and its end. What is no whole-number expression is handed on as it was
//! written, for the caller to read or to refuse; a part never passes for the whole.

mod comments;
mod conditions;
mod expression;
mod heads;
mod json;
mod lines;
mod value;

use alloc::{string::String, vec::Vec};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Assignment {
    /// The name after those of the structs or objects that hold it, with dots between and without a `set_`.
    pub path: String,
    /// Without quotes and comments.
    pub written: String,
    /// A number that was worked out, a list as `[8, 2048]`, or else what was written.
    pub value: Result<String, Doubt>,
    /// From 1. It is 0 where there are no lines.
    pub line: usize,
    /// Whether it is C++, where a name that comes again is changed and begins no second tiling.
    pub is_statement: bool,
}

/// Why the text does not settle a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Doubt {
    /// It stands in a branch or a loop, or under an `#if` that the text does not decide.
    Conditional,
    /// It changes an earlier value or one element, as `+=` and `sizes[1] =` do.
    Partial,
    /// `//` divides in Python, and `^` is no power in C++.
    Ambiguous,
    /// A bracket is not closed, or the value is longer than any that is meant.
    Unfinished,
}

/// The assignments of a text, each list in the text's order.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Found {
    pub fields: Vec<Assignment>,
    /// Those that are passed over because others are marked as the tiling's. A log's noise is not among them.
    pub beside: Vec<Assignment>,
    /// What the comment above an exported tiling says that it is for: `// kernel=add chip=Ascend910B1 dtype=half`.
    pub context: Vec<Assignment>,
}

/// JSON that ends too early, in this line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CutShort {
    pub line: usize,
}

impl Assignment {
    /// A value that needs no working out.
    pub fn new(path: &str, value: &str, line: usize) -> Self {
        Self { path: path.into(), written: value.into(), value: Ok(value.into()), line, is_statement: false }
    }

    /// The last part of the path.
    pub fn name(&self) -> &str {
        last_name(&self.path)
    }

    /// Whether its name is one that the launch's count of blocks goes by.
    pub fn is_block_count(&self) -> bool {
        ["blockdim", "numblocks"].contains(&&*folded(self.name()))
    }
}

/// The path of what `SetBlockDim` is given.
pub const LAUNCH: &str = "launch.blockDim";

/// `baseM` of `tiling.cube.baseM`.
pub fn last_name(path: &str) -> &str {
    path.rsplit('.').next().unwrap_or(path)
}

/// The same for `tileLength` and `TILE_LENGTH`.
pub fn folded(name: &str) -> String {
    name.replace('_', "").to_ascii_lowercase()
}

/// Reads a decoded text, in time that is linear in its length.
///
/// If any line is marked as part of a tiling, by CANN's log or by `tiling.`, only such lines are its fields: the rest
/// of a log has assignments of its own. Host code sets its block count apart from the tiling, so that is kept too.
pub fn read(text: &str) -> Result<Found, CutShort> {
    Ok(json::read(text)?.map_or_else(|| lines::read(text), |fields| Found { fields, ..Found::default() }))
}
