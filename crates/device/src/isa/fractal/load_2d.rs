//! The loads of whole fractals into L0A and L0B, and from GM into L1.

use super::ElementType;
use super::place::{Place, Tensor, refuse_route};
use super::transfer::{Matrix, Transfer, bytes_in};
use crate::chip::{Arch, Memory};
use crate::dtype::DType;
use crate::fault::{AccessKind, CubeFault, Fault};
use crate::isa::{Issue, Issuer};
use crate::layout::{BLOCK_BITS, FRACTAL_BITS, Layout, times};
use crate::machine::Staged;
use crate::memory::Address;
use crate::opcode::Call;

/// The two ends of a load from L1 into L0A or L0B.
pub(super) fn admit_ends(
    issuer: &mut Issuer,
    element: ElementType,
    to: Address,
    from: Address,
) -> Option<[Tensor; 2]> {
    issuer.on_cube_unit()?;
    if !matches!((from.memory(), to.memory()), (Some(Memory::L1), Some(Memory::L0A | Memory::L0B))) {
        refuse_route(issuer, to, from, "L1 → L0A, L1 → L0B")?;
    }
    Some([Tensor::admit(issuer, to, element)?, Tensor::admit(issuer, from, element)?])
}

/// The same for a plain load, which may also come from GM.
fn admit_plain_ends(
    issuer: &mut Issuer,
    element: ElementType,
    to: Address,
    from: Address,
) -> Option<[Tensor; 2]> {
    issuer.on_cube_unit()?;
    match (from.memory(), to.memory()) {
        (None, Some(Memory::L1)) => {}
        (None, Some(Memory::L0A | Memory::L0B)) if issuer.arch() != Arch::Dav3510 => {}
        _ => return admit_ends(issuer, element, to, from),
    }
    Some([Tensor::admit(issuer, to, element)?, Tensor::admit(issuer, from, element)?])
}

/// The matrix of `shape` whose fractals lie `leaps` fractals apart, from the fractal `first` of the tensor on.
fn fractals(tensor: Tensor, first: i64, shape: [u64; 2], leaps: [i64; 2]) -> Matrix {
    let start = tensor.start().saturating_add(first.saturating_mul(FRACTAL_BITS));
    let leaps = leaps.map(|leap| leap * FRACTAL_BITS);
    Matrix { tensor, layout: Layout::in_fractals(start, tensor.bits(), shape, leaps) }
}

fn transposed(matrix: Matrix) -> Matrix {
    Matrix { layout: matrix.layout.transposed(), ..matrix }
}

/// Reports a load from L1 that goes at a slant through the matrix that was copied there. Says whether it goes along
/// its rows, where that is known.
fn check_source_stride(issuer: &mut Issuer, from: &Matrix) -> Option<bool> {
    let Layout { start, rows, columns, .. } = from.layout;
    (from.tensor.address.memory() == Some(Memory::L1) && columns.tiles() > 1 && columns.leap > 0)
        .then_some(())?;
    let last = start.saturating_add(times(columns.tiles() - 1, columns.leap));
    let staged = &issuer.core().cube.as_ref()?.staged;
    let Staged { bits, height, site } =
        staged.iter().find(|staged| staged.bits.contains(&start) && staged.bits.contains(&last))?.clone();
    let goes_across = columns.leap % height == 0;
    let goes_down =
        (start - bits.start) / height == (last - bits.start) / height || height % columns.leap == 0;
    let reads_twice = columns.leap < times(rows.tiles(), FRACTAL_BITS);
    if !goes_across && (!goes_down || reads_twice) {
        let [given, rows] = [columns.leap / FRACTAL_BITS, height / BLOCK_BITS].map(i64::unsigned_abs);
        issuer.report(Fault::Cube(CubeFault::LoadStride { given, rows, copy: site }));
    }
    Some(goes_across)
}

/// `LoadData` with `LoadData2DParams`. All of it counts fractals.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Load2d {
    pub element: ElementType,
    pub to: Address,
    pub from: Address,
    pub start_index: u16,
    pub repeats: u8,
    pub src_stride: u16,
    pub dst_gap: u16,
    pub transposes: bool,
    /// `addrMode`, which counts only from GM to L1.
    pub descends: bool,
}

impl Issue for Load2d {
    type Output = ();

    fn call(&self) -> Call {
        Call::LoadData
    }

    fn execute(mut self, issuer: &mut Issuer) -> Option<()> {
        if issuer.arch() == Arch::Dav3510 {
            if !(self.transposes && self.to.memory() == Some(Memory::L0B)) {
                return self.on_the_950().execute(issuer);
            }
            // Its library makes this one fractal by fractal, and from the first.
            self.start_index = 0;
        }
        let [to, from] = admit_plain_ends(issuer, self.element, self.to, self.from)?;
        // The library passes `ifTranspose` on only from L1, and on A2 and A3 not for `int4b_t`.
        let is_ignored = self.element == ElementType::Int4 && issuer.arch() == Arch::Dav2201;
        let transposes = self.transposes && self.from.memory().is_some() && !is_ignored;
        match self.element.bits() {
            4 if transposes => return issuer.lacks("int4b_t, ifTranspose"),
            8 | 32 if transposes => {
                let form = alloc::format!("{}, ifTranspose", self.element.name());
                return issuer.refuse_form(&form, "half, bfloat16_t; LoadDataWithTranspose");
            }
            _ => {}
        }
        let descends = self.descends && self.to.memory() == Some(Memory::L1);
        let src_leap = i64::from(self.src_stride) * if descends { -1 } else { 1 };
        let dst_leap = i64::from(self.dst_gap) + 1;
        let columns = u64::from(self.repeats) * self.element.per_block();
        let from = fractals(from, self.start_index.into(), [16, columns], [1, src_leap]);
        check_source_stride(issuer, &from);
        let to = if transposes {
            transposed(fractals(to, 0, [columns, 16], [dst_leap, 1]))
        } else {
            fractals(to, 0, [16, columns], [1, dst_leap])
        };
        Transfer::between(to, from, "dstGap").execute(issuer)
    }
}

impl Load2d {
    /// What the 950's library makes of it. Then `startIndex` counts whole strides, and a transposed load has no gaps.
    fn on_the_950(&self) -> Load2dV2 {
        Load2dV2 {
            element: self.element,
            to: self.to,
            from: self.from,
            m_start: 0,
            k_start: self.start_index.into(),
            m_step: if self.from.memory().is_some() { 1 } else { self.src_stride % 256 },
            k_step: self.repeats.into(),
            src_stride: self.src_stride.cast_signed().into(),
            dst_stride: self.dst_gap.wrapping_add(1),
            transposes: self.transposes,
        }
    }
}

/// `LoadData` with `LoadData2DParamsV2`, on the 950. All of it counts fractals.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Load2dV2 {
    pub element: ElementType,
    pub to: Address,
    pub from: Address,
    pub m_start: u32,
    pub k_start: u32,
    pub m_step: u16,
    pub k_step: u16,
    pub src_stride: i32,
    pub dst_stride: u16,
    pub transposes: bool,
}

impl Issue for Load2dV2 {
    type Output = ();

    fn call(&self) -> Call {
        Call::LoadData
    }

    fn execute(self, issuer: &mut Issuer) -> Option<()> {
        self.transfer(issuer)?.execute(issuer)
    }
}

impl Load2dV2 {
    pub(super) fn transfer(self, issuer: &mut Issuer) -> Option<Transfer> {
        issuer.on_cube_unit()?;
        if issuer.arch() != Arch::Dav3510 {
            issuer.refuse_form("LoadData2DParamsV2", "LoadData2DParams")?;
        }
        let [to, from] = admit_plain_ends(issuer, self.element, self.to, self.from)?;
        let per_block = self.element.per_block();
        let is_from_l1 = self.from.memory().is_some();
        let transposes = self.transposes && is_from_l1;
        if is_from_l1 {
            // A transposition takes squares, which for most types are several fractals.
            let [m_unit, k_unit] =
                if transposes { [per_block.div_ceil(16), 16_u64.div_ceil(per_block)] } else { [1, 1] };
            issuer.in_steps("mStep", self.m_step.into(), m_unit, 255)?;
            issuer.in_steps("kStep", self.k_step.into(), k_unit, 255)?;
        }
        let [rows, columns] = [16 * u64::from(self.m_step), per_block * u64::from(self.k_step)];
        let src_leap = i64::from(self.src_stride);
        let first = times(self.k_start.into(), src_leap.abs()).saturating_add(self.m_start.into());
        let from = fractals(from, first, [rows, columns], [1, src_leap]);
        let is_along_k = check_source_stride(issuer, &from) == Some(true) && !transposes;
        if self.to.memory() == Some(Memory::L0A) {
            let strip = is_along_k.then(|| (to.start(), self.dst_stride.into(), issuer.site()));
            issuer.core().cube.get_or_insert_default().left_load = strip;
        }
        let leaps = [1, self.dst_stride.into()];
        let to = if transposes {
            transposed(fractals(to, 0, [columns, rows], leaps))
        } else {
            fractals(to, 0, [rows, columns], leaps)
        };
        Some(Transfer::between(to, from, "dstStride"))
    }
}

/// `LoadDataWithTranspose`. Each repeat transposes one square, which is one, two or four fractals.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LoadTransposed {
    pub element: ElementType,
    pub to: Address,
    pub from: Address,
    /// These two count squares, unless there is a `src_frac_gap`. All else counts fractals.
    pub start_index: u16,
    pub src_stride: u16,
    pub repeats: u8,
    pub dst_gap: u16,
    pub dst_frac_gap: u16,
    /// Only `LoadData2dTransposeParamsV2` has it.
    pub src_frac_gap: Option<u16>,
}

impl Issue for LoadTransposed {
    type Output = ();

    fn call(&self) -> Call {
        Call::LoadDataWithTranspose
    }

    fn execute(self, issuer: &mut Issuer) -> Option<()> {
        let [to, from] = admit_ends(issuer, self.element, self.to, self.from)?;
        let is_950 = issuer.arch() == Arch::Dav3510;
        if !issuer.arch().has_fixpipe() {
            return issuer.refuse_form(self.element.name(), "LoadData");
        }
        if self.src_frac_gap.is_some() && !is_950 {
            return issuer.refuse_form("LoadData2dTransposeParamsV2", "LoadData2dTransposeParams");
        }
        if self.to.memory() == Some(Memory::L0A) && (is_950 || self.element.bits() == 4) {
            return refuse_route(issuer, self.to, self.from, "L1 → L0B");
        }
        if is_950 && self.element.bits() == 32 {
            // Its page gives such a repeat four fractals on the 950, and does not say how they lie.
            return issuer.lacks(self.element.name());
        }
        let side = self.element.per_block().max(16);
        let unit =
            if self.src_frac_gap.is_some() { 1 } else { (side * side) as i64 * to.bits() / FRACTAL_BITS };
        let square = |tensor, first, gap: u16, pitch: i64| {
            let matrix = fractals(tensor, first, [side, side], [i64::from(gap) + 1; 2]);
            Matrix { tensor, layout: matrix.layout.repeated(self.repeats.into(), pitch * FRACTAL_BITS) }
        };
        let [first, pitch] = [self.start_index, self.src_stride].map(|count| i64::from(count) * unit);
        let from = square(from, first, self.src_frac_gap.unwrap_or(0), pitch);
        let to = transposed(square(to, 0, self.dst_frac_gap, i64::from(self.dst_gap) + 1));
        Transfer::between(to, from, "dstGap, dstFracGap").execute(issuer)
    }
}

/// `LoadDataWithSparse`, which loads fractals of int8 that lie together, and a quarter as many bytes of index.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LoadSparse {
    pub to: Address,
    pub from: Address,
    pub index: Address,
    pub start_index: u16,
    pub repeats: u8,
}

impl Issue for LoadSparse {
    type Output = ();

    fn call(&self) -> Call {
        Call::LoadDataWithSparse
    }

    fn execute(self, issuer: &mut Issuer) -> Option<()> {
        const INDEX_BYTES: u64 = 128;
        issuer.on_cube_unit()?;
        if issuer.arch() != Arch::Dav2201 {
            return issuer.refuse_form("int8_t", "");
        }
        let element = ElementType::Plain(DType::Int8);
        let to = Tensor::admit_in(issuer, Memory::L0B, self.to, element)?;
        let from = Tensor::admit_in(issuer, Memory::L1, self.from, element)?;
        let index = self.index.plus(u64::from(self.start_index) * INDEX_BYTES);
        let index = Tensor::admit_in(issuer, Memory::L1, index, ElementType::Plain(DType::UInt8))?;
        let index = Place::run(issuer, index, u64::from(self.repeats) * INDEX_BYTES, AccessKind::Read);
        let shape = [16, 32 * u64::from(self.repeats)];
        let loaded = Place::run(issuer, to, 4 * index.size(), AccessKind::Write);
        let site = issuer.site();
        let from = fractals(from, self.start_index.into(), shape, [1, 1]);
        Transfer::between(fractals(to, 0, shape, [1, 1]), from, "").execute_with(
            issuer,
            Some(&index),
            |machine| {
                let bits = to.start()..to.start() + 8 * loaded.size() as i64;
                let spoiled = index.stains(machine).pop().map(|(_, origin)| (bits, origin));
                loaded.stain(machine, site, spoiled.into_iter().collect());
                if machine.has_values {
                    let bytes = bytes_in(machine, &index);
                    let room = machine.chip.capacity(Memory::L0B) as usize / 4;
                    let held = &mut machine.cores[to.owner].cube.get_or_insert_default().sparse_index;
                    held.resize(room, 0);
                    let first = (to.start() as u64 / 32).min(room as u64) as usize;
                    held[first..].iter_mut().zip(bytes).for_each(|(held, byte)| *held = byte);
                }
            },
        )
    }
}
