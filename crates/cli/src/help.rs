//! Help texts that come from the scenario's own declarations.

use ascend_scenario::search::MAX_RUNS;
use ascend_scenario::{Kernel, Key, Language};

const EXIT_STATUS: &str =
    "Exit status: 0 if the run passes, 1 if it fails, 2 if it is invalid, unsupported or over budget.";

pub const TUNE: &str = "\
With --vary, each combination is run, 10,000 at most. One is kept if it passes, has no new warning, and gives the output of the scenario as given.
const.NAME is a constant or a macro with a number in the source. Without --vary, a source lists the keys that may be worth a try.
Times are estimates. Exit status: 0 if a tiling passes, 1 if none does, 2 if the scenario is refused or past a limit.";

pub const TEST: &str = "\
Give a source's outputs their formulas, as in 'tensor.x=half:8x2048&expect.y=softmax(x)', or only the checks decide.
Axes of equal extent change together, and a range. key stays as it is. The key seed chooses the random shapes and values.
Exit status: 0 if nothing fails, 1 if something does, 2 if the scenario is invalid, unsupported or over budget.";

pub const SAMPLES: &str = "\
A sample is a folder with a CMakeLists.txt, which gives its chip and its macros. It runs in a temporary copy.
It passes only if something verified it: its verify_result.py, a golden file, or its own main().
Exit status: 1 if any sample fails, 2 if there is none, and else 0.";

const SOURCE_KEYS: &str = "
Keys of source, whose names are the source's own:
  tensor.NAME   A tensor's type and shape, such as half:8x2048.
  range.NAME    The range of an input's random values, such as -1:1, or -4:4:0.5 in steps.
  expect.NAME   The formula that an output is verified against, such as x+y or matmul(a,b).
  arg.NAME      A scalar argument or an attribute; or a pointer's values, such as int32:1,2,3, or none.
  format.NAME   The format of an operator's tensor, such as NCHW.
  argv          The arguments of main, separated by spaces.
  tiling.FIELD  A tiling field, in place of the tiling function's.
  define.NAME   A macro.
  entry         The kernel, with any template arguments, or main.
  file.PATH     The type of seeded values that stand in for a file that main misses.
  map           The output that mismatches are listed for.
";

const EXAMPLES: &str = "\
Examples:
  # Find out why a kernel loses elements, and what the finding means
  ascend-sim run 'kernel=add&scheme=even&dtype=half&shape=1000'
  ascend-sim explain copy-truncated
  # Check a matmul on another chip, for a script
  ascend-sim run 'kernel=matmul&chip=950PR&M=256&N=256&K=64' --json
  # Look for a type or a shape on which it fails
  ascend-sim test 'kernel=add&scheme=even'
  # Find a fast tiling
  ascend-sim tune 'kernel=add&shape=65536'
  # Find the first shape that breaks a tiling
  ascend-sim sweep 'kernel=add&scheme=even' shape=1024..1040

To run your own Ascend C, add --source FILE or FOLDER. With --dir, its main() runs in place of ./demo.

A scenario is key=value pairs joined by '&', or a link copied from the playground.
`ascend-sim run --help` lists the keys.";

pub fn examples() -> String {
    format!("{EXAMPLES}\n\n{EXIT_STATUS}")
}

pub fn sweep() -> String {
    format!(
        "A sweep has at most {MAX_RUNS} runs. They have no values, so the checks decide each status.\n\
         Exit status: 0 if every run passes, 1 if any fails, 2 otherwise."
    )
}

pub fn scenario_keys() -> String {
    let mut help = String::from(
        "A tiling key that is given is used as given; the tiler chooses the others around it.\n",
    );
    let mut sections: Vec<&[Kernel]> = Key::ALL.iter().map(|key| key.field().kernels).collect();
    sections.sort_by_key(|kernels| (kernels.len() != Kernel::ALL.len(), *kernels));
    sections.dedup();
    for kernels in sections {
        let names: Vec<_> = kernels.iter().map(|kernel| kernel.name()).collect();
        help += &format!("\nKeys of {}:\n", names.join(", "));
        for field in Key::ALL.iter().map(|key| key.field()).filter(|field| field.kernels == kernels) {
            help += &format!("  {:<13} {}\n", field.name, field.help.get(Language::English));
            help += &format!("  {:<13} [{}; default: {}]\n", "", field.kind, field.default_rule());
        }
    }
    format!("{help}{SOURCE_KEYS}\n{EXIT_STATUS}")
}
