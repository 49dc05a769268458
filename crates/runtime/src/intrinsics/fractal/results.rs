//! The rows behind `Mmad` and `Fixpipe`.

use ascend_device::isa::Address;
use ascend_device::isa::fractal::{
    Arrangement, Batch, ClearUnitFlags, ElementType, Factor, Fixpipe, Mmad, QuantMode, Receivers, Scales,
    Ties,
};
use ascend_device::{DType, Memory};

use crate::binding::{enumeration, record};
use crate::instance::Instance;

enumeration!(QuantMode as enum QuantMode_t {
    NoQuant => QuantMode::NoQuant,
    F322F16 => QuantMode::F322F16,
    F322BF16 => QuantMode::F322BF16,
    DEQF16 => QuantMode::DEQF16,
    VDEQF16 => QuantMode::VDEQF16,
    QF322B8_PRE => QuantMode::QF322B8_PRE,
    VQF322B8_PRE => QuantMode::VQF322B8_PRE,
    REQ8 => QuantMode::REQ8,
    VREQ8 => QuantMode::VREQ8,
    QF322FP8_PRE => QuantMode::QF322FP8_PRE,
    VQF322FP8_PRE => QuantMode::VQF322FP8_PRE,
    QF322HIF8_PRE => QuantMode::QF322HIF8_PRE,
    VQF322HIF8_PRE => QuantMode::VQF322HIF8_PRE,
    QF322HIF8_PRE_HYBRID => QuantMode::QF322HIF8_PRE_HYBRID,
    VQF322HIF8_PRE_HYBRID => QuantMode::VQF322HIF8_PRE_HYBRID,
    QS322BF16_PRE => QuantMode::QS322BF16_PRE,
    VQS322BF16_PRE => QuantMode::VQS322BF16_PRE,
    QF322F16_PRE => QuantMode::QF322F16_PRE,
    VQF322F16_PRE => QuantMode::VQF322F16_PRE,
    QF322BF16_PRE => QuantMode::QF322BF16_PRE,
    VQF322BF16_PRE => QuantMode::VQF322BF16_PRE,
    QF322F32_PRE => QuantMode::QF322F32_PRE,
    VQF322F32_PRE => QuantMode::VQF322F32_PRE,
});

enumeration!(Receivers as enum class __Receivers {
    First => Receivers::One(0),
    Second => Receivers::One(1),
    ByRows => Receivers::ByRows,
    ByColumns => Receivers::ByColumns,
    Nobody => Receivers::Nobody,
});

#[derive(Clone, Copy)]
enum Format {
    Nz,
    Nd,
    Dn,
}

enumeration!(Format as enum class __Arrangement {
    Nz => Format::Nz,
    Nd => Format::Nd,
    Dn => Format::Dn,
});

record! {
    pub(crate) struct Product as __Product {
        sum_type: DType,
        a_type: ElementType,
        b_type: ElementType,
        m: u16,
        n: u16,
        k: u16,
        starts_from_zero: bool,
        /// `cmatrixSource`. With no tensor given, the bias is at the start of the table.
        reads_bias_table: bool,
        unit_flag: u8,
        aligns_k: bool,
        allows_gemv: bool,
        is_hf32: bool,
        ties_to_zero: bool,
        is_sparse: bool,
    }
}

record! {
    /// All that the forms of Fixpipe's parameters have in common, but for the batch.
    pub(crate) struct Outlet as __Outlet {
        to_type: ElementType,
        sum_type: DType,
        n_size: u16,
        m_size: u16,
        src_stride: u16,
        dst_stride: u32,
        mode: QuantMode,
        has_relu: bool,
        unit_flag: u8,
        splits_channels: bool,
        format: Format,
        /// For NZ, `dst_stride` counts data blocks.
        counts_blocks: bool,
        receivers: Receivers,
    }
}

record! {
    pub(crate) struct OutletBatch as __OutletBatch {
        is_set: bool = false,
        count: u16 = 1,
        src_stride: u16 = 0,
        dst_stride: u32 = 0,
        row_step: u16 = 1,
    }
}

record! {
    pub(crate) struct OutletScales as __OutletScales {
        has_scalar: bool = false,
        scalar: u64 = 0,
        tensor: Option<Address> = 0,
    }
}

impl Instance {
    pub(crate) fn mmad(
        &mut self,
        c: Option<Address>,
        a: Address,
        b: Address,
        bias: Option<Address>,
        product: Product,
    ) {
        let bias = match bias {
            // A bias in L0C is what C holds.
            Some(bias) => Some(bias).filter(|bias| bias.memory() != Some(Memory::L0C)),
            None => (product.reads_bias_table && !product.starts_from_zero)
                .then(|| Address::local(Memory::BiasTable, 0)),
        };
        self.core.issue(Mmad {
            c,
            sum_type: product.sum_type,
            a: Factor { address: a, element: product.a_type },
            b: Factor { address: b, element: product.b_type },
            m: product.m,
            n: product.n,
            k: product.k,
            starts_from_zero: product.starts_from_zero,
            bias,
            unit_flag: product.unit_flag,
            aligns_k: product.aligns_k,
            allows_gemv: product.allows_gemv,
            hf32: product.is_hf32.then_some(if product.ties_to_zero { Ties::ToZero } else { Ties::ToEven }),
            is_sparse: product.is_sparse,
        });
    }

    pub(crate) fn fixpipe(
        &mut self,
        to: Address,
        from: Option<Address>,
        outlet: Outlet,
        batch: OutletBatch,
        scales: OutletScales,
    ) {
        let Outlet { counts_blocks, splits_channels, .. } = outlet;
        let matrices =
            Batch { count: batch.count, src_stride: batch.src_stride, dst_stride: batch.dst_stride };
        let arrangement = match outlet.format {
            Format::Nz => Arrangement::Nz { counts_blocks, splits_channels },
            Format::Nd => Arrangement::Nd(batch.is_set.then_some(matrices)),
            Format::Dn => Arrangement::Dn(matrices, batch.row_step),
        };
        self.note_write(to);
        self.core.issue(Fixpipe {
            to,
            to_type: outlet.to_type,
            from,
            sum_type: outlet.sum_type,
            m_size: outlet.m_size,
            n_size: outlet.n_size,
            src_stride: outlet.src_stride,
            dst_stride: outlet.dst_stride,
            arrangement,
            mode: outlet.mode,
            scales: Scales { scalar: scales.has_scalar.then_some(scales.scalar), tensor: scales.tensor },
            has_relu: outlet.has_relu,
            unit_flag: outlet.unit_flag,
            receivers: outlet.receivers,
        });
    }

    pub(crate) fn clear_unit_flags(&mut self) {
        self.core.issue(ClearUnitFlags);
    }
}
