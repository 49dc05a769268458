//! Synchronisation in software, through a word of GM: `IBSet`, `IBWait`, `WaitPreBlock`, `NotifyNextBlock` and
//! `GroupBarrier`. Each is one or two of these steps.

use alloc::rc::Rc;

use super::Issuer;
use crate::chip::{Memory, Pipe};
use crate::fault::{AccessKind, Fault, Use, Wait};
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
            let is_dirty = core.machine().words[&key].is_dirty;
            let news = |machine: &mut Machine| Some(machine.words.get(&key).filter(has_come)?.news.clone());
            let news = core.wait_for(Wait::Word { call, is_dirty }, news).await;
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
        }
        if !self.is_group_barrier() {
            issuer.machine.drain(issuer.slot);
        }
        if !issuer.machine.words.contains_key(&word.parts()) {
            let value = self.first_value(issuer, word);
            issuer
                .machine
                .words
                .insert(word.parts(), Word { value, is_dirty: value != 0, ..Word::default() });
        }
        Some(word)
    }

    /// `InitDetermineComputeWorkspace` clears its own workspace. The other calls need the host or the kernel to.
    fn first_value(self, issuer: &mut Issuer, word: GmAddr) -> i32 {
        let operand = word.operand(Span::run(0, 4));
        if matches!(self.call, Call::WaitPreBlock | Call::NotifyNextBlock) {
            return 0;
        }
        if let Some((_, _, origin)) = issuer.machine.holes(&operand).pop() {
            issuer.report(Fault::Uninitialized { origin, reaches: Use::Branch });
            return 0;
        }
        issuer.machine.peek(&operand).bits.unwrap_or(0) as i32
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
