//! Defaults that depend on other keys. They belong to format version 1: changing one changes what old links show.

use ascend_device::{DType, Memory};

use super::{Kernel, Key, Scenario, Value};

pub(super) fn chip(scenario: &Scenario) -> Value {
    Value::Word(if scenario.kernel() == Kernel::SplitM { "Ascend950PR_9589" } else { "Ascend910B1" })
}

pub(super) fn dtype(scenario: &Scenario) -> Value {
    Value::Word(if scenario.kernel() == Kernel::Add { "float" } else { "half" })
}

pub(super) fn out_type(scenario: &Scenario) -> Value {
    Value::Word(scenario.choices(Key::OutType)[0])
}

/// A coupled chip has one kind of core, so its two counts move together.
pub(super) fn vector_cores(scenario: &Scenario) -> Value {
    let chip = scenario.named_chip();
    if chip.arch.is_split() { chip.vector_cores } else { scenario.integer(Key::ChipAic) }.into()
}

pub(super) fn capacity(scenario: &Scenario, memory: Memory) -> Value {
    (scenario.named_chip().capacity(memory) as u32).into()
}

/// `rtol`, `atol` and `errorTol`, as the samples' scripts have them.
pub(super) fn tolerances(scenario: &Scenario) -> [f64; 3] {
    tolerances_of(scenario.kernel(), scenario.output_dtype())
}

pub(crate) fn tolerances_of(kernel: Kernel, output: DType) -> [f64; 3] {
    match (kernel, output) {
        (_, dtype) if dtype.is_integer() => [0.0; 3],
        (Kernel::Add, DType::Float) => [1e-4, 1e-5, 1e-4],
        (Kernel::Add, DType::BFloat16) => [1e-2, 1e-2, 1e-3],
        (_, DType::BFloat16) => [1e-2, 1e-3, 1e-3],
        _ => [1e-3; 3],
    }
}
