//! A tensor's extents, read from what people type.

use alloc::vec::Vec;

use ascend_device::DType;
use ascend_finding::text::{Text, text};
use ascend_formats::number::{self, Suffix, Whole};

use super::elements;

/// Ascend C tensors have at most this many dimensions.
const MAX_RANK: usize = 8;

/// The type and the shape of `half:8x2048`, or of `half[8, 2048]`.
pub fn split_type(typed: &str) -> Option<(&str, &str)> {
    let (dtype, shape) = typed.rsplit_once(':').or_else(|| Some(typed.split_at(typed.find(['[', '('])?)))?;
    Some((dtype.trim(), shape.trim()))
}

/// `plain` is in lower case. A comma and an `x` between digits separate extents, as links have always had it, so
/// `16,384` and `0x100` have two each. A size in bytes is as many elements of `dtype` as fill it.
pub fn read(plain: &str, dtype: DType) -> Result<Vec<u64>, Text> {
    let inner = number::without_brackets(plain).replace("**", "^");
    match number::whole(&inner) {
        Some(Whole { value, suffix: Suffix::Bytes }) => return Ok([elements(value, dtype)?].into()),
        Some(Whole { value, suffix: Suffix::Elements }) => return Ok([value].into()),
        _ => {}
    }
    let mut extents = Vec::new();
    for part in inner.split(['*', ',']).map(str::trim) {
        let is_hexadecimal = part.starts_with("0x") && part.contains(['a', 'b', 'c', 'd', 'e', 'f']);
        for extent in part.split(|c| c == 'x' && !is_hexadecimal).map(str::trim) {
            let digits = extent.bytes().take_while(u8::is_ascii_digit).count();
            if digits == 3 && extent.starts_with('0') && inner.contains(',') {
                return Err(Text::new(
                    "In a shape a comma separates extents. Write thousands without one: 1000, not 1,000.",
                    "形状中的逗号用于分隔维度，请不要加千位分隔符：写 1000，而不是 1,000。",
                ));
            }
            let extent =
                number::whole(extent).filter(|it| it.suffix <= Suffix::Multiple).ok_or(Text::new(
                    "Write the extents as whole numbers below 2^64, such as 8x2048 or [8, 2048].",
                    "各维度应为小于 2^64 的整数，如 8x2048 或 [8, 2048]。",
                ))?;
            if extents.len() == MAX_RANK {
                return Err(text!("A shape has at most {MAX_RANK} extents.", "形状最多 {MAX_RANK} 维。"));
            }
            extents.push(extent.value);
        }
    }
    Ok(extents)
}
