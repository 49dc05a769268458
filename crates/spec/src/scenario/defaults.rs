//! Defaults that depend on other keys. They belong to format version 1: changing one changes what old links show.

use ascend_device::DType;

use super::Scenario;
use crate::field::DefaultRule;
use crate::{Kernel, Key, Value};

impl Scenario {
    pub(super) fn default_by(&self, rule: DefaultRule) -> Value {
        let tolerances = || default_tolerances(self.kernel(), self.output_dtype());
        match rule {
            DefaultRule::Chip if self.kernel() == Kernel::SplitM => Value::Word("Ascend950PR_9589"),
            DefaultRule::Chip => Value::Word("Ascend910B1"),
            DefaultRule::Dtype if self.kernel() == Kernel::Add => Value::Word("float"),
            DefaultRule::Dtype => Value::Word("half"),
            DefaultRule::OutType => Value::Word(self.choices(Key::OutType)[0]),
            DefaultRule::NamedCubeCores => self.named_chip().cube_cores.into(),
            DefaultRule::NamedVectorCores => {
                let chip = self.named_chip();
                // A coupled chip has one kind of core, so its two counts move together.
                if chip.arch.is_split() { chip.vector_cores } else { self.integer(Key::ChipAic) }.into()
            }
            DefaultRule::NamedCapacity(memory) => (self.named_chip().capacity(memory) as u32).into(),
            DefaultRule::CubeCores => self.chip().cube_cores.into(),
            DefaultRule::Rtol => Value::Real(tolerances()[0]),
            DefaultRule::Atol => Value::Real(tolerances()[1]),
            DefaultRule::ErrorTol => Value::Real(tolerances()[2]),
        }
    }
}

/// `rtol`, `atol` and `errorTol`, as the samples' scripts have them.
pub fn default_tolerances(kernel: Kernel, output: DType) -> [f64; 3] {
    match (kernel, output) {
        (_, dtype) if dtype.is_integer() => [0.0; 3],
        (Kernel::Add, DType::Float) => [1e-4, 1e-5, 1e-4],
        (Kernel::Add, DType::BFloat16) => [1e-2, 1e-2, 1e-3],
        (_, DType::BFloat16) => [1e-2, 1e-3, 1e-3],
        _ => [1e-3; 3],
    }
}
