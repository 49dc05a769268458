//! What a trace keeps of an instruction that rearranges matrices, so that its fractals can be drawn and an element
//! followed through it. Addresses are bytes from the start of a local memory, or of an allocation in GM.

use alloc::vec::Vec;

use crate::chip::Memory;
use crate::dtype::DType;
use crate::layout::{Layout, Mapping};

/// A matrix as it lies in a memory. Where an instruction moves several, they stand one below the other.
#[derive(Clone, Debug)]
pub struct Picture {
    /// `None` for GM.
    pub memory: Option<Memory>,
    /// As source spells the type of its elements.
    pub type_name: &'static str,
    /// `None` for the 4-bit types and the 8-bit floats.
    pub dtype: Option<DType>,
    /// `ND`, `DN`, `NZ`, `ZZ` or `ZN`.
    pub order: &'static str,
    pub(crate) layout: Layout,
}

impl Picture {
    /// Its rows and columns. In L0A they are m and k, and in L0B k and n.
    pub fn shape(&self) -> [u64; 2] {
        [self.layout.count * self.layout.rows.extent, self.layout.columns.extent]
    }

    /// The rows and columns of one fractal, which are 1 and 1 for ND and DN.
    pub fn fractal(&self) -> [u64; 2] {
        [self.layout.rows.tile, self.layout.columns.tile]
    }

    /// The size of an element.
    pub fn bits(&self) -> u64 {
        self.layout.bits as u64
    }

    /// The byte in which an element begins.
    pub fn address(&self, row: u64, column: u64) -> u64 {
        let rows = self.layout.rows.extent.max(1);
        let matrix = crate::layout::times(row / rows, self.layout.pitch);
        self.layout.address(row % rows, column).saturating_add(matrix) as u64 / 8
    }
}

#[derive(Clone, Debug)]
pub struct Movement {
    /// The source of a copy, or A and B of an Mmad. A `Fill` has none.
    pub read: Vec<Picture>,
    pub written: Picture,
    /// One for a plain copy. One that converts gathers the elements, and then scatters them. An Mmad has none.
    pub(crate) legs: Vec<Mapping>,
}

impl Movement {
    /// Where the element came from that begins at this written byte. `None` for padding, and for an Mmad.
    pub fn source_of(&self, byte: u64) -> Option<u64> {
        let bit = match &self.legs[..] {
            [copy] => copy.source_of(8 * byte as i64),
            [gather, scatter] => {
                let element = scatter.source_of(8 * byte as i64)? / self.written.layout.bits;
                gather.source_of(element * self.read.first()?.layout.bits)
            }
            _ => None,
        };
        Some(bit? as u64 / 8)
    }

    /// The first place that the element went to that begins at this byte of the source.
    pub fn destination_of(&self, byte: u64) -> Option<u64> {
        let bit = match &self.legs[..] {
            [copy] => copy.destination_of(8 * byte as i64),
            [gather, scatter] => {
                let element = gather.destination_of(8 * byte as i64)? / self.read.first()?.layout.bits;
                scatter.destination_of(element * self.written.layout.bits)
            }
            _ => None,
        };
        Some(bit? as u64 / 8)
    }
}
