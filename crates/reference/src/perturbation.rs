//! Encloses the results of a reference that can only be called, by calling it on inputs that are moved in their last
//! places. A kernel that gets the right result for such inputs is as good as its type allows.

use alloc::{vec, vec::Vec};

use ascend_device::DType;
use rand_core::Rng;
use rand_pcg::Pcg32;

use crate::enclosure::{Enclosure, Precision};
use crate::{TensorSpec, numbers};

/// How often the reference is called on moved inputs.
pub const ROUNDS: u64 = 6;
/// Units in the last place that an input is moved by, at most.
const MOVE: f64 = 2.0;
/// A few rounds do not find the worst case, so their spread is taken this many times.
const MARGIN: f64 = 4.0;
/// Units in the last place of the output's largest element that are put down to the kernel's own steps.
const OWN_ERROR: f64 = 8.0;

/// A tensor's elements.
pub fn values(spec: &TensorSpec, bytes: &[u8]) -> Vec<f64> {
    let mut values = vec![0.0; spec.elements() as usize];
    numbers::load(spec.dtype, bytes, 0, 1, &mut values);
    values
}

/// Input number `stream` in one round. The first two move all elements one way, the others each at random.
pub fn moved(values: &[f64], precision: Precision, round: u64, stream: u64) -> Vec<f64> {
    let mut rng = Pcg32::new(round, stream);
    let mut direction = || match round {
        0 => 1.0,
        1 => -1.0,
        _ => f64::from(rng.next_u32() as i32) / f64::from(i32::MAX),
    };
    values.iter().map(|value| value * (1.0 + MOVE * precision.epsilon * direction())).collect()
}

/// `exact` is the reference's result for an output of `dtype`, and `rounds` are those for the moved inputs.
pub fn enclose(exact: &[f64], rounds: &[&[f64]], dtype: DType, precision: Precision) -> Vec<Enclosure> {
    let largest = exact.iter().fold(0.0, |largest: f64, value| largest.max(value.abs()));
    let element = |(index, value): (usize, &f64)| {
        let seen = Enclosure::around(*value, rounds.iter().filter_map(|round| round.get(index).copied()));
        match dtype.is_integer() {
            true => seen,
            false => seen.widened(MARGIN * seen.radius() + OWN_ERROR * precision.epsilon * largest),
        }
    };
    exact.iter().enumerate().map(element).collect()
}
