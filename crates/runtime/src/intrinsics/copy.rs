//! The rows behind `DataCopy`, `DataCopyPad` and the atomic modes.

use ascend_device::isa::fractal::CopyBursts;
use ascend_device::isa::{Address, Atomic, CopyLength, DataCopy, DataCopyPad, DisableDmaAtomic, SetAtomic};
use ascend_device::{
    Bytes, DType, DataBlocks, DataCopyExtParams, DataCopyPadExtParams, DataCopyParams, Memory,
};

use crate::binding::{enumeration, record};
use crate::instance::Instance;

enumeration!(Atomic as enum class __Atomic {
    Add => Atomic::Add,
    Max => Atomic::Max,
    Min => Atomic::Min,
});

record! {
    /// What stands around each burst in UB.
    pub(super) struct Padding as __Padding {
        has_value: bool,
        /// In elements.
        left: u8,
        right: u8,
        bits: u32,
    }
}

record! {
    /// The bursts of a `DataCopyPad`. A gap counts bytes in GM, and data blocks in UB.
    pub(super) struct PaddedBursts as __PaddedBursts {
        count: u16,
        bytes: u32,
        src_gap: u64,
        dst_gap: u64,
        is_compact: bool = false,
    }
}

impl Instance {
    pub(super) fn copy(&mut self, dtype: DType, to: Address, from: Address, count: u32) {
        self.issue_copy(DataCopy { dtype, to, from, length: CopyLength::Count(count) });
    }

    fn issue_copy(&mut self, copy: DataCopy) {
        self.note_copy(copy.to, copy.from);
        if [copy.to, copy.from].iter().all(|end| matches!(end.memory(), None | Some(Memory::Ub))) {
            self.in_copy_loops(copy.to, copy.from, |to, from| self.core.issue(DataCopy { to, from, ..copy }));
        } else {
            self.core.issue(CopyBursts { copy, to_type: copy.dtype, sub_block: None });
        }
    }

    /// The length and the gaps count data blocks.
    #[expect(clippy::too_many_arguments, reason = "the last four are the fields of `DataCopyParams`")]
    pub(super) fn copy_bursts(
        &mut self,
        dtype: DType,
        to: Address,
        from: Address,
        count: u16,
        len: u16,
        src_gap: u16,
        dst_gap: u16,
    ) {
        let params = DataCopyParams {
            block_count: count,
            block_len: DataBlocks(len),
            src_gap: DataBlocks(src_gap),
            dst_gap: DataBlocks(dst_gap),
        };
        self.issue_copy(DataCopy { dtype, to, from, length: CopyLength::Bursts(params) });
    }

    pub(super) fn copy_pad(&mut self, dtype: DType, to: Address, from: Address, bursts: PaddedBursts) {
        self.copy_pad_with(dtype, to, from, bursts, Padding { has_value: false, left: 0, right: 0, bits: 0 });
    }

    pub(super) fn copy_pad_with(
        &mut self,
        dtype: DType,
        to: Address,
        from: Address,
        bursts: PaddedBursts,
        padding: Padding,
    ) {
        let params = DataCopyExtParams {
            block_count: bursts.count,
            block_len: Bytes(bursts.bytes.into()),
            src_stride: bursts.src_gap,
            dst_stride: bursts.dst_gap,
        };
        let padding = DataCopyPadExtParams {
            is_pad: padding.has_value,
            left_padding: padding.left,
            right_padding: padding.right,
            padding_bits: padding.bits,
        };
        self.note_copy(to, from);
        self.in_copy_loops(to, from, |to, from| {
            self.core.issue(DataCopyPad { dtype, to, from, params, padding, is_compact: bursts.is_compact });
        });
    }

    pub(super) fn note_copy(&mut self, to: Address, from: Address) {
        if let Address::Gm { .. } = from {
            self.note_tile_input();
        }
        self.note_read(from);
        self.note_write(to);
    }

    pub(super) fn set_atomic(&mut self, atomic: Atomic, dtype: DType) {
        self.core.issue(SetAtomic { atomic, dtype });
    }

    pub(super) fn disable_atomic(&mut self) {
        self.core.issue(DisableDmaAtomic);
    }
}
