//! Joins `ascend-reference` to a scenario on one side and to a report on the other.

use alloc::{format, string::String, vec::Vec};

use ascend_device::record::ElementSet;
use ascend_reference::{Comparison, MatmulShape, Operation, Problem, TensorSpec, Tolerances};
use ascend_report::{Finding, Mismatch, Values, Verdict, messages};
use ascend_spec::order::sort_by_number;
use ascend_spec::{Kernel, Key, Scenario};

const LISTED_MISMATCHES: usize = 100;

pub fn problem(scenario: &Scenario) -> Problem {
    let operation = match scenario.kernel() {
        Kernel::SplitM | Kernel::Matmul => {
            let [m, n, k] = [Key::M, Key::N, Key::K].map(|key| scenario.integer(key).into());
            let [trans_a, trans_b, is_bias] =
                [Key::TransA, Key::TransB, Key::IsBias].map(|key| scenario.flag(key));
            Operation::Matmul(MatmulShape { m, n, k, trans_a, trans_b, is_bias })
        }
        _ => Operation::Add { shape: scenario.shape() },
    };
    Problem {
        operation,
        input: scenario.dtype(),
        output: scenario.output_dtype(),
        seed: scenario.integer(Key::Seed),
    }
}

pub fn tolerances(scenario: &Scenario) -> Tolerances {
    let [rtol, atol, error_tol] = [Key::Rtol, Key::Atol, Key::ErrorTol].map(|key| scenario.real(key));
    Tolerances { rtol, atol, error_tol }
}

/// The values of a run that was not compared.
pub fn skipped_values(Tolerances { rtol, atol, error_tol }: Tolerances, total: u64) -> Values {
    let mut values = Values::default();
    values.total = total;
    values.rtol = rtol;
    values.atol = atol;
    values.error_tol = error_tol;
    values
}

pub(crate) fn hash(comparison: &Comparison) -> String {
    format!("{:016x}", comparison.hash())
}

/// The result. An element that was never written is a mismatch, whatever it holds.
pub(crate) fn values(
    comparison: &Comparison,
    actual: &[u8],
    expected: &[u8],
    written: &ElementSet,
) -> Values {
    let Comparison { total, tolerances, .. } = *comparison;
    let mismatches = comparison.wrong.len() + total - written.len();
    let error_ratio = if total == 0 { 0.0 } else { mismatches as f64 / total as f64 };
    let wrong = comparison.wrong.runs_in(0..total).flatten().take(LISTED_MISMATCHES);
    let mut first: Vec<u64> =
        written.gaps_in(0..total).flatten().take(LISTED_MISMATCHES).chain(wrong).collect();
    sort_by_number(&mut first, |index| (*index).into());
    let describe = |index: u64| {
        let value = |bytes| comparison.dtype.get(bytes, index);
        let mut mismatch = Mismatch::new(index, value(expected), value(actual));
        mismatch.written = written.contains(index);
        mismatch
    };
    let mut values = skipped_values(tolerances, total);
    values.verdict = if error_ratio <= tolerances.error_tol { Verdict::Pass } else { Verdict::Fail };
    values.mismatches = mismatches;
    values.error_ratio = error_ratio;
    values.max_abs_error = comparison.max_abs_error;
    values.hash = Some(hash(comparison));
    values.first_mismatches = first.into_iter().take(LISTED_MISMATCHES).map(describe).collect();
    values
}

/// The notes about those of `tensors` that have no elements.
pub fn empty_tensors(tensors: &[TensorSpec]) -> Vec<Finding> {
    let shapes: Vec<_> = tensors.iter().map(|tensor| (&*tensor.name, &*tensor.shape)).collect();
    messages::empty_tensors(&shapes)
}
