//! What can go wrong on the device, as data. Words for it live with the scenario.

use alloc::{boxed::Box, rc::Rc, vec::Vec};
use core::mem::discriminant;
use core::num::NonZeroU32;
use core::ops::Range;

use crate::check::{Origin, Race};
use crate::launch::Instance;
use crate::machine::{BufferState, Call};
use crate::matmul::BrokenRule;
use crate::memory::BufferGroup;
use crate::{DType, Feature, HardEvent, Memory, TPosition};

/// The name of a tensor, queue or buffer in the kernel's source.
pub type Name = Rc<str>;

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
    Misaligned {
        tensor: Name,
        address: u64,
        offset: u64,
    },
    Queue {
        queue: Name,
        fault: QueueFault,
    },
    /// A Matmul call came before the call that it depends on.
    MatmulOrder {
        missing: &'static str,
    },
    Deadlock {
        waiting: Vec<(Instance, Wait)>,
    },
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
}

/// A use of the chip that the model lacks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gap {
    IntegerMatmul,
    QuantisedMatmul,
    SplitMTemplate,
    SplitMKernel,
    SplitMOutput,
    SplitMObjects,
    DefaultPolicy,
    CubeToUb,
    AtomicToUb,
    SequentialIterateAll,
    LocalOperand,
    MatmulSize,
    /// Cores that clean their data caches, and wait for each other by polling GM.
    FlagsInGm,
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
    NoSuchId,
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
}

#[derive(Clone, Debug, PartialEq)]
pub enum QueueFault {
    /// A second `TPipe` or `LocalMemAllocator`.
    SecondOwner,
    StaticBesidePipe,
    BufferCount {
        count: u32,
    },
    ZeroLength,
    InitialisedTwice,
    NotInitialised,
    TooManyInKernel {
        count: u32,
    },
    TooManyAtPosition {
        position: TPosition,
        count: u32,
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
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Limit {
    Instructions,
    /// Bytes moved and products summed, with values on.
    Work,
    /// GM accesses that follow no pattern, which the race check has to remember one by one.
    IrregularAccesses,
    /// The size of one GM allocation.
    Allocation {
        bytes: u64,
        limit: u64,
    },
}

/// A line of the kernel's source.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Line(NonZeroU32);

impl Line {
    /// `None` unless `file` is below 256 and `number` is from 1 to 2^24 - 1.
    pub fn new(file: usize, number: u32) -> Option<Self> {
        let file = u8::try_from(file).ok().filter(|_| (1..1 << 24).contains(&number))?;
        NonZeroU32::new(u32::from(file) << 24 | number).map(Self)
    }

    /// An index into the files of the source.
    pub fn file(self) -> usize {
        (self.0.get() >> 24) as usize
    }

    /// From 1.
    pub fn number(self) -> u32 {
        self.0.get() & 0xff_ffff
    }
}

/// A call in one instance of a kernel.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Site {
    pub instance: Instance,
    /// The tile that the kernel said it was working on.
    pub tile: Option<u32>,
    /// How many calls the instance had made before.
    pub step: u64,
    pub call: Call,
    /// Only a kernel that runs from source has one.
    pub line: Option<Line>,
}

/// A fault, with its repeats folded in.
#[derive(Clone, Debug, PartialEq)]
pub struct Diagnostic {
    pub fault: Fault,
    /// The earliest call in the lowest block, so that it does not depend on how cores were interleaved. `None` for
    /// a fault of the whole launch.
    pub site: Option<Site>,
    pub count: u64,
}

impl Fault {
    /// Whether the run ends here.
    pub fn stops(&self) -> bool {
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
        )
    }

    fn repeats(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::OutOfBounds(a), Self::OutOfBounds(b)) | (Self::Padding(a), Self::Padding(b)) => {
                a.is_write == b.is_write && a.tensor == b.tensor
            }
            (Self::Uninitialized { reaches: a, .. }, Self::Uninitialized { reaches: b, .. }) => a == b,
            _ => !other.stops() && discriminant(self) == discriminant(other),
        }
    }

    fn furthest(&mut self) -> Option<&mut u64> {
        match self {
            Self::OutOfBounds(overrun) | Self::Padding(overrun) => Some(&mut overrun.furthest),
            _ => None,
        }
    }
}

#[derive(Debug, Default)]
pub(crate) struct FaultLog {
    pub diagnostics: Vec<Diagnostic>,
    pub stopped: bool,
}

impl FaultLog {
    /// Records a fault, unless the run has stopped: what follows from a stop is no news.
    pub fn report(&mut self, mut fault: Fault, site: Option<Site>) {
        if self.stopped {
            return;
        }
        self.stopped = fault.stops();
        let Some(known) = self.diagnostics.iter_mut().find(|known| known.fault.repeats(&fault)) else {
            return self.diagnostics.push(Diagnostic { fault, site, count: 1 });
        };
        known.count += 1;
        if let (Some(known), Some(new)) = (known.fault.furthest(), fault.furthest()) {
            *known = (*known).max(*new);
            *new = *known;
        }
        let order = |site: Option<Site>| site.map(|site| (site.instance, site.step));
        if order(site) < order(known.site) {
            (known.fault, known.site) = (fault, site);
        }
    }

    /// Records faults that were found together, each of which stops the run.
    pub fn report_all(&mut self, faults: Vec<Fault>, site: Option<Site>) {
        if !self.stopped && !faults.is_empty() {
            self.diagnostics.extend(faults.into_iter().map(|fault| Diagnostic { fault, site, count: 1 }));
            self.stopped = true;
        }
    }
}
