//! Findings about a comparison that proves little.

use alloc::{string::String, vec::Vec};

use ascend_finding::text::{Grouped, Text, quoted, text};
use ascend_finding::{Code, Finding, Severity};
use ascend_spec::Value;

use crate::basis::{InputBasis, OutputBasis, Reference};
use crate::wording::listed;

/// For an output with a reference, if any of its elements match only by being NaN or infinite.
pub fn not_finite(output: &OutputBasis) -> Option<Finding> {
    if output.not_finite == 0 || output.reference == Reference::None {
        return None;
    }
    let name = &output.name;
    let count = Grouped(output.not_finite);
    let total = Grouped(output.elements);
    let mut finding = Finding::new(
        Code::NotFinite,
        text!(
            "{count} of the {total} elements of {name} are NaN or infinite, and their matching the reference says little.",
            "{name} 的 {total} 个元素中有 {count} 个是 NaN 或无穷大，它们与真值一致说明不了什么。"
        ),
        Text::new(
            "Check the inputs' types and ranges: bytes of one type that are read as another often give NaN.",
            "请检查输入的数据类型和取值范围：把一种类型的数据当作另一种类型读取，常会得到 NaN。",
        ),
    );
    finding.count = output.not_finite;
    if !output.is_largely_not_finite() {
        finding.severity = Severity::Note;
    }
    Some(finding)
}

/// A note for each shape that leaves tensors without elements. Each tensor is its name and its shape.
pub fn empty_tensors(tensors: &[(&str, &[u64])]) -> Vec<Finding> {
    let note = |alike: &[(&str, &[u64])]| {
        let (_, shape) = alike[0];
        let place = shape.iter().position(|extent| *extent == 0)? + 1;
        let names = listed(alike.iter().map(|(name, _)| String::from(*name)).collect())?;
        let shape = Value::Shape(shape.into());
        Some(Finding::new(
            Code::EmptyTensor,
            text!(
                "There are no elements in {names}: extent {place} of the shape {shape} is 0.",
                "{names} 没有任何元素：形状 {shape} 的第 {place} 维是 0。"
            ),
            Text::new(
                "If that is not meant, check the shape: a comma or an x starts the next extent.",
                "如果并非有意如此，请检查形状：逗号和 x 都表示下一维的开始。",
            ),
        ))
    };
    tensors.chunk_by(|(_, one), (_, next)| one == next).filter_map(note).collect()
}

/// For a result in `file` that agrees with what the random inputs give no more than by chance.
pub fn random_inputs(file: &str, inputs: &[InputBasis]) -> Finding {
    let random = inputs.iter().filter(|input| input.is_random());
    let names = listed(random.map(|input| input.name.clone()).collect()).unwrap_or_default();
    let file = quoted(file);
    Finding::new(
        Code::RandomInputs,
        text!(
            "The inputs are random; give them too. {file} matches the result of the random {names} no more than by chance, so it cannot be judged.",
            "输入是随机生成的，请一并提供输入文件。{file} 与随机生成的 {names} 的计算结果毫不相关，因此无法判断对错。"
        ),
        Text::new(
            "Drop the input files that it was made from, or name them with --input. If those are this run's own, export them and give them back.",
            "请拖入生成该文件所用的输入文件，或用 --input 指定。如果用的正是本次运行的输入，请先导出，再一并提供。",
        ),
    )
}
