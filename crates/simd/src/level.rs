//! Chooses at run time how wide the vectors are.

use bytemuck::{bytes_of, cast, pod_read_unaligned};
use wide::f32x4;

#[cfg(all(target_arch = "x86_64", any(unix, windows)))]
use crate::x86::Extension;
use crate::{Loop, Number, Vectors, convert, elementwise};

/// Reads floats of `dtype` from `bytes`.
pub fn widen(dtype: Number, floats: &mut [f32], bytes: &[u8]) {
    Level::widest().widen(dtype, floats, bytes);
}

/// Fixpipe's cast: writes the 4-byte accumulators `from` as `dtype`, rounding to nearest even.
pub fn narrow(dtype: Number, to: &mut [u8], from: &[u8]) {
    Level::widest().narrow(dtype, to, from);
}

/// A sum of 16-bit floats is taken in `f32`. That has over twice their precision, so rounding twice does no harm.
pub fn add(dtype: Number, dst: &mut [u8], a: &[u8], b: &[u8]) {
    Level::widest().add(dtype, dst, a, b);
}

/// A set of vector instructions that this host has. `None` is the 128 bits that all have. The default is the widest.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Level(Option<Extension>);

impl Default for Level {
    fn default() -> Self {
        Self::widest()
    }
}

impl Level {
    #[inline]
    pub fn widest() -> Self {
        Self(Extension::available().next())
    }

    #[inline(always)]
    pub fn run(self, work: impl Loop) {
        match self.0 {
            Some(extension) => extension.run(work),
            None => work.run(Baseline),
        }
    }

    // An extension does whole vectors of the types that it is faster for, and says how many elements that was.

    #[inline]
    pub(crate) fn widen(self, dtype: Number, floats: &mut [f32], bytes: &[u8]) {
        let done = self.0.map_or(0, |extension| extension.widen(dtype, floats, bytes));
        convert::widen_by_fours(dtype, &mut floats[done..], &bytes[done * dtype.size()..]);
    }

    #[inline]
    pub(crate) fn narrow(self, dtype: Number, to: &mut [u8], from: &[u8]) {
        let done = self.0.map_or(0, |extension| extension.narrow(dtype, to, from));
        convert::narrow_by_fours(dtype, &mut to[done * dtype.size()..], &from[done * 4..]);
    }

    #[inline]
    pub(crate) fn add(self, dtype: Number, dst: &mut [u8], a: &[u8], b: &[u8]) {
        let done = self.0.map_or(0, |extension| extension.add(dtype, dst, a, b)) * dtype.size();
        elementwise::add_by_fours(dtype, &mut dst[done..], &a[done..], &b[done..]);
    }

    /// What `compute` gives, after checking that it gives the same on every level.
    #[cfg(test)]
    pub(crate) fn agreed<T: PartialEq>(compute: impl Fn(Self) -> T) -> T {
        let baseline = compute(Self(None));
        for level in Extension::available().map(Some).map(Self) {
            assert!(compute(level) == baseline, "{level:?} differs");
        }
        baseline
    }
}

/// 128 bits: SSE2, NEON or wasm's simd128.
#[derive(Clone, Copy)]
struct Baseline;

impl Vectors<8> for Baseline {
    type Row = [f32x4; 2];
    const CAN_FUSE: bool = false;

    #[inline(always)]
    fn load(self, floats: &[f32; 8]) -> Self::Row {
        cast(*floats)
    }

    #[inline(always)]
    fn read(self, bytes: &[u8]) -> Self::Row {
        pod_read_unaligned(&bytes[..32])
    }

    #[inline(always)]
    fn write(self, bytes: &mut [u8], row: Self::Row) {
        bytes[..32].copy_from_slice(bytes_of(&row));
    }

    #[inline(always)]
    fn add_products(self, sums: Self::Row, a: f32, b: Self::Row) -> Self::Row {
        let a = f32x4::splat(a);
        [sums[0] + a * b[0], sums[1] + a * b[1]]
    }

    #[inline(always)]
    fn add_exact_products(self, sums: Self::Row, a: f32, b: Self::Row) -> Self::Row {
        self.add_products(sums, a, b)
    }
}

/// Other processors have nothing wider to choose.
#[cfg(not(all(target_arch = "x86_64", any(unix, windows))))]
#[derive(Clone, Copy, Debug)]
enum Extension {}

#[cfg(not(all(target_arch = "x86_64", any(unix, windows))))]
impl Extension {
    #[inline]
    fn available() -> impl Iterator<Item = Self> {
        core::iter::empty()
    }

    fn run(self, _: impl Loop) {
        match self {}
    }

    fn widen(self, _: Number, _: &mut [f32], _: &[u8]) -> usize {
        match self {}
    }

    fn narrow(self, _: Number, _: &mut [u8], _: &[u8]) -> usize {
        match self {}
    }

    fn add(self, _: Number, _: &mut [u8], _: &[u8], _: &[u8]) -> usize {
        match self {}
    }
}
