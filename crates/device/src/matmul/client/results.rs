//! The way of a finished block out of L0C, in each format, with ReLU and quantisation.

use alloc::{vec, vec::Vec};
use core::ops::Range;

use super::form::{Form, Format};
use super::operands::Operands;
use super::source::{Source, packed_rows, put};
use super::strips::Strips;
use crate::check::Hole;
use crate::chip::{ACCUMULATOR_BYTES, Arch, FRACTAL, Memory, Pipe, Role};
use crate::clock::Cost;
use crate::dtype::DType;
use crate::isa::{Accumulator, Fixpipe, Issuer, Matrix, OperandOrder};
use crate::machine::{AtomicMode, Instruction, Machine, OutputLayout};
use crate::math::{narrow, quant};
use crate::matmul::engine::{Block, Engine};
use crate::memory::{Address, Checks, Operand, POISON};
use crate::opcode::Call;
use crate::ranges::Span;

/// The 64-bit parameters of a quantised result.
#[derive(Debug)]
pub(super) enum Quantisation {
    /// `SetQuantScalar`.
    Scalar(u64),
    /// `SetQuantVector`: one for each column.
    Vector(Source),
}

/// Where a block goes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Destination {
    pub to: Address,
    /// The core whose UB it is.
    pub receiver: Role,
    pub layout: OutputLayout,
}

/// One Fixpipe that [`Fixpipe`] has no form for.
struct Transfer<'a> {
    form: &'a Form,
    from: Accumulator,
    /// Of the block.
    columns: Range<u64>,
    /// The rows that it writes and their bytes, both with padding.
    written: [u64; 2],
    /// `None` where the rows stay whole.
    strips: Option<Strips>,
    to: Operand,
    /// One for each column, or one for all.
    parameters: Vec<u64>,
}

impl Engine<Operands> {
    /// `GetTensorC` of the whole block.
    pub fn deliver(&mut self, form: &Form, destination: Destination, quantisation: Option<&Quantisation>) {
        let Destination { to, receiver, layout } = destination;
        let is_by_rows = matches!(form.c.format, Format::Nd | Format::NdAlign);
        if is_by_rows && !form.is_quantised() && !form.options.rectifies {
            return self.store(to, receiver, layout);
        }
        let (Some((c, by_rows)), Some(block)) = (self.place(layout, 1), self.result) else { return };
        let quantisation = quantisation.filter(|_| form.is_quantised());
        let mut parameters =
            quantisation.map_or_else(Vec::new, |quantisation| self.parameters(block, quantisation));
        if self.core.chip().arch == Arch::Dav3510 {
            parameters.iter_mut().for_each(|parameter| *parameter &= !quant::SHIFTS);
        }
        let (strips, span) = if is_by_rows {
            (None, by_rows)
        } else {
            let (strips, span) = self.strips(form, block, layout);
            (Some(strips), span)
        };
        let written = strips.map_or([span.rows, span.len], |strips| [strips.rows, strips.row_bytes]);
        let to = to.operand(self.slot_of(receiver), span);
        let transfer = Transfer { form, from: c, columns: 0..c.columns, written, strips, to, parameters };
        self.unload(|issuer, operands| transfer.execute(issuer, operands));
    }

    /// `GetTensorC` under SplitN: the left and the right columns, at half the pitch, to the UBs of the two vector cores.
    pub fn deliver_sides(&mut self, form: &Form, sides: [Address; 2], layout: OutputLayout) {
        let Some((c, whole)) = self.place(layout, 1) else { return };
        let span = Span { start: whole.start / 2, len: whole.len / 2, pitch: whole.pitch / 2, ..whole };
        for (side, to) in (0..).zip(sides) {
            let first = u64::from(side) * c.columns / 2;
            let transfer = Transfer {
                form,
                from: c,
                columns: first..first + c.columns / 2,
                written: [span.rows, span.len],
                strips: None,
                to: to.operand(self.slot_of(Role::Vector(side)), span),
                parameters: Vec::new(),
            };
            self.unload(|issuer, operands| transfer.execute(issuer, operands));
        }
    }

    fn slot_of(&self, role: Role) -> usize {
        self.core.machine().member(self.core.slot, role).unwrap_or(self.core.slot)
    }

    /// A block of a C in NZ or by columns, and its bytes there: `CopyOutNZ2NZ` and `CopyOutNZ2DN` in Huawei's
    /// `copy_cube_out_fixpipe.h`. A strip has the stored M rows, which only channel split pads.
    fn strips(&self, form: &Form, block: Block, layout: OutputLayout) -> (Strips, Span) {
        let size = self.config.output.size();
        let is_nz = form.c.format == Format::Nz;
        let splits_channels = is_nz && form.options.splits_channels;
        let columns = match size {
            _ if !is_nz => 1,
            _ if splits_channels => FRACTAL / 2,
            1 => 2 * FRACTAL,
            _ => FRACTAL,
        };
        let padded = |rows: u64, pads: bool| if pads { rows.next_multiple_of(FRACTAL) } else { rows };
        let rows = padded(block.c.rows, splits_channels);
        let strips = Strips {
            width: columns * size,
            rows,
            row_bytes: block.c.columns.next_multiple_of(columns) * size,
        };
        let span = match layout {
            OutputLayout::Sequential => strips.span(padded(rows, is_nz), [0; 2]),
            OutputLayout::InPlace => {
                let corner = [self.lanes(0, block).start, self.lanes(1, block).start * size];
                strips.span(padded(self.feeds[0].stored[0], splits_channels), corner)
            }
        };
        (strips, span)
    }

    /// Brings a block's quantisation parameters to Fixpipe.
    fn parameters(&mut self, block: Block, quantisation: &Quantisation) -> Vec<u64> {
        let vector = match quantisation {
            Quantisation::Scalar(parameter) => return vec![*parameter],
            Quantisation::Vector(vector) => vector,
        };
        let span = self.columns_of(block, DType::UInt64.size());
        let machine = &mut *self.core.machine();
        let issuer = &mut Issuer::new(machine, self.core.slot, Call::DataCopy);
        self.stages.spoiled.columns.add(vector.holes(issuer, span), OperandOrder::AcrossK, DType::UInt64);
        let bytes = vector.read(issuer, span);
        issuer.core().order.pass_signal(Pipe::Mte2, Pipe::Fix);
        bytes.as_chunks().0.iter().copied().map(u64::from_le_bytes).collect()
    }
}

impl Transfer<'_> {
    /// A destination in L0C is the kernel's own, where the Mmads would have left the block. Putting it there takes no time.
    fn execute(&self, issuer: &mut Issuer, operands: &mut Operands) {
        let slot = issuer.slot;
        let pitch = self.from.columns.next_multiple_of(FRACTAL) * ACCUMULATOR_BYTES;
        let reads =
            [Matrix::packed(self.from.address, self.from.rows, pitch).operand(slot).with(Checks::Summarised)];
        let writes = [self.to];
        let is_in_l0c = self.to.memory() == Some(Memory::L0C);
        let atomic = issuer.core().atomic.filter(|_| self.to.memory().is_none());
        let instruction = if is_in_l0c {
            Instruction::new(Call::Mmad, Pipe::M, &[], &writes, Cost::Nothing)
        } else {
            let cost = Fixpipe::cost(issuer.rates(), &writes);
            Instruction {
                is_atomic: atomic.is_some(),
                ..Instruction::new(issuer.call, Pipe::Fix, &reads, &writes, cost)
            }
        };
        let machine = &mut *issuer.machine;
        let site = machine.cores[slot].site(instruction.call);
        let mut holes = self.holes(operands);
        // A sum is never-written if what GM held is.
        holes.append(&mut machine.settled_holes(&self.to, atomic));
        let sums = machine.has_values.then(|| packed_rows(machine.source(&reads[0]), reads[0].span));
        if is_in_l0c {
            operands.swap_memory(machine, slot, Memory::L0C);
        }
        machine.execute(slot, &instruction, |machine| {
            machine.fill(site, &self.to, &holes);
            if let Some(sums) = sums {
                let rows = self.convert(sums, pitch);
                let bytes = self.strips.map(|strips| strips.to_strips(&rows)).unwrap_or(rows);
                self.write(machine, bytes, atomic);
            }
        });
        if is_in_l0c {
            operands.swap_memory(machine, slot, Memory::L0C);
        }
    }

    fn holes(&self, operands: &Operands) -> Vec<Hole> {
        let size = self.form.config.output.size();
        let [rows, row_bytes] = self.written;
        let skipped = self.columns.start * size;
        let up_to_its_end = Matrix::packed(self.from.address, rows, skipped + row_bytes);
        let holes = operands.spoiled.holes(&self.from, 0, size, &up_to_its_end).into_iter();
        let holes = holes
            .map(|(row, bytes, origin)| {
                let [start, end] =
                    [bytes.start, bytes.end].map(|byte| byte.saturating_sub(skipped).min(row_bytes));
                (row, start..end, origin)
            })
            .filter(|(_, bytes, _)| !bytes.is_empty())
            .collect();
        match self.strips {
            Some(strips) => strips.holes_by_strips(holes),
            None => holes,
        }
    }

    /// The rows that are written, as C's type.
    fn convert(&self, mut sums: Vec<u8>, pitch: u64) -> Vec<u8> {
        let from = self.form.accumulator();
        let to = self.form.config.output;
        if self.form.options.rectifies {
            quant::rectify(from, &mut sums);
        }
        let [rows, row_bytes] = self.written.map(|count| count as usize);
        let [first, end] = [self.columns.start, self.columns.end].map(|column| column as usize);
        let mut converted = vec![POISON; rows * row_bytes];
        for (row, sums) in converted.chunks_exact_mut(row_bytes).zip(sums.chunks_exact(pitch as usize)) {
            let row = &mut row[..(end - first) * to.size() as usize];
            let sums = &sums[first * ACCUMULATOR_BYTES as usize..end * ACCUMULATOR_BYTES as usize];
            match self.parameters[..] {
                [] => narrow(to, row, sums),
                [parameter] => quant::quantise(from, to, row, sums, |_| parameter),
                _ => quant::quantise(from, to, row, sums, |column| self.parameters[column]),
            }
        }
        converted
    }

    fn write(&self, machine: &mut Machine, mut bytes: Vec<u8>, atomic: Option<AtomicMode>) {
        if let Some(AtomicMode { dtype, combine, .. }) = atomic {
            let held = packed_rows(machine.source(&self.to), self.to.span);
            let new = bytes.clone();
            combine(dtype, &mut bytes, &held, &new);
        }
        put(machine, &self.to, &bytes);
    }
}
