//! A tiling from a file, as keys of a source's scenario.

use alloc::{format, string::String, vec::Vec};

use ascend_lang::Interface;

use super::settings;
use crate::files::{self, Files, Role, invalid_file};
use crate::text::{Text, quoted, text};
use crate::{Finding, Key, Scenario};

/// The path of a tiling that was given as one, and so has to hold one.
const GIVEN_TILING: &str = "tiling.log";

/// Pins the fields that a log gives, and says which. A `main` makes its tiling as it runs, so there they are those
/// of `TCubeTiling`.
pub(super) fn pin_tiling(
    files: &Files,
    interface: &Interface,
    scenario: &mut Scenario,
) -> Result<Option<Text>, Finding> {
    let logs = files.tensors.iter().filter(|file| file.role == Role::Folder && file.tensor.ends_with(".log"));
    for log in logs.rev() {
        let mut pins: Vec<(String, String)> = Vec::new();
        let is_given = log.tensor == GIVEN_TILING;
        let found = files::tiling::read(&log.file_name, &log.bytes)
            .or_else(|why| if is_given { Err(why) } else { Ok(Vec::new()) })?;
        // A log can hold many tilings, and the last is the one that ran.
        for field in found.iter().rev() {
            let is_named = |name: &&str| {
                name.rsplit('.').next().is_some_and(|last| last.eq_ignore_ascii_case(&field.name))
            };
            let own = interface.tiling.iter().map(|it| &*it.name).find(is_named);
            let key = match (own, Key::named(&field.name)) {
                (Some(name), _) => format!("tiling.{name}"),
                (None, Some(key))
                    if interface.entry == "main" && (Key::UsedCoreNum..=Key::SingleCoreK).contains(&key) =>
                {
                    format!("tiling.{}", key.name())
                }
                (None, Some(Key::NumBlocks)) if interface.entry != "main" => "numBlocks".into(),
                _ => continue,
            };
            if pins.iter().all(|(known, _)| *known != key) {
                pins.push((key, field.value.clone()));
            }
        }
        if pins.is_empty() && is_given {
            let fact = Text::new(
                "it holds no field of this kernel's tiling.",
                "其中没有该核函数的任何 Tiling 字段。",
            );
            let hint = settings::choices("", interface.tiling.iter().map(|it| &*it.name));
            return Err(invalid_file(&log.file_name, &fact, hint));
        }
        if !pins.is_empty() {
            // A key that the user has pinned beats the log.
            let field = |key: &str| key.rsplit('.').next().map(String::from);
            pins.retain(|(key, _)| match &**key {
                "numBlocks" => !scenario.is_set(Key::NumBlocks),
                _ => scenario.named_keys().all(|(given, _)| {
                    given != key
                        && !(interface.entry == "main"
                            && given.starts_with("tiling.")
                            && field(given) == field(key))
                }),
            });
            pins.iter().try_for_each(|(key, value)| scenario.set_named(key, value))?;
            let (count, name) = (pins.len(), quoted(&log.file_name));
            return Ok(Some(text!(
                "Pinned {count} fields from {name}.",
                "已按 {name} 固定 {count} 个字段。"
            )));
        }
    }
    Ok(None)
}
