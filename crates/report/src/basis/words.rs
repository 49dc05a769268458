//! What a verdict rests on, in words.

use alloc::vec::Vec;

use ascend_finding::text::{Text, quoted, text};

use super::{Basis, Origin, OutputBasis, OwnCheck, Reference};
use crate::wording::{list, listed};

pub(super) fn summary(basis: &Basis) -> Text {
    if !basis.has_completed {
        return Text::default();
    }
    if cfg!(feature = "source")
        && !basis.has_values
        && !(basis.inputs.is_empty() && basis.sampled_blocks.is_empty())
    {
        let inputs = inputs(basis);
        let checked = if basis.sampled_blocks.is_empty() {
            Text::new("only the checks ran", "只进行了各项检查")
        } else {
            Text::new("only a sample of the blocks was checked", "只检查了抽样的几个 Block")
        };
        return text!("Inputs: {inputs}. No reference: {checked}.", "输入：{inputs}。没有真值：{checked}。"; inputs, checked);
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
        several => list(several.iter().map(|output| {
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
    list(parts.into_iter())
}

fn reference(output: &OutputBasis) -> Text {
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

pub(super) fn doubt(basis: &Basis) -> Option<Text> {
    if !basis.has_completed {
        return None;
    }
    let names = |is_meant: fn(&OutputBasis) -> bool| {
        listed(basis.outputs.iter().filter(|it| is_meant(it)).map(|it| it.name.clone()).collect())
    };
    if cfg!(feature = "source") && basis.own_check == Some(OwnCheck::Fail) {
        Some(Text::new("main printed a failure", "main 打印了失败信息"))
    } else if cfg!(feature = "source") && !basis.sampled_blocks.is_empty() {
        Some(Text::new("only a sample of the blocks ran", "只运行了抽样的几个 Block"))
    } else if !basis.has_values {
        Some(Text::new("the run computed no values", "本次运行没有计算数值"))
    } else if basis.outputs.is_empty() {
        Some(Text::new("no kernel wrote an output", "没有核函数写出任何输出"))
    } else if basis.outputs.iter().all(|output| output.elements == 0) {
        Some(Text::new("the output has no elements", "输出没有任何元素"))
    } else if let Some(names) = names(|it| it.reference == Reference::None && it.elements > 0) {
        Some(text!("no reference for {names}", "{names} 没有真值"))
    } else if let Some(names) = names(OutputBasis::is_largely_not_finite) {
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
