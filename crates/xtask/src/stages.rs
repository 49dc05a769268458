//! The stages of `cargo xtask test`, cheapest first.

use std::fs;
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result};
use clap::ValueEnum;
use serde_json::{Value, json};

use crate::shell::{Run, Shell, say};
use crate::tools::{self, browser, firefox, python, rust};
use crate::{layers, site, tools::node, wheel};

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Stage {
    /// rustfmt, circles among modules, and clippy with warnings denied, natively and for wasm32
    Lint,
    /// Build the simulator for a target that has no standard library
    NoStd,
    /// Unit, property and acceptance tests on this machine
    Native,
    /// Lint and type-check the Python package, and test its wheel outside the checkout
    Python,
    /// The acceptance tests again, in headless Chrome
    Wasm,
    /// Check the scripts, build the release site and use it with Playwright
    E2e,
    /// The acceptance tests and the page's main paths in headless Firefox. Runs only when named
    Firefox,
}

const NATIVE_TESTS: &str = "cargo test --workspace --exclude bindgen-for-trunk";

/// Only the root package has tests for a browser, so the others' need not be built.
const ROOT_PACKAGE: [&str; 3] = [".", "--package", "ascend-playground"];

enum Outcome {
    Passed,
    Skipped(String),
}

/// Runs the `chosen` stages, or the usual ones if there are none, and stops at the first failure.
pub fn run(shell: &mut Shell, chosen: &[Stage]) -> Result<()> {
    let mut summary = Vec::new();
    let wanted = |stage: &&Stage| chosen.contains(stage) || (chosen.is_empty() && **stage != Stage::Firefox);
    for stage in Stage::value_variants().iter().filter(wanted) {
        let value = stage.to_possible_value().context("a stage has no name")?;
        let name = value.get_name();
        say(format!("{name}: {}", value.get_help().cloned().unwrap_or_default()));
        let start = Instant::now();
        let outcome = stage
            .run(shell)
            .with_context(|| format!("stage {name} failed (`cargo xtask test {name}` repeats it)"))?;
        summary.push(match outcome {
            Outcome::Passed => format!("{name:<8}passed in {} s", start.elapsed().as_secs()),
            Outcome::Skipped(reason) => format!("{name:<8}SKIPPED: {reason}"),
        });
    }
    say(format!("Summary\n    {}", summary.join("\n    ")));
    Ok(())
}

impl Stage {
    fn run(self, shell: &mut Shell) -> Result<Outcome> {
        match self {
            Self::Lint => lint(shell)?,
            Self::NoStd => return no_std(shell),
            Self::Native => shell.line(NATIVE_TESTS).run()?,
            Self::Python => wheel::test(shell, NATIVE_TESTS)?,
            Self::Wasm => wasm(shell)?,
            Self::E2e => end_to_end(shell)?,
            Self::Firefox => in_firefox(shell)?,
        }
        Ok(Outcome::Passed)
    }
}

fn lint(shell: &mut Shell) -> Result<()> {
    rust::wasm_target(shell)?;
    rust::linters(shell)?;
    shell.line("cargo fmt --all --check").run()?;
    layers::check(shell.root())?;
    // The page is only ever built for wasm, so it is linted there.
    shell.line("cargo clippy --workspace --exclude ascend-web --all-targets -- -D warnings").run()?;
    shell
        .line("cargo clippy -p ascend-web -p ascend-worker -p ascend-playground --all-targets --features ascend-worker/full")
        .args(["--target", rust::WASM, "--", "-D", "warnings"])
        .run()
}

fn no_std(shell: &Shell) -> Result<Outcome> {
    if let Err(error) = rust::target(shell, rust::BARE) {
        return Ok(Outcome::Skipped(format!("{error:#}")));
    }
    shell
        .line("cargo build -p ascend-device -p ascend-formats -p ascend-kernels -p ascend-lang")
        .args(
            ["engine", "finding", "import", "reference", "report", "scenario", "search", "source", "spec"]
                .map(|name| format!("--package=ascend-{name}")),
        )
        .args(["--target", rust::BARE])
        // Nothing runs this build, so the optimisation that tests need would only cost time.
        .args(
            ["device", "engine", "project", "reference", "runtime"]
                .map(|name| format!("--config=profile.dev.package.ascend-{name}.opt-level=0")),
        )
        .args(
            ["base", "sema", "syntax", "vm"]
                .map(|name| format!("--config=profile.dev.package.cxx-{name}.opt-level=0")),
        )
        .run()?;
    Ok(Outcome::Passed)
}

fn wasm(shell: &mut Shell) -> Result<()> {
    tools::for_wasm_tests(shell)?;
    let chrome = browser::chrome(shell)?;
    let driver = browser::driver(shell, &chrome)?;

    // The driver learns which browser to start only from its capabilities.
    let mut capabilities: Value = serde_json::from_slice(&fs::read(shell.root().join("webdriver.json"))?)
        .context("webdriver.json is not JSON")?;
    capabilities["goog:chromeOptions"]["binary"] = json!(chrome.to_string_lossy());
    wasm_pack(shell, &capabilities)?.args(["--chrome", "--chromedriver"]).arg(driver).args(ROOT_PACKAGE).run()
}

fn in_firefox(shell: &mut Shell) -> Result<()> {
    tools::for_wasm_tests(shell)?;
    let firefox = firefox::browser(shell)?;
    let capabilities = json!({ "moz:firefoxOptions": { "binary": firefox.to_string_lossy() } });
    wasm_pack(shell, &capabilities)?
        .args(["--firefox", "--geckodriver"])
        .arg(firefox::driver(shell)?)
        .args(ROOT_PACKAGE)
        .run()?;

    node_packages(shell)?;
    playwright(shell)?.env("E2E_BROWSER", "firefox").env("FIREFOX", firefox).run()
}

/// `wasm-pack test`, short of the browser and its driver.
fn wasm_pack(shell: &Shell, capabilities: &Value) -> Result<Command> {
    let folder = shell.root().join("target");
    fs::create_dir_all(&folder)?;
    fs::write(folder.join("webdriver.json"), capabilities.to_string())?;

    let mut command = shell.line("wasm-pack test --headless --mode no-install");
    command
        .env("WASM_BINDGEN_TEST_WEBDRIVER_JSON", folder.join("webdriver.json"))
        // The default of 20 seconds covers a whole test file, which is too little on a busy machine.
        .env("WASM_BINDGEN_TEST_TIMEOUT", "300");
    Ok(command)
}

fn end_to_end(shell: &mut Shell) -> Result<()> {
    let chrome = browser::for_playwright(shell)?;
    node_packages(shell)?;
    shell.line("npm run lint").run()?;
    shell.line("npm run typecheck").run()?;
    shell.line("npm run bundle -- --check").run()?;
    playwright(shell)?.env("CHROME", chrome).run()
}

fn node_packages(shell: &mut Shell) -> Result<()> {
    node::find(shell)?;
    shell.line("npm ci --no-audit --no-fund").run()
}

/// Builds the site, and gives the command that tests it, short of the browser.
fn playwright(shell: &mut Shell) -> Result<Command> {
    let python = python::with_numpy(shell)?;
    site::dist(shell)?;
    let mut command = shell.line("npm test");
    command.env("PYTHON", python);
    Ok(command)
}
