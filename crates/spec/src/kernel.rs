//! The kernels that a scenario can name.

use ascend_device::{Chip, DType, Feature};

/// A built-in kernel, or the user's own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Kernel {
    /// `z = x + y` on the vector cores.
    Add,
    /// `c = a @ b + bias`, each block of C halved between two vector cores.
    SplitM,
    /// `c = a @ b + bias` on the cube cores alone.
    Matmul,
    /// Ascend C source, which the scenario carries.
    Source,
}

impl Kernel {
    /// Every kernel.
    pub const ALL: &[Self] = &[Self::Add, Self::SplitM, Self::Matmul, Self::Source];

    /// The value of the key `kernel`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Add => "add",
            Self::SplitM => "splitm",
            Self::Matmul => "matmul",
            Self::Source => "source",
        }
    }

    /// Whether `chip` can run the kernel at all.
    pub fn runs_on(self, chip: &Chip) -> bool {
        match self {
            Self::Add | Self::Source => true,
            Self::SplitM => chip.arch.supports(Feature::SplitM),
            Self::Matmul => chip.arch.supports(Feature::Matmul(DType::Half)),
        }
    }
}
