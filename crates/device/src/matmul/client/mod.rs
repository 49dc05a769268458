//! The Matmul object of a kernel that runs from source.
//!
//! This file has its registration and its settings. `compute` and `batch` have the calls that multiply, `link` what
//! passes between a vector core and its cube core, and `legality` and `protocol` the rules. An object keeps its own copy
//! of what it has in L1 and L0, and `room` accounts for the place that this takes on a chip.

mod batch;
mod compute;
mod form;
mod legality;
mod link;
mod narrow;
mod operands;
mod protocol;
mod results;
mod room;
mod source;
mod strips;

use alloc::{boxed::Box, vec::Vec};

pub use self::batch::Batches;
use self::compute::Work;
pub use self::compute::{BlockCopy, Iteration, Outcome, Output};
pub use self::form::{
    Axes, BatchMode, Declaration, Form, Format, Home, Layout, MatrixType, Options, Policy, Tiling,
};
use self::link::Link;
pub use self::narrow::NarrowFloat;
use self::narrow::{PairOrder, Scales};
use self::operands::Operands;
pub use self::protocol::Completion;
use self::protocol::{Protocol, check_registration};
use self::results::Quantisation;
use self::room::Room;
use self::source::{Snapshot, Source};
use super::engine::Engine;
use super::{CubeFormat, Matmul, MatmulConfig, MatmulPolicy, MatmulTemplate, TCubeTiling};
use crate::chip::{Arch, Chip, Memory, Pipe, Role};
use crate::dtype::DType;
use crate::fault::{BufferGroup, CubeFault, Fault, MatmulFault, Wait};
use crate::isa::{Issuer, OperandOrder};
use crate::machine::{Core, Machine, MatmulSetting};
use crate::math::cube_inputs::Ties;
use crate::memory::Address;
use crate::opcode::Call;
use crate::units::BLOCK_BYTES;

/// As many as `REGIST_MATMUL_OBJ` takes.
const MAX_OBJECTS: u64 = 4;

/// What a tensor is to the product.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    A,
    B,
    Bias,
    QuantVector,
    SparseIndex,
    ScaleA,
    ScaleB,
}

impl Purpose {
    const ALL: [Self; 7] =
        [Self::A, Self::B, Self::Bias, Self::QuantVector, Self::SparseIndex, Self::ScaleA, Self::ScaleB];

    fn call(self) -> Call {
        match self {
            Self::A | Self::ScaleA => Call::SetTensorA,
            Self::B | Self::ScaleB => Call::SetTensorB,
            Self::Bias => Call::SetBias,
            Self::QuantVector => Call::SetQuantVector,
            Self::SparseIndex => Call::SetSparseIndex,
        }
    }

    /// The operand whose scales it is.
    fn scaled_operand(self) -> Option<usize> {
        [Self::ScaleA, Self::ScaleB].iter().position(|scales| *scales == self)
    }

    /// 0 for A and 1 for B.
    fn operand(self) -> Option<usize> {
        Some(self as usize).filter(|operand| *operand < 2)
    }
}

/// The tensor that a setter is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Given {
    pub address: Address,
    /// Its size. That of a tensor in GM is not read.
    pub bytes: u64,
    pub is_transposed: bool,
}

impl From<Address> for Given {
    fn from(address: Address) -> Self {
        Self { address, bytes: 0, is_transposed: false }
    }
}

/// What is made into a [`Source`] only when a computation starts.
#[derive(Clone, Copy, Debug)]
enum Deferred {
    Local(Given),
    /// The bits of an element.
    Scalar(u32),
}

/// `Matmul<…>` or `MatmulImpl<…>`. After a fault that stops the run, none of its futures ends.
#[derive(Debug)]
pub struct MatmulClient {
    core: Core,
    form: Form,
    tiling: Tiling,
    link: Link,
    state: State,
    protocol: Protocol,
    work: Work,
    /// A vector core takes it at its first block, when its cube core is sure to have placed its own buffers.
    room: Option<Room>,
    quantisation: Option<Quantisation>,
    /// By [`Purpose`].
    deferred: [Option<Deferred>; Purpose::ALL.len()],
    /// Faults of the tiling that count only if the kernel does not give shapes of its own.
    unless_reshaped: Vec<Fault>,
    is_bias_unchecked: bool,
}

#[derive(Debug)]
enum State {
    AwaitsTiling,
    Ready(Box<Engine<Operands>>),
    /// The built-in kernels' SplitM, whose cube core works ahead of its vector cores.
    Served(Matmul),
    /// A `MatmulImpl` on a vector core.
    Absent,
}

impl MatmulClient {
    /// `REGIST_MATMUL_OBJ`, for objects that are numbered from `first` on. A cube core that has to serve its vector
    /// cores waits until they have returned, and gives `None`: the kernel has to return there.
    pub async fn regist(
        core: &Core,
        workspace: Option<Address>,
        first: usize,
        objects: &[Declaration],
    ) -> Option<Vec<Self>> {
        let slot = core.slot;
        let call = Call::RegistMatmul;
        let kind = core.machine().launch.kind;
        let roles = kind.roles(&core.chip());
        let has_server =
            objects.iter().any(|object| !object.form.is_direct && !object.form.options.is_dual_master);
        if has_server {
            let machine = &mut *core.machine();
            let issuer = &mut Issuer::new(machine, slot, call);
            issuer.at_most("Matmul", objects.len() as u64, MAX_OBJECTS);
            if matches!(roles[0], Role::Vector(_)) {
                issuer.refuse_form(kind.qualifier(), "__cube__, __mix__(1, 1), __mix__(1, 2)");
            }
            check_registration(issuer, workspace);
        }
        legality::check_company(&mut Issuer::new(&mut core.machine(), slot, call), objects);
        core.pause().await;
        let mut clients = Vec::new();
        for (number, &Declaration { form, tiling }) in (first..).zip(objects) {
            let mut client = Self::new(core, form, number);
            match tiling {
                Some(tiling) if objects.len() == 1 && client.is_plain_split_m() => {
                    client.note_buffers(&tiling);
                    client.on(call, |issuer| legality::check_tiling(issuer, &form, &tiling.cube));
                    let config = MatmulConfig { policy: MatmulPolicy::SplitM, ..client.form.config };
                    client.state = State::Served(Matmul::regist(core, config, tiling.cube).await?);
                }
                Some(tiling) => client.init(tiling),
                None => {}
            }
            clients.push(client);
        }
        core.pause().await;
        if !(has_server && core.is_aic() && roles.len() > 1) {
            return Some(clients);
        }
        core.machine().channel(slot).is_idle = true;
        core.machine().wake_group(slot);
        let have_returned =
            |machine: &mut Machine| machine.group(slot).skip(1).all(|vector| machine.cores[vector].finished);
        core.wait_for(Wait::MatmulRequest, |machine| have_returned(machine).then_some(())).await;
        None
    }

    fn new(core: &Core, mut form: Form, number: usize) -> Self {
        form.config.policy = MatmulPolicy::Default;
        form.config.format =
            if form.c.format == Format::NdAlign { CubeFormat::NdAlign } else { CubeFormat::Nd };
        let link = Link::new(core, &form, number);
        let is_absent = form.is_direct && link.half.is_some();
        let client = Self {
            core: core.clone(),
            form,
            tiling: Tiling::default(),
            link,
            state: if is_absent { State::Absent } else { State::AwaitsTiling },
            protocol: Protocol::new(number),
            work: Work::default(),
            room: None,
            quantisation: None,
            deferred: Default::default(),
            unless_reshaped: Vec::new(),
            is_bias_unchecked: false,
        };
        client.on(Call::RegistMatmul, |issuer| legality::check_form(issuer, &form));
        client
    }

    /// How each block is divided between the two vector cores. On the 950 sharing both operands is what divides it,
    /// whatever the policy says.
    fn split(&self) -> Option<Policy> {
        let is_split = self.form.shares_both() && self.form.c.home == Home::Ub && self.link.is_paired;
        let policy = if self.form.policy == Policy::SplitN { Policy::SplitN } else { Policy::SplitM };
        (is_split && self.core.chip().arch == Arch::Dav3510).then_some(policy)
    }

    fn is_plain_split_m(&self) -> bool {
        let shared = MatrixType { is_shared: true, ..MatrixType::default() };
        let Form { inputs, policy, options, .. } = self.form;
        self.split() == Some(Policy::SplitM)
            && policy == Policy::SplitM
            && (inputs, options) == ([shared; 2], Options::default())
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
    pub fn init(&mut self, mut tiling: Tiling) {
        let call = Call::RegistMatmul;
        match self.state {
            State::Absent => return,
            State::Served(_) if tiling == self.tiling => return,
            State::Served(_) => return self.refuse(call, MatmulFault::NotModelled("Init (SplitM)")),
            State::AwaitsTiling | State::Ready(_) => {}
        }
        self.on(call, |issuer| legality::settle_buffering(issuer, &mut tiling.cube));
        self.note_buffers(&tiling);
        let cube = legality::as_modelled(&self.form, tiling.cube);
        // A bias that is only assumed has to be legal once there is one.
        self.is_bias_unchecked = self.form.options.assumes_bias && cube.is_bias == 1;
        let is_bias = if self.is_bias_unchecked { 0 } else { cube.is_bias };
        let faults;
        (self.unless_reshaped, faults) = self.check(call, &TCubeTiling { is_bias, ..cube });
        self.core.machine().accept_matmul(self.core.slot, faults);
        if !self.core.has_stopped() {
            let mut engine =
                Engine::new(self.link.cube.clone(), self.form.config, cube, Operands::new(self.form));
            engine.driver = self.core.clone();
            self.state = State::Ready(Box::new(engine));
            self.work = Work::default();
            self.room = self.link.half.is_none().then(|| self.take_room(call));
        }
    }

    fn take_room(&self, call: Call) -> Room {
        let mut tiling = legality::as_modelled(&self.form, self.tiling.cube);
        if self.is_bias_unchecked {
            tiling.is_bias = 0;
        }
        self.on(call, |issuer| Room::take(issuer, self.link.cube.slot, &self.form, &tiling))
    }

    fn occupy_room(&mut self) {
        let call = Call::Iterate;
        let mut room = self.room.take().unwrap_or_else(|| self.take_room(call));
        self.on(call, |issuer| room.occupy(issuer));
        if let State::Ready(engine) = &mut self.state {
            room.place_callbacks(&self.form, &mut engine.feeds);
        }
        self.room = Some(room);
    }

    /// Gives the tiling's faults: those that shapes of the kernel's own would mend, and the others.
    fn check(&self, call: Call, tiling: &TCubeTiling) -> (Vec<Fault>, Vec<Fault>) {
        self.on(call, |issuer| legality::check_tiling(issuer, &self.form, tiling));
        legality::tiling_faults(&Self::ruling_chip(&self.core.chip()), &self.form.config, tiling)
    }

    fn note_buffers(&mut self, tiling: &Tiling) {
        self.tiling = *tiling;
        self.protocol.expects_bias = tiling.cube.is_bias == 1;
        let config = &self.form.config;
        let machine = &mut *self.core.machine();
        for memory in Memory::ALL {
            let buffers = tiling.cube.buffers(config, memory);
            if BufferGroup::total(&buffers) > BufferGroup::total(&machine.fullest[memory as usize]) {
                machine.fullest[memory as usize] = buffers;
            }
        }
        let cube = self.link.cube.slot;
        for memory in [Memory::L1, Memory::L0A, Memory::L0B] {
            machine.local_mut(cube, memory).dtype = Some(config.input);
        }
        for memory in [Memory::L0C, Memory::BiasTable] {
            machine.local_mut(cube, memory).dtype = Some(self.form.accumulator());
        }
    }

    /// `SetTensorA`, `SetTensorB`, `SetBias`, `SetQuantVector`, `SetSparseIndex`, or a `SetTensorScale`.
    pub fn set_tensor(&mut self, purpose: Purpose, mut given: Given) {
        let call = purpose.call();
        if !self.is_set_up(call) {
            return;
        }
        let admitted = self.on(call, |issuer| legality::admit_tensor(issuer, &self.form, purpose, given));
        let Some(address) = admitted else { return };
        given.address = address;
        if purpose == Purpose::Bias && core::mem::take(&mut self.is_bias_unchecked) {
            let (_, faults) = self.check(call, &legality::as_modelled(&self.form, self.tiling.cube));
            self.report_all(call, faults);
        }
        match purpose {
            Purpose::A | Purpose::B => self.follow(call, Protocol::check_operand),
            Purpose::Bias => self.follow(call, Protocol::check_bias),
            Purpose::QuantVector => self.refuse_quantised_floats(call),
            Purpose::SparseIndex | Purpose::ScaleA | Purpose::ScaleB => {}
        }
        self.work.is_asynchronous = false;
        if matches!(self.state, State::Served(_)) {
            return self.send_tensor(purpose, given);
        }
        if let (Some(operand), State::Ready(engine)) = (purpose.operand(), &mut self.state) {
            let is_by_columns = self.form.inputs[operand].format == Format::ColumnMajor;
            engine.orient(operand, given.is_transposed != is_by_columns);
            self.restart();
        }
        if let (Some(operand), State::Ready(engine)) = (purpose.scaled_operand(), &mut self.state) {
            engine.stages.scales[operand].order = match self.form.inputs[operand].scales {
                Some((_, Format::Nz)) => PairOrder::Fractals,
                _ if given.is_transposed == (operand == 1) => PairOrder::AlongK,
                _ => PairOrder::AcrossK,
            };
        }
        self.deferred[purpose as usize] = None;
        match address.memory() {
            None => self.supply(purpose, Source::At(address)),
            Some(Memory::L1) if purpose.operand().is_some() => {
                let (_, address) = self.core.machine().home(self.core.slot, address);
                self.supply(purpose, Source::At(address));
            }
            // A2's library copies the tensor to GM at once, when the vector unit has finished with it.
            Some(Memory::Ub) if self.core.chip().arch != Arch::Dav3510 => {
                self.core.machine().cores[self.core.slot].order.pass_signal(Pipe::V, Pipe::Mte3);
                return self.take_over(purpose, Deferred::Local(given), call);
            }
            Some(_) => self.deferred[purpose as usize] = Some(Deferred::Local(given)),
        }
        self.on(call, |issuer| issuer.end());
    }

    fn send_tensor(&mut self, purpose: Purpose, given: Given) {
        let call = purpose.call();
        if given.address.memory().is_some() {
            return self.refuse(call, MatmulFault::NotModelled("SetBias(LocalTensor) (SplitM)"));
        }
        let Some(address) = self.on(call, |issuer| issuer.admit_gm(given.address)) else { return };
        match purpose.operand() {
            Some(operand) => {
                self.set(MatmulSetting::Tensor { operand, address, transposed: given.is_transposed })
            }
            None if purpose == Purpose::Bias => self.set(MatmulSetting::Bias(Some(address))),
            None => {}
        }
    }

    fn supply(&mut self, purpose: Purpose, source: Source) {
        let State::Ready(engine) = &mut self.state else { return };
        match purpose {
            Purpose::A | Purpose::B => engine.stages.inputs[purpose as usize].source = Some(source),
            Purpose::Bias => engine.stages.bias = Some(source).filter(|_| self.protocol.expects_bias),
            Purpose::QuantVector => self.quantisation = Some(Quantisation::Vector(source)),
            Purpose::SparseIndex => engine.stages.sparse_index = Some(source),
            Purpose::ScaleA => engine.stages.scales[0].source = Some(source),
            Purpose::ScaleB => engine.stages.scales[1].source = Some(source),
        }
    }

    /// Copies a local tensor or a scalar to where the cube core reads it.
    fn take_over(&mut self, purpose: Purpose, deferred: Deferred, call: Call) {
        let State::Ready(engine) = &self.state else { return };
        let [m, n, k] = engine.progress.extents;
        let snapshot = match deferred {
            Deferred::Scalar(bits) => {
                Snapshot::repeating(&bits.to_le_bytes()[..self.form.config.input.size() as usize], k)
            }
            Deferred::Local(Given { address, bytes, .. }) => {
                let needed = match purpose.operand() {
                    Some(operand) => {
                        let whole = [0..[m, n][operand], 0..k];
                        engine.feeds[operand].span(&whole, self.stored(engine, operand)).end()
                    }
                    None if purpose == Purpose::Bias => n * self.form.config.bias.size(),
                    None if purpose == Purpose::ScaleA => Scales::fractal_bytes(m, k),
                    None if purpose == Purpose::ScaleB => Scales::fractal_bytes(n, k),
                    None => n * DType::UInt64.size(),
                };
                if address.memory() == Some(Memory::L1) && self.link.half.is_some() {
                    self.link.await_tscm();
                }
                self.on(call, |issuer| Snapshot::take(issuer, address, bytes, needed))
            }
        };
        self.supply(purpose, Source::Copied(snapshot));
    }

    /// The lanes and the K that an operand's tensor is taken to have. One that lies in UB or L1 holds only this core's
    /// part: `GetOrgWidth` and `InitSplitAParams` in Huawei's library.
    fn stored(&self, engine: &Engine<Operands>, operand: usize) -> [u64; 2] {
        let feed = &engine.feeds[operand];
        let mut own = [engine.progress.extents[operand], engine.progress.extents[2]];
        let is_950 = self.core.chip().arch == Arch::Dav3510;
        let is_mdl = self.form.config.template == MatmulTemplate::Mdl;
        match self.form.inputs[operand].home {
            Home::Gm => return feed.stored,
            Home::L1 if is_mdl && (is_950 || self.form.options.has_constant_shape) => return feed.stored,
            Home::Ub if is_950 => {
                let along = usize::from(feed.order == OperandOrder::AlongK);
                own[along] = own[along].next_multiple_of(8 * BLOCK_BYTES / feed.bits);
            }
            _ => {}
        }
        own
    }

    /// `SetTensorA(scalar)`: a row of this element, which is given by its bits.
    pub fn set_scalar_a(&mut self, bits: u32) {
        let call = Call::SetTensorA;
        if !self.is_set_up(call) {
            return;
        }
        if self.form.inputs[0].format != Format::Scalar {
            return self.refuse(
                call,
                MatmulFault::Needs { what: "SetTensorA(aScalar)", needs: "CubeFormat::SCALAR" },
            );
        }
        self.follow(call, Protocol::check_operand);
        if let State::Ready(engine) = &mut self.state {
            engine.orient(0, false);
        }
        self.restart();
        self.deferred[Purpose::A as usize] = Some(Deferred::Scalar(bits));
        self.on(call, |issuer| issuer.end());
    }

    /// `DisableBias`.
    pub fn disable_bias(&mut self) {
        self.deferred[Purpose::Bias as usize] = None;
        if let State::Ready(engine) = &mut self.state {
            engine.stages.bias = None;
        }
        self.set(MatmulSetting::Bias(None));
    }

    /// `SetQuantScalar`.
    pub fn set_quant_scalar(&mut self, parameter: u64) {
        if self.is_set_up(Call::SetQuantScalar) {
            self.refuse_quantised_floats(Call::SetQuantScalar);
            self.deferred[Purpose::QuantVector as usize] = None;
            self.quantisation = Some(Quantisation::Scalar(parameter));
            if let Some(fault) = CubeFault::of_scale(parameter).filter(|_| self.form.is_quantised()) {
                self.on(Call::SetQuantScalar, |issuer| issuer.report(Fault::Cube(fault)));
            }
            self.on(Call::SetQuantScalar, |issuer| issuer.end());
        }
    }

    /// The library lets a parameter scale the product of narrow floats, whatever C's type is.
    fn refuse_quantised_floats(&self, call: Call) {
        if self.form.inputs[0].narrow.is_some() {
            self.refuse(
                call,
                MatmulFault::NotModelled("SetQuantScalar, SetQuantVector (fp8, fp4, hifloat8_t)"),
            );
        }
    }

    /// `SetHF32`. Its page says that `transMode` 1 takes a tie away from zero, and that of `SetHF32TransMode`, which
    /// sets the same bit, towards it.
    pub fn set_hf32(&mut self, is_enabled: bool, ties_to_zero: bool) {
        let call = Call::SetHF32;
        if !self.is_set_up(call) {
            return;
        }
        match &mut self.state {
            State::Ready(engine) => {
                engine.stages.hf32 =
                    is_enabled.then_some(if ties_to_zero { Ties::ToZero } else { Ties::ToEven });
            }
            _ if is_enabled => self.refuse(call, MatmulFault::NotModelled("SetHF32 (SplitM)")),
            _ => {}
        }
        self.on(call, |issuer| issuer.end());
    }

    /// `SetTail` or `SetSingleShape`: M, N and K. A -1 keeps a value.
    pub fn set_tail(&mut self, extents: [i32; 3]) {
        let call = Call::SetTail;
        let extents = extents.map(|extent| (extent != -1).then_some(extent.cast_unsigned()));
        if self.is_set_up(call)
            && self.on(call, |issuer| legality::check_extents(issuer, extents.map(Option::unwrap_or_default)))
        {
            self.follow(call, Protocol::check_operand);
            self.unless_reshaped.clear();
            self.set(MatmulSetting::Tail(extents));
        }
    }

    /// `SetOrgShape`: M, N, Ka, Kb, and the row length of C or 0.
    pub fn set_org_shape(&mut self, shape: [i32; 5]) {
        let call = Call::SetOrgShape;
        let [m, n, ka, kb, kc] = shape.map(i32::cast_unsigned);
        let sides = [("orgM", m), ("orgN", n), ("orgKa", ka), ("orgKb", kb), ("orgKc", kc)];
        if self.is_set_up(call) && self.on(call, |issuer| legality::check_sides(issuer, &sides)) {
            self.follow(call, Protocol::check_org_shape);
            self.unless_reshaped.clear();
            self.set(MatmulSetting::OrgShape([m, n, ka, kb, if kc == 0 { n } else { kc }]));
        }
    }

    /// `End`. While the blocks of an `Iterate<false>` are being collected it does nothing, as in the library.
    pub fn end(&mut self) {
        self.follow(Call::End, Protocol::note_end);
        if self.work.is_asynchronous {
            return self.on(Call::End, |issuer| issuer.end());
        }
        self.set(MatmulSetting::End);
    }

    /// `SetWorkspace`.
    pub fn set_workspace(&mut self, workspace: Option<Address>) {
        self.protocol.staging = workspace;
    }

    /// Checks what the object leaves behind when the kernel returns.
    pub fn finish(&mut self) {
        self.follow(Call::Return, Protocol::check_return);
    }

    fn set(&mut self, setting: MatmulSetting) {
        if !self.is_set_up(setting.call()) {
            return;
        }
        self.work.is_asynchronous = false;
        match &mut self.state {
            State::Served(matmul) => matmul.set(setting),
            State::Ready(engine) => {
                engine.reshape(setting);
                if !matches!(setting, MatmulSetting::Bias(_)) {
                    self.restart();
                }
                self.on(setting.call(), |issuer| issuer.end());
            }
            State::AwaitsTiling | State::Absent => {}
        }
    }

    /// Whether `call` has an object to work on. Without a tiling the run stops.
    fn is_set_up(&self, call: Call) -> bool {
        if matches!(self.state, State::AwaitsTiling) {
            self.refuse(call, MatmulFault::NoTiling);
        }
        if self.work.is_in_callback() {
            self.refuse(call, MatmulFault::Excludes { what: call.name(), with: "MatmulCallBackFunc" });
            return false;
        }
        matches!(self.state, State::Ready(_) | State::Served(_))
    }

    /// Shows a call to the rules of order.
    fn follow(&mut self, call: Call, rule: impl FnOnce(&mut Protocol, &mut Issuer)) {
        rule(&mut self.protocol, &mut Issuer::new(&mut self.core.machine(), self.core.slot, call));
    }

    fn report_all(&self, call: Call, faults: Vec<Fault>) {
        self.on(call, |issuer| faults.into_iter().for_each(|fault| issuer.report(fault)));
    }

    /// Stops the run.
    fn refuse(&self, call: Call, fault: MatmulFault) {
        self.on(call, |issuer| issuer.refuse(Fault::Matmul(fault)));
    }

    /// Stops the run, because `call` has come before the call that it depends on.
    fn refuse_order(&self, call: Call, missing: &'static str) {
        self.on(call, |issuer| issuer.refuse(Fault::MatmulOrder { missing }));
    }

    fn on<R>(&self, call: Call, check: impl FnOnce(&mut Issuer) -> R) -> R {
        check(&mut Issuer::new(&mut self.core.machine(), self.core.slot, call))
    }
}
