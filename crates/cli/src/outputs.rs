//! The files that `run` writes.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use ascend_scenario::files::{self, Export};
use ascend_scenario::view::{Answer, Query, WORKSPACE};
use ascend_scenario::{Finding, Language, Session, Status, Text};
use clap::Args;

use crate::disk::extension;
use crate::files::Named;
use crate::folder::{Folder, WrittenFile};
use crate::overwrites::{self, User};
use crate::{replace, terminal};

#[derive(Args)]
pub struct OutputArguments {
    /// Writes a tensor, `golden`, or `workspace[:TYPE]`: as .npy if FILE ends so, and else raw
    #[arg(long, value_name = "NAME=FILE")]
    output: Vec<Named>,
    /// Writes, by FILE's ending: .zip all tensors; .cpp, .json or .bin the tiling; .csv the core table
    #[arg(long, value_name = "FILE", value_parser = export_target)]
    export: Vec<(Export, PathBuf)>,
    /// Writes the estimated timeline as Chrome trace JSON, which Perfetto opens
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,
    /// Tells what happened to the output's element of this flat index, with its values; the key `map` picks the output
    #[arg(long, value_name = "INDEX", conflicts_with = "json")]
    story: Vec<u64>,
}

fn export_target(argument: &str) -> Result<(Export, PathBuf), &'static str> {
    let what = match extension(Path::new(argument)).as_str() {
        "zip" => Export::Zip,
        "cpp" | "h" | "asc" => Export::TilingCpp,
        "json" => Export::TilingJson,
        "bin" if files::is_tensor_name(argument) => {
            return Err(
                "a .bin export is the tiling, and this is a tensor's name; a tensor is written by --output NAME=FILE",
            );
        }
        "bin" => Export::TilingBinary,
        "csv" => Export::CoresCsv,
        _ => return Err("the name must end in .zip, .cpp, .json, .bin or .csv"),
    };
    Ok((what, argument.into()))
}

/// Whether the run got as far as a tiling. Before that, an export would be an empty shell.
fn has_results(session: &Session) -> bool {
    let Some(overview) = session.overview() else { return false };
    let has_tiling = || match session.source() {
        Some(source) => overview.plan.is_some() || source.form.tiling.iter().any(|it| it.key != "numBlocks"),
        None => overview.plan.is_some(),
    };
    overview.completed || (overview.status != Status::Invalid && has_tiling())
}

/// Prints the story of one element of the output that the report shows.
fn tell_story(session: &mut Session, index: u64, language: Language) -> io::Result<()> {
    let query = Query::Story(index);
    let answer = std::iter::repeat_with(|| session.ask(&query)).find(|answer| *answer != Answer::Pending);
    let Some(Answer::Story(story)) = answer else {
        let why = Text::new(
            "the output has no such element, or the run did not finish",
            "输出中没有这个元素，或运行未完成",
        );
        terminal::complain(format_args!("--story {index}: {}", why.get(language)));
        return Ok(());
    };
    let out = &mut terminal::readable();
    writeln!(out)?;
    if let Answer::Elements(elements) = session.ask(&Query::Elements(index..index + 1)) {
        elements.iter().try_for_each(|element| writeln!(out, "{}", element.summary.get(language)))?;
    }
    for line in &story.lines {
        writeln!(out, "  {} {}", if line.is_fault { '!' } else { '-' }, line.text.get(language))?;
    }
    story.blame.iter().try_for_each(|(code, why)| writeln!(out, "  {}: {}", code.name(), why.get(language)))
}

impl OutputArguments {
    /// The names of the tensors that will be saved.
    pub fn tensors(&self) -> Vec<String> {
        let is_workspace = |name: &String| name.split(':').next() == Some(WORKSPACE);
        self.output.iter().map(|named| named.name.clone()).filter(|name| !is_workspace(name)).collect()
    }

    fn requests(&self) -> impl Iterator<Item = (Query, &PathBuf)> {
        let tensors = self.output.iter().map(|Named { name, path }| {
            let format = if extension(path) == "npy" { Export::Npy } else { Export::Raw };
            (format(name.clone()), path)
        });
        let exports = tensors.chain(self.export.iter().map(|(what, path)| (what.clone(), path)));
        let trace = self.trace.iter().map(|path| (Query::ChromeTrace, path));
        exports.map(|(what, path)| (Query::Export(what), path)).chain(trace)
    }

    fn targets(&self) -> Vec<PathBuf> {
        self.requests().map(|(_, path)| path.clone()).collect()
    }

    /// Refuses outputs that would replace what has been read so far, or one another.
    pub fn check(&self) -> Result<(), Finding> {
        let targets = self.targets();
        targets.iter().try_for_each(|path| overwrites::check_unread(path, User::Command))?;
        overwrites::check_apart(&targets)
    }

    /// Once the run has ended: checks all that is to be written, and puts the files that a `main` wrote into `dir`.
    pub fn save_program_files(
        &self,
        session: &mut Session,
        dir: Option<&Path>,
        language: Language,
    ) -> Result<(), Finding> {
        if session.source().is_none_or(|source| source.written_files.is_empty()) {
            return self.check();
        }
        let Some(dir) = dir else {
            let words = Text::new(
                "the files that the program wrote are not kept; --dir gives it a folder",
                "程序写出的文件没有保留；可用 --dir 为它指定文件夹",
            );
            terminal::complain(words.get(language));
            return self.check();
        };
        let mut written = Folder::open(dir)?.written_files(session)?;
        let mut targets = self.targets();
        targets.extend(written.iter().map(|file| file.path.clone()));
        overwrites::check_apart(&targets)?;
        self.check()?;
        // Where the same bytes are there from an earlier run, main replaces nothing.
        written.retain(|file| !file.is_there_already());
        written.iter().try_for_each(|file| overwrites::check_unread(&file.path, User::Program))?;
        written.iter().try_for_each(WrittenFile::save)
    }

    /// Writes every file that was asked for, also after one has failed. Where a run that stopped has none to give, it
    /// says so and goes on.
    pub fn write(&self, session: &mut Session, language: Language) -> io::Result<()> {
        let has_completed = session.overview().is_some_and(|overview| overview.completed);
        let has_results = has_results(session);
        self.story.iter().try_for_each(|index| tell_story(session, *index, language))?;
        let mut failures = Vec::new();
        for (query, path) in self.requests() {
            let failure = |why: &dyn std::fmt::Display| format!("{}: {why}", path.display());
            let mut answers = std::iter::repeat_with(|| session.ask(&query)).take_while(|_| has_results);
            let bytes = match answers.find(|answer| *answer != Answer::Pending) {
                Some(Answer::Text(text)) => text.into_bytes(),
                Some(Answer::File(Ok(file))) => file.bytes,
                Some(Answer::File(Err(why))) if has_completed => {
                    failures.push(failure(&why.get(language)));
                    continue;
                }
                _ => {
                    let why =
                        Text::new("not written, because the run did not finish", "运行未完成，因此没有写出");
                    terminal::complain(failure(&why.get(language)));
                    continue;
                }
            };
            // A reader such as `head` may close its pipe early.
            let error =
                replace::write(path, &bytes).err().filter(|it| it.kind() != io::ErrorKind::BrokenPipe);
            failures.extend(error.map(|error| failure(&error)));
        }
        if failures.is_empty() { Ok(()) } else { Err(io::Error::other(failures.join("\n"))) }
    }
}
