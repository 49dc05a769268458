//! The repository that an operator's folder lies in: where its build looks for headers, and for other operators.

use alloc::{format, string::String, vec::Vec};

use super::tree::{Entry, Tree, join, parent};

/// How far above an operator its repository may begin.
const MOST_LEVELS: usize = 4;
/// A folder that has one of these is a repository, or a part of one with common code of its own.
const MARKS: [&str; 5] = ["common/inc", "common/include", "utils/inc", "utils/kernel", "include/catlass"];
/// What the repositories' builds put on the include path, from each such folder.
const INCLUDE_FOLDERS: [&str; 17] = [
    "common/inc",
    "common/include",
    "utils/inc",
    "",
    "common",
    "common/inc/op_host",
    "common/include/kernel",
    "common/include/op_kernel",
    "common/op_kernel",
    "utils",
    "utils/kernel",
    "utils/inc/kernel",
    "include",
    "3rd",
    "3rd/catlass/include",
    "third_party/catlass/include",
    "catlass/include",
];

#[derive(Default)]
pub struct Repository {
    /// The folders above the operator's, nearest first, up to the repository's own.
    levels: Vec<String>,
    /// Where operators lie: those, and the folders in the last.
    categories: Vec<String>,
    pub include_folders: Vec<String>,
}

impl Repository {
    /// Outside a repository, an operator has only its siblings, and any other folder has nothing.
    pub fn around<T: Tree + ?Sized>(tree: &T, folder: &str, is_operator: bool) -> Self {
        let mut levels: Vec<String> = Vec::new();
        let mut level = folder;
        while !level.is_empty() && levels.len() < MOST_LEVELS && !tree.is_folder(&join(level, ".git")) {
            level = parent(level);
            levels.push(level.into());
        }
        let is_marked = |level: &String| MARKS.iter().any(|mark| tree.is_folder(&join(level, mark)));
        let marked = levels.iter().rposition(is_marked);
        levels.truncate(marked.map_or(usize::from(is_operator), |last| last + 1));

        let mut include_folders = Vec::new();
        if is_operator {
            include_folders.extend([join(folder, "op_host"), join(folder, "op_kernel"), folder.into()]);
        }
        let mut categories = levels.clone();
        if let Some(top) = levels.last().filter(|_| marked.is_some()) {
            let below =
                |level: &String, path: &str| if path.is_empty() { level.clone() } else { join(level, path) };
            let all = INCLUDE_FOLDERS.iter().flat_map(|path| levels.iter().map(|level| below(level, path)));
            include_folders.extend(all.filter(|folder| tree.is_folder(folder)));
            for entry in tree.entries(top).unwrap_or_default() {
                if let Entry::Folder(name) = entry {
                    categories.push(join(top, &name));
                }
            }
        }
        Self { levels, categories, include_folders }
    }

    /// Where an include may lead that is written for the installed tree. There all operators lie side by side, each with
    /// what its `op_kernel` held, and beside them the common headers.
    pub fn installed(&self, path: &str) -> Vec<String> {
        let path = path.trim_start_matches("./").trim_start_matches("../");
        // A path from the repository's top names the operator's category, which a dropped folder has lost.
        let side = path.find("/op_host/").or(path.find("/op_kernel/"));
        let from_operator = side.and_then(|side| path[..side].rfind('/')).map(|end| &path[end + 1..]);
        [path].into_iter().chain(from_operator).flat_map(|path| self.beside_others(path)).collect()
    }

    /// The places of a path that begins with the folder of an operator, or of the common headers.
    fn beside_others(&self, path: &str) -> Vec<String> {
        let Some((first, rest)) = path.split_once('/') else { return Vec::new() };
        let of_operators = self.categories.iter().flat_map(|category| {
            ["op_kernel/", "", "op_host/"].map(|side| join(category, &format!("{first}/{side}{rest}")))
        });
        let common = self.levels.iter().filter(|_| matches!(first, "inc" | "common")).flat_map(|level| {
            let folders = ["inc/op_kernel", "include/op_kernel", "include/kernel"];
            folders.map(|folder| join(level, &format!("common/{folder}/{rest}")))
        });
        of_operators.chain(common).collect()
    }

    /// The folders of the operators that a `CMakeLists.txt` says that this one depends on.
    pub fn dependencies<T: Tree + ?Sized>(&self, tree: &T, lists: &str) -> Vec<String> {
        let code: Vec<&str> = lists.lines().filter_map(|line| line.split('#').next()).collect();
        let code = code.join(" ");
        let names = code.split(')').flat_map(|command| {
            let words = command.split([' ', '\t', '(', '"']).filter(|word| !word.is_empty());
            let listed =
                words.skip_while(|word| *word != "DEPENDENCIES" && !word.ends_with("_depends")).skip(1);
            listed.take_while(|word| word.starts_with(char::is_lowercase) && !word.contains(".."))
        });
        let folder =
            |name: &str| self.categories.iter().map(|it| join(it, name)).find(|it| tree.is_folder(it));
        names.filter_map(folder).collect()
    }

    /// Where the bodies of the common headers' functions lie.
    pub fn common_sources(&self) -> impl Iterator<Item = String> {
        self.levels.iter().map(|level| join(level, "common/src"))
    }
}
