//! How a sample is built, as its CMakeLists.txt and its README say: from which files, for which chip, with which macros.

pub mod cmake;
pub mod recipe;

use alloc::{format, string::String, vec::Vec};

use ascend_lang::SourceFile;
use ascend_source::settings;
use ascend_spec::text::{Text, text};
use ascend_spec::{Key, Scenario};

/// The names that a sample's README goes by, in the order in which they are tried.
pub const READMES: [&str; 2] = ["README.md", "README_en.md"];

/// The keys that a sample's default build gives, and that `scenario` leaves open: `chip` and `define.NAME`. What it
/// does set picks among the build's variants. A macro that `sources` never name is left out.
pub fn default_keys(
    cmake_lists: &str,
    readme: &str,
    sources: &[SourceFile],
    scenario: &Scenario,
) -> Vec<(String, String)> {
    let mut variables = recipe::read(readme).variables;
    let given = settings::family(scenario, "define.");
    variables.extend(given.map(|(name, value)| (name.into(), value.into())));
    if scenario.is_set(Key::Chip) {
        variables.insert(cmake::ARCHITECTURE.into(), scenario.chip().arch.name().into());
    }
    let build = cmake::read(cmake_lists, &mut variables);
    let chip = build
        .architecture
        .filter(|architecture| !scenario.is_set(Key::Chip) && architecture != scenario.chip().arch.name());
    let mut keys: Vec<(String, String)> = chip.map(|chip| ("chip".into(), chip)).into_iter().collect();
    for (name, value) in build.defines {
        let key = format!("define.{name}");
        // Ascend C's own headers test those that begin so.
        let matters = name.starts_with("ASCENDC_") || sources.iter().any(|file| file.text.contains(&name));
        keys.retain(|(earlier, _)| *earlier != key);
        if matters && !value.is_empty() && scenario.named(&key).is_none() {
            keys.push((key, value));
        }
    }
    keys.retain(|(key, value)| scenario.clone().set_named(key, value).is_ok());
    keys
}

/// Sets the [`default_keys`], and says so if there are any.
pub fn adopt(
    cmake_lists: &str,
    readme: &str,
    sources: &[SourceFile],
    scenario: &mut Scenario,
) -> Option<Text> {
    let mut adopted = Vec::new();
    for (key, value) in default_keys(cmake_lists, readme, sources, scenario) {
        adopted.extend(scenario.set_named(&key, &value).ok().map(|()| format!("{key}={value}")));
    }
    let keys = adopted.join(", ");
    (!keys.is_empty()).then(|| {
        text!(
            "The default build in CMakeLists.txt gives {keys}.",
            "已按 CMakeLists.txt 的默认构建设置 {keys}。"
        )
    })
}
