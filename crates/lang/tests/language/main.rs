//! The compiler and the interpreter, on their own.

mod against_gcc;
mod cases;
mod faults;
mod fuzz;
mod headers;
mod units;

use std::rc::Rc;

use ascend_device::{Chip, Device};
use ascend_lang::{Diagnostic, Folder, HostRun, Library, Program, Request, SourceFile};
use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;

thread_local!(static LIBRARY: Library = Library::default());

struct NoFiles;

impl Folder for NoFiles {
    fn read(&mut self, _: &str, _: u64) -> Option<Rc<Vec<u8>>> {
        None
    }
}

fn chip() -> Chip {
    Chip::named("910B1").expect("it is in the table")
}

/// Runs `main`, or else the kernel, for at most `slices` short slices. Gives what the host printed, and the faults.
fn run_for(text: &str, slices: usize) -> (String, Vec<Diagnostic>) {
    const SLICE: u64 = 1 << 20;
    let prepared = LIBRARY.with(|library| {
        library.prepare(&[SourceFile { name: "test.asc".into(), text: text.into() }], &Request::new(chip()))
    });
    let mut device = Device::new(chip());
    match prepared.program {
        Err(error) => (String::new(), vec![*error]),
        Ok(Program::Main(main)) => {
            let mut run: HostRun = main.start(device, Box::new(NoFiles));
            let _ = (0..slices).any(|_| run.advance(SLICE));
            (run.printed(), run.journal().diagnostics())
        }
        Ok(Program::Kernel(kernel)) => {
            let tensors = prepared.interface.tensors.iter();
            let tensors: Vec<_> =
                tensors.map(|it| device.malloc(&it.name, it.dtype, it.shape.iter().product())).collect();
            let journal = kernel.submit(&mut device, kernel.launch(), &tensors);
            let _ = (0..slices).any(|_| device.advance(kernel.launch().stream, SLICE));
            (String::new(), journal.diagnostics())
        }
    }
}

fn run(text: &str) -> (String, Vec<Diagnostic>) {
    run_for(text, usize::MAX)
}

struct Dice(Pcg32);

impl Dice {
    fn new(seed: u64) -> Self {
        Self(Pcg32::new(seed, 1))
    }

    fn below(&mut self, bound: usize) -> usize {
        self.0.next_u32() as usize % bound
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }
}

/// The files of a folder, with their texts.
fn files_in(folder: &str) -> Vec<(String, String)> {
    let entries = std::fs::read_dir(std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join(folder))
        .expect("the folder exists");
    let paths = entries.map(|entry| entry.expect("it can be listed").path()).filter(|path| path.is_file());
    let read = |path: std::path::PathBuf| {
        (
            path.display().to_string(),
            String::from_utf8_lossy(&std::fs::read(&path).expect("it can be read")).into(),
        )
    };
    let mut files: Vec<_> = paths.map(read).collect();
    files.sort();
    files
}

#[test]
fn each_file_of_a_program_has_its_own_constants() {
    let files = [
        (
            "kernel.asc",
            "constexpr int N = 1;\n__global__ __aicore__ void k() {}\nint launched() { return N; }",
        ),
        ("main.cpp", "const int N = 2;\nint launched();\nint main() { printf(\"%d %d\", launched(), N); }"),
    ];
    let files = files.map(|(name, text)| SourceFile { name: name.into(), text: text.into() });
    let Ok(Program::Main(main)) = ascend_lang::prepare(&files, &Request::new(chip())).program else {
        panic!("it has a main")
    };
    let mut run = main.start(Device::new(chip()), Box::new(NoFiles));
    assert!(run.advance(1 << 20));
    assert_eq!(run.printed(), "1 2");
}
