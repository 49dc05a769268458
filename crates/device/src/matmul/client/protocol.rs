//! The order that a Matmul object's calls have to keep, and its claim on the system workspace. The rules are those of
//! each call's page, and of Huawei's `matmul_client.h` and `kfc_comm.h`.

use alloc::collections::VecDeque;

use crate::chip::{Arch, Memory, Role};
use crate::fault::{Discouraged, Fault, WorkspaceFault};
use crate::isa::Issuer;
use crate::memory::{Address, Guard};
use crate::site::Site;

/// On A2, the messages and counters of 50 vector cores. Registration clears a part of them.
const MESSAGE_BYTES: u64 = 50 * (2 * 64 * 128 + 8 * 64 + 64);

/// Whether a call returns only once C is complete: `sync` and `waitIterateAll`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Completion {
    Synchronous,
    /// It returns at once, and the cube core sends a signal for `WaitIterateAll`.
    Signalled,
    /// It returns at once, and no signal comes.
    Unsignalled,
}

/// What one object remembers of its earlier calls.
#[derive(Debug, Default)]
pub(super) struct Protocol {
    /// The object's place in `REGIST_MATMUL_OBJ`.
    pub number: usize,
    /// The tiling's `isBias`.
    pub expects_bias: bool,
    /// Where `SetWorkspace` has told it to stage blocks.
    pub staging: Option<Address>,
    /// The calls that have asked the cube core for a signal which nothing has waited for yet.
    pub asked: VecDeque<Site>,
    /// The first call of the next computation that `SetOrgShape` has to precede.
    first_operand: Option<Site>,
}

/// Whether the core is a vector core, whose calls are messages to its cube core.
fn is_client(issuer: &mut Issuer) -> bool {
    matches!(issuer.core().instance.role, Role::Vector(_))
}

impl Protocol {
    pub fn new(number: usize) -> Self {
        Self { number, ..Self::default() }
    }

    /// For the setters that `SetOrgShape` has to precede.
    pub fn check_operand(&mut self, issuer: &mut Issuer) {
        self.first_operand.get_or_insert(issuer.site());
    }

    pub fn check_bias(&mut self, issuer: &mut Issuer) {
        if self.expects_bias {
            self.check_operand(issuer);
        } else {
            issuer.report(Fault::Discouraged(Discouraged::UnplannedBias));
        }
    }

    pub fn check_org_shape(&mut self, issuer: &mut Issuer) {
        if let Some(after) = self.first_operand {
            issuer.report(Fault::Discouraged(Discouraged::LateOrgShape { after }));
        }
    }

    pub fn note_end(&mut self, issuer: &mut Issuer) {
        self.first_operand = None;
        issuer.core().unended_matmul.take_if(|(number, _)| *number == self.number);
    }

    /// For `Iterate` and `IterateAll`. After an asynchronous one `End` does nothing, so none is missed.
    pub fn check_computation(&mut self, issuer: &mut Issuer, completion: Completion) {
        self.first_operand = None;
        let own = (completion == Completion::Synchronous).then_some((self.number, issuer.site()));
        if let Some((number, other)) = core::mem::replace(&mut issuer.core().unended_matmul, own)
            && number != self.number
        {
            issuer.report(Fault::Discouraged(Discouraged::MissingEnd { other }));
        }
    }

    /// On A2, `Iterate<false>` writes its blocks to the address that `SetWorkspace` has given.
    pub fn check_staging(&self, issuer: &mut Issuer) {
        if self.staging.is_none() && issuer.arch() == Arch::Dav2201 && is_client(issuer) {
            issuer.refuse(Fault::NoStaging);
        }
    }

    /// For the end of the kernel.
    pub fn check_return(&mut self, issuer: &mut Issuer) {
        if let Some(site) = self.asked.pop_back() {
            issuer.machine.report_at(site, Fault::Discouraged(Discouraged::UnawaitedSignal));
        }
    }
}

/// For `REGIST_MATMUL_OBJ`, which is given `workspace`.
pub(super) fn check_registration(issuer: &mut Issuer, workspace: Option<Address>) {
    if !is_client(issuer) {
        return;
    }
    if issuer.core().buffers.has_pipe_buffers(Memory::Ub) {
        issuer.report(Fault::Discouraged(Discouraged::BufferBeforeRegistration));
    }
    // A 950 can be built to pass its messages through a buffer of their own, and the source does not show that.
    let needs_workspace = issuer.arch() == Arch::Dav2201;
    let wanted = issuer.arch().system_workspace();
    let mut bytes = 0;
    if let Some(Address::Gm { allocation, offset }) = workspace
        && let Some(allocation) = issuer.machine.gm.get_mut(allocation as usize)
    {
        // Given the user's part, it is taken to find the system's before it.
        let offset = if offset == allocation.system_part { 0 } else { offset };
        bytes = allocation.size.saturating_sub(offset);
        if offset < allocation.system_part && allocation.is_system_part_apart {
            allocation.guard =
                Some(Guard { messages_end: offset + MESSAGE_BYTES * u64::from(needs_workspace) });
        }
    }
    if needs_workspace && bytes < wanted {
        let fault = WorkspaceFault::TooSmall { bytes, wanted };
        issuer.report(Fault::Workspace { fault, is_certain: bytes < MESSAGE_BYTES });
    }
}
