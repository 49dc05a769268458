//! A window of a matrix that lies in strips: NZ, or with strips one element wide, column by column.
//!
//! A strip holds all rows of some columns. The window is therefore one strided access, with a row for each strip.

use alloc::{vec, vec::Vec};
use core::ops::Range;

use crate::check::Hole;
use crate::layout::{Layout, Mapping, Side, times};
use crate::memory::POISON;
use crate::ranges::Span;

#[derive(Clone, Copy, Debug)]
pub(super) struct Strips {
    /// The bytes of one row in one strip.
    pub width: u64,
    /// The window's own rows, and their bytes. It starts where a strip does.
    pub rows: u64,
    pub row_bytes: u64,
}

impl Strips {
    /// Its bytes in a matrix of `height` rows, where its corner is at this row and this byte of the row.
    pub fn span(&self, height: u64, [row, byte]: [u64; 2]) -> Span {
        Span {
            start: byte * height + row * self.width,
            len: self.rows * self.width,
            pitch: height * self.width,
            rows: self.row_bytes.div_ceil(self.width),
        }
    }

    /// Its bytes by rows and by strips, each packed from address 0.
    fn layouts(&self) -> [Layout; 2] {
        let Self { width, rows, row_bytes } = *self;
        let bytes = Side { extent: row_bytes, tile: width, step: 8, leap: times(rows * width, 8) };
        [
            Layout::by_rows(0, 8, [rows, row_bytes], row_bytes),
            Layout::new(0, 8, Side::plain(rows, times(width, 8)), bytes),
        ]
    }

    /// From packed strips to packed rows.
    pub fn to_rows(self, strips: &[u8]) -> Vec<u8> {
        let [by_rows, by_strips] = self.layouts();
        let mut rows = vec![0; (self.rows * self.row_bytes) as usize];
        Mapping::between(&by_rows, &by_strips).apply(&mut rows, strips);
        rows
    }

    /// From packed rows to packed strips.
    pub fn to_strips(self, rows: &[u8]) -> Vec<u8> {
        let [by_rows, by_strips] = self.layouts();
        let mut strips = vec![POISON; self.span(self.rows, [0; 2]).size() as usize];
        Mapping::between(&by_strips, &by_rows).apply(&mut strips, rows);
        strips
    }

    /// The holes of the strips, by rows. Those in the padding are left out.
    pub fn holes_by_rows(&self, holes: Vec<Hole>) -> Vec<Hole> {
        let mut by_rows = Vec::new();
        for (strip, bytes, origin) in holes {
            for (row, piece) in cut(bytes, self.width).filter(|(row, _)| *row < self.rows) {
                let start = strip * self.width + piece.start;
                let end = (strip * self.width + piece.end).min(self.row_bytes);
                by_rows.extend((start < end).then(|| (row, start..end, origin.clone())));
            }
        }
        by_rows
    }

    /// The holes of the rows, by strips.
    pub fn holes_by_strips(&self, holes: Vec<Hole>) -> Vec<Hole> {
        let mut by_strips = Vec::new();
        for (row, bytes, origin) in holes {
            let start = row * self.width;
            let pieces = cut(bytes, self.width);
            by_strips.extend(
                pieces.map(|(strip, piece)| (strip, start + piece.start..start + piece.end, origin.clone())),
            );
        }
        by_strips
    }
}

/// Cuts `bytes` at each multiple of `width`. Gives each piece's number, and its bytes from that multiple on.
fn cut(bytes: Range<u64>, width: u64) -> impl Iterator<Item = (u64, Range<u64>)> {
    let numbers = if bytes.is_empty() { 0..0 } else { bytes.start / width..bytes.end.div_ceil(width) };
    numbers.map(move |number| {
        let start = number * width;
        (number, bytes.start.max(start) - start..bytes.end.min(start + width) - start)
    })
}
