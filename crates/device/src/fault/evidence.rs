//! What faults tell of: races, never-written bytes, buffers and the rules of a tiling.

use alloc::{rc::Rc, vec::Vec};
use core::ops::Range;

use crate::chip::{HardEvent, Memory, Pipe};
use crate::opcode::{Call, Op};
use crate::site::{Line, Name, Site};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AccessKind {
    Read,
    Write,
    AtomicAdd,
}

impl AccessKind {
    pub(crate) const ALL: [Self; 3] = [Self::Read, Self::Write, Self::AtomicAdd];

    pub(crate) fn conflicts_with(self, other: Self) -> bool {
        self != other || self == Self::Write
    }
}

/// One of the two accesses of a race.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Party {
    pub site: Site,
    pub pipe: Pipe,
    pub kind: AccessKind,
}

impl Party {
    /// Whether in GM it goes through the scalar unit's data cache.
    pub fn is_cached(&self) -> bool {
        self.pipe == Pipe::S
            && !matches!(self.site.call, Call::UncachedRead | Call::UncachedWrite | Call::ScalarAtomic)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Race {
    pub tensor: Name,
    /// `None` for GM.
    pub memory: Option<Memory>,
    /// The first stretch that both touch, in bytes from the tensor's start.
    pub bytes: Range<u64>,
    /// The size of the tensor's elements, where the device knows it.
    pub element_size: Option<u64>,
    /// In the order in which they were simulated; in GM between cores, the lower core first.
    pub parties: [Party; 2],
    /// How many of the tensor's elements were written again by a write that races with another core.
    pub written_twice: u64,
    /// What the cores of the two parties had done by then to synchronise, none of which has ordered them.
    pub syncs: Vec<SyncCall>,
}

/// A line of source in which one core synchronises by hand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SyncCall {
    pub kind: SyncKind,
    /// The latest call in that line.
    pub site: Site,
    /// The `step` of the first.
    pub first_step: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SyncKind {
    SetFlag(HardEvent),
    WaitFlag(HardEvent),
    /// `PipeBarrier` on this pipe alone.
    Barrier(Pipe),
    /// `CrossCoreSetFlag`, with its `modeId`.
    CoreSet {
        mode: u8,
        pipe: Pipe,
    },
    /// `CrossCoreWaitFlag`, with the pipe that it holds.
    CoreWait(Pipe),
    /// A form of `SyncAll` that leaves the cube cores out.
    VectorBarrier,
}

/// Where never-written bytes were first read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Origin {
    /// A part of this tensor or buffer that nothing had written.
    Tensor(Name),
    /// The same, for a row of a copy whose rows UB pads to whole data blocks. The row starts at `element`.
    PaddedRow { tensor: Name, row: u64, element: u64 },
    /// What a tensor in GM held when the atomic mode of this call, which `line` has set, combined a write with it.
    Uncleared { tensor: Name, mode: Call, line: Option<Line> },
    /// Past the end of this one.
    PastEnd(Name),
    /// Padding whose contents the instruction leaves open.
    Padding,
    /// The area that `SetWorkspace` has given a Matmul object for its blocks.
    Staging,
    /// The part of a cube's memory in which a Matmul object has worked, for a call in this line.
    Matmul { memory: crate::chip::Memory, line: Option<Line> },
    /// Bytes that a call in this line has used as its scratch.
    Scratch { op: Op, line: Option<Line> },
    /// They went into a product that a kernel has issued by hand.
    Cube(Rc<super::CubeOrigin>),
    /// A byte of a comparison's result, in which only these bits come from never-written lanes.
    SomeBits(u8, Rc<Self>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BufferState {
    Free,
    Allocated,
    Queued,
    Dequeued,
    /// A `TBuf` or a static tensor, which no queue governs.
    Unmanaged,
}

/// `count` equal buffers of `bytes` each.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BufferGroup {
    pub name: Name,
    pub count: u64,
    pub bytes: u64,
}

impl BufferGroup {
    /// The bytes that `groups` take together.
    pub fn total(groups: &[Self]) -> u64 {
        groups.iter().fold(0, |sum, group| sum.saturating_add(group.count.saturating_mul(group.bytes)))
    }
}

/// A field's name in Ascend C, and its value.
type Named = (&'static str, u32);

/// A documented rule of `TCubeTiling` that a tiling breaks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BrokenRule {
    NotPositive(Named),
    /// The field takes only `low` and `low + 1`.
    NotASwitch {
        field: Named,
        low: u32,
    },
    /// A core's extent is larger than the matrix's.
    Exceeds {
        field: Named,
        whole: Named,
    },
    NotAMultiple {
        field: Named,
        of: u32,
    },
    /// A depth is neither the product of its steps nor twice that.
    Depth {
        depth: Named,
        steps: [Named; 2],
    },
    /// Under MDL, a step along M or N is above 1 although the step along K does not cover the `k_blocks`.
    MdlStep {
        step: Named,
        step_k: Named,
        k_blocks: u32,
    },
    /// Under MDL, neither operand's number of chunks along K divides the other's.
    MdlChunks {
        chunks: [u32; 2],
    },
}
