//! Where each half of a base block goes in C.

use ascend_device::{Bytes, TCubeTiling};

use crate::matmul::CoreTile;

/// The parameters of the two `DataCopyPad` calls for base block (`i`, `j`) of a core's tile.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CopyOut {
    /// Whether it is the last block along M, and along N. Only those can be short.
    pub is_last: [bool; 2],
    /// Rows for V0 and for V1. V0 takes the odd one, so V1 can have none.
    pub block_count: [u32; 2],
    /// One row.
    pub block_len: Bytes,
    /// From the end of one row in C to the start of the next.
    pub dst_stride: Bytes,
    /// For V0 and for V1, in elements from the corner of the core's tile.
    pub c_global_offset: [u64; 2],
}

impl CopyOut {
    pub fn new(tiling: &TCubeTiling, tile: &CoreTile, i: u32, j: u32) -> Self {
        let is_last = [i == tile.m_iter - 1, j == tile.n_iter - 1];
        let rows = if is_last[0] { tile.tail_m - i * tiling.base_m } else { tiling.base_m };
        let columns = if is_last[1] { tile.tail_n - j * tiling.base_n } else { tiling.base_n };
        let block_count = [rows.div_ceil(2), rows / 2];
        let n = u64::from(tiling.n);
        let offset_v0 = u64::from(j * tiling.base_n) + u64::from(i * tiling.base_m) * n;
        Self {
            is_last,
            block_count,
            block_len: Bytes::of::<f32>(columns),
            dst_stride: Bytes::of::<f32>(tiling.n - columns),
            c_global_offset: [offset_v0, offset_v0 + u64::from(block_count[0]) * n],
        }
    }
}
