//! Runs one sample, in a copy of its folder.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{fs, io, thread};

use ascend_scenario::files::{Files, Role, check_size};
use ascend_scenario::source::build::{cmake, recipe};
use ascend_scenario::source::{self, Host, says_failure};
use ascend_scenario::{Code, Finding, Key, Progress, Report, Scenario, Session, Severity, Text, Verdict};

use super::interrupt::Interrupt;
use super::{Arguments, Class, Outcome};
use crate::disk::{self, entries, file_name};
use crate::folder::{Folder, WrittenFile};
use crate::sources::{self, text_of};

/// About 20 ms of work.
const SLICE: u64 = 20_000_000;
const DEEPEST_FOLDER: usize = 6;

fn outcome(class: Class, why: Text) -> Outcome {
    Outcome { class, why, place: None }
}

impl From<&Finding> for Outcome {
    fn from(finding: &Finding) -> Self {
        let class = match finding.code {
            Code::NotModelled | Code::OverBudget => Class::Unsupported,
            Code::MissingFile => Class::Unverified,
            _ => Class::Fail,
        };
        let why = match class {
            Class::Unverified => {
                Text::new("it needs the inputs that its gen_data.py makes", "需要由 gen_data.py 生成的输入")
            }
            _ => finding.message.clone(),
        };
        let place = finding.locations.first().map(|it| format!("{}:{}", it.file, it.line));
        Self { class, why, place: Some(format!("{} {}", finding.code.name(), place.unwrap_or_default())) }
    }
}

impl From<Finding> for Outcome {
    fn from(finding: Finding) -> Self {
        (&finding).into()
    }
}

impl From<io::Error> for Outcome {
    fn from(error: io::Error) -> Self {
        outcome(Class::Unverified, Text::code(error))
    }
}

/// Whether `gen_data.py` has made a file that is larger than any that a run reads.
fn has_oversized_input(work: &Path) -> bool {
    let inputs = entries(&work.join("input")).unwrap_or_default();
    inputs.iter().any(|path| path.metadata().is_ok_and(|it| check_size("", it.len()).is_err()))
}

/// Leaves out links and build output.
fn copy(from: &Path, to: &Path, depth: usize) -> io::Result<()> {
    fs::create_dir_all(to)?;
    for path in entries(from)?.into_iter().filter(|path| !path.is_symlink()) {
        let name = file_name(&path);
        if path.is_file() {
            fs::copy(&path, to.join(name))?;
        } else if path.is_dir() && !source::is_build_folder(&name) && depth < DEEPEST_FOLDER {
            copy(&path, &to.join(name), depth + 1)?;
        }
    }
    Ok(())
}

/// Whether a script of the sample's ends well, and the last line that it printed.
fn run_script(
    script: &Path,
    words: &[String],
    folder: &Path,
    limit: Duration,
    interrupt: &Interrupt,
) -> io::Result<(Option<bool>, String)> {
    let log = tempfile::NamedTempFile::new()?;
    let mut command = Command::new("python3");
    command.arg(script).args(words).current_dir(folder).stdin(Stdio::null());
    let spawned = command.stdout(log.as_file().try_clone()?).stderr(log.as_file().try_clone()?).spawn();
    let (mut child, start) =
        (spawned.map_err(|error| io::Error::other(format!("python3: {error}")))?, Instant::now());
    let status = loop {
        match child.try_wait()? {
            Some(status) => break Some(status.success()),
            None if start.elapsed() > limit || interrupt.check().is_err() => {
                break child.kill().and_then(|()| child.wait()).map(|_| None)?;
            }
            None => thread::sleep(Duration::from_millis(10)),
        }
    };
    interrupt.check()?;
    let printed = String::from_utf8_lossy(&fs::read(log.path())?).into_owned();
    let last = printed.lines().rfind(|line| !line.trim().is_empty()).unwrap_or("past the time limit");
    Ok((status, last.chars().take(200).collect()))
}

pub fn run(original: &Path, arguments: &Arguments, interrupt: &Interrupt) -> Outcome {
    attempt(original, arguments, interrupt).unwrap_or_else(|outcome| outcome)
}

fn attempt(original: &Path, arguments: &Arguments, interrupt: &Interrupt) -> Result<Outcome, Outcome> {
    let (temporary, limit) = (tempfile::tempdir()?, Duration::from_secs(arguments.seconds));
    let folder = temporary.path().join("sample");
    copy(original, &folder, 0)?;
    let mut recipe = recipe::read(&sources::readme(&folder));
    let build =
        cmake::read(&text_of(&folder.join("CMakeLists.txt")).unwrap_or_default(), &mut recipe.variables);
    let paths: Vec<PathBuf> = build
        .sources
        .iter()
        .map(|name| folder.join(name.trim_start_matches('/')))
        .filter(|path| path.is_file())
        .collect();
    if paths.is_empty() {
        let why = Text::new(
            "its CMakeLists.txt builds a library or an operator package, and no program",
            "它的 CMakeLists.txt 构建的是库或算子包，而不是可执行程序",
        );
        return Err(outcome(Class::Unsupported, why));
    }
    let sources = sources::gather(&paths, &[], Some(&folder))?;
    let mut scenario = Scenario::default();
    scenario.set_packed_source(&source::pack(&sources)?);
    scenario.set_named("entry", "main")?;
    if let Some(architecture) = &build.architecture {
        scenario
            .set(Key::Chip, architecture)
            .map_err(|why| outcome(Class::Unsupported, why.message.clone()))?;
    }
    build
        .defines
        .iter()
        .try_for_each(|(name, value)| scenario.set_named(&format!("define.{name}"), value))?;
    arguments.set.iter().try_for_each(|(key, value)| scenario.set_named(key, value))?;

    let script = |name: &str| {
        [folder.join("scripts").join(name), folder.join(name)]
            .into_iter()
            .find(|path| arguments.scripts && path.is_file())
    };
    let words = |words: &[String]| {
        words.iter().map(|word| cmake::expand(word, &recipe.variables)).collect::<Vec<_>>()
    };
    // The scripts run in build/, as the READMEs have it. Without them, the sample's own data lies beside its source.
    let work = if script("gen_data.py").is_some() { folder.join("build") } else { folder.clone() };
    fs::create_dir_all(&work)?;
    let simulate = |files: &Files, limit: Duration| {
        let (mut session, start) = (Session::default(), Instant::now());
        session.start_source(
            scenario.clone(),
            files,
            &Host { folder: Some(Folder::open(&work)?.opener()), outputs: Vec::new() },
        );
        while session.step(SLICE) != Progress::Finished {
            interrupt.check()?;
            if start.elapsed() > limit {
                return Err(outcome(
                    Class::Unsupported,
                    Text::new("it runs for longer than the time limit", "运行时间超过了上限"),
                ));
            }
        }
        Ok(session)
    };
    let error = |session: &Session| {
        session.report()?.findings.first().filter(|it| it.severity == Severity::Error).cloned()
    };
    if let Some(script) = script("gen_data.py") {
        // What does not compile needs no data.
        let early = simulate(&Files::default(), limit).ok().and_then(|session| error(&session));
        if let Some(finding) = early.filter(|it| matches!(it.code, Code::CompileError | Code::NotModelled)) {
            return Err(finding.into());
        }
        if let (None | Some(false), last) = run_script(
            &script,
            &words(&recipe.generate.clone().unwrap_or_default()),
            &work,
            limit,
            interrupt,
        )? {
            return Err(outcome(Class::Unverified, Text::code(format_args!("gen_data.py: {last}"))));
        }
    }
    let mut session = simulate(&Files::default(), limit)?;
    Folder::open(&work)?.written_files(&mut session)?.iter().try_for_each(WrittenFile::save)?;
    let report = session.report().ok_or_else(|| io::Error::other("no report"))?;
    if let Some(finding) = error(&session) {
        let is_our_limit = finding.code == Code::InvalidFile && has_oversized_input(&work);
        let outcome = Outcome::from(finding);
        return Err(if is_our_limit { Outcome { class: Class::Unsupported, ..outcome } } else { outcome });
    }
    if let Some(script) = script("verify_result.py") {
        let default = ["output/output.bin", "output/golden.bin"].map(String::from).into();
        return Ok(
            match run_script(
                &script,
                &words(&recipe.verify.clone().unwrap_or(default)),
                &work,
                limit,
                interrupt,
            )? {
                (Some(true), last) if !says_failure(&last) => {
                    outcome(Class::Pass, Text::code("verify_result.py"))
                }
                (Some(_), last) if !last.starts_with("ModuleNotFoundError") => {
                    outcome(Class::Fail, Text::code(format_args!("verify_result.py: {last}")))
                }
                (_, last) => outcome(Class::Unverified, Text::code(format_args!("verify_result.py: {last}"))),
            },
        );
    }
    let printed = report.source.as_ref().map(|source| source.host_printed.as_str()).unwrap_or_default();
    if let Some(line) = printed.lines().find(|line| says_failure(line)) {
        return Ok(outcome(Class::Fail, Text::code(line)));
    }
    if report.is_verified() && report.values.verdict == Verdict::Skipped {
        return Ok(outcome(Class::Pass, Text::new("its own check", "自带的校验")));
    }
    // Our tolerances count only where the sample brings none of its own.
    let mut files = Files::default();
    for path in entries(&work.join("output")).unwrap_or_default() {
        if file_name(&path).starts_with("golden") {
            let (name, bytes) = disk::read(&path)?;
            files.attach(Role::Folder, &format!("output/{}", file_name(&path)), &name, bytes);
        }
    }
    let session = if files.tensors.is_empty() { session } else { simulate(&files, limit)? };
    Ok(match error(&session) {
        Some(finding) => finding.into(),
        None if session.report().is_some_and(Report::is_verified) => {
            outcome(Class::Pass, Text::new("its golden file", "真值文件"))
        }
        None => outcome(
            Class::Unverified,
            Text::new("it ran, and nothing verified its results", "运行完毕，但结果未经验证"),
        ),
    })
}
