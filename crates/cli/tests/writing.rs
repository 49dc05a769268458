//! What the command writes: never over an input, never half a file, and only plain text to a terminal.
#![cfg(unix)]

mod support;

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, BufRead};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::os::unix::process::ExitStatusExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use support::{PROGRAM, ascend_sim, floats, folder, json};

const KERNEL: &str = "numBlocks=1&tensor.x=float:64&tensor.y=float:64";

fn command(folder: &Path, line: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_ascend-sim"));
    command.args(line.split(' ')).current_dir(folder).env("LC_ALL", "C");
    command
}

fn contents(folder: &Path) -> BTreeMap<PathBuf, Option<Vec<u8>>> {
    let paths = fs::read_dir(folder).expect("it is a folder").map(|it| it.expect("it can be listed").path());
    let within = |path: PathBuf| match path.is_dir() && !path.is_symlink() {
        true => contents(&path),
        false => [(path.clone(), fs::read(path).ok())].into(),
    };
    paths.flat_map(within).collect()
}

#[test]
fn no_output_replaces_an_input_or_another_output() {
    let source = format!("#include \"sizes.h\"\n{PROGRAM}");
    let work = folder(&[
        ("op/k.cpp", source.as_bytes()),
        ("op/sizes.h", b"constexpr int N = 64;\n"),
        ("op/input/input_x.bin", &floats(1.0)),
        ("data/input_x.bin", &floats(1.0)),
        ("z.bin", &floats(3.0)),
        ("t.json", br#"{ "tileLength": 8 }"#),
        ("chip.ini", b"[version]\nSoC_version=Ascend910B1\nNpuArch=2201\n"),
    ]);
    let at = |name: &str| work.path().join(name);
    symlink("z.bin", at("soft.bin")).unwrap();
    symlink("new.bin", at("dangling.bin")).unwrap();
    symlink("op", at("alias")).unwrap();
    fs::hard_link(at("z.bin"), at("hard.bin")).unwrap();
    let before = contents(work.path());
    for line in [
        "KERNEL --source op/k.cpp --export op/k.cpp",
        "KERNEL --source op/k.cpp --trace ./data/../alias/k.cpp",
        "KERNEL --source op/k.cpp --export nowhere/../op/k.cpp",
        "KERNEL --source op/k.cpp --export op/sizes.h",
        "KERNEL --source op --output y=fine.bin --export op/k.cpp",
        "shape=64 --input x=z.bin --output z=z.bin",
        "shape=64 --actual z=z.bin --output z=soft.bin",
        "shape=64 --golden z=soft.bin --output z=hard.bin",
        "shape=64 --files data --output z=data/input_x.bin",
        "shape=64 --tiling t.json --export t.json",
        "shape=64 --chip-file chip.ini --trace chip.ini",
        "shape=64 --output x=new.bin --output y=./new.bin",
        "shape=64 --output x=new.bin --output y=dangling.bin",
        "shape=64 --output x=z.bin --output y=hard.bin",
        "shape=64 --export t.json --trace t.json",
        "entry=main --dir op --output y=op/input/input_x.bin",
        "entry=main --dir op --output x=alias/output/output.bin",
        "define.OUTPUT=%22k.cpp%22 --dir op --trace fine.json",
        "define.OUTPUT=%22input/input_x.bin%22 --dir op --golden y=op/input/input_x.bin",
    ] {
        let line = format!("run {}", line.replace("KERNEL", KERNEL));
        let (code, output) = ascend_sim(work.path(), &line.split(' ').collect::<Vec<_>>());
        assert!(code == Some(2) && output.contains("Nothing was written"), "{line}: {output}");
        assert!(!output.contains("PASS") && contents(work.path()) == before, "{line}");
    }
}

#[test]
fn a_program_may_change_its_own_data_and_write_the_same_result_again() {
    let sample = folder(&[("k.asc", PROGRAM.as_bytes()), ("input/input_x.bin", &floats(1.0))]);
    for _ in 0..2 {
        assert_eq!(json(sample.path(), &["run", "--dir", ".", "--files", "."])["status"], "pass");
    }
    let in_place = ["run", "define.OUTPUT=%22input/input_x.bin%22", "--dir", "."];
    assert_eq!(ascend_sim(sample.path(), &in_place).0, Some(0));
    assert_eq!(fs::read(sample.path().join("input/input_x.bin")).unwrap(), floats(2.0));
}

#[test]
fn a_run_that_does_not_start_leaves_the_old_files() {
    let work = folder(&[
        ("bad.asc", b"__global__ __vector__ void k() { return 1; }"),
        ("lacking.asc", b"__global__ __vector__ void k(AscendC::Nd2NzParams copy) {}"),
        ("t.json", b"old"),
        ("t.cpp", b"old"),
    ]);
    let before = contents(work.path());
    for run in
        ["--source bad.asc", "numBlocks=1 --source bad.asc", "numBlocks=1 --source lacking.asc", "shap=1"]
    {
        let line =
            format!("run {run} --export t.json --export t.cpp --export t.csv --export t.zip --trace a.json");
        assert_eq!(command(work.path(), &line).output().unwrap().status.code(), Some(2));
        assert_eq!(contents(work.path()), before, "{run}");
    }
}

#[test]
fn a_write_that_fails_midway_leaves_the_old_file() {
    let work = folder(&[("z.bin", b"old")]);
    let before = contents(work.path());
    let limited = "trap '' XFSZ; ulimit -f 8; exec \"$0\" run kernel=add --output z=z.bin";
    let mut shell = Command::new("sh");
    let output = shell.args(["-c", limited, env!("CARGO_BIN_EXE_ascend-sim")]).current_dir(&work).output();
    assert_eq!((output.unwrap().status.code(), contents(work.path())), (Some(2), before));
}

#[test]
fn a_replaced_file_keeps_its_link_and_permissions_and_a_stream_is_written_directly() {
    let work = folder(&[("z.bin", b"old"), ("x.bin", &floats(1.0))]);
    let at = |name: &str| work.path().join(name);
    let mode = |name: &str| at(name).metadata().unwrap().permissions().mode() & 0o777;
    fs::set_permissions(at("z.bin"), fs::Permissions::from_mode(0o640)).unwrap();
    symlink("z.bin", at("link.bin")).unwrap();
    let line = "run shape=64 --input x=x.bin --input y=x.bin --output z=link.bin --output z=new.bin \
                --output z=/dev/stdout --output x=/dev/null --output y=/dev/null";
    let output = command(work.path(), line).output().unwrap();
    assert!(output.status.success() && output.stdout.ends_with(&floats(2.0)));
    assert!(at("link.bin").is_symlink() && fs::read(at("z.bin")).unwrap() == floats(2.0));
    assert_eq!((mode("z.bin"), mode("new.bin"), contents(work.path()).len()), (0o640, mode("x.bin"), 4));
}

#[test]
fn the_exit_status_stands_when_nobody_reads_the_output() {
    let work = folder(&[("k.asc", PROGRAM.as_bytes())]);
    for (line, status) in [
        ("run tileLength=1000000 --output z=q.bin", 1),
        ("run kernel=add --json --output z=/dev/stdout", 0),
        ("run kernel=add --trace no/such/folder", 2),
        ("run values=off --strict", 1),
        ("run file.input/input_x.bin=float --source k.asc", 0),
        ("tune shape=64", 0),
        ("tune shape=64 --vary numBlocks=1,2", 0),
        ("sweep scheme=even shape=64..65", 1),
        ("samples .", 2),
        ("chips", 0),
        ("explain", 0),
        ("explain nothing", 2),
        ("--help", 0),
        ("--nothing", 2),
    ] {
        let (reader, writer) = io::pipe().unwrap();
        drop(reader);
        let ended = command(work.path(), line).stdout(writer.try_clone().unwrap()).stderr(writer).status();
        assert_eq!(ended.unwrap().code(), Some(status), "{line}");
    }
}

#[test]
fn the_users_text_cannot_steer_the_terminal() {
    let work = folder(&[("k.asc", PROGRAM.as_bytes())]);
    for line in [
        "run kernel=add --trace no/TEXT",
        "run tileLength=1000000 --output z=TEXT",
        "run kernel=add --input x=TEXT",
        "run kernel=add --export TEXT",
        "run KERNEL&define.STATUS=%22TEXT%22 --source k.asc",
        "tune TEXT",
        "tune kernel=add --vary TEXT=1",
        "test kernel=add --shapes 0 --junit no/TEXT",
        "sweep kernel=add TEXT",
        "samples TEXT",
        "explain TEXT",
        "TEXT",
    ] {
        let line = line.replace("KERNEL", KERNEL).replace("TEXT", "\x1b]0;title\x07\u{9b}2J\r");
        let output = command(work.path(), &line).env("CLICOLOR_FORCE", "1").output().unwrap();
        let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(!said.is_empty() && !said.contains(|c: char| c.is_control() && c != '\n'), "{said:?}");
    }
}

#[test]
fn an_interrupted_run_of_samples_leaves_no_folder() {
    let lists = &b"add_executable(demo k.asc)"[..];
    let work = folder(&[
        ("samples/a/CMakeLists.txt", lists),
        ("samples/a/k.asc", b"int main() {}"),
        ("samples/b/CMakeLists.txt", lists),
        ("samples/b/k.asc", b"int main() { for (long i = 1; i != 0; i++) {} }"),
    ]);
    for (name, number) in [("INT", 2), ("TERM", 15)] {
        let temporary = folder(&[]);
        let is_clean = || fs::read_dir(&temporary).unwrap().next().is_none();
        let mut samples = command(work.path(), "samples samples");
        let mut child = samples.env("TMPDIR", temporary.path()).stdout(Stdio::piped()).spawn().unwrap();
        // After the first sample's line, the folder that appears is the second's.
        io::BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
        while is_clean() && child.try_wait().unwrap().is_none() {
            std::thread::yield_now();
        }
        let kill = format!("kill -{name} {}", child.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        assert_eq!((child.wait().unwrap().signal(), is_clean()), (Some(number), true));
    }
}
