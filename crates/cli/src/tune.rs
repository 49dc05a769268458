//! `tune`: a built-in kernel's tiling, or any keys that `--vary` names.

use std::io::{self, Write};

use ascend_scenario::search::{Found, Goal, Trial, vary};
use ascend_scenario::{Kernel, Language, Status, Text};
use clap::Args;
use serde_json::{Value, json};

use crate::crew::{Crew, GivenFiles};
use crate::files::FileArguments;
use crate::{search, terminal};

#[derive(Args)]
pub struct Arguments {
    /// Such as 'kernel=matmul&M=1024&N=1024&K=1024'. `ascend-sim run --help` lists the keys
    #[arg(value_name = "SCENARIO|LINK", required_unless_present_any = ["source", "dir"])]
    scenario: Option<String>,
    /// A key and its values, such as numBlocks=8,16,24 or define.TILE=256..2048:256; also const.NAME, tiling.FIELD or arg.NAME. It can be repeated, and a source needs it
    #[arg(long, value_name = "KEY=A,B,C|KEY=FROM..TO[:STEP]")]
    vary: Vec<String>,
    /// Prints the result as JSON, and nothing else
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    crew: Crew,
    #[command(flatten)]
    files: FileArguments,
}

pub fn run(arguments: &Arguments, language: Language) -> (Status, io::Result<()>) {
    let read = || arguments.files.read(arguments.scenario.as_deref().unwrap_or_default());
    let found = match read() {
        Ok((scenario, files)) => {
            files.notes.iter().for_each(|note| terminal::complain(note.get(language)));
            if arguments.vary.is_empty() && scenario.kernel() != Kernel::Source {
                search::finish(&scenario, &Goal::Tune, language)
            } else {
                let files = GivenFiles { own: &files, read_again: &|| Some(read().ok()?.1) };
                arguments.crew.follow(vary::tune(scenario, &arguments.vary.join("\n")), &files, language)
            }
        }
        Err(findings) => Found::refusal(findings),
    };
    let printed = if arguments.json {
        writeln!(io::stdout(), "{:#}", to_json(&found, arguments))
    } else {
        print(&mut terminal::readable(), &found, language)
    };
    (found.status, printed)
}

/// Those that are kept, and those that are not.
fn split(found: &Found) -> (Vec<&Trial>, Vec<&Trial>) {
    found.trials.iter().partition(|trial| trial.status == Status::Pass)
}

fn to_json(found: &Found, arguments: &Arguments) -> Value {
    let (kept, dropped) = split(found);
    let keys = |trial: &Trial| trial.label.replace("  ", "&");
    let candidate = |trial: &Trial| {
        let mut candidate = json!({ "scenario": trial.scenario, "totalUs": trial.total_us });
        if !arguments.vary.is_empty() {
            candidate["keys"] = keys(trial).into();
        }
        candidate
    };
    let cause = |trial: &Trial| {
        let (code, message) = search::cause_in_english(trial);
        json!({ "scenario": trial.scenario, "keys": keys(trial), "code": code, "message": message })
    };
    let mut report = search::outcome_to_json(found);
    report["candidates"] = kept.into_iter().map(candidate).collect();
    report["baselineUs"] = found.baseline_us.into();
    if !arguments.vary.is_empty() {
        report["tried"] = found.tested.tried.into();
        report["verified"] = found.tested.is_verified.into();
        report["dropped"] = dropped.into_iter().map(cause).collect();
    }
    report
}

fn print(out: &mut impl Write, found: &Found, language: Language) -> io::Result<()> {
    let (kept, dropped) = split(found);
    let say = |en, zh| Text::new(en, zh).get(language).to_owned();
    writeln!(out, "{}", found.summary.get(language))?;
    for (position, trial) in kept.iter().enumerate() {
        let time = trial.total_us.unwrap_or_default();
        let change = found.baseline_us.map(|given| format!("{:+6.1}%", 100.0 * (time / given - 1.0)));
        let label = if trial.label.is_empty() { say("as given", "原方案") } else { trial.label.clone() };
        let gap = if position == 0 { "\n" } else { "" };
        writeln!(out, "{gap}{:2}  {time:10.2} µs {}  {label}", position + 1, change.unwrap_or_default())?;
    }
    if !dropped.is_empty() {
        writeln!(
            out,
            "\n{}",
            say("Not kept, the first of each cause:", "未保留的方案（每种原因列出第一个）：")
        )?;
    }
    for trial in dropped {
        let Some((code, message)) = &trial.cause else { continue };
        writeln!(out, "  {}\n    {}: {}", trial.label, code.name(), message.get(language))?;
    }
    let Some(best) = kept.first() else { return Ok(()) };
    writeln!(out)?;
    if let Some(given) = found.baseline_us {
        writeln!(out, "{}{given:.2} µs", say("As given: ", "原方案："))?;
    }
    writeln!(out, "{}{}", say("Fastest: ", "最快方案："), search::in_brief(best, language))
}
