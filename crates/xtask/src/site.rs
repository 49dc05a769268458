//! Builds and serves the page with Trunk.

use anyhow::Result;

use crate::shell::{Run, Shell, say};
use crate::{single_file, tools};

pub fn serve(shell: &mut Shell, port: Option<u16>, open: bool, debug: bool) -> Result<()> {
    tools::for_the_page(shell)?;
    say("Building the page. The first build takes a few minutes; then Trunk prints the address.");
    let mut trunk = shell.line("trunk serve --skip-version-check");
    trunk.arg(format!("--release={}", !debug));
    trunk.args(port.map(|port| format!("--port={port}")));
    trunk.args(open.then_some("--open"));
    trunk.run()
}

pub fn dist(shell: &mut Shell) -> Result<()> {
    tools::for_the_page(shell)?;
    say("Building the release site");
    // Relative addresses let the same files work from any sub-path.
    shell.line("trunk build --release --skip-version-check --public-url ./ --dist dist").run()?;
    let site = shell.root().join("dist");
    single_file::write(&site)?;
    say(format!("The site is in {}. {} there works alone, from a disk.", site.display(), single_file::NAME));
    Ok(())
}
