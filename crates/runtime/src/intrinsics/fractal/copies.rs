//! The rows behind the copies into the cube's memories and out of them.

use ascend_device::isa::fractal::{
    BlockMode, BroadcastToL0c, CopyBursts, CopyFractals, CopyFromNz, CopyToNz, DeqScale, ElementType,
    FillBlocks, NzSource,
};
use ascend_device::isa::{Address, CopyLength, DataCopy};
use ascend_device::{DType, DataBlocks, DataCopyParams};

use crate::binding::{enumeration, record};
use crate::instance::Instance;

record! {
    /// `Nd2NzParams` or `Dn2NzParams`.
    pub(crate) struct ToNz as __ToNz {
        matrices: u16,
        rows: u16,
        columns: u32,
        src_matrix_stride: u64,
        src_d_value: u64,
        dst_c0_stride: u16,
        dst_n_stride: u16,
        dst_matrix_stride: u32,
        is_from_dn: bool = false,
        has_small_c0: bool = false,
    }
}

record! {
    pub(crate) struct FromNz as __FromNz {
        matrices: u16,
        rows: u16,
        columns: u16,
        src_matrix_stride: u16,
        src_n_stride: u16,
        dst_d_stride: u16,
        dst_matrix_stride: u16,
    }
}

record! {
    /// `DataCopyParams`, whose units depend on the route.
    pub(crate) struct Bursts as __Bursts {
        count: u16,
        len: u16,
        src_gap: u16,
        dst_gap: u16,
    }
}

impl From<Bursts> for DataCopyParams {
    fn from(bursts: Bursts) -> Self {
        Self {
            block_count: bursts.count,
            block_len: DataBlocks(bursts.len),
            src_gap: DataBlocks(bursts.src_gap),
            dst_gap: DataBlocks(bursts.dst_gap),
        }
    }
}

enumeration!(BlockMode as enum class __BlockMode {
    Normal => BlockMode::Other,
    Matrix => BlockMode::Matrix,
    Vector => BlockMode::Vector,
    SmallChannel => BlockMode::Other,
    Depthwise => BlockMode::Other,
});

enumeration!(DeqScale as enum class __DeqScale {
    None => DeqScale::None,
    Deq => DeqScale::Deq,
    VDeq => DeqScale::Other,
    Deq8 => DeqScale::Other,
    VDeq8 => DeqScale::Other,
    Deq16 => DeqScale::Deq16,
    VDeq16 => DeqScale::Other,
});

record! {
    pub(crate) struct Enhanced as __Enhanced {
        block_mode: BlockMode,
        deq_scale: DeqScale,
        deq_value: u64,
        has_relu: bool,
    }
}

impl Instance {
    pub(crate) fn copy_to_nz(&mut self, element: ElementType, to: Address, from: Address, params: ToNz) {
        self.note_copy(to, from);
        self.core.issue(CopyToNz {
            element,
            to,
            from,
            source: if params.is_from_dn { NzSource::Dn } else { NzSource::Nd },
            matrices: params.matrices.into(),
            rows: params.rows.into(),
            columns: params.columns.into(),
            src_matrix_stride: params.src_matrix_stride,
            src_d_value: params.src_d_value,
            dst_c0_stride: params.dst_c0_stride.into(),
            dst_n_stride: params.dst_n_stride.into(),
            dst_matrix_stride: params.dst_matrix_stride.into(),
            has_small_c0: params.has_small_c0,
        });
    }

    pub(crate) fn copy_from_nz(&mut self, element: ElementType, to: Address, from: Address, params: FromNz) {
        let FromNz {
            matrices,
            rows,
            columns,
            src_matrix_stride,
            src_n_stride,
            dst_d_stride,
            dst_matrix_stride,
        } = params;
        self.note_copy(to, from);
        self.core.issue(CopyFromNz {
            element,
            to,
            from,
            matrices,
            rows,
            columns,
            src_matrix_stride,
            src_n_stride,
            dst_d_stride,
            dst_matrix_stride,
        });
    }

    /// A copy whose two ends may differ in type.
    pub(crate) fn copy_bias(
        &mut self,
        to_type: DType,
        to: Address,
        dtype: DType,
        from: Address,
        bursts: Bursts,
    ) {
        let copy = DataCopy { dtype, to, from, length: CopyLength::Bursts(bursts.into()) };
        self.core.issue(CopyBursts { copy, to_type, sub_block: None });
    }

    pub(crate) fn copy_to_sub_block(
        &mut self,
        dtype: DType,
        to: Address,
        from: Address,
        bursts: Bursts,
        sub_block: u8,
    ) {
        let copy = DataCopy { dtype, to, from, length: CopyLength::Bursts(bursts.into()) };
        self.core.issue(CopyBursts { copy, to_type: dtype, sub_block: Some(sub_block) });
    }

    /// `DataCopyEnhancedParams` count only where one end is in L0C.
    pub(crate) fn copy_fractals(
        &mut self,
        to_type: DType,
        to: Address,
        from_type: DType,
        from: Address,
        bursts: Bursts,
        enhanced: Enhanced,
    ) {
        let Enhanced { block_mode, deq_scale, deq_value, has_relu } = enhanced;
        if to_type == from_type
            && ![to, from].iter().any(|end| end.memory() == Some(ascend_device::Memory::L0C))
        {
            return self.copy_bursts(
                to_type,
                to,
                from,
                bursts.count,
                bursts.len,
                bursts.src_gap,
                bursts.dst_gap,
            );
        }
        let bursts = bursts.into();
        self.core.issue(CopyFractals {
            to,
            to_type,
            from,
            from_type,
            bursts,
            block_mode,
            deq_scale,
            deq_value,
            has_relu,
        });
    }

    pub(crate) fn broadcast_to_l0c(&mut self, dtype: DType, to: Address, from: Address, bursts: Bursts) {
        let [len, src_gap, dst_gap] = [bursts.len, bursts.src_gap, bursts.dst_gap].map(|byte| byte as u8);
        self.core.issue(BroadcastToL0c {
            dtype,
            to,
            from,
            bursts: bursts.count.into(),
            len,
            src_gap,
            dst_gap,
        });
    }

    pub(crate) fn fill_blocks(
        &mut self,
        dtype: DType,
        to: Address,
        repeats: u16,
        blocks: u16,
        gap: u16,
        value: u32,
    ) {
        self.core.issue(FillBlocks { dtype, to, repeats, blocks, gap, value });
    }
}
