//! The prebuilt programs that their makers publish as GitHub releases.

use std::path::Path;
use std::time::Duration;
use std::{env, fs};

use anyhow::{Context, Result};

use super::{installers, parse_version, version_of};
use crate::shell::{Run, Shell, say};

const DOWNLOAD_LIMIT: Duration = Duration::from_secs(300);

#[derive(Clone, Copy)]
pub enum Maker {
    Trunk,
    Binaryen,
    WasmPack,
    WasmBindgen,
}

/// A system, as `std::env::consts` names it.
#[derive(Clone, Copy)]
struct Platform<'a> {
    os: &'a str,
    arch: &'a str,
}

impl Maker {
    /// The archive's address below the host, if this platform has one.
    fn archive(self, version: &str, Platform { os, arch }: Platform) -> Option<String> {
        let triple = match (os, arch) {
            ("linux", "x86_64") => "x86_64-unknown-linux-musl",
            ("linux", "aarch64") => "aarch64-unknown-linux-musl",
            ("macos", "x86_64") => "x86_64-apple-darwin",
            ("macos", "aarch64") => "aarch64-apple-darwin",
            ("windows", "x86_64") => "x86_64-pc-windows-msvc",
            _ => return None,
        };
        Some(match self {
            Self::Trunk => {
                let ending = if os == "windows" { "zip" } else { "tar.gz" };
                format!("trunk-rs/trunk/releases/download/v{version}/trunk-{triple}.{ending}")
            }
            Self::Binaryen => {
                let arch = if (os, arch) == ("macos", "aarch64") { "arm64" } else { arch };
                let tag = format!("version_{version}");
                format!("WebAssembly/binaryen/releases/download/{tag}/binaryen-{tag}-{arch}-{os}.tar.gz")
            }
            Self::WasmPack => {
                format!(
                    "wasm-bindgen/wasm-pack/releases/download/v{version}/wasm-pack-v{version}-{triple}.tar.gz"
                )
            }
            Self::WasmBindgen => format!(
                "wasm-bindgen/wasm-bindgen/releases/download/{version}/wasm-bindgen-{version}-{triple}.tar.gz"
            ),
        })
    }

    /// How many folders the archive wraps its contents in.
    fn wrapping(self) -> u8 {
        match self {
            Self::Trunk => 0,
            Self::Binaryen | Self::WasmPack | Self::WasmBindgen => 1,
        }
    }

    /// Installs the release that has `program`. False if that failed, so that the caller goes on to its next route.
    pub fn install(self, shell: &mut Shell, prefix: &Path, program: &str, version: &str) -> bool {
        let platform = Platform { os: env::consts::OS, arch: env::consts::ARCH };
        let Some(archive) = self.archive(version, platform).filter(|_| !shell.releases_are_out_of_reach)
        else {
            return false;
        };
        let host = env::var("ASCEND_RELEASES").unwrap_or_else(|_| "https://github.com".into());
        say(format!("Downloading {program} {version} into {}", prefix.display()));
        // Half a download must not be taken for a whole one later.
        let mut staging = prefix.as_os_str().to_owned();
        staging.push(".part");
        let staging = Path::new(&staging);
        let address = format!("{}/{archive}", host.trim_end_matches('/'));
        let result = self.unpack(shell, &address, staging).and_then(|()| {
            check_version(shell, staging, program, version)?;
            // What an interrupted installation has left there would be in the way.
            fs::remove_dir_all(prefix).ok();
            Ok(fs::rename(staging, prefix)?)
        });
        if let Err(error) = &result {
            say(format!("The makers' build is not to be had: {error:#}"));
            fs::remove_dir_all(staging).ok();
        }
        result.is_ok()
    }

    fn unpack(self, shell: &mut Shell, address: &str, folder: &Path) -> Result<()> {
        /// curl's exit status when the host answers, but not with the file.
        const HTTP_ERROR: i32 = 22;
        fs::create_dir_all(folder)?;
        let archive = folder.join("archive");
        // It gives up after 5 seconds without a connection, or 10 seconds below 20 kB/s.
        let status = shell
            .line("curl --fail --location --progress-bar --connect-timeout 5 --speed-time 10 --speed-limit 20000")
            .args(["--max-time", &DOWNLOAD_LIMIT.as_secs().to_string(), "--output"])
            .arg(&archive)
            .arg(address)
            .status()
            .context("could not start curl")?;
        // The next tool would only wait as long again.
        shell.releases_are_out_of_reach = !status.success() && status.code() != Some(HTTP_ERROR);
        anyhow::ensure!(status.success(), "could not download {address}");

        let mut tar = shell.line(&format!("tar --extract --strip-components {} --file", self.wrapping()));
        tar.arg(&archive).arg("--directory").arg(folder).run()?;
        Ok(fs::remove_file(archive)?)
    }
}

fn check_version(shell: &Shell, folder: &Path, program: &str, wanted: &str) -> Result<()> {
    let path = installers::installed(folder, program).with_context(|| format!("it holds no {program}"))?;
    let found = version_of(shell, &path).context("it does not run on this system")?;
    anyhow::ensure!(Some(found) == parse_version(wanted), "its {program} is not version {wanted}");
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::{Maker, Platform};

    #[test]
    fn each_maker_names_its_archives_its_own_way() {
        let name = |maker: Maker, version, os, arch| {
            maker.archive(version, Platform { os, arch }).map(|it| it.rsplit('/').next().unwrap().to_owned())
        };
        for (found, expected) in [
            (name(Maker::Trunk, "0.21.14", "windows", "x86_64"), "trunk-x86_64-pc-windows-msvc.zip"),
            (name(Maker::Binaryen, "121", "macos", "aarch64"), "binaryen-version_121-arm64-macos.tar.gz"),
            (name(Maker::Binaryen, "121", "linux", "aarch64"), "binaryen-version_121-aarch64-linux.tar.gz"),
            (
                name(Maker::WasmPack, "0.14.0", "macos", "aarch64"),
                "wasm-pack-v0.14.0-aarch64-apple-darwin.tar.gz",
            ),
        ] {
            assert_eq!(found.as_deref(), Some(expected));
        }
        assert_eq!(name(Maker::WasmBindgen, "0.2.130", "freebsd", "x86_64"), None);
    }
}
