//! What can go wrong on the device, as data. Words for it live with the scenario.

mod conventions;
mod cube;
mod evidence;
mod log;
mod matmul;
mod sync;
mod vector;

use alloc::{boxed::Box, vec::Vec};
use core::ops::Range;

pub use self::conventions::{CacheHazard, Discouraged, WorkspaceFault};
pub use self::cube::{CubeFault, CubeOrigin};
pub use self::evidence::{
    AccessKind, BrokenRule, BufferGroup, BufferState, Origin, Party, Race, SyncCall, SyncKind,
};
pub use self::log::Diagnostic;
pub(crate) use self::log::FaultLog;
pub use self::matmul::MatmulFault;
pub use self::sync::{CoreFlag, Peer, Stray, Stuck, SyncFault};
pub use self::vector::{Breach, Harm, ScratchPlace, StackUse, VectorFault};
use crate::chip::{Feature, HardEvent, Memory, Pipe, TPosition};
use crate::dtype::DType;
use crate::opcode::Call;
use crate::ranges::Span;
use crate::site::{Instance, Line, Name, Site};

#[derive(Clone, Debug, PartialEq)]
pub enum Fault {
    BlockCount {
        asked: u32,
    },
    MixGroups {
        asked: u32,
        groups: u32,
    },
    DynamicUb {
        asked: u64,
        capacity: u64,
    },
    Tiling(BrokenRule),
    Unsupported(Feature),
    /// The chip has the call, but not with these types or in this mode. Both are spelt as in source.
    NoSuchForm {
        form: Name,
        /// What it takes in their place; empty if nothing.
        allowed: Name,
    },
    /// The chip can do it, but the model cannot.
    NotModelled(Gap),
    Capacity {
        memory: Memory,
        capacity: u64,
        buffers: Vec<BufferGroup>,
    },
    ReservedUb {
        used: u64,
        usable: u64,
    },
    /// A parameter outside its documented range.
    Parameter {
        name: &'static str,
        value: u64,
        allowed: Range<u64>,
        multiple_of: u64,
    },
    CopyTruncated {
        dtype: DType,
        count: u32,
        /// The destination, and the bytes of it that were dropped.
        tensor: Name,
        dropped: Range<u64>,
    },
    OutOfBounds(Overrun),
    /// Past a GM tensor's end, but inside what `aclrtMalloc` reserved.
    Padding(Overrun),
    /// An address before the start of this tensor, or in no tensor at all.
    WildAddress(Option<Name>),
    /// A later repeat of a vector instruction reads what an earlier one has written to this tensor.
    OperandOverlap(Name),
    Vector(VectorFault),
    Cube(CubeFault),
    Misaligned {
        tensor: Name,
        address: u64,
        offset: u64,
    },
    Queue {
        queue: Name,
        fault: QueueFault,
    },
    Matmul(MatmulFault),
    /// A Matmul call came before the call that it depends on.
    MatmulOrder {
        missing: &'static str,
    },
    Deadlock {
        waiting: Vec<(Instance, Wait)>,
    },
    Sync(SyncFault),
    OverBudget(Limit),
    PipeRace(Box<Race>),
    CoreOverlap(Box<Race>),
    Uninitialized {
        origin: Origin,
        reaches: Use,
    },
    /// In a run without values, tensor data reached a branch or an address.
    NeedsValues,
    Flag {
        event: HardEvent,
        id: u8,
        fault: FlagFault,
    },
    /// `PipeBarrier<PIPE_S>`.
    ScalarBarrier,
    /// The buffers that are still held at the end, each with the call that took it.
    Leak {
        held: Vec<(Name, Site)>,
    },
    /// An instruction uses a buffer that is free or queued.
    WrongState {
        queue: Name,
        state: BufferState,
    },
    AtomicLeftOn,
    DataCache {
        hazard: CacheHazard,
        race: Box<Race>,
        /// It gives wrong values on a chip, and not only by the documents.
        is_certain: bool,
    },
    Discouraged(Discouraged),
    Workspace {
        fault: WorkspaceFault,
        /// It touches the very bytes that hold Matmul's messages.
        is_certain: bool,
    },
    /// `WaitIterateAll`, for which the cube core will send no signal.
    UnsignalledWait,
    /// `Iterate<false>` without `SetWorkspace`, on a chip that stages the blocks in GM.
    NoStaging,
}

/// A use of the chip that the model lacks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gap {
    IntegerMatmul,
    QuantisedMatmul,
    SplitMTemplate,
    SplitMKernel,
    SplitMOutput,

    DefaultPolicy,
    CubeToUb,

    MatmulSize,

    /// A copy between two memories that the model has no path between.
    CopyRoute,
}

/// What never-written bytes have reached.
#[derive(Clone, Debug, PartialEq)]
pub enum Use {
    /// `count` elements that the host reads, from index `first` on.
    Output {
        tensor: Name,
        first: u64,
        count: u64,
    },
    Branch,
    Address,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FlagFault {
    /// The chip has this many.
    NoSuchId(u8),
    SetTwice,
    NeverSet,
    /// Legal on the chip, but effects here apply in program order.
    SetAfterItsWait,
    LeftRaised,
}

/// An access that runs past the end of a tensor.
#[derive(Clone, Debug, PartialEq)]
pub struct Overrun {
    pub tensor: Name,
    /// `None` for GM.
    pub memory: Option<Memory>,
    pub is_write: bool,
    /// From the tensor's start.
    pub bytes: Range<u64>,
    pub size: u64,
    /// How far past the end the worst of the folded accesses went.
    pub furthest: u64,
    /// In a workspace, the bytes before the user's part.
    pub system_part: u64,
    /// The rows that make up `bytes`, also from the tensor's start.
    pub rows: Span,
    /// The size of the tensor's elements, where the device knows it.
    pub element_size: Option<u64>,
    /// Where a local tensor starts in its memory.
    pub address: u64,
    /// The line of the `InitBuffer` that has given a local tensor its size.
    pub sized_in: Option<Line>,
    /// For an access by a tensor of offsets, what the call adds to each.
    pub base: Option<u64>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum QueueFault {
    /// A second `LocalMemAllocator`.
    SecondOwner,
    StaticBesidePipe,
    BufferCount {
        count: u32,
    },

    /// `AllocTensor` of a buffer of no bytes.
    ZeroLength,
    InitialisedTwice,
    NotInitialised,
    TooManyInKernel {
        count: u32,
    },
    /// The chip's `ids` for `event` have run out. The queues in use at the position have `count` buffers.
    NoEventId {
        event: HardEvent,
        ids: u8,
        position: TPosition,
        count: u32,
    },
    /// The queue takes an id whose flag this `SetFlag` has raised.
    FlagInUse {
        event: HardEvent,
        id: u8,
        raised_at: Site,
    },
    /// With the `AllocTensor` call that took each buffer.
    NoFreeBuffer {
        holders: Vec<Site>,
    },
    Full {
        depth: u32,
    },
    Empty,
    ForeignTensor,
    AlreadyQueued,
    AlreadyFree,
}

/// What a suspended core is waiting for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wait {
    /// A cube core, for its vector cores' next Matmul call.
    MatmulRequest,
    /// A cube core, for both vector cores to call `GetTensorC`.
    BothVectorCores,
    /// A vector core, for its cube core.
    CubeCore,
    /// In `SyncAll`.
    AllCores,
    /// In a form of `SyncAll` that this kind of kernel cannot pass.
    NoBarrierHardware,
    /// In `CrossCoreWaitFlag`, which holds `pipe`.
    CoreFlag { flag: CoreFlag, pipe: Pipe },
    /// For a word of GM.
    Word { call: Call },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    Instructions(u64),
    /// Bytes moved and products summed, with values on.
    Work,
    /// GM accesses that follow no pattern, which the race check has to remember one by one.
    IrregularAccesses,
    /// The sets of one cross-core flag that no wait has taken.
    UntakenSets(usize),
    /// The bytes that one of the cube's instructions moves.
    InstructionSize(u64),
    /// The size of one GM allocation.
    Allocation {
        bytes: u64,
        limit: u64,
    },
}

impl Fault {
    /// Whether the run ends here.
    pub fn stops(&self) -> bool {
        if let Self::Sync(fault) = self {
            return fault.stops();
        }
        if let Self::Cube(fault) = self {
            return fault.stops();
        }
        if let Self::Matmul(fault) = self {
            return fault.stops();
        }
        if let Self::Vector(fault) = self {
            return fault.stops();
        }
        !matches!(
            self,
            Self::ReservedUb { .. }
                | Self::CopyTruncated { .. }
                | Self::OutOfBounds(_)
                | Self::Padding(_)
                | Self::OperandOverlap(_)
                | Self::PipeRace(_)
                | Self::CoreOverlap(_)
                | Self::Uninitialized { .. }
                | Self::Flag { fault: FlagFault::LeftRaised, .. }
                | Self::Leak { .. }
                | Self::WrongState { .. }
                | Self::AtomicLeftOn
                | Self::DataCache { .. }
                | Self::Discouraged(_)
                | Self::Workspace { .. }
        )
    }

    /// The calls that have a part in it, beside the one that it is reported at.
    pub fn related_sites(&self) -> Vec<Site> {
        match self {
            Self::PipeRace(race) | Self::CoreOverlap(race) | Self::DataCache { race, .. } => {
                race.parties.map(|party| party.site).into()
            }
            Self::Queue { fault: QueueFault::FlagInUse { raised_at: site, .. }, .. }
            | Self::Discouraged(
                Discouraged::LateOrgShape { after: site } | Discouraged::MissingEnd { other: site },
            ) => [*site].into(),
            Self::Sync(fault) => fault.related_sites(),
            Self::Cube(fault) => fault.related_site().into_iter().collect(),
            Self::Uninitialized { origin: Origin::Cube(origin), .. } => [origin.site()].into(),
            _ => Vec::new(),
        }
    }
}
