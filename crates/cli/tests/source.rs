//! The command with source, a program's folder and samples.
#![cfg(not(target_arch = "wasm32"))]

mod support;

use std::fs;

use support::{PROGRAM, ascend_sim, floats, folder, json};

#[test]
fn it_stands_in_for_demo() {
    let sample = folder(&[
        ("double.asc", PROGRAM.as_bytes()),
        ("input/input_x.bin", &floats(1.0)),
        ("build/junk.cpp", b"}{"),
    ]);
    let (code, output) = ascend_sim(sample.path(), &["run", "--dir", "."]);
    assert!(code == Some(0) && output.starts_with("done\n"), "{output}");
    assert_eq!(fs::read(sample.path().join("output/output.bin")).unwrap(), floats(2.0));
    assert_eq!(ascend_sim(sample.path(), &["run", "define.STATUS=4", "--dir", "."]).0, Some(1));
    assert_eq!(
        json(sample.path(), &["run", "--dir", ".", "--golden", "y=input/input_x.bin"])["values"]["mismatches"],
        63
    );
}

#[test]
fn a_run_lists_its_costliest_lines_and_its_advice_and_profile_lists_all() {
    let kernel = folder(&[("queues.asc", include_bytes!("../../../tests/source/profile/queues.asc"))]);
    let keys = "numBlocks=1&arg.length=65536&tensor.x=float:65536&tensor.y=float:65536&define.BUFFERS=1";
    let run = |more: &[&str]| {
        ascend_sim(kernel.path(), &[&["run", keys, "--source", "queues.asc"], more].concat()).1
    };
    let short = run(&[]);
    assert!(short.contains("MTE2  queues.asc:26  DataCopy(xLocal, xGm[offset], count);"), "{short}");
    assert!(short.contains("advice: `inQueue` and `outQueue`") && !short.contains("EnQue("), "{short}");
    let full = run(&["--profile", "--lang", "zh"]);
    assert!(full.contains("EnQue(") && full.contains("+ pipe.InitBuffer(inQueue, 2,"), "{full}");
    assert!(full.contains("已试运行"), "{full}");
}

#[test]
fn no_path_leads_out_of_the_folder() {
    let all = folder(&[
        ("in/double.asc", PROGRAM.as_bytes()),
        ("in/input/input_x.bin", &floats(1.0)),
        ("out/input_x.bin", &floats(1.0)),
    ]);
    let (inside, outside) = (all.path().join("in"), all.path().join("out"));
    let is_refused =
        |keys: &str| json(&inside, &["run", keys, "--dir", "."])["findings"][0]["code"] == "path-refused";
    for path in ["../out/y.bin".into(), outside.join("y.bin").to_string_lossy().replace('\\', "/")] {
        assert!(is_refused(&format!("define.OUTPUT=%22{path}%22")), "{path}");
    }
    #[cfg(unix)]
    {
        use std::os::unix::fs::symlink;
        symlink(&outside, inside.join("output")).unwrap();
        symlink(outside.join("new.bin"), inside.join("dangling.bin")).unwrap();
        assert!(is_refused("") && is_refused("define.OUTPUT=%22dangling.bin%22"));
        fs::remove_dir_all(inside.join("input"))
            .and_then(|()| symlink(&outside, inside.join("input")))
            .unwrap();
        assert!(is_refused("define.OUTPUT=%22y.bin%22"));
    }
    assert_eq!(fs::read_dir(outside).unwrap().count(), 1);
}

#[test]
fn a_header_beside_the_source_is_found_and_its_error_is_shown_in_place() {
    let kernel = b"#include \"../common/sizes.h\"\r\n__global__ __vector__ void k() {}\r\n";
    let project = folder(&[
        ("op/k.asc", kernel),
        ("common/sizes.h", b"// \x1b[31m\nconstexpr int n = missing; // \x1b[2J\n"),
    ]);
    let (code, output) = ascend_sim(project.path(), &["run", "numBlocks=1", "--source", "op/k.asc"]);
    assert!(
        code == Some(2) && output.contains("common/sizes.h:2:19") && output.contains(" ^^^^^^^"),
        "{output}"
    );
    assert!(!output.contains('\x1b'));
}

#[test]
fn a_kernel_takes_and_gives_files_under_its_own_names_and_can_be_swept() {
    let work = folder(&[("double.asc", PROGRAM.as_bytes()), ("x.bin", &floats(3.0))]);
    let keys = "numBlocks=1&tensor.x=float:64&tensor.y=float:64";
    let report =
        json(work.path(), &["run", keys, "--source", ".", "--input", "x=x.bin", "--output", "y=y.bin"]);
    assert_eq!(
        (&report["status"], fs::read(work.path().join("y.bin")).unwrap()),
        (&"pass".into(), floats(6.0))
    );
    assert_eq!(json(work.path(), &["run", report["scenario"].as_str().unwrap()])["status"], "pass");
    let saving = json(work.path(), &["run", keys, "--source", ".", "--output", "x=seeded.npy"]);
    assert_eq!((&saving["source"]["shown"], &saving["values"]["total"]), (&"y".into(), &64.into()));
    let sweep = json(work.path(), &["sweep", keys, "tensor.x=64..65", "--source", "double.asc"]);
    assert_eq!(
        (&sweep["runs"][0]["status"], &sweep["firstBreak"]["code"]),
        (&"pass".into(), &"unwritten-output".into())
    );
}

#[test]
fn a_sample_passes_only_if_something_verified_it() {
    let (x, right, wrong) = (floats(1.0), floats(2.0), floats(3.0));
    let mut files: Vec<(String, &[u8])> = vec![("package/CMakeLists.txt".into(), b"npu_op_package(p)")];
    for (name, golden) in [("right", Some(&right)), ("wrong", Some(&wrong)), ("deep/unchecked", None)] {
        files.push((format!("{name}/CMakeLists.txt"), b"add_executable(demo double.asc)"));
        files.push((format!("{name}/double.asc"), PROGRAM.as_bytes()));
        files.push((format!("{name}/input/input_x.bin"), &x));
        files.push((format!("{name}/scripts/gen_data.py"), b"raise SystemExit(1)"));
        files.extend(golden.map(|golden| (format!("{name}/output/golden.bin"), &golden[..])));
    }
    let samples = folder(&files.iter().map(|(name, bytes)| (&**name, *bytes)).collect::<Vec<_>>());
    let report = json(samples.path(), &["samples", "."]);
    let statuses = [0, 1, 2, 3].map(|n| report["samples"][n]["status"].as_str().unwrap());
    assert_eq!(statuses, ["unverified", "unsupported", "pass", "fail"], "{report:#}");
    assert!(!samples.path().join("right/output/output.bin").exists());
}

#[test]
fn a_source_may_have_4096_files_and_its_last_has_places() {
    let header = |number: usize| (format!("h{number:04}.h"), &b"// Nothing.\n"[..]);
    let mut files: Vec<_> = (0..4095).map(header).collect();
    files.push(("k.asc".into(), b"__global__ __vector__ void k(__gm__ float* z)\n{\n    z[100] = 1;\n}"));
    let project = folder(&files.iter().map(|(name, bytes)| (&**name, *bytes)).collect::<Vec<_>>());
    let root = || {
        json(project.path(), &["run", "numBlocks=1&tensor.z=float:1", "--source", "."])["findings"][0].take()
    };
    assert_eq!(
        (&root()["code"], &root()["file"], &root()["line"]),
        (&"out-of-bounds".into(), &"k.asc".into(), &3.into())
    );
    fs::write(project.path().join("one_more.h"), "\n").unwrap();
    assert_eq!(root()["code"], "over-budget");
}

#[test]
fn a_samples_folder_opens_with_its_default_build() {
    let sample = folder(&[
        ("k.asc", br#"int main() { printf("case %d", SCENARIO_NUM); }"#),
        ("CMakeLists.txt", b"set(CASE 2 CACHE STRING \"\")\nadd_compile_definitions(SCENARIO_NUM=${CASE})"),
    ]);
    for flag in ["--source", "--dir"] {
        let (code, output) = ascend_sim(sample.path(), &["run", "entry=main", flag, "."]);
        assert!(code == Some(0) && output.starts_with("case 2"), "{output}");
        assert!(output.contains("CMakeLists.txt gives define.SCENARIO_NUM=2."), "{output}");
        let (_, output) = ascend_sim(sample.path(), &["run", "entry=main&define.SCENARIO_NUM=5", flag, "."]);
        assert!(output.starts_with("case 5") && !output.contains("CMakeLists.txt"), "{output}");
    }
}
