//! Source files from the disk, into a scenario.

use std::path::{Path, PathBuf};

use ascend_scenario::source::{self, Entry, SourceFile, Tree, build};
use ascend_scenario::{Finding, Kernel, Scenario, Text};
use clap::Args;

use crate::disk::{entries, file_name, read, unreadable};

#[derive(Args)]
pub struct SourceArguments {
    /// An Ascend C file, or a project's folder. It implies kernel=source, and headers beside it are found
    #[arg(long, value_name = "PATH")]
    pub source: Vec<PathBuf>,
    /// A folder that #include looks in. It can be repeated
    #[arg(short = 'I', value_name = "DIR")]
    include: Vec<PathBuf>,
}

/// The scenario of `text`, with the source at `paths`. If it then has none, that in `dir` is taken. The words say what
/// the build of a folder among them has added.
pub fn scenario(
    text: &str,
    arguments: &SourceArguments,
    dir: Option<&Path>,
) -> Result<(Scenario, Option<Text>), Vec<Finding>> {
    let SourceArguments { source: paths, include } = arguments;
    if paths.is_empty() && dir.is_none() {
        return Ok((Scenario::parse(text)?, None));
    }
    let (mut scenario, problems) = Scenario::new(Kernel::Source).salvage_onto(text);
    if !problems.is_empty() {
        return Err(problems);
    }
    let files = match dir {
        _ if !paths.is_empty() => gather(paths, include, None),
        Some(dir) if scenario.packed_source().is_empty() => gather(&[dir.into()], include, Some(dir)),
        _ => return Ok((scenario, None)),
    };
    let files = files.map_err(|finding| vec![finding])?;
    scenario.set_packed_source(&source::pack(&files).map_err(|finding| vec![finding])?);
    let note = paths.iter().map(PathBuf::as_path).chain(dir).find_map(|folder| {
        let lists = text_of(&folder.join("CMakeLists.txt"))?;
        build::adopt(&lists, &readme(folder), &files, &mut scenario)
    });
    Ok((scenario, note))
}

/// `None` if there is no such file, or it is no text.
pub fn text_of(path: &Path) -> Option<String> {
    let (name, bytes) = path.is_file().then(|| read(path))?.ok()?;
    source::decode(&name, &bytes).ok().map(|file| file.text)
}

/// A sample's README; empty if it has none.
pub fn readme(folder: &Path) -> String {
    build::READMES.iter().find_map(|name| text_of(&folder.join(name))).unwrap_or_default()
}

/// The disk, as far as source may be taken from it. Its paths are absolute.
struct Disk {
    /// If there are any, only what lies in one of these.
    allowed: Vec<PathBuf>,
}

fn spelled(path: &Path) -> String {
    path.to_string_lossy().trim_start_matches(r"\\?\").replace('\\', "/")
}

/// A file keeps the name that it is included by, even if it is a link.
fn placed(path: &Path) -> String {
    let folder = path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
    spelled(&folder.canonicalize().map_or(path.into(), |folder| folder.join(file_name(path))))
}

impl Disk {
    fn allows(&self, path: &Path) -> bool {
        let lies_in = |folder: &PathBuf| path.canonicalize().is_ok_and(|real| real.starts_with(folder));
        self.allowed.is_empty() || self.allowed.iter().any(lies_in)
    }
}

impl Tree for Disk {
    fn file(&self, path: &str) -> Option<String> {
        let path = Path::new(path);
        (path.is_absolute() && path.is_file() && self.allows(path)).then(|| placed(path))
    }

    fn is_folder(&self, path: &str) -> bool {
        Path::new(path).is_absolute() && Path::new(path).is_dir()
    }

    fn entries(&self, folder: &str) -> Result<Vec<Entry>, Finding> {
        let folder = Path::new(folder);
        let paths = entries(folder).map_err(|error| unreadable(folder, &error))?;
        let entry = |path: PathBuf| match path.is_dir() {
            true => (!path.is_symlink()).then(|| Entry::Folder(file_name(&path))),
            false => (path.is_file() && self.allows(&path)).then(|| Entry::File(file_name(&path))),
        };
        Ok(paths.into_iter().filter_map(entry).collect())
    }

    fn text(&self, path: &str) -> Result<String, Finding> {
        let (name, bytes) = read(Path::new(path))?;
        Ok(source::decode(&name, &bytes)?.text)
    }
}

/// The files, those in the folders, and what they need of other folders. Only those of `include` may be outside `within`.
pub fn gather(
    paths: &[PathBuf],
    include: &[PathBuf],
    within: Option<&Path>,
) -> Result<Vec<SourceFile>, Finding> {
    let real_folder = |folder: &PathBuf| {
        entries(folder).and_then(|_| folder.canonicalize()).map_err(|error| unreadable(folder, &error))
    };
    let include = include.iter().map(real_folder).collect::<Result<Vec<_>, _>>()?;
    let within = within.and_then(|folder| folder.canonicalize().ok());
    let disk = Disk { allowed: within.map(|within| [&[within], &include[..]].concat()).unwrap_or_default() };
    let root = |path: &PathBuf| match path.is_dir() {
        true => real_folder(path).map(|folder| Some(spelled(&folder))),
        false => match path.metadata() {
            Ok(_) => Ok(disk.allows(path).then(|| placed(path))),
            Err(error) => Err(unreadable(path, &error)),
        },
    };
    let roots = paths.iter().map(root).filter_map(Result::transpose).collect::<Result<Vec<_>, _>>()?;
    source::gather(&disk, &roots, &include.iter().map(|folder| spelled(folder)).collect::<Vec<_>>())
}
