//! Joins `ascend-reference` to a scenario on one side and to a report on the other.

use alloc::{format, string::String, vec::Vec};

use ascend_device::record::ElementSet;
pub(crate) use ascend_reference::{
    Comparison, Data, MatmulShape, Operation, Problem, TensorSpec, Tolerances, share,
};

use crate::{Kernel, Key, Mismatch, Scenario, Values, Verdict};

const LISTED_MISMATCHES: usize = 100;

pub(crate) fn problem(scenario: &Scenario) -> Problem {
    let operation = match scenario.kernel() {
        Kernel::Add | Kernel::Source => Operation::Add { shape: scenario.shape() },
        Kernel::SplitM | Kernel::Matmul => {
            let [m, n, k] = [Key::M, Key::N, Key::K].map(|key| scenario.integer(key).into());
            let [trans_a, trans_b, is_bias] =
                [Key::TransA, Key::TransB, Key::IsBias].map(|key| scenario.flag(key));
            Operation::Matmul(MatmulShape { m, n, k, trans_a, trans_b, is_bias })
        }
    };
    Problem {
        operation,
        input: scenario.dtype(),
        output: scenario.output_dtype(),
        seed: scenario.integer(Key::Seed),
    }
}

pub(crate) fn tolerances(scenario: &Scenario) -> Tolerances {
    let [rtol, atol, error_tol] = [Key::Rtol, Key::Atol, Key::ErrorTol].map(|key| scenario.real(key));
    Tolerances { rtol, atol, error_tol }
}

/// The values of a run that was not compared.
pub(crate) fn skipped_values(Tolerances { rtol, atol, error_tol }: Tolerances, total: u64) -> Values {
    Values { total, rtol, atol, error_tol, ..Values::default() }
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
    crate::order::sort_by_number(&mut first, |index| (*index).into());
    let finite = |number: f64| number.is_finite().then_some(number);
    let describe = |index: u64| {
        let [actual, expected] =
            [actual, expected].map(|bytes| comparison.dtype.get(bytes, index).and_then(finite));
        let relative_difference = actual
            .zip(expected)
            .and_then(|(actual, expected)| finite(((actual - expected) / expected).abs()));
        Mismatch { index, expected, actual, relative_difference, written: written.contains(index) }
    };
    Values {
        verdict: if error_ratio <= tolerances.error_tol { Verdict::Pass } else { Verdict::Fail },
        mismatches,
        error_ratio,
        max_abs_error: comparison.max_abs_error,
        hash: Some(hash(comparison)),
        first_mismatches: first.into_iter().take(LISTED_MISMATCHES).map(describe).collect(),
        ..skipped_values(tolerances, total)
    }
}
