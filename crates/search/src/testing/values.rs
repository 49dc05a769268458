//! The awkward values that a test tries, as values of `range.` keys.

use ascend_device::DType;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Values {
    Negative,
    BothSigns,
    Zero,
    /// Few different ones, with zeros and halves among them.
    Ties,
    /// Past where `exp` overflows a float, and a square a half.
    Large,
    Tiny,
    LargeNegative,
    /// Past where `exp` overflows a half.
    Tens,
    Equal,
    Fractions,
    /// Towards the ends of the type, but so that a product of a few fits a float.
    Huge,
    HugeNegative,
}

impl Values {
    /// The likeliest to find something first.
    pub const ALL: [Self; 12] = [
        Self::Negative,
        Self::BothSigns,
        Self::Zero,
        Self::Ties,
        Self::Large,
        Self::Tiny,
        Self::LargeNegative,
        Self::Tens,
        Self::Equal,
        Self::Fractions,
        Self::Huge,
        Self::HugeNegative,
    ];

    /// `None` where the default has to do, as `dtype` has no such values.
    pub fn range(self, dtype: DType) -> Option<&'static str> {
        if dtype.is_integer() {
            return self.of_integers(dtype);
        }
        Some(match self {
            Self::Negative => "-10:-1",
            Self::BothSigns => "-10:10",
            Self::Zero => "0:0",
            Self::Ties => "-4:4:0.5",
            Self::Large => "100:1000",
            Self::Tiny => "-0.001:0.001",
            Self::LargeNegative => "-1000:-100",
            Self::Tens => "-50:50",
            Self::Equal => "3:3",
            Self::Fractions => "0.001:1",
            Self::Huge if dtype == DType::Half => "-30000:30000",
            Self::Huge => "-1e9:1e9",
            Self::HugeNegative if dtype == DType::Half => "-30000:-10000",
            Self::HugeNegative => "-1e9:-1e8",
        })
    }

    fn of_integers(self, dtype: DType) -> Option<&'static str> {
        Some(match (self, dtype) {
            (Self::Zero, _) => "0:0",
            (Self::Equal, DType::Bool) => "1:1",
            (_, DType::Bool) | (Self::Tiny | Self::Fractions, _) => return None,
            (Self::Equal, _) => "3:3",
            (Self::Large, DType::Int8 | DType::UInt8) => "32:64",
            (Self::Large, _) => "100:1000",
            (Self::Huge, DType::Int8) => "-128:128",
            (Self::Huge, DType::UInt8) => "0:256",
            (Self::Huge, DType::Int16) => "-16000:16000",
            (Self::Huge, DType::UInt16) => "0:32000",
            (Self::Huge, _) if dtype.is_signed() => "-1e9:1e9",
            (Self::Huge, _) => "0:1e9",
            (Self::Ties, _) if !dtype.is_signed() => "0:3",
            _ if !dtype.is_signed() => return None,
            (Self::Ties, _) => "-2:3",
            (Self::Negative, _) => "-10:-1",
            (Self::BothSigns, _) => "-10:10",
            (Self::Tens, _) => "-50:50",
            (Self::LargeNegative, DType::Int8) => "-64:-32",
            (Self::LargeNegative, _) => "-1000:-100",
            (Self::HugeNegative, DType::Int8) => "-128:-100",
            (Self::HugeNegative, DType::Int16) => "-16000:-10000",
            (Self::HugeNegative, _) => "-1e9:-1e8",
        })
    }
}
