//! Faults against the library's conventions: the data cache, event ids, the order of Matmul's calls, and the workspace.

use crate::chip::{HardEvent, Memory, TPosition};
use crate::site::{Name, Site};

/// How the scalar unit's data cache comes between two accesses to GM.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CacheHazard {
    /// The earlier one is a store that has not been written back.
    Unflushed,
    /// The later one goes through a line that was loaded before the earlier one wrote.
    Stale,
    /// The later one is a store, which does not wait for the copy that touches its line.
    UnorderedStore,
}

/// What Huawei's documents forbid, though a chip often survives it. The run goes on.
#[derive(Clone, Debug, PartialEq)]
pub enum Discouraged {
    /// A mix kernel is launched on more blocks than the chip has groups of cores.
    SurplusGroups { asked: u32, groups: u32 },
    /// A `TPipe` is made while another is alive.
    SecondPipe,
    /// The queues in use at a position have more buffers than there are event ids, though the ids have not run out.
    ManyBuffers { position: TPosition, count: u32, ids: u8 },
    /// `SetFlag` raises a flag that this queue holds raised.
    QueuesFlag { event: HardEvent, id: u8, queue: Name },
    /// `SetFlag` takes an id that a kernel with static tensors has to leave to the system.
    ReservedEventId { id: u8 },
    /// `SetFlag` raises one of the flags that a `TPipe` keeps raised on a cube core.
    PipesFlag { id: u8 },
    /// `InitBuffer` with a length of 0, which only a debug build refuses.
    EmptyBuffer,
    /// This memory has static tensors beside a `TPipe`'s buffers, though they do not overlap.
    MixedLayouts(Memory),
    /// An integer is divided by zero, and nothing comes of the result.
    UnusedQuotient,
    /// `DeQue` on an empty queue of depth 1, whose last tensor is still held.
    DequeuedAgain { queue: Name },
    /// Cores copy the same bytes to the same place of this workspace, in no fixed order.
    SameBytes { tensor: Name },
    /// The buffers of a `TBufPool` take `used` of its `bytes`.
    PoolOverflow { pool: Name, used: u64, bytes: u64 },
    /// `REGIST_MATMUL_OBJ` comes after an `InitBuffer`.
    BufferBeforeRegistration,
    /// `SetOrgShape` comes after this call, in one computation.
    LateOrgShape { after: Site },
    /// A Matmul object computes while another, which computed at this call, has not had its `End`.
    MissingEnd { other: Site },
    /// The kernel ends without the `WaitIterateAll` for an `IterateAll` that asked for a signal.
    UnawaitedSignal,
    /// `SetBias`, with a tiling whose `isBias` is 0.
    UnplannedBias,
}

/// A breach of the workspace's first part, through which Matmul passes its messages in a mix kernel.
#[derive(Clone, Debug, PartialEq)]
pub enum WorkspaceFault {
    /// `REGIST_MATMUL_OBJ` is given these `bytes` of the `wanted`. A null pointer has 0.
    TooSmall { bytes: u64, wanted: u64 },
    /// The kernel writes at `offset` of the `reserved` bytes of `tensor`.
    Overwritten { tensor: Name, offset: u64, reserved: u64 },
}
