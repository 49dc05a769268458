//! What the page and the command show of a run, beyond its report.
//!
//! These types pass between the page and its worker, which are always built together. They are no public format
//! and may change in any release.

mod explain;
mod export;
mod fractals;
mod map;
mod performance;
mod source;

use alloc::{string::String, vec::Vec};
use core::ops::Range;

use ascend_finding::text::{Grouped, text};
use ascend_finding::{Finding, Status, Text};
use serde::{Deserialize, Serialize};

pub use self::explain::{BufferNow, BufferState, Step, Steps, StepsFrom, Story, StoryLine, Touched, Unit};
pub use self::export::{Export, ExportedFile, WORKSPACE};
pub use self::fractals::{Fractal, Fractals, Matrix, Pointed, Station, Whereabouts};
pub use self::map::{Band, Cell, Layout, MatmulGrid, Patch, Raster, Strip, Strips, Window, Writer};
pub use self::performance::{Bar, Lane, Performance, PipeTime, TimeWindow, Timeline, Traffic, WaitedFor};
pub use self::source::{
    Form, FormField, FormTensor, Line, MissingFile, OutputSummary, Printed, SourceView, Statement,
    Statements, Variable, WrittenFile,
};
use crate::{Blame, Breakdown, Coverage, Values};

/// A finished run at a glance. Its size does not grow with the run's; detail comes from a [`Query`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Overview {
    pub status: Status,
    /// What "Copy link" shares. Parsed, it also gives the tiler's choice for each auto field.
    pub scenario: String,
    /// The root cause first.
    pub findings: Vec<Finding>,
    pub values: Values,
    pub basis: BasisLine,
    pub coverage: Coverage,
    /// The bad elements by cause, the largest share first.
    pub blame: Vec<Blame>,
    /// Where a real device's output is wrong, if one was given and is.
    pub breakdown: Option<Breakdown>,
    /// What the samples' `verify_result.py` would print. `None` when the values were not verified.
    pub script: Option<Script>,
    /// False when the run stopped early, so that the map shows the plan: "planned, not run".
    pub completed: bool,
    /// The output on show is a real device's.
    pub is_device_output: bool,
    /// `None` when the scenario could not be read or is too large to plan.
    pub plan: Option<Plan>,
    /// `None` when the run stopped early.
    pub performance: Option<Performance>,
}

/// What the verdict rests on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BasisLine {
    /// The run passes, and not for want of anything to compare.
    pub is_verified: bool,
    /// Whose inputs and which reference. It is empty if the run stopped early.
    pub summary: Text,
    /// Why values that show no mismatch still prove nothing.
    pub doubt: Option<Text>,
    /// There is an `unused-file` finding.
    pub leaves_out_a_file: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Script {
    /// `error ratio: 0.1040, tolerance: 0.0010`
    pub ratio_line: String,
    /// `test pass!` or `[ERROR] result error`
    pub verdict_line: String,
    /// Present when the script would pass a run that is faulty.
    pub caveat: Option<Text>,
}

/// What follows from the tiling, whether or not it ran.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    /// The inputs, then the output.
    pub tensors: Vec<PlannedTensor>,
    pub layout: Layout,
    pub derived: Vec<Formula>,
    /// Only the memories that the kernel uses.
    pub gauges: Vec<Gauge>,
    pub launch: Launch,
    /// The host program's calls, with their byte sizes.
    pub host_calls: Vec<String>,
    /// The same tiling as other teaching material names it.
    pub vocabularies: Vec<Vocabulary>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PlannedTensor {
    pub name: String,
    pub dtype: String,
    /// As stored: a transposed A is K x M.
    pub shape: Vec<u64>,
}

/// A variable: `blockLength` = `totalLength / numBlocks` = `1000 / 8` = `125`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Formula {
    pub name: String,
    /// In terms of other variables; empty for a plain value.
    pub symbols: String,
    /// The same with the user's numbers; empty for a plain value.
    pub numbers: String,
    pub value: u64,
}

/// One on-chip memory of one core. The buffers may add up to more than the capacity.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Gauge {
    /// `UB`, `L1`, `L0A`, `L0B` or `L0C`.
    pub memory: String,
    pub capacity: u64,
    /// Bytes at the top of the memory that a kernel should leave alone.
    pub reserved: u64,
    /// From address 0 upwards.
    pub buffers: Vec<Buffers>,
    pub scratch: Option<Scratch>,
}

/// The free end of UB, where a library function works that is given no buffer. Of several, the neediest.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scratch {
    pub function: String,
    /// The bytes that it needs, and those that the buffers leave it.
    pub least: u64,
    pub room: u64,
}

impl Scratch {
    pub fn words(&self) -> Text {
        let function = &self.function;
        let least = Grouped(self.least);
        let room = Grouped(self.room);
        text!(
            "scratch of {function}: needs {least}, has {room}",
            "{function} 的临时空间：需要 {least}，可用 {room}"
        )
    }
}

/// `count` equal buffers of `bytes` each.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Buffers {
    pub name: String,
    pub count: u64,
    pub bytes: u64,
}

impl Gauge {
    pub fn used(&self) -> u64 {
        self.buffers
            .iter()
            .fold(0, |sum, buffers| sum.saturating_add(buffers.count.saturating_mul(buffers.bytes)))
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Launch {
    /// `add_custom<float><<<8, 0, stream>>>(x, y, z, tiling)`
    pub line: String,
    /// `__vector__`, `__mix__(1, 2)`
    pub qualifier: String,
    /// The kernel kind and how its blocks fall on the chip, in a sentence.
    pub summary: Text,
    pub num_blocks: u32,
    /// Rows of the core table for each block: 1, or 3 for a cube core with two vector cores.
    pub rows_per_block: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Vocabulary {
    pub name: Text,
    /// A trap in these names, or why they cannot express this tiling.
    pub note: Text,
    pub fields: Vec<(String, u64)>,
}

/// A question about the session's last finished run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Query {
    /// Part of the output's map. Gives [`Answer::Raster`].
    Raster(Window),
    /// The values of a rectangle of at most 16,384 elements, row by row. Gives [`Answer::Numbers`].
    ///
    /// Rows and columns are the map's: strips for Add; for a matmul A is M x K and B is K x N, however they are
    /// stored, and the bias is one row.
    Numbers { tensor: String, rows: Range<u64>, columns: Range<u64> },
    /// At most 1,000 output elements, by flat index. Gives [`Answer::Elements`].
    Elements(Range<u64>),
    /// The core table's rows for at most 1,000 blocks. Gives [`Answer::Cores`].
    Cores(Range<u32>),
    /// The kernel's variables while it handles one tile or base block. Gives [`Answer::Tile`].
    Tile { block: u32, tile: u32 },
    /// The first 200 stretches of faulty output elements: the map's faults in words. Gives [`Answer::Faults`].
    Faults,
    /// The story of the output element with this flat index. Gives [`Answer::Story`], or [`Answer::Pending`].
    Story(u64),
    /// Some of a block's calls. Gives [`Answer::Steps`], or [`Answer::Pending`].
    Steps { block: u32, from: StepsFrom },
    /// Part of the timeline. Gives [`Answer::Timeline`], or [`Answer::Pending`].
    Timeline(TimeWindow),
    /// The whole timeline as Chrome trace JSON. Gives [`Answer::Text`], or [`Answer::Pending`].
    ChromeTrace,
    /// Gives [`Answer::File`].
    Export(Export),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Answer {
    Raster(Raster),
    /// Ready to print; empty where there is no value.
    Numbers(Vec<String>),
    Elements(Vec<Element>),
    Cores(CoreTable),
    Tile(Tile),
    Faults(Vec<FaultRun>),
    Story(Story),
    Steps(Steps),
    Timeline(Timeline),
    Text(String),
    /// The file, or why there is none.
    File(Result<ExportedFile, Text>),
    /// The answer needs part of the run to be run again, and a slice of that has been done. Ask the same again.
    /// Other stories or steps that are asked for in between start the work anew.
    Pending,
    /// There is no finished run with a plan, or no such tile.
    Nothing,
}

/// One output element. Numbers are ready to print, and `None` when the run had no values.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Element {
    pub index: u64,
    /// Its index in the tensor's own shape: `[row, column]`.
    pub coordinates: Vec<u64>,
    /// For Add, `x[3]` and `y[3]`. For a matmul, the start of A's row and B's column, and the bias.
    pub inputs: Vec<(String, String)>,
    pub actual: Option<String>,
    pub expected: Option<String>,
    pub difference: Option<String>,
    pub wrong: bool,
    /// Who wrote it, at most 8. Empty if it was never written.
    pub writes: Vec<Patch>,
    /// The tile that the plan gives it to.
    pub planned: Option<Patch>,
    /// All this in a sentence: `z[115]: expected 7.25, never written. Planned for core 0, tile 0, [0, 125).`
    pub summary: Text,
    /// The line of source that wrote it last.
    pub line: Option<Line>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CoreTable {
    pub columns: Vec<Text>,
    pub rows: Vec<CoreRow>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CoreRow {
    pub block: u32,
    /// One for each column.
    pub cells: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tile {
    /// `Core 3, base block 2 of 4: tail in M and N`
    pub title: Text,
    /// How many tiles this block has.
    pub tile_count: u32,
    /// Where the plan puts it, in the map's rows and columns.
    pub rows: Range<u64>,
    pub columns: Range<u64>,
    pub variables: Vec<Formula>,
}

/// Neighbouring output elements with the same fault.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FaultRun {
    /// Flat indices.
    pub elements: Range<u64>,
    /// `never written`, `written twice` or `wrong value`.
    pub fault: Text,
}
