//! The cube core's side of a Matmul object: GM to L1 to L0A and L0B, Mmad into L0C, and Fixpipe out.
//!
//! Operand blocks keep their stored orientation, packed row by row. Fractal layouts count only in sizes.

use core::ops::Range;

use super::l1_cache::L1Cache;
use super::traversal::{self, Position};
use super::units::{Accumulator, Delivery, Mmad, Spoiled, Start};
use super::{ACCUMULATOR_BYTES, CubeFormat, MatmulConfig, TCubeTiling};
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
    Bias(GmAddr),
    Tail([Option<u32>; 3]),
    End,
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

/// A or B. Its *lanes* are A's rows or B's columns.
#[derive(Debug)]
struct Input {
    address: Option<GmAddr>,
    /// Whether K is the stored rows' direction, as in a plain A or a transposed B.
    depth_is_contiguous: bool,
    l1_address: u64,
    l1_block_bytes: u64,
    cache: L1Cache,
}

#[derive(Debug)]
pub(super) struct Engine {
    core: Core,
    config: MatmulConfig,
    tiling: TCubeTiling,
    progress: Progress,
    inputs: [Input; 2],
    bias: Option<GmAddr>,
    bias_l1_address: u64,
    /// How many Mmads and how many blocks of C there have been, which picks the L0 buffers.
    mmads: u64,
    blocks: u64,
    /// The block that is waiting in L0C.
    result: Option<(Position, Accumulator)>,
    spoiled: Spoiled,
}

impl Engine {
    /// `tiling` must have passed its check.
    pub fn new(core: Core, config: MatmulConfig, tiling: TCubeTiling) -> Self {
        let [a_bytes, b_bytes] = tiling.l1_block_bytes(&config);
        let b_address = a_bytes * u64::from(tiling.depth_a1);
        let input = |l1_address, l1_block_bytes| Input {
            address: None,
            depth_is_contiguous: false,
            l1_address,
            l1_block_bytes,
            cache: L1Cache::default(),
        };
        Self {
            core,
            config,
            tiling,
            progress: Progress::new(&tiling),
            inputs: [input(0, a_bytes), input(b_address, b_bytes)],
            bias: None,
            bias_l1_address: b_address + b_bytes * u64::from(tiling.depth_b1),
            mmads: 0,
            blocks: 0,
            result: None,
            spoiled: Spoiled::default(),
        }
    }

    pub fn apply(&mut self, setting: Setting) {
        self.progress.apply(&setting);
        match setting {
            Setting::Tensor { operand, address, transposed } => {
                let input = &mut self.inputs[operand];
                (input.address, input.depth_is_contiguous) = (Some(address), transposed == (operand == 1));
            }
            Setting::Bias(address) => self.bias = Some(address).filter(|_| self.tiling.is_bias == 1),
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
            self.inputs[0].cache = L1Cache::new(tiling.depth_a1.into(), tiling.step_m.into(), k_blocks);
            self.inputs[1].cache = L1Cache::new(tiling.depth_b1.into(), tiling.step_n.into(), k_blocks);
        }
        let c = Accumulator {
            address: self.blocks % u64::from(tiling.db_l0c) * base_m * base_n * ACCUMULATOR_BYTES,
            rows: base_m.min(m - at.row * base_m),
            columns: base_n.min(n - at.column * base_n),
        };
        self.core.begin_tile(self.blocks as u32);
        self.blocks += 1;
        self.announce(at, c);
        for k_block in 0..k_blocks {
            self.core.pause().await;
            self.multiply(at, c, k_block);
        }
        self.core.pause().await;
        self.result = Some((at, c));
        true
    }

    /// Where `lanes` x `depths` of A (0) or B (1) lie in GM.
    fn stored(&self, operand: usize, lanes: Range<u64>, depths: Range<u64>) -> Option<Operand> {
        let (input, size) = (&self.inputs[operand], self.config.input.size());
        let (stored_lanes, stored_depth) =
            [(self.tiling.m, self.tiling.ka), (self.tiling.n, self.tiling.kb)][operand];
        let (rows, columns, pitch) = if input.depth_is_contiguous {
            (lanes, depths, stored_depth)
        } else {
            (depths, lanes, stored_lanes)
        };
        let pitch = u64::from(pitch) * size;
        let (start, len) = (rows.start * pitch + columns.start * size, (columns.end - columns.start) * size);
        Some(input.address?.operand(Span { start, len, pitch, rows: rows.end - rows.start }))
    }

    /// The rows of A (0) or the columns of B (1) that feed a block of C.
    fn lanes(&self, operand: usize, at: Position, c: Accumulator) -> Range<u64> {
        let (block, base, count) =
            [(at.row, self.tiling.base_m, c.rows), (at.column, self.tiling.base_n, c.columns)][operand];
        block * u64::from(base)..block * u64::from(base) + count
    }

    fn stored_bias(&self, at: Position, c: Accumulator) -> Option<Operand> {
        let first = self.lanes(1, at, c).start;
        Some(self.bias?.operand(Span::run(first * ACCUMULATOR_BYTES, c.columns * ACCUMULATOR_BYTES)))
    }

    /// Declares the strips of A and B that a block reads, and notes the rows and columns that they spoil.
    fn announce(&mut self, at: Position, c: Accumulator) {
        let core = self.core.clone();
        let machine = &mut *core.machine();
        let [Some(a), Some(b)] = [0, 1]
            .map(|operand| self.stored(operand, self.lanes(operand, at, c), 0..self.progress.extents[2]))
        else {
            return machine.report(
                core.slot,
                Call::Iterate,
                Fault::MatmulOrder { missing: "SetTensorA, SetTensorB" },
            );
        };
        machine.execute(core.slot, &Instruction::new(Call::Iterate, Pipe::Mte2, &[a, b], &[]), |_| ());
        self.spoiled = Spoiled::default();
        let bias = self.stored_bias(at, c).map(|bias| (1, bias, false, ACCUMULATOR_BYTES));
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

    fn multiply(&mut self, at: Position, c: Accumulator, k_block: u64) {
        let core = self.core.clone();
        let machine = &mut *core.machine();
        let base_k = u64::from(self.tiling.base_k);
        let depth = base_k.min(self.progress.extents[2] - k_block * base_k);
        let [Some(a), Some(b)] = [0, 1].map(|operand| self.load(machine, operand, at, c, k_block, depth))
        else {
            return;
        };
        let start = match self.stored_bias(at, c) {
            _ if k_block > 0 => Start::Accumulator,
            Some(bias) => Start::Bias(self.load_bias(machine, bias)),
            None => Start::Zero,
        };
        machine.mmad(core.slot, &Mmad { c, depth, dtype: self.config.input, a, b, start });
        self.mmads += 1;
    }

    /// Brings one base block of A (0) or B (1) into L0, through L1.
    fn load(
        &mut self,
        machine: &mut Machine,
        operand: usize,
        at: Position,
        c: Accumulator,
        k_block: u64,
        depth: u64,
    ) -> Option<(Operand, bool)> {
        let (tiling, slot, size) = (&self.tiling, self.core.slot, self.config.input.size());
        let (memory, base_lanes) = [(Memory::L0A, tiling.base_m), (Memory::L0B, tiling.base_n)][operand];
        let (base_lanes, base_k) = (u64::from(base_lanes), u64::from(tiling.base_k));
        let stored =
            self.stored(operand, self.lanes(operand, at, c), k_block * base_k..k_block * base_k + depth)?;
        let (input, bytes) = (&mut self.inputs[operand], stored.span.size());

        // The operand that the inner loop steps through is kept for a whole strip; the other for one pass across it.
        let (pass, index) = if (operand == 1) == (tiling.iterate_order == 0) {
            ((at.outer, 0), at.inner * self.progress.extents[2].div_ceil(base_k) + k_block)
        } else {
            ((at.outer, at.middle), k_block)
        };
        let (l1_slot, is_missing) = input.cache.slot(pass, index);

        let l1_address = input.l1_address + l1_slot * input.l1_block_bytes;
        if is_missing {
            let packed = Span { start: l1_address, pitch: stored.span.len, ..stored.span };
            machine.copy(slot, Call::Nd2Nz, Operand::local(slot, Memory::L1, packed), stored);
        }
        let l0_address = self.mmads % tiling.l0_buffers() * base_lanes * base_k * size;
        let in_l0 = Operand::local(slot, memory, Span::run(l0_address, bytes));
        machine.copy(
            slot,
            Call::LoadData,
            in_l0,
            Operand::local(slot, Memory::L1, Span::run(l1_address, bytes)),
        );
        Some((in_l0, input.depth_is_contiguous))
    }

    fn load_bias(&self, machine: &mut Machine, stored: Operand) -> Operand {
        let (slot, bytes) = (self.core.slot, stored.span.len);
        let in_l1 = Operand::local(slot, Memory::L1, Span::run(self.bias_l1_address, bytes));
        let in_table = Operand::local(slot, Memory::BiasTable, Span::run(0, bytes));
        machine.copy(slot, Call::DataCopy, in_l1, stored);
        machine.copy(slot, Call::LoadData, in_table, in_l1);
        in_table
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
        let pitch = padded(self.tiling.n.into());
        let start = at.row * u64::from(self.tiling.base_m) / parts * pitch
            + at.column * u64::from(self.tiling.base_n) * size;
        Some((c, Span { start, len, pitch, rows }))
    }

    /// `GetTensorC` to GM.
    pub fn store(&self, to: GmAddr, sequential: bool) {
        let machine = &mut *self.core.machine();
        if let Some((c, span)) = self.place(machine, sequential, false) {
            machine.fixpipe(
                self.core.slot,
                c,
                &self.spoiled,
                self.config.output,
                [Delivery { to: to.operand(span), first_row: 0 }],
            );
        }
    }

    /// `GetTensorC` under SplitM. The cut follows the block's real height; if that is odd, the lower half ends in a
    /// row of junk.
    pub fn deliver_halves(&self, halves: [impl Fn(Span) -> Operand; 2], sequential: bool) {
        let machine = &mut *self.core.machine();
        if let Some((c, span)) = self.place(machine, sequential, true) {
            let deliveries =
                [0, 1].map(|half| Delivery { to: halves[half](span), first_row: half as u64 * span.rows });
            machine.fixpipe(self.core.slot, c, &self.spoiled, self.config.output, deliveries);
        }
    }
}
