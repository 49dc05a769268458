//! Seeded inputs. They belong to the link format: the same seed gives the same bytes in every release.

use alloc::vec::Vec;

use ascend_device::DType;
use half::{bf16, f16};
use rand_core::Rng;
use rand_pcg::Pcg32;

use super::{Operation, Problem, TensorSpec, share};

const WORK_PER_ELEMENT: u64 = 3;

/// Fills one tensor with values that are uniform in `[low, high)`.
pub(super) struct Generator {
    rng: Pcg32,
    dtype: DType,
    low: i32,
    high: i32,
    size: usize,
    bytes: Vec<u8>,
}

impl Generator {
    /// Each input has its own stream, so its values do not depend on the size of another.
    pub fn new(problem: &Problem, spec: &TensorSpec, number: usize) -> Self {
        let (low, high) = match problem.operation {
            Operation::Add { .. } => (1, 10),
            Operation::Matmul(_) if spec.dtype.is_integer() => (-128, 128),
            Operation::Matmul(_) => (-1, 1),
        };
        let (rng, size) = (Pcg32::new(problem.seed.into(), number as u64), spec.bytes() as usize);
        Self { rng, dtype: spec.dtype, low, high, size, bytes: Vec::with_capacity(size) }
    }

    #[inline(never)]
    pub fn advance(&mut self, budget: u64) -> f32 {
        let start = self.bytes.len();
        let wanted = (budget / WORK_PER_ELEMENT).max(1).saturating_mul(self.dtype.size());
        self.bytes.resize(start + wanted.min((self.size - start) as u64) as usize, 0);
        let (bytes, rng, low, high) = (&mut self.bytes[start..], &mut self.rng, self.low, self.high);

        let (width, top) = ((high - low) as f32, high as f32);
        let real = |bits: u32| low as f32 + width * ((bits >> 8) as f32 / (1 << 24) as f32);
        let whole = |bits: u32| low + ((u64::from(bits) * (high - low) as u64) >> 32) as i32;
        // Rounding to the tensor's type must not reach `high`, which is positive and exact in every type.
        let top_float = top.next_down();
        let top_half = f16::from_bits(f16::from_f32(top).to_bits() - 1).to_f32();
        let top_bfloat = bf16::from_bits(bf16::from_f32(top).to_bits() - 1).to_f32();
        match self.dtype {
            DType::Half => fill(bytes, rng, |bits| f16::from_f32(real(bits).min(top_half)).to_le_bytes()),
            DType::BFloat16 => {
                fill(bytes, rng, |bits| bf16::from_f32(real(bits).min(top_bfloat)).to_le_bytes())
            }
            DType::Int32 => fill(bytes, rng, |bits| whole(bits).to_le_bytes()),
            DType::Int16 => fill(bytes, rng, |bits| (whole(bits) as i16).to_le_bytes()),
            DType::Int8 => fill(bytes, rng, |bits| (whole(bits) as i8).to_le_bytes()),
            _ => fill(bytes, rng, |bits| real(bits).min(top_float).to_le_bytes()),
        }
        share(self.bytes.len() as f64, self.size as f64, self.bytes.len() == self.size)
    }

    pub fn into_bytes(self) -> Vec<u8> {
        self.bytes
    }
}

fn fill<const N: usize>(bytes: &mut [u8], rng: &mut Pcg32, element: impl Fn(u32) -> [u8; N]) {
    bytes.as_chunks_mut().0.iter_mut().for_each(|bytes| *bytes = element(rng.next_u32()));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_fill_their_range_and_stay_inside_it() {
        for dtype in [DType::Float, DType::Half, DType::BFloat16, DType::Int32, DType::Int16, DType::Int8] {
            let problem = Problem {
                operation: Operation::Add { shape: [50_000].into() },
                input: dtype,
                output: dtype,
                seed: 1,
            };
            let mut generator = Generator::new(&problem, &problem.inputs()[0], 0);
            while generator.advance(1000) < 1.0 {}
            let bytes = generator.into_bytes();
            let values = (0..50_000).map(|index| dtype.get(&bytes, index).unwrap());
            let (least, most) =
                values.fold((f64::MAX, f64::MIN), |(least, most), v| (least.min(v), most.max(v)));
            assert!(
                (1.0..1.01).contains(&least) && (9.0..10.0).contains(&most),
                "{dtype:?}: {least}..{most}"
            );
        }
    }
}
