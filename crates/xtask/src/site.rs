//! Builds and serves the page with Trunk.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::shell::{Run, Shell, say};
use crate::{first_load, single_file, tools};

/// What the page loads on demand, as stems and endings. Trunk puts no hash into these names.
const ON_DEMAND: [(&str, &str); 3] = [("full", ".js"), ("full", "_bg.wasm"), ("source", ".js")];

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
    first_load::shrink(&of_the_page(&site, "_bg.wasm")?, &of_the_page(&site, ".js")?)?;
    name_by_contents(&site)?;
    single_file::write(&site)?;
    say(format!("The site is in {}. {} there works alone, from a disk.", site.display(), single_file::NAME));
    Ok(())
}

/// The part of the page's own module with this ending. Trunk puts a hash into its name.
fn of_the_page(site: &Path, ending: &str) -> Result<PathBuf> {
    let mut names = fs::read_dir(site)?.filter_map(|entry| entry.ok()?.file_name().into_string().ok());
    let name = names.find(|name| name.starts_with("page-") && name.ends_with(ending));
    Ok(site.join(name.with_context(|| format!("Trunk wrote no page{ending}"))?))
}

/// Without a hash in its name, a cached part of an older release could meet a newer page.
fn name_by_contents(site: &Path) -> Result<()> {
    let index = site.join("index.html");
    let mut page = fs::read_to_string(&index)?;
    for (stem, ending) in ON_DEMAND {
        let plain = format!("{stem}{ending}");
        let mut hasher = DefaultHasher::new();
        fs::read(site.join(&plain)).with_context(|| format!("Trunk wrote no {plain}"))?.hash(&mut hasher);
        let hashed = format!("{stem}-{:016x}{ending}", hasher.finish());
        fs::rename(site.join(&plain), site.join(&hashed))?;
        page = page.replace(&format!("\"./{plain}\""), &format!("\"./{hashed}\""));
    }
    Ok(fs::write(index, without_style_comments(&page))?)
}

/// They are a tenth of the gzipped page. Trunk's own minifier would also respell the colours that the canvas reads.
fn without_style_comments(page: &str) -> String {
    let stripped = |style: &str| -> String {
        let mut parts = style.split("/*");
        let first = parts.next();
        first.into_iter().chain(parts.filter_map(|part| Some(part.split_once("*/")?.1))).collect()
    };
    let parts = page.split_inclusive("<style>").map(|part| match part.split_once("</style>") {
        Some((style, rest)) => format!("{}</style>{rest}", stripped(style)),
        None => part.into(),
    });
    parts.collect()
}
