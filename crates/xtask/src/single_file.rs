//! Folds the built site into one HTML file that works from a disk.
//!
//! A page on a disk may not load modules from files, and its worker may not import the page's `blob:` addresses. Both
//! can import a `data:` address. So each file becomes one, and the page starts its worker just as it does on a host.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};

pub const NAME: &str = "ascend-playground.html";
const INDEX: &str = "index.html";

/// Writes [`NAME`] into `site`, from all the other files there.
pub fn write(site: &Path) -> Result<()> {
    let mut page = without_preloads(&fs::read_to_string(site.join(INDEX))?);
    for entry in fs::read_dir(site)? {
        let path = entry?.path();
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        if name != INDEX && name != NAME {
            page = fs::read(&path)
                .map_err(Into::into)
                .and_then(|bytes| inline(&page, &name, &bytes))
                .with_context(|| format!("could not put {name} into {NAME}"))?;
        }
    }
    Ok(fs::write(site.join(NAME), page)?)
}

/// A preload would hold a second copy of its file.
fn without_preloads(page: &str) -> String {
    let mut page = page.to_owned();
    for opening in [r#"<link rel="preload""#, r#"<link rel="modulepreload""#] {
        while let Some(start) = page.find(opening)
            && let Some(length) = page[start..].find('>')
        {
            page.replace_range(start..=start + length, "");
        }
    }
    page
}

/// Puts a file's contents where `page` has its quoted address.
fn inline(page: &str, name: &str, bytes: &[u8]) -> Result<String> {
    let data = |kind: &str, bytes: &[u8]| format!("\"data:{kind};base64,{}\"", BASE64_STANDARD.encode(bytes));
    let contents = match name.rsplit('.').next() {
        Some("css") => data("text/css;charset=utf-8", bytes),
        Some("svg") => data("image/svg+xml", bytes),
        // Without `sourceURL` and `arrayBuffer`, each line of a stack trace would quote a whole file as its address.
        Some("js") => data("text/javascript", &[bytes, b"\n//# sourceURL=", name.as_bytes()].concat()),
        // The page fetches a module that it loads on demand for itself.
        Some("wasm") if page.contains(&format!("=\"./{name}\"")) => data("application/wasm", bytes),
        Some("wasm") => format!("fetch({}).then((it) => it.arrayBuffer())", data("application/wasm", bytes)),
        _ => bail!("its type is unknown"),
    };
    let addresses = [format!("\"./{name}\""), format!("'./{name}'")];
    ensure!(addresses.iter().any(|address| page.contains(address)), "{INDEX} does not name it");
    Ok(addresses.iter().fold(page.to_owned(), |page, address| page.replace(address, &contents)))
}

#[cfg(test)]
mod tests {
    use super::{inline, without_preloads};

    #[test]
    fn only_preloads_are_dropped() {
        let page =
            r#"<link rel="modulepreload" href="a"><link rel="icon"/><link rel="preload" href="b"></head>"#;
        assert_eq!(without_preloads(page), r#"<link rel="icon"/></head>"#);
    }

    #[test]
    fn a_file_takes_the_place_of_its_address() {
        let page = inline(r#"<link href="./a.svg">"#, "a.svg", b"<svg/>");
        assert_eq!(page.ok().as_deref(), Some(r#"<link href="data:image/svg+xml;base64,PHN2Zy8+">"#));
    }

    #[test]
    fn a_file_that_would_be_missing_from_the_page_is_an_error() {
        assert!(inline("import './a.js'", "b.js", b"").is_err());
        assert!(inline("'./a.woff'", "a.woff", b"").is_err());
    }
}
