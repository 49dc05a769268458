//! The reference entry of each finding code. Every example in it is run.

use ascend_scenario::files::{Export, Files, Import, Role};
use ascend_scenario::view::{Answer, Query};
use ascend_scenario::{
    Code, Finding, Kernel, Language, Progress, Scenario, Session, Severity, Status, Text, run,
};

use crate::examples::KERNEL_EXAMPLES;
use crate::source_findings;

const KERNEL_SOURCES: &str = include_str!("../mistakes/examples.rs");

/// A scenario with the finding, and one that passes without it.
fn scenario_example(code: Code) -> Option<(&'static str, &'static str)> {
    Some(match code {
        Code::InvalidScenario => ("kernel=add&tileLenght=64", "kernel=add&tileLength=64"),
        Code::NotModelled => ("kernel=splitm&Ka=64", "kernel=splitm&Ka=63"),
        Code::OverBudget => ("shape=100000000&values=on", "shape=100000000&values=off"),
        Code::UnsupportedOnChip => ("dtype=bfloat16&chip=910B1", "dtype=bfloat16&chip=950"),
        Code::IllegalLaunch => ("shape=1048576&numBlocks=65536", "shape=1048576&numBlocks=48"),
        Code::IllegalTiling => ("kernel=splitm&baseM=40", "kernel=splitm&baseM=48"),
        Code::CapacityExceeded => (
            "scheme=half-ub&dtype=half&shape=1048576",
            "scheme=half-ub&dtype=half&shape=1048576&tileLength=15680",
        ),
        Code::QueueMisuse => (
            "kernel=add&numBlocks=1&tileLength=128&bufferNum=5",
            "kernel=add&numBlocks=1&tileLength=128&bufferNum=4",
        ),
        Code::BlockOrder => (
            "kernel=splitm&M=32&N=32&K=16&singleCoreM=32&singleCoreN=32&baseM=16&baseN=16&iterateOrder=1&stepM=1",
            "kernel=splitm&M=32&N=32&K=16&singleCoreM=32&singleCoreN=32&baseM=16&baseN=16&iterateOrder=1&stepM=2",
        ),
        Code::CopyTruncated => {
            ("scheme=even&dtype=half&shape=1000", "scheme=even&dtype=half&shape=1000&copy=pad")
        }
        Code::OutOfBounds => {
            ("scheme=even&tileNum=2&tileLength=2048", "scheme=even&tileNum=2&tileLength=1024")
        }
        Code::CoreOverlap => {
            ("scheme=even&tileNum=2&tileLength=1032", "scheme=even&tileNum=2&tileLength=1024")
        }
        Code::UnwrittenOutput => ("scheme=even&shape=16385", "scheme=balanced&shape=16385"),
        Code::WrongValues => ("kernel=splitm&dtype=float&rtol=0&atol=0", "kernel=splitm&dtype=float"),
        Code::ReservedUb => (
            "scheme=even&shape=1048576&bufferNum=2&tileLength=8192",
            "scheme=even&shape=1048576&bufferNum=2&tileLength=7840",
        ),
        Code::AllocationPadding => ("dtype=half&shape=1999&copy=plain", "dtype=half&shape=1999&copy=pad"),
        Code::RewrittenOutput => (
            "scheme=even&dtype=half&shape=2560&tileLength=128&offsetStep=current",
            "scheme=even&dtype=half&shape=2560&tileLength=128&offsetStep=tile",
        ),
        Code::ReadAs => ("shape=16,384", "shape=16384"),
        Code::EmptyTensor => ("shape=1x0", "shape=1000"),
        Code::IdleCores => ("shape=4194304&numBlocks=4", "shape=4194304&numBlocks=48"),
        Code::FirstGenerationChip => ("chip=Ascend910B", "chip=Ascend910B1"),
        Code::ValuesSkipped => ("shape=100000000", "shape=100000000&values=off"),
        _ => return None,
    })
}

/// The same for the findings that need a file.
fn file_example(code: Code) -> Option<(String, [Vec<Finding>; 2])> {
    let mut session = Session::default();
    session.run("kernel=splitm");
    let Answer::File(Ok(right)) = session.ask(&Query::Export(Export::Raw("c".into()))) else { return None };
    let (mut last_row_lost, right) = (right.bytes.clone(), Some(right.bytes));
    last_row_lost[126 * 127 * 4..].fill(0);
    let (remarks, contents) = match code {
        Code::InvalidFile => {
            (["saved as half", "repaired: saved as float"], [Some(vec![0; 127 * 127 * 2]), right])
        }
        Code::DeviceMismatch => (["its last row is zeros", "repaired"], [Some(last_row_lost), right]),
        Code::RandomInputs => {
            session.run("kernel=splitm&seed=2");
            let Answer::File(Ok(other)) = session.ask(&Query::Export(Export::Raw("c".into()))) else {
                return None;
            };
            (["made from other inputs", "made from this run's inputs"], [Some(other.bytes), right])
        }
        Code::FromFiles => (["with a file", "without"], [right, None]),
        _ => return None,
    };
    let shown = [0, 1].map(|n| {
        format!(
            "ascend-sim run 'kernel=splitm'{}  # {}\n",
            if contents[n].is_some() { " --actual c=output.bin" } else { "" },
            remarks[n]
        )
    });
    let findings = contents.map(|bytes| {
        let given = bytes.map(|bytes| (Role::Actual, "c".into(), "output.bin".into(), bytes));
        let import = Import::new(&Scenario::new(Kernel::SplitM), &Files::default())
            .attach_tensors(given.into_iter().collect());
        match import {
            Ok(import) => session.start_with("kernel=splitm", &import.files),
            Err(finding) => session.refuse("kernel=splitm", finding),
        }
        while session.step(u64::MAX) != Progress::Finished {}
        session.report().expect("it has finished").findings.clone()
    });
    Some((format!("```sh\n{}```", shown.concat()), findings))
}

fn unused_file_example() -> (String, [Vec<Finding>; 2]) {
    let mut session = Session::default();
    session.run("kernel=add");
    let mut export = |name: &str| match session.ask(&Query::Export(Export::Raw(name.into()))) {
        Answer::File(Ok(file)) => file.bytes,
        other => panic!("{other:?}"),
    };
    let [x, z] = ["x", "z"].map(&mut export);
    let findings = ["npu_output.bin", "output.bin"].map(|name| {
        let files = vec![("input_x.bin".into(), x.clone()), (name.into(), z.clone())];
        let import = Import::new(&Scenario::default(), &Files::default()).dropped(files).expect("they fit");
        session.start_with("kernel=add", &import.files);
        while session.step(u64::MAX) != Progress::Finished {}
        session.report().expect("it has finished").findings.clone()
    });
    let run = "ascend-sim run 'kernel=add' --files input_x.bin";
    (
        format!("```sh\n{run} --files npu_output.bin\n{run} --actual z=npu_output.bin  # repaired\n```"),
        findings,
    )
}

fn severity(code: Code) -> &'static str {
    match code.severity() {
        _ if code == Code::AllocationPadding => "warning; a note under `balanced`",
        _ if code == Code::NotFinite => "warning; a note up to 40% of an output",
        _ if code == Code::DataCache => "error between cores; else a warning",
        _ if code == Code::SystemWorkspace => "error on the bytes of A2's messages; else a warning",
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Note => "note",
    }
}

fn the_run(code: Code) -> &'static str {
    match code {
        Code::InvalidScenario | Code::InvalidFile | Code::CompileError => "does not start",
        _ if code.stops_the_run() => "stops",
        Code::OutOfBounds => "goes on, clipped",
        Code::UnwrittenOutput
        | Code::WrongValues
        | Code::DeviceMismatch
        | Code::RandomInputs
        | Code::NotFinite
        | Code::PrintedFailure
        | Code::ExitStatus
        | Code::NotVerified
        | Code::BufferLeak
        | Code::LeftoverState
        | Code::RewrittenOutput => "has ended",
        _ => "goes on",
    }
}

fn english(text: &Text) -> String {
    text.get(Language::English).replace('<', "&lt;")
}

/// The example as Markdown, and its findings before and after the repair.
fn example(code: Code) -> (String, [Vec<Finding>; 2]) {
    if let Some((failing, repaired)) = scenario_example(code) {
        let reports = [failing, repaired].map(run);
        assert_eq!(reports[1].status, Status::Pass, "{repaired}");
        let shown =
            format!("```sh\nascend-sim run '{failing}'\nascend-sim run '{repaired}'  # repaired\n```");
        return (shown, reports.map(|report| report.findings));
    }
    if code == Code::UnusedFile {
        return unused_file_example();
    }
    if let Some(example) = source_findings::example(code).or_else(|| file_example(code)) {
        return example;
    }
    let kernel = KERNEL_EXAMPLES.iter().find(|example| example.code == code);
    let kernel = kernel.unwrap_or_else(|| panic!("{} has no example", code.name()));
    let sources = KERNEL_SOURCES.replace("\r\n", "\n");
    let source =
        &sources[sources.find(&format!("async fn {}(", kernel.name)).expect("the kernel is there")..];
    let (source, _) = source.split_once("\n}\n").expect("the kernel ends");
    let outcomes = [false, true].map(kernel.run);
    assert_eq!(outcomes[0].has_stopped, the_run(code) == "stops", "{}", code.name());
    (format!("```rust\n{source}\n}}\n```"), outcomes.map(|outcome| outcome.findings))
}

pub fn table() -> String {
    let row = |code: &Code| {
        let (name, when) = (code.name(), english(&code.summary()));
        format!("| [`{name}`](#{name}) | {} | {when} | {} |\n", severity(*code), the_run(*code))
    };
    String::from("| Code | Severity | When | The run |\n|---|---|---|---|\n")
        + &Code::ALL.iter().map(row).collect::<String>()
}

pub fn entry(code: Code) -> String {
    let (name, (shown, [failing, repaired])) = (code.name(), example(code));
    let finding = failing.iter().find(|finding| finding.code == code);
    let finding = finding.unwrap_or_else(|| panic!("the example lacks {name}: {failing:?}"));
    assert!(repaired.iter().all(|finding| finding.code != code), "the repair keeps {name}");

    let line = |label: &str, text: Option<&Text>| {
        text.map(|text| format!("- **{label}:** {}\n", english(text))).unwrap_or_default()
    };
    let facts = line("Rule", code.rule().as_ref()) + &line("On the chip", code.on_chip().as_ref());
    let said = line("Message", Some(&finding.message))
        + &line("Place", finding.place.as_ref())
        + &line("Next step", Some(&finding.hint).filter(|hint| **hint != Text::default()));
    let (when, severity, the_run) = (english(&code.summary()), severity(code), the_run(code));
    format!(
        "\n### {name}\n\n{when}\n\n- **Severity:** {severity}. The run {the_run}.\n{facts}\n{shown}\n\n{said}"
    )
}
