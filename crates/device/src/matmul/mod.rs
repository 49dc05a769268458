//! The Matmul high-level API: the library's loops and buffers, over the cube instructions of `isa`.

pub mod client;
mod engine;
mod feed;
mod forwarding;
mod l1_cache;
mod object;
mod plain;
mod rules;
mod server;
mod tiling;
mod traversal;

pub use self::object::Matmul;
pub use self::tiling::TCubeTiling;
use crate::chip::FRACTAL;
use crate::dtype::DType;

/// The layout of C.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum CubeFormat {
    /// Row by row.
    Nd,
    /// Row by row, each row padded to 32 bytes.
    NdAlign,
}

/// How a block of C leaves the cube core.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum MatmulPolicy {
    /// Whole.
    Default,
    /// `SplitMMatmulPolicy`: its upper rows go to one vector core's UB and its lower rows to the other's.
    SplitM,
}

/// How operands are brought into L1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum MatmulTemplate {
    /// `CFG_NORM`: one base block at a time.
    Norm,
    /// `CFG_MDL`: `stepM` x `stepKa` blocks of A, or `stepKb` x `stepN` of B, at a time.
    Mdl,
}

/// The template arguments of a Matmul object. A and B are in GM, in ND format.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MatmulConfig {
    /// The type of A and B.
    pub input: DType,
    /// The type of C.
    pub output: DType,
    /// The type of the bias.
    pub bias: DType,
    /// `ISTRANS` of A.
    pub trans_a: bool,
    /// `ISTRANS` of B.
    pub trans_b: bool,
    /// The layout of C.
    pub format: CubeFormat,
    /// How C leaves the cube core.
    pub policy: MatmulPolicy,
    /// How A and B reach L1.
    pub template: MatmulTemplate,
    /// Whether A, and B, have two elements to a byte: `int4b_t`, or a sparse `int8_t`. Only source has such operands.
    #[doc(hidden)]
    pub is_packed: [bool; 2],
}

impl MatmulConfig {
    /// Plain operands of `input`, C in ND format, C and the bias of the accumulator's type, Norm, and the default policy.
    pub fn new(input: DType) -> Self {
        let format = CubeFormat::Nd;
        let policy = MatmulPolicy::Default;
        let template = MatmulTemplate::Norm;
        let output = input.accumulator();
        let is_packed = [false; 2];
        Self {
            input,
            output,
            bias: output,
            trans_a: false,
            trans_b: false,
            format,
            policy,
            template,
            is_packed,
        }
    }

    /// The bits that an element of A (0) or B (1) takes.
    #[doc(hidden)]
    pub fn bits(&self, operand: usize) -> u64 {
        if self.is_packed[operand] { 4 } else { 8 * self.input.size() }
    }

    /// What `baseK` must be a multiple of.
    pub fn base_k_alignment(&self) -> u32 {
        (if !self.trans_a && self.trans_b { self.input.per_block() } else { FRACTAL }) as u32
    }
}
