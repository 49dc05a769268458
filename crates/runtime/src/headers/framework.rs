//! The framework around an operator, as C++ of our own: CANN's, opbase's, and stand-ins for the common folders of
//! Huawei's operator repositories.

use alloc::{format, string::String};

use super::Header;
use crate::intrinsics::Group;

macro_rules! parts {
    ($($name:literal),*) => { concat!($(include_str!(concat!("../../include/operator/", $name))),*) };
}

/// `ge::Format`'s and `ge::DataType`'s names, in the order of their numbers. Each ends in a space.
const FORMATS: &str = parts!("formats.txt");
const DTYPES: &str = parts!("dtypes.txt");

/// An operator's definition, its contexts, its tiling struct and its logging.
pub const OPERATOR: Header = Header::plain(concat!(
    "#define __FORMAT_NAMES \"",
    parts!("formats.txt"),
    "\"\n#define __DTYPE_NAMES \"",
    parts!("dtypes.txt"),
    "\"\n",
    parts!(
        "graph.h",
        "tensors.h",
        "contexts.h",
        "registration.h",
        "definition.h",
        "tiling_data.h",
        "logging.h"
    )
))
.with_group(Group::Operator);

// The following come after those of their side, in this order, for a source that needs them.

/// `Ops::Base` on the host.
pub const OPBASE: &str = parts!("opbase.h", "strategy.h");
pub const TILING_UTIL: &str = parts!("tiling_util.h");
pub const TILING_UTIL_BODIES: &str = parts!("tiling_util_bodies.h");
pub const STRATEGY_REGISTRY: &str = parts!("registry.h");
pub const LOG_STUBS: &str = parts!("log_stubs.h");
pub const PROTOTYPE: &str = parts!("prototype.h");
pub const TUNING: &str = parts!("tuning.h");
pub const HOST_TEMPLATE_KEY: &str = parts!("template_key.h", "template_key_host.h");

/// `Ops::Base` in a kernel.
pub const KERNEL_OPBASE: &str = parts!("kernel_opbase.h");
pub const KERNEL_TILING: &str = parts!("kernel_tiling.h");
/// It needs `__tiling_key()` to be a constant.
pub const KERNEL_TEMPLATE_KEY: &str = parts!("template_key.h", "template_key_kernel.h");

/// The header that [`LOG_STUBS`] stands in for.
pub const SYSTEM_LOG_HEADER: &str = "log/inner/dfx_base.h";

/// The files that [`TUNING`] stands in for, and those that only load closed libraries.
pub const TUNING_FILES: [&str; 8] = [
    "tuning_tiling_registry.h",
    "tuning_bank_key_registry.h",
    "tuning_tiling_reflection_utils.h",
    "runtime_kb_api.h",
    "runtime_kb_api.cpp",
    "op_cache_tiling.cpp",
    "tbe_tiling_api.cpp",
    "legacy_common_manager.cpp",
];

/// How the paths of opbase's modelled headers begin, from its `op_common`.
const OPBASE_HEADERS: [&str; 9] = [
    "log/",
    "op_host/util/",
    "op_host/tiling_base_class.h",
    "op_host/tiling_base_util.h",
    "op_host/infershape_broadcast_util.h",
    "op_host/infershape_elewise_util.h",
    "op_host/infershape_reduce_util.h",
    "op_kernel/math_util.h",
    "op_kernel/platform_util.h",
];

/// Whether these headers stand for the one that `#include "path"` names.
pub(super) fn stand_for(path: &str) -> bool {
    const OTHERS: [&str; 7] = [
        "runtime/",
        "toolchain/slog.h",
        "dlog_pub.h",
        "base/err_msg.h",
        "infershape_broadcast_util.h",
        "infershape_elewise_util.h",
        "impl/",
    ];
    let path = path.strip_prefix("op_common/").unwrap_or(path);
    OPBASE_HEADERS.iter().chain(&OTHERS).any(|known| path.starts_with(known))
}

/// Whether the file at `path` gives way to these headers, as it leans on the system's log and libraries.
pub fn replace(path: &str) -> bool {
    let of_opbase = path.rsplit_once("op_common/").map(|(_, rest)| rest);
    path.ends_with(SYSTEM_LOG_HEADER)
        || path.rsplit('/').next().is_some_and(|name| TUNING_FILES.contains(&name))
        || of_opbase.is_some_and(|rest| OPBASE_HEADERS.iter().any(|known| rest.starts_with(known)))
}

/// A `ge::Format`'s name, without `FORMAT_`.
pub fn format_name(number: u64) -> &'static str {
    usize::try_from(number).ok().and_then(|number| FORMATS.split_whitespace().nth(number)).unwrap_or("ND")
}

/// `DT_FLOAT`, `FORMAT_ND` and all their kin, which the preprocessor of an operator's kernel knows.
pub fn type_and_format_macros() -> String {
    let macros = |prefix: &'static str, names: &'static str| {
        let named = names.split_whitespace().enumerate().filter(|(_, name)| *name != "-");
        named.map(move |(number, name)| format!("#define {prefix}_{name} {number}\n"))
    };
    macros("DT", DTYPES).chain(macros("FORMAT", FORMATS)).collect()
}
