//! `CrossCoreSetFlag` and `CrossCoreWaitFlag`.

use super::sync::note;
use super::{Issue, Issuer};
use crate::chip::{Arch, Pipe};
use crate::fault::{CoreFlag, Fault, SyncFault, SyncKind, Wait};
use crate::launch::KernelKind;
use crate::machine::{Core, FlagMode};
use crate::opcode::Call;

/// `CrossCoreSetFlag<mode, pipe>(id)`: sets a flag in other cores, once all earlier work on `pipe` is complete.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CrossCoreSetFlag {
    pub mode: FlagMode,
    /// `None` is `PIPE_ALL`.
    pub pipe: Option<Pipe>,
    pub id: u16,
    /// How many Matmul objects the cube core serves. Each takes two ids, from 0 on.
    pub matmul_objects: u8,
}

impl Issue for CrossCoreSetFlag {
    type Output = ();

    fn call(&self) -> Call {
        Call::CrossCoreSetFlag
    }

    fn execute(self, issuer: &mut Issuer) -> Option<()> {
        let Self { mode, pipe, matmul_objects: objects, .. } = self;
        let CoreFlag { id, is_direct } = admit_flag(issuer, mode, self.id, pipe)?;
        let role = issuer.core().instance.role;
        if pipe.is_none_or(|pipe| !role.has_pipe(pipe) || (pipe == Pipe::S && !is_direct)) {
            issuer.report(Fault::Sync(SyncFault::FlagPipe(pipe)));
        }
        if !is_direct && id / 2 < objects {
            issuer.report(Fault::Sync(SyncFault::MatmulsId { id, objects }));
        }
        check_scheduler(issuer);
        if pipe.is_none() {
            issuer.machine.drain(issuer.slot);
        }
        pipe.into_iter().for_each(|pipe| note(issuer, SyncKind::CoreSet { mode: mode as u8, pipe }));
        let site = issuer.site();
        issuer.machine.set_core_flag(issuer.slot, mode, id, pipe.unwrap_or(Pipe::S), site);
        issuer.end();
        Some(())
    }
}

/// `CrossCoreWaitFlag<mode, pipe>(id)`. Before the 950 both are ignored, and the wait holds all later instructions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CrossCoreWaitFlag {
    pub mode: FlagMode,
    pub pipe: Pipe,
    pub id: u16,
}

impl CrossCoreWaitFlag {
    pub async fn issue(mut self, core: &Core) {
        let call = Call::CrossCoreWaitFlag;
        if core.chip().arch != Arch::Dav3510 {
            self.mode = FlagMode::AllOfKind;
            self.pipe = Pipe::S;
        }
        let Self { mode, pipe, id } = self;
        let slot = core.slot;
        let Some(flag) = admit_flag(&mut Issuer::new(&mut core.machine(), slot, call), mode, id, Some(pipe))
        else {
            return;
        };
        core.machine().explain_deadlocks();
        let site = core.machine().cores[slot].site(call);
        core.machine().cores[slot].flags.note(SyncKind::CoreWait(pipe), site);
        core.wait_for(Wait::CoreFlag { flag, pipe }, |machine| {
            machine.take_core_flag(slot, flag, pipe, site)
        })
        .await;
        core.machine().end_call(slot, call, None);
    }
}

/// The flag that the hardware sees: it drops the upper bits of an id. The 950's library drops a whole call on a pipe that
/// the core lacks.
fn admit_flag(issuer: &mut Issuer, mode: FlagMode, id: u16, pipe: Option<Pipe>) -> Option<CoreFlag> {
    let is_direct = mode == FlagMode::Direct;
    let is_950 = issuer.arch() == Arch::Dav3510;
    if !issuer.arch().is_split() {
        issuer.refuse_form("flagId", "")?;
    } else if is_direct && !is_950 {
        issuer.refuse_form("modeId = 4", "modeId = 0, 1, 2")?;
    }
    let role = issuer.core().instance.role;
    if is_950 && pipe.is_some_and(|pipe| !role.has_pipe(pipe)) {
        return None;
    }
    let ids = if is_direct && issuer.on_cube_unit().is_some() { 32 } else { 16 };
    Some(CoreFlag { id: (id % ids) as u8, is_direct })
}

/// The documents say that only a mix kernel has the scheduler. Huawei's samples count on it in `__vector__` kernels too.
pub(super) fn check_scheduler(issuer: &mut Issuer) {
    if let kind @ (KernelKind::Vector | KernelKind::Cube) = issuer.machine.launch.kind {
        issuer.report(Fault::Sync(SyncFault::NoScheduler { qualifier: kind.qualifier() }));
    }
}
