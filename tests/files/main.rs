//! Files in and out, as a drop on the page or the command's flags bring them.
#![cfg(not(target_arch = "wasm32"))]

mod exports;
mod source_tilings;
mod tilings;

use ascend_scenario::files::{Export, ExportedFile, Files, Import};
use ascend_scenario::view::{Answer, Query};
use ascend_scenario::{Code, Language, Progress, Report, Scenario, Session, Status, run};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const LOG_FIELDS: &str = "M 1024 N 640 Ka 256 Kb 256 singleCoreM 512 singleCoreN 640 singleCoreK 256 baseM 256 baseN 128 baseK 64 \
    depthA1 8 depthB1 2 depthAL1CacheUB 0 stepM 2 stepN 1 isBias 1 transLength 0 iterateOrder 0 usedL1Size 295424 batchM 1 stepKa 4 stepKb 1";

fn log() -> String {
    let fields: Vec<_> = LOG_FIELDS.split_whitespace().collect();
    let line = |field: &[&str]| {
        format!(
            "[INFO] ASCENDCKERNEL(9,demo):2026-01-02-03:04:05.006.007 [matmul_tiling_base.cpp:1][PrintTilingDataInfo] MatmulTiling: {:14}= {}\n",
            field[0], field[1]
        )
    };
    format!(
        "[INFO] RUNTIME(9,demo): device N = 0\n{}[INFO] 完成\n",
        fields.chunks(2).map(line).collect::<String>()
    )
}

fn export(scenario: &str, what: Export) -> (String, Vec<u8>) {
    let mut session = Session::default();
    session.run(scenario);
    let Answer::File(Ok(ExportedFile { name, bytes })) = session.ask(&Query::Export(what)) else {
        panic!("no file")
    };
    (name, bytes)
}

fn drop_on(scenario: &str, files: Vec<(String, Vec<u8>)>) -> Result<Import, String> {
    let import = Import::new(&Scenario::parse(scenario).expect("it is well formed"), &Files::default());
    import.dropped(files).map_err(|finding| finding.message.get(Language::English).into())
}

fn drop_one(scenario: &str, name: &str, contents: impl Into<Vec<u8>>) -> Result<Import, String> {
    drop_on(scenario, vec![(name.into(), contents.into())])
}

fn notes(import: &Import) -> String {
    import.notes.iter().map(|note| note.get(Language::English)).collect::<Vec<_>>().join(" ")
}

fn report(import: &Import) -> Report {
    let mut session = Session::default();
    session.start_with(&import.scenario.to_string(), &import.files);
    while session.step(u64::MAX) != Progress::Finished {}
    session.report().expect("it has finished").clone()
}

/// What is said of an output in which `is_damaged` picks the elements.
fn summary(scenario: &str, is_damaged: impl Fn(usize) -> bool) -> String {
    let (name, mut bytes) =
        export(scenario, Export::Raw(if scenario.contains("kernel") { "c" } else { "z" }.into()));
    bytes
        .chunks_mut(4)
        .enumerate()
        .filter(|(index, _)| is_damaged(*index))
        .for_each(|(_, element)| element.fill(0x7f));
    let report = report(&drop_one(scenario, &name, bytes).expect("it fits"));
    report.breakdown.expect("it is wrong").summary.get(Language::English).into()
}

#[test]
fn a_devices_mistakes_are_placed() {
    assert_eq!(
        summary("kernel=splitm", |index| index / 127 == 126),
        "All 127 wrong elements are in the last row of the M tail (V1's half of a block)."
    );
    assert_eq!(
        summary("kernel=splitm", |index| index % 127 == 126),
        "All 127 wrong elements are in the last column of the N tail (cores 2 to 3)."
    );
    assert_eq!(
        summary("kernel=splitm", |index| index / 127 % 64 >= 32),
        "All 8,001 wrong elements are in V1's half of a block."
    );
    assert_eq!(
        summary("scheme=even&tileLength=512", |index| index / 512 == 14),
        "All 512 wrong elements are in core 3 (tile 2)."
    );
    assert_eq!(
        summary("scheme=even&shape=1000&copy=pad", |index| index % 125 >= 120),
        "All 40 wrong elements are in the last, partial 32 bytes of a tile."
    );
    assert!(summary("scheme=even", |index| index % 100 == 0).contains("spread over 8 of 8 cores"));
    assert_eq!(
        summary("scheme=even", |index| index >= 8192),
        "All 8,192 wrong elements are in cores 4 to 7."
    );
}

#[test]
fn a_folder_of_npy_files_sets_the_kernel_the_type_and_the_shape() {
    let source = "kernel=matmul&M=33&N=50&K=20&dtype=bfloat16&outType=half&seed=9";
    let files = ["a", "b", "bias", "golden", "c"].map(|name| export(source, Export::Npy(name.into())));
    let mut files: Vec<_> = files
        .into_iter()
        .map(|(name, bytes)| (format!("样例\\build\\{}", name.to_uppercase()), bytes))
        .collect();
    files.extend([("CMakeLists.txt".into(), b"M = 5".into()), ("build.log".into(), b"done".into())]);
    let report = report(&drop_on("kernel=add", files).expect("they fit"));
    assert_eq!((report.status, &report.values.hash), (Status::Pass, &run(source).values.hash));
    assert!(report.findings.iter().any(|finding| finding.code == Code::FromFiles
        && finding.hint.get(Language::English).contains("cannot carry files")));
}

#[test]
fn given_inputs_replace_the_seeded_ones_and_a_golden_file_the_reference() {
    let [x, y, golden] = ["x", "y", "golden"].map(|name| export("seed=5", Export::Raw(name.into())));
    assert_eq!(
        report(&drop_on("seed=1", vec![x.clone(), y]).expect("they fit")).values.hash,
        run("seed=5").values.hash
    );
    assert_eq!(report(&drop_on("seed=1", vec![x, golden]).expect("they fit")).status, Status::Invalid);
}

#[test]
fn a_wrong_file_gets_its_cause_named() {
    let npy = |scenario, name: &str| export(scenario, Export::Npy(name.into()));
    for (result, cause) in [
        (
            drop_one("", "input_x.bin", [1; 16_384]),
            "16,384 bytes is 8,192 halves or 4,096 floats; the shape needs 16,384",
        ),
        (drop_one("", "数据.bin", [1; 64]), "does not say which tensor"),
        (drop_one("", "input_x.npy", [1; 64]), "no .npy file"),
        (
            drop_on("", vec![npy("shape=5", "x"), npy("shape=6", "y")]),
            "it holds float[5], but x is float[6]. That follows from “input_y.npy”",
        ),
        (drop_on("", vec![npy("", "x"), export("", Export::Raw("x".into()))]), "the same tensor"),
        (drop_one("", "tiling.txt", "baseM = 16\nbaseN = -1\n"), "line 2: baseN cannot be “-1”"),
        (drop_one("", "tiling.txt", "baseM = 16\nbaseM = 32\n"), "two values, in lines 1, 2"),
        (drop_one("", "tiling.bin", [0, 0, 0, 7].repeat(48)), "192 bytes"),
        (drop_one("", "notes.txt", "hello"), "no tiling field"),
        (drop_one("", "tiling.txt", "baseM = 16 + rows"), "baseM cannot be “16 + rows”"),
        (drop_one("", "plog.log", "[WARN] MatmulApi Tiling : baseM is 0\n"), "It logged “baseM is 0”"),
        (
            drop_one("", "plog.log", log().replace("batchM        = 1", "batchM = 2")),
            "batch matmul is not modelled",
        ),
        (drop_one("", "x.npy", b"PK\x03\x04"), "it is a zip"),
        (
            drop_one("", "a.ini", "[version]\nSoC_version=Ascend035\nNpuArch=3505\n"),
            "“Ascend035” has no NpuArch",
        ),
    ] {
        assert!(result.as_ref().is_err_and(|message| message.contains(cause)), "{cause}: {:?}", result.err());
    }
}

#[test]
fn a_log_gives_its_last_tiling_and_says_what_it_lacks() {
    let import =
        drop_one("chip=910B3", "plog.log", log().replace("1024", "2048") + &log()).expect("it is a tiling");
    assert!(
        import
            .scenario
            .to_string()
            .starts_with("v=1&kernel=matmul&chip=Ascend910B3&M=1024&N=640&K=256&isBias=1&singleCoreM=512")
    );
    for part in
        ["2 tilings", "left to the tiler: ", "usedCoreNum", "dbL0C", "assumed: chip=Ascend910B3, dtype=half"]
    {
        assert!(notes(&import).contains(part), "{part}: {}", notes(&import));
    }
    assert_eq!(report(&import).status, Status::Pass);
}

#[test]
fn host_code_and_logs_are_read_as_they_are_written() {
    let constants = "constexpr int32_t TOTAL_LENGTH = 8 * 2048;\nconstexpr int32_t USE_CORE_NUM = 4;\n\
        constexpr int32_t TILE_LENGTH = TOTAL_LENGTH / USE_CORE_NUM / 16;";
    let host = "const uint32_t N = 4;\ncontext->SetBlockDim(N);\ntiling.set_totalLength(1024 * N);";
    let printed = "tiling.usedCoreNum = 2\ntiling.M = 1024\ntiling.N = 640\n";
    for (text, parts) in [
        (constants.to_owned(), &["shape=16384", "numBlocks=4", "tileLength=256"][..]),
        (host.into(), &["shape=4096", "numBlocks=4"]),
        (
            "[add_tiling.cpp:45] totalLength = 1000, tileLength = 128".into(),
            &["shape=1000", "tileLength=128"],
        ),
        (
            "blockDim = 4\nM = 256\nbaseM = 64".into(),
            &["kernel=matmul", "usedCoreNum=4", "dtype=bfloat16", "seed=4"],
        ),
        (log() + printed, &["usedCoreNum=2", "baseK=64"]),
        (
            log().replace("batchM        = 1", "batchM = 2") + &log() + &log().replace("= 64\n", "= 32\n"),
            &["M=1024", "baseK=32"],
        ),
    ] {
        let scenario =
            drop_one("dtype=bf16&seed=4", "a.txt", text).expect("it is a tiling").scenario.to_string();
        assert!(
            parts.iter().all(|part| scenario.split('&').any(|pair| pair == *part)),
            "{parts:?}: {scenario}"
        );
    }
}

#[test]
fn a_sample_without_a_bias_and_with_b_transposed_passes_as_it_is() {
    let source = "kernel=matmul&M=33&N=50&K=20&transB=1&isBias=0";
    let mut files = ["a", "b", "golden"].map(|name| export(source, Export::Npy(name.into()))).to_vec();
    files.extend([("pytest.ini".into(), b"[pytest]".into()), ("build/a.bin".into(), vec![0; 3])]);
    let report = report(&drop_on("", files).expect("they fit"));
    assert_eq!((report.status, report.values.hash), (Status::Pass, run(source).values.hash));
}

#[test]
fn the_simulation_gives_a_second_opinion_on_files() {
    let said = |scenario: &str, files: &[(&str, &str)]| {
        let files = files.iter().map(|(source, name)| export(source, Export::Raw((*name).into()))).collect();
        let findings = report(&drop_on(scenario, files).expect("they fit")).findings;
        findings
            .iter()
            .flat_map(|finding| [&finding.message, &finding.hint])
            .map(|text| text.get(Language::English))
            .collect::<String>()
    };
    let (doubt, lossy) = ("probably not the result of these inputs", "scheme=even&shape=1000");
    assert!(said("", &[("", "x"), ("", "y"), ("seed=2", "golden")]).contains(doubt));
    assert!(said("", &[("", "x"), ("", "y"), ("seed=2", "golden"), ("", "z")]).contains(doubt));
    assert!(!said("", &[("", "x"), ("", "y"), ("", "golden"), ("seed=2", "z")]).contains(doubt));
    assert!(said(lossy, &[(lossy, "z")]).contains("in exactly these elements"));
    assert!(said(lossy, &[("shape=1000", "z")]).contains("may not be the tiling that ran"));
    assert!(said("tileLength=1000000&scheme=even", &[("", "z")]).contains("was not compared"));
}

#[test]
fn exported_json_brings_back_the_whole_run() {
    for source in [
        "chip=310P3&chip.ub=65536&chip.aic=4&scheme=even&shape=1000&tileLength=48&offsetStep=current",
        "kernel=splitm&dtype=float&transB=1&chip.l0c=131072",
    ] {
        let read = report(&drop_on("", vec![export(source, Export::TilingJson)]).expect("it is a tiling"));
        assert_eq!(read.scenario.split("&auto=").next(), run(source).scenario.split("&auto=").next());
    }
}

#[test]
fn a_platform_file_gives_its_chip() {
    let ini = |name: &str, cores: u32| {
        format!(
            "# [x]\n[version]\nSoC_version={name}\nCCEC_AIC_version=dav-c310-cube\n[SoCInfo]\nai_core_cnt={cores}\nvector_core_cnt=64\nmemory_size=\n[AICoreSpec]\nub_size=253952\n[VectorCoreSpec]\nub_size=1\n"
        )
    };
    let chip =
        |ini: String| drop_one("chip.l1=64", "芯片.INI", ini).map(|import| import.scenario.to_string());
    assert_eq!(chip(ini("Ascend950DT_9581", 32)).as_deref(), Ok("v=1&kernel=add&chip=Ascend950DT_9581"));
    assert_eq!(
        chip(ini("Ascend910_9589", 30)).as_deref(),
        Ok("v=1&kernel=add&chip=Ascend950PR_9589&chip.aic=30")
    );
}

#[test]
fn the_zip_is_laid_out_as_the_samples_are() {
    let zip = String::from_utf8_lossy(&export("kernel=splitm", Export::Zip).1).into_owned();
    for path in
        ["input/x1_gm.bin", "input/x2_gm.bin", "input/bias_gm.bin", "output/golden.bin", "output/output.bin"]
    {
        assert_eq!(zip.matches(path).count(), 2, "{path}");
    }
    assert_eq!(
        export("numBlocks=2500&shape=20000", Export::CoresCsv).1.split(|byte| *byte == b'\n').count(),
        2502
    );
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 100, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn an_exported_tiling_reads_back(shape in [1..600, 1..600, 1..600], base in 1..5, kernel in 0..3_usize, form in 0..3_usize) {
        let ([m, n, k], base) = (shape, 16 * base);
        let (blank, rest) = match kernel {
            0 => ("kernel=add", format!("shape={}&tileLength={base}", m * n)),
            _ => (["kernel=splitm", "kernel=matmul"][kernel - 1], format!("M={m}&N={n}&K={k}&baseM={base}")),
        };
        let what = [Export::TilingCpp, Export::TilingJson, Export::TilingBinary][if kernel == 0 { form % 2 } else { form }].clone();
        let source = format!("{blank}&{rest}&values=off");
        let import = drop_on(&format!("{blank}&values=off"), vec![export(&source, what)]).expect("it is a tiling");
        let (read, original) = (report(&import), run(&source));
        prop_assert_eq!((read.tiling, read.values.total), (original.tiling, original.values.total));
    }

    #[test]
    fn any_file_is_read_or_refused_with_a_reason(name in "(input_x|golden|tiling|x1_gm|芯片)\\.(bin|npy|ini|log)", bytes in prop_oneof![any::<Vec<u8>>(), prop::collection::vec(0..3_u8, 200)]) {
        match drop_one("values=off", &name, bytes) {
            Ok(import) => prop_assert!(Scenario::parse(&import.scenario.to_string()).is_ok()),
            Err(message) => prop_assert!(message.contains(&name)),
        }
    }
}
