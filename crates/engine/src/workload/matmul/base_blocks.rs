//! The base blocks of C as the plan has them: which core stores each, when, and with what parameters.

use ascend_kernels::matmul::{CoreTile, tile_grid};
use ascend_kernels::plain::BaseBlock;
use ascend_kernels::splitm::{self, CopyOut};
use ascend_report::view::{Layout, Patch, Tile, Writer};
use ascend_spec::text::{Text, text};

use super::{Formulas, Matmul, Workload};

impl Matmul {
    /// How many base blocks `block` computes.
    pub(super) fn base_blocks(&self, block: u32) -> u64 {
        if !self.is_split_m() {
            return self.schedule().base_blocks(block);
        }
        let tile = self.core_tile(block);
        if block < self.tiling.used_core_num { u64::from(tile.m_iter) * u64::from(tile.n_iter) } else { 0 }
    }

    /// SplitM stores blocks in the order of its own loop, and a plain matmul in the order of `Iterate`.
    fn base_block(&self, block: u32, number: u32) -> Option<BaseBlock> {
        if !self.is_split_m() {
            return self.schedule().base_block(block, number.into());
        }
        let m_iter = self.core_tile(block).m_iter;
        (u64::from(number) < self.base_blocks(block)).then(|| BaseBlock {
            index: block,
            i: number % m_iter,
            j: number / m_iter,
        })
    }

    pub(super) fn describe_base_block(&self, block: u32, number: u32) -> Option<Tile> {
        let BaseBlock { index, i, j } = self.base_block(block, number)?;
        let tiling = &self.tiling;
        let tile = self.core_tile(index);
        let top = i * tiling.base_m;
        let left = j * tiling.base_n;
        let rows = u64::from(tiling.base_m.min(tile.tail_m - top));
        let columns = u64::from(tiling.base_n.min(tile.tail_n - left));
        let corner = tile.offset_c + u64::from(top) * u64::from(tiling.n) + u64::from(left);

        let mut formulas = Formulas::given(&self.variables());
        formulas.variables.extend([
            ("tailM", tile.tail_m.into()),
            ("tailN", tile.tail_n.into()),
            ("blockIdx", block.into()),
        ]);
        if !self.is_split_m() {
            formulas.push("turn", "", (index / tiling.used_core_num).into());
            formulas.push("tileIndex", "blockIdx + turn × usedCoreNum", index.into());
            formulas.push("offsetC", "", tile.offset_c);
        }
        formulas.push("i", "", i.into());
        formulas.push("j", "", j.into());
        if self.is_split_m() {
            formulas.push("halfBaseSize", "baseM / 2 × baseN", splitm::half_base_size(tiling));
        }
        formulas.push("rows", if i + 1 == tile.m_iter { "tailM − i × baseM" } else { "baseM" }, rows);
        formulas.push("columns", if j + 1 == tile.n_iter { "tailN − j × baseN" } else { "baseN" }, columns);
        if self.is_split_m() {
            self.push_copies(&mut formulas, &tile, i, j);
        } else {
            formulas.push("dstOffset", "offsetC + i × baseM × N + j × baseN", corner);
        }

        let case = match (rows < tiling.base_m.into(), columns < tiling.base_n.into()) {
            (false, false) => Text::new("a full block", "整块"),
            (true, false) => Text::new("tail in M", "M 方向尾块"),
            (false, true) => Text::new("tail in N", "N 方向尾块"),
            (true, true) => Text::new("tail in M and N", "M、N 双向尾块"),
        };
        let row = corner / u64::from(tiling.n);
        let column = corner % u64::from(tiling.n);
        let count = self.base_blocks(block).min(u32::MAX.into()) as u32;
        Some(Tile {
            title: text!("Core {block}, base block {number} ({count} in all): {case}", "核 {block}，基本块 {number}（共 {count} 个）：{case}"; case),
            tile_count: count,
            rows: row..row + rows,
            columns: column..column + columns,
            variables: formulas.list,
        })
    }

    /// The parameters of SplitM's two `DataCopyPad` calls.
    fn push_copies(&self, formulas: &mut Formulas<'_>, tile: &CoreTile, i: u32, j: u32) {
        let copy = CopyOut::new(&self.tiling, tile, i, j);
        formulas.push("blockCountV0", "(rows + 1) / 2", copy.block_count[0].into());
        formulas.push("blockCountV1", "rows / 2", copy.block_count[1].into());
        formulas.push("blockLen", "columns × 4", copy.block_len.0);
        formulas.push("dstStride", "(N − columns) × 4", copy.dst_stride.0);
        formulas.push("cGlobalOffsetV0", "j × baseN + i × baseM × N", copy.c_global_offset[0]);
        formulas.push("cGlobalOffsetV1", "cGlobalOffsetV0 + blockCountV0 × N", copy.c_global_offset[1]);
    }

    pub(super) fn planned_patch(&self, row: u64, column: u64) -> Option<Patch> {
        let Layout::Matmul(grid) = self.layout() else { return None };
        let block = grid.block_at(row, column)?;
        let i = (row % grid.single_core_m).checked_div(grid.base_m)? as u32;
        let j = (column % grid.single_core_n).checked_div(grid.base_n)? as u32;
        let tile = if self.is_split_m() {
            j * self.core_tile(block).m_iter + i
        } else {
            let index = column / grid.single_core_n * u64::from(tile_grid(&self.tiling)[0])
                + row / grid.single_core_m;
            self.schedule().place(BaseBlock { index: index as u32, i, j })?.1 as u32
        };
        let Tile { rows, columns, .. } = self.tile(block, tile)?;
        let cut = if self.is_split_m() { rows.start + (rows.end - rows.start).div_ceil(2) } else { rows.end };
        let (sub_block, rows) = if row < cut { (0, rows.start..cut) } else { (1, cut..rows.end) };
        Some(Patch { writer: Writer { block, sub_block }, tile, rows, columns })
    }
}
