//! A batch of matrix products in `f64`.

use alloc::vec::Vec;

use crate::dot_products::{self, DOUBLE_COLUMNS as COLUMNS};

/// Rows, columns and depth of one piece of work. The slab of B stays in the host's cache.
const SLAB: [u64; 3] = [32, 128, 256];

pub(super) struct Product {
    /// The steps whose results are the operands.
    pub a: usize,
    pub b: usize,
    /// The batch, M, N and K.
    pub extents: [u64; 4],
}

impl Product {
    fn slab_counts(&self) -> [u64; 3] {
        [0, 1, 2].map(|axis| self.extents[axis + 1].div_ceil(SLAB[axis]))
    }

    /// How many pieces it has, and the work of each.
    pub fn pieces(&self) -> (u64, u64) {
        let products: u64 =
            (0..3).map(|axis| self.extents[axis + 1].min(SLAB[axis]).next_multiple_of(4)).product();
        (super::elements(&self.slab_counts()).saturating_mul(self.extents[0]), products / 3 + 50)
    }

    /// Adds one slab's products to C. Pieces go down M first, so a slab of B is packed once.
    pub fn do_piece(&self, piece: u64, kept: &[Vec<f64>], b_slab: &mut Vec<[f64; COLUMNS]>, c: &mut [f64]) {
        let ([m_slabs, n_slabs, k_slabs], [_, m, n, k]) =
            (self.slab_counts(), self.extents.map(|it| it as usize));
        let slab = |number: u64, axis: usize| {
            (number * SLAB[axis]) as usize..self.extents[axis + 1].min((number + 1) * SLAB[axis]) as usize
        };
        let rows = slab(piece % m_slabs, 0);
        let depths = slab(piece / m_slabs % k_slabs, 2);
        let columns = slab(piece / m_slabs / k_slabs % n_slabs, 1);
        let batch = (piece / m_slabs / k_slabs / n_slabs) as usize;
        let a = &kept[self.a][batch * m * k..];
        let b = &kept[self.b][batch * k * n..];
        let c = &mut c[batch * m * n..];
        // Past an edge the last row or column is read again, and its sums are dropped.
        if rows.start == 0 {
            b_slab.clear();
            for first in columns.clone().step_by(COLUMNS) {
                b_slab.extend(
                    depths
                        .clone()
                        .map(|depth| core::array::from_fn(|it| b[depth * n + (first + it).min(n - 1)])),
                );
            }
        }
        let mut a_strip = Vec::with_capacity(depths.len());
        for top in rows.step_by(4) {
            a_strip.clear();
            a_strip.extend(
                depths.clone().map(|depth| [0, 1, 2, 3].map(|it| a[(top + it).min(m - 1) * k + depth])),
            );
            for (b_strip, left) in b_slab.chunks(depths.len()).zip(columns.clone().step_by(COLUMNS)) {
                for (row, sums) in (top..m).zip(dot_products::of_doubles(&a_strip, b_strip)) {
                    c[row * n + left..(row + 1) * n].iter_mut().zip(sums).for_each(|(c, sum)| *c += sum);
                }
            }
        }
    }
}
