//! `sweep`, and what it shares with `tune`.

use std::io::{self, Write};

use ascend_scenario::search::{Found, Goal, Search, Trial};
use ascend_scenario::{Code, Language, Scenario, Status, Text};
use serde_json::{Value, json};

use crate::readable::brief;
use crate::{progress, sources, terminal};

/// A longer sweep is printed as stretches of runs that end alike.
const LISTED_RUNS: usize = 64;

/// Searches on this thread, with a line of progress.
pub fn finish(scenario: &Scenario, goal: &Goal, language: Language) -> Found {
    let mut search = Search::new(&scenario.to_string(), goal);
    progress::drive(language, &Text::new("Ctrl-C cancels", "按 Ctrl-C 取消"), |budget| {
        search.step(budget)
    });
    search.finish()
}

pub fn sweep(
    scenario: &str,
    sources: &sources::SourceArguments,
    range: &str,
    as_json: bool,
    language: Language,
) -> (Status, io::Result<()>) {
    let found = match sources::scenario(scenario, sources, None) {
        Ok((scenario, build_note)) => {
            build_note.iter().for_each(|note| terminal::complain(note.get(language)));
            finish(&scenario, &Goal::Sweep(range.into()), language)
        }
        Err(findings) => Found::refusal(findings),
    };
    let printed = if as_json {
        writeln!(io::stdout(), "{:#}", to_json(&found))
    } else {
        print_runs(&mut terminal::readable(), &found, language)
    };
    (found.status, printed)
}

/// A run's scenario without its source, and then the constants that have been changed in that.
pub fn in_brief(trial: &Trial, language: Language) -> String {
    let edits: Vec<&str> =
        trial.label.split(['&', ' ']).filter_map(|key| key.strip_prefix("const.")).collect();
    let heading = Text::new("\n  and in the source: ", "\n  并在源码中改为：");
    let heading = if edits.is_empty() { "" } else { heading.get(language) };
    format!("{}{heading}{}", brief(&trial.scenario), edits.join(", "))
}

fn english(text: &Text) -> String {
    text.get(Language::English).to_owned()
}

pub fn cause_in_english(trial: &Trial) -> (Option<Code>, Option<String>) {
    trial.cause.as_ref().map(|(code, message)| (*code, english(message))).unzip()
}

pub fn outcome_to_json(found: &Found) -> Value {
    let findings = found.findings.iter().map(|finding| {
        json!({ "code": finding.code, "message": english(&finding.message), "hint": english(&finding.hint) })
    });
    json!({ "status": found.status, "summary": english(&found.summary), "findings": Value::from_iter(findings) })
}

fn to_json(found: &Found) -> Value {
    let run = |trial: &Trial| {
        let (code, message) = cause_in_english(trial);
        json!({
            "scenario": trial.scenario, "value": trial.label.parse::<u64>().ok(), "status": trial.status,
            "totalUs": trial.total_us, "code": code, "message": message,
        })
    };
    let mut report = outcome_to_json(found);
    report["runs"] = found.trials.iter().map(run).collect();
    report["firstBreak"] = found.first_break.map(|position| run(&found.trials[position])).into();
    report
}

fn print_runs(out: &mut impl Write, found: &Found, language: Language) -> io::Result<()> {
    let outcome = |trial: &Trial| (trial.status, trial.cause.as_ref().map(|(code, _)| code.name()));
    let is_long = found.trials.len() > LISTED_RUNS;
    let stretches: Vec<_> = found.trials.chunk_by(|a, b| is_long && outcome(a) == outcome(b)).collect();
    for stretch in stretches.iter().take(LISTED_RUNS) {
        let (first, last) = (&stretch[0], &stretch[stretch.len() - 1]);
        let values =
            if stretch.len() > 1 { format!("{}..{}", first.label, last.label) } else { first.label.clone() };
        let times = || stretch.iter().filter_map(|trial| trial.total_us);
        let time = match times().reduce(f64::min).zip(times().reduce(f64::max)) {
            Some((least, most)) if most - least >= 0.01 => format!("{least:.2}–{most:.2} µs"),
            Some((time, _)) => format!("{time:.2} µs"),
            None => "–".into(),
        };
        let (status, code) = outcome(first);
        let line = format!("{values:>14}  {:<11} {time:>16}  {}", status.name(), code.unwrap_or_default());
        writeln!(out, "{}", line.trim_end())?;
    }
    if stretches.len() > LISTED_RUNS {
        writeln!(
            out,
            "{:>14}  {}",
            "…",
            Text::new("--json lists every run", "--json 会列出每一次运行").get(language)
        )?;
    }
    writeln!(out, "{}{}", if stretches.is_empty() { "" } else { "\n" }, found.summary.get(language))?;
    found
        .first_break
        .iter()
        .try_for_each(|position| writeln!(out, "  {}", brief(&found.trials[*position].scenario)))
}
