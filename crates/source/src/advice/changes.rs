//! The ways in which a trial departs from the source, and what the first trial notes about the unchanged kernel.

use alloc::{collections::BTreeMap, string::String, vec::Vec};
use core::cell::RefCell;

use ascend_device::record::{Call, Instance, Line, Site, WhatIf};
use ascend_device::{HardEvent, Pipe};

#[derive(Clone, Debug, Default)]
pub(super) struct Changes {
    pub num_blocks: Option<u32>,
    /// The lines whose `InitBuffer` gives two buffers.
    pub doubled: Vec<Line>,
    /// The lines whose `PipeBarrier<PIPE_ALL>` gives way to these waits.
    pub narrowed: BTreeMap<Line, Vec<HardEvent>>,
    pub free_scalar_work: Vec<Line>,
    pub aligned: Vec<Line>,
}

/// A line that gives queues one buffer each.
#[derive(Debug, Default)]
pub(super) struct SingleBuffer {
    pub queues: Vec<String>,
    /// Some core takes the buffer of one of them more than once.
    pub is_reused: bool,
}

/// What a `PipeBarrier<PIPE_ALL>` orders that no race would show, were it taken out. The race check trusts the
/// compiler's automatic synchronisation, but a kernel with such barriers may be built without that.
#[derive(Debug, Default)]
pub(super) struct Duties {
    /// The pipes that have worked since the barrier before, and whose instructions the check takes to be in order.
    pub serial_pipes: Vec<Pipe>,
    /// A call that [needs a fence](needs_fence) lies between it and the barrier before or after.
    pub is_fence: bool,
}

#[derive(Debug, Default)]
struct CoreNotes {
    /// By the queue's number: its `InitBuffer`, and whether its buffer has been taken.
    single_queues: BTreeMap<u32, (Line, bool)>,
    last_barrier: Option<Line>,
    /// Those of the next one, so far.
    duties: Duties,
}

#[derive(Debug, Default)]
pub(super) struct Survey {
    pub single_buffers: BTreeMap<Line, SingleBuffer>,
    pub barriers: BTreeMap<Line, Duties>,
    /// The kernel takes buffers from a `TPipe`, which then also hands out the ids of flags.
    pub has_pipe: bool,
    cores: BTreeMap<Instance, CoreNotes>,
}

impl Survey {
    fn note_queue(&mut self, site: Site, queue: u32, name: &str, count: u32) {
        let queues = &mut self.cores.entry(site.instance).or_default().single_queues;
        let Some(line) = site.line.filter(|_| count == 1) else {
            queues.remove(&queue);
            return;
        };
        queues.insert(queue, (line, false));
        let names = &mut self.single_buffers.entry(line).or_default().queues;
        if !names.iter().any(|known| known == name) {
            names.push(name.into());
        }
    }

    fn note_allocation(&mut self, site: Site, queue: u32) {
        if let Some((line, is_taken)) =
            self.cores.get_mut(&site.instance).and_then(|core| core.single_queues.get_mut(&queue))
            && core::mem::replace(is_taken, true)
        {
            self.single_buffers.entry(*line).or_default().is_reused = true;
        }
    }

    fn note_barrier(&mut self, site: Site) {
        let Some(line) = site.line else { return };
        let core = self.cores.entry(site.instance).or_default();
        core.last_barrier = Some(line);
        let Duties { serial_pipes, is_fence } = core::mem::take(&mut core.duties);
        let duties = self.barriers.entry(line).or_default();
        duties.is_fence |= is_fence;
        serial_pipes.into_iter().for_each(|pipe| duties.add(pipe));
    }

    fn note_call(&mut self, site: Site, pipe: Pipe) {
        self.has_pipe |= site.call == Call::InitBuffer;
        if needs_fence(site.call) {
            let core = self.cores.entry(site.instance).or_default();
            core.duties.is_fence = true;
            if let Some(line) = core.last_barrier.take() {
                self.barriers.entry(line).or_default().is_fence = true;
            }
        } else if !matches!(pipe, Pipe::S | Pipe::Mte2 | Pipe::Mte3) {
            self.cores.entry(site.instance).or_default().duties.add(pipe);
        }
    }
}

impl Duties {
    fn add(&mut self, pipe: Pipe) {
        if !self.serial_pipes.contains(&pipe) {
            self.serial_pipes.push(pipe);
        }
    }
}

/// A tensor's scalar accessors, and calls that change a mode of the whole core or that other cores rely on.
fn needs_fence(call: Call) -> bool {
    matches!(
        call,
        Call::GetValue
            | Call::SetValue
            | Call::Subscript
            | Call::SetAtomicAdd
            | Call::SetAtomicMax
            | Call::SetAtomicMin
            | Call::DisableDmaAtomic
            | Call::ScalarAtomic
            | Call::DataCacheCleanAndInvalid
            | Call::SyncAll
            | Call::CrossCoreSetFlag
            | Call::CrossCoreWaitFlag
            | Call::IbSet
            | Call::IbWait
            | Call::WaitPreBlock
            | Call::NotifyNextBlock
            | Call::GroupArrive
            | Call::GroupWait
    )
}

/// What the device is given for one trial.
#[derive(Debug)]
pub(super) struct Experiment {
    pub changes: Changes,
    pub survey: Option<RefCell<Survey>>,
}

impl Experiment {
    fn note(&self, write: impl FnOnce(&mut Survey)) {
        if let Some(survey) = &self.survey {
            write(&mut survey.borrow_mut());
        }
    }
}

impl WhatIf for Experiment {
    fn num_blocks(&self, asked: u32) -> u32 {
        self.changes.num_blocks.unwrap_or(asked)
    }

    fn buffer_count(&self, site: Site, queue: u32, name: &str, asked: u32) -> u32 {
        self.note(|survey| survey.note_queue(site, queue, name, asked));
        if site.line.is_some_and(|line| self.changes.doubled.contains(&line)) { 2 } else { asked }
    }

    fn narrower_waits(&self, site: Site) -> Option<&[HardEvent]> {
        self.note(|survey| survey.note_barrier(site));
        self.changes.narrowed.get(&site.line?).map(Vec::as_slice)
    }

    fn is_scalar_work_free(&self, line: Line) -> bool {
        self.changes.free_scalar_work.contains(&line)
    }

    fn is_aligned(&self, line: Line) -> bool {
        self.changes.aligned.contains(&line)
    }

    fn note_allocation(&self, site: Site, queue: u32) {
        self.note(|survey| survey.note_allocation(site, queue));
    }

    fn note_call(&self, site: Site, pipe: Pipe) {
        self.note(|survey| survey.note_call(site, pipe));
    }
}
