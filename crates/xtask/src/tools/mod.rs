//! Finds the tools that a task needs, and installs those that are missing.

pub mod browser;
pub mod firefox;
mod installers;
pub mod node;
mod programs;
pub mod python;
mod releases;
pub mod rust;

use std::path::Path;

use anyhow::Result;

use self::programs::Bindgen;
use crate::shell::{Run, Shell, say};

/// What building the page needs. Node is not part of it.
pub fn for_the_page(shell: &mut Shell) -> Result<()> {
    rust::wasm_target(shell)?;
    programs::TRUNK.find(shell)?;
    programs::WASM_OPT.find(shell)?;
    programs::wasm_bindgen(shell, Bindgen::ForThePage)
}

/// What `wasm-pack test` needs, apart from a browser.
pub fn for_wasm_tests(shell: &mut Shell) -> Result<()> {
    rust::wasm_target(shell)?;
    programs::WASM_PACK.find(shell)?;
    programs::wasm_bindgen(shell, Bindgen::WithTestRunner)
}

pub fn everything(shell: &mut Shell) -> Result<()> {
    for_wasm_tests(shell)?;
    for_the_page(shell)?;
    rust::linters(shell)?;
    if let Err(error) = rust::target(shell, rust::BARE) {
        say(format!("The no-std stage will be skipped: {error:#}"));
    }
    python::with_package_tools(shell)?;
    node::find(shell)?;
    let chrome = browser::chrome(shell)?;
    let driver = browser::driver(shell, &chrome)?;

    say("Everything is in place");
    let programs = ["trunk", "wasm-opt", "wasm-bindgen", "wasm-pack", "node"];
    for path in programs.iter().filter_map(|name| shell.find(name)).chain([chrome, driver]) {
        eprintln!("    {}", path.display());
    }
    Ok(())
}

/// The numbers of a version, which compare as versions do.
type Version = Vec<u32>;

fn version_of(shell: &Shell, program: &Path) -> Option<Version> {
    parse_version(&shell.command(program).arg("--version").read()?)
}

/// The first version in what `--version` prints.
fn parse_version(text: &str) -> Option<Version> {
    text.split_whitespace().find_map(|word| {
        let release = word.trim_start_matches('v').split(['-', '+']).next()?;
        release.split('.').map(|number| number.parse().ok()).collect()
    })
}

#[cfg(test)]
mod tests {
    use super::parse_version;

    #[test]
    fn reads_the_version_that_each_tool_prints() {
        assert_eq!(parse_version("trunk 0.22.0-beta.1"), Some(vec![0, 22, 0]));
        assert_eq!(parse_version("wasm-opt version 121 (version_121)"), Some(vec![121]));
        assert_eq!(parse_version("v20.20.2"), Some(vec![20, 20, 2]));
        assert_eq!(parse_version("Chromium 156.0.8078.73 built on Debian 12"), Some(vec![156, 0, 8078, 73]));
        assert_eq!(parse_version("no such option"), None);
    }
}
