//! What the SplitM kernel asks of a tiling, which the tiler has to know as well.

use ascend_device::{Bytes, DType, TCubeTiling};

/// The elements of half a base block.
pub fn half_base_size(tiling: &TCubeTiling) -> u64 {
    u64::from(tiling.base_m / 2) * u64::from(tiling.base_n)
}

/// The size of each of the kernel's two UB buffers.
pub fn buffer_size(tiling: &TCubeTiling) -> Bytes {
    Bytes(half_base_size(tiling).saturating_mul(DType::Float.size()))
}

/// Whether the kernel's own loop, N outside and M inside, meets the blocks in the order in which `Iterate` computes
/// them. If not, every block is still stored once, but some in another's place.
pub fn loop_follows_traversal(tiling: &TCubeTiling) -> bool {
    let m_iter = tiling.single_core_m.div_ceil(tiling.base_m.max(1));
    let n_iter = tiling.single_core_n.div_ceil(tiling.base_n.max(1));
    m_iter <= 1
        || n_iter <= 1
        || if tiling.iterate_order == 0 { tiling.step_n <= 1 } else { tiling.step_m >= m_iter }
}
