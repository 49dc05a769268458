//! Ascend C's API, as C++ of our own. A unit reads the headers that it needs before the user's source.

pub mod framework;

use alloc::{borrow::Cow, format, string::String};

use ascend_device::Arch;

use crate::binding::Declarations;
use crate::intrinsics::{Group, Intrinsic};
pub use crate::real_headers::invented;

#[derive(Clone, Copy)]
pub struct Header {
    text: &'static str,
    /// The intrinsics that it, and those after it, may call.
    group: Option<Group>,
    /// `None` if every unit of its side reads it.
    also_wanted_by: Option<&'static [&'static str]>,
}

impl Header {
    /// One that brings no intrinsics of its own.
    pub const fn plain(text: &'static str) -> Self {
        Self { text, group: None, also_wanted_by: None }
    }

    /// One that is read only if the source, or another header that is read, has a name that it alone declares. If it
    /// adds overloads that can be called without such a name, `also_wanted_by` has words that those calls need.
    pub const fn on_demand(text: &'static str, also_wanted_by: &'static [&'static str]) -> Self {
        Self { text, group: None, also_wanted_by: Some(also_wanted_by) }
    }

    const fn with_group(self, group: Group) -> Self {
        Self { group: Some(group), ..self }
    }

    pub fn also_wanted_by(&self) -> Option<&'static [&'static str]> {
        self.also_wanted_by
    }

    /// Its text, after the declarations that are generated for it.
    pub fn source(&self) -> Cow<'static, str> {
        let Some(group) = self.group else { return self.text.into() };
        let mut declarations = Declarations::default();
        for intrinsic in Intrinsic::ALL.iter().filter(|intrinsic| intrinsic.group() == Some(group)) {
            intrinsic.declare(&mut declarations);
        }
        (declarations.text + self.text).into()
    }
}

/// The element types, for host and kernel.
pub const TYPES: Header = Header::plain(include_str!("../include/types.h"));
/// The tiling structs of the high-level APIs, for host and kernel.
pub const TILING: Header = Header::plain(include_str!("../include/tiling.h"));

/// A kernel's tensors, queues, copies and synchronisation.
pub const KERNEL: Header = Header::plain(concat!(
    include_str!("../include/kernel.h"),
    include_str!("../include/tensors.h"),
    include_str!("../include/queues.h"),
    include_str!("../include/data_copy.h"),
    include_str!("../include/sync.h")
))
.with_group(Group::Kernel);
/// `ShapeInfo` and `DataFormat`, for host and kernel.
pub const SHAPES: Header = Header::plain(include_str!("../include/shapes.h"));
pub const CONSTANTS: Header = Header::on_demand(include_str!("../include/constants.h"), &[]);
pub const CORES: Header = Header::on_demand(include_str!("../include/cores.h"), &[]);
pub const POOLS: Header =
    Header::on_demand(include_str!("../include/pools.h"), &["SetUserTag", "GetUserTag"]);
pub const LISTS: Header = Header::on_demand(include_str!("../include/lists.h"), &[]);
pub const REGISTERS: Header = Header::on_demand(include_str!("../include/registers.h"), &[]);
pub const SCALAR_CAST: Header = Header::on_demand(include_str!("../include/scalar_cast.h"), &["Cast"]);
pub const DEBUG: Header = Header::on_demand(include_str!("../include/debug.h"), &[]);
pub const VECTOR: Header = Header::plain(concat!(
    include_str!("../include/vector.h"),
    include_str!("../include/elementwise.h"),
    include_str!("../include/lanes.h"),
    include_str!("../include/reduce.h")
));
pub const LIBRARY: Header =
    Header::plain(concat!(include_str!("../include/library.h"), include_str!("../include/library_matrix.h")));
/// The cube by hand. A copy that takes its parameters in braces names none of it, but it does name a position.
pub const CUBE: Header = Header::on_demand(
    concat!(
        include_str!("../include/cube_copies.h"),
        include_str!("../include/cube_loads.h"),
        include_str!("../include/cube_results.h")
    ),
    &["A1", "B1", "C1", "CO1", "TSCM"],
)
.with_group(Group::Cube);
/// Copies of slices, and of many dimensions.
pub const SLICES: Header =
    Header::on_demand(include_str!("../include/slices.h"), &[]).with_group(Group::Slices);
pub const BITS: Header = Header::on_demand(include_str!("../include/bits.h"), &[]);
pub const MATMUL: Header = Header::on_demand(
    concat!(
        include_str!("../include/matmul_config.h"),
        include_str!("../include/matmul_types.h"),
        include_str!("../include/matmul.h")
    ),
    &["matmul", "REGIST_MATMUL_OBJ"],
)
.with_group(Group::Matmul);
/// Only for a source that includes one of [`MATMUL_INCLUDES`]: the others often have their own of these names.
pub const MATMUL_UTILS: Header = Header::on_demand(include_str!("../include/matmul_utils.h"), &["Ceil"]);
/// How the names of Huawei's Matmul headers end.
pub const MATMUL_INCLUDES: [&str; 3] = ["matmul_intf.h", "matmul/matmul.h", "adv_api/kernel_api.h"];

/// Follows the device's headers. They take pointers into any memory, but the user's code must keep them apart.
pub const ADDRESS_SPACES: Header = Header::plain("#undef __gm__\n");

/// The chip, as host code asks about it.
pub const PLATFORM: Header = Header::plain(include_str!("../include/platform.h")).with_group(Group::Platform);
/// The host's side of the high-level APIs.
pub const TILERS: Header =
    Header::plain(concat!(include_str!("../include/tilers.h"), include_str!("../include/tmp_sizes.h")))
        .with_group(Group::Tilers);
pub const ACL: Header = Header::plain(include_str!("../include/acl.h")).with_group(Group::Acl);
pub const MORE_ACL: Header = Header::on_demand(include_str!("../include/acl_more.h"), &[]);
/// `op::fp16_t` and `op::bfloat16`.
pub const HOST_FLOATS: Header = Header::on_demand(include_str!("../include/host_floats.h"), &[]);
/// `AscendC::Std`.
pub const STD: Header = Header::on_demand(include_str!("../include/std.h"), &[]);
/// The macros of the samples' `data_utils.h`.
pub const DATA_UTILS: Header = Header::on_demand(include_str!("../include/data_utils.h"), &[]);
pub use self::framework::OPERATOR;

/// The functions of a sample's own `data_utils.h` that give way to those of [`ACL`].
pub const DATA_UTILS_FUNCTIONS: &[&str] = &["ReadFile", "WriteFile"];

/// How the headers of CANN and of the C library begin. The built-in headers stand for all of them.
const KNOWN_HEADERS: &[&str] = &[
    "opdev/fp16_t.h",
    "opdev/bfloat16.h",
    "runtime/rt_ffts.h",
    "kernel_",
    "acl",
    "lib/",
    "tiling/",
    "register/",
    "graph/",
    "exe_graph/",
    "ascendc/",
    "log/",
    "util/",
    "adv_api/",
    "basic_api/",
    "platform/",
    "utils/",
    "data_utils.h",
    "std",
    "math.h",
    "string",
    "assert.h",
    "securec.h",
];

/// The names that only SIMT code has.
pub const SIMT_MARKS: [&str; 4] = ["__simt_vf__", "__simt_callee__", "threadIdx", "Simt"];

/// The macro that makes a kernel run on cube cores alone.
pub const CUBE_ONLY: &str = "ASCENDC_CUBE_ONLY";

/// Whether the built-in headers stand for the one that `#include "path"` names.
pub fn stand_for(path: &str) -> bool {
    KNOWN_HEADERS.iter().any(|known| path.starts_with(known)) || framework::stand_for(path)
}

/// What the real compiler predefines for device code.
pub fn architecture_macros(arch: Arch) -> String {
    let (core, marks): (_, &[&str]) = match arch {
        Arch::Dav1001 => (100, &["C100"]),
        Arch::Dav2002 => (200, &["M200"]),
        Arch::Dav2201 => (220, &["C220"]),
        Arch::Dav3002 => (300, &["M300"]),
        _ => (310, &["C310"]),
    };
    let number = arch.name().trim_start_matches("dav-");
    let marks: String = marks.iter().map(|mark| format!("#define __DAV_{mark}__ 1\n")).collect();
    format!("#define __CCE__ 1\n#define __NPU_ARCH__ {number}\n#define __CCE_AICORE__ {core}\n{marks}")
}
