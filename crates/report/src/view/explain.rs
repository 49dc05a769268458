//! Why an element is wrong, and what a core did step by step.

use alloc::{format, string::String, vec::Vec};

use ascend_finding::{Code, Text};
use serde::{Deserialize, Serialize};

use super::Line;

/// The life of one output element, in the order in which things happened.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Story {
    pub lines: Vec<StoryLine>,
    /// The finding to blame, and why in a sentence. `None` for an element with nothing wrong.
    pub blame: Option<(Code, Text)>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StoryLine {
    pub text: Text,
    /// The block and the step of the call that the line is about.
    pub step: Option<(u32, u64)>,
    /// This is where it went wrong.
    pub is_fault: bool,
    /// Where that call is in the source.
    pub line: Option<Line>,
}

/// Where a window of steps begins.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum StepsFrom {
    Step(u64),
    /// The first call of this tile or base block.
    Tile(u32),
}

/// Up to 128 consecutive calls of one block, over all its cores. Any window can be asked for, so stepping backwards
/// past its start is asking for an earlier one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Steps {
    pub block: u32,
    /// The block's calls in all. `None` when the run stopped early and this window does not reach the stop.
    pub total: Option<u64>,
    /// Empty when the launch never began.
    pub steps: Vec<Step>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Step {
    pub number: u64,
    pub unit: Unit,
    pub tile: Option<u32>,
    /// As in source: `DataCopy(inQueueX[0], x[125], 125)`, `inQueueX.EnQue()`.
    pub call: String,
    /// `MTE2`, `V` and so on; `None` for bookkeeping.
    pub pipe: Option<String>,
    /// What it does, in a sentence.
    pub note: Text,
    /// The data moves from `reads` to `writes`. A SplitM Fixpipe has two writes, one half for each vector core.
    pub reads: Vec<Touched>,
    pub writes: Vec<Touched>,
    /// Every UB buffer of the block's cores, after the call.
    pub buffers: Vec<BufferNow>,
    /// What the checks found at this call.
    pub faults: Vec<(Code, Text)>,
    /// Where the call is in the source.
    pub line: Option<Line>,
}

/// One of a block's cores.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Unit {
    Cube,
    /// With its sub-block index. The AI Core of a coupled chip is `Vector(0)`.
    Vector(u8),
}

impl Unit {
    /// `AIC`, `V0` or `V1`.
    pub fn name(self) -> String {
        match self {
            Self::Cube => "AIC".into(),
            Self::Vector(index) => format!("V{index}"),
        }
    }
}

/// An operand of a call.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Touched {
    /// `GM`, `UB`, `L1`, `L0A`, `L0B`, `L0C` or `BT`.
    pub memory: String,
    /// Whose memory; `None` for GM.
    pub unit: Option<Unit>,
    /// The GM tensor, the queue, or else the memory's own name.
    pub tensor: String,
    /// Which of the queue's buffers.
    pub buffer: Option<u32>,
    /// The part that is touched: `[125, 237)` in elements, or `32 × 64`.
    pub part: String,
    pub bytes: u64,
    /// Its first few values after the call; none in a run without values.
    pub values: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum BufferState {
    Free,
    /// Between `AllocTensor` and `EnQue`.
    Filling,
    Queued,
    /// Between `DeQue` and `FreeTensor`, or outside any queue.
    InUse,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BufferNow {
    pub unit: Unit,
    pub queue: String,
    pub index: u32,
    pub state: BufferState,
    pub address: u64,
    pub bytes: u64,
    /// How many of them hold written data; the rest were never written.
    pub written_bytes: u64,
    /// Its first few values; none in a run without values or while nothing is written.
    pub values: Vec<String>,
}
