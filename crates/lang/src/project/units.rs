//! Compiles files together with the parts of the library that they need.

use alloc::{borrow::Cow, format, string::String};

use super::Project;
use super::joined::one_side;
use crate::compiler::Compiler;
use crate::diagnostic::Result;
use crate::syntax::base_name;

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

impl Project<'_> {
    /// Reads `sources` as one unit, after the library and `generated`.
    pub(super) fn compile(&self, sources: &[usize], generated: &str, parts: Parts) -> Result<Compiler> {
        let mentions =
            |words: &[&str]| self.files.iter().any(|file| words.iter().any(|word| file.text.contains(word)));
        let has_host = parts.has_host
            && (!parts.has_device || mentions(&["main", "acl", "std::", "namespace std", "TILING_DATA_DEF"]));
        let has_tilers = has_host
            && mentions(&["matmul_tiling", "TmpSize", "SoftMaxTilingFunc", "ge::Shape", "TensorShape"]);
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
            (
                has_host && mentions(&["map<", "map <", "set<", "set <", "gcd", "lcm"]),
                include_str!("../library/containers.h"),
            ),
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
        let macros = if parts.has_device { self.architecture_macros() } else { String::new() };
        let mut files = Cow::from(&*self.files);
        if let Some(file) = self.joined {
            files.to_mut()[file].text = one_side(&self.files[file].text, !parts.has_device);
        }
        let mut preprocessor = self.library.read(macros, &headers, &files)?;
        preprocessor.read_text(generated)?;
        for (name, value) in &self.request.defines {
            preprocessor.predefine(name, value)?;
        }
        for source in sources {
            preprocessor.read_file(*source)?;
        }
        let fates = self.request.defines.iter().map(|(name, _)| (name.clone(), preprocessor.fate(name)));
        self.define_fates.borrow_mut().extend(fates);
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
