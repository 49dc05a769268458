//! What the export of a source says beside its tiling: the chip, the tensors and the arguments that it is for.

use alloc::{format, string::String, string::ToString, vec::Vec};

use ascend_engine::files::Manner;
use ascend_formats::assignments::Assignment;
use ascend_formats::number;
use ascend_lang::Interface;
use ascend_report::Finding;
use ascend_source::settings;
use ascend_spec::text::{Text, quoted, text};
use ascend_spec::{Group, Key, Scenario};

use crate::tiling::TilingFile;

/// Whether an export has this to say what its tiling is for.
pub(super) fn is_context(field: &Assignment) -> bool {
    ["tensor.", "arg."].iter().any(|family| field.path.starts_with(family))
        || Key::named(&field.path).is_some_and(|key| {
            key.field().group == Group::CustomChip
                || (key.field().group == Group::Target && number::real(&field.written).is_none())
        })
}

/// Sets the chip, the tensors and the arguments that the export of a source names. Returns whether that changed any.
pub(super) fn take_context(
    file: &TilingFile,
    manner: Manner,
    interface: &Interface,
    scenario: &mut Scenario,
    notes: &mut Vec<Text>,
) -> Result<bool, Finding> {
    let pairs = || file.found.context.iter().chain(&file.found.fields).filter(|field| is_context(field));
    if !pairs().any(|pair| pair.path == Key::Kernel.name() && pair.written == "source") {
        return Ok(false);
    }
    let mut changed = Vec::new();
    let is_unnamed =
        |key: &&Key| key.field().group == Group::CustomChip && pairs().all(|pair| pair.path != key.name());
    let was = scenario.clone();
    Key::ALL
        .iter()
        .filter(|_| manner == Manner::Page)
        .filter(is_unnamed)
        .for_each(|key| scenario.unset(*key));
    for pair in pairs() {
        let tensor = |name| {
            interface.tensors.iter().find(|it| it.name == name).map(|it| settings::spell(it.dtype, &it.shape))
        };
        let argument =
            |name| interface.arguments.iter().find(|it| it.name == name).map(|it| it.value.clone());
        let (present, is_set) = match (Key::named(&pair.path), pair.path.split_once('.')) {
            (Some(key), _) => (scenario.get(key).map(|it| it.to_string()), scenario.is_set(key)),
            (_, Some(("tensor", name))) => (tensor(name), scenario.named(&pair.path).is_some()),
            (_, name) => (name.and_then(|(_, name)| argument(name)), scenario.named(&pair.path).is_some()),
        };
        let Some(present) = present.filter(|_| !is_set || manner == Manner::Page) else { continue };
        // A tensor with no key follows the others, so each gets its own once one has changed.
        let may_follow =
            pair.path.starts_with("tensor.") && changed.iter().any(|it: &String| it.starts_with("tensor."));
        if present != pair.written || may_follow {
            scenario.set_named(&pair.path, &pair.written).map_err(|why| file.refused(pair, &why))?;
            changed.push(format!("{}={}", pair.path, pair.written));
        }
    }
    notes.extend(
        TilingFile::listed(changed.iter().map(|it| quoted(it)))
            .map(|keys| text!("The file sets {keys}.", "已按文件设置 {keys}。")),
    );
    Ok(*scenario != was)
}
