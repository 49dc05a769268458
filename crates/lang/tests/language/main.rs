//! The compiler and the interpreter, on their own.

mod against_gcc;
mod cases;
mod faults;
mod fuzz;
mod headers;
mod optimiser;
mod repetition;
mod units;
mod wraps;

use std::rc::Rc;

use ascend_device::{Chip, Device};
use ascend_lang::{
    Diagnostic, Folder, HostRun, Interface, Journal, Kind, Library, Optimiser, Prepared, Program, Request,
    SourceFile,
};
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

fn prepare(text: &str) -> Prepared {
    let file = SourceFile { name: "test.asc".into(), text: text.into() };
    LIBRARY.with(|library| library.prepare(&[file], &Request::new(chip())))
}

/// What a run has left.
struct Outcome {
    /// By the host.
    printed: String,
    journal: Journal,
    /// Those of a kernel that is run alone.
    cycles: f64,
}

/// Runs `main`, or else the kernel, for at most `slices` short slices.
fn execute(program: &Program, interface: &Interface, optimiser: Optimiser, slices: usize) -> Outcome {
    const SLICE: u64 = 1 << 20;
    let mut device = Device::new(chip());
    match program {
        Program::Main(main) => {
            let mut run: HostRun = main.start(device, Box::new(NoFiles));
            run.journal().set_optimiser(optimiser);
            let _ = (0..slices).any(|_| run.advance(SLICE));
            Outcome { printed: run.printed(), journal: run.journal(), cycles: 0.0 }
        }
        Program::Kernel(kernel) => {
            let tensors = interface.tensors.iter();
            let tensors: Vec<_> =
                tensors.map(|it| device.malloc(&it.name, it.dtype, it.shape.iter().product())).collect();
            let journal = kernel.submit(&mut device, kernel.launch(), &tensors);
            journal.set_optimiser(optimiser);
            let _ = (0..slices).any(|_| device.advance(kernel.launch().stream, SLICE));
            Outcome { printed: String::new(), journal, cycles: device.estimate().cycles }
        }
    }
}

/// Gives what the host printed, and the faults. The program runs with every function optimised, and unless that has
/// used up a limit, once more with none, which must change nothing.
fn run_for(text: &str, slices: usize) -> (String, Vec<Diagnostic>) {
    let Prepared { program, interface, .. } = prepare(text);
    let program = match program {
        Ok(program) => program,
        Err(error) => return (String::new(), vec![*error]),
    };
    let optimised = execute(&program, &interface, Optimiser::Always, slices);
    let faults = optimised.journal.diagnostics();
    if slices == usize::MAX && faults.iter().all(|fault| fault.kind != Kind::OverBudget) {
        let plain = execute(&program, &interface, Optimiser::Never, slices);
        assert_eq!((plain.printed, plain.cycles), (optimised.printed.clone(), optimised.cycles), "{text}");
        assert_eq!(plain.journal.diagnostics(), faults, "{text}");
    }
    (optimised.printed, faults)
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
