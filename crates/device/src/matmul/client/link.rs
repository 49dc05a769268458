//! What passes between the cores of a group for one Matmul object.
//!
//! A vector core is a client: it borrows its cube core for one call at a time, and drives the engine there itself.
//! Where the object is shared, one core *leads* and computes, and the vector cores that *follow* only post their calls
//! and take the answers. Under `enableMixDualMaster` the cube core leads. Otherwise, with `IBSHARE` on both operands,
//! the first vector core does.

use alloc::collections::VecDeque;
use core::ops::Range;

use super::form::Form;
use crate::check::Signal;
use crate::chip::{Arch, Pipe, Role};
use crate::fault::Wait;
use crate::machine::{Core, Machine};

#[derive(Debug)]
pub(super) struct Link {
    core: Core,
    /// The core that multiplies. It may be `core` itself.
    pub cube: Core,
    /// The object's.
    number: usize,
    /// Which of its group's vector cores this is.
    pub half: Option<usize>,
    /// The group has two vector cores, and both share the object.
    pub is_paired: bool,
    pub is_follower: bool,
    /// The vector cores that follow this one.
    followers: Range<usize>,
}

impl Link {
    pub fn new(core: &Core, form: &Form, number: usize) -> Self {
        let group = core.machine().group(core.slot);
        let vectors = group.len() - 1;
        let half = if let Role::Vector(half) = core.instance().role { Some(usize::from(half)) } else { None };
        let is_dual = form.options.is_dual_master && !form.is_direct;
        let is_paired = form.shares_both() && !form.is_direct && vectors == 2;
        let followers = match half {
            None if is_dual => 0..vectors,
            Some(0) if is_paired && !is_dual => 1..2,
            _ => 0..0,
        };
        let is_follower = half.is_some_and(|half| is_dual || (is_paired && half == 1));
        Self {
            core: core.clone(),
            cube: core.beside(group.start),
            number,
            half,
            is_paired,
            is_follower,
            followers,
        }
    }

    /// Stands for what a vector core has done before a request. On A2 the request travels through GM, behind the copies
    /// that are on their way there. `sends_operands` says that such copies bring operands on the 950 too.
    pub fn request(&self, sends_operands: bool) -> Signal {
        let machine = &mut *self.core.machine();
        let follows_copies = sends_operands || machine.chip.arch != Arch::Dav3510;
        let order = &mut machine.cores[self.core.slot].order;
        let mut sent = order.signal(if follows_copies { Pipe::Mte3 } else { Pipe::S });
        sent.include(&order.signal_for_others());
        sent
    }

    /// Raised once the instructions that fill or read a tensor in UB have finished. The library writes to it after them.
    pub fn ub_is_free(&self) -> Signal {
        let order = &mut self.core.machine().cores[self.core.slot].order;
        let mut is_free = order.signal(Pipe::V);
        is_free.join(&order.signal(Pipe::Mte2));
        is_free
    }

    /// Takes the cube core for this core alone.
    pub async fn borrow_cube(&self, sends_operands: bool) {
        let slot = self.core.slot;
        if self.half.is_some() {
            let take =
                |machine: &mut Machine| core::mem::take(&mut machine.channel(slot).is_idle).then_some(());
            self.core.wait_for(Wait::CubeCore, take).await;
            self.lend_line();
            let sent = self.request(sends_operands);
            self.hold_cube(Pipe::S, &sent);
        }
    }

    /// A vector core's copies into its cube core's L1 are requests too, which that serves in their order.
    pub fn await_tscm(&self) {
        for pipe in [Pipe::Mte2, Pipe::Mte3] {
            let copied = self.core.machine().cores[self.core.slot].order.signal(pipe);
            self.hold_cube(Pipe::Mte1, &copied);
        }
    }

    pub fn return_cube(&self) {
        if self.half.is_some() {
            self.core.machine().channel(self.core.slot).is_idle = true;
            self.core.machine().wake_group(self.core.slot);
        }
    }

    pub fn hold_cube(&self, pipe: Pipe, signal: &Signal) {
        self.core.machine().cores[self.cube.slot].order.wait(pipe, signal);
    }

    /// Makes one of the cube core's pipes wait for another.
    pub fn order_cube(&self, from: Pipe, to: Pipe) {
        self.core.machine().cores[self.cube.slot].order.pass_signal(from, to);
    }

    /// Lets the cube core's work count as that of the line that asks for it.
    pub fn lend_line(&self) {
        let cores = &mut self.core.machine().cores;
        cores[self.cube.slot].line = cores[self.core.slot].line;
    }

    /// A follower tells the leader that it has reached a call.
    pub fn post(&self, signal: Signal) {
        let machine = &mut *self.core.machine();
        machine.channel(self.core.slot).posted[self.half.unwrap_or(0)].push_back((self.number, signal));
        machine.wake_group(self.core.slot);
    }

    /// Waits until each follower has reached the same call. Gives what they have posted, if there are any.
    pub async fn meet_followers(&self) -> Option<Signal> {
        let slot = self.core.slot;
        let mut all = None;
        for half in self.followers.clone() {
            let post = |machine: &mut Machine| take(&mut machine.channel(slot).posted[half], self.number);
            let signal = self.core.wait_for(Wait::BothVectorCores, post).await;
            all.get_or_insert(signal).join(&signal);
        }
        all
    }

    /// Tells this core, if it is a vector core, and its followers when C has arrived.
    pub fn answer(&self) {
        let arrived = self.arrival();
        let machine = &mut *self.core.machine();
        for half in self.half.into_iter().chain(self.followers.clone()) {
            machine.channel(self.core.slot).answered[half].push_back((self.number, arrived));
        }
        machine.wake_group(self.core.slot);
    }

    fn arrival(&self) -> Signal {
        self.core.machine().cores[self.cube.slot].order.signal(Pipe::Fix)
    }

    /// Holds this core until C has arrived: a vector core until the oldest answer, and a core that is both kinds in one
    /// until its Fixpipe has finished. A cube core goes on.
    pub async fn await_result(&self) {
        let slot = self.core.slot;
        let arrived = match self.half {
            Some(half) => {
                let answer =
                    |machine: &mut Machine| take(&mut machine.channel(slot).answered[half], self.number);
                self.core.wait_for(Wait::CubeCore, answer).await
            }
            None if self.core.is_aic() => return,
            None => self.arrival(),
        };
        let core = &mut self.core.machine().cores[slot];
        core.order.wait(Pipe::S, &arrived);
        core.clock = core.clock.max(core.order.times.moment(Pipe::S).cycles as u64);
    }
}

/// The oldest signal of the object `number`.
fn take(queue: &mut VecDeque<(usize, Signal)>, number: usize) -> Option<Signal> {
    let place = queue.iter().position(|(owner, _)| *owner == number)?;
    queue.remove(place).map(|(_, signal)| signal)
}
