//! Asks why a finished run's values are wrong.

use ascend_report::Finding;

use super::SourceRun;
use crate::outputs::OutputRun;
use crate::why::Subject;

impl SourceRun {
    /// Once the run has finished, works for about `budget` units on the causes of its wrong values, which its report
    /// then names. Returns whether that is done. It costs nothing if the values pass.
    pub fn explain(&self, budget: u64) -> bool {
        self.outputs.iter().all(|output| self.why(output).explain(budget))
    }

    /// Adds to a `finding` why the element `index` of the output `name` is not what some other reference has `expected`.
    pub fn explain_element(&self, name: &str, index: u64, expected: f64, finding: &mut Finding) {
        if let Some(output) = self.outputs.iter().find(|output| output.run.problem.output().name == name) {
            self.why(output).explain_element(index, expected, finding);
        }
    }

    pub(crate) fn why<'a>(&'a self, output: &'a OutputRun) -> Subject<'a> {
        Subject {
            run: &output.run,
            data: &output.data,
            allocation: output.allocation,
            has_reference: output.against.is_some(),
            is_against_simulation: output.is_against_simulation,
            inquiries: &output.inquiries,
            inputs: self.inputs.iter().map(|input| &input.spec).collect(),
            setup: &self.setup,
        }
    }
}
