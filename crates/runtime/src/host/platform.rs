//! What CANN calls a chip, and what its platform files say of it.

use alloc::string::{String, ToString};

use ascend_device::{Arch, Chip, Memory};

/// `Short_SoC_version`.
fn short_name(chip: &Chip) -> &'static str {
    match chip.arch {
        Arch::Dav1001 => "Ascend910",
        Arch::Dav2002 => "Ascend310P",
        Arch::Dav2201 if chip.name.starts_with("Ascend910_93") => "Ascend910_93",
        Arch::Dav2201 => "Ascend910B",
        Arch::Dav3002 => "Ascend310B",
        _ => "Ascend950",
    }
}

/// What `AddConfig` may call the chip, the most fitting first.
pub(super) fn config_names(chip: &Chip) -> [&'static str; 2] {
    match short_name(chip) {
        "Ascend950" => ["Ascend950", "Ascend910_95"],
        "Ascend910_93" => ["Ascend910_93", "Ascend910B"],
        name => [name, name],
    }
}

/// The value of `key` in a section of the chip's `.ini` file. It is empty if the file lacks it, and `None` if we do not
/// know.
pub(super) fn fact(chip: &Chip, section: &str, key: &str) -> Option<String> {
    let is_split = chip.arch.is_split();
    let is_2201 = chip.arch == Arch::Dav2201;
    // `GetCoreMemSize` leaves out 256 bytes there.
    let hidden = if is_2201 { 256 } else { 0 };
    let number = match (section, key) {
        ("version", "SoC_version") => return Some(chip.name.into()),
        ("version", "Short_SoC_version") => return Some(short_name(chip).into()),
        ("version", "NpuArch") => return Some(chip.arch.name().trim_start_matches("dav-").into()),
        ("version", "Soc_version") => return Some(String::new()),
        ("SoCInfo", "core_type_list") if is_split => return Some("CubeCore,VectorCore".into()),
        ("AICoreintrinsicDtypeMap", _) if is_2201 => return intrinsic_of_2201(key).map(String::from),
        ("SoCInfo", "ai_core_cnt" | "cube_core_cnt") => chip.cube_cores.into(),
        ("SoCInfo", "vector_core_cnt") if is_split => chip.vector_cores.into(),
        ("SoCInfo", "l2_size") => chip.l2_bytes,
        ("AICoreSpec", "cube_freq") => chip.megahertz.into(),
        ("AICoreSpec", "ub_size") => chip.reported_ub() + hidden,
        ("AICoreSpec", "l1_size") => chip.reported_l1() + hidden,
        ("AICoreSpec", "l0_a_size") => chip.capacity(Memory::L0A),
        ("AICoreSpec", "l0_b_size") => chip.capacity(Memory::L0B),
        ("AICoreSpec", "l0_c_size") => chip.capacity(Memory::L0C),
        ("AICoreSpec", "bt_size") => chip.capacity(Memory::BiasTable),
        ("AICoreSpec", "fb0_size") if is_2201 => 2048,
        ("AICoreSpec", "cube_m_size" | "cube_n_size" | "cube_k_size") => 16,
        ("AICoreSpec", "ubblock_size") => 32,
        ("AICoreSpec", "vec_calc_size") if is_2201 => 128,
        ("AICoreSpec", "vector_reg_width") if chip.arch == Arch::Dav3510 => 256,
        ("AICoreSpec", "vector_reg_width") => return Some(String::new()),
        ("AICoreMemoryRates", "ddr_rate") if is_2201 => 32,
        ("AICoreMemoryRates", "l2_rate") if is_2201 => 110,
        _ => return None,
    };
    Some(number.to_string())
}

/// The types of an instruction. Tiling functions ask for these to tell which paths the chip has, so the lists have the
/// types of the data paths that Huawei's documentation gives Atlas A2, and may lack rarer ones.
fn intrinsic_of_2201(key: &str) -> Option<&'static str> {
    Some(match key.strip_prefix("Intrinsic_")? {
        "mmad" => "s32s8s8,f32f16f16,f162f32,s8,s4,bf162f32,f322f32,h322f32",
        "fix_pipe_l0c2out" | "data_move_l12bt" => "f32,s32,f16",
        "data_move_out2l1_nd2nz" => "u8,s8,f16,u16,s16,f32,s32,u32",
        "fix_pipe_l0c2ub" | "data_move_l0c2ub" | "data_move_l12ub" | "data_move_out2l1_dn2nz" => "",
        "conv_ub_to_ub" | "matmul_ub_to_ub" => "",
        _ => return None,
    })
}
