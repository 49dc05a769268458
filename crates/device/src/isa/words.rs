//! Synchronisation in software, through a word of GM: `IBSet`, `IBWait`, `WaitPreBlock`, `NotifyNextBlock` and
//! `GroupBarrier`. Each is one or two of these steps.

use alloc::rc::Rc;

use super::Issuer;
use crate::chip::{Memory, Pipe};
use crate::fault::{AccessKind, Fault, Origin, Peer, Stuck, SyncFault, Use, Wait};
use crate::machine::{Core, Machine, Word};
use crate::memory::{Address, GmAddr};
use crate::opcode::Call;
use crate::ranges::Span;
use crate::units::BLOCK_BYTES;

/// Waits until a word has a value, and then adds to it. Both parts are optional.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WordStep {
    pub call: Call,
    /// The data block of GM that starts with the word.
    pub word: Address,
    /// The library's buffer in UB, and its bytes.
    pub staging: Option<(Address, u64)>,
    pub awaited: Option<i32>,
    pub added: i32,
}

impl WordStep {
    pub async fn issue(self, core: &Core) {
        let Self { call, awaited, added, .. } = self;
        let slot = core.slot;
        let Some(word) = self.prepare(&mut Issuer::new(&mut core.machine(), slot, call)) else { return };
        let key = word.parts();
        if let Some(awaited) = awaited {
            // A `GroupBarrier` counts on through its rounds, and the others go back to 0.
            let has_come =
                |word: &&Word| word.value == awaited || (self.is_group_barrier() && word.value > awaited);
            let news = |machine: &mut Machine| Some(machine.words.get(&key).filter(has_come)?.news.clone());
            let news = core.wait_for(Wait::Word { call }, news).await;
            core.machine().hear(slot, Pipe::S, &news);
        }
        let machine = &mut *core.machine();
        if added != 0 {
            change(machine, slot, key, added);
        }
        machine.end_call(slot, call, None);
    }

    fn is_group_barrier(self) -> bool {
        matches!(self.call, Call::GroupArrive | Call::GroupWait)
    }

    /// Checks the workspaces, and finds the word's first value. `None` if the core takes no part.
    fn prepare(self, issuer: &mut Issuer) -> Option<GmAddr> {
        issuer.on_vector_unit()?;
        issuer.machine.explain_deadlocks();
        let word = issuer.admit_gm(self.word)?;
        let block = word.operand(Span::run(0, BLOCK_BYTES));
        issuer.machine.check_bounds(issuer.slot, self.call, &block, AccessKind::Write);
        if let Some((address, bytes)) = self.staging {
            let staging = issuer.admit_in(Memory::Ub, address)?.operand(issuer.slot, Span::run(0, bytes));
            issuer.machine.check_alignment(issuer.slot, self.call, &staging);
            issuer.machine.check_bounds(issuer.slot, self.call, &staging, AccessKind::Write);
            let site = issuer.site();
            issuer.machine.fill(site, &staging, &[(0, 0..bytes, Origin::Tensor("ubWorkspace".into()))]);
        }
        if !self.is_group_barrier() {
            issuer.machine.drain(issuer.slot);
            self.check_rounds(issuer)?;
        }
        if !issuer.machine.words.contains_key(&word.parts()) {
            self.check_zeros(issuer, word)?;
            issuer.machine.words.insert(word.parts(), Word::default());
        }
        Some(word)
    }

    /// The pages of these calls say that a launch of several rounds hangs in them.
    fn check_rounds(self, issuer: &mut Issuer) -> Option<()> {
        let launch = issuer.machine.launch;
        let at_once = launch.kind.blocks_per_round(&issuer.machine.chip);
        if launch.num_blocks <= at_once {
            return Some(());
        }
        let wait = Wait::Word { call: self.call };
        let stuck = Stuck { wait, peer: Peer::NotStarted { at_once }, stray: None, is_certain: true };
        issuer.refuse(Fault::Sync(SyncFault::Stuck(stuck.into())))
    }

    /// `InitDetermineComputeWorkspace` clears its own workspace. The other calls need the host or the kernel to.
    fn check_zeros(self, issuer: &mut Issuer, word: GmAddr) -> Option<()> {
        if matches!(self.call, Call::WaitPreBlock | Call::NotifyNextBlock) {
            return Some(());
        }
        let operand = word.operand(Span::run(0, 4));
        let first = issuer.machine.peek(&operand);
        if let Some(origin) = first.origin {
            issuer.report(Fault::Uninitialized { origin, reaches: Use::Branch });
        } else if let Some(bits @ 1..) = first.bits {
            let tensor = issuer.machine.tensor_name(&operand);
            issuer.refuse(Fault::Sync(SyncFault::DirtyWorkspace { tensor, value: bits as i32 }))?;
        }
        Some(())
    }
}

/// The library writes the word with a copy, so the change follows the work on MTE3.
fn change(machine: &mut Machine, slot: usize, key: (u32, u64), added: i32) {
    let signal = machine.signal_for_others(slot, Pipe::Mte3);
    let mut word = machine.words.remove(&key).unwrap_or_default();
    word.value = word.value.wrapping_add(added);
    machine.tell(slot, &signal, Rc::make_mut(&mut word.news));
    machine.words.insert(key, word);
    for other in 0..machine.cores.len() {
        if matches!(machine.cores[other].waiting, Some(Wait::Word { .. })) {
            machine.wake(other..other + 1);
        }
    }
}
