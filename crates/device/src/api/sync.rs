//! Synchronisation by hand: flags, barriers within a core, and the barrier among cores.

use alloc::vec::Vec;

use super::UbAddr;
use crate::clock::{Cause, Moment};
use crate::fault::{Fault, FlagFault, Site, Wait};
use crate::launch::Role;
use crate::machine::{Call, Machine, Signal};
use crate::memory::Span;
use crate::{BLOCK_BYTES, Core, Feature, GlobalTensor, GmAddr, KernelKind, LocalTensor, Pipe};

pub(crate) const EVENT_IDS: u8 = 8;

/// `HardEvent::X_Y`: the pipe that raises a flag, and the pipe that waits for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct HardEvent(pub Pipe, pub Pipe);

/// The flags of one core that are raised or waited for.
#[derive(Debug, Default)]
pub(crate) struct Flags {
    raised: Vec<(HardEvent, u8, Signal, Site)>,
    /// A wait that came before any set. Only its own pipe stalls, so the program goes on and may yet set the flag.
    early_wait: Option<(HardEvent, u8, Site)>,
    /// The ids that `AllocEventID` has handed out.
    pub taken: Vec<(HardEvent, u8)>,
}

impl Core {
    /// `SetFlag<event>(id)`: raises the flag once all earlier work on the event's first pipe is complete.
    pub fn set_flag(&self, event: HardEvent, id: u8) {
        self.machine().flag_call(self.slot, Call::SetFlag, event, id, Machine::set_flag);
    }

    /// `WaitFlag<event>(id)`: stalls the event's second pipe until the flag is up, and lowers it.
    pub fn wait_flag(&self, event: HardEvent, id: u8) {
        self.machine().flag_call(self.slot, Call::WaitFlag, event, id, Machine::wait_flag);
    }

    /// `PipeBarrier<pipe>()`: later instructions on the pipe start only when earlier ones have finished.
    pub fn pipe_barrier(&self, pipe: Pipe) {
        let machine = &mut *self.machine();
        if pipe == Pipe::S {
            machine.report(self.slot, Call::PipeBarrier, Fault::ScalarBarrier);
        }
        machine.pass_signal(self.slot, pipe, pipe);
        machine.end_call(self.slot, Call::PipeBarrier, None);
    }

    /// `PipeBarrier<PIPE_ALL>()`.
    pub fn pipe_barrier_all(&self) {
        let machine = &mut *self.machine();
        machine.drain(self.slot);
        machine.end_call(self.slot, Call::PipeBarrier, None);
    }

    /// `SyncAll<is_aiv_only>()`, the hardware barrier. It needs a mix kernel, such as `__mix__(0, 1)`.
    pub async fn sync_all(&self, is_aiv_only: bool) {
        let kind = self.machine().launch.kind;
        self.machine().require(self.slot, Call::SyncAll, Feature::HardwareSyncAll);
        let is_mix = !matches!(kind, KernelKind::Vector | KernelKind::Cube);
        let can_pass = is_mix && (is_aiv_only || kind != KernelKind::Mix0To1);
        self.meet(if is_aiv_only { Form::VectorCores } else { Form::AllCores }, can_pass, 0).await;
    }

    /// `SyncAll(gm, ub)`, the barrier in software. Each workspace has 32 bytes for each block, and the one in GM
    /// starts as zeros. The counters that it keeps there are not simulated.
    pub async fn sync_all_in_software(&self, gm: GlobalTensor<i32>, ub: LocalTensor<i32>) {
        self.meet_in_software(gm.address, ub.address, 0).await;
    }

    /// With `used_cores` of 0, all take part.
    pub(crate) async fn meet_in_software(&self, gm: GmAddr, ub: UbAddr, used_cores: u32) {
        let cores = if used_cores > 0 { used_cores } else { self.get_block_num() * self.get_task_ratio() };
        let counters = Span::run(0, BLOCK_BYTES * u64::from(cores));
        if !self.is_aic() {
            let (machine, gm) = (&mut *self.machine(), gm.operand(counters));
            machine.require(self.slot, Call::SyncAll, Feature::SoftwareSyncAll);
            machine.check_bounds(self.slot, Call::SyncAll, &gm, true);
            machine.check_bounds(self.slot, Call::SyncAll, &ub.operand(self.slot, counters), true);
            if let Some((_, _, origin)) = machine.holes(&gm).pop() {
                machine.report(
                    self.slot,
                    Call::SyncAll,
                    Fault::Uninitialized { origin, reaches: crate::fault::Use::Branch },
                );
            }
        }
        self.meet(Form::Software, true, used_cores).await;
    }

    async fn meet(&self, form: Form, can_pass: bool, used_cores: u32) {
        if form != Form::AllCores && self.is_aic() {
            return;
        }
        let round = self.machine().barrier.rounds[form as usize];
        self.machine().drain(self.slot);
        if can_pass {
            self.machine().arrive(self.slot, form, used_cores);
        }
        let wait = if can_pass { Wait::AllCores } else { Wait::NoBarrierHardware };
        self.wait_for(wait, |machine| (machine.barrier.rounds[form as usize] > round).then_some(())).await;
        let machine = &mut *self.machine();
        machine.cores[self.slot]
            .order
            .times
            .hold(Pipe::S, Moment { cycles: machine.barrier.opened, cause: Cause::Barrier });
        machine.end_call(self.slot, Call::SyncAll, None);
    }
}

/// The forms of `SyncAll`. Cores that call different ones do not meet.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Form {
    VectorCores,
    AllCores,
    Software,
}

/// For each [`Form`], how often the barrier has opened and how many cores are at it.
#[derive(Debug, Default)]
pub(crate) struct Barrier {
    rounds: [u64; 3],
    arrived: [u64; 3],
    /// When the last core arrived, and when the barrier last opened, in cycles.
    last_arrival: f64,
    opened: f64,
}

impl Machine {
    fn flag_call(
        &mut self,
        slot: usize,
        call: Call,
        event: HardEvent,
        id: u8,
        change: fn(&mut Self, usize, HardEvent, u8) -> Option<FlagFault>,
    ) {
        // A vector core has only the first four pipes, and the compiler drops flags of the others.
        let is_foreign = matches!(self.cores[slot].instance.role, Role::Vector(_))
            && (event.0 as usize).max(event.1 as usize) > 3;
        if self.require(slot, call, Feature::SetFlag) && !is_foreign {
            let fault =
                if id < EVENT_IDS { change(self, slot, event, id) } else { Some(FlagFault::NoSuchId) };
            fault.into_iter().for_each(|fault| self.report(slot, call, Fault::Flag { event, id, fault }));
        }
        self.end_call(slot, call, None);
    }

    fn set_flag(&mut self, slot: usize, event: HardEvent, id: u8) -> Option<FlagFault> {
        if event == HardEvent(Pipe::V, Pipe::V) {
            return None;
        }
        let core = &mut self.cores[slot];
        let signal = core.order.signal(event.0);
        if core.flags.early_wait.is_some_and(|wait| (wait.0, wait.1) == (event, id)) {
            return Some(if signal.is_stalled() { FlagFault::NeverSet } else { FlagFault::SetAfterItsWait });
        }
        let is_raised = core.flags.raised.iter().any(|flag| (flag.0, flag.1) == (event, id));
        core.flags.raised.push((event, id, signal, core.site(Call::SetFlag)));
        is_raised.then_some(FlagFault::SetTwice)
    }

    fn wait_flag(&mut self, slot: usize, event: HardEvent, id: u8) -> Option<FlagFault> {
        let core = &mut self.cores[slot];
        match core.flags.raised.iter().position(|flag| (flag.0, flag.1) == (event, id)) {
            Some(flag) => core.order.wait(event.1, &core.flags.raised.swap_remove(flag).2),
            None if event == HardEvent(Pipe::V, Pipe::V) => {}
            None if event.1 == Pipe::S => return Some(FlagFault::NeverSet),
            None => {
                core.flags.early_wait.get_or_insert((event, id, core.site(Call::WaitFlag)));
                core.order.wait(event.1, &Signal::stalled());
            }
        }
        None
    }

    /// Makes `to` wait for everything that has been issued to `from`.
    pub(crate) fn pass_signal(&mut self, slot: usize, from: Pipe, to: Pipe) {
        let order = &mut self.cores[slot].order;
        let signal = order.signal(from);
        order.wait(to, &signal);
    }

    /// Waits for every pipe of the core, which hangs if one is stalled.
    pub(crate) fn drain(&mut self, slot: usize) {
        self.cores[slot].order.drain();
        if let Some((event, id, site)) = self.cores[slot].flags.early_wait {
            self.report_at(site, Fault::Flag { event, id, fault: FlagFault::NeverSet });
        }
    }

    /// Reports a flag that the kernel leaves raised.
    pub(crate) fn check_flags_at_end(&mut self, slot: usize) {
        if let Some(&(event, id, _, site)) = self.cores[slot].flags.raised.first() {
            self.report_at(site, Fault::Flag { event, id, fault: FlagFault::LeftRaised });
        }
    }

    /// Counts a core at the barrier, and opens it for the last one.
    fn arrive(&mut self, slot: usize, form: Form, used_cores: u32) {
        self.barrier.last_arrival =
            self.barrier.last_arrival.max(self.cores[slot].order.times.moment(Pipe::S).cycles);
        let roles = self.launch.kind.roles(&self.chip).iter();
        let members = roles.filter(|role| form == Form::AllCores || **role != Role::Cube).count() as u64;
        let arrived = &mut self.barrier.arrived[form as usize];
        *arrived += 1;
        if *arrived
            == if used_cores > 0 { used_cores.into() } else { u64::from(self.launch.num_blocks) * members }
        {
            *arrived = 0;
            self.barrier.rounds[form as usize] += 1;
            // The news travels about as far as a load does.
            self.barrier.opened = self.barrier.last_arrival + self.clock.rates.load_latency[1];
            self.forget_gm_accesses();
            self.wake(0..self.cores.len());
        }
    }
}
