//! The kernels in `tests/kernels`. Each `// run: KEYS` in one is a scenario. In `fail`, `// expect: CODE` marks the line
//! of an error, and `// expect anywhere: CODE` names one that has no line. No other error may be found.

use std::path::Path;

use ascend_scenario::{Language, Severity, Status, Verdict, run};

use super::link;

/// What is wrong with the kernels of `folder`.
fn check(folder: &str) -> Vec<String> {
    let (mut wrong, mut runs) = (Vec::new(), 0);
    for entry in Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/kernels")
        .join(folder)
        .read_dir()
        .expect("the folder exists")
    {
        let entry = entry.expect("it can be listed");
        let (name, text) =
            (entry.file_name(), std::fs::read_to_string(entry.path()).expect("it can be read"));
        let marks = |mark: &'static str| {
            (1..)
                .zip(text.lines())
                .filter_map(move |(number, line)| Some((number, line.split_once(mark)?.1.trim())))
        };
        let expected: Vec<_> = marks("// expect:")
            .map(|(line, code)| (code, Some(line)))
            .chain(marks("// expect anywhere:").map(|mark| (mark.1, None)))
            .collect();
        assert!(
            marks("// run:").count() > 0 && expected.is_empty() == (folder == "pass"),
            "{name:?} lacks its marks"
        );
        for (_, keys) in marks("// run:") {
            let report = run(&link(&text, keys));
            let errors: Vec<_> =
                report.findings.iter().filter(|finding| finding.severity == Severity::Error).collect();
            let is_found = |&(code, line): &(&str, Option<u32>)| {
                errors.iter().any(|error| {
                    error.code.name() == code
                        && line.is_none_or(|line| error.locations.first().is_some_and(|at| at.line == line))
                })
            };
            let is_right = match folder {
                "pass" => (report.status, report.values.verdict) == (Status::Pass, Verdict::Pass),
                _ => {
                    expected.iter().all(is_found)
                        && errors.iter().all(|error| expected.iter().any(|it| it.0 == error.code.name()))
                }
            };
            if !is_right {
                let found = report.findings.iter().map(|it| {
                    format!(
                        "\n    {} {:?} {}",
                        it.code.name(),
                        it.locations.first().map(|at| at.line),
                        it.message.get(Language::English)
                    )
                });
                wrong.push(format!("{name:?} with {keys}: {:?}{}", report.status, found.collect::<String>()));
            }
            runs += 1;
        }
    }
    assert!(runs >= 4);
    wrong
}

#[test]
fn right_kernels_pass_and_are_verified() {
    assert_eq!(check("pass").join("\n"), "");
}

#[test]
fn wrong_kernels_have_their_errors_on_their_lines() {
    assert_eq!(check("fail").join("\n"), "");
}
