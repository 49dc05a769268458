//! Integers that wrap around in the user's code.

/// The operation whose result did not fit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wrapping {
    Conversion,
    Add,
    Subtract,
    Multiply,
    Shift,
    Negate,
}
