//! Reads the range of a sweep: `KEY=FROM..TO:STEP`.

use alloc::{string::String, vec::Vec};

use ascend_report::{Code, Finding};
use ascend_spec::Value;
use ascend_spec::search::MAX_RUNS;
use ascend_spec::text::{Grouped, Text, quoted, text};
use ascend_spec::typed::to_ascii;

pub(crate) fn invalid(message: Text) -> Finding {
    let hint = Text::new(
        "A range reads like shape=1..4096, or baseM=16..256:16 with a step. shape[1]=1..64 varies one axis.",
        "范围的写法如 shape=1..4096；带步长时如 baseM=16..256:16。shape[1]=1..64 只改变其中一维。",
    );
    Finding::new(Code::InvalidScenario, message, hint)
}

/// The key, the two ends and the step.
pub(crate) fn split(range: &str) -> Result<[&str; 4], Finding> {
    let shown = quoted(range);
    let parts = range.split_once('=').and_then(|(name, ends)| Some((name.trim(), ends.split_once("..")?)));
    let (name, (from, rest)) = parts.ok_or_else(|| {
        invalid(text!("{shown} is not of the form KEY=FROM..TO.", "{shown} 不是 KEY=FROM..TO 的形式。"))
    })?;
    let (to, step) = rest.split_once(':').unwrap_or((rest, "1"));
    Ok([name, from, to, step])
}

/// The key and the axis of `shape[1]` or `tensor.x[-1]`.
pub(crate) fn split_axis(name: &str) -> Result<(&str, Option<i64>), Finding> {
    let Some((key, axis)) = name.strip_suffix(']').and_then(|name| name.rsplit_once('[')) else {
        return Ok((name, None));
    };
    let shown = quoted(axis);
    let axis = axis
        .trim()
        .parse()
        .map_err(|_| invalid(text!("{shown} is no number of an axis.", "{shown} 不是维度的序号。")))?;
    Ok((key.trim(), Some(axis)))
}

pub(crate) fn no_axes(key: &str) -> Finding {
    let key = quoted(key);
    invalid(text!("{key} is no shape, so it has no axes.", "{key} 不是形状，没有维度。"))
}

/// A negative axis counts from the end.
pub(crate) fn axis_of(shape: &[u64], axis: i64) -> Result<usize, Finding> {
    let rank = shape.len() as i64;
    (-rank..rank).contains(&axis).then(|| axis.rem_euclid(rank) as usize).ok_or_else(|| {
        let shape = Value::Shape(shape.into());
        invalid(text!(
            "The shape {shape} has no axis {axis}. The first is 0.",
            "形状 {shape} 没有第 {axis} 维（从 0 数起）。"
        ))
    })
}

/// A range in ASCII, with the two dots that an editor or a Chinese keyboard makes an ellipsis of.
pub(crate) fn plain(range: &str) -> String {
    to_ascii(range).replace("……", "..").replace('…', "..").replace("...", "..")
}

/// `step` is `None` if it is no number.
pub(crate) fn numbers(name: &str, from: u64, to: u64, step: Option<u64>) -> Result<Vec<u64>, Finding> {
    let step = step.filter(|step| *step > 0).ok_or_else(|| {
        invalid(Text::new("The step must be a whole number from 1 up.", "步长必须是正整数。"))
    })?;
    let span = to.checked_sub(from).ok_or_else(|| {
        invalid(text!("The range starts at {from}, past its end, {to}.", "范围的起点 {from} 大于终点 {to}。"))
    })?;
    if span.div_ceil(step) >= MAX_RUNS {
        let runs = Grouped(span.div_ceil(step).saturating_add(1));
        let most = Grouped(MAX_RUNS);
        let least = span.div_ceil(MAX_RUNS - 1);
        return Err(Finding::new(
            Code::OverBudget,
            text!(
                "This sweep has {runs} runs; the limit is {most}.",
                "这次扫描需要运行 {runs} 次，上限为 {most}。"
            ),
            text!(
                "Narrow the range, or use a step of at least {least}: {name}={from}..{to}:{least}.",
                "请缩小范围，或使用不小于 {least} 的步长：{name}={from}..{to}:{least}。"
            ),
        ));
    }
    Ok((0..span.div_ceil(step)).map(|count| from + count * step).chain([to]).collect())
}
