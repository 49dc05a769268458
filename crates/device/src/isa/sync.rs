//! Synchronisation by hand: flags, barriers within a core, and the barrier among cores.

use super::cross_core::check_scheduler;
use super::{Issue, Issuer};
use crate::check::Signal;
use crate::chip::{Feature, HardEvent, Memory, Pipe, Role};
use crate::fault::{AccessKind, Discouraged, Fault, FlagFault, Stray, SyncFault, SyncKind, Use, Wait};
use crate::launch::KernelKind;
use crate::machine::{BarrierForm, Core, CoreState, Machine, PipeFlag};
use crate::memory::{Address, Flag};
use crate::opcode::Call;
use crate::ranges::Span;
use crate::units::BLOCK_BYTES;

/// A kernel with static tensors leaves these to the system and to the compiler's own flags (Huawei's page on `SetFlag`).
const RESERVED_IDS: [u8; 2] = [6, 7];

/// `SetFlag<event>(id)`: raises the flag once all earlier work on the event's first pipe is complete.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SetFlag {
    pub event: HardEvent,
    pub id: u8,
}

impl Issue for SetFlag {
    type Output = ();

    fn call(&self) -> Call {
        Call::SetFlag
    }

    fn execute(self, issuer: &mut Issuer) -> Option<()> {
        let Self { event, id } = self;
        let buffers = &issuer.core().buffers;
        if let Some(queue) = buffers.raiser_of(Flag { event, id }) {
            issuer.report(Fault::Discouraged(Discouraged::QueuesFlag { event, id, queue }));
        } else if buffers.has_static_tensors() && RESERVED_IDS.contains(&id) {
            issuer.report(Fault::Discouraged(Discouraged::ReservedEventId { id }));
        }
        if issuer.core().flags.of_pipe(Flag { event, id }).is_some_and(|flag| *flag == PipeFlag::Raised) {
            issuer.report(Fault::Discouraged(Discouraged::PipesFlag { id }));
        }
        note(issuer, SyncKind::SetFlag(event));
        change_flag(issuer, Flag { event, id }, raise)
    }
}

/// `WaitFlag<event>(id)`: stalls the event's second pipe until the flag is up, and lowers it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WaitFlag {
    pub event: HardEvent,
    pub id: u8,
}

impl Issue for WaitFlag {
    type Output = ();

    fn call(&self) -> Call {
        Call::WaitFlag
    }

    fn execute(self, issuer: &mut Issuer) -> Option<()> {
        note(issuer, SyncKind::WaitFlag(self.event));
        change_flag(issuer, Flag { event: self.event, id: self.id }, lower)
    }
}

pub(super) fn note(issuer: &mut Issuer, kind: SyncKind) {
    let site = issuer.site();
    issuer.core().flags.note(kind, site);
}

/// The rules that setting and waiting share.
fn change_flag(
    issuer: &mut Issuer,
    flag: Flag,
    change: fn(&mut CoreState, Flag) -> Option<FlagFault>,
) -> Option<()> {
    let HardEvent(from, to) = flag.event;
    let role = issuer.core().instance.role;
    if issuer.require(Feature::SetFlag).is_some() && role.has_pipe(from) && role.has_pipe(to) {
        let ids = issuer.arch().event_ids();
        let fault = if flag.id < ids { change(issuer.core(), flag) } else { Some(FlagFault::NoSuchId(ids)) };
        fault.into_iter().for_each(|fault| issuer.report(flag.fault(fault)));
    }
    issuer.end();
    Some(())
}

fn raise(core: &mut CoreState, flag: Flag) -> Option<FlagFault> {
    if flag.event == HardEvent(Pipe::V, Pipe::V) {
        return None;
    }
    let signal = core.order.signal(flag.event.0);
    if core.flags.early_wait.is_some_and(|(awaited, _)| awaited == flag) {
        return Some(if signal.is_stalled() { FlagFault::NeverSet } else { FlagFault::SetAfterItsWait });
    }
    let is_raised = core.flags.raised.iter().any(|(raised, ..)| *raised == flag);
    core.flags.raised.push((flag, signal, core.site(Call::SetFlag)));
    is_raised.then_some(FlagFault::SetTwice)
}

fn lower(core: &mut CoreState, flag: Flag) -> Option<FlagFault> {
    let waiter = flag.event.1;
    let is_raised = core.flags.raised.iter().any(|(raised, ..)| *raised == flag);
    if let Some(of_pipe @ PipeFlag::Raised) = core.flags.of_pipe(flag).filter(|_| !is_raised) {
        *of_pipe = PipeFlag::Taken;
        return None;
    }
    match core.flags.raised.iter().position(|(raised, ..)| *raised == flag) {
        Some(place) => core.order.wait(waiter, &core.flags.raised.swap_remove(place).1),
        None if flag.event == HardEvent(Pipe::V, Pipe::V) => {}
        None if waiter == Pipe::S => return Some(FlagFault::NeverSet),
        None => {
            core.flags.early_wait.get_or_insert((flag, core.site(Call::WaitFlag)));
            core.order.wait(waiter, &Signal::stalled());
        }
    }
    None
}

/// `PipeBarrier`: later instructions start only when earlier ones have finished.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PipeBarrier {
    /// On this pipe.
    One(Pipe),
    /// `PIPE_ALL`.
    All,
}

impl Issue for PipeBarrier {
    type Output = ();

    fn call(&self) -> Call {
        Call::PipeBarrier
    }

    fn execute(self, issuer: &mut Issuer) -> Option<()> {
        if self == Self::One(Pipe::S) {
            issuer.report(Fault::ScalarBarrier);
        }
        if self == Self::All
            && let Some(what_if) = issuer.machine.clock.what_if.clone()
            && let Some(waits) = what_if.narrower_waits(issuer.site())
        {
            return waits.iter().try_for_each(|event| wait_narrowly(issuer, *event));
        }
        match self {
            Self::One(pipe) => {
                note(issuer, SyncKind::Barrier(pipe));
                issuer.core().order.pass_signal(pipe, pipe);
            }
            Self::All => issuer.machine.drain(issuer.slot),
        }
        issuer.end();
        Some(())
    }
}

/// Makes the calls that the user would write for one wait, with the id that `FetchEventID` gives.
#[cold]
fn wait_narrowly(issuer: &mut Issuer, event: HardEvent) -> Option<()> {
    if event.0 == event.1 {
        return PipeBarrier::One(event.0).execute(issuer);
    }
    let id = issuer.core().buffers.event_ids.lowest_free(event);
    SetFlag { event, id }.execute(&mut Issuer::new(issuer.machine, issuer.slot, Call::SetFlag))?;
    WaitFlag { event, id }.execute(&mut Issuer::new(issuer.machine, issuer.slot, Call::WaitFlag))
}

/// The barrier among cores. It is the one instruction that suspends the kernel, so it has an `issue` of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SyncAll {
    /// `SyncAll<is_aiv_only>()`. It needs a mix kernel, such as `__mix__(0, 1)`.
    Hardware { is_aiv_only: bool },
    /// `SyncAll(gm, ub, usedCores)`. Each workspace has 32 bytes for each core, and the one in GM starts as zeros.
    /// The counters that it keeps there are not simulated. With `used_cores` of 0, all take part.
    Software { gm: Address, ub: Address, used_cores: u32 },
}

impl SyncAll {
    /// For a kernel from source. Huawei's samples pass the hardware's barrier in `__vector__` kernels, so there that is
    /// only a warning.
    pub async fn issue(mut self, core: &Core) {
        let wait = {
            let machine = &mut *core.machine();
            machine.explain_deadlocks();
            let issuer = &mut Issuer::new(machine, core.slot, Call::SyncAll);
            if self.form() != BarrierForm::AllCores {
                note(issuer, SyncKind::VectorBarrier);
            }
            self.admit(issuer).and_then(|()| self.prepare(issuer)).map(|wait| {
                let is_vector_only = issuer.machine.launch.kind == KernelKind::Vector;
                if wait == Wait::AllCores || !is_vector_only || self.form() != BarrierForm::VectorCores {
                    return wait;
                }
                check_scheduler(issuer);
                Wait::AllCores
            })
        };
        if let Some(wait) = wait {
            self.check_ids(&mut Issuer::new(&mut core.machine(), core.slot, Call::SyncAll));
            self.pass(core, wait).await;
            core.machine().end_call(core.slot, Call::SyncAll, None);
        }
    }

    pub(crate) async fn issue_typed(self, core: &Core) {
        let wait = self.prepare(&mut Issuer::new(&mut core.machine(), core.slot, Call::SyncAll));
        if let Some(wait) = wait {
            self.pass(core, wait).await;
            core.machine().end_call(core.slot, Call::SyncAll, None);
        }
    }

    async fn pass(self, core: &Core, wait: Wait) {
        let form = self.form();
        let round = core.machine().barriers[form as usize].rounds;
        if wait == Wait::AllCores {
            let used_cores = if let Self::Software { used_cores, .. } = self { used_cores } else { 0 };
            core.machine().arrive(core.slot, form, used_cores);
        }
        let passed = |machine: &mut Machine| {
            let barrier = &machine.barriers[form as usize];
            (barrier.rounds > round).then(|| barrier.passed.clone())
        };
        let news = core.wait_for(wait, passed).await;
        core.machine().hear(core.slot, Pipe::S, &news);
    }

    /// The library builds the hardware's barrier from flags between cores, and would take the kernel's own for them
    /// (Huawei's `kernel_operator_sync_impl.h`).
    fn check_ids(self, issuer: &mut Issuer) {
        let sync_all = issuer.site();
        let core = issuer.core();
        let ids: &[u8] = match (self.form(), core.instance.role) {
            (BarrierForm::Software, _) => &[],
            (BarrierForm::VectorCores, _) => &[14],
            (BarrierForm::AllCores, Role::Cube) => &[11, 12],
            (BarrierForm::AllCores, _) => &[13],
        };
        let taken_for_its_own = core.core_flags.untaken().find(|stray| ids.contains(&stray.id));
        if let Some(Stray { id, site, .. }) = taken_for_its_own {
            issuer.machine.report_at(site, Fault::Sync(SyncFault::SyncAllsId { id, sync_all }));
        }
    }

    fn admit(&mut self, issuer: &mut Issuer) -> Option<()> {
        if let Self::Software { gm, ub, .. } = self {
            *gm = issuer.admit_gm(*gm)?.into();
            *ub = issuer.admit_in(Memory::Ub, *ub)?.into();
        }
        Some(())
    }

    fn form(self) -> BarrierForm {
        match self {
            Self::Hardware { is_aiv_only: true } => BarrierForm::VectorCores,
            Self::Hardware { is_aiv_only: false } => BarrierForm::AllCores,
            Self::Software { .. } => BarrierForm::Software,
        }
    }

    /// Lets the core finish its work, and says what it then waits for. `None` if it takes no part.
    fn prepare(self, issuer: &mut Issuer) -> Option<Wait> {
        let kind = issuer.machine.launch.kind;
        let can_pass = match self {
            Self::Hardware { is_aiv_only } => {
                issuer.require(Feature::HardwareSyncAll);
                if is_aiv_only {
                    issuer.on_vector_unit()?;
                }
                let is_mix = !matches!(kind, KernelKind::Vector | KernelKind::Cube);
                is_mix && (is_aiv_only || kind != KernelKind::Mix0To1)
            }
            Self::Software { gm, ub, used_cores } => {
                issuer.on_vector_unit()?;
                issuer.require(Feature::SoftwareSyncAll);
                check_workspaces(issuer, gm, ub, used_cores);
                true
            }
        };
        issuer.machine.drain(issuer.slot);
        Some(if can_pass { Wait::AllCores } else { Wait::NoBarrierHardware })
    }
}

fn check_workspaces(issuer: &mut Issuer, gm: Address, ub: Address, used_cores: u32) {
    let launch = issuer.machine.launch;
    let all_cores = launch.num_blocks * launch.task_ratio(issuer.core().instance.role);
    let cores = if used_cores > 0 { used_cores } else { all_cores };
    let workspaces = [gm, ub].map(|at| at.operand(issuer.slot, Span::run(0, BLOCK_BYTES * u64::from(cores))));
    for workspace in &workspaces {
        issuer.machine.check_alignment(issuer.slot, issuer.call, workspace);
        issuer.machine.check_bounds(issuer.slot, issuer.call, workspace, AccessKind::Write);
    }
    if let Some((_, _, origin)) = issuer.machine.holes(&workspaces[0]).pop() {
        issuer.report(Fault::Uninitialized { origin, reaches: Use::Branch });
    }
}

#[doc(hidden)]
impl Core {
    /// `FetchEventID`: the lowest id that neither `AllocEventID` nor a queue holds. If none is left it is one that the
    /// chip lacks, which is a fault once it is used.
    pub fn fetch_event_id(&self, event: HardEvent) -> u8 {
        self.machine().cores[self.slot].buffers.event_ids.lowest_free(event)
    }

    /// `AllocEventID`.
    pub fn alloc_event_id(&self, event: HardEvent) -> u8 {
        self.machine().cores[self.slot].buffers.event_ids.take(event).id
    }

    /// `ReleaseEventID`.
    pub fn release_event_id(&self, event: HardEvent, id: u8) {
        self.machine().cores[self.slot].buffers.event_ids.release(Flag { event, id });
    }
}
