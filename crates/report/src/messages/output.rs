//! What the finished output shows.

use alloc::vec::Vec;

use ascend_device::record::Writes;
use ascend_finding::text::{Grouped, Text, text};
use ascend_finding::{Code, Finding, Severity};

use crate::wording::list;
use crate::{Blame, Breakdown, Mismatch, Values, Verdict};

/// Elements that were never written, or written twice.
pub fn coverage(name: &str, elements: u64, writes: &Writes) -> Vec<Finding> {
    let total = Grouped(elements);
    let about = |code, count: u64, first: u64, message: Text, hint: Text| {
        let mut finding = Finding::new(code, message, hint);
        finding.count = count;
        finding.element = Some(first);
        finding
    };
    let unwritten = writes.written.gaps_in(0..total.0).next().map(|gap| {
        let count = Grouped(total.0 - writes.written.len());
        let first = gap.start;
        let fact = text!(
            "No core wrote {count} of the {total} elements of {name}, starting at {name}[{first}].",
            "{name} 的 {total} 个元素中有 {count} 个没有被任何核写入，第一个是 {name}[{first}]。"
        );
        let hint = Text::new(
            "Give every element to one tile, and copy each tile out whole.",
            "请确保每个元素都属于某个 Tiling 块，且每个 Tiling 块都被完整搬出。",
        );
        about(Code::UnwrittenOutput, count.0, first, fact, hint)
    });
    let rewritten = writes.rewritten_in_order.first().map(|first| {
        let count = Grouped(writes.rewritten_in_order.len());
        let fact = text!(
            "{count} of the elements of {name} were written more than once, starting at {name}[{first}].",
            "{name} 中有 {count} 个元素被写入了不止一次，第一个是 {name}[{first}]。"
        );
        let hint = Text::new(
            "Tile i starts at i × tileLength, even when it is a shorter last tile.",
            "第 i 个 Tiling 块的起点是 i × tileLength，较短的尾块也不例外。",
        );
        about(Code::RewrittenOutput, count.0, first, fact, hint)
    });
    unwritten.into_iter().chain(rewritten).collect()
}

/// Says how many unwritten elements each cause has.
pub fn count_causes(finding: &mut Finding, blame: &[Blame]) {
    let causes =
        blame.iter().filter(|blame| matches!(blame.code, Code::CopyTruncated | Code::UnwrittenOutput));
    if finding.code == Code::UnwrittenOutput && !blame.is_empty() {
        let counts = list(causes.map(|Blame { count, cause, .. }| {
            let count = Grouped(*count);
            text!("{count} {cause}", "{count} 个{cause}"; cause)
        }));
        finding.message = finding.message.then(&text!("Of those: {counts}.", "其中 {counts}。"; counts));
    }
}

pub fn idle_cores(busy: u32, cores: u32) -> Finding {
    let idle = cores - busy;
    Finding::new(
        Code::IdleCores,
        text!(
            "{idle} of the chip's {cores} cores have no work, although the problem is large enough for more.",
            "芯片的 {cores} 个核中有 {idle} 个空闲，而问题规模足以用上更多的核。"
        ),
        Text::new("Spread the work over more cores.", "请把任务分给更多的核。"),
    )
}

/// What the simulation of the same inputs has to say about a result from a file.
#[derive(Clone, Copy, PartialEq)]
pub enum SecondOpinion {
    None,
    /// It goes wrong in exactly the elements where the device does.
    SameElements,
    /// It has no fault, and yet it differs from the golden file.
    DoubtsGolden,
}

const DOUBT_GOLDEN: Text = Text::new(
    "The simulation has no fault and differs from the golden file, so that file is probably not the result of these inputs. Check the dtype, and for a matmul isBias, transA and transB.",
    "仿真本身没有问题，却与真值文件不一致，该文件很可能不是这些输入的结果。请检查数据类型；矩阵乘还请检查 isBias、transA 和 transB。",
);

/// For a real device's output with wrong elements. It is only a warning while the samples' script would pass it.
pub fn device_mismatch(breakdown: &Breakdown, values: &Values, opinion: SecondOpinion) -> Finding {
    let fact = Text::new("The device's output differs from the reference.", "上板输出与真值不一致。");
    let hint = match opinion {
        SecondOpinion::None => Text::new(
            "The places are those of this tiling, so make sure that it is the one that ran. Then look at what the kernel does differently there.",
            "以上位置按当前 Tiling 划分，请先确认它就是上板时使用的 Tiling，再检查核函数在这些位置的特殊处理。",
        ),
        SecondOpinion::SameElements => Text::new(
            "The simulation goes wrong in exactly these elements, so its other findings name the cause.",
            "仿真出错的元素与此完全一致，原因见其他诊断。",
        ),
        SecondOpinion::DoubtsGolden => DOUBT_GOLDEN,
    };
    let mut finding = Finding::new(Code::DeviceMismatch, fact.then(&breakdown.summary), hint);
    finding.count = values.mismatches;
    finding.element = values.first_mismatches.first().map(|mismatch| mismatch.index);
    if values.verdict == Verdict::Pass {
        finding.severity = Severity::Warning;
    }
    finding
}

/// Whether `finding` tells of arithmetic that can have caused these mismatches.
fn can_cause(finding: &Finding, values: &Values) -> bool {
    // A few estimates in a row, and the cancellation of terms near 1.
    let is_slight = |mismatch: &Mismatch| match (mismatch.expected, mismatch.actual) {
        (Some(expected), Some(actual)) => (actual - expected).abs() <= 0.02 * expected.abs().max(1.0),
        _ => false,
    };
    match finding.code {
        // As a warning it tells of values that the run does not have.
        Code::CoarseResult => {
            finding.severity == Severity::Note && values.first_mismatches.iter().all(is_slight)
        }
        code => matches!(code, Code::ClippedResult | Code::InputRange),
    }
}

/// How many values are wrong, and by how much. It has no full stop.
pub fn mismatches(name: &str, values: &Values) -> Text {
    let count = Grouped(values.mismatches);
    let total = Grouped(values.total);
    let largest = values.max_abs_error;
    let is_finite = |mismatch: &Mismatch| mismatch.expected.and(mismatch.actual).is_some();
    let size = match values.first_mismatches.iter().all(is_finite) {
        true if !(0.01..1e9).contains(&largest) => text!("by up to {largest:.2e}", "最大误差 {largest:.2e}"),
        true => text!("by up to {largest:.2}", "最大误差 {largest:.2}"),
        false => Text::new("with NaN or infinity among them", "其中有 NaN 或无穷大"),
    };
    text!(
        "{count} of the {total} elements of {name} are outside the tolerance, {size}",
        "{name} 的 {total} 个元素中有 {count} 个超出容限，{size}"; size
    )
}

/// For a run whose values fail although none of its `findings` is an error.
pub fn wrong_values(name: &str, values: &Values, opinion: SecondOpinion, findings: &[Finding]) -> Finding {
    let fact = mismatches(name, values);
    let rounding = Text::new(
        "Float sums depend on their order, so a tolerance near the rounding error fails right results too.",
        "浮点累加的结果与顺序有关；容限接近舍入误差时，正确的结果也会被判错。",
    );
    let mut finding = match findings
        .iter()
        .find(|finding| cfg!(feature = "source") && can_cause(finding, values))
    {
        Some(cause) => {
            let why = &cause.message;
            let message = text!("{fact}. The likely cause: {why}", "{fact}。可能的原因：{why}"; fact, why);
            let mut finding = Finding::new(Code::WrongValues, message, cause.hint.clone());
            finding.locations.clone_from(&cause.locations);
            finding
        }
        None => Finding::new(
            Code::WrongValues,
            if findings.iter().any(|finding| finding.code == Code::ForbiddenUse) {
                text!("{fact}. A forbidden-use warning may tell why.", "{fact}，原因可能见 forbidden-use 警告。"; fact)
            } else {
                text!("{fact}, and no check found a cause.", "{fact}，各项检查均未发现原因。"; fact)
            },
            if opinion == SecondOpinion::DoubtsGolden { DOUBT_GOLDEN } else { rounding },
        ),
    };
    finding.count = values.mismatches;
    finding.element = values.first_mismatches.first().map(|mismatch| mismatch.index);
    finding
}
