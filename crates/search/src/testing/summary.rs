//! What a test has found and covered, in words.

use alloc::{string::String, string::ToString, vec, vec::Vec};

use ascend_report::search::{Found, Tested, Trial};
use ascend_report::{Code, Finding, Severity, Status};
use ascend_spec::text::{Grouped, Text, plural, text};

use super::space::Space;
use crate::bench::lab::Lab;
use crate::bench::outcome::Outcome;

/// The label of the run of the scenario as it is, which has no keys of its own.
pub(super) const AS_GIVEN: &str = "";

pub(super) fn trial(label: String, outcome: &Outcome) -> Trial {
    Trial {
        label,
        scenario: outcome.scenario.clone(),
        status: if outcome.cause().is_some() { Status::Fail } else { Status::Pass },
        total_us: None,
        cause: outcome.findings.first().map(|root| (root.code, root.message.clone())),
        findings: outcome.findings.clone(),
    }
}

/// For a scenario that gives no verdict even as it is.
pub(super) fn refusal(given: Outcome, lab: &Lab) -> Found {
    let is_declined = given.findings.first().is_some_and(|root| root.code == Code::TilingFailed);
    let mut found = if is_declined {
        let summary = Text::new(
            "The tiling function declines the given tensors, so there is nothing to start from. Give shapes that it takes.",
            "Tiling 函数不接受给定的张量，测试无从开始。请给出它接受的形状。",
        );
        Found::new(
            Status::Fail,
            vec![Trial { status: Status::Fail, ..trial(AS_GIVEN.into(), &given) }],
            summary,
        )
    } else {
        let errors = given.findings.into_iter().filter(|it| it.severity == Severity::Error);
        Found::refusal(errors.collect())
    };
    found.tested.tried = lab.runs();
    found
}

pub(super) fn does_not_end() -> Finding {
    Finding::new(
        Code::OverBudget,
        Text::new(
            "The run was given up, as it takes far longer than its size explains.",
            "运行耗时远超其规模所需，已放弃。",
        ),
        Text::new(
            "A loop may never end, as when an unsigned count of 0 has 1 taken from it. Run this scenario to see.",
            "可能有循环不会结束，例如对为 0 的无符号计数减 1。请单独运行该场景查看。",
        ),
    )
}

/// `judged` are the combinations of types that have had a verdict.
pub(super) fn found(space: &Space, judged: &[usize], failures: Vec<Trial>, tested: Tested) -> Found {
    let runs = Grouped(tested.tried.into());
    let causes = failures.len();
    let s = plural(causes as u64);
    let headline = match causes {
        0 => text!("No failure in {runs} runs.", "{runs} 次运行均未发现问题。"),
        _ => {
            text!("{causes} cause{s} of failure in {runs} runs.", "{runs} 次运行共发现 {causes} 种出错原因{s}。"; s)
        }
    };
    let summary = [types(space, judged), fixed_extents(space), set_aside(&tested), unverified(&tested)]
        .iter()
        .fold(headline, |all, next| all.then(next));
    let status = if failures.is_empty() { Status::Pass } else { Status::Fail };
    let first_break = (!failures.is_empty()).then_some(0);
    Found { first_break, tested, ..Found::new(status, failures, summary) }
}

fn types(space: &Space, judged: &[usize]) -> Text {
    let spell = |dtypes: &Vec<_>| {
        let mut names: Vec<&str> = dtypes.iter().copied().map(ascend_device::DType::name).collect();
        names.dedup();
        names.join("/")
    };
    let listed = |is_judged: bool| {
        let types = space.types.iter().enumerate().filter(|(number, _)| judged.contains(number) == is_judged);
        let names: Vec<String> = types.map(|(_, dtypes)| spell(dtypes)).filter(|it| !it.is_empty()).collect();
        (!names.is_empty()).then(|| [names.join(", "), names.join("、")])
    };
    let tested = listed(true).map(|[en, zh]| text!("Types: {en}.", "数据类型：{zh}。"));
    let others = listed(false).map(|[en, zh]| {
        text!("Not tested, as no run had a verdict: {en}.", "以下类型的运行均无结论，未能测试：{zh}。")
    });
    tested.unwrap_or_default().then(&others.unwrap_or_default())
}

fn fixed_extents(space: &Space) -> Text {
    let fixed: Vec<String> =
        space.extents.iter().filter(|it| it.is_fixed).map(|it| it.given.to_string()).collect();
    let en = fixed.join(", ");
    let zh = fixed.join("、");
    match fixed.len() {
        _ if space.extents.is_empty() => Text::new(
            "The shapes were not varied: give an input an axis that is longer than 1.",
            "未改变形状：请让输入至少有一维大于 1。",
        ),
        0 => Text::default(),
        _ if space.varying().is_empty() => Text::new(
            "The shapes were not varied: the source or the formula is written for the given ones, or it is not known what else must change with them.",
            "未改变形状：源码或公式是按给定形状写的，或无法得知还有哪些量须随之改变。",
        ),
        _ => text!(
            "Axes of {en} were not varied: the source or the formula is written for them, or it is not known what else must change with them.",
            "未改变长度为 {zh} 的维度：源码或公式是按该长度写的，或无法得知还有哪些量须随之改变。"
        ),
    }
}

fn set_aside(tested: &Tested) -> Text {
    let Tested { declined, undefined, rounding, unfinished, .. } = *tested;
    let parts = [
        (
            declined,
            text!("{declined} whose shapes or types were declined", "{declined} 次的形状或类型不被接受"),
        ),
        (undefined, text!("{undefined} with no finite reference", "{undefined} 次的真值不是有限值")),
        (
            rounding,
            text!("{rounding} outside the tolerance by rounding alone", "{rounding} 次仅因舍入误差超出容限"),
        ),
        (unfinished, text!("{unfinished} past a limit or not modelled", "{unfinished} 次超出上限或尚未建模")),
    ];
    let parts = parts.into_iter().filter(|(count, _)| *count > 0).map(|(_, words)| words);
    let list = parts.reduce(|all, next| text!("{all}, {next}", "{all}，{next}"; all, next));
    list.map(|list| text!("Runs that count as no failure: {list}.", "不算作出错的运行：{list}。"; list))
        .unwrap_or_default()
}

fn unverified(tested: &Tested) -> Text {
    match tested.is_verified {
        true => Text::default(),
        false => Text::new(
            "Not all values were verified. A source needs expect.NAME for each output, and inputs on which that is finite.",
            "并非所有数值都经过验证。源码的每个输出都需要 expect.NAME，且输入须使其取有限值。",
        ),
    }
}
