//! Misuse of the Matmul object. Calls, options and conditions are spelt as in source, so they need no translation.

use crate::site::Name;

#[derive(Clone, Debug, PartialEq)]
pub enum MatmulFault {
    /// A call or an option is used without what its page asks for.
    Needs { what: &'static str, needs: &'static str },
    /// Two calls or options that their pages keep apart.
    Excludes { what: &'static str, with: &'static str },
    /// A call or an option has a `rule` about the tiling or the shape, which these `values` break.
    Shape { what: &'static str, rule: &'static str, values: Name },
    /// The stored rows of an operand have this many elements, more than one copy can step over.
    LongRows { operand: &'static str, length: u64 },
    /// The argument `length` of `SetOrgShape`, which is that of an operand's stored rows, is 0.
    EmptyRows { operand: &'static str, length: &'static str },
    /// A side of a matrix, or of a core's part of it, is below 0.
    NegativeExtent { name: &'static str, value: i32 },
    /// `dbL0A`, `dbL0B` and `dbL0C` are not all 1 or 2, and the library takes them for other values.
    OddBuffering { given: [i32; 3], taken: [u32; 3] },
    /// The object is used, and has not been given a tiling.
    NoTiling,
    /// The kernel has placed a buffer in L0A or L0B after the object had taken all of it.
    BufferBehindObject { memory: &'static str },
    /// `enPartialSum` finds no block of its size in L0C.
    NothingToAddTo,
    /// C's type is reached by quantisation, and no parameter has been set.
    NoQuantisation { from: &'static str, to: &'static str },
    /// An operand whose elements are not 16 bits wide is transposed otherwise than its `ISTRANS` says.
    UndeclaredTranspose { is_transposed: bool },
    /// The chip can do it, but the model cannot.
    NotModelled(&'static str),
}

impl MatmulFault {
    /// Whether the run ends here.
    pub fn stops(&self) -> bool {
        !matches!(
            self,
            Self::UndeclaredTranspose { .. } | Self::BufferBehindObject { .. } | Self::OddBuffering { .. }
        )
    }
}
