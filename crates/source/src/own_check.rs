//! What a program says of its own results: whether a line that it printed announces a failure or a pass.

use alloc::{string::String, vec::Vec};

use ascend_lang::SourceFile;

/// Chinese has no spaces to find words by, so its phrases become English words first. The longer come first.
const CHINESE: [(&str, &str); 24] = [
    ("不达标", "failed"),
    ("不合格", "failed"),
    ("没有通过", "failed"),
    ("未通过", "failed"),
    ("不通过", "failed"),
    ("失败", "failed"),
    ("不一致", "mismatch"),
    ("不匹配", "mismatch"),
    ("不正确", "wrong"),
    ("有误", "wrong"),
    ("出错", "wrong"),
    ("错误码", "code"),
    ("错误", "errors"),
    ("未发现", "no"),
    ("没有", "no"),
    ("无法", "cannot"),
    ("无", "no"),
    ("通过", "passed"),
    ("率", "ratio"),
    ("比例", "ratio"),
    ("阈值", "threshold"),
    ("用例", "case"),
    ("第", "index"),
    ("索引", "index"),
];

const FAILURES: &[&str] = &[
    "fail",
    "fails",
    "failed",
    "failure",
    "failures",
    "mismatch",
    "mismatched",
    "mismatches",
    "errors",
    "wrong",
    "incorrect",
];
const PASSES: &[&str] = &["pass", "passed", "passes"];
/// After "not", these announce a failure.
const AGREEMENTS: &[&str] = &["pass", "passed", "match", "matched", "equal", "correct"];
/// What can stand between a word of failure and its count.
const FILLERS: &[&str] = &[
    "count", "cnt", "num", "number", "total", "found", "is", "element", "elements", "test", "tests", "case",
    "cases", "value", "values",
];
/// A word of failure before one of these names a quantity, which may well be within its limit.
const MEASURES: &[&str] = &["ratio", "rate", "threshold", "tolerance", "tol", "limit", "allowed"];
/// A number after one of these counts nothing: "case 0 failed".
const LABELS: &[&str] =
    &["test", "case", "block", "core", "index", "element", "device", "round", "step", "row"];
/// What a line about the results speaks of.
const RESULTS: &[&str] =
    &["verif", "accura", "result", "test", "golden", "校验", "验证", "精度", "结果", "测试", "比对"];

/// The ASCII words and the numbers, in lower case. `wrongNum` is two words.
fn words(clause: &str) -> Vec<String> {
    let mut spaced = String::new();
    let mut previous = ' ';
    for c in clause.chars() {
        if c.is_ascii_uppercase() && previous.is_ascii_lowercase() {
            spaced.push(' ');
        }
        spaced.push(if c.is_ascii_alphanumeric() || c == '.' { c.to_ascii_lowercase() } else { ' ' });
        previous = c;
    }
    spaced
        .split(' ')
        .map(|word| word.trim_matches('.'))
        .filter(|word| !word.is_empty())
        .map(Into::into)
        .collect()
}

fn clauses(line: &str) -> Vec<Vec<String>> {
    let translate = |line: String, (chinese, english): &(&str, &str)| {
        line.replace(chinese, &[" ", english, " "].concat())
    };
    CHINESE.iter().fold(line.into(), translate).split([',', ';', '|', '，', '；', '。']).map(words).collect()
}

fn is_among(word: Option<&String>, list: &[&str]) -> bool {
    word.is_some_and(|word| list.contains(&word.as_str()))
}

fn number(word: &str) -> Option<f64> {
    word.parse().ok().filter(|_| word.starts_with(|c: char| c.is_ascii_digit()))
}

/// Whether the words around one say that there is none of it: "no errors", "0 tests failed", "failed: 0".
fn is_denied(before: &[String], after: &[String]) -> bool {
    let is_filler = |word: &&String| FILLERS.contains(&word.as_str());
    let mut later = after.iter().skip_while(is_filler);
    let count_after = later.next().and_then(|word| number(word));
    let mut earlier = before.iter().rev().skip_while(is_filler);
    let is_none_before = match earlier.next().map(String::as_str) {
        Some("no" | "not" | "without" | "zero" | "none") => true,
        Some("0") => !is_among(earlier.next(), LABELS),
        _ => false,
    };
    match count_after {
        // In "0 failed 9 passed" the 9 belongs to the next word.
        Some(_) if is_none_before && later.next().is_some() => true,
        // In "3 failed 0 passed" so does the 0.
        Some(_) if before.last().is_some_and(|it| number(it).is_some()) && is_among(after.get(1), PASSES) => {
            false
        }
        Some(count) => count == 0.0,
        None => is_none_before,
    }
}

/// Whether the words around "passed" take it back: "passed: false", "pass = 0", "60/64 passed".
fn is_short_of_a_pass(before: &[String], after: &[String]) -> bool {
    let is_a_part = |part: &String, whole: &String| {
        number(part).zip(number(whole)).is_some_and(|(part, whole)| part < whole)
    };
    let counted: Vec<&String> =
        before.iter().filter(|word| *word != "of" && !FILLERS.contains(&word.as_str())).collect();
    // "Test 1/5 passed" counts the tests so far.
    let is_progress = is_among(before.first(), LABELS);
    match (after, &counted[..]) {
        ([only], _) if ["false", "no", "0"].contains(&only.as_str()) => true,
        ([part, whole], _) if is_a_part(part, whole) => true,
        (_, [.., part, whole]) => !is_progress && is_a_part(part, whole),
        _ => false,
    }
}

fn announces_failure(clause: &[String]) -> bool {
    clause.iter().enumerate().any(|(place, word)| {
        let before = &clause[..place];
        let after = &clause[place + 1..];
        let is_failure = match word.as_str() {
            "not" => return is_among(after.first(), AGREEMENTS),
            word if PASSES.contains(&word) => return is_short_of_a_pass(before, after),
            "false" | "ng" if after.is_empty() => {
                return before.iter().any(|word| RESULTS.iter().any(|start| word.starts_with(start)));
            }
            // Alone it is mostly a difference, as in "max error: 0.001".
            "error" if is_among(after.first(), &["count", "cnt", "num"]) => true,
            "error" if before.is_empty() => {
                after.iter().take(2).all(|it| number(it).is_none()) && !is_among(after.first(), &["code"])
            }
            "error" => {
                after.is_empty() && is_among(before.last(), &["result", "check", "compare", "precision"])
            }
            word => FAILURES.contains(&word),
        };
        is_failure && !is_among(after.first(), MEASURES) && !is_denied(before, after)
    })
}

/// Whether a printed line announces a failure. "0 errors", "failed: 0" and "error ratio: 0.0" do not.
pub fn says_failure(line: &str) -> bool {
    line.to_ascii_lowercase().contains("[error]") || clauses(line).iter().any(|it| announces_failure(it))
}

/// Whether `main` has announced a pass, and could have announced that its results fail.
pub(crate) fn says_pass(printed: &str, sources: &[SourceFile]) -> bool {
    let is_pass = |clause: &Vec<String>| clause.iter().any(|word| PASSES.contains(&word.as_str()));
    let could_say_failure = |line: &str| {
        let mut literals = line.split('"').skip(1).step_by(2);
        !line.trim_start().starts_with("//")
            && literals.any(|literal| says_failure(&literal.replace("\\n", " ")))
            && RESULTS.iter().any(|word| line.to_ascii_lowercase().contains(word))
    };
    printed.lines().any(|line| clauses(line).iter().any(is_pass))
        && sources.iter().flat_map(|file| file.text.lines()).any(could_say_failure)
}
