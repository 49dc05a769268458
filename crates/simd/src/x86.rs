//! AVX2 and AVX-512. A token of `fearless_simd` proves that the processor has them, which makes their use safe.

use core::arch::x86_64::*;
use core::array::from_fn;

use bytemuck::{cast, cast_slice_mut, pod_read_unaligned};
use fearless_simd::prelude::*;
use fearless_simd::{Avx2, Avx512, f32x16, kernel};

use crate::convert::NAN;
use crate::{Loop, Number, Vectors};

/// Only the matrix product is the faster for AVX-512. The other loops wait for memory.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Extension {
    avx2: Avx2,
    avx512: Option<Avx512>,
}

impl Extension {
    /// The widest first.
    #[inline]
    pub fn available() -> impl Iterator<Item = Self> {
        let level = fearless_simd::Level::new();
        let narrow = level.as_avx2().map(|avx2| Self { avx2, avx512: None });
        let wide = narrow.zip(level.as_avx512()).map(|(it, avx512)| Self { avx512: Some(avx512), ..it });
        wide.into_iter().chain(narrow)
    }

    pub fn run(self, work: impl Loop) {
        match self.avx512 {
            Some(simd) => simd.vectorize(
                #[inline(always)]
                || work.run::<64>(Sixteens::<_, 4>(simd)),
            ),
            None => self.avx2.vectorize(
                #[inline(always)]
                || work.run::<16>(Sixteens::<_, 1>(self.avx2)),
            ),
        }
    }

    pub fn widen(self, dtype: Number, floats: &mut [f32], bytes: &[u8]) -> usize {
        match dtype {
            Number::Half => widen_halves(self.avx2, cast_slice_mut(floats), bytes),
            Number::Float => copy_floats(self.avx2, cast_slice_mut(floats), bytes),
            _ => 0,
        }
    }

    pub fn narrow(self, dtype: Number, to: &mut [u8], from: &[u8]) -> usize {
        match dtype {
            Number::Half => narrow_to_halves(self.avx2, to, from),
            Number::Float => narrow_to_floats(self.avx2, to, from),
            _ => 0,
        }
    }

    pub fn add(self, dtype: Number, dst: &mut [u8], a: &[u8], b: &[u8]) -> usize {
        match dtype {
            Number::Half => add_halves(self.avx2, dst, a, b),
            Number::Float => add_floats(self.avx2, dst, a, b),
            _ => 0,
        }
    }
}

/// Rows of `N` times 16 floats.
#[derive(Clone, Copy)]
struct Sixteens<S, const N: usize>(S);

impl<S: Simd, const N: usize, const COLUMNS: usize> Vectors<COLUMNS> for Sixteens<S, N> {
    type Row = [f32x16<S>; N];
    const CAN_FUSE: bool = true;

    #[inline(always)]
    fn load(self, floats: &[f32; COLUMNS]) -> Self::Row {
        const { assert!(COLUMNS == 16 * N) };
        from_fn(
            #[inline(always)]
            |part| f32x16::from_slice(self.0, &floats[16 * part..][..16]),
        )
    }

    #[inline(always)]
    fn read(self, bytes: &[u8]) -> Self::Row {
        let bytes = &bytes[..64 * N];
        from_fn(
            #[inline(always)]
            |part| f32x16::load_array(self.0, pod_read_unaligned(&bytes[64 * part..][..64])),
        )
    }

    #[inline(always)]
    fn write(self, bytes: &mut [u8], row: Self::Row) {
        for (bytes, part) in bytes[..64 * N].as_chunks_mut::<64>().0.iter_mut().zip(row) {
            *bytes = cast(part.to_array());
        }
    }

    #[inline(always)]
    fn add_products(self, mut sums: Self::Row, a: f32, b: Self::Row) -> Self::Row {
        for part in 0..N {
            sums[part] += b[part] * a;
        }
        sums
    }

    #[inline(always)]
    fn add_exact_products(self, mut sums: Self::Row, a: f32, b: Self::Row) -> Self::Row {
        for part in 0..N {
            sums[part] = b[part].mul_add(a, sums[part]);
        }
        sums
    }
}

/// Fills `to` with `lanes` of `a` and `b`, eight elements at a time, and gives the number of elements.
#[inline(always)]
fn by_eights<const FROM: usize, const TO: usize>(
    to: &mut [u8],
    a: &[u8],
    b: &[u8],
    lanes: impl Fn([u8; FROM], [u8; FROM]) -> [u8; TO],
) -> usize {
    let vectors = to.as_chunks_mut().0.iter_mut().zip(a.as_chunks().0).zip(b.as_chunks().0);
    let elements = 8 * vectors.len();
    for ((to, a), b) in vectors {
        *to = lanes(*a, *b);
    }
    elements
}

#[target_feature(enable = "avx2")]
#[inline]
fn with_one_nan(values: __m256) -> __m256 {
    let is_nan = _mm256_cmp_ps::<_CMP_UNORD_Q>(values, values);
    _mm256_blendv_ps(values, _mm256_set1_ps(f32::from_bits(NAN)), is_nan)
}

#[target_feature(enable = "avx2,f16c")]
#[inline]
fn to_halves(values: __m256) -> [u8; 16] {
    cast(_mm256_cvtps_ph::<_MM_FROUND_TO_NEAREST_INT>(with_one_nan(values)))
}

kernel!(
    fn widen_halves(_avx2: Avx2, to: &mut [u8], from: &[u8]) -> usize {
        by_eights::<16, 32>(to, from, from, |halves, _| {
            let floats = _mm256_cvtph_ps(cast(halves));
            // The instruction makes a signalling NaN quiet, and the baseline does not.
            let fractions = _mm256_slli_epi32::<13>(_mm256_cvtepu16_epi32(cast(halves)));
            let unset = _mm256_andnot_si256(fractions, _mm256_set1_epi32(1 << 22));
            let is_nan = _mm256_cmp_ps::<_CMP_UNORD_Q>(floats, floats);
            cast(_mm256_xor_ps(floats, _mm256_and_ps(is_nan, cast(unset))))
        })
    }
);

kernel!(
    fn copy_floats(_avx2: Avx2, to: &mut [u8], from: &[u8]) -> usize {
        by_eights::<32, 32>(to, from, from, |floats, _| floats)
    }
);

kernel!(
    fn narrow_to_halves(_avx2: Avx2, to: &mut [u8], from: &[u8]) -> usize {
        by_eights::<32, 16>(to, from, from, |floats, _| to_halves(cast(floats)))
    }
);

kernel!(
    fn narrow_to_floats(_avx2: Avx2, to: &mut [u8], from: &[u8]) -> usize {
        by_eights::<32, 32>(to, from, from, |floats, _| cast(with_one_nan(cast(floats))))
    }
);

kernel!(
    fn add_halves(_avx2: Avx2, to: &mut [u8], a: &[u8], b: &[u8]) -> usize {
        by_eights::<16, 16>(to, a, b, |a, b| {
            to_halves(_mm256_add_ps(_mm256_cvtph_ps(cast(a)), _mm256_cvtph_ps(cast(b))))
        })
    }
);

kernel!(
    fn add_floats(_avx2: Avx2, to: &mut [u8], a: &[u8], b: &[u8]) -> usize {
        by_eights::<32, 32>(to, a, b, |a, b| cast(with_one_nan(_mm256_add_ps(cast(a), cast(b)))))
    }
);
