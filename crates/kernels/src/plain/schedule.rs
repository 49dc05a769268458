//! Which base block of C each core computes when. A core's base blocks are numbered on through all its tiles.
//!
//! A tiling can have billions of tiles, so nothing here walks through them.

use ascend_device::{MatmulConfig, TCubeTiling};

use crate::matmul::{CoreTile, tile_count, tile_grid};

/// Base block (`i`, `j`) of tile `index`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BaseBlock {
    pub index: u32,
    pub i: u32,
    pub j: u32,
}

/// Core b takes tiles b, b + usedCoreNum, and so on.
#[derive(Clone, Copy, Debug)]
pub struct Schedule<'a> {
    pub tiling: &'a TCubeTiling,
    pub config: &'a MatmulConfig,
}

impl Schedule<'_> {
    /// How many tiles `core` takes.
    pub fn tiles(&self, core: u32) -> u64 {
        self.tiles_below(core, tile_count(self.tiling))
    }

    /// How many base blocks `core` computes.
    pub fn base_blocks(&self, core: u32) -> u64 {
        self.blocks_in_first(core, self.tiles(core))
    }

    /// The base block that `core` computes as its number `number`.
    pub fn base_block(&self, core: u32, number: u64) -> Option<BaseBlock> {
        if number >= self.base_blocks(core) {
            return None;
        }
        let mut earlier = 0;
        let mut past = self.tiles(core);
        while past - earlier > 1 {
            let middle = earlier.midpoint(past);
            if self.blocks_in_first(core, middle) <= number { earlier = middle } else { past = middle }
        }
        let index = core + earlier as u32 * self.tiling.used_core_num;
        let count = number - self.blocks_in_first(core, earlier);
        let [along, across, step] = self.loops(index);
        let strip = count / (along * step) * step;
        let within = count % (along * step);
        let width = step.min(across - strip);
        let [i, j] = self.oriented([within / width, strip + within % width]).map(|block| block as u32);
        Some(BaseBlock { index, i, j })
    }

    /// The core that computes `block`, and the block's number there.
    pub fn place(&self, BaseBlock { index, i, j }: BaseBlock) -> Option<(u32, u64)> {
        let cores = self.tiling.used_core_num;
        let core = index.checked_rem(cores)?;
        let [along, across, step] = self.loops(index);
        let [middle, crosswise] = self.oriented([i.into(), j.into()]);
        let strip = crosswise / step * step;
        let count = strip * along + middle * step.min(across.checked_sub(strip)?) + crosswise - strip;
        Some((core, self.blocks_in_first(core, (index / cores).into()) + count))
    }

    /// `Iterate` takes strips `step` blocks wide, of `across` in all, and walks `along` each.
    fn loops(&self, index: u32) -> [u64; 3] {
        let tile = CoreTile::new(self.tiling, self.config, index);
        let [along, across] = self.oriented([tile.m_iter.into(), tile.n_iter.into()]);
        let [_, step] = self.oriented([self.tiling.step_m.into(), self.tiling.step_n.into()]);
        [along, across, step.min(across).max(1)]
    }

    fn oriented(&self, [m, n]: [u64; 2]) -> [u64; 2] {
        if self.tiling.iterate_order == 0 { [m, n] } else { [n, m] }
    }

    fn tiles_below(&self, core: u32, index: u64) -> u64 {
        let cores = self.tiling.used_core_num;
        if core < cores { index.saturating_sub(core.into()).div_ceil(cores.into()) } else { 0 }
    }

    /// The base blocks in the first `tiles` tiles of `core`. Only the last row and column of tiles can have fewer.
    fn blocks_in_first(&self, core: u32, tiles: u64) -> u64 {
        let rows = u64::from(tile_grid(self.tiling)[0]);
        let count = tile_count(self.tiling);
        let [full, last] = [0, count - 1].map(|index| CoreTile::new(self.tiling, self.config, index as u32));
        let block_rows = |tiles: u64| {
            let quotients = |first| sum_of_quotients(tiles, self.tiling.used_core_num.into(), first, rows);
            let in_last_row = quotients(u64::from(core) + 1) - quotients(core.into());
            (tiles - in_last_row) * u64::from(full.m_iter) + in_last_row * u64::from(last.m_iter)
        };
        let before_last_column = block_rows(tiles.min(self.tiles_below(core, count - rows)));
        before_last_column * u64::from(full.n_iter)
            + (block_rows(tiles) - before_last_column) * u64::from(last.n_iter)
    }
}

/// The sum of `(first + n × step) / divisor` over `n` in `0..count`, in the manner of Euclid's algorithm.
fn sum_of_quotients(count: u64, step: u64, first: u64, divisor: u64) -> u64 {
    if count == 0 {
        return 0;
    }
    let whole = count * (count - 1) / 2 * (step / divisor) + count * (first / divisor);
    let top = step % divisor * count + first % divisor;
    whole + sum_of_quotients(top / divisor, divisor, top % divisor, step % divisor)
}

#[cfg(test)]
mod tests {
    use ascend_device::DType;

    use super::*;

    #[test]
    fn numbers_run_on_through_a_cores_tiles() {
        for (cores, order, step) in [(1, 0, 1), (3, 0, 2), (4, 1, 2), (6, 1, 9), (40, 0, 3)] {
            let mut tiling = TCubeTiling::default();
            tiling.m = 130;
            tiling.single_core_m = 40;
            tiling.base_m = 16;
            tiling.step_m = step;
            tiling.n = 300;
            tiling.single_core_n = 70;
            tiling.base_n = 16;
            tiling.step_n = step;
            tiling.used_core_num = cores;
            tiling.iterate_order = order;
            let config = MatmulConfig::new(DType::Half);
            let schedule = Schedule { tiling: &tiling, config: &config };
            for core in 0..cores {
                let tiles =
                    (core..20).step_by(cores as usize).map(|index| CoreTile::new(&tiling, &config, index));
                let count = tiles.map(|tile| u64::from(tile.m_iter * tile.n_iter)).sum();
                assert_eq!((schedule.base_blocks(core), schedule.base_block(core, count)), (count, None));
                for number in 0..count {
                    assert_eq!(
                        schedule.place(schedule.base_block(core, number).unwrap()),
                        Some((core, number))
                    );
                }
            }
        }
    }
}
