//! What can go wrong with the cube by hand.

use core::mem::discriminant;

use crate::site::{Name, Site};

#[derive(Clone, Debug, PartialEq)]
pub enum CubeFault {
    /// An operand does not start on a multiple of this many bytes.
    Misaligned { tensor: Name, address: u64, multiple_of: u64 },
    /// An instruction reaches `bytes` past a tensor of this `size` in the cube's memories, and writes to no other.
    Overhang { tensor: Name, size: u64, bytes: u64, is_write: bool },
    /// One instruction writes some bytes twice. `strides` names the parameters that place them.
    WritesTwice { tensor: Name, bytes: u64, strides: &'static str },
    /// Fixpipe's `quantPre` does not turn the one type into the other. `fitting` are the modes that do.
    WrongMode { mode: &'static str, from: &'static str, to: &'static str, fitting: Name },
    /// A mode with a scale for each column has no tensor of them, or the other way round.
    Scales { mode: &'static str, wants_tensor: bool },
    /// The call depends on a setting that this other call has not made.
    Unset { setter: &'static str },
    /// Fixpipe's `srcStride` is not the height, in whole fractals, that an Mmad has given the block.
    SourceStride { given: u64, rows: u64, product: Site },
    /// LoadData's `srcStride` goes neither across nor down a matrix that a copy has given columns of this many `rows`.
    LoadStride { given: u64, rows: u64, copy: Site },
    /// An Mmad with a unit flag waits for fractals that no Fixpipe has released.
    UnitFlagFull { fractals: u32, accumulates: bool, product: Option<Site> },
    /// A Fixpipe with a unit flag waits for fractals that no Mmad has handed over. With the latest, and its flag.
    UnitFlagEmpty { fractals: u32, product: Option<(Site, u8)> },
    /// A small Mmad adds to the result of this one, with no barrier between them.
    NoBarrier { shape: [u64; 2], product: Site },
    /// The kernel ends with unit flags set. With the latest Mmad that has set any.
    UnitFlagsLeft { fractals: u32, product: Option<Site> },
    /// An Mmad starts afresh on the block of this one, which nothing has read.
    Overwritten { product: Site },
    /// The float in `deqScalar` is infinite, NaN or denormal.
    OddScale { bits: u32 },
    /// A 3D load goes a fractal or more past the `rows` that its feature map unfolds to.
    BeyondMap { end: u64, rows: u64 },
    /// On the 950, a load has put A's fractals along K nearer together than the `fractals` that a column of it has.
    LeftOrder { given: u64, fractals: u64, load: Site },
    /// The two vector cores of a block copy to the same bytes of L1, by the same line and in no order.
    BothVectorCores { bytes: u64 },
    /// Mmad is given B and then A.
    Swapped,
    /// Mmad in a kernel that has only vector cores.
    NoCube,
    /// The tensor in L0C was never given an address, and so starts at 0.
    NoAddress,
    /// An Mmad is given a bias, and told to start from zero.
    BiasIgnored,
    /// The documents want a multiple, but the chip is known to cope.
    Ragged { name: &'static str, value: u64, multiple_of: u64 },
    /// A copy by count into a memory whose bursts have this `unit` drops the rest.
    Truncated { bytes: u64, unit: u64 },
    /// A form that the model lacks, as source spells it.
    NotModelled(Name),
}

impl CubeFault {
    /// What is wrong with the float in a quantisation parameter, if anything is.
    pub(crate) fn of_scale(parameter: u64) -> Option<Self> {
        let scale = f32::from_bits(parameter as u32);
        (scale.is_subnormal() || !scale.is_finite()).then_some(Self::OddScale { bits: scale.to_bits() })
    }

    pub(super) fn stops(&self) -> bool {
        !matches!(
            self,
            Self::Overhang { .. }
                | Self::WritesTwice { .. }
                | Self::SourceStride { .. }
                | Self::LoadStride { .. }
                | Self::NoBarrier { .. }
                | Self::UnitFlagsLeft { .. }
                | Self::Overwritten { .. }
                | Self::OddScale { .. }
                | Self::BeyondMap { .. }
                | Self::LeftOrder { .. }
                | Self::BothVectorCores { .. }
                | Self::NoCube
                | Self::NoAddress
                | Self::BiasIgnored
                | Self::Ragged { .. }
                | Self::Truncated { .. }
        )
    }

    pub(super) fn repeats(&self, other: &Self) -> bool {
        discriminant(self) == discriminant(other)
    }

    pub(super) fn related_site(&self) -> Option<Site> {
        match self {
            Self::SourceStride { product, .. } | Self::NoBarrier { product, .. } => Some(*product),
            Self::LoadStride { copy, .. } => Some(*copy),
            Self::LeftOrder { load, .. } => Some(*load),
            Self::Overwritten { product } => Some(*product),
            Self::UnitFlagFull { product, .. } | Self::UnitFlagsLeft { product, .. } => *product,
            Self::UnitFlagEmpty { product, .. } => product.map(|(site, _)| site),
            _ => None,
        }
    }
}

/// How never-written bytes got into a product.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum CubeOrigin {
    /// Mmad's `k` reaches past the part of this operand that was `filled`.
    Tail { tensor: Name, k: u64, filled: u64, product: Site },
    /// Mmad added to a block of L0C that held no result.
    Accumulator { tensor: Name, product: Site },
}

impl CubeOrigin {
    /// The Mmad.
    pub(super) fn site(&self) -> Site {
        let (Self::Tail { product, .. } | Self::Accumulator { product, .. }) = self;
        *product
    }
}
