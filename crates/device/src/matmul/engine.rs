//! The cube core's side of a Matmul object: GM to L1 to L0A and L0B, Mmad into L0C, and Fixpipe out.
//!
//! The engine has the library's buffers and their timing. Which instructions bring an operand is up to its [`Stages`],
//! so that the built-in kernels carry none of what only source can ask for.

use core::ops::Range;

use super::feed::{Feed, Located};
use super::traversal::{self, Position};
use super::{CubeFormat, MatmulConfig, MatmulTemplate, TCubeTiling};
use crate::chip::{ACCUMULATOR_BYTES, Memory, Pipe, Role};
use crate::clock::Moment;
use crate::fault::Fault;
use crate::isa::{
    Accumulator, CubeOperand, Delivery, Fixpipe, Issuer, LoadData, Matrix, Mmad, OperandOrder, Spoiled, Start,
};
use crate::machine::{Core, Machine, MatmulSetting, OutputLayout};
use crate::memory::Address;
use crate::opcode::Call;
use crate::ranges::Span;
use crate::units::BLOCK_BYTES;

/// The part of C that the object is working through, which a vector core tracks as well as its cube core.
#[derive(Clone, Copy, Debug)]
pub(super) struct Progress {
    /// M, N and K of this core, after `SetTail`.
    pub extents: [u64; 3],
    /// The blocks that have been begun.
    pub iterations: u64,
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

/// The instructions that take the operands to the cube. A is operand 0, and B is 1.
pub(super) trait Stages {
    /// Brings a chunk into L1.
    fn fetch(&mut self, issuer: &mut Issuer, operand: usize, feed: &Feed, located: &Located);

    /// Brings a block from L1 to `to` in L0, with its rows packed.
    fn load(&mut self, issuer: &mut Issuer, operand: usize, feed: &Feed, located: &Located, to: Address);

    fn has_bias(&self) -> bool;

    /// Brings these bytes of the bias to `to` in L1.
    fn fetch_bias(&mut self, issuer: &mut Issuer, bytes: Span, to: Address);

    fn multiply(&mut self, issuer: &mut Issuer, mmad: &Mmad);

    /// What never-written bytes have gone into the latest block of C.
    fn spoiled(&self) -> &Spoiled;
}

/// A base block of C, and its place in L0C.
#[derive(Clone, Copy, Debug)]
pub(super) struct Block {
    pub at: Position,
    pub c: Accumulator,
}

/// One Mmad of a block.
#[derive(Clone, Copy, Debug)]
pub(super) struct Step {
    pub block: Block,
    pub k_block: u64,
    /// It starts from the bias or from 0, and not from what L0C holds.
    pub is_first: bool,
}

#[derive(Debug)]
pub(super) struct Engine<S> {
    pub core: Core,
    /// The core whose task runs it: the cube core itself, or the vector core that it works for.
    pub driver: Core,
    pub config: MatmulConfig,
    pub tiling: TCubeTiling,
    pub stages: S,
    /// The row length of C.
    pub pitch: u64,
    pub progress: Progress,
    pub feeds: [Feed; 2],
    /// How many Mmads and how many blocks of C there have been, which picks the L0 buffers.
    mmads: u64,
    blocks: u64,
    /// The block that is waiting in L0C.
    pub result: Option<Block>,
    has_unit_flag: bool,
    /// When each L0 buffer, and the bias's two, can be filled again.
    operands_released: [Moment; 2],
    accumulators_released: [Moment; 2],
    bias_released: [Moment; 2],
}

impl<S: Stages> Engine<S> {
    /// `tiling` must have passed its check.
    pub fn new(core: Core, config: MatmulConfig, tiling: TCubeTiling, stages: S) -> Self {
        let has_unit_flag =
            config.template != MatmulTemplate::Mdl && core.machine().clock.rates.has_unit_flag;
        Self {
            has_unit_flag,
            driver: core.clone(),
            core,
            config,
            tiling,
            stages,
            pitch: tiling.n.into(),
            progress: Progress::new(&tiling),
            feeds: Feed::pair(&config, &tiling),
            mmads: 0,
            blocks: 0,
            result: None,
            operands_released: Default::default(),
            accumulators_released: Default::default(),
            bias_released: Default::default(),
        }
    }

    /// Takes in a setting, apart from the tensors' addresses, which are the stages' to keep.
    pub fn reshape(&mut self, setting: MatmulSetting) {
        self.progress.apply(&setting);
        match setting {
            MatmulSetting::Tensor { operand, transposed, .. } => self.orient(operand, transposed),
            MatmulSetting::OrgShape(shape) => {
                let [m, n, ka, kb, pitch] = shape.map(u64::from);
                self.feeds[0].stored = [m, ka];
                self.feeds[1].stored = [n, kb];
                self.pitch = pitch;
            }
            MatmulSetting::Bias(_) | MatmulSetting::Tail(_) => {}
            MatmulSetting::End => self.result = None,
        }
    }

    pub fn orient(&mut self, operand: usize, is_transposed: bool) {
        let is_b = operand == 1;
        self.feeds[operand].order =
            if is_transposed == is_b { OperandOrder::AlongK } else { OperandOrder::AcrossK };
    }

    pub fn k_blocks(&self) -> u64 {
        self.progress.extents[2].div_ceil(self.tiling.base_k.into())
    }

    /// Takes the next buffer of L0C for the block `at`.
    pub fn begin(&mut self, at: Position) -> Block {
        let [m, n, k] = self.progress.extents;
        let [base_m, base_n] = [self.tiling.base_m, self.tiling.base_n].map(u64::from);
        if self.progress.iterations == 1 {
            self.feeds.iter_mut().for_each(|feed| feed.restart(k));
        }
        let buffer = self.blocks % u64::from(self.tiling.db_l0c);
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
        Block { at, c }
    }

    pub fn pause(&self) -> impl Future<Output = ()> {
        let cores = &mut self.core.machine().cores;
        cores[self.driver.slot].clock = cores[self.driver.slot].clock.max(cores[self.core.slot].clock);
        self.driver.pause()
    }

    /// The L0C buffer of the latest block, as the clock counts them. The unit flag makes one as good as two.
    fn accumulator(&self) -> usize {
        let buffers = if self.has_unit_flag { 2 } else { self.tiling.db_l0c };
        (self.blocks.wrapping_sub(1) % u64::from(buffers)) as usize
    }

    /// The rows of A (0) or the columns of B (1) that feed a block of C.
    pub fn lanes(&self, operand: usize, Block { at, c }: Block) -> Range<u64> {
        let (block, base, count) =
            [(at.row, self.tiling.base_m, c.rows), (at.column, self.tiling.base_n, c.columns)][operand];
        block * u64::from(base)..block * u64::from(base) + count
    }

    /// The bytes that a block takes of a row with `size` bytes for each column of C.
    pub fn columns_of(&self, block: Block, size: u64) -> Span {
        Span::run(self.lanes(1, block).start * size, block.c.columns * size)
    }

    /// Finds a step's blocks of A and B their places in L1.
    pub fn locate(&mut self, Step { block: Block { at, .. }, k_block, .. }: Step) -> [Located; 2] {
        let [m, n, k] = self.progress.extents;
        [(0, at.row, m), (1, at.column, n)]
            .map(|(operand, block, lanes)| self.feeds[operand].locate(at, [block, k_block], [lanes, k]))
    }

    /// One step along K. As in the library, both operands are waited for together and released together, so with one
    /// slot each in L1 the loads from GM and into L0 take turns.
    pub fn multiply(&mut self, Step { block, k_block, is_first }: Step, located: &[Located; 2]) {
        let core = self.core.clone();
        let machine = &mut *core.machine();
        let slot = core.slot;
        let scalar_work =
            machine.clock.rates.matmul_step[usize::from(self.config.template == MatmulTemplate::Mdl)];
        machine.spend(slot, Call::Iterate, scalar_work);
        let [a_filled, b_filled] = [0, 1].map(|operand| {
            let feed = &mut self.feeds[operand];
            if located[operand].is_missing {
                machine.cores[slot].order.times.hold(Pipe::Mte2, feed.slot().released);
                self.stages.fetch(
                    &mut Issuer::new(machine, slot, Call::Nd2Nz),
                    operand,
                    feed,
                    &located[operand],
                );
                feed.slot().filled = machine.cores[slot].order.times.moment(Pipe::Mte2);
            }
            feed.slot().filled
        });

        let buffer = self.mmads % self.tiling.l0_buffers();
        let base_k = u64::from(self.tiling.base_k);
        machine.cores[slot]
            .order
            .times
            .hold(Pipe::Mte1, a_filled.later(b_filled).later(self.operands_released[buffer as usize]));
        let operands = [(0, Memory::L0A, self.tiling.base_m), (1, Memory::L0B, self.tiling.base_n)];
        let [a, b] = operands.map(|(operand, memory, base)| {
            let feed = &self.feeds[operand];
            let to = Address::local(memory, buffer * u64::from(base) * base_k * feed.bits / 8);
            self.stages.load(
                &mut Issuer::new(machine, slot, Call::LoadData),
                operand,
                feed,
                &located[operand],
                to,
            );
            CubeOperand { operand: to, order: feed.order }
        });
        let loaded = machine.cores[slot].order.times.moment(Pipe::Mte1);
        self.feeds.iter_mut().for_each(|feed| feed.slot().released = loaded);
        let start = if !is_first {
            Start::Accumulator
        } else if self.stages.has_bias() {
            Start::Bias { address: self.load_bias(machine, block), dtype: self.config.bias }
        } else {
            Start::Zero
        };

        let times = &mut machine.cores[slot].order.times;
        times.hold(Pipe::M, times.moment(Pipe::Mte1));
        let depth = base_k.min(self.progress.extents[2] - k_block * base_k);
        let mmad = Mmad { dtype: self.config.input, c: block.c, a, b, depth, start };
        self.stages.multiply(&mut Issuer::new(machine, slot, Call::Mmad), &mmad);
        let multiplied = machine.cores[slot].order.times.moment(Pipe::M);
        self.operands_released[buffer as usize] = multiplied;
        if is_first {
            self.bias_released[1] = multiplied;
        }
        self.mmads += 1;
    }

    fn load_bias(&mut self, machine: &mut Machine, block: Block) -> Address {
        let slot = self.core.slot;
        let bytes = self.columns_of(block, self.config.bias.size());
        let in_l1 = Address::local(Memory::L1, self.feeds[1].l1_end());
        let in_table = Address::local(Memory::BiasTable, 0);
        machine.cores[slot].order.times.hold(Pipe::Mte2, self.bias_released[0]);
        // A single row needs no reordering, so it goes by the name of a plain copy.
        self.stages.fetch_bias(&mut Issuer::new(machine, slot, Call::DataCopy), bytes, in_l1);
        let times = &mut machine.cores[slot].order.times;
        times.hold(Pipe::Mte1, times.moment(Pipe::Mte2).later(self.bias_released[1]));
        let load = LoadData { to: in_table, from: Matrix::packed(in_l1, 1, bytes.len) };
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
    pub fn place(&self, layout: OutputLayout, parts: u64) -> Option<(Accumulator, Span)> {
        let Some(Block { at, c }) = self.result else {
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
        let fixpipe = Fixpipe { dtype: self.config.output, from, first, second };
        self.unload(|issuer, stages| fixpipe.execute_in_matmul(issuer, stages.spoiled()));
    }

    /// Lets `fixpipe` empty the latest block's buffer, once its products are complete.
    pub fn unload(&mut self, fixpipe: impl FnOnce(&mut Issuer, &mut S)) {
        let core = self.core.clone();
        let machine = &mut *core.machine();
        let times = &mut machine.cores[core.slot].order.times;
        times.hold(Pipe::Fix, times.moment(Pipe::M));
        fixpipe(&mut Issuer::new(machine, core.slot, Call::Fixpipe), &mut self.stages);
        self.accumulators_released[self.accumulator()] =
            machine.cores[core.slot].order.times.moment(Pipe::Fix);
    }
}
