//! `QuantMode_t`: which type each mode of Fixpipe turns into which, and where its scales come from.

use strum::{IntoStaticStr, VariantArray};

use super::ElementType;
use crate::chip::Arch;
use crate::dtype::DType;

/// Its variants are spelt as in source. Those that begin with a V have a scale for each column.
#[allow(non_camel_case_types, clippy::upper_case_acronyms)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr, VariantArray)]
pub enum QuantMode {
    NoQuant,
    F322F16,
    F322BF16,
    DEQF16,
    VDEQF16,
    QF322B8_PRE,
    VQF322B8_PRE,
    REQ8,
    VREQ8,
    // The rest are the 950's.
    QF322FP8_PRE,
    VQF322FP8_PRE,
    QF322HIF8_PRE,
    VQF322HIF8_PRE,
    QF322HIF8_PRE_HYBRID,
    VQF322HIF8_PRE_HYBRID,
    QS322BF16_PRE,
    VQS322BF16_PRE,
    QF322F16_PRE,
    VQF322F16_PRE,
    QF322BF16_PRE,
    VQF322BF16_PRE,
    QF322F32_PRE,
    VQF322F32_PRE,
}

impl QuantMode {
    pub(super) fn name(self) -> &'static str {
        self.into()
    }

    /// Those that `arch` has.
    pub(super) fn of(arch: Arch) -> &'static [Self] {
        if arch == Arch::Dav3510 { Self::VARIANTS } else { &Self::VARIANTS[..=Self::VREQ8 as usize] }
    }

    pub(super) fn scales(self) -> bool {
        !matches!(self, Self::NoQuant | Self::F322F16 | Self::F322BF16)
    }

    pub(super) fn scales_by_column(self) -> bool {
        self.scales() && (self as u8).is_multiple_of(2)
    }

    pub(super) fn converts(self, from: DType, to: ElementType) -> bool {
        use DType::{BFloat16, Float, Half, Int8, Int32, UInt8};
        use ElementType::Plain;
        use QuantMode::*;
        match (from, to) {
            (Float, Plain(Float)) => matches!(self, NoQuant | QF322F32_PRE | VQF322F32_PRE),
            (Float, Plain(Half)) => matches!(self, F322F16 | QF322F16_PRE | VQF322F16_PRE),
            (Float, Plain(BFloat16)) => matches!(self, F322BF16 | QF322BF16_PRE | VQF322BF16_PRE),
            (Float, Plain(Int8 | UInt8)) => matches!(self, QF322B8_PRE | VQF322B8_PRE),
            (Float, ElementType::E4M3) => matches!(self, QF322FP8_PRE | VQF322FP8_PRE),
            (Float, ElementType::HiFloat8) => {
                matches!(self, QF322HIF8_PRE | VQF322HIF8_PRE | QF322HIF8_PRE_HYBRID | VQF322HIF8_PRE_HYBRID)
            }
            (Int32, Plain(Int32)) => self == NoQuant,
            (Int32, Plain(Half)) => matches!(self, DEQF16 | VDEQF16),
            (Int32, Plain(BFloat16)) => matches!(self, QS322BF16_PRE | VQS322BF16_PRE),
            (Int32, Plain(Int8 | UInt8)) => matches!(self, REQ8 | VREQ8),
            _ => false,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_modes_with_a_scale_for_each_column_begin_with_a_v() {
        for mode in QuantMode::VARIANTS {
            assert_eq!(mode.scales_by_column(), mode.name().starts_with('V'), "{mode:?}");
        }
    }
}
