//! The report for people.

use std::io::{self, Write};

use ascend_scenario::source::{self, SourceFile};
use ascend_scenario::view::{Answer, Overview, Plan, Query, SourceView};
use ascend_scenario::{
    Finding, Grouped, Language, Scenario, Session, Severity, Status, Text, Value, Verdict,
};

use crate::profile::{self, Detail};

const LISTED_MISMATCHES: usize = 5;
const LISTED_FIELDS: usize = 40;
pub const NOT_VERIFIED: Text = Text::new("NOT VERIFIED", "未验证");

/// A source's scenario as the user set it. The packed source and the whole tiling would fill the screen.
pub fn brief(scenario: &str) -> String {
    let Some((keys, _)) = scenario.split_once("&source=") else { return scenario.into() };
    let mut own = Scenario::salvage(keys).0;
    own.release_auto();
    own.to_string()
}

/// What the host and each core printed, and the files that were written.
fn print_output(out: &mut impl Write, source: &SourceView, language: Language) -> io::Result<()> {
    let mut lines: Vec<String> = source.host_printed.lines().map(String::from).collect();
    for printed in &source.printed {
        lines.extend(printed.text.lines().map(|line| format!("[{}] {line}", printed.core)));
    }
    let wrote = Text::new("Wrote ", "已写出 ");
    lines.extend(
        source
            .written_files
            .iter()
            .map(|file| format!("{}{} ({} B)", wrote.get(language), file.path, Grouped(file.bytes))),
    );
    if lines.is_empty() { Ok(()) } else { writeln!(out, "{}\n", lines.join("\n")) }
}

pub fn print(
    out: &mut impl Write,
    session: &mut Session,
    language: Language,
    detail: Detail,
) -> io::Result<()> {
    let (Some(overview), Some(report)) = (session.overview(), session.report()) else { return Ok(()) };
    let say = |en: &'static str, zh: &'static str| Text::new(en, zh).get(language).to_owned();
    let mut tiling: Vec<String> =
        report.tiling.iter().map(|(name, value)| format!("{name}={value}")).collect();
    if let Some(source) = &report.source {
        print_output(out, source, language)?;
        let tensors = source.form.tensors.iter().map(|tensor| &tensor.tensor);
        let fields = tensors.chain(&source.form.arguments).chain(&source.form.tiling);
        // Most fields of a TCubeTiling are 0 and take no part.
        let fields =
            fields.filter(|it| it.is_set || it.value != "0" || source.form.tiling.len() <= LISTED_FIELDS);
        tiling = fields.map(|field| format!("{}={}", field.name, field.value)).collect();
    }
    if let Some(plan) = &overview.plan {
        print_plan(out, plan, &tiling, language)?;
    }
    let sources = source::unpack(Scenario::salvage(&overview.scenario).0.packed_source()).unwrap_or_default();
    for finding in &overview.findings {
        print_finding(out, finding, &sources, language)?;
    }
    print_values(out, session, &overview, language)?;

    if let Some(performance) = &overview.performance {
        let caveat =
            if performance.is_calibrated { String::new() } else { say(" (uncalibrated)", "（未校准）") };
        let (label, time) = (say("Estimated time: ", "估算耗时："), performance.total_us);
        writeln!(out, "{label}{time:.1} µs{caveat}\n  {}\n", performance.bottleneck.get(language))?;
    }
    // Where a faulty kernel spends its time would only distract from its faults.
    let is_wanted = overview.status == Status::Pass || detail == Detail::Full;
    if let Some(timing) = session.report().and_then(|report| report.timing.as_ref()).filter(|_| is_wanted) {
        profile::print(out, timing, &sources, language, detail)?;
    }

    let status = match overview.status {
        Status::Pass if overview.basis.is_verified && overview.basis.leaves_out_a_file => {
            say("PASS WITHOUT A GIVEN FILE", "通过（有文件未被使用）")
        }
        Status::Pass if !overview.basis.is_verified => NOT_VERIFIED.get(language).into(),
        status => status_word(status).get(language).into(),
    };
    if overview.status == Status::Invalid {
        writeln!(out, "{status}")?;
    } else {
        writeln!(out, "{status}  {}", brief(&overview.scenario))?;
    }
    match overview.basis.summary.get(language) {
        "" => Ok(()),
        summary => writeln!(out, "  {summary}"),
    }
}

fn print_plan(out: &mut impl Write, plan: &Plan, tiling: &[String], language: Language) -> io::Result<()> {
    writeln!(out, "{}\n  {}", plan.launch.line, plan.launch.summary.get(language))?;
    for line in tiling.chunks(7) {
        writeln!(out, "  {}", line.join(" "))?;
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
        if let Some(scratch) = &gauge.scratch {
            writeln!(out, "      {}", scratch.words().get(language))?;
        }
    }
    writeln!(out)
}

pub fn status_word(status: Status) -> Text {
    match status {
        Status::Pass => Text::new("PASS", "通过"),
        Status::Fail => Text::new("FAIL", "未通过"),
        Status::Invalid => Text::new("INVALID", "输入无效"),
        Status::OverBudget => Text::new("OVER BUDGET", "超出上限"),
        _ => Text::new("UNSUPPORTED", "尚未建模"),
    }
}

pub fn severity_word(severity: Severity) -> Text {
    match severity {
        Severity::Error => Text::new("error", "错误"),
        Severity::Warning => Text::new("warning", "警告"),
        Severity::Note => Text::new("note", "提示"),
    }
}

pub fn print_finding(
    out: &mut impl Write,
    finding: &Finding,
    sources: &[SourceFile],
    language: Language,
) -> io::Result<()> {
    let severity = severity_word(finding.severity);
    let count = if finding.count > 1 { format!(" ×{}", Grouped(finding.count)) } else { String::new() };
    writeln!(
        out,
        "{}[{}]{count}: {}",
        severity.get(language),
        finding.code.name(),
        finding.message.get(language)
    )?;
    crate::snippet::render(&finding.locations, sources)
        .iter()
        .try_for_each(|lines| writeln!(out, "{lines}"))?;
    let fix = finding.fix_label.as_ref().zip(finding.fix.as_ref());
    let fix = fix.map(|(label, scenario)| format!("{}\n    {scenario}", label.get(language)));
    let in_words = |text: &Option<Text>| text.as_ref().map(|text| text.get(language).to_owned());
    let (hint, notes) = finding.hint_and_notes(language);
    let notes = notes.into_iter().map(|note| (Text::new("note: ", "说明："), Some(note.to_owned())));
    let rows = [
        (Text::new("first at: ", "首次出现："), in_words(&finding.place)),
        (Text::new("rule: ", "规则："), in_words(&finding.rule)),
        (Text::new("on a chip: ", "上板表现："), in_words(&finding.on_chip)),
        (Text::new("hint: ", "建议："), Some(hint.to_owned()).filter(|hint| !hint.is_empty())),
        (Text::new("fix: ", "修复："), fix),
    ];
    for (label, words) in rows.into_iter().chain(notes) {
        words.iter().try_for_each(|words| {
            writeln!(out, "  {}{}", label.get(language), words.replace('\n', "\n    "))
        })?;
    }
    writeln!(out)
}

fn print_values(
    out: &mut impl Write,
    session: &mut Session,
    overview: &Overview,
    language: Language,
) -> io::Result<()> {
    let values = &overview.values;
    let doubt = overview.basis.doubt.as_ref().map(|doubt| doubt.get(language));
    if values.verdict == Verdict::Skipped && doubt.is_none() {
        let words = match overview.basis.is_verified {
            true => Text::new("The program's own check passed.", "程序自带的校验已通过。"),
            false => Text::new("The values were not verified.", "数值未经验证。"),
        };
        return if overview.plan.is_some() { writeln!(out, "{}\n", words.get(language)) } else { Ok(()) };
    }
    let (wrong, total) = (Grouped(values.mismatches), Grouped(values.total));
    let [rtol, atol, error_tol] = [values.rtol, values.atol, values.error_tol].map(Value::Real);
    let tolerances = format!("(rtol {rtol}, atol {atol}, errorTol {error_tol})");
    match (language, wrong.0, doubt) {
        (Language::Chinese, 0, Some(doubt)) => writeln!(out, "数值未经验证：{doubt}。")?,
        (_, 0, Some(doubt)) => writeln!(out, "The values were not verified: {doubt}.")?,
        (Language::Chinese, 0, None) => writeln!(out, "{total} 个元素全部正确 {tolerances}")?,
        (_, 0, None) => writeln!(out, "All {total} elements match {tolerances}")?,
        (Language::Chinese, ..) => writeln!(out, "{total} 个元素中有 {wrong} 个错误 {tolerances}")?,
        _ => writeln!(out, "{wrong} of {total} elements are wrong {tolerances}")?,
    }
    let outputs = session.source().map(|source| source.outputs).filter(|outputs| outputs.len() > 1);
    for output in outputs.iter().flatten() {
        let (name, wrong, total) =
            (&output.name, Grouped(output.values.mismatches), Grouped(output.values.total));
        let against = output.against.as_deref().filter(|_| output.values.verdict != Verdict::Skipped);
        match (against, language) {
            (Some(against), Language::Chinese) => {
                writeln!(out, "  {name}：{total} 个中错 {wrong} 个，对照 {against}")?
            }
            (Some(against), _) => writeln!(out, "  {name}: {wrong} of {total} wrong, against {against}")?,
            (None, _) => {
                writeln!(out, "  {name}{}", Text::new(": not verified", "：未经验证").get(language))?
            }
        }
    }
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
    if let Some(script) = &overview.script {
        writeln!(out, "{}\n{}", script.ratio_line, script.verdict_line)?;
        script.caveat.iter().try_for_each(|caveat| writeln!(out, "{}", caveat.get(language)))?;
    }
    writeln!(out)
}
