//! The parts of a core: its memories, its pipes, and the flags between them.

use strum::IntoStaticStr;

/// What the vector unit takes from each operand in one repeat.
pub(crate) const REPEAT_BYTES: u64 = 256;
/// The side of a fractal, to which the cube pads rows and columns.
pub(crate) const FRACTAL: u64 = 16;
/// The size of an accumulator in L0C and of an entry in the bias table, whatever the types.
pub(crate) const ACCUMULATOR_BYTES: u64 = 4;

/// The kind of core that an instance of a kernel runs on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Cube,
    /// With its `GetSubBlockIdx()`.
    Vector(u8),
    Coupled,
}

impl Role {
    /// Whether a core of this kind has `pipe`. The compiler drops the flags and barriers of those that it lacks.
    pub(crate) fn has_pipe(self, pipe: Pipe) -> bool {
        match self {
            Self::Vector(_) => matches!(pipe, Pipe::S | Pipe::V | Pipe::Mte2 | Pipe::Mte3),
            Self::Cube => pipe != Pipe::V,
            Self::Coupled => true,
        }
    }
}

/// A memory inside a core.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, IntoStaticStr)]
#[strum(serialize_all = "UPPERCASE")]
#[non_exhaustive]
pub enum Memory {
    /// The Unified Buffer, which vector instructions work on.
    Ub,
    /// The cube's staging buffer.
    L1,
    /// The cube's left operand.
    L0A,
    /// The cube's right operand.
    L0B,
    /// The cube's accumulator.
    L0C,
    /// The bias that an accumulator starts from.
    #[strum(serialize = "BT")]
    BiasTable,
    /// The scales that Fixpipe quantises with.
    #[strum(serialize = "FB")]
    FixBuffer,
}

impl Memory {
    pub(crate) const ALL: [Self; 7] =
        [Self::Ub, Self::L1, Self::L0A, Self::L0B, Self::L0C, Self::BiasTable, Self::FixBuffer];

    /// The usual abbreviation.
    pub fn name(self) -> &'static str {
        self.into()
    }
}

/// A queue of instructions inside a core.
#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr)]
#[strum(serialize_all = "UPPERCASE")]
#[non_exhaustive]
pub enum Pipe {
    /// Scalar code, which also dispatches to the other pipes.
    S,
    /// Vector instructions, and copies within UB.
    V,
    /// Copies from GM.
    Mte2,
    /// Copies to GM.
    Mte3,
    /// Copies from L1 to L0.
    Mte1,
    /// Matrix multiplication.
    M,
    /// Copies out of L0C.
    Fix,
}

impl Pipe {
    pub(crate) const ALL: [Self; 7] =
        [Self::S, Self::V, Self::Mte2, Self::Mte3, Self::Mte1, Self::M, Self::Fix];

    /// The usual abbreviation.
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// Whether each instruction sees all of the one before. Copies to and from GM start in order but may overlap.
    /// For V it is the compiler that sees to this on chips before the 950.
    pub(crate) fn is_serial(self) -> bool {
        !matches!(self, Self::Mte2 | Self::Mte3)
    }
}

/// `HardEvent::X_Y`: the pipe that raises a flag, and the pipe that waits for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct HardEvent(pub Pipe, pub Pipe);

/// The logical position of a buffer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr)]
#[strum(serialize_all = "UPPERCASE")]
#[non_exhaustive]
pub enum TPosition {
    /// Filled by a copy, read by vector instructions.
    VecIn,
    /// Filled by vector instructions, read by a copy.
    VecOut,
    /// For temporaries. A queue there orders copies only, as one that binds `VECIN` to `VECOUT` does.
    VecCalc,
    /// The left matrix in L1.
    A1,
    /// The right matrix in L1.
    B1,
    /// The bias on its way to the cube.
    C1,
    /// The left matrix in L0A.
    A2,
    /// The right matrix in L0B.
    B2,
    /// The bias where the cube reads it.
    C2,
    /// The product in L0C.
    Co1,
    /// The product in UB, on chips that have no Fixpipe.
    Co2,
    /// Fixpipe's scales.
    C2Pipe2Gm,
    /// The top of L1, which a vector core fills for its Matmul object.
    Tscm,
}

impl TPosition {
    /// The name in Ascend C source.
    pub fn name(self) -> &'static str {
        self.into()
    }
}
