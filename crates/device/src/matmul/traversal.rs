//! The order in which `Iterate` visits the base blocks of C.

use super::TCubeTiling;

/// A base block of C and its place in the library's three nested loops.
///
/// With `iterateOrder` 0 the outer loop takes strips of `stepN` block columns, the middle one every block row, and
/// the inner one the columns of the strip. Order 1 swaps rows and columns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Position {
    pub row: u64,
    pub column: u64,
    pub outer: u64,
    pub middle: u64,
    pub inner: u64,
}

/// The block that `Iterate` call number `count` computes, among `rows` x `columns` blocks.
pub(super) fn position(tiling: &TCubeTiling, rows: u64, columns: u64, count: u64) -> Option<Position> {
    if count >= rows * columns {
        return None;
    }
    let by_columns = tiling.iterate_order == 0;
    let (along, across, step) =
        if by_columns { (rows, columns, tiling.step_n) } else { (columns, rows, tiling.step_m) };
    let step = u64::from(step).min(across);
    let outer = count / (along * step);
    let within = count % (along * step);
    let width = step.min(across - outer * step);
    let middle = within / width;
    let inner = within % width;
    let (row, column) =
        if by_columns { (middle, outer * step + inner) } else { (outer * step + inner, middle) };
    Some(Position { row, column, outer, middle, inner })
}

#[cfg(test)]
mod tests {
    use alloc::vec::Vec;

    use super::*;

    fn order(iterate_order: u32, step: u32, rows: u64, columns: u64) -> Vec<u64> {
        let tiling = TCubeTiling { iterate_order, step_m: step, step_n: step, ..TCubeTiling::default() };
        (0..)
            .map_while(|count| position(&tiling, rows, columns, count))
            .map(|at| 10 * at.row + at.column)
            .collect()
    }

    #[test]
    fn steps_shape_the_order() {
        assert_eq!(order(0, 1, 2, 2), [0, 10, 1, 11]);
        assert_eq!(order(0, 2, 2, 2), [0, 1, 10, 11]);
        assert_eq!(order(1, 1, 2, 2), [0, 1, 10, 11]);
        assert_eq!(order(1, 2, 2, 2), [0, 10, 1, 11]);
        assert_eq!(order(0, 2, 2, 3), [0, 1, 10, 11, 2, 12]);
    }
}
