//! `DataCopy`, `DataCopyPad` and the atomic modes.

use super::{GlobalTensor, LocalTensor, Tensor};
use crate::dtype::Element;
use crate::isa::{
    Atomic, CopyLength, DataCopy, DataCopyExtParams, DataCopyPad, DataCopyPadExtParams, DataCopyParams,
    DisableDmaAtomic, SetAtomic,
};
use crate::machine::Core;

impl Core {
    /// `DataCopy(dst, src, count)`. The chip rounds the length down to whole data blocks.
    pub fn data_copy<T: Element>(
        &self,
        dst: impl Tensor<T>,
        src: impl Tensor<T>,
        count: u32,
    ) -> impl Future<Output = ()> {
        let length = CopyLength::Count(count);
        self.issue_typed(DataCopy { dtype: T::DTYPE, to: dst.address(0).0, from: src.address(0).0, length });
        self.pause()
    }

    /// `DataCopy(dst, src, DataCopyParams)`.
    pub fn data_copy_bursts<T: Element>(
        &self,
        dst: impl Tensor<T>,
        src: impl Tensor<T>,
        params: DataCopyParams,
    ) -> impl Future<Output = ()> {
        let length = CopyLength::Bursts(params);
        self.issue_typed(DataCopy { dtype: T::DTYPE, to: dst.address(0).0, from: src.address(0).0, length });
        self.pause()
    }

    /// `SetAtomicAdd<T>()`: from now on, copies into GM add to what is there.
    pub fn set_atomic_add<T: Element>(&self) {
        self.issue_typed(SetAtomic { atomic: Atomic::Add, dtype: T::DTYPE });
    }

    /// `DisableDmaAtomic()`, which older code calls `SetAtomicNone()`.
    pub fn disable_dma_atomic(&self) {
        self.issue_typed(DisableDmaAtomic);
    }

    /// `DataCopyPad` from GM into UB.
    pub fn data_copy_pad_in<T: Element>(
        &self,
        dst: LocalTensor<T>,
        src: GlobalTensor<T>,
        params: DataCopyExtParams,
        padding: DataCopyPadExtParams,
    ) -> impl Future<Output = ()> {
        self.issue_typed(DataCopyPad {
            is_compact: false,
            dtype: T::DTYPE,
            to: dst.address.into(),
            from: src.address.into(),
            params,
            padding,
        });
        self.pause()
    }

    /// `DataCopyPad` from UB out to GM. It writes exactly `block_len` bytes of each burst.
    pub fn data_copy_pad_out<T: Element>(
        &self,
        dst: GlobalTensor<T>,
        src: LocalTensor<T>,
        params: DataCopyExtParams,
    ) -> impl Future<Output = ()> {
        let padding = DataCopyPadExtParams::default();
        self.issue_typed(DataCopyPad {
            is_compact: false,
            dtype: T::DTYPE,
            to: dst.address.into(),
            from: src.address.into(),
            params,
            padding,
        });
        self.pause()
    }
}
