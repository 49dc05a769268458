//! What a verdict rests on, in words, and the findings about a comparison that proves little.

use alloc::{string::String, vec::Vec};

use crate::basis::{Basis, Input, Origin, Output, OwnCheck, Reference};
use crate::data::TensorSpec;
use crate::text::{Grouped, Text, quoted, text};
use crate::{Code, Finding, Severity, Value};

/// A line has room for this many names of a kind.
const LISTED_NAMES: usize = 3;

/// `None` if there are no names.
fn listed(mut names: Vec<String>) -> Option<String> {
    if names.len() > LISTED_NAMES + 1 {
        names.truncate(LISTED_NAMES);
        names.push("…".into());
    }
    (!names.is_empty()).then(|| names.join(", "))
}

pub(crate) fn summary(basis: &Basis) -> Text {
    if !basis.has_completed {
        return Text::default();
    }
    if !basis.has_values {
        return Text::new(
            "No inputs and no reference: only the checks ran.",
            "没有输入，也没有真值：只进行了各项检查。",
        );
    }
    let inputs = inputs(basis);
    let mut line = text!("Inputs: {inputs}.", "输入：{inputs}。"; inputs);
    let device_files = basis.outputs.iter().filter_map(|output| output.device_file.as_deref());
    if let Some(files) = listed(device_files.map(quoted).collect()) {
        line = line.then(&text!("Output: the device's, {files}.", "输出：上板输出 {files}。"));
    }
    let references = match &basis.outputs[..] {
        [] => Text::new("none", "无"),
        [first, rest @ ..] if rest.iter().all(|other| reference(other) == reference(first)) => {
            reference(first)
        }
        several => super::list(several.iter().map(|output| {
            let name = &output.name;
            let reference = reference(output);
            text!("for {name} {reference}", "{name}：{reference}"; reference)
        })),
    };
    line.then(&text!("Reference: {references}.", "真值：{references}。"; references))
}

fn inputs(basis: &Basis) -> Text {
    let seed = basis.seed;
    let from = |origin: Origin| {
        let inputs = basis.inputs.iter().filter(|input| input.origin == origin);
        listed(inputs.map(|input| input.file.as_deref().map_or(input.name.clone(), quoted)).collect())
    };
    let are_all = |origin: Origin| basis.inputs.iter().all(|input| input.origin == origin);
    if basis.inputs.is_empty() {
        return Text::new("none", "无");
    }
    if are_all(Origin::Random) {
        return text!("random (seed {seed})", "随机生成（种子 {seed}）");
    }
    let mut parts: Vec<Text> = from(Origin::File).map(Text::code).into_iter().collect();
    parts.extend(
        from(Origin::Random)
            .map(|names| text!("{names} random (seed {seed})", "{names} 随机生成（种子 {seed}）")),
    );
    if cfg!(feature = "source") {
        parts.extend(from(Origin::StandIn).map(|files| {
            text!(
                "random stand-ins (seed {seed}) for main's {files}",
                "main 读取的 {files} 以随机数据代替（种子 {seed}）"
            )
        }));
        parts.extend(from(Origin::Main).map(|names| text!("main's own {names}", "main 自行生成的 {names}")));
    }
    super::list(parts.into_iter())
}

fn reference(output: &Output) -> Text {
    let against = quoted(output.against.as_deref().unwrap_or_default());
    match output.reference {
        Reference::BuiltIn => Text::new("built in", "内置算法"),
        Reference::GoldenFile => text!("the golden file {against}", "真值文件 {against}"),
        _ if cfg!(not(feature = "source")) => Text::default(),
        Reference::Formula => text!("the formula {against}", "公式 {against}"),
        Reference::Simulation => Text::new("the simulation", "仿真结果"),
        Reference::Main => Text::new("main's own check", "main 自带的校验"),
        Reference::None => Text::new("none", "无"),
    }
}

pub(crate) fn doubt(basis: &Basis) -> Option<Text> {
    if !basis.has_completed {
        return None;
    }
    let names = |is_meant: fn(&Output) -> bool| {
        listed(basis.outputs.iter().filter(|it| is_meant(it)).map(|it| it.name.clone()).collect())
    };
    if cfg!(feature = "source") && basis.own_check == Some(OwnCheck::Fail) {
        Some(Text::new("main printed a failure", "main 打印了失败信息"))
    } else if !basis.has_values {
        Some(Text::new("the run computed no values", "本次运行没有计算数值"))
    } else if basis.outputs.is_empty() {
        Some(Text::new("no kernel wrote an output", "没有核函数写出任何输出"))
    } else if basis.outputs.iter().all(|output| output.elements == 0) {
        Some(Text::new("the output has no elements", "输出没有任何元素"))
    } else if let Some(names) = names(|it| it.reference == Reference::None && it.elements > 0) {
        Some(text!("no reference for {names}", "{names} 没有真值"))
    } else if let Some(names) = names(Output::is_largely_not_finite) {
        Some(text!("much of {names} is NaN or infinite", "{names} 中有大量 NaN 或无穷大"))
    } else if let Some(names) = names(|it| it.is_below_atol) {
        Some(text!(
            "all of {names} is below atol, which hides its errors; check the type, or lower atol",
            "{names} 的真值全都小于 atol，误差因此被掩盖；请检查数据类型，或调小 atol"
        ))
    } else {
        basis
            .tolerates_all
            .then_some(Text::new("errorTol=1 passes any result", "errorTol=1 时任何结果都能通过"))
    }
}

/// When a finding about what the run was given appears.
pub(super) fn code_summary(code: Code) -> (&'static str, &'static str) {
    match code {
        Code::RandomInputs => (
            "A golden file or a device's output plainly does not come from the run's random inputs.",
            "真值文件或上板输出显然不是由本次运行的随机输入算出的。",
        ),
        Code::UnusedFile => ("A given file is not used.", "给出的某个文件未被使用。"),
        Code::NotFinite => (
            "Output elements are NaN or infinite, as the reference's are.",
            "部分输出元素与真值同为 NaN 或无穷大。",
        ),
        Code::ReadAs => {
            ("How a spelling that could mean two things was read.", "说明有歧义的写法是如何解读的。")
        }
        Code::EmptyTensor => ("A tensor has no elements.", "某个张量没有任何元素。"),
        _ => ("", ""),
    }
}

/// For an output with a reference, if any of its elements match only by being NaN or infinite.
pub(crate) fn not_finite(output: &Output) -> Option<Finding> {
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

/// A note for each shape that leaves tensors without elements.
pub(crate) fn empty_tensors(tensors: &[TensorSpec]) -> Vec<Finding> {
    let note = |alike: &[TensorSpec]| {
        let place = alike[0].shape.iter().position(|extent| *extent == 0)? + 1;
        let names = listed(alike.iter().map(|tensor| tensor.name.clone().into()).collect())?;
        let shape = Value::Shape(alike[0].shape.clone());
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
    tensors.chunk_by(|a, b| a.shape == b.shape).filter_map(note).collect()
}

/// For a result in `file` that agrees with what the random inputs give no more than by chance.
pub(crate) fn random_inputs(file: &str, inputs: &[Input]) -> Finding {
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
