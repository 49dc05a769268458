//! A chip from one of CANN's `platform_config` files.

use alloc::{format, string::String, string::ToString, vec::Vec};

use ascend_device::{Chip, Memory};
use ascend_engine::files::invalid_file;
use ascend_formats::ini::Ini;
use ascend_report::Finding;
use ascend_spec::text::{Text, quoted, text};
use ascend_spec::{Group, Key, Value};

use crate::import::Import;
use crate::text::{bad_value, decode};

/// Each architecture's `NpuArch`, the start of its `CCEC_AIC_version`, which older files have instead, and a chip of it.
const ARCHITECTURES: [(&str, &str, &str); 5] = [
    ("1001", "dav-c100", "Ascend910A"),
    ("2002", "dav-m200", "Ascend310P3"),
    ("2201", "dav-c220", "Ascend910B1"),
    ("3002", "dav-m300", "Ascend310B1"),
    ("3510", "dav-c310", "Ascend950PR_9589"),
];

pub(crate) fn is_platform_file(text: &str) -> bool {
    Ini(text).get("version", "SoC_version").or(Ini(text).get("AICoreSpec", "ub_size")).is_some()
}

/// Whether `name` is a size or a count of a platform file, which a tiling's field of that name must not be given.
pub(crate) fn is_entry(name: &str) -> bool {
    ["ub", "l1", "l2", "l0_a", "l0_b", "l0_c", "bt", "memory", "ubblock"]
        .contains(&name.strip_suffix("_size").unwrap_or(""))
        || ["ai", "cube", "vector"].contains(&name.strip_suffix("_core_cnt").unwrap_or(""))
}

/// Whether `name` is spelt as a platform file's many other entries are, and not as a tiling's fields.
pub(crate) fn resembles_an_entry(name: &str) -> bool {
    !name.contains('.') && (name.contains('_') || (name.len() > 2 && name.starts_with(char::is_uppercase)))
}

/// The known chip that the file names, or else one of its architecture.
fn nearest_chip(ini: Ini) -> Option<(Chip, bool)> {
    let value =
        |key| ini.get("version", key).map(|(value, _)| value.to_ascii_lowercase()).unwrap_or_default();
    let name = value("SoC_version");
    let arch = value("NpuArch");
    let compiler = value("CCEC_AIC_version");
    let known = Chip::all().find(|chip| chip.name.eq_ignore_ascii_case(&name));
    let kin = ARCHITECTURES.into_iter().find(|(number, version, _)| {
        if arch.is_empty() { compiler.starts_with(version) } else { arch.ends_with(number) }
    });
    known.map(|chip| (chip, true)).or_else(|| Some((Chip::named(kin?.2)?, false)))
}

impl Import {
    /// Takes the chip that the file describes: a known one, with any sizes that differ as custom ones.
    ///
    /// # Errors
    /// The file names no architecture that is modelled, or has a size that cannot be.
    pub fn read_chip(&mut self, path: &str, bytes: &[u8]) -> Result<(), Finding> {
        self.reading(path, |import| import.take_chip(path, bytes))
    }

    pub(crate) fn take_chip(&mut self, name: &str, bytes: &[u8]) -> Result<(), Finding> {
        let decoded = decode(name, bytes)?;
        let ini = Ini(&decoded);
        let soc = quoted(ini.get("version", "SoC_version").map_or("?", |(soc, _)| soc));
        let Some((chip, is_known)) = nearest_chip(ini) else {
            let fact = match is_platform_file(&decoded) {
                true => text!(
                    "its chip {soc} has no NpuArch or CCEC_AIC_version that is modelled.",
                    "芯片 {soc} 的 NpuArch 或 CCEC_AIC_version 尚未建模。"
                ),
                false => {
                    Text::new("it has no SoC_version under [version].", "[version] 下没有 SoC_version。")
                }
            };
            let hint = Text::new(
                "Use a file from CANN's data/platform_config folder, such as Ascend910B3.ini.",
                "请使用 CANN 的 data/platform_config 目录下的文件，如 Ascend910B3.ini。",
            );
            return Err(invalid_file(name, &fact, hint));
        };
        Key::ALL
            .iter()
            .filter(|key| key.field().group == Group::CustomChip)
            .for_each(|key| self.scenario.unset(*key));
        self.scenario.edit(Key::Chip, Some(Value::Word(chip.name)));

        let counts = |key| ini.get("SoCInfo", key);
        let sizes = |key| ini.get("AICoreSpec", key);
        // On a coupled chip `vector_core_cnt` counts extra cores, which are not modelled.
        let vector_cores =
            chip.arch.is_split().then(|| (Key::ChipAiv, "vector_core_cnt", counts("vector_core_cnt")));
        let memories = [
            (Key::ChipUb, "ub_size"),
            (Key::ChipL1, "l1_size"),
            (Key::ChipL0a, "l0_a_size"),
            (Key::ChipL0b, "l0_b_size"),
            (Key::ChipL0c, "l0_c_size"),
        ];
        let entries = [(Key::ChipAic, "ai_core_cnt", counts("cube_core_cnt").or(counts("ai_core_cnt")))]
            .into_iter()
            .chain(vector_cores);
        let mut custom = Vec::<String>::new();
        let mut missing = Vec::new();
        for (key, entry, found) in entries.chain(memories.map(|(key, entry)| (key, entry, sizes(entry)))) {
            let Some((value, line)) = found else {
                missing.push(entry);
                continue;
            };
            let mut changed = self.scenario.clone();
            changed.set(key, value).map_err(|refusal| bad_value(name, line, &refusal))?;
            // The 950's files give UB without its reserved part.
            let is_reported_ub =
                key == Key::ChipUb && changed.chip().capacity(Memory::Ub) == chip.reported_ub();
            if changed.get(key) != self.scenario.get(key) && !is_reported_ub {
                custom.push(format!("{}={}", key.name(), changed.integer(key)));
                self.scenario = changed;
            }
        }

        let model = chip.name;
        let arch = chip.arch.name();
        let custom = custom.join(", ");
        let missing = missing.join(", ");
        self.notes.push(match is_known {
            true => text!("The chip is {model}.", "芯片为 {model}。"),
            false => text!(
                "{soc} is not in the chip table; it is taken as {model}, of the same architecture ({arch}).",
                "芯片表中没有 {soc}，按同架构（{arch}）的 {model} 处理。"
            ),
        });
        self.notes.extend(
            (!custom.is_empty())
                .then(|| text!("The file's own sizes are used: {custom}.", "使用文件中的规格：{custom}。")),
        );
        self.notes.extend((!missing.is_empty()).then(|| {
            text!(
                "Missing, and taken from {model}: {missing}.",
                "以下字段缺失，沿用 {model} 的值：{missing}。"
            )
        }));
        if let Some((clock, _)) = sizes("cube_freq").filter(|(clock, _)| *clock != chip.megahertz.to_string())
        {
            let clock = quoted(clock);
            let used = chip.running_megahertz();
            self.notes.push(text!(
                "Its cube_freq is {clock}, but estimates use {used} MHz.",
                "文件中的 cube_freq 为 {clock}，但耗时仍按 {used} MHz 估算。"
            ));
        }
        if counts("l2_size").or(sizes("bt_size")).is_some() {
            self.notes.push(Text::new(
                "L2, the bias table and the bandwidths are not read from the file.",
                "L2、Bias Table 的大小和各项带宽不从文件读取。",
            ));
        }
        Ok(())
    }
}
