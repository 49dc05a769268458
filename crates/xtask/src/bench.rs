//! Prepares what the benchmarks in `bench/` need, and starts them.

use anyhow::{Context, Result};
use clap::ValueEnum;

use crate::shell::{Run, Shell};
use crate::site;
use crate::tools::{browser, node, python};

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Section {
    /// The page's simulator in turns with onnxruntime-web and TensorFlow.js
    Peers,
    /// The native simulator in turns with NumPy, and a scalar loop with CPython
    Native,
    /// Source kernels: the interpreted Add, compiling, and a scalar loop
    Source,
    /// From a keystroke to the painted map, and the frames of a zoom
    Page,
    /// Time and memory of the largest runs
    Limits,
    /// Ten times the elements, tiles, blocks and instructions
    Scaling,
    /// Memory over a hundred large edits
    Memory,
}

/// Runs the `chosen` sections, or all if there are none.
pub fn run(shell: &mut Shell, chosen: &[Section], write: bool) -> Result<()> {
    node::find(shell)?;
    let chrome = browser::chrome(shell)?;
    site::dist(shell)?;
    shell.line("npm ci --prefix bench --ignore-scripts --no-audit --no-fund --loglevel=error").run()?;

    let mut bench = shell.line("node bench/main.js");
    if chosen.is_empty() || chosen.contains(&Section::Native) {
        bench.env("PYTHON", python::with_numpy(shell)?);
        shell.line("cargo build --release -p ascend-sim --example timed_runs").run()?;
    }
    for section in chosen {
        bench.arg(section.to_possible_value().context("a section has no name")?.get_name());
    }
    bench.args(write.then_some("--write")).env("CHROME", chrome).run()
}
