//! The coarse `Reciprocal` and `Rsqrt` of A2 and A3.
//!
//! Huawei publishes only that they miss 1e-3. The three published values are, bit for bit, those of Arm's FRECPE and
//! FRSQRTE, so this follows Arm's `RecipEstimate` and `RecipSqrtEstimate`. That is an inference.

/// The first 9 bits of a positive number, from 256 to 511, and the power of two of the first.
fn leading_bits(value: f32) -> (u32, i32) {
    let (fraction, exponent) = libm::frexpf(value);
    ((fraction * 512.0) as u32, exponent - 1)
}

pub(crate) fn reciprocal_estimate(value: f32) -> f32 {
    if value == 0.0 || !value.is_finite() {
        return 1.0 / value;
    }
    let (bits, exponent) = leading_bits(value.abs());
    let estimate = ((1_u32 << 19) / (2 * bits + 1)).div_ceil(2);
    libm::scalbnf(estimate as f32, -9 - exponent).copysign(value)
}

pub(crate) fn rsqrt_estimate(value: f32) -> f32 {
    if value <= 0.0 || !value.is_finite() {
        return 1.0 / libm::sqrtf(value);
    }
    let (bits, exponent) = leading_bits(value);
    // The middle of one of 256 intervals from 1 to 4, in units of 1/256.
    let middle = if exponent & 1 == 0 { bits | 1 } else { 2 * (bits | 1) };
    let estimate = (((1_u32 << 28) - 1) / middle).isqrt().div_ceil(2);
    libm::scalbnf(estimate as f32, -9 - (exponent >> 1))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_published_values_come_out() {
        assert_eq!(rsqrt_estimate(1.000_001), 511.0 / 512.0);
        assert_eq!(rsqrt_estimate(1.0 / (1.037_017 * 1.037_017)), 265.0 / 256.0);
        assert_eq!(reciprocal_estimate(1.004_086_8), 509.0 / 512.0);
    }

    #[test]
    fn the_largest_errors_are_the_measured_ones() {
        let values = || (1..40_000).map(|step| step as f32 / 1000.0);
        let reciprocal = values().map(|x| (reciprocal_estimate(-x) * -x - 1.0).abs()).fold(0.0, f32::max);
        let rsqrt = values().map(|x| (rsqrt_estimate(x) * libm::sqrtf(x) - 1.0).abs()).fold(0.0, f32::max);
        assert!(
            (2.5e-3..3e-3).contains(&reciprocal) && (3e-3..3.4e-3).contains(&rsqrt),
            "{reciprocal} {rsqrt}"
        );
    }

    #[test]
    fn the_edges_are_exact() {
        assert_eq!([0.0, f32::INFINITY].map(reciprocal_estimate), [f32::INFINITY, 0.0]);
        assert_eq!([-0.0, f32::INFINITY].map(rsqrt_estimate), [f32::NEG_INFINITY, 0.0]);
        assert!(rsqrt_estimate(-1.0).is_nan());
    }
}
