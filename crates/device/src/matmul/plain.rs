//! The engine of the built-in kernels, whose operands lie row by row in GM.

use super::engine::{Block, Engine, Stages, Step};
use super::feed::{Feed, Located};
use super::forwarding::{self, Forwarding, Postponed};
use super::{MatmulConfig, TCubeTiling};
use crate::chip::Pipe;
use crate::clock::Cost;
use crate::fault::Fault;
use crate::isa::{Forwarded, Issuer, LoadData, Matrix, Mmad, Nd2Nz, OperandOrder, Spoiled};
use crate::machine::{Core, Instruction, MatmulSetting};
use crate::memory::{Address, Checks, GmAddr};
use crate::opcode::Call;
use crate::ranges::Span;

#[derive(Debug, Default)]
pub(super) struct Plain {
    operands: [Option<GmAddr>; 2],
    bias: Option<GmAddr>,
    spoiled: Spoiled,
    in_l1: Forwarding,
    in_l0: [Option<Forwarded>; 2],
    postponed: Postponed,
}

impl Stages for Plain {
    fn fetch(&mut self, issuer: &mut Issuer, operand: usize, feed: &Feed, located: &Located) {
        if let Some(address) = self.operands[operand] {
            let from = Matrix::within(address.into(), feed.span(&located.chunk, feed.stored));
            let copy = Nd2Nz { to: located.in_l1, from };
            let is_forwarded = self.in_l1.fetch(issuer, copy.to, &from);
            forwarding::issue(issuer, is_forwarded, |it| copy.execute_in_matmul(it, Checks::Summarised));
        }
    }

    fn load(&mut self, issuer: &mut Issuer, operand: usize, feed: &Feed, located: &Located, to: Address) {
        let copy = LoadData { to, from: feed.packed_block(located) };
        self.in_l0[operand] = self.in_l1.load(located.in_l1, feed.span(&located.within_chunk(), feed.stored));
        forwarding::issue(issuer, self.in_l0[operand].is_some(), |it| copy.execute_in_matmul(it));
    }

    fn has_bias(&self) -> bool {
        self.bias.is_some()
    }

    /// No summary covers it.
    fn fetch_bias(&mut self, issuer: &mut Issuer, bytes: Span, to: Address) {
        if let Some(bias) = self.bias {
            Nd2Nz { to, from: Matrix::within(bias.into(), bytes) }.execute_in_matmul(issuer, Checks::All);
        }
    }

    fn multiply(&mut self, issuer: &mut Issuer, mmad: &Mmad) {
        self.postponed.multiply(issuer, mmad, core::mem::take(&mut self.in_l0));
    }

    fn spoiled(&self) -> &Spoiled {
        &self.spoiled
    }
}

impl Engine<Plain> {
    pub fn plain(core: Core, config: MatmulConfig, tiling: TCubeTiling) -> Self {
        Self::new(core, config, tiling, Plain::default())
    }

    pub fn apply(&mut self, setting: MatmulSetting) {
        self.reshape(setting);
        match setting {
            MatmulSetting::Tensor { operand, address, .. } => self.stages.operands[operand] = Some(address),
            MatmulSetting::Bias(address) => self.stages.bias = address.filter(|_| self.tiling.is_bias == 1),
            _ => {}
        }
    }

    /// Computes the next block of C over all of K. Returns false when there is none.
    pub async fn iterate(&mut self) -> bool {
        let Some(at) = self.progress.next(&self.tiling) else { return false };
        let block = self.begin(at);
        self.announce(block);
        for k_block in 0..self.k_blocks() {
            self.pause().await;
            let step = Step { block, k_block, is_first: k_block == 0 };
            let located = self.locate(step);
            self.multiply(step, &located);
        }
        self.stages.postponed.finish(&mut self.core.machine(), self.core.slot);
        self.pause().await;
        self.result = Some(block);
        true
    }

    /// Declares the strips of A and B that a block reads, and notes the rows and columns that they spoil.
    fn announce(&mut self, block: Block) {
        let core = self.core.clone();
        let machine = &mut *core.machine();
        let [Some(a), Some(b)] = [0, 1].map(|operand| {
            let feed = &self.feeds[operand];
            let strip = feed.span(&[self.lanes(operand, block), 0..self.progress.extents[2]], feed.stored);
            self.stages.operands[operand].map(|address| address.operand(strip).with(Checks::Summary))
        }) else {
            let fault = Fault::MatmulOrder { missing: "SetTensorA, SetTensorB" };
            return machine.report(core.slot, Call::Iterate, fault);
        };
        machine.execute(
            core.slot,
            &Instruction::new(Call::Iterate, Pipe::Mte2, &[a, b], &[], Cost::Nothing),
            |_| (),
        );
        let mut spoiled = Spoiled::default();
        spoiled.rows.add(machine.holes(&a), self.feeds[0].order, self.config.input);
        spoiled.columns.add(machine.holes(&b), self.feeds[1].order, self.config.input);
        if let Some(bias) = self.stages.bias {
            let holes = machine.holes(&bias.operand(self.columns_of(block, self.config.bias.size())));
            spoiled.columns.add(holes, OperandOrder::AcrossK, self.config.bias);
        }
        self.stages.spoiled = spoiled;
    }
}
