//! `tune` and `sweep`.

use std::io::{self, Write};

use ascend_scenario::search::{Found, Goal, Search, Trial};
use ascend_scenario::{Language, Status, Text};
use serde_json::{Value, json};

use crate::readable::brief;
use crate::{progress, sources, terminal};

/// A longer sweep is printed as stretches of runs that end alike.
const LISTED_RUNS: usize = 64;

pub fn run(
    scenario: &str,
    sources: &sources::SourceArguments,
    goal: &Goal,
    as_json: bool,
    language: Language,
) -> (Status, io::Result<()>) {
    let mut search = match sources::scenario(scenario, sources, None) {
        Ok((scenario, build_note)) => {
            build_note.iter().for_each(|note| terminal::complain(note.get(language)));
            Search::new(&scenario.to_string(), goal)
        }
        Err(findings) => Search::refuse(findings),
    };
    progress::drive(language, &Text::new("Ctrl-C cancels", "按 Ctrl-C 取消"), |budget| {
        search.step(budget)
    });
    let found = search.finish();
    let out = &mut terminal::readable();
    let printed = match goal {
        _ if as_json => writeln!(io::stdout(), "{:#}", to_json(&found, goal)),
        Goal::Tune => print_candidates(out, &found, language),
        _ => print_runs(out, &found, language),
    };
    (found.status, printed)
}

fn to_json(found: &Found, goal: &Goal) -> Value {
    let english = |text: &Text| text.get(Language::English).to_owned();
    let findings = found.findings.iter().map(|finding| {
        json!({ "code": finding.code, "message": english(&finding.message), "hint": english(&finding.hint) })
    });
    let mut report = json!({ "status": found.status, "summary": english(&found.summary), "findings": Value::from_iter(findings) });
    let run = |trial: &Trial| {
        let (code, message) = trial.cause.as_ref().map(|(code, message)| (code, english(message))).unzip();
        json!({
            "scenario": trial.scenario, "value": trial.label.parse::<u64>().ok(), "status": trial.status,
            "totalUs": trial.total_us, "code": code, "message": message,
        })
    };
    if *goal == Goal::Tune {
        let candidate = |trial: &Trial| json!({ "scenario": trial.scenario, "totalUs": trial.total_us });
        report["candidates"] = found.trials.iter().map(candidate).collect();
        report["baselineUs"] = found.baseline_us.into();
    } else {
        report["runs"] = found.trials.iter().map(run).collect();
        report["firstBreak"] = found.first_break.map(|position| run(&found.trials[position])).into();
    }
    report
}

fn print_candidates(out: &mut impl Write, found: &Found, language: Language) -> io::Result<()> {
    writeln!(out, "{}", found.summary.get(language))?;
    let Some(best) = found.trials.first() else { return Ok(()) };
    writeln!(out)?;
    for (position, trial) in found.trials.iter().enumerate() {
        let time = trial.total_us.unwrap_or_default();
        let change = found.baseline_us.map(|given| format!("{:+6.1}%", 100.0 * (time / given - 1.0)));
        writeln!(out, "{:2}  {time:10.2} µs {}  {}", position + 1, change.unwrap_or_default(), trial.label)?;
    }
    writeln!(out)?;
    if let Some(given) = found.baseline_us {
        writeln!(out, "{}{given:.2} µs", Text::new("As given: ", "原方案：").get(language))?;
    }
    writeln!(out, "{}{}", Text::new("Fastest: ", "最快方案：").get(language), best.scenario)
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
