//! The families of vector calls that most kernels do without. Each is read only when the source names one of its own.
//!
//! They follow the other built-in headers, in the order of these lists.

use crate::headers::Header;

macro_rules! family {
    ($file:literal $(, $word:literal)*) => {
        Header::on_demand(include_str!(concat!("../include/vector/", $file)), &[$($word),*])
    };
}

/// Tiling structs and the formulas of scratch, for host and kernel.
pub const SHARED: &[Header] = &[
    family!("tiling.h"),
    family!("softmax_tiling.h"),
    family!("norm_tiling.h"),
    family!("layout_tiling.h"),
    family!("sort_tiling.h"),
];

pub const DEVICE: &[Header] = &[
    family!("routine.h"),
    family!("registers.h"),
    family!("fused.h", "SetDeqScale"),
    family!("scatter.h"),
    family!("transpose.h"),
    family!("sort.h"),
    family!("topk.h"),
    family!("softmax.h"),
    family!("norms.h"),
    family!("quant.h"),
    family!("coordinates.h"),
    family!("layout.h", "ConfusionTransposeTiling"),
    family!("filter.h"),
    // The host's macros have these words too, which hides that only this header declares them.
    family!(
        "logic.h",
        "Fma",
        "Hypot",
        "IsInf",
        "IsNan",
        "SinCos",
        "Where",
        "LogicalNot",
        "LogicalAnd",
        "LogicalAnds",
        "LogicalOr",
        "LogicalOrs",
        "LogicalXor"
    ),
    family!("builtins.h"),
];

/// The tiling functions and `Get…TmpSize`.
pub const HOST: &[Header] = &[
    family!("softmax_host.h"),
    family!("norm_host.h"),
    family!("layout_host.h"),
    family!("sort_host.h"),
    family!("quant_host.h"),
];
