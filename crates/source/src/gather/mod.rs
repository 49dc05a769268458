//! Chooses a source's files from folders: those that the user names, and what they need of others.
//!
//! The choice is the same for every chip, so that a link runs on all. The build picks a chip's own among them.

mod repository;
mod tree;

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::{format, string::String, vec::Vec};

use ascend_engine::files::invalid_file;
use ascend_lang::repository::{
    HostCode, LEFT_OUT_FOLDERS, is_built_in, is_replaced, is_source, is_wrapper, stem,
};
use ascend_lang::{FLAGS_FILE, Scan, SourceFile};
use ascend_report::Finding;
use ascend_spec::text::Text;

use self::repository::Repository;
pub use self::tree::{Entry, Tree};
use self::tree::{inside, join, parent};
use crate::pack::{MAX_SOURCE_BYTES, MAX_SOURCE_FILES};
use crate::paths::{is_build_folder, is_source_path};

const DEEPEST_FOLDER: usize = 6;

/// The files that `roots` name, those in the folders that they name, and what these need: headers, and an operator's
/// host sources in other folders. `include` has the folders of `-I`.
///
/// They are named from the folder that holds them all, so a link tells nothing more of where they were.
///
/// # Errors
/// A folder holds no source, or something cannot be read.
pub fn gather<T: Tree + ?Sized>(
    tree: &T,
    roots: &[String],
    include: &[String],
) -> Result<Vec<SourceFile>, Finding> {
    let mut own = Vec::new();
    for root in roots {
        let paths = if tree.is_folder(root) { walk(tree, root, 0)? } else { [root.clone()].into() };
        if paths.is_empty() {
            let fact = Text::new(
                "this folder holds no .asc, .cpp or .h file.",
                "该文件夹中没有 .asc、.cpp 或 .h 文件。",
            );
            let hint = Text::new("Name the source with --source.", "请用 --source 指定源码。");
            return Err(invalid_file(root, &fact, hint));
        }
        own.extend(paths);
    }
    let first = roots.first().map_or("", |root| if tree.is_folder(root) { root } else { parent(root) });
    let home = first.strip_suffix("/op_kernel").or(first.strip_suffix("/op_host")).unwrap_or(first);
    let is_operator = is_operator_folder(tree, home);
    let mut gathering = Gathering {
        tree,
        include,
        repository: Repository::around(tree, home, is_operator),
        dependencies: Vec::new(),
        used_folders: BTreeSet::new(),
        files: Vec::new(),
        followed: 0,
        bytes: 0,
    };
    for path in own {
        gathering.take(path)?;
    }
    if is_operator {
        let lists = ["CMakeLists.txt", "op_host/CMakeLists.txt"].map(|name| tree.file(&join(home, name)));
        let lists: String = lists.iter().flatten().filter_map(|path| tree.text(path).ok()).collect();
        gathering.dependencies = gathering.repository.dependencies(tree, &lists);
    }
    gathering.follow_includes()?;
    if is_operator {
        gathering.link_host(home)?;
    }
    Ok(gathering.named())
}

/// As [`gather`], of files that are all at hand. If they hold one operator, any other folders among them are only where
/// its needs are sought. So the folders of its repository can be added, one by one and each under its own name.
///
/// # Errors
/// None of the files is source.
pub fn gather_dropped(files: &[SourceFile]) -> Result<Vec<SourceFile>, Finding> {
    let definitions = files.iter().filter(|file| stem(&file.name).ends_with("_def") && is_source(&file.name));
    let mut operators = definitions.filter_map(|file| parent(&file.name).strip_suffix("op_host"));
    let root = operators.next().unwrap_or_default().trim_end_matches('/');
    gather(files, &[root.into()], &[])
}

fn is_operator_folder<T: Tree + ?Sized>(tree: &T, folder: &str) -> bool {
    ["op_kernel", "op_host"].iter().any(|side| tree.is_folder(&join(folder, side)))
}

/// The source files in a folder, without what tools have made, and without an operator's wrappers and tests.
fn walk<T: Tree + ?Sized>(tree: &T, folder: &str, depth: usize) -> Result<Vec<String>, Finding> {
    let is_operators = folder.ends_with("op_host") || is_operator_folder(tree, folder);
    let is_left_out =
        |name: &str| is_build_folder(name) || (is_operators && LEFT_OUT_FOLDERS.contains(&name));
    let mut found = Vec::new();
    for entry in tree.entries(folder)? {
        match entry {
            Entry::File(name) if is_source_path(&name) => found.push(join(folder, &name)),
            Entry::Folder(name) if !is_left_out(&name) && depth < DEEPEST_FOLDER => {
                found.extend(walk(tree, &join(folder, &name), depth + 1)?);
            }
            _ => {}
        }
    }
    Ok(found)
}

struct File {
    path: String,
    text: String,
    scan: Scan,
}

impl File {
    fn read<T: Tree + ?Sized>(tree: &T, path: String) -> Result<Self, Finding> {
        let text = tree.text(&path)?;
        Ok(Self { path, scan: Scan::of(&text), text })
    }

    fn is_host_source(&self) -> bool {
        is_source(&self.path) && (self.path.contains("op_host/") || self.path.contains("common/src/"))
    }
}

struct Gathering<'a, T: ?Sized> {
    tree: &'a T,
    include: &'a [String],
    repository: Repository,
    /// The folders of the operators that this one is built with.
    dependencies: Vec<String>,
    /// The include folders that something has been found in.
    used_folders: BTreeSet<String>,
    files: Vec<File>,
    /// How many of the files have had their includes sought.
    followed: usize,
    bytes: usize,
}

impl<T: Tree + ?Sized> Gathering<'_, T> {
    fn has(&self, path: &str) -> bool {
        self.files.iter().any(|file| file.path == path)
    }

    /// Past the limits it takes nothing more, and packing refuses what has been read.
    fn take(&mut self, path: String) -> Result<(), Finding> {
        if !self.has(&path) && self.files.len() <= MAX_SOURCE_FILES && self.bytes <= MAX_SOURCE_BYTES {
            let file = File::read(self.tree, path)?;
            self.bytes += file.text.len();
            self.files.push(file);
        }
        Ok(())
    }

    fn follow_includes(&mut self) -> Result<(), Finding> {
        while let Some(file) = self.files.get(self.followed) {
            self.followed += 1;
            if is_replaced(&file.path) || (file.is_host_source() && is_wrapper(&file.scan)) {
                continue;
            }
            let beside = String::from(parent(&file.path));
            for name in file.scan.includes.clone() {
                if let Some(path) = self.find(&beside, &name) {
                    self.take(path)?;
                }
            }
        }
        Ok(())
    }

    /// The include folders, in the order in which they are searched.
    fn folders(&self) -> impl Iterator<Item = String> {
        let sides = |folder: &String| ["op_host", "op_kernel"].map(|side| join(folder, side));
        let named = self.include.iter().chain(&self.repository.include_folders).cloned();
        named.chain(self.dependencies.iter().flat_map(sides))
    }

    /// The file that an include in the folder `beside` means. `name` has its quotes or angle brackets.
    fn find(&mut self, beside: &str, name: &str) -> Option<String> {
        let path = name.trim_matches(['"', '<', '>']).replace('\\', "/");
        let base = path.rsplit('/').next()?;
        if path.starts_with('/') || path.contains(':') || !is_source_path(base) {
            return None;
        }
        if let Some(found) = self.tree.file(&join(beside, &path)).filter(|_| name.starts_with('"')) {
            return Some(found);
        }
        // A repository may have a header that is named like one of CANN's, but its build finds CANN's first.
        let is_canns = is_built_in(&path) && !path.contains('/');
        let searched = if is_canns { self.include.len() } else { usize::MAX };
        let in_folder = |folder: String| Some((self.tree.file(&join(&folder, &path))?, folder));
        let found = self.folders().take(searched).find_map(in_folder);
        if let Some((found, folder)) = found {
            self.used_folders.insert(folder);
            return Some(found);
        }
        let places = if is_built_in(&path) { Vec::new() } else { self.repository.installed(&path) };
        places.iter().find_map(|place| self.tree.file(place))
    }

    /// Adds the host sources of other folders that the operator in `home` needs.
    fn link_host(&mut self, home: &str) -> Result<(), Finding> {
        let definition =
            self.files.iter().map(|file| stem(&file.path)).find_map(|it| it.strip_suffix("_def"));
        let Some(operator) = definition.map(String::from) else { return Ok(()) };
        let mut linking = Linking { gathering: self, home, candidates: BTreeMap::new() };
        linking.read_candidates();
        linking.link(&operator)
    }

    /// The sources of the operators that this one depends on, those beside the host headers of other folders, and the
    /// common ones that are named like a header in use.
    fn candidates(&self, home: &str) -> BTreeSet<String> {
        let sources = |folder: String, depth| walk(self.tree, &folder, depth).unwrap_or_default();
        let foreign = || self.files.iter().filter(|file| inside(&file.path, home).is_none());
        let of_hosts = foreign().filter(|file| file.path.contains("op_host/"));
        let beside: BTreeSet<&str> = of_hosts.map(|file| parent(&file.path)).collect();
        let common = self.repository.common_sources().flat_map(|folder| sources(folder, 0));
        let paths = (self.dependencies.iter().flat_map(|folder| sources(join(folder, "op_host"), 0)))
            .chain(beside.into_iter().flat_map(|folder| sources(folder.into(), DEEPEST_FOLDER)))
            .chain(common.filter(|path| foreign().any(|file| stem(&file.path) == stem(path))));
        paths.filter(|path| is_source(path)).collect()
    }

    /// Names the files from the folder that holds them all, and adds the file that lists the include folders in use.
    fn named(self) -> Vec<SourceFile> {
        let holds_any = |folder: &String| self.files.iter().any(|file| inside(&file.path, folder).is_some());
        let is_used = |folder: &String| {
            self.used_folders.contains(folder) || (self.include.contains(folder) && holds_any(folder))
        };
        let mut used: Vec<String> = Vec::new();
        for folder in self.folders().filter(is_used) {
            if !used.contains(&folder) {
                used.push(folder);
            }
        }
        let mut root = String::from(self.files.first().map_or("", |file| parent(&file.path)));
        for path in self.files.iter().map(|file| &file.path).chain(&used) {
            while inside(path, &root).is_none() {
                root.truncate(parent(&root).len());
            }
        }
        let name = |path: &str| String::from(inside(path, &root).unwrap_or(path));
        let flags: String = used.iter().map(|folder| format!("-I{}\n", name(folder))).collect();
        let flags = (!flags.is_empty()).then(|| SourceFile { name: FLAGS_FILE.into(), text: flags });
        let files = self.files.into_iter().map(|file| SourceFile { name: name(&file.path), text: file.text });
        files.chain(flags).collect()
    }
}

/// The host code of the operator in `home`.
struct Linking<'l, 'a, T: ?Sized> {
    gathering: &'l mut Gathering<'a, T>,
    home: &'l str,
    /// `None` for one that cannot be read, which is then not needed.
    candidates: BTreeMap<String, Option<File>>,
}

impl<T: Tree + ?Sized> Linking<'_, '_, T> {
    fn read_candidates(&mut self) {
        let tree = self.gathering.tree;
        for path in self.gathering.candidates(self.home) {
            self.candidates.entry(path.clone()).or_insert_with(|| File::read(tree, path).ok());
        }
    }
}

impl<T: Tree + ?Sized> HostCode for Linking<'_, '_, T> {
    type Error = Finding;

    fn sources(&self) -> Vec<&Scan> {
        self.gathering.files.iter().filter(|file| file.is_host_source()).map(|file| &file.scan).collect()
    }

    fn reached(&self) -> Vec<&str> {
        self.gathering.files.iter().map(|file| &*file.path).collect()
    }

    fn candidates(&self) -> Vec<(&str, &Scan)> {
        self.candidates.values().flatten().map(|file| (&*file.path, &file.scan)).collect()
    }

    fn add(&mut self, paths: &[String]) -> Result<(), Finding> {
        paths.iter().try_for_each(|path| self.gathering.take(path.clone()))?;
        self.gathering.follow_includes()?;
        self.read_candidates();
        Ok(())
    }
}
