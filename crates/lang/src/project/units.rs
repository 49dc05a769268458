//! Which files are compiled together, and with which parts of the library.

use alloc::{format, string::String, vec::Vec};

use super::Project;
use crate::SourceFile;
use crate::compiler::Compiler;
use crate::diagnostic::{Diagnostic, Kind, Result, say};
use crate::limits::MAX_FILES;
use crate::syntax::{Position, Preprocessor, base_name};

/// What each file of a project is for, as indices. Headers come in by being included.
pub struct Layout {
    /// The one file with the kernel.
    pub kernel: Vec<usize>,
    /// An operator's definition and tiling function.
    pub host: Vec<usize>,
    /// `main` and its helpers, if they stand apart from the kernel.
    pub launchers: Vec<usize>,
    /// Headers with `BEGIN_TILING_DATA_DEF`.
    pub tiling_headers: Vec<usize>,
}

#[derive(Clone, Copy)]
pub struct Parts {
    has_device: bool,
    has_host: bool,
}

impl Parts {
    pub const KERNEL: Self = Self { has_device: true, has_host: false };
    pub const OPERATOR_HOST: Self = Self { has_device: false, has_host: true };
    pub const WHOLE_PROGRAM: Self = Self { has_device: true, has_host: true };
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
        let has = |file: &usize, word: &str| files[*file].text.contains(word);
        let extension = |file: &usize| {
            base_name(&files[*file].name).rsplit_once('.').map_or(String::new(), |name| name.1.to_lowercase())
        };
        let is_source =
            |file: &usize| matches!(&*extension(file), "asc" | "cpp" | "cc" | "cxx" | "cce" | "c" | "");
        let is_test = |file: &usize| has(file, "gtest") || has(file, "aclnn") && has(file, "main(");
        let has_main = |file: &usize| has(file, " main(") || has(file, " main (");

        // A kernel in a header or in a text file counts only if there is no other.
        let nearness = |file: &usize| {
            (
                !is_test(file),
                is_source(file),
                has(file, entry),
                !has_main(file) || extension(file) == "asc",
                core::cmp::Reverse(*file),
            )
        };
        let kernel = (0..files.len())
            .filter(|file| {
                has(file, "__global__")
                    && (files.len() == 1 || !matches!(&*extension(file), "md" | "py" | "json"))
            })
            .max_by_key(nearness);
        let others: Vec<usize> = (0..files.len())
            .filter(|file| is_source(file) && !is_test(file) && Some(*file) != kernel)
            .collect();
        let is_host =
            |file: &usize| (has(file, "OP_ADD") || has(file, "TilingContext")) && !has(file, "__global__");
        let mut host: Vec<usize> = others.iter().copied().filter(is_host).collect();
        // A folder may hold several operators. The kernel's own lies nearest to it.
        let shared = |file: &usize| {
            kernel.map_or(0, |kernel| {
                files[kernel]
                    .name
                    .split('/')
                    .zip(files[*file].name.split('/'))
                    .take_while(|(a, b)| a == b)
                    .count()
            })
        };
        let nearest = host.iter().map(shared).max();
        host.retain(|file| Some(shared(file)) == nearest && entry != "main");

        let main = others
            .iter()
            .copied()
            .filter(has_main)
            .max_by_key(shared)
            .filter(|_| !kernel.iter().any(has_main));
        let helpers = others
            .iter()
            .copied()
            .filter(|file| !has_main(file) && !has(file, "__global__") && !is_host(file));
        let mut launchers: Vec<usize> = helpers.chain(main).collect();
        let kernel = kernel.or_else(|| launchers.pop()).or((!files.is_empty()).then_some(0));
        let tiling_headers = (0..files.len())
            .filter(|file| has(file, "BEGIN_TILING_DATA_DEF") && Some(*file) != kernel)
            .collect();
        Ok(Self { kernel: kernel.into_iter().collect(), host, launchers, tiling_headers })
    }
}

impl Project<'_> {
    /// Reads `sources` as one unit, after the library and `generated`.
    pub(super) fn compile(&self, sources: &[usize], generated: &str, parts: Parts) -> Result<Compiler> {
        let mentions =
            |words: &[&str]| self.files.iter().any(|file| words.iter().any(|word| file.text.contains(word)));
        let has_host = parts.has_host
            && (!parts.has_device || mentions(&["main", "acl", "std::", "namespace std", "TILING_DATA_DEF"]));
        let has_tilers =
            has_host && mentions(&["matmul_tiling", "TmpSize", "SoftMaxTilingFunc", "ge::Shape"]);
        let headers = [
            (true, include_str!("../library/core.h")),
            (parts.has_device, include_str!("../library/kernel.h")),
            (
                has_tilers || mentions(&["TCubeTiling", "SoftMax", "Matmul", "matmul", "CubeFormat"]),
                include_str!("../library/tiling.h"),
            ),
            (parts.has_device, include_str!("../library/vector.h")),
            (parts.has_device && mentions(&["Matmul", "matmul"]), include_str!("../library/matmul.h")),
            (has_host, include_str!("../library/std.h")),
            (has_host, include_str!("../library/platform.h")),
            (has_tilers, include_str!("../library/tilers.h")),
            (has_host && parts.has_device, include_str!("../library/acl.h")),
            (has_host && parts.has_device && mentions(&["fstream"]), include_str!("../library/fstream.h")),
            (has_host && mentions(&["rand"]), include_str!("../library/random.h")),
            (
                has_host && parts.has_device && mentions(&["data_utils.h"]),
                include_str!("../library/data_utils.h"),
            ),
            (
                has_host && (!parts.has_device || mentions(&["TILING_DATA_DEF"])),
                include_str!("../library/operator.h"),
            ),
        ];
        let mut preprocessor = Preprocessor::new(&self.files);
        if parts.has_device {
            preprocessor.read_text(&self.architecture_macros())?;
        }
        for (_, header) in headers.into_iter().filter(|header| header.0) {
            preprocessor.read_text(header)?;
        }
        preprocessor.read_text(generated)?;
        for (name, value) in &self.request.defines {
            preprocessor.predefine(name, value)?;
        }
        for source in sources {
            preprocessor.read_file(*source)?;
        }
        let data_utils = (0..)
            .zip(self.files.iter())
            .filter(|(_, file)| base_name(&file.name) == "data_utils.h")
            .map(|(number, _)| number);
        Compiler::new(preprocessor.finish(), data_utils.collect())
    }

    fn architecture_macros(&self) -> String {
        let arch = self.request.chip.arch.name().trim_start_matches("dav-");
        let (core, marks): (_, &[&str]) = match arch {
            "1001" => (100, &["C100"]),
            "2002" => (200, &["M200"]),
            "2201" => (220, &["C220", "C220_VEC", "VEC"]),
            "3002" => (300, &["M300"]),
            _ => (310, &["C310", "C310_VEC", "VEC"]),
        };
        let marks: String = marks.iter().map(|mark| format!("#define __DAV_{mark}__ 1\n")).collect();
        format!("#define __NPU_ARCH__ {arch}\n#define __CCE_AICORE__ {core}\n{marks}")
    }
}
