//! The inner loops of the reference's matrix products: four rows of A with a few columns of B, along K.
//!
//! How many columns depends on the host. Each sum is taken in the order of K and rounded at each step, so no result
//! does.

pub(crate) use self::host::{DOUBLE_COLUMNS, FLOAT_COLUMNS, of_doubles, of_floats};

pub(crate) const ROWS: usize = 4;

/// On the widest vectors that the processor has.
#[cfg(all(target_arch = "x86_64", any(unix, windows)))]
mod host {
    use fearless_simd::prelude::*;
    use fearless_simd::{Level, dispatch, f32x16, f64x8};

    use super::ROWS;

    pub const FLOAT_COLUMNS: usize = 16;
    pub const DOUBLE_COLUMNS: usize = 8;

    pub fn of_floats(a: &[[f32; ROWS]], b: &[[f32; FLOAT_COLUMNS]]) -> [[f32; FLOAT_COLUMNS]; ROWS] {
        dispatch!(Level::new(), simd => {
            let mut sums = [f32x16::splat(simd, 0.0); ROWS];
            for (a, b) in a.iter().zip(b) {
                let b = f32x16::load_array_ref(simd, b);
                for (sums, a) in sums.iter_mut().zip(a) {
                    *sums += b * *a;
                }
            }
            sums.map(|row| row.to_array())
        })
    }

    pub fn of_doubles(a: &[[f64; ROWS]], b: &[[f64; DOUBLE_COLUMNS]]) -> [[f64; DOUBLE_COLUMNS]; ROWS] {
        dispatch!(Level::new(), simd => {
            let mut sums = [f64x8::splat(simd, 0.0); ROWS];
            for (a, b) in a.iter().zip(b) {
                let b = f64x8::load_array_ref(simd, b);
                for (sums, a) in sums.iter_mut().zip(a) {
                    *sums += b * *a;
                }
            }
            sums.map(|row| row.to_array())
        })
    }
}

/// On 128 bits. The vectors are spelled out because the page's build, which links for size, would leave plain loops
/// scalar.
#[cfg(not(all(target_arch = "x86_64", any(unix, windows))))]
mod host {
    use wide::{f32x4, f64x2};

    use super::ROWS;

    pub const FLOAT_COLUMNS: usize = 8;
    pub const DOUBLE_COLUMNS: usize = 4;

    #[inline(never)]
    pub fn of_floats(a: &[[f32; ROWS]], b: &[[f32; FLOAT_COLUMNS]]) -> [[f32; FLOAT_COLUMNS]; ROWS] {
        let mut sums = [[f32x4::ZERO; 2]; ROWS];
        for (a, b) in a.iter().zip(b) {
            let [left, right]: [f32x4; 2] = bytemuck::cast(*b);
            for (sums, a) in sums.iter_mut().zip(a) {
                let a = f32x4::splat(*a);
                *sums = [sums[0] + a * left, sums[1] + a * right];
            }
        }
        bytemuck::cast(sums)
    }

    #[inline(never)]
    pub fn of_doubles(a: &[[f64; ROWS]], b: &[[f64; DOUBLE_COLUMNS]]) -> [[f64; DOUBLE_COLUMNS]; ROWS] {
        let mut sums = [[f64x2::ZERO; 2]; ROWS];
        for (a, b) in a.iter().zip(b) {
            let [left, right]: [f64x2; 2] = bytemuck::cast(*b);
            for (sums, a) in sums.iter_mut().zip(a) {
                let a = f64x2::splat(*a);
                *sums = [sums[0] + a * left, sums[1] + a * right];
            }
        }
        bytemuck::cast(sums)
    }
}
