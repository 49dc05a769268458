//! The normalisations but `RmsNorm`, their gradients, and Welford's algorithm.

use alloc::{vec, vec::Vec};

use super::number::{Number, sum};
use super::{Operands, Outcome};

/// `y` and each row's mean, variance and `1 / sqrt(variance + epsilon)`. The inputs are `x`, `gamma`, `beta` and
/// `epsilon`; the means and variances if they are given; and for `DeepNorm` `gx` and `alpha`.
pub(super) fn normalise(it: &Operands) -> Option<Vec<Outcome>> {
    let [x, beta, epsilon, gx] = [0, 2, 3, 6].map(|number| it.input(number));
    let [gamma, alpha] = [1, 7].map(|number| it.or(number, 1.0));
    let given = it.optional(4).zip(it.optional(5));
    let x = |index: usize| x.at(index) * alpha.at(0) + gx.at(index);
    let mut results: [Vec<Number>; 4] = Default::default();
    for (number, row) in it.each_row().enumerate() {
        let (mean, variance) = match &given {
            Some((means, variances)) => (means.at(number), variances.at(number)),
            None => {
                let lanes = it.unpadded(row.clone()).map(x);
                let count = lanes.clone().count() as f32;
                let mean = sum(lanes.clone()) / count;
                (mean, sum(lanes.map(|lane| (lane - mean) * (lane - mean))) / count)
            }
        };
        let scale = (variance + epsilon.at(0)).inverse_root();
        results[0].extend(row.map(|index| (x(index) - mean) * scale * gamma.at(index) + beta.at(index)));
        results[1].push(mean);
        results[2].push(variance);
        results[3].push(scale);
    }
    Some(results.map(Outcome::Numbers).into())
}

/// `LayerNormGrad`: `outputPdX` and `resForGamma`, from `x`, `dy`, the variances, the means, `gamma` and `epsilon`.
pub(super) fn gradient(it: &Operands) -> Option<Vec<Outcome>> {
    let [x, dy, variances, means, gamma, epsilon] = [0, 1, 2, 3, 4, 5].map(|number| it.input(number));
    let count = it.columns as f32;
    let mut results: [Vec<Number>; 2] = Default::default();
    for (number, row) in it.each_row().enumerate() {
        let scale = (variances.at(number) + epsilon.at(0)).inverse_root();
        let centred = |index: usize| x.at(index) - means.at(number);
        let weighted = |index: usize| dy.at(index) * gamma.at(index);
        let lanes = it.unpadded(row.clone());
        let by_variance =
            sum(lanes.clone().map(|at| weighted(at) * centred(at))) * scale * scale * scale * -0.5;
        let by_mean = sum(lanes.clone().map(weighted)) * scale * -1.0
            + by_variance * sum(lanes.map(centred)) * (-2.0 / count);
        let by_x =
            |at: usize| weighted(at) * scale + by_variance * centred(at) * (2.0 / count) + by_mean / count;
        results[0].extend(row.clone().map(by_x));
        results[1].extend(row.map(|index| centred(index) * scale));
    }
    Some(results.map(Outcome::Numbers).into())
}

/// `LayerNormGradBeta`: the gradients of `gamma` and `beta`, from `resForGamma` and `dy`.
pub(super) fn parameter_gradients(it: &Operands) -> Option<Vec<Outcome>> {
    let [normalised, dy] = [0, 1].map(|number| it.input(number));
    let down = |lane: &dyn Fn(usize) -> Number| {
        let column = |column| sum((0..it.rows).map(|row| lane(row * it.pitch + column)));
        Outcome::Numbers((0..it.pitch).map(column).collect())
    };
    Some(vec![down(&|index| normalised.at(index) * dy.at(index)), down(&|index| dy.at(index))])
}

/// The new means and sums of squares, from `x`, the old ones and `nRec`. Those past the true columns stay as they were.
pub(super) fn welford_update(it: &Operands) -> Option<Vec<Outcome>> {
    let [x, means, squares, share] = [0, 1, 2, 3].map(|number| it.input(number));
    let lane = |index: usize| {
        let mean = means.at(index);
        let square = squares.at(index);
        if index >= it.columns {
            return (mean, square);
        }
        let new_mean = mean + (x.at(index) - mean) * share.at(0);
        (new_mean, square + (x.at(index) - mean) * (x.at(index) - new_mean))
    };
    let (means, squares) = (0..it.wanted(0)).map(lane).unzip();
    Some(vec![Outcome::Numbers(means), Outcome::Numbers(squares)])
}

/// The mean and the variance. The inputs are each lane's mean and sum of squares; the counts of the first `columns`
/// lanes and of the rest; and the factors of the two weighted sums.
pub(super) fn welford_finalize(it: &Operands) -> Option<Vec<Outcome>> {
    let [means, squares, head, tail, mean_factor, variance_factor] =
        [0, 1, 2, 3, 4, 5].map(|number| it.input(number));
    let count = |index: usize| if index < it.columns { head.at(index) } else { tail.at(index) };
    let mean = sum((0..it.pitch).map(|index| means.at(index) * count(index))) * mean_factor.at(0);
    let spread = |at: usize| squares.at(at) + (means.at(at) - mean) * (means.at(at) - mean) * count(at);
    let variance = sum((0..it.pitch).map(spread)) * variance_factor.at(0);
    Some(vec![Outcome::Numbers(vec![mean]), Outcome::Numbers(vec![variance])])
}
