//! The cube core's side of a Matmul object: GM to L1 to L0A and L0B, Mmad into L0C, and Fixpipe out.

use core::ops::Range;

use super::feed::Feed;
use super::traversal::{self, Position};
use super::{CubeFormat, MatmulConfig, MatmulTemplate, TCubeTiling};
use crate::chip::{ACCUMULATOR_BYTES, Memory, Pipe, Role};
use crate::clock::{Cost, Moment};
use crate::fault::{Fault, Origin};
use crate::isa::{
    Accumulator, CubeOperand, Delivery, Fixpipe, Issuer, LoadData, Matrix, Mmad, Nd2Nz, OperandOrder,
    Spoiled, Start,
};
use crate::machine::{Core, Instruction, Machine, MatmulSetting, OutputLayout};
use crate::memory::{Address, Checks, GmAddr};
use crate::opcode::Call;
use crate::ranges::Span;
use crate::units::BLOCK_BYTES;

/// The part of C that the object is working through, which a vector core tracks as well as its cube core.
#[derive(Clone, Copy, Debug)]
pub(super) struct Progress {
    /// M, N and K of this core, after `SetTail`.
    extents: [u64; 3],
    iterations: u64,
}

impl Progress {
    pub fn new(tiling: &TCubeTiling) -> Self {
        Self {
            extents: [tiling.single_core_m, tiling.single_core_n, tiling.single_core_k].map(u64::from),
            iterations: 0,
        }
    }

    pub fn apply(&mut self, setting: &MatmulSetting) {
        if let MatmulSetting::Tail(tails) = setting {
            self.extents = core::array::from_fn(|axis| tails[axis].map_or(self.extents[axis], u64::from));
        }
        if !matches!(setting, MatmulSetting::Bias(_)) {
            self.iterations = 0;
        }
    }

    pub fn next(&mut self, tiling: &TCubeTiling) -> Option<Position> {
        let [m, n, k] = self.extents;
        let rows = m.div_ceil(tiling.base_m.into());
        let columns = n.div_ceil(tiling.base_n.into());
        let position = traversal::position(tiling, rows, columns, self.iterations).filter(|_| k > 0)?;
        self.iterations += 1;
        Some(position)
    }
}

#[derive(Debug)]
pub(super) struct Engine {
    core: Core,
    /// The core whose task runs it: the cube core itself, or the vector core that it works for.
    pub driver: Core,
    config: MatmulConfig,
    tiling: TCubeTiling,
    /// The row length of C.
    pitch: u64,
    progress: Progress,
    feeds: [Feed; 2],
    bias: Option<GmAddr>,
    /// How many Mmads and how many blocks of C there have been, which picks the L0 buffers.
    mmads: u64,
    blocks: u64,
    /// The block that is waiting in L0C.
    result: Option<(Position, Accumulator)>,
    spoiled: Spoiled,
    /// When each L0 buffer, and the bias's two, can be filled again.
    operands_released: [Moment; 2],
    accumulators_released: [Moment; 2],
    bias_released: [Moment; 2],
}

impl Engine {
    /// `tiling` must have passed its check.
    pub fn new(core: Core, config: MatmulConfig, tiling: TCubeTiling) -> Self {
        Self {
            driver: core.clone(),
            core,
            config,
            tiling,
            pitch: tiling.n.into(),
            progress: Progress::new(&tiling),
            feeds: Feed::pair(&config, &tiling),
            bias: None,
            mmads: 0,
            blocks: 0,
            result: None,
            spoiled: Spoiled::default(),
            operands_released: Default::default(),
            accumulators_released: Default::default(),
            bias_released: Default::default(),
        }
    }

    pub fn apply(&mut self, setting: MatmulSetting) {
        self.progress.apply(&setting);
        match setting {
            MatmulSetting::Tensor { operand, address, transposed } => {
                let feed = &mut self.feeds[operand];
                let is_b = operand == 1;
                feed.address = Some(address);
                feed.order = if transposed == is_b { OperandOrder::AlongK } else { OperandOrder::AcrossK };
            }
            MatmulSetting::Bias(address) => self.bias = address.filter(|_| self.tiling.is_bias == 1),
            MatmulSetting::OrgShape(shape) => {
                let [m, n, ka, kb, pitch] = shape.map(u64::from);
                self.feeds[0].stored = [m, ka];
                self.feeds[1].stored = [n, kb];
                self.pitch = pitch;
            }
            MatmulSetting::Tail(_) => {}
            MatmulSetting::End => self.result = None,
        }
    }

    /// An asynchronous computation passes all of this core's C through `area`. Here the blocks go straight to the
    /// kernel, so at its start the area is only marked as overwritten.
    pub fn spoil_staging(&self, area: GmAddr) {
        let Progress { extents: [m, n, _], iterations: 0 } = self.progress else { return };
        let bytes = m * n * self.config.output.size();
        let writes = [area.operand(Span::run(0, bytes))];
        let machine = &mut *self.core.machine();
        let site = machine.cores[self.core.slot].site(Call::Fixpipe);
        let instruction = Instruction::new(Call::Fixpipe, Pipe::Fix, &[], &writes, Cost::Nothing);
        machine.execute(self.core.slot, &instruction, |machine| {
            machine.fill(site, &writes[0], &[(0, 0..bytes, Origin::Staging)]);
        });
    }

    /// Computes the next block of C over all of K. Returns false when there is none.
    pub async fn iterate(&mut self) -> bool {
        let tiling = self.tiling;
        let Some(at) = self.progress.next(&tiling) else { return false };
        let [m, n, k] = self.progress.extents;
        let [base_m, base_n, base_k] = [tiling.base_m, tiling.base_n, tiling.base_k].map(u64::from);
        let k_blocks = k.div_ceil(base_k);
        if self.progress.iterations == 1 {
            self.feeds.iter_mut().for_each(|feed| feed.restart(k));
        }
        let buffer = self.blocks % u64::from(tiling.db_l0c);
        let c = Accumulator {
            address: Address::local(Memory::L0C, buffer * base_m * base_n * ACCUMULATOR_BYTES),
            rows: base_m.min(m - at.row * base_m),
            columns: base_n.min(n - at.column * base_n),
        };
        self.core.begin_tile(self.blocks as u32);
        self.blocks += 1;
        self.core.machine().cores[self.core.slot]
            .order
            .times
            .hold(Pipe::M, self.accumulators_released[self.accumulator()]);
        self.announce(at, c);
        for k_block in 0..k_blocks {
            self.pause().await;
            self.multiply(at, c, k_block);
        }
        self.pause().await;
        self.result = Some((at, c));
        true
    }

    fn pause(&self) -> impl Future<Output = ()> {
        let cores = &mut self.core.machine().cores;
        cores[self.driver.slot].clock = cores[self.driver.slot].clock.max(cores[self.core.slot].clock);
        self.driver.pause()
    }

    /// The L0C buffer of the latest block.
    fn accumulator(&self) -> usize {
        (self.blocks.wrapping_sub(1) % u64::from(self.tiling.db_l0c)) as usize
    }

    /// The rows of A (0) or the columns of B (1) that feed a block of C.
    fn lanes(&self, operand: usize, at: Position, c: Accumulator) -> Range<u64> {
        let (block, base, count) =
            [(at.row, self.tiling.base_m, c.rows), (at.column, self.tiling.base_n, c.columns)][operand];
        block * u64::from(base)..block * u64::from(base) + count
    }

    fn stored_bias(&self, at: Position, c: Accumulator) -> Option<Matrix> {
        let size = self.config.bias.size();
        let bytes = Span::run(self.lanes(1, at, c).start * size, c.columns * size);
        Some(Matrix::within(self.bias?.into(), bytes))
    }

    /// Declares the strips of A and B that a block reads, and notes the rows and columns that they spoil.
    fn announce(&mut self, at: Position, c: Accumulator) {
        let core = self.core.clone();
        let machine = &mut *core.machine();
        let [Some(a), Some(b)] = [0, 1].map(|operand| {
            let strip = self.feeds[operand].in_gm(&[self.lanes(operand, at, c), 0..self.progress.extents[2]]);
            strip.map(|strip| strip.operand(core.slot).with(Checks::Summary))
        }) else {
            return machine.report(
                core.slot,
                Call::Iterate,
                Fault::MatmulOrder { missing: "SetTensorA, SetTensorB" },
            );
        };
        machine.execute(
            core.slot,
            &Instruction::new(Call::Iterate, Pipe::Mte2, &[a, b], &[], Cost::Nothing),
            |_| (),
        );
        self.spoiled = Spoiled::default();
        self.spoiled.rows.add(machine.holes(&a), self.feeds[0].order, self.config.input);
        self.spoiled.columns.add(machine.holes(&b), self.feeds[1].order, self.config.input);
        if let Some(bias) = self.stored_bias(at, c) {
            self.spoiled.columns.add(
                machine.holes(&bias.operand(core.slot)),
                OperandOrder::AcrossK,
                self.config.bias,
            );
        }
    }

    /// One step along K. As in the library, both operands are waited for together and released together, so with one
    /// slot each in L1 the loads from GM and into L0 take turns.
    fn multiply(&mut self, at: Position, c: Accumulator, k_block: u64) {
        let core = self.core.clone();
        let machine = &mut *core.machine();
        let slot = core.slot;
        let [m, n, k] = self.progress.extents;
        let scalar_work =
            machine.clock.rates.matmul_step[usize::from(self.config.template == MatmulTemplate::Mdl)];
        machine.spend(slot, Call::Iterate, scalar_work);
        let fetched = [(0, at.row, m), (1, at.column, n)].map(|(operand, block, lanes)| {
            self.feeds[operand].fetch(machine, slot, at, [block, k_block], [lanes, k])
        });
        let [Some((a, a_filled)), Some((b, b_filled))] = fetched else { return };

        let buffer = self.mmads % self.tiling.l0_buffers();
        let base_k = u64::from(self.tiling.base_k);
        machine.cores[slot]
            .order
            .times
            .hold(Pipe::Mte1, a_filled.later(b_filled).later(self.operands_released[buffer as usize]));
        let operands = [(0, a, Memory::L0A, self.tiling.base_m), (1, b, Memory::L0B, self.tiling.base_n)];
        let [a, b] = operands.map(|(operand, from, memory, base)| {
            let to = Address::local(memory, buffer * u64::from(base) * base_k * self.config.input.size());
            LoadData { to, from }.execute_in_matmul(&mut Issuer::new(machine, slot, Call::LoadData));
            CubeOperand { operand: to, order: self.feeds[operand].order }
        });
        let loaded = machine.cores[slot].order.times.moment(Pipe::Mte1);
        self.feeds.iter_mut().for_each(|feed| feed.release(loaded));
        let start = match self.stored_bias(at, c) {
            _ if k_block > 0 => Start::Accumulator,
            Some(bias) => Start::Bias { address: self.load_bias(machine, bias), dtype: self.config.bias },
            None => Start::Zero,
        };

        let times = &mut machine.cores[slot].order.times;
        times.hold(Pipe::M, times.moment(Pipe::Mte1));
        let depth = base_k.min(k - k_block * base_k);
        let mmad = Mmad { dtype: self.config.input, c, a, b, depth, start };
        mmad.execute_in_matmul(&mut Issuer::new(machine, slot, Call::Mmad));
        let multiplied = machine.cores[slot].order.times.moment(Pipe::M);
        self.operands_released[buffer as usize] = multiplied;
        if k_block == 0 {
            self.bias_released[1] = multiplied;
        }
        self.mmads += 1;
    }

    fn load_bias(&mut self, machine: &mut Machine, stored: Matrix) -> Address {
        let slot = self.core.slot;
        let in_l1 = Address::local(Memory::L1, self.feeds[1].l1_end());
        let in_table = Address::local(Memory::BiasTable, 0);
        machine.cores[slot].order.times.hold(Pipe::Mte2, self.bias_released[0]);
        // A single row needs no reordering, so it goes by the name of a plain copy. No summary covers it.
        Nd2Nz { to: in_l1, from: stored }
            .execute_in_matmul(&mut Issuer::new(machine, slot, Call::DataCopy), Checks::All);
        let times = &mut machine.cores[slot].order.times;
        times.hold(Pipe::Mte1, times.moment(Pipe::Mte2).later(self.bias_released[1]));
        let load = LoadData { to: in_table, from: stored.packed_at(in_l1) };
        load.execute_in_matmul(&mut Issuer::new(machine, slot, Call::LoadData));
        self.bias_released[0] = machine.cores[slot].order.times.moment(Pipe::Mte1);
        in_table
    }

    /// `GetTensorC` of the whole block, to GM or to the UB of the core `receiver`.
    pub fn store(&mut self, to: Address, receiver: Role, layout: OutputLayout) {
        if let Some((c, span)) = self.place(layout, 1) {
            self.fixpipe(c, Delivery { to: Matrix::within(to, span), receiver, first_row: 0 }, None);
        }
    }

    /// `GetTensorC` under SplitM, to these places in the UBs of the two vector cores. The cut follows the block's real
    /// height; if that is odd, the lower half ends in a row of junk.
    pub fn deliver_halves(&mut self, halves: [Address; 2], layout: OutputLayout) {
        if let Some((c, span)) = self.place(layout, 2) {
            let [upper, lower] = [0, 1].map(|half: u8| Delivery {
                to: Matrix::within(halves[usize::from(half)], span),
                receiver: Role::Vector(half),
                first_row: u64::from(half) * span.rows,
            });
            self.fixpipe(c, upper, Some(lower));
        }
    }

    /// The finished block, and the bytes that each of its `parts` takes at its destination.
    fn place(&self, layout: OutputLayout, parts: u64) -> Option<(Accumulator, Span)> {
        let Some((at, c)) = self.result else {
            self.core.machine().report(
                self.core.slot,
                Call::GetTensorC,
                Fault::MatmulOrder { missing: "Iterate" },
            );
            return None;
        };
        let size = self.config.output.size();
        let padded = |columns: u64| match self.config.format {
            CubeFormat::Nd => columns * size,
            CubeFormat::NdAlign => (columns * size).next_multiple_of(BLOCK_BYTES),
        };
        let len = padded(c.columns);
        let rows = c.rows.div_ceil(parts);
        if layout == OutputLayout::Sequential {
            return Some((c, Span { start: 0, len, pitch: len, rows }));
        }
        let pitch = padded(self.pitch);
        let start = at.row * u64::from(self.tiling.base_m) / parts * pitch
            + at.column * u64::from(self.tiling.base_n) * size;
        Some((c, Span { start, len, pitch, rows }))
    }

    fn fixpipe(&mut self, from: Accumulator, first: Delivery, second: Option<Delivery>) {
        let core = self.core.clone();
        let machine = &mut *core.machine();
        let times = &mut machine.cores[core.slot].order.times;
        times.hold(Pipe::Fix, times.moment(Pipe::M));
        let fixpipe = Fixpipe { dtype: self.config.output, from, first, second };
        fixpipe.execute_in_matmul(&mut Issuer::new(machine, core.slot, Call::Fixpipe), &self.spoiled);
        self.accumulators_released[self.accumulator()] =
            machine.cores[core.slot].order.times.moment(Pipe::Fix);
    }
}
