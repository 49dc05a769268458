//! The ways of A, B and the bias to the cube, for all that source can declare them to be.
//!
//! An operand in ND lies in L1 and L0 row by row. One in NZ, and one that the kernel puts into L1 itself, stays in the
//! chip's order until it is loaded into L0.

use alloc::vec::Vec;
use core::ops::Range;

use super::form::{Form, Format};
use super::narrow::Scales;
use super::source::{Source, packed_rows, put};
use super::strips::Strips;
use crate::check::Hole;
use crate::chip::{FRACTAL, Memory, Pipe};
use crate::clock::Cost;
use crate::dtype::DType;
use crate::isa::{Issuer, LoadData, Matrix, Mmad, OperandOrder, Spoiled};
use crate::machine::{Instruction, Machine};
use crate::math::cube_inputs::{Ties, expand_sparse, round_to_hf32, unpack_int4};
use crate::matmul::engine::{Block, Engine, Stages};
use crate::matmul::feed::{Feed, Located, Part};
use crate::memory::{Address, Checks};
use crate::opcode::Call;
use crate::ranges::Span;
use crate::units::BLOCK_BYTES;

/// The bytes of a row in one strip of a sparse B's index, each of which stands for 8 steps along K.
const INDEX_WIDTH: u64 = 8;

/// A or B.
#[derive(Debug, Default)]
pub(super) struct Input {
    pub source: Option<Source>,
    /// The lanes and the K of the matrix as it is stored, for the computation that is under way.
    pub stored: [u64; 2],
    /// Where in the tensor that matrix starts.
    pub offset: u64,
}

#[derive(Debug)]
pub(super) struct Operands {
    form: Form,
    pub inputs: [Input; 2],
    pub bias: Option<Source>,
    pub bias_offset: u64,
    pub sparse_index: Option<Source>,
    pub scales: [Scales; 2],
    /// The rows of the index for the block of B in L0.
    loaded_index: Vec<u8>,
    /// `SetHF32`.
    pub hf32: Option<Ties>,
    pub spoiled: Spoiled,
    /// The object's own contents of the cube's memories. While it works they trade places with the kernel's.
    memories: [Vec<u8>; Memory::ALL.len()],
}

impl Operands {
    pub fn new(form: Form) -> Self {
        Self {
            form,
            inputs: Default::default(),
            bias: None,
            bias_offset: 0,
            sparse_index: None,
            scales: Default::default(),
            loaded_index: Vec::new(),
            hf32: None,
            spoiled: Spoiled::default(),
            memories: Default::default(),
        }
    }

    pub fn swap_memory(&mut self, machine: &mut Machine, cube: usize, memory: Memory) {
        core::mem::swap(&mut machine.local_mut(cube, memory).bytes, &mut self.memories[memory as usize]);
    }

    pub fn swap_memories(&mut self, machine: &mut Machine, cube: usize) {
        for memory in Memory::ALL.into_iter().filter(|memory| *memory != Memory::Ub) {
            self.swap_memory(machine, cube, memory);
        }
    }

    /// The tensor of an operand that the kernel keeps in L1.
    fn in_l1(&self, operand: usize) -> Option<Address> {
        match &self.inputs[operand].source {
            Some(source @ Source::At(address)) if source.is_in_l1() => Some(*address),
            _ => None,
        }
    }

    /// Whether the kernel brings the operand into L1, and not the object.
    fn is_supplied(&self, operand: usize) -> bool {
        self.form.inputs[operand].has_callback || self.in_l1(operand).is_some()
    }

    fn is_nz(&self, operand: usize) -> bool {
        self.form.inputs[operand].format == Format::Nz
    }

    /// Where `part` lies in the operand's tensor. In NZ that is whole fractals.
    fn stored_span(&self, operand: usize, feed: &Feed, part: &Part) -> Span {
        let Input { stored, offset, .. } = self.inputs[operand];
        let span = if self.is_nz(operand) {
            let (strips, corner) = window(feed, part);
            let padded = Strips { rows: strips.rows.next_multiple_of(FRACTAL), ..strips };
            padded.span(stored[feed.stored_axes()[0]].next_multiple_of(FRACTAL), corner)
        } else {
            feed.span(part, stored)
        };
        Span { start: span.start + offset, ..span }
    }

    /// Notes the lanes of C that these holes, by the stored rows of one block's lanes, go into.
    fn spoil(&mut self, operand: usize, feed: &Feed, mut holes: Vec<Hole>) {
        if feed.bits == 4 {
            holes.iter_mut().for_each(|(_, bytes, _)| *bytes = 2 * bytes.start..2 * bytes.end);
        }
        if feed.order == OperandOrder::AcrossK {
            holes.sort_by_key(|(_, bytes, _)| bytes.start);
        } else {
            holes.sort_by_key(|(row, ..)| *row);
        }
        let lanes = if operand == 0 { &mut self.spoiled.rows } else { &mut self.spoiled.columns };
        lanes.add(holes, feed.order, self.form.config.input);
    }

    /// `LoadData` of a block that lies in NZ.
    fn load_strips(
        &mut self,
        issuer: &mut Issuer,
        operand: usize,
        feed: &Feed,
        located: &Located,
        to: Address,
    ) {
        let across = feed.stored_axes()[0];
        let is_supplied = self.is_supplied(operand);
        let (start, part, rows) = match self.in_l1(operand) {
            Some(tensor) => {
                let Input { stored, offset, .. } = self.inputs[operand];
                (tensor.plus(offset), located.block.clone(), stored[across])
            }
            None => (located.in_l1, located.within_chunk(), located.chunk_extents()[across]),
        };
        // The kernel has to pad 8-bit rows that run across K to 32, as the library would.
        let is_square = is_supplied && feed.order == OperandOrder::AcrossK && feed.bits <= 8;
        let height = rows.next_multiple_of(if is_square { 8 * BLOCK_BYTES / feed.bits } else { FRACTAL });
        let (strips, corner) = window(feed, &part);
        let slot = issuer.slot;
        let checks = if is_supplied { Checks::All } else { Checks::Summarised };
        let reads = [start.operand(slot, strips.span(height, corner)).with(checks)];
        let packed = Matrix::packed(to, strips.rows, strips.row_bytes);
        let writes = [packed.operand(slot).with(Checks::Summarised)];
        let cost = LoadData { to, from: packed }.cost(issuer.rates(), writes[0].span.size());
        let machine = &mut *issuer.machine;
        if is_supplied {
            self.swap_memory(machine, slot, Memory::L1);
        }
        machine.execute(slot, &Instruction::new(issuer.call, Pipe::Mte1, &reads, &writes, cost), |machine| {
            if machine.has_values {
                let rows = strips.to_rows(&packed_rows(machine.source(&reads[0]), reads[0].span));
                put(machine, &writes[0], &rows);
            }
        });
        if is_supplied {
            self.swap_memory(machine, slot, Memory::L1);
            self.spoil(operand, feed, strips.holes_by_rows(machine.holes(&reads[0])));
        }
    }

    /// Brings the index of a sparse B's block beside it.
    fn load_index(&mut self, issuer: &mut Issuer, feed: &Feed, [columns, depth]: &Part) {
        let Some(index) = &self.sparse_index else { return };
        let row_bytes = (depth.end - depth.start).div_ceil(8);
        let strips = Strips { width: INDEX_WIDTH, rows: columns.end - columns.start, row_bytes };
        let height = self.inputs[1].stored[0].next_multiple_of(FRACTAL);
        let span = strips.span(height, [columns.start, depth.start / 8]);
        let issuer = &mut Issuer::new(issuer.machine, issuer.slot, Call::DataCopy);
        let holes = strips.holes_by_rows(index.holes(issuer, span));
        self.loaded_index = strips.to_rows(&index.read(issuer, span));
        self.spoil(1, feed, holes);
    }

    /// An operand's block in L0, as the plain elements that it stands for.
    fn decode(&self, mmad: &Mmad, fraction_bits: u32, operand: usize, bytes: &[u8]) -> Vec<u8> {
        if let Some(narrow) = self.form.inputs[operand].narrow {
            let mut elements = narrow.widen(bytes);
            if self.form.inputs[operand].scales.is_some() {
                let lanes = [mmad.c.rows, mmad.c.columns][operand];
                self.scales[operand].apply(
                    &mut elements,
                    [lanes, mmad.depth],
                    [mmad.a, mmad.b][operand].order,
                );
            }
            return elements.into_iter().flat_map(f32::to_le_bytes).collect();
        }
        if self.form.is_int4() {
            return unpack_int4(bytes);
        }
        if self.form.is_sparse() && operand == 1 {
            let depth = mmad.depth as usize;
            let rows = bytes.chunks(depth / 2).zip(self.loaded_index.chunks(depth.div_ceil(8)));
            return rows.flat_map(|(dense, index)| expand_sparse(dense, index)).collect();
        }
        let mut elements = bytes.to_vec();
        if let Some(ties) = self.hf32.filter(|_| mmad.dtype == DType::Float) {
            round_to_hf32(&mut elements, fraction_bits, ties);
        }
        elements
    }
}

impl Stages for Operands {
    fn fetch(&mut self, issuer: &mut Issuer, operand: usize, feed: &Feed, located: &Located) {
        if let Some(source) = self.inputs[operand].source.as_ref().filter(|_| !self.is_supplied(operand)) {
            let span = self.stored_span(operand, feed, &located.chunk);
            source.fetch(issuer, span, located.in_l1, Checks::Summarised);
        }
    }

    fn load(&mut self, issuer: &mut Issuer, operand: usize, feed: &Feed, located: &Located, to: Address) {
        if self.is_nz(operand) || self.is_supplied(operand) {
            self.load_strips(issuer, operand, feed, located, to);
        } else {
            LoadData { to, from: feed.packed_block(located) }.execute_in_matmul(issuer);
        }
        if self.form.inputs[operand].scales.is_some() {
            let issuer = &mut Issuer::new(issuer.machine, issuer.slot, Call::DataCopy);
            let holes = self.scales[operand].load(issuer, &located.block);
            let lanes = if operand == 0 { &mut self.spoiled.rows } else { &mut self.spoiled.columns };
            lanes.add(holes, OperandOrder::AlongK, DType::UInt8);
        }
        if operand == 1 && self.form.is_sparse() {
            self.load_index(issuer, feed, &located.block);
        }
    }

    fn has_bias(&self) -> bool {
        self.bias.is_some()
    }

    fn fetch_bias(&mut self, issuer: &mut Issuer, bytes: Span, to: Address) {
        let Some(bias) = &self.bias else { return };
        let span = Span { start: bytes.start + self.bias_offset, ..bytes };
        self.spoiled.columns.add(bias.holes(issuer, span), OperandOrder::AcrossK, self.form.config.bias);
        bias.fetch(issuer, span, to, Checks::All);
    }

    fn multiply(&mut self, issuer: &mut Issuer, mmad: &Mmad) {
        let config = self.form.config;
        let is_rounded = self.hf32.is_some() && mmad.dtype == DType::Float;
        let is_narrow = self.form.inputs[0].narrow.is_some();
        if !is_rounded && !is_narrow && !config.is_packed[1] {
            return mmad.execute_in_matmul(issuer);
        }
        // The cube takes twice as many of these in a cycle. Narrow floats take the time of integers of their size.
        let mut share = if is_rounded || config.is_packed[1] { 0.5 } else { 1.0 };
        let mut mmad = *mmad;
        if is_narrow {
            let cycles = |dtype| issuer.rates().cube_cycles(dtype, [1, 1, mmad.depth]);
            share *= cycles(DType::Int8) / cycles(DType::Float);
            mmad.dtype = DType::Float;
        }
        let fraction_bits = issuer.arch().hf32_fraction_bits();
        mmad.execute_decoded(issuer, [config.bits(0), config.bits(1)], share, |operand, bytes| {
            self.decode(&mmad, fraction_bits, operand, bytes)
        });
    }

    fn spoiled(&self) -> &Spoiled {
        &self.spoiled
    }
}

impl Engine<Operands> {
    /// Declares the strips of A and B that a block reads over `depth`, and notes the rows and columns that they spoil.
    pub fn announce(&mut self, block: Block, depth: &Range<u64>) {
        let core = self.core.clone();
        let machine = &mut *core.machine();
        let mut reads = Vec::with_capacity(2);
        for operand in 0..2 {
            let feed = &self.feeds[operand];
            let source = self.stages.inputs[operand].source.as_ref();
            let Some(source) = source.filter(|_| !self.stages.is_supplied(operand)) else { continue };
            let part = [self.lanes(operand, block), depth.clone()];
            let span = self.stages.stored_span(operand, feed, &part);
            if let Source::At(address) = source {
                reads.push(address.operand(core.slot, span).with(Checks::Summary));
            }
            let mut holes = source.holes(&Issuer::new(machine, core.slot, Call::Iterate), span);
            if self.stages.is_nz(operand) {
                holes = window(feed, &part).0.holes_by_rows(holes);
            }
            self.stages.spoil(operand, feed, holes);
        }
        let summary = Instruction::new(Call::Iterate, Pipe::Mte2, &reads, &[], Cost::Nothing);
        machine.execute(core.slot, &summary, |_| ());
    }
}

/// `part` of an operand in NZ, and the row and the byte of its corner.
fn window(feed: &Feed, part: &Part) -> (Strips, [u64; 2]) {
    let [rows, columns] = feed.stored_axes().map(|axis| &part[axis]);
    let row_bytes = (columns.end - columns.start) * feed.bits / 8;
    let strips = Strips { width: BLOCK_BYTES, rows: rows.end - rows.start, row_bytes };
    (strips, [rows.start, columns.start * feed.bits / 8])
}
