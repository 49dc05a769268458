//! The block map: how the output is laid out in rows and columns, and a picture of part of it.

use alloc::vec::Vec;
use core::ops::Range;

use serde::{Deserialize, Serialize};

/// How the output is laid out on the map. The layout follows the plan; the colours follow the writes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Layout {
    Strips(Strips),
    Matmul(MatmulGrid),
}

impl Layout {
    /// Rows and columns of the output's map.
    pub fn size(&self) -> (u64, u64) {
        match self {
            Self::Strips(strips) => (
                strips.bands.iter().map(|band| band.rows).sum(),
                strips.bands.iter().map(|band| band.length).max().unwrap_or(0),
            ),
            Self::Matmul(grid) => (grid.m, grid.n),
        }
    }

    /// The flat indices of the elements in `row`.
    pub fn row(&self, row: u64) -> Range<u64> {
        match self {
            Self::Strips(strips) => strips.strip(row).map_or(0..0, |strip| strip.elements),
            Self::Matmul(grid) if row < grid.m => row * grid.n..(row + 1) * grid.n,
            Self::Matmul(_) => 0..0,
        }
    }

    /// The flat index of the element at this place, if there is one.
    pub fn index(&self, row: u64, column: u64) -> Option<u64> {
        let elements = self.row(row);
        (column < elements.end - elements.start).then(|| elements.start + column)
    }

    /// The row and column of the element with this flat index.
    pub fn locate(&self, mut index: u64) -> Option<(u64, u64)> {
        match self {
            Self::Matmul(grid) => (index < grid.m * grid.n).then(|| (index / grid.n, index % grid.n)),
            Self::Strips(strips) => {
                let mut first_row = 0;
                for band in &strips.bands {
                    if index < band.rows * band.length {
                        return Some((first_row + index / band.length, index % band.length));
                    }
                    index -= band.rows * band.length;
                    first_row += band.rows;
                }
                None
            }
        }
    }
}

/// A flat tensor, one row for each block's share. Row `r` is block `r`; after the blocks' rows come any elements
/// that no block was given. Rows can differ in length, and can be empty.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Strips {
    pub bands: Vec<Band>,
    /// The planned distance between tile boundaries in a row. It can be 0.
    pub tile_length: u64,
}

/// Consecutive rows of one length.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Band {
    pub rows: u64,
    pub length: u64,
    /// False for the remainder that integer division leaves to no block.
    pub assigned: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Strip {
    pub block: Option<u32>,
    pub elements: Range<u64>,
}

impl Strips {
    pub fn strip(&self, row: u64) -> Option<Strip> {
        let mut first_row = 0;
        let mut start = 0;
        for band in &self.bands {
            if row < first_row + band.rows {
                let start = start + (row - first_row) * band.length;
                let block = band.assigned.then_some(row as u32);
                return Some(Strip { block, elements: start..start + band.length });
            }
            first_row += band.rows;
            start += band.rows * band.length;
        }
        None
    }
}

/// The planned cut of C. An illegal tiling can make any of the tiling's extents 0, or larger than the matrix.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MatmulGrid {
    pub m: u64,
    pub n: u64,
    pub k: u64,
    pub single_core_m: u64,
    pub single_core_n: u64,
    /// Base blocks restart at each core's corner.
    pub base_m: u64,
    pub base_n: u64,
    pub base_k: u64,
    pub num_blocks: u32,
    /// Whether each base block leaves its cube core as two halves, V0 and V1.
    pub split_m: bool,
}

impl MatmulGrid {
    /// The block that is planned to compute this element of C. A group of SplitM takes one tile; the cores of a
    /// plain matmul take them in turn.
    pub fn block_at(&self, row: u64, column: u64) -> Option<u32> {
        let m_index = row.checked_div(self.single_core_m)?;
        let n_index = column.checked_div(self.single_core_n)?;
        let tile = n_index * self.m.div_ceil(self.single_core_m) + m_index;
        let block = if self.split_m { tile } else { tile.checked_rem(self.num_blocks.into())? };
        u32::try_from(block).ok().filter(|block| *block < self.num_blocks)
    }
}

/// A request for a picture of part of the map, of about `height` x `width` cells and at most 2,048 each way.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Window {
    pub rows: Range<u64>,
    pub columns: Range<u64>,
    pub height: u32,
    pub width: u32,
}

/// A picture of part of the map. A cell is `row_step` x `column_step` elements, never less than one; cells start
/// at multiples of the steps, so that panning does not make them shimmer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Raster {
    pub first_row: u64,
    pub first_column: u64,
    pub row_step: u64,
    pub column_step: u64,
    pub height: u32,
    pub width: u32,
    /// The writes in view, for outlines and labels. Empty when there are more than 4,096.
    pub patches: Vec<Patch>,
    #[serde(with = "serde_bytes")]
    pub cells: Vec<u8>,
}

/// The core that made a write.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Writer {
    /// `block_idx`.
    pub block: u32,
    /// `GetSubBlockIdx()`: 0 for V0 and for kernels without sub-blocks, 1 for V1.
    pub sub_block: u8,
}

/// The part of the map that one copy wrote, or is planned to write.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Patch {
    pub writer: Writer,
    /// The tile or base block, counted in the order in which its core ran them.
    pub tile: u32,
    pub rows: Range<u64>,
    pub columns: Range<u64>,
}

/// One cell of a [`Raster`]. A fault flag is set if *any* of its elements has the fault.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cell {
    /// Who wrote its first element, and in which tile.
    pub write: Option<(Writer, u32)>,
    /// False past the end of a short row.
    pub exists: bool,
    pub unwritten: bool,
    pub rewritten: bool,
    /// Written, but outside the tolerance.
    pub wrong: bool,
}

impl Cell {
    /// On the wire a cell is its tile (4 bytes), its block (2), its sub-block (1) and these flags (1).
    pub const BYTES: usize = 8;
    pub const HAS_WRITE: u8 = 1;
    pub const EXISTS: u8 = 2;
    pub const UNWRITTEN: u8 = 4;
    pub const REWRITTEN: u8 = 8;
    pub const WRONG: u8 = 16;
}

impl Raster {
    /// The cell in row `y` and column `x` of the picture; an empty one outside it.
    #[inline]
    pub fn cell(&self, y: u32, x: u32) -> Cell {
        let cells = self.cells.as_chunks::<{ Cell::BYTES }>().0;
        let found = cells.get(y as usize * self.width as usize + x as usize).filter(|_| x < self.width);
        let Some(&[t0, t1, t2, t3, b0, b1, sub_block, flags]) = found else { return Cell::default() };
        let writer = Writer { block: u16::from_le_bytes([b0, b1]).into(), sub_block };
        Cell {
            write: (flags & Cell::HAS_WRITE != 0).then_some((writer, u32::from_le_bytes([t0, t1, t2, t3]))),
            exists: flags & Cell::EXISTS != 0,
            unwritten: flags & Cell::UNWRITTEN != 0,
            rewritten: flags & Cell::REWRITTEN != 0,
            wrong: flags & Cell::WRONG != 0,
        }
    }
}
