//! `test`: looks for the inputs on which a kernel fails.

mod junit;

use std::io::{self, Write};
use std::path::PathBuf;

use ascend_scenario::search::testing::{self, Options};
use ascend_scenario::search::{Found, Trial};
use ascend_scenario::source::{self, Checked};
use ascend_scenario::{Finding, Language, Severity, Status, Text};
use clap::Args;
use serde_json::{Value, json};

use crate::crew::{Crew, GivenFiles};
use crate::files::FileArguments;
use crate::overwrites::{self, User};
use crate::{readable, replace, search, terminal};

const MOST_SHAPES: i64 = 10_000;

#[derive(Args)]
pub struct Arguments {
    /// Such as 'tensor.x=half:8x2048&expect.y=softmax(x)'. `ascend-sim run --help` lists the keys
    #[arg(value_name = "SCENARIO|LINK", required_unless_present_any = ["source", "dir"])]
    scenario: Option<String>,
    /// Prints the result as JSON, and nothing else
    #[arg(long)]
    json: bool,
    /// Writes the result as JUnit XML too
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Exits with 1 also on a warning, an output that nothing verified, or a given file that was not used
    #[arg(long)]
    strict: bool,
    /// How many shapes to try
    #[arg(long, value_name = "N", default_value_t = Options::DEFAULT_SHAPES as u32)]
    #[arg(value_parser = clap::value_parser!(u32).range(..=MOST_SHAPES))]
    shapes: u32,
    /// Ends at the first failure, and does not shrink it
    #[arg(long)]
    fail_fast: bool,
    #[command(flatten)]
    crew: Crew,
    #[command(flatten)]
    files: FileArguments,
}

pub fn run(arguments: &Arguments, language: Language) -> (Status, io::Result<()>) {
    let read = arguments.files.read(arguments.scenario.as_deref().unwrap_or_default());
    let junit = arguments.junit.as_deref();
    let junit_refusal = junit.and_then(|path| overwrites::check_unread(path, User::Command).err());
    let junit = junit.filter(|_| junit_refusal.is_none());
    let sources = read.as_ref().ok().and_then(|(scenario, _)| source::unpack(scenario.packed_source()).ok());
    let found = match read.and_then(|read| junit_refusal.map_or(Ok(read), |refusal| Err(vec![refusal]))) {
        Ok((scenario, files)) => {
            let options = Options {
                shapes: arguments.shapes as usize,
                fails_fast: arguments.fail_fast,
                has_files: !files.tensors.is_empty() || !files.unused.is_empty(),
            };
            // Only its first run takes the files.
            let files = GivenFiles { own: &files, read_again: &|| None };
            arguments.crew.follow(testing::test(scenario, options), &files, language)
        }
        Err(findings) => Found::refusal(findings),
    };
    let objection = strict_objection(&found).filter(|_| arguments.strict);
    let printed = if arguments.json {
        writeln!(io::stdout(), "{:#}", to_json(&found))
    } else {
        print(&mut terminal::readable(), &found, &sources.unwrap_or_default(), language)
    };
    let written = junit.map_or(Ok(()), |path| {
        let xml = junit::report(&found, objection.as_ref(), language);
        replace::write(path, xml.as_bytes())
            .map_err(|error| io::Error::other(format!("{}: {error}", path.display())))
    });
    if let Some(objection) = &objection {
        terminal::complain(format_args!("--strict: {}", objection.get(language)));
    }
    (if objection.is_some() { Status::Fail } else { found.status }, written.and(printed))
}

/// Why `--strict` does not accept a test that passes.
fn strict_objection(found: &Found) -> Option<Text> {
    if found.status != Status::Pass {
        return None;
    }
    let label = readable::severity_word(Severity::Warning);
    let warning = found.tested.warned.iter().find_map(|trial| trial.findings.first());
    let warning =
        warning.map(|it| Text::with(|language| format!("{}[{}]", label.get(language), it.code.name())));
    let unverified = Text::new("not every output has a reference", "并非每个输出都有真值");
    warning.or(Some(unverified).filter(|_| !found.tested.is_verified))
}

fn findings_to_json(findings: &[Finding]) -> Value {
    json!(Checked::new(findings.into()))["findings"].take()
}

fn to_json(found: &Found) -> Value {
    let run = |trial: &Trial| json!({ "scenario": trial.scenario, "keys": trial.label, "findings": findings_to_json(&trial.findings) });
    let tested = &found.tested;
    json!({
        "status": found.status,
        "summary": found.summary.get(Language::English),
        "tried": tested.tried,
        "failures": Value::from_iter(found.trials.iter().map(run)),
        "warnings": Value::from_iter(tested.warned.iter().map(run)),
        "verified": tested.is_verified,
        "setAside": {
            "declined": tested.declined, "notFinite": tested.undefined,
            "rounding": tested.rounding, "unfinished": tested.unfinished,
        },
        "findings": findings_to_json(&found.findings),
    })
}

fn print(
    out: &mut impl Write,
    found: &Found,
    sources: &[source::SourceFile],
    language: Language,
) -> io::Result<()> {
    for finding in &found.findings {
        readable::print_finding(out, finding, sources, language)?;
    }
    let warned = found.tested.warned.iter().map(|trial| (trial, Text::new("Warns with: ", "警告见于：")));
    let failed = found.trials.iter().map(|trial| (trial, Text::new("Fails with: ", "出错场景：")));
    for (trial, heading) in warned.chain(failed) {
        writeln!(out, "{}{}", heading.get(language), search::in_brief(trial, language))?;
        trial
            .findings
            .iter()
            .take(1)
            .try_for_each(|root| readable::print_finding(out, root, sources, language))?;
    }
    let status = match found.status {
        Status::Pass if !found.tested.is_verified => readable::NOT_VERIFIED,
        status => readable::status_word(status),
    };
    let summary = if found.findings.is_empty() { found.summary.get(language) } else { "" };
    writeln!(out, "{}", format!("{}  {summary}", status.get(language)).trim_end())
}
