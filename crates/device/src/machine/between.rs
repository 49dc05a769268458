//! How one block's order reaches another: a core tells what a signal stands for, and another hears it.

use alloc::rc::Rc;

use super::{CoreState, Machine};
use crate::check::{News, Signal, Stamp};
use crate::chip::Pipe;
use crate::clock::{Cause, Moment};

/// Whether the next instruction on `pipe` of the core `own` comes after `earlier`, an access in `block`. `group` are the
/// cores of its own block.
pub(super) fn follows(group: &[CoreState], own: &CoreState, pipe: Pipe, block: u32, earlier: Stamp) -> bool {
    if block == own.instance.block {
        return own.order.follows(pipe, earlier);
    }
    heard(group, own.order.known(pipe)).any(|news| news.covers(block, earlier))
}

/// What `signal` knows of other blocks, through each core of its own.
fn heard<'a>(group: &'a [CoreState], signal: &'a Signal) -> impl Iterator<Item = &'a News> {
    group.iter().filter_map(|core| core.hearsay.after(signal.heard_by(core.instance.role)))
}

impl Machine {
    /// A signal for other cores, which stands for the work on `pipe` and for the scalar code that has issued it. The
    /// core's data cache stays as dirty as it is.
    pub fn signal_for_others(&mut self, slot: usize, pipe: Pipe) -> Signal {
        let order = &mut self.cores[slot].order;
        let mut signal = order.signal(pipe);
        signal.join(&order.signal_for_others());
        self.hand_over(slot);
        signal
    }

    /// Notes what is dirty in the core's data cache at the signal that it has just given to others.
    pub(super) fn hand_over(&mut self, slot: usize) {
        let signal = self.cores[slot].order.last_told();
        self.gm.iter_mut().for_each(|allocation| allocation.caches.hand_over(slot, signal));
    }

    /// Adds to `news` all that a `signal` of the core `slot` stands for.
    pub fn tell(&self, slot: usize, signal: &Signal, news: &mut News) {
        heard(&self.cores[self.group(slot)], signal).for_each(|heard| news.join(heard));
        news.add(self.cores[slot].instance.block, signal);
    }

    /// Holds `pipe` of the core `slot` until all the work in `news` has ended.
    pub fn hear(&mut self, slot: usize, pipe: Pipe, news: &Rc<News>) {
        let core = &mut self.cores[slot];
        let own = news.of_block(core.instance.block).copied().unwrap_or_default();
        let signal = own.having_heard(core.instance.role, core.hearsay.hear(news));
        self.receive(slot, pipe, &signal.at(Moment { cycles: news.cycles(), cause: Cause::Barrier }));
    }

    /// Holds `pipe` of the core `slot` until a `signal` from another core has come, which takes about as long as a load.
    pub fn receive(&mut self, slot: usize, pipe: Pipe, signal: &Signal) {
        let sent = signal.moment();
        let come = Moment { cycles: sent.cycles + self.clock.rates.load_latency[1], ..sent };
        let core = &mut self.cores[slot];
        core.order.wait(pipe, &signal.at(come));
        core.clock = core.clock.max(core.order.times.moment(Pipe::S).cycles as u64);
    }
}
