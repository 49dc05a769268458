//! Generated programs print what g++ prints, or are unsupported.
//!
//! A program is a namespace with a function `run`, so that g++ can build many at once; here each is compiled alone.
//! `PROGRAMS=600` asks for more of them, `SEED=2` for others, and `THEME=vectors` for one kind.

mod classes;
mod containers;
mod dice;
mod overloads;
mod owners;
mod templates;
mod text;

use std::fmt::Write as _;
use std::path::Path;
use std::process::Command;
use std::rc::Rc;

use ascend_device::{Chip, Device};
use ascend_lang::{Diagnostic, Folder, Kind, Library, Optimiser, Program, Request, SourceFile};

use self::dice::Dice;

/// Gives a program's declarations, which end in `void run()`.
type Generator = fn(&mut Dice) -> String;

const THEMES: [(&str, Generator); 20] = [
    ("overloads", overloads::conversions),
    ("categories", overloads::value_categories),
    ("temporaries", classes::temporaries),
    ("virtuals", classes::virtual_functions),
    ("layouts", classes::layouts),
    ("statics", classes::static_initialisers),
    ("packs", templates::packs),
    ("sfinae", templates::detection),
    ("ordering", templates::partial_ordering),
    ("traits", templates::traits),
    ("lambdas", owners::lambdas),
    ("pointers", owners::smart_pointers),
    ("wrappers", owners::wrappers),
    ("vectors", containers::vectors),
    ("sequences", containers::sequences),
    ("keyed", containers::keyed),
    ("algorithms", containers::algorithms),
    ("random", containers::random_numbers),
    ("strings", text::strings),
    ("streams", text::streams),
];
const PRELUDE: &str = include_str!("prelude.h");
/// So many are built by one run of g++.
const BATCH: usize = 100;

struct Generated {
    name: String,
    declarations: String,
}

impl Generated {
    fn in_namespace(&self) -> String {
        format!("namespace {} {{\n{}}}\n", self.name, self.declarations)
    }

    fn alone(&self) -> String {
        format!("{PRELUDE}{}int main() {{ {}::run(); }}\n", self.in_namespace(), self.name)
    }
}

fn setting(name: &str, usual: usize) -> usize {
    std::env::var(name).map_or(usual, |value| value.parse().expect("it is a number"))
}

/// What each prints when the machine's own compiler builds them. `CXX` names another than g++.
fn native_outputs(programs: &[Generated]) -> Vec<String> {
    let mut text: String = programs.iter().map(Generated::in_namespace).collect();
    text += "int main() {\n";
    for program in programs {
        writeln!(text, "{}::run(); putchar('\\f');", program.name).expect("a string takes any text");
    }
    let built = Path::new(env!("CARGO_TARGET_TMPDIR")).join("generated");
    let source = built.with_extension("cpp");
    std::fs::write(&source, format!("{PRELUDE}{text}}}\n")).expect("the folder is for tests to write in");
    let status = Command::new(std::env::var("CXX").unwrap_or("g++".into()))
        .args(["-std=c++17", "-w", "-fwrapv", "-fsigned-char", "-ffp-contract=off", "-fmax-errors=8", "-o"])
        .args([&built, &source])
        .status()
        .expect("this test needs g++, or another C++ compiler in CXX");
    assert!(status.success(), "{} does not compile natively", source.display());
    let output = Command::new(built).output().expect("it runs");
    assert!(output.status.success(), "{} fails natively", source.display());
    String::from_utf8_lossy(&output.stdout).split('\x0c').map(String::from).collect()
}

struct NoFiles;

impl Folder for NoFiles {
    fn read(&mut self, _: &str, _: u64) -> Option<Rc<Vec<u8>>> {
        None
    }
}

fn simulated_output(library: &Library, text: &str) -> Result<String, Box<Diagnostic>> {
    let chip = Chip::named("910B1").expect("it is in the table");
    let files = [SourceFile { name: "test.cpp".into(), text: text.into() }];
    let Program::Main(main) = library.prepare(&files, &Request::new(chip)).program? else {
        panic!("it has a main")
    };
    let mut run = main.start(Device::new(chip), Box::new(NoFiles));
    run.journal().set_optimiser(Optimiser::Always);
    while !run.advance(1 << 20) {}
    run.journal().diagnostics().into_iter().next().map_or(Ok(run.printed()), |fault| Err(fault.into()))
}

fn first_difference(ours: &str, theirs: &str) -> String {
    let same = ours.lines().zip(theirs.lines()).take_while(|(ours, theirs)| ours == theirs).count();
    format!("line {} is {:?}, not {:?}", same + 1, ours.lines().nth(same), theirs.lines().nth(same))
}

#[test]
fn generated_programs_print_what_gcc_prints() {
    let (count, seed) = (setting("PROGRAMS", THEMES.len()), setting("SEED", 1));
    let only = std::env::var("THEME").ok();
    let themes = THEMES.iter().filter(|(name, _)| only.as_deref().is_none_or(|only| only == *name));
    let generate = |(number, (theme, generator)): (usize, &(&str, Generator))| Generated {
        name: format!("{theme}_{number}"),
        declarations: generator(&mut Dice::new(seed, number)),
    };
    let programs: Vec<Generated> = themes.cycle().take(count).enumerate().map(generate).collect();
    let library = Library::default();
    let (mut wrong, mut unsupported) = (Vec::new(), 0);
    for batch in programs.chunks(BATCH) {
        for (program, expected) in batch.iter().zip(native_outputs(batch)) {
            assert!(!expected.is_empty(), "{} prints nothing", program.name);
            let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(&program.name).with_extension("cpp");
            match simulated_output(&library, &program.alone()) {
                Ok(printed) if printed == expected => continue,
                Ok(printed) => {
                    wrong.push(format!("{}: {}", path.display(), first_difference(&printed, &expected)))
                }
                Err(fault) if fault.kind == Kind::Unsupported => {
                    println!("{}: {}", path.display(), fault.message.en);
                    unsupported += 1;
                }
                Err(fault) => {
                    wrong.push(format!("{}: {:?}: {}", path.display(), fault.place, fault.message.en))
                }
            }
            std::fs::write(path, program.alone()).expect("the folder is for tests to write in");
        }
    }
    println!("Of {} programs, {unsupported} are unsupported and {} wrong.", programs.len(), wrong.len());
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    assert!(unsupported * 10 <= programs.len(), "too few were compared");
}
