//! `DataCopy` by count or by bursts where one end is in the cube's memories, and `Fill` there.

use super::ElementType;
use super::place::{Tensor, on_its_core, refuse_route};
use super::transfer::{Conversion, Matrix, Transfer};
use crate::chip::{Arch, Memory, Pipe};
use crate::dtype::DType;
use crate::fault::{CubeFault, Fault};
use crate::isa::{CopyLength, DataCopy, Issue, Issuer};
use crate::layout::{BLOCK_BITS, FRACTAL_BITS, Layout, Mapping, Side, times};
use crate::math;
use crate::memory::Address;
use crate::opcode::Call;
use crate::units::BLOCK_BYTES;

const MOST_BURSTS: u64 = 4095;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct CopyBursts {
    pub copy: DataCopy,
    /// Only a copy into the bias table can make it differ from the source's.
    pub to_type: DType,
    /// For `DataCopyL1ToUB`, the vector core whose UB it is.
    pub sub_block: Option<u8>,
}

impl Issue for CopyBursts {
    type Output = ();

    fn call(&self) -> Call {
        Call::DataCopy
    }

    fn execute(self, issuer: &mut Issuer) -> Option<()> {
        let DataCopy { dtype, to, from, length } = self.copy;
        on_its_core(issuer, to, from)?;
        let unit = self.unit(issuer)?;
        let from = Tensor::admit(issuer, from, ElementType::Plain(dtype))?;
        let mut to = Tensor::admit(issuer, to, ElementType::Plain(self.to_type))?;
        if let Some(sub_block) = self.sub_block {
            to = to.on_sub_block(issuer, sub_block)?;
        }
        let [bursts, bytes, src_gap, dst_gap] = match length {
            CopyLength::Count(count) => [1, self.whole_units(issuer, count, unit), 0, 0],
            CopyLength::Bursts(params) => [
                params.block_count.into(),
                u64::from(params.block_len.0) * unit,
                params.src_gap.bytes(),
                u64::from(params.dst_gap.0) * unit,
            ],
        };
        issuer.at_most("blockCount", bursts, MOST_BURSTS)?;
        let len = bytes / dtype.size();
        let matrix = |tensor: Tensor, gap: u64| {
            let pitch = len + 8 * gap / tensor.bits() as u64;
            Matrix { tensor, layout: Layout::by_rows(tensor.start(), tensor.bits(), [bursts, len], pitch) }
        };
        if self.to_type != dtype {
            let widen = |row: &mut [u8], source: &mut [u8], _: &[u8]| {
                row.copy_from_slice(bytemuck::cast_slice(&math::floats(dtype, source)));
            };
            return Conversion::between(matrix(to, dst_gap), matrix(from, src_gap), "dstGap")
                .execute(issuer, widen);
        }
        await_vector_unit(issuer, from);
        Transfer::between(matrix(to, dst_gap), matrix(from, src_gap), "dstGap").execute(issuer)
    }
}

impl CopyBursts {
    /// The bytes that `blockLen` and `dstGap` count on its route, which the chip has to have.
    fn unit(&self, issuer: &mut Issuer) -> Option<u64> {
        use Memory::{BiasTable, FixBuffer, L1, Ub};
        let DataCopy { dtype, to, from, .. } = self.copy;
        let arch = issuer.arch();
        let is_950 = arch == Arch::Dav3510;
        let widens =
            self.to_type == DType::Float && (dtype == DType::Half || (is_950 && dtype == DType::BFloat16));
        if self.to_type != dtype && !(widens && to.memory() == Some(BiasTable)) {
            let form = alloc::format!("{} → {}", dtype.cpp_name(), self.to_type.cpp_name());
            issuer.refuse_form(&form, "half → float (L1 → BT)")?;
        }
        match (from.memory(), to.memory()) {
            (None | Some(Ub), Some(L1)) => {}
            (Some(L1), None) if !is_950 => {}
            (Some(L1), Some(Ub)) if !arch.is_split() || (is_950 && self.sub_block.is_some()) => {}
            (Some(L1), Some(BiasTable)) if arch.has_fixpipe() => return Some(if is_950 { 32 } else { 64 }),
            (Some(L1), Some(FixBuffer)) if arch.has_fixpipe() => return Some(128),
            _ => {
                let allowed = match arch {
                    Arch::Dav3510 => "GM → L1, UB → L1, L1 → BT, L1 → FB; DataCopyL1ToUB, LoadData, Fixpipe",
                    Arch::Dav2201 => "GM → L1, UB → L1, L1 → GM, L1 → BT, L1 → FB; LoadData, Fixpipe",
                    _ => "GM → L1, UB → L1, L1 → GM, L1 → UB; LoadData",
                };
                refuse_route(issuer, to, from, allowed)?;
            }
        }
        Some(BLOCK_BYTES)
    }

    /// The bytes that a copy of `count` elements moves.
    fn whole_units(&self, issuer: &mut Issuer, count: u32, unit: u64) -> u64 {
        let asked = u64::from(count) * self.copy.dtype.size();
        let moved = asked - asked % unit;
        match unit {
            _ if moved == asked => {}
            BLOCK_BYTES => self.copy.report_truncation(issuer, count, moved..asked),
            _ => issuer.report(Fault::Cube(CubeFault::Truncated { bytes: asked, unit })),
        }
        moved
    }
}

/// On A2 and A3 the library takes a copy from UB to L1 through GM, and first waits for the vector unit itself.
pub(super) fn await_vector_unit(issuer: &mut Issuer, from: Tensor) {
    if issuer.arch() == Arch::Dav2201 && from.address.memory() == Some(Memory::Ub) {
        issuer.core().order.pass_signal(Pipe::V, Pipe::Mte3);
    }
}

/// `Fill` with `InitConstValueParams`, which older code calls `InitConstValue`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct FillBlocks {
    pub dtype: DType,
    pub to: Address,
    pub repeats: u16,
    /// These two count data blocks in L1, and fractals in L0A and L0B.
    pub blocks: u16,
    pub gap: u16,
    pub value: u32,
}

impl Issue for FillBlocks {
    type Output = ();

    fn call(&self) -> Call {
        Call::Fill
    }

    fn execute(self, issuer: &mut Issuer) -> Option<()> {
        issuer.on_cube_unit()?;
        let arch = issuer.arch();
        let unit = match self.to.memory() {
            Some(Memory::L1) => BLOCK_BITS,
            Some(Memory::L0A | Memory::L0B) if arch != Arch::Dav3510 => FRACTAL_BITS,
            memory => {
                let allowed = if arch == Arch::Dav3510 { "L1" } else { "L1, L0A, L0B" };
                return issuer.refuse_form(memory.map_or("GM", Memory::name), allowed);
            }
        };
        if self.dtype.size() != 2 && (self.dtype.size() != 4 || !arch.has_fixpipe()) {
            return issuer.refuse_form(self.dtype.cpp_name(), "half, int16_t, uint16_t");
        }
        for (name, value) in [("repeatTimes", self.repeats), ("blockNum", self.blocks), ("dstGap", self.gap)]
        {
            issuer.at_most(name, value.into(), 32767)?;
        }
        let tensor = Tensor::admit(issuer, self.to, ElementType::Plain(self.dtype))?;
        // The older chips fill one fractal in each repeat, whatever else is given.
        let [len, gap] = if arch.has_fixpipe() {
            [self.blocks, self.gap].map(|count| times(count.into(), unit))
        } else {
            [FRACTAL_BITS, 0]
        };
        let columns = Side::plain((len / tensor.bits()) as u64, tensor.bits());
        let layout =
            Layout::new(tensor.start(), tensor.bits(), Side::plain(self.repeats.into(), len + gap), columns);
        let mut mapping = Mapping::filled_with(filler(self.value.into(), tensor.bits()));
        mapping.fill(&layout, layout.whole());
        Transfer { to: Matrix { tensor, layout }, from: None, mapping, strides: "dstGap" }.execute(issuer)
    }
}

/// Eight bytes of elements whose `bits` are the lowest of `value`.
pub(super) fn filler(value: u64, bits: i64) -> [u8; 8] {
    let element = value & u64::MAX >> (64 - bits);
    (0..64).step_by(bits as usize).fold(0, |all, place| all | element << place).to_le_bytes()
}
