//! Tells the tape of a replay what the results of a vector instruction were made of.

use alloc::vec::Vec;

use super::cast::modes;
use super::lanes::{Lanes, Region};
use super::unit::{Unit, VectorInput};
use super::{Mode, VectorCall};
use crate::machine::tape::{Area, Feed, Flow, Lanewise, LibraryOutput, Place};
use crate::opcode::Op;

impl Unit<'_> {
    /// Notes the `flow` into a region that has just been stored, if anyone wants to know.
    #[inline]
    pub fn note(&mut self, written: &Region, flow: impl FnOnce(&Self) -> Flow) {
        if self.machine.keeps_tape() {
            let flow = flow(self);
            self.machine.note_flow(self.place_of(written), flow);
        }
    }

    pub fn place_of(&self, region: &Region) -> Place {
        self.place_of_all(core::slice::from_ref(region))
    }

    pub fn place_of_all(&self, regions: &[Region]) -> Place {
        Place::new(Area::Ub(self.slot as u16), regions.iter().flat_map(|region| region.runs.iter().cloned()))
    }

    pub fn feed(&self, region: &Region) -> Feed {
        Feed::Tensor(self.place_of(region), region.dtype)
    }

    pub fn feeds(&self, inputs: &[VectorInput], lanes: &Lanes) -> Vec<Feed> {
        let dtype = self.call.dtype;
        let feed = |(number, input): (usize, &VectorInput)| match input {
            VectorInput::Tensor(tensor) => self.feed(&lanes.region(*tensor, dtype, number + 1)),
            VectorInput::Scalar(scalar) => Feed::Scalar(scalar.bits.unwrap_or(u64::MAX), dtype),
        };
        inputs.iter().enumerate().map(feed).collect()
    }

    /// `held` is the destination of an instruction that reads it.
    pub fn lanewise_flow(&self, inputs: &[VectorInput], lanes: &Lanes, held: Option<&Region>) -> Flow {
        use crate::dtype::DType::{Half, Int32};
        let &VectorCall { op, dtype, dst_dtype, mode, .. } = self.call;
        // These multiply by a register.
        if (dtype, dst_dtype) == (Int32, Half) && (op != Op::Cast || self.generation.scales_int32_to_half) {
            return Flow::Unfollowed;
        }
        let mut feeds = self.feeds(inputs, lanes);
        feeds.extend(held.map(|held| self.feed(held)));
        let modes = if op == Op::Cast { modes(self.generation.casts, dtype, dst_dtype) } else { 0 };
        Flow::Lanewise(Lanewise { op, dtype: dst_dtype, feeds, mode: mode.rounding(), modes })
    }

    /// For the first output, of the sources' type.
    pub fn library_output(&self, feeds: Vec<Feed>, [rows, columns, pitch]: [u64; 3]) -> LibraryOutput {
        let &VectorCall { op, dtype, mode, .. } = self.call;
        let is_by_column = mode == Mode::ByColumn;
        LibraryOutput {
            op,
            dtype,
            output: 0,
            feeds,
            rows,
            columns,
            pitch,
            is_by_column,
            mode: mode.rounding(),
        }
    }

    pub fn permutation(&self, from: &[Region], indices: &[usize]) -> Flow {
        let indices = indices.iter().map(|index| *index as u32).collect();
        Flow::Permutation { from: self.place_of_all(from), size: self.call.dtype.size(), indices }
    }
}
