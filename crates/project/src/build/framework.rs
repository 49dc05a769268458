//! Which parts of the operator framework a unit reads, beyond those that all of its side do.

use alloc::{format, string::String};

use ascend_runtime::headers::framework::{self, SYSTEM_LOG_HEADER};
use cxx_base::SourceFile;
use cxx_syntax::base_name;

use super::Project;

/// The repositories' headers with the base class and the registries of tiling strategies.
const REGISTRY_HEADERS: [&str; 3] =
    ["tiling_base.h", "tiling_templates_registry.h", "math_tiling_templates_registry.h"];

/// An empty file in place of one that the built-in headers replace.
pub(super) fn unless_replaced(mut file: SourceFile) -> SourceFile {
    if framework::replace(&file.name) {
        file.text.clear();
    }
    file
}

fn chosen(parts: &[(bool, &str)]) -> String {
    parts.iter().filter(|part| part.0).map(|part| part.1).collect()
}

impl Project<'_> {
    fn has_file(&self, name: &str) -> bool {
        self.files.iter().any(|file| base_name(&file.name) == name)
    }

    fn includes(&self, name: &str) -> bool {
        self.source.scans.iter().flat_map(|scan| scan.include_paths()).any(|path| base_name(path) == name)
    }

    /// A repository's own registry and utilities are compiled if they are there, since they differ between versions.
    pub(super) fn host_framework(&self) -> String {
        let lacks = |name: &str| self.includes(name) && !self.has_file(name);
        let lacks_registry = REGISTRY_HEADERS.iter().any(|name| lacks(name))
            && !REGISTRY_HEADERS.iter().any(|name| self.has_file(name));
        let has_log_stubs = self.includes(base_name(SYSTEM_LOG_HEADER)) || lacks("ops_log.h");
        let has_tuning =
            framework::TUNING_FILES.iter().chain(&["op_cache_tiling.h"]).any(|name| self.includes(name));
        let has_opbase = self.source.words.has("Ops") || lacks_registry || has_log_stubs;
        self.library_macros()
            + &chosen(&[
                (has_opbase, framework::OPBASE),
                (has_opbase && !self.has_file("tiling_util.h"), framework::TILING_UTIL),
                (has_opbase && !self.has_file("tiling_util.cpp"), framework::TILING_UTIL_BODIES),
                (lacks_registry, framework::STRATEGY_REGISTRY),
                (has_log_stubs, framework::LOG_STUBS),
                (self.source.words.has("REG_OP"), framework::PROTOTYPE),
                (has_tuning, framework::TUNING),
                (self.has_template_key(), framework::HOST_TEMPLATE_KEY),
            ])
    }

    pub(super) fn has_template_key(&self) -> bool {
        self.source.words.has("ASCENDC_TPL_ARGS_DECL") || self.source.words.has("GET_TPL_TILING_KEY")
    }

    /// For the kernel in `file`, with or without its host.
    pub(super) fn kernel_framework(&self, file: usize) -> String {
        const TILING_WORDS: [&str; 6] = [
            "GET_TILING_DATA_PTR_WITH_STRUCT",
            "COPY_TILING_WITH_STRUCT",
            "COPY_TILING_WITH_ARRAY",
            "REGISTER_NONE_TILING",
            "TILING_KEY_LIST",
            "__tiling_data_ptr__",
        ];
        let includes_opbase = self.includes("math_util.h") || self.includes("platform_util.h");
        let text = chosen(&[
            (self.source.words.has("Ops") && includes_opbase, framework::KERNEL_OPBASE),
            (TILING_WORDS.iter().any(|word| self.source.words.has(word)), framework::KERNEL_TILING),
        ]);
        self.library_macros() + &text + &self.tiling_struct_by_key(file)
    }

    /// CATLASS chooses its code by a macro that only the top of its build sets, to the chip's architecture.
    fn library_macros(&self) -> String {
        const MACRO: &str = "CATLASS_ARCH";
        let is_defined = self.source.scans.iter().flat_map(|scan| &scan.macros).any(|name| &**name == MACRO);
        let number = self.request.chip.arch.name().trim_start_matches("dav-");
        if self.source.words.has(MACRO) && !is_defined {
            format!("#define {MACRO} {number}\n")
        } else {
            String::new()
        }
    }

    /// Makes `GET_TILING_DATA` read the struct that `REGISTER_TILING_FOR_TILINGKEY` names for this build's key.
    fn tiling_struct_by_key(&self, file: usize) -> String {
        let choice = |(condition, name): &(String, String)| {
            format!(
                "#ifdef __tiling_key\n#if {condition}\n#undef GET_TILING_DATA\n\
                 #define GET_TILING_DATA(...) GET_TILING_DATA_WITH_STRUCT({name}, __VA_ARGS__)\n#endif\n#endif\n"
            )
        };
        self.source.scans[file].tiling_structs_by_key.iter().rev().map(choice).collect()
    }
}
