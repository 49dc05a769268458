//! The rules of the chip, one small source each, in `tests/chip/cases/THEME/`. `CASES=text` runs those whose path has it.
//!
//! | A case's comment | Says |
//! |---|---|
//! | `// run: KEYS` | A scenario. There may be several |
//! | `// want: clean` | It passes with no error or warning, and its values match any formula |
//! | `// want: refused` | It does not compile, or the chip lacks the call, on a marked line |
//! | `// want: error` | It fails, with an error on a marked line |
//! | `// want: warning` | It has a warning or an error on a marked line |
//! | `// want: only-warning` | It passes, with a warning on a marked line |
//! | `// says: a\|b` | That finding's message or hint has one of these |
//! | `// never: a\|b` | No error or warning has any of these |
//! | `// prints: TEXT` | What `main` prints, with white space collapsed |
//! | `// <-- here` | Marks a line |
//!
//! A source that tests the macro `FIXED` runs again with it, and must then be clean.

use std::path::{Path, PathBuf};

use ascend_scenario::{Code, Finding, Language, Report, Severity, Status, Verdict, run};

use super::link;

struct Case {
    text: String,
}

impl Case {
    fn values(&self, key: &str) -> Vec<&str> {
        let start = format!("// {key}:");
        self.text.lines().filter_map(|line| line.strip_prefix(&start)).map(str::trim).collect()
    }

    /// Without the comments above, whose words could sway how the source is read.
    fn run(&self, keys: &str) -> Report {
        let code = self.text.lines().map(|line| if line.starts_with("// ") { "" } else { line });
        run(&link(&code.collect::<Vec<_>>().join("\n"), keys))
    }

    fn points_at_the_cause(&self, finding: &Finding) -> bool {
        let is_marked =
            |line: u32| self.text.lines().nth(line as usize - 1).is_some_and(|it| it.contains("// <-- here"));
        let says = |any: &&str| says(finding, any);
        finding.locations.iter().any(|place| is_marked(place.line)) && self.values("says").iter().all(says)
    }

    fn holds(&self, report: &Report, keys: &str) -> bool {
        let has = |is_it: fn(&Finding) -> bool| {
            report.findings.iter().any(|finding| is_it(finding) && self.points_at_the_cause(finding))
        };
        let mut loud = report.findings.iter().filter(|finding| finding.severity != Severity::Note);
        if loud.any(|finding| self.values("never").iter().any(|any| says(finding, any))) {
            return false;
        }
        let status = report.status;
        match self.values("want")[0] {
            "clean" => is_clean(report, keys),
            "refused" => has(|it| matches!(it.code, Code::CompileError | Code::UnsupportedOnChip)),
            "error" => status == Status::Fail && has(|it| it.severity == Severity::Error),
            "warning" => {
                matches!(status, Status::Pass | Status::Fail) && has(|it| it.severity != Severity::Note)
            }
            "only-warning" => status == Status::Pass && has(|it| it.severity == Severity::Warning),
            other => panic!("no case can want {other}"),
        }
    }

    fn problem(&self) -> Option<String> {
        let runs = self.values("run");
        assert!(!runs.is_empty(), "a case has no scenario");
        runs.into_iter().find_map(|keys| {
            let report = self.run(keys);
            let printed = report.source.as_ref().map_or("", |source| &source.host_printed);
            let prints = |wanted: &&str| wanted.split_whitespace().eq(printed.split_whitespace());
            if !self.holds(&report, keys) || !self.values("prints").iter().all(prints) {
                return Some(format!("with {keys}: {} {printed}", summary(&report)));
            }
            let fixed =
                self.text.contains("def FIXED").then(|| self.run(&format!("{keys}&define.FIXED=1")))?;
            (!is_clean(&fixed, keys)).then(|| format!("with {keys} and FIXED: {}", summary(&fixed)))
        })
    }
}

/// Whether its message or its hint has `any` of some words, which `|` parts.
fn says(finding: &Finding, any: &str) -> bool {
    let words = [&finding.message, &finding.hint].map(|text| text.get(Language::English)).join(" ");
    any.split('|').any(|part| words.to_lowercase().contains(&part.to_lowercase()))
}

fn is_clean(report: &Report, keys: &str) -> bool {
    report.status == Status::Pass
        && (!keys.contains("expect.") || report.values.verdict == Verdict::Pass)
        && report.findings.iter().all(|finding| finding.severity == Severity::Note)
}

fn summary(report: &Report) -> String {
    let loud = report.findings.iter().filter(|finding| finding.severity != Severity::Note).map(|finding| {
        let line = finding.locations.first().map(|place| place.line);
        format!("\n    {} {line:?} {}", finding.code.name(), finding.message.get(Language::English))
    });
    format!("{:?}{}", report.status, loud.collect::<String>())
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    folder.read_dir().expect("it is a folder").map(|entry| entry.expect("it can be listed").path())
}

#[test]
fn each_rule_of_the_chip_holds() {
    let wanted = std::env::var("CASES").unwrap_or_default();
    let themes = entries(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/chip/cases"));
    let paths: Vec<_> = themes
        .flat_map(|theme| entries(&theme))
        .filter(|path| path.to_string_lossy().contains(&wanted))
        .collect();
    assert!(!paths.is_empty());
    let problem = |path: &PathBuf| {
        let case = Case { text: std::fs::read_to_string(path).expect("it can be read") };
        Some(format!("{} {}", path.display(), case.problem()?))
    };
    let threads = std::thread::available_parallelism().map_or(1, usize::from);
    let problems: Vec<_> = std::thread::scope(|scope| {
        let shares: Vec<_> = (0..threads)
            .map(|first| paths.iter().skip(first).step_by(threads))
            .map(|share| scope.spawn(|| share.filter_map(problem).collect::<Vec<_>>()))
            .collect();
        shares.into_iter().flat_map(|share| share.join().expect("no case panics")).collect()
    });
    assert!(problems.is_empty(), "{}", problems.join("\n"));
}
