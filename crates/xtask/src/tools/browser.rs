//! Chrome or Chromium, and its driver.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::{installers, version_of};
use crate::shell::{Shell, say, setting};

const HEADLESS_SHELL: &str = "chromium-headless-shell";

const CHROMES: &[&str] = &[
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "chrome",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    r"C:\Program Files\Google\Chrome\Application\chrome.exe",
];

pub fn chrome(shell: &Shell) -> Result<PathBuf> {
    find(shell, "CHROME", CHROMES)
        .context("the browser tests need Chrome or Chromium: put it on PATH, or set CHROME")
}

/// The browser for Playwright. Chromium's headless shell needs two fifths less processor time than the whole browser.
pub fn for_playwright(shell: &Shell) -> Result<PathBuf> {
    let chrome = chrome(shell)?;
    if setting("CHROME").is_some() {
        return Ok(chrome);
    }
    if shell.find(HEADLESS_SHELL).is_none()
        && let Err(error) = installers::apt(shell, &[HEADLESS_SHELL])
    {
        say(format!("Going on without {HEADLESS_SHELL}: {error:#}"));
    }
    Ok(shell.find(HEADLESS_SHELL).unwrap_or(chrome))
}

pub fn driver(shell: &Shell, chrome: &Path) -> Result<PathBuf> {
    let driver = find(shell, "CHROMEDRIVER", &["chromedriver"])
        .context("`wasm-pack test` needs chromedriver: put it on PATH, or set CHROMEDRIVER")?;
    // A mismatch would otherwise show as a bare HTTP 404. On Windows, `chrome --version` opens a window.
    let major = |program| version_of(shell, program)?.first().copied();
    if !cfg!(windows)
        && let (Some(browser_major), Some(driver_major)) = (major(chrome), major(&driver))
        && browser_major != driver_major
    {
        bail!(
            "{} is version {browser_major} but {} is version {driver_major}: set CHROME and CHROMEDRIVER to a \
             matching pair",
            chrome.display(),
            driver.display()
        );
    }
    Ok(driver)
}

fn find(shell: &Shell, variable: &str, names: &[&str]) -> Result<PathBuf> {
    if let Some(named) = setting(variable) {
        return shell.find(&named).with_context(|| format!("{} is not a program", named.display()));
    }
    let on_path = || names.iter().find_map(|name| shell.find(name));
    if on_path().is_none() {
        // Installed together, the two match. The fonts let the tests see the Chinese page as a reader does.
        installers::apt(shell, &["chromium", "chromium-driver", "fonts-wqy-microhei"])?;
    }
    on_path().context("it is missing after its installation")
}
