//! Python, with NumPy for the native benchmark and the end-to-end tests of files, or with what the package's tests need.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::installers;
use crate::shell::{Run, Shell, say};

const ADVICE: &str = "this needs Python 3 with its venv module on PATH";

/// The interpreter of a virtual environment that has NumPy.
pub fn with_numpy(shell: &Shell) -> Result<PathBuf> {
    environment(shell, &installers::prefix("numpy", "2")?, &["numpy==2.*"])
}

/// That of one which can build, lint and test the Python package.
pub fn with_package_tools(shell: &Shell) -> Result<PathBuf> {
    let packages = ["maturin==1.*", "ml_dtypes", "mypy==2.5.*", "numpy==2.*", "pytest", "ruff==0.17.*"];
    environment(shell, &installers::prefix("python-package-tools", "1")?, &packages)
}

fn environment(shell: &Shell, prefix: &Path, packages: &[&str]) -> Result<PathBuf> {
    let python = prefix.join(if cfg!(windows) { "Scripts/python.exe" } else { "bin/python" });
    let modules: Vec<&str> = packages.iter().filter_map(|package| package.split('=').next()).collect();
    let modules = modules.join(", ");
    if shell.command(&python).args(["-c", &format!("import {modules}")]).read().is_none() {
        say(format!("Installing {modules} into {}", prefix.display()));
        let system = ["python3", "python"].iter().find_map(|name| shell.find(name)).context(ADVICE)?;
        shell.command(system).args(["-m", "venv", "--clear"]).arg(prefix).run().context(ADVICE)?;
        shell.command(&python).args(["-m", "pip", "install", "--quiet"]).args(packages).run()?;
    }
    Ok(python)
}
