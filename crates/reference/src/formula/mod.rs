//! The formula that an output is verified against: `where(x > 0, x, alpha * x)`, `matmul(a, b) + bias`.
//!
//! It is evaluated in `f64` and rounded once, to the output's type. Element-wise work streams through a few short
//! buffers; only the results of reductions and the operands of a matmul are kept whole.

mod bounds;
mod build;
mod evaluate;
mod functions;
mod index;
mod matmul;
mod parse;
#[cfg(test)]
mod tests;

use alloc::{string::String, vec::Vec};

use ascend_device::DType;

pub use self::bounds::Bounds;
pub use self::evaluate::Evaluation;
pub use self::functions::names as function_names;
use crate::TensorSpec;

pub const MAX_CHARACTERS: usize = 2000;
pub const MAX_DEPTH: usize = 40;
/// The most elements that are kept whole, together.
pub const MAX_KEPT: u64 = 1 << 26;
/// In units of about a nanosecond.
pub const MAX_WORK: u64 = 1 << 36;

/// What the names in a formula stand for.
#[derive(Clone, Copy)]
pub struct Names<'a> {
    pub tensors: &'a [TensorSpec],
    pub scalars: &'a [(String, f64)],
}

/// Why a text is no formula for this output.
#[derive(Clone, Debug, PartialEq)]
pub enum Error {
    /// What stands where it cannot; empty at the end of the text.
    Unexpected(String),
    UnknownName(String),
    UnknownFunction(String),
    /// The function, and how it is called.
    Arguments(String, &'static str),
    /// Two shapes that do not broadcast.
    Broadcast(Vec<u64>, Vec<u64>),
    /// Two shapes that do not multiply.
    Matmul(Vec<u64>, Vec<u64>),
    /// Two shapes that differ along more than the axis that they are joined on.
    Concatenate(Vec<u64>, Vec<u64>),
    /// A subscript that is no whole number, or a step of zero.
    Subscript,
    /// A subscript, and the extent that it is outside.
    Index(i64, u64),
    /// The axis, and the shape that lacks it.
    Axis(i64, Vec<u64>),
    /// A shape, and one with another number of elements that it should become.
    Reshape(Vec<u64>, Vec<u64>),
    /// The shape of the result, which is not the output's.
    Result(Vec<u64>),
    /// Past [`MAX_CHARACTERS`] or [`MAX_DEPTH`].
    TooLong,
    /// Past [`MAX_KEPT`] or [`MAX_WORK`].
    TooLarge,
}

/// A formula whose names and shapes have been checked.
pub struct Formula {
    /// Each but the last leaves a kept result. The last gives the output.
    steps: Vec<Step>,
    inputs: Vec<DType>,
    output: DType,
}

enum Step {
    Fill(Stream),
    /// Over the middle of the three extents that the stream is read as.
    Reduce {
        of: Stream,
        with: Reduction,
        extents: [u64; 3],
    },
    /// Running sums along the middle one.
    Accumulate {
        of: Stream,
        extents: [u64; 3],
    },
    Matmul(matmul::Product),
}

#[derive(Clone, Copy, PartialEq)]
enum Reduction {
    Sum,
    Product,
    Max,
    Min,
}

/// An element-wise expression in postfix order.
#[derive(Clone)]
struct Stream {
    operations: Vec<Operation>,
    shape: Vec<u64>,
}

#[derive(Clone)]
enum Operation {
    Constant(f64),
    Load(View),
    Unary(fn(f64) -> f64),
    /// A function that no instruction computes, so that a kernel puts it together from several.
    Compound(fn(f64) -> f64),
    Round(DType),
    Binary(Binary),
    /// The condition, the value where it holds, and the value elsewhere.
    Select,
    /// The element at a position, of a tensor that has `count`.
    LookUp {
        of: Origin,
        count: u64,
    },
}

#[derive(Clone, Copy)]
enum Binary {
    Add,
    Subtract,
    Multiply,
    Divide,
    Other(fn(f64, f64) -> f64),
}

/// A tensor as an operand. Each axis has its extent and its stride.
#[derive(Clone)]
struct View {
    of: Origin,
    axes: Vec<(u64, u64)>,
}

#[derive(Clone, Copy)]
enum Origin {
    Input(usize),
    /// The result of this step.
    Kept(usize),
    /// An endless tensor whose elements are their own positions.
    Position,
}

fn elements(shape: &[u64]) -> u64 {
    shape.iter().fold(1, |product, extent| product.saturating_mul(*extent))
}

impl Formula {
    pub fn new(text: &str, names: Names, output: &TensorSpec) -> Result<Self, Error> {
        let mut builder = build::Builder::default();
        let result = parse::parse(text, names, &mut builder)?;
        let inputs = names.tensors.iter().map(|tensor| tensor.dtype).collect();
        Ok(Self { steps: builder.finish(result, &output.shape)?, inputs, output: output.dtype })
    }
}
