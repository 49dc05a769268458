//! The package managers that install a tool, and the per-user folder that holds the result.

use std::path::{self, Path, PathBuf};
use std::time::Duration;
use std::{env, fs};

use anyhow::{Context, Result, ensure};

use crate::shell::{Run, Shell, say, setting};

const DOWNLOAD_LIMIT: Duration = Duration::from_secs(600);

/// The folder for one version of one tool. It lies outside the checkout, so that every clone shares it.
pub fn prefix(name: &str, version: &str) -> Result<PathBuf> {
    let user_cache = || {
        let usual = if cfg!(target_os = "macos") { "Library/Caches" } else { ".cache" };
        setting("XDG_CACHE_HOME")
            .or_else(|| setting("LOCALAPPDATA"))
            .or_else(|| Some(env::home_dir()?.join(usual)))
    };
    let tools = setting("ASCEND_TOOLS")
        .or_else(|| Some(user_cache()?.join("ascend-playground")))
        .context("there is no home folder; set ASCEND_TOOLS to a folder for the tools")?;
    Ok(path::absolute(tools)?.join(format!("{name}-{version}")))
}

/// The path of `program` if it is installed under `prefix`.
pub fn installed(prefix: &Path, program: &str) -> Option<PathBuf> {
    // On Windows, conda uses the last two.
    ["bin", "Library/bin", ""].iter().find_map(|folder| which::which(prefix.join(folder).join(program)).ok())
}

/// Makes later commands use `program` from `prefix`. False if it is not there.
pub fn adopt(shell: &mut Shell, prefix: &Path, program: &str) -> Result<bool> {
    let path = installed(prefix, program);
    let Some(folder) = path.as_deref().and_then(Path::parent) else { return Ok(false) };
    shell.prefer(folder)?;
    Ok(true)
}

/// Installs prebuilt packages from conda-forge. False if there is no conda or it failed, so that the caller
/// goes on to its next route.
pub fn conda(shell: &Shell, prefix: &Path, packages: &[&str]) -> bool {
    let Some(conda) = ["micromamba", "mamba", "conda"].iter().find_map(|name| shell.find(name)) else {
        return false;
    };
    say(format!("Installing {} from conda-forge into {}", packages.join(" and "), prefix.display()));
    let result = shell
        .command(conda)
        .args(["create", "--yes", "--quiet", "--override-channels", "--channel", "conda-forge", "--prefix"])
        .arg(prefix)
        .args(packages)
        .run_within(DOWNLOAD_LIMIT);
    if let Err(error) = &result {
        say(format!("conda-forge did not work: {error:#}"));
        // Half an environment would later be taken for a whole one. There may be nothing to remove.
        fs::remove_dir_all(prefix).ok();
    }
    result.is_ok()
}

/// Builds a program from its crate, at this level of optimisation.
pub fn cargo(shell: &Shell, prefix: &Path, name: &str, version: &str, opt_level: u8) -> Result<()> {
    say(format!("Building {name} {version} into {}. This takes minutes, once.", prefix.display()));
    let install = |options: &[&str]| {
        let mut command = shell.line("cargo install --version");
        command.env("CARGO_PROFILE_RELEASE_OPT_LEVEL", opt_level.to_string());
        command.args([version, name]).args(options).arg("--root").arg(prefix).run()
    };
    install(&["--locked"]).or_else(|_| {
        // A registry mirror may lack a version that the tool's own lock file names.
        say("Trying again with the newest dependencies that fit");
        install(&[])
    })
}

/// Builds a program of this workspace, from the versions in its lock file.
pub fn own_crate(shell: &Shell, prefix: &Path, folder: &str) -> Result<()> {
    say(format!("Building {folder} into {}. This takes about a minute, once.", prefix.display()));
    let mut command = shell.line("cargo install --locked --path");
    command.env("CARGO_PROFILE_RELEASE_OPT_LEVEL", "1").env("CARGO_PROFILE_RELEASE_LTO", "off");
    command.arg(folder).arg("--root").arg(prefix).run()
}

/// Installs system packages. Only root may, and we never ask for a password.
pub fn apt(shell: &Shell, packages: &[&str]) -> Result<()> {
    ensure!(shell.find("apt-get").is_some(), "this system has no apt");
    ensure!(shell.line("id -u").read().as_deref() == Some("0"), "installing with apt needs root");
    say(format!("Installing {} with apt", packages.join(" and ")));
    if let Err(error) = shell.line("apt-get update --quiet").run_within(DOWNLOAD_LIMIT) {
        // One unreachable source fails the update, although the others may have the packages.
        say(format!("Going on with the package lists at hand: {error:#}"));
    }
    shell
        .line("apt-get install --quiet --yes --no-install-recommends")
        .args(packages)
        .env("DEBIAN_FRONTEND", "noninteractive")
        .run()
}
