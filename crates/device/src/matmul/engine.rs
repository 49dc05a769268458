//! The cube core's side of a Matmul object: GM to L1 to L0A and L0B, Mmad into L0C, and Fixpipe out.

use core::ops::Range;

use super::input::Input;
use super::traversal::{self, Position};
use super::units::{Accumulator, Delivery, Mmad, Spoiled, Start};
use super::{ACCUMULATOR_BYTES, CubeFormat, MatmulConfig, MatmulTemplate, TCubeTiling};
use crate::api::Place;
use crate::clock::Moment;
use crate::fault::Fault;
use crate::machine::{Call, Instruction, Machine, Operand};
use crate::memory::Span;
use crate::{BLOCK_BYTES, Core, GmAddr, Memory, Pipe};

/// A call that sets up the next computation.
#[derive(Clone, Copy, Debug)]
pub(super) enum Setting {
    /// Operand 0 is A and 1 is B.
    Tensor {
        operand: usize,
        address: GmAddr,
        transposed: bool,
    },
    Bias(Option<GmAddr>),
    Tail([Option<u32>; 3]),
    /// M, N, Ka and Kb as they are stored, and the row length of C.
    OrgShape([u32; 5]),
    End,
}

impl Setting {
    pub fn call(&self) -> Call {
        match self {
            Self::Tensor { operand: 0, .. } => Call::SetTensorA,
            Self::Tensor { .. } => Call::SetTensorB,
            Self::Bias(_) => Call::SetBias,
            Self::Tail(_) => Call::SetTail,
            Self::OrgShape(_) => Call::SetOrgShape,
            Self::End => Call::End,
        }
    }
}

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

    pub fn apply(&mut self, setting: &Setting) {
        if let Setting::Tail(tails) = setting {
            self.extents = core::array::from_fn(|axis| tails[axis].map_or(self.extents[axis], u64::from));
        }
        if !matches!(setting, Setting::Bias(_)) {
            self.iterations = 0;
        }
    }

    pub fn next(&mut self, tiling: &TCubeTiling) -> Option<Position> {
        let [m, n, k] = self.extents;
        let (rows, columns) = (m.div_ceil(tiling.base_m.into()), n.div_ceil(tiling.base_n.into()));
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
    inputs: [Input; 2],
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
            inputs: Input::pair(&config, &tiling),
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

    pub fn apply(&mut self, setting: Setting) {
        self.progress.apply(&setting);
        match setting {
            Setting::Tensor { operand, address, transposed } => {
                let input = &mut self.inputs[operand];
                (input.address, input.depth_is_contiguous) = (Some(address), transposed == (operand == 1));
            }
            Setting::Bias(address) => self.bias = address.filter(|_| self.tiling.is_bias == 1),
            Setting::OrgShape(shape) => {
                let [m, n, ka, kb, pitch] = shape.map(u64::from);
                (self.inputs[0].stored, self.inputs[1].stored, self.pitch) = ([m, ka], [n, kb], pitch);
            }
            Setting::Tail(_) => {}
            Setting::End => self.result = None,
        }
    }

    /// Computes the next block of C over all of K. Returns false when there is none.
    pub async fn iterate(&mut self) -> bool {
        let tiling = self.tiling;
        let Some(at) = self.progress.next(&tiling) else { return false };
        let [m, n, k] = self.progress.extents;
        let [base_m, base_n, base_k] = [tiling.base_m, tiling.base_n, tiling.base_k].map(u64::from);
        let k_blocks = k.div_ceil(base_k);
        if self.progress.iterations == 1 {
            self.inputs.iter_mut().for_each(|input| input.restart(k));
        }
        let c = Accumulator {
            address: self.blocks % u64::from(tiling.db_l0c) * base_m * base_n * ACCUMULATOR_BYTES,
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

    fn stored_bias(&self, at: Position, c: Accumulator) -> Option<Operand> {
        let (first, size) = (self.lanes(1, at, c).start, self.config.bias.size());
        Some(self.bias?.operand(Span::run(first * size, c.columns * size)))
    }

    /// Declares the strips of A and B that a block reads, and notes the rows and columns that they spoil.
    fn announce(&mut self, at: Position, c: Accumulator) {
        let core = self.core.clone();
        let machine = &mut *core.machine();
        let [Some(a), Some(b)] = [0, 1].map(|operand| {
            self.inputs[operand].in_gm(&[self.lanes(operand, at, c), 0..self.progress.extents[2]])
        }) else {
            return machine.report(
                core.slot,
                Call::Iterate,
                Fault::MatmulOrder { missing: "SetTensorA, SetTensorB" },
            );
        };
        machine.execute(core.slot, &Instruction::new(Call::Iterate, Pipe::Mte2, &[a, b], &[]), |_| ());
        self.spoiled = Spoiled::default();
        let bias = self.stored_bias(at, c).map(|bias| (1, bias, false, self.config.bias.size()));
        let strips = [(0, a), (1, b)].map(|(axis, strip)| {
            (axis, strip, self.inputs[axis].depth_is_contiguous, self.config.input.size())
        });
        for (axis, strip, rows_are_lanes, size) in strips.into_iter().chain(bias) {
            let spoiled = machine.holes(&strip).into_iter();
            self.spoiled.0[axis].extend(spoiled.map(|(row, bytes, origin)| {
                (
                    if rows_are_lanes { row..row + 1 } else { bytes.start / size..bytes.end.div_ceil(size) },
                    origin,
                )
            }));
            self.spoiled.0[axis].dedup();
        }
    }

    /// One step along K. As in the library, both operands are waited for together and released together, so with one
    /// slot each in L1 the loads from GM and into L0 take turns.
    fn multiply(&mut self, at: Position, c: Accumulator, k_block: u64) {
        let core = self.core.clone();
        let (machine, slot, [m, n, k]) = (&mut *core.machine(), core.slot, self.progress.extents);
        let scalar_work =
            machine.clock.rates.matmul_step[usize::from(self.config.template == MatmulTemplate::Mdl)];
        machine.spend(slot, Call::Iterate, scalar_work);
        let fetched = [(0, at.row, m), (1, at.column, n)].map(|(operand, block, lanes)| {
            self.inputs[operand].fetch(machine, slot, at, [block, k_block], [lanes, k])
        });
        let [Some((a, a_filled)), Some((b, b_filled))] = fetched else { return };

        let (buffer, base_k) = (self.mmads % self.tiling.l0_buffers(), u64::from(self.tiling.base_k));
        machine.cores[slot]
            .order
            .times
            .hold(Pipe::Mte1, a_filled.later(b_filled).later(self.operands_released[buffer as usize]));
        let operands = [(0, a, Memory::L0A, self.tiling.base_m), (1, b, Memory::L0B, self.tiling.base_n)];
        let [a, b] = operands.map(|(operand, in_l1, memory, base)| {
            let start = buffer * u64::from(base) * base_k * self.config.input.size();
            let in_l0 = Operand::local(slot, memory, Span { start, pitch: in_l1.span.len, ..in_l1.span });
            machine.copy(slot, Call::LoadData, in_l0, in_l1);
            (in_l0, self.inputs[operand].depth_is_contiguous)
        });
        let loaded = machine.cores[slot].order.times.moment(Pipe::Mte1);
        self.inputs.iter_mut().for_each(|input| input.release(loaded));
        let start = match self.stored_bias(at, c) {
            _ if k_block > 0 => Start::Accumulator,
            Some(bias) => Start::Bias(self.load_bias(machine, bias), self.config.bias),
            None => Start::Zero,
        };

        let times = &mut machine.cores[slot].order.times;
        times.hold(Pipe::M, times.moment(Pipe::Mte1));
        let depth = base_k.min(k - k_block * base_k);
        machine.mmad(slot, &Mmad { c, depth, dtype: self.config.input, a, b, start });
        let multiplied = machine.cores[slot].order.times.moment(Pipe::M);
        self.operands_released[buffer as usize] = multiplied;
        if k_block == 0 {
            self.bias_released[1] = multiplied;
        }
        self.mmads += 1;
    }

    fn load_bias(&mut self, machine: &mut Machine, stored: Operand) -> Operand {
        let (slot, bytes) = (self.core.slot, stored.span.len);
        let in_l1 = Operand::local(slot, Memory::L1, Span::run(self.inputs[1].l1_end(), bytes));
        let in_table = Operand::local(slot, Memory::BiasTable, Span::run(0, bytes));
        machine.cores[slot].order.times.hold(Pipe::Mte2, self.bias_released[0]);
        machine.copy(slot, Call::DataCopy, in_l1, stored);
        let times = &mut machine.cores[slot].order.times;
        times.hold(Pipe::Mte1, times.moment(Pipe::Mte2).later(self.bias_released[1]));
        machine.copy(slot, Call::LoadData, in_table, in_l1);
        self.bias_released[0] = machine.cores[slot].order.times.moment(Pipe::Mte1);
        in_table
    }

    fn fixpipe<const N: usize>(&mut self, machine: &mut Machine, c: Accumulator, deliveries: [Delivery; N]) {
        let (slot, times) = (self.core.slot, &mut machine.cores[self.core.slot].order.times);
        times.hold(Pipe::Fix, times.moment(Pipe::M));
        machine.fixpipe(slot, c, &self.spoiled, self.config.output, deliveries);
        self.accumulators_released[self.accumulator()] = machine.cores[slot].order.times.moment(Pipe::Fix);
    }

    /// The finished block, and the bytes that it takes at its destination, or that each half does.
    fn place(&self, machine: &mut Machine, sequential: bool, halved: bool) -> Option<(Accumulator, Span)> {
        let Some((at, c)) = self.result else {
            machine.report(self.core.slot, Call::GetTensorC, Fault::MatmulOrder { missing: "Iterate" });
            return None;
        };
        let (size, parts) = (self.config.output.size(), if halved { 2 } else { 1 });
        let padded = |columns: u64| match self.config.format {
            CubeFormat::Nd => columns * size,
            CubeFormat::NdAlign => (columns * size).next_multiple_of(BLOCK_BYTES),
        };
        let (len, rows) = (padded(c.columns), c.rows.div_ceil(parts));
        if sequential {
            return Some((c, Span { start: 0, len, pitch: len, rows }));
        }
        let pitch = padded(self.pitch);
        let start = at.row * u64::from(self.tiling.base_m) / parts * pitch
            + at.column * u64::from(self.tiling.base_n) * size;
        Some((c, Span { start, len, pitch, rows }))
    }

    /// `GetTensorC` of the whole block, to the memory of the core `slot` or to GM.
    pub fn store(&mut self, to: Place, slot: usize, sequential: bool) {
        let core = self.core.clone();
        let machine = &mut *core.machine();
        if let Some((c, span)) = self.place(machine, sequential, false) {
            self.fixpipe(machine, c, [Delivery { to: to.operand(slot, span), first_row: 0 }]);
        }
    }

    /// `GetTensorC` under SplitM. The cut follows the block's real height; if that is odd, the lower half ends in a
    /// row of junk.
    pub fn deliver_halves(&mut self, halves: [impl Fn(Span) -> Operand; 2], sequential: bool) {
        let core = self.core.clone();
        let machine = &mut *core.machine();
        if let Some((c, span)) = self.place(machine, sequential, true) {
            let deliveries =
                [0, 1].map(|half| Delivery { to: halves[half](span), first_row: half as u64 * span.rows });
            self.fixpipe(machine, c, deliveries);
        }
    }
}
