//! Runs programs from the repository's root, with the tools found so far on their `PATH`.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fmt, thread};

use anyhow::{Context, Result, bail, ensure};

pub struct Shell {
    root: PathBuf,
    path: OsString,
    /// A download from the tools' makers has found their host out of reach.
    pub releases_are_out_of_reach: bool,
}

impl Shell {
    pub fn new() -> Result<Self> {
        // The value at run time stays right when a checkout is moved together with its target folder.
        let manifest = setting("CARGO_MANIFEST_DIR").unwrap_or_else(|| env!("CARGO_MANIFEST_DIR").into());
        let root = manifest.ancestors().nth(2).context("xtask is not in crates/xtask")?.to_owned();
        Ok(Self { root, path: env::var_os("PATH").unwrap_or_default(), releases_are_out_of_reach: false })
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Makes later commands, and the programs that they start, look in `folder` first.
    pub fn prefer(&mut self, folder: &Path) -> Result<()> {
        self.path = env::join_paths([folder.to_owned()].into_iter().chain(env::split_paths(&self.path)))?;
        Ok(())
    }

    pub fn find(&self, program: impl AsRef<OsStr>) -> Option<PathBuf> {
        which::which_in(program, Some(&self.path), &self.root).ok()
    }

    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let program = program.as_ref();
        let mut command = Command::new(self.find(program).unwrap_or_else(|| program.into()));
        command.current_dir(&self.root).env("PATH", &self.path);
        // `cargo run` describes xtask in these. Build scripts that watch them would rebuild needlessly.
        for (name, _) in env::vars_os() {
            let text = name.to_string_lossy();
            if text == "CARGO" || text.starts_with("CARGO_PKG_") || text.starts_with("CARGO_MANIFEST_") {
                command.env_remove(&name);
            }
        }
        command
    }

    /// A command from words separated by spaces. Paths go in with [`Command::arg`].
    pub fn line(&self, line: &str) -> Command {
        let mut words = line.split_whitespace();
        let mut command = self.command(words.next().unwrap_or_default());
        command.args(words);
        command
    }
}

pub trait Run {
    /// Shows the command and runs it. Its failure is an error.
    fn run(&mut self) -> Result<()>;
    /// The same for a download, which on a closed network may hang instead of failing.
    fn run_within(&mut self, limit: Duration) -> Result<()>;
    /// What the command prints, if it succeeds.
    fn read(&mut self) -> Option<String>;
}

impl Run for Command {
    fn run(&mut self) -> Result<()> {
        let line = announce(self);
        let status = self.status().with_context(|| format!("could not start `{line}`"))?;
        ensure!(status.success(), "`{line}` failed ({status})");
        Ok(())
    }

    fn run_within(&mut self, limit: Duration) -> Result<()> {
        let line = announce(self);
        let mut child = self.spawn().with_context(|| format!("could not start `{line}`"))?;
        let start = Instant::now();
        while start.elapsed() < limit {
            if let Some(status) = child.try_wait()? {
                ensure!(status.success(), "`{line}` failed ({status})");
                return Ok(());
            }
            thread::sleep(Duration::from_millis(100));
        }
        child.kill()?;
        child.wait()?;
        bail!("`{line}` did not finish in {} seconds", limit.as_secs())
    }

    fn read(&mut self) -> Option<String> {
        let output = self.stdin(Stdio::null()).output().ok().filter(|output| output.status.success())?;
        Some(String::from_utf8_lossy(&output.stdout).trim().to_owned())
    }
}

fn announce(command: &Command) -> String {
    let program = Path::new(command.get_program()).file_stem();
    let words: Vec<_> = program.into_iter().chain(command.get_args()).map(OsStr::to_string_lossy).collect();
    let line = words.join(" ");
    eprintln!("  $ {line}");
    line
}

/// Tells the user what happens next.
pub fn say(message: impl fmt::Display) {
    eprintln!("==> {message}");
}

/// A path from the environment. An empty value counts as none.
pub fn setting(name: &str) -> Option<PathBuf> {
    env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from)
}
