//! Compiles files together with the parts of the library that they need.

use alloc::{borrow::Cow, rc::Rc, string::String, vec::Vec};

use ascend_runtime::headers::{self, Header};
use ascend_runtime::{CoreKind, CubeBuild, Executable, device_code, vector_headers};
use cxx_base::diagnostic::{Diagnostic, Kind, Result};
use cxx_sema::{Options, Unit, headers as standard};
use cxx_syntax::{Include, base_name};

use super::Project;
use crate::flags::include_folders;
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
    pub(super) recipe: Recipe,
    pub(super) cube: Option<CubeBuild>,
}

/// What a unit is compiled from.
#[derive(Clone)]
pub(super) struct Recipe {
    sources: Vec<usize>,
    generated: String,
    parts: Parts,
}

impl Compiled {
    /// All that has been compiled so far.
    pub fn executable(&mut self) -> Rc<Executable> {
        let Self { unit, is_cube_only, cube, .. } = self;
        Rc::new(Executable {
            image: unit.image().into(),
            is_cube_only: *is_cube_only,
            cube: cube.clone(),
            role_of,
        })
    }
}

fn includes_matmul(file: &cxx_base::SourceFile) -> bool {
    headers::MATMUL_INCLUDES.iter().any(|name| file.text.contains(name))
}

impl Project<'_> {
    /// Reads each of `sources` as a unit, after the library and `generated`.
    pub(super) fn compile(&self, sources: &[usize], generated: &str, parts: Parts) -> Result<Compiled> {
        self.compile_for(
            CoreKind::Vector,
            &Recipe { sources: sources.into(), generated: generated.into(), parts },
        )
    }

    pub(super) fn compile_for(&self, core: CoreKind, recipe: &Recipe) -> Result<Compiled> {
        let Recipe { sources, generated, parts } = recipe;
        let Parts { has_device, has_host } = *parts;
        let is_program = has_host && has_device;
        let headers = [
            (true, Header::plain(standard::CORE)),
            (true, Header::on_demand(standard::MORE_TRAITS, &[])),
            (true, Header::on_demand(standard::MORE_MATHS, &[])),
            (true, Header::on_demand(standard::FUNCTIONAL, &[])),
            (true, headers::TYPES),
            (true, headers::SHAPES),
            (true, headers::STD),
            (has_device, headers::KERNEL),
            (true, headers::TILING),
            (has_device, headers::CONSTANTS),
            (has_device, headers::CORES),
            (has_device, headers::VECTOR),
            (has_device, headers::LIBRARY),
            (has_device, headers::BITS),
            (has_device, headers::SCALAR_CAST),
            (has_device, headers::REGISTERS),
            (has_device, headers::POOLS),
            (has_device, headers::LISTS),
            (has_device, headers::DEBUG),
            (has_device, headers::CUBE),
            (has_device, headers::SLICES),
            (has_device, headers::MATMUL),
            (has_device && self.files.iter().any(includes_matmul), headers::MATMUL_UTILS),
            (has_device, headers::ADDRESS_SPACES),
            (has_host, Header::plain(standard::HOST)),
            (has_host, Header::on_demand(standard::C_TEXT, &[])),
            (has_host, Header::on_demand(standard::SORTING, &[])),
            (has_host, Header::on_demand(standard::MORE_ALGORITHMS, &[])),
            (has_host, Header::on_demand(standard::NUMBERS, &[])),
            (has_host, Header::on_demand(standard::STRING_VIEW, &[])),
            (has_host, Header::on_demand(standard::ISTREAM, &[])),
            (has_host, Header::on_demand(standard::OPTIONAL, &[])),
            (has_host, Header::on_demand(standard::ANY, &[])),
            (has_host, Header::on_demand(standard::UNORDERED, &[])),
            (has_host, Header::on_demand(standard::QUEUES, &[])),
            (has_host, Header::on_demand(standard::THREADS, &[])),
            (has_host, Header::on_demand(standard::TIME, &[])),
            (has_host, Header::on_demand(standard::RANDOM, &[])),
            (has_host, headers::HOST_FLOATS),
            (has_host, headers::PLATFORM),
            (has_host, headers::TILERS),
            (is_program, headers::ACL),
            (is_program, headers::MORE_ACL),
            (is_program, Header::on_demand(standard::FSTREAM, &[])),
            (is_program, Header::on_demand(standard::STDIO, &[])),
            (is_program, headers::DATA_UTILS),
            (has_host && (!has_device || self.words.has("BEGIN_TILING_DATA_DEF")), headers::OPERATOR),
        ];
        let mut headers = headers.to_vec();
        for (is_read, families) in [
            (true, vector_headers::SHARED),
            (has_device, vector_headers::DEVICE),
            (has_host, vector_headers::HOST),
        ] {
            headers.extend(families.iter().map(|family| (is_read, *family)));
        }
        let macros = if parts.has_device {
            headers::architecture_macros(self.request.chip.arch)
        } else {
            String::new()
        };
        let mut files = Cow::from(&*self.files);
        if let Some(file) = self.joined {
            files.to_mut()[file].text = one_side(&self.files[file].text, !parts.has_device);
        }
        let mut preprocessor =
            self.library.read(macros, &headers, &self.words, &files, &include_folders(&self.files))?;
        if has_device {
            preprocessor.read_text(&core.prelude(self.request.chip.arch))?;
        }
        preprocessor.read_text(generated)?;
        for (name, value) in &self.request.defines {
            preprocessor.predefine(name, value)?;
        }
        for source in sources {
            preprocessor.read_unit(*source)?;
        }
        let fates = self.request.defines.iter().map(|(name, _)| (name.clone(), preprocessor.fate(name)));
        self.define_fates.borrow_mut().extend(fates);
        let data_utils = (0..)
            .zip(self.files.iter())
            .filter(|(_, file)| base_name(&file.name) == "data_utils.h")
            .map(|(number, _)| number);
        let is_cube_only = preprocessor.has_macro(headers::CUBE_ONLY);
        let is_simt = headers::SIMT_MARKS.iter().any(|mark| preprocessor.mentions(mark));
        let mut tokens = preprocessor.finish();
        for include in tokens.missing_includes.iter().chain(&tokens.system_includes) {
            if let Some(error) = headers::invented(&include.path) {
                return Err(Diagnostic::new(Kind::Compile, include.at, error.message).hint(error.hint));
            }
        }
        let is_modelled =
            |include: &Include| standard::stand_for(&include.path) || headers::stand_for(&include.path);
        tokens.missing_includes.retain(|include| !is_modelled(include));
        self.note_missing_headers(&tokens.missing_includes);
        let options = Options {
            replaced_functions: headers::DATA_UTILS_FUNCTIONS,
            replaced_files: data_utils.collect(),
            has_foreign_headers: self.is_part_of_library || !tokens.system_includes.iter().all(is_modelled),
            has_device_code: has_device,
            // An operator's build defines `__global__` as `inline` (CANN's compile_op.py).
            may_call_kernels: has_device && !has_host,
            target: if is_simt {
                device_code::SIMT_TARGET
            } else {
                device_code::target_of(self.request.chip.arch)
            },
        };
        Ok(Compiled { unit: Unit::new(tokens, options)?, is_cube_only, recipe: recipe.clone(), cube: None })
    }
}
