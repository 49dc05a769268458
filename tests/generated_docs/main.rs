//! The parts of docs/ that come from the code. `UPDATE_DOCS=1 cargo test` rewrites them.
#![cfg(not(target_arch = "wasm32"))]

#[path = "../mistakes/examples.rs"]
mod examples;
mod findings;
#[path = "../mistakes/host.rs"]
mod host;
mod source_findings;

use std::fs;

use ascend_device::{Chip, Memory};
use ascend_scenario::{Code, Grouped, Kernel, Key, Language};

/// Checks the text between `<!-- name -->` and `<!-- /name -->`.
fn check_section(file: &str, name: &str, wanted: &str) {
    let path = format!("{}/docs/{file}", env!("CARGO_MANIFEST_DIR"));
    let page = fs::read_to_string(&path).expect("the page exists").replace("\r\n", "\n");
    let (open, close) = (format!("<!-- {name} -->\n"), format!("<!-- /{name} -->"));
    let (before, rest) = page.split_once(&open).expect("the section has a start");
    let (present, after) = rest.split_once(&close).expect("the section has an end");
    if std::env::var_os("UPDATE_DOCS").is_some() {
        fs::write(path, format!("{before}{open}{wanted}{close}{after}")).expect("the page can be written");
    } else {
        assert_eq!(present, wanted, "{file} is stale; run `UPDATE_DOCS=1 cargo test`");
    }
}

#[test]
fn the_keys_are_current() {
    let mut table = String::from("| Key | Kernels | Values | Default | Meaning |\n|---|---|---|---|---|\n");
    for field in Key::ALL.iter().map(|key| key.field()) {
        let names: Vec<_> = field.kernels.iter().map(|kernel| kernel.name()).collect();
        let kernels = if field.kernels == Kernel::ALL { "all".into() } else { names.join(", ") };
        let help = field.help.get(Language::English).replace('|', "\\|");
        table += &format!(
            "| `{}` | {kernels} | {} | {} | {help} |\n",
            field.name,
            field.kind,
            field.default_rule()
        );
    }
    check_section("scenarios.md", "keys", &table);
}

#[test]
fn the_chips_are_current() {
    let mut table = String::from(
        "| Product | Architecture | Usable / physical UB | Chips (cube + vector cores) |\n|---|---|---|---|\n",
    );
    for family in Chip::all().collect::<Vec<_>>().chunk_by(|a, b| a.product == b.product) {
        let cores = |chip: &Chip| match chip.arch.is_split() {
            true => format!("{} + {}", chip.cube_cores, chip.vector_cores),
            false => format!("{} coupled", chip.cube_cores),
        };
        let names: Vec<_> = family.iter().map(|chip| format!("{} ({})", chip.name, cores(chip))).collect();
        let (chip, names) = (family[0], names.join(", "));
        let (usable, physical) = (Grouped(chip.usable_ub()), Grouped(chip.capacity(Memory::Ub)));
        table += &format!("| {} | {} | {usable} / {physical} | {names} |\n", chip.product, chip.arch.name());
    }
    check_section("model.md", "chips", &table);
}

#[test]
fn every_finding_has_a_current_entry() {
    let entries: String = Code::ALL.iter().copied().map(findings::entry).collect();
    check_section("findings.md", "codes", &(findings::table() + &entries));
}
