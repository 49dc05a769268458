//! Tests the Python package: lints it, builds its wheel, and runs its tests on that, outside the checkout.
//!
//! maturin would compile the command anew, as it asks cargo for one package and so gets other features than the
//! workspace's tests do. So xtask stands in for cargo, and names the command that those tests have built.

use std::process::{Command, Stdio};
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::shell::{Run, Shell};
use crate::tools::python;

/// Set while xtask stands in for cargo: cargo's message about the command that is built.
const BUILT_COMMAND: &str = "ASCEND_BUILT_COMMAND";

/// `native_tests` is the line that builds and runs the workspace's tests.
pub fn test(shell: &mut Shell, native_tests: &str) -> Result<()> {
    let interpreter = python::with_package_tools(shell)?;
    shell.prefer(interpreter.parent().context("the interpreter is in no folder")?)?;
    shell.line("ruff format --check").run()?;
    shell.line("ruff check").run()?;
    shell.line("mypy").run()?;

    let outside = env::temp_dir().join(format!("ascend-wheel-{}", std::process::id()));
    fs::create_dir(&outside)?;
    let tested = built_command(shell, native_tests).and_then(|message| {
        shell
            .line("pip wheel --quiet --no-deps --no-build-isolation . --wheel-dir")
            .arg(&outside)
            .env("CARGO", env::current_exe()?)
            .env(BUILT_COMMAND, message)
            .run()?;
        shell
            .line("pip install --quiet --force-reinstall --no-deps --no-index ascend-sim --find-links")
            .arg(&outside)
            .run()?;
        for file in fs::read_dir(shell.root().join("python/tests"))? {
            let file = file?;
            if file.file_type()?.is_file() {
                fs::copy(file.path(), outside.join(file.file_name()))?;
            }
        }
        shell.line("pytest --quiet").current_dir(&outside).env_remove("ASCEND_SIM").run()
    });
    fs::remove_dir_all(&outside)?;
    tested
}

fn built_command(shell: &Shell, native_tests: &str) -> Result<String> {
    let mut build = shell.line(native_tests);
    build.args(["--no-run", "--message-format=json"]).stderr(Stdio::inherit());
    let messages = build.read().context("the tests do not build")?;
    let is_the_command = |line: &&str| {
        let message: Value = serde_json::from_str(line).unwrap_or_default();
        message["reason"] == "compiler-artifact"
            && message["target"]["name"] == "ascend-sim"
            && message["profile"]["test"] == false
    };
    messages.lines().find(is_the_command).map(String::from).context("the tests' build has no ascend-sim")
}

/// `None` unless maturin has started xtask as its cargo.
pub fn stand_in_for_cargo() -> Option<Result<()>> {
    let message = env::var(BUILT_COMMAND).ok()?;
    if env::args().nth(1).is_some_and(|subcommand| subcommand == "rustc") {
        println!("{message}");
        return Some(Ok(()));
    }
    let status = Command::new("cargo").args(env::args_os().skip(1)).env_remove("CARGO").status();
    Some(status.map_err(Into::into).and_then(|status| {
        ensure!(status.success(), "cargo failed ({status})");
        Ok(())
    }))
}
