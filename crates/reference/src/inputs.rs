//! Seeded inputs. They belong to the link format: the same seed gives the same bytes in every release.

use alloc::vec::Vec;

use ascend_device::DType;
use half::{bf16, f16};
use rand_core::Rng;
use rand_pcg::Pcg32;

use super::{Operation, Problem, TensorSpec, numbers, share};

const WORK_PER_ELEMENT: u64 = 3;
/// How many different draws there are.
const DRAWS: f64 = (1_u64 << 32) as f64;

/// `[low, high)`, as one type has it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interval {
    low: f64,
    high: f64,
    /// The least and the greatest float of the type in it. Rounding to the type must not leave it.
    bounds: [f32; 2],
    /// If it has only values this far apart, from `low` on.
    step: Option<f64>,
}

impl Interval {
    /// `None` if it reaches past the type's values, or holds none of them. Equal ends stand for that one value.
    pub fn new(dtype: DType, low: f64, high: f64) -> Option<Self> {
        if low == high && low.is_finite() {
            let only = if dtype.is_integer() { low } else { numbers::round(dtype, low) };
            let past = if dtype.is_integer() { libm::floor(only) + 1.0 } else { only.next_up() };
            return (only < past).then(|| Self::new(dtype, only, past))?;
        }
        let (least, most) = numbers::extremes(dtype);
        if dtype.is_integer() {
            let low = libm::ceil(low);
            let high = libm::ceil(high);
            return (least <= low && low < high && high <= most + 1.0).then_some(Self {
                low,
                high,
                bounds: [0.0; 2],
                step: None,
            });
        }
        // Half the range, so that the width is finite too.
        let most = most.min(f64::from(f32::MAX) / 2.0);
        if !(-most <= low && low < high && high <= most) {
            return None;
        }
        let [first, past] = [low, high].map(|end| {
            let near = numbers::round(dtype, end) as f32;
            if f64::from(near) < end { numbers::next_up(dtype, near) } else { near }
        });
        (first < past).then(|| Self {
            low,
            high,
            bounds: [first, -numbers::next_up(dtype, -past)],
            step: None,
        })
    }

    /// Only the values that are whole steps from its lower end. `None` if `dtype` cannot take such steps, or there are
    /// more of them than a draw can tell apart.
    pub fn in_steps(self, dtype: DType, step: f64) -> Option<Self> {
        let fits_type = step.is_finite() && (!dtype.is_integer() || libm::trunc(step) == step);
        let is_sound =
            fits_type && step > 0.0 && (self.high - self.low) / step <= DRAWS && self.step.is_none();
        is_sound.then_some(Self { step: Some(step), ..self })
    }

    /// The value that the draw `bits` picks among those in steps of `step`.
    fn on_step(self, dtype: DType, step: f64, bits: u32) -> f64 {
        // An upper end that is a whole number of steps away is left out, however the division rounds.
        let count = libm::ceil((self.high - self.low) / step * (1.0 - 4.0 * f64::EPSILON));
        let value = self.low + step * libm::floor(count * f64::from(bits) / DRAWS);
        if dtype.is_integer() { value } else { value.clamp(self.bounds[0].into(), self.bounds[1].into()) }
    }
}

/// Fills one tensor with values that are uniform in an interval.
pub struct Generator {
    rng: Pcg32,
    dtype: DType,
    interval: Interval,
    size: usize,
    bytes: Vec<u8>,
}

impl Generator {
    /// Each input has its own stream, so its values do not depend on the size of another.
    pub fn new(spec: &TensorSpec, interval: Interval, seed: u32, stream: usize) -> Self {
        let rng = Pcg32::new(seed.into(), stream as u64);
        let size = spec.bytes() as usize;
        Self { rng, dtype: spec.dtype, interval, size, bytes: Vec::with_capacity(size) }
    }

    pub(super) fn for_problem(problem: &Problem, spec: &TensorSpec, number: usize) -> Self {
        let (low, high): (f32, f32) = match problem.operation {
            Operation::Matmul(_) if spec.dtype.is_integer() => (-128.0, 128.0),
            Operation::Matmul(_) => (-1.0, 1.0),
            _ => (1.0, 10.0),
        };
        // Both ends are exact in every type.
        let bounds = [low, -numbers::next_up(spec.dtype, -high)];
        Self::new(
            spec,
            Interval { low: low.into(), high: high.into(), bounds, step: None },
            problem.seed,
            number,
        )
    }

    /// Leaves out the values of so many elements, so that it fills a later part of the same tensor.
    pub fn skip(&mut self, elements: u64) {
        self.rng.advance(elements);
    }

    /// Works for about `budget` units. Returns the share that is done: exactly 1 at the end.
    #[inline(never)]
    pub fn advance(&mut self, budget: u64) -> f32 {
        let start = self.bytes.len();
        let wanted = (budget / WORK_PER_ELEMENT).max(1).saturating_mul(self.dtype.size());
        let length = wanted.min((self.size - start) as u64) as usize;
        if let Some(step) = self.interval.step {
            for _ in 0..length as u64 / self.dtype.size() {
                let value = self.interval.on_step(self.dtype, step, self.rng.next_u32());
                numbers::store(self.dtype, &[value], &mut self.bytes);
            }
            return share(self.bytes.len() as f64, self.size as f64, self.bytes.len() == self.size);
        }
        self.bytes.resize(start + length, 0);
        let bytes = &mut self.bytes[start..];
        let rng = &mut self.rng;

        let Interval { low, high, bounds: [least, most], .. } = self.interval;
        let origin = low as f32;
        let width = (high - low) as f32;
        let real = |bits: u32| {
            let value = origin + width * ((bits >> 8) as f32 / (1 << 24) as f32);
            let value = if value > most { most } else { value };
            if value < least { least } else { value }
        };
        let first = if low < 0.0 { low as i64 as u64 } else { low as u64 };
        let count = (high - low) as u64;
        let whole = |bits: u32| {
            let bits = u64::from(bits);
            first.wrapping_add(bits * (count >> 32) + ((bits * (count & 0xffff_ffff)) >> 32))
        };
        match (self.dtype, self.dtype.size()) {
            (DType::Float, _) => fill(bytes, rng, |bits| real(bits).to_le_bytes()),
            (DType::Half, _) => fill(bytes, rng, |bits| f16::from_f32(real(bits)).to_le_bytes()),
            (DType::BFloat16, _) => fill(bytes, rng, |bits| bf16::from_f32(real(bits)).to_le_bytes()),
            (_, 8) => fill(bytes, rng, |bits| whole(bits).to_le_bytes()),
            (_, 4) => fill(bytes, rng, |bits| (whole(bits) as u32).to_le_bytes()),
            (_, 2) => fill(bytes, rng, |bits| (whole(bits) as u16).to_le_bytes()),
            _ => fill(bytes, rng, |bits| [whole(bits) as u8]),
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
            let mut generator = Generator::for_problem(&problem, &problem.inputs()[0], 0);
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

    #[test]
    fn equal_ends_give_the_nearest_value() {
        for (dtype, end, value) in
            [(DType::Half, 0.1, 0.099_975_585_937_5), (DType::Float, 0.0, 0.0), (DType::Int8, -3.0, -3.0)]
        {
            let spec = TensorSpec { name: "x".into(), dtype, shape: [9].into() };
            let mut generator = Generator::new(&spec, Interval::new(dtype, end, end).unwrap(), 1, 0);
            generator.advance(u64::MAX);
            assert_eq!(dtype.get(&generator.into_bytes(), 8), Some(value));
        }
        assert_eq!([Interval::new(DType::Int8, 0.5, 0.5), Interval::new(DType::Half, 1e9, 1e9)], [None; 2]);
    }

    #[test]
    fn steps_give_each_value_below_the_upper_end() {
        let distinct = |dtype: DType, low, high, step| {
            let spec = TensorSpec { name: "x".into(), dtype, shape: [200].into() };
            let interval = Interval::new(dtype, low, high)?.in_steps(dtype, step)?;
            let mut generator = Generator::new(&spec, interval, 1, 0);
            while generator.advance(100) < 1.0 {}
            let mut values = crate::perturbation::values(&spec, &generator.into_bytes());
            values.sort_by(f64::total_cmp);
            values.dedup();
            Some(values)
        };
        assert_eq!(distinct(DType::Half, -1.0, 1.0, 0.5).unwrap(), [-1.0, -0.5, 0.0, 0.5]);
        assert_eq!(distinct(DType::Int32, 0.0, 9.0, 4.0).unwrap(), [0.0, 4.0, 8.0]);
        assert_eq!(distinct(DType::Float, 0.1, 0.4, 0.1).unwrap().len(), 3);
        assert_eq!(distinct(DType::Int32, 0.0, 9.0, 0.5), None);
        assert_eq!(distinct(DType::Float, 0.0, 9.0, 0.0), None);
    }

    #[test]
    fn any_interval_is_kept_to_by_every_type() {
        for (&dtype, (low, high)) in DType::ALL.iter().flat_map(|dtype| {
            [(-7.3, -2.1), (-0.001, 0.0), (0.3, 0.7), (0.0, 2.0), (2.5, 100.0), (-4e9, 4e9)]
                .map(|it| (dtype, it))
        }) {
            let Some(interval) = Interval::new(dtype, low, high) else {
                assert!(dtype.size() < 8 || !dtype.is_signed() || high - low < 1.0, "{dtype:?} {low}");
                continue;
            };
            let spec = TensorSpec { name: "x".into(), dtype, shape: [2000].into() };
            let mut generator = Generator::new(&spec, interval, 1, 0);
            while generator.advance(1000) < 1.0 {}
            let bytes = generator.into_bytes();
            let values: Vec<f64> = (0..2000).map(|index| dtype.get(&bytes, index).unwrap()).collect();
            assert!(values.iter().all(|value| (low..high).contains(value)), "{dtype:?} {low}:{high}");
            assert!(values.iter().any(|value| *value != values[0]), "{dtype:?} {low}:{high}");
        }
    }
}
