//! What a source kernel did to one output, in the place of a built-in kernel's plan.

use alloc::{
    boxed::Box, collections::BTreeMap, format, rc::Rc, string::String, string::ToString, vec, vec::Vec,
};
use core::cell::Cell;
use core::ops::Range;

use ascend_device::record::{ElementSet, Instance, WriteRun};
use ascend_device::{Device, GmAddr, Launch, TCubeTiling};
use ascend_engine::edits::Edits;
use ascend_engine::execution::Execution;
use ascend_engine::inspect::raster::patches;
use ascend_engine::limits::MAX_ELEMENTS;
use ascend_engine::workload::Workload;
use ascend_report::view::{Formula, Gauge, Layout, Patch, Tile, Vocabulary};
use ascend_report::{Code, Finding};
use ascend_spec::{Key, Text, Value};

use crate::launcher::Launcher;
use crate::layout::hull;

/// What all the outputs of a run have in common.
pub(crate) struct Common {
    pub launcher: Rc<Launcher>,
    pub launch: Launch,
    pub signature: (String, String),
    pub gauges: Vec<Gauge>,
}

pub(crate) struct Ran {
    common: Rc<Common>,
    layout: Layout,
    runs: Vec<WriteRun>,
    /// The elements that each core's writes span, and how many writes it made.
    cores: BTreeMap<Instance, (Range<u64>, u64)>,
    /// Neighbouring elements are asked for in turn, so the search for a write goes on from the last.
    last_found: Cell<usize>,
}

impl Ran {
    pub fn new(common: Rc<Common>, layout: Layout, runs: &[WriteRun]) -> Self {
        let mut cores = BTreeMap::new();
        for (run, written) in runs.iter().map(|run| (run, hull(run))) {
            let (all, count) = cores.entry(run.instance).or_insert((written.clone(), 0));
            *all = all.start.min(written.start)..all.end.max(written.end);
            *count += u64::from(run.count);
        }
        Self { common, layout, runs: runs.into(), cores, last_found: Cell::new(0) }
    }
}

/// The number of the write of `run` that holds the element.
pub(crate) fn write_of(run: &WriteRun, index: u64) -> Option<u64> {
    let element = index..index + 1;
    run.near(&element).rev().take(4096).find(|n| !run.nth(*n).rows_in(&element).is_empty())
}

/// The write that ends nearest before the element.
pub(crate) fn write_before(runs: &[WriteRun], index: u64) -> Option<(&WriteRun, u64)> {
    let earlier = runs.iter().filter(|run| run.first.start <= index).map(|run| {
        (run, (index - run.first.start).checked_div(run.stride).unwrap_or(0).min(u64::from(run.count) - 1))
    });
    earlier.max_by_key(|(run, n)| run.nth(*n).start)
}

impl Workload for Ran {
    fn tiling(&self) -> Vec<(Key, Value)> {
        vec![(Key::NumBlocks, self.common.launch.num_blocks.into())]
    }

    fn launch(&self) -> Launch {
        self.common.launch
    }

    fn check(&self) -> Vec<Finding> {
        Vec::new()
    }

    fn instructions(&self) -> u64 {
        0
    }

    /// Every start goes through [`Self::replay`].
    fn submit(&self, _: &mut Device, _: Launch, _: &[GmAddr]) {}

    fn replay(&self) -> Option<Box<dyn Execution>> {
        Some(Box::new(self.common.launcher.start()?))
    }

    fn explain(&self, finding: &mut Finding) {
        finding.hint = match finding.code {
            Code::RewrittenOutput => Text::new(
                "Unless that is meant, check each copy's offset and length.",
                "如果并非有意为之，请检查各次搬运的偏移和长度。",
            ),
            // One that has a place has a cause, and that cause's hint.
            Code::WrongValues if finding.locations.is_empty() => Text::new(
                "Compare the kernel's arithmetic with the reference, and check which elements it reads.",
                "请对照真值检查核函数的计算，并核对它读取的是哪些元素。",
            ),
            _ => return,
        };
    }

    fn unplanned(&self) -> Vec<(ElementSet, Text)> {
        let all = 0..MAX_ELEMENTS;
        vec![(core::iter::once(all).collect(), Text::new("not reached by any write", "没有被任何写入覆盖"))]
    }

    fn occupancy(&self) -> Option<(u32, u32)> {
        None
    }

    fn remedies(&self, _: Code) -> Vec<Edits> {
        Vec::new()
    }

    fn safe_scheme(&self) -> Edits {
        Vec::new()
    }

    fn signature(&self) -> (String, String) {
        self.common.signature.clone()
    }

    fn cube_tiling(&self) -> Option<TCubeTiling> {
        None
    }

    fn layout(&self) -> Layout {
        self.layout.clone()
    }

    fn derived(&self) -> Vec<Formula> {
        Vec::new()
    }

    fn gauges(&self) -> Vec<Gauge> {
        self.common.gauges.clone()
    }

    fn vocabularies(&self) -> Vec<Vocabulary> {
        Vec::new()
    }

    fn core_variables(&self, instance: Instance) -> Vec<(Text, String)> {
        let (range, count) = match self.cores.get(&instance) {
            Some((all, count)) => (format!("[{}, {})", all.start, all.end), *count),
            None => ("–".into(), 0),
        };
        vec![
            (Text::new("range written", "写入范围"), range),
            (Text::new("writes", "写入次数"), count.to_string()),
        ]
    }

    fn tile(&self, _: u32, _: u32) -> Option<Tile> {
        None
    }

    /// The copy that did write it, which is what a real device's output is broken down by.
    fn planned(&self, row: u64, column: u64) -> Option<Patch> {
        let index = self.layout.index(row, column)?;
        let from = self.last_found.get();
        let (found, n) = (from..self.runs.len())
            .chain(0..from)
            .find_map(|at| Some((at, write_of(&self.runs[at], index)?)))?;
        self.last_found.set(found);
        patches(&self.layout, &self.runs[found], n)
            .find(|patch| patch.rows.contains(&row) && patch.columns.contains(&column))
    }
}
