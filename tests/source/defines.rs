//! Macros from `define.` keys, and from a sample's build.

use ascend_scenario::source::{SourceFile, build};
use ascend_scenario::{Code, Language, Scenario, run};
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

use crate::link;

const KERNEL: &str = "// Only this comment has REMARK.
#define FIXED 1
#define JOIN(a, b) a##b
#if 0
int dead = ELSEWHERE;
#endif
#ifdef fast_path
#endif
__global__ __vector__ void k() { int n = SCENARIO_NUM + FIXED + JOIN(PAS, TED); }";

fn note(keys: &str) -> Option<String> {
    let report = run(&link(KERNEL, &format!("numBlocks=1&define.PASTED=1&{keys}")));
    let note = report.findings.iter().find(|finding| finding.code == Code::UnusedDefine)?;
    Some([&note.message, &note.hint].map(|text| text.get(Language::English)).join(" "))
}

#[test]
fn a_define_that_has_no_effect_gets_a_note() {
    for (keys, words) in [
        ("define.SCENARIO_NUN=1", "uses define.SCENARIO_NUN. Did you mean SCENARIO_NUM?"),
        ("define.SCENARIO_NUM=1&define.FAST_PATH=1", "Did you mean fast_path?"),
        ("define.SCENARIO_NUM=1&define.REMARK=1", "Nothing in the source uses define.REMARK."),
        ("define.SCENARIO_NUM=1&define.FIXED=2", "the source defines or undefines FIXED before"),
    ] {
        assert!(note(keys).is_some_and(|note| note.contains(words)), "{keys}: {:?}", note(keys));
    }
    for used in ["fast_path=1", "ELSEWHERE=1", "ASCENDC_CUBE_ONLY=1"] {
        assert_eq!(note(&format!("define.SCENARIO_NUM=INNER&define.INNER=1&define.{used}")), None);
    }
}

#[test]
fn a_samples_build_gives_the_keys_that_the_user_has_not() {
    let lists = r#"set(CMAKE_ASC_ARCHITECTURES "dav-3510" CACHE STRING "")
        set(SCENARIO_NUM 1 CACHE STRING "")
        add_executable(demo k.asc)
        target_compile_definitions(demo PRIVATE SCENARIO_NUM=${SCENARIO_NUM} UNRELATED=1)
        if(SCENARIO_NUM EQUAL 2 AND CMAKE_ASC_ARCHITECTURES STREQUAL "dav-3510")
            add_definitions(-Dfast_path)
        endif()"#;
    let sources = [SourceFile { name: "k.asc".into(), text: KERNEL.into() }];
    for (given, readme, wanted) in [
        ("", "", "chip=dav-3510 define.SCENARIO_NUM=1"),
        ("", "```\ncmake -DSCENARIO_NUM=3 ..\n```", "chip=dav-3510 define.SCENARIO_NUM=3"),
        ("define.SCENARIO_NUM=2", "", "chip=dav-3510 define.fast_path=1"),
        ("define.SCENARIO_NUM=2&chip=910B1", "", ""),
    ] {
        let scenario = Scenario::parse(&format!("kernel=source&{given}")).unwrap();
        let keys = build::default_keys(lists, readme, &sources, &scenario);
        assert_eq!(
            keys.iter().map(|(key, value)| format!("{key}={value}")).collect::<Vec<_>>().join(" "),
            wanted
        );
    }
}
