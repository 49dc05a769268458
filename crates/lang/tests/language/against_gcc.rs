//! Programs print the same here as when g++ compiles them.

use std::fmt::Write as _;
use std::io::Write as _;
use std::process::{Command, Stdio};

use super::{Dice, files_in, run};

/// What `text` prints when the machine's own compiler builds it. `CXX` names another than g++.
pub fn native_output(name: &str, text: &str) -> String {
    let program = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    let mut compiler = Command::new(std::env::var("CXX").unwrap_or("g++".into()))
        .args(["-std=c++17", "-w", "-fwrapv", "-fsigned-char", "-ffp-contract=off", "-x", "c++", "-", "-o"])
        .arg(&program)
        .stdin(Stdio::piped())
        .spawn()
        .expect("these tests need g++, or another C++ compiler in CXX");
    compiler.stdin.take().expect("it is piped").write_all(text.as_bytes()).expect("the compiler reads it");
    assert!(compiler.wait().is_ok_and(|status| status.success()), "{name} does not compile natively");
    let output = Command::new(program).current_dir(env!("CARGO_TARGET_TMPDIR")).output().expect("it runs");
    String::from_utf8_lossy(&output.stdout).into()
}

fn assert_same_output(name: &str, text: &str) {
    let ((printed, faults), expected) = (run(text), native_output(name, text));
    assert_eq!(faults, [], "{name}");
    assert!(!expected.is_empty(), "{name} prints nothing");
    for (number, (ours, theirs)) in printed.lines().zip(expected.lines()).enumerate() {
        assert_eq!(ours, theirs, "line {} that {name} prints", number + 1);
    }
    assert_eq!(printed, expected, "{name}");
}

#[test]
fn programs_print_the_same() {
    let programs = files_in("tests/language/programs");
    assert!(programs.len() >= 5);
    for (path, text) in programs {
        assert_same_output(&path.rsplit(['/', '\\']).next().unwrap().replace('.', "_"), &text);
    }
}

const TYPES: [&str; 10] = [
    "bool", "char", "int8_t", "uint8_t", "int16_t", "uint16_t", "int32_t", "uint32_t", "int64_t", "uint64_t",
];
const LITERALS: [&str; 14] = [
    "0",
    "1",
    "7",
    "127",
    "200",
    "255u",
    "32768",
    "65535",
    "2147483647",
    "0x80000000",
    "4294967295",
    "3000000000u",
    "-1",
    "0xfedcba9876543210",
];

/// An expression without undefined behaviour, given that signed overflow wraps.
fn expression(dice: &mut Dice, depth: u32) -> String {
    if depth == 0 {
        return if dice.below(3) == 0 {
            format!("({})", dice.pick(&LITERALS))
        } else {
            format!("v{}", dice.below(20))
        };
    }
    let [a, b] = [0, 1].map(|_| {
        let depth = dice.below(depth as usize) as u32;
        expression(dice, depth)
    });
    match dice.below(9) {
        0 => format!("({})({a})", dice.pick(&TYPES)),
        1 => format!("({}({a}))", dice.pick(&["-", "~", "!", "+"])),
        2 => format!("({a} {} (({b} & 126) + 1))", dice.pick(&["/", "%"])),
        3 => format!("({a} {} ({b} & 31))", dice.pick(&["<<", ">>"])),
        4 => format!("({} ? {a} : {b})", expression(dice, 0)),
        5 => format!("(int32_t)((float)({a}) / 1e11f * 3.5 - (double)(int16_t)({b}) / 7)"),
        _ => format!(
            "({a} {} {b})",
            dice.pick(&["+", "-", "*", "&", "|", "^", "<", "<=", "==", "!=", ">", "&&", "||"])
        ),
    }
}

#[test]
fn random_arithmetic_has_the_same_values_and_types() {
    let mut dice = Dice::new(7);
    let mut text = String::from(
        "#include <cstdint>\n#include <cstdio>\n\
         template <class T> void show(T x) { printf(\"%lld %d %d\\n\", (long long)x, (int)sizeof(T), T(-1) < T(0)); }\nint main() {\n",
    );
    for number in 0..20 {
        writeln!(text, "{} v{number} = {};", TYPES[number % 10], dice.pick(&LITERALS)).unwrap();
    }
    for _ in 0..1200 {
        writeln!(text, "show({});", expression(&mut dice, 4)).unwrap();
        let (target, assignment) = (dice.below(20), dice.pick(&["=", "+=", "-=", "*=", "^=", "|="]));
        writeln!(text, "v{target} {assignment} {};", expression(&mut dice, 2)).unwrap();
    }
    assert_same_output("arithmetic", &(text + "}"));
}
