//! Compiles files together with the parts of the library that they need.

use alloc::{borrow::Cow, rc::Rc, string::String, vec::Vec};

use ascend_runtime::{CoreKind, CubeBuild, Executable, device_code, headers};
use cxx_base::diagnostic::{Diagnostic, Kind, Result};
use cxx_sema::{Options, Unit, headers as standard};
use cxx_syntax::{Include, base_name};

use super::Project;
use crate::flags::include_folders;
use crate::joined::one_side;
use crate::parameters::role_of;

#[derive(Clone, Copy)]
pub struct Parts {
    pub(super) has_device: bool,
    pub(super) has_host: bool,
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
        let headers = self.headers(*parts);
        let macros = if parts.has_device {
            headers::architecture_macros(self.request.chip.arch)
        } else {
            String::new()
        };
        let mut files = Cow::from(&*self.files);
        if let Some(file) = self.joined {
            files.to_mut()[file].text = one_side(&self.files[file].text, !parts.has_device);
        }
        let include_folders = include_folders(&self.files);
        let mut preprocessor =
            self.library.headers.read(macros, &headers, &self.source.words, &files, &include_folders)?;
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
            stands_alone: !self.is_part_of_library && include_folders.is_empty(),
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
