//! Says how a spelling was read, where it could have meant something else.

use alloc::{format, string::ToString, vec::Vec};

use ascend_device::DType;
use ascend_finding::text::{Grouped, Text, quoted, text};
use ascend_formats::number::{self, Suffix};

use super::named;
use crate::link::{self, key_name, most_bytes, split_pairs};
use crate::typed::{self, shape, to_ascii};
use crate::{Key, Kind, Scenario, Unit, Value};

/// More would hide the verdict.
const MAX_READINGS: usize = 8;

impl Scenario {
    /// For each doubtful spelling in a scenario's text, how it was read and how to write the other meaning. It takes
    /// the text as it was typed, since a scenario keeps only what was read.
    #[doc(hidden)]
    pub fn readings(text: &str) -> Vec<Text> {
        if text.len() > most_bytes(text) {
            return Vec::new();
        }
        let scenario = Self::salvage(text).0;
        let reading = |pair: &str| {
            let (name, typed) = pair.split_once('=')?;
            scenario.reading(&key_name(name), &link::decode(typed))
        };
        split_pairs(&link::fragment(text))
            .iter()
            .filter_map(|pair| reading(pair))
            .take(MAX_READINGS)
            .collect()
    }

    /// The same for one key.
    #[doc(hidden)]
    pub fn reading(&self, name: &str, typed: &str) -> Option<Text> {
        let plain = to_ascii(typed).to_ascii_lowercase();
        let said = quoted(&format!("{name}={}", typed.trim()));
        let Some(key) = Key::named(name) else {
            return match named::canonical(name)?.split('.').next()? {
                "tensor" => {
                    let (dtype, extents) = shape::split_type(&plain)?;
                    of_shape(&said, extents, typed::dtype(dtype).ok()?)
                }
                "arg" | "tiling" => of_own_number(&said, &plain),
                _ => None,
            };
        };
        match self.read(key, typed).ok()? {
            Value::Shape(_) => of_shape(&said, &plain, self.dtype()),
            Value::Integer(count)
                if key.field().kind != Kind::Flag && key.field().unit != Some(Unit::Bytes) =>
            {
                of_suffix(&said, &plain, &Grouped(count.into()).to_string(), self.dtype())
            }
            _ => None,
        }
    }
}

fn of_suffix(said: &str, plain: &str, read: &str, dtype: DType) -> Option<Text> {
    let dtype = dtype.name();
    if number::whole(plain).is_some_and(|it| it.suffix == Suffix::Bytes) {
        return Some(text!(
            "{said} is read as {read} {dtype} elements, which fill that size. For a count of elements, leave the unit out.",
            "{said} 按该大小可容纳的 {read} 个 {dtype} 元素理解；若指元素个数，请去掉单位。"
        ));
    }
    plain.split(['x', '*', ',']).filter_map(number::whole).any(|it| it.suffix == Suffix::Multiple).then(
        || {
            text!(
                "{said} is read as {read}, since K is 1,024. For thousands, write the zeros.",
                "{said} 按 {read} 理解，因为 K 为 1,024；若指一千的倍数，请写出各位数字。"
            )
        },
    )
}

fn of_shape(said: &str, plain: &str, dtype: DType) -> Option<Text> {
    let extents = shape::read(plain, dtype).ok()?;
    let inner = number::without_brackets(plain);
    let read = Value::Shape(extents.clone()).to_string().replace('x', " × ");
    let as_number = number::whole(inner).filter(|_| extents.len() > 1).map(|it| it.value);
    match as_number {
        Some(number) if inner.starts_with("0x") => Some(text!(
            "{said} is read as {read}, an empty tensor, since x separates extents. For the hexadecimal number, write {number}.",
            "{said} 按 {read} 理解，即空张量，因为 x 用于分隔维度；若指十六进制数，请写 {number}。"
        )),
        _ if extents.contains(&0) => Some(text!(
            "{said} has an extent of 0, so the tensor is empty.",
            "{said} 中有一维为 0，因此张量为空。"
        )),
        Some(number) if inner == plain && plain.contains(',') && !plain.contains(['x', '*']) => Some(text!(
            "{said} is read as {read}, since a comma separates extents. For one extent, write {number}.",
            "{said} 按 {read} 理解，因为逗号用于分隔维度；若只有一维，请写 {number}。"
        )),
        _ => of_suffix(said, inner, &read, dtype),
    }
}

/// Only a source knows what its arguments and fields count.
fn of_own_number(said: &str, plain: &str) -> Option<Text> {
    let whole = number::whole(plain)?;
    let number = whole.value;
    match whole.suffix {
        // `128,128` is a usual list, and `1,024` is not.
        _ if plain.contains(',') => plain.contains(",0").then(|| {
            text!(
                "Where the source takes a list, {said} is read as a list, since a comma separates values. For one number, write {number}.",
                "若源码中是列表，{said} 按列表理解，因为逗号用于分隔各个值；若是一个数，请写 {number}。"
            )
        }),
        Suffix::Bytes => Some(text!(
            "{said} is read as {number}, the bytes. If it counts elements, write their number.",
            "{said} 按字节数 {number} 理解；若该参数按元素计，请写元素个数。"
        )),
        _ => of_suffix(said, plain, &number.to_string(), DType::Float),
    }
}
