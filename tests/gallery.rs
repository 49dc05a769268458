//! The gallery shows what it says it shows. These tests run natively and, under `wasm-pack test`, in a browser.

use ascend_scenario::gallery::MISTAKES;
use ascend_scenario::{Language, Scenario, Severity, Status, Verdict, run};
#[cfg(target_arch = "wasm32")]
use wasm_bindgen_test::wasm_bindgen_test as test;

#[cfg(target_arch = "wasm32")]
wasm_bindgen_test::wasm_bindgen_test_configure!(run_in_browser);

#[test]
fn each_mistake_shows_its_finding() {
    assert!(MISTAKES.len() >= 12);
    for mistake in MISTAKES {
        let findings = run(mistake.scenario).findings;
        assert!(findings.iter().any(|it| it.code == mistake.code), "{}: {findings:?}", mistake.scenario);
        assert!(findings.iter().any(|it| it.severity != Severity::Note), "{}", mistake.scenario);
    }
}

#[test]
fn each_twin_passes_cleanly() {
    for mistake in MISTAKES {
        let (twin, report) = (mistake.repaired, run(mistake.repaired));
        let outcome = (report.status, report.values.verdict, report.values.mismatches);
        assert_eq!(outcome, (Status::Pass, Verdict::Pass, 0), "{twin}");
        for finding in &report.findings {
            assert!(
                finding.severity == Severity::Note && finding.code != mistake.code,
                "{twin}: {finding:?}"
            );
        }
    }
}

#[test]
fn each_has_two_sentences_in_both_languages() {
    for mistake in MISTAKES {
        let [en, zh] = [Language::English, Language::Chinese].map(|it| mistake.description.get(it));
        assert_eq!((en.split(". ").count(), zh.matches('。').count()), (2, 2), "{en}");
    }
}

/// The page finds the way from one of a pair to the other by the scenario alone.
#[test]
fn no_scenario_is_in_two_pairs() {
    let texts = MISTAKES.iter().flat_map(|mistake| [mistake.scenario, mistake.repaired]);
    let scenarios: Vec<_> = texts.map(|text| Scenario::parse(text).expect(text)).collect();
    for (position, scenario) in scenarios.iter().enumerate() {
        assert!(!scenarios[..position].contains(scenario), "{scenario}");
    }
}
