//! Architectures, and what each can do.

use enumset::{EnumSet, enum_set, enum_set_complement};
use strum::IntoStaticStr;

use super::KIB;
use crate::dtype::DType;

/// An NPU architecture, as `--npu-arch` names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr)]
#[non_exhaustive]
pub enum Arch {
    /// The first-generation 910. Where its pages are silent, it behaves as `Dav2002` with no reserved UB.
    #[strum(serialize = "dav-1001")]
    Dav1001,
    /// 310P.
    #[strum(serialize = "dav-2002")]
    Dav2002,
    /// Atlas A2 and A3.
    #[strum(serialize = "dav-2201")]
    Dav2201,
    /// 310B.
    #[strum(serialize = "dav-3002")]
    Dav3002,
    /// 950PR and 950DT.
    #[strum(serialize = "dav-3510")]
    Dav3510,
}

/// What all chips of an architecture share. Sizes are in bytes, for one core.
#[derive(Clone, Copy, Debug)]
pub(super) struct Design {
    is_split: bool,
    /// By [`Memory`](super::Memory): UB, L1, L0A, L0B, L0C, the bias table and Fixpipe's buffer.
    pub capacities: [u64; 7],
    /// The top of UB that the compiler and some APIs use as scratch.
    pub reserved_ub: u64,
    /// The part of that which `GetCoreMemSize` leaves out.
    pub hidden_ub: u64,
    /// What `aclrtMalloc` adds, after rounding up to 32 bytes.
    malloc_padding: u64,
}

const DAV_1001: Design = Design {
    is_split: false,
    capacities: [256 * KIB, 1024 * KIB, 64 * KIB, 64 * KIB, 256 * KIB, 0, 0],
    reserved_ub: 0,
    hidden_ub: 0,
    malloc_padding: 32,
};

const DAV_2002: Design = Design { reserved_ub: 8 * KIB, ..DAV_1001 };

const DAV_2201: Design = Design {
    is_split: true,
    capacities: [192 * KIB, 512 * KIB, 64 * KIB, 64 * KIB, 128 * KIB, KIB, 2 * KIB],
    reserved_ub: 8 * KIB + 256,
    hidden_ub: 256,
    malloc_padding: 32,
};

const DAV_3002: Design =
    Design { capacities: [248 * KIB, 1024 * KIB, 64 * KIB, 64 * KIB, 128 * KIB, KIB, 2 * KIB], ..DAV_1001 };

const DAV_3510: Design = Design {
    is_split: true,
    capacities: [256 * KIB, 512 * KIB, 64 * KIB, 64 * KIB, 256 * KIB, 4 * KIB, 4 * KIB],
    reserved_ub: 8 * KIB,
    hidden_ub: 8 * KIB,
    malloc_padding: 0,
};

impl Arch {
    pub(super) fn design(self) -> &'static Design {
        match self {
            Self::Dav1001 => &DAV_1001,
            Self::Dav2002 => &DAV_2002,
            Self::Dav2201 => &DAV_2201,
            Self::Dav3002 => &DAV_3002,
            Self::Dav3510 => &DAV_3510,
        }
    }

    /// The name that `--npu-arch` takes.
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// Whether cube and vector units are separate cores (AIC and AIV) and not one coupled AI Core.
    pub fn is_split(self) -> bool {
        self.design().is_split
    }

    /// Whether the architecture has `feature`.
    pub fn supports(self, feature: Feature) -> bool {
        let oldest = matches!(self, Self::Dav1001 | Self::Dav2002);
        match feature {
            Feature::Add(dtype) => ADD_TYPES.on(self).contains(dtype),
            Feature::SplitM => self == Self::Dav3510,
            Feature::DataCopy(dtype) => !(oldest && dtype == DType::BFloat16),
            Feature::DataCopyPad => !oldest,
            Feature::GmToGmCopy => false,
            Feature::DataCacheCleaning => self.has_data_cache(),
            // The 310B's documents deny it these, but its library has them and kernels for it use them.
            Feature::UbToUbCopy | Feature::SetFlag => true,
            Feature::SoftwareSyncAll | Feature::LocalMemAllocator => self != Self::Dav3002,
            Feature::AtomicAdd(DType::BFloat16 | DType::Int8) => self.is_split(),
            Feature::AtomicAdd(DType::Int32) => !oldest,
            Feature::AtomicAdd(dtype) => matches!(dtype, DType::Float | DType::Half | DType::Int16),
            Feature::Matmul(_) | Feature::HardwareSyncAll => self.is_split(),
        }
    }

    /// Whether results leave L0C through Fixpipe. The chips that have none also lack the bias table and the unit flag.
    pub(crate) fn has_fixpipe(self) -> bool {
        !matches!(self, Self::Dav1001 | Self::Dav2002)
    }

    /// The bits after the point that a float keeps as HF32, by the figures on its page.
    pub(crate) fn hf32_fraction_bits(self) -> u32 {
        if self == Self::Dav3510 { 10 } else { 11 }
    }

    /// How many flags each event has: `QUE_MAX_EVENT`.
    pub(crate) fn event_ids(self) -> u8 {
        if self == Self::Dav1001 { 4 } else { 8 }
    }

    /// Whether scalar access to GM goes through a cache. The first 910 has no call to clean one, so it is taken to
    /// have none.
    pub(crate) fn has_data_cache(self) -> bool {
        self != Self::Dav1001
    }

    /// The part of a workspace that the library keeps for itself: `GetLibApiWorkSpaceSize`.
    #[doc(hidden)]
    pub fn system_workspace(self) -> u64 {
        if self.is_split() { 16 << 20 } else { 2 << 20 }
    }

    /// The size that `aclrtMalloc` really reserves when asked for `bytes`.
    pub fn allocation_size(self, bytes: u64) -> u64 {
        bytes.next_multiple_of(32) + self.design().malloc_padding
    }
}

/// Something that only some architectures have.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Feature {
    /// The vector `Add` on this type.
    Add(DType),
    /// `DataCopy` between GM and UB on this type.
    DataCopy(DType),
    /// `DataCopyPad`.
    DataCopyPad,
    /// `DataCopy` from UB to UB.
    UbToUbCopy,
    /// `DataCopy` from GM to GM, which no chip has.
    GmToGmCopy,
    /// The Matmul object on inputs of this type, as it is modelled for split cores.
    Matmul(DType),
    /// `SplitMMatmulPolicy`.
    SplitM,
    /// `SetAtomicAdd` on this type.
    AtomicAdd(DType),
    /// `SetFlag` and `WaitFlag`.
    SetFlag,
    /// `SyncAll` with no workspace.
    HardwareSyncAll,
    /// `SyncAll` with workspaces.
    SoftwareSyncAll,
    /// `LocalMemAllocator`.
    LocalMemAllocator,
    /// `DataCacheCleanAndInvalid`.
    DataCacheCleaning,
}

/// One value for each generation of the vector unit.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ByArch<T> {
    /// The first 910.
    pub v100: T,
    /// The 310P.
    pub v200: T,
    /// A2 and A3.
    pub a2: T,
    /// The 310B.
    pub v300: T,
    /// The 950.
    pub a5: T,
}

/// The types of `Add`. They lie here, so that a kernel written in Rust does not link the table of instructions.
pub(crate) const ADD_TYPES: ByArch<EnumSet<DType>> = {
    use DType::*;
    const FIRST: EnumSet<DType> = enum_set!(Float | Half | Int32);
    const LATER: EnumSet<DType> = enum_set!(Float | Half | Int32 | Int16);
    const BOOL: EnumSet<DType> = enum_set!(Bool);
    ByArch { v100: FIRST, v200: LATER, a2: LATER, v300: LATER, a5: enum_set_complement!(BOOL) }
};

impl<T> ByArch<T> {
    pub fn on(self, arch: Arch) -> T {
        match arch {
            Arch::Dav1001 => self.v100,
            Arch::Dav2002 => self.v200,
            Arch::Dav2201 => self.a2,
            Arch::Dav3002 => self.v300,
            Arch::Dav3510 => self.a5,
        }
    }
}
