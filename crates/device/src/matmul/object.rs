//! The Matmul object as a kernel calls it.

use alloc::{boxed::Box, vec, vec::Vec};

use super::engine::{Engine, Progress};
use super::plain::Plain;
use super::server::serve;
use super::{MatmulConfig, MatmulPolicy, MatmulTemplate, TCubeTiling};
use crate::api::{GlobalTensor, LocalTensor};
use crate::chip::{Pipe, Role};
use crate::dtype::{DType, Element};
use crate::fault::{Fault, Gap, Wait};
use crate::launch::KernelKind;
use crate::machine::{Core, Machine, MatmulRequest, MatmulSetting, OutputLayout};
use crate::memory::LocalAddr;
use crate::opcode::Call;

/// `Matmul<A, B, C, Bias, CFG, …, Policy>`.
#[derive(Debug)]
pub struct Matmul {
    core: Core,
    side: Side,
}

#[derive(Debug)]
enum Side {
    /// In a cube-only kernel the calls drive the cube directly.
    Cube(Box<Engine<Plain>>),
    /// On a vector core they become requests to its cube core.
    Vector { tiling: TCubeTiling, progress: Progress },
}

impl Matmul {
    /// `REGIST_MATMUL_OBJ`. It checks the tiling. On the cube core of a mix kernel it then serves the vector cores
    /// until they return, and gives `None`: the kernel has nothing more to do there.
    pub async fn regist(core: &Core, config: MatmulConfig, tiling: TCubeTiling) -> Option<Self> {
        let kind = core.machine().launch.kind;
        let chip = core.machine().chip;
        let mut faults = tiling.check(&chip, &config);
        if let Some(what) = gap(&config, kind).filter(|_| faults.is_empty()) {
            faults = vec![Fault::NotModelled(what)];
        }
        core.machine().accept_matmul(core.slot, faults);
        core.pause().await;
        let side = if core.is_aiv() {
            Side::Vector { tiling, progress: Progress::new(&tiling) }
        } else if kind == KernelKind::Mix1To2 {
            serve(core, Engine::plain(core.clone(), config, tiling)).await;
            return None;
        } else {
            Side::Cube(Box::new(Engine::plain(core.clone(), config, tiling)))
        };
        Some(Self { core: core.clone(), side })
    }

    /// `SetTensorA`: the corner of this core's part of A. Transposed, A is stored as K x M.
    pub fn set_tensor_a<T: Element>(&mut self, a: GlobalTensor<T>, transposed: bool) {
        self.set(MatmulSetting::Tensor { operand: 0, address: a.address, transposed });
    }

    /// `SetTensorB`: the corner of this core's part of B. Transposed, B is stored as N x K.
    pub fn set_tensor_b<T: Element>(&mut self, b: GlobalTensor<T>, transposed: bool) {
        self.set(MatmulSetting::Tensor { operand: 1, address: b.address, transposed });
    }

    /// `SetBias`. It counts only if the tiling's `isBias` is 1.
    pub fn set_bias<T: Element>(&mut self, bias: GlobalTensor<T>) {
        self.set(MatmulSetting::Bias(Some(bias.address)));
    }

    /// `SetTail`: replaces this core's M, N and K. `None` is Ascend C's -1, and keeps a value.
    pub fn set_tail(&mut self, m: Option<u32>, n: Option<u32>, k: Option<u32>) {
        self.set(MatmulSetting::Tail([m, n, k]));
    }

    /// `End`.
    pub fn end(&mut self) {
        self.set(MatmulSetting::End);
    }

    /// `Iterate`: computes the next base block of C into L0C. Returns false once all are done.
    pub async fn iterate(&mut self) -> bool {
        let has_block = match &mut self.side {
            Side::Cube(engine) => return engine.iterate().await,
            Side::Vector { tiling, progress } => progress.next(tiling).is_some(),
        };
        self.request(MatmulRequest::Iterate);
        self.core.machine().end_call(self.core.slot, Call::Iterate, None);
        let slot = self.core.slot;
        let taken = |machine: &mut Machine| machine.channel(slot).requests.is_empty().then_some(());
        if self.core.get_sub_block_idx() == 0 {
            self.core.wait_for(Wait::CubeCore, taken).await;
        }
        self.core.pause().await;
        has_block
    }

    /// `GetTensorC(ub, 0, sequential)` under SplitM: waits for this vector core's half of the block. With
    /// `sequential` the half starts at the tensor's start, and its rows are as long as the block's own.
    pub async fn get_tensor_c<T: Element>(&mut self, to: LocalTensor<T>, sequential: bool) {
        self.collect_half(to.address, OutputLayout::new(sequential)).await;
    }

    pub(super) async fn collect_half(&mut self, to: LocalAddr, layout: OutputLayout) {
        if matches!(self.side, Side::Cube(_)) {
            return self.refuse(Gap::CubeToUb).await;
        }
        let slot = self.core.slot;
        let half = self.core.get_sub_block_idx() as usize;
        let is_free = self.core.machine().cores[slot].order.signal(Pipe::V);
        self.core.machine().channel(slot).offered[half] = Some((to, is_free));
        self.request(MatmulRequest::GetTensorC(layout));
        self.core.machine().end_call(slot, Call::GetTensorC, None);
        let delivered = |machine: &mut Machine| {
            let channel = machine.channel(slot);
            channel.offered[half].is_none().then_some(channel.delivered)
        };
        let delivered = self.core.wait_for(Wait::CubeCore, delivered).await;
        self.core.machine().cores[slot].order.wait(Pipe::S, &delivered);
    }

    /// `IterateAll(gm)`: computes this core's whole part of C, and writes it with `to` as its corner.
    pub async fn iterate_all<T: Element>(&mut self, to: GlobalTensor<T>) {
        let Side::Cube(engine) = &mut self.side else {
            return self.refuse(Gap::SplitMOutput).await;
        };
        while engine.iterate().await {
            engine.store(to.address.into(), Role::Cube, OutputLayout::InPlace);
        }
        self.core.pause().await;
    }

    async fn refuse(&self, what: Gap) {
        self.core.machine().report(self.core.slot, Call::GetTensorC, Fault::NotModelled(what));
        self.core.pause().await;
    }

    pub(super) fn set(&mut self, setting: MatmulSetting) {
        match &mut self.side {
            Side::Cube(engine) => engine.apply(setting),
            Side::Vector { progress, .. } => {
                progress.apply(&setting);
                self.request(MatmulRequest::Set(setting));
            }
        }
        self.core.machine().end_call(self.core.slot, setting.call(), None);
    }

    fn request(&self, request: MatmulRequest) {
        let machine = &mut *self.core.machine();
        let slot = self.core.slot;
        if machine.cores[slot].instance.sub_block() == 0 {
            let sent = machine.cores[slot].order.times.moment(Pipe::S);
            machine.channel(slot).requests.push_back((request, sent));
        }

        machine.wake_group(slot);
    }
}

/// What keeps a kernel written in Rust from using such an object.
fn gap(config: &MatmulConfig, kind: KernelKind) -> Option<Gap> {
    match config.policy {
        _ if config.input.is_integer() && (config.input, config.output) != (DType::Int8, DType::Int32) => {
            Some(Gap::IntegerMatmul)
        }
        _ if config.output.is_integer() && !config.input.is_integer() => Some(Gap::QuantisedMatmul),
        MatmulPolicy::SplitM if config.template != MatmulTemplate::Norm => Some(Gap::SplitMTemplate),
        MatmulPolicy::SplitM if kind != KernelKind::Mix1To2 => Some(Gap::SplitMKernel),
        MatmulPolicy::SplitM if config.output != DType::Float => Some(Gap::SplitMOutput),
        MatmulPolicy::Default if !matches!(kind, KernelKind::Cube | KernelKind::Mix1To0) => {
            Some(Gap::DefaultPolicy)
        }
        _ => None,
    }
}

impl Machine {
    /// Sets a Matmul object up. Its `faults`, if it has any, stop the run.
    pub(super) fn accept_matmul(&mut self, slot: usize, faults: Vec<Fault>) {
        self.faults.report_all(faults, Some(self.cores[slot].site(Call::RegistMatmul)));
        self.spend(slot, Call::RegistMatmul, self.clock.rates.matmul_setup);
        self.end_call(slot, Call::RegistMatmul, None);
    }
}
