//! What each file of a project is for. It is told from their tokens, since the files cannot be compiled before it is known.

use alloc::{collections::BTreeSet, rc::Rc, string::String, vec::Vec};
use core::cmp::Reverse;
use core::convert::Infallible;

use ascend_device::Arch;
use ascend_runtime::limits::MAX_FILES;
use cxx_base::SourceFile;
use cxx_base::diagnostic::{Diagnostic, Kind, Result, say};
use cxx_syntax::{IncludeSearch, Position, base_name};

use crate::flags::include_folders;
use crate::repository::{self, Fit, HostCode, fit, is_same_name, operator_folder, stem};
use crate::scan::Scan;

/// Files, as indices. Headers come in by being included.
#[derive(Default)]
pub struct Layout {
    /// The one file with the kernel.
    pub kernel: Vec<usize>,
    /// An operator's definition and tiling function.
    pub host: Vec<usize>,
    /// Other chips' host files that register nothing, and so may be added if those turn out to need them.
    pub spare_host: Vec<usize>,
    /// The definition has `MC2()`.
    pub has_collectives: bool,
    /// The file that has both the kernel and the host.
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
    /// The sources in the kernel's `op_kernel`, of which a chip's configuration may name one. The fittest are first.
    kernel_files: Vec<usize>,
    /// The operator is built with more than the host files here: those of other chips, or of other folders.
    pub is_part_of_library: bool,
    /// The operator's definition has a file to itself, as in Huawei's repositories.
    pub has_definition_file: bool,
}

struct File<'a> {
    index: usize,
    path: &'a str,
    scan: &'a Scan,
    fit: Fit,
}

impl Layout {
    pub fn of(files: &[SourceFile], scans: &[Scan], entry: &str, arch: Arch) -> Result<Self> {
        if files.len() > MAX_FILES {
            return Err(Diagnostic::new(
                Kind::OverBudget,
                Position::NOWHERE,
                say!("A project may have {MAX_FILES} files.", "一个工程最多 {MAX_FILES} 个文件。"),
            ));
        }
        let file = |index: usize| {
            let path = &*files[index].name;
            File { index, path, scan: &scans[index], fit: fit(path, arch) }
        };
        let all: Vec<File> = (0..files.len()).map(file).collect();
        let kernel = choose_kernel(&all, entry);
        let is_other = |file: &&File| kernel.is_none_or(|kernel| kernel.index != file.index);
        let others: Vec<&File> =
            all.iter().filter(is_other).filter(|file| file.is_source() && !file.is_test()).collect();

        let reads_tiling = kernel.is_some_and(|kernel| kernel.scan.has_start("GET_TILING_DATA"));
        let mut layout = Self { reads_tiling, ..Self::default() };
        if entry != "main" && !kernel.is_some_and(File::launches_itself) {
            layout.joined = kernel.filter(|kernel| kernel.has("OP_ADD")).map(|kernel| kernel.index);
            match layout.joined {
                Some(file) => layout.host.push(file),
                None => layout.find_host(files, &all, kernel, &others),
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
        let kernels = others.iter().flat_map(|file| &file.scan.kernels);
        layout.other_kernels = kernels.map(|kernel| kernel.0.clone()).collect();
        let is_beside = |file: &&File| kernel.is_some_and(|kernel| kernel.folder() == file.folder());
        let mut beside: Vec<&File> = all.iter().filter(is_beside).filter(|it| it.is_in_op_kernel()).collect();
        beside.sort_by_key(|file| Reverse(file.fit));
        layout.kernel_files = beside.iter().map(|file| file.index).collect();
        Ok(layout)
    }

    /// Takes the kernel from the file that `opFile.value` names, if it is there.
    pub fn choose_kernel_file(&mut self, files: &[SourceFile], name: &str) {
        if let Some(file) = self.kernel_files.iter().find(|file| stem(&files[**file].name) == stem(name)) {
            self.kernel = [*file].into();
        }
    }

    /// A folder may hold several operators. The kernel's own lies nearest to it, and is named like it.
    fn find_host(&mut self, files: &[SourceFile], all: &[File], kernel: Option<&File>, others: &[&File]) {
        let nearness = |file: &File| match (file.folder(), kernel.and_then(File::folder)) {
            (Some(own), Some(kernels)) if own == kernels => usize::MAX,
            _ => file.nearness(kernel),
        };
        let nearest = others.iter().filter(|file| file.is_host()).map(|file| nearness(file)).max();
        let near = || others.iter().copied().filter(|file| Some(nearness(file)) == nearest);
        let is_kernels = |operator: &str| {
            kernel.is_some_and(|kernel| kernel.scan.kernels.iter().any(|it| is_same_name(&it.0, operator)))
        };
        let likeness = |file: &&File| {
            let has_same_stem = kernel.is_some_and(|kernel| kernel.stem() == file.stem());
            (file.defined().is_some_and(is_kernels), has_same_stem, file.fit, Reverse(file.stem().len()))
        };
        let Some(definition) = near().filter(|file| file.defined().is_some()).max_by_key(likeness) else {
            // The host of a PyTorch extension cannot run, though it may have a `TilingContext` of its own.
            if !near().any(|file| repository::is_wrapper(file.scan)) {
                self.host = near().filter(|file| file.is_host()).map(|file| file.index).collect();
            }
            return;
        };
        self.has_definition_file = definition.stem().ends_with("_def");
        let named = definition.defined().filter(|name| !name.is_empty());
        let operator = named.unwrap_or(definition.stem().trim_end_matches("_def"));
        let is_its = |file: &&File| {
            let mut registered = repository::registered_operators(file.scan).peekable();
            let is_for_it =
                registered.peek().is_none() || registered.any(|name| is_same_name(name, operator));
            let is_host_code = file.is_host() || file.is_inference() || file.path.contains("op_host/");
            file.defined().is_none() && is_for_it && is_host_code && !repository::is_wrapper(file.scan)
        };
        let is_built = |file: &&File| self.has_definition_file || file.is_host() || file.is_inference();
        let (own, helpers): (Vec<&File>, Vec<&File>) = near().filter(is_its).partition(is_built);
        let foreign = others.iter().copied().filter(|file| Some(nearness(file)) != nearest);
        let candidates: Vec<&File> = foreign.chain(helpers).filter(|file| !file.has("__global__")).collect();

        let folders = include_folders(files);
        let search = IncludeSearch { files, folders: &folders, dialect: &ascend_runtime::DIALECT };
        let linker = Linker { search, all, operator };
        // Names are no sure guide: another chip's files are taken if the chip has no tiling function without them.
        let host_from = |least: Fit| {
            let is_taken = |file: &&File| file.fit >= least && !file.is_inference();
            let roots = own.iter().copied().filter(is_taken).chain([definition]).collect();
            linker.link(roots, candidates.iter().copied().filter(is_taken).collect())
        };
        let mut choices = [Fit::Any, Fit::Other, Fit::Alien].into_iter().map(host_from);
        let has_tiling = |host: &Vec<&File>| host.iter().any(|file| file.names_tiling_function(operator));
        let host = choices.find(has_tiling).unwrap_or_else(|| host_from(Fit::Any));
        self.host = host.iter().map(|file| file.index).collect();

        let is_spare = |file: &&&File| {
            let registers = repository::registered_operators(file.scan).next().is_some();
            file.fit < Fit::Any && !file.is_inference() && !registers && !self.host.contains(&file.index)
        };
        self.spare_host = own.iter().filter(is_spare).map(|file| file.index).collect();
        self.has_collectives = definition.has("MC2") && definition.has("HcclGroup");

        let is_inference = |file: &&File| file.fit >= Fit::Any && file.is_inference();
        let roots = own.iter().copied().filter(is_inference).collect();
        let inference = linker.link(roots, candidates.iter().copied().filter(is_inference).collect());
        self.inference = inference.iter().map(|file| file.index).collect();

        let is_outside = |file: &usize| !all[*file].path.starts_with(definition.folder().unwrap_or_default());
        self.is_part_of_library = self.has_definition_file
            && (own.iter().any(|file| file.fit < Fit::Any) || linker.reached(&host).iter().any(is_outside));
    }
}

/// A kernel in a header or in a text file counts only if there is no other, and so does a spare copy.
fn choose_kernel<'a>(all: &'a [File<'a>], entry: &str) -> Option<&'a File<'a>> {
    let defined: Vec<&str> =
        all.iter().filter(|it| it.defined().is_some()).filter_map(File::folder).collect();
    let is_operators =
        |file: &File| file.is_in_op_kernel() && file.folder().is_some_and(|it| defined.contains(&it));
    let is_named_after_folder = |file: &File| {
        let is_definition = |it: &&File| it.stem().strip_suffix("_def") == Some(file.stem());
        is_operators(file) && all.iter().filter(is_definition).any(|it| it.folder() == file.folder())
    };
    let rank = |file: &&File| {
        let has_kernel = |name: &str| file.scan.kernels.iter().any(|kernel| kernel.0 == name);
        (
            !file.scan.kernels.is_empty() || is_named_after_folder(file),
            !file.is_test(),
            file.is_source(),
            has_kernel(entry),
            file.path.contains("op_kernel/") != (entry == "main"),
            is_operators(file),
            file.fit,
            !file.has_main() || file.path.ends_with(".asc"),
            has_kernel(file.stem()),
            Reverse(file.index),
        )
    };
    let is_prose =
        |file: &File| [".md", ".py", ".json"].iter().any(|end| file.path.to_lowercase().ends_with(end));
    let code = all.iter().filter(|file| all.len() == 1 || !is_prose(file));
    code.filter(|file| file.has("__global__") || is_named_after_folder(file)).max_by_key(rank)
}

struct Linker<'a> {
    search: IncludeSearch<'a>,
    all: &'a [File<'a>],
    operator: &'a str,
}

impl<'a> Linker<'a> {
    /// The sources, and the headers that they include in any branch.
    fn reached(&self, sources: &[&File]) -> BTreeSet<usize> {
        let mut waiting: Vec<usize> = sources.iter().map(|file| file.index).collect();
        let mut reached = BTreeSet::new();
        while let Some(file) = waiting.pop() {
            if reached.insert(file) {
                waiting
                    .extend(self.all[file].scan.includes.iter().filter_map(|it| self.search.find(file, it)));
            }
        }
        reached
    }

    /// `sources`, and those of `candidates` that they need. A later registration wins, so the chip's own come last.
    fn link(&self, sources: Vec<&'a File<'a>>, candidates: Vec<&'a File<'a>>) -> Vec<&'a File<'a>> {
        let mut linking = Linking { linker: self, sources, candidates };
        let Ok(()) = linking.link(self.operator);
        linking.sources.sort_by_key(|file| file.fit);
        linking.sources
    }
}

struct Linking<'l, 'a> {
    linker: &'l Linker<'a>,
    sources: Vec<&'a File<'a>>,
    candidates: Vec<&'a File<'a>>,
}

impl HostCode for Linking<'_, '_> {
    type Error = Infallible;

    fn sources(&self) -> Vec<&Scan> {
        self.sources.iter().map(|file| file.scan).collect()
    }

    fn reached(&self) -> Vec<&str> {
        self.linker.reached(&self.sources).into_iter().map(|file| self.linker.all[file].path).collect()
    }

    fn candidates(&self) -> Vec<(&str, &Scan)> {
        self.candidates.iter().map(|file| (file.path, file.scan)).collect()
    }

    fn add(&mut self, paths: &[String]) -> core::result::Result<(), Infallible> {
        let named = self.candidates.iter().filter(|file| paths.iter().any(|path| path == file.path));
        self.sources.splice(0..0, named.copied());
        Ok(())
    }
}

impl<'a> File<'a> {
    fn has(&self, word: &str) -> bool {
        self.scan.has(word)
    }

    fn has_main(&self) -> bool {
        self.scan.has_main
    }

    fn stem(&self) -> &'a str {
        stem(self.path)
    }

    fn folder(&self) -> Option<&'a str> {
        operator_folder(self.path)
    }

    fn is_source(&self) -> bool {
        repository::is_source(self.path)
    }

    fn is_in_op_kernel(&self) -> bool {
        self.is_source() && self.path.contains("op_kernel/")
    }

    fn is_test(&self) -> bool {
        let has_gtest = self.scan.include_paths().any(|path| base_name(path) == "gtest.h");
        let calls_aclnn =
            self.scan.has_start("aclnn") || self.scan.include_paths().any(|it| it.contains("aclnn"));
        has_gtest || (calls_aclnn && self.has_main())
    }

    fn is_host(&self) -> bool {
        (self.defined().is_some() || self.has("TilingContext")) && !self.has("__global__")
    }

    fn is_inference(&self) -> bool {
        let infers = self.has("InferShapeContext") || self.has("IMPL_OP_INFERSHAPE");
        infers && !self.is_host() && !self.has("IMPL_OP_OPTILING")
    }

    fn launches_itself(&self) -> bool {
        self.scan.has_launch && !self.scan.has_start("GET_TILING_DATA") && !self.path.contains("op_kernel/")
    }

    fn defined(&self) -> Option<&'a str> {
        repository::defined_operator(self.path, self.scan)
    }

    fn names_tiling_function(&self, operator: &str) -> bool {
        let registers = |(name, first): &(Rc<str>, String)| {
            matches!(&**name, "IMPL_OP_OPTILING" | "IMPL_OP") && is_same_name(first, operator)
        };
        self.has("SetTiling") || self.scan.macro_uses.iter().any(registers)
    }

    /// How many folders the file shares with `other`.
    fn nearness(&self, other: Option<&Self>) -> usize {
        let parts = self.path.split('/').zip(other.map_or("", |other| other.path).split('/'));
        parts.take_while(|(a, b)| a == b).count()
    }
}
