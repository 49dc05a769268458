//! What a cube keeps beside its memories, for a kernel that issues its instructions by hand.

use alloc::vec::Vec;
use core::ops::Range;

use crate::check::{Signal, Stamp};
use crate::chip::Pipe;
use crate::fault::{CubeFault, Fault};
use crate::site::Site;

/// Some of L0C's fractals, by their numbers. The largest L0C has 256.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Fractals([u128; 2]);

impl Fractals {
    pub const BYTES: u64 = 1024;

    /// Adds those that hold any of `bytes`.
    pub fn cover(&mut self, bytes: Range<u64>) {
        for number in bytes.start / Self::BYTES..bytes.end.div_ceil(Self::BYTES).min(256) {
            self.0[number as usize / 128] |= 1 << (number % 128);
        }
    }

    pub fn and(self, other: Self) -> Self {
        Self([0, 1].map(|half| self.0[half] & other.0[half]))
    }

    pub fn or(self, other: Self) -> Self {
        Self([0, 1].map(|half| self.0[half] | other.0[half]))
    }

    pub fn without(self, other: Self) -> Self {
        Self([0, 1].map(|half| self.0[half] & !other.0[half]))
    }

    pub fn count(self) -> u32 {
        self.0[0].count_ones() + self.0[1].count_ones()
    }
}

/// A block of L0C that an Mmad has written.
#[derive(Clone, Debug)]
pub(crate) struct Product {
    pub bytes: Range<u64>,
    /// `m` and `n`.
    pub shape: [u64; 2],
    pub unit_flag: u8,
    /// Some of it has left L0C since.
    pub is_read: bool,
    pub site: Site,
    pub stamp: Stamp,
}

/// A matrix that a copy has put into L1 in NZ.
#[derive(Clone, Debug)]
pub(crate) struct Staged {
    pub bits: Range<i64>,
    /// The bits from one column of fractals to the next.
    pub height: i64,
    pub site: Site,
}

#[derive(Debug, Default)]
pub(crate) struct CubeState {
    /// Those that nothing has been written over since.
    pub staged: Vec<Staged>,
    /// On the 950, a 2D load along K into L0A that no Mmad has followed yet: its first bit, and its `dstStride`.
    pub left_load: Option<(i64, u64, Site)>,
    /// The fractals whose unit flag says that they hold a result.
    pub full: Fractals,
    /// For each fractal, the pipe that last turned its unit flag, and what a wait for that learns.
    pub turns: Vec<(Fractals, Pipe, Signal)>,
    /// Those that no later one has overwritten, the latest last.
    pub products: Vec<Product>,
    /// What `LoadDataWithSparse` has loaded beside L0B: two bits for each of its bytes.
    pub sparse_index: Vec<u8>,
    /// The MX scales beside L0A and L0B, one for each 16 of their bytes. `None` is never-written.
    pub mx_scales: [Vec<Option<u8>>; 2],
}

impl CubeState {
    /// What is wrong with ending a kernel in this state.
    pub fn leftover(&self) -> Option<Fault> {
        let fractals = self.full.count();
        let product =
            self.products.iter().rfind(|product| product.unit_flag == 3).map(|product| product.site);
        (fractals > 0).then_some(Fault::Cube(CubeFault::UnitFlagsLeft { fractals, product }))
    }
}
