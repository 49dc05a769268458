//! The programs that turn Rust into a page: Trunk, wasm-opt, wasm-pack and wasm-bindgen.

use std::fs;

use anyhow::{Context, Result, ensure};

use super::releases::Maker;
use super::{installers, parse_version, version_of};
use crate::shell::Shell;

pub struct Program {
    /// Also the name of its crate.
    name: &'static str,
    /// An older one on `PATH` is passed over.
    oldest: &'static [u32],
    maker: Maker,
    /// Its package on conda-forge.
    package: &'static str,
    /// The version of the makers' release and of that package.
    version: &'static str,
    crate_version: &'static str,
}

/// 0.22 needs a newer Rust than this project does.
pub const TRUNK: Program = Program {
    name: "trunk",
    oldest: &[0, 21, 14],
    maker: Maker::Trunk,
    package: "trunk",
    version: "0.21.14",
    crate_version: "0.21.14",
};

/// Debian 12's version 108 writes modules that fail on load.
pub const WASM_OPT: Program = Program {
    name: "wasm-opt",
    oldest: &[116],
    maker: Maker::Binaryen,
    package: "binaryen",
    version: "121",
    crate_version: "0.116.1",
};

pub const WASM_PACK: Program = Program {
    name: "wasm-pack",
    oldest: &[0, 13],
    maker: Maker::WasmPack,
    package: "wasm-pack",
    version: "0.14.0",
    crate_version: "0.14.0",
};

impl Program {
    /// Takes it from `PATH`, the tool folder, its makers' release, conda-forge or its crate, in that order.
    pub fn find(&self, shell: &mut Shell) -> Result<()> {
        if version_of(shell, self.name.as_ref()).is_some_and(|version| version.as_slice() >= self.oldest) {
            return Ok(());
        }
        let prebuilt = installers::prefix(self.package, self.version)?;
        let built = installers::prefix(self.name, self.crate_version)?;
        let adopt = |shell: &mut Shell| -> Result<bool> {
            Ok(installers::adopt(shell, &prebuilt, self.name)?
                || installers::adopt(shell, &built, self.name)?)
        };
        if adopt(shell)? {
            return Ok(());
        }
        if !self.maker.install(shell, &prebuilt, self.name, self.version)
            && !installers::conda(shell, &prebuilt, &[&format!("{}={}", self.package, self.version)])
        {
            installers::cargo(shell, &built, self.name, self.crate_version, 3)
                .with_context(|| format!("could not install {}; put it on PATH", self.name))?;
        }
        ensure!(adopt(shell)?, "{} is missing after its installation", self.name);
        Ok(())
    }
}

/// How much of wasm-bindgen a task needs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Bindgen {
    ForThePage,
    WithTestRunner,
}

/// The wasm-bindgen command reads only what the very same version of the crate wrote.
pub fn wasm_bindgen(shell: &mut Shell, need: Bindgen) -> Result<()> {
    const NAME: &str = "wasm-bindgen";
    let lock = fs::read_to_string(shell.root().join("Cargo.lock")).context("could not read Cargo.lock")?;
    let version = locked_version(&lock, NAME).context("Cargo.lock has no wasm-bindgen")?;
    let has_runner = need == Bindgen::ForThePage || shell.find("wasm-bindgen-test-runner").is_some();
    if has_runner && version_of(shell, NAME.as_ref()) == parse_version(version) {
        return Ok(());
    }
    let whole = installers::prefix(NAME, version)?;
    let for_the_page = installers::prefix("wasm-bindgen-for-trunk", version)?;
    let adopt = |shell: &mut Shell| -> Result<bool> {
        Ok(installers::adopt(shell, &whole, NAME)?
            || (need == Bindgen::ForThePage && installers::adopt(shell, &for_the_page, NAME)?))
    };
    if adopt(shell)? {
        return Ok(());
    }
    if !Maker::WasmBindgen.install(shell, &whole, NAME, version) {
        // It runs for seconds in all, so a quick build matters more than a quick program.
        let built = match need {
            Bindgen::ForThePage => installers::own_crate(shell, &for_the_page, "crates/bindgen"),
            Bindgen::WithTestRunner => installers::cargo(shell, &whole, "wasm-bindgen-cli", version, 1),
        };
        built.with_context(|| format!("could not install wasm-bindgen {version}; put it on PATH"))?;
    }
    ensure!(adopt(shell)?, "wasm-bindgen is missing after its installation");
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
