//! What tells the two builds of a kernel apart. Huawei's compiler builds it once for the cube cores and once for the
//! vector cores, on the chips that have both (`impl/utils/sys_macros.h`).

use alloc::{format, string::String};

use ascend_device::Arch;

/// The names by which source learns which build it is in. Without any of them, one build serves both.
pub const CORE_MARKS: [&str; 13] = [
    "g_coreType",
    "ASCEND_IS_AIC",
    "ASCEND_IS_AIV",
    "ASCEND_IS_NOT_AIC",
    "ASCEND_IS_NOT_AIV",
    "SPLIT_CORE_CUBE",
    "SPLIT_CORE_VEC",
    "__DAV_CUBE__",
    "__DAV_VEC__",
    "__DAV_C220_CUBE__",
    "__DAV_C220_VEC__",
    "__DAV_C310_CUBE__",
    "__DAV_C310_VEC__",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CoreKind {
    Vector,
    Cube,
}

impl CoreKind {
    /// What is read between the built-in headers, which serve both builds, and the user's source.
    pub fn prelude(self, arch: Arch) -> String {
        let (unit, core_type) = match self {
            _ if !arch.is_split() => (None, "MIX"),
            Self::Vector => (Some("VEC"), "AIV"),
            Self::Cube => (Some("CUBE"), "AIC"),
        };
        let mut text = format!("constexpr int32_t g_coreType = AscendC::{core_type};\n");
        for (name, test) in [("AIC", "== 1"), ("AIV", "== 2"), ("NOT_AIC", "!= 1"), ("NOT_AIV", "!= 2")] {
            text +=
                &format!("#undef ASCEND_IS_{name}\n#define ASCEND_IS_{name} constexpr (g_coreType {test})\n");
        }
        if let Some(unit) = unit {
            let core = if arch == Arch::Dav2201 { "C220" } else { "C310" };
            text += &format!(
                "#define __DAV_{unit}__ 1\n#define __DAV_{core}_{unit}__ 1\n#define SPLIT_CORE_{unit}\n"
            );
        }
        text
    }
}
