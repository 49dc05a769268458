//! Where the elements of a matrix lie, in any of the chip's orders, and how a copy takes them from one to another.
//!
//! ND, DN, NZ, ZZ and ZN are all one [`Layout`] with different strides. A copy between two layouts is a [`Mapping`],
//! which moves the bytes, gives the rectangles that the checks look at, and says where any byte came from. Addresses
//! count bits, for the sake of the 4-bit types. They saturate, so that a wild stride can be refused afterwards.

mod footprint;
mod mapping;
mod nest;

use alloc::vec::Vec;
use core::ops::Range;

pub(crate) use self::footprint::bytes_of;
pub(crate) use self::mapping::Mapping;
pub(crate) use self::nest::{End, Loop, Nest};

/// A data block, which is also one row of a fractal outside L0C.
pub(crate) const BLOCK_BITS: i64 = 256;
/// A fractal outside L0C: 16 data blocks.
pub(crate) const FRACTAL_BITS: i64 = 16 * BLOCK_BITS;

/// `count` times `bits`.
pub(crate) fn times(count: u64, bits: i64) -> i64 {
    i64::try_from(count).unwrap_or(i64::MAX).saturating_mul(bits)
}

/// The rows of a matrix, or its columns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Side {
    pub extent: u64,
    /// How many of them a fractal has: a power of two, and 1 if there are no fractals.
    pub tile: u64,
    /// From one to the next within a fractal.
    pub step: i64,
    /// From one fractal to the next.
    pub leap: i64,
}

impl Side {
    pub fn plain(extent: u64, step: i64) -> Self {
        Self { extent, tile: 1, step, leap: step }
    }

    /// The 16 rows of each fractal, which are `step` apart.
    pub fn of_rows(extent: u64, step: i64, leap: i64) -> Self {
        Self { extent, tile: 16, step, leap }
    }

    /// The elements of `bits` that lie side by side in each data block.
    pub fn of_blocks(extent: u64, bits: i64, leap: i64) -> Self {
        Self { extent, tile: (BLOCK_BITS / bits) as u64, step: bits, leap }
    }

    /// How many fractals it takes.
    pub fn tiles(&self) -> u64 {
        self.extent.div_ceil(self.tile)
    }

    /// With the rest of its last fractal.
    pub fn padded(self) -> Self {
        Self { extent: self.tiles() * self.tile, ..self }
    }

    fn offset(&self, index: u64) -> i64 {
        times(index / self.tile, self.leap).saturating_add(times(index % self.tile, self.step))
    }

    /// After how many its stride changes.
    fn period(&self) -> u64 {
        if self.leap == times(self.tile, self.step) { 1 } else { self.tile }
    }
}

/// `count` matrices of one shape, `pitch` apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Layout {
    pub start: i64,
    /// The size of an element.
    pub bits: i64,
    pub rows: Side,
    pub columns: Side,
    pub count: u64,
    pub pitch: i64,
}

/// Some rows and columns of each matrix.
#[derive(Clone, Debug)]
pub(crate) struct Part {
    pub rows: Range<u64>,
    pub columns: Range<u64>,
}

impl Layout {
    pub fn new(start: i64, bits: i64, rows: Side, columns: Side) -> Self {
        Self { start, bits, rows, columns, count: 1, pitch: 0 }
    }

    /// ND: row by row, with `pitch` elements from one to the next.
    pub fn by_rows(start: i64, bits: i64, [rows, columns]: [u64; 2], pitch: u64) -> Self {
        Self::new(start, bits, Side::plain(rows, times(pitch, bits)), Side::plain(columns, bits))
    }

    /// In fractals of 16 rows of a data block each, which lie `leaps` apart: downwards, and to the right.
    pub fn in_fractals(start: i64, bits: i64, [rows, columns]: [u64; 2], leaps: [i64; 2]) -> Self {
        Self::new(
            start,
            bits,
            Side::of_rows(rows, BLOCK_BITS, leaps[0]),
            Side::of_blocks(columns, bits, leaps[1]),
        )
    }

    /// NZ with rows of 16 elements whatever their size, as in L0C. Columns of fractals lie `leap` apart.
    pub fn in_squares(start: i64, bits: i64, [rows, columns]: [u64; 2], leap: i64) -> Self {
        let columns = Side { extent: columns, tile: 16, step: bits, leap };
        Self::new(start, bits, Side::of_rows(rows, 16 * bits, 256 * bits), columns)
    }

    /// The same matrices, row by row from address 0 without gaps, with elements of `bits`.
    pub fn packed(&self, bits: i64) -> Self {
        let [rows, columns] = self.shape();
        Self::by_rows(0, bits, [rows, columns], columns).repeated(self.count, times(rows * columns, bits))
    }

    pub fn repeated(self, count: u64, pitch: i64) -> Self {
        Self { count, pitch, ..self }
    }

    /// The same bytes, with rows called columns.
    pub fn transposed(self) -> Self {
        Self { rows: self.columns, columns: self.rows, ..self }
    }

    /// With the rest of its last fractals.
    pub fn padded(self) -> Self {
        Self { rows: self.rows.padded(), columns: self.columns.padded(), ..self }
    }

    pub fn shape(&self) -> [u64; 2] {
        [self.rows.extent, self.columns.extent]
    }

    pub fn whole(&self) -> Part {
        Part { rows: 0..self.rows.extent, columns: 0..self.columns.extent }
    }

    /// Of an element of the first matrix.
    pub fn address(&self, row: u64, column: u64) -> i64 {
        self.start.saturating_add(self.rows.offset(row)).saturating_add(self.columns.offset(column))
    }
}

/// Indexes along one side on which two layouts both keep their strides.
struct Stretch {
    first: u64,
    loops: Vec<Loop>,
}

/// Cuts `range` where either side changes its stride: into whole fractals, and what lies before and after them.
fn stretches(range: Range<u64>, to: &Side, from: &Side) -> Vec<Stretch> {
    fn cut(range: Range<u64>, units: &[u64], sides: [&Side; 2], found: &mut Vec<Stretch>) {
        let Some((&unit, smaller)) = units.split_first().filter(|_| !range.is_empty()) else { return };
        let whole = range.start.next_multiple_of(unit)..range.end / unit * unit;
        if whole.start > whole.end {
            return cut(range, smaller, sides, found);
        }
        cut(range.start..whole.start, smaller, sides, found);
        if !whole.is_empty() {
            let sizes = [whole.end - whole.start].into_iter().chain(units.iter().copied());
            let loops = sizes.zip(units).map(|(size, &unit)| Loop {
                count: size / unit,
                to: sides[0].offset(unit),
                from: sides[1].offset(unit),
            });
            found.push(Stretch { first: whole.start, loops: loops.collect() });
        }
        cut(whole.end..range.end, smaller, sides, found);
    }
    let units = [to.period().max(from.period()), to.period().min(from.period()), 1];
    let mut found = Vec::new();
    cut(range, &units, [to, from], &mut found);
    found
}

/// The loops that take `part` from one layout to the other.
fn nests(to: &Layout, from: &Layout, part: Part) -> Vec<Nest> {
    let across = stretches(part.columns, &to.columns, &from.columns);
    let matrices = Loop { count: to.count, to: to.pitch, from: from.pitch };
    let mut nests = Vec::new();
    for rows in stretches(part.rows, &to.rows, &from.rows) {
        nests.extend(across.iter().filter_map(|columns| {
            let loops = [matrices].into_iter().chain(rows.loops.iter().chain(&columns.loops).copied());
            let [to_start, from_start] = [to, from].map(|layout| layout.address(rows.first, columns.first));
            Nest::new(to_start, from_start, to.bits, loops)
        }));
    }
    nests
}

#[cfg(test)]
mod tests {
    use alloc::{collections::BTreeSet, vec, vec::Vec};

    use super::*;

    /// ND, NZ, ZZ and ZN, and NZ with its columns of fractals in falling order.
    fn orders(bits: i64, shape: [u64; 2]) -> [Layout; 5] {
        let transposed = [shape[1], shape[0]];
        [
            Layout::by_rows(64, bits, shape, 100),
            Layout::in_fractals(0, bits, shape, [FRACTAL_BITS, 7 * FRACTAL_BITS]),
            Layout::in_fractals(0, bits, shape, [13 * FRACTAL_BITS, FRACTAL_BITS]),
            Layout::in_fractals(0, bits, transposed, [FRACTAL_BITS, 7 * FRACTAL_BITS]).transposed(),
            Layout::in_fractals(96 * FRACTAL_BITS, bits, shape, [FRACTAL_BITS, -7 * FRACTAL_BITS]),
        ]
    }

    fn element(bytes: &[u8], address: i64, bits: i64) -> Vec<u8> {
        (address..address + bits).step_by(4).map(|bit| bytes[bit as usize / 8] >> (bit % 8) & 15).collect()
    }

    #[test]
    fn a_mapping_does_what_a_loop_over_the_elements_would() {
        let source: Vec<u8> =
            (0..65536_u32).map(|byte| (byte.wrapping_mul(2_654_435_761) >> 13) as u8).collect();
        let part = Part { rows: 3..71, columns: 6..90 };
        let elements =
            || part.rows.clone().flat_map(|row| part.columns.clone().map(move |column| (row, column)));
        for bits in [4, 8, 16, 32] {
            let orders = orders(bits, [71, 90]);
            for (to, from) in orders.iter().flat_map(|to| orders.iter().map(move |from| (to, from))) {
                let mut mapping = Mapping::default();
                mapping.copy(to, from, part.clone());
                let mut bytes = vec![0; source.len()];
                mapping.apply(&mut bytes, &source);
                let hole = from.address(20, 8)..from.address(20, 8) + 700;
                let mut written = BTreeSet::new();
                let mut spoiled = BTreeSet::new();
                for (row, column) in elements() {
                    let [at, origin] = [to, from].map(|layout| layout.address(row, column));
                    assert_eq!(element(&bytes, at, bits), element(&source, origin, bits));
                    assert!((row + column) % 23 != 0 || mapping.source_of(at) == Some(origin));
                    written.extend(at as u64 / 8..((at + bits) as u64).div_ceil(8));
                    spoiled
                        .extend((0..bits).filter(|bit| hole.contains(&(origin + bit))).map(|bit| at + bit));
                }
                let footprint = mapping.footprint(End::To);
                assert!(footprint.iter().flat_map(|span| span.runs().flatten()).eq(written), "{to:?}");
                assert!(mapping.images(&[(hole, ())]).into_iter().flat_map(|image| image.0).eq(spoiled));
            }
        }
    }
}
