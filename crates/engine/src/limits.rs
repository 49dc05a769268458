//! The stated limits of a run. They are checked before anything large is allocated.

use ascend_device::record::MAX_INSTRUCTIONS;
use ascend_reference::{Problem, TensorSpec};
use ascend_report::{Code, Finding};
use ascend_spec::text::{Grouped, Text, text};
use ascend_spec::{Key, Scenario, Value};

/// Tiling data counts elements in a `uint32_t`.
pub const MAX_ELEMENTS: u64 = u32::MAX as u64;
/// With values on: the most elements in a tensor, and the largest M x N x K.
const MAX_ELEMENTS_WITH_VALUES: u64 = 1 << 26;
const MAX_PRODUCTS_WITH_VALUES: u64 = 1 << 36;

/// Refuses a problem that cannot run even without values.
pub fn check_size(problem: &Problem) -> Result<(), Finding> {
    problem.tensors().into_iter().try_for_each(|tensor| check_elements(tensor, MAX_ELEMENTS))
}

/// Refuses a tensor that has more than the `most` elements.
pub fn check_elements(tensor: TensorSpec, most: u64) -> Result<(), Finding> {
    if tensor.elements() <= most {
        return Ok(());
    }
    let name = tensor.name;
    let shape = Value::Shape(tensor.shape);
    let most = Grouped(most);
    Err(Finding::new(
        Code::OverBudget,
        text!(
            "{name} has shape {shape}, past the limit of {most} elements in a tensor.",
            "{name} 的形状为 {shape}，超过了单个张量 {most} 个元素的上限。"
        ),
        Text::new("Use a smaller shape.", "请减小形状。"),
    ))
}

/// Why the problem is too large to run with values, if it is.
pub fn too_large_for_values(problem: &Problem) -> Option<Text> {
    if let Some(tensor) =
        problem.tensors().into_iter().find(|tensor| tensor.elements() > MAX_ELEMENTS_WITH_VALUES)
    {
        let name = &tensor.name;
        let elements = Grouped(tensor.elements());
        let most = Grouped(MAX_ELEMENTS_WITH_VALUES);
        return Some(text!(
            "{name} has {elements} elements; values are computed for up to {most}.",
            "{name} 有 {elements} 个元素；数值计算最多支持 {most} 个。"
        ));
    }
    too_many_products(problem.products())
}

pub fn too_many_products(products: u64) -> Option<Text> {
    let products = Grouped(products);
    let most = Grouped(MAX_PRODUCTS_WITH_VALUES);
    (products.0 > most.0).then(|| {
        text!(
            "M × N × K is {products}; values are computed for up to {most}.",
            "M × N × K = {products}；数值计算最多支持 {most}。"
        )
    })
}

/// What the key `values` makes of a problem that is too large for them.
pub fn without_values(scenario: &Scenario, why: Text) -> Option<Finding> {
    match scenario.word(Key::Values) {
        "on" => {
            let hint = Text::new(
                "Use values=off: maps and checks then work without data.",
                "请使用 values=off：不计算数值，分块图和检查照常工作。",
            );
            Some(Finding::new(Code::OverBudget, why, hint))
        }
        "auto" => {
            let hint = Text::new(
                "Maps and checks are complete, but the values are not verified.",
                "分块图和检查不受影响，但数值未经验证。",
            );
            Some(Finding::new(Code::ValuesSkipped, why, hint))
        }
        _ => None,
    }
}

/// Refuses a run that is certain to issue too many instructions.
pub(crate) fn check_instructions(at_least: u64) -> Option<Finding> {
    let needed = Grouped(at_least);
    let most = Grouped(MAX_INSTRUCTIONS);
    (at_least > MAX_INSTRUCTIONS).then(|| {
        Finding::new(
            Code::OverBudget,
            text!(
                "This tiling needs at least {needed} instructions; the limit is {most}.",
                "该 Tiling 至少需要 {needed} 条指令，上限为 {most}。"
            ),
            Text::new(
                "Use fewer, larger tiles or base blocks, or a smaller shape.",
                "请改用更少、更大的 Tiling 块或基本块，或减小形状。",
            ),
        )
    })
}
