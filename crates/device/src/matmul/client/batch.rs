//! `IterateBatch`: many products of one shape. The places of their matrices are those of Huawei's
//! `batch_scheduler_base.h`, `batch_copy_cube_in.h` and `batch_matmul_utils.h`.
//!
//! The library loads a whole batch into L1 at once. Here each product loads its own operands, block by block.

use alloc::{format, vec};

use super::compute::Output;
use super::form::{Axes, BatchMode, Format, Home, Layout};
use super::operands::Operands;
use super::protocol::Completion;
use super::{MatmulClient, State};
use crate::chip::{FRACTAL, Memory, Pipe};
use crate::fault::{BufferGroup, Fault, MatmulFault};
use crate::isa::{Atomic, OperandOrder};
use crate::matmul::MatmulTemplate;
use crate::matmul::engine::Engine;
use crate::opcode::Call;

/// More than any chip's GM holds of the smallest products.
const MAX_BATCHES: u64 = 1 << 24;
/// The most elements of one layout, which keeps every offset far from overflowing.
const MAX_ELEMENTS: u64 = 1 << 40;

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
        if let Some(fault) = self.batch_fault(output, batches) {
            self.on(call, |issuer| issuer.refuse(fault));
        }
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

    /// What the page of `IterateBatch` forbids, or the model lacks.
    fn batch_fault(&self, output: Output, batches: Batches) -> Option<Fault> {
        let what = "IterateBatch";
        let form = &self.form;
        let [a, b] = form.inputs;
        let [count_a, count_b] = batches.counts.map(u64::from);
        let is_interleaved = |layout| matches!(layout, Layout::Bsngd | Layout::Sbngd);
        let elements = |Axes { b, s, n, g, d }: Axes| {
            [b, s, n, g, d]
                .into_iter()
                .fold(1_u64, |product, extent| product.saturating_mul(extent.max(1).into()))
        };
        let State::Ready(engine) = &self.state else {
            return Some(Fault::Matmul(MatmulFault::Needs { what, needs: "LayoutMode" }));
        };
        let [m, n, k] = engine.progress.extents;
        let matrices = count_a.max(count_b).saturating_mul(u64::from(batches.round) + 1);
        let largest = self
            .tiling
            .axes
            .map(elements)
            .into_iter()
            .chain([m.max(n).saturating_mul(k.max(m.min(n)))])
            .max();
        let fault = if [a, b, form.c].iter().any(|matrix| matrix.layout == Layout::None) {
            MatmulFault::Needs { what, needs: "LayoutMode (A, B, C)" }
        } else if a.layout != b.layout {
            MatmulFault::Needs { what, needs: "A_TYPE::layout == B_TYPE::layout" }
        } else if form.config.template != MatmulTemplate::Norm {
            MatmulFault::Needs { what, needs: "CFG_NORM" }
        } else if form.is_int4() {
            MatmulFault::Excludes { what, with: "int4b_t" }
        } else if form.options.is_dual_master {
            MatmulFault::Excludes { what, with: "enableMixDualMaster" }
        } else if is_interleaved(form.c.layout) && output.is_sequential {
            MatmulFault::Excludes { what: "enSequentialWrite", with: "LayoutMode::BSNGD, LayoutMode::SBNGD" }
        } else if [a, b, form.c]
            .iter()
            .any(|matrix| is_interleaved(matrix.layout) && matrix.format == Format::Nz)
        {
            MatmulFault::Excludes { what: "CubeFormat::NZ", with: "LayoutMode::BSNGD, LayoutMode::SBNGD" }
        } else if [a, b].iter().any(|input| input.home == Home::Ub || input.has_callback) {
            MatmulFault::NotModelled("IterateBatch (TPosition::VECOUT, MatmulCallBackFunc)")
        } else if form.is_quantised() {
            MatmulFault::NotModelled("IterateBatch (SetQuantScalar, SetQuantVector)")
        } else if matrices > MAX_BATCHES
            || largest > Some(MAX_ELEMENTS)
            || largest?.saturating_mul(matrices) > 1 << 56
        {
            MatmulFault::NotModelled("IterateBatch (> 2^24 × 2^40)")
        } else if count_a.min(count_b) == 0 || !count_a.max(count_b).is_multiple_of(count_a.min(count_b)) {
            let values = format!("batchA = {count_a}, batchB = {count_b}").into();
            MatmulFault::Shape { what, rule: "max(batchA, batchB) % min(batchA, batchB) = 0", values }
        } else if is_interleaved(a.layout) && self.tiling.axes.iter().any(|axes| axes.n == 0 || axes.d == 0) {
            MatmulFault::Needs { what, needs: "SetALayout, SetBLayout, SetCLayout" }
        } else {
            return self.overflow(engine, batches);
        };
        Some(Fault::Matmul(fault))
    }

    /// The matrices that the batch mode loads at once have to fit L1.
    fn overflow(&self, engine: &Engine<Operands>, batches: Batches) -> Option<Fault> {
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
        let capacity = self.core.chip().capacity(Memory::L1);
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
