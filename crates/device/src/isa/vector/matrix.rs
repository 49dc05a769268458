//! The library's functions of a matrix, apart from its reductions and its routines.

use alloc::{vec, vec::Vec};

use super::lanes::{Lanes, Region};
use super::overlap::overlap;
use super::unit::{Mark, Pack, Unit, marks};
use super::{Mode, VectorCall};
use crate::chip::Arch;
use crate::fault::{Breach, Harm};
use crate::machine::tape::Flow;
use crate::math::{floats, from_floats};
use crate::units::BLOCK_BYTES;

impl Unit<'_> {
    /// The parameter `name` has to be a whole number of data blocks.
    pub fn check_row_length(&mut self, name: &'static str, elements: u64, harm: Harm) -> Option<()> {
        let dtype = self.call.dtype;
        if elements.is_multiple_of(dtype.per_block()) {
            return Some(());
        }
        self.breach(Breach::RaggedRows { name, elements, dtype }, self.on_this_chip(harm))
    }

    pub fn broadcast(&mut self) -> Option<()> {
        let &VectorCall { dtype, mode, .. } = self.call;
        let shape = self.matrix()?;
        let [rows, columns, _] = shape;
        // One row or one column is only a fill or a copy. The 950's code gathers rows of any length.
        let arch = self.machine.chip.arch;
        if rows > 1 && columns > 1 && mode == Mode::ByColumn {
            self.check_row_length("srcShape[1]", columns, Harm::certain_if(arch != Arch::Dav3510))?;
        } else if rows > 1 && columns > 1 && arch == Arch::Dav2002 {
            self.check_row_length("srcShape[0]", rows, Harm::Certain)?;
        }
        let written = Region::rows(self.dst()?, dtype, shape);
        let read = Region::first(self.tensor(0)?, dtype, if mode == Mode::ByColumn { columns } else { rows });
        let indices = (0..rows * columns)
            .map(|index| if mode == Mode::ByColumn { index % columns } else { index / columns } as usize);
        self.permute(&[read], written, &indices.collect::<Vec<_>>(), self.passes_for(rows * columns))
    }

    /// The mean square is that of a row's true columns, but its padding is scaled too.
    pub fn rms_norm(&mut self) -> Option<()> {
        let dtype = self.call.dtype;
        let [rows, columns, pitch] = self.matrix()?;
        self.check_row_length("hLength", pitch, Harm::Certain)?;
        let written = [Region::first(self.dst()?, dtype, rows * pitch)];
        let reads = [
            Region::first(self.tensor(0)?, dtype, rows * pitch),
            Region::first(self.tensor(1)?, dtype, pitch),
        ];
        let epsilon = self.input(2)?;
        if overlap(&reads[1], &written[0]) {
            self.breach(Breach::Overlap(self.name_of(&reads[1])), Harm::certain_if(rows > 1))?;
        }
        self.issue([&reads, &written], self.passes_for(rows * pitch), 2, &mut |unit| {
            let [x, gamma] = reads.each_ref().map(|read| unit.fetch(read));
            let flow = |unit: &Unit| {
                let mut feeds: Vec<_> = reads.iter().map(|read| unit.feed(read)).collect();
                feeds.extend(unit.feeds(&[epsilon], &Lanes::first(1, 1)));
                Flow::Library(unit.library_output(feeds, [rows, columns, pitch]))
            };
            let epsilon = unit.fetch_input(epsilon, &Lanes::first(1, 1), 2);
            let size = dtype.size() as usize;
            let [columns, pitch] = [columns, pitch.max(1)].map(|length| length as usize);

            let is_marked = [&x, &gamma, &epsilon].iter().any(|pack| !pack.marks.is_empty());
            let mut of_row = 0;
            let marks = marks(is_marked, written[0].bytes() / size, size, &mut |index| {
                if index % pitch == 0 {
                    let summed = (index..index + columns).map(|index| x.mark(index, size));
                    of_row = summed.fold(epsilon.mark(0, size), Mark::max);
                }
                of_row.max(x.mark(index, size)).max(gamma.mark(index % pitch, size))
            });

            let [mut lanes, gamma, epsilon] = [x, gamma, epsilon].map(|pack| floats(dtype, &pack.bytes));
            for row in lanes.chunks_exact_mut(pitch) {
                let squares = row[..columns].iter().map(|lane| f64::from(lane * lane)).sum::<f64>() as f32;
                let scale = 1.0 / libm::sqrtf(squares / columns as f32 + epsilon[0]);
                row.iter_mut().zip(&gamma).for_each(|(lane, gamma)| *lane = *lane * scale * gamma);
            }
            unit.store(&written[0], &Pack { bytes: from_floats(dtype, &lanes), marks });
            unit.note(&written[0], flow);
        })
    }

    /// Its sums are floats, and are rounded to the type as they are stored.
    pub fn cumulative_sum(&mut self) -> Option<()> {
        let &VectorCall { dtype, mode, output, .. } = self.call;
        let shape = self.matrix()?;
        let [rows, columns, _] = shape;
        self.check_row_length("inner", columns, Harm::Certain)?;
        let mut written = vec![Region::rows(self.dst()?, dtype, shape)];
        if let Some(last_row) = output.filter(|_| rows > 0) {
            written.push(Region::first(self.aligned(last_row, BLOCK_BYTES)?, dtype, columns));
        }
        let read = [Region::rows(self.tensor(0)?, dtype, shape)];
        self.issue([&read, &written], self.passes_for(rows * columns), 1, &mut |unit| {
            let mut pack = unit.fetch(&read[0]);
            let size = dtype.size() as usize;
            let count = (rows * columns) as usize;
            let columns = columns as usize;
            let mut sums = floats(dtype, &pack.bytes);
            for index in 0..count {
                let before = match mode {
                    Mode::ByColumn => index.checked_sub(columns),
                    _ => (index % columns > 0).then(|| index - 1),
                };
                let Some(before) = before else { continue };
                if !sums.is_empty() {
                    sums[index] += sums[before];
                }
                let mark = pack.mark(before, size);
                if mark != 0 {
                    pack.marks[index * size..][..size].fill(mark);
                }
            }
            pack.bytes = from_floats(dtype, &sums);
            unit.store(&written[0], &pack);
            unit.note(&written[0], |unit| {
                Flow::Library(unit.library_output(vec![unit.feed(&read[0])], shape))
            });
            if let Some(last_row) = written.get(1) {
                let indices: Vec<_> = (count - columns..count).collect();
                unit.store(last_row, &pack.take(size, &indices));
                unit.note(last_row, |unit| unit.permutation(&written[..1], &indices));
            }
        })
    }
}
