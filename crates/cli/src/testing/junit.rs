//! A test's result as JUnit XML: a test case for each failure, or a single one that says how it ended.

use ascend_scenario::search::{Found, Trial};
use ascend_scenario::{Language, Status, Text};

use crate::readable::brief;
use crate::terminal::plain;

/// XML 1.0 has no way to write most control characters.
fn escaped(text: &str) -> String {
    let entities =
        [('&', "&amp;"), ('<', "&lt;"), ('>', "&gt;"), ('"', "&quot;"), ('\u{fffe}', ""), ('\u{ffff}', "")];
    entities.into_iter().fold(plain(text), |text, (character, entity)| text.replace(character, entity))
}

/// `element` is `failure` or `error`.
fn problem(element: &str, kind: &str, message: &str, detail: &str) -> String {
    format!(
        "      <{element} type=\"{kind}\" message=\"{}\">{}</{element}>\n",
        escaped(message),
        escaped(detail)
    )
}

fn case(name: &str, place: &str, body: &str) -> String {
    format!(
        "    <testcase classname=\"ascend-sim\" name=\"{}\"{place}>\n{body}    </testcase>\n",
        escaped(name)
    )
}

fn failure(trial: &Trial, language: Language) -> Option<String> {
    let root = trial.findings.first()?;
    let location = root.locations.first();
    let place = location.map(|it| format!(" file=\"{}\" line=\"{}\"", escaped(&it.file), it.line));
    let message = root.message.get(language);
    let detail = [message, root.hint.get(language), &brief(&trial.scenario)].join("\n");
    let name = format!("{} {}", root.code.name(), trial.label);
    Some(case(
        name.trim_end(),
        &place.unwrap_or_default(),
        &problem("failure", root.code.name(), message, &detail),
    ))
}

/// `objection` is why `--strict` does not accept a test that passes.
pub fn report(found: &Found, objection: Option<&Text>, language: Language) -> String {
    let summary = found.summary.get(language);
    let mut cases: Vec<String> = found.trials.iter().filter_map(|trial| failure(trial, language)).collect();
    let failures = cases.len() + usize::from(objection.is_some());
    let is_refused = !matches!(found.status, Status::Pass | Status::Fail);
    if cases.is_empty() {
        let body = match objection {
            Some(objection) => problem("failure", "strict", objection.get(language), summary),
            None if is_refused => problem("error", found.status.name(), summary, summary),
            None => String::new(),
        };
        cases.push(case("test", "", &body));
    }
    let counts =
        format!("tests=\"{}\" failures=\"{failures}\" errors=\"{}\"", cases.len(), u8::from(is_refused));
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {counts}>\n  <testsuite name=\"ascend-sim test\" {counts}>\n{}    <system-out>{}</system-out>\n  </testsuite>\n</testsuites>\n",
        cases.concat(),
        escaped(summary)
    )
}
