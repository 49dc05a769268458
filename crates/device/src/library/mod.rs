//! What Huawei's library functions ask of their caller, as tables: scratch, overlap and the range of inputs.
//!
//! A library function runs here as one instruction of `opcode`. These tables keep what the real one's sequence of
//! instructions would show.

mod rules;
mod scratch;
mod sizes;

pub(crate) use self::rules::{InPlace, in_place, input_range, is_documented, passes_through_int32};
pub(crate) use self::scratch::{Layout, layout, spoils_source, stack_end};
pub use self::sizes::{TmpSize, tmp_size};
use crate::chip::Arch;
use crate::opcode::Op;

/// The template arguments of a call that change what it does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Options {
    /// `isReuseSource`.
    pub reuses_source: bool,
    /// The more exact algorithm: `highPrecision`, a float `accType`, an `algo` that reduces its argument, compensates
    /// or keeps subnormals.
    pub is_precise: bool,
    /// `highPerformance`.
    pub is_fast: bool,
    /// The `splitM` of a `SoftMaxTiling` that was made for the call's shape, or the `mainBsLength` of a `RmsNormTiling`.
    pub rows_at_once: Option<u32>,
    /// It takes the place of the tables here, for a function whose scratch follows from its tiling.
    pub stated: Option<StatedScratch>,
}

/// In bytes, from the same formulas in the headers that the host's functions use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StatedScratch {
    /// The least of its `Get…TmpSize`.
    pub asked: u32,
    /// With less, its code fails.
    pub needed: u32,
    /// It works in so much, if it has it.
    pub used: u32,
}

/// One use of a library function, as far as its scratch depends on it.
#[derive(Clone, Copy, Debug)]
pub struct Usage {
    pub op: Op,
    pub arch: Arch,
    /// The bytes of one source element, from 1 to 8.
    pub size: u64,
    pub is_integer: bool,
    /// An element-wise function has one row. Both are below 2^32, and their product below 2^52.
    pub rows: u64,
    pub columns: u64,
    /// It works along axis 0.
    pub by_column: bool,
    /// One of its sources is a scalar.
    pub has_scalar: bool,
    pub options: Options,
}

impl Usage {
    fn elements(&self) -> u64 {
        self.rows * self.columns
    }

    /// The library tells types apart by this alone.
    fn is_float(&self) -> bool {
        self.size == 4
    }

    fn by_type<T>(&self, half: T, float: T) -> T {
        if self.is_float() { float } else { half }
    }

    fn is_on_950(&self) -> bool {
        self.arch == Arch::Dav3510
    }

    /// 1 where a function of floats works in its source in place of one tensor of scratch.
    fn reused(&self) -> u64 {
        self.options.reuses_source.into()
    }
}
