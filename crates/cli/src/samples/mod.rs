//! `ascend-sim samples`: how many of a folder's samples run, and what the rest need.

mod interrupt;
mod sample;

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use ascend_scenario::{Language, Status, Text, source};
use clap::Args;
use serde_json::json;

use self::interrupt::Interrupt;
use crate::disk::{entries, file_name};
use crate::terminal;

const DEEPEST_FOLDER: usize = 8;

#[derive(Args)]
pub struct Arguments {
    /// A sample, or a folder with samples at any depth
    folder: PathBuf,
    /// Runs each sample's own gen_data.py and verify_result.py with python3. They can do whatever you can: use it only on samples that you trust
    #[arg(long)]
    scripts: bool,
    /// The time limit of each simulation and of each script
    #[arg(long, value_name = "N", default_value_t = 60)]
    seconds: u64,
    /// A scenario key for every sample, such as gmFill=zero
    #[arg(long, value_name = "KEY=VALUE", value_parser = pair)]
    set: Vec<(String, String)>,
    /// Prints the result as JSON, and nothing else
    #[arg(long)]
    json: bool,
}

fn pair(argument: &str) -> Result<(String, String), &'static str> {
    argument.split_once('=').map(|(key, value)| (key.into(), value.into())).ok_or("write it as KEY=VALUE")
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Class {
    Pass,
    Fail,
    Unsupported,
    /// Nothing was found wrong, and nothing says that it is right.
    Unverified,
}

impl Class {
    const ALL: [Self; 4] = [Self::Pass, Self::Fail, Self::Unsupported, Self::Unverified];

    fn name(self) -> Text {
        match self {
            Self::Pass => Text::new("pass", "通过"),
            Self::Fail => Text::new("fail", "未通过"),
            Self::Unsupported => Text::new("unsupported", "不支持"),
            Self::Unverified => Text::new("unverified", "未验证"),
        }
    }
}

struct Outcome {
    class: Class,
    /// What verified it, what is wrong, or what it needs.
    why: Text,
    /// The finding's code and line.
    place: Option<String>,
}

fn find(folder: &Path, depth: usize, found: &mut Vec<PathBuf>) -> io::Result<()> {
    let lists = std::fs::read(folder.join("CMakeLists.txt"))
        .ok()
        .map(|bytes| String::from_utf8_lossy(&bytes).to_ascii_lowercase());
    // A list that only gathers other folders is no sample itself.
    if lists.is_some_and(|text| {
        !text.contains("add_subdirectory") || text.contains("add_executable") || text.contains("npu_op_")
    }) {
        found.push(folder.into());
    } else if depth < DEEPEST_FOLDER {
        let inner = entries(folder)?.into_iter().filter(|path| path.is_dir() && !path.is_symlink());
        inner
            .filter(|path| !source::is_build_folder(&file_name(path)))
            .try_for_each(|path| find(&path, depth + 1, found))?;
    }
    Ok(())
}

pub fn run(arguments: &Arguments, language: Language) -> (Status, io::Result<()>) {
    let (mut folders, root) = (Vec::new(), &arguments.folder);
    let none = Text::new("no folder in it has a CMakeLists.txt", "其中没有含 CMakeLists.txt 的文件夹");
    let refusal = find(root, 0, &mut folders).err().map(|error| error.to_string());
    if let Some(why) = refusal.or(folders.is_empty().then(|| none.get(language).into())) {
        terminal::complain(format_args!("{}: {why}", root.display()));
        return (Status::Invalid, Ok(()));
    }
    let interrupt = match Interrupt::watch() {
        Ok(interrupt) => interrupt,
        Err(error) => return (Status::Invalid, Err(error)),
    };
    let out = &mut terminal::readable();
    let mut results = Vec::new();
    for folder in &folders {
        let name = folder
            .strip_prefix(root)
            .ok()
            .filter(|name| *name != Path::new(""))
            .unwrap_or(folder)
            .to_string_lossy();
        let outcome = sample::run(folder, arguments, &interrupt);
        if let Err(error) = interrupt.obey() {
            return (Status::Invalid, Err(error));
        }
        let (class, place) =
            (outcome.class.name(), outcome.place.as_deref().map(|place| format!("[{}] ", place.trim())));
        let line = format!(
            "{:<11} {name}: {}{}",
            class.get(language),
            place.unwrap_or_default(),
            outcome.why.get(language)
        );
        if !arguments.json
            && let Err(error) = writeln!(out, "{line}")
        {
            return (Status::Invalid, Err(error));
        }
        results.push((name, outcome));
    }
    let count = |class| results.iter().filter(|(_, outcome)| outcome.class == class).count();
    let printed = if arguments.json {
        let english = |text: &Text| text.get(Language::English).to_owned();
        let each = results.iter().map(|(name, it)| json!({ "name": name, "status": english(&it.class.name()), "why": english(&it.why), "place": it.place }));
        let mut report = json!({ "total": results.len(), "samples": each.collect::<Vec<_>>() });
        Class::ALL.into_iter().for_each(|class| report[english(&class.name())] = count(class).into());
        writeln!(io::stdout(), "{report:#}")
    } else {
        print_needs(out, results.iter().map(|(_, outcome)| outcome), language).and_then(|()| {
            let counts = Class::ALL.map(|class| format!("{} {}", count(class), class.name().get(language)));
            writeln!(
                out,
                "\n{}{}{}",
                results.len(),
                Text::new(" samples: ", " 个样例：").get(language),
                counts.join(", ")
            )
        })
    };
    (if count(Class::Fail) > 0 { Status::Fail } else { Status::Pass }, printed)
}

/// Each reason for a sample to be unsupported or unverified, the commonest first.
fn print_needs<'a>(
    out: &mut impl Write,
    outcomes: impl Iterator<Item = &'a Outcome>,
    language: Language,
) -> io::Result<()> {
    let mut needs = BTreeMap::<&str, usize>::new();
    outcomes
        .filter(|it| it.class >= Class::Unsupported)
        .for_each(|it| *needs.entry(it.why.get(language)).or_default() += 1);
    let mut needs: Vec<_> = needs.into_iter().collect();
    needs.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
    if !needs.is_empty() {
        writeln!(out, "\n{}", Text::new("What the rest need:", "其余样例的原因：").get(language))?;
    }
    needs.into_iter().try_for_each(|(why, count)| writeln!(out, "{count:5}  {why}"))
}
