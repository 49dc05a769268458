//! `check`: compiles a source, and runs nothing.

use std::io::{self, Write};

use ascend_scenario::source::{self, Checked, SourceFile};
use ascend_scenario::{Language, Status, Text};
use clap::Args;

use crate::sources::{self, SourceArguments};
use crate::{readable, terminal};

#[derive(Args)]
pub struct Arguments {
    /// Such as 'chip=910B1&define.DTYPE_X=half'. Only what changes how the source compiles matters
    #[arg(value_name = "SCENARIO|LINK", required_unless_present = "source")]
    scenario: Option<String>,
    /// Prints the result as JSON, and nothing else
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    files: SourceArguments,
}

pub fn run(arguments: &Arguments, language: Language) -> (Status, io::Result<()>) {
    let read = sources::scenario(arguments.scenario.as_deref().unwrap_or_default(), &arguments.files, None);
    let files = read.as_ref().ok().and_then(|(scenario, _)| source::unpack(scenario.packed_source()).ok());
    let checked = read.map_or_else(Checked::new, |(scenario, _)| source::check(&scenario));
    let printed = if arguments.json {
        let out = &mut io::stdout().lock();
        serde_json::to_writer_pretty(&mut *out, &checked)
            .map_err(io::Error::from)
            .and_then(|()| writeln!(out))
    } else {
        print(&mut terminal::readable(), &checked, &files.unwrap_or_default(), language)
    };
    (checked.status, printed)
}

fn print(
    out: &mut impl Write,
    checked: &Checked,
    files: &[SourceFile],
    language: Language,
) -> io::Result<()> {
    for finding in &checked.findings {
        readable::print_finding(out, finding, files, language)?;
    }
    let verdict = match checked.status {
        Status::Pass => Text::new("It compiles. Nothing was run.", "编译通过，未运行。"),
        Status::Invalid => Text::new("It does not compile.", "编译未通过。"),
        _ => Text::new("It could not be checked to the end.", "未能完整检查。"),
    };
    writeln!(out, "{}", verdict.get(language))
}
