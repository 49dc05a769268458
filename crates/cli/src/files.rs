//! The files that `run` reads.

use std::path::{Path, PathBuf};
use std::{fs, io};

use ascend_scenario::files::{self, Files, Import, Role};
use ascend_scenario::source::Host;
use ascend_scenario::{Finding, Kernel, Scenario, Session, Text};
use clap::Args;

use crate::folder::Folder;
use crate::overwrites::{self, User};
use crate::sources;

/// A sample's tensors lie one or two folders down; deeper than this a folder is something else.
const DEEPEST_FOLDER: usize = 4;

#[derive(Args)]
pub struct FileArguments {
    /// An Ascend C file, or a project's folder. It implies kernel=source, and headers beside it are found
    #[arg(long, value_name = "PATH")]
    source: Vec<PathBuf>,
    /// The only folder that a source's main() reads and writes. Without --source, the source is in it too
    #[arg(long, value_name = "DIR")]
    pub dir: Option<PathBuf>,
    /// An input as raw .bin or as .npy, which also gives the dtype and the shape. NAME is x, y, a, b, bias or a source's own
    #[arg(long, value_name = "NAME=FILE")]
    input: Vec<Named>,
    /// The result to verify against, in place of the computed one. NAME is z, c or a source's own
    #[arg(long, value_name = "NAME=FILE")]
    golden: Vec<Named>,
    /// A real device's output, which is verified in place of the simulated one
    #[arg(long, value_name = "NAME=FILE")]
    actual: Vec<Named>,
    /// A tiling: CANN's log, the 200-byte TCubeTiling, `name = value` lines or JSON
    #[arg(long, value_name = "FILE")]
    tiling: Option<PathBuf>,
    /// A chip, from one of CANN's platform_config .ini files
    #[arg(long, value_name = "FILE")]
    chip_file: Option<PathBuf>,
    /// A sample's folder, or files with the samples' names, as if dropped on the page
    #[arg(long, value_name = "PATH")]
    files: Vec<PathBuf>,
}

#[derive(Clone)]
pub struct Named {
    pub name: String,
    pub path: PathBuf,
}

impl std::str::FromStr for Named {
    type Err = &'static str;

    fn from_str(argument: &str) -> Result<Self, Self::Err> {
        let (name, path) =
            argument.split_once('=').ok_or("write the tensor's name first, as in x=input_x.bin")?;
        Ok(Self { name: name.trim().into(), path: path.into() })
    }
}

pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

pub fn unreadable(path: &Path, error: &io::Error) -> Finding {
    let hint = Text::new("Check the path.", "请检查路径。");
    files::invalid_file(&path.to_string_lossy(), &Text::code(format_args!("{error}.")), hint)
}

/// The path as text, and the contents. No output will replace the file.
pub fn read(path: &Path) -> Result<(String, Vec<u8>), Finding> {
    read_for(User::Command, path)
}

/// A pipe or a device has no size to check first, so reading stops at the limit.
pub fn read_for(reader: User, path: &Path) -> Result<(String, Vec<u8>), Finding> {
    overwrites::protect(path, reader);
    let (name, mut bytes) = (path.to_string_lossy().into_owned(), Vec::new());
    let file = fs::File::open(path).map_err(|error| unreadable(path, &error))?;
    files::check_size(&name, file.metadata().map_or(0, |metadata| metadata.len()))?;
    io::Read::read_to_end(&mut io::Read::take(file, files::MAX_FILE_BYTES + 1), &mut bytes)
        .map_err(|error| unreadable(path, &error))?;
    files::check_size(&name, bytes.len() as u64)?;
    Ok((name, bytes))
}

fn gather(
    path: &Path,
    depth: usize,
    is_wanted: fn(&str) -> bool,
    found: &mut Vec<(String, Vec<u8>)>,
) -> Result<(), Finding> {
    if !path.is_dir() {
        if depth == 0 || (path.is_file() && is_wanted(&path.to_string_lossy())) {
            found.push(read(path)?);
        }
    } else if depth < DEEPEST_FOLDER {
        let entries = fs::read_dir(path)
            .and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>());
        let mut entries = entries.map_err(|error| unreadable(path, &error))?;
        entries.sort();
        entries.iter().try_for_each(|entry| gather(entry, depth + 1, is_wanted, found))?;
    }
    Ok(())
}

impl FileArguments {
    /// Starts the run of `text` with the files read into it. A file that cannot be read gives an `invalid` report.
    /// `outputs` are the tensors that will be saved.
    pub fn start(&self, session: &mut Session, text: &str, outputs: Vec<String>) {
        let (scenario, build_note) = match sources::scenario(text, &self.source, self.dir.as_deref()) {
            Ok(read) => read,
            Err(findings) => return session.refuse_all(&Scenario::salvage(text).0, findings),
        };
        let started = if scenario.kernel() == Kernel::Source {
            self.start_source(session, &scenario, build_note, outputs)
        } else {
            let start = |Import { scenario, files, notes }| {
                session.start_with(&scenario.to_string(), &Files { notes, ..files })
            };
            self.import(&scenario).map(start)
        };
        started.unwrap_or_else(|finding| session.refuse_all(&scenario, vec![finding]));
    }

    /// Only the run knows a source's tensors and tiling, so it sorts the files out itself.
    fn start_source(
        &self,
        session: &mut Session,
        scenario: &Scenario,
        build_note: Option<Text>,
        outputs: Vec<String>,
    ) -> Result<(), Finding> {
        let mut import = Import::new(scenario, &Files::default());
        if let Some((name, bytes)) = self.chip_file.as_deref().map(read).transpose()? {
            import.chip(&name, &bytes)?;
        }
        import.notes.extend(build_note);
        let (mut files, mut loose) = (Files { notes: import.notes, ..import.files }, Vec::new());
        let is_data = |path: &str| ["bin", "npy", "log"].contains(&&*extension(Path::new(path)));
        self.files.iter().try_for_each(|path| gather(path, 0, is_data, &mut loose))?;
        loose
            .into_iter()
            .for_each(|(path, bytes)| files.attach(Role::Folder, &path.replace('\\', "/"), &path, bytes));
        if let Some((name, bytes)) = self.tiling.as_deref().map(read).transpose()? {
            files.attach(Role::Folder, "tiling.log", &name, bytes);
        }
        for (role, Named { name, path }) in self.tensors() {
            let (path, bytes) = read(path)?;
            if files.tensors.iter().any(|file| (file.role, &file.tensor) == (role, name)) {
                let fact =
                    Text::new("another file stands for the same tensor.", "另一个文件也对应同一个张量。");
                return Err(files::invalid_file(
                    &path,
                    &fact,
                    Text::new("Give one file for each tensor.", "每个张量请只提供一个文件。"),
                ));
            }
            files.attach(role, name, &path, bytes);
        }
        let folder = self.dir.as_deref().map(Folder::open).transpose()?.map(Folder::opener);
        session.start_source(import.scenario, &files, &Host { folder, outputs });
        Ok(())
    }

    fn tensors(&self) -> impl Iterator<Item = (Role, &Named)> {
        let roles = [(Role::Input, &self.input), (Role::Golden, &self.golden), (Role::Actual, &self.actual)];
        roles.into_iter().flat_map(|(role, named)| named.iter().map(move |named| (role, named)))
    }

    fn import(&self, scenario: &Scenario) -> Result<Import, Finding> {
        let mut import = Import::new(scenario, &Files::default());
        if let Some((name, bytes)) = self.chip_file.as_deref().map(read).transpose()? {
            import.chip(&name, &bytes)?;
        }
        if let Some((name, bytes)) = self.tiling.as_deref().map(read).transpose()? {
            import.tiling(&name, &bytes)?;
        }
        if !self.files.is_empty() {
            let mut dropped = Vec::new();
            self.files.iter().try_for_each(|path| gather(path, 0, files::is_worth_reading, &mut dropped))?;
            import = import.dropped(dropped)?;
        }
        let tensors = self.tensors().map(|(role, named)| {
            read(&named.path).map(|(path, bytes)| (role, named.name.clone(), path, bytes))
        });
        import.tensors(tensors.collect::<Result<_, _>>()?)
    }
}
