//! `SoftMax` and its kin, by the formulas of their pages. A row's maximum and sum leave out its padding, which is
//! computed like any other column.

use alloc::{vec, vec::Vec};

use super::super::unit::Unit;
use super::number::{Number, greatest, sum};
use super::{Operands, Outcome};
use crate::chip::Arch;
use crate::fault::{Breach, Harm};
use crate::opcode::Op;

impl Unit<'_> {
    /// The rules that the family shares.
    pub(super) fn check_soft_max(&mut self) -> Option<()> {
        if !(Op::SoftMax as usize..=Op::SoftmaxGradFront as usize).contains(&(self.call.op as usize)) {
            return Some(());
        }
        let [rows, _, pitch] = self.matrix()?;
        self.check_row_length("srcK", pitch, Harm::certain_if(rows > 1))?;
        if self.call.options.rows_at_once == Some(0) && self.machine.chip.arch != Arch::Dav3510 {
            // The host's tiling function was told of too little room, and the call would do nothing.
            self.breach(Breach::Parameter { name: "splitM", value: 0, allowed: 1..rows + 1 }, Harm::Certain)?;
        }
        Some(())
    }
}

/// `exp(x - max)`, and for each row what goes with it.
#[derive(Default)]
struct Exponentials {
    lanes: Vec<Number>,
    sums: Vec<Number>,
    maxima: Vec<Number>,
    /// What the earlier sum was multiplied by: `expMax`.
    corrections: Vec<Number>,
    /// The maxima of this call's own rows.
    own_maxima: Vec<Number>,
}

impl Exponentials {
    /// From `src` and, for an update, the earlier sums and maxima.
    fn of(it: &Operands) -> Self {
        let x = it.input(0);
        let earlier = it.optional(1).zip(it.optional(2));
        let mut all = Self::default();
        for (number, row) in it.each_row().enumerate() {
            let own = greatest(it.unpadded(row.clone()).map(|index| x.at(index)));
            let max = earlier.as_ref().map_or(own, |(_, maxima)| own.max(maxima.at(number)));
            all.lanes.extend(row.clone().map(|index| (x.at(index) - max).exp()));
            let mut total = sum(it.unpadded(row).map(|index| all.lanes[index]));
            if let Some((sums, maxima)) = &earlier {
                let correction = (maxima.at(number) - max).exp();
                total = correction * sums.at(number) + total;
                all.corrections.push(correction);
            }
            all.sums.push(total);
            all.maxima.push(max);
            all.own_maxima.push(own);
        }
        all
    }

    fn divided(mut self, it: &Operands) -> Self {
        for (row, total) in it.each_row().zip(&self.sums) {
            self.lanes[row].iter_mut().for_each(|lane| *lane = *lane / *total);
        }
        self
    }

    /// `dst`, the sums, the maxima, `expMax` and `outReduceMax`.
    fn outcomes(self) -> Option<Vec<Outcome>> {
        Some(
            [self.lanes, self.sums, self.maxima, self.corrections, self.own_maxima]
                .map(Outcome::Numbers)
                .into(),
        )
    }
}

pub(super) fn flash(it: &Operands) -> Option<Vec<Outcome>> {
    Exponentials::of(it).outcomes()
}

/// `SoftMax`, and the first `SoftmaxFlash`, whose `expMax` is the earlier sum's share of the new one.
pub(super) fn normalised(it: &Operands) -> Option<Vec<Outcome>> {
    let mut all = Exponentials::of(it).divided(it);
    let earlier = it.input(1);
    for (row, correction) in all.corrections.iter_mut().enumerate() {
        *correction = *correction * earlier.at(row) / all.sums[row];
    }
    all.outcomes()
}

/// To base 10, as its page says.
pub(super) fn logarithmic(it: &Operands) -> Option<Vec<Outcome>> {
    let mut all = Exponentials::of(it).divided(it);
    all.lanes.iter_mut().for_each(|lane| *lane = lane.map(libm::log10f));
    all.outcomes()
}

/// `dst` from `src`, the sums and the maxima.
pub(super) fn simple(it: &Operands) -> Option<Vec<Outcome>> {
    let [x, sums, maxima] = &[0, 1, 2].map(|number| it.input(number));
    let rows = it.each_row().enumerate();
    let lanes =
        rows.flat_map(|(row, lanes)| lanes.map(move |at| (x.at(at) - maxima.at(row)).exp() / sums.at(row)));
    Some(vec![Outcome::Numbers(lanes.collect())])
}

/// `dst` and each row's sum of products, from `src` and `grad`.
pub(super) fn gradient(it: &Operands) -> Option<Vec<Outcome>> {
    let [y, grad] = [0, 1].map(|number| it.input(number));
    let mut lanes = Vec::new();
    let mut sums = Vec::new();
    for row in it.each_row() {
        let total = sum(it.unpadded(row.clone()).map(|index| y.at(index) * grad.at(index)));
        lanes.extend(row.map(|index| (grad.at(index) - total) * y.at(index)));
        sums.push(total);
    }
    Some([lanes, sums].map(Outcome::Numbers).into())
}

/// `SoftmaxFlashV3`: `dst`, the sums, the maxima, `expMax` and the means, from `src`, for an update the earlier sums,
/// maxima and means, `alpha` and `loopCnt`.
pub(super) fn shifted_flash(it: &Operands) -> Option<Vec<Outcome>> {
    const PARTS: usize = 8;
    let [x, sums, maxima, means, alpha, count] = [0, 1, 2, 3, 4, 5].map(|number| it.input(number));
    let is_update = it.array(1).is_some();
    let scale = alpha.at(0).map(|alpha| alpha / (1.0 - alpha));
    let mut results: [Vec<Number>; 5] = Default::default();
    for (number, row) in it.each_row().enumerate() {
        let part_length = (row.len() / PARTS).max(1);
        // Its code adds up the first 512 columns by data block, and the rest onto those 64 sums by lane.
        let part_of = |column: usize| if column < 512 { column / 64 } else { column % 64 / 8 };
        let local: [Number; PARTS] = core::array::from_fn(|part| {
            let own = row.clone().filter(|index| part_of(index - row.start) == part);
            sum(own.map(|index| x.at(index))) / part_length as f32
        });
        let global = sum(local.into_iter()) / PARTS as f32;
        let shift =
            |index: usize| (global - local[((index - row.start) / part_length).min(PARTS - 1)]) * scale;
        let shifted: Vec<_> = row.clone().map(|index| x.at(index) - shift(index)).collect();

        let mean =
            if is_update { (global + means.at(number) * (count.at(0) - 1.0)) / count.at(0) } else { global };
        let own_shift = (global - mean) * scale;
        let mut max = own_shift + greatest(shifted.iter().copied());
        let earlier_max = (means.at(number) - mean) * scale + maxima.at(number);
        if is_update {
            max = max.max(earlier_max);
        }
        let lanes = shifted.iter().map(|lane| (*lane - (max - own_shift)).exp());
        let correction = (earlier_max - max).exp();
        let total = sum(lanes.clone());
        results[0].extend(lanes);
        results[1].push(if is_update { correction * sums.at(number) + total } else { total });
        results[2].push(max);
        results[3].push(correction);
        results[4].push(mean);
    }
    Some(results.map(Outcome::Numbers).into())
}
