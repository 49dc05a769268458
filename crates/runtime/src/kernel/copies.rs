//! The intrinsics behind `DataCopy`, `DataCopyPad` and the atomic modes.

use ascend_device::isa::{Atomic, CopyLength, DataCopy, DataCopyPad, SetAtomic};
use ascend_device::{Bytes, DataBlocks, DataCopyExtParams, DataCopyPadExtParams, DataCopyParams};
use cxx_base::diagnostic::Result;

use super::buffers::is_in_gm;
use super::instance::{Instance, MAX_ARGUMENTS};
use crate::intrinsics::Intrinsic;

impl Instance {
    pub(super) fn copy_call(
        &mut self,
        intrinsic: cxx_base::IntrinsicId,
        arguments: &[u64; MAX_ARGUMENTS],
    ) -> Result<()> {
        let [scalar, to, from, count, len, src_gap, dst_gap, is_pad, left, right, padding, ..] = *arguments;
        if intrinsic == Intrinsic::SetAtomic {
            match [Atomic::Add, Atomic::Max, Atomic::Min].get(to as usize) {
                Some(&atomic) => self.core.issue(SetAtomic { atomic, dtype: self.dtype(scalar)? }),
                None => self.core.disable_dma_atomic(),
            }
            return Ok(());
        }
        let (dtype, to, from) = (self.dtype(scalar)?, self.address(to)?, self.address(from)?);
        if is_in_gm(from) {
            self.note_load();
        }
        self.note_access(from, false);
        self.note_access(to, true);
        match intrinsic {
            Intrinsic::Copy => {
                self.core.issue(DataCopy { dtype, to, from, length: CopyLength::Count(count as u32) })
            }
            Intrinsic::CopyBursts => {
                let [block_len, src_gap, dst_gap] =
                    [len, src_gap, dst_gap].map(|blocks| DataBlocks(blocks as u16));
                let params = DataCopyParams { block_count: count as u16, block_len, src_gap, dst_gap };
                self.core.issue(DataCopy { dtype, to, from, length: CopyLength::Bursts(params) });
            }
            _ => {
                let params = DataCopyExtParams {
                    block_count: count as u16,
                    block_len: Bytes(len),
                    src_stride: src_gap,
                    dst_stride: dst_gap,
                };
                let padding = DataCopyPadExtParams {
                    is_pad: is_pad != 0,
                    left_padding: left as u8,
                    right_padding: right as u8,
                    padding_bits: padding as u32,
                };
                self.core.issue(DataCopyPad { dtype, to, from, params, padding });
            }
        }
        Ok(())
    }
}
