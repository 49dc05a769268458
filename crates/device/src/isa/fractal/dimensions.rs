//! Copies between GM and UB along several dimensions: those of slices, and the 950's with `NdDmaParams`.

use alloc::{vec, vec::Vec};

use super::ElementType;
use super::bursts::filler;
use super::place::{Tensor, on_its_core, refuse_route};
use super::transfer::{Matrix, Transfer};
use crate::chip::Memory;
use crate::isa::{Issue, Issuer};
use crate::layout::{Layout, Loop, Mapping, Nest, Side, times};
use crate::memory::Address;
use crate::opcode::Call;

/// All of it counts elements.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dimension {
    pub size: u32,
    pub src_stride: u64,
    pub dst_stride: u64,
    /// What the destination has before and after the elements.
    pub left: u8,
    pub right: u8,
}

/// What the padding holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Filler {
    Bits(u64),
    /// The nearest element along each dimension.
    Nearest,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CopyDimensions {
    pub element: ElementType,
    pub to: Address,
    pub from: Address,
    /// The innermost first. There are at most [`Self::MOST`].
    pub dimensions: Vec<Dimension>,
    pub filler: Filler,
}

/// A box of the destination: along each dimension its elements, or the padding on one side of them.
#[derive(Clone)]
struct Piece {
    to: i64,
    from: i64,
    loops: Vec<Loop>,
    is_padding: bool,
}

impl CopyDimensions {
    /// A slice has up to eight, and its bursts make one more.
    pub const MOST: usize = 9;

    fn pieces(&self, to: Tensor, from: Tensor) -> Vec<Piece> {
        let bits = to.bits();
        let mut pieces =
            vec![Piece { to: to.start(), from: from.start(), loops: Vec::new(), is_padding: false }];
        for dimension in &self.dimensions {
            let [left, size, right] =
                [dimension.left.into(), dimension.size, dimension.right.into()].map(u64::from);
            let [to, from] = [dimension.dst_stride, dimension.src_stride].map(|stride| times(stride, bits));
            // Each with its first index in the destination and in the source.
            let parts = [
                ([0, 0], Loop { count: left, to, from: 0 }, true),
                ([left, 0], Loop { count: size, to, from }, false),
                ([left + size, size - 1], Loop { count: right, to, from: 0 }, true),
            ];
            let cut = |piece: &Piece| {
                parts.map(|([first, origin], along, is_padding)| Piece {
                    to: piece.to.saturating_add(times(first, to)),
                    from: piece.from.saturating_add(times(origin, from)),
                    loops: piece.loops.iter().copied().chain([along]).collect(),
                    is_padding: piece.is_padding || is_padding,
                })
            };
            pieces = pieces
                .iter()
                .flat_map(cut)
                .filter(|piece| piece.loops.iter().all(|it| it.count > 0))
                .collect();
        }
        pieces
    }

    /// The two innermost dimensions, for the trace.
    fn matrix(&self, tensor: Tensor, stride: fn(&Dimension) -> u64) -> Matrix {
        let [columns, rows] = [0, 1].map(|index| match self.dimensions.get(index) {
            Some(it) => Side::plain(it.size.into(), times(stride(it), tensor.bits())),
            None => Side::plain(1, 0),
        });
        Matrix { tensor, layout: Layout::new(tensor.start(), tensor.bits(), rows, columns) }
    }
}

impl Issue for CopyDimensions {
    type Output = ();

    fn call(&self) -> Call {
        Call::DataCopy
    }

    fn execute(self, issuer: &mut Issuer) -> Option<()> {
        on_its_core(issuer, self.to, self.from)?;
        if !matches!(
            (self.from.memory(), self.to.memory()),
            (None, Some(Memory::Ub)) | (Some(Memory::Ub), None)
        ) {
            return refuse_route(issuer, self.to, self.from, "GM → UB, UB → GM");
        }
        issuer.at_most("dim", self.dimensions.len() as u64, Self::MOST as u64)?;
        self.dimensions.iter().all(|dimension| dimension.size > 0).then_some(())?;
        let element = self.element.in_whole_bytes();
        let to = Tensor::admit(issuer, self.to, element)?;
        let from = Tensor::admit(issuer, self.from, element)?;
        let mut mapping = match self.filler {
            Filler::Bits(value) => Mapping::filled_with(filler(value, to.bits())),
            Filler::Nearest => Mapping::default(),
        };
        for piece in self.pieces(to, from) {
            if piece.is_padding && self.filler != Filler::Nearest {
                let loops = piece.loops.iter().map(|it| Loop { from: it.to, ..*it });
                mapping.fill_loops(Nest::new(piece.to, piece.to, to.bits(), loops));
            } else {
                mapping.copy_loops(Nest::new(piece.to, piece.from, to.bits(), piece.loops));
            }
        }
        let to = self.matrix(to, |dimension| dimension.dst_stride);
        let from = Some(self.matrix(from, |dimension| dimension.src_stride));
        Transfer { to, from, mapping, strides: "loopDstStride, SliceInfo" }.execute(issuer)
    }
}
