//! One run's outputs, for other runs of the same problem to be held against.

use alloc::{string::String, vec::Vec};

use ascend_device::DType;
use ascend_engine::data::tolerances;
use ascend_engine::run::Run;
use ascend_reference::{Enclosure, Tolerances};
use ascend_report::{Code, Finding};
use ascend_source::ObservedOutput;
use ascend_spec::Key;
use ascend_spec::text::{Grouped, Text, text};

#[derive(Debug, PartialEq)]
pub(crate) struct Yardstick(Vec<Output>);

#[derive(Debug, PartialEq)]
struct Output {
    name: String,
    dtype: DType,
    elements: u64,
    bytes: Vec<u8>,
}

fn result<'a>(output: &ObservedOutput<'a>) -> Option<(&'a Run, &'a [u8])> {
    let run = output.run?;
    Some((run, &run.outcome.as_ref()?.output.as_ref()?[..]))
}

impl Yardstick {
    /// `None` if they would prove nothing: there are no values, or much of them is NaN or infinite.
    pub fn of(outputs: &[ObservedOutput]) -> Option<Self> {
        let copy = |output: &ObservedOutput| {
            let spec = &output.spec;
            let bytes = result(output)?.1.into();
            Some(Output {
                name: spec.name.clone().into(),
                dtype: spec.dtype,
                elements: spec.elements(),
                bytes,
            })
        };
        let outputs: Vec<Output> = outputs.iter().map(copy).collect::<Option<_>>()?;
        let elements: u64 = outputs.iter().map(|output| output.elements).sum();
        let finite: u64 = outputs.iter().map(Output::finite).sum();
        (2 * finite > elements).then_some(Self(outputs))
    }

    /// How the first output that differs does.
    pub fn difference(&self, outputs: &[ObservedOutput]) -> Option<Finding> {
        let is_alike = |(own, other): (&Output, &ObservedOutput)| {
            own.elements == other.spec.elements() && result(other).is_some()
        };
        let message = if self.0.len() == outputs.len() && self.0.iter().zip(outputs).all(is_alike) {
            self.0.iter().zip(outputs).find_map(|(own, other)| own.difference(other))?
        } else {
            Text::new(
                "Its outputs are not those of the run that it is compared with.",
                "它的输出张量与用作对照的运行不同。",
            )
        };
        Some(Finding::new(Code::WrongValues, message, Text::default()))
    }
}

impl Output {
    fn get(&self, index: u64) -> f64 {
        self.dtype.get(&self.bytes, index).unwrap_or(f64::NAN)
    }

    fn finite(&self) -> u64 {
        (0..self.elements).filter(|index| self.get(*index).is_finite()).count() as u64
    }

    /// One element is enough, unless `errorTol` is given.
    fn difference(&self, other: &ObservedOutput) -> Option<Text> {
        let (run, bytes) = result(other).filter(|(_, bytes)| **bytes != *self.bytes)?;
        let Tolerances { rtol, atol, error_tol } = tolerances(&run.scenario);
        // Two results that match one reference may lie on either side of it.
        let sides = if other.reference.is_some() { 2.0 } else { 1.0 };
        let allowed = Tolerances { rtol: sides * rtol, atol: sides * atol, error_tol };
        let actual = |index| other.spec.dtype.get(bytes, index).unwrap_or(f64::NAN);
        let differs = |index: &u64| {
            let expected = self.get(*index);
            let actual = actual(*index);
            if expected.is_finite() {
                !Enclosure::exact(expected).admits(actual, self.dtype, allowed)
            } else {
                expected != actual && !(expected.is_nan() && actual.is_nan())
            }
        };
        let mut different = (0..self.elements).filter(differs);
        let index = different.next()?;
        let count = Grouped(1 + different.count() as u64);
        if run.scenario.is_set(Key::ErrorTol) && count.0 as f64 <= error_tol * self.elements as f64 {
            return None;
        }
        let name = &self.name;
        let total = Grouped(self.elements);
        let expected = self.get(index) as f32;
        let actual = actual(index) as f32;
        Some(text!(
            "It changes the result, in {count} of the {total} elements of {name}. Element {index} is {actual:?}, and was {expected:?}.",
            "它改变了计算结果：{name} 的 {total} 个元素中有 {count} 个不同。第 {index} 个元素是 {actual:?}，原为 {expected:?}。"
        ))
    }
}
