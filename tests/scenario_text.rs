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
