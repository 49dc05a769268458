//! `ascend-sim explain`: what a finding's code means.

use std::io::{self, Write};

use ascend_scenario::{Code, Language, Severity, Status, Text, suggest};

use crate::readable::severity_word;

/// Explains the code that was `typed`, or lists them all.
pub fn run(typed: Option<&str>, language: Language) -> (Status, io::Result<()>) {
    let out = &mut io::stdout().lock();
    let Some(typed) = typed else { return (Status::Pass, list(out, language)) };
    let name = normalize(typed);
    match Code::ALL.iter().find(|code| code.name() == name) {
        Some(code) => (Status::Pass, describe(out, *code, language)),
        None => (Status::Invalid, refuse(&mut io::stderr(), &name, language)),
    }
}

/// Also takes a code as it is copied from a report: `error[copy-truncated]`.
fn normalize(typed: &str) -> String {
    let bracketed = typed.split(['[', ']']).nth(1);
    bracketed.unwrap_or(typed).trim().to_lowercase().replace(['_', ' '], "-")
}

/// A part of a code, such as `race`, counts for more than any likeness.
fn guess(name: &str) -> Text {
    let names = || Code::ALL.iter().map(|code| code.name());
    let containing = names().filter(|known| name.len() > 2 && known.contains(name));
    containing.min_by_key(|known| known.len()).map_or_else(|| suggest::nearest(name, names()), suggest::offer)
}

fn list(out: &mut impl Write, language: Language) -> io::Result<()> {
    let width = Code::ALL.iter().map(|code| code.name().len()).max().unwrap_or_default();
    for group in Code::ALL.chunk_by(|a, b| a.severity() == b.severity()) {
        writeln!(out, "{}", severity_word(group[0].severity()).get(language))?;
        for code in group {
            writeln!(out, "  {:<width$}  {}", code.name(), code.summary().get(language))?;
        }
    }
    Ok(())
}

fn describe(out: &mut impl Write, code: Code, language: Language) -> io::Result<()> {
    writeln!(
        out,
        "{}[{}]: {}",
        severity_word(code.severity()).get(language),
        code.name(),
        code.summary().get(language)
    )?;
    let effect = match code.severity() {
        _ if code.stops_the_run() => Text::new("The run stops.", "运行中止。"),
        _ if code == Code::RandomInputs => Text::new("The values get no verdict.", "无法判断数值的对错。"),
        Severity::Error => Text::new("The run goes on, and fails.", "运行继续，但结果为未通过。"),
        _ => Text::new("The run can still pass.", "运行仍可通过。"),
    };
    for (label, words) in [
        (Text::new("rule: ", "规则："), code.rule()),
        (Text::new("on a chip: ", "上板表现："), code.on_chip()),
        (Text::new("in the simulator: ", "仿真表现："), Some(effect)),
    ] {
        words
            .iter()
            .try_for_each(|words| writeln!(out, "  {}{}", label.get(language), words.get(language)))?;
    }
    Ok(())
}

fn refuse(out: &mut impl Write, name: &str, language: Language) -> io::Result<()> {
    let fact = Text::owned(format!("there is no code {name:?}."), format!("没有名为 {name:?} 的代码。"));
    let hint = Text::new("`ascend-sim explain` lists them all.", "`ascend-sim explain` 可列出全部代码。");
    writeln!(out, "ascend-sim: {}", fact.then(&guess(name)).then(&hint).get(language))
}
