//! Says why no core can go on: which one waits for what, and what has become of the core that it counts on.

use alloc::{boxed::Box, vec::Vec};

use super::Machine;
use crate::chip::{Pipe, Role};
use crate::fault::{Fault, Peer, Stray, Stuck, SyncFault, Wait};
use crate::opcode::Call;
use crate::site::Site;

pub(super) type DeadlockReport = fn(&mut Machine) -> bool;

/// No core can go on, but on the 950 some have only one pipe held. To see whether a chip would get further, those run on
/// with that pipe stalled. Nothing else that happens from then on counts.
#[derive(Debug)]
pub(super) struct Standstill {
    site: Site,
    stuck: Stuck,
    /// How many there were.
    diagnostics: usize,
}

impl Machine {
    /// For each call of a source kernel that can wait for another core. A program without any then leaves the search
    /// out, as the page's first module does.
    pub fn explain_deadlocks(&mut self) {
        self.deadlock_report = Some(Self::report_stuck_core);
    }

    /// Call it when no core is ready, or the run has stopped. It does nothing if all have ended, and may make cores ready.
    pub fn report_deadlock(&mut self) {
        if self.deadlock_report.is_some_and(|report| report(self)) || self.faults.stopped {
            return;
        }
        let waiting: Vec<_> =
            self.cores.iter().filter_map(|core| Some((core.instance, core.waiting?))).collect();
        if !waiting.is_empty() {
            // A cube core that serves Matmul objects waits in the library, so the user's line is a vector core's.
            let from_source = self.cores.iter().rev().filter(|core| core.line.is_some());
            let site = from_source
                .filter_map(|core| Some(core.site(core.waiting?.call())))
                .min_by_key(|site| site.instance.block);
            self.faults.report(Fault::Deadlock { waiting }, site);
        }
    }

    /// Picks the core nearest to the cause: one whose peer will never come, if there is one.
    fn report_stuck_core(&mut self) -> bool {
        if let Some(Standstill { site, stuck, diagnostics }) = self.standstill.take() {
            // The trial is stopped as soon as a set reaches a wait.
            let is_certain = !core::mem::take(&mut self.faults.stopped);
            self.faults.diagnostics.truncate(diagnostics);
            self.report_at(site, Fault::Sync(SyncFault::Stuck(Box::new(Stuck { is_certain, ..stuck }))));
            return true;
        }
        let all = (0..self.cores.len()).filter(|_| !self.faults.stopped).filter_map(|slot| self.stuck(slot));
        let distance = |(_, stuck): &(Site, Stuck)| match stuck.peer {
            Peer::Waits(_, Wait::AllCores) => 2,
            Peer::Waits(..) => 1,
            _ => 0,
        };
        let Some((site, stuck)) = all.min_by_key(distance) else { return false };
        self.standstill = Some(Standstill { site, stuck, diagnostics: self.faults.diagnostics.len() });
        for slot in 0..self.cores.len() {
            if let Some(Wait::CoreFlag { flag, pipe }) = self.cores[slot].waiting {
                self.cores[slot].core_flags.note_stuck(flag);
                if pipe != Pipe::S {
                    self.wake(slot..slot + 1);
                }
            }
        }
        !self.ready.is_empty() || self.report_stuck_core()
    }

    fn stuck(&self, slot: usize) -> Option<(Site, Stuck)> {
        let core = &self.cores[slot];
        let wait = core.waiting.filter(|_| core.line.is_some())?;
        let peer = match wait {
            Wait::CoreFlag { flag, .. } => self.awaited_setter(slot, flag),
            Wait::AllCores => self.missing_at_barrier(slot),
            Wait::Word { .. } => {
                let others = (0..slot).rev().chain(slot + 1..self.cores.len());
                let others = others.filter(|other| self.cores[*other].instance.role != Role::Cube);
                others.min_by_key(|other| !self.cores[*other].finished)
            }
            _ => return None,
        };
        let blocks = self.channels.len() as u32;
        let is_in_block = matches!(wait, Wait::CoreFlag { .. }) && peer.is_some();
        let awaited_id = if let Wait::CoreFlag { flag, .. } = wait { Some(flag.id) } else { None };
        let flags = self.cores[self.group(slot)].iter().map(|core| &core.core_flags);
        // The sets that wait for the peer's are no strays.
        let is_in_order = |stray: &Stray| Some(stray.id) == awaited_id && stray.mode == 2;
        let unmatched = flags.clone().flat_map(|flags| flags.unmatched()).filter(|stray| !is_in_order(stray));
        let strays = flags.flat_map(|flags| flags.untaken()).chain(unmatched);
        let stuck = Stuck {
            wait,
            peer: match peer.map(|peer| &self.cores[peer]) {
                _ if self.launch.num_blocks > blocks && !is_in_block => Peer::NotStarted { at_once: blocks },
                Some(peer) => match peer.waiting {
                    Some(wait) => Peer::Waits(peer.site(wait.call()), wait),
                    None => Peer::Ended(Site { line: peer.last_line, ..peer.site(Call::Return) }),
                },
                None => Peer::Absent { qualifier: self.launch.kind.qualifier() },
            },
            stray: strays.min_by_key(|stray| Some(stray.id) != awaited_id),
            is_certain: true,
        };
        Some((core.site(wait.call()), stuck))
    }
}
