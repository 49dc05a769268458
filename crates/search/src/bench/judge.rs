//! Tells wrong values from those that rounding has moved, and from those that the reference has no answer for.

use alloc::{rc::Rc, string::String, vec::Vec};

use ascend_device::DType;
use ascend_engine::data::tolerances;
use ascend_engine::run::Run;
use ascend_reference::formula::{Bounds, Formula};
use ascend_reference::{Enclosure, Precision, TensorSpec, Tolerances, perturbation};
use ascend_report::{Code, Finding};
use ascend_source::{ObservedOutput, SourceRun};
use ascend_spec::text::{Grouped, Text, text};

/// More wrong elements than this are not looked at.
const ENOUGH_WRONG: u64 = 1 << 16;

/// A reference that can only be called, such as a Python function.
pub trait Oracle {
    /// The elements of each output of the question, in its order; `None` for one that it says nothing of.
    ///
    /// # Errors
    /// Why it has no answer for these inputs.
    fn answer(&self, question: &Question) -> Result<Vec<Option<Vec<f64>>>, String>;
}

/// What an [`Oracle`] is asked.
pub struct Question<'a> {
    pub inputs: Vec<Operand>,
    /// The scalar arguments and attributes, as keys spell them.
    pub arguments: &'a [(String, String)],
    /// They have no values.
    pub outputs: Vec<Operand>,
}

/// A tensor in a [`Question`].
pub struct Operand {
    pub name: String,
    pub dtype: DType,
    pub shape: Vec<u64>,
    pub values: Vec<f64>,
}

impl Operand {
    fn new(spec: &TensorSpec, values: Vec<f64>) -> Self {
        Self { name: spec.name.clone().into(), dtype: spec.dtype, shape: spec.shape.clone(), values }
    }
}

/// The tensors of a run with values.
#[derive(Default)]
pub(super) struct Evidence<'a> {
    pub inputs: Vec<TensorSpec>,
    pub bytes: Vec<Rc<Vec<u8>>>,
    pub outputs: Vec<ObservedOutput<'a>>,
    pub arguments: Vec<(String, String)>,
}

#[derive(Default)]
pub(super) struct Judgement {
    /// The reference is NaN, infinite or past its type's range somewhere.
    pub is_undefined: bool,
    /// The oracle has no answer.
    pub is_refused: bool,
    /// More elements than `errorTol` allows are beyond the tolerance and rounding together.
    pub is_wrong: bool,
    /// One of those is NaN or infinite.
    pub is_not_finite: bool,
    /// The outputs that the oracle has answered for.
    pub asked: Vec<String>,
    /// What the oracle's answer shows, which the run knows nothing of.
    pub findings: Vec<Finding>,
    /// What the first of them is about.
    pub first_difference: Option<Difference>,
}

/// An output that is not what the oracle has.
pub(super) struct Difference {
    output: String,
    /// How much of it differs.
    headline: Text,
    first: Wrong,
}

/// An element that nothing excuses.
struct Wrong {
    index: u64,
    expected: f64,
    actual: f64,
}

fn actual(run: &Run, index: u64) -> f64 {
    let bytes = run.outcome.as_ref().and_then(|outcome| outcome.output.as_ref());
    bytes.and_then(|bytes| run.problem.output.get(bytes, index)).unwrap_or(f64::NAN)
}

impl Judgement {
    /// Holds some elements against their enclosures. If that fails the output, it gives their count and the first.
    fn weigh(
        &mut self,
        run: &Run,
        enclosures: impl Iterator<Item = (u64, Enclosure)>,
    ) -> Option<(u64, Wrong)> {
        let spec = run.problem.output();
        let tolerances = tolerances(&run.scenario);
        let mut first = None;
        let mut count = 0;
        let mut is_not_finite = false;
        let tolerated = (tolerances.error_tol * spec.elements() as f64) as u64;
        for (index, enclosure) in enclosures {
            let actual = actual(run, index);
            self.is_undefined |= !enclosure.fits(spec.dtype);
            if !enclosure.admits(actual, spec.dtype, tolerances) {
                first.get_or_insert(Wrong { index, expected: enclosure.value, actual });
                is_not_finite |= !actual.is_finite();
                count += 1;
            }
            if count > tolerated + ENOUGH_WRONG {
                break;
            }
        }
        let first = first.filter(|_| count > tolerated)?;
        self.is_wrong = true;
        self.is_not_finite |= is_not_finite;
        Some((count, first))
    }
}

impl Evidence<'_> {
    pub fn judge(mut self, oracle: Option<&dyn Oracle>) -> Judgement {
        let mut judgement = Judgement::default();
        for number in 0..self.outputs.len() {
            let formula = self.outputs[number].formula.take();
            self.against_reference(&self.outputs[number], formula, &mut judgement);
        }
        if let Some(Err(why)) =
            oracle.filter(|_| !self.outputs.is_empty()).map(|it| self.against_oracle(it, &mut judgement))
        {
            judgement.is_refused = true;
            let message = text!("The reference function fails: {why}", "参考函数出错：{why}");
            judgement.findings.push(Finding::new(Code::InvalidScenario, message, Text::default()));
        }
        judgement
    }

    fn precision(&self, output: &ObservedOutput) -> Precision {
        let specs = self.inputs.iter().chain(self.outputs.iter().map(|output| &output.spec));
        let dtypes: Vec<DType> = specs.map(|spec| spec.dtype).collect();
        Precision::new(&dtypes, output.run.map_or(0.0, |run| tolerances(&run.scenario).rtol))
    }

    fn against_reference(
        &self,
        output: &ObservedOutput,
        formula: Option<Formula>,
        judgement: &mut Judgement,
    ) {
        let TensorSpec { dtype, .. } = output.spec;
        let all = 0..output.spec.elements();
        let bounds = |formula| Bounds::new(formula, self.bytes.clone(), self.precision(output));
        let Some((run, outcome)) = output.run.and_then(|run| Some((run, run.outcome.as_ref()?))) else {
            // The kernel has stopped, perhaps on the very division by zero that the formula has too.
            judgement.is_undefined |=
                formula.is_some_and(|it| bounds(it).at(all).any(|(_, it)| !it.fits(dtype)));
            return;
        };
        let Some(reference) = output.reference else { return };
        let expected = |index| dtype.get(reference, index).unwrap_or(f64::NAN);
        let mismatches = outcome.wrong.runs_in(all.clone()).flatten();
        match formula {
            None => {
                _ = judgement.weigh(run, mismatches.map(|index| (index, Enclosure::exact(expected(index)))))
            }
            Some(_) if ascend_reference::has_non_finite(dtype, reference) => judgement.is_undefined = true,
            Some(_) if outcome.wrong.is_empty() => {}
            Some(formula) => _ = judgement.weigh(run, bounds(formula).at(mismatches)),
        }
    }

    fn against_oracle(&self, oracle: &dyn Oracle, judgement: &mut Judgement) -> Result<(), String> {
        let exact = oracle.answer(&self.question(|_, _, values| values))?;
        let mut rounds = Vec::new();
        for (number, (output, exact)) in self.outputs.iter().zip(&exact).enumerate() {
            let Some(exact) = exact else { continue };
            let dtype = output.spec.dtype;
            judgement.asked.push(output.spec.name.clone().into());
            judgement.is_undefined |= exact.iter().any(|value| !Enclosure::exact(*value).fits(dtype));
            let Some(run) = output.run.filter(|_| !judgement.is_undefined) else { continue };
            let tolerances: Tolerances = tolerances(&run.scenario);
            let differs = |(index, value): &(u64, &f64)| {
                !Enclosure::exact(**value).admits(actual(run, *index), dtype, tolerances)
            };
            let mismatches: Vec<u64> = (0..).zip(exact).filter(differs).map(|(index, _)| index).collect();
            if mismatches.is_empty() {
                continue;
            }
            let precision = self.precision(output);
            for round in rounds.len() as u64..perturbation::ROUNDS {
                rounds.push(oracle.answer(&self.question(
                    |stream, spec, values| match spec.dtype.is_integer() {
                        true => values,
                        false => perturbation::moved(&values, precision, round, stream),
                    },
                ))?);
            }
            let results: Vec<&[f64]> =
                rounds.iter().filter_map(|round| round.get(number)?.as_deref()).collect();
            let enclosures = perturbation::enclose(exact, &results, dtype, precision);
            let wrong =
                judgement.weigh(run, mismatches.into_iter().map(|index| (index, enclosures[index as usize])));
            if let Some((count, first)) = wrong {
                let difference = Difference::new(&output.spec, count, first);
                judgement.findings.push(difference.finding(count));
                judgement.first_difference.get_or_insert(difference);
            }
        }
        Ok(())
    }

    /// `adjust` is given each input's number, its type and shape, and its values.
    fn question(&self, adjust: impl Fn(u64, &TensorSpec, Vec<f64>) -> Vec<f64>) -> Question<'_> {
        let input = |(number, (spec, bytes)): (u64, (&TensorSpec, &Rc<Vec<u8>>))| {
            Operand::new(spec, adjust(number, spec, perturbation::values(spec, bytes)))
        };
        Question {
            inputs: (0..).zip(self.inputs.iter().zip(&self.bytes)).map(input).collect(),
            arguments: &self.arguments,
            outputs: self.outputs.iter().map(|output| Operand::new(&output.spec, Vec::new())).collect(),
        }
    }
}

impl Difference {
    fn new(spec: &TensorSpec, count: u64, first: Wrong) -> Self {
        let name = &spec.name;
        let wrong = Grouped(count);
        let least = if count > ENOUGH_WRONG { Text::new("At least ", "至少") } else { Text::default() };
        let total = Grouped(spec.elements());
        let headline = text!(
            "{least}{wrong} of the {total} elements of {name} differ from the reference function's by more than rounding explains.",
            "{name} 的 {total} 个元素中{least}有 {wrong} 个与参考函数的结果不符，且不能用舍入误差解释。"; least
        );
        Self { output: name.clone().into(), headline, first }
    }

    fn finding(&self, count: u64) -> Finding {
        let index = self.first.index;
        let actual = self.first.actual as f32;
        let expected = self.first.expected as f32;
        let element = text!(
            "Element {index} is {actual:?}, and should be {expected:?}.",
            "第 {index} 个元素是 {actual:?}，应为 {expected:?}。"
        );
        let mut finding = Finding::new(Code::WrongValues, self.headline.then(&element), Text::default());
        finding.count = count;
        finding.element = Some(index);
        finding
    }

    /// Puts the cause in place of the bare element, if one is found.
    pub fn explain(&self, run: &SourceRun, finding: &mut Finding) {
        let mut explained = finding.clone();
        explained.message = self.headline.clone();
        run.explain_element(&self.output, self.first.index, self.first.expected, &mut explained);
        if explained.message != self.headline {
            *finding = explained;
        }
    }
}
