//! `Iterate`, `GetTensorC` and `IterateAll`.
//!
//! A call that has to let the kernel copy a block into L1 returns [`Outcome::Copy`], and is then resumed.

use core::ops::Range;

use super::form::{Form, Home, Layout, Policy};
use super::operands::Operands;
use super::protocol::Completion;
use super::results::Destination;
use super::{MatmulClient, Purpose, State, legality};
use crate::chip::{Feature, Memory, Pipe};
use crate::clock::Cost;
use crate::fault::{Fault, Gap, MatmulFault, Origin};
use crate::isa::{Atomic, Spoiled};
use crate::machine::{Core, Instruction, OutputLayout};
use crate::matmul::engine::{Block, Engine, Step};
use crate::matmul::feed::Located;
use crate::memory::{Address, LocalAddr};
use crate::opcode::Call;
use crate::ranges::Span;

/// Where `GetTensorC` or `IterateAll` puts C.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Output {
    pub to: Address,
    /// `enAtomic`.
    pub atomic: Option<Atomic>,
    /// `enSequentialWrite`.
    pub is_sequential: bool,
}

/// The arguments of `Iterate`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Iteration {
    /// The opposite of `sync`.
    pub is_asynchronous: bool,
    /// `enPartialSum`.
    pub adds_up: bool,
    /// The kernel's own tensor in L0C.
    pub into: Option<Address>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// The call is over. For `Iterate` there was no block left.
    Finished,
    /// `Iterate` has computed a block.
    Block,
    /// The kernel has to make [`MatmulClient::block_copy`] on the cube core, and then [`MatmulClient::resume`].
    Copy,
}

/// What a callback of `MatmulCallBackFunc` is asked to bring into L1, in NZ.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BlockCopy {
    /// A or B.
    pub purpose: Purpose,
    pub to: Address,
    pub room: u64,
    /// Along M and K for A, and along K and N for B: the number of its first base block, and its elements.
    pub blocks: [u64; 2],
    pub extents: [u64; 2],
}

/// The call that the cube has been borrowed for.
#[derive(Clone, Copy, Debug)]
pub(super) enum Job {
    Iterate(Iteration),
    /// `GetTensorC` after `Iterate<false>`, which computes its block itself.
    Collect(Output),
    All(Output, Completion),
}

/// The Mmads of a block that are still to come.
#[derive(Debug)]
struct Walk {
    block: Block,
    /// Counted in the order in which K is walked.
    steps: Range<u64>,
    /// The block of K that the walk starts with.
    rotation: u64,
    is_first: bool,
    /// The next step's operands, once they have their places, and how many of the two the kernel has been asked for.
    located: Option<[Located; 2]>,
    asked: usize,
}

/// How far the object has come.
#[derive(Debug, Default)]
pub(super) struct Work {
    /// Since `Iterate<false>`, each `GetTensorC` after the first computes its block itself.
    pub is_asynchronous: bool,
    is_collected: bool,
    job: Option<Job>,
    walk: Option<Walk>,
    /// Under `isPartialOutput`: the block of C that is not through all of K yet, and its next block of K.
    unfinished: Option<(Block, u64)>,
    /// The latest block lies in the triangle that the policy leaves out.
    is_skipped: bool,
    /// The latest block, for `enPartialSum` to add to, and the kernel's tensor in L0C if it went there.
    latest: Option<(Block, Option<Address>)>,
}

impl Work {
    pub fn is_in_callback(&self) -> bool {
        self.job.is_some()
    }
}

impl MatmulClient {
    /// `Iterate`. The asynchronous form gives the same blocks at the same times.
    pub async fn iterate(&mut self, iteration: Iteration) -> Outcome {
        let call = Call::Iterate;
        if !self.is_set_up(call) {
            return self.idle().await;
        }
        self.work.is_asynchronous = iteration.is_asynchronous;
        self.work.is_collected = false;
        let completion =
            if iteration.is_asynchronous { Completion::Unsignalled } else { Completion::Synchronous };
        self.follow(call, |protocol, issuer| {
            protocol.check_computation(issuer, completion);
            if iteration.is_asynchronous {
                protocol.check_staging(issuer);
            }
        });
        let is_paired = self.link.is_paired;
        self.on(call, |issuer| legality::check_iterate(issuer, &self.form, &self.tiling.cube, is_paired));
        if iteration.into.is_some() != (self.form.c.home == Home::L0C) {
            let what = "C_TYPE::pos == TPosition::CO1";
            self.refuse(
                call,
                MatmulFault::Needs {
                    what,
                    needs: "MatmulType<CO1, NZ>, Iterate(enPartialSum, localCmatrix)",
                },
            );
        }
        let into = iteration.into.and_then(|into| self.on(call, |issuer| issuer.admit_in(Memory::L0C, into)));
        let iteration = Iteration { into: into.map(Address::from), ..iteration };
        match &mut self.state {
            State::Served(_) if iteration.adds_up => {
                self.refuse(call, MatmulFault::NotModelled("enPartialSum (SplitM)"));
                self.idle().await
            }
            State::Served(matmul) => {
                self.link.lend_line();
                if matmul.iterate().await { Outcome::Block } else { Outcome::Finished }
            }
            _ => self.start(Job::Iterate(iteration)).await,
        }
    }

    /// `GetTensorC`.
    pub async fn get_tensor_c(&mut self, output: Output) -> Outcome {
        let call = Call::GetTensorC;
        let Some(to) = self.destination(call, output).await else { return Outcome::Finished };
        // The asynchronous form stages each block in GM, and brings it to the start of the tensor.
        let is_staged = self.work.is_asynchronous && to.memory().is_some();
        let output = Output { to, is_sequential: output.is_sequential || is_staged, ..output };
        let needs_block = core::mem::replace(&mut self.work.is_collected, true) && self.work.is_asynchronous;
        if let State::Served(matmul) = &mut self.state {
            self.link.lend_line();
            if needs_block && !matmul.iterate().await {
                self.refuse_order(call, "Iterate");
            }
            self.collect_half(output).await;
            return Outcome::Finished;
        }
        if needs_block {
            return self.start(Job::Collect(output)).await;
        }
        if self.link.is_follower {
            self.offer(output);
        } else {
            self.meet(Pipe::Fix, call).await;
            self.store(output);
            self.link.return_cube();
            self.link.answer();
        }
        self.link.await_result().await;
        self.idle().await
    }

    /// `IterateAll`, which like the library's takes no notice of `enSequentialWrite`.
    pub async fn iterate_all(&mut self, output: Output, completion: Completion) -> Outcome {
        let call = Call::IterateAll;
        let Some(to) = self.destination(call, output).await else { return Outcome::Finished };
        let output = Output { to, is_sequential: false, ..output };
        self.follow(call, |protocol, issuer| protocol.check_computation(issuer, completion));
        if self.form.options.is_partial {
            self.refuse(call, MatmulFault::Excludes { what: "IterateAll", with: "isPartialOutput" });
        }
        if self.form.c.home == Home::L0C {
            self.refuse(call, MatmulFault::NotModelled("IterateAll (TPosition::CO1)"));
        }
        if !matches!(self.state, State::Served(_)) {
            return self.start(Job::All(output, completion)).await;
        }
        self.link.lend_line();
        while let State::Served(matmul) = &mut self.state
            && matmul.iterate().await
        {
            self.collect_half(output).await;
        }
        self.complete(completion).await;
        Outcome::Finished
    }

    /// What `IterateAll` does once C is on its way. With `fakeMsg` it does only this.
    pub async fn complete(&mut self, completion: Completion) {
        if matches!(self.state, State::Absent) {
            return;
        }
        if completion != Completion::Unsignalled {
            if !self.link.is_follower {
                self.link.answer();
            }
            if self.link.half.is_some() {
                let site = self.on(Call::IterateAll, |issuer| issuer.site());
                self.protocol.asked.push_back(site);
            }
        }
        // Only a vector core goes on while its cube core works.
        if completion == Completion::Synchronous || self.link.half.is_none() {
            self.protocol.asked.pop_front();
            self.link.await_result().await;
        }
        self.core.pause().await;
    }

    /// `WaitIterateAll` or `WaitIterateBatch`. It takes the oldest signal.
    pub async fn wait(&mut self) {
        let call = Call::WaitIterateAll;
        if self.protocol.asked.pop_front().is_some() {
            self.link.await_result().await;
        } else if self.link.half.is_some() && !self.form.is_direct {
            self.on(call, |issuer| issuer.report(Fault::UnsignalledWait));
        }
        self.on(call, |issuer| issuer.end());
    }

    /// The core that a callback runs on.
    pub fn cube_core(&self) -> &Core {
        &self.link.cube
    }

    /// The core that has the object.
    pub fn own_core(&self) -> &Core {
        &self.core
    }

    /// What the last [`Outcome::Copy`] asks for.
    pub fn block_copy(&self) -> Option<BlockCopy> {
        let (State::Ready(engine), Some(walk)) = (&self.state, &self.work.walk) else { return None };
        let operand = walk.asked.checked_sub(1)?;
        let located = &walk.located.as_ref()?[operand];
        let bases = [[engine.tiling.base_m, engine.tiling.base_n][operand], engine.tiling.base_k];
        let axes = [operand, 1 - operand];
        Some(BlockCopy {
            purpose: Purpose::ALL[operand],
            to: located.in_l1,
            room: engine.feeds[operand].slot_bytes,
            blocks: axes.map(|axis| located.chunk[axis].start / u64::from(bases[axis])),
            extents: axes.map(|axis| located.chunk_extents()[axis]),
        })
    }

    /// Goes on after an [`Outcome::Copy`].
    pub async fn resume(&mut self) -> Outcome {
        let Some(job) = self.work.job.take() else { return Outcome::Finished };
        self.link.order_cube(Pipe::Mte2, Pipe::Mte1);
        self.run(job).await
    }

    /// Makes the next computation start from its first block.
    pub(super) fn restart(&mut self) {
        self.work.unfinished = None;
        if let State::Ready(engine) = &mut self.state {
            engine.progress.iterations = 0;
        }
    }

    async fn idle(&self) -> Outcome {
        self.core.pause().await;
        Outcome::Finished
    }

    async fn start(&mut self, job: Job) -> Outcome {
        let call = Call::Iterate;
        if self.form.inputs[0].layout != Layout::None {
            self.refuse(
                call,
                MatmulFault::Needs {
                    what: "A_TYPE::layout != LayoutMode::NONE",
                    needs: "IterateBatch, IterateNBatch",
                },
            );
        }
        if self.link.is_follower {
            return self.follow_leader(job).await;
        }
        self.prepare(if matches!(job, Job::All(..)) { Call::IterateAll } else { call });
        match job {
            Job::Iterate(_) => self.borrow_cube(call).await,
            Job::Collect(_) => self.meet(Pipe::Fix, call).await,
            Job::All(..) => self.meet(Pipe::S, call).await,
        }
        if matches!(job, Job::Iterate(Iteration { is_asynchronous: true, .. })) {
            self.spoil_staging();
        }
        self.run(job).await
    }

    /// Checks a computation that is about to begin, and takes over its local tensors.
    pub(super) fn prepare(&mut self, call: Call) {
        let State::Ready(engine) = &self.state else { return };
        if engine.progress.iterations > 0 {
            return;
        }
        for purpose in Purpose::ALL {
            if let Some(deferred) = self.deferred[purpose as usize] {
                self.take_over(purpose, deferred, call);
            }
        }
        let faults = core::mem::take(&mut self.unless_reshaped);
        self.report_all(call, faults);
        let State::Ready(engine) = &self.state else { return };
        let stored = [0, 1].map(|operand| self.stored(engine, operand));
        let State::Ready(engine) = &mut self.state else { return };
        engine.stages.bias_offset = 0;
        for operand in 0..2 {
            let is_in_gm = matches!(self.form.inputs[operand].scales, Some((Home::Gm, _)));
            let own = [engine.progress.extents[operand], engine.progress.extents[2]];
            engine.stages.scales[operand].stored = if is_in_gm { engine.feeds[operand].stored } else { own };
        }
        for (input, stored) in engine.stages.inputs.iter_mut().zip(stored) {
            input.stored = stored;
            input.offset = 0;
        }
        let State::Ready(engine) = &self.state else { return };
        self.on(call, |issuer| legality::check_computation(issuer, &self.form, engine));
    }

    /// A follower counts the blocks as its leader does, and waits for them where the call does.
    async fn follow_leader(&mut self, job: Job) -> Outcome {
        match job {
            Job::Iterate(_) => {
                let has_block = self.count_block();
                self.on(Call::Iterate, |issuer| issuer.end());
                self.core.pause().await;
                return if has_block { Outcome::Block } else { Outcome::Finished };
            }
            Job::Collect(output) => {
                self.count_block();
                self.offer(output);
                self.link.await_result().await;
            }
            Job::All(output, completion) => {
                self.offer(output);
                self.complete(completion).await;
            }
        }
        self.idle().await
    }

    fn count_block(&mut self) -> bool {
        let State::Ready(engine) = &mut self.state else { return false };
        engine.progress.next(&engine.tiling).is_some()
    }

    /// A follower posts its call, and with it its tensor in UB.
    pub(super) fn offer(&self, output: Output) {
        let mut signal = self.link.request(false);
        if let (Address::Local { memory, offset, buffer }, Some(half)) = (output.to, self.link.half) {
            signal.join(&self.link.ub_is_free());
            let tensor = LocalAddr { memory, offset, buffer };
            self.core.machine().channel(self.core.slot).offered[half] = Some((tensor, signal));
        }
        self.link.post(signal);
        self.on(Call::IterateAll, |issuer| issuer.end());
    }

    /// Borrows the cube once the followers have come to the same call. Its `pipe` waits for them.
    pub(super) async fn meet(&self, pipe: Pipe, call: Call) {
        let posted = self.link.meet_followers().await;
        self.borrow_cube(call).await;
        if let Some(posted) = posted {
            self.link.hold_cube(pipe, &posted);
        }
    }

    async fn borrow_cube(&self, call: Call) {
        self.core.pause().await;
        if self.link.half.is_none() {
            return;
        }
        self.on(call, |issuer| issuer.end());
        let is_local = |home| self.form.inputs.iter().any(|input| input.home == home);
        let sends_operands =
            is_local(Home::Ub) || is_local(Home::L1) || self.deferred.iter().any(Option::is_some);
        self.link.borrow_cube(sends_operands).await;
        if is_local(Home::L1) {
            self.link.await_tscm();
        }
    }

    /// An asynchronous computation passes all of this core's C through the area of `SetWorkspace`. Here the blocks go
    /// straight to the kernel, so at its start the area is only marked as overwritten.
    fn spoil_staging(&self) {
        let (State::Ready(engine), Some(area)) = (&self.state, self.protocol.staging) else { return };
        if engine.progress.iterations > 0 || self.link.half.is_none() {
            return;
        }
        let Some(area) = self.on(Call::Iterate, |issuer| issuer.admit_gm(area)) else { return };
        let [m, n, _] = engine.progress.extents;
        let bytes = m * n * self.form.config.output.size();
        let writes = [area.operand(Span::run(0, bytes))];
        let cube = self.link.cube.slot;
        let machine = &mut *self.core.machine();
        let site = machine.cores[cube].site(Call::Fixpipe);
        let instruction = Instruction::new(Call::Fixpipe, Pipe::Fix, &[], &writes, Cost::Nothing);
        machine.execute(cube, &instruction, |machine| {
            machine.fill(site, &writes[0], &[(0, 0..bytes, Origin::Staging)]);
        });
    }

    /// Works through `job` on the borrowed cube, and returns the cube unless the kernel has a block to copy.
    async fn run(&mut self, job: Job) -> Outcome {
        let outcome = match job {
            Job::Iterate(iteration) => self.compute_block(iteration).await,
            Job::Collect(_) => self.compute_block(Iteration::default()).await,
            Job::All(output, _) => self.compute_all(output).await,
        };
        match (job, outcome) {
            (_, Outcome::Copy) => {
                self.work.job = Some(job);
                return outcome;
            }
            (Job::Iterate(Iteration { into: Some(to), .. }), Outcome::Block) => {
                self.store(Output { to, atomic: None, is_sequential: true });
            }
            (Job::Collect(output), Outcome::Block) => self.store(output),
            (Job::Collect(_), Outcome::Finished) => self.refuse_order(Call::GetTensorC, "Iterate"),
            _ => {}
        }
        self.link.return_cube();
        match job {
            Job::Iterate(_) => {}
            Job::Collect(_) => {
                self.link.answer();
                self.link.await_result().await;
            }
            Job::All(_, completion) => self.complete(completion).await,
        }
        self.core.pause().await;
        outcome
    }

    pub(super) async fn compute_all(&mut self, output: Output) -> Outcome {
        loop {
            match self.compute_block(Iteration::default()).await {
                Outcome::Block => self.store(output),
                outcome => return outcome,
            }
        }
    }

    /// Computes the next block of C, or the rest of the one that is under way.
    async fn compute_block(&mut self, iteration: Iteration) -> Outcome {
        if self.work.walk.is_none() {
            if !self.begin_block(iteration) {
                return Outcome::Finished;
            }
            self.occupy_room();
        }
        let State::Ready(engine) = &mut self.state else { return Outcome::Finished };
        let Some(walk) = &mut self.work.walk else {
            engine.pause().await;
            return Outcome::Block;
        };
        while !walk.steps.is_empty() {
            engine.pause().await;
            let k_block = (walk.rotation + walk.steps.start) % engine.k_blocks();
            let step = Step { block: walk.block, k_block, is_first: walk.is_first };
            let located = walk.located.get_or_insert_with(|| engine.locate(step));
            let is_wanted =
                |operand: &usize| self.form.inputs[*operand].has_callback && located[*operand].is_missing;
            if let Some(operand) = (walk.asked..2).find(is_wanted) {
                walk.asked = operand + 1;
                self.link.order_cube(Pipe::Mte1, Pipe::Mte2);
                return Outcome::Copy;
            }
            in_own_memories(engine, |engine| engine.multiply(step, located));
            walk.steps.start += 1;
            walk.is_first = false;
            walk.located = None;
            walk.asked = 0;
        }
        engine.pause().await;
        engine.result = Some(walk.block);
        self.work.walk = None;
        Outcome::Block
    }

    /// Plans the walk of the next block, unless the policy skips it. Returns false when there is none.
    fn begin_block(&mut self, iteration: Iteration) -> bool {
        let State::Ready(engine) = &mut self.state else { return false };
        let work = &mut self.work;
        let (at, first) = match work.unfinished.take() {
            Some((block, k_block)) => (block.at, k_block),
            None => match engine.progress.next(&engine.tiling) {
                Some(at) => (at, 0),
                None => return false,
            },
        };
        work.is_skipped = match self.form.policy {
            Policy::UpperTriangle => at.row > at.column,
            Policy::LowerTriangle => at.row < at.column,
            _ => false,
        };
        if work.is_skipped {
            engine.core.machine().end_call(engine.core.slot, Call::Iterate, None);
            return true;
        }
        let mut block = engine.begin(at);
        if iteration.adds_up {
            match work.latest {
                Some((latest, into)) if into == iteration.into && is_same_size(latest, block) => {
                    block.c = latest.c;
                }
                latest => {
                    let fault = match latest {
                        Some((_, into)) if into != iteration.into => {
                            MatmulFault::NotModelled("enPartialSum (localCmatrix ≠ localCmatrix)")
                        }
                        _ => MatmulFault::NothingToAddTo,
                    };
                    self.refuse(Call::Iterate, fault);
                    return false;
                }
            }
        } else {
            engine.stages.spoiled = Spoiled::default();
        }
        work.latest = Some((block, iteration.into));
        let k_blocks = engine.k_blocks();
        let end = if self.form.options.is_partial { first + 1 } else { k_blocks };
        work.unfinished = (end < k_blocks).then_some((block, end));
        let base_k = u64::from(engine.tiling.base_k);
        engine.announce(block, &(first * base_k..engine.progress.extents[2].min(end * base_k)));
        let rotation = rotation(&self.form, engine);
        work.walk = Some(Walk {
            block,
            steps: first..end,
            rotation,
            is_first: !iteration.adds_up,
            located: None,
            asked: 0,
        });
        true
    }

    /// Checks where C goes. Gives `None` if there is nothing to do.
    pub(super) async fn destination(&self, call: Call, output: Output) -> Option<Address> {
        let to = self.is_set_up(call).then(|| self.on(call, |issuer| issuer.admit(output.to))).flatten();
        let Form { config, .. } = self.form;
        let is_split = self.split().is_some();
        match (to.map(Address::memory), output.atomic) {
            (None, _) => {}
            _ if self.form.is_quantised()
                && self.quantisation.is_none()
                && self.deferred[Purpose::QuantVector as usize].is_none() =>
            {
                let from = self.form.accumulator().cpp_name();
                self.refuse(call, MatmulFault::NoQuantisation { from, to: config.output.cpp_name() });
            }
            (Some(Some(Memory::Ub)), _) if self.core.is_aic() => {
                self.on(call, |issuer| issuer.refuse(Fault::NotModelled(Gap::CubeToUb)));
            }
            (Some(Some(Memory::Ub)), Some(_)) => {
                self.refuse(call, MatmulFault::NotModelled("enAtomic (LocalTensor)"));
            }
            (Some(Some(Memory::Ub)), None) if self.link.is_paired && !is_split => {
                self.refuse(
                    call,
                    MatmulFault::Needs {
                        what: "A_TYPE::ibShare && B_TYPE::ibShare",
                        needs: "IterateAll(GlobalTensor)",
                    },
                );
            }
            (Some(Some(Memory::Ub)), None) => {
                self.on(call, |issuer| issuer.note_dtype(output.to, config.output))
            }
            (Some(Some(_)), _) => {
                self.refuse(call, MatmulFault::NotModelled("C_TYPE::pos == TPosition::TSCM"))
            }
            (Some(None), _) if matches!(self.form.policy, Policy::SplitM | Policy::SplitN) => {
                self.on(call, |issuer| issuer.refuse(Fault::NotModelled(Gap::SplitMOutput)));
            }
            (Some(None), Some(_)) => {
                _ = self.on(call, |issuer| issuer.require(Feature::AtomicAdd(config.output)))
            }
            (Some(None), None) => {}
        }
        self.core.machine().check_layout(self.core.slot);
        self.core.pause().await;
        to
    }

    async fn collect_half(&mut self, output: Output) {
        if let (State::Served(matmul), Address::Local { memory, offset, buffer }) =
            (&mut self.state, output.to)
        {
            let layout = OutputLayout::new(output.is_sequential);
            matmul.collect_half(LocalAddr { memory, offset, buffer }, layout).await;
        }
    }

    /// Moves the finished block out of L0C. The cube has to be borrowed.
    fn store(&mut self, output: Output) {
        if self.work.is_skipped {
            return;
        }
        if output.to.memory() == Some(Memory::Ub) {
            self.link.hold_cube(Pipe::Fix, &self.link.ub_is_free());
        }
        // What has arrived has also been read.
        self.link.order_cube(Pipe::Mte2, Pipe::Fix);
        self.link.order_cube(Pipe::Mte1, Pipe::Fix);
        let split = self.split().filter(|_| output.to.memory().is_some());
        let cube = self.link.cube.slot;
        let State::Ready(engine) = &mut self.state else { return };
        let mode = self.core.machine().cores[cube].atomic;
        self.core.machine().cores[cube].atomic =
            output.atomic.map(|atomic| atomic.on(self.form.config.output)).or(mode);
        let layout = OutputLayout::new(output.is_sequential);
        // Only the first vector core sends an address, and the hardware writes to it in both UBs.
        let second = match (output.to, self.core.machine().channel(self.core.slot).offered[1]) {
            (Address::Local { offset, .. }, Some((own, _))) => LocalAddr { offset, ..own }.into(),
            _ => output.to,
        };
        let destination = Destination { to: output.to, receiver: self.core.instance().role, layout };
        in_own_memories(engine, |engine| match split {
            Some(Policy::SplitN) => engine.deliver_sides(&self.form, [output.to, second], layout),
            Some(_) => engine.deliver_halves([output.to, second], layout),
            None => engine.deliver(&self.form, destination, self.quantisation.as_ref()),
        });
        self.core.machine().cores[cube].atomic = mode;
    }
}

/// Does `work` with the object's contents in the cube's memories. No other core runs meanwhile.
fn in_own_memories(engine: &mut Engine<Operands>, work: impl FnOnce(&mut Engine<Operands>)) {
    engine.stages.swap_memories(&mut engine.core.machine(), engine.core.slot);
    work(engine);
    engine.stages.swap_memories(&mut engine.core.machine(), engine.core.slot);
}

fn is_same_size(one: Block, other: Block) -> bool {
    (one.c.rows, one.c.columns) == (other.c.rows, other.c.columns)
}

/// The block of K that a sum starts with. Under `enableKdimReorderLoad` each core starts at another chunk: Huawei's
/// `k_loop_mdl_reorder.h`.
fn rotation(form: &Form, engine: &Engine<Operands>) -> u64 {
    if !form.options.rotates_k {
        return 0;
    }
    let chunk = u64::from(engine.tiling.step_ka.max(engine.tiling.step_kb));
    u64::from(engine.core.block_idx()) % engine.k_blocks().div_ceil(chunk) * chunk
}
