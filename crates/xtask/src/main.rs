//! The project's chores. Each command installs the tools that it lacks, so a machine needs only Rust.

mod bench;
mod first_load;
mod layers;
mod shell;
mod single_file;
mod site;
mod stages;
mod tools;
mod wheel;

use std::process::ExitCode;

use anyhow::Result;
use clap::{Parser, Subcommand};

use crate::{bench::Section, shell::Shell, stages::Stage};

const SETTINGS: &str = "\
Settings (environment variables):
  ASCEND_TOOLS     Where missing tools are installed [default: ascend-playground in your cache folder]
  ASCEND_RELEASES  A mirror of GitHub, for the tools' prebuilt releases [default: https://github.com]
  CHROME           Chrome or Chromium for the browser tests [default: found on PATH]
  CHROMEDRIVER     Its chromedriver, of the same major version [default: found on PATH]
  FIREFOX          Firefox, for the firefox stage [default: found on PATH]
  NODE             Node.js 20 or later, for the end-to-end tests and benchmarks [default: found on PATH]

docs/development.md has the details.";

/// Serves, tests and packages the Ascend Playground. Each command installs the tools that it lacks.
#[derive(Parser)]
#[command(bin_name = "cargo xtask", after_help = SETTINGS)]
struct Arguments {
    #[command(subcommand)]
    task: Task,
}

#[derive(Subcommand)]
enum Task {
    /// Install every tool now, instead of when it is first needed
    Setup,
    /// Build the page, serve it locally and rebuild it on every change
    Serve {
        /// The port to listen on [default: Trunk's]
        #[arg(long)]
        port: Option<u16>,
        /// Open the page in your browser
        #[arg(long)]
        open: bool,
        /// Build without optimisation: rebuilds are quicker, the page is larger and slower
        #[arg(long)]
        debug: bool,
    },
    /// Run the checks and tests, or only the stages named
    Test {
        /// The stages to run [default: all but firefox, in this order]
        stages: Vec<Stage>,
    },
    /// Write the release site to dist/, ready for any static host, and the same as one HTML file
    Dist,
    /// Measure the release build against its targets, and print Markdown tables
    Bench {
        /// The sections to run [default: all]
        sections: Vec<Section>,
        /// Put the tables into docs/performance.md too
        #[arg(long)]
        write: bool,
    },
}

fn main() -> ExitCode {
    match wheel::stand_in_for_cargo().unwrap_or_else(|| run(Arguments::parse().task)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(task: Task) -> Result<()> {
    let shell = &mut Shell::new()?;
    match task {
        Task::Setup => tools::everything(shell),
        Task::Serve { port, open, debug } => site::serve(shell, port, open, debug),
        Task::Test { stages } => stages::run(shell, &stages),
        Task::Dist => site::dist(shell),
        Task::Bench { sections, write } => bench::run(shell, &sections, write),
    }
}
