//! Follows never-written bytes through a matrix product: along the row of A, or the column of B or of the bias.

use alloc::vec::Vec;
use core::ops::Range;

use super::{Accumulator, OperandOrder};
use crate::check::Hole;
use crate::dtype::DType;
use crate::fault::Origin;
use crate::isa::Matrix;

/// The rows and the columns of a block of C that never-written bytes have gone into.
#[derive(Debug, Default)]
pub(crate) struct Spoiled {
    pub rows: SpoiledLanes,
    pub columns: SpoiledLanes,
}

#[derive(Debug, Default)]
pub(crate) struct SpoiledLanes(Vec<(Range<u64>, Origin)>);

impl SpoiledLanes {
    /// Adds the lanes that the `holes` of an operand lie in. A bias counts as one row across K.
    pub fn add(&mut self, holes: Vec<Hole>, order: OperandOrder, dtype: DType) {
        let size = dtype.size();
        self.0.extend(holes.into_iter().map(|(row, bytes, origin)| match order {
            OperandOrder::AlongK => (row..row + 1, origin),
            OperandOrder::AcrossK => (bytes.start / size..bytes.end.div_ceil(size), origin),
        }));
        self.0.dedup();
    }
}

impl Spoiled {
    /// The never-written bytes of `to`, when that takes the rows of `c` from `first_row` on as elements of `size`
    /// bytes. What `to` has beyond the real rows and columns is padding.
    pub(crate) fn holes(&self, c: &Accumulator, first_row: u64, size: u64, to: &Matrix) -> Vec<Hole> {
        let Self { rows: SpoiledLanes(rows), columns: SpoiledLanes(columns) } = self;
        let real_rows = c.rows.saturating_sub(first_row);
        let real_bytes = to.row_bytes.min(c.columns * size);
        let is_whole =
            rows.is_empty() && columns.is_empty() && real_rows >= to.rows && real_bytes >= to.row_bytes;
        let mut holes = Vec::new();
        for row in 0..if is_whole { 0 } else { to.rows } {
            holes.extend(
                columns
                    .iter()
                    .map(|(columns, origin)| (row, columns.start * size..columns.end * size, origin.clone())),
            );
            let spoiled = rows.iter().find(|(rows, _)| rows.contains(&(first_row + row)));
            holes.extend(spoiled.map(|(_, origin)| (row, 0..real_bytes, origin.clone())));
            holes.push((row, if row < real_rows { real_bytes } else { 0 }..to.row_bytes, Origin::Padding));
        }
        holes
    }
}
