//! Which of the formats that an operator's definition allows suits a tensor.

use alloc::{format, vec::Vec};

use ascend_runtime::headers::framework::format_name;
use ascend_runtime::host::Port;
use cxx_base::diagnostic::{Diagnostic, Result, say};

use super::direct::DEFAULT_SHAPE;

/// `ge::FORMAT_ND`.
pub const ND: u64 = 2;

/// A small shape in that format, as it is stored.
pub fn default_shape(format: u64) -> Vec<u64> {
    match format_name(format) {
        "NCL" => [2, 16, 512].into(),
        "NCHW" | "NHWC" | "HWCN" | "CHWN" | "FRACTAL_NZ" | "FRACTAL_Z" | "FRACTAL_Z_3D" => {
            [4, 16, 16, 16].into()
        }
        "NCDHW" | "NDHWC" | "DHWCN" | "DHWNC" | "NC1HWC0" => [2, 8, 8, 8, 16].into(),
        "NDC1HWC0" => [2, 4, 2, 8, 8, 16].into(),
        _ => DEFAULT_SHAPE.into(),
    }
}

fn is_named(format: u64, typed: &str) -> bool {
    let typed = typed.trim().to_uppercase();
    let typed = typed.trim_start_matches("FORMAT_");
    format_name(format).eq_ignore_ascii_case(typed)
        || format_name(format).strip_prefix("FRACTAL_") == Some(typed)
}

/// How badly a format suits a tensor of which the user has given the format or the rank. Plain ones come first.
pub fn misfit(format: u64, wanted: Option<&str>, rank: Option<usize>) -> u32 {
    let is_blocked = format_name(format).starts_with("FRACTAL") || format_name(format).contains("C0");
    match wanted {
        Some(wanted) => 10_000 * u32::from(!is_named(format, wanted)),
        None if format == ND => 0,
        None if rank.is_some_and(|rank| rank != default_shape(format).len()) => 100,
        None => 1 + u32::from(is_blocked),
    }
}

/// Fails unless the format that has been `chosen` is the `wanted` one.
pub fn check(port: &Port, chosen: u64, wanted: &str) -> Result<()> {
    if is_named(chosen, wanted) {
        return Ok(());
    }
    let mut known: Vec<&str> = port.formats.iter().chain([&chosen]).map(|it| format_name(*it)).collect();
    known.sort_unstable();
    known.dedup();
    let name = &port.name;
    let known = known.join(", ");
    let message = say!(
        "The operator definition does not give {name} this format with these types. Its formats are: {known}.",
        "在这种数据类型组合下，算子原型不支持 {name} 取这种格式。它的格式有：{known}。"
    );
    Err(Diagnostic::request(message).about(&format!("format.{name}")))
}
