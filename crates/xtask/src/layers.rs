//! Checks that each crate has layers: its top-level modules do not import each other in a circle.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, ensure};
use proc_macro2::{Delimiter, TokenStream, TokenTree};

/// For each top-level module, the others that it names.
type Imports = BTreeMap<String, BTreeSet<String>>;

pub fn check(root: &Path) -> Result<()> {
    let mut crates = entries(&root.join("crates"))?;
    crates.extend(["web", "web/worker"].map(|folder| root.join(folder)));
    let mut circles = Vec::new();
    for folder in crates {
        if let Some(circle) = find_circle(&imports(&folder.join("src"))?) {
            circles.push(format!("{}: {}", folder.strip_prefix(root)?.display(), circle.join(" → ")));
        }
    }
    ensure!(circles.is_empty(), "modules import each other in a circle\n    {}", circles.join("\n    "));
    Ok(())
}

fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect()
}

fn rust_files(path: &Path) -> Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(path.extension().filter(|it| *it == "rs").map(|_| path.to_owned()).into_iter().collect());
    }
    Ok(entries(path)?.iter().map(|entry| rust_files(entry)).collect::<Result<Vec<_>>>()?.concat())
}

/// A file's tokens, without the tests at its end, which may use anything.
fn tokens(file: &Path) -> Result<Vec<TokenTree>> {
    let text = fs::read_to_string(file)?.replace("\r\n", "\n");
    let code = text.split("\n#[cfg(test)]\nmod tests {").next().unwrap_or_default();
    let stream: TokenStream = code.parse().map_err(|error| anyhow!("{}: {error}", file.display()))?;
    Ok(stream.into_iter().collect())
}

fn imports(source: &Path) -> Result<Imports> {
    let stem = |path: &Path| path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    let (roots, modules): (Vec<_>, Vec<_>) =
        entries(source)?.into_iter().partition(|path| ["lib", "main"].contains(&stem(path).as_str()));

    // A name below `crate::` is a module, or what the root takes from one.
    let mut homes: BTreeMap<String, String> = BTreeMap::new();
    for root in &roots {
        for statement in tokens(root)?.split(|token| token.to_string() == ";") {
            let words = words(statement);
            let mut path = words.iter().skip_while(|word| *word != "use").skip(1);
            if let Some(module) = path.find(|word| !["crate", "self"].contains(&word.as_str())) {
                homes.extend(path.map(|name| (name.clone(), module.clone())));
            }
        }
    }
    homes.extend(modules.iter().map(|module| (stem(module), stem(module))));

    let mut imports = Imports::new();
    for module in &modules {
        for file in rust_files(module)? {
            let is_top = file == *module || file == module.join("mod.rs");
            let mut names = Vec::new();
            names_below_root(
                &tokens(&file)?,
                if is_top { &["crate", "super"] } else { &["crate"] },
                &mut names,
            );
            let others =
                names.iter().filter_map(|name| homes.get(name)).filter(|home| **home != stem(module));
            imports.entry(stem(module)).or_default().extend(others.cloned());
        }
    }
    Ok(imports)
}

fn words(tokens: &[TokenTree]) -> Vec<String> {
    let of_token = |token: &TokenTree| match token {
        TokenTree::Ident(word) => vec![word.to_string()],
        TokenTree::Group(group) => words(&Vec::from_iter(group.stream())),
        _ => Vec::new(),
    };
    tokens.iter().flat_map(of_token).collect()
}

/// Collects `a` and `c` from `crate::{a::b, c}`, where `roots` are the words for the crate's root.
fn names_below_root(tokens: &[TokenTree], roots: &[&str], names: &mut Vec<String>) {
    for (place, token) in tokens.iter().enumerate() {
        let follows_root = matches!(
            &tokens[..place],
            [.., TokenTree::Ident(word), TokenTree::Punct(colon), TokenTree::Punct(_)]
                if colon.as_char() == ':' && roots.iter().any(|root| word == root)
        );
        match token {
            TokenTree::Ident(name) if follows_root => names.push(name.to_string()),
            TokenTree::Group(group) => {
                let inner = Vec::from_iter(group.stream());
                if follows_root && group.delimiter() == Delimiter::Brace {
                    let items = inner.split(|token| token.to_string() == ",");
                    names.extend(items.filter_map(|item| item.first()).map(ToString::to_string));
                } else {
                    names_below_root(&inner, roots, names);
                }
            }
            _ => {}
        }
    }
}

/// The modules of one circle, with the first again at the end.
fn find_circle(imports: &Imports) -> Option<Vec<&str>> {
    // Whatever imports only from layers below is a layer itself. Each that remains imports another that remains.
    let mut remaining: BTreeSet<&str> = imports.keys().map(String::as_str).collect();
    let next = |module: &str, remaining: &BTreeSet<&str>| {
        imports[module].iter().map(String::as_str).find(|other| remaining.contains(other))
    };
    while let Some(layer) = remaining.iter().copied().find(|module| next(module, &remaining).is_none()) {
        remaining.remove(layer);
    }
    let mut path = vec![*remaining.first()?];
    loop {
        let module = next(path.last()?, &remaining)?;
        let start = path.iter().position(|earlier| *earlier == module);
        path.push(module);
        if let Some(start) = start {
            return Some(path.split_off(start));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{Imports, find_circle, names_below_root};

    #[test]
    fn paths_name_their_first_part_and_comments_name_nothing() {
        let code = "use crate::{a::b, c}; // crate::d\nfn f() { crate::e::g(\"crate::h\"); super::i(); }";
        let mut names = Vec::new();
        names_below_root(
            &Vec::from_iter(code.parse::<proc_macro2::TokenStream>().unwrap()),
            &["crate"],
            &mut names,
        );
        assert_eq!(names, ["a", "c", "e"]);
    }

    #[test]
    fn a_circle_is_named_without_what_only_leads_to_it() {
        let imports = |pairs: &[(&str, &str)]| -> Imports {
            pairs
                .iter()
                .map(|(from, to)| (from.to_string(), to.split(' ').map(Into::into).collect()))
                .collect()
        };
        assert_eq!(find_circle(&imports(&[("a", "b c"), ("b", "c"), ("c", "core")])), None);
        assert_eq!(find_circle(&imports(&[("a", "b"), ("b", "c"), ("c", "b")])), Some(vec!["b", "c", "b"]));
    }
}
