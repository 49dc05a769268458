//! Keeps the command from writing over a file that it has read, and from writing two things to one file.
//!
//! Files are noted where they are opened, so the check covers those that were found as well as those that were named.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use ascend_scenario::files::invalid_file;
use ascend_scenario::{Finding, Text};

use crate::replace::{is_stream, real_path};

/// Who reads or writes a file.
#[derive(Clone, Copy, PartialEq)]
pub enum User {
    /// The command: a source, a file that a flag names, or one in a folder that a flag names.
    Command,
    /// A source's `main`, in its folder.
    Program,
}

static READ: Mutex<Vec<(PathBuf, User)>> = Mutex::new(Vec::new());

/// Notes that the file at `path` is an input.
pub fn protect(path: &Path, reader: User) {
    READ.lock().unwrap_or_else(PoisonError::into_inner).push((real_path(path), reader));
}

/// For two real paths, which may be hard links and need not exist.
fn are_one_file(a: &Path, b: &Path) -> bool {
    match (a.metadata(), b.metadata()) {
        (Ok(first), Ok(second)) => {
            // Opening a pipe would wait for its other end.
            let could_be = first.is_file() && second.is_file() && first.len() == second.len();
            could_be && same_file::is_same_file(a, b).unwrap_or_else(|_| a == b)
        }
        _ => a == b,
    }
}

fn refusal(path: &Path, fact: &Text) -> Finding {
    let hint = Text::new(
        "Nothing was written. Give the output another path, or move this file away first.",
        "没有写出任何文件。请为输出另选路径，或先把该文件移走。",
    );
    invalid_file(&path.to_string_lossy(), fact, hint)
}

/// Refuses a path that leads to an input. A program may change what only it has read.
pub fn check_unread(path: &Path, writer: User) -> Result<(), Finding> {
    let read = READ.lock().unwrap_or_else(PoisonError::into_inner);
    let mut inputs = read.iter().filter(|(_, reader)| [*reader, writer].contains(&User::Command));
    let real = real_path(path);
    if !inputs.any(|(input, _)| are_one_file(input, &real)) {
        return Ok(());
    }
    let fact = match writer {
        User::Command => Text::new(
            "it is an input of this run, and an output would replace it.",
            "它是本次运行的输入，却会被输出覆盖。",
        ),
        User::Program => Text::new(
            "it is an input of this run, and main would replace it.",
            "它是本次运行的输入，却会被 main 覆盖。",
        ),
    };
    Err(refusal(path, &fact))
}

/// Refuses two paths that lead to one file.
pub fn check_apart(paths: &[PathBuf]) -> Result<(), Finding> {
    let real: Vec<PathBuf> = paths.iter().map(|path| real_path(path)).collect();
    for (number, path) in paths.iter().enumerate() {
        if !is_stream(path) && real[..number].iter().any(|earlier| are_one_file(earlier, &real[number])) {
            let fact = Text::new("two outputs would be written to it.", "有两个输出要写入这同一个文件。");
            return Err(refusal(path, &fact));
        }
    }
    Ok(())
}
