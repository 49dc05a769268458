//! Runs the command in a temporary folder.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

pub const PROGRAM: &str = include_str!("../../../../tests/source/double.asc");

pub fn floats(factor: f32) -> Vec<u8> {
    (0..64).flat_map(|index| (factor * index as f32).to_le_bytes()).collect()
}

pub fn folder(files: &[(&str, &[u8])]) -> TempDir {
    let folder = tempfile::tempdir().expect("a folder can be made");
    for (name, bytes) in files {
        let path = folder.path().join(name);
        fs::create_dir_all(path.with_file_name(""))
            .and_then(|()| fs::write(path, bytes))
            .expect("it can be written");
    }
    folder
}

pub fn ascend_sim(folder: &Path, arguments: &[&str]) -> (Option<i32>, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_ascend-sim"));
    let output =
        command.args(arguments).current_dir(folder).env("LC_ALL", "C").output().expect("the command starts");
    (output.status.code(), String::from_utf8(output.stdout).expect("its output is UTF-8"))
}

pub fn json(folder: &Path, arguments: &[&str]) -> Value {
    serde_json::from_str(&ascend_sim(folder, &[arguments, &["--json"]].concat()).1)
        .expect("only JSON is printed")
}
