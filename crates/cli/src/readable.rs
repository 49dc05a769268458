//! The report for people.

use std::io::{self, Write};

use ascend_scenario::view::{Answer, Overview, Plan, Query};
use ascend_scenario::{Finding, Grouped, Language, Session, Severity, Status, Text, Value};

const LISTED_MISMATCHES: usize = 5;

pub fn print(out: &mut impl Write, session: &mut Session, language: Language) -> io::Result<()> {
    let (Some(overview), Some(report)) = (session.overview(), session.report()) else { return Ok(()) };
    let say = |en: &'static str, zh: &'static str| Text::new(en, zh).get(language).to_owned();
    if let Some(plan) = &overview.plan {
        print_plan(out, plan, &report.tiling, language)?;
    }
    for finding in &overview.findings {
        print_finding(out, finding, language)?;
    }
    print_values(out, session, &overview, language)?;

    if let Some(performance) = &overview.performance {
        let caveat =
            if performance.is_calibrated { String::new() } else { say(" (uncalibrated)", "（未校准）") };
        let (label, time) = (say("Estimated time: ", "估算耗时："), performance.total_us);
        writeln!(out, "{label}{time:.1} µs{caveat}\n  {}\n", performance.bottleneck.get(language))?;
    }

    let status = match overview.status {
        Status::Pass => say("PASS", "通过"),
        Status::Fail => say("FAIL", "未通过"),
        Status::Invalid => say("INVALID", "输入无效"),
        Status::OverBudget => say("OVER BUDGET", "超出上限"),
        _ => say("UNSUPPORTED", "尚未建模"),
    };
    if overview.status == Status::Invalid {
        writeln!(out, "{status}")
    } else {
        writeln!(out, "{status}  {}", overview.scenario)
    }
}

fn print_plan(
    out: &mut impl Write,
    plan: &Plan,
    tiling: &[(&str, Value)],
    language: Language,
) -> io::Result<()> {
    writeln!(out, "{}\n  {}", plan.launch.line, plan.launch.summary.get(language))?;
    for line in tiling.chunks(7) {
        writeln!(
            out,
            "  {}",
            line.iter().map(|(name, value)| format!("{name}={value}")).collect::<Vec<_>>().join(" ")
        )?;
    }
    for gauge in &plan.gauges {
        let share = 100.0 * gauge.used() as f64 / gauge.capacity as f64;
        writeln!(
            out,
            "  {:<3} {} / {} B ({share:.0}%)",
            gauge.memory,
            Grouped(gauge.used()),
            Grouped(gauge.capacity)
        )?;
    }
    writeln!(out)
}

pub fn severity_word(severity: Severity) -> Text {
    match severity {
        Severity::Error => Text::new("error", "错误"),
        Severity::Warning => Text::new("warning", "警告"),
        Severity::Note => Text::new("note", "提示"),
    }
}

fn print_finding(out: &mut impl Write, finding: &Finding, language: Language) -> io::Result<()> {
    let severity = severity_word(finding.severity);
    let count = if finding.count > 1 { format!(" ×{}", Grouped(finding.count)) } else { String::new() };
    writeln!(
        out,
        "{}[{}]{count}: {}",
        severity.get(language),
        finding.code.name(),
        finding.message.get(language)
    )?;
    let fix = finding.fix_label.as_ref().zip(finding.fix.as_ref());
    let fix = fix.map(|(label, scenario)| format!("{}\n    {scenario}", label.get(language)));
    let in_words = |text: &Option<Text>| text.as_ref().map(|text| text.get(language).to_owned());
    for (label, words) in [
        (Text::new("first at: ", "首次出现："), in_words(&finding.place)),
        (Text::new("rule: ", "规则："), in_words(&finding.rule)),
        (Text::new("on a chip: ", "上板表现："), in_words(&finding.on_chip)),
        (Text::new("hint: ", "建议："), Some(finding.hint.get(language).to_owned())),
        (Text::new("fix: ", "修复："), fix),
    ] {
        words.iter().try_for_each(|words| writeln!(out, "  {}{words}", label.get(language)))?;
    }
    writeln!(out)
}

fn print_values(
    out: &mut impl Write,
    session: &mut Session,
    overview: &Overview,
    language: Language,
) -> io::Result<()> {
    let Some(script) = &overview.script else {
        let skipped = Text::new("The values were not verified.", "数值未经验证。");
        return if overview.plan.is_some() { writeln!(out, "{}\n", skipped.get(language)) } else { Ok(()) };
    };
    let values = &overview.values;
    let (wrong, total) = (Grouped(values.mismatches), Grouped(values.total));
    let [rtol, atol, error_tol] = [values.rtol, values.atol, values.error_tol].map(Value::Real);
    match language {
        Language::Chinese if wrong.0 == 0 => write!(out, "{total} 个元素全部正确")?,
        _ if wrong.0 == 0 => write!(out, "All {total} elements match")?,
        Language::Chinese => write!(out, "{total} 个元素中有 {wrong} 个错误")?,
        _ => write!(out, "{wrong} of {total} elements are wrong")?,
    }
    writeln!(out, " (rtol {rtol}, atol {atol}, errorTol {error_tol})")?;
    for blame in &overview.blame {
        writeln!(
            out,
            "  {} {}{} [{}]",
            Grouped(blame.count),
            Text::new("", "个").get(language),
            blame.cause.get(language),
            blame.code.name()
        )?;
    }
    let breakdown =
        overview.breakdown.iter().flat_map(|it| [&it.by_core, &it.by_tile, &it.by_tail, &it.by_half]);
    for parts in breakdown.filter(|parts| !parts.is_empty()) {
        let parts = parts
            .iter()
            .take(LISTED_MISMATCHES)
            .map(|part| format!("{}: {}", part.name.get(language), Grouped(part.count)));
        writeln!(out, "    {}", parts.collect::<Vec<_>>().join("; "))?;
    }
    for mismatch in values.first_mismatches.iter().take(LISTED_MISMATCHES) {
        if let Answer::Elements(elements) = session.ask(&Query::Elements(mismatch.index..mismatch.index + 1))
        {
            elements.iter().try_for_each(|element| writeln!(out, "  {}", element.summary.get(language)))?;
        }
    }
    if values.mismatches > LISTED_MISMATCHES as u64 {
        writeln!(out, "  …")?;
    }
    writeln!(out, "{}\n{}", script.ratio_line, script.verdict_line)?;
    script.caveat.iter().try_for_each(|caveat| writeln!(out, "{}", caveat.get(language)))?;
    writeln!(out)
}
