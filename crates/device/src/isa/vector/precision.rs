//! Where a chip's floats depart from IEEE arithmetic: coarse estimates, flushed subnormals and saturation.

use alloc::{vec, vec::Vec};

use half::f16;

use super::VectorCall;
use super::generation::Estimates;
use super::unit::{Pack, Unit};
use crate::dtype::DType;
use crate::fault::{Fault, VectorFault};
use crate::library::passes_through_int32;
use crate::math::functions::{coarse_faster_gelu, coarse_gelu, faster_gelu_v2};
use crate::math::{Arithmetic, floats, from_floats, reciprocal_estimate, rsqrt_estimate};
use crate::opcode::{Lane, Op, Quirk};

/// What the saturating mode makes of a half (Memory矢量计算接口边界值汇总.md).
pub(super) fn saturated(value: f32) -> f32 {
    if value.is_nan() { 0.0 } else { value.clamp(f16::MIN.to_f32(), f16::MAX.to_f32()) }
}

fn within_int32(value: f32) -> f32 {
    value.clamp(i32::MIN as f32, i32::MAX as f32)
}

/// The table's arithmetic for `op`, if the host's vectors have it.
fn on_vectors(op: Op) -> Option<Arithmetic> {
    Some(match op {
        Op::Add | Op::Adds => Arithmetic::Add,
        Op::Sub | Op::Subs => Arithmetic::Subtract,
        Op::Mul | Op::Muls => Arithmetic::Multiply,
        Op::Div | Op::Divs => Arithmetic::Divide,
        Op::Exp => Arithmetic::Exp,
        _ => return None,
    })
}

impl Unit<'_> {
    /// The call's arithmetic on a chip that estimates, if it has an estimate in it.
    fn estimate(&self) -> Option<Lane<f32>> {
        let is_fast = self.call.options.is_fast;
        Some(match self.call.op {
            Op::Reciprocal => |x, _, _| reciprocal_estimate(x),
            Op::Rsqrt => |x, _, _| rsqrt_estimate(x),
            Op::Gelu if is_fast => |x, _, _| coarse_gelu(x),
            Op::FasterGelu if is_fast => |x, _, _| coarse_faster_gelu(x),
            Op::FasterGeluV2 if is_fast => |x, _, _| faster_gelu_v2(x, |x| x * reciprocal_estimate(x.abs())),
            _ => return None,
        })
    }

    pub fn note_estimate(&mut self) {
        match self.estimate().map(|_| self.generation.estimates) {
            Some(Estimates::Coarse) => self.report(Fault::Vector(VectorFault::Coarse)),
            Some(Estimates::Unmeasured) => self.report(Fault::Vector(VectorFault::CoarseOnChip)),
            _ => {}
        }
    }

    /// `count` lanes of an element-wise call on floats, whose arithmetic in the table is `exact`.
    pub fn map_floats(&mut self, exact: Lane<f32>, packs: &[Pack; 3], count: usize) -> Vec<u8> {
        let &VectorCall { op, dtype, dst_dtype, .. } = self.call;
        let [a, b, third] = packs;
        let mut lanes = [(a, dtype), (b, dtype), (third, dst_dtype)].map(|(pack, dtype)| {
            if pack.bytes.is_empty() { vec![0.0; count] } else { floats(dtype, &pack.bytes) }
        });
        let is_written = |lane: usize| [a, b].iter().all(|pack| pack.mark(lane, dtype.size() as usize) == 0);
        self.check_input_range(&lanes[0], &is_written);
        lanes[..2].iter_mut().for_each(|lanes| self.flush_subnormals(lanes, &is_written));

        let estimate = self.estimate().filter(|_| self.generation.estimates == Estimates::Coarse);
        let through_int32 = passes_through_int32(op, self.machine.chip.arch);
        let arithmetic: Lane<f32> = match op {
            Op::Frac if through_int32 => |x, _, _| x - libm::truncf(within_int32(x)),
            _ => estimate.unwrap_or(exact),
        };
        let [a, b, result] = &mut lanes;
        if let Some(arithmetic) = on_vectors(op) {
            arithmetic.apply(result, a, b);
        } else {
            let lanes = result.iter_mut().zip(a.iter().zip(b));
            lanes.for_each(|(third, (a, b))| *third = arithmetic(*a, *b, *third));
        }
        if through_int32 && op != Op::Frac {
            result.iter_mut().for_each(|lane| *lane = within_int32(*lane));
        }
        self.flush_subnormals(result, &is_written);
        from_floats(dst_dtype, result)
    }

    fn flush_subnormals(&mut self, lanes: &mut [f32], is_written: &dyn Fn(usize) -> bool) {
        let flushes =
            self.generation.flushes_subnormals && self.row.quirks.contains(Quirk::FlushesSubnormals);
        if !flushes || self.call.options.is_precise {
            return;
        }
        let (least_normal, least) = match self.call.dtype {
            DType::Half => (f16::MIN_POSITIVE.to_f32(), f16::MIN_POSITIVE_SUBNORMAL.to_f32()),
            _ => (f32::MIN_POSITIVE, f32::from_bits(1)),
        };
        // Counting needs no branch, so it is the quick way to find that there are none.
        if lanes.iter().map(|lane| u32::from((lane.abs() < least_normal) & (*lane != 0.0))).sum::<u32>() == 0
        {
            return;
        }
        let mut has_lost_any = false;
        for (index, lane) in lanes.iter_mut().enumerate().filter(|(_, lane)| lane.abs() < least_normal) {
            has_lost_any |= lane.abs() >= least && is_written(index);
            *lane = 0_f32.copysign(*lane);
        }
        if has_lost_any {
            self.report(Fault::Vector(VectorFault::Flushed));
        }
    }

    pub fn saturates(&self) -> bool {
        let is_on = self.machine.cores[self.slot].saturates.unwrap_or(self.generation.saturates_halves);
        is_on && self.call.dst_dtype == DType::Half
    }

    /// Never-written lanes keep their poison.
    pub fn saturate(&mut self, result: &mut Pack) {
        if !self.saturates() {
            return;
        }
        let mut has_saturated = false;
        for lane in 0..result.bytes.len() / 2 {
            let value = f16::from_le_bytes([result.bytes[2 * lane], result.bytes[2 * lane + 1]]);
            if !value.is_finite() && result.mark(lane, 2) == 0 {
                let value = f16::from_f32(saturated(value.to_f32()));
                result.bytes[2 * lane..][..2].copy_from_slice(&value.to_le_bytes());
                has_saturated = true;
            }
        }
        if has_saturated {
            self.report(Fault::Vector(VectorFault::Saturated));
        }
    }
}
