//! The Matmul object of a kernel that runs from source.
//!
//! Under the default policy each vector core of a mix kernel is a client with an object of its own. It borrows its
//! cube core for one base block at a time, and drives the engine there itself. What an object keeps in L1 and L0
//! stays its own, so objects take no room from each other.

use alloc::{boxed::Box, vec::Vec};

use super::engine::Engine;
use super::protocol::{Completion, Protocol, check_registration, is_client};
use super::{Matmul, MatmulConfig, MatmulPolicy, TCubeTiling};
use crate::check::Signal;
use crate::chip::{Arch, Chip, Feature, Memory, Pipe, Role};
use crate::dtype::DType;
use crate::fault::{BufferGroup, Fault, Gap, Wait};
use crate::isa::{Atomic, Issuer};
use crate::machine::{Core, Machine, MatmulSetting, OutputLayout};
use crate::memory::{Address, GmAddr, LocalAddr};
use crate::opcode::Call;

const MAX_OBJECTS: u64 = 4;
/// The largest M and N, and the largest K.
const MAX_SIDE: u32 = 1 << 26;
const MAX_DEPTH: u32 = 1 << 20;

/// Where `GetTensorC` or `IterateAll` puts C.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Output {
    pub to: Address,
    /// `enAtomic`.
    pub atomic: Option<Atomic>,
    /// `enSequentialWrite`.
    pub is_sequential: bool,
}

/// `Matmul<…>`. After a fault that stops the run, none of its futures ends.
#[derive(Debug)]
pub struct MatmulClient {
    core: Core,
    config: MatmulConfig,
    state: State,
    /// Its contents of the cube's memories, while it is not using the cube.
    memories: [Vec<u8>; Memory::ALL.len()],
    /// Since `Iterate<false>`, each `GetTensorC` after the first computes its block itself.
    is_asynchronous: bool,
    is_collected: bool,
    protocol: Protocol,
}

#[derive(Debug)]
enum State {
    AwaitsTiling,
    Whole(Box<Engine>),
    SplitM(Matmul),
}

impl MatmulClient {
    /// `REGIST_MATMUL_OBJ`. An object without a tiling gets it from [`Self::init`]. On the cube core of a mix kernel
    /// it waits until the vector cores have returned, and gives `None`: the kernel has to return there.
    pub async fn regist(
        core: &Core,
        workspace: Option<Address>,
        objects: &[(MatmulConfig, Option<TCubeTiling>)],
    ) -> Option<Vec<Self>> {
        let slot = core.slot;
        let call = Call::RegistMatmul;
        let kind = core.machine().launch.kind;
        let roles = kind.roles(&core.chip());
        Issuer::new(&mut core.machine(), slot, call).at_most("Matmul", objects.len() as u64, MAX_OBJECTS);
        if matches!(roles[0], Role::Vector(_)) {
            Issuer::new(&mut core.machine(), slot, call)
                .refuse_form(kind.qualifier(), "__cube__, __mix__(1, 1), __mix__(1, 2)");
        }
        check_registration(&mut Issuer::new(&mut core.machine(), slot, call), workspace);
        core.pause().await;
        let mut clients = Vec::new();
        for (number, &(config, tiling)) in objects.iter().enumerate() {
            let mut client = Self {
                core: core.clone(),
                config,
                state: State::AwaitsTiling,
                memories: Default::default(),
                is_asynchronous: false,
                is_collected: false,
                protocol: Protocol::new(number),
            };
            match (config.policy, tiling) {
                (MatmulPolicy::SplitM, Some(tiling)) if objects.len() == 1 => {
                    client.check(&tiling);
                    client.state = State::SplitM(Matmul::regist(core, config, tiling).await?);
                }
                (MatmulPolicy::SplitM, Some(_)) => client.refuse(call, Gap::SplitMObjects),
                (_, Some(tiling)) => client.init(tiling),
                (_, None) => {}
            }
            clients.push(client);
        }
        core.pause().await;
        if !(core.is_aic() && roles.len() > 1) {
            return Some(clients);
        }
        core.machine().channel(slot).is_idle = true;
        core.machine().wake_group(slot);
        let have_returned =
            |machine: &mut Machine| machine.group(slot).skip(1).all(|vector| machine.cores[vector].finished);
        core.wait_for(Wait::MatmulRequest, |machine| have_returned(machine).then_some(())).await;
        None
    }

    /// The chip whose rules a tiling has to meet. The 310B's cube is taken to work as A2's does.
    pub fn ruling_chip(chip: &Chip) -> Chip {
        let mut ruling = *chip;
        if chip.arch == Arch::Dav3002 {
            ruling.arch = Arch::Dav2201;
        }
        ruling
    }

    /// `Init(&tiling)`. It checks the tiling.
    pub fn init(&mut self, tiling: TCubeTiling) {
        if self.config.policy == MatmulPolicy::SplitM {
            return self.refuse(Call::RegistMatmul, Gap::SplitMObjects);
        }
        self.check(&tiling);
        let faults = tiling.check(&Self::ruling_chip(&self.core.chip()), &self.config);
        self.core.machine().accept_matmul(self.core.slot, &self.config, faults, true);
        if !self.core.has_stopped() {
            let mut engine = Engine::new(self.core.beside(self.cube()), self.config, tiling);
            engine.driver = self.core.clone();
            self.state = State::Whole(Box::new(engine));
        }
    }

    /// Checks what the rules of a tiling leave open, and notes the object's buffers.
    fn check(&mut self, tiling: &TCubeTiling) {
        self.protocol.expects_bias = tiling.is_bias == 1;
        let MatmulConfig { input, bias, .. } = self.config;
        let accumulator = input.accumulator();
        let machine = &mut *self.core.machine();
        let call = Call::RegistMatmul;
        let is_narrow =
            bias == DType::Half || (bias == DType::BFloat16 && machine.chip.arch == Arch::Dav3510);
        if tiling.is_bias == 1 && bias != accumulator && (input.is_integer() || !is_narrow) {
            let form = alloc::format!("{}, bias {}", input.cpp_name(), bias.cpp_name());
            Issuer::new(machine, self.core.slot, call).refuse_form(&form, accumulator.cpp_name());
        }
        check_extents(
            &mut Issuer::new(machine, self.core.slot, call),
            [tiling.m, tiling.n, tiling.ka.max(tiling.kb)],
        );
        for memory in Memory::ALL {
            let buffers = tiling.buffers(&self.config, memory);
            if BufferGroup::total(&buffers) > BufferGroup::total(&machine.fullest[memory as usize]) {
                machine.fullest[memory as usize] = buffers;
            }
        }
        let cube = machine.group(self.core.slot).start;
        for memory in [Memory::L1, Memory::L0A, Memory::L0B] {
            machine.local_mut(cube, memory).dtype = Some(input);
        }
        for memory in [Memory::L0C, Memory::BiasTable] {
            machine.local_mut(cube, memory).dtype = Some(accumulator);
        }
    }

    /// `SetTensorA` or `SetTensorB`.
    pub fn set_tensor(&mut self, is_b: bool, tensor: Address, transposed: bool) {
        if let Some(address) = self.in_gm(if is_b { Call::SetTensorB } else { Call::SetTensorA }, tensor) {
            self.set(MatmulSetting::Tensor { operand: is_b.into(), address, transposed });
        }
    }

    /// `SetBias`, or without a tensor `DisableBias`.
    pub fn set_bias(&mut self, tensor: Option<Address>) {
        let address = tensor.and_then(|tensor| self.in_gm(Call::SetBias, tensor));
        self.set(MatmulSetting::Bias(address));
    }

    /// `SetTail` or `SetSingleShape`: M, N and K. A -1 keeps a value.
    pub fn set_tail(&mut self, extents: [i32; 3]) {
        let extents = extents.map(|extent| (extent != -1).then_some(extent.cast_unsigned()));
        if self.on(Call::SetTail, |issuer| check_extents(issuer, extents.map(Option::unwrap_or_default))) {
            self.set(MatmulSetting::Tail(extents));
        }
    }

    /// `SetOrgShape`: M, N, Ka, Kb, and the row length of C or 0.
    pub fn set_org_shape(&mut self, shape: [i32; 5]) {
        let [m, n, ka, kb, kc] = shape.map(i32::cast_unsigned);
        if self.on(Call::SetOrgShape, |issuer| check_extents(issuer, [m, n.max(kc), ka.max(kb)])) {
            self.set(MatmulSetting::OrgShape([m, n, ka, kb, if kc == 0 { n } else { kc }]));
        }
    }

    /// `End`.
    pub fn end(&mut self) {
        self.set(MatmulSetting::End);
    }

    /// `SetWorkspace`.
    pub fn set_workspace(&mut self, workspace: Option<Address>) {
        self.protocol.staging = workspace;
    }

    /// `WaitIterateAll`.
    pub fn wait_iterate_all(&mut self) {
        self.follow(Call::WaitIterateAll, Protocol::wait);
        self.on(Call::WaitIterateAll, |issuer| issuer.end());
    }

    /// Checks what the object leaves behind when the kernel returns.
    pub fn finish(&mut self) {
        self.follow(Call::Return, Protocol::check_end);
    }

    /// `Iterate<is_synchronous>()`. The asynchronous form gives the same blocks at the same times.
    pub async fn iterate(&mut self, is_synchronous: bool) -> bool {
        self.is_asynchronous = !is_synchronous;
        self.is_collected = false;
        self.follow(Call::Iterate, |protocol, issuer| {
            if is_synchronous {
                protocol.check_computation(issuer, Completion::Synchronous);
            } else {
                protocol.check_computation(issuer, Completion::Unsignalled);
                protocol.check_staging(issuer);
            }
        });
        if let State::SplitM(matmul) = &mut self.state {
            lend_line(&self.core);
            return matmul.iterate().await;
        }
        let staging = self.protocol.staging.filter(|_| !is_synchronous && self.on(Call::Iterate, is_client));
        let staging = staging.and_then(|area| self.on(Call::Iterate, |issuer| issuer.admit_gm(area)));
        self.borrow_cube(Call::Iterate).await;
        if let (State::Whole(engine), Some(area)) = (&self.state, staging) {
            engine.spoil_staging(area);
        }
        let has_block =
            if let State::Whole(engine) = &mut self.state { engine.iterate().await } else { false };
        self.return_cube();
        self.core.pause().await;
        has_block
    }

    /// `GetTensorC`.
    pub async fn get_tensor_c(&mut self, output: Output) {
        if self.is_asynchronous && self.is_collected && !self.iterate(false).await {
            self.refuse_order(Call::GetTensorC, "Iterate");
        }
        self.is_collected = true;
        // The asynchronous form stages each block in GM, and brings it to the start of the tensor.
        let is_staged = self.is_asynchronous && output.to.memory().is_some();
        self.collect(Output { is_sequential: output.is_sequential || is_staged, ..output }).await;
        self.await_cube();
    }

    /// `IterateAll`.
    pub async fn iterate_all(&mut self, output: Output, completion: Completion) {
        if output.is_sequential {
            self.refuse(Call::Iterate, Gap::SequentialIterateAll);
        }
        self.follow(Call::IterateAll, |protocol, issuer| protocol.check_computation(issuer, completion));
        self.compute_all(output).await;
        self.complete(completion);
        self.core.pause().await;
    }

    /// What `IterateAll` does once C is on its way. With `fakeMsg` it does only this.
    pub fn complete(&mut self, completion: Completion) {
        // Only a vector core goes on while its cube core works.
        if !self.on(Call::IterateAll, is_client) {
            return self.await_cube();
        }
        if completion != Completion::Unsignalled {
            let asked_at = self.on(Call::IterateAll, |issuer| issuer.site());
            let signal = self.cube_signal();
            self.protocol.signals.push_back((signal, asked_at));
        }
        if completion == Completion::Synchronous {
            self.follow(Call::IterateAll, Protocol::wait);
        }
    }

    /// Raised when C has arrived. By then the cube core has also read the operands that went into it.
    fn cube_signal(&self) -> Signal {
        let cube = self.cube();
        let order = &mut self.core.machine().cores[cube].order;
        let mut signal = order.signal(Pipe::Fix);
        signal.include(&order.signal(Pipe::Mte2));
        signal
    }

    async fn compute_all(&mut self, output: Output) {
        if !matches!(self.state, State::Whole(_)) {
            while self.iterate(true).await {
                self.collect(output).await;
            }
            return;
        }
        let Some(to) = self.destination(output).await else { return };
        self.borrow_cube(Call::Iterate).await;
        while let State::Whole(engine) = &mut self.state
            && engine.iterate().await
        {
            self.store(to, output);
        }
        self.return_cube();
    }

    /// Shows a call to the rules of order.
    fn follow(&mut self, call: Call, rule: impl FnOnce(&mut Protocol, &mut Issuer)) {
        rule(&mut self.protocol, &mut Issuer::new(&mut self.core.machine(), self.core.slot, call));
    }

    /// Stops the run, for a use of the object that the model lacks.
    fn refuse(&self, call: Call, what: Gap) {
        self.on(call, |issuer| issuer.refuse(Fault::NotModelled(what)));
    }

    /// Stops the run, because `call` has come before the call that it depends on.
    fn refuse_order(&self, call: Call, missing: &'static str) {
        self.on(call, |issuer| issuer.refuse(Fault::MatmulOrder { missing }));
    }

    fn on<R>(&self, call: Call, check: impl FnOnce(&mut Issuer) -> R) -> R {
        check(&mut Issuer::new(&mut self.core.machine(), self.core.slot, call))
    }

    async fn destination(&self, output: Output) -> Option<Address> {
        let call = Call::GetTensorC;
        let to = self.on(call, |issuer| issuer.admit(output.to));
        match (to.map(Address::memory), output.atomic) {
            (Some(Some(Memory::Ub)), _) if self.core.is_aic() => self.refuse(call, Gap::CubeToUb),
            (Some(Some(Memory::Ub)), Some(_)) => self.refuse(call, Gap::AtomicToUb),
            (Some(Some(Memory::Ub)), None) => {
                self.on(call, |issuer| issuer.note_dtype(output.to, self.config.output))
            }
            (Some(Some(_)), _) => self.refuse(call, Gap::CopyRoute),
            (Some(None), _) if matches!(self.state, State::SplitM(_)) => self.refuse(call, Gap::SplitMOutput),
            (_, Some(_)) => {
                _ = self.on(call, |issuer| issuer.require(Feature::AtomicAdd(self.config.output)))
            }
            _ => {}
        }
        self.core.machine().check_layout(self.core.slot);
        self.core.pause().await;
        to
    }

    async fn collect(&mut self, output: Output) {
        let Some(to) = self.destination(output).await else { return };
        if let (State::SplitM(matmul), Address::Local { memory, offset, buffer }) = (&mut self.state, to) {
            lend_line(&self.core);
            let layout = OutputLayout::new(output.is_sequential);
            return matmul.collect_half(LocalAddr { memory, offset, buffer }, layout).await;
        }
        self.borrow_cube(Call::GetTensorC).await;
        self.store(to, output);
        self.return_cube();
        self.core.pause().await;
    }

    /// Moves the finished block out of L0C. The cube has to be borrowed.
    fn store(&mut self, to: Address, output: Output) {
        let slot = self.core.slot;
        let cube = self.cube();
        let State::Whole(engine) = &mut self.state else { return };
        let mode = {
            let machine = &mut *self.core.machine();
            // The library writes to UB once the instructions that fill or read such a tensor have finished.
            for pipe in [Pipe::V, Pipe::Mte2].into_iter().filter(|_| to.memory().is_some()) {
                let is_free = machine.cores[slot].order.signal(pipe);
                machine.cores[cube].order.wait(Pipe::Fix, &is_free);
            }
            let mode = machine.cores[cube].atomic;
            machine.cores[cube].atomic = output.atomic.map(|atomic| atomic.on(self.config.output)).or(mode);
            mode
        };
        engine.store(to, self.core.instance().role, OutputLayout::new(output.is_sequential));
        self.core.machine().cores[cube].atomic = mode;
    }

    /// Makes a core other than a cube core wait until C has arrived.
    fn await_cube(&self) {
        let slot = self.core.slot;
        if !self.core.is_aic() && matches!(self.state, State::Whole(_)) {
            let delivered = self.cube_signal();
            let machine = &mut *self.core.machine();
            let core = &mut machine.cores[slot];
            core.order.wait(Pipe::S, &delivered);
            core.clock = core.clock.max(core.order.times.moment(Pipe::S).cycles as u64);
        }
    }

    fn cube(&self) -> usize {
        self.core.machine().group(self.core.slot).start
    }

    async fn borrow_cube(&mut self, call: Call) {
        let slot = self.core.slot;
        let cube = self.cube();
        if matches!(self.state, State::AwaitsTiling) {
            self.refuse_order(call, "Init");
        }
        self.core.pause().await;
        if slot != cube {
            self.core.machine().end_call(slot, call, None);
            let take =
                |machine: &mut Machine| core::mem::take(&mut machine.channel(slot).is_idle).then_some(());
            self.core.wait_for(Wait::CubeCore, take).await;
            lend_line(&self.core);
            // On A2 the request travels through GM, behind the copies that are on their way there.
            let machine = &mut *self.core.machine();
            let pipe = if machine.chip.arch == Arch::Dav3510 { Pipe::S } else { Pipe::Mte3 };
            let mut sent = machine.cores[slot].order.signal(pipe);
            sent.include(&machine.cores[slot].order.signal(Pipe::S));
            machine.cores[cube].order.wait(Pipe::S, &sent);
        }
        self.swap_memories();
    }

    fn return_cube(&mut self) {
        self.swap_memories();
        if self.core.slot != self.cube() {
            self.core.machine().channel(self.core.slot).is_idle = true;
            self.core.machine().wake_group(self.core.slot);
        }
    }

    fn swap_memories(&mut self) {
        let cube = self.cube();
        let machine = &mut *self.core.machine();
        for memory in Memory::ALL.into_iter().filter(|memory| *memory != Memory::Ub) {
            core::mem::swap(&mut machine.local_mut(cube, memory).bytes, &mut self.memories[memory as usize]);
        }
    }

    fn in_gm(&self, call: Call, tensor: Address) -> Option<GmAddr> {
        if tensor.memory().is_some() {
            self.refuse(call, Gap::LocalOperand);
        }
        self.on(call, |issuer| issuer.admit_gm(tensor))
    }

    fn set(&mut self, setting: MatmulSetting) {
        self.is_asynchronous = false;
        self.follow(setting.call(), |protocol, issuer| protocol.check_setting(issuer, &setting));
        match &mut self.state {
            State::AwaitsTiling => self.refuse_order(setting.call(), "Init"),
            State::SplitM(matmul) => matmul.set(setting),
            State::Whole(engine) => {
                engine.apply(setting);
                self.core.machine().end_call(self.core.slot, setting.call(), None);
            }
        }
    }
}

/// Lets the cube core's work count as that of the line that asks for it.
fn lend_line(core: &Core) {
    let machine = &mut *core.machine();
    let cube = machine.group(core.slot).start;
    machine.cores[cube].line = machine.cores[core.slot].line;
}

/// Whether M, N and K can be simulated. If not, the run stops.
fn check_extents(issuer: &mut Issuer, [m, n, k]: [u32; 3]) -> bool {
    let named = [("M", m), ("N", n), ("K", k)];
    // A negative `int32_t` is what a core beyond the last tile computes.
    if named.into_iter().all(|(name, value)| issuer.at_most(name, value.into(), i32::MAX as u64).is_some())
        && (m.max(n) > MAX_SIDE || k > MAX_DEPTH)
    {
        issuer.refuse(Fault::NotModelled(Gap::MatmulSize));
    }
    !issuer.machine.faults.stopped
}
