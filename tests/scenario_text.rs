//! The text form of a scenario, as people type it and as links reach them.

use ascend_scenario::{Key, Language, Scenario, looks_like_scenario};

fn canonical(text: &str) -> String {
    Scenario::parse(text).unwrap_or_else(|problems| panic!("{text}: {problems:?}")).to_string()
}

fn complaint(text: &str) -> String {
    let problems = Scenario::parse(text).expect_err(text);
    format!("{} {}", problems[0].message.get(Language::English), problems[0].hint.get(Language::English))
}

#[test]
fn shapes_are_read_in_every_usual_spelling() {
    for shape in [
        "8x2048",
        "8,2048",
        "[8, 2048]",
        "(8, 2048)",
        "8*2048",
        "8×2048",
        "［８，2048］",
        "8 X 2048",
        "%5B8,%202048%5D",
        "torch.Size([8, 2048])",
        "TensorShape([8, 2048])",
        "8x2K",
        "2**3 x 2**11",
        "(8, 2_048)",
    ] {
        assert_eq!(canonical(&format!("shape={shape}")), "v=1&kernel=add&shape=8x2048", "{shape}");
    }
    assert_eq!(canonical("shape=(8,)"), "v=1&kernel=add&shape=8");
}

#[test]
fn case_spaces_and_aliases_do_not_matter() {
    assert_eq!(
        canonical(" BLOCKDIM = 1,024 & Dtype=FP16&chip=a3&rtol=1e+2&"),
        "v=1&kernel=add&chip=Ascend910_9391&dtype=half&numBlocks=1024&rtol=100"
    );
}

#[test]
fn numbers_sizes_and_types_are_read_as_people_type_them() {
    for (typed, read) in [
        ("chip.ub=192KB", "chip.ub=196608"),
        ("chip.l1=０.５ MiB", "chip.l1=524288"),
        ("chip.ub=192*1024", "chip.ub=196608"),
        ("tileLength=8 KB", "tileLength=2048"),
        ("tileLength=8 KB&dtype=half", "dtype=half&tileLength=4096"),
        ("tileLength=0x400", "tileLength=1024"),
        ("shape=1e3", "shape=1000"),
        ("shape=2**20", "shape=1048576"),
        ("shape=1MB", "shape=262144"),
        ("shape=0xff", "shape=255"),
        ("seed=16384U", "seed=16384"),
        ("errorTol=0.1%25", "errorTol=0.001"),
        ("dtype=torch.float16", "dtype=half"),
        ("dtype=np.float32", "dtype=float"),
        ("dtype=dtype('int16')", "dtype=int16"),
        ("dtype=DT_FLOAT16", "dtype=half"),
        ("dtype=ge::DT_BF16", "dtype=bfloat16"),
        ("dtype=ACL_FLOAT16", "dtype=half"),
    ] {
        assert_eq!(canonical(typed), format!("v=1&kernel=add&{read}"), "{typed}");
    }
}

#[test]
fn a_type_is_not_told_to_be_another() {
    assert!(complaint("dtype=flaot16").contains("Did you mean float16?"));
    for text in ["dtype=torch.float64", "dtype=uint8", "kernel=matmul&dtype=int8&outType=float16"] {
        assert!(!complaint(text).contains("Did you mean"), "{}", complaint(text));
    }
}

#[test]
fn a_doubtful_spelling_keeps_its_meaning_and_says_so() {
    assert_eq!(canonical("shape=16,384"), "v=1&kernel=add&shape=16x384");
    assert_eq!(canonical("shape=0x100"), "v=1&kernel=add&shape=0x100");
    let said =
        |text| -> String { Scenario::readings(text).iter().map(|it| it.get(Language::English)).collect() };
    for (text, parts) in [
        ("https://example.org/#shape=16%2C384", ["as 16 × 384", "write 16384"]),
        ("shape=0x100", ["as 0 × 100, an empty tensor", "write 256"]),
        ("shape=8x0", ["extent of 0", "empty"]),
        ("tileLength=8KB&dtype=half", ["4,096 half elements", "leave the unit out"]),
        ("shape=10k", ["as 10240", "K is 1,024"]),
        ("kernel=source&tensor.x=half:16,384", ["tensor.x", "write 16384"]),
        ("kernel=source&arg.n=1,024", ["as a list", "write 1024"]),
        ("kernel=source&tiling.n=8KB", ["as 8192", "counts elements"]),
    ] {
        assert!(parts.iter().all(|part| said(text).contains(part)), "{text}: {}", said(text));
    }
    for text in [
        "shape=8,2048",
        "shape=[16,384]",
        "shape=8x128&tileLength=1,024&chip.ub=192KB",
        "kernel=source&arg.n=128,128",
    ] {
        assert_eq!(said(text), "", "{text}");
    }
}

#[test]
fn links_survive_chat_programs() {
    let clean = "v=1&kernel=add&dtype=half&shape=8x2048";
    for link in [
        "https://example.org/play/#v=1&kernel=add&dtype=half&shape=8x2048",
        "see https://example.org/#v=1&kernel=add&dtype=half&shape=8x2048, it fails",
        "看这个：https://example.org/#v=1&kernel=add&dtype=half&shape=8x2048。为什么错了？",
        "(https://example.org/#v=1&kernel=add&dtype=half&shape=[8, 2048]).",
        "<https://example.org/#v=1&kernel=add&dty\r\npe=half&shape=8x2048>",
        "https://example.org/#v=1&amp;kernel=add&amp;dtype=half&amp;shape=8x2048",
        "https://example.org/#v%3D1%26kernel%3Dadd%26dtype%3Dhalf%26shape%3D8x2048",
        "https://example.org/#v=1%26kernel=add%26dtype=half%26shape=8x2048",
        "https://go.example/?to=https%3A%2F%2Fexample.org%2F%23v%3D1%26dtype%3Dhalf%26shape%3D8x2048",
        "\u{feff}\u{1b}[4m'kernel=add&dtype=half&shape=8x2048'\u{1b}[0m",
    ] {
        assert!(looks_like_scenario(link), "{link}");
        assert_eq!(canonical(link), clean, "{link}");
    }
    assert!(!looks_like_scenario("2048") && !looks_like_scenario("https://example.org/?page=2"));
}

#[test]
fn bad_text_gets_its_cause_named() {
    for (text, cause) in [
        ("tileLenght=64", "Did you mean tileLength?"),
        ("chip=910Z", "chip cannot be “910Z”"),
        ("v=99", "format v=99"),
        ("shape=1,000", "Write thousands without one"),
        ("numBlocks=-1", "whole number from 0"),
        ("numBlocks=1,5", "whole number from 0"),
        ("numBlocks=8KB", "not counted in that unit"),
        ("tileLength=1.000", "whole number from 0"),
        ("tileLength=6B", "no whole number of float elements"),
        ("shape=8,2KB", "whole numbers"),
        ("numBlocks=", "numBlocks has no value"),
        ("numBlocks=2&blockDim=3", "given twice"),
        ("M=16", "not a key of kernel=add"),
        ("tileNum=8", "Only scheme=even"),
        ("kernel=splitm&dtype=int8", "half, bfloat16, float"),
        ("rtol=nan", "rtol cannot be"),
        ("numBlocks=2&auto=numBl", "cut short"),
        ("kernel", "key=value"),
        ("https://example.org/play/", "holds no scenario"),
        ("chip=910b9", "Did you mean Ascend910B1?"),
    ] {
        assert!(complaint(text).contains(cause), "{text}: {}", complaint(text));
    }
}

#[test]
fn a_damaged_link_keeps_what_can_be_read() {
    let (scenario, problems) = Scenario::salvage("kernel=splitm&M=64&N=6?4&baseM=32&bas");
    assert_eq!(scenario.to_string(), "v=1&kernel=splitm&M=64&baseM=32");
    assert_eq!(problems.len(), 2);
}

#[test]
fn auto_keys_of_a_link_are_released_by_the_first_edit() {
    let mut scenario = Scenario::parse("numBlocks=3&tileLength=64&auto=tileLength").unwrap();
    assert!(scenario.is_set(Key::NumBlocks) && !scenario.is_set(Key::TileLength));
    assert_eq!(scenario.get(Key::TileLength).unwrap().to_string(), "64");
    scenario.set(Key::Shape, "100").unwrap();
    assert_eq!(scenario.to_string(), "v=1&kernel=add&shape=100&numBlocks=3");
}

#[test]
fn an_edit_drops_keys_that_no_longer_apply() {
    let mut scenario = Scenario::parse("scheme=even&tileNum=4").unwrap();
    scenario.set(Key::Scheme, "balanced").unwrap();
    assert_eq!(scenario.to_string(), "v=1&kernel=add&scheme=balanced");
}
