//! `LoadData` for convolutions. It unfolds a feature map in NC1HWC0 into a matrix, with a row for each place of the
//! filter and a column for each element under it, and loads a part of that. With a filter of 1 x 1 the feature map is
//! simply a matrix in NZ, which is how kernels load and transpose whole blocks in one call.

use core::ops::Range;

use super::ElementType;
use super::bursts::filler;
use super::load_2d::admit_ends;
use super::place::Tensor;
use super::transfer::{Matrix, Transfer};
use crate::chip::{Arch, Memory};
use crate::fault::{AccessKind, CubeFault, Fault};
use crate::isa::{Issue, Issuer};
use crate::layout::{BLOCK_BITS, FRACTAL_BITS, Layout, Mapping, Part, Side, times};
use crate::memory::Address;
use crate::opcode::Call;
use crate::ranges::Span;

/// How the filter slides along the height of the feature map, or along its width.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Slide {
    /// `l1H` or `l1W`.
    pub size: u16,
    /// Before and after the feature map.
    pub padding: [u8; 2],
    pub filter: u16,
    pub stride: u8,
    pub dilation: u8,
}

impl Slide {
    fn stride(&self) -> i64 {
        self.stride.max(1).into()
    }

    /// How many places the filter has.
    fn places(&self) -> u64 {
        let padded = i64::from(self.size) + i64::from(self.padding[0]) + i64::from(self.padding[1]);
        let room = padded - (i64::from(self.filter) - 1) * i64::from(self.dilation) - 1;
        if room < 0 { 0 } else { (room / self.stride() + 1) as u64 }
    }

    /// The index in the feature map under one `tap` of the filter at a `place`.
    fn under(&self, place: i64, tap: u64) -> i64 {
        place * self.stride() + tap as i64 * i64::from(self.dilation) - i64::from(self.padding[0])
    }

    /// The places at which that is no padding.
    fn inside(&self, tap: u64) -> Range<u64> {
        let reaching =
            |index: i64| ((index - self.under(0, tap)).max(0) as u64).div_ceil(self.stride() as u64);
        reaching(0)..reaching(self.size.into())
    }

    fn is_plain(&self) -> bool {
        self.padding == [0, 0] && self.filter == 1 && self.stride() == 1
    }
}

/// The unfolded feature map.
struct Windows {
    from: Tensor,
    height: Slide,
    width: Slide,
    channels: u64,
    /// The bit of L1 at which addresses start again from 0.
    boundary: Option<i64>,
}

impl Windows {
    /// Its rows and columns.
    fn shape(&self) -> [u64; 2] {
        [self.height.places() * self.width.places(), self.channels * self.taps()]
    }

    fn taps(&self) -> u64 {
        u64::from(self.height.filter) * u64::from(self.width.filter)
    }

    fn pixels(&self) -> u64 {
        u64::from(self.height.size) * u64::from(self.width.size)
    }

    /// The feature map as a matrix with a row for each pixel.
    fn as_matrix(&self) -> Matrix {
        let leaps = [FRACTAL_BITS, times(self.pixels(), BLOCK_BITS)];
        let layout =
            Layout::in_fractals(self.from.start(), self.from.bits(), [self.pixels(), self.channels], leaps);
        Matrix { tensor: self.from, layout }
    }

    /// Adds the load of `part` of `to`, whose first element is the one at `origin`. Rows beyond the last are left open,
    /// and columns beyond the last are padding.
    fn load(&self, mapping: &mut Mapping, to: &Layout, part: Part, origin: [u64; 2]) {
        let [rows, columns] = self.shape();
        let real = |range: &Range<u64>, left: u64| range.start..range.end.min(range.start + left);
        let real_rows = real(&part.rows, rows.saturating_sub(origin[0]));
        let real_columns = real(&part.columns, columns.saturating_sub(origin[1]));
        mapping.leave_open(to, Part { rows: real_rows.end..part.rows.end, columns: part.columns.clone() });
        mapping.fill(to, Part { rows: real_rows.clone(), columns: real_columns.end..part.columns.end });

        let bits = self.from.bits();
        let per_block = self.from.element.per_block();
        let is_matrix =
            self.height.is_plain() && self.width.is_plain() && self.channels.is_multiple_of(per_block);
        if is_matrix && self.boundary.is_none() {
            let mut from = self.as_matrix().layout;
            from.start +=
                from.address(origin[0], origin[1]) - from.address(part.rows.start, part.columns.start);
            return mapping.copy(to, &from, Part { rows: real_rows, columns: real_columns });
        }
        let mut column = real_columns.start;
        while column < real_columns.end {
            // Channels lie in groups of a data block, and the last group may be narrower.
            let unfolded = origin[1] + column - part.columns.start;
            let group = unfolded / (per_block * self.taps());
            let width = per_block.min(self.channels - group * per_block);
            let within = unfolded % (per_block * self.taps());
            let columns = column..real_columns.end.min(column + width - within % width);
            let first =
                self.from.start() + times(group * self.pixels(), BLOCK_BITS) + times(within % width, bits);
            let pixel = Side::plain(0, times(width, bits));
            let from = Layout::new(first - times(column, bits), bits, pixel, Side::plain(0, bits));
            column = columns.end;
            self.load_tap(
                mapping,
                [to, &from],
                Part { rows: real_rows.clone(), columns },
                origin[0],
                within / width,
            );
        }
    }

    /// The columns of one `tap`, line by line of the result. `from` has a row for each pixel.
    fn load_tap(
        &self,
        mapping: &mut Mapping,
        [to, from]: [&Layout; 2],
        part: Part,
        first_place: u64,
        tap: u64,
    ) {
        let [down, across] = [tap / u64::from(self.width.filter), tap % u64::from(self.width.filter)];
        let inside = self.width.inside(across);
        let rows_of = |rows: Range<u64>| Part { rows, columns: part.columns.clone() };
        let mut row = part.rows.start;
        while row < part.rows.end {
            let place = first_place + row - part.rows.start;
            let [line, first] = [place / self.width.places(), place % self.width.places()];
            let end = part.rows.end.min(row + self.width.places() - first);
            let row_at = |place: u64| (row + place.saturating_sub(first)).min(end);
            let is_inside = self.height.inside(down).contains(&line);
            let real = if is_inside { row_at(inside.start)..row_at(inside.end) } else { end..end };
            mapping.fill(to, rows_of(row..real.start));
            mapping.fill(to, rows_of(real.end..end));

            let pixel = self.height.under(line as i64, down) * i64::from(self.width.size)
                + self.width.under(first as i64 - row as i64, across);
            let rows = Side::plain(0, from.rows.step * self.width.stride());
            let from = Layout { start: from.start + pixel * from.rows.step, rows, ..*from };
            let beyond =
                |boundary| real.clone().find(|row| from.address(*row, part.columns.start) >= boundary);
            let wraps_at = self.boundary.and_then(beyond).unwrap_or(real.end);
            mapping.copy(to, &from, rows_of(real.start..wraps_at));
            let wrapped = Layout { start: from.start - self.boundary.unwrap_or(0), ..from };
            mapping.copy(to, &wrapped, rows_of(wraps_at..real.end));
            row = end;
        }
    }

    fn transfer(self, to: Matrix, mapping: Mapping) -> Transfer {
        let mut from = self.as_matrix();
        if self.boundary.is_some() {
            from.tensor.address = Address::local(Memory::L1, 0);
        }
        Transfer { to, from: Some(from), mapping, strides: "dstStride, jumpStride" }
    }
}

/// What `SetLoadDataRepeat` has set. The repeats load one larger matrix.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Repeat {
    pub times: u8,
    /// In fractals.
    pub stride: u16,
    pub is_along_k: bool,
}

/// `LoadData` with `LoadData3DParamsV2` or its `Pro` form, and `LoadDataWithStride`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LoadWindows {
    pub element: ElementType,
    pub to: Address,
    pub from: Address,
    /// The height and the width, or `None` if `SetFmatrix` was to give them and has not.
    pub slides: Option<[Slide; 2]>,
    pub channels: u16,
    /// `mStartPt` and `kStartPt`.
    pub start: [u16; 2],
    /// `mExtension` and `kExtension`.
    pub extension: [u16; 2],
    /// `enTranspose`. A load into L0B always does.
    pub transposes: bool,
    pub pad_value: u32,
    pub repeat: Repeat,
    /// On the 950, the fractals from one data block along K to the next.
    pub dst_stride: u16,
    /// What `SetLoadDataBoundary` has set, in bytes; 0 for none.
    pub boundary: u32,
}

impl Issue for LoadWindows {
    type Output = ();

    fn call(&self) -> Call {
        Call::LoadData
    }

    fn execute(self, issuer: &mut Issuer) -> Option<()> {
        let [to, from] = admit_ends(issuer, self.element, self.to, self.from)?;
        let Some([height, width]) = self.slides else {
            return issuer.refuse(Fault::Cube(CubeFault::Unset { setter: "SetFmatrix" }));
        };
        self.check(issuer, [height, width])?;
        let boundary = (self.boundary > 0).then(|| 8 * i64::from(self.boundary));
        let windows = Windows { from, height, width, channels: self.channels.into(), boundary };
        let [rows, _] = windows.shape();
        let end = u64::from(self.start[0]) + u64::from(self.extension[0]);
        if end >= rows + 16 {
            issuer.report(Fault::Cube(CubeFault::BeyondMap { end, rows }));
        }

        let along = usize::from(self.repeat.is_along_k);
        let unit = [16, self.element.per_block()];
        let mut shape = self.extension.map(u64::from);
        let pitch = shape[along].next_multiple_of(unit[along]);
        shape[along] += (u64::from(self.repeat.times) - 1) * pitch;
        let layout = self.destination(issuer.arch(), to, shape);
        fits_its_memory(issuer, to, &layout)?;

        let mut mapping = Mapping::filled_with(filler(self.pad_value.into(), to.bits()));
        let padded = layout.padded().shape();
        for turn in 0..u64::from(self.repeat.times) {
            let mut origin = self.start.map(u64::from);
            origin[along] += turn * u64::from(self.repeat.stride) * unit[along];
            let mut ranges = shape.map(|extent| 0..extent);
            ranges[along] = turn * pitch..shape[along].min((turn + 1) * pitch);
            // Data blocks move whole.
            ranges[1].end = ranges[1].end.next_multiple_of(unit[1]).min(padded[1]);
            let [rows, columns] = ranges;
            windows.load(&mut mapping, &layout, Part { rows, columns }, origin);
        }
        let loaded = shape[1].next_multiple_of(unit[1]).min(padded[1]);
        mapping.leave_open(&layout, Part { rows: 0..shape[0], columns: loaded..padded[1] });
        mapping.leave_open(&layout, Part { rows: shape[0]..padded[0], columns: 0..padded[1] });
        windows.transfer(Matrix { tensor: to, layout }, mapping).execute(issuer)
    }
}

impl LoadWindows {
    fn is_transposed(&self) -> bool {
        self.transposes || self.to.memory() == Some(Memory::L0B)
    }

    /// With any extent of 0 it does nothing.
    fn check(&self, issuer: &mut Issuer, [height, width]: [Slide; 2]) -> Option<()> {
        let arch = issuer.arch();
        if arch == Arch::Dav1001 {
            return issuer.refuse_form("LoadData3DParamsV2", "LoadData3DParamsV1");
        }
        if self.is_transposed() && self.element.bits() < 16 && arch != Arch::Dav3510 {
            let form = alloc::format!("{}, LoadData3DParamsV2, enTranspose", self.element.name());
            return if arch == Arch::Dav2002 {
                issuer.lacks(&form)
            } else {
                issuer.refuse_form(&form, "LoadDataWithTranspose")
            };
        }
        for (name, value, most) in [
            ("l1H", height.size, 32767),
            ("l1W", width.size, 32767),
            ("strideH", height.stride.into(), 63),
            ("strideW", width.stride.into(), 63),
            ("mStartPt", self.start[0], 32767),
        ] {
            issuer.at_most(name, value.into(), most)?;
        }
        let per_block = self.element.per_block();
        issuer.in_steps("kStartPt", self.start[1].into(), per_block, 65535)?;
        let rest = u64::from(self.channels) % per_block;
        if !(rest.is_power_of_two() && rest >= 4) {
            issuer.in_steps("channelSize", self.channels.into(), per_block, 65535)?;
        }
        if self.boundary > 0 {
            issuer.within("boundaryValue", self.boundary.into(), 1024..=u32::MAX.into())?;
        }
        let extents =
            [height.size, width.size, height.filter, width.filter, self.channels, self.repeat.times.into()];
        extents.iter().chain(&self.extension).all(|extent| *extent > 0).then_some(())
    }

    /// Where each element of the `shape` that it loads goes.
    fn destination(&self, arch: Arch, to: Tensor, shape: [u64; 2]) -> Layout {
        let per_block = self.element.per_block();
        let [lanes, depth] = if self.is_transposed() { [shape[1], shape[0]] } else { shape };
        let leaps = match self.to.memory() {
            _ if arch == Arch::Dav3510 => [1, self.dst_stride.into()],
            Some(Memory::L0B) => [1, lanes.div_ceil(16)],
            // A transposition takes squares of 16, so that floats need `kDirectionAlign`.
            _ if self.is_transposed() => [depth.next_multiple_of(16).div_ceil(per_block), 1],
            _ => [depth.div_ceil(per_block), 1],
        };
        let layout = Layout::in_fractals(
            to.start(),
            to.bits(),
            [lanes, depth],
            leaps.map(|leap| times(leap, FRACTAL_BITS)),
        );
        if self.is_transposed() { layout.transposed() } else { layout }
    }
}

/// Ends a load of more than its memory holds, before the work of unfolding it.
fn fits_its_memory(issuer: &mut Issuer, to: Tensor, layout: &Layout) -> Option<()> {
    let bytes = layout.rows.extent * layout.columns.extent * layout.bits as u64 / 8;
    let memory = to.address.memory()?;
    let capacity = issuer.machine.chip.capacity(memory);
    if bytes > capacity {
        let operand = to.address.operand(issuer.slot, Span::run(0, bytes));
        issuer.machine.check_bounds(issuer.slot, issuer.call, &operand, AccessKind::Write);
        issuer.at_most("mExtension × kExtension × sizeof(T)", bytes, capacity)?;
    }
    Some(())
}

/// `LoadData` with `LoadData3DParamsV1`, on the 310P and the first 910. Each repeat loads one fractal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LoadWindowsV1 {
    pub element: ElementType,
    pub to: Address,
    pub from: Address,
    /// As in [`LoadWindows`]. The pairs that follow are in the same order.
    pub slides: Option<[Slide; 2]>,
    pub left_top: [i16; 2],
    pub fetch_filter: [u8; 2],
    pub c1_index: u16,
    pub repeats: u8,
    /// `repeatMode`: each repeat takes the next 16 places, and not the next tap of the filter.
    pub is_along_m: bool,
    pub jump_stride: u8,
    /// `cSize`.
    pub has_small_channels: bool,
    pub pad_value: u32,
}

impl Issue for LoadWindowsV1 {
    type Output = ();

    fn call(&self) -> Call {
        Call::LoadData
    }

    fn execute(self, issuer: &mut Issuer) -> Option<()> {
        let [to, from] = admit_ends(issuer, self.element, self.to, self.from)?;
        if issuer.arch().has_fixpipe() {
            return issuer.refuse_form("LoadData3DParamsV1", "LoadData3DParamsV2");
        }
        if self.has_small_channels || self.to.memory() == Some(Memory::L0B) {
            return issuer.lacks(if self.has_small_channels {
                "cSize = 1"
            } else {
                "L0B, LoadData3DParamsV1"
            });
        }
        let Some([height, width]) = self.slides else {
            return issuer.refuse(Fault::Cube(CubeFault::Unset { setter: "SetFmatrix" }));
        };
        let mut place = [0; 2];
        for ((slide, top), place) in [height, width].iter().zip(self.left_top).zip(&mut place) {
            issuer.within("l1H, l1W", slide.size.into(), 1..=32767)?;
            issuer.within("filterH, filterW", slide.filter.into(), 1..=255)?;
            let offset = i64::from(top) - slide.under(0, 0);
            if offset < 0 || offset % slide.stride() != 0 {
                return issuer.lacks("leftTopH, leftTopW ≠ n × stride − padding");
            }
            *place = (offset / slide.stride()) as u64;
        }
        issuer.within("jumpStride", self.jump_stride.into(), 1..=127)?;
        issuer.at_most("c1Index", self.c1_index.into(), 4095)?;
        let per_block = self.element.per_block();
        let groups = u64::from(self.c1_index) + u64::from(self.repeats) + 1;
        let windows = Windows { from, height, width, channels: groups * per_block, boundary: None };
        let tap = u64::from(self.fetch_filter[0]) * u64::from(width.filter) + u64::from(self.fetch_filter[1]);
        let origin = [
            place[0] * width.places() + place[1],
            (u64::from(self.c1_index) * windows.taps() + tap) * per_block,
        ];
        let repeats = u64::from(self.repeats);
        let shape = if self.is_along_m { [16 * repeats, per_block] } else { [16, per_block * repeats] };
        let layout = Layout::in_fractals(
            to.start(),
            to.bits(),
            shape,
            [times(self.jump_stride.into(), FRACTAL_BITS); 2],
        );
        let mut mapping = Mapping::filled_with(filler(self.pad_value.into(), to.bits()));
        windows.load(&mut mapping, &layout, layout.whole(), origin);
        windows.transfer(Matrix { tensor: to, layout }, mapping).execute(issuer)
    }
}
