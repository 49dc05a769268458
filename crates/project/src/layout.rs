//! What each file of a project is for. It is told from the text, since the files cannot be compiled before it is known.

use alloc::{string::String, vec::Vec};
use core::cmp::Reverse;

use ascend_runtime::limits::MAX_FILES;
use cxx_base::SourceFile;
use cxx_base::diagnostic::{Diagnostic, Kind, Result, say};
use cxx_syntax::{Position, base_name};

/// Files, as indices. Headers come in by being included.
#[derive(Default)]
pub struct Layout {
    /// The one file with the kernel.
    pub kernel: Vec<usize>,
    /// An operator's definition and tiling function.
    pub host: Vec<usize>,
    /// The file that is both of the above.
    pub joined: Option<usize>,
    /// Its shape inference, if that stands apart from them.
    pub inference: Vec<usize>,
    /// `main` and its helpers, if they stand apart from the kernel.
    pub launchers: Vec<usize>,
    /// Headers with `BEGIN_TILING_DATA_DEF`.
    pub tiling_headers: Vec<usize>,
    /// Whether the kernel has `GET_TILING_DATA`.
    pub reads_tiling: bool,
    /// The kernels of the other files.
    pub other_kernels: Vec<String>,
}

struct File<'a> {
    index: usize,
    path: &'a str,
    stem: &'a str,
    extension: String,
    /// The text without its comments.
    code: String,
    kernels: Vec<String>,
}

impl Layout {
    pub fn of(files: &[SourceFile], entry: &str) -> Result<Self> {
        if files.len() > MAX_FILES {
            return Err(Diagnostic::new(
                Kind::OverBudget,
                Position::NOWHERE,
                say!("A project may have {MAX_FILES} files.", "一个工程最多 {MAX_FILES} 个文件。"),
            ));
        }
        let all: Vec<File> = files.iter().enumerate().map(File::new).collect();
        // A kernel in a header or in a text file counts only if there is no other, and so does a spare copy.
        let rank = |file: &&File| {
            (
                !file.kernels.is_empty(),
                !file.is_test(),
                file.is_source(),
                file.kernels.iter().any(|name| name == entry),
                file.path.contains("op_kernel/") != (entry == "main"),
                !file.has_main() || file.extension == "asc",
                file.kernels.iter().any(|name| name == file.stem),
                Reverse(file.index),
            )
        };
        let is_code = |file: &&File| all.len() == 1 || !matches!(&*file.extension, "md" | "py" | "json");
        let kernel = all.iter().filter(is_code).filter(|file| file.has("__global__")).max_by_key(rank);
        let is_other = |file: &&File| kernel.is_none_or(|kernel| kernel.index != file.index);
        let others: Vec<&File> =
            all.iter().filter(is_other).filter(|file| file.is_source() && !file.is_test()).collect();

        let reads_tiling = kernel.is_some_and(|kernel| kernel.has("GET_TILING_DATA"));
        let mut layout = Self { reads_tiling, ..Self::default() };
        if entry != "main" && !kernel.is_some_and(File::launches_itself) {
            layout.joined = kernel.filter(|kernel| kernel.has("OP_ADD")).map(|kernel| kernel.index);
            match layout.joined {
                Some(file) => layout.host.push(file),
                None => layout.find_host(kernel, &others),
            }
        }
        let mains = others.iter().filter(|file| file.has_main() && !kernel.is_some_and(File::has_main));
        let main = mains.max_by_key(|file| file.nearness(kernel));
        let helpers = others.iter().filter(|file| {
            !file.has_main() && !file.has("__global__") && !file.is_host() && !file.path.contains("op_host/")
        });
        layout.launchers = helpers.chain(main).map(|file| file.index).collect();
        let first = layout.host.first().copied().or((!all.is_empty()).then_some(0));
        layout.kernel.extend(kernel.map(|file| file.index).or_else(|| layout.launchers.pop()).or(first));
        let headers = all.iter().filter(|file| file.has("BEGIN_TILING_DATA_DEF"));
        layout.tiling_headers =
            headers.map(|file| file.index).filter(|file| !layout.kernel.contains(file)).collect();
        layout.other_kernels = others.iter().flat_map(|file| file.kernels.clone()).collect();
        Ok(layout)
    }

    /// A folder may hold several operators. The kernel's own lies nearest to it, and is named like it.
    fn find_host(&mut self, kernel: Option<&File>, others: &[&File]) {
        let nearest = others.iter().filter(|file| file.is_host()).map(|file| file.nearness(kernel)).max();
        let near = || others.iter().filter(|file| Some(file.nearness(kernel)) == nearest);
        let is_kernels = |operator: &str| {
            kernel.is_some_and(|kernel| kernel.kernels.iter().any(|name| is_same_name(name, operator)))
        };
        let likeness = |file: &&&File| {
            let has_same_stem = kernel.is_some_and(|kernel| kernel.stem == file.stem);
            (file.operator().is_some_and(is_kernels), has_same_stem, Reverse(file.stem.len()))
        };
        let definition = near().filter(|file| file.has("OP_ADD")).max_by_key(likeness);
        let operator = definition.and_then(|file| file.operator());
        let is_its = |file: &&&File| match definition {
            Some(definition) if file.has("OP_ADD") => file.index == definition.index,
            Some(_) => file.operator().is_none_or(|name| Some(name) == operator),
            None => true,
        };
        let (host, rest): (Vec<&&File>, Vec<_>) = near().filter(is_its).partition(|file| file.is_host());
        // `util.cpp` has the bodies of what `util.h` declares.
        let helpers = rest.iter().filter(|file| {
            let header = [file.stem, ".h"].concat();
            file.path.contains("op_host/") && host.iter().any(|host| host.has(&header))
        });
        self.host = helpers.chain(&host).map(|file| file.index).collect();
        let inference = rest.iter().find(|file| file.has("InferShapeContext") && file.operator().is_some());
        self.inference.extend(inference.map(|file| file.index));
    }
}

impl<'a> File<'a> {
    fn new((index, file): (usize, &'a SourceFile)) -> Self {
        let name = base_name(&file.name);
        let ((stem, extension), code) =
            (name.rsplit_once('.').unwrap_or((name, "")), uncommented(&file.text));
        let kernels = code.split("__global__").skip(1).filter_map(defined_name).map(String::from).collect();
        Self { index, path: &file.name, stem, extension: extension.to_lowercase(), code, kernels }
    }

    fn has(&self, word: &str) -> bool {
        self.code.contains(word)
    }

    fn has_main(&self) -> bool {
        self.has(" main(") || self.has(" main (")
    }

    fn is_source(&self) -> bool {
        matches!(&*self.extension, "asc" | "cpp" | "cc" | "cxx" | "cce" | "c" | "")
    }

    fn is_test(&self) -> bool {
        self.has("gtest") || (self.has("aclnn") && self.has("main("))
    }

    fn is_host(&self) -> bool {
        (self.has("OP_ADD") || self.has("TilingContext")) && !self.has("__global__")
    }

    fn launches_itself(&self) -> bool {
        self.has("<<<") && !self.has("GET_TILING_DATA") && !self.path.contains("op_kernel/")
    }

    /// The operator that the file registers something for.
    fn operator(&self) -> Option<&str> {
        let macros = ["OP_ADD(", "IMPL_OP_OPTILING(", "IMPL_OP_INFERSHAPE(", "IMPL_OP("];
        let (_, rest) = macros.iter().find_map(|name| self.code.split_once(name))?;
        rest.split([',', ')']).next().map(str::trim)
    }

    /// How many folders the file shares with `other`.
    fn nearness(&self, other: Option<&Self>) -> usize {
        let parts = self.path.split('/').zip(other.map_or("", |other| other.path).split('/'));
        parts.take_while(|(a, b)| a == b).count()
    }
}

/// Whether the two are one name, as `AddCustom` and `add_custom` are.
pub fn is_same_name(a: &str, b: &str) -> bool {
    a.replace('_', "").eq_ignore_ascii_case(&b.replace('_', ""))
}

/// The name of the function whose head `code` starts in, unless it is only declared.
fn defined_name(code: &str) -> Option<&str> {
    let end = code.find(['{', ';']).filter(|end| code[*end..].starts_with('{'))?;
    let name = code[..end].split('(').filter_map(|before| before.split_whitespace().next_back());
    name.into_iter()
        .find(|name| !name.starts_with("__") && name.chars().all(|c| c.is_alphanumeric() || c == '_'))
}

fn uncommented(text: &str) -> String {
    let (mut code, mut rest) = (String::with_capacity(text.len()), text);
    while let Some(start) = rest.find(['/', '"']) {
        let (before, from) = rest.split_at(start);
        let (is_kept, len) = match from.as_bytes() {
            [b'/', b'/', ..] => (false, from.find('\n').unwrap_or(from.len())),
            [b'/', b'*', ..] => (false, from[2..].find("*/").map_or(from.len(), |end| end + 4)),
            [b'"', ..] => (true, from[1..].find(['"', '\n']).map_or(from.len(), |end| end + 2)),
            _ => (true, 1),
        };
        code.extend([before, if is_kept { &from[..len] } else { " " }]);
        rest = &from[len..];
    }
    code + rest
}
