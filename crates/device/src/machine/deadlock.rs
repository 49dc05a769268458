//! Says why no core can go on: which one waits for what, and what has become of the core that it counts on.

use alloc::{boxed::Box, vec::Vec};

use super::{CoreState, Machine};
use crate::chip::{Pipe, Role};
use crate::fault::{Fault, Peer, Stuck, SyncFault, Wait};
use crate::opcode::Call;
use crate::site::Site;

pub(super) type DeadlockReport = fn(&mut Machine) -> bool;

impl Machine {
    /// For each call of a source kernel that can wait for another core. A program without any then leaves the search
    /// out, as the page's first module does.
    pub fn explain_deadlocks(&mut self) {
        self.deadlock_report = Some(Self::report_stuck_core);
    }

    /// Call it when no core is ready. It does nothing if all have ended.
    pub fn report_deadlock(&mut self) {
        let waiting: Vec<_> =
            self.cores.iter().filter_map(|core| Some((core.instance, core.waiting?))).collect();
        if !waiting.is_empty() && !self.deadlock_report.is_some_and(|report| report(self)) {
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
        let all = (0..self.cores.len()).filter_map(|slot| self.stuck(slot));
        let distance = |(_, stuck): &(Site, Stuck)| match stuck.peer {
            Peer::Waits(_, Wait::AllCores) => 2,
            Peer::Waits(..) => 1,
            _ => 0,
        };
        let Some((site, stuck)) = all.min_by_key(distance) else { return false };
        self.report_at(site, Fault::Sync(SyncFault::Stuck(Box::new(stuck))));
        true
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
        let mut stray = core
            .core_flags
            .untaken()
            .chain(peer.into_iter().flat_map(|it| self.cores[it].core_flags.unmatched()));
        let holds_one_pipe =
            |core: &CoreState| matches!(core.waiting, Some(Wait::CoreFlag { pipe, .. }) if pipe != Pipe::S);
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
            stray: stray.next(),
            is_certain: peer.is_none_or(|peer| self.cores[peer].finished)
                || !self.cores.iter().any(holds_one_pipe),
        };
        Some((core.site(wait.call()), stuck))
    }
}
