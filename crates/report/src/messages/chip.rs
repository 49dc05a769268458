//! What a choice of chip may not mean.

use ascend_device::Chip;
use ascend_finding::{Code, Finding, Text};

pub fn first_generation(chip: &Chip) -> Option<Finding> {
    (chip.name == "Ascend910B").then(|| {
        Finding::new(
            Code::FirstGenerationChip,
            Text::new(
                "Ascend910B, written in full, is the first-generation chip (dav-1001).",
                "完整写作 Ascend910B 时，指的是第一代芯片（dav-1001）。",
            ),
            Text::new(
                "For Atlas A2, which most people call 910B, choose Ascend910B1 to Ascend910B4.",
                "通常所说的 910B 是 Atlas A2，请选择 Ascend910B1 至 Ascend910B4。",
            ),
        )
    })
}
