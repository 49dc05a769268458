//! The files that `run` reads.

use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use ascend_scenario::files::{self, Files, GivenTensor, Import, Role};
use ascend_scenario::source::Host;
use ascend_scenario::{Finding, Kernel, Scenario, Session};
use clap::Args;

use crate::disk::{self, read, unreadable};
use crate::folder::Folder;
use crate::sources;

/// A sample's tensors lie one or two folders down; deeper than this a folder is something else.
const DEEPEST_FOLDER: usize = 4;

#[derive(Args)]
pub struct FileArguments {
    #[command(flatten)]
    source: sources::SourceArguments,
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

/// Reads a file, or those in a folder that may be of use. `inside` is its path in the folder that was given.
fn gather(path: &Path, inside: &Path, found: &mut Vec<(String, Vec<u8>)>) -> Result<(), Finding> {
    let depth = inside.components().count();
    if !path.is_dir() {
        if depth == 0 || (path.is_file() && files::is_worth_reading(&inside.to_string_lossy())) {
            let (name, bytes) = read(path)?;
            found.push((name.replace(MAIN_SEPARATOR, "/"), bytes));
        }
    } else if depth < DEEPEST_FOLDER {
        for entry in disk::entries(path).map_err(|error| unreadable(path, &error))? {
            gather(&entry, &inside.join(disk::file_name(&entry)), found)?;
        }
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
        match self.host(outputs).and_then(|host| Ok((self.import(&scenario, &host)?, host))) {
            Ok((Import { scenario, mut files, notes, .. }, host)) => {
                files.notes = build_note.into_iter().chain(notes).collect();
                if scenario.kernel() == Kernel::Source {
                    session.start_source(scenario, &files, &host);
                } else {
                    session.start_with(&scenario.to_string(), &files);
                }
                session.note_spellings(text);
            }
            Err(finding) => session.refuse_all(&scenario, vec![finding]),
        }
    }

    /// The scenario of `text` with the files read into it, and the tensors among them.
    pub fn read(&self, text: &str) -> Result<(Scenario, Files), Vec<Finding>> {
        let (scenario, build_note) = sources::scenario(text, &self.source, self.dir.as_deref())?;
        let imported = self.host(Vec::new()).and_then(|host| self.import(&scenario, &host));
        let Import { scenario, mut files, notes, .. } = imported.map_err(|finding| vec![finding])?;
        files.notes = build_note.into_iter().chain(notes).collect();
        Ok((scenario, files))
    }

    fn host(&self, outputs: Vec<String>) -> Result<Host, Finding> {
        let folder = self.dir.as_deref().map(Folder::open).transpose()?.map(Folder::opener);
        Ok(Host { folder, outputs })
    }

    fn import(&self, scenario: &Scenario, host: &Host) -> Result<Import, Finding> {
        let mut import = Import::new(scenario, &Files::default());
        if let Some((name, bytes)) = self.chip_file.as_deref().map(read).transpose()? {
            import.read_chip(&name, &bytes)?;
        }
        let mut tensors = self.tensors()?;
        // A source's tiling function may need their shapes. A built-in kernel's have to fit those of the tiling.
        let is_for_source = scenario.kernel() == Kernel::Source;
        if is_for_source {
            import = import.attach_tensors(std::mem::take(&mut tensors))?;
        }
        if let Some((name, bytes)) = self.tiling.as_deref().map(read).transpose()? {
            import.read_tiling(&name, &bytes, host)?;
        }
        if !self.files.is_empty() {
            let mut dropped = Vec::new();
            self.files.iter().try_for_each(|path| gather(path, Path::new(""), &mut dropped))?;
            import = import.dropped(dropped)?;
        }
        import.attach_tensors(tensors)
    }

    fn tensors(&self) -> Result<Vec<GivenTensor>, Finding> {
        let mut tensors = Vec::new();
        for (role, all) in
            [(Role::Input, &self.input), (Role::Golden, &self.golden), (Role::Actual, &self.actual)]
        {
            for Named { name, path } in all {
                let (path, bytes) = read(path)?;
                tensors.push((role, name.clone(), path, bytes));
            }
        }
        Ok(tensors)
    }
}
