//! A value in a tiling file is read whole, or refused with its line.

use ascend_scenario::files::{Files, Import, Manner};
use ascend_scenario::{Language, Scenario};

use crate::{drop_one, log, notes};

pub const PLATFORM: &str = "[version]\nSoC_version=Ascend910B3\nNpuArch=2201\n[AICoreSpec]\nub_size=196608\ncube_m_size=16\n[DtypeMKN]\nDefault=16,16,16\n";

/// The keys after `kernel`.
fn keys(text: &str) -> Result<String, String> {
    let scenario = drop_one("", "tiling.txt", text)?.scenario.to_string();
    Ok(scenario.splitn(3, '&').last().unwrap_or_default().into())
}

pub fn settings(scenario: &str, text: &str, manner: Manner) -> Result<Import, String> {
    let files = Files { manner, ..Files::default() };
    let import = Import::new(&Scenario::parse(scenario).expect("it is well formed"), &files);
    import
        .dropped(vec![("pasted.txt".into(), text.into())])
        .map_err(|why| [&why.message, &why.hint].map(|it| it.get(Language::English).to_owned()).join(" "))
}

#[test]
fn numbers_and_shapes_are_read_whole() {
    for (text, shape) in [
        ("totalLength = 16,384", "16384"),
        ("totalLength = 0x4000", "16384"),
        ("totalLength = 16384U;", "16384"),
        ("totalLength = 16 K", "16384"),
        ("totalLength = 64 KB", "16384"),
        ("totalLength: 1.6384e4", "16384"),
        ("shape = 128,256", "128x256"),
        ("shape = 0x4000", "16384"),
        ("shape = 8 x 2048", "8x2048"),
        ("shape = 8 * 2048", "8x2048"),
        ("shape = 8, 2048", "8x2048"),
        ("shape = (8, 2048)", "8x2048"),
        ("ROWS = 8\nshape = [\n  ROWS,\n  2048,\n]", "8x2048"),
        ("shape = torch.Size([8, 2048])", "8x2048"),
        ("totalLength = 16384\nshape = 8x2048", "8x2048"),
    ] {
        let read = keys(&format!("{text}\ntileLength = 1,024\n"));
        assert_eq!(read, Ok(format!("shape={shape}&tileLength=1024")), "{text}");
    }
}

#[test]
fn a_size_in_bytes_becomes_elements_with_a_note() {
    let import = drop_one("", "t.txt", "tileLength = 8 KB\ndtype = torch.float16").expect("it is a tiling");
    assert!(import.scenario.to_string().ends_with("dtype=half&tileLength=4096"));
    assert!(notes(&import).contains("4,096 half elements"), "{}", notes(&import));
}

#[test]
fn json_and_its_kin_are_read_in_any_layout() {
    for text in [
        "{\n  \"shape\": [\n    8,\n    2048\n  ],\n  \"tileLength\": 1024\n}\n",
        r#"[{"op": {"shape": "8x2048", "tiling": {"tile_length": 1024.0, "numBlocks": null}}, "note": "depth = 3"}]"#,
        "{'shape': (8, 2048),\n 'tileLength': 1024,}",
        "{\n  \"shape\": [8, 2048], // \"depth\": 3,\n  \"tileLength\":\n    1024\n}",
        "tiling:\n  shape: [8, 2048]\n  tileLength: 1024  # depth: 3",
        "- shape = 8x2048\n- tileLength = 1024\n-----",
        "shape=8x2048&tileLength=1024",
        "**shape** = 8x2048\ntile length = 1024 elements\nM * N = 4096",
        "\"\"\"\ndepth = 3\n\"\"\"\nshape = (8, 2048)\ntileLength: int = 2**10",
        "10:00:01 INFO: shape = [8, 2048], tileLength = 1024,\n10 files",
        r#"{"shape": "8x2048.", "tileLength": " 1,024 "}"#,
    ] {
        assert_eq!(keys(text).as_deref(), Ok("shape=8x2048&tileLength=1024"), "{text}");
    }
}

#[test]
fn code_is_read_as_cpp() {
    for text in [
        "tiling.set_baseM(128);//tiling.set_baseN(32);\n/*\ntiling.set_baseK(16);\n*/\n",
        "#if 0\ntiling.baseN = 32;\n#else\ntiling.baseM = 128;\n#endif",
        "#define BIG 1\n#if BIG\n#if 0\ntiling.baseK = 16;\n#endif\ntiling.baseM = 128;\n#elif X\ntiling.baseM = 64;\n#endif",
        "#ifndef T_H\n#define T_H\n#define BASE_M 128\n#endif",
        "#define HALF 32 + 32\ntiling.baseM = HALF * 3;",
        "#define ROWS 64 \\\n  * 2\ntiling.baseM = ROWS;",
        "tiling.baseM = 1 ? 128 : 64;",
        "const int A = 128, B = 64;\ntiling.baseM = A > B ? A : B;",
        "tiling.baseM = 64\n    * 2;",
        "tiling.set_baseM(64 +\n    64);",
        "tiling.baseM =\n    (120 + 15) / 16 * 16;",
        "tiling.baseM = 64 /* rows */ * 2;",
        "tiling.baseM = 0200;",
        "tiling.baseM = static_cast<int32_t>(256 / sizeof(half));",
        "uint32_t baseM = 256;\ndata->set_baseM(baseM >> 1);",
        "constexpr uint32_t BASE_M{128};",
        "TCubeTiling t = { .baseM = 128 };",
        "printf(\"baseM = %d\\n\", 1);\nif (baseN == 16) { return; }\nint baseM = 128;",
        "for (int i = 0; i < 3; i++) { f(i); }\ntiling.baseM = 128; tiling.other = f(x);",
        "baseM = 128 // 8 * 16",
        "// off \\\ntiling.baseN = 32;\ntiling.baseM = 128;",
        "base M = 128",
    ] {
        assert_eq!(keys(text).as_deref(), Ok("baseM=128"), "{text}");
    }
}

#[test]
fn what_is_not_settled_is_refused_with_its_line() {
    for (second_line, cause) in [
        ("tiling.baseM += 16;", "is changed"),
        ("tiling.baseN <<= 1;", "is changed"),
        ("++tiling.baseN;", "is changed"),
        ("if (big) tiling.baseN = 32;", "under a condition"),
        ("if (a) { f(); } else { tiling.set_baseN(32); }", "under a condition"),
        ("tiling.baseN = wide ? 128 : 64;", "cannot be “wide ? 128 : 64”"),
        ("tiling.baseN = 16\n  * count;", "cannot be “16 * count”"),
        ("tiling.baseN = min(16, 32);", "cannot be"),
        ("int n = 16; n *= 2; tiling.baseN = n;", "cannot be “n”"),
        ("float n = 3; tiling.baseN = n / 2 * 32;", "cannot be"),
        ("tiling.baseN = 16) * 2;", "cannot be"),
        ("tiling.baseN = 2 ^ 5;", "read differently"),
        ("tiling.baseN = 256 // 2", "read differently"),
        ("tiling.set_baseN(12", "does not end"),
        ("tiling.baseN = 16 or 32", "cannot be"),
        ("tiling.baseN = 1 024", "cannot be"),
        ("tiling.baseN = 1.024", "cannot be"),
        ("tiling.baseN = 16, 32", "cannot be"),
        ("tiling.baseN = 8 KB", "cannot be"),
        ("tiling.baseN =", "has no value"),
    ] {
        let refusal = keys(&format!("tiling.baseM = 128;\n{second_line}\n")).expect_err(second_line);
        assert!(refusal.contains("line 2: ") && refusal.contains(cause), "{second_line}: {refusal}");
    }
    for (text, cause) in [
        ("#ifdef BIG\ntiling.baseM = 128;\n#endif", "line 2: “baseM” is set under a condition"),
        ("if big:\n    baseM = 128", "line 2: “baseM” is set under a condition"),
        ("tileLength = 64\ntotalLength = 16,38", "line 2: totalLength cannot be"),
        ("{\n \"baseM\": 16,\n \"baseN\": 12", "breaks off in line 3"),
        ("{\n \"baseM\": 16,\n \"baseN\": 1.5\n}", "line 3: baseN cannot be"),
    ] {
        assert!(keys(text).is_err_and(|it| it.contains(cause)), "{text}: {:?}", keys(text));
    }
}

#[test]
fn a_log_s_noise_changes_nothing() {
    let noise = "[INFO] GE(9,demo): load /usr/lib/*.so, shape = (?, \"open\n[DEBUG] if (x) { depth += 2; /* \nls /opt/*\n* 2\n";
    let noisy: String = log().lines().map(|line| format!("{line}\n{noise}")).collect();
    assert_eq!(keys(&noisy), Ok(keys(&log()).expect("it is a tiling")));
}

#[test]
fn keys_that_stand_beside_a_marked_tiling_are_named() {
    let said = notes(&drop_one("", "t.txt", "dtype = float\ntiling.baseM = 16\n").expect("it is a tiling"));
    assert!(said.contains("Read 1 field from") && said.contains("Not used: “dtype”"), "{said}");
}

#[test]
fn one_text_gives_both_a_chip_and_a_tiling() {
    let read = |text: &str| settings("tileLength=64", text, Manner::Page).expect("it is read");
    let expected = drop_one("chip=910B3", "plog.log", log()).expect("it is a tiling").scenario;
    assert_eq!(read(&(PLATFORM.to_owned() + &log())).scenario, expected);
    assert_eq!(read(&(log() + PLATFORM)).scenario, expected);
    assert_eq!(read(PLATFORM).scenario.to_string(), "v=1&kernel=add&chip=Ascend910B3&tileLength=64");
    let both = read(&format!("{PLATFORM}tileLength = 128\nbuferNum = 2"));
    assert_eq!(both.scenario.to_string(), "v=1&kernel=add&chip=Ascend910B3&tileLength=128");
    assert!(notes(&both).ends_with("Not used: “buferNum”."), "{}", notes(&both));
}
