//! Python with NumPy, which the native benchmark and the end-to-end tests of files need.

use std::path::PathBuf;

use anyhow::{Context, Result};

use super::installers;
use crate::shell::{Run, Shell, say};

const ADVICE: &str = "NumPy needs Python 3 with its venv module on PATH";

/// The interpreter of a virtual environment that has NumPy.
pub fn with_numpy(shell: &Shell) -> Result<PathBuf> {
    let prefix = installers::prefix("numpy", "2")?;
    let python = prefix.join(if cfg!(windows) { "Scripts/python.exe" } else { "bin/python" });
    if shell.command(&python).args(["-c", "import numpy"]).read().is_none() {
        say(format!("Installing NumPy into {}", prefix.display()));
        let system = ["python3", "python"].iter().find_map(|name| shell.find(name)).context(ADVICE)?;
        shell.command(system).args(["-m", "venv", "--clear"]).arg(&prefix).run().context(ADVICE)?;
        shell.command(&python).args(["-m", "pip", "install", "--quiet", "numpy==2.*"]).run()?;
    }
    Ok(python)
}
