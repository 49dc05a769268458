//! The formulas in which each result comes from the same place of each input.

use alloc::{vec, vec::Vec};

use half::f16;

use super::super::unit::Pack;
use super::number::{Number, sum};
use super::view::Element;
use super::{Operands, Outcome};
use crate::dtype::DType;

fn as_half(value: f32) -> f32 {
    f16::from_f32(value).to_f32()
}

impl Operands {
    /// The first output, from up to three inputs. One that is left out is 0.
    pub(super) fn map(&self, function: impl Fn([f32; 3]) -> f32) -> Option<Vec<Outcome>> {
        let inputs = [0, 1, 2].map(|number| self.input(number));
        let lane = |index| {
            let lanes = inputs.each_ref().map(|input| input.at(index));
            let mark = lanes.iter().map(|lane| lane.mark).fold(0, Ord::max);
            Number { value: function(lanes.map(|lane| lane.value)), mark }
        };
        Some(vec![Outcome::Numbers((0..self.wanted(0)).map(lane).collect())])
    }

    pub(super) fn test(&self, holds: fn(f32, f32) -> bool) -> Option<Vec<Outcome>> {
        self.map(|[a, b, _]| holds(a, b).into())
    }

    fn is_half(&self, input: usize) -> bool {
        self.array(input).is_some_and(|array| array.element == Element::Whole(DType::Half))
    }
}

/// Each output is the input of its number.
pub(super) fn copy(it: &Operands) -> Option<Vec<Outcome>> {
    let pack = |number| it.array(number).map(|array| array.pack.clone()).unwrap_or_default();
    Some((0..it.wanted.len()).map(|number| Outcome::Elements(pack(number))).collect())
}

/// `dst` from what a mask of 0 picks, what any other picks, and the mask.
pub(super) fn choose(it: &Operands) -> Option<Vec<Outcome>> {
    let (Some(clear), Some(set)) = (it.array(0), it.array(1)) else { return Some(Vec::new()) };
    let mask = it.input(2);
    let size = clear.size().min(set.size());
    let mut result = Pack::default();
    for index in 0..it.wanted(0) {
        let marks = [clear, set].map(|side| side.pack.mark(index % side.len, size));
        let Number { value, mark } = mask.at(index);
        if !it.has_values && mark == 0 && (marks[0] == 0) != (marks[1] == 0) {
            return None;
        }
        let side = if value == 0.0 { clear } else { set };
        result.bytes.extend(side.pack.bytes.iter().skip(index % side.len * size).take(size));
        result.marks.extend(core::iter::repeat_n(mark.max(marks[usize::from(value != 0.0)]), size));
    }
    Some(vec![Outcome::Elements(result)])
}

/// `dst` from `src`, the mask and `1 / keepProb`. A mask of bytes is a factor, so it keeps NaN.
pub(super) fn drop_out(it: &Operands) -> Option<Vec<Outcome>> {
    let has_bits = it.array(1).is_some_and(|mask| mask.element == Element::Bit);
    it.map(|[x, mask, scale]| if has_bits && mask == 0.0 { 0.0 } else { x * mask * scale })
}

/// `dst` from `src`, `scale` and `offset`, as are the next three. Its code rounds each operand and step to a half.
pub(super) fn quantise_in_halves(it: &Operands) -> Option<Vec<Outcome>> {
    it.map(|[x, scale, offset]| as_half(as_half(as_half(x) * as_half(scale)) + as_half(offset)))
}

pub(super) fn quantise(it: &Operands) -> Option<Vec<Outcome>> {
    if it.is_half(0) && it.is_half(1) {
        return quantise_in_halves(it);
    }
    it.map(|[x, scale, offset]| as_half(x * scale + offset))
}

pub(super) fn dequantise(it: &Operands) -> Option<Vec<Outcome>> {
    it.map(|[x, scale, _]| x * scale)
}

pub(super) fn antiquantise(it: &Operands) -> Option<Vec<Outcome>> {
    let is_half = it.is_half(1);
    it.map(|[x, scale, offset]| scale * if is_half { as_half(x + offset) } else { x + offset })
}

/// `dst` from `src` and the two halves of a word of `DEQSCALE`: a scale, of which 19 bits count, and from bit 5 on
/// an offset of 9 bits. The product has 9 bits too.
pub(super) fn dequantise_shorts(it: &Operands) -> Option<Vec<Outcome>> {
    it.map(|[x, scale, upper]| {
        let scale = f32::from_bits(scale.to_bits() & !0x1FFF);
        let offset = (upper as i32) << 18 >> 23;
        libm::rintf(x * scale).clamp(-256.0, 255.0) + offset as f32
    })
}

pub(super) fn sin_cos(it: &Operands) -> Option<Vec<Outcome>> {
    let mut outcomes = it.map(|[x, ..]| libm::sinf(x))?;
    outcomes.extend(it.map(|[x, ..]| libm::cosf(x))?);
    Some(outcomes)
}

/// One sum from two inputs of `int16_t`.
pub(super) fn xor_sum(it: &Operands) -> Option<Vec<Outcome>> {
    let [a, b] = [0, 1].map(|number| it.input(number));
    let lanes =
        (0..it.columns).map(|index| a.at(index).with(b.at(index), |a, b| (a as i16 ^ b as i16).into()));
    Some(vec![Outcome::Numbers(vec![sum(lanes)])])
}
