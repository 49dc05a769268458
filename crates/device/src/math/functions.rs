//! The library's functions that `libm` lacks.

use core::f64::consts::PI;

use libm::expf;

use super::reciprocal_estimate;

pub(crate) fn sigmoid(x: f32) -> f32 {
    1.0 / (1.0 + expf(-x))
}

/// What the tanh form of GELU takes the sigmoid of.
fn gelu_argument(x: f32) -> f32 {
    1.595_769 * (x + 0.044_715 * x * x * x)
}

pub(crate) fn gelu(x: f32) -> f32 {
    x * sigmoid(gelu_argument(x))
}

/// With `highPerformance`, `Reciprocal` stands in for the division (`gelu_impl.h`).
pub(crate) fn coarse_gelu(x: f32) -> f32 {
    let y = gelu_argument(x);
    x * reciprocal_estimate(1.0 + expf(-y.abs())) * expf(y.min(0.0))
}

pub(crate) fn coarse_faster_gelu(x: f32) -> f32 {
    x * reciprocal_estimate(1.0 + expf(-1.702 * x))
}

/// `sign` divides a number by its magnitude, exactly or not.
#[expect(clippy::approx_constant, reason = "the library's own coefficient")]
pub(crate) fn faster_gelu_v2(x: f32, sign: fn(f32) -> f32) -> f32 {
    let clipped = (0.7071 * x).abs().min(1.769) - 1.769;
    x * (sign(x + 1e-12) * (0.5 - 0.1444 * clipped * clipped) + 0.5)
}

pub(crate) fn digamma(x: f32) -> f32 {
    let x = f64::from(x);
    if x <= 0.0 && libm::floor(x) == x {
        return if x == 0.0 { (-1.0 / x) as f32 } else { f32::NAN };
    }
    // Reflect to the right of 0, climb to where the asymptotic series holds, and sum that.
    let (mut x, mut sum) = if x < 0.0 { (1.0 - x, -PI / libm::tan(PI * x)) } else { (x, 0.0) };
    while x < 10.0 {
        sum -= 1.0 / x;
        x += 1.0;
    }
    let square = 1.0 / (x * x);
    (sum + libm::log(x) - 0.5 / x - square * (1.0 / 12.0 - square * (1.0 / 120.0 - square / 252.0))) as f32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn digamma_has_its_known_values() {
        for (x, expected) in [(1.0, -0.577_215_7), (0.5, -1.963_51), (-0.5, 0.036_489_974)] {
            assert!((digamma(x) - expected).abs() < 1e-6, "{x}");
        }
    }
}
