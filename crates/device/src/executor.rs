//! Runs the instances of one launch as futures, always resuming the core that is furthest behind.

use alloc::{boxed::Box, rc::Rc, vec::Vec};
use core::cell::RefCell;
use core::cmp::Reverse;
use core::ops::Range;
use core::pin::Pin;
use core::task::{Context, Waker};

use crate::fault::{Discouraged, Fault};
use crate::launch::Launch;
use crate::machine::{Channel, Core, CoreState, CoreSummary, Machine};
use crate::opcode::Call;
use crate::site::Instance;

pub(crate) type Task = Pin<Box<dyn Future<Output = ()>>>;
pub(crate) type Kernel = Box<dyn Fn(Core) -> Task>;

/// How many cycles a core may run ahead of the others before it is paused. It is less than a load's latency, so the
/// cores reach the bandwidth that they share in about their real order.
const TURN: u64 = 256;

/// Chooses the blocks of a launch that runs only some, one at a time.
pub(crate) trait Sampler {
    /// A trace may have `wanted` one.
    fn first_block(&mut self, machine: &mut Machine, wanted: Option<u32>) -> u32;

    /// The block that `began` at so many cycles has ended, or been stopped.
    fn next_block(&mut self, machine: &mut Machine, began: f64) -> Option<u32>;
}

pub(crate) struct Executor {
    pub launch: Launch,
    kernel: Kernel,
    /// By slot; empty until the launch starts.
    tasks: Vec<Option<Task>>,
    /// A core that was paused for the host in the middle of its turn. It goes on first, so that the order of the
    /// cores does not depend on how the host slices the run.
    interrupted: Option<usize>,
    /// By block, then by role.
    pub summaries: Vec<CoreSummary>,
    pub sampler: Option<Box<dyn Sampler>>,
    /// When the cores' first blocks began.
    began: f64,
}

impl Executor {
    pub fn new(launch: Launch, kernel: Kernel) -> Self {
        Self {
            launch,
            kernel,
            tasks: Vec::new(),
            interrupted: None,
            summaries: Vec::new(),
            sampler: None,
            began: 0.0,
        }
    }

    pub fn has_started(&self) -> bool {
        !self.tasks.is_empty()
    }

    fn start(&mut self, machine: &mut Machine) {
        if let Some(what_if) = &machine.clock.what_if {
            self.launch.num_blocks = what_if.num_blocks(self.launch.num_blocks);
        }
        if let Some(fault) = self.launch.check(&machine.chip) {
            return machine.faults.report(fault, None);
        }
        if self.launch.has_surplus_groups(&machine.chip) {
            let groups = self.launch.kind.blocks_per_round(&machine.chip);
            let surplus = Discouraged::SurplusGroups { asked: self.launch.num_blocks, groups };
            machine.faults.report(Fault::Discouraged(surplus), None);
        }
        let traced = lone_block(machine);
        let first_round = match self.sampler.as_mut().map(|it| it.first_block(machine, traced)).or(traced) {
            Some(block) => block..self.launch.num_blocks.min(block.saturating_add(1)),
            None => 0..self.launch.num_blocks.min(self.launch.kind.blocks_per_round(&machine.chip)),
        };
        machine.begin_launch(self.launch);
        self.seat(machine, first_round);
        let instances = self.launch.num_blocks as usize * self.launch.kind.roles(&machine.chip).len();
        self.summaries.resize(instances, CoreSummary::default());
    }

    /// Gives `blocks` to fresh cores.
    fn seat(&mut self, machine: &mut Machine, blocks: Range<u32>) {
        let roles = self.launch.kind.roles(&machine.chip);
        let instances =
            blocks.clone().flat_map(|block| roles.iter().map(move |&role| Instance { block, role }));
        machine.cores = instances.map(|instance| CoreState::new(instance, &machine.chip)).collect();
        machine.channels = blocks.map(|_| Channel::default()).collect();
        let tensor_bytes = machine.tensor_bytes();
        machine.clock.begin_launch(machine.cores.len(), tensor_bytes);
        (0..machine.cores.len()).for_each(|slot| machine.dispatch(slot));
        self.began = machine.cores.first().map_or(0.0, |core| core.clock as f64);
        machine.ready =
            machine.cores.iter().enumerate().map(|(slot, core)| Reverse((core.clock, slot))).collect();
        self.tasks.resize_with(machine.cores.len(), || None);
    }

    /// Runs until the machine's `pause_at_work`. Returns whether the launch is over.
    pub fn advance(&mut self, shared: &Rc<RefCell<Machine>>) -> bool {
        if !self.has_started() {
            self.start(&mut shared.borrow_mut());
        }
        loop {
            let Some(slot) = self.interrupted.take().or_else(|| next_core(&mut shared.borrow_mut())) else {
                let machine = &mut *shared.borrow_mut();
                let goes_on = self.has_started() && lone_block(machine).is_none();
                let sampler = self.sampler.as_mut().filter(|_| goes_on);
                let Some(block) = sampler.and_then(|it| it.next_block(machine, self.began)) else {
                    return true;
                };
                self.seat(machine, block..block + 1);
                continue;
            };
            // A sampled block stands for many that are out of step, so its bandwidth is limited only on average.
            if self.sampler.is_some() {
                shared.borrow_mut().clock.now = self.began;
            }
            let task = self.tasks[slot].get_or_insert_with(|| (self.kernel)(Core::new(shared.clone(), slot)));
            let has_returned = task.as_mut().poll(&mut Context::from_waker(Waker::noop())).is_ready();
            if has_returned {
                self.tasks[slot] = None;
            }

            let machine = &mut *shared.borrow_mut();
            machine.permits.revoke_all();
            if has_returned {
                self.retire(machine, slot);
            }
            let core = &machine.cores[slot];
            if !core.finished && core.waiting.is_none() {
                if has_returned || machine.faults.stopped || core.has_passed(machine.horizon) {
                    machine.ready.push(Reverse((core.clock, slot)));
                } else {
                    self.interrupted = Some(slot);
                }
            }
            if machine.work >= machine.pause_at_work {
                return false;
            }
        }
    }

    /// Ends an instance. Once all of its block's have ended, their cores get the block of the next round, if there is one.
    fn retire(&mut self, machine: &mut Machine, slot: usize) {
        machine.check_layout(slot);
        machine.drain(slot);
        machine.check_flags_at_end(slot);
        let held = machine.cores[slot].buffers.held();
        if !held.is_empty() {
            machine.report(slot, Call::Return, Fault::Leak { held });
        }
        if machine.cores[slot].atomic.is_some() {
            machine.report(slot, Call::Return, Fault::AtomicLeftOn);
        }
        if let Some(fault) = machine.cores[slot].cube.as_ref().and_then(|cube| cube.leftover()) {
            machine.report(slot, Call::Return, fault);
        }
        machine.end_call(slot, Call::Return, None);
        machine.clock_out(slot);
        machine.wake_group(slot);
        let group = machine.group(slot);
        let is_whole_launch = lone_block(machine).is_none() && self.sampler.is_none();
        let core = &mut machine.cores[slot];
        self.summaries[core.instance.block as usize * group.len() + slot - group.start] =
            CoreSummary { calls: core.steps, ..core.summary };
        core.finished = true;
        let next = core.instance.block + self.launch.kind.blocks_per_round(&machine.chip);
        let has_ended = machine.cores[group.clone()].iter().all(|member| member.finished);
        if has_ended && next < self.launch.num_blocks && is_whole_launch {
            *machine.channel(slot) = Channel::default();
            for member in group {
                machine.check_core_flags_at_end(member);
                machine.cores[member].begin(next);
                machine.dispatch(member);
                // The caller sees to the core that has just run.
                if member != slot {
                    machine.ready.push(Reverse((machine.cores[member].clock, member)));
                }
            }
        }
    }
}

impl Machine {
    /// All that kernels have in GM.
    pub(crate) fn tensor_bytes(&self) -> u64 {
        self.gm.iter().map(|tensor| tensor.size.saturating_sub(tensor.system_part)).sum()
    }
}

/// The block that a trace runs alone.
fn lone_block(machine: &Machine) -> Option<u32> {
    machine.trace.as_ref().filter(|trace| !trace.request.runs_all_blocks).map(|trace| trace.request.block)
}

/// The core to resume, or `None` when the launch has ended, stopped or deadlocked.
fn next_core(machine: &mut Machine) -> Option<usize> {
    if machine.trace.as_ref().is_some_and(|trace| trace.is_full) {
        return None;
    }
    if machine.faults.stopped || machine.ready.is_empty() {
        machine.check_polling_at_end();
        machine.report_deadlock();
    }
    let Some(Reverse((_, slot))) = machine.ready.pop().filter(|_| !machine.faults.stopped) else {
        (0..machine.cores.len()).for_each(|slot| machine.check_core_flags_at_end(slot));
        return None;
    };
    machine.clock.now = machine.cores[slot].clock as f64;
    machine.horizon =
        machine.ready.peek().map_or(machine.cores[slot].clock, |Reverse((clock, _))| *clock) + TURN;
    Some(slot)
}
