//! The parts of the Rust toolchain that a default installation may lack.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};

use super::installers;
use crate::shell::{Run, Shell, say};

pub const WASM: &str = "wasm32-unknown-unknown";
/// Unlike [`WASM`] it ships no `std`, so a dependency that needs one fails to build.
pub const BARE: &str = "wasm32v1-none";

const RUSTUP_LIMIT: Duration = Duration::from_secs(180);
const CONDA_RUST: &str = "1.96";

pub fn target(shell: &Shell, target: &str) -> Result<()> {
    let libraries = shell.line("rustc --print target-libdir --target").arg(target).read();
    if libraries.is_some_and(|folder| Path::new(&folder).is_dir()) {
        return Ok(());
    }
    say(format!("Installing Rust's {target} target"));
    let added = shell.line("rustup target add").arg(target).run_within(RUSTUP_LIMIT);
    added.with_context(|| format!("Rust's {target} target is missing"))
}

/// Where rustup cannot supply the target, a whole toolchain from conda-forge stands in.
pub fn wasm_target(shell: &mut Shell) -> Result<()> {
    let prefix = installers::prefix("rust", CONDA_RUST)?;
    let Err(error) = target(shell, WASM) else { return Ok(()) };
    if installers::installed(&prefix, "rustc").is_none() {
        let packages = [format!("rust={CONDA_RUST}"), format!("rust-std-{WASM}={CONDA_RUST}")];
        installers::conda(shell, &prefix, &[&packages[0], &packages[1]]);
    }
    if !installers::adopt(shell, &prefix, "rustc")? {
        return Err(error);
    }
    say(format!("Using the Rust in {}, which has the {WASM} target", prefix.display()));
    Ok(())
}

pub fn linters(shell: &Shell) -> Result<()> {
    for (subcommand, component) in [("fmt", "rustfmt"), ("clippy", "clippy")] {
        if shell.command("cargo").args([subcommand, "--version"]).read().is_none() {
            say(format!("Installing {component}"));
            shell.line("rustup component add").arg(component).run_within(RUSTUP_LIMIT)?;
        }
    }
    Ok(())
}
