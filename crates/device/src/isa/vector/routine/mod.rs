//! Calls with many operands, or operands in a layout: most of the library, and a few instructions.
//!
//! The header describes each operand as a [`View`], so layouts, padding and broadcasts are its matter. What is left is
//! a formula on dense arrays, in the other files here. Each says which operands it takes, in their order.

mod lanewise;
mod norms;
mod number;
mod random;
mod softmax;
mod sort;
mod view;

use alloc::vec::Vec;
use core::ops::Range;

use self::number::{Array, Cycle, Number};
use self::view::Placed;
pub use self::view::{Element, View};
use super::lanes::Region;
use super::overlap::overlap;
use super::unit::{Pack, Unit};
use super::{Extent, Mode, Scratch, VectorCall};
use crate::chip::Memory;
use crate::dtype::DType;
use crate::fault::{Breach, Fault, Harm};
use crate::isa::{Issue, Issuer};
use crate::library::{InPlace, Options, in_place};
use crate::machine::tape::{Feed, Flow, LibraryOutput};
use crate::memory::Address;
use crate::opcode::{Call, Op};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Routine {
    pub op: Op,
    /// One that is left out is `Source::None`, here and in `inputs`.
    pub outputs: Vec<View>,
    /// The first gives the type that the chip has to have.
    pub inputs: Vec<View>,
    /// [`Extent::Rows`]: the rows that are reduced or sorted, and how much of each is not padding.
    pub extent: Extent,
    pub mode: Mode,
    pub scratch: Scratch,
    pub options: Options,
}

/// The inputs of a formula, and the shape of its first.
pub(super) struct Operands {
    inputs: Vec<Option<Array>>,
    rows: usize,
    columns: usize,
    pitch: usize,
    /// How many elements each output takes.
    wanted: Vec<usize>,
    mode: Mode,
    has_values: bool,
}

/// What a formula gives for one output. If that has more elements, each of these fills an equal share of it.
enum Outcome {
    Numbers(Vec<Number>),
    /// Already in the output's type.
    Elements(Pack),
}

/// Gives `None` if the marks depend on values that the run does not have.
type Formula = fn(&Operands) -> Option<Vec<Outcome>>;

fn formula(op: Op) -> Option<Formula> {
    use Op::*;
    Some(match op {
        ProposalConcat | ProposalExtract | Extract | Interleave | DeInterleave | Transpose4D => {
            lanewise::copy
        }
        ConfusionTranspose | TransData | Pad | UnPad => lanewise::copy,
        Where | SelectWithBytesMask => lanewise::choose,
        DropOut => lanewise::drop_out,
        AscendQuant => lanewise::quantise_in_halves,
        Quantize => lanewise::quantise,
        AscendDequant | Dequantize => lanewise::dequantise,
        AscendAntiQuant | AntiQuantize => lanewise::antiquantise,
        CastDequant => lanewise::dequantise_shorts,
        Fma => |it| it.map(|[a, b, c]| libm::fmaf(a, b, c)),
        IsNan => |it| it.test(|x, _| x.is_nan()),
        IsInf => |it| it.test(|x, _| x.is_infinite()),
        IsFinite => |it| it.test(|x, _| x.is_finite()),
        LogicalNot => |it| it.test(|x, _| x == 0.0),
        LogicalAnd | LogicalAnds => |it| it.test(|a, b| a != 0.0 && b != 0.0),
        LogicalOr | LogicalOrs => |it| it.test(|a, b| a != 0.0 || b != 0.0),
        LogicalXor => |it| it.test(|a, b| (a != 0.0) != (b != 0.0)),
        SinCos => lanewise::sin_cos,
        ReduceXorSum => lanewise::xor_sum,
        PhiloxRandom => random::philox,
        SoftMax | SoftmaxFlash => softmax::normalised,
        LogSoftMax => softmax::logarithmic,
        SimpleSoftMax => softmax::simple,
        SoftmaxFlashV2 => softmax::flash,
        SoftmaxFlashV3 => softmax::shifted_flash,
        SoftmaxGrad | SoftmaxGradFront => softmax::gradient,
        LayerNorm | DeepNorm | GroupNorm | BatchNorm | Normalize => norms::normalise,
        LayerNormGrad => norms::gradient,
        LayerNormGradBeta => norms::parameter_gradients,
        WelfordUpdate => norms::welford_update,
        WelfordFinalize => norms::welford_finalize,
        Sort32 | SortRuns => sort::into_pairs,
        MergeRuns => sort::pairs,
        RpSort16 | MergeProposals => sort::proposals,
        TopK | SortValues => sort::top,
        _ => return None,
    })
}

impl Issue for Routine {
    type Output = ();

    fn call(&self) -> Call {
        Call::Vector(self.op)
    }

    fn execute(self, issuer: &mut Issuer) -> Option<()> {
        let Self { op, outputs, inputs, extent, mode, scratch, options } = self;
        let typed = if op == Op::PhiloxRandom { outputs.first() } else { inputs.first() };
        let dtype = typed.map_or(DType::UInt8, |view| view.element.dtype());
        let start = Address::local(Memory::Ub, 0);
        let call = VectorCall { mode, scratch, options, ..VectorCall::new(op, dtype, start, [], extent) };
        let unit = &mut Unit::begin(issuer, &call)?;
        let Some(formula) = formula(op) else { return unit.refuse(&["views"], "dst, src") };
        let [rows, columns, pitch] = unit.matrix()?.map(|length| length as usize);
        unit.check_soft_max()?;

        let [outputs, inputs] = [&outputs, &inputs]
            .map(|views| views.iter().map(|view| unit.place(view)).collect::<Option<Vec<_>>>());
        let [outputs, inputs] = [outputs?, inputs?];
        let [writes, reads] =
            [&outputs, &inputs].map(|views| views.iter().filter_map(Placed::region).collect::<Vec<_>>());
        if writes.iter().all(|written| written.runs.is_empty()) {
            return Some(());
        }
        unit.check_apart(&reads, &writes)?;

        let longest = outputs.iter().chain(&inputs).map(Placed::len).max().unwrap_or(0);
        unit.machine.work += 16 * (longest * (outputs.len() + inputs.len())) as u64;
        let passes = unit.passes_for(longest as u64);
        unit.issue([&reads, &writes], passes, reads.len(), &mut |unit| {
            let operands = Operands {
                inputs: inputs.iter().map(|input| unit.fetch_view(input)).collect(),
                rows: rows.max(1),
                columns,
                pitch: pitch.max(1),
                wanted: outputs.iter().map(Placed::len).collect(),
                mode,
                has_values: unit.machine.has_values,
            };
            let Some(outcomes) = formula(&operands) else {
                return unit.report(Fault::NeedsValues);
            };
            outputs.iter().zip(outcomes).for_each(|(output, outcome)| unit.store_view(output, outcome));
            if unit.machine.keeps_tape() {
                unit.note_routine(&outputs, &inputs, [rows, columns, pitch].map(|length| length as u64));
            }
        })
    }
}

impl Unit<'_> {
    fn note_routine(&mut self, outputs: &[Placed], inputs: &[Placed], shape: [u64; 3]) {
        let feeds: Vec<_> = inputs.iter().map(|input| input.feed(self.slot)).collect();
        for (output, placed) in outputs.iter().enumerate() {
            if let Feed::Tensor(written, dtype) = placed.feed(self.slot) {
                let flow = LibraryOutput { output, dtype, ..self.library_output(feeds.clone(), shape) };
                self.machine.note_flow(written, Flow::Library(flow));
            }
        }
    }

    /// Holds the outputs to the rule of the call's page on overlap.
    fn check_apart(&mut self, reads: &[Region], writes: &[Region]) -> Option<()> {
        let is_shared = |at: &usize| writes[..*at].iter().any(|earlier| overlap(earlier, &writes[*at]));
        if let Some(at) = (0..writes.len()).find(is_shared) {
            self.breach(Breach::SharedOutputs(self.name_of(&writes[at])), Harm::Unproven)?;
        }
        let rule = in_place(&self.usage());
        // Its page lets only the result take the place of `x`.
        let is_strict = self.call.op == Op::LayerNorm;
        let may_share = |input: usize, output: usize| {
            rule == InPlace::Allowed && (!is_strict || (input == 0 && output == 0))
        };
        let clashes = |input: usize, read: &Region| {
            writes
                .iter()
                .enumerate()
                .any(|(output, written)| !may_share(input, output) && overlap(read, written))
        };
        match reads.iter().enumerate().find(|(input, read)| clashes(*input, read)) {
            Some((_, read)) => {
                self.breach(Breach::Overlap(self.name_of(read)), Harm::certain_if(rule == InPlace::Wrong))
            }
            None => Some(()),
        }
    }
}

impl Operands {
    fn array(&self, number: usize) -> Option<&Array> {
        self.inputs.get(number)?.as_ref().filter(|array| array.len > 0)
    }

    /// An input as numbers, if it is given. Indices past its end go round, which spreads a scalar or a row.
    fn optional(&self, number: usize) -> Option<Cycle> {
        self.array(number).map(Array::numbers)
    }

    /// The same with a `usual` value for an input that is left out.
    fn or(&self, number: usize, usual: f32) -> Cycle {
        self.optional(number).unwrap_or_else(|| Cycle::of(usual))
    }

    fn input(&self, number: usize) -> Cycle {
        self.or(number, 0.0)
    }

    fn wanted(&self, output: usize) -> usize {
        self.wanted.get(output).copied().unwrap_or(0)
    }

    /// The indices of each row of the first input, with its padding.
    fn each_row(&self) -> impl Iterator<Item = Range<usize>> + use<> {
        let width = self.array(0).map_or(0, |first| first.len) / self.rows;
        (0..self.rows).map(move |row| row * width..(row + 1) * width)
    }

    /// Those of a row that are not padding. A row of `GroupNorm` has several pieces, each with its own.
    fn unpadded(&self, row: Range<usize>) -> impl Iterator<Item = usize> + Clone + use<> {
        let Self { columns, pitch, .. } = *self;
        row.filter(move |index| index % pitch < columns)
    }
}
