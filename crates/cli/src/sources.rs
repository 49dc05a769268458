//! Source files from the disk, into a scenario.

use std::path::{Path, PathBuf};

use ascend_scenario::files::invalid_file;
use ascend_scenario::source::{self, MAX_SOURCE_BYTES, MAX_SOURCE_FILES, SourceFile, build};
use ascend_scenario::{Finding, Kernel, Scenario, Text};
use clap::Args;

use crate::disk::{entries, file_name, read, unreadable};

const DEEPEST_FOLDER: usize = 6;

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

fn walk(folder: &Path, depth: usize, found: &mut Vec<PathBuf>) -> Result<(), Finding> {
    for path in entries(folder).map_err(|error| unreadable(folder, &error))? {
        if path.is_file() && source::is_source_path(&file_name(&path)) {
            found.push(path);
        } else if path.is_dir()
            && !path.is_symlink()
            && !source::is_build_folder(&file_name(&path))
            && depth < DEEPEST_FOLDER
        {
            walk(&path, depth + 1, found)?;
        }
    }
    Ok(())
}

/// The files, those in the folders, and the headers that lie where they include them, or in the folders of `include`. Only those may be outside `within`.
/// They are named from the folder that holds them all, so a link tells nothing more of this machine.
pub fn gather(
    paths: &[PathBuf],
    include: &[PathBuf],
    within: Option<&Path>,
) -> Result<Vec<SourceFile>, Finding> {
    let mut waiting = Vec::new();
    for path in paths {
        let before = waiting.len();
        if path.is_dir() {
            walk(path, 0, &mut waiting)?
        } else {
            waiting.push(path.clone())
        }
        if waiting.len() == before {
            let fact = Text::new(
                "this folder holds no .asc, .cpp or .h file.",
                "该文件夹中没有 .asc、.cpp 或 .h 文件。",
            );
            let hint = Text::new("Name the source with --source.", "请用 --source 指定源码。");
            return Err(invalid_file(&path.to_string_lossy(), &fact, hint));
        }
    }
    // A file keeps the name that it is included by, even if it is a link.
    let placed = |path: &Path| {
        let folder = path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
        folder.canonicalize().map_or(path.into(), |folder| folder.join(file_name(path)))
    };
    let within = within.and_then(|folder| folder.canonicalize().ok());
    let real_folder = |folder: &PathBuf| {
        entries(folder).and_then(|_| folder.canonicalize()).map_err(|error| unreadable(folder, &error))
    };
    let include = include.iter().map(real_folder).collect::<Result<Vec<_>, _>>()?;
    let is_allowed = |path: &Path| {
        let lies_in = |folder: &PathBuf| path.canonicalize().is_ok_and(|real| real.starts_with(folder));
        within.as_ref().is_none_or(lies_in) || include.iter().any(lies_in)
    };
    let (mut waiting, mut files) =
        (std::collections::VecDeque::from(waiting), Vec::<(PathBuf, SourceFile)>::new());
    let mut size = 0;
    // Past the limits, packing refuses what has been read.
    while let Some(path) =
        waiting.pop_front().filter(|_| files.len() <= MAX_SOURCE_FILES && size <= MAX_SOURCE_BYTES)
    {
        let place = placed(&path);
        if !is_allowed(&path) || files.iter().any(|(known, _)| *known == place) {
            continue;
        }
        let file = read(&path).and_then(|(name, bytes)| source::decode(&name, &bytes))?;
        for (quote, name) in source::includes(&file.text).filter(|(_, name)| Path::new(name).is_relative()) {
            let folders = place
                .parent()
                .filter(|_| quote == '"')
                .into_iter()
                .chain(include.iter().map(PathBuf::as_path));
            let mut paths = folders.map(|folder| folder.join(name.replace('\\', "/")));
            waiting.extend(paths.find(|path| path.is_file() && source::is_source_path(&file_name(path))));
        }
        size += file.text.len();
        files.push((place, file));
    }
    Ok(named(files, &include))
}

/// Names the files from the folder that holds them all, and adds the file that lists the include folders in use.
fn named(files: Vec<(PathBuf, SourceFile)>, include: &[PathBuf]) -> Vec<SourceFile> {
    let used: Vec<&PathBuf> =
        include.iter().filter(|folder| files.iter().any(|(path, _)| path.starts_with(folder))).collect();
    let holds_all = |root: &&Path| {
        files.iter().map(|file| &file.0).chain(used.iter().copied()).all(|path| path.starts_with(root))
    };
    let root =
        files.first().and_then(|(path, _)| path.ancestors().skip(1).find(holds_all)).map(PathBuf::from);
    let name = |path: &Path| {
        root.as_ref()
            .and_then(|root| path.strip_prefix(root).ok())
            .unwrap_or(path)
            .to_string_lossy()
            .replace('\\', "/")
    };
    let flags: String = used.iter().map(|folder| format!("-I{}\n", name(folder))).collect();
    let flags = (!flags.is_empty()).then(|| SourceFile { name: source::FLAGS_FILE.into(), text: flags });
    files.into_iter().map(|(path, file)| SourceFile { name: name(&path), ..file }).chain(flags).collect()
}
