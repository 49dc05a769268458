//! `Cast` between `half` and `int4b_t`, of which a byte holds two, the earlier in its lower bits.

use alloc::vec::Vec;

use super::cast::to_whole;
use super::lanes::Lanes;
use super::mode::RoundMode;
use super::unit::{Pack, Unit, marks};
use crate::dtype::DType;
use crate::fault::Fault;
use crate::math::{floats, from_floats};
use crate::opcode::Op;

/// The two signed numbers of a byte.
pub(super) fn unpack(byte: u8) -> [i8; 2] {
    [(byte << 4).cast_signed() >> 4, byte.cast_signed() >> 4]
}

impl Unit<'_> {
    pub fn cast_nibbles(&mut self) -> Option<()> {
        let packs = self.call.op == Op::CastToInt4;
        let mode = self.call.mode.rounding();
        if packs && matches!(mode, RoundMode::Odd | RoundMode::Hybrid) {
            // The page of the 950 does not list `CAST_NONE`.
            let allowed = "CAST_RINT, CAST_FLOOR, CAST_CEIL, CAST_ROUND, CAST_TRUNC";
            return self.refuse(&["half → int4b_t", mode.into()], allowed);
        } else if !packs && mode != RoundMode::None {
            return self.refuse(&["int4b_t → half", mode.into()], "CAST_NONE");
        }
        let lanes = self.lanes(DType::Half)?;
        // Its page: the lanes are taken in pairs.
        let mut ends = lanes.segments.iter().flat_map(|(_, run)| [run.start, run.end]);
        if let Some(value) = ends.find(|lane| lane % 2 == 1) {
            let allowed = 0..self.most_elements() / 2 + 1;
            return self.stop(Fault::Parameter { name: "count / mask", value, allowed, multiple_of: 2 });
        }
        let pairs = lanes.segments.iter().map(|(repeat, run)| (*repeat, run.start / 2..run.end / 2));
        let pairs = Lanes { segments: pairs.collect(), ..lanes };
        let dst = self.dst()?;
        let src = self.tensor(0)?;
        let [read, written] = if packs {
            [[lanes.region(src, DType::Half, 1)], [pairs.region(dst, DType::UInt8, 0)]]
        } else {
            [[pairs.region(src, DType::UInt8, 1)], [lanes.region(dst, DType::Half, 0)]]
        };
        if !packs {
            // Widening in place overwrites what later repeats read.
            let mut cut = lanes.cut_into_repeats();
            if let super::Extent::Count(_) = self.call.extent {
                cut.strides[1].repeat = 2;
            }
            self.forbid_overlap([&read[0], &written[0]], &cut, &|_, part| {
                let halved = part.segments.iter().map(|(repeat, run)| (*repeat, run.start / 2..run.end / 2));
                let halved = Lanes { segments: halved.collect(), ..*part };
                [halved.region(src, DType::UInt8, 1), part.region(dst, DType::Half, 0)]
            })?;
        }
        self.issue([&read, &written], lanes.passes(), 1, &mut |unit| {
            let pack = unit.fetch(&read[0]);
            let bytes = if packs {
                let nibble =
                    |value: f32| (to_whole(value.into(), mode) as i8).clamp(-8, 7).cast_unsigned() & 0xf;
                let halves = floats(DType::Half, &pack.bytes);
                halves.chunks_exact(2).map(|pair| nibble(pair[0]) | nibble(pair[1]) << 4).collect()
            } else {
                let values: Vec<_> =
                    pack.bytes.iter().flat_map(|byte| unpack(*byte)).map(f32::from).collect();
                from_floats(DType::Half, &values)
            };
            let [from, to] = if packs { [4, 1] } else { [1, 4] };
            let marks = marks(!pack.marks.is_empty(), pairs.count(), to, &mut |pair| pack.mark(pair, from));
            unit.store(&written[0], &Pack { bytes, marks });
        })
    }
}
