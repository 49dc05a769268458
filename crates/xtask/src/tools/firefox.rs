//! Firefox and its driver, which only the `firefox` stage needs.

use std::path::PathBuf;

use anyhow::{Context, Result};

use super::installers;
use crate::shell::{Shell, setting};

const FIREFOXES: &[&str] = &[
    "firefox-esr",
    "firefox",
    "/Applications/Firefox.app/Contents/MacOS/firefox",
    r"C:\Program Files\Mozilla Firefox\firefox.exe",
];

pub fn browser(shell: &Shell) -> Result<PathBuf> {
    const ADVICE: &str = "this stage needs Firefox: put it on PATH, or set FIREFOX";
    if let Some(named) = setting("FIREFOX") {
        return shell.find(&named).with_context(|| format!("FIREFOX: {} is not a program", named.display()));
    }
    let on_path = || FIREFOXES.iter().find_map(|name| shell.find(name));
    if on_path().is_none() {
        installers::apt(shell, &["firefox-esr"]).context(ADVICE)?;
    }
    on_path().context(ADVICE)
}

pub fn driver(shell: &Shell) -> Result<PathBuf> {
    const DRIVER: &str = "geckodriver";
    let prefix = installers::prefix(DRIVER, "0")?;
    let found = || shell.find(DRIVER).or_else(|| installers::installed(&prefix, DRIVER));
    if found().is_none() {
        installers::conda(shell, &prefix, &[DRIVER]);
    }
    found().context("this stage needs geckodriver: put it on PATH")
}
