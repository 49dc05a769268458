//! The programs that turn Rust into a page: Trunk, wasm-opt, wasm-pack and wasm-bindgen.

use std::fs;

use anyhow::{Context, Result, ensure};

use super::{installers, parse_version, version_of};
use crate::shell::Shell;

pub struct Program {
    /// Also the name of its crate.
    name: &'static str,
    /// An older one on `PATH` is passed over.
    oldest: &'static [u32],
    conda_package: &'static str,
    /// The version of the crate, which also names the folder.
    version: &'static str,
}

/// 0.22 needs a newer Rust than this project does.
pub const TRUNK: Program =
    Program { name: "trunk", oldest: &[0, 21, 14], conda_package: "trunk=0.21.14", version: "0.21.14" };

/// Debian 12's version 108 writes modules that fail on load.
pub const WASM_OPT: Program =
    Program { name: "wasm-opt", oldest: &[116], conda_package: "binaryen=121", version: "0.116.1" };

pub const WASM_PACK: Program =
    Program { name: "wasm-pack", oldest: &[0, 13], conda_package: "wasm-pack=0.14", version: "0.14.0" };

impl Program {
    /// Takes it from `PATH`, the tool folder, conda-forge or its crate, in that order.
    pub fn find(&self, shell: &mut Shell) -> Result<()> {
        if version_of(shell, self.name.as_ref()).is_some_and(|version| version.as_slice() >= self.oldest) {
            return Ok(());
        }
        let (package, version) = self.conda_package.split_once('=').context("a package has no version")?;
        let prebuilt = installers::prefix(package, version)?;
        let built = installers::prefix(self.name, self.version)?;
        let adopt = |shell: &mut Shell| -> Result<bool> {
            Ok(installers::adopt(shell, &prebuilt, self.name)?
                || installers::adopt(shell, &built, self.name)?)
        };
        if adopt(shell)? {
            return Ok(());
        }
        if !installers::conda(shell, &prebuilt, &[self.conda_package]) {
            installers::cargo(shell, &built, self.name, self.version, 3)
                .with_context(|| format!("could not install {}; put it on PATH", self.name))?;
        }
        ensure!(adopt(shell)?, "{} is missing after its installation", self.name);
        Ok(())
    }
}

/// The wasm-bindgen command reads only what the very same version of the crate wrote.
pub fn wasm_bindgen(shell: &mut Shell) -> Result<()> {
    let lock = fs::read_to_string(shell.root().join("Cargo.lock")).context("could not read Cargo.lock")?;
    let version = locked_version(&lock, "wasm-bindgen").context("Cargo.lock has no wasm-bindgen")?;
    if version_of(shell, "wasm-bindgen".as_ref()) == parse_version(version) {
        return Ok(());
    }
    let prefix = installers::prefix("wasm-bindgen", version)?;
    if installers::installed(&prefix, "wasm-bindgen").is_none() {
        // It runs for seconds in all, so a quick build matters more than a quick program.
        installers::cargo(shell, &prefix, "wasm-bindgen-cli", version, 1)
            .with_context(|| format!("could not install wasm-bindgen {version}; put it on PATH"))?;
    }
    ensure!(installers::adopt(shell, &prefix, "wasm-bindgen")?, "wasm-bindgen is missing after its build");
    Ok(())
}

fn locked_version<'a>(lock: &'a str, package: &str) -> Option<&'a str> {
    let name = format!("name = \"{package}\"");
    lock.lines().skip_while(|line| *line != name).nth(1)?.strip_prefix("version = \"")?.strip_suffix('"')
}

#[cfg(test)]
mod tests {
    use super::locked_version;

    #[test]
    fn finds_a_package_by_its_whole_name() {
        let lock = "name = \"wasm-bindgen-test\"\nversion = \"0.3.80\"\n\n\
                    name = \"wasm-bindgen\"\r\nversion = \"0.2.130\"\r\n";
        assert_eq!(locked_version(lock, "wasm-bindgen"), Some("0.2.130"));
        assert_eq!(locked_version(lock, "wasm"), None);
    }
}
