//! `IterateBatch`: many products of one shape. The places of their matrices are those of Huawei's
//! `batch_scheduler_base.h`, `batch_copy_cube_in.h` and `batch_matmul_utils.h`.
//!
//! The library loads a whole batch into L1 at once. Here each product loads its own operands, block by block.

use alloc::{format, vec};

use super::compute::Output;
use super::form::{Axes, BatchMode, Format, Home, Layout, MatrixType};
use super::legality::{check_computation, excludes, needs, refuse_first};
use super::operands::Operands;
use super::protocol::Completion;
use super::{MatmulClient, State};
use crate::chip::{FRACTAL, Memory, Pipe};
use crate::fault::{BufferGroup, Fault, MatmulFault};
use crate::isa::{Atomic, Issuer, OperandOrder};
use crate::matmul::MatmulTemplate;
use crate::matmul::engine::Engine;
use crate::opcode::Call;

/// The most products of one call, and the most elements of a layout or a matrix. They keep offsets from overflowing.
const MAX_PRODUCTS: u64 = 1 << 20;
const MAX_ELEMENTS: u64 = 1 << 34;

/// The arguments of `IterateBatch`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Batches {
    /// `batchA` and `batchB`.
    pub counts: [u32; 2],
    /// `matrixStrideA` and `matrixStrideB`, in elements. 0 leaves a stride to the layout.
    pub strides: [u32; 2],
    /// Which of the rounds of `IterateNBatch` this is.
    pub round: u32,
}

/// Where the matrices of A, B or C lie, in elements.
#[derive(Clone, Copy, Debug)]
struct Series {
    first: u64,
    stride: u64,
    /// The length of a stored row.
    pitch: u64,
    /// Product `i` takes the matrix `i % period + i / run * period`, which is how an operand is broadcast.
    period: u64,
    run: u64,
}

impl Series {
    fn number(&self, product: u64) -> u64 {
        product % self.period + product / self.run * self.period
    }

    fn offset(&self, product: u64) -> u64 {
        self.first + self.number(product) * self.stride
    }
}

impl MatmulClient {
    /// `IterateBatch`, or one round of `IterateNBatch`.
    pub async fn iterate_batch(&mut self, output: Output, batches: Batches, completion: Completion) {
        let call = Call::IterateBatch;
        let Some(to) = self.destination(call, output).await else { return };
        self.follow(call, |protocol, issuer| protocol.check_computation(issuer, Completion::Unsignalled));
        self.on(call, |issuer| self.check_batch(issuer, output, batches));
        self.core.pause().await;
        if self.link.is_follower {
            self.offer(output);
            return self.complete(completion).await;
        }
        self.restart();
        self.prepare(call);
        self.meet(Pipe::S, call).await;
        let State::Ready(engine) = &self.state else { return };
        let inputs = [0, 1].map(|operand| self.input_series(engine, operand, batches));
        let c = self.output_series(engine, batches);
        let columns = engine.progress.extents[1];
        let products = u64::from(batches.counts[0].max(batches.counts[1]));
        let first_bias = u64::from(self.tiling.axes[2].d) * (products / c.run) * u64::from(batches.round);
        let atomic = if c.run > 1 { Some(Atomic::Add) } else { output.atomic };
        let config = self.form.config;
        let own_pitch = engine.pitch;
        for product in 0..products {
            if let Some(operand) = (0..2).find(|at| inputs[*at].number(product) >= batches.counts[*at].into())
            {
                self.refuse(call, self.broadcast_fault(operand, batches));
            }
            let State::Ready(engine) = &mut self.state else { return };
            engine.progress.iterations = 0;
            engine.pitch = c.pitch;
            for (operand, series) in inputs.iter().enumerate() {
                let input = &mut engine.stages.inputs[operand];
                let [across, along] = engine.feeds[operand].stored_axes();
                let own = [engine.progress.extents[operand], engine.progress.extents[2]];
                input.stored[across] = own[across];
                input.stored[along] = series.pitch;
                input.offset = series.offset(product) * config.input.size();
            }
            let own_bias = if self.form.options.reuses_bias { 0 } else { product * columns };
            engine.stages.bias_offset = (first_bias + own_bias) * config.bias.size();
            if product == 0 {
                // The rows are those of the layout only now.
                check_computation(
                    &mut Issuer::new(&mut self.core.machine(), self.core.slot, call),
                    &self.form,
                    engine,
                );
                self.core.pause().await;
            }
            self.compute_all(Output {
                to: to.plus(c.offset(product) * config.output.size()),
                atomic,
                ..output
            })
            .await;
            self.core.pause().await;
        }
        if let State::Ready(engine) = &mut self.state {
            engine.pitch = own_pitch;
        }
        self.link.return_cube();
        self.complete(completion).await;
    }

    fn input_series(&self, engine: &Engine<Operands>, operand: usize, batches: Batches) -> Series {
        let matrix = self.form.inputs[operand];
        let own = self.tiling.axes[operand];
        let [height, width] = self.matrix_extents(engine, operand);
        let count = u64::from(batches.counts[operand]);
        let (stride, pitch) = match matrix.layout {
            Layout::Bsngd | Layout::Sbngd => (width, row_of(matrix.layout, own, own.d.into())),
            _ if matrix.format == Format::Nz => (self.padded_elements(engine, operand), width),
            _ => (height * width, width),
        };
        let given = u64::from(batches.strides[operand]);
        let other = self.tiling.axes[1 - operand];
        let [b, n, g] = [other.b, other.n, other.g].map(|extent| u64::from(extent.max(1)));
        let (period, run) = match matrix.layout {
            Layout::Normal => (1, u64::from(batches.counts[0].max(batches.counts[1])) / count),
            _ if own.g == 1 && g > 1 => (1, g),
            _ if own.n == 1 && n > 1 => (g, g * n),
            _ if own.b == 1 && b > 1 => (g * n, g * n * b),
            _ => (1, 1),
        };
        Series {
            first: round_offset(matrix.layout, own, own.d.into(), count * u64::from(batches.round)),
            stride: if given == 0 || matrix.format == Format::Nz { stride } else { given },
            pitch,
            period,
            run,
        }
    }

    fn output_series(&self, engine: &Engine<Operands>, batches: Batches) -> Series {
        let c = self.form.c;
        let [a, b, axes] = self.tiling.axes;
        let output = self.form.config.output;
        let aligned = |columns: u64, aligns: bool| {
            columns.next_multiple_of(if aligns { output.per_block() } else { 1 })
        };
        let is_aligned = c.format == Format::NdAlign;
        let [rows, columns] = match self.form.options.batch_mode {
            BatchMode::NoneFits => [engine.progress.extents[0], engine.progress.extents[1]],
            _ => [engine.tiling.single_core_m, engine.tiling.single_core_n].map(u64::from),
        };
        let s2 = aligned(axes.d.into(), is_aligned);
        let (stride, pitch) = match c.layout {
            Layout::Bsngd | Layout::Sbngd => (aligned(columns, is_aligned), row_of(c.layout, axes, s2)),
            _ if c.format == Format::Nz && output.size() == 4 => {
                (rows * columns.next_multiple_of(FRACTAL), engine.pitch)
            }
            _ => (rows * aligned(columns, c.home != Home::Gm), engine.pitch),
        };
        // A C without the axis G is the sum over it.
        let is_reduced = axes.g == 1 && self.form.inputs[0].layout != Layout::Normal;
        let run = if is_reduced { a.g.max(b.g).max(1).into() } else { 1 };
        let count = u64::from(batches.counts[0].max(batches.counts[1])) / run;
        Series {
            first: round_offset(c.layout, axes, s2, count * u64::from(batches.round)),
            stride,
            pitch,
            period: 1,
            run,
        }
    }

    /// The stored rows of one matrix of A or B, and their length.
    fn matrix_extents(&self, engine: &Engine<Operands>, operand: usize) -> [u64; 2] {
        let own = [engine.progress.extents[operand], engine.progress.extents[2]];
        engine.feeds[operand].stored_axes().map(|axis| own[axis])
    }

    /// The elements of one such matrix in whole fractals.
    fn padded_elements(&self, engine: &Engine<Operands>, operand: usize) -> u64 {
        let [height, width] = self.matrix_extents(engine, operand);
        let c0 = self.form.config.input.per_block();
        let is_across = engine.feeds[operand].order == OperandOrder::AcrossK;
        height.next_multiple_of(if is_across { c0.max(FRACTAL) } else { FRACTAL })
            * width.next_multiple_of(c0)
    }

    /// Stops the run for what the page of `IterateBatch` forbids, or the model lacks.
    fn check_batch(&self, issuer: &mut Issuer, output: Output, batches: Batches) -> Option<()> {
        const INTERLEAVED: &str = "LayoutMode::BSNGD, LayoutMode::SBNGD";
        let call = "IterateBatch";
        let form = &self.form;
        let [a, b] = form.inputs;
        let matrices = [a, b, form.c];
        let State::Ready(engine) = &self.state else {
            return issuer.refuse(Fault::Matmul(needs(call, "A_TYPE::layout != LayoutMode::NONE")));
        };
        let is_interleaved = |matrix: &MatrixType| matches!(matrix.layout, Layout::Bsngd | Layout::Sbngd);
        let [count_a, count_b] = batches.counts;
        let fewer = count_a.min(count_b);
        let uneven = MatmulFault::Shape {
            what: call,
            rule: "max(batchA, batchB) % min(batchA, batchB) = 0",
            values: format!("batchA = {count_a}, batchB = {count_b}").into(),
        };
        let lacks_axes = self.tiling.axes.iter().any(|axes| axes.n == 0 || axes.d == 0);
        let is_supplied = [a, b].iter().any(|input| input.home == Home::Ub || input.has_callback);
        let rules = [
            (
                matrices.iter().any(|matrix| matrix.layout == Layout::None),
                needs(call, "A_TYPE::layout, B_TYPE::layout, C_TYPE::layout != LayoutMode::NONE"),
            ),
            (a.layout != b.layout, needs(call, "A_TYPE::layout == B_TYPE::layout")),
            (form.config.template != MatmulTemplate::Norm, needs(call, "CFG_NORM")),
            (form.is_int4(), excludes(call, "int4b_t")),
            (form.options.is_dual_master, excludes(call, "enableMixDualMaster")),
            (is_interleaved(&form.c) && output.is_sequential, excludes("enSequentialWrite", INTERLEAVED)),
            (
                matrices.iter().any(|matrix| is_interleaved(matrix) && matrix.format == Format::Nz),
                excludes("CubeFormat::NZ", INTERLEAVED),
            ),
            (fewer == 0 || !count_a.max(count_b).is_multiple_of(fewer), uneven),
            (
                matrices.iter().any(is_interleaved) && lacks_axes,
                needs(call, "SetALayout, SetBLayout, SetCLayout"),
            ),
            (is_supplied, MatmulFault::NotModelled("IterateBatch (TPosition::VECOUT, MatmulCallBackFunc)")),
            (form.is_quantised(), MatmulFault::NotModelled("IterateBatch (SetQuantScalar, SetQuantVector)")),
            (
                self.is_too_large(engine, batches),
                MatmulFault::NotModelled(
                    "IterateBatch (batchA, batchB > 2^20 || B × S × N × G × D, M × N, M × K, K × N > 2^34)",
                ),
            ),
        ];
        refuse_first(issuer, rules)?;
        self.overflow(issuer, engine, batches).map_or(Some(()), |fault| issuer.refuse(fault))
    }

    fn is_too_large(&self, engine: &Engine<Operands>, batches: Batches) -> bool {
        let elements =
            |extents: &[u64]| extents.iter().fold(1_u64, |all, extent| all.saturating_mul(*extent.max(&1)));
        let [m, n, k] = engine.progress.extents;
        let planned = [engine.tiling.single_core_m, engine.tiling.single_core_n].map(u64::from);
        let layouts =
            self.tiling.axes.map(|Axes { b, s, n, g, d }| elements(&[b, s, n, g, d].map(u64::from)));
        let sizes = [[m, n], [m, k], [k, n], planned].map(|matrix| elements(&matrix));
        let products = u64::from(batches.counts[0].max(batches.counts[1])) * (u64::from(batches.round) + 1);
        products > MAX_PRODUCTS || layouts.into_iter().chain(sizes).any(|size| size > MAX_ELEMENTS)
    }

    /// The matrices that the batch mode loads at once have to fit L1.
    fn overflow(&self, issuer: &Issuer, engine: &Engine<Operands>, batches: Batches) -> Option<Fault> {
        let counts = match self.form.options.batch_mode {
            BatchMode::AllFit => batches.counts,
            BatchMode::OneFits => [1; 2],
            BatchMode::NoneFits => return None,
        };
        let group = |operand: usize, name: &str| BufferGroup {
            name: name.into(),
            count: counts[operand].into(),
            bytes: self.padded_elements(engine, operand) * self.form.config.input.size(),
        };
        let buffers = vec![group(0, "batchA"), group(1, "batchB")];
        let capacity = issuer.machine.chip.capacity(Memory::L1);
        (BufferGroup::total(&buffers) > capacity).then_some(Fault::Capacity {
            memory: Memory::L1,
            capacity,
            buffers,
        })
    }

    /// The layouts ask for more matrices of an operand than the call has given.
    fn broadcast_fault(&self, operand: usize, batches: Batches) -> MatmulFault {
        let [a, b, _] = self.tiling.axes;
        let [count_a, count_b] = batches.counts;
        let values = format!(
            "batchA = {count_a}, batchB = {count_b}, A (B, N, G) = ({}, {}, {}), B (B, N, G) = ({}, {}, {})",
            a.b, a.n, a.g, b.b, b.n, b.g
        );
        let what = ["IterateBatch (batchA)", "IterateBatch (batchB)"][operand];
        MatmulFault::Shape {
            what,
            rule: "ALayoutInfoG / batchA = BLayoutInfoG / batchB",
            values: values.into(),
        }
    }
}

/// The elements from one row of a matrix to its next, where the matrices' rows of `width` take turns.
fn row_of(layout: Layout, axes: Axes, width: u64) -> u64 {
    let batches = if layout == Layout::Sbngd { axes.b } else { 1 };
    width * u64::from(axes.n) * u64::from(axes.g) * u64::from(batches)
}

/// Where the matrix `number` starts, for a round of `IterateNBatch`: `CalcNBatchoffset`.
fn round_offset(layout: Layout, axes: Axes, width: u64, number: u64) -> u64 {
    let heads = (u64::from(axes.n) * u64::from(axes.g)).max(1);
    match layout {
        Layout::Sbngd => number * width,
        Layout::Bsngd => (number / heads * u64::from(axes.s) * heads + number % heads) * width,
        _ => number * u64::from(axes.s) * width,
    }
}
