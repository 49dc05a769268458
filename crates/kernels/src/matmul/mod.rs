//! What the matrix kernels share: their arguments, the map from cores to tiles of C, and the tiler.

mod core_split;
pub(crate) mod halves;
mod host_api;
mod tiler;

use ascend_device::{GmAddr, MatmulConfig, TCubeTiling};

pub use self::host_api::TilingRequest;
pub use self::tiler::{Pinned, Tiler};

/// A matrix kernel's pointers into GM.
#[derive(Clone, Copy, Debug)]
pub struct Arguments {
    pub a: GmAddr,
    pub b: GmAddr,
    pub bias: GmAddr,
    pub c: GmAddr,
    pub tiling: GmAddr,
}

/// How many tiles C is cut into along M and along N. An extent of 0 counts as no cut.
pub fn tile_grid(tiling: &TCubeTiling) -> [u32; 2] {
    [(tiling.m, tiling.single_core_m), (tiling.n, tiling.single_core_n)]
        .map(|(whole, single)| if single == 0 { 1 } else { whole.div_ceil(single) })
}

/// How many tiles C is cut into.
pub fn tile_count(tiling: &TCubeTiling) -> u64 {
    tile_grid(tiling).map(u64::from).iter().product()
}

/// One core's tile of C: the samples' `CalcOffset`, and their tail sizes. Offsets are in elements.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CoreTile {
    pub m_core_index: u32,
    pub n_core_index: u32,
    pub offset_a: u64,
    pub offset_b: u64,
    pub offset_c: u64,
    pub offset_bias: u64,
    /// The tile's real rows and columns.
    pub tail_m: u32,
    pub tail_n: u32,
    pub needs_set_tail: bool,
    /// Its base blocks along M and along N.
    pub m_iter: u32,
    pub n_iter: u32,
}

impl CoreTile {
    /// Tiles are numbered down M first. One past the last is empty.
    pub fn new(tiling: &TCubeTiling, config: &MatmulConfig, index: u32) -> Self {
        let m_single_blocks = tile_grid(tiling)[0].max(1);
        let m_core_index = index % m_single_blocks;
        let n_core_index = index / m_single_blocks;
        let row = u64::from(m_core_index) * u64::from(tiling.single_core_m);
        let column = u64::from(n_core_index) * u64::from(tiling.single_core_n);
        let tail_m = u64::from(tiling.m).saturating_sub(row).min(tiling.single_core_m.into()) as u32;
        let tail_n = u64::from(tiling.n).saturating_sub(column).min(tiling.single_core_n.into()) as u32;
        Self {
            m_core_index,
            n_core_index,
            offset_a: if config.trans_a { row } else { row * u64::from(tiling.ka) },
            offset_b: if config.trans_b { column.saturating_mul(tiling.kb.into()) } else { column },
            offset_c: row * u64::from(tiling.n) + column,
            offset_bias: column,
            tail_m,
            tail_n,
            needs_set_tail: tail_m < tiling.single_core_m || tail_n < tiling.single_core_n,
            m_iter: if tiling.base_m == 0 { 0 } else { tail_m.div_ceil(tiling.base_m) },
            n_iter: if tiling.base_n == 0 { 0 } else { tail_n.div_ceil(tiling.base_n) },
        }
    }
}
