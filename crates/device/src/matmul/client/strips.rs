//! A window of a matrix that lies in strips: NZ, or with strips one element wide, column by column.
//!
//! A strip holds all rows of some columns. The window is therefore one strided access, with a row for each strip.

use alloc::{vec, vec::Vec};
use core::ops::Range;

use crate::check::Hole;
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

    /// For each piece of each row: its bytes among the packed rows, and where it starts among the packed strips.
    fn pieces(&self) -> impl Iterator<Item = (Range<usize>, usize)> {
        let [width, rows, row_bytes] = [self.width, self.rows, self.row_bytes].map(|count| count as usize);
        (0..row_bytes).step_by(width).flat_map(move |byte| {
            let len = width.min(row_bytes - byte);
            (0..rows).map(move |row| {
                (row * row_bytes + byte..row * row_bytes + byte + len, byte * rows + row * width)
            })
        })
    }

    /// From packed strips to packed rows.
    pub fn to_rows(self, strips: &[u8]) -> Vec<u8> {
        let mut rows = vec![0; (self.rows * self.row_bytes) as usize];
        for (piece, start) in self.pieces() {
            rows[piece.clone()].copy_from_slice(&strips[start..start + piece.len()]);
        }
        rows
    }

    /// From packed rows to packed strips.
    pub fn to_strips(self, rows: &[u8]) -> Vec<u8> {
        let mut strips = vec![POISON; self.span(self.rows, [0; 2]).size() as usize];
        for (piece, start) in self.pieces() {
            strips[start..start + piece.len()].copy_from_slice(&rows[piece]);
        }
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
