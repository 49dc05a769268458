//! Where the plan puts cores and tiles on the map.

use std::ops::Range;

use ascend_report::view::{Layout, MatmulGrid};

use crate::geometry::Area;

/// How one axis of a matrix is cut: into cores' shares, and each of those into base blocks.
#[derive(Clone, Copy)]
pub struct Cut {
    pub count: u64,
    pub core: u64,
    pub base: u64,
}

impl Cut {
    /// The cuts of M, N and K.
    pub fn of(grid: &MatmulGrid) -> [Self; 3] {
        [
            Self::new(grid.m, grid.single_core_m, grid.base_m),
            Self::new(grid.n, grid.single_core_n, grid.base_n),
            Self::new(grid.k, grid.k, grid.base_k),
        ]
    }

    /// An illegal extent of 0 cuts nothing.
    fn new(count: u64, core: u64, base: u64) -> Self {
        let or = |extent: u64, whole: u64| if extent == 0 { whole.max(1) } else { extent };
        let core = or(core, count);
        Self { count, core, base: or(base, core) }
    }

    pub fn core_at(self, index: u64) -> Range<u64> {
        let start = index / self.core * self.core;
        start..start.saturating_add(self.core).min(self.count)
    }

    pub fn base_at(self, index: u64) -> Range<u64> {
        let core = self.core_at(index);
        let start = core.start + (index - core.start) / self.base * self.base;
        start..start.saturating_add(self.base).min(core.end)
    }

    /// The cores' shares that meet `visible`.
    pub fn cores(self, visible: &Range<u64>) -> Vec<Range<u64>> {
        self.pieces(visible, Self::core_at)
    }

    /// The base blocks that meet `visible`.
    pub fn bases(self, visible: &Range<u64>) -> Vec<Range<u64>> {
        self.pieces(visible, Self::base_at)
    }

    fn pieces(self, visible: &Range<u64>, piece_at: fn(Self, u64) -> Range<u64>) -> Vec<Range<u64>> {
        let at = |index| (index < visible.end.min(self.count)).then(|| piece_at(self, index));
        std::iter::successors(at(visible.start), |piece| at(piece.end)).collect()
    }
}

/// The elements that a block is given.
pub fn core_area(layout: &Layout, block: u32) -> Area {
    let block = u64::from(block);
    match layout {
        Layout::Strips(strips) if strips.strip(block).is_some_and(|strip| strip.block.is_none()) => {
            Area { rows: 0..0, columns: 0..0 }
        }
        Layout::Strips(_) => {
            let elements = layout.row(block);
            Area { rows: block..block + 1, columns: 0..elements.end - elements.start }
        }
        Layout::Matmul(grid) => {
            let [m, n, _] = Cut::of(grid);
            let down = m.count.div_ceil(m.core).max(1);
            Area { rows: m.core_at(block % down * m.core), columns: n.core_at(block / down * n.core) }
        }
    }
}

/// All of a block's shares, or the first thousand. A plain matmul deals them out in turn when they outnumber the blocks.
pub fn core_areas(layout: &Layout, block: u32) -> Vec<Area> {
    match layout {
        Layout::Matmul(grid) if !grid.split_m => {
            let turns = (block..u32::MAX).step_by(grid.num_blocks.max(1) as usize).take(1000);
            turns.map(|share| core_area(layout, share)).take_while(|area| !area.is_empty()).collect()
        }
        _ => vec![core_area(layout, block)],
    }
}

/// The tile or base block that holds an element.
pub fn tile_area(layout: &Layout, row: u64, column: u64) -> Area {
    match layout {
        Layout::Strips(strips) => {
            let length = strips.strip(row).map_or(0, |strip| strip.elements.end - strip.elements.start);
            Area { rows: row..row + 1, columns: Cut::new(length, length, strips.tile_length).base_at(column) }
        }
        Layout::Matmul(grid) => {
            let [m, n, _] = Cut::of(grid);
            Area { rows: m.base_at(row), columns: n.base_at(column) }
        }
    }
}

/// The block that an element is given to.
pub fn block_at(layout: &Layout, row: u64, column: u64) -> Option<u32> {
    match layout {
        Layout::Strips(strips) => strips.strip(row)?.block,
        Layout::Matmul(grid) => grid.block_at(row, column),
    }
}

#[cfg(test)]
mod tests {
    use super::Cut;

    #[test]
    fn base_blocks_restart_at_each_core() {
        assert_eq!(Cut::new(127, 64, 48).bases(&(10..127)), [0..48, 48..64, 64..112, 112..127]);
    }

    #[test]
    fn illegal_extents_leave_the_axis_whole() {
        assert_eq!(Cut::new(127, 0, 0).base_at(5), 0..127);
        assert_eq!(Cut::new(127, u64::MAX, u64::MAX).base_at(5), 0..127);
    }
}
