//! Joins each built-in kernel to its scenario keys, its host program and the views of its tiling.

pub mod add;
mod add_causes;
mod add_vocabulary;
pub mod matmul;

use alloc::{boxed::Box, format, string::String, vec::Vec};

use ascend_device::record::{BufferGroup, ElementSet, Instance, StackUse};
use ascend_device::{Chip, Device, GmAddr, Launch, Memory, TCubeTiling};
use ascend_reference::{Operation, Problem};
use ascend_report::view::{Buffers, Formula, Gauge, Layout, Patch, Scratch, Tile, Vocabulary};
use ascend_report::{Code, Finding};
use ascend_spec::{Key, Scenario, Text, Value};

use crate::edits::Edits;
use crate::execution::Execution;

/// A kernel with its tiling chosen. The tiling can be any that the user pinned, so nothing here may assume it legal.
pub trait Workload {
    /// Every tiling field, under its scenario key.
    fn tiling(&self) -> Vec<(Key, Value)>;

    fn launch(&self) -> Launch;

    /// What is wrong before anything runs.
    fn check(&self) -> Vec<Finding>;

    /// A lower bound on the run's instructions, which is also the measure of its progress.
    fn instructions(&self) -> u64;

    /// Launches the kernel on the problem's tensors: the inputs, then the output.
    fn submit(&self, device: &mut Device, launch: Launch, tensors: &[GmAddr]);

    /// Starts again, if that takes more than [`Self::submit`].
    fn replay(&self) -> Option<Box<dyn Execution>> {
        None
    }

    /// Adds the tiling's part in a finding of the run to its words.
    fn explain(&self, finding: &mut Finding);

    /// The output elements that the plan gives to no tile, by the reason.
    fn unplanned(&self) -> Vec<(ElementSet, Text)>;

    /// How many cores have work and how many the chip has, if the problem could keep more than half of them busy.
    fn occupancy(&self) -> Option<(u32, u32)>;

    /// Changes that may cure a finding of this code, the smallest first.
    fn remedies(&self, code: Code) -> Vec<Edits>;

    /// The changes that, with every field auto, give a tiling that is right for any shape.
    fn safe_scheme(&self) -> Edits;

    /// The kernel's name and template arguments, and its argument list.
    fn signature(&self) -> (String, String);

    /// A matmul's tiling, which travels through GM.
    fn cube_tiling(&self) -> Option<TCubeTiling>;

    fn layout(&self) -> Layout;

    fn derived(&self) -> Vec<Formula>;

    fn gauges(&self) -> Vec<Gauge>;

    fn vocabularies(&self) -> Vec<Vocabulary>;

    /// The kernel's own columns of the core table, with their values for one instance.
    fn core_variables(&self, instance: Instance) -> Vec<(Text, String)>;

    fn tile(&self, block: u32, tile: u32) -> Option<Tile>;

    /// The copy that is meant to write the element at this place on the map.
    fn planned(&self, row: u64, column: u64) -> Option<Patch>;
}

/// Tiles a problem that has passed [`crate::limits::check_size`].
pub(crate) fn new(scenario: &Scenario, problem: &Problem) -> Box<dyn Workload> {
    match &problem.operation {
        Operation::Matmul(shape) => Box::new(matmul::Matmul::new(scenario, shape)),
        _ => Box::new(add::Add::new(scenario, problem.output().elements() as u32)),
    }
}

/// `name = symbols = numbers = value`, where `numbers` is `symbols` with each of `variables` replaced by its value.
fn formula(name: &str, symbols: &str, variables: &[(&str, u64)], value: u64) -> Formula {
    let substitute = |piece: &str| {
        let word = piece.trim_end_matches(|c: char| !c.is_ascii_alphanumeric());
        match variables.iter().find(|(known, _)| *known == word) {
            Some((_, value)) => format!("{value}{}", &piece[word.len()..]),
            None => piece.into(),
        }
    };
    let numbers = symbols.split_inclusive(|c: char| !c.is_ascii_alphanumeric()).map(substitute).collect();
    Formula { name: name.into(), symbols: symbols.into(), numbers, value }
}

/// A list of formulas in which each can use the inputs and the formulas before it.
struct Formulas<'a> {
    variables: Vec<(&'a str, u64)>,
    list: Vec<Formula>,
}

impl<'a> Formulas<'a> {
    fn given(variables: &[(&'a str, u64)]) -> Self {
        Self { variables: variables.into(), list: Vec::new() }
    }

    fn push(&mut self, name: &'a str, symbols: &str, value: u64) {
        self.list.push(formula(name, symbols, &self.variables, value));
        self.variables.push((name, value));
    }
}

pub fn gauge(chip: &Chip, memory: Memory, buffers: Vec<BufferGroup>) -> Gauge {
    let capacity = chip.capacity(memory);
    let buffers = buffers.into_iter().map(|group| Buffers {
        name: (*group.name).into(),
        count: group.count,
        bytes: group.bytes,
    });
    Gauge {
        memory: memory.name().into(),
        capacity,
        reserved: if memory == Memory::Ub { capacity - chip.usable_ub() } else { 0 },
        buffers: buffers.collect(),
        scratch: None,
    }
}

/// The memories as a run has filled them, with what library functions have asked of the rest of UB.
pub fn gauges_of(device: &Device, chip: &Chip) -> Vec<Gauge> {
    let scratch = device.stack_use().map(|StackUse { function, least, room }| Scratch {
        function: function.into(),
        least,
        room,
    });
    let gauges = device.buffers().into_iter().map(|(memory, buffers)| Gauge {
        scratch: scratch.clone().filter(|_| memory == Memory::Ub),
        ..gauge(chip, memory, buffers)
    });
    gauges.collect()
}

/// The queues `names`, each with `count` buffers of `bytes` as `InitBuffer` rounds them.
fn queue_buffers(names: &[&str], count: u64, bytes: u64) -> Vec<BufferGroup> {
    let bytes = bytes.checked_next_multiple_of(ascend_device::BLOCK_BYTES).unwrap_or(bytes);
    names.iter().map(|name| BufferGroup { name: (*name).into(), count, bytes }).collect()
}
