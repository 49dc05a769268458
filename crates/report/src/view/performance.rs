//! What a run would cost on the chip, and its timeline. All times are estimates, in microseconds from the launch.

use alloc::{string::String, vec::Vec};
use core::ops::Range;

use ascend_finding::Text;
use serde::{Deserialize, Serialize};

use super::Line;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Performance {
    pub total_us: f64,
    /// False for a chip that no published measurement covers, and for a custom one.
    pub is_calibrated: bool,
    /// The bottleneck and the distance from the chip's limit, in a sentence.
    pub bottleneck: Text,
    /// Only the pipes that the kernel uses.
    pub pipes: Vec<PipeTime>,
    pub traffic: Vec<Traffic>,
    /// The timeline has these lanes for each of `groups`, one group after another: lane `n` is
    /// `lanes[n % lanes.len()]` of group `n / lanes.len()`.
    pub lanes: Vec<Lane>,
    /// The blocks that run at once. Group `g` runs block `g`, and in later rounds `g + groups` and so on.
    pub groups: u32,
}

/// Busy time, as the mean over the cores of its kind. Pipes overlap, so the ratios do not sum to 1.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PipeTime {
    /// msprof's column, such as `aiv_mte2_time(us)`.
    pub column: String,
    pub pipe: String,
    /// What the pipe does.
    pub role: Text,
    pub us: f64,
    /// Of the total time.
    pub ratio: f64,
}

/// The bytes of all cores on one path, such as `GM → UB`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Traffic {
    pub path: Text,
    pub bytes: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Lane {
    /// `AIC`, `AIV` or `AI Core`. Its physical number is `group * per_group + index`.
    pub core: String,
    pub per_group: u32,
    pub index: u32,
    /// `S`, `MTE2`, `V`, `MTE3`, `MTE1`, `M` or `FIX`.
    pub pipe: String,
}

/// A request for the bars in part of the timeline. Bars much narrower than one of `width` columns are merged.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TimeWindow {
    pub us: Range<f64>,
    pub lanes: Range<u32>,
    /// At most 4,096; fewer are used where lanes times columns would pass 131,072.
    pub width: u32,
}

/// One instruction, or several neighbours on one lane. The answer is ordered by lane, then by start.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bar {
    pub lane: u32,
    pub start: f64,
    pub end: f64,
    /// How many instructions it stands for. If more than one, the fields below describe the first.
    pub count: u32,
    /// The share of the bar in which the pipe is busy: 1 for a single instruction.
    pub density: f32,
    /// An index into [`Timeline::calls`].
    pub call: u8,
    pub block: u32,
    pub tile: Option<u32>,
    /// The bytes that it writes.
    pub bytes: u32,
    /// How long its pipe stood idle before it, and what for.
    pub waited_us: f32,
    pub waited_for: WaitedFor,
    /// How much longer it took because other cores were using GM or L2.
    pub contended_us: f32,
    /// Where the call is in the source.
    pub line: Option<Line>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum WaitedFor {
    /// It followed the instruction before it at once.
    Nothing,
    /// The launch had not reached its core.
    Launch,
    /// A pipe of its own group, as an index into [`Performance::lanes`]. For S this means the scalar code that issues it.
    Lane(u8),
    /// The other cores, in `SyncAll`.
    Barrier,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Timeline {
    pub calls: Vec<String>,
    pub bars: Vec<Bar>,
}
