//! `ascend-sim chips`: the chips that `chip=` accepts.

use std::io::{self, Write};

use ascend_device::{Chip, Memory};
use ascend_scenario::{Language, Text};
use serde_json::{Value, json};

const MEMORIES: [Memory; 5] = [Memory::Ub, Memory::L1, Memory::L0A, Memory::L0B, Memory::L0C];
const SHORT_NAMES: [&str; 4] = ["A2", "A3", "950PR", "950DT"];

pub fn print(out: &mut impl Write, as_json: bool, language: Language) -> io::Result<()> {
    if as_json {
        return writeln!(out, "{:#}", Chip::all().map(record).collect::<Value>());
    }
    let memories: String = MEMORIES.iter().map(|memory| format!("{:>5}", memory.name())).collect();
    writeln!(out, "{:<18} {:<8} AIC AIV  MHz{memories}  L2 GB/s", "SoC", "npu-arch")?;
    let mut product = "";
    for chip in Chip::all() {
        if std::mem::replace(&mut product, chip.product) != product {
            writeln!(out, "\n{product}")?;
        }
        let Chip { name, cube_cores, vector_cores, megahertz, gm_gigabytes_per_second, .. } = chip;
        let (arch, l2) = (chip.arch.name(), chip.l2_bytes >> 20);
        let sizes: String = MEMORIES.iter().map(|it| format!("{:>5}", chip.capacity(*it) >> 10)).collect();
        write!(out, "{name:<18} {arch:<8} {cube_cores:>3} {vector_cores:>3} {megahertz:>4}")?;
        writeln!(out, "{sizes} {l2:>3} {gm_gigabytes_per_second:>4}")?;
    }
    let legend = Text::new(
        "UB to L0C are physical KiB per core, and L2 is in MiB. GB/s is GM's peak, inferred for most chips.\n\
         On the 310B, 310P and 910, AIC and AIV count the same coupled cores.\n\
         chip= takes a name in any letter case, with or without \"Ascend\", or a short name:",
        "UB 至 L0C 为单核物理容量（KiB），L2 的单位为 MiB。GB/s 为 GM 峰值带宽，多数芯片为推算值。\n\
         310B、310P 和 910 为耦合架构，AIC 与 AIV 指同一批核。\n\
         chip= 的取值不区分大小写，可省略“Ascend”，也可使用简称：",
    );
    writeln!(out, "\n{}", legend.get(language))?;
    SHORT_NAMES
        .iter()
        .filter_map(|short| Some((short, Chip::named(short)?.name)))
        .try_for_each(|(short, name)| writeln!(out, "  {short:<6} {name}"))
}

fn record(chip: Chip) -> Value {
    json!({
        "name": chip.name,
        "product": chip.product,
        "arch": chip.arch.name(),
        "splitCores": chip.arch.is_split(),
        "cubeCores": chip.cube_cores,
        "vectorCores": chip.vector_cores,
        "megahertz": chip.megahertz,
        "ubBytes": chip.capacity(Memory::Ub),
        "usableUbBytes": chip.usable_ub(),
        "l1Bytes": chip.capacity(Memory::L1),
        "l0aBytes": chip.capacity(Memory::L0A),
        "l0bBytes": chip.capacity(Memory::L0B),
        "l0cBytes": chip.capacity(Memory::L0C),
        "biasTableBytes": chip.capacity(Memory::BiasTable),
        "l2Bytes": chip.l2_bytes,
        "gmGigabytesPerSecond": chip.gm_gigabytes_per_second,
    })
}
