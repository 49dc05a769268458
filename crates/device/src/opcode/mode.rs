//! The enumerators and switches that pick a variant of an instruction.

use strum::{IntoStaticStr, VariantArray};

/// The variant of a call. An instruction takes a mode that is not its own for the default of its own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Mode {
    #[default]
    Usual,
    Round(RoundMode),
    Compare(CmpMode),
    Select(SelMode),
    Order(ReduceOrder),
    /// The number of a built-in pattern of `GatherMask`.
    Pattern(u8),
    /// A function of a matrix works down its columns, along axis 0.
    ByColumn,
    /// A sort puts the least first.
    Ascending,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr, VariantArray)]
#[strum(serialize_all = "UPPERCASE", prefix = "CAST_")]
pub enum RoundMode {
    None,
    Rint,
    Floor,
    Ceil,
    Round,
    Trunc,
    Odd,
    Hybrid,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr)]
#[strum(serialize_all = "UPPERCASE")]
pub enum CmpMode {
    Lt,
    Gt,
    Eq,
    Le,
    Ge,
    Ne,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr)]
pub enum SelMode {
    /// Every repeat goes by the bits of the first.
    #[strum(serialize = "VSEL_CMPMASK_SPR")]
    SameBits,
    #[strum(serialize = "VSEL_TENSOR_SCALAR_MODE")]
    TensorScalar,
    #[strum(serialize = "VSEL_TENSOR_TENSOR_MODE")]
    TensorTensor,
}

/// What each result of a reduction holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr)]
#[strum(serialize_all = "SCREAMING_SNAKE_CASE", prefix = "ORDER_")]
pub enum ReduceOrder {
    ValueIndex,
    IndexValue,
    OnlyValue,
    OnlyIndex,
}

impl Mode {
    pub(crate) fn rounding(self) -> RoundMode {
        if let Self::Round(mode) = self { mode } else { RoundMode::None }
    }

    pub(crate) fn comparison(self) -> CmpMode {
        if let Self::Compare(mode) = self { mode } else { CmpMode::Lt }
    }

    pub(crate) fn selection(self) -> SelMode {
        if let Self::Select(mode) = self { mode } else { SelMode::SameBits }
    }
}
