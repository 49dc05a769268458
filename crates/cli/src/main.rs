//! `ascend-sim`: the playground's simulator in a terminal.

mod accuracy;
mod check;
mod chips;
mod crew;
mod disk;
mod explain;
mod files;
mod folder;
mod help;
mod oracle;
mod outputs;
mod overwrites;
mod profile;
mod progress;
mod readable;
mod replace;
mod samples;
mod search;
mod snippet;
mod sources;
mod terminal;
mod testing;
mod tune;

use std::io::{self, Write};
use std::process::ExitCode;

use ascend_scenario::profile::Effort;
use ascend_scenario::{Language, Report, Session, Severity, Status, Text};
use clap::{Args, Parser, Subcommand, ValueEnum};

/// Simulates Ascend C kernels without an NPU, and says which elements are wrong and why.
#[derive(Parser)]
#[command(version, after_help = help::examples())]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// The language of the readable output [default: from LC_ALL, LC_MESSAGES or LANG]
    #[arg(long, global = true, value_enum)]
    lang: Option<Lang>,
    /// Replaces a fitted constant of the cost model, for `bench/fit`
    #[arg(long, global = true, hide = true, value_name = "NAME=CYCLES", value_parser = accuracy::trial)]
    try_constant: Vec<(ascend_device::record::Fitted, f32)>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Lang {
    En,
    Zh,
}

#[derive(Subcommand)]
enum Command {
    /// Runs a scenario or a playground link, and verifies the result
    #[command(after_help = help::scenario_keys())]
    Run(Box<RunArguments>),
    /// Compiles every side of a source, runs nothing, and lists all its errors
    Check(check::Arguments),
    /// Looks for the types, shapes and values on which a kernel fails, and shrinks each cause to a small scenario
    #[command(after_help = help::TEST)]
    Test(Box<testing::Arguments>),
    /// Searches the tiling keys that are not given, or the keys of --vary, and lists the fastest tilings that pass every check
    #[command(after_help = help::TUNE)]
    Tune(Box<tune::Arguments>),
    /// Runs a scenario for each value of one key, and names the first that breaks
    #[command(after_help = help::sweep())]
    Sweep {
        #[command(flatten)]
        arguments: SearchArguments,
        /// Such as shape=1..4096 or baseM=16..256:16; for source also tensor.x, arg.n, tiling.FIELD or define.NAME. shape[1] or tensor.x[1] is one axis. Both ends are included
        #[arg(value_name = "KEY=FROM..TO[:STEP]")]
        range: String,
    },
    /// Runs each sample in a folder as its ./demo would run, and counts how many pass, fail and are unsupported
    #[command(after_help = help::SAMPLES)]
    Samples(samples::Arguments),
    /// Lists the chips, with their cores, clocks and memories
    Chips {
        /// Prints them as a JSON array, with sizes in bytes
        #[arg(long)]
        json: bool,
    },
    /// Says what a finding's code means, or lists the codes
    Explain {
        /// Such as copy-truncated
        code: Option<String>,
    },
    /// Prints the cost model's estimates beside published measurements of real chips
    Accuracy,
}

#[derive(Args)]
struct RunArguments {
    /// Such as 'kernel=add&dtype=half&shape=1000'. Quote it, or the shell will take the '&'
    #[arg(value_name = "SCENARIO|LINK", required_unless_present_any = ["source", "dir"])]
    scenario: Option<String>,
    /// Prints the report as JSON, and nothing else
    #[arg(long)]
    json: bool,
    /// Exits with 1 also on a warning, an output that nothing verified, or a given file that was not used
    #[arg(long)]
    strict: bool,
    /// For a source: lists the time of every line, and tries changes for advice however long that takes
    #[arg(long)]
    profile: bool,
    #[command(flatten)]
    files: files::FileArguments,
    #[command(flatten)]
    outputs: outputs::OutputArguments,
}

#[derive(Args)]
struct SearchArguments {
    /// Such as 'kernel=matmul&M=1024&N=1024&K=1024'. `ascend-sim run --help` lists the keys
    #[arg(value_name = "SCENARIO|LINK")]
    scenario: String,
    /// Prints the result as JSON, and nothing else
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    source: sources::SourceArguments,
}

fn language(choice: Option<Lang>) -> Language {
    let locale = ["LC_ALL", "LC_MESSAGES", "LANG"]
        .iter()
        .find_map(|name| std::env::var(name).ok().filter(|value| !value.is_empty()));
    match choice {
        Some(Lang::Zh) => Language::Chinese,
        None if locale.is_some_and(|locale| locale.starts_with("zh")) => Language::Chinese,
        _ => Language::English,
    }
}

fn run(arguments: &RunArguments, language: Language) -> (Status, io::Result<()>) {
    let mut session = Session::default();
    let scenario = arguments.scenario.as_deref().unwrap_or_default();
    let RunArguments { files, outputs, .. } = arguments;
    files.start(&mut session, scenario, outputs.tensors());
    let finished = outputs.check().and_then(|()| {
        let advice = Text::new("Ctrl-C cancels; values=off is quicker", "按 Ctrl-C 取消；values=off 更快");
        progress::drive(language, &advice, |budget| session.step(budget));
        outputs.save_program_files(&mut session, files.dir.as_deref(), language)
    });
    if let Err(refusal) = &finished {
        let ran = session.report().map_or(scenario, |report| &report.scenario).to_owned();
        session.refuse(&ran, refusal.clone());
    }
    let status = session.report().map_or(Status::Invalid, |report| report.status);
    let effort = if arguments.profile { Effort::Full } else { Effort::Quick };
    let activity = Text::new("trying changes", "正在试运行各项改动");
    progress::drive(language, &activity, |budget| session.advise(effort, budget));
    let printed = if arguments.json {
        let out = &mut io::stdout().lock();
        serde_json::to_writer_pretty(&mut *out, &session.report())
            .map_err(io::Error::from)
            .and_then(|()| writeln!(out))
    } else {
        let detail = if arguments.profile { profile::Detail::Full } else { profile::Detail::Short };
        readable::print(&mut terminal::readable(), &mut session, language, detail)
    };
    let written = if finished.is_ok() { outputs.write(&mut session, language) } else { Ok(()) };
    let objection =
        session.report().filter(|_| arguments.strict).and_then(|it| strict_objection(it, language));
    if let Some(objection) = &objection {
        terminal::complain(format_args!("--strict: {objection}"));
    }
    (if objection.is_some() { Status::Fail } else { status }, written.and(printed))
}

/// Why `--strict` does not accept a run that passes.
fn strict_objection(report: &Report, language: Language) -> Option<String> {
    if report.status != Status::Pass {
        return None;
    }
    let warning = report.findings.iter().find(|finding| finding.severity == Severity::Warning);
    let label = readable::severity_word(Severity::Warning);
    let warning = warning.map(|finding| format!("{}[{}]", label.get(language), finding.code.name()));
    report.basis.doubt().map(|doubt| doubt.get(language).into()).or(warning)
}

fn main() -> ExitCode {
    let cli = match Cli::try_parse() {
        Ok(cli) => cli,
        // The message repeats the argument that it refuses.
        Err(error) if error.use_stderr() => {
            _ = write!(io::stderr(), "{}", terminal::plain(&error.render().to_string()));
            return ExitCode::from(2);
        }
        Err(help) => help.exit(),
    };
    cli.try_constant.iter().for_each(|&(constant, cycles)| constant.try_out(cycles));
    let outcome = match &cli.command {
        Command::Run(arguments) => run(arguments, language(cli.lang)),
        Command::Check(arguments) => check::run(arguments, language(cli.lang)),
        Command::Test(arguments) => testing::run(arguments, language(cli.lang)),
        Command::Tune(arguments) => tune::run(arguments, language(cli.lang)),
        Command::Sweep { arguments: it, range } => {
            search::sweep(&it.scenario, &it.source, range, it.json, language(cli.lang))
        }
        Command::Samples(arguments) => samples::run(arguments, language(cli.lang)),
        Command::Chips { json } => {
            (Status::Pass, chips::print(&mut io::stdout().lock(), *json, language(cli.lang)))
        }
        Command::Explain { code } => explain::run(code.as_deref(), language(cli.lang)),
        Command::Accuracy => (Status::Pass, accuracy::print(&mut io::stdout().lock())),
    };
    match outcome {
        // A reader such as `head` may close the pipe early; the verdict stands.
        (_, Err(error)) if error.kind() != io::ErrorKind::BrokenPipe => {
            let label = Text::new("cannot write: ", "无法写出：");
            terminal::complain(format_args!("{}{error}", label.get(language(cli.lang))));
            ExitCode::from(2)
        }
        (Status::Pass, _) => ExitCode::SUCCESS,
        (Status::Fail, _) => ExitCode::from(1),
        _ => ExitCode::from(2),
    }
}
