//! Compiles files together with the parts of the library that they need.

use alloc::{borrow::Cow, rc::Rc, string::String};

use ascend_runtime::Executable;
use ascend_runtime::headers::{self, Header};
use cxx_base::Position;
use cxx_base::diagnostic::Result;
use cxx_compiler::{Replaced, Unit, headers as standard};
use cxx_syntax::base_name;

use super::Project;
use crate::joined::one_side;
use crate::parameters::role_of;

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

/// A unit, and what preprocessing it has shown.
pub struct Compiled {
    pub unit: Unit,
    is_cube_only: bool,
    core_macro: Option<Position>,
}

impl Compiled {
    /// All that has been compiled so far.
    pub fn executable(&self) -> Rc<Executable> {
        let Self { unit, is_cube_only, core_macro } = self;
        Rc::new(Executable {
            image: unit.image().into(),
            is_cube_only: *is_cube_only,
            core_macro: *core_macro,
            role_of,
        })
    }
}

impl Project<'_> {
    /// Reads `sources` as one unit, after the library and `generated`.
    pub(super) fn compile(&self, sources: &[usize], generated: &str, parts: Parts) -> Result<Compiled> {
        let mentions =
            |words: &[&str]| self.files.iter().any(|file| words.iter().any(|word| file.text.contains(word)));
        let has_host = parts.has_host
            && (!parts.has_device || mentions(&["main", "acl", "std::", "namespace std", "TILING_DATA_DEF"]));
        let has_tilers = has_host
            && mentions(&["matmul_tiling", "TmpSize", "SoftMaxTilingFunc", "ge::Shape", "TensorShape"]);
        let has_device = parts.has_device;
        let is_program = has_host && has_device;
        let has_tilings =
            has_tilers || mentions(&["TCubeTiling", "SoftMax", "Matmul", "matmul", "CubeFormat"]);
        let headers = [
            (true, Header::plain(standard::CORE)),
            (true, headers::TYPES),
            (has_device, headers::KERNEL),
            (has_tilings, headers::TILING),
            (has_device, headers::VECTOR),
            (has_device, headers::LIBRARY),
            (has_device, headers::BITS),
            (has_device && mentions(&["Matmul", "matmul"]), headers::MATMUL),
            (has_host, Header::plain(standard::STD)),
            (
                has_host && mentions(&["map<", "map <", "set<", "set <", "gcd", "lcm"]),
                Header::plain(standard::CONTAINERS),
            ),
            (has_host, headers::PLATFORM),
            (has_tilers, headers::TILERS),
            (is_program, headers::ACL),
            (is_program && mentions(&["fstream"]), Header::plain(standard::FSTREAM)),
            (has_host && mentions(&["rand"]), Header::plain(standard::RANDOM)),
            (is_program && mentions(&["data_utils.h"]), headers::DATA_UTILS),
            (has_host && (!has_device || mentions(&["TILING_DATA_DEF"])), headers::OPERATOR),
        ];
        let macros = if parts.has_device {
            headers::architecture_macros(self.request.chip.arch)
        } else {
            String::new()
        };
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
        let replaced = Replaced { files: data_utils.collect(), functions: headers::DATA_UTILS_FUNCTIONS };
        let is_cube_only = preprocessor.has_macro(headers::CUBE_ONLY);
        let core_macro = preprocessor.first_test_of(headers::is_core_macro);
        let mut tokens = preprocessor.finish();
        tokens.missing_includes.retain(|quoted| !headers::stand_for(&quoted[1..]));
        Ok(Compiled { unit: Unit::new(tokens, replaced)?, is_cube_only, core_macro })
    }
}
