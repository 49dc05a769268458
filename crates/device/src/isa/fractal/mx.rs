//! The scales of an MX product, on the 950: a power of two for each 32 elements along K.
//!
//! They lie beside L0A and L0B, at a sixteenth of their operand's address. A data block of them has two for each of 16
//! lanes, and the blocks follow each other along K. They come and go with their operand, whose checks order them too.

use alloc::vec::Vec;

use super::load_2d::admit_ends;
use super::place::{Place, Tensor};
use super::{ElementType, Load2dV2};
use crate::chip::Memory;
use crate::fault::AccessKind;
use crate::isa::{Issue, Issuer};
use crate::machine::Machine;
pub(super) use crate::math::narrow_float::{GROUP, PAIR};
use crate::memory::Address;
use crate::opcode::Call;
use crate::ranges::Span;
use crate::units::BLOCK_BYTES;

const BYTES_PER_SCALE: u64 = 16;

/// `LoadData` with `LoadData2DMxParams`. All of those count data blocks, first across K and then along it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LoadScaled {
    pub load: Load2dV2,
    pub scales: Address,
    pub start: [u16; 2],
    pub steps: [u8; 2],
    pub src_stride: u16,
    pub dst_stride: u16,
}

impl Issue for LoadScaled {
    type Output = ();

    fn call(&self) -> Call {
        Call::LoadData
    }

    fn execute(self, issuer: &mut Issuer) -> Option<()> {
        let [to, _] = admit_ends(issuer, self.load.element, self.load.to, self.load.from)?;
        let transfer = self.load.transfer(issuer)?;
        let [rows, blocks] = self.steps.map(u64::from);
        if rows * blocks == 0 {
            return transfer.execute(issuer);
        }
        if self.load.m_step == 0 || self.load.k_step == 0 {
            return issuer.lacks("LoadData2DMxParams, mStep × kStep = 0");
        }
        let room = issuer.machine.chip.capacity(Memory::L0A) / BYTES_PER_SCALE;
        let (side, first) = beside(to);
        let [src_stride, dst_stride] = [self.src_stride, self.dst_stride].map(u64::from);
        let free = room.saturating_sub(first) / BLOCK_BYTES;
        issuer.at_most("(xStep − 1) × dstStride + yStep", (rows - 1) * dst_stride + blocks, free)?;

        let scales = Tensor::admit_in(issuer, Memory::L1, self.scales, ElementType::E8M0)?;
        let [x, y] = self.start.map(u64::from);
        let source = |row: u64| scales.start() as u64 / 8 + BLOCK_BYTES * ((x + row) * src_stride + y);
        let len = blocks * BLOCK_BYTES;
        let spans = (0..rows).map(|row| Span::run(source(row), len)).collect();
        let place = Place::at(issuer, scales, spans, AccessKind::Read);
        transfer.execute_with(issuer, Some(&place), |machine| {
            let stains = place.stains(machine);
            let bytes: &[u8] = if machine.has_values { machine.source(&place.reach) } else { &[] };
            let scale = |byte: u64| {
                let is_written = !stains.iter().any(|(bits, _)| bits.contains(&(8 * byte as i64)));
                is_written.then(|| bytes.get(byte as usize).copied().unwrap_or(0))
            };
            let loaded: Vec<Option<u8>> =
                (0..rows).flat_map(|row| source(row)..source(row) + len).map(scale).collect();
            let held = &mut machine.cores[to.owner].cube.get_or_insert_default().mx_scales[side];
            held.resize(room as usize, None);
            for (row, loaded) in (0..rows).zip(loaded.chunks(len as usize)) {
                let start = (first + row * dst_stride * BLOCK_BYTES) as usize;
                held[start..start + loaded.len()].copy_from_slice(loaded);
            }
        })
    }
}

/// Which of the two memories has the scales of an `operand`, and where they start.
fn beside(operand: Tensor) -> (usize, u64) {
    (usize::from(operand.address.memory() == Some(Memory::L0B)), operand.start() as u64 / 8 / BYTES_PER_SCALE)
}

/// The scales of an `operand` of this shape, lane by lane. `None` is never-written.
pub(super) fn scales(machine: &Machine, operand: Tensor, [lanes, depth]: [u64; 2]) -> Vec<Option<u8>> {
    let (side, first) = beside(operand);
    let cube = machine.cores[operand.owner].cube.as_ref();
    let scale = |lane: u64, group: u64| {
        let block = lane / 16 * (depth / PAIR) + group / 2;
        *cube?.mx_scales[side].get((first + block * BLOCK_BYTES + lane % 16 * 2 + group % 2) as usize)?
    };
    let groups = depth / GROUP;
    (0..lanes * groups).map(|index| scale(index / groups, index % groups)).collect()
}

/// `fp8_e8m0_t` is only an exponent, and its largest is NaN.
pub(super) fn apply(elements: &mut [f32], scales: &[Option<u8>]) {
    for (group, scale) in elements.chunks_mut(GROUP as usize).zip(scales) {
        for element in group {
            *element = match *scale {
                Some(code) if code < u8::MAX => libm::ldexpf(*element, i32::from(code) - 127),
                _ => f32::NAN,
            };
        }
    }
}
